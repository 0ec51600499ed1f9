#include "core/measure/girth.hpp"

#include <unordered_map>

#include "core/geometry/nearest.hpp"
#include "core/geometry/outline.hpp"

namespace hitlab {
namespace {

constexpr double widest_gap = 0.15;

struct Chain {
    std::vector<Vec3> points;
    bool closed = false;
};

/// The lines in which a plane cuts a mesh. A vertex in the plane counts as above it, so each triangle is cut across
/// two edges or none, and the pieces join by the edges that they share, with no tolerance.
std::vector<Chain> slice(const Mesh& mesh, const Vec3& at, const Vec3& normal, double noise) {
    std::vector<double> heights;
    heights.reserve(mesh.vertices.size());
    for (const Vec3& vertex : mesh.vertices) heights.push_back(dot(vertex - at, normal));
    for (double& height : heights) height = std::abs(height) < noise ? 0 : height;

    using Edge = std::uint64_t;
    std::vector<std::array<Edge, 2>> cuts;
    std::unordered_multimap<Edge, std::size_t> cuts_at;
    for (const Triangle& triangle : mesh.triangles) {
        std::array<Edge, 2> cut{};
        std::size_t count = 0;
        for (int i = 0; i < 3; ++i) {
            const auto [low, high] = std::minmax(triangle[i], triangle[(i + 1) % 3]);
            if ((heights[low] >= 0) != (heights[high] >= 0))
                cuts_at.emplace(cut[count++] = Edge{low} << 32 | high, cuts.size());
        }
        if (count == 2) cuts.push_back(cut);
    }
    const auto point_on = [&](Edge edge) {
        const std::size_t a = edge >> 32;
        const std::size_t b = edge & 0xFFFFFFFF;
        return mix(mesh.vertices[a], mesh.vertices[b], heights[a] / (heights[a] - heights[b]));
    };

    std::vector<Chain> chains;
    std::vector<bool> used(cuts.size());
    const auto extend = [&](Chain& chain, Edge edge) {
        for (;;) {
            chain.points.push_back(point_on(edge));
            const auto [first, last] = cuts_at.equal_range(edge);
            const auto next = std::find_if(first, last, [&](const auto& entry) { return !used[entry.second]; });
            if (next == last) return edge;
            used[next->second] = true;
            edge ^= cuts[next->second][0] ^ cuts[next->second][1];
        }
    };
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        if (used[i]) continue;
        Chain& chain = chains.emplace_back();
        chain.closed = extend(chain, cuts[i][0]) == cuts[i][0];
        std::ranges::reverse(chain.points);
        if (!chain.closed) extend(chain, cuts[i][0]);
        chain.points.erase(std::unique(chain.points.begin(), chain.points.end(),
                                       [&](const Vec3& a, const Vec3& b) { return distance(a, b) <= noise; }),
                           chain.points.end());
        if (chain.points.size() < 2) chains.pop_back();
    }
    return chains;
}

double distance_to(const Chain& chain, const Vec3& point) {
    double nearest = infinity;
    for (std::size_t i = 1; i < chain.points.size(); ++i)
        nearest = std::min(nearest, distance(nearest_on_segment(chain.points[i - 1], chain.points[i], point), point));
    return nearest;
}

/// Joins the end of `loop` to the nearest open end, again and again, until that is its own start.
void close_gaps(Girth& loop, std::vector<Chain> others, double noise) {
    std::erase_if(others, [](const Chain& chain) { return chain.closed; });
    for (;;) {
        const Vec3 end = loop.path.back();
        for (Chain& chain : others) {
            if (distance(chain.points.back(), end) < distance(chain.points.front(), end))
                std::ranges::reverse(chain.points);
        }
        const auto next = std::ranges::min_element(
            others, {}, [&](const Chain& chain) { return distance(chain.points.front(), end); });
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

}  // namespace

Result<Girth> girth(const Surface& surface, const Vec3& at, const Vec3& normal) {
    if (!is_finite(at + normal) || max_magnitude(normal) == 0)
        return fail("the plane needs a finite point, and a normal that is not zero");
    const Vec3 up = normalize(normal / max_magnitude(normal));
    std::vector<Chain> chains = slice(surface.mesh(), at, up, surface.noise());
    // A plane along the very bottom has everything above it.
    if (chains.empty()) chains = slice(surface.mesh(), at, -up, surface.noise());
    if (chains.empty()) return fail("the plane does not cut the model");

    const auto nearest =
        std::ranges::min_element(chains, {}, [&](const Chain& chain) { return distance_to(chain, at); });
    Girth loop{.path = nearest->points};
    if (!nearest->closed) {
        chains.erase(nearest);
        close_gaps(loop, std::move(chains), surface.noise());
    }
    loop.path.back() = loop.path.front();
    loop.length = path_length(loop.path);
    for (const auto& [from, to] : loop.gaps) {
        if (distance(from, to) > widest_gap * loop.length)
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
    const Vec3 front = normalize_or(area_normal(surface.mesh().corners(point.triangle)), outward);
    const Vec3 inward = dot(front, outward) < 0 ? front : -front;
    const std::optional<Hit> hit =
        raycast(surface.world(), {point.position + inward * (1e3 * surface.noise()), inward}, {.backfaces = true});
    if (!hit) return fail("there is no other side behind this point");
    return std::pair(point.position, hit->point);
}

}  // namespace hitlab
