#pragma once

#include "core/asset/poser.hpp"
#include "core/collider/collider.hpp"

namespace hitlab {

/// Returns a unique name for each node. A node keeps its name if that is unique, and bones take precedence. The second
/// of a name becomes "name#2", and the third bone, if unnamed, "bone_2".
std::vector<std::string> unique_node_names(const AssetTree& tree);

/// An animated model: its skeleton, its clips, and how its baked mesh follows them. It is immutable, so objects and
/// threads share it. All coordinates are those of the baked model, and a bone is the index of its node.
class Rig {
public:
    /// What one node of the file adds to the baked mesh.
    struct Piece {
        int node = -1;
        std::uint32_t first_vertex = 0, first_triangle = 0, triangles = 0;
        /// If false, the piece is a rigid attachment, such as a sword in a hand.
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
    /// The nodes that its skins use, and those that its clips move with a mesh, parents first.
    [[nodiscard]] const std::vector<int>& bones() const { return bones_; }
    /// Returns a node's nearest ancestor that is a bone, or -1.
    [[nodiscard]] int bone_above(int node) const { return bone_above_[node]; }
    /// Returns the node's name from unique_node_names().
    [[nodiscard]] const std::string& name(int node) const { return names_[node]; }
    /// Returns each node's model-space transform in the rest pose. A scale of 0 counts as 1, so that each has an
    /// inverse.
    [[nodiscard]] const std::vector<Affine>& rest() const { return rest_; }
    /// Returns the bone that moves a node: itself or its nearest bone above. If there is none, returns the node.
    [[nodiscard]] int bone_of(int node) const;
    /// Returns the centroid at rest of the skin that a bone moves, or its joint if it moves none.
    [[nodiscard]] const Vec3& skin_center(int node) const { return skin_centers_[node]; }
    /// Returns each node's model-space transform in a pose.
    [[nodiscard]] std::vector<Affine> nodes_at(const ClipTime& at) const;
    /// Returns the names of the clips, made unique like those of the nodes.
    [[nodiscard]] const std::vector<std::string>& clip_names() const { return clip_names_; }
    /// Returns a clip's name for a list, without an FBX's "Armature|" if all clips have the same.
    [[nodiscard]] std::string clip_title(int clip) const;
    [[nodiscard]] double seconds_of(int clip) const { return clip < 0 ? 0 : tree_->clips[clip].seconds; }

    /// Finds any node by name, whether or not a skin uses it. The error lists the bones.
    [[nodiscard]] Result<int> find_bone(std::string_view name) const;
    /// Without an exact match, letter case and an FBX's "Armature|" prefix are ignored. The error lists the clips.
    [[nodiscard]] Result<int> find_clip(std::string_view name) const;
    /// Fails if a part names a bone that the rig lacks.
    [[nodiscard]] Result<> check_bones(const Collider& collider) const;

    /// Returns a Poser that gives each node's transform from the rest pose to an animated pose. Node -1 does not move.
    [[nodiscard]] Poser motions_of(std::span<const int> nodes) const;
    /// Returns such a Poser for the bones of a collider's parts. A part whose bone is missing does not move.
    [[nodiscard]] Poser motions_of(const Collider& collider) const;

    // Linear blend skinning: each vertex is its unskinned position, transformed by a weighted sum of anchors.

    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    [[nodiscard]] const Piece& piece_of(std::uint32_t triangle) const;
    [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
    [[nodiscard]] const std::vector<Skin::Bone>& anchors() const { return anchors_; }
    /// Returns the Poser of the anchors.
    [[nodiscard]] const Poser& skin() const { return skin_; }
    /// Returns the anchors' transforms, given those of the nodes.
    [[nodiscard]] std::vector<Affine> anchors_at(std::span<const Affine> nodes) const;
    /// Returns a vertex's weights. They add up to 1, and the largest comes first.
    [[nodiscard]] std::span<const Weight> weights(std::uint32_t vertex) const {
        return std::span(weights_).subspan(first_weights_[vertex], first_weights_[vertex + 1] - first_weights_[vertex]);
    }
    /// The part of a surface that one bone moves, shared out by skin weight.
    struct SkinShare {
        double area = 0;
        /// The sum of its points, weighted by area.
        Vec3 moment{0};
    };
    /// Returns each node's share of some triangles. `vertices` are the rig's, in any pose.
    [[nodiscard]] std::vector<SkinShare> skin_shares(std::span<const Vec3> vertices,
                                                     std::span<const Triangle> triangles) const;
    /// Whether a clip changes the unskinned positions.
    [[nodiscard]] bool morphs_in(int clip) const;
    [[nodiscard]] std::vector<Vec3> unskinned(const ClipTime& at = {}) const;
    /// Returns the vertices of the baked mesh in a pose.
    [[nodiscard]] std::vector<Vec3> vertices(const ClipTime& at) const;
    /// Skins the vertices with the given anchor transforms, and the morph weights of a pose.
    [[nodiscard]] std::vector<Vec3> vertices(std::span<const Affine> anchor_places, const ClipTime& morphs) const;
    /// Returns conservative bounds for any morph weights between 0 and 1, without skinning the vertices.
    [[nodiscard]] Aabb bounds(std::span<const Affine> anchor_places) const;

    /// Returns some triangles in the rest pose, with a tiny jitter that separates all vertices that a pose can
    /// separate. MeshShape::deformed() can therefore always refit the shape's BVH.
    [[nodiscard]] MeshShape pattern_of(std::vector<Triangle> triangles) const;
    /// Returns the triangles, with those turned over that a pose mirrors, so that their outside stays outside. Returns
    /// nothing if it mirrors none.
    [[nodiscard]] std::optional<std::vector<Triangle>> turned_triangles(std::span<const Affine> anchor_places) const;
    /// Returns the surface in a pose, from the pattern_of() all triangles.
    [[nodiscard]] MeshShape surface(const MeshShape& pattern, std::span<const Affine> anchor_places,
                                    const ClipTime& morphs) const;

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
    /// For each anchor, the bounds of the unskinned positions that it influences.
    std::vector<Aabb> anchor_bounds_;
    std::vector<Weight> weights_;
    std::vector<std::uint32_t> first_weights_{0};
    std::vector<Vec3> unskinned_;
    Poser skin_;
    std::vector<Vec3> skin_centers_;
};

using RigPtr = std::shared_ptr<const Rig>;

}  // namespace hitlab
