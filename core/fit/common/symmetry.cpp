#include "core/fit/common/symmetry.hpp"

#include "core/fit/bounding.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {
namespace {

/// Returns the principal axes of the surface. Unlike those of its vertices, they do not depend on the triangulation.
Mat3 surface_axes(const Mesh& mesh, const Vec3& origin) {
    Mat3 moments(0);
    Vec3 mean(0);
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        Corners t = mesh.corners(i);
        for (Vec3& corner : t) corner -= origin;
        const double weight = length(area_normal(t));
        const Vec3 sum = t[0] + t[1] + t[2];
        moments +=
            (outerProduct(sum, sum) + outerProduct(t[0], t[0]) + outerProduct(t[1], t[1]) + outerProduct(t[2], t[2])) *
            (weight / 12);
        mean += sum * (weight / 3);
        area += weight;
    }
    return principal_axes((moments - outerProduct(mean, mean) / area) / area);
}

}  // namespace

std::optional<double> mirror_error(const DistanceTarget& model, const Mesh& surface, const Plane& mirror,
                                   const MirrorTolerance& tolerance) {
    const std::vector<SurfaceSample> samples = sample_surface(surface, 400);
    const auto count = static_cast<double>(samples.size());
    double sum = 0;
    for (const SurfaceSample& at : samples) sum += model.distance(mirror.mirrored(at.point), tolerance.cap);
    if (sum > tolerance.mean * count) return std::nullopt;
    if (tolerance.max < infinity) {
        std::vector<TaggedTriangle> image = tagged_triangles(surface);
        for (TaggedTriangle& triangle : image) {
            for (Vec3& corner : triangle.corners) corner = mirror.mirrored(corner);
        }
        const FarthestOptions options{.slack = 0.1 * tolerance.max, .above = tolerance.max, .enough = tolerance.max};
        if (farthest_from(model, image, options).distance > 0) return std::nullopt;
    }
    return sum / std::max(count, 1.0);
}

std::optional<Plane> find_mirror(const ColliderPtr& model) {
    assert(model && as_mesh(model->parts()[0]));
    const Mesh mesh = compacted(*as_mesh(model->parts()[0]));
    if (!(mesh.area() > 0)) return std::nullopt;
    const double size = model->bounds().diagonal();
    const DistanceTarget target(model);
    MirrorTolerance tolerance{.mean = 0.0035 * size, .cap = 0.075 * size};
    std::optional<Plane> best;
    for (const Mat3& axes : {Mat3(1), surface_axes(mesh, model->bounds().center()), bounding_box(mesh.vertices).axes}) {
        const Box box = bounding_box(mesh.vertices, axes);
        for (int axis = 0; axis < 3; ++axis) {
            // A sheet is trivially symmetric in its own plane.
            if (box.half[axis] < 0.005 * size) continue;
            const Plane mirror = Plane::through(box.center, axes[axis]);
            const std::optional<double> error = mirror_error(target, mesh, mirror, tolerance);
            if (!error) continue;
            best = mirror;
            // A later plane has to be clearly better.
            tolerance.mean = *error / 2 - 1e-4 * size;
        }
    }
    return best;
}

}  // namespace hitlab
