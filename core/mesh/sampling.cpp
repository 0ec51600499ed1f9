#include "core/mesh/sampling.hpp"

#include "core/base/random.hpp"

namespace hitlab {

// Each triangle gets points in proportion to its area, and the R2 low-discrepancy sequence places them within it.
std::vector<SurfaceSample> sample_surface(const Mesh& mesh, std::size_t count) {
    constexpr Vec2 stride(0.7548776662466927, 0.5698402909980532);
    const double per_area = static_cast<double>(count) / (2 * mesh.area());
    std::vector<SurfaceSample> points;
    Random random(1);
    Vec2 place(0.5);
    double owed = 0.5;
    for (const std::size_t i : random.shuffled(mesh.triangles.size())) {
        const Corners t = mesh.corners(i);
        const Vec3 normal = area_normal(t);
        for (owed += length(normal) * per_area; owed >= 1; owed -= 1) {
            place = fract(place + stride);
            const Vec2 within = place.x + place.y > 1 ? 1.0 - place : place;
            points.push_back({t[0] + (t[1] - t[0]) * within.x + (t[2] - t[0]) * within.y, normalize(normal), i});
        }
    }
    return points;
}

}  // namespace hitlab
