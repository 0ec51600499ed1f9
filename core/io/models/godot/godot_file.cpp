// Makes a tree of a Godot scene. Godot keeps a body, its shapes and its meshes in separate nodes. Here they become one,
// so that a click selects the body, and its collider can be compared with its meshes and fitted to them.

#include "core/io/models/godot/godot_file.hpp"

#include "core/io/models/godot/description.hpp"

namespace hitlab {
namespace {

using GodotKind = godot::Node::Kind;

/// Joining meshes copies them. Beyond these numbers of triangles, for one body and for the scene, they stay instances.
constexpr std::size_t max_joined_for_one = 200'000, max_joined = 3'000'000;

class GodotTreeBuilder {
public:
    explicit GodotTreeBuilder(godot::Description scene)
        : scene_(std::move(scene)), nodes_(scene_.nodes), facts_(nodes_.size()) {}

    Result<AssetTree> build() {
        find_facts();
        for (int node = 0; node < std::ssize(nodes_); ++node) {
            const int owner = nodes_[node].meshes.empty() ? node : owner_of(node);
            for (const godot::Use& use : nodes_[node].meshes) {
                for (const Affine& place : use.places)
                    facts_[owner].pieces.push_back({use.index, nodes_[node].world * place, node});
            }
        }
        for (auto node = static_cast<int>(nodes_.size()) - 1; node >= 0; --node) {
            Facts& facts = facts_[node];
            facts.is_kept |= !facts.pieces.empty() || !facts.shapes.parts.empty();
            if (facts.is_kept && node > 0) facts_[nodes_[node].parent].is_kept = true;
        }
        if (facts_.empty() || !facts_[0].is_kept) return fail("it has no 3D mesh and no 3D collision shape");
        tree_.game = {layer_names(), player(), scene_.physics};
        tree_.materials = std::move(scene_.materials);
        for (int node = 0; node < std::ssize(nodes_); ++node) {
            if (facts_[node].is_kept) add_node(node);
        }
        tree_.collides_by_meshes = false;
        tree_.warnings.insert(tree_.warnings.end(), scene_.warnings.begin(), scene_.warnings.end());
        tree_.side_files = std::move(scene_.files);
        HITLAB_CHECK(check(tree_));
        return std::move(tree_);
    }

private:
    struct Piece {
        int mesh = 0;
        Affine world;
        int node = 0;
    };

    struct Facts {
        godot::BodyShapes shapes;
        /// Whether it is a CharacterBody3D, or below one.
        bool is_in_character = false;
        bool has_camera = false;
        /// The solid bodies at and below it, and the world bounds of the meshes there.
        int bodies = 0;
        Aabb drawn;
        /// A child that is a solid body without meshes of its own, or -1.
        int bare_body = -1;
        std::vector<Piece> pieces;
        bool is_kept = false;
        /// Its index in the tree, and its transform as the tree composes it.
        int index = -1;
        Affine world;
    };

    [[nodiscard]] bool is_body(int node) const { return !facts_[node].shapes.parts.empty(); }

    void find_facts() {
        godot::ShapePlacer placer(scene_);
        for (int node = 0; node < std::ssize(nodes_); ++node) {
            facts_[node].shapes = placer.of(nodes_[node]);
            facts_[node].is_in_character =
                nodes_[node].kind == GodotKind::character || (node > 0 && facts_[nodes_[node].parent].is_in_character);
        }
        std::vector<Aabb> mesh_bounds(scene_.meshes.size());
        std::ranges::transform(scene_.meshes, mesh_bounds.begin(),
                               [](const Model& model) { return model.mesh.bounds(); });
        for (auto node = static_cast<int>(nodes_.size()) - 1; node >= 0; --node) {
            Facts& facts = facts_[node];
            for (const godot::Use& use : nodes_[node].meshes) {
                for (const Affine& place : use.places)
                    facts.drawn.grow(mesh_bounds[use.index].transformed(nodes_[node].world * place));
            }
            const bool is_solid = is_body(node) && nodes_[node].kind != GodotKind::area;
            facts.bodies += is_solid ? 1 : 0;
            if (node == 0) break;
            Facts& parent = facts_[nodes_[node].parent];
            parent.bodies += facts.bodies;
            parent.has_camera |= facts.has_camera || nodes_[node].is_camera;
            parent.drawn.grow(facts.drawn);
            if (is_solid && facts.drawn.empty()) parent.bare_body = node;
        }
    }

