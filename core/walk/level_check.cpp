#include "core/walk/level_check.hpp"

namespace hitlab {
namespace {

/// The first preview comes after this many places, and each further one after three times as many.
constexpr std::size_t first_preview_places = 10'000;

void add_changes(std::span<const Instance> before, std::span<const Instance> after, std::vector<Aabb>& changed) {
    const Instance absent;
    for (std::size_t id = 0; id < std::max(before.size(), after.size()); ++id) {
        const Instance &old = id < before.size() ? before[id] : absent, &now = id < after.size() ? after[id] : absent;
        const bool is_in_place =
            old.transform == now.transform && old.layer == now.layer && old.more_layers == now.more_layers;
        if (is_in_place && old.collider == now.collider) continue;
        for (const Instance* instance : {&old, &now}) {
            if (instance->collider && !instance->collider->bounds().empty())
                changed.push_back(instance->collider->bounds().transformed(instance->transform));
        }
    }
}

}  // namespace

LevelCheck::LevelCheck(Level level, const PlayerCapsule& player, const CharacterPose& start, const Aabb& region)
    : level_(std::move(level)),
      colliders_(level_.colliders),
      surfaces_(level_.surfaces),
      player_(player),
      reach_({colliders_, player}, start, region) {}

Result<> LevelCheck::finish(std::span<const Aabb> changed, Progress* progress, const Preview& preview) {
    const CharacterController controller(colliders_, player_);
    for (std::size_t places = preview ? first_preview_places : Reach::max_places;;
         places = 3 * reach_.places().size()) {
        HITLAB_TRY(has_all, reach_.grow(controller, places, progress));
        if (has_all) break;
        HITLAB_CHECK(inspection_.update({controller, surfaces_, reach_}, std::exchange(changed, {}), false, progress));
        if (preview) preview(findings());
    }
    reach_.find_returns(controller, progress);
    reach_.find_shortest_ways();
    return inspection_.update({controller, surfaces_, reach_}, changed, true, progress);
}

Result<LevelCheck> LevelCheck::run(Level level, const PlayerCapsule& player, const CharacterPose& start,
                                   const Aabb& region, Progress* progress, const Preview& preview) {
    LevelCheck check(std::move(level), player, start, region);
    HITLAB_CHECK(check.finish({}, progress, preview));
    return check;
}

Result<LevelCheck> LevelCheck::after(Level level, Progress* progress) const {
    std::vector<Aabb> moved, changed;
    add_changes(level_.colliders, level.colliders, moved);
    add_changes(level_.surfaces, level.surfaces, changed);
    changed.insert(changed.end(), moved.begin(), moved.end());

    const CharacterPose& start = reach_.places()[0].stance;
    LevelCheck check(std::move(level), player_, start, reach_.region());
    const CharacterController controller(check.colliders_, player_);
    HITLAB_TRY(dropped, controller.drop_at(start.feet, [](ObjectId) { return "what was changed"; }));
    // Forgotten places stay in the reach, so after many edits it is built anew.
    const auto forgotten = std::ranges::count_if(reach_.places(), &Reach::Place::is_forgotten);
    if (distance(dropped.feet, start.feet) > 1e-3 * player_.radius || dropped.ground.object != start.ground.object ||
        2 * forgotten > std::ssize(reach_.places()))
        return run(std::move(check.level_), player_, dropped, reach_.region(), progress);
    check.reach_ = reach_;
    check.inspection_ = inspection_;
    check.reach_.forget(player_, moved);
    HITLAB_CHECK(check.finish(changed, progress, {}));
    return check;
}

}  // namespace hitlab
