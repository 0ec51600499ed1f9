#include "core/scene/own_colliders.hpp"

#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab {
namespace {

Result<Shape> collider_shape(MeshColliderType collider, const Mesh& mesh) {
    switch (collider) {
        case MeshColliderType::none:
        case MeshColliderType::mesh: break;
        case MeshColliderType::hull:
        case MeshColliderType::hulls: return wrap(mesh.vertices, ColliderKind::hull);
        // The mesh is already a box, so even the slightest gain in volume reveals its orientation.
        case MeshColliderType::box: return bounding_box(mesh.vertices, 1e-6);
        case MeshColliderType::sphere: return wrap(mesh.vertices, ColliderKind::sphere);
        case MeshColliderType::capsule: return wrap(mesh.vertices, ColliderKind::capsule);
    }
    return MeshShape(mesh);
}

std::size_t triangles_in(const AssetTree& tree, const NodeCollider& collider) {
    if (const auto* source = std::get_if<MeshCollider>(&collider))
        return tree.meshes[tree.nodes[source->node].mesh].model.mesh.triangles.size();
    return match(
        std::get<Part>(collider).shape, [](const Faceted auto& shape) { return shape.mesh().triangles.size(); },
        [](const Primitive auto& /*shape*/) { return std::size_t{0}; });
}

Result<> check_collider_triangles(const AssetTree& tree) {
    std::size_t triangles = 0;
    for (const AssetNode& node : tree.nodes) {
        for (const NodeCollider& collider : node.colliders) triangles += triangles_in(tree, collider);
    }
    if (triangles <= limits::triangles) return {};
    return fail("as one model its colliders have {}, and the limit is {}; split into objects, they share their meshes",
                counted(triangles, "triangle"), with_commas(limits::triangles));
}

/// Returns, for each node, the nearest of itself and its ancestors that `is_marked`, or -1.
std::vector<int> nearest_marked(const AssetTree& tree, const std::vector<bool>& is_marked) {
    std::vector<int> nearest;
    nearest.reserve(tree.nodes.size());
    for (int node = 0; node < std::ssize(tree.nodes); ++node) {
        const int parent = tree.nodes[node].parent;
        nearest.push_back(is_marked[node] ? node : parent < 0 ? -1 : nearest[parent]);
    }
    return nearest;
}

/// Gathers the colliders of all nodes into those of one object.
class ColliderJoiner {
public:
    explicit ColliderJoiner(AssetTree& tree)
        : tree_(tree),
          pose_(TreePose::at_rest(tree)),
          world_(world_transforms(tree, pose_)),
          node_parts_(tree, pose_, world_, tree.warnings) {
        std::vector<bool> is_marked(tree.nodes.size());
        for (const int bone : tree.bones()) is_marked[bone] = true;
        bone_of_ = nearest_marked(tree, is_marked);
        for (const Clip& clip : tree.clips) {
            for (const Channel& channel : clip.channels) is_marked[channel.node] = true;
        }
        mover_of_ = nearest_marked(tree, is_marked);
        if (Rig::is_needed_for(tree)) names_ = unique_node_names(tree);
    }

    OwnColliders join() {
        Gathered solids;
        Gathered triggers;
        for (int node = 0; node < std::ssize(tree_.nodes); ++node) {
            // Engines make hitboxes triggers so that they push nothing, but they are there to be hit.
            const bool is_trigger = tree_.nodes[node].body.type == BodyType::trigger && bone_of_[node] < 0;
            add(node, is_trigger ? triggers : solids);
        }
        const bool only_triggers = solids.nodes.empty() && !triggers.nodes.empty();
        Gathered& kept = only_triggers ? triggers : solids;

        OwnColliders own{.body = body_of(kept.nodes), .layer = layer_of(kept.nodes)};
        if (only_triggers) own.body.type = BodyType::trigger;
        if (!kept.parts.empty()) own.parts = make_named_collider(kept.parts);
        if (kept.parts.empty() &&
            std::ssize(kept.mesh_nodes) == std::ranges::count_if(tree_.nodes, &AssetNode::is_drawn))
            return own;

        Mesh drawn;
        for (const int node : kept.mesh_nodes) drawn.append(posed_mesh(tree_, pose_, world_, node).mesh, {});
        if (!drawn.triangles.empty()) {
            kept.parts.push_back({MeshShape(std::move(drawn))});
            own.mesh_nodes = std::move(kept.mesh_nodes);
        }
        own.collider = own.parts && own.mesh_nodes.empty() ? own.parts : make_named_collider(std::move(kept.parts));
        return own;
    }

private:
    struct Gathered {
        std::vector<Part> parts;
        /// The nodes that collide at all, and those of them that do so by their drawn mesh.
        std::vector<int> nodes, mesh_nodes;
    };

    void add(int node, Gathered& into) const {
        const std::size_t before = into.parts.size();
        if (!tree_.nodes[node].colliders.empty() && determinant(world_[node].linear) != 0) add_parts(node, into.parts);
        const bool has_parts = into.parts.size() > before;
        if (!has_parts && !collides_by_mesh(tree_, node)) return;
        into.nodes.push_back(node);
        if (!has_parts) into.mesh_nodes.push_back(node);
    }

