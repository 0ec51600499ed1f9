#include "app/tools/throw/throw_panel.hpp"
#include "app/tools/throw/throw_view.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/scene/split.hpp"
#include "core/trajectory/aim.hpp"

namespace hitlab {
namespace {

/// The launcher's arrow shows the distance that the launch speed covers in this time.
constexpr double arrow_seconds = 0.15;
/// The texture scrolls for this long after a change, so that an idle window costs nothing.
constexpr double scroll_seconds = 2.5;
constexpr std::size_t launcher_handle = 0, arrow_handle = 1, target_handle = 2;

enum class Launcher : std::uint8_t { tripod, player, camera };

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
        if (launcher_ == Launcher::camera) return "Point to preview a throw, and click to throw.";
        if (handles_.is_hot(launcher_handle))
            return "Drag the launcher over the ground, or with Shift through the air.";
        if (handles_.is_hot(target_handle)) return "Drag the target anywhere in the air.";
        if (aiming_.points_at_opening())
            return "Click to aim through this opening. Shift-click aims at what is behind it.";
        return "Click a floor to land there, or a wall or an opening to aim at it. Drag the launcher.";
    }

    void reset(Context& context) override {
        default_setup_.reset();
        ground_.reset(context.scene());
        arcs_.clear();
        aiming_.reset(context);
        if (launcher_ == Launcher::player) launcher_ = Launcher::tripod;
        spread_.clear(context);
        play_time_.reset();
    }

    void catch_up(Context& context) override {
        ground_.update(context, stored(context).options.layers);
        if (!default_setup_) return;
        follow_aim(context);
        keep_up_to_date(context, stored(context));
    }

    bool input(Context& context) override {
        const Pointer& pointer = context.pointer;
        ground_.update(context, stored(context).options.layers);
        if (!default_setup_) fit_defaults_to_view(context);
        ThrowSetup setup = stored(context);
        if (launcher_ == Launcher::camera && pointer.over && !ImGui::IsAnyMouseDown()) {
            // The throw starts below and beside the eye, since an arc from the eye itself is seen edge-on.
            setup.from =
                pointer.ray.origin + context.view.axes() * Vec3(0.04, -0.04, -0.1) * context.camera().focus_distance();
            setup.direction = pointer.ray.direction;
            setup.goal.reset();
            if (pointer.clicked) store(context, setup);
            if (pointer.clicked) play(context);
        } else if (launcher_ != Launcher::camera) {
            drag_and_aim(context, setup);
            follow_aim(context);
            setup = stored(context);
        }
        keep_up_to_date(context, setup);
        return handles_.is_held();
    }

    void panel(Context& context) override {
        choose_launcher(context);
        ThrowSetup setup = stored(context);
        edit_physics(context.scene(), setup.options);
        ui::number("Speed", setup.speed, "m/s", {0, 1e6});
        playback(context);
        if (!arcs_.empty()) describe_arc(context.scene(), arcs_[0]);
        const bool is_retargeted = aiming_.panel(context, setup);
        if (ui::section("Arc")) edit_arc(setup);
        if (ui::section("Landing and bounces")) {
            ui::toggle("Level ground under everything", ground_.is_on,
                       "Add a ground plane for throws only. It is not part of the scene.");
            edit_landing(setup, context.document.notes().layer_names);
        }
        if (ui::section("Spread") && !arcs_.empty()) spread_.panel(context, ground_.world(context), arcs_[0], aiming_);
        if (ui::section("Ribbon")) edit_style(style_);
        if (ui::section("Pin and export") && !arcs_.empty()) {
            pin_buttons(context);
            export_buttons(context, arcs_[0], style_);
        }
        // A direction that is set by hand no longer aims at the target.
        if (setup.direction != stored(context).direction) {
            aiming_.clear();
            setup.goal.reset();
        }
        if (is_retargeted || setup != stored(context)) store(context, aiming_.aimed(ground_.world(context), setup));
    }

