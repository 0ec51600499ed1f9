#include "core/robot/link_piece.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/inside.hpp"
#include "core/fit/contact/piece.hpp"
#include "core/mesh/simplify.hpp"
#include "core/robot/enclosing_part.hpp"
#include "core/robot/own_geometry.hpp"

namespace hitlab {
namespace {

constexpr std::size_t proxy_triangles = 1200;
/// A piece's proxy is made anew once cuts have left it fewer triangles than this.
constexpr std::size_t min_proxy_triangles = 150;
/// A proxy strays by about this share of its size. Each half is judged as that much larger, which keeps a cut clear of
/// a wall that would otherwise leave a sliver in the wrong half.
constexpr double proxy_error = 0.003, exact_proxy_error = 1e-5;
constexpr std::size_t part_samples = 160;
/// The corners of the hull that stands for a half while cuts are tried.
constexpr std::size_t trial_corners = 96;
/// Where no cut gains anything, as in a ring, the one that leaves the most compact halves wins by this weight.
constexpr double compactness_weight = 0.04;
constexpr std::size_t wall_cuts = 8, min_refined_cuts = 2;

/// Returns what lies below a plane.
Mesh clipped_mesh(const Mesh& mesh, const Plane& plane) {
    Mesh below{mesh.vertices};
    Polygon polygon;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Corners t = mesh.corners(i);
        const Vec3 heights(plane.height(t[0]), plane.height(t[1]), plane.height(t[2]));
        if (max_component(heights) <= 0) below.triangles.push_back(mesh.triangles[i]);
        if (max_component(heights) <= 0 || min_component(heights) >= 0) continue;
        polygon.clear();
        clip_onto(polygon, t, plane);
        const auto first = static_cast<std::uint32_t>(below.vertices.size());
        below.vertices.insert(below.vertices.end(), polygon.begin(), polygon.end());
        for (std::uint32_t corner = 2; corner < polygon.size(); ++corner)
            below.triangles.push_back({first, first + corner - 1, first + corner});
    }
    return compacted(below);
}

/// Searches for the plane that cuts one piece best.
class CutSearch {
public:
    CutSearch(const Mesh& proxy, double error, const PartStyle& style, std::span<const AirPoint> air)
        : proxy_(proxy),
          air_(air),
          has_hulls_(style.allows(ShapeType::hull)),
          box_(bounding_box(proxy.vertices)),
          size_(2 * length(box_.half)),
          overlap_(error * size_),
          whole_(estimate(proxy.vertices)) {}

    /// Returns the best planes, the best first.
    std::vector<Plane> best(std::size_t count) {
        try_even_cuts();
        try_walls();
        std::erase_if(tried_, [](const Cut& cut) { return cut.cost == infinity; });
        std::ranges::stable_sort(tried_, {}, &Cut::cost);
        tried_.resize(std::min(tried_.size(), std::max(count, min_refined_cuts)));
        for (Cut& cut : tried_) refine(cut);
        std::ranges::stable_sort(tried_, {}, &Cut::cost);
        std::vector<Plane> planes;
        for (std::size_t i = 0; i < std::min(count, tried_.size()); ++i) planes.push_back(tried_[i].plane);
        return planes;
    }

private:
    struct Cut {
        Plane plane;
        double cost = infinity;
    };
    struct Solid {
        double volume = 0;
        std::vector<Plane> planes;
        Aabb bounds;
    };

    [[nodiscard]] Solid estimate(std::span<const Vec3> points) const {
        contact::RoughHull hull = contact::rough_hull(points, 1e-3 * size_, trial_corners);
        Solid solid{0, std::move(hull.planes)};
        for (const Vec3& corner : hull.corners) solid.bounds.grow(corner * box_.axes);
        if (!has_hulls_) return boxed(hull.corners, solid.bounds);
        // The corners that are left out would add about this much, and a flat piece still counts by its area.
        const double thickening = hull.misses.back() / 3 + 1e-3 * size_;
        solid.volume = hull.volume;
        for (Plane& plane : solid.planes) plane.offset += hull.misses.back() / 2;
        for (const Corners& facet : hull.facets) solid.volume += length(area_normal(facet)) / 2 * thickening;
        return solid;
    }

