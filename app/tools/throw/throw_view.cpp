#include "app/tools/throw/throw_view.hpp"

#include <tuple>

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab {
namespace {

/// The maximum number of points, sweeps or contacts that are drawn individually.
constexpr std::size_t max_marks = 1000;

/// Returns a texture of chevrons that point along the ribbon, with dark edges for contrast with a light floor.
ImagePtr chevron_texture() {
    constexpr int side = 64;
    Image image = Image::filled(side, side, white);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const double across = std::abs(2 * (x + 0.5) / side - 1);
            const double stripe =
                glm::smoothstep(0.2, 0.3, std::abs(glm::fract((y + 0.5) / side + 0.3 * across) - 0.5));
            const double light = (0.72 + 0.28 * stripe) * (1 - 0.75 * glm::smoothstep(0.7, 0.85, across));
            image.at(x, y) = to_color(glm::vec4(Vec3(light), glm::smoothstep(1.0, 0.92, across)));
        }
    }
    return std::make_shared<Image>(std::move(image));
}

template <class T>
std::span<const T> first_marks(const std::vector<T>& all) {
    return std::span(all).first(std::min(all.size(), max_marks));
}

constexpr const char* spread_job = "Throwing grenades";

}  // namespace

Result<Arc> Arc::compute(const World& world, const ThrowSetup& setup) {
    const auto flight_with = [&](const ThrowOptions& options) {
        return fly(world, setup.from, setup.velocity(), options);
    };
    const Stopwatch clock;
    HITLAB_TRY(flight, flight_with(setup.options));
    Arc arc{setup, std::move(flight), clock.seconds()};
    if (arc.seconds < 0.001) arc.seconds = best_seconds([&] { std::ignore = flight_with(setup.options); }, 0.0003);
    if (setup.options.stride > 1) {
        ThrowOptions finest = setup.options;
        finest.stride = 1;
        arc.finest = flight_with(finest).value();
    }
    if (arc.explodes()) arc.blasted = in_blast(world, {arc.flight.end(), setup.blast_radius}, setup.options.layers);
    return arc;
}

RibbonOptions ArcStyle::options_for(const View& view) const {
    RibbonOptions options = ribbon;
    // An orthographic view sees every part of the ribbon from the same side, as an eye that is far away does.
    const Camera& camera = view.camera();
    if (faces_camera)
        options.eye = camera.is_orthographic ? camera.target + 1e3 * view.to_eye(camera.target) : view.eye();
    return options;
}

void draw_ribbon(Sketch& sketch, const Flight& flight, const ArcStyle& style, Color color) {
    static const ImagePtr texture = chevron_texture();
    Ribbon ribbon = make_ribbon(flight.points, style.options_for(sketch.view()));
    std::vector<Color> colors;
    // The distance along the ribbon so far, in ribbon widths.
    double widths = 0;
    for (std::size_t i = 0; i < ribbon.uvs.size(); ++i) {
        const Vec3& point = flight.points[i / 2];
        const double width = std::max(style.ribbon.width, style.min_points * sketch.view().point_size_at(point));
        ribbon.mesh.vertices[i] = point + (ribbon.mesh.vertices[i] - point) * (width / style.ribbon.width);
        if (i > 0) widths += distance(flight.points[(i - 1) / 2], point) / width;
        // The ribbon fades in at the start, and fades out if the flight never lands.
        const double fade_out = flight.ending == Ending::out_of_points ? 4 * (1 - ribbon.uvs[i].y) : 1;
        colors.push_back(faded(color, std::min({1.0, 0.5 + widths / 8, fade_out})));
        ribbon.uvs[i].y = widths / 2.5 - glm::fract(style.scroll);
    }
    sketch.textured("Ribbon", ribbon.mesh, ribbon.uvs, colors, texture);
    for (std::size_t i = 0; style.wireframe && i < std::min(ribbon.mesh.triangles.size(), 2 * max_marks); ++i) {
        const auto [a, b, c] = ribbon.mesh.corners(i);
        sketch.path(std::array{a, b, c, a}, {white, 1});
    }
}

void draw_arc(Sketch& sketch, const Arc& arc, const ArcStyle& style, Color color) {
    const Flight& flight = arc.flight;
    const double radius = arc.setup.options.radius;
    draw_ribbon(sketch, flight, style, color);
    if (style.sample_points) {
        for (const Vec3& point : first_marks(flight.points)) sketch.ball({point, style.ribbon.width / 4}, white);
    }
    if (style.sweeps) {
        for (const auto& [from, to] : first_marks(flight.sweeps))
            sketch.sweep(from, to, radius, {faded(white, 0.7), 1});
    }
    for (const Contact& contact : first_marks(flight.contacts)) {
        const bool is_first = &contact == flight.contacts.data();
        const double ring = std::max(2 * radius, 8 * sketch.view().point_size_at(contact.point)) * (is_first ? 1.6 : 1);
        sketch.circle(contact.point, contact.normal, ring, {is_first ? white : color, is_first ? 2.5 : 1.5});
        if (is_first) sketch.ball({contact.center, radius}, faded(white, 0.35));
    }
    sketch.ball({flight.end(), radius}, color);
    if (arc.finest && distance(arc.finest->end(), flight.end()) > radius) {
        sketch.cross_mark(arc.finest->end(), palette::warning, 13);
        sketch.label(arc.finest->end(), "Stride 1 ends here", palette::warning);
    }
    if (!arc.explodes()) return;
    sketch.ball({flight.end(), arc.setup.blast_radius}, faded(palette::hit, 0.06));
    for (const Hit& hit : first_marks(arc.blasted)) {
        sketch.dashes(flight.end(), hit.point, {palette::hit, 1.5});
        sketch.dot(hit.point, {palette::hit, 7});
    }
}

