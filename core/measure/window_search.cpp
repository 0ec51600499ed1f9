// Window propagation: Xin and Wang, "Improving Chen and Han's Algorithm on the Discrete Geodesic Problem", 2009. A
// window is an interval of an edge that straight lines from one source reach, once the triangles between are unfolded.
// Two things are added. Windows are processed in A* order: the heuristic is the straight distance to the target, or
// distance_lower_bounds() once it is available. And a saddle vertex sends windows only into its shadow, the narrow
// wedge that no line past it can reach.

#include "core/measure/path_search.hpp"

#include <hwy/cache_control.h>

#include <deque>
#include <unordered_map>
#include <utility>

#include "core/base/text.hpp"
#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

using VertexKind = Surface::VertexKind;
constexpr std::uint32_t none = ~0U;

double norm(double x, double y) {
    return std::sqrt(x * x + y * y);
}

}  // namespace

class WindowSearch::Front {
    /// A window in the frame of `side`, about to enter its triangle. The source lies below the side.
    struct Window {
        double begin, end;
        Vec2 source;
        double behind;  ///< The distance from the start to the source.
        double bound;   ///< A lower bound on the length of any path through the window.
        std::uint32_t side;
        std::uint32_t parent;  ///< An index in the trail.
    };

    /// A back pointer for tracing the path: a window that was propagated, or a vertex that was a source.
    struct TrailStep {
        Vec2 source;
        std::uint32_t side;  ///< `none` for a vertex.
        std::uint32_t vertex;
        std::uint32_t parent;  ///< `none` for a step from the start.
    };

