// A front advances from the goal as in fast marching, but rounds down where that interpolates. Along each edge the
// bound is a V, linear from each end to one dip. The minimum distance across a triangle from such a V is convex along
// each of its other sides, so it lies above the two tangents at that side's ends, which make the next V. Once no edge
// can lower another, the bound holds at every edge that a shortest path crosses. A "height" here is the bound at a
// point.

#include "core/measure/path_search.hpp"

#include <hwy/cache_control.h>

namespace hitlab {
namespace {

/// Vertices are processed by height, in buckets of this fraction of an edge. That costs a few repeated visits.
constexpr double step_in_edges = 1.0 / 16;
/// On a scan a side is crossed 1.2 times. In a bundle of long slivers, dips can keep lowering each other by a little.
constexpr std::size_t max_crossings_a_side = 12;

/// Returns the direction of a front whose distance has this gradient along the x axis.
Vec2 front_heading(double gradient) {
    const double along = std::clamp(gradient, -1.0, 1.0);
    return {along, std::sqrt(1 - along * along)};
}

class LowerBoundMarcher {
public:
    LowerBoundMarcher(const Surface& surface, const SurfacePoint& goal)
        : surface_(surface),
          step_(std::max(surface.mean_edge() * step_in_edges, surface.size() / 100'000)),
          tolerance_(surface.noise()),
          heights_(surface.mesh().vertices.size(), infinity),
          is_passed_(heights_.size()),
          dips_(3 * surface.mesh().triangles.size(), Vec2(0)),
          is_due_(dips_.size()),
          is_seed_(surface.mesh().triangles.size()) {
        seed(goal);
    }

    std::vector<double> march_past(const SurfacePoint& start, const Progress* progress) && {
        const Triangle& last = surface_.mesh().triangles[start.triangle];
        // An unprocessed edge may lie this low, and so may everything behind it.
        const auto level = [&] { return static_cast<double>(bucket_) * step_ - longest_edge_; };
        for (; waiting_ > 0 && level() < std::max({heights_[last[0]], heights_[last[1]], heights_[last[2]]});
             ++bucket_) {
            if (progress && progress->cancelled()) return {};
            while (heads_[bucket_] != no_entry) {
                const Entry entry = entries_[heads_[bucket_]];
                heads_[bucket_] = entry.next;
                --waiting_;
                if (is_passed_[entry.vertex] == 0 && !pass(entry.vertex)) return {};
            }
        }
        // The last factor makes up for the changes that were too small to follow.
        const double top = waiting_ == 0 ? infinity : level();
        for (double& height : heights_) height = std::min(height, top) * (1 - 1e-6);
        return std::move(heights_);
    }

private:
    static constexpr std::uint32_t no_entry = ~0U;
    struct Entry {
        std::uint32_t vertex, next;
    };
    struct Spoke {
        std::uint32_t side, neighbour;
    };
    /// The height at one end of an edge, and its gradient toward the other end.
    struct Tangent {
        double height, gradient;
    };

    [[nodiscard]] std::uint32_t start_of(std::uint32_t side) const { return surface_.side(side).vertex; }
    [[nodiscard]] std::uint32_t end_of(std::uint32_t side) const { return start_of(Adjacency::next(side)); }

    /// Near the goal, the straight distance is the bound. The front there is so curved that a V would lose much, and on
    /// a regular grid a deep dip can run on between the vertices for ever. Seven rings out, a V loses a third of a
    /// percent.
    void seed(const SurfacePoint& goal) {
        const std::size_t max_triangles = std::min<std::size_t>(300, is_seed_.size() / 100 + 1);
        std::vector<std::uint32_t> triangles{goal.triangle};
        is_seed_[goal.triangle] = true;
        for (std::size_t next = 0; next < triangles.size(); ++next) {
            for (std::uint32_t side = 3 * triangles[next]; side < 3 * triangles[next] + 3; ++side) {
                seed_side(side, goal.position);
                const std::uint32_t other = surface_.side(side).across / 3;
                if (is_seed_[other] || triangles.size() == max_triangles) continue;
                is_seed_[other] = true;
                triangles.push_back(other);
            }
        }
    }

    void seed_side(std::uint32_t side, const Vec3& goal) {
        const auto tangent = [&](std::uint32_t vertex, std::uint32_t other) {
            const Vec3& place = surface_.mesh().vertices[vertex];
            const Vec3 along = normalize(surface_.mesh().vertices[other] - place);
            lower(vertex, distance(place, goal));
            return Tangent{distance(place, goal), dot(normalize_or(place - goal, along), along)};
        };
        const Tangent at_start = tangent(start_of(side), end_of(side));
        const Tangent at_end = tangent(end_of(side), start_of(side));
        lower_edge(side, meeting(at_start, at_end, surface_.side(side).length));
    }

    /// Prefetches a vertex's triangles, since half of the time would otherwise go into cache misses. Unless this is
    /// inlined, GCC removes it as having no effect.
    HWY_INLINE void prefetch_triangles(std::uint32_t vertex) const {
        for (const std::uint32_t corner : surface_.adjacency().corners_at(vertex)) {
            const std::uint32_t first = corner - corner % 3;
            hwy::Prefetch(&surface_.side(first));
            hwy::Prefetch(&surface_.side(first + 1).vertex);
            hwy::Prefetch(&surface_.side(first + 2).vertex);
            hwy::Prefetch(&dips_[corner]);
        }
    }

    void lower(std::uint32_t vertex, double height) {
        if (height >= heights_[vertex] - tolerance_) return;
        if (heights_[vertex] == infinity) prefetch_triangles(vertex);
        heights_[vertex] = height;
        is_passed_[vertex] = 0;
        const std::size_t bucket = std::max(bucket_, static_cast<std::size_t>(std::max(height, 0.0) / step_));
        if (bucket >= heads_.size()) heads_.resize(bucket + 1, no_entry);
        entries_.push_back({vertex, heads_[bucket]});
        heads_[bucket] = static_cast<std::uint32_t>(entries_.size() - 1);
        ++waiting_;
    }

    /// Returns the gradients of a side's V, from each of its ends toward the other.
    [[nodiscard]] Vec2 gradients_of(std::uint32_t side, const Vec2& ends) const {
        const double size = surface_.side(side).length;
        const Vec2& dip = dips_[side];
        if (dip.x == 0 || (dip.y - ends.x) * size >= (ends.y - ends.x) * dip.x)
            return Vec2(1, -1) * ((ends.y - ends.x) / size);
        return {(dip.y - ends.x) / dip.x, (dip.y - ends.y) / (size - dip.x)};
    }

    /// Returns where two tangents meet, as the distance along their side and the height.
    static Vec2 meeting(const Tangent& at_start, const Tangent& at_end, double size) {
        const double x =
            (at_end.height + at_end.gradient * size - at_start.height) / (at_start.gradient + at_end.gradient);
        return {x, at_start.height + at_start.gradient * x};
    }

    /// Lowers a side's V to a point, which is measured from the side's start if `from_start`, and else from its end.
    void lower_edge(std::uint32_t side, Vec2 dip, bool from_start = true) {
        const double size = surface_.side(side).length;
        const auto is_within = [&](const Vec2& point) { return point.x > tolerance_ && point.x < size - tolerance_; };
        if (!is_within(dip)) return;
        if (!from_start) dip.x = size - dip.x;
        const Vec2 ends(heights_[start_of(side)], heights_[end_of(side)]);
        const Vec2 old = gradients_of(side, ends);
        const Vec2 under_old(ends.x + old.x * dip.x - dip.y, ends.y + old.y * (size - dip.x) - dip.y);
        if (std::max(under_old.x, under_old.y) <= tolerance_) return;
        if (std::min(under_old.x, under_old.y) < 0) {
            // Each dip is the lower on one side, so the V must hold both.
            dip = meeting({ends.x, std::min(old.x, (dip.y - ends.x) / dip.x)},
                          {ends.y, std::min(old.y, (dip.y - ends.y) / (size - dip.x))}, size);
            if (!is_within(dip)) return;
        }
        std::uint32_t each = side;
        do {
            dips_[each] = {start_of(each) == start_of(side) ? dip.x : size - dip.x, dip.y};
            each = surface_.side(each).across;
        } while (each != side);
        if (is_passed_[start_of(side)] != 0 && is_passed_[end_of(side)] != 0) make_due(side);
    }

    void make_due(std::uint32_t side) {
        const std::uint32_t edge = std::min(side, surface_.side(side).across);
        if (is_due_[edge] == 0) due_.push_back(edge);
        is_due_[edge] = 1;
    }

    /// A triangle in the frame of one end of the side that the front enters by, which runs along the x axis from there.
    struct Wing {
        std::uint32_t exit;  ///< The other side at this end.
        bool is_first;       ///< Whether this is the entered side's start, and so the exit's end.
        double height, exit_length;
        Vec2 apex, heading;  ///< At the side's end these are mirrored, so that both wings look alike.

        /// Returns whether the front crosses the exit. If not, it runs from this end to the other exit.
        [[nodiscard]] bool is_lit() const { return cross(apex, heading) >= 0 && heading.x < 1; }
        [[nodiscard]] double rise() const { return is_lit() ? dot(apex, heading) : exit_length; }
    };

    /// Propagates the V of a side across its triangle.
    void cross_triangle(std::uint32_t from) {
        const Surface::Side& side = surface_.side(from);
        const std::uint32_t left_side = Adjacency::previous(from);
        const std::uint32_t right_side = Adjacency::next(from);
        const Vec2 ends(heights_[side.vertex], heights_[start_of(right_side)]);
        const Vec2 gradients = gradients_of(from, ends);
        const std::uint32_t apex = start_of(left_side);
        // Most crossings against the front's direction end here, before the square roots.
        if (heights_[apex] <=
            std::min(ends.x + gradients.x * side.apex.x, ends.y + gradients.y * (side.length - side.apex.x)))
            return;
        const Wing left{
            left_side, true, ends.x, surface_.side(left_side).length, side.apex, front_heading(gradients.x)};
        const Wing right{right_side,
                         false,
                         ends.y,
                         surface_.side(right_side).length,
                         {side.length - side.apex.x, side.apex.y},
                         front_heading(gradients.y)};
        if (heights_[apex] <= std::min(left.height + left.rise(), right.height + right.rise()) + tolerance_) return;
        if (!right.is_lit()) return land_on(left, right, side.length, apex);
        if (!left.is_lit()) return land_on(right, left, side.length, apex);

        // The shortest path to the apex is from one of the two lines, or from the dip between them.
        const Vec2 dip = gradients.x + gradients.y < 0 ? dips_[from] : Vec2(side.length, ends.y);
        const Vec2 from_dip(side.apex.x - dip.x, side.apex.y);
        const bool is_past_left = cross(from_dip, left.heading) > 0;
        const bool is_past_right = cross({-from_dip.x, from_dip.y}, right.heading) > 0;
        double height = is_past_left ? right.height + right.rise() : left.height + left.rise();
        Vec2 heading = is_past_left ? Vec2(-right.heading.x, right.heading.y) : left.heading;
        if (is_past_left && is_past_right) {
            height = dip.y + length(from_dip);
            heading = normalize(from_dip);
        }
        lower(apex, height);
        if (is_past_left) bend(left, {height, -dot(left.apex, heading) / left.exit_length});
        if (is_past_right || !is_past_left)
            bend(right, {height, -dot(right.apex, Vec2(-heading.x, heading.y)) / right.exit_length});
    }

    /// Lowers a wing's exit to where the tangents at its two ends meet.
    void bend(const Wing& wing, const Tangent& at_apex) {
        const Tangent own{wing.height, wing.rise() / wing.exit_length};
        if (own.gradient + at_apex.gradient < 0)
            lower_edge(wing.exit, meeting(own, at_apex, wing.exit_length), !wing.is_first);
    }

    /// Handles a front that lands wholly on the exit of `lit`, up to where the line from `dark`'s end does. The rest of
    /// that exit is reached from the third side, except for a wedge between the two, as behind a saddle.
    void land_on(const Wing& lit, const Wing& dark, double size, std::uint32_t apex) {
        lower(apex, dark.height + dark.exit_length);
        const Vec2 along = lit.apex / lit.exit_length;
        // This gives the tangent on the exit of a straight front from `dark`'s end.
        const auto line = [&](const Vec2& heading) {
            return Tangent{dark.height + dot(dark.apex, heading), dot(along, Vec2(heading.x, -heading.y))};
        };
        const Tangent last = line(dark.heading);
        bend(lit, last);
        const double landing = size * dark.heading.y / (along.x * dark.heading.y + along.y * dark.heading.x);
        const Tangent onward{last.height + last.gradient * lit.exit_length, -last.gradient};
        Vec2 point(landing, onward.height + onward.gradient * landing);
        if (is_passed_[apex] != 0) {
            const Vec2 third_ends =
                dark.is_first ? Vec2(heights_[apex], dark.height) : Vec2(dark.height, heights_[apex]);
            const Vec2 turn = front_heading(gradients_of(dark.exit, third_ends)[dark.is_first ? 1 : 0]);
            const Vec2 spoke = dark.apex / dark.exit_length;
            const Vec2 other = spoke * turn.x + Vec2(spoke.y, -spoke.x) * turn.y;
            // Lines that are closer to parallel have no reliable intersection, and no wedge.
            if (cross(dark.heading, other) > 1e-7) point = meeting(onward, line(other), lit.exit_length);
        }
        lower_edge(lit.exit, point, !lit.is_first);
    }

    /// Propagates each edge between this vertex and one that the front has passed. Returns false if that diverges.
    bool pass(std::uint32_t vertex) {
        is_passed_[vertex] = 1;
        // Each edge is met from two triangles. They are listed without a branch, which could not be predicted.
        const auto corners = surface_.adjacency().corners_at(vertex);
        if (spokes_.size() <= 2 * corners.size()) spokes_.resize(2 * corners.size() + 1);
        std::size_t count = 0;
        const auto list = [&](std::uint32_t side, std::uint32_t neighbour) {
            spokes_[count].side = side;
            spokes_[count].neighbour = neighbour;
            count += static_cast<std::size_t>(side <= surface_.side(side).across);
        };
        for (const std::uint32_t corner : corners) {
            list(corner, end_of(corner));
            list(Adjacency::previous(corner), start_of(Adjacency::previous(corner)));
        }
        std::size_t passed = 0;
        for (const auto& [side, neighbour] : std::span(spokes_).first(count)) {
            const double size = surface_.side(side).length;
            longest_edge_ = std::max(longest_edge_, size);
            lower(neighbour, heights_[vertex] + size);
            spokes_[passed].side = side;
            spokes_[passed].neighbour = neighbour;
            passed += is_passed_[neighbour];
        }
        const auto behind = std::span(spokes_).first(passed);
        std::ranges::sort(behind, {}, [&](const Spoke& spoke) { return heights_[spoke.neighbour]; });
        due_.clear();
        for (const Spoke& spoke : behind) make_due(spoke.side);
        // The list grows during this loop.
        for (std::size_t next = 0; next < due_.size();) {
            const std::uint32_t edge = due_[next++];
            is_due_[edge] = 0;
            std::uint32_t side = edge;
            do {
                if (!is_seed_[side / 3]) cross_triangle(side);
                side = surface_.side(side).across;
                if (++crossings_ > max_crossings_a_side * dips_.size()) return false;
            } while (side != edge);
        }
        return true;
    }

    const Surface& surface_;
    double step_, tolerance_;
    std::vector<double> heights_;
    std::vector<std::uint8_t> is_passed_;
    /// The position and height of each side's dip. There is none if the position is 0 or it is above the ends' chord.
    std::vector<Vec2> dips_;
    /// The queued vertices, as a linked list for each bucket of height.
    std::vector<std::uint32_t> heads_;
    std::vector<Entry> entries_;
    std::size_t bucket_ = 0, waiting_ = 0, crossings_ = 0;
    double longest_edge_ = 0;
    std::vector<Spoke> spokes_;
    std::vector<std::uint32_t> due_;
    std::vector<std::uint8_t> is_due_;
    std::vector<bool> is_seed_;
};

}  // namespace

std::vector<double> distance_lower_bounds(const Surface& surface, const SurfacePoint& goal, const SurfacePoint& start,
                                          const Progress* progress) {
    assert(std::max(goal.triangle, start.triangle) < surface.mesh().triangles.size());
    return LowerBoundMarcher(surface, goal).march_past(start, progress);
}

}  // namespace hitlab
