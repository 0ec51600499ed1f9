#include "app/cli/target.hpp"
#include "core/base/limits.hpp"
#include "core/io/documents/throw_file.hpp"
#include "core/trajectory/aim.hpp"

namespace hitlab::cli {
namespace {

/// What `throw` and `aim` share.
class FlightCommand : public Command {
protected:
    void declare_start(Options& options) {
        options.path("TARGET", target_, "A scene or a model").required();
        options.vector("--from", from_, "Where the sphere's centre starts").required();
    }

    void declare_rules(Options& options) {
        constexpr int most = ThrowOptions::most_points;
        options.vector("--thrower-velocity", carried_, "The thrower's own velocity, which is added");
        options.number("--radius", rules_.radius, 0, limits::coordinate, "Of the sphere");
        options.number("--step", rules_.step, above_zero, 1e6, "Seconds between points");
        options.integer("--points", rules_.points, 1, most, "The most points, with the start");
        options.integer("--stride", rules_.stride, 1, most, "Sweep between every Nth point");
        options.integer("--bounces", rules_.bounces, 0, most, "How often it may bounce");
        options.number("--bounciness", rules_.bounciness, 0, 1,
                       "The share of the speed along the normal that a bounce keeps");
        options.number("--friction", rules_.friction, 0, limits::coordinate,
                       "How much a contact slows it across the normal");
        options.vector("--gravity", rules_.gravity, "An acceleration");
        options.number("--drag", rules_.drag, 0, limits::coordinate,
                       "The share of its speed through the air that it loses in a second");
        options.vector("--wind", rules_.wind, "The air's velocity; it acts through --drag");
        options.number("--fuse", rules_.fuse, 0, limits::coordinate, "End the flight after this many seconds");
        options.layers(rules_.layers);
        options.optional(load_.collider, [&](ColliderKind& kind) -> auto& {
            return options.choice("--collider", kind, collider_kind_names, "Give every object this collider");
        });
        declare_target_options(options, load_);
    }

    Path target_;
    LoadOptions load_;
    Vec3 from_{0}, carried_{0};
    ThrowOptions rules_;
};

class ThrowCommand : public FlightCommand {
public:
    [[nodiscard]] const char* name() const override { return "throw"; }
    [[nodiscard]] const char* summary() const override { return "Throw a sphere, and print its path and its contacts"; }

    void declare(Options& options) override {
        declare_start(options);
        options.vector("--velocity", velocity_, "At the start").required();
        declare_rules(options);
        options.number("--blast-radius", blast_radius_, above_zero, limits::coordinate,
                       "Also list the objects in sight of the end, this near");
        options.path("--ribbon", ribbon_path_, "Also write the path as a ribbon, in OBJ");
        options.number("--ribbon-width", ribbon_.width, above_zero, limits::coordinate, "Of that ribbon");
    }

    Result<> run() override {
        HITLAB_TRY(scene, load_scene(target_, load_));
        const World world = collider_world(scene);
        HITLAB_TRY(flight, fly(world, from_, velocity_ + carried_, rules_));
        if (!ribbon_path_.empty())
            HITLAB_CHECK(write_file(ribbon_path_, ribbon_obj(make_ribbon(flight.points, ribbon_))));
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
        print_json(result);
        return {};
    }

private:
    Vec3 velocity_{0};
    double blast_radius_ = 0;
    Path ribbon_path_;
    RibbonOptions ribbon_;
};

class AimCommand : public FlightCommand {
public:
    [[nodiscard]] const char* name() const override { return "aim"; }
    [[nodiscard]] const char* summary() const override { return "Find the low and the high arc through a point"; }

    void declare(Options& options) override {
        declare_start(options);
        options.vector("--to", to_, "The point that the centre must pass through").required();
        options.number("--speed", speed_, 0, limits::coordinate, "At the start").required();
        declare_rules(options);
    }

    Result<> run() override {
        HITLAB_TRY(scene, load_scene(target_, load_));
        HITLAB_TRY(found, aim(collider_world(scene), from_, to_, speed_, rules_, carried_));
        std::vector<Json> solutions;
        for (const AimSolution& solution : found.solutions) {
            solutions.push_back(
                Json::object({{"velocity", solution.velocity},
                              {"clear", solution.clear()},
                              {"blocked_by", solution.clear() ? Json() : Json(scene[solution.blocked_by].name)},
                              {"time", solution.time}}));
        }
        print_json({{"solutions", Json::array(solutions)}, {"least_speed", found.least_speed}});
        return {};
    }

private:
    Vec3 to_{0};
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
