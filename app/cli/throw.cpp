#include "app/cli/shared_options.hpp"
#include "core/base/limits.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/io/documents/throw_preview.hpp"
#include "core/io/output_guard.hpp"
#include "core/scene/split.hpp"
#include "core/scene/stage.hpp"
#include "core/trajectory/aim.hpp"

namespace hitlab::cli {
namespace {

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
        options.ignored({"--wind"}, "without --drag", [this] { return rules_.drag == 0; });
        options.ignored({"--bounciness"}, "without --bounces", [this] { return rules_.bounces == 0; });
        options.number("--fuse", rules_.fuse, 0, limits::coordinate, "End the flight after this many seconds");
        options.layers(rules_.layers);
        options.on_finish([this, &options] { has_layers_ = options.is_given("--layers"); });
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
        options.length("--within", within_, "Count the throws that end within this distance of a perfect throw");
        options.ignored({"--aim-error", "--speed-error", "--within"}, "without --spread",
                        [this] { return !spread_count_; });
    }

    Result<Scene> load() {
        HITLAB_TRY(scene, clip_.load_posed(target_, load_));
        warn_of_doubts(target_, scene);
        if (!has_layers_) rules_.layers = default_layers_of(scene);
        return std::move(scene);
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
    bool has_layers_ = false;
    std::optional<Vec3> through_;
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
    [[nodiscard]] std::vector<OutputFile> outputs(const Flight& flight) const {
        std::vector<OutputFile> files;
        if (!ribbon_path_.empty()) files.push_back({ribbon_path_, ribbon_obj(make_ribbon(flight.points, ribbon_))});
        if (script_path_.empty()) return files;
        const auto language = extension_of(script_path_) == ".cs" ? PreviewLanguage::csharp : PreviewLanguage::gdscript;
        files.push_back({script_path_, throw_preview(language, setup_for(velocity_), ribbon_)});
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
        options.number("--speed", speed_, 0, limits::coordinate, "The initial speed").required();
        declare_spread(options, "In place of --to, a point in an opening such as a window: aim at its centre");
        declare_rules(options);
    }

    [[nodiscard]] Result<> check() const override {
        HITLAB_CHECK(clip_.check());
        if (!to_ && !through_) return fail("--to is required, or else --through");
        if (to_ && through_) return fail("--to and --through do not go together");
        return {};
    }

    Result<> run() override {
        HITLAB_TRY(scene, load());
        const World world = collider_world(scene);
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
    std::optional<Vec3> to_;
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
