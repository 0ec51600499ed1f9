#include "app/shell/viewport.hpp"

#include "app/shell/window.hpp"
#include "app/ui/imgui_backend.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/profiler.hpp"
#include "core/scene/figure.hpp"
#include "core/view/paint/axis_widget.hpp"
#include "core/view/paint/overlays.hpp"

namespace hitlab {
namespace {

constexpr int left_button = 0, right_button = 1, middle_button = 2;
/// Effects animate for this long after input, which is enough to watch one play through.
constexpr double effect_seconds = 4;
/// Costly work waits until the picture has not changed for this long.
constexpr double rest_seconds = 0.25;

Vec2 to_vec2(const ImVec2& v) {
    return {v.x, v.y};
}

void draw_contacts(Sketch& sketch, std::span<const BodyContact> contacts) {
    for (const auto& [point, normal] : contacts.first(std::min<std::size_t>(contacts.size(), 4000))) {
        sketch.line(point, point + normal * (12 * sketch.view().point_size_at(point)), {palette::warning, 1.5});
        sketch.dot(point, {palette::hit, 5});
    }
    sketch.flush("Contacts");
}

void draw_active_skeleton(Sketch& sketch, const Document& document) {
    // The bones would hide a character whose radius on screen is smaller than this.
    constexpr double min_points = 60;
    const ObjectId id = document.active();
    const Stage& stage = document.stage();
    if (id == no_object || !stage.placements()[id].model || !rig_of(stage.scene()[id])) return;
    const Sphere& ball = stage.placements()[id].bounds;
    if (ball.radius < min_points * sketch.view().point_size_at(ball.center)) return;
    const Object& object = stage.scene()[id];
    draw_skeleton(sketch, *rig_of(object), nodes_of(*rig_of(object), stage.figure(id)), stage.world_transform(id));
}

}  // namespace

void Viewport::update(Context& context, Tool& tool, double scale) {
    const ProfileScope scope("Viewport");
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Vec2 size = max(to_vec2(ImGui::GetContentRegionAvail()), Vec2(1));
    const glm::ivec2 pixels(round(size * to_vec2(ImGui::GetIO().DisplayFramebufferScale)));
    ImGui::InvisibleButton(
        "viewport", {static_cast<float>(size.x), static_cast<float>(size.y)},
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    ui::expose("viewport");
    corner_ = to_vec2(corner);
    density_ = Vec2(pixels) / size;

    context.view = context.viewpoint.view(context.stage(), pixels, scale);
    context.viewpoint.aspect = context.view.aspect();
    read_pointer(context, to_vec2(corner), size);
    // While flying, W and E move the camera and are not shortcuts.
    context.is_flying = held_[right_button];
    if (context.is_flying) std::erase_if(context.keys, [](const KeyPress& press) { return press.key != ' '; });
    const ImGuiIO& io = ImGui::GetIO();
    const bool keys_are_taken = io.WantTextInput || io.KeyCtrl || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    context.steering = keys_are_taken ? Vec2(0) : Vec2(Window::flight_keys().x, -Window::flight_keys().z);
    if (use_axis_widget(context)) context.pointer = {context.pointer.pixel, context.pointer.ray};
    move_camera(context, tool.input(context));
    tool.place_camera(context);
    context.view = context.viewpoint.view(context.stage(), pixels, scale);

    render(context, compose(context, &tool));
    ImGui::SetCursorScreenPos(corner);
    ui::Backend::image(context.renderer.texture(), static_cast<float>(size.x), static_cast<float>(size.y));
}

void Viewport::read_pointer(Context& context, const Vec2& corner, const Vec2& size) {
    const ImGuiIO& io = ImGui::GetIO();
    Pointer& pointer = context.pointer;
    pointer = {.over = ImGui::IsItemHovered(), .shift = io.KeyShift, .control = io.KeyCtrl};
    if (ImGui::IsMousePosValid())
        pointer.pixel = to_framebuffer(to_vec2(io.MousePos) - corner + 0.5, size, context.view.size());
    pointer.ray = context.view.ray(pointer.pixel);

    std::array<bool, 3> clicked{};
    for (int button = 0; button < 3; ++button) {
        if (pointer.over && ImGui::IsMouseClicked(button)) {
            held_[button] = true;
            dragged_[button] = io.KeyAlt;
        }
        const double moved = distance(to_vec2(io.MousePos), to_vec2(io.MouseClickedPos[button]));
        dragged_[button] = dragged_[button] || (held_[button] && moved > ui::px(4));
        if (!ImGui::IsMouseDown(button)) clicked[button] = std::exchange(held_[button], false) && !dragged_[button];
    }
    if (held_[right_button] && Window::flight_keys() != Vec3(0)) dragged_[right_button] = true;
    pointer.pressed = pointer.over && ImGui::IsMouseClicked(left_button) && !io.KeyAlt;
    pointer.down = held_[left_button];
    pointer.clicked = clicked[left_button];
    pointer.right_clicked = clicked[right_button];
}

bool Viewport::use_axis_widget(Context& context) {
    const Pointer& pointer = context.pointer;
    for (const auto& [name, direction] :
         {std::pair("axis X", Vec3(1, 0, 0)), {"axis Y", upward}, {"axis Z", {0, 0, 1}}})
        ui::expose_at(name, corner_ + axis_widget_place(context.view, direction) / density_);
    const bool is_over = pointer.over && axis_widget_area(context.view).overlaps({pointer.pixel, pointer.pixel});
    // A drag that began elsewhere stays with its tool, and one that began here orbits.
    const bool has_mouse = pointer.pressed || !(pointer.down || pointer.clicked) ? is_over : holds_axis_widget_;
    holds_axis_widget_ = has_mouse;
    if (const std::optional<Vec3> knob =
            has_mouse && pointer.clicked ? axis_widget_knob(context.view, pointer.pixel) : std::nullopt) {
        Camera& camera = context.camera();
        camera.view_from(camera.is_axis_view() && camera.axes()[2] == *knob ? -*knob : *knob);
    }
    return has_mouse;
}

void Viewport::move_camera(Context& context, bool tool_has_mouse) const {
    const ImGuiIO& io = ImGui::GetIO();
    Camera& camera = context.camera();
    const Vec2 points = to_vec2(io.MouseDelta) / static_cast<double>(ui::px(1));
    const auto is_dragging = [&](int button) {
        return held_[button] && dragged_[button] && points != Vec2(0) && !ImGui::IsMouseClicked(button);
    };

    if (is_dragging(left_button) && !tool_has_mouse) camera.orbit(points * 0.007);
    if (is_dragging(right_button)) camera.look(points * 0.004);
    if (is_dragging(middle_button))
        camera.move(Vec3(-points.x, points.y, 0) * context.view.point_size_at(camera.target));
    if (const Vec3 flight = Window::flight_keys(); held_[right_button] && flight != Vec3(0)) {
        camera.is_orthographic = false;
        camera.move(flight * (camera.focus_distance() * (io.KeyShift ? 2.5 : 0.7) * std::min(io.DeltaTime, 0.1F)));
        context.redraw_in(0);
    }
    if (context.pointer.over && io.MouseWheel != 0) {
        const std::optional<Hit> hit = context.surface_under_pointer();
        // The pivot moves to the depth of the surface under the cursor, so that the camera then orbits that surface.
        const double depth = context.view.depth(hit ? hit->point : camera.target);
        const Vec3 pivot = context.view.unproject(context.pointer.pixel, depth);
        if (camera.is_orthographic) camera.move({0, 0, dot(pivot - camera.target, camera.axes()[2])});
        if (!camera.is_orthographic && depth > context.view.near())
            camera.target = camera.position - camera.axes()[2] * depth;
        camera.zoom(std::pow(0.85, io.MouseWheel),
                    context.view.unproject(context.pointer.pixel, context.view.depth(camera.target)));
    }
}

DrawList Viewport::compose(Context& context, Tool* tool) {
    const std::vector<ObjectId> selection = context.scene().subtrees(context.document.selection());
    PaintOptions options{.colliders = settings_.colliders,
                         .grid = settings_.grid,
                         .shadows = settings_.shadows,
                         .occlusion = settings_.occlusion,
                         .x_ray = context.viewpoint.x_ray,
                         .pointer = tool && (context.pointer.over || holds_axis_widget_)
                                        ? std::optional(context.pointer.pixel)
                                        : std::nullopt,
                         .normals = show_normals};
    // Outlining thousands of objects would cost a second picture, and show nothing that the hierarchy does not.
    if (tool && selection.size() <= 5000) options.selection = selection;
    options.triangle_budget = context.renderer.triangle_budget();
    if (std::exchange(last_camera_, context.camera()) != context.camera())
        camera_rests_at_ = context.time + rest_seconds;
    if (context.renderer.is_software()) {
        // Fewer objects than this are quick to draw in full.
        constexpr std::size_t crowd = 8000;
        const bool is_moving = tool && context.time < camera_rests_at_ && context.scene().size() > crowd;
        options.speck_pixels = is_moving ? 10 : 4;
        if (is_moving) context.redraw_in(camera_rests_at_ - context.time);
    }

    const HudPtr& hud = context.document.notes().hud;
    if (hud && !hud->effects.empty() && animates && !replay.calls && context.time < last_input_ + effect_seconds) {
        // Time advances in whole steps, so that a display without vsync does not draw as fast as it can.
        const double step = context.renderer.is_software() ? 1.0 / 30 : 1.0 / 120;
        if (context.time >= composed_at_ + step)
            effect_time_ += std::min(context.time - std::exchange(composed_at_, context.time), 0.1);
        context.redraw_in(composed_at_ + step - context.time);
    }
    options.time = effect_time_;

    DrawList list{context.view};
    Sketch sketch(list, font_);
    sketch.keep_clear(axis_widget_area(context.view));
    for (const Rect& area : covered)
        sketch.keep_clear({(area.min - corner_) * density_, (area.max - corner_) * density_});
    if (tool && show_bones) draw_active_skeleton(sketch, context.document);
    if (tool) {
        const ProfileScope scope("Paint tool");
        tool->draw(context, sketch, options);
        sketch.flush(fmt::format("{} tool", tool->name()));
    }
    if (show_contacts) draw_contacts(sketch, playback_.contacts());
    draw_tint(context, sketch, options);
    draw_section(context, sketch);
    painter_.paint(sketch, context.stage(), options);
    labels_ = sketch.placed_labels();
    return list;
}

void Viewport::draw_tint(Context& context, Sketch& sketch, PaintOptions& options) {
    const Viewpoint::Tint tint = context.viewpoint.tint;
    const View& view = context.view;
    const std::tuple subject(view, context.document.generation(), context.document.revision(), tint,
                             options.counted_surface);
    const bool has_changed = std::exchange(tint_of_, subject) != subject;
    const int cell = view.size().y > 900 ? 2 : 1;
    if (tint == Viewpoint::Tint::none) {
        tint_ = {};
    } else if (tint == Viewpoint::Tint::cost) {
        if (has_changed) tint_.emplace<CostMap>(context.stage().colliders(), view, cell);
        std::get<CostMap>(tint_).draw(sketch);
        options.colliders = ColliderStyle::off;
        options.shadows = options.occlusion = false;
    } else {
        if (has_changed || context.time >= tint_due_) {
            std::optional<World> counted;
            if (options.counted_surface)
                counted.emplace(context.stage().surfaces())
                    .set(options.skipped, {options.counted_surface, context.stage().world_transform(options.skipped)});
            tint_.emplace<GapMap>(counted ? *counted : context.stage().surfaces(), context.stage().colliders(), view,
                                  has_changed ? 5 * cell : cell);
            tint_due_ = has_changed ? context.time + rest_seconds : infinity;
        }
        context.redraw_in(tint_due_ - context.time);
        std::get<GapMap>(tint_).draw(sketch,
                                     context.pointer.over && !context.pointer.down ? options.pointer : std::nullopt);
        options.colliders = std::min(options.colliders, ColliderStyle::wireframe);
        options.clay = true;
    }
}

void Viewport::draw_section(const Context& context, Sketch& sketch) {
    const std::optional<Plane>& section = context.view.section();
    const std::tuple subject(section, context.document.generation(), context.document.revision());
    if (std::exchange(section_of_, subject) != subject)
        section_lines_ = section ? section_lines(context.stage(), *section) : nullptr;
    if (!section_lines_) return;
    DrawState state = DrawState::blended(Shader::wire);
    state.stays_whole = true;
    sketch.list().add({.name = "Section", .queue = queue::transparent - 50, .state = state, .mesh = section_lines_},
                      Affine{}, palette::ink);
}

void Viewport::render(Context& context, DrawList list) {
    // A new scene is drawn a few times, so that its level of detail settles and its timings are not the first frame's.
    if (std::exchange(generation_, context.document.generation()) != context.document.generation()) warm_ups_ = 4;
    redrawn_ = !frame_.shows(list) || warm_ups_ > 0 || replay_is_stale();
    replayed_ = replay;
    const auto draw = [&] {
        return replay == Replay{} ? context.renderer.draw(frame_, polish_)
                                  : context.renderer.draw(replayed(frame_, replay), polish_);
    };
    warm_ups_ = std::max(0, warm_ups_ - 1);
    if (redrawn_) {
        frame_ = sort_and_batch(std::move(list));
        // Multisampling and occlusion would each halve a software renderer's frame rate, so there they wait for rest.
        polish_ = context.renderer.is_software() ? Polish::none : Polish::full;
        const Stopwatch clock;
        stats_ = draw();
        // If a plain frame is already slow, a multisampled one would delay the next click.
        final_polish_ = clock.seconds() > 0.15 ? Polish::occlusion : Polish::full;
        since_change_ = {};
        context.redraw_in(0);
    } else if (polish_ < final_polish_ && since_change_.seconds() >= rest_seconds) {
        polish_ = final_polish_;
        draw();
    } else if (polish_ < final_polish_) {
        context.redraw_in(rest_seconds - since_change_.seconds());
    }
}

}  // namespace hitlab
