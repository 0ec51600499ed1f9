#pragma once

#include "core/base/random.hpp"
#include "core/fit/search/model_samples.hpp"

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

/// A shape in the parameters that the search optimises.
struct SearchPart {
    PartType type = PartType::box;
    /// The bounding sphere. An extent of 0 means that the part has vanished.
    Point center{0};
    float extent = 0;

    /// The segment and the radius of a sphere or a capsule.
    Point a{0}, b{0};
    float radius = 0;
    /// The planes of a box or a hull. A box has six: +x, -x, +y, -y, +z and -z of its own axes.
    Planes planes;

    /// With mirror symmetry, the index of its mirror image, which may be its own.
    int twin = -1;
    /// For a character, the bone that moves the part. The part is stored in the rest pose. See Motions.
    int bone = 0;
    /// On a bone in the middle of a symmetric character: whether it is its own mirror image. Hair need not be.
    bool is_centered = true;
    /// See Probe::zones.
    std::uint8_t zone = 1;

    [[nodiscard]] bool is_round() const { return type <= PartType::capsule; }
    /// Returns the signed distance, negative inside. For a polyhedron it is the largest of its planes' distances.
    [[nodiscard]] float distance_to(const Point& point) const;
    [[nodiscard]] Box box() const;
    void set_box(const Box& box);
    /// Returns the corners of a polyhedron, and optionally which of its planes have a face.
    [[nodiscard]] std::vector<Vec3> corners(std::vector<bool>* has_face = nullptr) const;

    /// Updates `center` and `extent`, and returns a hull's corners. With `random`, a hull's redundant planes are each
    /// moved to one of its corners.
    std::vector<Vec3> refresh(Random* random = nullptr);
    /// Grows the part just enough to contain a point.
    void include(const Point& point);
};

inline constexpr float thinnest = 2e-4F;

/// Returns a part around points whose bounding box is `frame`.
SearchPart part_around(std::span<const Vec3> points, const Box& frame, PartType type, int plane_count);

/// Converts a shape to a part. Returns nothing for a mesh.
std::optional<SearchPart> to_part(const Shape& shape, int plane_count);
/// Converts a part to a shape in the search's space. Returns nothing if the part has vanished.
std::optional<Shape> to_shape(const SearchPart& part);

/// Clamps to [0, 1]. Compilers turn a comparison with these constants into an unpredictable branch.
inline float saturated(float value) {
    return 0.5F * (std::abs(value) - std::abs(value - 1) + 1);
}

/// Unlike std::clamp on floats, it compiles to no branch.
inline float clamped(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

inline bool is_near(const Point& center, float extent, const Probe& probe) {
    const Point offset = center - probe.origin;
    const Point gap = offset - probe.direction * clamped(dot(offset, probe.direction), probe.start, probe.window_end);
    return dot(gap, gap) < (extent + reach / 2) * (extent + reach / 2);
}

/// Returns how far along a round part's axis the point nearest to `point` lies, from 0 to 1.
inline float axis_fraction(const SearchPart& part, const Point& point) {
    const Point axis = part.b - part.a;
    return saturated(dot(point - part.a, axis) / (dot(axis, axis) + 1e-12F));
}

}  // namespace hitlab::search
