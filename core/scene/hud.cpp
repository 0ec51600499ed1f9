#include "core/scene/hud.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

template <class Item>
std::optional<std::uint32_t> index_named(const std::vector<Item>& items, const std::string& name) {
    const auto found = std::ranges::find(items, name, &Item::name);
    return found == items.end() ? std::nullopt : std::optional<std::uint32_t>(found - items.begin());
}

}  // namespace

EffectTarget find_target(const Hud& hud, const Effect& effect) {
    const std::optional<std::uint32_t> panel = index_named(hud.panels, effect.panel);
    if (!panel || effect.widget.empty()) return {panel, std::nullopt, !panel};
    const std::optional<std::uint32_t> widget = index_named(hud.panels[*panel].widgets, effect.widget);
    return {panel, widget, !widget};
}

std::vector<std::string> missing_target_warnings(const Hud& hud) {
    std::vector<std::string> warnings;
    for (const Effect& effect : hud.effects) {
        const EffectTarget target = find_target(hud, effect);
        if (!target.is_missing) continue;
        const std::string widget = target.panel ? fmt::format("widget \"{}\" in ", excerpt(effect.widget)) : "";
        warnings.push_back(fmt::format("effect \"{}\": there is no {}panel \"{}\", so it is drawn in queue {}",
                                       excerpt(effect.name), widget, excerpt(effect.panel), Effect::fallback_queue));
    }
    return warnings;
}

}  // namespace hitlab
