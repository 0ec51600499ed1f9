#include <set>

#include "app/cli/shared_options.hpp"
#include "core/base/limits.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/io/documents/throw_preview.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/level/survey.hpp"
#include "core/ops/level/throw_map.hpp"
#include "core/scene/split.hpp"
#include "core/scene/stage.hpp"
#include "core/trajectory/aim.hpp"

namespace hitlab::cli {
namespace {

constexpr std::array<std::string_view, 2> godot_engine_names{"jolt", "godot-physics"};

Json opening_json(const Opening& opening) {
    return Json::object({{"center", opening.center},
                         {"normal", opening.normal},
                         {"width", opening.width},
                         {"area", opening.area},
                         {"depth", opening.depth}});
}

class FlightCommand : public Command {
protected:
    void declare_start(Options& options) {
        options.path("TARGET", target_, "A scene or a model").required();
        options.vector("--from", from_, "Where the sphere's centre starts").required();
    }

    void declare_rules(Options& options) {
        constexpr int max_points = ThrowOptions::max_points;
        options.vector("--thrower-velocity", thrower_velocity_, "The thrower's own velocity, which is added");
        options
            .optional(physics_,
                      [&](ThrowPhysics& physics) -> auto& {
                          return options.choice("--physics", physics, throw_physics_names, "");
                      })
            .help =
            "Throw a rigid ball with that engine's step, gravity and damping (default godot in its scenes, else "
            "simple)";
        options.one_of("--godot-engine", godot_engine_names, "Godot's physics engine (default the project's, or jolt)",
                       [this](std::size_t index) {
                           rules_.has_jolt = index == 0;
                           return Result<>();
                       });
        options.number("--radius", rules_.radius, 0, limits::coordinate, "The sphere's radius");
        options.number("--step", rules_.step, above_zero, 1e6, "Seconds between points");
        options.integer("--points", rules_.points, 1, max_points, "The maximum number of points, including the start");
        options.integer("--stride", rules_.stride, 1, max_points, "Sweep between every Nth point");
        options.integer("--bounces", rules_.bounces, 0, max_points, "The maximum number of bounces");
        options.number("--bounciness", rules_.restitution, 0, 1,
                       "The restitution: the fraction of the normal speed that a bounce keeps");
        options.number("--friction", rules_.friction, 0, limits::coordinate, "The friction coefficient at a bounce");
        options.vector("--gravity", rules_.gravity, "The acceleration of gravity");
        options.number("--drag", rules_.drag, 0, limits::coordinate,
                       "The linear drag, per second, on the velocity relative to the air");
        options.vector("--wind", rules_.wind, "The air's velocity; it acts through --drag");
        options.vector("--spin", rules_.spin, "A rigid ball's angular velocity, in radians a second");
        options.number("--spin-drag", rules_.spin_drag, 0, limits::coordinate,
                       "A rigid ball's angular damping, per second");
        options.number("--fuse", rules_.fuse, 0, limits::coordinate, "").help =
            "End the flight after this many seconds (default none, or 3 for a rigid ball without --points)";
        options.layers(rules_.layers);
        options.on_finish([this, &options] {
            for (const Options::Option& option : options.all()) {
                if (option.is_given) given_.insert(option.name);
            }
        });
        options.optional(load_.collider, [&](ColliderKind& kind) -> auto& {
            return options.choice("--collider", kind, collider_kind_names, "Give every object this collider");
        });
        clip_.declare(options, load_.import);
        declare_target_options(options, load_);
    }

    void declare_spread(Options& options, const char* through_help) {
        options.optional(through_,
                         [&](Vec3& point) -> auto& { return options.vector("--through", point, through_help); });
        options.optional(spread_count_, [&](int& count) -> auto& {
            return options.integer("--spread", count, 1, 1'000'000,
                                   "Also make this many throws with random errors, and count those that get through");
        });
        options.number("--aim-error", errors_.degrees, 0, 180,
                       "The standard deviation of the aim on each axis, in degrees");
        options.number("--speed-error", errors_.speed_percent, 0, 100,
                       "The standard deviation of the speed, in percent");
        options.length("--within", within_, "How near to a perfect throw, or to --land, a throw must end");
        options.ignored({"--aim-error", "--speed-error", "--within"}, "without --spread",
                        [this] { return !spread_count_ && !land_; });
    }

    Result<Scene> load() {
        HITLAB_TRY(scene, clip_.load_posed(target_, load_));
        warn_of_doubts(target_, scene);
        take_defaults(default_throw_options(scene, physics_));
        return std::move(scene);
    }

