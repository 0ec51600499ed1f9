#include "app/cli/shared_options.hpp"
#include "core/base/text.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/level/report.hpp"
#include "core/ops/level/triage.hpp"
#include "core/scene/split.hpp"
#include "core/walk/region.hpp"
#include "core/walk/route.hpp"
#include "core/walk/sight.hpp"

namespace hitlab::cli {
namespace {

Json::Members way_json(const Way& way) {
    std::vector<Json> jumps;
    for (const Way::Jump& jump : way.jumps)
        jumps.push_back(
            Json::object({{"from", jump.from}, {"to", jump.to}, {"toward", jump.target}, {"speed", jump.speed}}));
    return {{"path", Json::array(way.path)}, {"jumps", Json::array(jumps)}};
}

class PlayerCommand : public Command {
public:
    [[nodiscard]] Result<> check() const override {
        return jump_ == 0.0 ? fail("--jump: a jump of no height is none; leave it out, or give --no-jump") : Result<>();
    }

    Result<> run() final {
        HITLAB_TRY(scene, load_scene(target_, load_));
        WalkSetup& setup = scene.notes.walk;
        setup.player = player_from(setup.player);
        HITLAB_CHECK(setup.player.check());
        if (from_) setup.start = from_;
        const World world = collider_world(scene);
        const CharacterController controller(world, setup.player);

        // A player whose size is given is in the model's own unit, and so is a level whose things are of its size.
        const Aabb things = built_up_region(controller);
        const bool is_vast_or_bare = things.empty() || is_vast(things, setup.player);
        const bool has_a_vast_ground = !is_vast_or_bare && things.max.x < infinity;
        const auto doubts = warn_of_doubts(target_, scene, radius_ || is_unit_given_ || has_a_vast_ground);
        if (is_vast_or_bare && std::ranges::count(doubts, ops::Doubt::Kind::unit, &ops::Doubt::kind) > 0)
            return fail(
                "{}: at this size it is too large to walk; give its --unit, which is m if it really is so large",
                target_.string());
        return run_in(scene, controller);
    }

protected:
    void declare_start(Options& options) {
        options.path("TARGET", target_, "A scene or a model").required();
        options.optional(from_, [&](Vec3& from) -> auto& { return options.vector("--from", from, ""); }).help =
            "The start position of the player's feet (default the scene's, or the main floor)";
    }

    void declare_player(Options& options) {
        const auto length = [&](const char* name, std::optional<double>& value, const char* help) {
            options.optional(value, [&](double& read) -> auto& { return options.length(name, read, ""); }).help = help;
        };
        const auto length_or_zero = [&](const char* name, std::optional<double>& value, const char* help) {
            options.optional(value, [&](double& read) -> auto& { return options.length_or_zero(name, read, ""); })
                .help = help;
        };
        options.optional(stock_, [&](StockPlayer& stock) -> auto& {
            return options.choice("--player", stock, stock_player_names,
                                  "Start from that engine's stock controller, not the scene's player");
        });
        length("--radius", radius_, "The player capsule's radius (default the scene's, or 0.3)");
        length("--height", height_, "The player capsule's height (default the scene's, or 1.8)");
        length("--crouch", crouch_, "Its height when it crouches (default the scene's, or none)");
        length_or_zero("--step", step_, "The maximum step height (default the scene's, or 0.35)");
        options.number("--slope", slope_, 0, PlayerCapsule::steepest, "").help =
            "The maximum slope in degrees (default the scene's, or 45)";
        length_or_zero("--jump", jump_, "The height of a jump (default the scene's, or none)");
        options.flag("--no-jump", never_jumps_, "Take the jump from the scene's or the stock player");
        options.number("--speed", speed_, above_zero, 1e9, "").help =
            "The running speed in m/s (default the scene's, or 5)";
        options.number("--gravity", gravity_, above_zero, 1e9, "").help =
            "The gravity in m/s² (default the scene's, or 9.81)";
        options.optional(layers_, [&](LayerMask& layers) -> auto& { return options.layers(layers); }).help =
            "The layers that the player collides with (default the scene's, or all)";
        options.optional(load_.collider, [&](ColliderKind& kind) -> auto& {
            return options.choice("--collider", kind, collider_kind_names, "Give every object this collider");
        });
        declare_target_options(options, load_);
        options.on_finish([this, &options] { is_unit_given_ = options.is_given("--unit"); });
    }

