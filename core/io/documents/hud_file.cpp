#include "core/io/documents/scene_fields.hpp"

#include <map>
#include <tuple>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

constexpr std::array<std::string_view, 2> sprite_shader_names{"alpha", "additive"};
constexpr std::array<std::string_view, 3> attachment_names{"front", "back", "equal"};

int read_order(const JsonView& source) {
    return source.integer(0, -limits::draw_order, limits::draw_order);
}

std::optional<int> read_queue(const JsonView& source) {
    return source ? std::optional(read_order(source)) : std::nullopt;
}

class HudReader {
public:
    explicit HudReader(const Path& folder) : folder_(folder) {}

    Hud read(const JsonView& root) && {
        for (const JsonView& source : root["panels"].items()) hud_.panels.push_back(read_panel(source));
        for (const JsonView& source : root["effects"].items()) hud_.effects.push_back(read_effect(source));
        hud_.makes_room = root["make_room"].boolean(true);
        for (const std::string& warning : missing_target_warnings(hud_)) root["effects"].warn(warning);
        return std::move(hud_);
    }

private:
    Panel read_panel(const JsonView& source) {
        Panel panel{source["name"].string("panel"),      read_order(source["depth"]),
                    read_order(source["sorting_order"]), read_queue(source["queue"]),
                    source["anchor"].vec2(Vec2(0.5)),    source["hidden"].boolean(false)};
        for (const JsonView& widget : source["widgets"].items()) panel.widgets.push_back(read_widget(widget));
        source.check_members(std::to_array<std::string_view>(
            {"name", "depth", "sorting_order", "queue", "anchor", "hidden", "widgets"}));
        return panel;
    }

    Widget read_widget(const JsonView& source) {
        source.check_members(std::to_array<std::string_view>({"name", "depth", "hidden", "position", "size", "color",
                                                              "material", "shader", "texture", "uv", "uv_size",
                                                              "radius", "text", "text_size", "centered"}));
        const Vec2 corner = source["position"].vec2(Vec2(0));
        const Vec2 uv = source["uv"].vec2(Vec2(0));
        return {read_order(source["depth"]),
                read_material(source),
                source["hidden"].boolean(false),
                source["name"].string(source["text"] ? "label" : "sprite"),
                {corner, corner + source["size"].vec2(Vec2(100))},
                source["color"].color(white),
                {uv, uv + source["uv_size"].vec2(Vec2(1))},
                static_cast<float>(source["radius"].number(0, 0)),
                source["text"].string(""),
                static_cast<float>(source["text_size"].number(12, 1, 200)),
                source["centered"].boolean(false)};
    }

    std::uint32_t read_material(const JsonView& source) {
        WidgetMaterial material{source["material"].string("default"),
                                source["text"]
                                    ? WidgetShader::text
                                    : static_cast<WidgetShader>(source["shader"].choice(sprite_shader_names, 0))};
        if (source["texture"]) {
            auto [known, is_new] = textures_.try_emplace(source["texture"].string());
            if (is_new) known->second = read_texture_file(source["texture"]);
            std::tie(material.texture_file, material.texture) = known->second;
        }
        const auto [entry, is_new] =
            materials_.try_emplace({material.name, material.shader, material.texture_file}, hud_.materials.size());
        if (is_new) hud_.materials.push_back(std::move(material));
        return entry->second;
    }

    [[nodiscard]] std::pair<Path, ImagePtr> read_texture_file(const JsonView& source) const {
        const Path path = full_path(resolve_reference(folder_, source.string()));
        auto image = read_image(path);
        if (!image) source.warn(image.error().message + "; its widgets get a plain colour");
        return {path, image ? std::make_shared<Image>(*std::move(image)) : nullptr};
    }

    Effect read_effect(const JsonView& source) {
        Effect effect{
            source["name"].string("effect"),      source["panel"].string(""),
            source["widget"].string(""),          static_cast<Attachment>(source["attach"].choice(attachment_names, 0)),
            read_queue(source["queue"]),          source["reverse_z"].boolean(false),
            source["hidden"].boolean(false),      source["offset"].vec2(Vec2(0)),
            source["size"].number(100, 0.01, 1e4)};
        for (const JsonView& layer : source["layers"].items()) effect.layers.push_back(read_layer(layer));
        source.check_members(std::to_array<std::string_view>(
            {"name", "panel", "widget", "attach", "queue", "reverse_z", "hidden", "offset", "size", "layers"}));
        return effect;
    }

    EffectLayer read_layer(const JsonView& source) {
        EffectLayer layer{.z = source["z"].number(0, -1000, 1000),
                          .color = source["color"].color(white),
                          .scale = source["scale"].number(1, 0, 1000),
                          .spin = source["spin"].number(0),
                          .additive = source["shader"].choice(sprite_shader_names, 0) == 1,
                          .depth_test = source["depth_test"].boolean(true)};
        if (source["depth_write"]) layer.depth_write = source["depth_write"].boolean(false);
        if (bool(source["particles"]) == bool(source["model"]))
            source.reject("a layer needs either a model or particles");
        if (const JsonView sparks = source["particles"]) {
            const Particles defaults;
            layer.particles = {sparks["count"].integer(defaults.count, 0, limits::particles),
                               sparks["lifetime"].number(defaults.lifetime, 0.01),
                               sparks["start_radius"].number(defaults.start_radius, 0),
                               sparks["speed"].number(defaults.speed),
                               sparks["gravity"].number(defaults.gravity),
                               sparks["size"].number(defaults.size, 0),
                               sparks["loops"].boolean(true)};
        } else if (source["model"]) {
            auto [known, is_new] = models_.try_emplace(source["model"].string());
            if (is_new) known->second = read_model_file(source["model"]);
            std::tie(layer.model, layer.asset) = known->second;
        }
        source.check_members(std::to_array<std::string_view>(
            {"z", "color", "model", "scale", "spin", "particles", "shader", "depth_test", "depth_write"}));
        return layer;
    }

