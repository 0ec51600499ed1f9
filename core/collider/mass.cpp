// Each piece's moments have a closed form, but their sum counts a point once for each piece that holds it. A lattice of
// parallel lines measures that excess alone, so the error of sampling touches only the overlaps.

#include "core/collider/mass.hpp"

#include "core/geometry/cylinder.hpp"
#include "core/geometry/entry.hpp"
#include "core/mesh/convex_hull.hpp"
#include "core/mesh/solid.hpp"

namespace hitlab {
namespace {

/// The integrals of 1, x and x x^T over a solid.
struct SolidMoments {
    double volume = 0;
    Vec3 first{0};
    Mat3 second{0};

    void add(const Bulk& bulk) {
        volume += bulk.volume;
        first += bulk.center * bulk.volume;
        second += (bulk.spread + outerProduct(bulk.center, bulk.center)) * bulk.volume;
    }

    /// Adds the signed tetrahedron between the origin and a triangle. It is negative if the triangle faces the origin.
    void add_tetrahedron(const Corners& t) {
        const double size = dot(t[0], cross(t[1], t[2])) / 6;
        const Vec3 sum = t[0] + t[1] + t[2];
        volume += size;
        first += sum * (size / 4);
        second += outerProduct(sum, sum) * (size / 20);
        for (const Vec3& corner : t) second += outerProduct(corner, corner) * (size / 20);
    }
};

/// Returns the Bulk of a solid of revolution about the line from `a` to `b`, with these variances along and across it.
Bulk round_bulk(const Vec3& a, const Vec3& b, double volume, double along, double across) {
    const Vec3 axis = normalize_or(b - a, {0, 1, 0});
    return {volume, (a + b) / 2.0, Mat3(across) + outerProduct(axis, axis) * (along - across)};
}

/// Sums convex solids and closed meshes, and subtracts what that counts more than once.
class SolidUnion {
public:
    explicit SolidUnion(const Aabb& bounds)
        : center_(bounds.center()), min_volume_(1e-12 * std::pow(bounds.diagonal(), 3)) {
        // The bounds are scaled to a cube, so that a thin solid gets as many lines as a thick one. The lines are
        // slanted, since a face parallel to them would lie wholly on one side of a row.
        const Mat3 turn = mat3_cast(normalize(Quat(0.83, 0.37, -0.29, 0.21)));
        const Vec3 reach = Aabb{Vec3(-0.5), Vec3(0.5)}.transformed({transpose(turn)}).max;
        const Mat3 axes = scaling(max(bounds.size(), Vec3(1e-9 * bounds.diagonal()))) * turn * scaling(2.0 * reach);
        from_lattice_.linear = {axes[0] / double{lines_across}, axes[1] / double{lines_across}, normalize(axes[2])};
        from_lattice_.offset = from_lattice_.linear * Vec3(0.5, 0.5, 0) - (axes[0] + axes[1]) / 2.0;
        to_lattice_ = from_lattice_.inverse();
    }

    void add_mesh(const Mesh& closed) {
        for (std::size_t i = 0; i < closed.triangles.size(); ++i) {
            Corners corners = closed.corners(i);
            for (Vec3& corner : corners) corner -= center_;
            moments_.add_tetrahedron(corners);
            cross_triangle({to_lattice_(corners[0]), to_lattice_(corners[1]), to_lattice_(corners[2])});
        }
    }

    void add_capsule(const Capsule& world) {
        const Capsule capsule{world.a - center_, world.b - center_, world.radius};
        const double r = capsule.radius;
        const double h = distance(capsule.a, capsule.b) / 2;
        const double tube = 2 * pi * r * r * h;
        const double caps = 4 * pi * r * r * r / 3;
        if (!(caps > 0)) return;
        // A hemisphere's centroid lies 3 r / 8 from its flat side.
        const double along = (tube * h * h / 3 + caps * (h * h + 3 * h * r / 4 + r * r / 5)) / (tube + caps);
        const double across = (tube * r * r / 4 + caps * r * r / 5) / (tube + caps);
        moments_.add(round_bulk(capsule.a, capsule.b, tube + caps, along, across));
        cross_convex(bounds(capsule),
                     [&](const Vec3& from, const Vec3& direction) { return entry(capsule, from, direction, 0); });
    }

    void add_cylinder(const Cylinder& world) {
        const Cylinder cylinder{world.a - center_, world.b - center_, world.radius};
        const double r = cylinder.radius;
        const double h = distance(cylinder.a, cylinder.b) / 2;
        moments_.add(round_bulk(cylinder.a, cylinder.b, 2 * pi * r * r * h, h * h / 3, r * r / 4));
        cross_convex(OvalCylinder(cylinder, {}).bounds(),
                     [&](const Vec3& from, const Vec3& direction) { return ray_entry(cylinder, from, direction, 0); });
    }

    std::optional<Bulk> finish() {
        for (std::size_t line = 0; line < crossings_.size(); ++line) subtract_overlap(line);
        if (!(moments_.volume > min_volume_)) return std::nullopt;
        const Vec3 mean = moments_.first / moments_.volume;
        return Bulk{moments_.volume, center_ + mean, moments_.second / moments_.volume - outerProduct(mean, mean)};
    }

private:
    static constexpr int lines_across = 384;

    /// The distance along a line at which it crosses a surface, and whether it enters (1) or leaves (-1).
    using Crossing = std::pair<double, int>;

