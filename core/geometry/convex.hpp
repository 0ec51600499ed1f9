#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/hull_rows.hpp"
#include "core/geometry/query_shape.hpp"

// GJK and EPA queries, for the pairs of convex shapes that have no closed form. They use only a support function.

namespace hitlab {

/// A convex core plus a convex radius. The core is a unit shape under an affine map.
class Convex {
public:
    explicit Convex(const Sphere& sphere) : map_{Mat3(0), sphere.center}, radius_(sphere.radius) {}
    explicit Convex(const Capsule& capsule);
    explicit Convex(const Box& box);
    explicit Convex(const Corners& triangle);
    Convex(const QueryShape& shape, const Vec3& center);
    Convex(const Cylinder& cylinder, const Affine& map);
    /// `hull` must outlive this object. A sweep starts its search at the face with the index `facing`.
    Convex(const HullRows& hull, const Affine& map, std::size_t facing);

    /// Returns the core's farthest point along `direction`. For a box's face or edge, it returns the middle.
    [[nodiscard]] Vec3 support(const Vec3& direction) const;
    [[nodiscard]] double radius() const { return radius_; }
    /// Returns a loose bounding sphere.
    [[nodiscard]] Sphere ball() const;
    /// Returns the face at which a sweep starts, or nothing if the shape is not a hull.
    [[nodiscard]] std::optional<Corners> facing() const;
    /// Appends the triangles of a hull, which face outward, or none for another shape.
    void add_faces_to(std::vector<Corners>& faces) const;
    [[nodiscard]] Convex moved(const Vec3& offset) const;

private:
    enum class Core : std::uint8_t { cube, triangle, cylinder, hull };

    Affine map_;
    double radius_ = 0;
    Core core_ = Core::cube;
    std::uint32_t facing_ = 0;
    const HullRows* hull_ = nullptr;
};

/// The contact or separation between a moving shape and a stationary one.
struct Impact {
    double distance = 0;
    Vec3 normal{0};  ///< Unit length, out of the stationary shape.
    Vec3 point{0};   ///< On the stationary shape.
};

/// Returns the signed distance between two shapes. If they overlap, it is minus the penetration depth, and moving
/// `mover` by that depth along the normal is the minimum translation that separates them.
Impact separation(const Convex& mover, const Convex& stationary);

/// Returns whether the shapes are at most `gap` apart. It exits as soon as the answer is known.
bool is_within(const Convex& mover, const Convex& stationary, double gap);

/// Returns the first contact of `mover` as it moves along an infinite line, so the distance may be negative. Returns
/// nothing for a miss or a contact beyond `limit`. `direction` must have unit length.
std::optional<Impact> sweep(const Convex& mover, const Vec3& direction, const Convex& stationary,
                            double limit = infinity);

/// Returns a contact point of two shapes that touch with the given normal.
Vec3 touching_point(const Convex& mover, const Convex& stationary, const Vec3& normal);

/// The Minkowski difference of two cores: the translations of the mover that make it touch or overlap the other.
struct Difference {
    const Convex& mover;
    const Convex& stationary;

    struct Point {
        Vec3 move;
        Vec3 on_stationary;
    };
    [[nodiscard]] Point support(const Vec3& direction) const {
        const Vec3 on_stationary = stationary.support(direction);
        return {on_stationary - mover.support(-direction), on_stationary};
    }
    [[nodiscard]] double radius() const { return mover.radius() + stationary.radius(); }
};

/// The GJK simplex, of up to four points of a Difference.
class Simplex {
public:
    /// Returns false, and changes nothing, if the simplex is full or has that point already.
    bool add(const Difference::Point& point);
    /// Reduces the simplex to the feature that is nearest to `target`, and returns the vector from there to `target`.
    /// That is exactly zero if a tetrahedron contains it.
    Vec3 approach(const Vec3& target);
    /// Returns the witness point of the last approach() on the stationary core.
    [[nodiscard]] Vec3 on_stationary() const;

private:
    std::array<Difference::Point, 4> points_;
    std::array<double, 4> weights_;
    int size_ = 0;
};

/// Returns the direction and depth of the minimum penetration, by EPA, to within `tolerance`. The origin must lie
/// inside the difference, or nearly so.
Touch min_penetration(const Difference& difference, double tolerance);

}  // namespace hitlab
