#include "core/mesh/triangulate.hpp"

#include <deque>
#include <utility>

namespace hitlab {
namespace {

/// A corner with its two neighbours.
struct Ear {
    Vec2 a, b, c;

    /// Returns whether a box may overlap the ear. A point on the diagonal does, however its coordinates were rounded.
    [[nodiscard]] bool meets(const Vec2& low, const Vec2& high) const {
        const auto farthest_left = [&](const Vec2& from, const Vec2& to) {
            return cross(to - from, Vec2(to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y) - from);
        };
        const double margin = 1e-9 * dot(a - c, a - c);
        if (farthest_left(a, b) < 0 || farthest_left(b, c) < 0 || farthest_left(c, a) < -margin) return false;
        const Vec2 slack(1e-6 * (std::abs(a.x - c.x) + std::abs(a.y - c.y)));
        return all(lessThanEqual(low, max(a, max(b, c)) + slack)) &&
               all(lessThanEqual(min(a, min(b, c)) - slack, high));
    }
};

/// The reflex and collinear corners, since only those can block an ear. They form a k-d tree in one array: the middle
/// node of each range splits it, and stores its bounds and how many of its corners remain.
class ReflexTree {
public:
    ReflexTree() = default;
    ReflexTree(std::span<const Vec2> points, std::span<const std::uint32_t> reflex_corners)
        : places_(points.size(), no_place) {
        for (const std::uint32_t corner : reflex_corners) nodes_.push_back({points[corner], corner});
        build(0, nodes_.size());
    }

    void remove(std::uint32_t corner) {
        const std::size_t place = std::exchange(places_[corner], no_place);
        if (place == no_place) return;
        for (std::size_t begin = 0, end = nodes_.size();;) {
            const std::size_t middle = (begin + end) / 2;
            --nodes_[middle].left;
            if (place == middle) return;
            if (place < middle) {
                end = middle;
            } else {
                begin = middle + 1;
            }
        }
    }

    [[nodiscard]] bool blocks(const Ear& ear) const { return blocks(ear, 0, nodes_.size()); }

private:
    static constexpr std::size_t no_place = ~std::size_t{0};
    struct Node {
        Vec2 point;
        std::uint32_t corner;
        std::size_t left = 0;
        Vec2 low{infinity}, high{-infinity};
    };

    void build(std::size_t begin, std::size_t end) {
        if (begin == end) return;
        const std::span<Node> range = std::span(nodes_).subspan(begin, end - begin);
        Vec2 low(infinity);
        Vec2 high(-infinity);
        for (const Node& node : range) {
            low = min(low, node.point);
            high = max(high, node.point);
        }
        const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
        const std::size_t middle = (begin + end) / 2;
        std::ranges::nth_element(range, range.begin() + std::ssize(range) / 2, {},
                                 [&](const Node& node) { return node.point[axis]; });
        nodes_[middle] = {nodes_[middle].point, nodes_[middle].corner, range.size(), low, high};
        places_[nodes_[middle].corner] = middle;
        build(begin, middle);
        build(middle + 1, end);
    }

    [[nodiscard]] bool blocks(const Ear& ear, std::size_t begin, std::size_t end) const {
        if (begin == end) return false;
        const std::size_t middle = (begin + end) / 2;
        const Node& node = nodes_[middle];
        if (node.left == 0 || !ear.meets(node.low, node.high)) return false;
        const Vec2& p = node.point;
        if (places_[node.corner] != no_place && p != ear.a && p != ear.b && p != ear.c && ear.meets(p, p)) return true;
        return blocks(ear, begin, middle) || blocks(ear, middle + 1, end);
    }

    std::vector<Node> nodes_;
    /// The index in `nodes_` of each corner.
    std::vector<std::size_t> places_;
};

/// Cutting off an ear can make ears only of its two neighbours, so no other corner is looked at again.
class EarClipper {
public:
    EarClipper(std::vector<Vec2> outline, std::vector<Triangle>& triangles)
        : points_(std::move(outline)),
          triangles_(triangles),
          next_(points_.size()),
          previous_(points_.size()),
          turns_to_wait_(points_.size()),
          left_(points_.size()) {
        const auto count = static_cast<std::uint32_t>(points_.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            next_[i] = (i + 1) % count;
            previous_[next_[i]] = i;
        }
        std::vector<std::uint32_t> reflex_corners;
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turn(i) <= 0) reflex_corners.push_back(i);
        }
        reflex_ = ReflexTree(points_, reflex_corners);
    }

