#include "core/scene/spawner.hpp"

#include "core/base/limits.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

Vec3 spawn_offset(const SpawnOptions& options, int index, Random& random) {
    if (options.layout == SpawnLayout::ball) return random.in_ball(options.radius);
    if (options.layout == SpawnLayout::line) return {0, 0, options.spacing * (index + 1)};
    const int side = static_cast<int>(std::ceil(std::sqrt(options.count)));
    const int row = index / side;
    return (Vec3(index % side, 0, row) - Vec3(side - 1, 0, side - 1) / 2.0) * options.spacing;
}

}  // namespace

Result<std::vector<Object>> spawn(const SpawnOptions& options) {
    if (options.prefabs.empty()) return fail("choose at least one prefab to spawn");
    if (options.count < 1 || static_cast<std::size_t>(options.count) > limits::objects) {
        return fail("the count must be from 1 to {}, and is {}", with_commas(limits::objects), options.count);
    }
    for (const double size : {options.radius, options.spacing * options.count}) {
        if (!(size >= 0 && size <= limits::coordinate))
            return fail("the radius and the spacing must be 0 or more, and finite");
    }
    constexpr std::array colors{rgb(0x7fa8d9), rgb(0xe3a06b), rgb(0x8cc49a),
                                rgb(0xd98c9a), rgb(0xb39ddb), rgb(0xd9c97f)};
    std::vector<Object> prefabs;
    for (const AssetPtr& asset : options.prefabs) {
        prefabs.push_back(Object::of(asset));
        if (asset->is_built_in()) prefabs.back().color = colors[(prefabs.size() - 1) % colors.size()];
    }

    Random random(options.seed);
    std::vector<Object> objects;
    objects.reserve(options.count);
    for (int i = 0; i < options.count; ++i) {
        Object& object = objects.emplace_back(prefabs[random.index(prefabs.size())]);
        object.name = fmt::format("{}[{}]", object.name, i);
        object.transform.position = options.center + spawn_offset(options, i, random);
        const Quat rotation = random.rotation();
        if (options.random_rotation) object.transform.rotation = rotation;
    }
    return objects;
}

}  // namespace hitlab
