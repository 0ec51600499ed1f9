#include "core/io/models/gltf/physics.hpp"

#include <map>
#include <set>

#include "core/asset/pose.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab::gltf {
namespace {

/// Returns the shape that `owner` turns into what `node` makes of `shape`. Both transforms lead into world space.
/// Round shapes do not stretch, so for them a child's scale cannot simply undo its parent's.
Shape in_owner(const Shape& shape, const Affine& node, const Affine& owner) {
    if (node == owner) return shape;
    const Affine back = owner.inverse();
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        const Sphere wanted = transformed(*sphere, node);
        return Sphere{back(wanted.center), wanted.radius / transformed(Sphere{Vec3(0), 1}, owner).radius};
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        const Capsule wanted = transformed(*capsule, node);
        const Vec3 axis = back.linear * normalize(node.linear[1]);
        const Vec3 center = back((wanted.a + wanted.b) / 2.0);
        const double radius = wanted.radius / transformed(Capsule{-axis, axis, 1}, owner).radius;
        const double half_height = (distance(wanted.a, wanted.b) / 2 + wanted.radius) * length(axis);
        const Vec3 half = normalize(axis) * std::max(half_height - radius, 0.0);
        return Capsule{center - half, center + half, radius};
    }
    return transformed(shape, back * node);
}

class PhysicsBuilder {
public:
    PhysicsBuilder(const FilePhysics& physics, AssetTree& tree)
        : physics_(physics),
          tree_(tree),
          pose_(TreePose::at_rest(tree)),
          world_(world_transforms(tree, pose_)),
          names_(unique_node_names(tree)),
          is_bone_(tree.nodes.size()),
          has_children_(tree.nodes.size()) {
        for (const int bone : tree.bones()) is_bone_[bone] = true;
        for (const AssetNode& node : tree.nodes) {
            if (node.parent >= 0 && node.in_file >= 0) has_children_[node.parent] = true;
        }
    }

    Result<> build(std::span<const PlacedVolume> volumes) {
        tree_.collides_by_meshes = false;
        // Solids come first, so that they get the node where it also has a trigger.
        for (const bool triggers : {false, true}) {
            for (const PlacedVolume& placed : volumes) {
                if (placed.volume->is_trigger != triggers) continue;
                if (const Result<> added = add(placed); !added)
                    return fail_in(tree_.describe(placed.node), added.error());
            }
        }
        tree_.warnings.insert(tree_.warnings.end(), warnings_.begin(), warnings_.end());
        return std::ranges::none_of(tree_.nodes, &AssetNode::is_drawn) ? draw_colliders() : Result<>();
    }

private:
    /// What all parts of one object have in common.
    struct Surface {
        bool is_trigger;
        SurfaceMaterial material;
        int layer;

        bool operator==(const Surface&) const = default;
    };

    [[nodiscard]] const NodePhysics& stated(int node) const {
        const int index = tree_.nodes[node].in_file;
        return index >= 0 && index < std::ssize(physics_.nodes) ? physics_.nodes[index] : no_physics_;
    }

    [[nodiscard]] bool is_bare(int node) const { return tree_.nodes[node].mesh < 0 && !has_children_[node]; }

    /// Returns the nearest node at or above `node` that is a body, or -1. What hangs from a bone moves with that bone,
    /// and so is no part of a body above it.
    [[nodiscard]] int body_of(int node) const {
        while (node >= 0 && !stated(node).body.type) node = is_bone_[node] ? -1 : tree_.nodes[node].parent;
        return node;
    }

    /// Returns the node whose object a volume should be part of.
    [[nodiscard]] int preferred_owner(int node, bool is_trigger) const {
        if (stated(node).hitbox) return node;
        const int parent = tree_.nodes[node].parent;
        const bool is_part = parent >= 0 && is_bare(node) && !is_bone_[node] && !stated(node).body.type;
        if (is_part && physics_.is_ours) return parent;
        int body = body_of(node);
        while (!is_trigger && body >= 0 && stated(body).body.type == BodyType::trigger)
            body = body_of(tree_.nodes[body].parent);
        if (body >= 0 && (stated(body).body.type == BodyType::trigger) == is_trigger) return body;
        return is_part && !is_trigger && tree_.nodes[parent].is_drawn() ? parent : node;
    }

