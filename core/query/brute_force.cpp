#include "core/query/brute_force.hpp"

#include "core/collider/placed.hpp"
#include "core/geometry/entry.hpp"
#include "core/geometry/triangle_cast.hpp"

namespace hitlab {
namespace {

/// Tests whether a ray with a unit direction hits a shape.
struct PlainRayTest {
    Ray ray;
    Sides sides;

    [[nodiscard]] bool reaches(double distance) const { return distance >= 0 && distance <= ray.max_distance; }
    [[nodiscard]] bool reaches(const std::optional<Touch>& touch) const { return touch && reaches(touch->distance); }

    bool operator()(std::monostate /*nothing*/) const { return false; }
    bool operator()(const Sphere& sphere) const { return reaches(entry(sphere, ray.origin, ray.direction, 0)); }
    bool operator()(const Capsule& capsule) const { return reaches(entry(capsule, ray.origin, ray.direction, 0)); }
    bool operator()(const Box& box) const { return reaches(ray_entry(box, ray.origin, ray.direction, 0)); }
    bool operator()(const PlacedHull& hull) const {
        if (hull.cylinder) return reaches(entry(PlacedCylinder{hull}, ray.origin, ray.direction, 0, 0));
        return PlainRayTest{ray, Sides::front}(hull.surface);
    }

    bool operator()(const PlacedMesh& placed) const {
        const ShearedRay local(placed.space.point(ray.origin), placed.space.to_local * ray.direction, 0);
        const Mesh& mesh = placed.tree->mesh();
        // Continue after a hit, as a search for the nearest one has to.
        return std::ranges::count_if(mesh.triangles, [&](const Triangle& t) {
                   return reaches(
                       local.hit(mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]], sides).value_or(-1));
               }) > 0;
    }

    bool operator()(const PlacedCompound& compound) const {
        const PlainRayTest inner{
            {compound.space.point(ray.origin), compound.space.to_local * ray.direction / compound.stretch,
             ray.max_distance * compound.stretch},
            sides};
        return std::ranges::count_if(compound.tree->parts,
                                     [&](const PlacedPart& part) { return std::visit(inner, part); }) > 0;
    }
};

}  // namespace

void hit_by_brute_force(const World& world, const Ray& ray, const QueryOptions& options, std::vector<ObjectId>& hits) {
    hits.clear();
    const PlainRayTest test{{ray.origin, normalize(ray.direction), ray.max_distance},
                            options.backfaces ? Sides::both : Sides::front};
    if (!is_finite(ray.origin + test.ray.direction) || !(ray.max_distance > 0)) return;
    for (ObjectId id = 0; id < world.id_limit(); ++id) {
        if (world.is_in(id, options.layers) && std::visit(test, world.placed(id))) hits.push_back(id);
    }
}

}  // namespace hitlab