    [[nodiscard]] const Path& target() const { return target_; }

private:
    virtual Result<> run_in(Scene& scene, const CharacterController& controller) = 0;

    [[nodiscard]] PlayerCapsule player_from(const PlayerCapsule& stored) const {
        const PlayerCapsule base = stock_ ? PlayerCapsule::stock(*stock_) : stored;
        const double height = height_.value_or(base.height);
        // The default step is clamped, so that it does not make a small player invalid.
        return {radius_.value_or(base.radius),
                height,
                step_.value_or(std::min(base.step, height)),
                slope_.value_or(base.slope),
                layers_.value_or(stored.layers),
                never_jumps_ ? 0 : jump_.value_or(base.jump),
                speed_.value_or(base.speed),
                gravity_.value_or(base.gravity),
                crouch_.value_or(base.crouch),
                base.steps_up || step_.has_value()};
    }

    Path target_;
    LoadOptions load_;
    std::optional<Vec3> from_;
    std::optional<StockPlayer> stock_;
    std::optional<double> radius_, height_, step_, slope_, jump_, speed_, gravity_, crouch_;
    std::optional<LayerMask> layers_;
    bool never_jumps_ = false, is_unit_given_ = false;
};

class WalkCommand : public PlayerCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.vector("--to", to_, "The destination, on the ground or above it").required();
        declare_player(options);
    }

private:
    Result<> run_in(Scene& scene, const CharacterController& controller) override {
        scene.notes.walk.region.reset();
        const Result<ops::SurveyPlan> plan = ops::plan_survey(scene, controller.world());
        if (!plan) return fail_in(target().string(), plan.error());
        HITLAB_TRY(route, find_route(controller, plan->start, to_));
        Json blocked_by, stop;
        if (const std::optional<Obstacle>& obstacle = route.obstacle) {
            const std::string& name = scene[obstacle->object].name;
            if (obstacle->kind != Obstacle::Kind::brink) blocked_by = name;
            stop = Json::object({{"cause", obstacle_kind_names[static_cast<std::size_t>(obstacle->kind)]},
                                 {"point", obstacle->point},
                                 {"by", obstacle->excess},
                                 {"text", describe(*obstacle, controller.player(), name)}});
        }
        Json::Members members{
            {"reached", route.reached()}, {"blocked_by", blocked_by}, {"length", route.length()}, {"stop", stop}};
        const Json::Members way = way_json(route);
        members.insert(members.begin() + 1, way.begin(), way.end());
        print_json(members);
        return {};
    }

    Vec3 to_{0};
};

class CheckCommand : public PlayerCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.optional(region_, [&](std::array<Vec3, 2>& region) -> auto& {
            return options.corners("--region", region,
                                   "Check only this box; without it, the part of the level that has things in it");
        });
        options.add("--fail-on", "WORD,...",
                    "Exit with 1 if there is a finding of these kinds or severities, or of all",
                    [this](const std::string& text) { return read_failing(text); });
        options
            .add("--ignore", "KIND[:NAME]", "Take such findings as intended; the name may have *, or be layer=N",
                 [this](const std::string& text) {
                     return ops::parse_rule(text).map([&](const IgnoreRule& rule) { rules_.push_back(rule); });
                 })
            .repeats = true;
        options.path("--report", report_, "Write an HTML page with a picture of each finding");
        declare_player(options);
    }

