#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/limits.hpp"

namespace hitlab {

std::vector<AssetPtr> SpawnerPanel::choose_prefabs(std::span<const AssetPtr> models) {
    std::vector<AssetPtr> offered;
    std::ranges::transform(built_in_names, std::back_inserter(offered), built_in_asset);
    offered.insert(offered.end(), models.begin(), models.end());

    if (ui::choice(at_random_, {{"One prefab", "Every object is the same."},
                                {"At random", "Each object is one of the chosen prefabs."}}) &&
        !at_random_) {
        chosen_.resize(std::min<std::size_t>(chosen_.size(), 1));
    }
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::packed(ui::bar_color));
    // The list leaves room for the seven rows below it.
    const float line = ImGui::GetTextLineHeightWithSpacing();
    const float room = ImGui::GetContentRegionAvail().y - 7 * ImGui::GetFrameHeightWithSpacing();
    ImGui::BeginChild("prefabs",
                      {0, std::clamp(room, 3 * line, line * static_cast<float>(offered.size()) + ui::px(14))}, true);
    std::vector<AssetPtr> prefabs;
    for (const AssetPtr& asset : offered) {
        const std::string key =
            asset->is_built_in() ? asset->name() : asset->source().path.string() + asset->source().node;
        const bool is_chosen = std::ranges::count(chosen_, key) > 0;
        if (is_chosen) prefabs.push_back(asset);
        ImGui::PushID(asset.get());
        ui::swatch(is_chosen ? palette::accent : ui::line_color);
        if (ui::selectable(asset->name(), is_chosen)) {
            if (!at_random_) chosen_.clear();
            if (std::erase(chosen_, key) == 0) chosen_.push_back(key);
        }
        ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return prefabs;
}

void SpawnerPanel::draw(Edits& edits, std::span<const AssetPtr> models) {
    SpawnOptions options = options_;
    const std::vector<AssetPtr> prefabs = choose_prefabs(models);
    ui::integer("Count", options_.count, 1, static_cast<int>(limits::objects), "Drag, or double-click to type.");
    int seed = static_cast<int>(options_.seed);
    if (ui::integer("Seed", seed, 0, 1'000'000'000, "The same seed gives the same scene.")) options_.seed = seed;
    ui::choice(
        options_.layout,
        {{"Ball", "At random inside a ball."}, {"Line", "In a row along Z."}, {"Grid", "In a horizontal square."}});
    if (options_.layout == SpawnLayout::ball) {
        ui::number("Ball radius", options_.radius, "m", {0, 1e9});
    } else {
        ui::number("Spacing", options_.spacing, "m", {0, 1e6});
    }
    ui::vector("Centre", options_.center, 0.1);
    ui::toggle("Random rotation", options_.random_rotation);
    if (ui::button("Spawn", "Add them to the scene, in a group called Spawned.", ui::Emphasis::chosen, -0.5F)) {
        options.prefabs = prefabs;
        edits.spawn(options);
    }
    ImGui::SameLine();
    if (ui::button("Clear", "Remove everything that was spawned.", ui::Emphasis::plain, -0.5F)) edits.clear_spawned();
}

}  // namespace hitlab