    /// A box stands for any primitive.
    [[nodiscard]] Solid boxed(std::span<const Vec3> corners, const Aabb& bounds) const {
        const auto size_of = [&](const Box& box) { return volume_of(padded_part(box, 1e-3 * size_)); };
        const Box box = std::min(bounding_box(corners, box_.axes), bounding_box(corners, spread_axes(corners)),
                                 [&](const Box& a, const Box& b) { return size_of(a) < size_of(b); });
        Solid solid{size_of(box), {}, bounds};
        for (int side = 0; side < 6; ++side) {
            const Vec3 normal = box.axes[side / 2] * (side % 2 ? 1.0 : -1.0);
            solid.planes.push_back(Plane::through(box.center + normal * box.half[side / 2], normal));
        }
        return solid;
    }

    double cost_below(const Plane& plane) {
        heights_.clear();
        points_.clear();
        for (const Vec3& vertex : proxy_.vertices) {
            if (heights_.emplace_back(plane.height(vertex)) <= 0) points_.push_back(vertex);
        }
        if (points_.empty() || points_.size() == proxy_.vertices.size()) return infinity;
        for (const Triangle& t : proxy_.triangles) {
            for (int corner = 0; corner < 3; ++corner) {
                const std::uint32_t a = t[corner], b = t[(corner + 1) % 3];
                if (heights_[a] * heights_[b] < 0)
                    points_.push_back(
                        mix(proxy_.vertices[a], proxy_.vertices[b], heights_[a] / (heights_[a] - heights_[b])));
            }
        }
        const Solid half = estimate(points_);
        double cost = half.volume / whole_.volume + compactness_weight * square(half.bounds.diagonal() / size_);
        for (const AirPoint& air : air_) {
            const auto is_below = [&](const Plane& face) { return face.height(air.point) <= overlap_; };
            if (plane.height(air.point) <= overlap_ && std::ranges::all_of(half.planes, is_below)) cost += air.weight;
        }
        return cost;
    }

    Cut cut_by(const Plane& plane) {
        return {plane, cost_below(plane.raised(overlap_)) + cost_below(plane.flipped().raised(overlap_))};
    }

    void try_even_cuts() {
        std::vector<Vec3> normals{box_.axes[0], box_.axes[1], box_.axes[2]};
        for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
            if (max_magnitude(axis * box_.axes) < contact::nearly_parallel) normals.push_back(axis);
        }
        const int thinnest = largest_axis(-box_.half);
        for (const double side : {1, -1})
            normals.push_back(normalize(box_.axes[(thinnest + 1) % 3] + box_.axes[(thinnest + 2) % 3] * side));
        for (const Vec3& normal : normals) {
            const Vec2 extent = extent_along(proxy_.vertices, normal);
            Cut best;
            for (const double share : {0.25, 0.5, 0.75}) {
                const Cut cut = cut_by({normal, glm::mix(extent.x, extent.y, share)});
                if (cut.cost < best.cost) best = cut;
            }
            tried_.push_back(best);
        }
    }