    template <class Visit>
    void each_line_through(const Aabb& box, const Visit& visit) {
        const glm::ivec2 low(max(ceil(Vec2(box.min)), 0.0));
        const glm::ivec2 high(min(floor(Vec2(box.max)), lines_across - 1.0));
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) visit(Vec2(x, y), crossings_[y * lines_across + x]);
        }
    }

    void cross_triangle(const Corners& t) {
        each_line_through(Aabb::of(t), [&](const Vec2& line, std::vector<Crossing>& crossings) {
            const Vec2 a = Vec2(t[0]) - line, b = Vec2(t[1]) - line, c = Vec2(t[2]) - line;
            const Vec3 weights(cross(b, c), cross(c, a), cross(a, b));
            if (min_component(weights) <= 0 && max_component(weights) >= 0) return;
            const double sum = weights.x + weights.y + weights.z;
            crossings.emplace_back(dot(weights, Vec3(t[0].z, t[1].z, t[2].z)) / sum, sum < 0 ? 1 : -1);
        });
    }

    template <class Enter>
    void cross_convex(const Aabb& box, const Enter& enter) {
        const Vec3 direction = from_lattice_.linear[2];
        each_line_through(box.transformed(to_lattice_), [&](const Vec2& line, std::vector<Crossing>& crossings) {
            const Vec3 from = from_lattice_({line, 0});
            const std::optional<Touch> in = enter(from, direction);
            const std::optional<Touch> out = in ? enter(from, -direction) : std::nullopt;
            if (out) crossings.insert(crossings.end(), {{in->distance, 1}, {-out->distance, -1}});
        });
    }

    void subtract_overlap(std::size_t line) {
        std::vector<Crossing>& crossings = crossings_[line];
        int depth = 0;
        for (const auto& [along, step] : crossings) depth += step;
        // An unbalanced line went exactly through an edge, and missed the triangles on both sides.
        if (depth != 0) return;
        std::ranges::sort(crossings);
        const Vec2 place(line % lines_across, line / lines_across);
        const double cell = determinant(from_lattice_.linear);
        for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
            depth += crossings[i].second;
            if (depth == 0 || depth == 1) continue;
            const double span = crossings[i + 1].first - crossings[i].first;
            moments_.add(round_bulk(from_lattice_({place, crossings[i].first}),
                                    from_lattice_({place, crossings[i + 1].first}), (1 - depth) * cell * span,
                                    span * span / 12, 0));
        }
    }

    /// Positions are relative to this point, so that a distant solid loses no precision.
    Vec3 center_;
    double min_volume_;
    /// In lattice space, the lines run along Z through the points with integer X and Y.
    Affine from_lattice_, to_lattice_;
    std::vector<std::vector<Crossing>> crossings_{std::size_t{lines_across} * lines_across};
    SolidMoments moments_;
};

Mesh solid_for(const Mesh& surface) {
    if (std::optional<Mesh> closed = closed_outward(surface)) return *std::move(closed);
    return convex_hull(compacted(surface).vertices).value_or(Mesh{});
}

}  // namespace

std::optional<Bulk> bulk_of(const Mesh& mesh) {
    const std::optional<Mesh> closed = closed_outward(mesh);
    if (!closed || !(closed->bounds().diagonal() > 0)) return std::nullopt;
    SolidUnion solid(closed->bounds());
    solid.add_mesh(*closed);
    return solid.finish();
}

std::optional<Bulk> bulk_of(std::span<const Shape> parts) {
    Aabb all;
    for (const Shape& part : parts) all.grow(bounds(part));
    if (!(all.diagonal() > 0)) return std::nullopt;
    SolidUnion solid(all);
    for (const Shape& part : parts) {
        match(
            part,
            [&](const Sphere& sphere) {
                solid.add_capsule({sphere.center, sphere.center, sphere.radius});
            },
            [&](const Capsule& capsule) { solid.add_capsule(capsule); },
            [&](const Cylinder& cylinder) { solid.add_cylinder(cylinder); },
            [&](const Box& box) { solid.add_mesh(surface_mesh(box)); },
            [&](const Hull& hull) { solid.add_mesh(hull.mesh()); },
            [&](const MeshShape& surface) { solid.add_mesh(solid_for(surface.mesh())); });
    }
    return solid.finish();
}

Bulk transformed(const Bulk& bulk, const Affine& affine) {
    return {bulk.volume * std::abs(determinant(affine.linear)), affine(bulk.center),
            affine.linear * bulk.spread * transpose(affine.linear)};
}

MassProperties MassProperties::of(const Bulk& bulk, double mass) {
    assert(mass > 0);
    const Mat3& spread = bulk.spread;
    return {mass, bulk.center, (Mat3(spread[0][0] + spread[1][1] + spread[2][2]) - spread) * mass};
}

std::pair<Quat, Vec3> MassProperties::principal() const {
    // A symmetric solid has no unique principal axes, and rounding would pick arbitrary ones.
    const Vec3 diagonal(inertia[0][0], inertia[1][1], inertia[2][2]);
    if (max_magnitude({inertia[0][1], inertia[0][2], inertia[1][2]}) <= 1e-9 * min_component(diagonal))
        return {no_rotation, diagonal};
    const Mat3 axes = principal_axes(inertia);
    const Mat3 turned = transpose(axes) * inertia * axes;
    return {normalize(quat_cast(axes)), {turned[0][0], turned[1][1], turned[2][2]}};
}

}  // namespace hitlab
