#include "core/fit/search/line_source.hpp"

#include <cassert>

#include "core/fit/bounding.hpp"

namespace hitlab::search {
namespace {

/// Lines that miss by less than this still show where a part must not be.
constexpr double near_miss = 0.015;
constexpr double run_up = 0.3;

}  // namespace

LineSource::LineSource(std::span<const Vec3> points, const Box& box)
    : box_{box.center, box.half + near_miss, box.axes} {
    assert(!points.empty());
    const Vec3& half = box_.half;
    areas_ = Vec3(half.y * half.z) + Vec3(0, 1, 1) * (half.z * half.x) + Vec3(0, 0, 1) * (half.x * half.y);
    std::vector<Vec3> normals = even_directions(plane_count - 6);
    for (int axis = 0; axis < 3; ++axis) normals.insert(normals.end(), {box.axes[axis], -box.axes[axis]});
    for (std::size_t i = 0; i < plane_count; ++i) {
        double height = -infinity;
        for (const Vec3& point : points) height = std::max(height, dot(point, normals[i]));
        x_[i] = static_cast<float>(normals[i].x);
        y_[i] = static_cast<float>(normals[i].y);
        z_[i] = static_cast<float>(normals[i].z);
        heights_[i] = static_cast<float>(height + near_miss);
    }
}

// Uniformly distributed lines enter a convex body at uniform points, in cosine-weighted directions. Lines through the
// box that miss the k-DOP are rejected.
Ray LineSource::draw(Random& random) const {
    for (;;) {
        const double pick = random.uniform(0, areas_.z);
        const int axis = static_cast<int>(pick > areas_.x) + static_cast<int>(pick > areas_.y);
        const Vec3 inward = box_.axes[axis] * (random.uniform() < 0.5 ? 1.0 : -1.0);
        const Vec3 spot = random.in_box({-box_.half, box_.half});
        const Vec3 start = box_.center + box_.axes * spot - box_.axes[axis] * spot[axis] - inward * box_.half[axis];
        Vec2 lean(1);
        while (dot(lean, lean) >= 1) lean = {random.uniform(-1, 1), random.uniform(-1, 1)};
        const Vec3 direction = box_.axes[(axis + 1) % 3] * lean.x + box_.axes[(axis + 2) % 3] * lean.y +
                               inward * std::sqrt(1 - dot(lean, lean));

        // The planes are tested four at a time, which compilers vectorise.
        const glm::vec3 from(start), along(direction);
        std::array<float, 4> enter{-9, -9, -9, -9}, leave{9, 9, 9, 9};
        for (std::size_t row = 0; row < plane_count; row += 4) {
            for (std::size_t lane = 0; lane < 4; ++lane) {
                const std::size_t i = row + lane;
                const float speed = x_[i] * along.x + y_[i] * along.y + z_[i] * along.z;
                const float t = (heights_[i] - x_[i] * from.x - y_[i] * from.y - z_[i] * from.z) / speed;
                const float away = std::copysign(1e30F, speed);
                const float in = t < -away ? t : -away, out = t > -away ? t : -away;
                enter[lane] = in > enter[lane] ? in : enter[lane];
                leave[lane] = out < leave[lane] ? out : leave[lane];
            }
        }
        const double first = std::ranges::max(enter), last = std::ranges::min(leave);
        if (first <= last) return {start + direction * (first - run_up), direction, last - first + 2 * run_up};
    }
}

}  // namespace hitlab::search