    /// How the shortest known path reaches a vertex: across this side, at this place along it.
    struct Arrival {
        std::uint32_t trail = none;
        std::uint32_t side = none;
        double along = 0;
    };

public:
    Front(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to, std::size_t max_bytes,
          bool sees_spares)
        : surface_(surface),
          mesh_(surface.mesh()),
          max_bytes_(max_bytes),
          sees_spares_(sees_spares),
          start_(from),
          target_(to.position),
          straight_distance_(distance(from.position, to.position)),
          bucket_width_(std::max(surface.mean_edge() / 8, surface.size() / 20'000)),
          margin_(10 * surface.noise()),
          distances_(mesh_.vertices.size(), infinity),
          arrivals_(mesh_.vertices.size()),
          holds_target_(mesh_.triangles.size()) {
        for (const std::uint32_t triangle : triangles_at(to.position, {to.triangle})) holds_target_[triangle] = true;
        emit_all_round(start_.position, {start_.triangle}, 0, none);
    }

private:
    friend class WindowSearch;

    /// Returns a value that no queued window's bound is below.
    [[nodiscard]] double level() const { return straight_distance_ + static_cast<double>(bucket_) * bucket_width_; }
    [[nodiscard]] bool is_done() const { return waiting_ == 0 || level() >= best_; }

    Result<> advance(std::size_t max_windows, Progress* progress) {
        for (; !is_done(); ++bucket_) {
            // Process first in, first out, so that near vertices settle before the windows that they can prune.
            for (; !buckets_[bucket_].empty(); wave_.clear()) {
                if (steps_ >= max_windows) return {};
                if (!keep_going(progress,
                                1 - straight_distance_ / (3 * (level() + bucket_width_) - 2 * straight_distance_)))
                    return fail("cancelled");
                wave_.swap(buckets_[bucket_]);
                HITLAB_CHECK(take_wave());
            }
            free_lists_.push_back(std::exchange(buckets_[bucket_], {}));
            if (free_lists_.size() > 4) free_lists_.pop_back();
        }
        return {};
    }

    HWY_FLATTEN Result<> take_wave() {
        for (std::size_t i = 0; i < wave_.size(); ++i) {
            // A list may have room for twice what it holds.
            if (2 * (waiting_ + remembered_) * sizeof(Window) + steps_ * sizeof(TrailStep) > max_bytes_) {
                return fail(
                    "the search for this path needs more memory than its limit of {}; measure it in shorter legs, on a "
                    "simpler model, or with the plane sweep",
                    format_bytes(max_bytes_));
            }
            if (const std::uint32_t later = wave_[std::min(i + 4, wave_.size() - 1)].side; later != none) {
                hwy::Prefetch(&surface_.side(later - later % 3));
                hwy::Prefetch(&surface_.side(later - later % 3 + 2));
            }
            hwy::Prefetch(&wave_[std::min(i + 12, wave_.size() - 1)]);
            const Window& window = wave_[i];
            if (window.bound >= best_ - margin_) continue;
            if (window.side == none) {
                leave_vertex(window);
            } else {
                propagate(window);
            }
        }
        waiting_ -= wave_.size();
        return {};
    }

    void set_heuristic(std::vector<double> lower_bounds) {
        heuristic_ = std::move(lower_bounds);
        const std::vector<std::vector<Window>> old = std::exchange(buckets_, {});
        bucket_ = waiting_ = 0;
        for (const std::vector<Window>& bucket : old) {
            for (Window window : bucket) {
                const double left = window.side == none
                                        ? heuristic_[window.parent]
                                        : lower_bound_through(window.side, window.begin, window.end, window.source);
                window.bound = std::max(window.bound, window.behind + left);
                enqueue(window);
            }
        }
    }

    /// Returns a lower bound on the path from the source through an interval of a side to the target. A point of the
    /// side is at least as far from the target as an end is, minus its distance to that end. The sum is smallest where
    /// both ends give the same bound.
    [[nodiscard]] double lower_bound_through(std::uint32_t side, double begin, double end, const Vec2& source) const {
        const Surface::Side& edge = surface_.side(side);
        const double height = heuristic_[edge.vertex];
        const double other = heuristic_[surface_.side(Adjacency::next(side)).vertex];
        const double x = std::clamp((height - other + edge.length) / 2, begin, end);
        return norm(x - source.x, source.y) + std::max(height - x, other - edge.length + x);
    }

    [[nodiscard]] bool is_open(std::uint32_t triangle) const { return sees_spares_ || !surface_.is_spare(triangle); }

    [[nodiscard]] const Vec3& start_of(std::uint32_t side) const { return mesh_.vertices[surface_.side(side).vertex]; }

    /// Returns a point in the frame of a side, unfolded about the side into the plane of its triangle.
    [[nodiscard]] Vec2 in_frame(std::uint32_t side, const Vec3& point) const {
        const Vec3 along = start_of(Adjacency::next(side)) - start_of(side);
        const Vec3 offset = point - start_of(side);
        return Vec2(dot(offset, along), length(cross(along, offset))) * (1 / surface_.side(side).length);
    }

    /// Returns where the line from a source below a side to a point above it crosses the side.
    static double crossing(const Vec2& source, const Vec2& point) {
        return source.x + (point.x - source.x) * source.y / (source.y - point.y);
    }

    [[nodiscard]] bool lies_on(std::uint32_t side, const Vec3& point) const {
        return distance(nearest_on_segment(start_of(side), start_of(Adjacency::next(side)), point), point) <= margin_;
    }

    /// Adds to `found` the triangles that share a side on which the point lies.
    [[nodiscard]] std::vector<std::uint32_t> triangles_at(const Vec3& point, std::vector<std::uint32_t> found) const {
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (std::uint32_t side = 3 * found[i]; side < 3 * found[i] + 3; ++side) {
                const std::uint32_t other = surface_.side(side).across / 3;
                if (lies_on(side, point) && std::ranges::find(found, other) == found.end()) found.push_back(other);
            }
        }
        return found;
    }

    /// Writes field by field, since copying a window that was just written stalls store forwarding.
    HWY_INLINE void enqueue(const Window& window) {
        if (window.bound >= best_) return;
        const auto index = std::max(
            bucket_, static_cast<std::size_t>(std::max(0.0, window.bound - straight_distance_) / bucket_width_));
        if (index >= buckets_.size()) buckets_.resize(index + 1);
        std::vector<Window>& bucket = buckets_[index];
        if (bucket.capacity() == 0 && !free_lists_.empty()) {
            bucket.swap(free_lists_.back());
            free_lists_.pop_back();
        }
        bucket.emplace_back(window.begin, window.end, Vec2(window.source.x, window.source.y), window.behind,
                            window.bound, window.side, window.parent);
        ++waiting_;
    }

    void offer(double length, std::uint32_t trail) {
        if (length >= best_) return;
        best_ = length;
        best_trail_ = trail;
    }

    void reach_vertex(std::uint32_t vertex, double length, const Arrival& arrival) {
        if (length >= distances_[vertex] - margin_) return;
        distances_[vertex] = length;
        arrivals_[vertex] = arrival;
        if (surface_.kind(vertex) == VertexKind::convex) return;
        const double left =
            std::max(distance(mesh_.vertices[vertex], target_), heuristic_.empty() ? 0 : heuristic_[vertex]);
        enqueue({.behind = length, .bound = length + left, .side = none, .parent = vertex});
    }

    /// Passes a window that has reached the side `exit` to the other triangles on that edge. The source is above
    /// `exit`.
    void cross_edge(std::uint32_t exit, double begin, double end, const Vec2& source, double behind,
                    std::uint32_t trail) {
        const Surface::Side& from = surface_.side(exit);
        if (from.across == exit) return;
        const auto by_straight_line = [&] {
            const Vec2 goal = in_frame(exit, target_);
            const double through = std::clamp(crossing({source.x, -source.y}, goal), begin, end);
            return behind + norm(through - source.x, source.y) + norm(goal.x - through, goal.y);
        };
        const double bound =
            heuristic_.empty() ? by_straight_line() : behind + lower_bound_through(exit, begin, end, source);
        const bool branches = surface_.side(from.across).across != exit;
        for (std::uint32_t side = from.across; side != exit; side = surface_.side(side).across) {
            if (!is_open(side / 3)) continue;
            const bool reversed = surface_.side(side).vertex != from.vertex;
            Window window{reversed ? from.length - end : begin,
                          reversed ? from.length - begin : end,
                          {reversed ? from.length - source.x : source.x, -source.y},
                          behind,
                          bound,
                          side,
                          trail};
            if (branches) {
                // Trim a copy, so that the window itself can stay in registers.
                Window trimmed = window;
                if (!keep_what_is_new(trimmed)) continue;
                window = trimmed;
            }
            // In the target's own triangle, the straight distance is the length of a real path.
            if (holds_target_[side / 3]) offer(by_straight_line(), add_trail({window.source, side, none, trail}));
            enqueue(window);
        }
    }

    /// Where sheets separate and rejoin, as overlapping faces do, the same lines arrive by several routes, and would
    /// double at each such edge. This trims off the ends of a window that have passed before, and returns false if
    /// nothing is left.
    HWY_NOINLINE bool keep_what_is_new(Window& window) {
        std::vector<Window>& passed = passed_at_branches_[window.side];
        for (bool is_trimmed = true; std::exchange(is_trimmed, false);) {
            for (const Window& old : passed) {
                if (std::abs(old.source.x - window.source.x) > margin_ ||
                    std::abs(old.source.y - window.source.y) > margin_ || old.behind > window.behind + margin_)
                    continue;
                const bool holds_begin = old.begin <= window.begin + margin_ && old.end > window.begin;
                const bool holds_end = old.end >= window.end - margin_ && old.begin < window.end;
                if (holds_begin && holds_end) return false;
                if (holds_begin) window.begin = old.end;
                if (holds_end) window.end = old.begin;
                if (window.begin > window.end) return false;
                is_trimmed = is_trimmed || holds_begin || holds_end;
            }
        }
        passed.push_back(window);
        ++remembered_;
        return true;
    }

    HWY_INLINE std::uint32_t add_trail(const TrailStep& step) {
        trail_.emplace_back(Vec2(step.source.x, step.source.y), step.side, step.vertex, step.parent);
        return steps_++;
    }

    /// Returns whether a path through one end of the edge beats the window even at its farthest point from that end.
    [[nodiscard]] bool is_beaten(std::uint32_t side, double begin, double end, const Vec2& source,
                                 double behind) const {
        const Surface::Side& edge = surface_.side(side);
        const double by_start = distances_[edge.vertex] + end - behind + margin_;
        const double by_end =
            distances_[surface_.side(Adjacency::next(side)).vertex] + edge.length - begin - behind + margin_;
        return by_start < 0 || by_end < 0 || square(by_start) < square(end - source.x) + square(source.y) ||
               square(by_end) < square(begin - source.x) + square(source.y);
    }

    void propagate(const Window& window) {
        if (is_beaten(window.side, window.begin, window.end, window.source, window.behind)) return;
        const Surface::Side& side = surface_.side(window.side);
        const std::uint32_t trail = add_trail({window.source, window.side, none, window.parent});
        const double split = crossing(window.source, side.apex);
        // A line that passes this near is longer than the one to the vertex only by rounding error.
        const double slack = 1e-6 * side.length;
        if (split >= window.begin - slack && split <= window.end + slack) {
            reach_vertex(surface_.side(Adjacency::previous(window.side)).vertex,
                         window.behind + distance(window.source, side.apex), {trail, window.side, split});
        }
        if (window.begin < split) pass_on(window, trail, true, window.begin, std::min(window.end, split));
        if (window.end > split) pass_on(window, trail, false, std::max(window.begin, split), window.end);
    }

    /// Propagates the lines through [begin, end] of a window to the left or the right side of its triangle.
    void pass_on(const Window& window, std::uint32_t trail, bool left, double begin, double end) {
        const Surface::Side& side = surface_.side(window.side);
        const std::uint32_t exit = left ? Adjacency::previous(window.side) : Adjacency::next(window.side);
        const double size = surface_.side(exit).length;
        const Vec2 origin = left ? side.apex : Vec2(side.length, 0);
        const Vec2 along = (left ? -side.apex : side.apex - origin) * (1 / size);
        const Vec2 source(dot(window.source - origin, along), cross(along, window.source - origin));
        if (source.y <= surface_.noise()) return;
        const auto landing = [&](double x) {
            const Vec2 heading(x - window.source.x, -window.source.y);
            return std::clamp(cross(window.source - origin, heading) / cross(along, heading), 0.0, size);
        };
        // Both exits run against the order of the lines.
        const double low = landing(end);
        const double high = landing(begin);
        if (!(high > low) || is_beaten(exit, low, high, source, window.behind)) return;

        // A path from the opposite corner crosses all of these lines, and beats them all if it beats the last.
        const Vec2 corner = surface_.side(exit).apex;
        const double last = left ? high : low;
        const double by_corner =
            distances_[surface_.side(Adjacency::previous(exit)).vertex] + norm(last - corner.x, corner.y);
        if (by_corner + margin_ < window.behind + norm(last - source.x, source.y)) return;
        cross_edge(exit, low, high, source, window.behind, trail);
    }

    void emit_all_round(const Vec3& point, std::vector<std::uint32_t> triangles, double behind, std::uint32_t trail) {
        for (const std::uint32_t triangle : triangles_at(point, std::move(triangles))) {
            if (!is_open(triangle)) continue;
            if (holds_target_[triangle]) offer(behind + distance(point, target_), trail);
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                reach_vertex(surface_.side(side).vertex, behind + distance(point, start_of(side)), {trail});
                const Vec2 source = in_frame(side, point);
                if (source.y > margin_) cross_edge(side, 0, surface_.side(side).length, source, behind, trail);
            }
        }
    }

