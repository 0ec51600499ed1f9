// The point-to-line formula. Highway compiles this file once for each SIMD target.

#include <bit>

#include "core/query/formula.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/formula_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The line runs through `foot` along a unit `direction`, over the parameters in `span`.
void find_near_line(std::span<const PointCloud::Block> blocks, const glm::vec3& foot, const glm::vec3& direction,
                    const glm::vec2& span, float threshold, std::vector<std::uint32_t>& hits) {
    const hn::CappedTag<float, PointCloud::Block::size> d;
    const auto fx = hn::Set(d, foot.x), fy = hn::Set(d, foot.y), fz = hn::Set(d, foot.z);
    const auto dx = hn::Set(d, direction.x), dy = hn::Set(d, direction.y), dz = hn::Set(d, direction.z);
    const auto first = hn::Set(d, span.x), last = hn::Set(d, span.y), limit = hn::Set(d, threshold * threshold);
    std::uint32_t start = 0;
    for (const PointCloud::Block& block : blocks) {
        for (std::uint32_t i = 0; i < PointCloud::Block::size; i += static_cast<std::uint32_t>(hn::MaxLanes(d))) {
            const auto x = hn::Load(d, &block.x[i]) - fx;
            const auto y = hn::Load(d, &block.y[i]) - fy;
            const auto z = hn::Load(d, &block.z[i]) - fz;
            const auto along = hn::Min(hn::Max(hn::MulAdd(x, dx, hn::MulAdd(y, dy, z * dz)), first), last);
            // The part of AP that is perpendicular to the line is as long as its cross product with a unit AB.
            const auto ax = hn::NegMulAdd(along, dx, x);
            const auto ay = hn::NegMulAdd(along, dy, y);
            const auto az = hn::NegMulAdd(along, dz, z);
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(d, hn::Lt(hn::MulAdd(ax, ax, hn::MulAdd(ay, ay, az * az)), limit), bits.data());
            for (unsigned lanes = bits[0]; lanes != 0; lanes &= lanes - 1)
                hits.push_back(start + i + std::countr_zero(lanes));
        }
        start += PointCloud::Block::size;
    }
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(find_near_line);

PointCloud::PointCloud(std::span<const Vec3> points) : blocks_((points.size() + Block::size - 1) / Block::size) {
    if (points.empty()) return;
    center_ = Aabb::of(points).center();
    blocks_.back().x.fill(std::numeric_limits<float>::quiet_NaN());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec3 offset(points[i] - center_);
        Block& block = blocks_[i / Block::size];
        block.x[i % Block::size] = offset.x;
        block.y[i % Block::size] = offset.y;
        block.z[i % Block::size] = offset.z;
    }
}

void PointCloud::near_line(const Vec3& a, const Vec3& b, double threshold, FormulaForm form,
                           std::vector<std::uint32_t>& hits) const {
    hits.clear();
    const double size = distance(a, b);
    if (!(size > 0 && threshold > 0)) return;
    // Work from the line's closest approach to the centre, so that a distant shooter loses no precision.
    const Vec3 direction = (b - a) / size;
    const double skipped = dot(center_ - a, direction);
    const Vec2 span = form == FormulaForm::clamped ? Vec2(0, size) - skipped : Vec2(-infinity, infinity);
    HWY_DYNAMIC_DISPATCH(find_near_line)
    (blocks_, a - center_ + direction * skipped, direction, span, static_cast<float>(threshold), hits);
}

}  // namespace hitlab
#endif
