#include "core/view/hud/hud_painter.hpp"

#include <numeric>

#include "core/base/profiler.hpp"
#include "core/view/draw/draw_list.hpp"

namespace hitlab {
namespace {

template <class Item, class Key>
std::vector<std::uint32_t> indices_by(const std::vector<Item>& items, const Key& key) {
    std::vector<std::uint32_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return std::invoke(key, items[index]); });
    return order;
}

std::string_view material_difference(const WidgetMaterial& a, const WidgetMaterial& b) {
    return a.shader != b.shader               ? "different shader"
           : a.texture_file != b.texture_file ? "different texture"
                                              : "different material";
}

/// Returns the values of an effect's Z levels, in drawing order.
std::vector<double> z_levels(const Effect& effect) {
    std::vector<double> levels;
    for (const EffectLayer& layer : effect.layers) levels.push_back(layer.z);
    std::ranges::sort(levels);
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    if (effect.reverse_z) std::ranges::reverse(levels);
    return levels;
}

struct SortedWidget {
    std::uint64_t key;
    std::uint32_t index, material;
};

/// A stable radix sort, which skips the bytes in which all keys agree. Depths and materials span few bytes.
void sort_by_key(std::vector<SortedWidget>& widgets) {
    std::uint64_t differing = 0;
    for (const SortedWidget& widget : widgets) differing |= widget.key ^ widgets[0].key;
    std::vector<SortedWidget> sorted(widgets.size());
    for (int shift = 0; shift < 64; shift += 8) {
        if ((differing >> shift & 255) == 0) continue;
        std::array<std::uint32_t, 256> starts{};
        for (const SortedWidget& widget : widgets) ++starts[widget.key >> shift & 255];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const SortedWidget& widget : widgets) sorted[starts[widget.key >> shift & 255]++] = widget;
        widgets.swap(sorted);
    }
}

class HudOrderer {
public:
    explicit HudOrderer(const Hud& hud)
        : hud_(hud), material_ranks_(hud.materials.size()), attached_(hud.panels.size()) {
        const auto by_name = indices_by(
            hud.materials, [](const WidgetMaterial& m) { return std::tie(m.name, m.shader, m.texture_file); });
        for (std::uint32_t rank = 0; rank < by_name.size(); ++rank) material_ranks_[by_name[rank]] = rank;
    }

    HudOrder run() && {
        for (std::uint32_t effect = 0; effect < hud_.effects.size(); ++effect) attach_effect(effect);
        for (const std::uint32_t panel : indices_by(hud_.panels, &Panel::depth)) {
            if (!hud_.panels[panel].hidden) add_panel(panel);
        }
        return std::move(order_);
    }

private:
    /// An effect's place among a panel's sorted widgets.
    struct Slot {
        /// In one gap between widgets, effects come in this order.
        enum class Kind : std::uint8_t { equal_to_last, behind_panel, before_last, behind_next, before_panel };

        std::size_t gap;  ///< The number of widgets before the effect.
        Kind kind;
        std::uint32_t effect;

        auto operator<=>(const Slot&) const = default;
    };

    /// The end of a panel's queue numbers, and where that would be without any effects.
    struct PanelEnd {
        int actual, plain;
    };

    void attach_effect(std::uint32_t index) {
        const Effect& effect = hud_.effects[index];
        const auto [panel, widget, is_missing] = find_target(hud_, effect);
        EffectOrder& order = order_.effects.emplace_back(EffectOrder{panel, widget});
        if (effect.hidden || effect.layers.empty()) return;
        order.queues.assign(effect.layers.size(), Effect::fallback_queue);
        if (panel && !is_missing && !(widget && hud_.panels[*panel].widgets[*widget].hidden))
            attached_[*panel].push_back(index);
    }

    [[nodiscard]] std::vector<SortedWidget> sorted_widgets(const Panel& panel) const {
        std::vector<SortedWidget> widgets;
        widgets.reserve(panel.widgets.size());
        for (std::uint32_t i = 0; i < panel.widgets.size(); ++i) {
            const Widget& widget = panel.widgets[i];
            const std::uint64_t depth = static_cast<std::uint32_t>(widget.depth) ^ 0x8000'0000U;
            if (!widget.hidden) widgets.push_back({depth << 32 | material_ranks_[widget.material], i, widget.material});
        }
        sort_by_key(widgets);
        return widgets;
    }