    HWY_NOINLINE void leave_vertex(const Window& event) {
        const std::uint32_t vertex = event.parent;
        if (event.behind > distances_[vertex]) return;
        const Arrival arrival = arrivals_[vertex];
        const std::uint32_t trail = add_trail({{}, none, vertex, arrival.trail});
        if (surface_.kind(vertex) == VertexKind::saddle && arrival.side != none)
            return emit_into_shadow(vertex, arrival, trail);
        std::vector<std::uint32_t> triangles;
        for (const std::uint32_t corner : surface_.adjacency().corners_at(vertex)) triangles.push_back(corner / 3);
        emit_all_round(mesh_.vertices[vertex], std::move(triangles), event.behind, trail);
    }

    /// A shortest path leaves a saddle with at least 180 degrees of surface on both of its sides.
    void emit_into_shadow(std::uint32_t vertex, const Arrival& arrival, std::uint32_t trail) {
        constexpr double overlap = 1e-5;
        const double behind = distances_[vertex];
        const double first = pi - overlap;
        const double last = surface_.angle_at(vertex) - pi + overlap;
        // Angles are measured at the vertex, from the perpendicular to the side across from it.
        const auto angle_to = [](const Surface::Side& side, double x) {
            return std::atan2(x - side.apex.x, side.apex.y);
        };
        std::uint32_t across = arrival.side;
        bool forward = true;
        double entered = angle_to(surface_.side(across), arrival.along);
        for (double turned = 0; turned < last;) {
            const Surface::Side& side = surface_.side(across);
            const double sign = forward ? 1 : -1;
            const double span = (angle_to(side, forward ? side.length : 0) - entered) * sign;
            if (turned + span > first) {
                if (holds_target_[across / 3]) offer(behind + distance(mesh_.vertices[vertex], target_), trail);
                const auto place = [&](double angle) {
                    return std::clamp(
                        side.apex.x + side.apex.y * std::tan(entered + sign * std::clamp(angle - turned, 0.0, span)),
                        0.0, side.length);
                };
                cross_edge(across, place(forward ? first : last), place(forward ? last : first), side.apex, behind,
                           trail);
            }
            turned += span;

            // Step into the next triangle, and reach the neighbouring vertex along the edge between the two.
            const std::uint32_t spoke = forward ? Adjacency::next(across) : Adjacency::previous(across);
            const std::uint32_t entry = surface_.side(spoke).across;
            forward = surface_.side(entry).vertex == vertex;
            across = forward ? Adjacency::next(entry) : Adjacency::previous(entry);
            entered = angle_to(surface_.side(across), forward ? 0 : surface_.side(across).length);
            const std::uint32_t facing = forward ? Adjacency::previous(entry) : Adjacency::next(entry);
            reach_vertex(surface_.side(Adjacency::previous(facing)).vertex, behind + surface_.side(spoke).length,
                         {trail, facing, forward ? surface_.side(facing).length : 0});
        }
    }