    void add_parts(int node, std::vector<Part>& parts) const {
        // A box or a round shape is fitted before its node stretches it, as it is on the node's own object.
        const Affine from_world = world_[node].inverse();
        for (const NodeCollider& collider : tree_.nodes[node].colliders) {
            const auto* source = std::get_if<MeshCollider>(&collider);
            const bool stretches = source && source->type < MeshColliderType::box;
            const int mover = mover_of_[source ? source->node : node];
            for (Part& part : node_parts_.of(collider, {}, stretches ? Affine{} : from_world)) {
                if (!stretches) part.shape = transformed(part.shape, world_[node]);
                if (part.bone.empty() && mover >= 0) part.bone = names_[mover];
                parts.push_back(std::move(part));
            }
        }
    }

    /// Returns the body that all of `nodes` belong to. Several bodies count as one only if they are alike and at rest.
    [[nodiscard]] BodyDef body_of(std::span<const int> nodes) const {
        std::vector<bool> has_body;
        has_body.reserve(tree_.nodes.size());
        for (const AssetNode& node : tree_.nodes) has_body.push_back(node.body != BodyDef{});
        const std::vector<int> owners = nearest_marked(tree_, has_body);
        if (nodes.empty()) return {};
        const int first = owners[nodes.front()];
        if (first < 0) return {};
        BodyDef body = tree_.nodes[first].body;
        for (const int node : nodes) {
            const int owner = owners[node];
            if (owner < 0 || tree_.nodes[owner].body != body || (owner != first && body.type == BodyType::moving))
                return {};
        }
        if (body.type == BodyType::trigger && bone_of_[nodes.front()] >= 0) body.type.reset();
        return body;
    }

    [[nodiscard]] int layer_of(std::span<const int> nodes) const {
        const int layer = nodes.empty() ? 0 : tree_.nodes[nodes.front()].layer;
        return std::ranges::all_of(nodes, [&](int node) { return tree_.nodes[node].layer == layer; }) ? layer : 0;
    }

    const AssetTree& tree_;
    TreePose pose_;
    std::vector<Affine> world_;
    NodeParts node_parts_;
    /// For each node, the nearest node at or above it that is a bone, and the nearest that is a bone or is animated.
    std::vector<int> bone_of_, mover_of_;
    std::vector<std::string> names_;
};

}  // namespace

Result<std::vector<Shape>> collider_shapes(MeshColliderType collider, const Mesh& mesh) {
    assert(!mesh.triangles.empty());
    std::vector<Shape> shapes;
    for (const Mesh& piece :
         collider == MeshColliderType::hulls ? pieces_of(welded(mesh)) : std::vector{welded(mesh)}) {
        HITLAB_TRY(shape, collider_shape(collider, piece));
        shapes.push_back(shape);
    }
    return shapes;
}

NodeParts::NodeParts(const AssetTree& tree, const TreePose& pose, std::span<const Affine> world,
                     std::vector<std::string>& warnings)
    : tree_(tree), pose_(pose), world_(world), names_(inherited_names(tree)), warnings_(warnings) {}

std::vector<Part> NodeParts::of(const NodeCollider& collider, const Affine& from_node, const Affine& from_world) const {
    if (const Part* part = std::get_if<Part>(&collider))
        return {from_node == Affine{} ? *part : Part{transformed(part->shape, from_node), part->name, part->bone}};
    const auto& source = std::get<MeshCollider>(collider);
    if (source.type == MeshColliderType::none) return {};
    Mesh mesh;
    mesh.append(posed_mesh(tree_, pose_, world_, source.node).mesh, from_world);
    if (mesh.triangles.empty()) return {};
    const std::string name(names_[source.node]);
    const Result<std::vector<Shape>> shapes = collider_shapes(source.type, mesh);
    if (!shapes) warnings_.push_back(fmt::format("left out a collider: {}: {}", name, shapes.error().message));
    std::vector<Part> parts;
    for (const Shape& shape : shapes.value_or(std::vector<Shape>())) parts.push_back({shape, name});
    return parts;
}

bool collides_by_mesh(const AssetTree& tree, int node) {
    const auto forbids_it = [](const NodeCollider& collider) {
        const auto* source = std::get_if<MeshCollider>(&collider);
        return source && source->type == MeshColliderType::none;
    };
    return tree.collides_by_meshes && tree.nodes[node].is_drawn() &&
           std::ranges::none_of(tree.nodes[node].colliders, forbids_it);
}

bool has_physics(const AssetTree& tree) {
    return !tree.collides_by_meshes || std::ranges::any_of(tree.nodes, [](const AssetNode& node) {
        return !node.colliders.empty() || node.body != BodyDef{} || node.layer != 0;
    });
}

Result<OwnColliders> own_colliders(AssetTree& tree) {
    const auto is_helper = [&](const AssetNode& node) {
        const auto collides = [](const std::string& name) {
            return NameMeaning::of(name).collider != MeshColliderType::none;
        };
        return node.mesh >= 0 && (!node.is_drawn() || collides(node.name) || collides(tree.meshes[node.mesh].name));
    };
    if (!has_physics(tree)) return OwnColliders{.has_helpers = std::ranges::any_of(tree.nodes, is_helper)};
    HITLAB_CHECK(check_collider_triangles(tree));
    OwnColliders own = ColliderJoiner(tree).join();
    own.has_helpers = true;
    return own;
}

}  // namespace hitlab