    /// Gives a node a surface, unless it has another. A moving body must stay whole, so it takes any solid.
    bool claim(int owner, const Surface& surface) {
        AssetNode& node = tree_.nodes[owner];
        const bool is_trigger = node.body.type == BodyType::trigger;
        if ((node.body.type || !node.colliders.empty()) && is_trigger != surface.is_trigger) return false;
        if (const auto [entry, is_new] = surfaces_.try_emplace(owner, surface); !is_new) {
            if (entry->second == surface) return true;
            if (node.body.type != BodyType::moving) return false;
            warnings_.insert("the parts of a moving body differ in material or layer, and all got those of the first");
            return true;
        }
        if (!node.body.type && !stated(owner).hitbox)
            node.body.type = surface.is_trigger ? BodyType::trigger : BodyType::fixed;
        node.body.material = surface.material;
        node.layer = surface.layer;
        return true;
    }

    /// Returns the node that gets a volume. It is a new one if the volume's own node is taken.
    int owner_of(const PlacedVolume& placed) {
        const Volume& volume = *placed.volume;
        const int parent = tree_.nodes[placed.node].parent;
        const bool is_in_trigger = stated(placed.node).body.type == BodyType::trigger ||
                                   (parent >= 0 && stated(parent).body.type == BodyType::trigger);
        const Surface surface{volume.is_trigger || (volume.follows_body && is_in_trigger), volume.material,
                              volume.layer};
        for (const int owner : {preferred_owner(placed.node, surface.is_trigger), placed.node}) {
            if (claim(owner, surface)) return owner;
        }
        const auto added = static_cast<int>(tree_.nodes.size());
        tree_.nodes.push_back(
            {.name = names_[placed.node] + (surface.is_trigger ? "_trigger" : "_collider"), .parent = placed.node});
        world_.push_back(world_[placed.node]);
        pose_.places.emplace_back();
        pose_.morph_weights.emplace_back();
        claim(added, surface);
        return added;
    }

    /// An endless plane ends well beyond the file's meshes.
    Shape plane_shape(const PlaneGeometry& plane, int node) {
        constexpr double least_side = 100, sides_per_reach = 4;
        Vec2 size = plane.size;
        if (std::isinf(size.x + size.y)) {
            if (!mesh_bounds_) mesh_bounds_ = rough_bounds(tree_);
            Aabb reach = *mesh_bounds_;
            reach.grow(world_[node].offset);
            const double side = std::max(least_side, sides_per_reach * reach.diagonal());
            if (std::isinf(size.x)) size.x = side / length(world_[node].linear[0]);
            if (std::isinf(size.y)) size.y = side / length(world_[node].linear[2]);
            warnings_.insert(fmt::format("an endless plane was cut to a width of {:.0f}", side));
        }
        const Vec3 x(size.x, 0, 0), z(0, 0, size.y);
        Mesh mesh = grid_mesh(-(x + z) / 2.0, z, x);
        if (plane.is_double_sided) mesh.append(grid_mesh(-(x + z) / 2.0, x, z));
        return MeshShape(std::move(mesh));
    }

    /// Returns the meshes of some nodes as one, in the coordinates of `owner`.
    Result<Mesh> joined_mesh(std::span<const int> nodes, int owner) {
        Mesh mesh;
        for (const int node : nodes) {
            copied_triangles_ += tree_.meshes[tree_.nodes[node].mesh].model.mesh.triangles.size();
            HITLAB_CHECK(check_triangle_count(copied_triangles_));
            mesh.append(posed_mesh(tree_, pose_, world_, node).mesh, world_[owner].inverse());
        }
        return mesh;
    }

    Result<Shape> shape_of(const PlacedVolume& placed, int owner) {
        const Geometry& geometry = placed.volume->geometry;
        if (const auto* meshes = std::get_if<MeshGeometry>(&geometry)) {
            HITLAB_TRY(mesh, joined_mesh(placed.mesh_nodes, owner));
            if (!meshes->is_convex) return MeshShape(welded(mesh));
            HITLAB_TRY(hull, Hull::around(mesh.vertices));
            return hull;
        }
        const auto* plane = std::get_if<PlaneGeometry>(&geometry);
        return in_owner(plane ? plane_shape(*plane, placed.node) : std::get<Shape>(geometry), world_[placed.node],
                        world_[owner]);
    }

    [[nodiscard]] bool has_volume(int node) const { return std::isnormal(determinant(world_[node].linear)); }