    /// Tries the planes of the largest flat faces that lie within the piece's hull, such as the inside of a jaw.
    void try_walls() {
        std::vector<std::pair<double, Plane>> triangles, walls;
        for (std::size_t i = 0; i < proxy_.triangles.size(); ++i) {
            const Vec3 normal = area_normal(proxy_.corners(i));
            if (length(normal) > 0)
                triangles.emplace_back(length(normal), Plane::through(proxy_.corners(i)[0], normalize(normal)));
        }
        std::ranges::stable_sort(triangles, std::greater(), &std::pair<double, Plane>::first);
        triangles.resize(std::min(triangles.size(), min_proxy_triangles));
        for (const auto& triangle : triangles) {
            const Plane& plane = triangle.second;
            const auto same = std::ranges::find_if(walls, [&](const auto& wall) {
                return dot(wall.second.normal, plane.normal) > contact::parallel &&
                       std::abs(wall.second.offset - plane.offset) < proxy_error * size_;
            });
            (same == walls.end() ? walls.emplace_back(0, plane) : *same).first += triangle.first;
        }
        std::ranges::stable_sort(walls, std::greater(), &std::pair<double, Plane>::first);
        std::size_t count = 0;
        for (const auto& [area, wall] : walls) {
            const Vec2 extent = extent_along(proxy_.vertices, wall.normal) - wall.offset;
            if (std::min(-extent.x, extent.y) < 0.01 * size_) continue;
            tried_.push_back(cut_by(wall.raised(2 * overlap_)));
            if (++count == wall_cuts) return;
        }
    }

    /// Shifts and tilts a cut by shrinking steps.
    void refine(Cut& cut) {
        const auto offer = [&](const Plane& plane) {
            const Cut next = cut_by(plane);
            // A cut along an axis or a wall stays there, unless another is clearly better.
            return next.cost < cut.cost - 1e-3 && (cut = next, true);
        };
        const Vec2 extent = extent_along(proxy_.vertices, cut.plane.normal);
        for (const double step : {0.125, 0.06, 0.03, 0.012}) {
            if (!offer(cut.plane.raised(step * (extent.y - extent.x))))
                offer(cut.plane.raised(-step * (extent.y - extent.x)));
            for (int axis = 0; axis < 2 && step > 0.05; ++axis) {
                const Plane before = cut.plane;
                const Vec3 pivot = box_.center - before.normal * before.height(box_.center);
                const Vec3 tilt = basis_around(before.normal)[axis] * (3 * step);
                if (!offer(Plane::through(pivot, normalize(before.normal + tilt))))
                    offer(Plane::through(pivot, normalize(before.normal - tilt)));
            }
        }
    }

    const Mesh& proxy_;
    std::span<const AirPoint> air_;
    bool has_hulls_;
    Box box_;
    double size_, overlap_;
    Solid whole_;
    std::vector<Cut> tried_;
    std::vector<double> heights_;
    std::vector<Vec3> points_;
};

}  // namespace

LinkPiece::LinkPiece(Mesh surface, const DistanceTarget& link, const PartStyle& style, const std::optional<Shape>& part)
    : link_(&link),
      style_(&style),
      surface_(std::move(surface)),
      touchable_(make_collider({part ? *part : fitted_part()})),
      volume_(volume_of(this->part())) {
    sample_part();
}

LinkPiece::LinkPiece(const Shape& part)
    : touchable_(make_collider({part})), volume_(is_solid(part) ? volume_of(part) : 0) {}

LinkPiece::LinkPiece(const LinkPiece& like, std::vector<Plane> cuts, Mesh surface, Mesh proxy,
                     std::span<const Vec3> normals)
    : link_(like.link_),
      style_(like.style_),
      cuts_(std::move(cuts)),
      normals_(normals.begin(), normals.end()),
      surface_(std::move(surface)),
      proxy_(std::move(proxy)),
      touchable_(make_collider({fitted_part()})),
      volume_(volume_of(part())) {
    sample_part();
}

LinkPiece LinkPiece::facing(std::span<const Vec3> normals) const {
    assert(can_be_cut());
    return {*this, cuts_, surface_, proxy_, normals};
}

LinkPiece LinkPiece::merged_with(const LinkPiece& other) const {
    assert(can_be_cut() && link_ == other.link_);
    Mesh surface = surface_;
    surface.append(other.surface_);
    std::vector<Vec3> normals;
    for (std::size_t i = 0; i < std::max(normals_.size(), other.normals_.size()); ++i) {
        for (const std::vector<Vec3>* own : {&normals_, &other.normals_}) {
            if (i < own->size()) normals.push_back((*own)[i]);
        }
    }
    // The two lie in a convex cell of their own only if nothing was cut off between them, so it keeps no cuts.
    return {*this, {}, std::move(surface), {}, normals};
}

