#include "app/tools/throw/throw_panel.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/trajectory/aim.hpp"

namespace hitlab {
namespace {

constexpr const char* spread_job = "Throwing grenades";
/// The launcher's arrow is as long as the way that its speed covers in this time.
constexpr double arrow_seconds = 0.15;
/// The texture scrolls for this long after a change, so that an idle window costs nothing.
constexpr double scroll_seconds = 2.5;

class ThrowTool : public Tool {
public:
    [[nodiscard]] const char* name() const override { return "Throw"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 0.9},
                 {0.1, 0.5},
                 {0.25, 0.2},
                 {0.4, 0.12},
                 {0.55, 0.25},
                 {0.66, 0.55},
                 {0.72, 0.95},
                 {0.82, 0.72},
                 {1, 0.66}}};
    }
    [[nodiscard]] std::string hint(const Context& /*context*/) const override {
        return from_camera_ ? "Point to preview a throw, and click to let go."
                            : "Click a target to aim at it. Drag the launcher or its arrow.";
    }

    void reset(Context& context) override {
        const Camera& camera = context.camera();
        const double size = camera.focus_distance();
        usual_ = {camera.target + camera.axes() * Vec3(-0.35, 0, 0.3) * size, camera.axes() * Vec3(0.6, 0.6, -0.5),
                  std::round(std::sqrt(6 * size) * 10) / 10};
        usual_.options.bounces = 12;
        style_.ribbon.width = round_up_nicely(size / 100);
        if (size < 2) usual_.options.radius = round_up_nicely(size / 100);
        arcs_.clear();
        target_.reset();
        spread_ends_.clear();
        play_time_.reset();
    }

    bool input(Context& context) override {
        const Pointer& pointer = context.pointer;
        ThrowSetup setup = stored(context);
        if (from_camera_ && pointer.over && !ImGui::IsAnyMouseDown()) {
            // From a hand below and beside the eye, since an arc from the eye itself is seen edge-on.
            setup.from =
                context.view.eye() + context.view.axes() * Vec3(0.04, -0.04, -0.1) * context.camera().focus_distance();
            setup.direction = pointer.ray.direction;
            if (pointer.clicked) store(context, setup);
            if (pointer.clicked) play(context);
        } else if (!from_camera_) {
            drag_launcher(context, setup);
        }
        keep_up_to_date(context, setup);
        return handles_.is_held();
    }

    void panel(Context& context) override {
        ThrowSetup setup = stored(context);
        if (ui::choice(from_camera_, {{"From a launcher", "Drag it in the scene, and click targets."},
                                      {"From the camera", "Toward the cursor, as a player throws."}}))
            target_.reset();
        ui::number("Speed", setup.speed, "m/s", {0, 1e6});
        playback(context);
        if (!arcs_.empty()) describe_arc(context.scene(), arcs_[0]);
        if (target_) aim_panel(context, setup);
        if (ui::section("Arc")) edit_arc(setup);
        if (ui::section("Landing and bounces")) edit_landing(setup, context.document.notes().layer_names);
        if (ui::section("Spread")) spread_panel(context);
        if (ui::section("Ribbon")) edit_style(style_);
        if (ui::section("Pin and export") && !arcs_.empty()) {
            pin_buttons(context);
            export_buttons(context, arcs_[0], style_);
        }
        // A direction that is set by hand no longer aims at the target.
        if (setup.direction != stored(context).direction) target_.reset();
        if (setup != stored(context)) store(context, aimed(context, setup));
    }

    [[nodiscard]] const char* report_title() const override { return "Arcs"; }
    void report(Context& context) override {
        std::vector<const Arc*> arcs;
        for (const Arc& arc : arcs_) arcs.push_back(&arc);
        arc_table(context.scene(), arcs);
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& /*scene*/) override {
        if (arcs_.empty()) return;
        const double elapsed = context.time - std::exchange(drawn_at_, context.time);
        if (context.time < changed_at_ + scroll_seconds) {
            style_.scroll += 2 * std::min(elapsed, 0.1);
            context.redraw_in(0);
        }
        for (std::size_t i = arcs_.size(); i-- > 0;) {
            draw_arc(sketch, arcs_[i], style_, arc_color(i));
            if (i > 0)
                sketch.label(arcs_[i].flight.apex(arcs_[i].setup.options.gravity), fmt::format("Pin {}", i),
                             arc_color(i));
        }
        const Arc& arc = arcs_[0];
        if (target_) draw_aim(context, sketch);
        for (const Vec3& end : spread_ends_)
            sketch.dot(end, {distance(end, spread_center()) <= spread_radius_ ? palette::good : palette::hit, 3.5});
        if (!spread_ends_.empty()) sketch.circle(spread_center(), {0, 1, 0}, spread_radius_, {palette::good, 1.5});
        if (!from_camera_) {
            const auto ends = launcher_handles(arc.setup);
            sketch.arrow(ends[0], ends[1], {palette::accent, 3, Occlusion::on_top});
            for (std::size_t i = 0; i < 2; ++i)
                sketch.marker(ends[i], handles_.is_hot(i) ? palette::warning : palette::accent, i == 0 ? 14 : 8);
        }
        if (const double age = context.time - landed_at_; age < Sketch::burst_seconds) {
            sketch.burst(arc.flight.end(), age, palette::selection, 130);
            context.redraw_in(0);
        }
        if (!play_time_) return;
        if (playing_) {
            play_time_ = std::min(*play_time_ + elapsed, arc.flight.duration());
            playing_ = *play_time_ < arc.flight.duration();
            if (!playing_) landed_at_ = context.time;
            context.redraw_in(0);
        }
        const Vec3 place = arc.flight.at(*play_time_);
        sketch.ball({place, std::max(arc.setup.options.radius, 5 * context.view.point_size_at(place))}, palette::good);
    }

