#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/hull_rows.hpp"
#include "core/geometry/query_shape.hpp"

// The path for every pair of convex shapes that has no closed form. It knows a shape only by its support function.

namespace hitlab {

/// A convex core with a radius round it. The core is a unit shape under an affine map.
class Convex {
public:
    explicit Convex(const Sphere& sphere) : map_{Mat3(0), sphere.center}, radius_(sphere.radius) {}
    explicit Convex(const Capsule& capsule);
    explicit Convex(const Box& box);
    explicit Convex(const Corners& triangle);
    Convex(const QueryShape& shape, const Vec3& center);
    Convex(const Cylinder& cylinder, const Affine& map);
    /// `hull` must outlive it. A sweep starts its search at the face `facing`.
    Convex(const HullRows& hull, const Affine& map, std::size_t facing);

    /// A point of the core that lies farthest along `direction`. Of a box's face or edge, it is the middle.
    [[nodiscard]] Vec3 support(const Vec3& direction) const;
    [[nodiscard]] double radius() const { return radius_; }
    /// Round all of it, loosely.
    [[nodiscard]] Sphere ball() const;
    /// Only a hull has one.
    [[nodiscard]] std::optional<Corners> facing() const;
    [[nodiscard]] Convex moved(const Vec3& offset) const;

private:
    enum class Core : std::uint8_t { cube, triangle, cylinder, hull };

    Affine map_;
    double radius_ = 0;
    Core core_ = Core::cube;
    std::uint32_t facing_ = 0;
    const HullRows* hull_ = nullptr;
};

/// How a shape that moves meets one that stands, or how the two lie to each other.
struct Impact {
    double distance = 0;
    Vec3 normal{0};  ///< Unit length, out of the one that stands.
    Vec3 point{0};   ///< On the one that stands.
};

/// The gap between two shapes. Where they overlap it is minus the depth, and moving `mover` that far along the normal
/// is the shortest way out.
Impact separation(const Convex& mover, const Convex& fixed);

/// Whether they lie no more than `gap` apart. It stops as soon as it knows.
bool is_within(const Convex& mover, const Convex& fixed, double gap);

/// Where `mover` first touches `fixed` as it goes along a whole line, so the distance may be negative. Nothing if that
/// is beyond `limit`. `direction` has unit length.
std::optional<Impact> sweep(const Convex& mover, const Vec3& direction, const Convex& fixed, double limit = infinity);

/// A point that two shapes share, which touch with this normal.
Vec3 touching_point(const Convex& mover, const Convex& fixed, const Vec3& normal);

}  // namespace hitlab
