#include "core/fit/hand/work_surface.hpp"

#include "core/fit/bounding.hpp"
#include "core/fit/common/inside.hpp"
#include "core/mesh/adjacency.hpp"

namespace hitlab {
namespace {

/// Lengths below this share of a model's size are the rounding of its file.
constexpr double file_rounding = 1e-5;

Aabb window_across(const Box& window, int axis) {
    // The margin keeps the faces that a part lies flush against out, and so what is beside it.
    Vec3 half = window.half * 0.98;
    half[axis] = infinity;
    return Aabb::around(Vec3(0), half);
}

}  // namespace

SnapStops::SnapStops(const Mesh& mesh, const Box& window, int axis) {
    const Vec3& direction = window.axes[axis];
    const Aabb passed = window_across(window, axis);
    const double noise = file_rounding * mesh.bounds().diagonal();
    enum Mark : std::uint8_t { in_window = 1, has_higher = 2, has_lower = 4, has_level = 8 };
    std::vector<std::uint8_t> marks(mesh.vertices.size());
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        Corners local = mesh.corners(i);
        for (Vec3& corner : local) corner = (corner - window.center) * window.axes;
        const Aabb box = Aabb::of(local);
        const bool is_passed = passed.overlaps(box);
        if (is_passed && box.size()[axis] <= noise && box.diagonal() > 100 * noise) {
            const Corners corners = mesh.corners(i);
            stops_.push_back({dot(corners[0], direction), (corners[0] + corners[1] + corners[2]) / 3.0});
        }
        for (int corner = 0; corner < 3; ++corner) {
            std::uint8_t& mark = marks[mesh.triangles[i][corner]];
            if (is_passed) mark |= in_window;
            for (const int step : {1, 2}) {
                const double rise = local[(corner + step) % 3][axis] - local[corner][axis];
                mark |= rise > noise ? has_higher : rise < -noise ? has_lower : has_level;
            }
        }
    }
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if ((marks[i] & in_window) == 0 || ((marks[i] & has_higher) != 0 && (marks[i] & has_lower) != 0)) continue;
        stops_.push_back({dot(mesh.vertices[i], direction), mesh.vertices[i],
                          (marks[i] & has_level) != 0 ? Feature::edge : Feature::vertex});
    }
}

std::optional<SnapStops::Stop> SnapStops::nearest(double offset, double reach) const {
    std::optional<Stop> best;
    for (const Stop& stop : stops_) {
        const double pull = (std::abs(stop.offset - offset) + 0.01 * reach) * (stop.feature == Feature::face ? 1 : 1.4);
        if (pull >= reach) continue;
        reach = pull;
        best = stop;
    }
    return best;
}

WorkSurface::WorkSurface(const ColliderPtr& surface)
    : surface_(surface), world_(surface), mesh_(welded(*as_mesh(surface->parts()[0]))) {}

std::vector<int> WorkSurface::piece_labels() const {
    const std::vector<std::uint32_t> pieces = label_pieces(mesh_);
    std::vector<int> labels;
    for (const Triangle& triangle : mesh_.triangles) labels.push_back(static_cast<int>(pieces[triangle[0]]));
    return labels;
}

Mesh WorkSurface::labelled(std::span<const int> labels, int label) const {
    assert(labels.size() == mesh_.triangles.size());
    Mesh some{mesh_.vertices};
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (labels[i] == label) some.triangles.push_back(mesh_.triangles[i]);
    }
    return compacted(some);
}

std::vector<Vec3> WorkSurface::solid_within(const Shape& part) const {
    const Mesh region = surface_mesh(part, 12);
    const Aabb box = bounds(part);
    const double noise = file_rounding * std::max(box.diagonal(), surface_->bounds().diagonal());
    std::vector<Plane> planes;
    for (std::size_t i = 0; i < region.triangles.size(); ++i) {
        if (const Vec3 normal = area_normal(region.corners(i)); length(normal) > square(noise))
            planes.push_back(Plane::through(region.corners(i)[0], normalize(normal)));
    }

    std::vector<Vec3> points;
    for (std::size_t i = 0; i < mesh_.triangles.size(); ++i) {
        const Corners corners = mesh_.corners(i);
        if (!box.inflated(noise).overlaps(Aabb::of(corners))) continue;
        Polygon inside(corners.begin(), corners.end());
        for (std::size_t k = 0; k < planes.size() && !inside.empty(); ++k) inside = clipped(inside, planes[k], noise);
        // What only touches the part belongs to its neighbour, unless it is the skin of a solid inside.
        const Vec3 front = normalize_or(area_normal(corners), Vec3(0));
        const auto only_touches = [&](const Plane& plane) {
            return extent_along(inside, plane.normal).x > plane.offset - 2 * noise && dot(front, plane.normal) < 0.9;
        };
        if (!inside.empty() && std::ranges::none_of(planes, only_touches))
            points.insert(points.end(), inside.begin(), inside.end());
    }
    const std::vector<Vec3> directions = even_directions(15);
    for (const Vec3& corner : region.vertices) {
        const auto is_back = [&](const Hit& hit) { return is_back_face(hit); };
        if (vote_by_rays(world_, mix(corner, box.center(), 1e-3), directions, 0, is_back) == PointClass::solid)
            points.push_back(corner);
    }
    return points;
}

