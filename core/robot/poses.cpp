#include "core/robot/poses.hpp"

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

std::vector<NamedPose> starting_poses(const Robot& robot) {
    std::vector<NamedPose> poses = robot.poses;
    poses.push_back({"rest", robot.rest_values()});
    return poses;
}

PoseBatch::PoseBatch(const LinkShapes& shapes, int first, int count)
    : first_(first), places_(count), centers_(count * shapes.robot().links.size()) {
    const Robot& robot = shapes.robot();
    parallel_for(places_.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            places_[i] = robot.places(sampled_pose(robot, first + static_cast<int>(i)));
            for (int link = 0; link < robot.link_count(); ++link)
                centers_[link * places_.size() + i] = places_[i][link](shapes.ball(link).center);
        }
    });
    for (int link = 0; link < robot.link_count(); ++link) {
        constexpr double float_rounding = 1e-6;
        double farthest = 0;
        for (int pose = first; pose < end() && shapes.real(link); ++pose)
            farthest = std::max(farthest, max_magnitude(center(link, pose)));
        radii_.push_back(static_cast<float>(shapes.ball(link).radius * robot.tree.asked.scale * (1 + float_rounding) +
                                            float_rounding * farthest));
    }
}

std::vector<int> PoseBatch::near_poses(const LinkPair& pair) const {
    const float reach = radii_[pair.first] + radii_[pair.second];
    std::vector<int> poses;
    for (int pose = first_, last = end(); pose < last; ++pose) {
        if (spacing(pair, pose) <= reach * reach) poses.push_back(pose);
    }
    return poses;
}

void for_each_batch(const LinkShapes& shapes, int first, int count, std::size_t tasks, Progress* progress,
                    const std::function<void(std::size_t, const PoseBatch&)>& visit) {
    constexpr int batch_size = 250;
    for (int done = 0; done < count && tasks > 0 && keep_going(progress, 1.0 * done / count); done += batch_size) {
        const PoseBatch batch(shapes, first + done, std::min(batch_size, count - done));
        parallel_each(tasks, [&](std::size_t task) { visit(task, batch); });
    }
}

}  // namespace hitlab