    /// The defaults depend on the scene, and so does which options have an effect.
    void take_defaults(const ThrowOptions& defaults) {
        const auto take = [&](const char* name, auto member) {
            if (!given_.contains(name)) rules_.*member = defaults.*member;
        };
        rules_.physics = defaults.physics;
        take("--gravity", &ThrowOptions::gravity);
        take("--step", &ThrowOptions::step);
        take("--drag", &ThrowOptions::drag);
        take("--spin-drag", &ThrowOptions::spin_drag);
        take("--godot-engine", &ThrowOptions::has_jolt);
        take("--bounces", &ThrowOptions::bounces);
        take("--layers", &ThrowOptions::layers);
        const bool is_simple = rules_.physics == ThrowPhysics::simple;
        // A ball rolls on for minutes, so its fuse ends the flight, as in the window.
        if (!is_simple && !given_.contains("--points")) {
            if (!given_.contains("--fuse")) rules_.fuse = ThrowSetup::usual_fuse;
            rules_.points = static_cast<int>(std::min<double>(rules_.fuse / rules_.step + 2, ThrowOptions::max_points));
        }
        for (const auto& [name, is_idle, when] :
             {std::tuple("--wind", rules_.drag == 0, "without --drag"),
              {"--bounciness", rules_.bounces == 0, "without --bounces"},
              {"--spin", is_simple, "without --physics"},
              {"--spin-drag", is_simple, "without --physics"},
              {"--godot-engine", rules_.physics != ThrowPhysics::godot, "without --physics godot"},
              {"--stride", !is_simple, "on a rigid ball"}}) {
            if (is_idle && given_.contains(name)) warn({fmt::format("{} has no effect {}", name, when)});
        }
    }

    /// Finds the opening in the render meshes, so that a collider that closes it is reported as blocking.
    [[nodiscard]] Result<std::optional<Opening>> find_opening(const Scene& scene) const {
        if (!through_) return std::nullopt;
        std::optional<Opening> opening = opening_at(Stage(scene).surfaces(), *through_, {all_layers});
        if (!opening) {
            return fail("--through: {},{},{} is in no opening with a rim all round. To aim at any point, use --to",
                        through_->x, through_->y, through_->z);
        }
        return opening;
    }

    /// `velocity` excludes the thrower's velocity.
    [[nodiscard]] ThrowSetup setup_for(const Vec3& velocity) const {
        return {from_, velocity, length(velocity), thrower_velocity_, rules_};
    }

    /// Adds the member "spread" if --spread is set.
    Result<> add_spread(Json::Members& members, const World& world, const ThrowSetup& setup,
                        const std::optional<Opening>& opening) const {
        if (!spread_count_) return {};
        SpreadOptions options = errors_;
        options.count = *spread_count_;
        HITLAB_TRY(perfect, fly(world, setup.from, setup.velocity(), setup.options));
        HITLAB_TRY(thrown, throw_many(world, setup, options, opening));
        const auto is_near = [&, end = perfect.end()](const Vec3& each) { return distance(each, end) <= within_; };
        Json::Members counts{{"throws", thrown.ends.size()},
                             {"within", static_cast<std::size_t>(std::ranges::count_if(thrown.ends, is_near))}};
        if (thrown.opening) {
            counts.emplace_back("through", thrown.through());
            counts.emplace_back("untouched", thrown.untouched());
            counts.emplace_back("opening", opening_json(*thrown.opening));
        }
        members.emplace_back("spread", Json::object(counts));
        return {};
    }

    Path target_;
    LoadOptions load_;
    ClipOptions clip_;
    Vec3 from_{0}, thrower_velocity_{0};
    ThrowOptions rules_;
    std::optional<ThrowPhysics> physics_;
    std::set<std::string> given_;
    std::optional<Vec3> through_, land_;
    std::optional<int> spread_count_;
    SpreadOptions errors_;
    double within_ = 1;
};

class ThrowCommand : public FlightCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.vector("--velocity", velocity_, "The initial velocity").required();
        declare_rules(options);
        options.number("--blast-radius", blast_radius_, above_zero, limits::coordinate,
                       "Also list the objects within this distance that have line of sight to the end");
        options.path("--ribbon", ribbon_path_, "Also write the path as a ribbon, in OBJ");
        options.number("--ribbon-width", ribbon_.width, above_zero, limits::coordinate, "The ribbon's width");
        options.ignored({"--ribbon-width"}, "without --ribbon or --script",
                        [this] { return ribbon_path_.empty() && script_path_.empty(); });
        options.path("--script", script_path_,
                     "Also write a preview for a game: FILE.cs for Unity, FILE.gd for Godot 4");
        declare_spread(options, "A point in the opening that --spread counts for (default the first on the path)");
    }

