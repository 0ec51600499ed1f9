#include <cassert>

#include "core/fit/bounding.hpp"
#include "core/io/engines/conversion.hpp"

namespace hitlab::writers {
namespace {

/// Gives one part a volume, if it has almost none.
class Thickener {
public:
    /// `size` is the diagonal of the part's bounds, or of the collider's if the part is a point.
    explicit Thickener(double size) : size_(size), min_half_(0.0005 * size) { assert(size > 0); }

    [[nodiscard]] bool has_thickened() const { return has_thickened_; }
    [[nodiscard]] double thickness() const { return 2 * min_half_; }

    Shape apply(const Shape& part, bool meshes_too) {
        return match(
            part,
            [&](const Sphere& sphere) -> Shape {
                return Sphere{sphere.center, at_least(sphere.radius)};
            },
            [&](const Capsule& capsule) -> Shape {
                if (distance(capsule.a, capsule.b) < 1e-6 * size_) return Sphere{capsule.a, at_least(capsule.radius)};
                return Capsule{capsule.a, capsule.b, at_least(capsule.radius)};
            },
            [&](const Box& box) -> Shape {
                return Box{box.center, {at_least(box.half.x), at_least(box.half.y), at_least(box.half.z)}, box.axes};
            },
            [&](const Cylinder& cylinder) -> Shape {
                const Vec3 center = (cylinder.a + cylinder.b) / 2.0;
                const Vec3 half = normalize(cylinder.b - center) * at_least(distance(center, cylinder.b));
                const double radius = at_least(cylinder.radius);
                return has_thickened_ ? or_else(Hull::of({center - half, center + half, radius}), part) : part;
            },
            [&](const Hull& hull) -> Shape {
                const std::optional<Mesh> sheets = two_sheets(hull.mesh());
                return sheets ? or_else(Hull::around(sheets->vertices), MeshShape(*sheets)) : part;
            },
            [&](const MeshShape& surface) -> Shape {
                const std::optional<Mesh> sheets = meshes_too ? two_sheets(surface.mesh()) : std::nullopt;
                return sheets ? MeshShape(*sheets) : part;
            });
    }

private:
    static Shape or_else(const Result<Shape>& hull, const Shape& fallback) { return hull ? *hull : fallback; }

    /// Replaces a half extent only if it is below a hundredth of the minimum, so that shapes can be thin on purpose.
    double at_least(double half) {
        if (half >= min_half_ / 100) return half;
        has_thickened_ = true;
        return min_half_;
    }

    /// Returns two copies of a flat mesh, offset to either side and facing outwards, or nothing if it is not flat.
    std::optional<Mesh> two_sheets(const Mesh& mesh) {
        const Box slab = bounding_box(mesh.vertices, spread_axes(mesh.vertices));
        const double half = at_least(slab.half.z);
        if (!has_thickened_) return std::nullopt;
        Mesh sheets;
        for (const double side : {-1.0, 1.0}) sheets.append(mesh, {Mat3(1), slab.axes[2] * (side * half)});
        for (std::size_t t = 0; t < sheets.triangles.size(); ++t) {
            const bool faces_up = dot(area_normal(sheets.corners(t)), slab.axes[2]) > 0;
            if (faces_up != (t >= mesh.triangles.size())) std::swap(sheets.triangles[t][1], sheets.triangles[t][2]);
        }
        return sheets;
    }

    double size_;
    double min_half_;
    bool has_thickened_ = false;
};

}  // namespace

std::vector<Shape> with_volume(std::span<const Shape> parts, bool meshes_too, std::vector<std::string>& notes) {
    Aabb all;
    for (const Shape& part : parts) all.grow(bounds(part));
    const double whole_size = all.diagonal() > 0 ? all.diagonal() : 1;
    std::vector<Shape> result;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const double size = bounds(parts[i]).diagonal();
        Thickener thickener(size > 0 ? size : whole_size);
        result.push_back(thickener.apply(parts[i], meshes_too));
        if (thickener.has_thickened())
            notes.push_back(
                fmt::format("part {} has no volume, and was given a thickness of {:.3g}", i, thickener.thickness()));
    }
    return result;
}

}  // namespace hitlab::writers
