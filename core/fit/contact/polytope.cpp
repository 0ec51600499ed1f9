#include "core/fit/contact/piece.hpp"

#include <utility>

#include "core/geometry/nearest.hpp"
#include "core/geometry/polyline.hpp"

namespace hitlab::contact {
namespace {

using Lattice = glm::i64vec3;

/// Coordinates below 2^20 keep every determinant within 64 bits.
constexpr double lattice_size = 1'000'000;

std::int64_t lattice_dot(const Lattice& normal, const Lattice& place) {
    return normal.x * place.x + normal.y * place.y + normal.z * place.z;
}

/// Quickhull (Barber, Dobkin and Huhdanpaa), on points that are scaled to fill a cube and rounded to integers. Every
/// test is then exact, and a thin piece is resolved as well as a fat one.
class Quickhull {
public:
    Quickhull(std::span<const Vec3> points, const std::array<std::size_t, 4>& start, const Mat3& axes, double tolerance)
        : points_(points), next_(points.size()) {
        Aabb box;
        for (const Vec3& point : points) box.grow((point - points[0]) * axes);
        to_lattice_ = axes * scaling(lattice_size / box.size());
        // Rounding alone lifts a point off its face by up to a step or two.
        tolerance_ = std::max(2.0, tolerance * lattice_size / max_component(box.size()));
        places_.reserve(points.size());
        for (const Vec3& point : points) places_.emplace_back((point - points[0]) * to_lattice_);

        auto [a, b, c, d] = start;
        if (height(facet(a, b, c), d) > 0) std::swap(b, c);
        facets_ = {facet(a, b, c), facet(b, a, d), facet(c, b, d), facet(a, c, d)};
        corners_ = {a, b, c, d};
        for (std::size_t i = 0; i < points.size(); ++i) assign(i, 0);
    }

    RoughHull run(std::size_t max_corners) {
        RoughHull hull{.misses = std::vector<double>(4, infinity)};
        for (;;) {
            const Facet& worst = *std::ranges::max_element(facets_, {}, &Facet::farthest_height);
            const bool is_done = worst.farthest == none;
            hull.misses.push_back(is_done ? 0 : plane_of(worst).height(points_[worst.farthest]));
            if (is_done || corners_.size() >= max_corners) break;
            add(worst.farthest);
        }
        for (const std::size_t corner : corners_) hull.corners.push_back(points_[corner]);
        for (const Facet& face : facets_) {
            hull.planes.push_back(plane_of(face));
            const Corners t{points_[face.corners[0]], points_[face.corners[1]], points_[face.corners[2]]};
            hull.facets.push_back(t);
            hull.volume += dot(area_normal(t), t[0] - hull.corners[0]) / 6;
        }
        return hull;
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};

    struct Facet {
        std::array<std::size_t, 3> corners;
        Lattice normal;
        std::int64_t offset;
        double per_length;
        /// The facet's outside set, as a linked list through `next_`.
        std::size_t first = none, farthest = none;
        double farthest_height = 0;
    };

