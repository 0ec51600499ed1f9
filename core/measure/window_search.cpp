// Window propagation: Xin and Wang, "Improving Chen and Han's Algorithm on the Discrete Geodesic Problem", 2009.
// A window is a stretch of an edge that straight lines from one source reach, once the triangles between are laid flat.
// Two things are added. Windows are taken in A* order: the estimate of what is left is the straight distance to the
// target, or a floor once there is one. And a saddle vertex sends windows only into its shadow, the narrow wedge that
// no line past it can reach.

#include "core/measure/window_search.hpp"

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
    /// In the frame of `side`, about to enter its triangle. The source lies below the side.
    struct Window {
        double begin, end;
        Vec2 source;
        double behind;  ///< The distance from the start to the source.
        double bound;   ///< No path through it is shorter.
        std::uint32_t side;
        std::uint32_t parent;  ///< In the trail.
    };

    /// One step of the way back: a window that was propagated, or a vertex that was a source.
    struct TrailStep {
        Vec2 source;
        std::uint32_t side;  ///< `none` for a vertex.
        std::uint32_t vertex;
        std::uint32_t parent;  ///< `none` after the start.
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
          floor_(distance(from.position, to.position)),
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

    /// No window waits whose bound is below this.
    [[nodiscard]] double level() const { return floor_ + static_cast<double>(bucket_) * bucket_width_; }
    [[nodiscard]] bool is_done() const { return waiting_ == 0 || level() >= best_; }

    Result<> advance(std::size_t max_windows, Progress* progress) {
        for (; !is_done(); ++bucket_) {
            // In waves, first in and first out, so that near vertices settle before the windows that they can stop.
            for (; !buckets_[bucket_].empty(); wave_.clear()) {
                if (steps_ >= max_windows) return {};
                if (!keep_going(progress, 1 - floor_ / (3 * (level() + bucket_width_) - 2 * floor_)))
                    return fail("cancelled");
                wave_.swap(buckets_[bucket_]);
                HITLAB_CHECK(take_wave());
            }
            spare_lists_.push_back(std::exchange(buckets_[bucket_], {}));
            if (spare_lists_.size() > 4) spare_lists_.pop_back();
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

    void take_floor(std::vector<double> heights) {
        heights_ = std::move(heights);
        const std::vector<std::vector<Window>> old = std::exchange(buckets_, {});
        bucket_ = waiting_ = 0;
        for (const std::vector<Window>& bucket : old) {
            for (Window window : bucket) {
                const double left = window.side == none
                                        ? heights_[window.parent]
                                        : min_by_floor(window.side, window.begin, window.end, window.source);
                window.bound = std::max(window.bound, window.behind + left);
                enqueue(window);
            }
        }
    }

    /// No way from the source through a stretch of a side to the target is shorter. From a point of the side the target
    /// is at least as far as from an end, less the way to that end. The sum is least where the two ends say the same.
    [[nodiscard]] double min_by_floor(std::uint32_t side, double begin, double end, const Vec2& source) const {
        const Surface::Side& edge = surface_.side(side);
        const double height = heights_[edge.vertex];
        const double other = heights_[surface_.side(Adjacency::next(side)).vertex];
        const double x = std::clamp((height - other + edge.length) / 2, begin, end);
        return norm(x - source.x, source.y) + std::max(height - x, other - edge.length + x);
    }

    [[nodiscard]] bool is_open(std::uint32_t triangle) const { return sees_spares_ || !surface_.is_spare(triangle); }

    [[nodiscard]] const Vec3& start_of(std::uint32_t side) const { return mesh_.vertices[surface_.side(side).vertex]; }

    /// A point in the frame of a side, turned about the side into the plane of its triangle.
    [[nodiscard]] Vec2 in_frame(std::uint32_t side, const Vec3& point) const {
        const Vec3 along = start_of(Adjacency::next(side)) - start_of(side);
        const Vec3 offset = point - start_of(side);
        return Vec2(dot(offset, along), length(cross(along, offset))) * (1 / surface_.side(side).length);
    }

    /// Where the line from a source below a side to a point above it crosses the side.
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

    /// Field by field, since a plain copy of what was only just written stalls the processor.
    HWY_INLINE void enqueue(const Window& window) {
        if (window.bound >= best_) return;
        const auto index =
            std::max(bucket_, static_cast<std::size_t>(std::max(0.0, window.bound - floor_) / bucket_width_));
        if (index >= buckets_.size()) buckets_.resize(index + 1);
        std::vector<Window>& bucket = buckets_[index];
        if (bucket.capacity() == 0 && !spare_lists_.empty()) {
            bucket.swap(spare_lists_.back());
            spare_lists_.pop_back();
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
            std::max(distance(mesh_.vertices[vertex], target_), heights_.empty() ? 0 : heights_[vertex]);
        enqueue({.behind = length, .bound = length + left, .side = none, .parent = vertex});
    }

    /// Hands a window that has reached the far side of `exit`'s triangle to the other triangles on that edge.
    /// The source is above `exit`, at the given height.
    void cross_edge(std::uint32_t exit, double begin, double end, const Vec2& source, double behind,
                    std::uint32_t trail) {
        const Surface::Side& from = surface_.side(exit);
        if (from.across == exit) return;
        const auto by_straight_line = [&] {
            const Vec2 goal = in_frame(exit, target_);
            const double through = std::clamp(crossing({source.x, -source.y}, goal), begin, end);
            return behind + norm(through - source.x, source.y) + norm(goal.x - through, goal.y);
        };
        const double bound = heights_.empty() ? by_straight_line() : behind + min_by_floor(exit, begin, end, source);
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
                // A copy, so that the window itself can stay in registers.
                Window trimmed = window;
                if (!keep_what_is_new(trimmed)) continue;
                window = trimmed;
            }
            // In the target's own triangle, the straight way is the length of a real path.
            if (holds_target_[side / 3]) offer(by_straight_line(), add_trail({window.source, side, none, trail}));
            enqueue(window);
        }
    }

    /// Where sheets part and meet again, as faces do that overlap, the same lines arrive by several ways, and would
    /// double at each such edge. This trims off the ends of a window that have passed before. False if nothing is left.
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

    /// Whether a path by way of one end of the edge beats the window even where it is furthest from that end.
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

    /// Carries the lines through [begin, end] of a window to the left or the right side of its triangle.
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

        // A path from the corner across the triangle crosses all of these lines, and beats them if it beats the last.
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

    /// A shortest path leaves a saddle with at least half a turn of surface on both of its sides.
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

            // On into the next triangle, past a neighbour, which this vertex reaches along their edge.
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
        path.follows_border &= path.length > floor_ + margin_;
        return path;
    }

    const Surface& surface_;
    const Mesh& mesh_;
    std::size_t max_bytes_;
    bool sees_spares_;
    SurfacePoint start_;
    Vec3 target_;
    double floor_, bucket_width_, margin_;

    std::vector<double> distances_;
    std::vector<Arrival> arrivals_;
    std::vector<bool> holds_target_;
    /// Windows by their bound, in steps of bucket_width_ from floor_. One without a side stands for a vertex.
    std::vector<std::vector<Window>> buckets_;
    std::size_t bucket_ = 0, waiting_ = 0, remembered_ = 0;
    /// By side, for edges with more than two triangles.
    std::unordered_map<std::uint32_t, std::vector<Window>> passed_at_branches_;
    std::vector<Window> wave_;
    /// The memory of a few buckets that are done with, for the next ones.
    std::vector<std::vector<Window>> spare_lists_;
    /// The floor, once there is one.
    std::vector<double> heights_;
    std::deque<TrailStep> trail_;
    std::uint32_t steps_ = 0;  ///< Its size, which a deque takes long to tell.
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
    return front_->best_ == infinity ? std::nullopt : std::optional(front_->trace_back());
}

void WindowSearch::take_floor(std::vector<double> heights) {
    front_->take_floor(std::move(heights));
}

}  // namespace hitlab
