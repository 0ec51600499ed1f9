#include "core/fit/search/steps.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab::search {
namespace {

constexpr std::size_t max_vertex_witnesses = 25'000;
constexpr std::size_t surface_witnesses = 25'000;
/// A triangle that spans two parts is subdivided to this size, and then one of them grows to contain it.
constexpr float smallest_facet = 0.002F;

}  // namespace

Enclosure::Enclosure(const Mesh& mesh, const ModelSamples& sampled, const World& locked)
    : sampled_(sampled), locked_(locked), witnesses_(sampled.solid) {
    const Mesh used = compacted(mesh);
    const auto in_search = [&](const Vec3& point) {
        return Point((point - sampled.to_model.offset) / sampled.to_model.linear[0].x);
    };
    for (std::size_t i = 0; i < used.triangles.size(); ++i) {
        const auto [a, b, c] = used.corners(i);
        facets_.push_back({in_search(a), in_search(b), in_search(c)});
    }
    Random random(5);
    witnesses_.resize(std::min<std::size_t>(witnesses_.size(), 5000));
    for (const Vec3& vertex : used.vertices) {
        if (random.index(used.vertices.size()) < max_vertex_witnesses) witnesses_.push_back(in_search(vertex));
    }
    std::size_t count = 0;
    for (const SurfaceSample& sample : sample_surface(used, surface_witnesses)) {
        // Every third point moves onto an edge, since a coarse model sticks out farthest there.
        const Corners t = used.corners(sample.triangle);
        const std::size_t edge = random.index(3);
        const bool is_on_edge = count++ % 3 == 0;
        witnesses_.push_back(in_search(is_on_edge ? mix(t[edge], t[(edge + 1) % 3], random.uniform()) : sample.point));
    }
    std::erase_if(witnesses_, [&](const Point& point) { return is_locked_in({point, point, point}); });
}

bool Enclosure::is_locked_in(const Facet& facet) const {
    if (locked_.size() == 0) return false;
    std::optional<std::uint32_t> part;
    return std::ranges::all_of(facet, [&](const Point& corner) {
        const std::optional<Hit> inside = closest_point(locked_, sampled_.to_model(corner), 0);
        return inside && inside->triangle == no_triangle &&
               std::exchange(part, inside->part).value_or(inside->part) == inside->part;
    });
}

std::vector<Probe> Enclosure::probes(std::span<const SearchPart> parts) const {
    std::vector<char> is_exposed(witnesses_.size());
    parallel_for(witnesses_.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            is_exposed[i] = static_cast<char>(std::ranges::none_of(parts, [&](const SearchPart& part) {
                return distance(part.center, witnesses_[i]) < part.extent && part.distance_to(witnesses_[i]) < -0.002F;
            }));
        }
    });
    std::vector<Point> exposed;
    for (std::size_t i = 0; i < witnesses_.size(); ++i) {
        if (is_exposed[i]) exposed.push_back(witnesses_[i]);
    }
    std::vector<Probe> result;
    Random random(exposed.size());
    for (const Probe& probe : sampled_.probes) {
        result.push_back(probe);
        if (!exposed.empty() && random.uniform() < 0.6 * sampled_.hit_share)
            result.push_back({.origin = exposed[random.index(exposed.size())], .kind = Probe::Kind::witness});
    }
    return result;
}

void Enclosure::cover(const Facet& facet, std::span<SearchPart> parts, const std::optional<Plane>& mirror,
                      std::size_t& likely) const {
    const auto excess = [&](const SearchPart& part) {
        return std::max({part.distance_to(facet[0]), part.distance_to(facet[1]), part.distance_to(facet[2])});
    };
    // A point must be inside by more than the rounding error of floats.
    constexpr float safely = -1e-6F;
    if (excess(parts[likely]) < safely || is_locked_in(facet)) return;
    likely = std::ranges::min_element(parts, {}, excess) - parts.begin();
    SearchPart& part = parts[likely];
    if (excess(part) < safely) return;

    const int longest =
        largest_axis({distance(facet[0], facet[1]), distance(facet[1], facet[2]), distance(facet[2], facet[0])});
    const Point& a = facet[longest];
    const Point& b = facet[(longest + 1) % 3];
    if (distance(a, b) > smallest_facet && excess(part) > 1e-4F) {
        for (const Point& end : {a, b}) cover({end, (a + b) / 2.0F, facet[(longest + 2) % 3]}, parts, mirror, likely);
        return;
    }
    for (const Point& corner : facet) {
        part.include(corner);
        if (mirror && part.twin >= 0) parts[part.twin].include(mirror->mirrored(corner));
    }
}

void Enclosure::grow(std::span<SearchPart> parts, const std::optional<Plane>& mirror) const {
    const ProfileScope scope("Enclose");
    if (parts.empty()) return;
    std::size_t likely = 0;
    for (const Point& point : sampled_.solid) cover({point, point, point}, parts, mirror, likely);
    for (const Facet& facet : facets_) cover(facet, parts, mirror, likely);
    for (SearchPart& part : parts) part.refresh();
}

}  // namespace hitlab::search
