#include "app/cli/shared_options.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/walk/check.hpp"
#include "core/walk/route.hpp"

namespace hitlab::cli {
namespace {

class PlayerCommand : public Command {
public:
    Result<> run() final {
        HITLAB_TRY(scene, load_scene(target_, load_));
        // A player whose size is given is in the model's own unit.
        const std::vector<ops::Doubt> doubts = warn_of_doubts(target_, scene, radius_ || is_unit_given_);
        WalkSetup setup = scene.notes.walk;
        PlayerCapsule& player = setup.player;
        player = {radius_.value_or(player.radius), height_.value_or(player.height), step_.value_or(player.step),
                  slope_.value_or(player.slope), layers_.value_or(player.layers)};
        // Clamp the default step height, so that it does not make a small player invalid.
        if (!step_) player.step = std::min(player.step, player.height);
        HITLAB_CHECK(player.check());
        if (!from_ && !setup.start)
            return fail("{}: it has no player's start, so give one with --from", target_.string());

        const World world = collider_world(scene);
        const Vec3 size = world.bounds().size();
        const bool is_beyond_reach = size.x * size.z > Reach::max_places * square(player.radius);
        if (is_beyond_reach && std::ranges::count(doubts, ops::Doubt::Kind::unit, &ops::Doubt::kind) > 0)
            return fail(
                "{}: at this size it is too large to walk; give its --unit, which is m if it really is so large",
                target_.string());
        const CharacterController controller(world, player);
        const auto start =
            controller.drop_at(from_ ? *from_ : *setup.start, [&](ObjectId id) { return scene[id].name; });
        if (!start) return fail_in(target_.string(), start.error());
        return run_from(scene, setup, controller, *start);
    }

protected:
    void declare_start(Options& options) {
        options.path("TARGET", target_, "A scene or a model").required();
        options.optional(from_, [&](Vec3& from) -> auto& {
            return options.vector("--from", from, "The start position of the player's feet (default the scene's)");
        });
    }

    void declare_player(Options& options) {
        const auto length = [&](const char* name, std::optional<double>& value, const char* help) {
            options.optional(value, [&](double& read) -> auto& { return options.length(name, read, help); });
        };
        length("--radius", radius_, "The player capsule's radius (default the scene's, or 0.3)");
        length("--height", height_, "The player capsule's height (default the scene's, or 1.8)");
        options.optional(step_, [&](double& step) -> auto& {
            return options.length_or_zero("--step", step, "The maximum step height (default the scene's, or 0.35)");
        });
        options.optional(slope_, [&](double& slope) -> auto& {
            return options.number("--slope", slope, 0, PlayerCapsule::steepest,
                                  "The maximum slope in degrees (default the scene's, or 45)");
        });
        options.optional(layers_, [&](LayerMask& layers) -> auto& { return options.layers(layers); }).help =
            "The layers that the player collides with (default the scene's, or all)";
        options.optional(load_.collider, [&](ColliderKind& kind) -> auto& {
            return options.choice("--collider", kind, collider_kind_names, "Give every object this collider");
        });
        declare_target_options(options, load_);
        options.on_finish([this, &options] { is_unit_given_ = options.is_given("--unit"); });
    }

private:
    virtual Result<> run_from(const Scene& scene, const WalkSetup& setup, const CharacterController& controller,
                              const CharacterPose& start) = 0;

    Path target_;
    LoadOptions load_;
    std::optional<Vec3> from_;
    std::optional<double> radius_, height_, step_, slope_;
    std::optional<LayerMask> layers_;
    bool is_unit_given_ = false;
};

class WalkCommand : public PlayerCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.vector("--to", to_, "The destination, on the ground or above it").required();
        declare_player(options);
    }

private:
    Result<> run_from(const Scene& scene, const WalkSetup& setup, const CharacterController& controller,
                      const CharacterPose& start) override {
        HITLAB_TRY(route, find_route(controller, start, to_));
        Json blocked_by, stop;
        if (const std::optional<Obstacle>& obstacle = route.obstacle) {
            const std::string& name = scene[obstacle->object].name;
            if (obstacle->kind != Obstacle::Kind::brink) blocked_by = name;
            stop = Json::object({{"cause", obstacle_kind_names[static_cast<std::size_t>(obstacle->kind)]},
                                 {"point", obstacle->point},
                                 {"by", obstacle->excess},
                                 {"text", describe(*obstacle, setup.player, name)}});
        }
        print_json({{"reached", route.reached()},
                    {"path", Json::array(route.path)},
                    {"blocked_by", blocked_by},
                    {"length", route.length()},
                    {"stop", stop}});
        return {};
    }

    Vec3 to_{0};
};

class CheckCommand : public PlayerCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.add("--fail-on", "KIND,...", "Exit with 1 if there is a finding of these kinds, or of all",
                    [this](const std::string& text) { return read_kinds(text); });
        declare_player(options);
    }

private:
    Result<> read_kinds(std::string_view text) {
        for (const std::string_view word : split(text, ',')) {
            const std::string name = lower_case(trim(word));
            if (name != "all" && std::ranges::count(finding_kind_names, name) == 0)
                return fail("\"{}\" is none of crack, narrow, fall, ghost, invisible, snag, all", excerpt(word));
            fails_on_.push_back(name);
        }
        return {};
    }

    Result<> run_from(const Scene& scene, const WalkSetup& setup, const CharacterController& controller,
                      const CharacterPose& start) override {
        HITLAB_TRY(reach, Reach::from(controller, start));
        HITLAB_TRY(findings, check_level(controller, without_triggers(surface_world(scene), scene), reach));
        std::vector<Json> open, ignored;
        std::size_t failing = 0;
        for (const LevelFinding& finding : findings) {
            const std::string_view kind = finding_kind_names[static_cast<std::size_t>(finding.kind)];
            std::vector<std::string> names;
            for (const ObjectId id : finding.objects) names.push_back(scene[id].name);
            const bool is_ignored = finding.is_ignored(setup);
            (is_ignored ? ignored : open)
                .push_back(Json::object({{"kind", kind},
                                         {"point", finding.point},
                                         {"objects", Json::array(names)},
                                         {"size", finding.size}}));
            const auto is_named = [&](const std::string& name) { return name == kind || name == "all"; };
            if (!is_ignored && std::ranges::any_of(fails_on_, is_named)) ++failing;
        }
        print_json({{"findings", Json::array(open)}, {"meant", Json::array(ignored)}, {"area", reach.area()}});
        if (failing > 0) return fail("the level has {} that --fail-on names", counted(failing, "finding"));
        return {};
    }

    std::vector<std::string> fails_on_;
};

}  // namespace

CommandPtr walk_command() {
    return std::make_unique<WalkCommand>();
}
CommandPtr check_command() {
    return std::make_unique<CheckCommand>();
}

}  // namespace hitlab::cli