    [[nodiscard]] const char* report_title() const override { return arcs_.empty() ? nullptr : "Arcs"; }
    void report(Context& context) override {
        if (arcs_.empty()) return;
        LandingView& landings = aiming_.landings();
        if (aiming_.is_by_end()) {
            landings.toolbar(context);
            if (ui::button("Pin it", "Keep the throw in the scene. It is checked again whenever the level changes."))
                pin(context);
        }
        const std::vector<Landing> offers = aiming_.is_by_end() ? landings.offers() : std::vector<Landing>();
        if (const std::optional<std::size_t> offer = arc_table(context.scene(), arcs_, offers)) landings.pick(*offer);
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& /*scene*/) override {
        ground_.draw(sketch);
        if (arcs_.empty()) return;
        const double elapsed = context.time - std::exchange(drawn_at_, context.time);
        if (context.time < changed_at_ + scroll_seconds) {
            style_.scroll += 2 * std::min(elapsed, 0.1);
            context.redraw_in(0);
        }
        for (std::size_t i = arcs_.size(); i-- > 0;) {
            draw_arc(sketch, arcs_[i], style_, arc_color(i));
            if (i == 0) continue;
            const std::optional<Landing>& check = arcs_[i].check;
            const bool misses = check && !check->arrives();
            sketch.label_path(arcs_[i].flight.points,
                              fmt::format("Pin {}{}", i, misses ? " misses by " + format_metres(check->miss) : ""),
                              misses ? palette::warning : arc_color(i));
        }
        const Arc& arc = arcs_[0];
        spread_.draw(sketch, aiming_);
        aiming_.draw(context.scene(), sketch, arc.setup, style_.ribbon.width);
        if (launcher_ != Launcher::camera) draw_launcher(context, sketch, arc.setup);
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
        return context.document.notes().throw_setup.value_or(default_setup_.value_or(ThrowSetup{}));
    }

    /// Returns where the player's eyes are at the scene's start, if the launcher is the player.
    [[nodiscard]] std::optional<Vec3> players_eyes(const Context& context) const {
        const WalkSetup& walk = context.document.notes().walk;
        return launcher_ == Launcher::player && walk.start ? std::optional(eyes_of(walk.player, *walk.start))
                                                           : std::nullopt;
    }
    static bool is_at(const Vec3& point, const Vec3& other) {
        return distance(point, other) < 1e-9 * (1 + length(point));
    }

    /// A player that throws goes with the throw's start.
    void store(const Context& context, const ThrowSetup& setup) const {
        SceneNotes notes = context.document.notes();
        notes.throw_setup = setup;
        if (launcher_ == Launcher::player && !is_at(setup.from, players_eyes(context).value_or(Vec3(infinity))))
            notes.walk.start = setup.from - eyes_of(notes.walk.player, Vec3(0));
        context.document.edit("Change throw", notes);
    }

    void choose_launcher(Context& context) {
        ui::row_label("From");
        constexpr std::array<ui::Choice, 3> launchers{
            {{"Launcher", "Drag the launcher in the scene, and click targets."},
             {"Player", "Throw from the eyes of the Walk tool's player, at its start."},
             {"Camera", "Throw toward the cursor, as a player does."}}};
        const std::optional<int> pressed = ui::choice_row(launchers, static_cast<int>(launcher_));
        if (!pressed) return;
        launcher_ = static_cast<Launcher>(*pressed);
        if (launcher_ == Launcher::camera) aiming_.reset(context);
        if (launcher_ != Launcher::player || players_eyes(context)) return;
        // A scene without a start gets one under the launcher.
        ThrowSetup setup = stored(context);
        if (const std::optional<Hit> foot = foot_of(ground_.world(context), setup.from))
            setup.from = eyes_of(context.document.notes().walk.player, foot->point);
        store(context, aiming_.aimed(ground_.world(context), setup));
    }

