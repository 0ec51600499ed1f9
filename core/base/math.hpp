#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>
#include <span>
#include <variant>

namespace hitlab {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Mat3 = glm::dmat3;
using Quat = glm::dquat;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = std::numbers::pi;
inline constexpr Quat no_rotation{1, 0, 0, 0};

constexpr double square(double x) {
    return x * x;
}
inline double length_squared(const Vec3& v) {
    return dot(v, v);
}
// These compare by value, which compiles without branches. std::max and std::min take references, and often branch.
inline double max_component(const Vec3& v) {
    const auto larger = [](double a, double b) { return a < b ? b : a; };
    return larger(v.x, larger(v.y, v.z));
}
inline double min_component(const Vec3& v) {
    const auto smaller = [](double a, double b) { return b < a ? b : a; };
    return smaller(v.x, smaller(v.y, v.z));
}
inline Vec3 absolute(const Vec3& v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}
inline double max_magnitude(const Vec3& v) {
    return max_component(absolute(v));
}
inline bool is_finite(const Vec3& v) {
    return std::isfinite(v.x + v.y + v.z);
}
inline double cross(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Returns `v[axis]` without a branch. GLM uses a switch, which is mispredicted when the axis depends on a ray.
inline double component(const Vec3& v, int axis) {
    double value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&v) + sizeof(double) * axis, sizeof value);
    return value;
}

/// Returns the index of the largest component, or of the first among equals.
inline int largest_axis(const Vec3& v) {
    const int is_z = static_cast<int>(v.z > std::max(v.x, v.y));
    return 2 * is_z + (static_cast<int>(v.y > v.x) & ~is_z);
}

/// Returns `v` at unit length, or `fallback` if `v` is zero.
inline Vec3 normalize_or(const Vec3& v, const Vec3& fallback) {
    const double size = length(v);
    return size > 0 ? v / size : fallback;
}

/// A right-handed orthonormal basis whose third column is the unit vector `z`.
/// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
inline Mat3 basis_around(const Vec3& z) {
    const double sign = std::copysign(1.0, z.z);
    const double a = -1 / (sign + z.z);
    const double b = z.x * z.y * a;
    return {Vec3(1 + sign * z.x * z.x * a, sign * b, -sign * z.x), Vec3(b, sign + z.y * z.y * a, -z.y), z};
}

inline Mat3 scaling(const Vec3& s) {
    return {Vec3(s.x, 0, 0), Vec3(0, s.y, 0), Vec3(0, 0, s.z)};
}
inline Vec3 column_lengths(const Mat3& m) {
    return {length(m[0]), length(m[1]), length(m[2])};
}

/// A linear map followed by a translation. It can mirror, stretch and shear.
struct Affine {
    Mat3 linear{1};
    Vec3 offset{0};

    [[nodiscard]] Vec3 operator()(const Vec3& point) const { return linear * point + offset; }
    [[nodiscard]] Affine operator*(const Affine& inner) const { return {linear * inner.linear, (*this)(inner.offset)}; }
    [[nodiscard]] Affine inverse() const {
        const Mat3 back = glm::inverse(linear);
        return {back, -(back * offset)};
    }
    bool operator==(const Affine&) const = default;
};

/// Scale, then rotation, then translation.
struct Transform {
    Vec3 position{0};
    Quat rotation = no_rotation;
    Vec3 scale{1};

    /// A zero scale counts as a billionth of the largest, so that a flattened object can still be inverted.
    [[nodiscard]] Affine affine() const;
    /// Decomposes `affine`, and discards its shear.
    static Transform from(const Affine& affine);
    bool operator==(const Transform&) const = default;
};

/// An axis-aligned box. It starts out empty.
struct Aabb {
    Vec3 min{infinity};
    Vec3 max{-infinity};

    static Aabb around(const Vec3& center, const Vec3& half) { return {center - half, center + half}; }
    static Aabb of(std::span<const Vec3> points);

    void grow(const Vec3& point) { grow({point, point}); }
    void grow(const Aabb& other) {
        min = {std::min(min.x, other.min.x), std::min(min.y, other.min.y), std::min(min.z, other.min.z)};
        max = {std::max(max.x, other.max.x), std::max(max.y, other.max.y), std::max(max.z, other.max.z)};
    }
    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] Vec3 center() const { return (min + max) * 0.5; }
    [[nodiscard]] Vec3 size() const { return max - min; }
    [[nodiscard]] double diagonal() const { return empty() ? 0 : length(size()); }
    [[nodiscard]] Aabb inflated(double margin) const { return {min - margin, max + margin}; }
    [[nodiscard]] bool overlaps(const Aabb& other) const {
        return all(lessThanEqual(min, other.max)) && all(lessThanEqual(other.min, max));
    }
    [[nodiscard]] Aabb transformed(const Affine& affine) const {
        const Vec3 half = size() * 0.5;
        const Mat3& m = affine.linear;
        return around(affine(center()), absolute(m[0]) * half.x + absolute(m[1]) * half.y + absolute(m[2]) * half.z);
    }
};

/// Returns the eigenvectors of a symmetric matrix as the columns of a rotation, the largest eigenvalue first.
Mat3 principal_axes(Mat3 symmetric);

/// Lets std::visit take one lambda for each alternative.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

inline constexpr Vec3 upward{0, 1, 0};

/// Returns the horizontal part of a vector.
inline Vec3 horizontal_part(const Vec3& v) {
    return {v.x, 0, v.z};
}

}  // namespace hitlab
