#include "app/tools/throw/throw_panel.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/io/documents/throw_preview.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// A flight with more points could not be recomputed in every frame.
constexpr int max_live_points = 20'000;

std::string first_touched(const Scene& scene, const Flight& flight) {
    return flight.contacts.empty() ? "nothing" : touched_name(scene, flight.contacts[0].object);
}

std::string apex_height(const ThrowSetup& setup, const Flight& flight) {
    const Vec3& gravity = setup.options.gravity;
    return format_metres(dot(flight.apex(gravity) - setup.from, normalize_or(-gravity, {0, 1, 0})));
}

double pitch_of(const ThrowSetup& setup) {
    return glm::degrees(std::asin(std::clamp(normalize_or(setup.direction, Vec3(0)).y, -1.0, 1.0)));
}

/// Fills a row of the table after its first cell. `landing` is null for a throw that has no goal.
void arc_cells(const Scene& scene, const ThrowSetup& setup, const Flight& flight, const Landing* landing) {
    ui::cell(landing ? landing_verdict(*landing) : "",
             landing && landing->arrives() ? palette::good : palette::warning);
    ui::cell_right(fmt::format("{:.3g} m/s", setup.speed));
    ui::cell_right(fmt::format("{:.0f}°", pitch_of(setup)));
    ui::cell_right(std::to_string(std::ranges::count(flight.contacts, Contact::Kind::bounce, &Contact::kind)));
    ui::cell(first_touched(scene, flight));
    ui::cell_right(fmt::format("{:.2f} s", flight.duration()));
    ui::cell_right(apex_height(setup, flight));
    ui::cell_right(format_metres(flight.range(setup.options.gravity)));
    ui::cell_right(fmt::format("{:.2g} /s", setup.options.drag));
    ui::cell_right(std::to_string(setup.options.stride));
}

}  // namespace

std::string touched_name(const Scene& scene, ObjectId id) {
    return scene.contains(id) ? scene[id].name : "the ground";
}

Color arc_color(std::size_t number) {
    return number == 0 ? rgb(0xffb13b) : palette::series(2 * number - 2);
}

void edit_physics(const Scene& scene, ThrowOptions& options) {
    ui::row_label("Physics");
    ThrowPhysics physics = options.physics;
    if (!ui::choice(physics, {{"Simple", "A sphere that bounces and slides, without spin."},
                              {"Godot", "A RigidBody3D, with Godot's step, gravity and damping."},
                              {"Unity", "A Rigidbody, with Unity's step, gravity and damping."}}))
        return;
    const ThrowOptions engine = default_throw_options(scene, physics);
    options = as_grenade(options.under(physics));
    options.gravity = engine.gravity;
    options.step = engine.step;
    options.drag = engine.drag;
    options.spin_drag = engine.spin_drag;
    options.has_jolt = engine.has_jolt;
}

void edit_arc(ThrowSetup& setup) {
    ThrowOptions& options = setup.options;
    ui::vector("Start, m", setup.from, 0.02);
    const Vec3 direction = normalize_or(setup.direction, {0, 0, -1});
    double heading = glm::degrees(std::atan2(direction.x, -direction.z));
    double pitch = pitch_of(setup);
    const bool turned = ui::number("Heading", heading, "°", {-360, 360}, "0 is along -Z, and 90 along +X.", 0.1);
    if (ui::number("Pitch", pitch, "°", {-90, 90}, "The angle above the horizontal.", 0.1) || turned) {
        setup.direction = glm::angleAxis(glm::radians(-heading), Vec3(0, 1, 0)) *
                          Vec3(0, std::sin(glm::radians(pitch)), -std::cos(glm::radians(pitch)));
    }
    ui::vector("Thrower, m/s", setup.carried, 0.05, "The thrower's own velocity, which is added to the throw.");
    ui::vector("Gravity, m/s²", options.gravity, 0.05);
    ui::number("Drag", options.drag, "/s", {0, 1e3}, "Linear drag: the share of the airspeed that is lost per second.",
               0.005);
    ui::vector("Wind, m/s", options.wind, 0.05, "Wind acts through drag, so it has no effect when drag is 0.");
    ui::number("Step", options.step, "s", {1e-5, 10}, "The time between two points. Use your game's fixed time step.");
    ui::integer("Points", options.points, 2, max_live_points,
                "The maximum number of points. The flight ends at the last.");
}