private:
    Result<> read_failing(std::string_view text) {
        std::vector<std::string> known(finding_kind_names.begin(), finding_kind_names.end());
        known.insert(known.end(), severity_names.begin(), severity_names.end());
        known.emplace_back("all");
        for (const std::string_view word : split(text, ',')) {
            fails_on_.push_back(lower_case(trim(word)));
            if (std::ranges::count(known, fails_on_.back()) == 0)
                return fail("\"{}\" is none of {}", excerpt(word), join(known, ", "));
        }
        return {};
    }

    /// A severity also stands for the graver ones.
    [[nodiscard]] bool fails_on(const LevelFinding& finding) const {
        return std::ranges::any_of(fails_on_, [&](const std::string& word) {
            return word == "all" || word == finding_kind_names[static_cast<std::size_t>(finding.kind)] ||
                   std::ranges::count(std::span(severity_names).subspan(static_cast<std::size_t>(finding.severity)),
                                      word) > 0;
        });
    }

    static Json finding_json(const LevelFinding& finding, const Scene& scene) {
        std::vector<std::string> names;
        for (const ObjectId id : finding.objects) names.push_back(scene[id].name);
        Json::Members members{{"kind", finding_kind_names[static_cast<std::size_t>(finding.kind)]},
                              {"severity", severity_names[static_cast<std::size_t>(finding.severity)]},
                              {"point", finding.point},
                              {"objects", Json::array(names)},
                              {"size", finding.size}};
        const FaultWitness& witness = finding.witness;
        std::ranges::copy(way_json(witness.way), std::back_inserter(members));
        if (const std::optional<Ray>& ray = witness.ray)
            members.emplace_back("ray", Json::object({{"from", ray->origin}, {"to", ray->at(ray->max_distance)}}));
        if (!witness.move.path.empty())
            members.emplace_back("move", Json::object({{"toward", witness.toward},
                                                       {"jumps", !witness.move.jumps.empty()},
                                                       {"path", Json::array(witness.move.path)}}));
        return Json::object(members);
    }

    Result<> run_in(Scene& scene, const CharacterController& controller) override {
        WalkSetup& setup = scene.notes.walk;
        std::ranges::copy(rules_, std::back_inserter(setup.rules));
        for (const IgnoreRule& rule : rules_) {
            if (std::ranges::none_of(scene.all(), [&](ObjectId id) { return ops::covers(rule, id, scene); }))
                warn({fmt::format("--ignore: no object matches \"{}\"", ops::describe(rule, scene.notes))});
        }
        if (region_) setup.region = region_;
        const OutputGuard guard(inputs_of(scene, target()));
        if (!report_.empty()) HITLAB_CHECK(guard.check(report_));
        const Result<ops::SurveyPlan> plan = ops::plan_survey(scene, controller.world());
        if (!plan) return fail_in(target().string(), plan.error());
        HITLAB_TRY(check, LevelCheck::run(ops::level_of(scene), setup.player, plan->start, plan->region,
                                          TerminalProgress("Checking").get()));
        for (const std::optional<std::string>& warning : {plan->warning, ops::doubt_about_start(check)}) {
            if (warning) warn({fmt::format("{}: {}", target().string(), *warning)});
        }
        if (!report_.empty())
            HITLAB_CHECK(guard.write(report_, ops::level_report(path_text(target().filename()), scene, check)));

        std::vector<Json> open, ignored;
        std::size_t failing = 0;
        for (const LevelFinding& finding : check.findings()) {
            const bool is_ignored = ops::is_ignored(finding, scene);
            (is_ignored ? ignored : open).push_back(finding_json(finding, scene));
            if (!is_ignored && fails_on(finding)) ++failing;
        }
        const Aabb level = controller.world().bounds();
        print_json({{"findings", Json::array(open)},
                    {"meant", Json::array(ignored)},
                    {"area", check.reach().area()},
                    {"from", plan->start.feet},
                    {"region", Json::object({{"min", max(plan->region.min, level.min)},
                                             {"max", min(plan->region.max, level.max)}})}});
        if (failing > 0) return fail("the level has {} that --fail-on names", counted(failing, "finding"));
        return {};
    }

    std::optional<std::array<Vec3, 2>> region_;
    std::vector<std::string> fails_on_;
    std::vector<IgnoreRule> rules_;
    Path report_;
};

