#include "core/io/documents/scene_notes.hpp"

#include "core/base/limits.hpp"
#include "core/io/documents/throw_file.hpp"

namespace hitlab {
namespace {

constexpr std::array<std::string_view, 5> query_names{"first", "all", "any", "overlap", "closest"};

QueryRequest read_cast(const JsonView& cast) {
    return {static_cast<QueryKind>(cast["query"].choice(query_names, 0)),
            {cast["origin"].vec3(), cast["direction"].vec3(), cast["max"].number(infinity, 0, infinity)},
            cast["radius"].number(0, 0, limits::coordinate),
            {read_layers(cast["layers"]), cast["backfaces"].boolean(false),
             cast["from_inside"].boolean(false) ? StartInside::report : StartInside::skip}};
}

Json cast_json(const QueryRequest& cast) {
    return Json::object({{"query", query_names[static_cast<std::size_t>(cast.kind)]},
                         {"origin", cast.ray.origin},
                         {"direction", cast.ray.direction},
                         {"max", cast.ray.max_distance},
                         {"radius", cast.radius},
                         {"backfaces", cast.options.backfaces},
                         {"from_inside", cast.options.inside == StartInside::report},
                         {"layers", layers_json(cast.options.layers)}});
}

template <class T, class Write>
void add_list(Json::Members& members, const char* key, const std::vector<T>& items, const Write& write) {
    std::vector<Json> list;
    std::ranges::transform(items, std::back_inserter(list), write);
    if (!list.empty()) members.emplace_back(key, Json::list(list));
}

}  // namespace

SceneNotes read_notes(const JsonView& root) {
    SceneNotes notes{.hint = root["hint"].string(""), .tool = root["tool"].string("")};
    if (root["throw"]) notes.throw_setup = read_throw(root["throw"]);
    for (const JsonView& setup : root["pinned_throws"].items()) notes.pinned_throws.push_back(read_throw(setup));
    for (const JsonView& name : root["layer_names"].items()) notes.layer_names.push_back(name.string());
    if (std::ssize(notes.layer_names) > layer_count)
        root["layer_names"].warn(fmt::format("there are {} layers, so the names after that are not used", layer_count));
    for (const JsonView& cast : root["pinned_casts"].items()) notes.pinned_casts.push_back(read_cast(cast));
    return notes;
}

Json::Members notes_json(const SceneNotes& notes) {
    Json::Members members;
    if (!notes.hint.empty()) members.emplace_back("hint", notes.hint);
    if (!notes.layer_names.empty()) members.emplace_back("layer_names", Json::array(notes.layer_names));
    if (!notes.tool.empty()) members.emplace_back("tool", notes.tool);
    add_list(members, "pinned_casts", notes.pinned_casts, cast_json);
    if (notes.throw_setup) members.emplace_back("throw", throw_json(*notes.throw_setup));
    add_list(members, "pinned_throws", notes.pinned_throws, throw_json);
    return members;
}

}  // namespace hitlab
