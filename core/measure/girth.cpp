#include "core/measure/girth.hpp"

#include <queue>
#include <unordered_map>

#include "core/geometry/nearest.hpp"
#include "core/geometry/polyline.hpp"
#include "core/measure/cleaning.hpp"

namespace hitlab {
namespace {

constexpr double max_gap_fraction = 0.15;

double distance_to(const SectionLine& chain, const Vec3& point) {
    double nearest = infinity;
    for (std::size_t i = 1; i < chain.points.size(); ++i)
        nearest = std::min(nearest, distance(nearest_on_segment(chain.points[i - 1], chain.points[i], point), point));
    return nearest;
}

/// Repeatedly joins the end of `loop` to the nearest open end, until that is its own start.
void close_gaps(Girth& loop, std::vector<SectionLine> others, double noise) {
    std::erase_if(others, [](const SectionLine& chain) { return chain.closed; });
    for (;;) {
        const Vec3 end = loop.path.back();
        for (SectionLine& chain : others) {
            if (distance(chain.points.back(), end) < distance(chain.points.front(), end))
                std::ranges::reverse(chain.points);
        }
        const auto next = std::ranges::min_element(
            others, {}, [&](const SectionLine& chain) { return distance(chain.points.front(), end); });
        // A short piece's own start is near, but going back there makes no loop.
        const double home = distance(loop.path.front(), end);
        const bool closes = next == others.end() ||
                            (home <= distance(next->points.front(), end) && home < 0.5 * path_length(loop.path));
        const std::vector<Vec3> piece = closes ? std::vector{loop.path.front()} : next->points;
        if (distance(end, piece.front()) > 1e3 * noise) loop.gaps.emplace_back(end, piece.front());
        loop.path.insert(loop.path.end(), piece.begin(), piece.end());
        if (closes) return;
        others.erase(next);
    }
}

/// Returns the ends of each cut through a triangle, in pairs. A vertex in the plane counts as above it, so a triangle
/// is cut across two edges or none, and an edge gives exactly the same point to each of its triangles.
std::vector<Vec3> cut_ends(const Surface& surface, const Vec3& at, const Vec3& normal) {
    const Mesh& mesh = surface.mesh();
    std::vector<double> heights;
    heights.reserve(mesh.vertices.size());
    for (const Vec3& vertex : mesh.vertices) heights.push_back(dot(vertex - at, normal));
    for (double& height : heights) height = std::abs(height) < surface.noise() ? 0 : height;

    std::vector<Vec3> ends;
    for (std::uint32_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
        const std::uint32_t a = std::min(vertex_at(mesh, corner), vertex_at(mesh, Adjacency::next(corner)));
        const std::uint32_t b = std::max(vertex_at(mesh, corner), vertex_at(mesh, Adjacency::next(corner)));
        if ((heights[a] >= 0) != (heights[b] >= 0) && !surface.is_spare(corner / 3))
            ends.push_back(mix(mesh.vertices[a], mesh.vertices[b], heights[a] / (heights[a] - heights[b])));
    }
    return ends;
}

/// The cuts as a planar graph. A cut is split where another ends on it, so that overlapping cuts merge.
class SectionGraph {
public:
    SectionGraph(std::vector<Vec3> ends, const Vec3& normal, double reach)
        : points_(std::move(ends)),
          basis_(basis_around(normal)),
          neighbours_(points_.size()),
          is_taken_(points_.size()) {
        const std::vector<double> reaches(points_.size(), reach);
        const PointTree tree(points_, reaches);
        const std::vector<std::uint32_t> node_of = tree.merged();
        std::vector<std::uint32_t> stops;
        for (std::size_t i = 0; i < points_.size(); i += 2) {
            const std::uint32_t first = std::min(node_of[i], node_of[i + 1]);
            const std::uint32_t last = std::max(node_of[i], node_of[i + 1]);
            tree.find_on(points_[first], points_[last], stops);
            std::erase_if(stops, [&](std::uint32_t stop) { return node_of[stop] != stop; });
            for (std::size_t k = 1; k < stops.size(); ++k) {
                neighbours_[stops[k - 1]].push_back(stops[k]);
                neighbours_[stops[k]].push_back(stops[k - 1]);
            }
        }
        for (std::uint32_t node = 0; node < points_.size(); ++node) {
            std::vector<std::uint32_t>& around = neighbours_[node];
            std::ranges::sort(around, {}, [&](std::uint32_t other) {
                const Vec3 heading = (points_[other] - points_[node]) * basis_;
                return std::pair(std::atan2(heading.y, heading.x), other);
            });
            around.erase(std::unique(around.begin(), around.end()), around.end());
        }
    }

