#include <deque>

#include "app/document/hit_log.hpp"
#include "app/tools/cast/method_comparison.hpp"
#include "app/tools/cast/shot.hpp"
#include "app/tools/cast/sight_view.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

enum class CastMode : std::uint8_t { ray, all, line, sphere, capsule, box, any, overlap, closest };

struct CastModeInfo {
    ui::Choice button;
    QueryKind kind;
    const char* hint;
};

constexpr std::array<CastModeInfo, 9> cast_modes{{
    {{"Raycast", "The nearest hit along a ray."}, QueryKind::first, "Click to cast a ray through the cursor."},
    {{"RaycastAll", "Every object along a ray, the nearest first."},
     QueryKind::all,
     "Click to list every object behind the cursor."},
    {{"Linecast", "The nearest hit between two points."},
     QueryKind::first,
     "Click the line's start, A. Either end can be dragged afterwards."},
    {{"SphereCast", "The first thing that a moving sphere touches."},
     QueryKind::first,
     "Click to sweep a sphere through the cursor."},
    {{"CapsuleCast", "The first thing that a moving capsule touches, as a player would."},
     QueryKind::first,
     "Click to sweep a capsule through the cursor."},
    {{"BoxCast", "The first thing that a moving box touches."},
     QueryKind::first,
     "Click to sweep a box through the cursor."},
    {{"AnyHit", "Line of sight: stops at the first hit found, which need not be the nearest."},
     QueryKind::any,
     "Click to test whether anything blocks the ray."},
    {{"Overlap", "Every object that a sphere, a capsule or a box touches, and how deep."},
     QueryKind::overlap,
     "Click to place the shape, and drag it to see what it touches."},
    {{"Closest", "The nearest point of any collider."},
     QueryKind::closest,
     "Click to place a point, and drag it to find the nearest collider."},
}};

/// The seconds after which a replaced cast's line and its markers disappear.
constexpr double line_lifetime = 3;
constexpr double marker_lifetime = 5;

class CastTool : public Tool {
public:
    explicit CastTool(HitLog& hit_log) : hit_log_(hit_log) {}