    void clip() {
        // If no ear is left, cut collinear corners. If there are none, the outline intersects itself.
        while (left_ > 3 && (clip_all_ears() || clip_flat_corners())) {
        }
        while (left_ >= 3) cut_off(current_);
    }

private:
    [[nodiscard]] double turn(std::uint32_t corner) const {
        return cross(points_[corner] - points_[previous_[corner]], points_[next_[corner]] - points_[corner]);
    }

    void cut_off(std::uint32_t corner) {
        const std::uint32_t before = previous_[corner];
        const std::uint32_t after = next_[corner];
        triangles_.push_back({before, corner, after});
        next_[before] = current_ = after;
        previous_[after] = before;
        --left_;
        reflex_.remove(corner);
        for (const std::uint32_t neighbour : {before, after}) {
            if (turn(neighbour) > 0) reflex_.remove(neighbour);
        }
    }

    bool clip_all_ears() {
        const std::size_t at_first = left_;
        std::deque<std::uint32_t> queue;
        // A corner that is queued twice is tried only the second time, which spreads the cuts round the outline.
        const auto enqueue = [&](std::uint32_t corner) {
            if (turns_to_wait_[corner] > 0 && points_.size() <= max_fan_corners) return;
            queue.push_back(corner);
            ++turns_to_wait_[corner];
        };
        for (std::uint32_t corner = current_; queue.size() < left_; corner = next_[corner]) enqueue(corner);
        for (; !queue.empty() && left_ > 3; queue.pop_front()) {
            const std::uint32_t corner = queue.front();
            if (--turns_to_wait_[corner] > 0 || turn(corner) <= 0) continue;
            if (reflex_.blocks({points_[previous_[corner]], points_[corner], points_[next_[corner]]})) continue;
            cut_off(corner);
            enqueue(previous_[corner]);
            enqueue(next_[corner]);
        }
        return left_ < at_first;
    }

    bool clip_flat_corners() {
        const std::size_t at_first = left_;
        for (std::size_t seen = 0; seen < at_first && left_ > 3; ++seen) {
            if (turn(current_) == 0) {
                cut_off(current_);
            } else {
                current_ = next_[current_];
            }
        }
        return left_ < at_first;
    }

    std::vector<Vec2> points_;
    std::vector<Triangle>& triangles_;
    std::vector<std::uint32_t> next_, previous_, turns_to_wait_;
    ReflexTree reflex_;
    std::size_t left_;
    std::uint32_t current_ = 1;
};

}  // namespace

void triangulate(std::span<const Vec3> polygon, std::vector<Triangle>& triangles) {
    const auto count = static_cast<std::uint32_t>(polygon.size());
    Vec3 normal(0);
    for (std::uint32_t i = 2; i < count; ++i) normal += area_normal({polygon[0], polygon[i - 1], polygon[i]});

    // Most polygons are a fan from their first corner, which is also how other programs triangulate them.
    bool is_fan = true;
    for (std::uint32_t i = 2; i < count && is_fan; ++i)
        is_fan = dot(area_normal({polygon[0], polygon[i - 1], polygon[i]}), normal) > 0;
    // A large planar polygon is the same surface however it is cut, so it avoids the fan's slivers.
    if (is_fan && count > max_fan_corners) {
        const double tolerance = 1e-5 * Aabb::of(polygon).diagonal() * length(normal);
        is_fan = std::ranges::any_of(
            polygon, [&](const Vec3& corner) { return std::abs(dot(corner - polygon[0], normal)) > tolerance; });
    }
    if (is_fan || normal == Vec3(0)) {
        for (std::uint32_t i = 2; i < count; ++i) triangles.push_back({0, i - 1, i});
        return;
    }
    const int z = largest_axis(absolute(normal));
    std::vector<Vec2> outline;
    outline.reserve(count);
    for (const Vec3& corner : polygon) {
        const Vec3 p = corner - polygon[0];
        outline.emplace_back(p[(z + 1) % 3], p[(z + 2) % 3] * std::copysign(1.0, normal[z]));
    }
    clip_ears(std::move(outline), triangles);
}

void triangulate_convex(std::vector<std::uint32_t> ring, std::vector<Triangle>& triangles) {
    while (ring.size() >= 3) {
        std::vector<std::uint32_t> kept;
        for (std::size_t i = 0; i < ring.size(); i += 2) {
            kept.push_back(ring[i]);
            if (i + 1 < ring.size()) triangles.push_back({ring[i], ring[i + 1], ring[(i + 2) % ring.size()]});
        }
        ring = std::move(kept);
    }
}

void clip_ears(std::vector<Vec2> outline, std::vector<Triangle>& triangles) {
    assert(outline.size() >= 3);
    EarClipper(std::move(outline), triangles).clip();
}

}  // namespace hitlab
