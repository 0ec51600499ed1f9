
#include "app/shell/panels.hpp"
#include "app/shell/viewport.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/view/hud/hud_painter.hpp"

namespace hitlab {
namespace {

bool order_field(const char* label, int& value, std::string_view tip) {
    return ui::integer(label, value, -limits::draw_order, limits::draw_order, tip, 0.1F);
}

/// Edits a queue number that is automatic until the user sets it.
bool queue_field(const char* by_hand, std::optional<int>& value, std::string_view tip) {
    bool is_set = value.has_value();
    if (ui::toggle(by_hand, is_set, tip)) {
        value = is_set ? std::optional(queue::transparent) : std::nullopt;
        return true;
    }
    return value && order_field("Queue", *value, tip);
}

bool edit_panel(Panel& panel) {
    bool changed =
        order_field("Depth", panel.depth, "The order among panels. A greater depth is drawn later, and so on top.");
    changed |= order_field("Sorting order", panel.sorting_order,
                           "It takes precedence over the queue. The 3D scene has order 0.");
    return queue_field("Start queue by hand", panel.start_queue,
                       "Otherwise it starts where the panel before it ends.") ||
           changed;
}

bool edit_effect(Effect& effect, const Hud& hud) {
    const auto names = [](const auto& items, std::vector<std::string> list) {
        for (const auto& item : items) list.push_back(item.name);
        return list;
    };
    bool changed = ui::pick("Panel", effect.panel, names(hud.panels, {}));
    if (changed) effect.widget.clear();
    if (const auto panel = std::ranges::find(hud.panels, effect.panel, &Panel::name); panel != hud.panels.end())
        changed |= ui::pick("Widget", effect.widget, names(panel->widgets, {""}), "The whole panel");
    ui::row_label("Attached");
    changed |= ui::choice(effect.attachment, {{"Front", "Right after its target."},
                                              {"Back", "Right before its target."},
                                              {"Equal", "In its target's own queue."}});
    if (effect.attachment == Attachment::equal)
        changed |= queue_field("Queue by hand", effect.queue, "Overrides the queue of its target.");
    return ui::toggle("Reverse Z", effect.reverse_z, "Draw its nearest Z level first.") || changed;
}

}  // namespace

void HudPanel::change(Context& context, const char* label, const std::function<void(Hud&)>& edit) {
    SceneNotes notes = context.document.notes();
    auto hud = std::make_shared<Hud>(*notes.hud);
    edit(*hud);
    notes.hud = std::move(hud);
    context.document.edit(label, std::move(notes));
}

void HudPanel::draw_row(Context& context, const Item& item, const std::string& name, bool hidden) {
    bool shown = !hidden;
    if (item.widget) ImGui::Indent(ui::px(16));
    if (ui::toggle("##shown", shown, "Shown")) {
        change(context, shown ? "Show" : "Hide", [&](Hud& hud) {
            (item.is_effect ? hud.effects[item.index].hidden
             : item.widget  ? hud.panels[item.index].widgets[*item.widget].hidden
                            : hud.panels[item.index].hidden) = !shown;
        });
    }
    ui::expose("Show " + name);
    ImGui::SameLine();
    if (ui::selectable(name, selected_ == item)) {
        selected_ = item;
        context.document.select({});
        wants_inspector = true;
    }
    if (item.widget) ImGui::Unindent(ui::px(16));
}

void HudPanel::draw(Context& context, Viewport& viewport) {
    assert(context.document.notes().hud);
    const HudPtr hud = context.document.notes().hud;
    bool makes_room = hud->makes_room;
    if (ui::toggle("Make room for effects", makes_room,
                   "Batches split, and later calls move up. Without that, an effect bleeds through the next panel."))
        change(context, "Toggle room for effects", [&](Hud& changed) { changed.makes_room = makes_room; });
    ui::toggle("Animate", viewport.animates, "Effects move while you use the window, and stop a few seconds later.");

    ui::heading("Effects");
    ImGui::PushID("effects");
    ui::visible_rows(hud->effects.size(), [&](std::size_t i) {
        draw_row(context, {true, i}, hud->effects[i].name, hud->effects[i].hidden);
    });
    ImGui::PopID();
    ui::heading("Panels");
    // The last panel comes first, as it does on screen.
    for (std::size_t p = hud->panels.size(); p-- > 0;) {
        const Panel& panel = hud->panels[p];
        ImGui::PushID(static_cast<int>(p));
        draw_row(context, {false, p}, panel.name, panel.hidden);
        ui::visible_rows(panel.widgets.size(), [&](std::size_t w) {
            draw_row(context, {false, p, w}, panel.widgets[w].name, panel.widgets[w].hidden);
        });
        ImGui::PopID();
    }
}

bool HudPanel::inspect(Context& context) {
    const HudPtr hud = context.document.notes().hud;
    if (!hud || context.document.active() != no_object) selected_.reset();
    if (!selected_) return false;
    const auto [is_effect, index, widget_index] = *selected_;
    if (is_effect) {
        Effect effect = hud->effects[index];
        ui::heading("Effect " + effect.name);
        if (edit_effect(effect, *hud))
            change(context, "Change effect", [&, at = index](Hud& changed) { changed.effects[at] = effect; });
        if (const std::vector<int> queues = order_hud(*hud).effects[index].queues; !queues.empty())
            ui::figure("Its queues", fmt::format("{} to {}", std::ranges::min(queues), std::ranges::max(queues)),
                       "One for each Z level; 2000 while its target is not drawn.");
    } else if (widget_index) {
        const Widget& widget = hud->panels[index].widgets[*widget_index];
        const WidgetMaterial& material = hud->materials[widget.material];
        ui::heading((material.shader == WidgetShader::text ? "Label " : "Sprite ") + widget.name);
        if (int depth = widget.depth;
            order_field("Depth", depth, "The order within its panel. Equal depths are ordered by material."))
            change(context, "Change depth", [&, at = index, which = *widget_index](Hud& changed) {
                changed.panels[at].widgets[which].depth = depth;
            });
        ui::figure("Material", material.name);
        ui::figure("Texture", material.shader == WidgetShader::text ? "the font"
                              : material.texture_file.empty()       ? "none"
                                                                    : path_text(material.texture_file.filename()));
    } else {
        Panel panel = hud->panels[index];
        ui::heading("Panel " + panel.name);
        if (edit_panel(panel))
            change(context, "Change panel", [&, at = index](Hud& changed) { changed.panels[at] = panel; });
    }
    return true;
}

}  // namespace hitlab