Shape LinkPiece::fitted_part() const {
    assert(!surface_.triangles.empty());
    if (cuts_.size() < 3) return enclosing_part(surface_.vertices, *style_, normals_);
    // Where three cuts meet inside the link, the hulls of their surfaces alone would leave a cavity.
    std::vector<Vec3> points = surface_.vertices;
    const Aabb box = link_->collider()->bounds().inflated(link_->collider()->bounds().diagonal());
    for (const Vec3& corner : contact::Polytope({box.center(), box.size() / 2.0}).clipped_by(cuts_).corners()) {
        if (is_enclosed(link_->world(), corner)) points.push_back(corner);
    }
    return enclosing_part(points, *style_, normals_);
}

void LinkPiece::sample_part() {
    for (const SurfaceSample& at : sample_surface(surface_mesh(part(), 16), part_samples)) {
        if (!is_enclosed(link_->world(), at.point)) add_sample(at.point);
    }
}

void LinkPiece::add_sample(const Vec3& point) {
    assert(can_be_cut());
    samples_.push_back({point, closest_point(link_->world(), point).value().point});
}

void LinkPiece::measure_bulge() {
    if (std::exchange(is_measured_, true)) return;
    const SurfaceGap gap = measure_link_gap(link_->collider(), {}, make_collider({part()}));
    if (gap.bulge > 0) add_sample(gap.place);
}

double LinkPiece::bulge() const {
    double largest = 0;
    for (const auto& [point, nearest] : samples_) largest = std::max(largest, distance(point, nearest));
    return largest;
}

std::vector<AirPoint> LinkPiece::air_beyond(double gap) const {
    std::vector<AirPoint> air;
    double total = 0;
    for (const auto& [point, nearest] : samples_) {
        const double away = distance(point, nearest);
        if (away <= gap) continue;
        // A point on the part's surface would be lost to the slightest shave, which mends nothing.
        air.push_back({mix(nearest, point, std::max(0.9 * gap / away, 0.5)), away});
        total += away;
    }
    for (AirPoint& each : air) each.weight /= total;
    return air;
}

std::vector<std::vector<LinkPiece>> LinkPiece::halves(std::span<const AirPoint> air, std::span<const Vec3> normals,
                                                      std::size_t ways) const {
    assert(can_be_cut());
    const bool is_simple = surface_.triangles.size() <= proxy_triangles;
    const Mesh proxy =
        is_simple || proxy_.triangles.size() < min_proxy_triangles ? simplified(surface_, proxy_triangles) : proxy_;
    if (!(proxy.bounds().diagonal() > exact_proxy_error * link_->collider()->bounds().diagonal())) return {};
    const std::vector<Plane> planes =
        CutSearch(proxy, is_simple ? exact_proxy_error : proxy_error, *style_, air).best(ways);
    std::vector<std::vector<LinkPiece>> all(planes.size());
    parallel_each(planes.size(), [&](std::size_t i) {
        for (const Plane& side : {planes[i], planes[i].flipped()}) {
            Mesh surface = clipped_mesh(surface_, side);
            if (surface.triangles.empty()) return;
            std::vector<Plane> cuts = cuts_;
            cuts.push_back(side);
            all[i].push_back(LinkPiece(*this, std::move(cuts), std::move(surface), clipped_mesh(proxy, side), normals));
        }
    });
    std::erase_if(all, [](const std::vector<LinkPiece>& both) { return both.size() < 2; });
    return all;
}

double distance_in_air(const World& link, const Vec3& point) {
    return is_enclosed(link, point) ? 0 : closest_point(link, point).value().distance;
}

}  // namespace hitlab
