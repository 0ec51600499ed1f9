#include "app/document/hit_log.hpp"
#include "app/tools/cast/shot.hpp"
#include "app/tools/player_floor.hpp"
#include "app/tools/throw/throw_view.hpp"
#include "app/tools/walk/findings_view.hpp"
#include "app/tools/walk/player_panel.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/scene/split.hpp"
#include "core/trajectory/aim.hpp"
#include "core/view/pick/chase.hpp"
#include "core/walk/route.hpp"

namespace hitlab {
namespace {

constexpr const char* route_job = "Finding a path";

class WalkTool : public Tool {
public:
    explicit WalkTool(HitLog& hit_log) : hit_log_(hit_log) {}

    [[nodiscard]] const char* name() const override { return "Walk"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0.46, 0}, {0.62, 0}, {0.62, 0.15}, {0.46, 0.15}, {0.46, 0}},
                {{0.52, 0.27}, {0.45, 0.6}, {0.7, 0.78}, {0.72, 1}},
                {{0.45, 0.6}, {0.2, 1}},
                {{0.18, 0.55}, {0.28, 0.36}, {0.52, 0.3}, {0.66, 0.48}, {0.86, 0.52}}};
    }
    [[nodiscard]] std::string hint(const Context& context) const override {
        if (driver_.is_playing()) return "The player is showing the fault.";
        if (!driver_.status().empty()) return driver_.status() + ".";
        if (!driver_.stance()) return "Click the floor to drop the player.";
        constexpr std::array clicks{"Click to move the start", "Click a place to find a path there", "Click to shoot",
                                    "Click to throw a grenade"};
        return fmt::format("WASD walks{}{}. {}.", player(context).jump > 0 ? ", Space jumps" : "",
                           player(context).crouch > 0 ? ", C crouches" : "", clicks[static_cast<std::size_t>(click_)]);
    }
    [[nodiscard]] const char* report_title() const override { return survey_.is_checking() ? "Findings" : nullptr; }
    [[nodiscard]] bool has_long_report() const override { return findings_.summary().has_value(); }

    [[nodiscard]] bool applies(const Context& context) const override { return is_a_level(context); }

    void reset(Context& context) override {
        driver_ = {};
        survey_.reset(context);
        findings_ = {};
        clear_results(context);
        click_ = context.document.notes().walk.start ? Click::path : Click::place;
    }

    void catch_up(Context& context) override {
        driver_.update(context);
        if (std::exchange(object_changes_, context.document.object_changes()) != context.document.object_changes())
            clear_results(context);
        survey_.keep_up_to_date(context);
        findings_.keep_up_to_date(context, survey_);
    }

    bool input(Context& context) override {
        if (context.pointer.clicked) click(context);
        catch_up(context);
        return false;
    }

    void place_camera(Context& context) override { driver_.place_camera(context); }

    void panel(Context& context) override {
        ui::row_label("Click");
        ui::choice(click_, {{"Place", "Drop the player there, and make that the start."},
                            {"Path", "Find a path from where the player stands, or what blocks it."},
                            {"Shoot", "Cast a ray from the player's eyes."},
                            {"Throw", "Throw the Throw tool's grenade from where the player stands."}});
        ui::row_label("View");
        if (PlayerDriver::CameraMode camera_mode = driver_.camera_mode();
            ui::choice(camera_mode, {{"Free", "Use the default camera."},
                                     {"Behind", "Follow the player. Drag to turn."},
                                     {"Eyes", "Look through the player's eyes. Drag to turn."}})) {
            ensure_start(context);
            driver_.update(context);
            driver_.set_camera_mode(context, camera_mode);
        }
        if (ui::button("Check the level",
                       "Look for cracks, falls, traps, flipped faces, and colliders that differ from what is seen.",
                       ui::Emphasis::plain, -0.58F)) {
            ensure_start(context);
            survey_.check_anew();
            wants_report = true;
        }
        ImGui::SameLine();
        if (ui::button("Tint reach",
                       "Colour the floor that the player reaches blue, and what only looks walkable orange.",
                       survey_.tints ? ui::Emphasis::chosen : ui::Emphasis::plain, -0.42F)) {
            survey_.tints = !survey_.tints;
            ensure_start(context);
        }
        if (player_panel(context)) clear_results(context);
        describe_results(context);
    }

    void report(Context& context) override { findings_.list(context, survey_, driver_); }

    void draw(Context& context, Sketch& sketch, PaintOptions& /*scene*/) override {
        survey_.draw(context, sketch);
        if (route_) draw_route(context, sketch);
        if (shot_) draw_shot(sketch, context.scene(), *shot_, {});
        if (arc_) draw_arc(sketch, *arc_, {.ribbon = {.width = player(context).radius / 3}}, palette::selection);
        findings_.draw(context, sketch);
        driver_.draw(context, sketch);
    }

