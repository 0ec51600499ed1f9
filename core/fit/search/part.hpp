#pragma once

#include "core/base/random.hpp"
#include "core/fit/search/evidence.hpp"

namespace hitlab::search {

enum class PartType : std::uint8_t { sphere, capsule, box, hull };

/// Half-spaces dot(normal, p - center) <= offset, laid out for SIMD. Unused ones are far away.
struct alignas(32) Planes {
    static constexpr int capacity = 64;
    static constexpr float unused = 1e6F;

    std::array<float, capacity> x{}, y{}, z{}, offset;
    int count = 0;

    Planes() { offset.fill(unused); }
    [[nodiscard]] Point normal(int i) const { return {x[i], y[i], z[i]}; }
    void set(int i, const Point& normal, float distance) {
        x[i] = normal.x;
        y[i] = normal.y;
        z[i] = normal.z;
        offset[i] = distance;
    }
};

/// A shape in the form that the search moves it in.
struct SearchPart {
    PartType type = PartType::box;
    /// It lies within `extent` of `center`. An extent of 0 means that it has vanished.
    Point center{0};
    float extent = 0;

    /// Of a round part.
    Point a{0}, b{0};
    float radius = 0;
    /// Of the others. A box has six: +x, -x, +y, -y, +z and -z of its own axes.
    Planes planes;

    /// With mirror symmetry, the index of its mirror image, which may be its own.
    int twin = -1;
    /// Of a character, what it moves with. It is as it lies at rest. See Motions.
    int bone = 0;
    /// See Probe::zones.
    std::uint8_t zone = 1;

    [[nodiscard]] bool is_round() const { return type <= PartType::capsule; }
    /// Negative inside. Outside a polyhedron it is the distance from the furthest plane.
    [[nodiscard]] float distance_to(const Point& point) const;
    [[nodiscard]] Box box() const;
    void set_box(const Box& box);
    /// The corners of a polyhedron, and which of its planes have a face.
    [[nodiscard]] std::vector<Vec3> corners(std::vector<bool>* has_face = nullptr) const;

    /// Brings `center` and `extent` up to date. Given `random`, a hull's planes that touch nothing get a new try at
    /// one of its corners, which are returned.
    std::vector<Vec3> refresh(Random* random = nullptr);
    /// Grows as little as it can to hold a point.
    void include(const Point& point);
};

inline constexpr float thinnest = 2e-4F;

/// A part round points whose bounding box is `frame`.
SearchPart part_around(std::span<const Vec3> points, const Box& frame, PartType type, int plane_count);

/// Nothing for a mesh.
std::optional<SearchPart> to_part(const Shape& shape, int plane_count);
/// In the search's space. Nothing if it has vanished.
std::optional<Shape> to_shape(const SearchPart& part);

/// Held to [0, 1]. Compilers turn a comparison with these constants into a branch, which could not be predicted.
inline float unit_held(float value) {
    return 0.5F * (std::abs(value) - std::abs(value - 1) + 1);
}

/// Unlike std::clamp on floats, it compiles to no branch.
inline float held(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

inline bool is_near(const Point& center, float extent, const Probe& probe) {
    const Point offset = center - probe.origin;
    const Point gap = offset - probe.direction * held(dot(offset, probe.direction), probe.start, probe.window_end);
    return dot(gap, gap) < (extent + reach / 2) * (extent + reach / 2);
}

/// How far along a round part's axis its nearest point to `point` lies, from 0 to 1.
inline float axis_fraction(const SearchPart& part, const Point& point) {
    const Point axis = part.b - part.a;
    return unit_held(dot(point - part.a, axis) / (dot(axis, axis) + 1e-12F));
}

}  // namespace hitlab::search
