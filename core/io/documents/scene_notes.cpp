#include "core/base/limits.hpp"
#include "core/io/documents/scene_fields.hpp"

namespace hitlab {
namespace {

constexpr std::array<std::string_view, 6> query_names{"first", "all", "any", "overlap", "closest", "penetration"};

QueryRequest read_cast(const JsonView& cast) {
    return {static_cast<QueryKind>(cast["query"].choice(query_names, 0)),
            {cast["origin"].vec3(), cast["direction"].vec3(), cast["max"].number(infinity, 0, infinity)},
            cast["radius"].number(0, 0, limits::coordinate),
            {read_layers(cast["layers"]), cast["backfaces"].boolean(false),
             cast["from_inside"].boolean(false) ? StartInside::report : StartInside::skip}};
}

/// A capsule has a `height`, a box a `size`, and a sphere neither.
QueryRequest read_shape_cast(const JsonView& cast) {
    QueryRequest request = read_cast(cast);
    if (cast["size"]) {
        request.shape = QueryShape::box(cast["size"].vec3(), cast["rotation"].rotation());
        if (min_component(request.shape->half) < 0) cast["size"].reject("it must not be negative");
    } else if (cast["height"]) {
        const double height = cast["height"].number({}, 2 * request.radius, limits::coordinate);
        request.shape = QueryShape::capsule(std::exchange(request.radius, 0), height, cast["rotation"].rotation());
    }
    return request;
}

Json cast_json(const QueryRequest& cast) {
    const QueryShape shape = cast.swept();
    Json::Members members{{"query", query_names[static_cast<std::size_t>(cast.kind)]},
                          {"origin", cast.ray.origin},
                          {"direction", cast.ray.direction},
                          {"max", cast.ray.max_distance},
                          {"radius", shape.radius},
                          {"backfaces", cast.options.backfaces},
                          {"from_inside", cast.options.inside == StartInside::report},
                          {"layers", layers_json(cast.options.layers)}};
    if (cast.shape) {
        if (shape.is_round()) members.emplace_back("height", 2 * (shape.half.y + shape.radius));
        if (!shape.is_round()) members.emplace_back("size", shape.half * 2.0);
        members.emplace_back("rotation", quat_cast(shape.axes));
    }
    return Json::object(members);
}

/// The numbers of a player that are written only if they differ from the default.
constexpr std::array<std::pair<const char*, double PlayerCapsule::*>, 4> player_motion{
    {{"jump", &PlayerCapsule::jump},
     {"speed", &PlayerCapsule::speed},
     {"gravity", &PlayerCapsule::gravity},
     {"crouch", &PlayerCapsule::crouch}}};

WalkSetup read_walk(const JsonView& source) {
    WalkSetup setup;
    PlayerCapsule& player = setup.player;
    player.radius = source["radius"].number(player.radius);
    player.height = source["height"].number(player.height);
    player.step = source["step"].number(player.step);
    player.slope = source["slope"].number(player.slope);
    if (source["layers"]) player.layers = read_layers(source["layers"]);
    for (const auto& [key, number] : player_motion) player.*number = source[key].number(player.*number);
    player.steps_up = source["steps_up"].boolean(player.steps_up);
    if (const Result<> valid = player.check(); !valid) source.reject(valid.error().message);
    if (source["from"]) setup.start = source["from"].vec3();
    for (const JsonView& ignored : source["meant"].items())
        setup.ignored.push_back(
            {static_cast<FindingKind>(ignored["kind"].choice(finding_kind_names)), ignored["point"].vec3()});
    for (const JsonView& written : source["meant_rules"].items()) {
        IgnoreRule& rule = setup.rules.emplace_back();
        if (written["kind"]) rule.kind = static_cast<FindingKind>(written["kind"].choice(finding_kind_names));
        rule.name = written["name"].string(rule.name);
        if (written["layer"]) rule.layer = written["layer"].integer({}, 0, layer_count - 1);
    }
    if (const JsonView region = source["region"]) setup.region = {region["min"].vec3(), region["max"].vec3()};
    return setup;
}

Json walk_json(const WalkSetup& setup) {
    const PlayerCapsule& player = setup.player;
    Json::Members members{
        {"radius", player.radius}, {"height", player.height}, {"step", player.step}, {"slope", player.slope}};
    if (player.layers != all_layers) members.emplace_back("layers", layers_json(player.layers));
    for (const auto& [key, number] : player_motion) {
        if (player.*number != PlayerCapsule().*number) members.emplace_back(key, player.*number);
    }
    if (!player.steps_up) members.emplace_back("steps_up", false);
    if (setup.region)
        members.emplace_back("region", Json::object({{"min", (*setup.region)[0]}, {"max", (*setup.region)[1]}}));
    if (setup.start) members.emplace_back("from", *setup.start);
    std::vector<Json> ignored;
    for (const auto& [kind, point] : setup.ignored)
        ignored.push_back(
            Json::object({{"kind", finding_kind_names[static_cast<std::size_t>(kind)]}, {"point", point}}));
    if (!ignored.empty()) members.emplace_back("meant", Json::list(ignored));
    std::vector<Json> rules;
    for (const IgnoreRule& rule : setup.rules) {
        Json::Members conditions{{"name", rule.name}};
        if (rule.kind) conditions.emplace_back("kind", finding_kind_names[static_cast<std::size_t>(*rule.kind)]);
        if (rule.layer) conditions.emplace_back("layer", *rule.layer);
        rules.push_back(Json::object(conditions));
    }
    if (!rules.empty()) members.emplace_back("meant_rules", Json::list(rules));
    return Json::object(members);
}

template <class T, class Write>
void add_list(Json::Members& members, const char* key, const std::vector<T>& items, const Write& write) {
    std::vector<Json> list;
    std::ranges::transform(items, std::back_inserter(list), write);
    if (!list.empty()) members.emplace_back(key, Json::list(list));
}

}  // namespace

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

SceneNotes read_notes(const JsonView& root) {
    SceneNotes notes{.hint = root["hint"].string(""), .tool = root["tool"].string("")};
    if (root["throw"]) notes.throw_setup = read_throw(root["throw"]);
    for (const JsonView& setup : root["pinned_throws"].items()) notes.pinned_throws.push_back(read_throw(setup));
    for (const JsonView& name : root["layer_names"].items()) notes.layer_names.push_back(name.string());
    if (std::ssize(notes.layer_names) > layer_count)
        root["layer_names"].warn(fmt::format("there are {} layers, so the names after that are not used", layer_count));
    for (const JsonView& cast : root["pinned_casts"].items()) notes.pinned_casts.push_back(read_cast(cast));
    for (const JsonView& cast : root["pinned_shapes"].items()) notes.pinned_casts.push_back(read_shape_cast(cast));
    if (root["walk"]) notes.walk = read_walk(root["walk"]);
    return notes;
}

Json::Members notes_json(const SceneNotes& notes) {
    Json::Members members;
    if (!notes.hint.empty()) members.emplace_back("hint", notes.hint);
    if (!notes.layer_names.empty()) members.emplace_back("layer_names", Json::array(notes.layer_names));
    if (!notes.tool.empty()) members.emplace_back("tool", notes.tool);
    // Shape casts have their own list, which 0.1 keeps as an unknown field. It would misread them as sphere casts.
    std::vector<QueryRequest> shapes, others;
    std::ranges::partition_copy(
        notes.pinned_casts, std::back_inserter(shapes), std::back_inserter(others),
        [](const QueryRequest& cast) { return cast.shape || cast.kind == QueryKind::penetration; });
    add_list(members, "pinned_casts", others, cast_json);
    add_list(members, "pinned_shapes", shapes, cast_json);
    if (notes.walk != WalkSetup{}) members.emplace_back("walk", walk_json(notes.walk));
    if (notes.throw_setup) members.emplace_back("throw", throw_json(*notes.throw_setup));
    add_list(members, "pinned_throws", notes.pinned_throws, throw_json);
    return members;
}

Json::Members default_notes_json() {
    Json::Members members{{"hint", ""}, {"tool", ""}, {"walk", walk_json({})}, {"make_room", true}};
    for (const char* list : {"layer_names", "pinned_casts", "pinned_shapes", "pinned_throws", "panels", "effects"})
        members.emplace_back(list, Json::list({}));
    return members;
}

ThrowSetup read_throw(const JsonView& source) {
    const ThrowSetup defaults;
    const ThrowOptions& o = defaults.options;
    constexpr int max_points = ThrowOptions::max_points;
    ThrowSetup setup{
        source["from"].vec3(defaults.from),
        source["direction"].vec3(defaults.direction),
        source["speed"].number(defaults.speed, 0),
        source["thrower_velocity"].vec3(defaults.carried),
        {source["gravity"].vec3(o.gravity), source["step"].number(o.step),
         source["points"].integer(o.points, 1, max_points), source["stride"].integer(o.stride, 1, max_points),
         source["radius"].number(o.radius), source["drag"].number(o.drag), source["wind"].vec3(o.wind),
         source["bounces"].integer(o.bounces, 0, max_points), source["bounciness"].number(o.restitution),
         source["friction"].number(o.friction), source["fuse"].number(o.fuse), read_layers(source["layers"]),
         static_cast<ThrowPhysics>(source["physics"].choice(throw_physics_names, 0)), source["spin"].vec3(o.spin),
         source["spin_drag"].number(o.spin_drag), source["jolt"].boolean(o.has_jolt)},
        source["blast_radius"].number(defaults.blast_radius, 0)};
    if (source["land"]) setup.goal = {source["land"].vec3(), source["within"].number(1, 0, limits::coordinate)};
    if (const Result<> valid = validate(setup.options); !valid) source.reject(valid.error().message);
    return setup;
}

Json throw_json(const ThrowSetup& setup) {
    const ThrowOptions& o = setup.options;
    Json::Members members{{"from", setup.from},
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
                          {"blast_radius", setup.blast_radius}};
    if (o.physics != ThrowPhysics::simple) {
        members.insert(members.end(), {{"physics", throw_physics_names[static_cast<std::size_t>(o.physics)]},
                                       {"spin", o.spin},
                                       {"spin_drag", o.spin_drag}});
    }
    if (!o.has_jolt) members.emplace_back("jolt", false);
    if (setup.goal) members.insert(members.end(), {{"land", setup.goal->center}, {"within", setup.goal->radius}});
    return Json::object(members);
}

}  // namespace hitlab