    [[nodiscard]] SurfacePath trace_back() const {
        SurfacePath path{.points = {target_}};
        const auto add = [&](const Vec3& point) {
            if (distance(point, path.points.back()) > margin_) path.points.push_back(point);
        };
        for (std::uint32_t index = best_trail_; index != none; index = trail_[index].parent) {
            const TrailStep& step = trail_[index];
            if (step.side == none) {
                const Vec3& corner = mesh_.vertices[step.vertex];
                path.follows_border |= surface_.kind(step.vertex) == VertexKind::border &&
                                       std::min(distance(corner, target_), distance(corner, start_.position)) > margin_;
                add(corner);
            } else {
                const double share =
                    crossing(step.source, in_frame(step.side, path.points.back())) / surface_.side(step.side).length;
                add(mix(start_of(step.side), start_of(Adjacency::next(step.side)), std::clamp(share, 0.0, 1.0)));
            }
        }
        if (path.points.size() > 1 && distance(path.points.back(), start_.position) <= margin_) path.points.pop_back();
        path.points.push_back(start_.position);
        std::ranges::reverse(path.points);
        path.length = path_length(path.points);
        // A path that is straight anyway loses nothing to a border that it touches.
        path.follows_border &= path.length > straight_distance_ + margin_;
        return path;
    }

