#include "core/mesh/convex_hull.hpp"

#include <libqhull_r/qhull_ra.h>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "core/geometry/polyline.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/mesh/triangulate.hpp"

namespace hitlab {
namespace {

/// Returns a null stream that all runs share, and that stays open.
std::FILE* null_stream() {
    constexpr bool is_windows = std::filesystem::path::preferred_separator != '/';
    static std::FILE* const stream = std::fopen(is_windows ? "NUL" : "/dev/null", "w");
    return stream;
}

/// One run of Qhull, with its messages discarded.
class QhullRun {
public:
    QhullRun(std::vector<Vec3>& points, std::string options) {
        qh_zero(state_.get(), null_stream());
        succeeded_ = qh_new_qhull(state_.get(), 3, static_cast<int>(points.size()), &points[0].x, False, options.data(),
                                  nullptr, null_stream()) == 0;
    }
    ~QhullRun() {
        int blocks_left = 0;
        int bytes_left = 0;
        qh_freeqhull(state_.get(), False);
        qh_memfreeshort(state_.get(), &blocks_left, &bytes_left);
    }
    QhullRun(const QhullRun&) = delete;
    QhullRun& operator=(const QhullRun&) = delete;

    /// Returns no triangles if the run failed. Qhull merges coplanar facets into polygons, which are triangulated here.
    [[nodiscard]] std::vector<Triangle> triangles() const {
        std::vector<Triangle> result;
        if (!succeeded_) return result;
        qhT* qh = state_.get();
        std::vector<std::uint32_t> ring;
        for (facetT* facet = qh->facet_list; facet && facet->next; facet = facet->next) {
            setT* vertices = qh_facet3vertex(qh, facet);
            ring.resize(qh_setsize(qh, vertices));
            void* const* elements = &vertices->e[0].p;
            for (std::size_t i = 0; i < ring.size(); ++i)
                ring[i] = qh_pointid(qh, static_cast<vertexT*>(elements[i])->point);
            qh_settempfree(qh, &vertices);
            std::reverse(ring.begin() + 1, ring.end());
            const std::size_t first = result.size();
            append_hull_face(ring, result);
            std::reverse(result.begin() + static_cast<std::ptrdiff_t>(first), result.end());
        }
        return result;
    }

private:
    std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
    bool succeeded_ = false;
};

/// Returns the 2D hull of the x and y of `points`, as a two-sided fan.
std::vector<Triangle> flat_hull(std::span<const Vec3> points) {
    const std::vector<std::uint32_t> ring = convex_outline(std::vector<Vec2>(points.begin(), points.end()));
    std::vector<Triangle> triangles;
    for (std::size_t i = 2; i < ring.size(); ++i) {
        triangles.push_back({ring[0], ring[i - 1], ring[i]});
        triangles.push_back({ring[0], ring[i], ring[i - 1]});
    }
    return triangles;
}

/// Qhull's option C merges facets that differ only by rounding, in time that is quadratic in a face's corners. QJ
/// joggles the points until nothing is coplanar; the output still uses their original positions.
std::vector<Triangle> solid_hull(std::vector<Vec3> points, double noise) {
    constexpr std::size_t max_to_merge = 1000;
    const auto joggled = [&] { return QhullRun(points, "qhull Pp QJ").triangles(); };
    if (points.size() > max_to_merge) {
        std::optional<std::vector<Triangle>> whole = merge_coplanar_faces({points, joggled()}, noise);
        if (whole && !whole->empty()) return *std::move(whole);
    }
    std::vector<Triangle> merged = QhullRun(points, fmt::format("qhull Pp C-{:e}", noise)).triangles();
    return merged.empty() ? joggled() : merged;
}

constexpr std::uint32_t no_face = ~0U;

/// Returns each triangle's face number. A face grows from its largest triangle, whose plane is the most accurate.
std::vector<std::uint32_t> label_faces(const Mesh& hull, const Adjacency& adjacency, double tolerance) {
    std::vector<std::pair<double, std::uint32_t>> by_area;
    for (std::uint32_t i = 0; i < hull.triangles.size(); ++i)
        by_area.emplace_back(-length(area_normal(hull.corners(i))), i);
    std::ranges::sort(by_area);
    std::vector<std::uint32_t> faces(hull.triangles.size(), no_face);
    std::vector<std::uint32_t> front;
    for (const auto& [area, seed] : by_area) {
        if (faces[seed] != no_face) continue;
        const Vec3 origin = hull.corners(seed)[0];
        const Vec3 normal = normalize_or(area_normal(hull.corners(seed)), Vec3(1));
        faces[seed] = seed;
        for (front = {seed}; !front.empty();) {
            const std::uint32_t triangle = front.back();
            front.pop_back();
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                const std::uint32_t other = adjacency.across(side);
                const Vec3& apex = hull.vertices[vertex_at(hull, Adjacency::previous(other))];
                if (faces[other / 3] != no_face || std::abs(dot(apex - origin, normal)) > tolerance) continue;
                faces[other / 3] = seed;
                front.push_back(other / 3);
            }
        }
    }
    return faces;
}

}  // namespace

