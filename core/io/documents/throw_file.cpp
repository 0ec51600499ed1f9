#include "core/io/documents/throw_file.hpp"

#include "core/base/limits.hpp"
#include "core/io/csv.hpp"
#include "core/io/documents/throw_preview.hpp"

namespace hitlab {

LayerMask read_layers(const JsonView& list) {
    if (!list) return default_layers;
    LayerMask mask = 0;
    for (const JsonView& layer : list.items()) mask |= 1U << layer.integer({}, 0, layer_count - 1);
    return mask;
}

Json layers_json(LayerMask mask) {
    std::vector<int> layers;
    for (int layer = 0; layer < layer_count; ++layer) {
        if (mask >> layer & 1) layers.push_back(layer);
    }
    return mask == default_layers ? Json() : Json::array(layers);
}

ThrowSetup read_throw(const JsonView& source) {
    const ThrowSetup usual;
    const ThrowOptions& o = usual.options;
    constexpr int most = ThrowOptions::max_points;
    const ThrowSetup setup{
        source["from"].vec3(usual.from),
        source["direction"].vec3(usual.direction),
        source["speed"].number(usual.speed, 0),
        source["thrower_velocity"].vec3(usual.carried),
        {source["gravity"].vec3(o.gravity), source["step"].number(o.step), source["points"].integer(o.points, 1, most),
         source["stride"].integer(o.stride, 1, most), source["radius"].number(o.radius), source["drag"].number(o.drag),
         source["wind"].vec3(o.wind), source["bounces"].integer(o.bounces, 0, most),
         source["bounciness"].number(o.restitution), source["friction"].number(o.friction),
         source["fuse"].number(o.fuse), read_layers(source["layers"])},
        source["blast_radius"].number(usual.blast_radius, 0)};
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

std::string throw_csharp(const ThrowSetup& setup) {
    return throw_preview(PreviewLanguage::csharp, setup);
}

std::string ribbon_obj(const Ribbon& ribbon) {
    std::string text = "o ribbon\n";
    for (const Vec3& v : ribbon.mesh.vertices) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    for (const Vec2& uv : ribbon.uvs) text += fmt::format("vt {} {}\n", uv.x, uv.y);
    for (const auto& [a, b, c] : ribbon.mesh.triangles)
        text += fmt::format("f {0}/{0} {1}/{1} {2}/{2}\n", a + 1, b + 1, c + 1);
    return text;
}

std::string flight_csv(const Flight& flight) {
    std::string text = "time,x,y,z\n";
    for (std::size_t i = 0; i < flight.points.size(); ++i)
        text += fmt::format("{},{}\n", flight.times[i], csv_vector(flight.points[i]));
    return text;
}

}  // namespace hitlab
