#include "app/shell/view_bar.hpp"

#include "app/shell/window.hpp"
#include "app/tools/fit/collider_picker.hpp"
#include "core/geometry/plane.hpp"
#include "core/view/paint/axis_widget.hpp"

namespace hitlab {
namespace {

std::vector<Action> camera_actions(Context& context) {
    Camera& camera = context.camera();
    const auto side = [&](const Vec3& back, const char* shortcut, KeyPress key) {
        Camera there = camera;
        there.view_from(back);
        const std::string name = view_name(there);
        return Action{name + " view",           shortcut, key, [&camera, back] { camera.view_from(back); }, true,
                      name == view_name(camera)};
    };
    const auto perspective = [&camera] {
        // A perspective camera that looks straight down has no sense of up to orbit by.
        if (camera.is_axis_view()) return camera.orbit({0, 0});
        camera.is_orthographic = !camera.is_orthographic;
    };
    return {side({0, 1, 0}, "Numpad 7", {keys::keypad(7)}),
            side({0, 0, 1}, "Numpad 1", {keys::keypad(1)}),
            side({1, 0, 0}, "Numpad 3", {keys::keypad(3)}),
            side({0, -1, 0}, "Ctrl+Numpad 7", {keys::keypad(7), true}),
            side({0, 0, -1}, "Ctrl+Numpad 1", {keys::keypad(1), true}),
            side({-1, 0, 0}, "Ctrl+Numpad 3", {keys::keypad(3), true}),
            {},
            {camera.is_orthographic ? "Perspective view" : "Orthographic view",
             "Numpad 5",
             {keys::keypad(5)},
             perspective}};
}

std::vector<Action> cut_actions(Context& context) {
    Viewpoint& viewpoint = context.viewpoint;
    const Stage& stage = context.stage();
    std::optional<Plane>& section = viewpoint.section;
    const auto across = [&](const char* label, const Vec3& direction) {
        return Action{.label = label,
                      .run = [&viewpoint, &stage, direction] { viewpoint.cut_across(stage, direction); }};
    };
    const bool is_roof = section && section->normal == upward;
    return {{"Cut the roof off",
             "Alt+R",
             {'r', false, false, true},
             [&, is_roof] { is_roof ? section.reset() : viewpoint.cut_roof(stage); },
             true,
             is_roof},
            across("Section across X", {1, 0, 0}),
            across("Section across Z", {0, 0, 1}),
            across("Section facing the view", viewpoint.camera.axes()[2]),
            {},
            {.label = "Keep the other side",
             .run = [&section] { section = section.value_or(Plane()).flipped(); },
             .enabled = section.has_value()},
            {.label = "No cut", .run = [&section] { section.reset(); }, .enabled = section.has_value()}};
}

std::vector<Action> collider_style_actions(ColliderStyle& style) {
    const auto item = [&](const char* label, ColliderStyle value) {
        return Action{.label = label, .run = [&style, value] { style = value; }, .checked = style == value};
    };
    return {item("Hide colliders", ColliderStyle::off), item("Draw their edges", ColliderStyle::wireframe),
            item("Draw their edges and tint their faces", ColliderStyle::shells)};
}

Action isolate_action(Context& context) {
    const bool is_on = context.stage().is_isolating();
    return {"Isolate the selection",
            "/",
            {'/'},
            [&context] { context.viewpoint.toggle_isolation(context.document); },
            is_on || context.document.active() != no_object,
            is_on};
}

Action tint_action(Viewpoint& viewpoint, const char* label, const char* shortcut, KeyPress key, Viewpoint::Tint tint) {
    const bool is_on = viewpoint.tint == tint;
    return {label, shortcut, key, [&viewpoint, is_on, tint] { viewpoint.tint = is_on ? Viewpoint::Tint::none : tint; },
            true,  is_on};
}

Action gaps_action(Viewpoint& viewpoint) {
    return tint_action(viewpoint, "Gaps between colliders and models", "Alt+G", {'g', false, false, true},
                       Viewpoint::Tint::gaps);
}

Action x_ray_action(Viewpoint& viewpoint) {
    return Action::toggle("X-ray", "Alt+Z", {'z', false, false, true}, viewpoint.x_ray);
}

/// Goes on in the same row if a control of this many points fits there. Returns its width in ImGui's units.
float make_room(double points) {
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
    if (ImGui::GetItemRectMax().x + ui::px(points + 4) <= right) ImGui::SameLine(0, ui::px(4));
    return ui::px(points);
}

void action_button(const Action& action, const char* label, double points, std::string_view tip) {
    const ui::Emphasis emphasis = action.checked ? ui::Emphasis::chosen : ui::enabled_if(action.enabled);
    if (ui::button(label, fmt::format("{} {}", tip, action.shortcut), emphasis, make_room(points))) action.run();
}

void section_slider(Plane& section, const Aabb& box) {
    const double middle = dot(box.center(), section.normal), half = dot(box.size() / 2.0, absolute(section.normal));
    // The slider shows the coordinate, whichever side is kept.
    const double sign = std::copysign(1.0, section.normal[largest_axis(absolute(section.normal))]);
    const double low = sign * middle - half, high = sign * middle + half;
    double shown = sign * section.offset;
    ImGui::SetNextItemWidth(make_room(190));
    // The grab is faint, since it passes under the number.
    for (const ImGuiCol part : {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
        ImGui::PushStyleColor(part, ImGui::GetColorU32(part, 0.45F));
    const bool moved = ImGui::SliderScalar("##cut", ImGuiDataType_Double, &shown, &low, &high,
                                           half < 1 ? "%.3f m" : "%.2f m", ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleColor(2);
    if (ui::finish_control("Cut at", "Drag to move the cut, or Ctrl-click and type.", moved) && std::isfinite(shown))
        section.offset = sign * std::clamp(shown, -1e15, 1e15);
}

}  // namespace

std::vector<Action> view_actions(Context& context, Settings& settings, Viewport& viewport) {
    Viewpoint& viewpoint = context.viewpoint;
    return {
        {"Frame selection", "F", {'f'}, [&] { viewpoint.frame_selection(context.document); }},
        {"Frame everything", "Home", {keys::home}, [&] { viewpoint.frame(context.stage().bounds()); }},
        {.label = "Look from", .submenu = camera_actions(context)},
        {.label = "Cut", .submenu = cut_actions(context)},
        isolate_action(context),
        {},
        x_ray_action(viewpoint),
        gaps_action(viewpoint),
        tint_action(viewpoint, "Cost of each pixel's ray", "C", {'c'}, Viewpoint::Tint::cost),
        {.label = "Colliders", .submenu = collider_style_actions(settings.colliders)},
        {},
        Action::toggle("Grid", "G", {'g'}, settings.grid),
        Action::toggle("Shadows", nullptr, {}, settings.shadows),
        Action::toggle("Ambient occlusion and creases", nullptr, {}, settings.occlusion),
        Action::toggle("Normals of the selection", "N", {'n'}, viewport.show_normals),
        Action::toggle("Timings", "T", {'t'}, settings.timings),
        Action::toggle("Size side panels by need", nullptr, {}, settings.panels_by_need),
    };
}

float draw_view_bar(Context& context, Settings& settings) {
    Viewpoint& viewpoint = context.viewpoint;
    if (ui::begin_drop_down("Look from", view_name(viewpoint.camera), false, "Look along an axis, without perspective.",
                            ui::px(116))) {
        draw_actions(camera_actions(context));
        ImGui::EndPopup();
    }
    if (ui::begin_drop_down("Cut", "Cut", viewpoint.section.has_value(),
                            "Look under a roof, or into a model. Clicks pass through what is cut away.",
                            make_room(58))) {
        draw_actions(cut_actions(context));
        ImGui::EndPopup();
    }
    if (std::optional<Plane>& section = viewpoint.section) section_slider(*section, viewpoint.section_bounds);
    if (context.scene().size() > 1 || context.stage().is_isolating())
        action_button(isolate_action(context), "Isolate", 62, "Show only the selection, until you press it again. Key");
    action_button(x_ray_action(viewpoint), "X-ray", 54, "See the colliders inside the models.");
    action_button(gaps_action(viewpoint), "Gaps", 52, "Tint where colliders and models differ, and by how much.");
    if (ui::begin_drop_down("Collider style", "Colliders", false,
                            "How colliders are drawn, and what their colours mean.", make_room(92))) {
        draw_actions(collider_style_actions(settings.colliders));
        ImGui::Separator();
        draw_shape_legend();
        ui::swatch(palette::trigger);
        ui::text("trigger, dashed", palette::muted);
        ui::text("A mesh collider shows only where it differs.", palette::muted);
        ImGui::EndPopup();
    }
    return ImGui::GetItemRectMax().y - ImGui::GetWindowPos().y + ui::px(4);
}

}  // namespace hitlab