    [[nodiscard]] const char* name() const override { return "Cast"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 1}, {0.62, 0.38}}, {{0.3, 0.36}, {0.64, 0.36}, {0.64, 0.7}}, {{0.5, 0}, {1, 0.5}}};
    }
    [[nodiscard]] std::string hint(const Context& /*context*/) const override {
        if (shows_level_) return sight_.hint();
        if (line_start_) return "Click the line's end, B.";
        return is_exact() ? info().hint : comparison_.hint();
    }

    [[nodiscard]] const char* report_title() const override {
        return shows_level_ && sight_.has_findings() ? "Cover" : nullptr;
    }
    void report(Context& context) override { sight_.list_findings(context); }

    void reset(Context& context) override {
        shows_level_ = false;
        sight_.reset(context);
        shots_.clear();
        line_start_.reset();
        comparison_.clear();
        pinned_.clear();
        options_.layers = default_layers_of(context.scene());
        const double size = context.stage().bounds().diagonal();
        distance_ = round_up_nicely(4 * std::max(size, context.camera().focus_distance()));
        shape_.reset(round_up_nicely(context.camera().focus_distance() / 50));
    }

    void catch_up(Context& context) override { keep_up_to_date(context); }

    bool input(Context& context) override {
        if (shows_level_) {
            const bool is_held = sight_.input(context);
            keep_up_to_date(context);
            return is_held;
        }
        if (const auto end = handles_.update(context.view, context.pointer, draggable_ends())) {
            const Vec3 in_the_air = context.view.unproject(context.pointer.pixel, context.view.depth(ends_[*end]));
            ends_[*end] = mode_ == CastMode::line && !context.pointer.shift
                              ? line_end(context, context.pointer.ray).value_or(in_the_air)
                              : in_the_air;
        }
        if (context.pressed({'\x1b'})) line_start_.reset();
        if (context.pointer.clicked) shoot(context, context.pointer.pixel);
        if (crosshair_ && context.pressed({' '})) shoot(context, Vec2(context.view.size()) / 2.0);
        if (context.pointer.right_clicked && comparison_.method == MethodComparison::Method::formula)
            click(context, context.pointer.ray);
        keep_up_to_date(context);
        return handles_.is_held();
    }

    void panel(Context& context) override {
        choose_mode(context);
        if (is_a_level(context)) choose_level_view(context);
        if (shows_level_) return level_panel(context);
        if (mode_ != CastMode::overlap && mode_ != CastMode::line)
            ui::number("Distance", distance_, "m", {0, limits::coordinate}, "The maximum distance of the query.");
        edit_shape();
        ui::layer_mask("Layers", options_.layers, context.document.notes().layer_names);
        if (ui::section("Options and pins")) {
            edit_options();
            pin_buttons(context);
        }
        if (ui::section("Other ways to hit-test")) choose_method(context);
        // The result comes last in the panel, so that no control moves when it changes.
        comparison_.describe(context);
        if (const Shot* shot = latest()) describe(context, *shot);
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& /*scene*/) override {
        if (shows_level_) return sight_.draw(context, sketch);
        std::erase_if(shots_, [&](const Shot& shot) { return context.time > shot.replaced_at + marker_lifetime; });
        for (std::size_t i = shots_.size(); i-- > 0;) {
            const Shot& shot = shots_[i];
            const double age = context.time - shot.replaced_at;
            const auto opacity = [&](double lifetime) {
                if (age < lifetime) context.redraw_in(lifetime - 0.5 - age);
                return std::clamp(2 * (lifetime - age), 0.0, age < 0 ? 1 : 0.6);
            };
            draw_shot(sketch, context.scene(), shot,
                      {marker_points_, opacity(line_lifetime), opacity(marker_lifetime), age < 0});
            if (const double since = context.time - shot.fired_at;
                since < Sketch::burst_seconds && !shot.query.hits.empty()) {
                sketch.burst(shot.query.hits[0].point, since, palette::selection);
                context.redraw_in(0);
            }
        }
        comparison_.draw(context, sketch);
        if (crosshair_) sketch.crosshair();
        for (const Shot& shot : pinned_) {
            if (!latest() || latest()->query.request != shot.query.request)
                draw_shot(sketch, context.scene(), shot, {marker_points_});
        }
        if (line_start_) {
            sketch.marker(*line_start_, palette::accent, 11);
            sketch.label(*line_start_, "A", palette::accent);
            if (const std::optional<Vec3> end =
                    context.pointer.over ? line_end(context, context.pointer.ray) : std::nullopt)
                sketch.dashes(*line_start_, *end, {white, 2});
        }
        for (std::size_t i = 0, count = draggable_ends().size(); i < count; ++i) {
            sketch.marker(ends_[i], handles_.is_hot(i) ? palette::warning : palette::accent, 11);
            if (mode_ == CastMode::line) sketch.label(ends_[i], i == 0 ? "A" : "B", palette::accent);
        }
    }