void GroundPlane::reset(const Scene& scene) {
    is_on = scene.children(no_object).size() <= 1 && !has_godot_scene(scene);
    grounded_.reset();
}

void GroundPlane::update(const Context& context, LayerMask layers) {
    if (!is_on) return grounded_.reset();
    const std::pair subject(context.document.revision(), layers);
    if (std::exchange(made_for_, subject) == subject && grounded_) return;
    const Aabb bounds = context.stage().bounds();
    height_ = bounds.empty() ? 0 : bounds.min.y;
    grounded_ = with_ground(context.stage().colliders(), context.scene().next_id(), bounds, layers);
}

void GroundPlane::draw(Sketch& sketch) const {
    if (!grounded_) return;
    static const RenderMeshPtr disc = make_render_mesh(cylinder_mesh({{0, -0.001, 0}, Vec3(0), 1}, 96), "ground");
    const Camera& camera = sketch.view().camera();
    // The disc sits slightly low, so that the grid and a model's own floor show. From below it would hide everything.
    const Vec3 center(camera.target.x, height_ - 0.001 * camera.focus_distance(), camera.target.z);
    if (camera.position.y > height_)
        sketch.list().add({.name = "Ground", .mesh = disc}, {Mat3(30 * camera.focus_distance()), center},
                          rgb(0x4d5659));
}

void SpreadView::clear(Context& context) {
    spread_ = {};
    context.jobs.abandon(spread_job);
}

void SpreadView::panel(Context& context, const World& world, const Arc& arc, Aiming& aiming) {
    if (ui::button("Throw 1,000", "Mark where each throw ends, and count those that get through an opening.",
                   ui::Emphasis::plain, -1)) {
        goal_ = aiming.opening() ? arc.flight.end() : aiming.target().value_or(arc.flight.end());
        // A throw that is aimed at a surface is judged by where it ends, whatever it flies through on its way.
        const bool is_at_surface = aiming.target() && !aiming.opening();
        context.jobs.start(spread_job,
                           [this, world, setup = arc.setup, options = aiming.errors, is_at_surface,
                            opening = aiming.opening()](Progress& progress) -> Result<Jobs::Finish> {
                               HITLAB_TRY(thrown, throw_many(world, setup, options, opening, &progress));
                               if (is_at_surface) thrown = {std::move(thrown.ends)};
                               return [this, thrown] { spread_ = thrown; };
                           });
    }
    if (!spread_.ends.empty()) describe(aiming.within);
    const SpreadOptions before = aiming.errors;
    ui::number("Aim error", aiming.errors.degrees, "°", {0, 45},
               "The standard deviation of the direction, on each of two axes.", 0.02);
    ui::number("Speed error", aiming.errors.speed_percent, "%", {0, 100}, "The standard deviation of the speed.", 0.05);
    if (aiming.errors != before) clear(context);
    ui::number("Within", aiming.within, "m", {1e-6, 1e6},
               "The radius around the target. With no target, or when aiming through an opening, it is "
               "centred where a perfect throw ends.");
}

void SpreadView::describe(double within) const {
    if (spread_.opening) {
        ui::figure("Get through",
                   fmt::format("{} of {}", with_commas(spread_.through()), with_commas(spread_.ends.size())),
                   "The throws that pass through the marked opening. Their end points are green.");
        ui::figure("Without touching", with_commas(spread_.untouched()),
                   "The throws that pass through without any contact.");
    }
    ui::figure("End within " + format_metres(within),
               fmt::format("{:.1f}%", 100 * share_within(spread_.ends, {goal_, within})));
}

void SpreadView::draw(Sketch& sketch, const Aiming& aiming) const {
    if (spread_.ends.empty()) return;
    for (std::size_t i = 0; i < spread_.ends.size(); ++i) {
        const Vec3& end = spread_.ends[i];
        const bool is_good =
            spread_.opening ? spread_.passages[i] != Passage::none : distance(end, goal_) <= aiming.within;
        sketch.dot(end, {is_good ? palette::good : palette::hit, 3.5});
    }
    sketch.circle(goal_, {0, 1, 0}, aiming.within, {palette::good, 1.5});
    if (!spread_.opening) return;
    if (!aiming.opening()) draw_opening(sketch, *spread_.opening, palette::accent);
    sketch.label(spread_.opening->center, fmt::format("{} get through", with_commas(spread_.through())), palette::good,
                 30);
}

}  // namespace hitlab