    [[nodiscard]] Result<> check() const override {
        HITLAB_CHECK(clip_.check());
        if (!script_path_.empty() && extension_of(script_path_) != ".cs" && extension_of(script_path_) != ".gd")
            return fail("--script: {} must end in .cs or .gd", script_path_.string());
        if (through_ && !spread_count_) return fail("--through needs --spread. To aim through an opening, use `aim`");
        return {};
    }

    Result<> run() override {
        HITLAB_TRY(scene, load());
        const World world = collider_world(scene);
        HITLAB_TRY(flight, fly(world, from_, velocity_ + thrower_velocity_, rules_));
        HITLAB_TRY(opening, find_opening(scene));
        if (!script_path_.empty() && !has_preview(language(), rules_.physics))
            return fail("--script: {} is for the other engine; give its --physics, or simple", script_path_.string());
        HITLAB_CHECK(OutputGuard(inputs_of(scene, target_)).write(outputs(flight)));
        std::vector<Json> contacts;
        for (const Contact& contact : flight.contacts) {
            contacts.push_back(Json::object({{"time", contact.time},
                                             {"center", contact.center},
                                             {"point", contact.point},
                                             {"normal", contact.normal},
                                             {"object", scene[contact.object].name},
                                             {"kind", name_of(contact.kind)}}));
        }
        Json::Members result{{"points", Json::array(flight.points)},
                             {"contacts", Json::array(contacts)},
                             {"end", flight.end()},
                             {"ended_by", name_of(flight.ending)},
                             {"time", flight.duration()}};
        if (blast_radius_ > 0) {
            std::vector<std::string> names;
            for (const Hit& hit : in_blast(world, {flight.end(), blast_radius_}, rules_.layers))
                names.push_back(scene[hit.object].name);
            result.emplace_back("in_blast", Json::array(names));
        }
        HITLAB_CHECK(add_spread(result, world, setup_for(velocity_), opening));
        print_json(result);
        return {};
    }

private:
    [[nodiscard]] PreviewLanguage language() const {
        return extension_of(script_path_) == ".cs" ? PreviewLanguage::csharp : PreviewLanguage::gdscript;
    }

    [[nodiscard]] std::vector<OutputFile> outputs(const Flight& flight) const {
        std::vector<OutputFile> files;
        if (!ribbon_path_.empty()) files.push_back({ribbon_path_, ribbon_obj(make_ribbon(flight.points, ribbon_))});
        if (script_path_.empty()) return files;
        files.push_back({script_path_, throw_preview(language(), setup_for(velocity_), ribbon_)});
        return files;
    }

    Vec3 velocity_{0};
    double blast_radius_ = 0;
    Path ribbon_path_, script_path_;
    RibbonOptions ribbon_;
};

class AimCommand : public FlightCommand {
public:
    void declare(Options& options) override {
        declare_start(options);
        options.optional(to_, [&](Vec3& point) -> auto& {
            return options.vector("--to", point,
                                  "The point that the centre must pass through, which may be in the air");
        });
        options.optional(land_, [&](Vec3& point) -> auto& {
            return options.vector("--land", point, "In place of --to, the place where the flight must end");
        });
        options.flag("--anywhere", is_anywhere_,
                     "With --land, throw from the eyes of the scene's player at any place that it reaches from --from");
        options.optional(stock_, [&](StockPlayer& stock) -> auto& {
            return options.choice("--player", stock, stock_player_names, "That engine's stock controller");
        });
        options.ignored({"--player"}, "without --anywhere", [this] { return !is_anywhere_; });
        options.number("--speed", speed_, 0, limits::coordinate, "The initial speed").required();
        declare_spread(options, "In place of --to, a point in an opening such as a window: aim at its centre");
        declare_rules(options);
    }

    [[nodiscard]] Result<> check() const override {
        HITLAB_CHECK(clip_.check());
        if (!to_ && !through_ && !land_) return fail("--to is required, or else --through or --land");
        if (land_ && (to_ || through_)) return fail("--land does not go with {}", to_ ? "--to" : "--through");
        if (is_anywhere_ && !land_) return fail("--anywhere needs --land");
        if (to_ && through_) return fail("--to and --through do not go together");
        return {};
    }

