#include "core/io/models/model_file.hpp"
#include "core/query/query.hpp"

int main(int argc, char** argv) {
    using namespace hitlab;
    const Result<AssetPtr> model = load_asset(argc > 1 ? argv[1] : "model.obj");
    if (!model) {
        fmt::print(stderr, "{}\n", model.error().message);
        return 1;
    }
    World world;
    world.set(0, {(*model)->surface()});
    world.set(1, {make_collider({Sphere{Vec3(0), 0.5}}), Transform{.position = {0, 3, 0}}.affine()});

    std::vector<Hit> hits;
    raycast_all(world, {.origin = {0, 5, 0}, .direction = {0, -1, 0}}, hits);
    for (const Hit& hit : hits) fmt::print("object {} at {:.2f}\n", hit.object, hit.distance);
}
