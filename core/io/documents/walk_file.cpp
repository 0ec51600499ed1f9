#include "core/io/documents/walk_file.hpp"

#include "core/io/documents/throw_file.hpp"

namespace hitlab {

WalkSetup read_walk(const JsonView& source) {
    WalkSetup setup;
    PlayerCapsule& player = setup.player;
    player.radius = source["radius"].number(player.radius);
    player.height = source["height"].number(player.height);
    player.step = source["step"].number(player.step);
    player.slope = source["slope"].number(player.slope);
    if (source["layers"]) player.layers = read_layers(source["layers"]);
    if (const Result<> sound = player.check(); !sound) source.reject(sound.error().message);
    if (source["from"]) setup.start = source["from"].vec3();
    for (const JsonView& meant : source["meant"].items())
        setup.ignored.push_back(
            {static_cast<FindingKind>(meant["kind"].choice(finding_kind_names)), meant["point"].vec3()});
    return setup;
}

Json walk_json(const WalkSetup& setup) {
    const PlayerCapsule& player = setup.player;
    Json::Members members{
        {"radius", player.radius}, {"height", player.height}, {"step", player.step}, {"slope", player.slope}};
    if (player.layers != all_layers) members.emplace_back("layers", layers_json(player.layers));
    if (setup.start) members.emplace_back("from", *setup.start);
    std::vector<Json> meant;
    for (const auto& [kind, point] : setup.ignored)
        meant.push_back(Json::object({{"kind", finding_kind_names[static_cast<std::size_t>(kind)]}, {"point", point}}));
    if (!meant.empty()) members.emplace_back("meant", Json::list(meant));
    return Json::object(members);
}

}  // namespace hitlab
