#include "core/io/scene_notes.hpp"

#include "core/base/limits.hpp"

namespace hitlab {
namespace {

constexpr std::array<std::string_view, 5> query_names{"first", "all", "any", "overlap", "closest"};

LayerMask read_layers(const JsonView& list) {
    if (!list) return default_layers;
    LayerMask mask = 0;
    for (const JsonView& layer : list.items()) mask |= 1U << layer.integer({}, 0, layer_count - 1);
    return mask;
}

void add_layers(Json::Members& members, LayerMask mask) {
    if (mask == default_layers) return;
    std::vector<int> layers;
    for (int layer = 0; layer < layer_count; ++layer) {
        if (mask >> layer & 1) layers.push_back(layer);
    }
    members.emplace_back("layers", Json::array(layers));
}

QueryRequest read_cast(const JsonView& cast) {
    return {static_cast<QueryKind>(cast["query"].choice(query_names, 0)),
            {cast["origin"].vec3(), cast["direction"].vec3(), cast["max"].number(infinity, 0, infinity)},
            cast["radius"].number(0, 0, limits::coordinate),
            {read_layers(cast["layers"]), cast["backfaces"].boolean(false),
             cast["from_inside"].boolean(false) ? StartInside::report : StartInside::skip}};
}

Json cast_json(const QueryRequest& cast) {
    Json::Members members{{"query", query_names[static_cast<std::size_t>(cast.kind)]},
                          {"origin", cast.ray.origin},
                          {"direction", cast.ray.direction},
                          {"max", cast.ray.max_distance},
                          {"radius", cast.radius},
                          {"backfaces", cast.options.backfaces},
                          {"from_inside", cast.options.inside == StartInside::report}};
    add_layers(members, cast.options.layers);
    return Json::object(members);
}

template <class T, class Write>
void add_list(Json::Members& members, const char* key, const std::vector<T>& items, const Write& write) {
    std::vector<Json> list;
    std::ranges::transform(items, std::back_inserter(list), write);
    if (!list.empty()) members.emplace_back(key, Json::list(list));
}

}  // namespace

SceneNotes read_notes(const JsonView& root) {
    SceneNotes notes{.hint = root["hint"].string("")};
    for (const JsonView& name : root["layer_names"].items()) notes.layer_names.push_back(name.string());
    for (const JsonView& cast : root["pinned_casts"].items()) notes.pinned_casts.push_back(read_cast(cast));
    return notes;
}

Json::Members notes_json(const SceneNotes& notes) {
    Json::Members members;
    if (!notes.hint.empty()) members.emplace_back("hint", notes.hint);
    if (!notes.layer_names.empty()) members.emplace_back("layer_names", Json::array(notes.layer_names));
    add_list(members, "pinned_casts", notes.pinned_casts, cast_json);
    return members;
}

}  // namespace hitlab