    /// Keeps the throw with the player, and takes the one that a search has found.
    void follow_aim(Context& context) {
        const World& world = ground_.world(context);
        const std::optional<Vec3> eyes = players_eyes(context);
        const bool has_moved = std::exchange(followed_eyes_, eyes) != eyes;
        const bool is_apart = eyes && !is_at(*eyes, stored(context).from);
        // An undo has taken the throw from the player. To put it back would be a new edit, and block any further undo.
        if (is_apart && !has_moved) launcher_ = Launcher::tripod;
        if (is_apart && has_moved) {
            ThrowSetup setup = stored(context);
            setup.from = *eyes;
            aiming_.landings().throw_from_here();
            store(context, aiming_.aimed(world, setup));
        }
        const std::optional<ThrowSetup> found = aiming_.found(context, world, ground_.is_on, stored(context));
        if (!found) return;
        // A throw from elsewhere leaves the player, and so the level's start, where it is.
        if (launcher_ == Launcher::player && found->from != stored(context).from) launcher_ = Launcher::tripod;
        store(context, *found);
    }

    void fit_defaults_to_view(const Context& context) {
        // The launcher goes low and to one side of the view, so that an arc to the centre is fully visible.
        constexpr std::array<Vec2, 6> places{
            {{0.2, 0.8}, {0.8, 0.8}, {0.3, 0.85}, {0.7, 0.85}, {0.15, 0.65}, {0.5, 0.85}}};
        std::vector<Ray> sights;
        for (const Vec2& place : places) sights.push_back(context.view.ray(place * Vec2(context.view.size())));
        const Camera& camera = context.camera();
        default_setup_ = default_throw(ground_.world(context), sights, camera.target, camera.focus_distance(),
                                       default_throw_options(context.scene()));
        if (const WalkSetup& walk = context.document.notes().walk; walk.start)
            default_setup_ = players_throw(walk.player.height, eyes_of(walk.player, *walk.start), camera.target,
                                           default_setup_->options);
        aiming_.within = std::min(1.0, 20 * default_setup_->options.radius);
        style_.ribbon.width = round_up_nicely(camera.focus_distance() / 100);
    }

    [[nodiscard]] std::vector<Vec3> handle_points(const ThrowSetup& setup) const {
        std::vector<Vec3> points{setup.from, setup.from + (setup.velocity() - setup.carried) * arrow_seconds};
        if (aiming_.target()) points.push_back(*aiming_.target());
        return points;
    }

    void drag_and_aim(Context& context, ThrowSetup& setup) {
        const Pointer& pointer = context.pointer;
        const World& world = ground_.world(context);
        const std::vector<Vec3> points = handle_points(setup);
        const std::optional<std::size_t> dragged = handles_.update(context.view, pointer, points);
        const bool is_on_launcher = handles_.is_hot(launcher_handle) || handles_.is_hot(arrow_handle);
        aiming_.hover(context, setup.options, !is_on_launcher && !ImGui::IsAnyMouseDown());
        const Vec3 moved = context.view.unproject(pointer.pixel, context.view.depth(points[dragged.value_or(0)]));
        if (dragged == launcher_handle) {
            setup.from = pointer.shift ? moved : slid_launcher(world, setup.from, pointer.ray).value_or(moved);
            aiming_.landings().throw_from_here();
        }
        if (dragged == arrow_handle) {
            setup.direction = normalize_or(moved - setup.from, setup.direction);
            setup.speed = distance(moved, setup.from) / arrow_seconds;
            setup.goal.reset();
            aiming_.clear();
        }
        if (dragged == target_handle) aiming_.move_to(moved);
        const bool clicked = pointer.clicked && !is_on_launcher && aiming_.click(context, world, setup.options);
        if (!dragged && !clicked) return;
        if (clicked && aiming_.is_by_end() && setup.options.bounces > 0) wants_report = true;
        setup = aiming_.aimed(world, setup);
        store(context, setup);
    }

