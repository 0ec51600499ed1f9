#pragma once

#include "core/asset/poser.hpp"
#include "core/collider/collider.hpp"

namespace hitlab {

/// For each node, a name that no other has. It is the node's own where that is unique; bones have the first pick. The
/// second of one name is "name#2", and the third bone, if it has no name, "bone_2".
std::vector<std::string> unique_node_names(const AssetTree& tree);

/// A model that moves: its skeleton, its clips, and how its baked mesh follows them. It never changes, so objects and
/// threads share it. Everything is in the coordinates of the baked model, and a bone is the index of its node.
class Rig {
public:
    /// What one node of the file adds to the baked mesh.
    struct Piece {
        int node = -1;
        std::uint32_t first_vertex = 0, first_triangle = 0, triangles = 0;
        /// If not, it is an attachment, such as a sword in a hand.
        bool is_skinned = false;
    };
    struct Weight {
        std::uint32_t anchor = 0;
        double share = 0;
    };

    /// Whether a tree has a skin or a clip.
    static bool is_needed_for(const AssetTree& tree);
    /// `baked` is the mesh that bake() gives at rest.
    Rig(AssetTree tree, const Mesh& baked);

    [[nodiscard]] const AssetTree& tree() const { return *tree_; }
    [[nodiscard]] bool has_skin() const;
    /// The nodes that its skins use, parents first.
    [[nodiscard]] const std::vector<int>& bones() const { return bones_; }
    /// The nearest bone above a node, or -1.
    [[nodiscard]] int bone_above(int node) const { return bone_above_[node]; }
    /// One of unique_node_names().
    [[nodiscard]] const std::string& name(int node) const { return names_[node]; }
    /// Each node's place at rest.
    [[nodiscard]] const std::vector<Affine>& rest() const { return rest_; }
    /// Of the tree's clips, made unique in the same way.
    [[nodiscard]] const std::vector<std::string>& clip_names() const { return clip_names_; }
    [[nodiscard]] double seconds_of(int clip) const { return clip < 0 ? 0 : tree_->clips[clip].seconds; }

    /// Any node will do as a bone. The error lists the bones.
    [[nodiscard]] Result<int> find_bone(std::string_view name) const;
    /// Failing an exact match, letter case and an FBX's "Armature|" do not count. The error lists the clips.
    [[nodiscard]] Result<int> find_clip(std::string_view name) const;
    /// Fails if a part is on a bone that it lacks.
    [[nodiscard]] Result<> check_bones(const Collider& collider) const;

    /// Gives each of the nodes its motion: the way from where it is at rest to where it is in a pose. Node -1 stays.
    [[nodiscard]] Poser motions_of(std::span<const int> nodes) const;
    /// The same for each part of a collider. One whose bone is missing stays.
    [[nodiscard]] Poser motions_of(const Collider& collider) const;

    // The skin. Each vertex is a blend of where a few anchors take its unskinned position.

    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    [[nodiscard]] const Piece& piece_of(std::uint32_t triangle) const;
    [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
    [[nodiscard]] const std::vector<Skin::Bone>& anchors() const { return anchors_; }
    /// Places the anchors.
    [[nodiscard]] const Poser& skin() const { return skin_; }
    /// They add up to 1, and the largest comes first.
    [[nodiscard]] std::span<const Weight> weights(std::uint32_t vertex) const {
        return std::span(weights_).subspan(first_weights_[vertex], first_weights_[vertex + 1] - first_weights_[vertex]);
    }
    /// Whether a clip changes the unskinned positions.
    [[nodiscard]] bool morphs_in(int clip) const;
    [[nodiscard]] std::vector<Vec3> unskinned(const ClipTime& at = {}) const;
    /// The vertices of the baked mesh in a pose.
    [[nodiscard]] std::vector<Vec3> vertices(const ClipTime& at) const;
    /// The same for any places of the anchors, with the morphs of a pose.
    [[nodiscard]] std::vector<Vec3> vertices(std::span<const Affine> anchor_places, const ClipTime& morphs) const;
    /// Round all vertices, whatever the morph weights between 0 and 1, without skinning any.
    [[nodiscard]] Aabb bounds(std::span<const Affine> anchor_places) const;

    /// Some of its triangles at rest, but for a tremor that parts the vertices which any pose may part. So deformed()
    /// can always refit the shape's tree.
    [[nodiscard]] MeshShape pattern_of(std::vector<Triangle> triangles) const;

private:
    /// Fills the members above `skin_`, and returns the anchors.
    std::span<const Skin::Bone> bind();
    void add_weights(int node, std::vector<std::vector<int>>& anchors_of_skins);
    [[nodiscard]] std::vector<Vec3> morphed(const TreePose& pose) const;
    [[nodiscard]] std::vector<Vec3> blended(std::span<const Vec3> unskinned, std::span<const Affine> places) const;

    std::shared_ptr<const AssetTree> tree_;
    std::vector<int> bones_, bone_above_;
    std::vector<std::string> names_, clip_names_;
    std::vector<Affine> rest_;
    std::vector<Triangle> triangles_;
    std::vector<Piece> pieces_;
    std::vector<Skin::Bone> anchors_;
    /// For each anchor, round the unskinned positions that it has a share in.
    std::vector<Aabb> anchor_bounds_;
    std::vector<Weight> weights_;
    std::vector<std::uint32_t> first_weights_{0};
    std::vector<Vec3> unskinned_;
    Poser skin_;
};

using RigPtr = std::shared_ptr<const Rig>;

/// Whether a file is one figure, and no level that has one in it: most of its meshes are skinned or hang from a bone.
bool is_character(const AssetTree& tree);

}  // namespace hitlab