private:
    enum class Click : std::uint8_t { place, path, shoot, grenade };

    static const PlayerCapsule& player(const Context& context) { return context.document.notes().walk.player; }

    void clear_results(Context& context) {
        context.jobs.abandon(route_job);
        route_.reset();
        shot_.reset();
        arc_.reset();
    }

    void set_start(Context& context, const Vec3& feet) {
        SceneNotes notes = context.document.notes();
        notes.walk.start = feet;
        context.document.edit("Place player", notes);
        driver_.return_to_start();
        if (click_ == Click::place) click_ = Click::path;
    }

    /// Puts the player on the main floor if the scene has no start, so that a check takes one click.
    void ensure_start(Context& context) {
        if (context.document.notes().walk.start) return;
        const auto plan = ops::plan_survey(context.scene(), context.stage().colliders(), context.camera().target);
        if (context.notices.succeeded(plan)) set_start(context, plan->start.feet);
    }

    void click(Context& context) {
        const CharacterController controller(context.stage().colliders(), player(context));
        const std::optional<Hit> seen = context.surface_under_pointer();
        const CharacterPose* stance = driver_.stance();
        clear_results(context);
        if (stance && click_ == Click::shoot) return shoot(context, *stance, seen);
        if (!seen) return;
        if (stance && click_ == Click::grenade) return throw_at(context, *stance, seen->point);
        // A click on a wall means the floor in front of it.
        const Vec3 point =
            controller.is_walkable(seen->normal)
                ? seen->point
                : seen->point + normalize_or(horizontal_part(seen->normal), Vec3(0)) * player(context).radius;
        if (stance && click_ == Click::path) return find_path(context, controller.fall(stance->feet), point);
        const Result<CharacterPose> start =
            controller.drop_at(point, [&](ObjectId id) { return context.scene()[id].name; });
        if (context.notices.succeeded(start)) set_start(context, start->feet);
    }

    void find_path(Context& context, const CharacterPose& from, const Vec3& goal) {
        if (!from.is_grounded()) return;
        context.jobs.start(route_job,
                           [this, from, goal, world = context.stage().colliders(),
                            capsule = player(context)](Progress& progress) -> Result<Jobs::Finish> {
                               HITLAB_TRY(route,
                                          find_route(CharacterController(world, capsule), from, goal, &progress));
                               return [this, route = std::move(route), goal] {
                                   route_ = route;
                                   goal_ = goal;
                               };
                           });
    }

    void shoot(Context& context, const CharacterPose& from, const std::optional<Hit>& seen) {
        const Vec3 eyes = eyes_of(player(context), from.feet);
        const double range = 4 * context.stage().bounds().diagonal();
        const Vec3 target = seen ? seen->point : context.pointer.ray.at(range);
        shot_ = Shot::fire(context.stage(), {QueryKind::first, {eyes, target - eyes, range}});
        hit_log_.last_query = shot_->query;
        context.notices.succeeded(hit_log_.add(context.scene(), "Raycast", shot_->query));
    }

    void throw_at(Context& context, const CharacterPose& from, const Vec3& target) {
        const World& world = context.stage().colliders();
        ThrowSetup setup = context.document.notes().throw_setup.value_or(
            ThrowSetup{.options = as_grenade(default_throw_options(context.scene()))});
        setup.from = eyes_of(player(context), from.feet);
        setup.carried = Vec3(0);
        const auto found = aim(world, setup.from, target, setup.speed, setup.options);
        if (!context.notices.succeeded(found)) return;
        // If the target is out of range, the throw is at 45 degrees for the maximum distance.
        setup.direction = normalize_or(horizontal_part(target - setup.from), Vec3(0)) + upward;
        const auto clear = std::ranges::find_if(found->solutions, &AimSolution::clear);
        if (!found->solutions.empty())
            setup.direction = (clear != found->solutions.end() ? *clear : found->solutions[0]).velocity;
        Result<Arc> arc = Arc::compute(world, setup);
        if (context.notices.succeeded(arc)) arc_ = *std::move(arc);
    }

    [[nodiscard]] std::string route_text(const Context& context) const {
        if (route_->reached())
            return format_metres(route_->length()) + " to walk" +
                   (route_->jumps.empty() ? "" : ", with " + counted(route_->jumps.size(), "jump"));
        return describe(*route_->obstacle, player(context), context.scene()[route_->obstacle->object].name);
    }

    /// The results come last in the panel, so that no control moves when they change.
    void describe_results(const Context& context) const {
        if (const CharacterPose* stance = driver_.stance())
            ui::figure("Feet", ui::format_point(stance->feet, 10 * player(context).height) + " m");
        if (const std::shared_ptr<const LevelCheck> check = survey_.latest())
            ui::figure("Reach", with_commas(static_cast<std::size_t>(std::lround(check->reach().area()))) + " m²");
        if (const std::optional<std::string> summary = findings_.summary()) ui::figure("Check", *summary);
        if (!survey_.doubt().empty()) ui::note(survey_.doubt() + ".", palette::warning);
        if (route_) ui::note(route_text(context) + ".", route_->reached() ? palette::good : palette::warning);
    }

    void draw_route(const Context& context, Sketch& sketch) const {
        const Color color = route_->reached() ? palette::good : palette::warning;
        std::vector<Vec3> path = route_->path;
        for (Vec3& point : path) point += upward * (player(context).radius / 4);
        sketch.path(path, {color, 4});
        sketch.marker(goal_, route_->reached() ? color : palette::muted, 10);
        if (route_->reached()) return sketch.label(goal_, route_text(context), color, 14);
        sketch.dashes(path.back(), goal_, {palette::muted, 2});
        sketch.shape(player(context).shape(), player(context).center(route_->path.back()), faded(color, 0.25));
        sketch.cross_mark(route_->obstacle->point, color, 15);
        sketch.label(route_->obstacle->point, route_text(context), color, 14);
    }

    Click click_ = Click::place;
    PlayerDriver driver_;
    LevelSurvey survey_;
    FindingsView findings_;
    /// The results of the latest click.
    std::optional<Route> route_;
    Vec3 goal_{0};
    std::optional<Shot> shot_;
    std::optional<Arc> arc_;
    std::uint64_t object_changes_ = 0;
    HitLog& hit_log_;
};

}  // namespace

ToolPtr walk_tool(HitLog& hit_log) {
    return std::make_unique<WalkTool>(hit_log);
}

}  // namespace hitlab