    [[nodiscard]] std::vector<Slot> slots_in(std::uint32_t panel, const std::vector<SortedWidget>& widgets) const {
        std::vector<Slot> slots;
        for (const std::uint32_t effect : attached_[panel]) {
            using enum Slot::Kind;
            const std::optional<std::uint32_t> widget = order_.effects[effect].widget;
            const std::size_t at =
                widget ? std::ranges::find(widgets, *widget, &SortedWidget::index) - widgets.begin() : 0;
            switch (hud_.effects[effect].attachment) {
                case Attachment::front:
                    slots.push_back({widget ? at + 1 : widgets.size(), widget ? before_last : before_panel, effect});
                    break;
                case Attachment::back: slots.push_back({at, widget ? behind_next : behind_panel, effect}); break;
                case Attachment::equal:
                    slots.push_back({std::min(at + 1, widgets.size()), equal_to_last, effect});
                    break;
            }
        }
        std::ranges::sort(slots);
        return slots;
    }

    /// Returns a panel's first queue. An explicit start moves up only as far as needed to stay above the same panels.
    [[nodiscard]] PanelEnd start_of(const Panel& panel) const {
        if (!panel.start_queue) return highest_;
        PanelEnd start{*panel.start_queue, *panel.start_queue};
        for (const PanelEnd& end : ends_) {
            if (end.plain <= start.plain) start.actual = std::max(start.actual, end.actual);
        }
        return start;
    }

    /// Gives an effect its queue numbers. `call` is its target's queue. Returns true if it splits a batch.
    bool place_effect(const Slot& slot, int call, int& next) {
        const Effect& effect = hud_.effects[slot.effect];
        const std::vector<double> levels = z_levels(effect);
        const auto count = static_cast<int>(levels.size());
        const bool is_equal = effect.attachment == Attachment::equal;
        const int first = is_equal                                 ? effect.queue.value_or(call)
                          : hud_.makes_room                        ? next
                          : effect.attachment == Attachment::front ? call + 1
                                                                   : call - count;
        EffectOrder& order = order_.effects[slot.effect];
        order.sorting_order = hud_.panels[*order.panel].sorting_order;
        for (std::size_t i = 0; i < effect.layers.size(); ++i)
            order.queues[i] = first + static_cast<int>(std::ranges::find(levels, effect.layers[i].z) - levels.begin());
        if (hud_.makes_room && !(is_equal && effect.queue)) next = std::max(next, first + count);
        return hud_.makes_room && !is_equal;
    }

    void add_panel(std::uint32_t panel) {
        const std::vector<SortedWidget> widgets = sorted_widgets(hud_.panels[panel]);
        const std::vector<Slot> slots = slots_in(panel, widgets);
        PanelEnd next = start_of(hud_.panels[panel]);
        int call = next.actual;
        auto slot = slots.begin();
        for (std::size_t gap = 0;; ++gap) {
            const bool changes =
                gap == 0 || (gap < widgets.size() && widgets[gap].material != widgets[gap - 1].material);
            bool splits = false;
            for (; slot != slots.end() && slot->gap == gap; ++slot)
                splits |= place_effect(*slot, slot->kind == Slot::Kind::behind_next && changes ? next.actual : call,
                                       next.actual);
            if (gap == widgets.size()) break;
            if (changes || splits) {
                call = next.actual++;
                next.plain += static_cast<int>(changes);
                const std::string_view reason = gap == 0 ? "another panel"
                                                : !changes
                                                    ? "an effect comes between"
                                                    : material_difference(hud_.materials[widgets[gap - 1].material],
                                                                          hud_.materials[widgets[gap].material]);
                order_.batches.push_back({panel, static_cast<std::uint32_t>(order_.widgets.size()), 0, call, reason});
            }
            ++order_.batches.back().count;
            order_.widgets.push_back(widgets[gap].index);
        }
        if (widgets.empty() && slots.empty()) return;
        ends_.push_back(next);
        highest_ = {std::max(highest_.actual, next.actual), std::max(highest_.plain, next.plain)};
    }

    const Hud& hud_;
    std::vector<std::uint32_t> material_ranks_;
    /// For each panel, the effects whose targets in it are drawn.
    std::vector<std::vector<std::uint32_t>> attached_;
    std::vector<PanelEnd> ends_;
    PanelEnd highest_{queue::transparent, queue::transparent};
    HudOrder order_;
};

}  // namespace

HudOrder order_hud(const Hud& hud) {
    const ProfileScope scope("Order widgets");
    return HudOrderer(hud).run();
}

}  // namespace hitlab