    std::vector<SectionLine> lines() {
        std::vector<SectionLine> result;
        for (std::uint32_t node = 0; node < points_.size(); ++node) {
            if (!is_taken_[node] && !neighbours_[node].empty()) add_lines_of_piece(node, result);
        }
        return result;
    }

private:
    /// The last step of the shortest path to a node, as Dijkstra's algorithm finds it.
    struct PathStep {
        double length;
        std::uint32_t previous;
    };
    using PathTree = std::unordered_map<std::uint32_t, PathStep>;

    [[nodiscard]] PathTree shortest_paths_from(std::uint32_t start) const {
        PathTree paths{{start, {0, start}}};
        using Entry = std::pair<double, std::uint32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        for (queue.emplace(0, start); !queue.empty();) {
            const auto [behind, node] = queue.top();
            queue.pop();
            for (const std::uint32_t next : neighbours_[node]) {
                const PathStep step{behind + distance(points_[node], points_[next]), node};
                const auto [known, is_new] = paths.try_emplace(next, step);
                if (!is_new && step.length >= known->second.length) continue;
                known->second = step;
                queue.emplace(step.length, next);
            }
        }
        return paths;
    }

    [[nodiscard]] std::optional<std::uint32_t> farthest_loose_end(const PathTree& paths) const {
        std::optional<std::pair<double, std::uint32_t>> best;
        for (const auto& [node, step] : paths) {
            if (neighbours_[node].size() == 1) best = std::max(best, std::optional(std::pair(step.length, node)));
        }
        return best ? std::optional(best->second) : std::nullopt;
    }

    /// Returns the line between the two loose ends of a piece that are farthest apart, or an empty one if it has none.
    [[nodiscard]] SectionLine longest_open_line(const PathTree& piece) const {
        const std::optional<std::uint32_t> start = farthest_loose_end(piece);
        if (!start) return {};
        const PathTree paths = shortest_paths_from(*start);
        SectionLine line;
        for (std::uint32_t node = *farthest_loose_end(paths); node != *start; node = paths.at(node).previous)
            line.points.push_back(points_[node]);
        line.points.push_back(points_[*start]);
        return line;
    }

    /// Walks round the outside of a piece from its leftmost node, always taking the next edge counter-clockwise. Coming
    /// back to a node closes a loop, or ends a stub if the walk has only gone out and back.
    [[nodiscard]] std::vector<SectionLine> outer_loops(std::uint32_t leftmost) const {
        std::vector<SectionLine> loops;
        std::vector<std::uint32_t> trail{leftmost};
        std::unordered_map<std::uint32_t, std::size_t> place_in_trail{{leftmost, 0}};
        const std::pair first_step(leftmost, neighbours_[leftmost].front());
        auto step = first_step;
        do {
            const auto [from, node] = step;
            const auto [entry, is_new] = place_in_trail.try_emplace(node, trail.size());
            if (is_new) trail.push_back(node);
            SectionLine loop{{points_[node]}, true};
            for (const std::size_t place = entry->second; trail.size() > place + 1; trail.pop_back()) {
                loop.points.push_back(points_[trail.back()]);
                place_in_trail.erase(trail.back());
            }
            loop.points.push_back(points_[node]);
            if (loop.points.size() > 3) loops.push_back(std::move(loop));
            const std::vector<std::uint32_t>& around = neighbours_[node];
            step = {node, around[(std::ranges::find(around, from) - around.begin() + 1) % std::ssize(around)]};
        } while (step != first_step);
        return loops;
    }

