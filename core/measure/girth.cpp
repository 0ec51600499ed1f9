#include "core/measure/girth.hpp"

#include <cassert>

#include "core/geometry/nearest.hpp"
#include "core/geometry/outline.hpp"
#include "core/measure/section.hpp"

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

}  // namespace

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

}  // namespace hitlab