private:
    [[nodiscard]] const CastModeInfo& info() const { return cast_modes[static_cast<std::size_t>(mode_)]; }
    [[nodiscard]] bool is_exact() const { return comparison_.method == MethodComparison::Method::exact; }
    [[nodiscard]] bool is_at_a_point() const { return mode_ == CastMode::overlap || mode_ == CastMode::closest; }
    [[nodiscard]] bool is_sweep() const { return mode_ >= CastMode::sphere && mode_ <= CastMode::box; }
    [[nodiscard]] std::optional<ShapeFields::Kind> shape_kind() const {
        if (mode_ == CastMode::overlap) return placed_shape_;
        if (!is_sweep()) return std::nullopt;
        return static_cast<ShapeFields::Kind>(static_cast<int>(mode_) - static_cast<int>(CastMode::sphere));
    }
    [[nodiscard]] const Shot* latest() const {
        return !shots_.empty() && shots_.back().replaced_at == infinity ? &shots_.back() : nullptr;
    }
    [[nodiscard]] std::span<const Vec3> draggable_ends() const {
        return std::span(ends_).first(!latest() ? 0 : mode_ == CastMode::line ? 2 : is_at_a_point() ? 1 : 0);
    }

    [[nodiscard]] QueryRequest request() const {
        const double reach =
            mode_ == CastMode::line ? distance(ends_[0], ends_[1]) : std::min(distance_, before_section_);
        QueryRequest request{
            is_sweep() ? sweep_kind_ : info().kind, {ends_[0], ends_[1] - ends_[0], reach}, 0, options_};
        if (mode_ == CastMode::overlap && finds_depth_) request.kind = QueryKind::penetration;
        if (shape_kind()) shape_.apply_to(request, *shape_kind());
        return request;
    }

    [[nodiscard]] Shot fire(const Context& context) const {
        Shot shot = Shot::fire(context.stage(), request());
        // A linecast ends where it was told to.
        std::erase_if(shot.surprises, [&](const Surprise& surprise) {
            return mode_ == CastMode::line && surprise.cause == Surprise::Cause::too_short;
        });
        return shot;
    }

    /// Returns the visible point along a ray, just clear of its surface, so that a line does not hit its own ends.
    static std::optional<Vec3> line_end(const Context& context, const Ray& ray) {
        const std::optional<Hit> seen = raycast(context.stage().surfaces_along(ray), ray, {all_layers, true});
        if (!seen) return std::nullopt;
        return seen->point + seen->normal * (0.1 * context.view.point_size_at(seen->point));
    }

    void edit_shape() {
        if (mode_ == CastMode::overlap) {
            ui::row_label("Shape");
            ui::choice(placed_shape_, {{"Sphere"}, {"Capsule"}, {"Box"}});
        }
        if (shape_kind()) shape_.edit(*shape_kind());
        if (mode_ == CastMode::overlap)
            ui::toggle("Penetration depth", finds_depth_,
                       "Find how far, and in which direction, the shape must move to leave each object.");
    }

    void retire_latest(const Context& context) {
        if (latest()) shots_.back().replaced_at = context.time;
        if (shots_.size() > 64) shots_.pop_front();
    }

    void choose_mode(const Context& context) {
        std::array<ui::Choice, cast_modes.size()> buttons{};
        std::ranges::transform(cast_modes, buttons.begin(), &CastModeInfo::button);
        const int chosen = is_exact() && !shows_level_ ? static_cast<int>(mode_) : -1;
        const std::optional<int> pressed = ui::choices(buttons, chosen, 3);
        if (!pressed) return;
        shows_level_ = false;
        const bool was_at_a_point = is_at_a_point(), was_line = mode_ == CastMode::line;
        mode_ = static_cast<CastMode>(*pressed);
        line_start_.reset();
        if (was_at_a_point != is_at_a_point() || (!was_line && mode_ == CastMode::line)) retire_latest(context);
        comparison_.method = MethodComparison::Method::exact;
        comparison_.clear();
    }

    void choose_level_view(Context& context) {
        constexpr std::array<ui::Choice, 2> views{
            {{"Sight", "Tint the floor by where a player is seen and can be shot from one place."},
             {"Exposure",
              "Tint the floor by how much of the level can shoot it, and show the longest lines of fire."}}};
        const std::optional<int> pressed = ui::choices(views, shows_level_ ? static_cast<int>(sight_.mode) : -1);
        if (!pressed) return;
        shows_level_ = true;
        sight_.mode = static_cast<SightView::Mode>(*pressed);
        wants_report = sight_.mode == SightView::Mode::sight;
        keep_up_to_date(context);
    }

    void level_panel(Context& context) {
        sight_.edit_postures();
        ui::layer_mask("Layers", options_.layers, context.document.notes().layer_names);
        ui::toggle("Back faces", options_.backfaces, "The backs of triangles hide and stop shots too.");
        sight_.describe();
    }

    void choose_method(Context& context) {
        if (comparison_.choose_method()) {
            retire_latest(context);
            line_start_.reset();
            mode_ = comparison_.reference() == QueryKind::all && !is_exact() ? CastMode::all : CastMode::ray;
        }
        comparison_.edit_settings(context);
    }

    void edit_options() {
        if (is_sweep()) {
            ui::row_label("Hits");
            ui::choice(sweep_kind_,
                       {{"Nearest"}, {"All", "The nearest hit on each object."}, {"Any", "The first hit found."}});
        }
        if (!is_at_a_point()) {
            ui::toggle("Back faces", options_.backfaces,
                       "Turn off back-face culling, to hit triangles from behind too.");
            ImGui::SameLine(0, ui::px(12));
            bool from_inside = options_.inside == StartInside::report;
            ui::toggle("From inside", from_inside,
                       "Report a solid that the cast starts in, at distance 0, instead of skipping it.");
            options_.inside = from_inside ? StartInside::report : StartInside::skip;
            ImGui::SameLine(0, ui::px(12));
        }
        ui::toggle("Crosshair", crosshair_, "Space casts through the crosshair, as in a shooter.");
        ui::slider("Marker size", marker_points_, {4, 24}, "%.0f px");
    }

    void shoot(Context& context, const Vec2& pixel) {
        const Ray ray = context.view.ray(pixel);
        if (is_exact()) return click(context, ray);
        retire_latest(context);
        ends_ = {ray.origin, ray.at(1)};
        before_section_ = ray.max_distance;
        hit_log_.last_query = time_query(context.stage().colliders(), request());
        comparison_.fire(context, pixel, *hit_log_.last_query);
        context.notices.succeeded(
            hit_log_.add(context.scene(), comparison_.name(), comparison_.result_as_query(context.stage())));
    }

    /// Sets the cast's ends. Returns false after a linecast's first click.
    bool place_ends(const Context& context, const Ray& ray) {
        const Vec3 in_the_air =
            ray.at(std::max(dot(context.camera().target - ray.origin, ray.direction), context.view.near()));
        before_section_ = infinity;
        if (mode_ == CastMode::line) {
            const Vec3 end = line_end(context, ray).value_or(in_the_air);
            ends_ = {line_start_.value_or(end), end};
            line_start_ = line_start_ ? std::nullopt : std::optional(end);
            return !line_start_;
        }
        ends_[0] = ray.origin;
        if (is_at_a_point()) {
            const std::optional<Hit> seen = raycast(context.stage().surfaces_along(ray), ray, {all_layers, true});
            ends_[0] = seen ? ray.at(seen->distance * (mode_ == CastMode::closest ? 0.9 : 1)) : in_the_air;
        } else {
            before_section_ = ray.max_distance;
        }
        ends_[1] = ends_[0] + ray.direction * (distance_ > 0 ? distance_ : 1);
        return true;
    }

    void click(Context& context, const Ray& ray) {
        comparison_.clear();
        retire_latest(context);
        if (!place_ends(context, ray)) return;
        const TimedQuery& query = shots_.emplace_back(fire(context)).query;
        hit_log_.last_query = query;
        if (!is_at_a_point()) shots_.back().fired_at = context.time;
        context.notices.succeeded(hit_log_.add(context.scene(), info().button.label, query));
        // A visible object that the cast missed is selected too, since its collider is the one to fix.
        const std::vector<Surprise>& surprises = shots_.back().surprises;
        context.document.select({!query.hits.empty()  ? query.hits[0].object
                                 : !surprises.empty() ? surprises[0].object
                                                      : no_object});
    }

    /// Repeats the latest and the pinned casts after any change to the scene or the panel.
    void keep_up_to_date(Context& context) {
        if (shows_level_) return sight_.keep_up_to_date(context, options_);
        const bool scene_changed = revision_ != context.document.revision();
        revision_ = context.document.revision();
        if (latest() && (scene_changed || latest()->query.request != request())) {
            shots_.back() = fire(context);
            hit_log_.last_query = shots_.back().query;
        }
        if (comparison_.request() && (scene_changed || *comparison_.request() != request()))
            comparison_.repeat(context, time_query(context.stage().colliders(), request()));
        const std::vector<QueryRequest>& pins = context.document.notes().pinned_casts;
        if (!scene_changed &&
            std::ranges::equal(pins, pinned_, {}, {}, [](const Shot& shot) { return shot.query.request; }))
            return;
        pinned_.clear();
        for (const QueryRequest& pin : pins) pinned_.push_back(Shot::fire(context.stage(), pin));
    }

    void pin_buttons(Context& context) const {
        SceneNotes notes = context.document.notes();
        const bool can_pin = latest() && std::ranges::count(notes.pinned_casts, request()) == 0;
        if (ui::button("Pin this cast", "Keep the cast in the scene. It is repeated whenever the scene changes.",
                       ui::enabled_if(can_pin), -0.5F)) {
            notes.pinned_casts.push_back(request());
            context.document.edit("Pin cast", notes);
        }
        ImGui::SameLine();
        if (ui::button("Unpin all", {}, ui::enabled_if(!notes.pinned_casts.empty()), -0.5F)) {
            notes.pinned_casts.clear();
            context.document.edit("Unpin casts", notes);
        }
    }

    static void describe(const Context& context, const Shot& shot) {
        const std::vector<Hit>& hits = shot.query.hits;
        if (hits.empty() || !context.scene().contains(hits[0].object)) {
            ui::heading("No hit");
        } else {
            const std::string name = name_of_hit(context.scene(), hits[0]);
            ui::heading(hits.size() > 1 ? fmt::format("{}, first {}", counted(hits.size(), "hit"), name)
                                        : "Hit " + name);
            const bool is_depth = shot.query.request.kind == QueryKind::penetration;
            ui::figure(is_depth ? "Depth" : "Distance", format_metres(hits[0].distance));
            ui::figure("Point", ui::format_point(hits[0].point, context.camera().focus_distance()) + " m");
            ui::figure(is_depth ? "Direction" : "Normal", ui::format_point(hits[0].normal));
        }
        for (const Surprise& surprise :
             std::span(shot.surprises).first(std::min<std::size_t>(shot.surprises.size(), 4))) {
            ui::strong(surprise.title, palette::warning);
            ui::note(surprise.explanation, palette::text);
        }
    }

    CastMode mode_ = CastMode::ray;
    double distance_ = 100, marker_points_ = 9;
    ShapeFields shape_;
    ShapeFields::Kind placed_shape_ = ShapeFields::Kind::sphere;
    QueryKind sweep_kind_ = QueryKind::first;
    bool finds_depth_ = false;
    QueryOptions options_;
    bool crosshair_ = true;
    MethodComparison comparison_;
    /// Whether a view of the whole level takes the place of single casts.
    bool shows_level_ = false;
    SightView sight_;
    /// The start and end points of the latest cast.
    std::array<Vec3, 2> ends_{Vec3(0), Vec3(0, 0, -1)};
    /// How far the latest cast goes before it reaches what the view has cut away.
    double before_section_ = infinity;
    /// A linecast's first end, until the second is clicked.
    std::optional<Vec3> line_start_;
    PointHandles handles_;
    std::deque<Shot> shots_;
    std::vector<Shot> pinned_;
    std::uint64_t revision_ = 0;
    HitLog& hit_log_;
};

}  // namespace

ToolPtr cast_tool(HitLog& hit_log) {
    return std::make_unique<CastTool>(hit_log);
}

}  // namespace hitlab