    void draw_launcher(const Context& context, Sketch& sketch, const ThrowSetup& setup) const {
        if (const PlayerCapsule& player = context.document.notes().walk.player; launcher_ == Launcher::player) {
            sketch.shape(player.shape(), player.center(setup.from - eyes_of(player, Vec3(0))), faded(white, 0.6));
        } else if (const std::optional<Hit> foot = foot_of(ground_.world(context), setup.from)) {
            // A tripod shows the launcher's position over the ground.
            const double spread = std::min(0.22 * foot->distance, 30 * sketch.view().point_size_at(foot->point));
            for (const double turn : {0.5, 2.6, 4.7})
                sketch.line(setup.from, foot->point + Vec3(std::cos(turn), 0, std::sin(turn)) * spread,
                            {rgb(0xc5d6ee), 2.5});
            sketch.circle(foot->point, {0, 1, 0}, spread, {palette::accent, 1.5});
        }
        const std::vector<Vec3> points = handle_points(setup);
        sketch.arrow(points[launcher_handle], points[arrow_handle], {palette::accent, 3, Occlusion::on_top});
        for (const std::size_t i : {launcher_handle, arrow_handle})
            sketch.marker(points[i], handles_.is_hot(i) ? palette::warning : palette::accent,
                          i == launcher_handle ? 14 : 8);
    }

    void keep_up_to_date(Context& context, const ThrowSetup& current) {
        std::vector<ThrowSetup> setups = context.document.notes().pinned_throws;
        setups.insert(setups.begin(), current);
        const Subject subject{context.document.revision(), aiming_.target(), ground_.is_on};
        if (std::exchange(computed_for_, subject) == subject && std::ranges::equal(setups, arcs_, {}, {}, &Arc::setup))
            return;
        changed_at_ = context.time;
        aiming_.solve(ground_.world(context), current);
        spread_.clear(context);
        std::vector<Arc> earlier = std::exchange(arcs_, {});
        for (const ThrowSetup& setup : setups) {
            auto arc = Arc::compute(ground_.world(context), setup);
            if (!arc) return context.notices.tell(Notice::Level::error, arc.error().message);
            arcs_.push_back(*std::move(arc));
        }
        check_pins(context, std::move(earlier));
    }

    /// That takes hundreds of throws, so a pin keeps its check until the level or the errors change.
    void check_pins(const Context& context, std::vector<Arc> earlier) {
        const std::tuple subject(context.document.object_changes(), ground_.is_on, aiming_.errors);
        if (std::exchange(pins_checked_for_, subject) != subject) earlier.clear();
        for (std::size_t i = 1; i < arcs_.size(); ++i) {
            if (!arcs_[i].setup.goal) continue;
            const bool is_known = i < earlier.size() && earlier[i].setup == arcs_[i].setup;
            arcs_[i].check = is_known ? std::move(earlier[i].check)
                                      : try_landing(ground_.world(context), arcs_[i].setup, aiming_.errors);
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

    void pin(const Context& context) {
        SceneNotes notes = context.document.notes();
        notes.pinned_throws.push_back(arcs_[0].setup);
        context.document.edit("Change pinned arcs", notes);
        wants_report = true;
    }

    void pin_buttons(const Context& context) {
        if (ui::button("Pin this arc", "Keep the arc in the scene, to compare settings.", ui::Emphasis::plain, -0.5F))
            pin(context);
        ImGui::SameLine();
        SceneNotes notes = context.document.notes();
        if (!ui::button("Unpin all", {}, ui::enabled_if(!notes.pinned_throws.empty()), -0.5F)) return;
        notes.pinned_throws.clear();
        context.document.edit("Change pinned arcs", notes);
    }

    /// The throw that is used while the scene has none of its own.
    std::optional<ThrowSetup> default_setup_;
    Launcher launcher_ = Launcher::tripod;
    std::optional<Vec3> followed_eyes_;
    GroundPlane ground_;
    Aiming aiming_;
    SpreadView spread_;
    ArcStyle style_;
    PointHandles handles_;
    /// The current arc, followed by the pinned ones.
    std::vector<Arc> arcs_;
    /// What the arcs depend on besides their setups: the scene revision, the target and the ground plane.
    using Subject = std::tuple<std::uint64_t, std::optional<Vec3>, bool>;
    Subject computed_for_;
    std::tuple<std::uint64_t, bool, SpreadOptions> pins_checked_for_;
    double changed_at_ = 0, drawn_at_ = 0, landed_at_ = -infinity;
    std::optional<double> play_time_;
    bool playing_ = false;
};

}  // namespace

ToolPtr throw_tool() {
    return std::make_unique<ThrowTool>();
}

}  // namespace hitlab
