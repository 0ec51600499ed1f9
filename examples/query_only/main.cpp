#include "core/query/query.hpp"

int main() {
    using namespace hitlab;
    // A game has its own triangles.
    const Mesh ramp{.vertices = {{-2, 0, 2}, {2, 0, 2}, {0, 2, -2}}, .triangles = {{0, 1, 2}}};
    World world;
    world.set(0, {make_collider({MeshShape(ramp)})});
    world.set(1, {make_collider({Sphere{Vec3(0), 0.5}}), Transform{.position = {0, 3, 0}}.affine()});

    std::vector<Hit> hits;
    raycast_all(world, {.origin = {0, 5, 0}, .direction = {0, -1, 0}}, hits);
    for (const Hit& hit : hits) fmt::print("object {} at {:.2f}\n", hit.object, hit.distance);
}