    void add_lines_of_piece(std::uint32_t member, std::vector<SectionLine>& result) {
        const PathTree piece = shortest_paths_from(member);
        const auto across = [&](std::uint32_t node) {
            return std::pair(dot(points_[node] - points_[member], basis_[0]), node);
        };
        std::uint32_t leftmost = member;
        for (const auto& [node, step] : piece) {
            is_taken_[node] = true;
            if (across(node) < across(leftmost)) leftmost = node;
        }
        std::vector<SectionLine> loops = outer_loops(leftmost);
        SectionLine open = longest_open_line(piece);
        // A loop that is shorter than the open line on which it sits is a local defect, and not a girth.
        const double open_length = path_length(open.points);
        if (std::ranges::any_of(loops,
                                [&](const SectionLine& loop) { return path_length(loop.points) > open_length; })) {
            std::ranges::move(loops, std::back_inserter(result));
        } else if (open.points.size() > 1) {
            result.push_back(std::move(open));
        }
    }

    std::vector<Vec3> points_;
    Mat3 basis_;
    /// Each node's neighbours, counter-clockwise from the left. A point that is merged into another has none.
    std::vector<std::vector<std::uint32_t>> neighbours_;
    std::vector<bool> is_taken_;
};

struct FannedLoop {
    double length = infinity;
    /// The mean squared sine of the angle by which the surface leans out of square with the plane.
    double lean = 0;