    [[nodiscard]] Aabb collider_bounds(int node) const {
        Aabb box;
        for (const Part& part : facts_[node].shapes.parts)
            box.grow(bounds(part).transformed(facts_[node].shapes.frame));
        return box;
    }

    /// Whether a node's only body is about as large as all the meshes beside it.
    [[nodiscard]] bool covers_siblings(int node) const {
        const Facts& facts = facts_[node];
        if (facts.bodies != 1) return false;
        const Aabb box = collider_bounds(facts.bare_body);
        constexpr double max_share = 0.25;
        return std::max(distance(box.min, facts.drawn.min), distance(box.max, facts.drawn.max)) <=
               max_share * std::min(box.diagonal(), facts.drawn.diagonal());
    }

    /// A mesh belongs to the body that is its child, its ancestor, or the only one beside it. Failing those it stands
    /// alone.
    [[nodiscard]] int owner_of(int mesh) const {
        for (int node = mesh; node >= 0; node = nodes_[node].parent) {
            const int bare_body = facts_[node].bare_body;
            const bool is_bare = bare_body >= 0 && (node == mesh || covers_siblings(node));
            if (is_body(node) && !(is_bare && nodes_[node].kind == GodotKind::area))
                return node == mesh || nodes_[node].kind < GodotKind::grid ? node : mesh;
            if (is_bare) return bare_body;
        }
        return mesh;
    }

    /// Returns the index of the new node. A transform that flattens it leaves it where its parent is.
    int append(std::string name, const Facts* parent, const Affine& world, Affine& composed) {
        const Affine above = parent ? parent->world : Affine{};
        const bool is_flat = !std::isnormal(determinant(world.linear));
        const NodePlace place = is_flat ? NodePlace{} : NodePlace::of(godot::without_noise(above.inverse() * world));
        composed = above * place.affine();
        tree_.nodes.push_back({.name = std::move(name), .parent = parent ? parent->index : -1, .place = place});
        return static_cast<int>(tree_.nodes.size()) - 1;
    }

    void add_node(int index) {
        const godot::Node& node = nodes_[index];
        Facts& facts = facts_[index];
        facts.index = append(scene_.object_name(index), index > 0 ? &facts_[node.parent] : nullptr, facts.shapes.frame,
                             facts.world);
        if (is_body(index)) {
            AssetNode& added = tree_.nodes.back();
            added.colliders.assign(facts.shapes.parts.begin(), facts.shapes.parts.end());
            added.layer = node.layers == 0 ? 0 : std::countr_zero(node.layers);
            added.more_layers = node.layers & (node.layers - 1);
            added.body = node.body;
            const bool is_passed = node.kind == GodotKind::area || facts.is_in_character || node.layers == 0;
            added.body.type = is_passed                       ? BodyType::trigger
                              : node.kind == GodotKind::rigid ? BodyType::moving
                                                              : BodyType::fixed;
        }
        std::erase_if(facts.pieces, [](const Piece& piece) { return !std::isnormal(determinant(piece.world.linear)); });
        if (facts.pieces.empty()) return;
        tree_.nodes[facts.index].mesh = joined_mesh(facts);
        if (tree_.nodes[facts.index].mesh >= 0) return;
        std::map<int, int> counts;
        for (const Piece& piece : facts.pieces) {
            Affine composed;
            append(fmt::format("{}/mesh {}", scene_.object_name(piece.node), ++counts[piece.node]), &facts, piece.world,
                   composed);
            tree_.nodes.back().mesh = mesh_of({{piece.mesh, Affine{}}});
        }
    }

    using Arrangement = std::vector<std::pair<int, Affine>>;

