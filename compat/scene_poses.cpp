// Release 0.1 kept poses in the scene. Stage::show keeps them beside it.

#include "core/scene/stage.hpp"

namespace hitlab {

Poses Scene::set_poses(const Poses& poses) {
    Poses before(poses_.begin(), poses_.end());
    poses_ = {poses.begin(), poses.end()};
    return before;
}

void Stage::set_poses(const Poses& poses) {
    std::vector<ObjectId> ids;
    for (const auto& [id, pose] : scene_.set_poses(poses)) ids.push_back(id);
    for (const auto& [id, pose] : poses) ids.push_back(id);
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    update(ids);
}

}  // namespace hitlab
