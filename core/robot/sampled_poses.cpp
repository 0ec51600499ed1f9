#include "core/robot/sampled_poses.hpp"

#include <cassert>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace hitlab {

JointValues sampled_pose(const Robot& robot, int index) {
    assert(index >= 0);
    JointValues values = robot.rest_values();
    Random random(index);
    for (int link = 0; link < robot.link_count() && index > 0; ++link) {
        if (robot.is_driven(link)) values[link] = random.uniform(robot.range_of(link).x, robot.range_of(link).y);
    }
    return values;
}

void for_each_pose(const Robot& robot, int poses, std::size_t tasks, Progress* progress, const PoseVisitor& visit) {
    // Poses are handled in batches whose transforms fit into the cache.
    constexpr int batch = 250;
    std::vector<std::vector<Affine>> places;
    for (int first = 0; first < poses && keep_going(progress, 1.0 * first / poses); first += batch) {
        places.resize(std::min(batch, poses - first));
        parallel_each(places.size(), [&](std::size_t i) {
            places[i] = robot.places(sampled_pose(robot, first + static_cast<int>(i)));
        });
        parallel_each(tasks, [&](std::size_t task) {
            for (int i = 0; i < std::ssize(places); ++i) visit(task, first + i, places[i]);
        });
    }
}

}  // namespace hitlab
