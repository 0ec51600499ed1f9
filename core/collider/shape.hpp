#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "core/base/result.hpp"
#include "core/collider/triangle_tree.hpp"

namespace hitlab {

/// A solid convex polyhedron, which may be flat. Copies share their data.
class Hull {
public:
    /// Fails if the points span no plane.
    static Result<Hull> around(std::span<const Vec3> points);

    [[nodiscard]] const Mesh& mesh() const { return tree_->mesh(); }
    [[nodiscard]] const TriangleTree& tree() const { return *tree_; }

private:
    explicit Hull(Mesh mesh);

    std::shared_ptr<const TriangleTree> tree_;
};

/// A surface of triangles, with no inside. Copies share their data.
class MeshShape {
public:
    explicit MeshShape(std::shared_ptr<const Mesh> mesh);
    explicit MeshShape(Mesh mesh);

    [[nodiscard]] const Mesh& mesh() const { return tree_->mesh(); }
    [[nodiscard]] const TriangleTree& tree() const { return *tree_; }

private:
    std::shared_ptr<const TriangleTree> tree_;
};

/// One part of a collider, in its model's coordinates.
using Shape = std::variant<Sphere, Capsule, Box, Hull, MeshShape>;

/// "sphere", "capsule", "box", "hull" or "mesh".
std::string_view type_name(const Shape& shape);
Aabb bounds(const Shape& shape);
/// Its surface as triangles; round shapes get `segments` round their axis.
Mesh surface_mesh(const Shape& shape, int segments = 32);

/// A sphere stays round, and takes the largest scale.
Sphere transformed(const Sphere& sphere, const Affine& affine);
/// A capsule stays round. Its radius takes the largest scale across its axis, and its total height the scale along
/// it, but never less than the diameter.
Capsule transformed(const Capsule& capsule, const Affine& affine);
/// Nothing if `affine` shears the box.
std::optional<Box> transformed(const Box& box, const Affine& affine);
/// By the rules above. Hulls and meshes stretch, and a sheared box becomes a hull.
Shape transformed(const Shape& shape, const Affine& affine);

}  // namespace hitlab