std::optional<Plane> WorkSurface::plane_under(std::span<const Ray> rays) const {
    std::vector<Hit> hits;
    for (const Ray& ray : rays) {
        if (const std::optional<Hit> hit = raycast(world_, ray, two_sided)) hits.push_back(*hit);
    }
    if (hits.empty()) return std::nullopt;
    const double flat = 1e-3 * surface_->bounds().diagonal();
    const Hit best = std::ranges::max(hits, {}, [&](const Hit& candidate) {
        return std::ranges::count_if(hits, [&](const Hit& other) {
            return dot(other.normal, candidate.normal) > 0.99 &&
                   std::abs(dot(other.point - candidate.point, candidate.normal)) < flat;
        });
    });
    // A wall that its file's rounding has tilted is still straight.
    const int axis = largest_axis(absolute(best.normal));
    const bool is_straight = std::abs(best.normal[axis]) > 0.9999;
    return Plane::through(best.point,
                          is_straight ? Mat3(1)[axis] * std::copysign(1.0, best.normal[axis]) : best.normal);
}

Box WorkSurface::box_behind(const Mat3& axes, const Vec3& corner, const Vec3& opposite) const {
    const Vec3 span = (opposite - corner) * axes, middle = (corner + opposite) / 2.0;
    const int across = largest_axis(-absolute(span));
    const double noise = file_rounding * surface_->bounds().diagonal();
    // The model's solid is on the side toward which it reaches farther, unless its faces say otherwise.
    const Vec2 extent = extent_along(mesh_.vertices, axes[across]) - dot(middle, axes[across]);
    double side = extent.y > -extent.x ? 1 : -1;
    if (const std::optional<Hit> near = closest_point(world_, middle); near && extent.y > noise && extent.x < -noise)
        side = dot(area_normal(mesh_.corners(near->triangle)), axes[across]) > 0 ? -1 : 1;
    const Vec3 inward = axes[across] * side;

    std::vector<double> depths;
    for (const Vec2& place : {Vec2(0), Vec2(0.25), Vec2(-0.25), Vec2(0.25, -0.25), Vec2(-0.25, 0.25)}) {
        Vec3 share(0);
        share[(across + 1) % 3] = place.x;
        share[(across + 2) % 3] = place.y;
        const Vec3 start = middle + axes * (span * share);
        // Pieces may overlap, so the solid ends where as many faces have been left as entered.
        Vec3 point = start + inward * noise;
        int depth = 1;
        for (std::optional<Hit> hit; depth > 0 && depth < 16 && (hit = raycast(world_, {point, inward}, two_sided));) {
            depth += is_back_face(*hit) ? -1 : 1;
            point = hit->point + inward * noise;
        }
        depths.push_back(depth == 0 ? distance(point, start) - noise : side > 0 ? extent.y : -extent.x);
    }
    std::ranges::sort(depths);
    const double thinnest = 0.02 * length(span);
    const double depth = depths[depths.size() / 2] > noise ? depths[depths.size() / 2] : thinnest;
    Box box{middle + inward * (depth / 2), absolute(span) / 2.0, axes};
    box.half[across] = depth / 2;
    return box;
}

Mat3 axes_on(const Vec3& normal) {
    const int axis = largest_axis(absolute(normal));
    const Vec3 own = normal * std::copysign(1.0, normal[axis]);
    // One axis stays level, as the edge of a wall or a roof does.
    Mat3 axes;
    axes[axis] = own;
    const int level = axis == 0 ? 2 : axis == 2 ? 0 : std::abs(normal.x) > std::abs(normal.z) ? 2 : 0;
    axes[level] = normalize_or(cross(upward, own), Mat3(1)[level]);
    axes[level] *= std::copysign(1.0, axes[level][level]);
    const int last = 3 - axis - level;
    axes[last] = cross(axes[(last + 1) % 3], axes[(last + 2) % 3]);
    return axes;
}

std::vector<int> node_labels(const Model& model) {
    std::vector<int> labels;
    for (const TriangleRun& run : model.runs) labels.insert(labels.end(), run.count, run.group);
    return labels;
}

std::vector<int> bone_labels(const Rig& rig) {
    std::vector<int> labels;
    for (const Triangle& triangle : rig.triangles()) {
        const auto node_at = [&](int corner) { return rig.anchors()[rig.weights(triangle[corner])[0].anchor].node; };
        labels.push_back(node_at(1) == node_at(2) ? node_at(1) : node_at(0));
    }
    return labels;
}

}  // namespace hitlab