    /// Equal arrangements have equal keys, whatever the rounding of their body's transform.
    static std::vector<float> key_of(const Arrangement& pieces) {
        constexpr double steps_in_a_metre = 1e5;
        std::vector<float> key;
        for (const auto& [mesh, place] : pieces) {
            key.push_back(static_cast<float>(mesh));
            for (const double number : std::bit_cast<std::array<double, 12>>(place))
                key.push_back(static_cast<float>(std::round(number * steps_in_a_metre)));
        }
        return key;
    }

    /// Returns -1 if the pieces are too large to be joined.
    int joined_mesh(const Facts& facts) {
        Arrangement pieces;
        std::size_t triangles = 0;
        const Affine into_frame = facts.shapes.frame.inverse();
        for (const Piece& piece : facts.pieces) {
            pieces.emplace_back(piece.mesh, into_frame * piece.world);
            triangles += scene_.meshes[piece.mesh].mesh.triangles.size();
        }
        const std::vector<float> key = key_of(pieces);
        if (const Arrangement alone{{pieces[0].first, Affine{}}}; key == key_of(alone)) return mesh_of(alone);
        if (!meshes_.contains(key)) {
            if (triangles > max_joined_for_one || joined_ + triangles > max_joined) return -1;
            joined_ += triangles;
        }
        return mesh_of(pieces);
    }

    int mesh_of(const Arrangement& pieces) {
        const auto [found, is_new] = meshes_.try_emplace(key_of(pieces), tree_.meshes.size());
        if (!is_new) return found->second;
        Model& joined = tree_.meshes.emplace_back().model;
        joined.materials = tree_.materials;
        for (const auto& [mesh, place] : pieces) {
            Model copy = scene_.meshes[mesh];
            copy.transform(place);
            joined.append(copy, -1);
        }
        joined.materials.clear();
        return found->second;
    }

    [[nodiscard]] std::vector<std::string> layer_names() const {
        std::vector<std::string> names = scene_.layer_names;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (names[i].empty()) names[i] = fmt::format("Godot's layer {}", i + 1);
        }
        return names;
    }

    /// The player is the character that is called so, or else one that carries a camera, or else the first.
    [[nodiscard]] std::optional<GameSetup::Player> player() const {
        const auto rank = [&](int node) {
            if (nodes_[node].kind != GodotKind::character || !is_body(node)) return 0;
            const std::string names = nodes_[node].name + nodes_[node].instance + join(nodes_[node].groups, "");
            return 1 + (lower_case(names).find("player") != std::string::npos ? 2 : 0) +
                   (facts_[node].has_camera ? 1 : 0);
        };
        int best = 0;
        for (int node = 1; node < std::ssize(nodes_); ++node) best = rank(node) > rank(best) ? node : best;
        if (rank(best) == 0) return std::nullopt;

        // Its size is measured without its turn about the vertical, which would widen a box.
        const godot::BodyShapes& shapes = facts_[best].shapes;
        const Vec3 side = normalize_or(horizontal_part(shapes.frame.linear[0]), {1, 0, 0});
        const Affine heading{Mat3(side, upward, cross(side, upward)), shapes.frame.offset};
        Aabb box;
        for (const Part& part : shapes.parts)
            box.grow(bounds(transformed(part.shape, heading.inverse() * shapes.frame)));
        const Vec3 size = box.size();
        return GameSetup::Player{heading({box.center().x, box.min.y, box.center().z}),
                                 std::min(std::max(size.x, size.z), size.y) / 2, size.y, nodes_[best].slope,
                                 nodes_[best].mask};
    }

    godot::Description scene_;
    const std::vector<godot::Node>& nodes_;
    std::vector<Facts> facts_;
    AssetTree tree_;
    std::map<std::vector<float>, int> meshes_;
    std::size_t joined_ = 0;
};

}  // namespace

Result<AssetTree> read_godot_scene(const Path& path, Progress* progress) {
    HITLAB_TRY(scene, godot::describe(path, progress));
    return GodotTreeBuilder(std::move(scene)).build();
}

}  // namespace hitlab
