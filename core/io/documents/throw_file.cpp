#include "core/io/documents/throw_file.hpp"

#include "core/io/documents/scene_notes.hpp"

namespace hitlab {

ThrowSetup read_throw(const JsonView& source) {
    const ThrowSetup defaults;
    const ThrowOptions& o = defaults.options;
    constexpr int max_points = ThrowOptions::max_points;
    const ThrowSetup setup{
        source["from"].vec3(defaults.from),
        source["direction"].vec3(defaults.direction),
        source["speed"].number(defaults.speed, 0),
        source["thrower_velocity"].vec3(defaults.carried),
        {source["gravity"].vec3(o.gravity), source["step"].number(o.step),
         source["points"].integer(o.points, 1, max_points), source["stride"].integer(o.stride, 1, max_points),
         source["radius"].number(o.radius), source["drag"].number(o.drag), source["wind"].vec3(o.wind),
         source["bounces"].integer(o.bounces, 0, max_points), source["bounciness"].number(o.restitution),
         source["friction"].number(o.friction), source["fuse"].number(o.fuse), read_layers(source["layers"])},
        source["blast_radius"].number(defaults.blast_radius, 0)};
    if (const Result<> valid = validate(setup.options); !valid) source.reject(valid.error().message);
    return setup;
}

Json throw_json(const ThrowSetup& setup) {
    const ThrowOptions& o = setup.options;
    return Json::object({{"from", setup.from},
                         {"direction", setup.direction},
                         {"speed", setup.speed},
                         {"thrower_velocity", setup.carried},
                         {"gravity", o.gravity},
                         {"step", o.step},
                         {"points", o.points},
                         {"stride", o.stride},
                         {"radius", o.radius},
                         {"drag", o.drag},
                         {"wind", o.wind},
                         {"bounces", o.bounces},
                         {"bounciness", o.restitution},
                         {"friction", o.friction},
                         {"fuse", o.fuse},
                         {"layers", layers_json(o.layers)},
                         {"blast_radius", setup.blast_radius}});
}

}  // namespace hitlab