Result<Mesh> convex_hull(std::span<const Vec3> points) {
    if (points.size() < 3) return fail("a hull needs at least 3 points, and has {}", points.size());
    if (!std::ranges::all_of(points, is_finite)) return fail("a hull's point is not a finite number");

    const Vec3 anchor = points[0];
    const auto farthest = [&](const auto& measure) {
        return *std::ranges::max_element(points, {}, [&](const Vec3& p) { return measure(p - anchor); }) - anchor;
    };
    const Vec3 longest = farthest(length_squared);
    const double size = length(longest);
    const double noise = 1e-12 * size + 4e-15 * max_magnitude(anchor);
    if (size <= noise) return fail("a hull's points are all the same");
    const Vec3 x = longest / size;
    const Vec3 widest = cross(x, farthest([&](const Vec3& p) { return length_squared(cross(x, p)); }));
    if (length(widest) <= noise) return fail("a hull's points all lie on one line");
    const Vec3 z = normalize(widest);
    const Mat3 axes(x, cross(z, x), z);
    const double thickness = std::abs(dot(z, farthest([&](const Vec3& p) { return std::abs(dot(z, p)); })));

    std::vector<Vec3> local;
    local.reserve(points.size());
    for (const Vec3& point : points) local.push_back((point - anchor) * axes / size);

    Mesh hull{.vertices = {points.begin(), points.end()}};
    if (thickness <= 1000 * noise) {
        hull.triangles = flat_hull(local);
    } else {
        hull.triangles = solid_hull(std::move(local), noise / size);
    }
    if (hull.triangles.empty()) return fail("a hull's points are too close to a line or a plane");
    return compacted(hull);
}

bool is_convex(const Mesh& mesh) {
    const Result<Mesh> hull = convex_hull(compacted(mesh).vertices);
    if (!hull || !(hull->signed_volume() > 0)) return false;
    return std::abs(inspect(mesh).volume.value_or(0) / hull->signed_volume() - 1) < 0.01;
}

void append_hull_face(std::span<const std::uint32_t> ring, std::vector<Triangle>& triangles) {
    if (ring.size() > max_fan_corners) return triangulate_convex({ring.begin(), ring.end()}, triangles);
    for (std::size_t i = 2; i < ring.size(); ++i) triangles.push_back({ring[0], ring[i - 1], ring[i]});
}

std::optional<std::vector<Triangle>> merge_coplanar_faces(const Mesh& hull, double tolerance) {
    const Adjacency adjacency(hull);
    const auto side_count = static_cast<std::uint32_t>(3 * hull.triangles.size());
    const std::vector<std::uint32_t> faces = label_faces(hull, adjacency, tolerance);
    const auto is_rim = [&](std::uint32_t side) { return faces[side / 3] != faces[adjacency.across(side) / 3]; };
    // A corner is a vertex at which at least three faces meet.
    std::vector<int> faces_at(hull.vertices.size());
    for (std::uint32_t side = 0; side < side_count; ++side) {
        const std::uint32_t other = adjacency.across(side);
        if (adjacency.across(other) != side || vertex_at(hull, other) == vertex_at(hull, side)) return std::nullopt;
        if (is_rim(side)) ++faces_at[vertex_at(hull, side)];
    }

    std::vector<Triangle> triangles;
    std::vector<bool> is_walked(side_count);
    std::vector<bool> is_done(hull.triangles.size());
    std::vector<std::uint32_t> ring;
    for (std::uint32_t first = 0; first < side_count; ++first) {
        if (is_walked[first] || !is_rim(first)) continue;
        ring.clear();
        for (std::uint32_t side = first; !is_walked[side];) {
            is_walked[side] = true;
            if (faces_at[vertex_at(hull, side)] >= 3) ring.push_back(vertex_at(hull, side));
            for (side = Adjacency::next(side); !is_rim(side);) side = Adjacency::next(adjacency.across(side));
        }
        if (ring.size() < 3 || is_done[faces[first / 3]]) return std::nullopt;
        is_done[faces[first / 3]] = true;
        append_hull_face(ring, triangles);
    }
    return triangles;
}

}  // namespace hitlab
