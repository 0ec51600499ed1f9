// Highway compiles this file once for each SIMD target and picks one at run time.

#include "core/geometry/hull_rows.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/geometry/hull_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Tracks the maximum of the offered values, and the first index at which it occurs.
template <class T>
class Highest {
public:
    using Tag = hn::CappedTag<T, HullRows::width>;
    using Values = hn::Vec<Tag>;
    static constexpr std::size_t lanes = hn::MaxLanes(Tag());

    HWY_INLINE Highest()
        : values_(hn::Set(Tag(), -std::numeric_limits<T>::infinity())),
          indices_(hn::Zero(Tag())),
          next_(hn::Iota(Tag(), 0)) {}

    /// Indices count up from 0 with each offer.
    HWY_INLINE void offer(Values values) {
        indices_ = hn::IfThenElse(hn::Gt(values, values_), next_, indices_);
        values_ = hn::Max(values, values_);
        next_ = next_ + hn::Set(Tag(), static_cast<T>(lanes));
    }
    [[nodiscard]] HWY_INLINE Values value() const { return hn::MaxOfLanes(Tag(), values_); }
    [[nodiscard]] HWY_INLINE std::size_t index() const {
        const Values first = hn::MinOfLanes(Tag(), hn::IfThenElse(hn::Eq(values_, value()), indices_, next_));
        return static_cast<std::size_t>(static_cast<int>(hn::GetLane(first)));
    }

private:
    Values values_, indices_, next_;
};

std::size_t farthest_in_rows(std::span<const HullRows::VertexRow> rows, const Vec3& direction) {
    Highest<double> highest;
    const Highest<double>::Tag d;
    const auto x = hn::Set(d, direction.x), y = hn::Set(d, direction.y), z = hn::Set(d, direction.z);
    for (const HullRows::VertexRow& row : rows) {
        HWY_UNROLL(2)
        for (std::size_t i = 0; i < HullRows::width; i += highest.lanes)
            highest.offer(hn::LoadU(d, &row.x[i]) * x + hn::LoadU(d, &row.y[i]) * y + hn::LoadU(d, &row.z[i]) * z);
    }
    return highest.index();
}

/// Returns a face index, or -1 for a miss. `mover` is relative to the bounds' centre, and its radius includes the
/// rounding error.
int facing_in_rows(std::span<const HullRows::PlaneRow> rows, const HullRows::Mover& mover, double first) {
    Highest<float> enter;
    const Highest<float>::Tag d;
    const auto all = [&](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
    const auto spread = [&](const Vec3& v) HWY_ATTR { return std::array{all(v.x), all(v.y), all(v.z)}; };
    const auto origin = spread(mover.origin), direction = spread(mover.direction);
    const std::array arms{spread(mover.arms[0]), spread(mover.arms[1]), spread(mover.arms[2])};
    const auto radius = all(mover.radius), never = all(infinity), least = all(1e-20);
    auto leave = all(mover.limit);
    for (const HullRows::PlaneRow& row : rows) {
        for (std::size_t i = 0; i < HullRows::width; i += enter.lanes) {
            const auto x = hn::LoadU(d, &row.x[i]), y = hn::LoadU(d, &row.y[i]), z = hn::LoadU(d, &row.z[i]);
            const auto along = [&](const auto& v)
                                   HWY_ATTR { return hn::MulAdd(x, v[0], hn::MulAdd(y, v[1], z * v[2])); };
            const auto reach = hn::Abs(along(arms[0])) + hn::Abs(along(arms[1])) + (hn::Abs(along(arms[2])) + radius);
            const auto speed = along(direction);
            const auto t =
                (hn::LoadU(d, &row.height[i]) + reach - along(origin)) / (speed + hn::CopySignToAbs(least, speed));
            const auto closes = hn::Lt(hn::CopySignToAbs(least, speed), hn::Zero(d));
            enter.offer(hn::IfThenElse(closes, t, hn::Neg(never)));
            leave = hn::Min(leave, hn::IfThenElse(closes, never, t));
        }
    }
    const float last = hn::GetLane(hn::MinOfLanes(d, leave));
    if (hn::GetLane(enter.value()) > last || static_cast<float>(first) > last) return -1;
    return static_cast<int>(enter.index());
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(farthest_in_rows);
HWY_EXPORT(facing_in_rows);

HullRows::HullRows(std::span<const Vec3> vertices, std::span<const Face> faces)
    : vertices_(vertices),
      faces_(faces),
      bounds_(Aabb::of(vertices)),
      vertex_rows_((vertices.size() + width - 1) / width),
      plane_rows_((faces.size() + width - 1) / width) {
    assert(!faces.empty());
    for (std::size_t i = 0; i < width * vertex_rows_.size(); ++i) {
        VertexRow& row = vertex_rows_[i / width];
        const Vec3& vertex = vertices[std::min(i, vertices.size() - 1)];
        row.x[i % width] = vertex.x;
        row.y[i % width] = vertex.y;
        row.z[i % width] = vertex.z;
    }
    for (std::size_t i = 0; i < width * plane_rows_.size(); ++i) {
        const Corners corners = face(std::min(i, faces.size() - 1));
        const Vec3 normal = normalize_or(area_normal(corners), {0, 1, 0});
        // A sliver's normal may be noise, so its own corners need not be the farthest along it.
        const bool is_sliver = length(area_normal(corners)) < 1e-6 * bounds_.diagonal() * Aabb::of(corners).diagonal();
        const glm::vec4 plane(normal, dot(normal, (is_sliver ? farthest(normal) : corners[0]) - bounds_.center()));
        PlaneRow& row = plane_rows_[i / width];
        row.x[i % width] = plane.x;
        row.y[i % width] = plane.y;
        row.z[i % width] = plane.z;
        row.height[i % width] = plane.w;
    }
}

const Vec3& HullRows::farthest(const Vec3& direction) const {
    return vertices_[std::min(HWY_DYNAMIC_DISPATCH(farthest_in_rows)(vertex_rows_, direction), vertices_.size() - 1)];
}

std::optional<std::size_t> HullRows::facing(const Mover& mover) const {
    // Floats are too imprecise for a distant origin, so the line starts at its closest approach to the centre.
    const Vec3 offset = mover.origin - bounds_.center();
    const double approach = -dot(offset, mover.direction) / length_squared(mover.direction);
    const Vec3 size = bounds_.size() + absolute(mover.arms[0]) + absolute(mover.arms[1]) + absolute(mover.arms[2]);
    const double error = 0x1p-18 * (max_component(size) + mover.radius);
    const Mover near{offset + mover.direction * approach, mover.direction, mover.arms, mover.radius + error,
                     mover.limit - approach};
    const int found = HWY_DYNAMIC_DISPATCH(facing_in_rows)(plane_rows_, near, -approach);
    if (found < 0) return std::nullopt;
    return std::min(static_cast<std::size_t>(found), faces_.size() - 1);
}

}  // namespace hitlab
#endif