    /// A loop that cuts off a corner is short, but it would slip.
    [[nodiscard]] double cost() const { return length * (1 + 4 * lean); }
};

/// Estimates the loop in a plane by a fan of rays from the middle of the limb. It is infinite if too many escape.
FannedLoop fanned_girth(const World& surface, const Vec3& at, const Vec3& outward, const Vec3& normal) {
    constexpr int rays = 48;
    const QueryOptions either_face{all_layers, true};
    const Vec3 inward = normalize_or(normal * dot(outward, normal) - outward, Vec3(0));
    const double skin = 1e-6 * surface.bounds().diagonal();
    const std::optional<Hit> far_side = raycast(surface, {at + inward * skin, inward}, either_face);
    if (!far_side) return {};
    const Vec3 middle = (at + far_side->point) / 2.0, sideways = cross(normal, inward);
    std::vector<Vec3> loop;
    double lean = 0;
    for (int i = 0; i <= rays; ++i) {
        const Vec3 direction = inward * std::cos(2 * pi * i / rays) + sideways * std::sin(2 * pi * i / rays);
        const std::optional<Hit> hit = raycast(surface, {middle, direction}, either_face);
        if (!hit) continue;
        loop.push_back(hit->point);
        lean += square(dot(hit->normal, normal));
    }
    const auto count = static_cast<double>(loop.size());
    return count < (1 - max_gap_fraction) * rays ? FannedLoop{} : FannedLoop{path_length(loop), lean / count};
}

}  // namespace

Vec3 plane_across(const World& surface, const Vec3& at, const Vec3& outward) {
    // A tape may lean this far from the surface's normal, as on a limb that tapers. A level one may be this much
    // longer.
    constexpr double max_lean = 0.5, level_bonus = 1.02;
    const Mat3 basis = basis_around(outward);
    const auto normal_at = [&](const Vec2& angles) {
        return (basis[0] * std::cos(angles.x) + basis[1] * std::sin(angles.x)) * std::cos(angles.y) +
               outward * std::sin(angles.y);
    };
    Vec2 best(0);
    FannedLoop tightest;
    const auto offer = [&](const Vec2& angles) {
        if (std::abs(angles.y) > max_lean) return;
        const FannedLoop loop = fanned_girth(surface, at, outward, normal_at(angles));
        if (loop.cost() < tightest.cost()) std::tie(best, tightest) = std::pair(angles, loop);
    };
    constexpr int turns = 24, refinements = 24;
    for (int turn = 0; turn < turns; ++turn) {
        for (const double lean : {0.0, -0.3, 0.3}) offer({pi * turn / turns, lean});
    }
    for (int round = 0; round < refinements; ++round) {
        const double step = pi / turns * std::pow(0.85, round);
        for (const Vec2& offset : {Vec2(step, 0), Vec2(-step, 0), Vec2(0, step), Vec2(0, -step)}) offer(best + offset);
    }
    const Vec3 normal = normal_at(best);
    const bool is_nearly_level =
        std::abs(normal.y) > 0.9 && fanned_girth(surface, at, outward, upward).length <= level_bonus * tightest.length;
    if (is_nearly_level || std::isinf(tightest.length)) return upward;
    // A box's loop is shortest exactly across an axis, which the search only comes near.
    const Vec3 axis = Mat3(1)[largest_axis(absolute(normal))];
    return std::abs(dot(axis, normal)) > 0.998 ? axis : normal * (normal.y < 0 ? -1.0 : 1.0);
}

Result<Girth> girth(const Surface& surface, const Vec3& at, const Vec3& normal) {
    if (!is_finite(at + normal) || max_magnitude(normal) == 0)
        return fail("the plane needs a finite point, and a normal that is not zero");
    const Vec3 up = normalize(normal / max_magnitude(normal));
    std::vector<SectionLine> chains = section(surface, at, up);
    // A plane along the very bottom has everything above it.
    if (chains.empty()) chains = section(surface, at, -up);
    if (chains.empty()) return fail("the plane does not cut the model");

    const auto nearest =
        std::ranges::min_element(chains, {}, [&](const SectionLine& chain) { return distance_to(chain, at); });
    Girth loop{.path = nearest->points};
    if (!nearest->closed) {
        chains.erase(nearest);
        close_gaps(loop, std::move(chains), surface.noise());
    }
    loop.path.back() = loop.path.front();
    loop.length = path_length(loop.path);
    for (const auto& [from, to] : loop.gaps) {
        if (distance(from, to) > max_gap_fraction * loop.length)
            return fail("the plane cuts no loop here: the surface is open, with a gap of {:.4g}", distance(from, to));
    }

    const Mat3 basis = basis_around(up);
    std::vector<Vec2> flat;
    for (const Vec3& point : loop.path) flat.emplace_back((point - loop.path[0]) * basis);
    for (const std::uint32_t corner : convex_outline(flat)) loop.tape_path.push_back(loop.path[corner]);
    loop.tape_path.push_back(loop.tape_path.front());
    loop.tape = path_length(loop.tape_path);
    return loop;
}

Result<std::pair<Vec3, Vec3>> thickness(const Surface& surface, const SurfacePoint& point, const Vec3& outward) {
    assert(point.triangle < surface.mesh().triangles.size());
    const Vec3 front = normalize_or(area_normal(surface.mesh().corners(point.triangle)), outward);
    const Vec3 inward = dot(front, outward) < 0 ? front : -front;
    const std::optional<Hit> hit =
        surface.cast({point.position + inward * (1e3 * surface.noise()), inward}, surface.is_spare(point.triangle));
    if (!hit) return fail("there is no other side behind this point");
    return std::pair(point.position, hit->point);
}

std::vector<SectionLine> section(const Surface& surface, const Vec3& at, const Vec3& normal) {
    assert(std::abs(length_squared(normal) - 1) < 1e-6);
    std::vector<Vec3> ends = cut_ends(surface, at, normal);
    if (ends.empty()) return {};
    return SectionGraph(std::move(ends), normal, 10 * surface.noise()).lines();
}

}  // namespace hitlab