    Result<> add(const PlacedVolume& placed) {
        // A scale of 0 switches a collider off.
        if (!has_volume(placed.node)) return {};
        const std::optional<std::string>& hitbox = stated(placed.node).hitbox;
        const int owner = owner_of(placed);
        if (!has_volume(owner)) return {};
        if (owner != placed.node && is_bare(placed.node) && !is_bone_[placed.node])
            tree_.nodes[placed.node].role = NodeRole::collision;

        std::vector<NodeCollider>& colliders = tree_.nodes[owner].colliders;
        const auto* meshes = std::get_if<MeshGeometry>(&placed.volume->geometry);
        // Instances share a MeshCollider, but it has no bone, and a hull of it is that of one mesh.
        if (meshes && !hitbox && (!meshes->is_convex || placed.mesh_nodes.size() == 1)) {
            const MeshColliderType type = meshes->is_convex ? MeshColliderType::hull : MeshColliderType::mesh;
            for (const int node : placed.mesh_nodes) colliders.emplace_back(MeshCollider{node, type});
        } else {
            HITLAB_TRY(shape, shape_of(placed, owner));
            const Aabb box = bounds(shape).transformed(world_[owner]);
            if (!is_finite(box.size()) || max_magnitude(absolute(box.min) + absolute(box.max)) > limits::coordinate)
                return fail("its collider reaches beyond {:g}", limits::coordinate);
            for (const int node : placed.mesh_nodes) tree_.nodes[node].mesh = -1;
            const AssetNode& node = tree_.nodes[placed.node];
            const bool has_bone = hitbox && node.parent >= 0;
            colliders.emplace_back(Part{shape, hitbox.value_or(node.name), has_bone ? names_[node.parent] : "", false,
                                        stated(placed.node).zone});
        }
        if (std::ssize(colliders) <= limits::collider_parts) return {};
        return fail("its body has more parts than the limit of {}", with_commas(limits::collider_parts));
    }

    /// A file that has nothing to draw shows its colliders.
    Result<> draw_colliders() {
        for (const auto& [owner, surface] : surfaces_) {
            AssetMesh drawn{tree_.nodes[owner].name};
            for (const NodeCollider& collider : tree_.nodes[owner].colliders) {
                const Part* part = std::get_if<Part>(&collider);
                HITLAB_TRY(mesh, part ? surface_mesh(part->shape)
                                      : joined_mesh(std::array{std::get<MeshCollider>(collider).node}, owner));
                if (part) HITLAB_CHECK(check_triangle_count(copied_triangles_ += mesh.triangles.size()));
                drawn.model.mesh.append(mesh);
            }
            if (drawn.model.mesh.triangles.empty()) continue;
            drawn.model.end_run(-1, -1);
            // A hidden mesh may be the source of a collider, so it keeps its node.
            AssetNode& shown =
                tree_.nodes[owner].mesh < 0 ? tree_.nodes[owner] : tree_.nodes.emplace_back(AssetNode{.parent = owner});
            shown.mesh = static_cast<int>(tree_.meshes.size());
            shown.role = NodeRole::visible;
            tree_.meshes.push_back(std::move(drawn));
        }
        return {};
    }

    const FilePhysics& physics_;
    const NodePhysics no_physics_;
    AssetTree& tree_;
    TreePose pose_;
    std::vector<Affine> world_;
    std::vector<std::string> names_;
    std::vector<bool> is_bone_, has_children_;
    std::map<int, Surface> surfaces_;
    std::optional<Aabb> mesh_bounds_;
    std::size_t copied_triangles_ = 0;
    std::set<std::string> warnings_;
};

}  // namespace

Result<> apply_physics(const FilePhysics& physics, std::span<const PlacedVolume> volumes, AssetTree& tree) {
    for (AssetNode& node : tree.nodes) {
        if (node.in_file >= 0 && node.in_file < std::ssize(physics.nodes)) node.body = physics.nodes[node.in_file].body;
    }
    if (volumes.empty()) {
        apply_naming_conventions(tree);
        return {};
    }
    std::set<int> nodes, meshes;
    for (const PlacedVolume& placed : volumes) {
        nodes.insert(placed.node);
        for (const int node : placed.mesh_nodes) meshes.insert(tree.nodes[node].mesh);
    }
    HITLAB_CHECK(PhysicsBuilder(physics, tree).build(volumes));
    HITLAB_CHECK(check(tree));
    apply_naming_conventions(tree);
    // A mesh that an extension makes a collider of does not get a second one from its name.
    const auto is_second = [&](const NodeCollider& collider) {
        const auto* source = std::get_if<MeshCollider>(&collider);
        if (!source || tree.nodes[source->node].in_file < 0) return false;
        return nodes.contains(source->node) || meshes.contains(tree.nodes[source->node].mesh);
    };
    for (AssetNode& node : tree.nodes) std::erase_if(node.colliders, is_second);
    return {};
}

}  // namespace hitlab::gltf