class SightCommand : public PlayerCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.choice("--stance", sight_.own, posture_names, "The stance of the player who looks");
        options.choice("--other", sight_.other, posture_names, "The stance of the player who is looked for");
        options
            .optional(shot_layers_, [&](LayerMask& layers) -> auto& { return options.layers(layers, "--shot-layers"); })
            .help = "The layers that stop a shot (default those of a raycast)";
        options.flag("--backfaces", sight_.backfaces, "The backs of triangles hide and stop shots too");
        options.flag("--exposure", has_exposure_,
                     "Also sum over the level: how exposed it is, and the longest lines of fire");
        options.optional(region_, [&](std::array<Vec3, 2>& region) -> auto& {
            return options.corners("--region", region, "Keep to this box");
        });
        declare_player(options);
    }

private:
    static Json finding_json(const CoverFinding& finding, const Scene& scene) {
        std::vector<std::string> names;
        for (const ObjectId id : finding.objects) names.push_back(scene[id].name);
        const Ray& shot = finding.shot;
        return Json::object(
            {{"kind", cover_names[static_cast<std::size_t>(finding.kind)]},
             {"severity", severity_names[static_cast<std::size_t>(finding.severity)]},
             {"point", finding.point},
             {"objects", Json::array(names)},
             {"size", finding.area},
             {"ray", Json::object({{"from", shot.origin}, {"to", shot.at(1)}, {"meets", finding.meeting}})}});
    }

    static Json exposure_json(const Exposure& exposure, const StandingRoom& room) {
        const auto place = [&](auto share) {
            return Json::object(
                {{"point", room.spots()[share - exposure.shares.begin()].feet}, {"share", double{*share}}});
        };
        std::vector<Json> lines;
        for (const auto& [from, to] : exposure.longest)
            lines.push_back(Json::object({{"from", from}, {"to", to}, {"length", distance(from, to)}}));
        return Json::object({{"mean", exposure.mean},
                             {"most", place(std::ranges::max_element(exposure.shares))},
                             {"least", place(std::ranges::min_element(exposure.shares))},
                             {"longest", Json::array(lines)}});
    }

    Result<> run_in(Scene& scene, const CharacterController& controller) override {
        if (region_) scene.notes.walk.region = region_;
        sight_.layers = shot_layers_.value_or(default_layers_of(scene));
        const Result<ops::SurveyPlan> plan = ops::plan_survey(scene, controller.world());
        if (!plan) return fail_in(target().string(), plan.error());
        if (plan->warning) warn({fmt::format("{}: {}", target().string(), *plan->warning)});
        HITLAB_TRY(room, StandingRoom::from(controller, plan->start, plan->region, TerminalProgress("Walking").get()));
        const SightMap map =
            sight_from(controller.world(), World(ops::level_of(scene).surfaces), room, plan->start.feet, sight_);
        std::vector<Json> findings;
        for (const CoverFinding& finding : map.findings) findings.push_back(finding_json(finding, scene));
        Json::Members result{
            {"area", room.area_of(room.spots().size())}, {"seen", map.seen},         {"hit", map.hit},
            {"findings", Json::array(findings)},         {"from", plan->start.feet}, {"eyes", map.eyes}};
        if (has_exposure_) {
            HITLAB_TRY(exposure, exposure_of(controller.world(), room, sight_, TerminalProgress("Shooting").get()));
            result.emplace_back("exposure", exposure_json(exposure, room));
        }
        print_json(result);
        return {};
    }

    SightOptions sight_;
    std::optional<LayerMask> shot_layers_;
    bool has_exposure_ = false;
    std::optional<std::array<Vec3, 2>> region_;
};

}  // namespace

CommandPtr sight_command() {
    return std::make_unique<SightCommand>();
}
CommandPtr walk_command() {
    return std::make_unique<WalkCommand>();
}
CommandPtr check_command() {
    return std::make_unique<CheckCommand>();
}

}  // namespace hitlab::cli