    Result<> run() override {
        HITLAB_TRY(scene, load());
        const World world = collider_world(scene);
        if (land_) return land(scene, world, *land_);
        HITLAB_TRY(opening, find_opening(scene));
        HITLAB_TRY(found, aim(world, from_, opening ? opening->center : *to_, speed_, rules_, thrower_velocity_));
        std::vector<Json> solutions;
        for (const AimSolution& solution : found.solutions) {
            Json::Members members{{"velocity", solution.velocity},
                                  {"clear", solution.clear()},
                                  {"blocked_by", solution.clear() ? Json() : Json(scene[solution.blocked_by].name)},
                                  {"time", solution.time}};
            HITLAB_CHECK(add_spread(members, world, setup_for(solution.velocity - thrower_velocity_), opening));
            solutions.push_back(Json::object(members));
        }
        Json::Members result{{"solutions", Json::array(solutions)}, {"least_speed", found.min_speed}};
        if (opening) result.emplace_back("opening", opening_json(*opening));
        print_json(result);
        return {};
    }

private:
    [[nodiscard]] Result<Json> landing_json(const World& world, const Landing& landing) const {
        Json::Members members{{"from", landing.setup.from},
                              {"velocity", landing.setup.velocity()},
                              {"end", landing.flight.end()},
                              {"share", landing.share},
                              {"miss", landing.miss},
                              {"ended_by", name_of(landing.flight.ending)},
                              {"time", landing.flight.duration()}};
        HITLAB_CHECK(add_spread(members, world, landing.setup, std::nullopt));
        return Json::object(members);
    }

    [[nodiscard]] Result<Landings> land_from_anywhere(Scene scene, const World& world, const ThrowSetup& setup,
                                                      const ObjectNames& names, Json::Members& result) const {
        WalkSetup& walk = scene.notes.walk;
        if (stock_) walk.player = PlayerCapsule::stock(*stock_);
        walk.start = from_;
        HITLAB_TRY(plan, ops::plan_survey(scene, world));
        if (plan.warning) warn({*plan.warning});
        TerminalProgress progress("Throwing");
        HITLAB_TRY(room, StandingRoom::from({world, walk.player}, plan.start, plan.region, progress.get()));
        HITLAB_TRY(map, ops::land_from_anywhere(world, room, setup, errors_, names, progress.get()));
        result.emplace_back("area", room.area_of(room.spots().size()));
        result.emplace_back("area_with_throws", room.area_of(map.shares.size() - std::ranges::count(map.shares, 0.0F)));
        return std::move(map.landings);
    }

    Result<> land(const Scene& scene, const World& world, const Vec3& point) const {
        const ObjectNames names = [&](ObjectId id) { return scene[id].name; };
        const ThrowSetup setup{.from = from_,
                               .speed = speed_,
                               .carried = thrower_velocity_,
                               .options = rules_,
                               .goal = {{point, within_}}};
        Json::Members result;
        HITLAB_TRY(landings, is_anywhere_ ? land_from_anywhere(scene, world, setup, names, result)
                                          : land_at(world, setup, errors_, names));
        std::vector<Json> solutions;
        for (const Landing& landing : landings.found) {
            HITLAB_TRY(solution, landing_json(world, landing));
            solutions.push_back(std::move(solution));
        }
        result.emplace(result.begin(), "solutions", Json::array(solutions));
        if (landings.nearest) {
            HITLAB_TRY(nearest, landing_json(world, *landings.nearest));
            const bool is_blocked = landings.blocked_by != no_object;
            result.insert(result.end(), {{"nearest", nearest},
                                         {"blocked_by", is_blocked ? Json(names(landings.blocked_by)) : Json()},
                                         {"least_speed", landings.min_speed},
                                         {"text", describe_miss(landings, names)}});
        }
        if (!landings.found.empty() && landings.found[0].flight.ending == Ending::out_of_points)
            warn(
                {"the best throw is still moving when its points run out; give more --points, or a --fuse that goes "
                 "off before"});
        print_json(result);
        return {};
    }

    std::optional<Vec3> to_;
    bool is_anywhere_ = false;
    std::optional<StockPlayer> stock_;
    double speed_ = -1;
};

}  // namespace

CommandPtr throw_command() {
    return std::make_unique<ThrowCommand>();
}
CommandPtr aim_command() {
    return std::make_unique<AimCommand>();
}

}  // namespace hitlab::cli