    const Surface& surface_;
    const Mesh& mesh_;
    std::size_t max_bytes_;
    bool sees_spares_;
    SurfacePoint start_;
    Vec3 target_;
    double straight_distance_, bucket_width_, margin_;

    std::vector<double> distances_;
    std::vector<Arrival> arrivals_;
    std::vector<bool> holds_target_;
    /// The queued windows by bound, in steps of bucket_width_ from straight_distance_. One without a side stands for a
    /// vertex.
    std::vector<std::vector<Window>> buckets_;
    std::size_t bucket_ = 0, waiting_ = 0, remembered_ = 0;
    /// The windows that have passed each side of a non-manifold edge.
    std::unordered_map<std::uint32_t, std::vector<Window>> passed_at_branches_;
    std::vector<Window> wave_;
    /// The storage of a few finished buckets, for reuse.
    std::vector<std::vector<Window>> free_lists_;
    /// The heuristic for each vertex, or empty while the straight distance is used.
    std::vector<double> heuristic_;
    std::deque<TrailStep> trail_;
    std::uint32_t steps_ = 0;  ///< The size of trail_, which is slow to get from a deque.
    double best_ = infinity;
    std::uint32_t best_trail_ = none;
};

WindowSearch::WindowSearch(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                           std::size_t max_bytes, bool sees_spares)
    : front_(std::make_unique<Front>(surface, from, to, max_bytes, sees_spares)) {}

WindowSearch::~WindowSearch() = default;

Result<> WindowSearch::advance(std::size_t max_windows, Progress* progress) {
    return front_->advance(max_windows, progress);
}

bool WindowSearch::is_done() const {
    return front_->is_done();
}

std::optional<SurfacePath> WindowSearch::path() const {
    assert(is_done());
    return front_->best_ == infinity ? std::nullopt : std::optional(front_->trace_back());
}

void WindowSearch::set_heuristic(std::vector<double> lower_bounds) {
    assert(lower_bounds.size() == front_->mesh_.vertices.size());
    front_->set_heuristic(std::move(lower_bounds));
}

}  // namespace hitlab