void edit_landing(ThrowSetup& setup, std::span<const std::string> layer_names) {
    ThrowOptions& options = setup.options;
    ui::number("Radius", options.radius, "m", {0, 1e6}, "The radius of the grenade.");
    ui::layer_mask("Layers", options.layers, layer_names);
    if (options.physics == ThrowPhysics::simple) {
        ui::integer("Stride", options.stride, 1, 1000,
                    "Sweep between every Nth point. A larger stride is cheaper, but cuts corners.");
    } else {
        if (options.physics == ThrowPhysics::godot)
            ui::toggle("Jolt", options.has_jolt, "Whether the project runs Jolt Physics, or else Godot Physics.");
        ui::vector("Spin, rad/s", options.spin, 0.1, "The ball's angular velocity at the start.");
        ui::number("Spin drag", options.spin_drag, "/s", {0, 1e3},
                   "Angular damping: the share of the spin that is lost per second.", 0.005);
    }
    ui::integer("Bounces", options.bounces, 0, 1000, "The flight ends at the contact after the last bounce.");
    ui::slider("Restitution", options.restitution, {0, 1}, "%.2f",
               "Bounciness: the share of the speed along the normal that a bounce keeps.");
    ui::slider("Friction", options.friction, {0, 2}, "%.2f");
    bool has_fuse = options.fuse < infinity;
    if (ui::toggle("Fuse", has_fuse, "The grenade explodes after a set time, wherever it is."))
        options.fuse = has_fuse ? 2 : infinity;
    if (!has_fuse) return;
    ui::number("Fuse time", options.fuse, "s", {0, 1e6});
    ui::number("Blast radius", setup.blast_radius, "m", {0, 1e6});
}

void edit_style(ArcStyle& style) {
    ui::number("Width", style.ribbon.width, "m", {1e-6, 1e6},
               "A distant ribbon is drawn wider, so that it stays visible.");
    ui::choice(style.faces_camera, {{"Face up"}, {"Face the camera"}});
    if (!style.faces_camera) ui::vector("Up", style.ribbon.up, 0.01);
    ui::toggle("Wireframe##ribbon", style.wireframe);
    ImGui::SameLine();
    ui::toggle("Points##ribbon", style.sample_points, "A sphere on each sample point.");
    ImGui::SameLine();
    ui::toggle("Sweeps", style.sweeps, "The capsule that each sphere cast covers.");
}

void describe_arc(const Scene& scene, const Arc& arc) {
    const Flight& flight = arc.flight;
    constexpr std::array endings{"lands", "comes to rest", "goes off", "runs out of points"};
    ui::heading(fmt::format("Hits {}, {} at {:.2f} s", first_touched(scene, flight),
                            endings[static_cast<std::size_t>(flight.ending)], flight.duration()));
    ui::figure("Apex, range",
               apex_height(arc.setup, flight) + ", " + format_metres(flight.range(arc.setup.options.gravity)),
               "The maximum height above the start, and the distance from the start to the end.");
    ui::figure(counted(flight.sweeps.size(), "sphere cast"), format_seconds(arc.seconds));
    if (const std::optional<Flight>& finest = arc.finest) {
        const auto landing = [](const Flight& each) {
            return each.contacts.empty() ? each.end() : each.contacts[0].center;
        };
        const auto touched = [](const Flight& each) {
            return each.contacts.empty() ? no_object : each.contacts[0].object;
        };
        ui::figure("Lands off stride 1 by", format_metres(distance(landing(flight), landing(*finest))),
                   fmt::format("Stride 1 takes {}.", counted(finest->sweeps.size(), "cast")));
        if (touched(flight) != touched(*finest))
            ui::note(fmt::format("This stride cuts a corner: stride 1 hits {} instead.", first_touched(scene, *finest)),
                     palette::warning);
    }
    if (!arc.explodes()) return;
    std::vector<std::string> names;
    for (const Hit& hit : arc.blasted) {
        if (names.size() < 12) names.push_back(touched_name(scene, hit.object));
    }
    ui::note(fmt::format("In sight of the blast: {}{}", names.empty() ? "nothing" : join(names, ", "),
                         arc.blasted.size() > names.size() ? "…" : ""),
             palette::text);
}