    [[nodiscard]] Facet facet(std::size_t a, std::size_t b, std::size_t c) const {
        const Lattice u = places_[b] - places_[a];
        const Lattice v = places_[c] - places_[a];
        const Lattice normal(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
        return {{a, b, c}, normal, lattice_dot(normal, places_[a]), 1 / length(Vec3(normal))};
    }

    [[nodiscard]] std::int64_t height(const Facet& face, std::size_t point) const {
        return lattice_dot(face.normal, places_[point]) - face.offset;
    }

    [[nodiscard]] Plane plane_of(const Facet& face) const {
        return Plane::through(points_[face.corners[0]], normalize(to_lattice_ * Vec3(face.normal)));
    }

    void assign(std::size_t point, std::size_t first_facet) {
        bool is_level_with_one = false;
        for (Facet& face : std::span(facets_).subspan(first_facet)) {
            const std::int64_t scaled = height(face, point);
            if (scaled < 0) continue;
            is_level_with_one = true;
            const double above = static_cast<double>(scaled) * face.per_length;
            if (above <= tolerance_) continue;
            next_[point] = std::exchange(face.first, point);
            if (above > face.farthest_height) {
                face.farthest_height = above;
                face.farthest = point;
            }
            return;
        }
        // A point in the plane of a new facet may still lie far beyond an old one.
        if (is_level_with_one && first_facet > 0) assign(point, 0);
    }

    void add(std::size_t apex) {
        edges_.clear();
        orphans_.clear();
        for (std::size_t i = 0; i < facets_.size();) {
            const Facet& face = facets_[i];
            if (height(face, apex) <= 0) {
                ++i;
                continue;
            }
            for (int k = 0; k < 3; ++k) edges_.emplace_back(face.corners[k], face.corners[(k + 1) % 3]);
            for (std::size_t point = face.first; point != none; point = next_[point]) orphans_.push_back(point);
            facets_[i] = facets_.back();
            facets_.pop_back();
        }
        const std::size_t first_new = facets_.size();
        for (const auto& [from, to] : edges_) {
            const bool is_on_horizon = std::ranges::find(edges_, std::pair(to, from)) == edges_.end();
            if (is_on_horizon) facets_.push_back(facet(from, to, apex));
        }
        for (const std::size_t point : orphans_) assign(point, first_new);
        corners_.push_back(apex);
    }

    std::span<const Vec3> points_;
    std::vector<Lattice> places_;
    Mat3 to_lattice_;
    /// The tolerance, in lattice steps.
    double tolerance_;
    std::vector<Facet> facets_;
    std::vector<std::size_t> next_, corners_, orphans_;
    std::vector<std::pair<std::size_t, std::size_t>> edges_;
};

template <class Measure>
std::size_t index_of_largest(std::span<const Vec3> points, const Measure& measure) {
    std::size_t best = 0;
    double largest = -infinity;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double value = measure(points[i]);
        if (value <= largest) continue;
        largest = value;
        best = i;
    }
    return best;
}

}  // namespace

RoughHull rough_hull(std::span<const Vec3> points, double tolerance, std::size_t max_corners) {
    assert(!points.empty() && tolerance > 0);
    const std::size_t a = index_of_largest(points, [&](const Vec3& p) { return length_squared(p - points[0]); });
    const Vec3& origin = points[a];
    const std::size_t b = index_of_largest(points, [&](const Vec3& p) { return length_squared(p - origin); });
    const Vec3 x = normalize_or(points[b] - origin, {1, 0, 0});
    const std::size_t c = index_of_largest(points, [&](const Vec3& p) { return length_squared(cross(x, p - origin)); });
    const double thin = 1e-7 * std::max(distance(points[b], origin), tolerance) + 1e-14 * max_magnitude(origin);
    const Vec3 across = cross(x, points[c] - origin);
    const Vec3 z = length(across) > thin ? normalize(across) : basis_around(x)[0];
    const std::size_t d = index_of_largest(points, [&](const Vec3& p) { return std::abs(dot(z, p - origin)); });
    const Mat3 axes(x, cross(z, x), z);
    if (std::abs(dot(z, points[d] - origin)) > thin && length(across) > thin)
        return Quickhull(points, {a, b, c, d}, axes, tolerance).run(max_corners);

    // The points are degenerate. Each recursion thickens them in one more dimension.
    const Vec3 lacking = distance(points[b], origin) <= thin ? x : z;
    std::vector<Vec3> thicker(points.begin(), points.end());
    for (const Vec3& point : points) thicker.push_back(point + lacking * (10 * thin));
    RoughHull hull = rough_hull(thicker, tolerance, max_corners);
    for (Vec3& corner : hull.corners) {
        const auto place = static_cast<std::size_t>(std::ranges::find(thicker, corner) - thicker.begin());
        corner = points[place % points.size()];
    }
    return hull;
}

Polytope::Polytope(const Box& box) : rounding_(1e-7 * length(box.half) + 1e-14 * max_magnitude(box.center)) {
    constexpr std::array<std::array<int, 4>, 6> sides{
        {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
    for (const auto& [a, b, c, d] : sides)
        faces_.push_back({box.corner(a), box.corner(b), box.corner(c), box.corner(d)});
}

void Polytope::clip(const Plane& plane) {
    const auto is_cut = [&](const Polygon& face) {
        return extent_along(face, plane.normal).y > plane.offset + rounding_;
    };
    if (std::ranges::none_of(faces_, is_cut)) return;
    const Mat3 basis = basis_around(plane.normal);
    std::vector<Vec3> rim;
    for (Polygon& face : faces_) {
        if (is_cut(face)) face = clipped(face, plane, rounding_);
        for (const Vec3& corner : face) {
            const auto is_same = [&](const Vec3& other) { return distance(other, corner) <= 4 * rounding_; };
            if (plane.height(corner) >= -rounding_ && std::ranges::none_of(rim, is_same)) rim.push_back(corner);
        }
    }
    std::erase_if(faces_, [](const Polygon& face) { return face.size() < 3; });
    std::vector<Vec2> flat;
    for (const Vec3& corner : rim) flat.emplace_back((corner - rim[0]) * basis);
    Polygon cap;
    for (const std::uint32_t i : convex_outline(flat)) cap.push_back(rim[i]);
    if (cap.size() >= 3) faces_.push_back(std::move(cap));
}

Polytope Polytope::clipped_by(std::span<const Plane> planes) const {
    Polytope result = *this;
    for (const Plane& plane : planes) result.clip(plane);
    return result;
}

std::vector<Vec3> Polytope::corners() const {
    const double reach = 100 * rounding_;
    std::vector<Vec3> corners;
    for (const Polygon& face : faces_) {
        for (const Vec3& corner : face) {
            const auto is_same = [&](const Vec3& other) {
                return std::abs(other.x - corner.x) <= reach && length_squared(other - corner) <= square(reach);
            };
            if (std::ranges::none_of(corners, is_same)) corners.push_back(corner);
        }
    }
    return corners;
}

double Polytope::volume() const {
    double sum = 0;
    for (const Polygon& face : faces_) sum += dot(polygon_normal(face), face[0] - faces_[0][0]);
    return std::abs(sum) / 6;
}

double Polytope::distance_to(const Vec3& point) const {
    double nearest = infinity;
    for (const Polygon& face : faces_) {
        for (std::size_t i = 2; i < face.size(); ++i)
            nearest = std::min(nearest, distance(point, nearest_on_triangle({face[0], face[i - 1], face[i]}, point)));
    }
    return nearest;
}

}  // namespace hitlab::contact