private:
    [[nodiscard]] ThrowSetup stored(const Context& context) const {
        return context.document.notes().throw_setup.value_or(usual_);
    }

    static void store(const Context& context, const ThrowSetup& setup) {
        SceneNotes notes = context.document.notes();
        notes.throw_setup = setup;
        context.document.edit("Change throw", notes);
    }

    static std::array<Vec3, 2> launcher_handles(const ThrowSetup& setup) {
        return {setup.from, setup.from + (setup.velocity() - setup.carried) * arrow_seconds};
    }

    void drag_launcher(Context& context, ThrowSetup& setup) {
        const Pointer& pointer = context.pointer;
        const auto ends = launcher_handles(setup);
        const std::optional<std::size_t> dragged = handles_.update(context.view, pointer, ends);
        const Vec3 moved = context.view.unproject(pointer.pixel, context.view.depth(ends[dragged.value_or(0)]));
        const std::optional<Hit> clicked = pointer.clicked ? context.surface_under_pointer() : std::nullopt;
        if (dragged == 0U) setup.from = moved;
        if (dragged == 1U) {
            setup.direction = normalize_or(moved - setup.from, setup.direction);
            setup.speed = distance(moved, setup.from) / arrow_seconds;
            target_.reset();
        }
        // The centre of a grenade that touches the clicked point.
        if (clicked) target_ = clicked->point + clicked->normal * setup.options.radius;
        if (dragged || clicked) store(context, setup = aimed(context, setup));
    }

    [[nodiscard]] Aim solve(const Context& context, const ThrowSetup& setup) const {
        return target_
                   ? aim(context.stage().colliders(), setup.from, *target_, setup.speed, setup.options, setup.carried)
                         .value_or(Aim{})
                   : Aim{};
    }

    /// Turned toward the target, if there is one in reach.
    [[nodiscard]] ThrowSetup aimed(const Context& context, ThrowSetup setup) const {
        const std::vector<AimSolution> solutions = solve(context, setup).solutions;
        if (!solutions.empty())
            setup.direction = normalize_or((high_arc_ ? solutions.back() : solutions.front()).velocity - setup.carried,
                                           setup.direction);
        return setup;
    }

    void keep_up_to_date(Context& context, const ThrowSetup& current) {
        std::vector<ThrowSetup> setups = context.document.notes().pinned_throws;
        setups.insert(setups.begin(), current);
        if (revision_ == context.document.revision() && aimed_at_ == target_ &&
            std::ranges::equal(setups, arcs_, {}, {}, &Arc::setup))
            return;
        revision_ = context.document.revision();
        changed_at_ = context.time;
        aimed_at_ = target_;
        aim_ = solve(context, current);
        spread_ends_.clear();
        context.jobs.abandon(spread_job);
        arcs_.clear();
        for (const ThrowSetup& setup : setups) {
            auto arc = Arc::compute(context.stage().colliders(), setup);
            if (!arc) return context.notices.tell(Notice::Level::error, arc.error().message);
            arcs_.push_back(*std::move(arc));
        }
    }

    void play(const Context& context) {
        play_time_ = 0;
        playing_ = true;
        drawn_at_ = context.time;
    }

    void playback(const Context& context) {
        const double duration = arcs_.empty() ? 0 : arcs_[0].flight.duration();
        const bool is_midway = play_time_ && *play_time_ < duration;
        if (ui::button(playing_    ? "Pause"
                       : is_midway ? "Resume"
                                   : "Throw##play",
                       "Play a grenade along the path.", ui::Emphasis::chosen, ui::px(86))) {
            playing_ || is_midway ? void(playing_ = !playing_) : play(context);
        }
        ImGui::SameLine();
        auto time = static_cast<float>(play_time_.value_or(0));
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (ImGui::SliderFloat("##scrub", &time, 0, static_cast<float>(duration), "%.2f s",
                               ImGuiSliderFlags_AlwaysClamp)) {
            play_time_ = time;
            playing_ = false;
        }
        ui::expose("Scrub");
    }

    [[nodiscard]] std::string verdict(const Context& context, std::size_t index) const {
        const AimSolution& solution = aim_.solutions[index];
        const bool is_clear = !context.scene().contains(solution.blocked_by);
        return fmt::format("{}: {}", index == 0 ? "Low arc" : "High arc",
                           is_clear ? "clear" : "blocked by " + context.scene()[solution.blocked_by].name);
    }

    void aim_panel(Context& context, ThrowSetup& setup) {
        ui::heading("Aim");
        for (std::size_t i = 0; i < aim_.solutions.size(); ++i) {
            ui::swatch(aim_.solutions[i].clear() ? palette::good : palette::hit);
            if (!ui::selectable(verdict(context, i), high_arc_ == (i == 1))) continue;
            high_arc_ = i == 1;
            store(context, setup = aimed(context, setup));
        }
        if (aim_.solutions.empty()) ui::note(fmt::format("Out of reach at {:.3g} m/s.", setup.speed), palette::warning);
        if (aim_.least_speed < infinity)
            ui::figure("Least speed", fmt::format("{:.3f} m/s", aim_.least_speed),
                       "The slowest throw that reaches the target, if nothing is in the way.");
    }

    void draw_aim(const Context& context, Sketch& sketch) const {
        for (std::size_t i = 0; i < aim_.solutions.size(); ++i) {
            const Flight& flight = aim_.solutions[i].flight;
            const Color color = aim_.solutions[i].clear() ? palette::good : rgb(0xff7b7d);
            if (high_arc_ != (i == 1)) sketch.path(flight.points, {color, 1.5});
            sketch.label(flight.at(flight.duration() * (i == 0 ? 0.6 : 0.08)), verdict(context, i), color);
        }
        if (aim_.solutions.empty()) sketch.label(*target_, "Out of reach", palette::warning);
        sketch.cross_mark(*target_, aim_.solutions.empty() ? palette::warning : white, 11);
    }

    [[nodiscard]] Vec3 spread_center() const { return target_.value_or(arcs_[0].flight.end()); }

    void spread_panel(Context& context) {
        ui::number("Aim error", spread_.degrees, "°", {0, 45}, "The standard deviation, on each of two axes.", 0.02);
        ui::number("Speed error", spread_.speed_percent, "%", {0, 100}, "The standard deviation.", 0.05);
        ui::number("Within", spread_radius_, "m", {0, 1e6},
                   "Of the target, or without one, of where a perfect throw ends.");
        if (ui::button("Throw 1,000", "And mark where each one ends.", ui::enabled_if(!arcs_.empty()), -1)) {
            context.jobs.start(spread_job,
                               [this, world = context.stage().colliders(), setup = arcs_[0].setup,
                                options = spread_](Progress& progress) -> Result<Jobs::Finish> {
                                   HITLAB_TRY(ends, spread(world, setup, options, &progress));
                                   return [this, ends] { spread_ends_ = ends; };
                               });
        }
        if (spread_ends_.empty() || arcs_.empty()) return;
        ui::figure("End within " + format_metres(spread_radius_),
                   fmt::format("{:.1f}%", 100 * share_within(spread_ends_, {spread_center(), spread_radius_})));
    }

    void pin_buttons(const Context& context) {
        SceneNotes notes = context.document.notes();
        if (ui::button("Pin this arc", "Keep it in the scene, to compare settings.", ui::Emphasis::plain, -0.5F)) {
            notes.pinned_throws.push_back(arcs_[0].setup);
            wants_report = true;
        }
        ImGui::SameLine();
        if (ui::button("Unpin all", {}, ui::enabled_if(!notes.pinned_throws.empty()), -0.5F))
            notes.pinned_throws.clear();
        context.document.edit("Change pinned arcs", notes);
    }

    /// For a scene that has no throw of its own yet.
    ThrowSetup usual_;
    bool from_camera_ = false, high_arc_ = false;
    ArcStyle style_;
    PointHandles handles_;
    /// The current one, then the pinned ones.
    std::vector<Arc> arcs_;
    std::uint64_t revision_ = 0;
    double changed_at_ = 0, drawn_at_ = 0, landed_at_ = -infinity;

    std::optional<Vec3> target_, aimed_at_;
    Aim aim_;
    SpreadOptions spread_;
    double spread_radius_ = 1;
    std::vector<Vec3> spread_ends_;
    std::optional<double> play_time_;
    bool playing_ = false;
};

}  // namespace

ToolPtr throw_tool() {
    return std::make_unique<ThrowTool>();
}

}  // namespace hitlab