    [[nodiscard]] std::pair<Path, AssetPtr> read_model_file(const JsonView& source) const {
        if (const AssetPtr shape = built_in_asset(lower_case(trim(source.string())))) return {shape->name(), shape};
        const Path path = full_path(resolve_reference(folder_, source.string()));
        auto model = read_model(path);
        if (!model) source.warn(model.error().message + "; the layer is not drawn");
        return {path, model ? std::make_shared<Asset>(AssetSource{path_text(path.stem()), path}, *std::move(model))
                            : nullptr};
    }

    const Path& folder_;
    Hud hud_;
    std::map<std::tuple<std::string, WidgetShader, Path>, std::uint32_t> materials_;
    std::map<std::string, std::pair<Path, ImagePtr>> textures_;
    std::map<std::string, std::pair<Path, AssetPtr>> models_;
};

/// Returns the double that has a float's shortest decimal digits, so that 0.1F is written as 0.1.
double as_written(float value) {
    return parse_number(fmt::format("{}", value)).value_or(0);
}

Json pair_json(const glm::vec2& value) {
    return Vec2(as_written(value.x), as_written(value.y));
}

Json widget_json(const Widget& widget, const WidgetMaterial& material, const Path& folder) {
    Json::Members members{{"name", widget.name},
                          {"depth", widget.depth},
                          {"position", pair_json(widget.rect.min)},
                          {"size", pair_json(widget.rect.size())},
                          {"color", widget.color},
                          {"material", material.name}};
    if (material.shader == WidgetShader::text) {
        members.insert(
            members.end(),
            {{"text", widget.text}, {"text_size", as_written(widget.text_size)}, {"centered", widget.centered}});
    } else {
        members.insert(members.end(), {{"shader", sprite_shader_names[static_cast<std::size_t>(material.shader)]},
                                       {"radius", as_written(widget.corner_radius)}});
    }
    if (!material.texture_file.empty()) {
        members.insert(members.end(), {{"texture", reference_to(material.texture_file, folder)},
                                       {"uv", pair_json(widget.uv.min)},
                                       {"uv_size", pair_json(widget.uv.size())}});
    }
    if (widget.hidden) members.emplace_back("hidden", true);
    return Json::object(members);
}

Json layer_json(const EffectLayer& layer, const Path& folder) {
    Json::Members members{{"z", layer.z},
                          {"color", layer.color},
                          {"shader", sprite_shader_names[layer.additive ? 1 : 0]},
                          {"depth_test", layer.depth_test}};
    if (layer.depth_write) members.emplace_back("depth_write", *layer.depth_write);
    if (const auto& sparks = layer.particles) {
        members.emplace_back("particles", Json::object({{"count", sparks->count},
                                                        {"lifetime", sparks->lifetime},
                                                        {"start_radius", sparks->start_radius},
                                                        {"speed", sparks->speed},
                                                        {"gravity", sparks->gravity},
                                                        {"size", sparks->size},
                                                        {"loops", sparks->loops}}));
    } else {
        members.insert(members.end(), {{"model", layer.model.has_root_directory() ? reference_to(layer.model, folder)
                                                                                  : layer.model.string()},
                                       {"scale", layer.scale},
                                       {"spin", layer.spin}});
    }
    return Json::object(members);
}

}  // namespace

HudPtr read_hud(const JsonView& root, const Path& folder) {
    Hud hud = HudReader(folder).read(root);
    return hud.panels.empty() && hud.effects.empty() ? nullptr : std::make_shared<Hud>(std::move(hud));
}

Json::Members hud_json(const Hud& hud, const Path& folder) {
    std::vector<Json> panels, effects;
    for (const Panel& panel : hud.panels) {
        std::vector<Json> widgets;
        for (const Widget& widget : panel.widgets)
            widgets.push_back(widget_json(widget, hud.materials[widget.material], folder));
        panels.push_back(Json::object({{"name", panel.name},
                                       {"depth", panel.depth},
                                       {"sorting_order", panel.sorting_order},
                                       {"queue", panel.start_queue},
                                       {"anchor", pair_json(panel.anchor)},
                                       {"hidden", panel.hidden},
                                       {"widgets", Json::list(widgets)}}));
    }
    for (const Effect& effect : hud.effects) {
        std::vector<Json> layers;
        for (const EffectLayer& layer : effect.layers) layers.push_back(layer_json(layer, folder));
        effects.push_back(Json::object({{"name", effect.name},
                                        {"panel", effect.panel},
                                        {"widget", effect.widget},
                                        {"attach", attachment_names[static_cast<std::size_t>(effect.attachment)]},
                                        {"queue", effect.queue},
                                        {"reverse_z", effect.reverse_z},
                                        {"hidden", effect.hidden},
                                        {"offset", pair_json(effect.offset)},
                                        {"size", effect.size},
                                        {"layers", Json::list(layers)}}));
    }
    return {{"make_room", hud.makes_room}, {"panels", Json::list(panels)}, {"effects", Json::list(effects)}};
}

}  // namespace hitlab
