#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/result.hpp"
#include "core/collider/triangle_tree.hpp"

namespace hitlab {

class Hull;
class MeshShape;

/// The geometry of one part of a collider, in its model's coordinates.
using Shape = std::variant<Sphere, Capsule, Box, Hull, MeshShape, Cylinder>;

/// A solid convex polyhedron, which may be flat. Copies share their data.
class Hull {
public:
    /// Returns the convex hull of the points. Fails if they span no plane.
    static Result<Hull> around(std::span<const Vec3> points);
    /// Returns the cylinder as a Shape, once it is checked. Fails if it has no radius or no length.
    static Result<Shape> of(const Cylinder& cylinder);

    [[nodiscard]] const Mesh& mesh() const { return tree_->mesh(); }
    [[nodiscard]] const TriangleTree& tree() const { return *tree_; }

private:
    explicit Hull(Mesh mesh);

    std::shared_ptr<const TriangleTree> tree_;
};

/// A triangle mesh collider. It is a surface with no inside, so a ray never starts in it. Copies share their data.
class MeshShape {
public:
    explicit MeshShape(std::shared_ptr<const Mesh> mesh);
    explicit MeshShape(Mesh mesh);

    /// Returns the same triangles with moved vertices, whose number must not change. See TriangleTree::refitted().
    [[nodiscard]] MeshShape deformed(std::vector<Vec3> vertices) const;

    [[nodiscard]] const Mesh& mesh() const { return tree_->mesh(); }
    [[nodiscard]] const TriangleTree& tree() const { return *tree_; }

private:
    std::shared_ptr<const TriangleTree> tree_;
};

/// The shapes that are made of triangles.
template <class T>
concept Faceted = std::same_as<T, Hull> || std::same_as<T, MeshShape>;

/// The shapes that a few numbers describe.
template <class T>
concept Primitive =
    std::same_as<T, Sphere> || std::same_as<T, Capsule> || std::same_as<T, Box> || std::same_as<T, Cylinder>;

/// Where a bone is in a rest pose, in the model's coordinates.
struct BoneRest {
    Vec3 position{0};
    Quat rotation = no_rotation;
    /// The centroid of the skin that the bone moves. Unlike the rotation, it does not depend on an exporter's axes.
    Vec3 skin_center{0};

    bool operator==(const BoneRest&) const = default;
};

/// One shape of a collider.
struct Part {
    Shape shape;
    std::string name;  ///< May be empty.
    /// The bone that it moves with, or empty. The shape is given in the rest pose.
    std::string bone;
    /// Whether the window's fits leave it as it is. Queries ignore this.
    bool is_locked = false;
    /// What a hit on it counts as, such as "head". It may be empty.
    std::string zone;
    /// The rest pose that the shape is given in, if that may not be its model's. See core/asset/bone_rests.hpp.
    std::optional<BoneRest> bone_rest;

    /// Returns the same part with another shape.
    [[nodiscard]] Part with_shape(Shape other) const {
        Part part = *this;
        part.shape = std::move(other);
        return part;
    }

    /// Lets a part be passed to any function of a shape.
    operator const Shape&() const { return shape; }
};

/// Returns the shapes without their names and bones.
std::vector<Shape> shapes_of(std::span<const Part> parts);

/// Calls the one of `cases` that takes the shape: a Sphere, Capsule, Box, Cylinder, Hull or MeshShape. It does not
/// compile unless all six are taken.
template <class... Cases>
auto match(const Shape& shape, Cases&&... cases) {
    return std::visit(Overloaded{std::forward<Cases>(cases)...}, shape);
}

/// The types are in the order of Shape's alternatives.
enum class ShapeType : std::uint8_t { sphere, capsule, box, hull, mesh, cylinder };

/// The names that files and options use, in the order of ShapeType.
inline constexpr std::array<std::string_view, 6> shape_type_names{"sphere", "capsule", "box",
                                                                  "hull",   "mesh",    "cylinder"};

inline ShapeType type_of(const Shape& shape) {
    return static_cast<ShapeType>(shape.index());
}
/// Returns the shape's entry in shape_type_names.
std::string_view type_name(const Shape& shape);
/// Returns whether the shape has an inside, as every type but a mesh has.
inline bool is_solid(const Shape& shape) {
    return type_of(shape) != ShapeType::mesh;
}
/// Returns the triangles of a mesh, or null for a solid.
const Mesh* as_mesh(const Shape& shape);

/// Returns the point of a shape that lies farthest along `direction`, which need not have unit length.
Vec3 support(const Shape& shape, const Vec3& direction);
Aabb bounds(const Shape& shape);
/// Tessellates a shape. Round shapes get `segments` round their axis, at least 3.
Mesh surface_mesh(const Shape& shape, int segments = 32);

/// A sphere stays round, and takes the largest scale.
Sphere transformed(const Sphere& sphere, const Affine& affine);
/// A capsule stays round. Its radius takes the largest scale across its axis, and its total height the scale along
/// it, but never less than the diameter.
Capsule transformed(const Capsule& capsule, const Affine& affine);
/// Returns nothing if `affine` makes the cylinder oval, or slants its caps.
std::optional<Cylinder> transformed(const Cylinder& cylinder, const Affine& affine);
/// Returns nothing if `affine` shears the box.
std::optional<Box> transformed(const Box& box, const Affine& affine);
/// Applies the rules above. Hulls and meshes stretch, and a sheared box or an oval cylinder becomes a hull.
Shape transformed(const Shape& shape, const Affine& affine);

/// Returns a shape posed by its bone's motion. That follows the rules above, except that a box is never sheared, as in
/// Unity: keyframes are floats, and always shear a little. A singular motion leaves a point.
Shape carried(const Shape& shape, const Affine& motion);

}  // namespace hitlab
