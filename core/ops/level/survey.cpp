#include "core/ops/level/survey.hpp"

#include "core/walk/region.hpp"

namespace hitlab::ops {
namespace {

/// A player that reaches less than this share of the main floor's area may be shut in.
constexpr double min_reached_share = 0.1;

}  // namespace

Level level_of(const Scene& scene) {
    Level level{collider_instances(scene), surface_instances(scene)};
    for (ObjectId id = 0; id < level.surfaces.size(); ++id) {
        if (scene[id].is_trigger()) level.surfaces[id] = {};
    }
    return level;
}

Result<SurveyPlan> plan_survey(const Scene& scene, const World& colliders, const std::optional<Vec3>& near) {
    const WalkSetup& setup = scene.notes.walk;
    const CharacterController controller(colliders, setup.player);
    SurveyPlan plan;
    if (setup.region) {
        plan.region = Aabb::of(*setup.region);
        if (!(min_component(plan.region.size()) > 0))
            return fail("the region is empty: its corners must differ in x, y and z");
        if (!plan.region.overlaps(colliders.bounds())) return fail("the region is empty: it lies outside the level");
        // The feet of a player that stands on the region's bottom may be a little below it.
        plan.region.min.y -= setup.player.radius;
    }
    const Aabb built_up = setup.region ? plan.region : built_up_region(controller);
    if (setup.start) {
        HITLAB_TRY(start, controller.drop_at(*setup.start, [&](ObjectId id) { return scene[id].name; }));
        plan.start = start;
    } else {
        const auto floor = find_main_floor(controller, built_up.empty() ? Reach::everywhere : built_up, near);
        if (!floor)
            return fail("{} no floor on which this player could stand",
                        setup.region ? "the region is empty: it has" : "the level has");
        plan.start = floor->stance;
    }
    const Vec3& feet = plan.start.feet;
    if (setup.region && !plan.region.overlaps({feet, feet}))
        return fail("the player starts at {:g}, {:g}, {:g}, which is outside the region", feet.x, feet.y, feet.z);
    if (setup.region) return plan;
    plan.region = default_region(controller, feet);
    if (is_vast(built_up, setup.player))
        plan.warning = fmt::format(
            "the level is {:.0f} by {:.0f} m, so only the {:.0f} by {:.0f} m round the start are checked; give a "
            "region for more",
            built_up.size().x, built_up.size().z, plan.region.size().x, plan.region.size().z);
    return plan;
}

std::optional<std::string> doubt_about_start(const LevelCheck& check) {
    const std::optional<MainFloor> floor = find_main_floor({check.colliders(), check.player()}, check.reach().region());
    if (!floor || check.reach().area() >= min_reached_share * floor->area) return std::nullopt;
    return fmt::format("the player reaches only {:.0f} m² from its start, and the level has a floor of about {:.0f} m²",
                       check.reach().area(), floor->area);
}

}  // namespace hitlab::ops