void export_buttons(const Context& context, const Arc& arc, const ArcStyle& style) {
    const auto copy = [&](const std::string& text, const char* notice) {
        ImGui::SetClipboardText(text.c_str());
        context.notices.tell(Notice::Level::info, notice);
    };
    const RibbonOptions ribbon = style.options_for(context.view);
    if (ui::button("Copy as C#", "A Unity component that casts, bounces and draws this arc.",
                   ui::enabled_if(has_preview(PreviewLanguage::csharp, arc.setup.options.physics)), -0.5F))
        copy(throw_preview(PreviewLanguage::csharp, arc.setup, ribbon),
             "Copied. Paste it into ThrowPreview.cs, and add that to any object.");
    ImGui::SameLine();
    if (ui::button("Copy as GDScript", "A Godot 4 script that casts, bounces and draws this arc.",
                   ui::enabled_if(has_preview(PreviewLanguage::gdscript, arc.setup.options.physics)), -0.5F))
        copy(throw_preview(PreviewLanguage::gdscript, arc.setup, ribbon),
             "Copied. Paste it into the script of a MeshInstance3D.");
    constexpr std::array<ui::Choice, 3> others{
        {{"Copy as JSON"}, {"Ribbon…", "Export the ribbon as OBJ."}, {"Points…", "Export the points as CSV."}}};
    const std::optional<int> pressed = ui::choice_row(others, -1);
    if (pressed == 0) copy(throw_json(arc.setup).text(), "Copied the settings.");
    if (pressed == 1)
        context.export_text("Export the ribbon", "ribbon.obj", ribbon_obj(make_ribbon(arc.flight.points, ribbon)));
    if (pressed == 2) context.export_text("Export the points", "points.csv", flight_csv(arc.flight));
}

std::optional<std::size_t> arc_table(const Scene& scene, std::span<const Arc> arcs, std::span<const Landing> offers) {
    if (!ui::begin_table("arcs", {{"Arc", 70},
                                  {"At its target", 115},
                                  {" Speed", 58},
                                  {" Pitch", 38},
                                  {" Bounces", 55},
                                  {"First hit", 0},
                                  {" Time", 44},
                                  {" Apex", 56},
                                  {" Range", 56},
                                  {" Drag", 42},
                                  {" Stride", 40}}))
        return std::nullopt;
    std::optional<std::size_t> clicked;
    const auto is_current = [&](const Landing& offer) { return is_thrown(offer, arcs[0].setup); };
    for (std::size_t i = 0; i < offers.size(); ++i) {
        ImGui::TableNextColumn();
        ui::swatch(is_current(offers[i]) ? arc_color(0) : offer_color(i));
        if (ui::selectable(fmt::format("Throw {}", i + 1), is_current(offers[i]), ImGuiSelectableFlags_SpanAllColumns))
            clicked = i;
        arc_cells(scene, offers[i].setup, offers[i].flight, &offers[i]);
    }
    for (std::size_t i = std::ranges::any_of(offers, is_current) ? 1 : 0; i < arcs.size(); ++i) {
        ImGui::TableNextColumn();
        ui::swatch(arc_color(i));
        ui::text(i == 0 ? "Current" : fmt::format("Pin {}", i));
        const std::optional<Landing>& check = arcs[i].check;
        arc_cells(scene, arcs[i].setup, arcs[i].flight, check ? &*check : nullptr);
    }
    ImGui::EndTable();
    return clicked;
}

}  // namespace hitlab
