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
    : first_(first), places_(count), centers_(shapes.robot().links.size()) {
    assert(count <= max_count);
    const Robot& robot = shapes.robot();
    parallel_for(places_.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            places_[i] = robot.places(sampled_pose(robot, first + static_cast<int>(i)));
            for (int link = 0; link < robot.link_count(); ++link) {
                const glm::vec3 center = places_[i][link](shapes.ball(link).center);
                for (int axis = 0; axis < 3; ++axis) centers_[link][axis][i] = center[axis];
            }
        }
    });
    for (int link = 0; link < robot.link_count(); ++link) {
        constexpr double float_rounding = 1e-6;
        double farthest = 0;
        for (const Row& row : centers_[link]) {
            for (const float value : row) farthest = std::max<double>(farthest, std::abs(value));
        }
        radii_.push_back(static_cast<float>(shapes.ball(link).radius * robot.tree.asked.scale * (1 + float_rounding) +
                                            float_rounding * farthest));
    }
}

PoseBatch::Row PoseBatch::spacings(const LinkPair& pair) const {
    const auto &a = centers_[pair.first], &b = centers_[pair.second];
    Row row{};
    for (int axis = 0; axis < 3; ++axis) {
        const float *from = a[axis].data(), *to = b[axis].data();
        for (int i = 0; i < max_count; ++i) row[i] += (to[i] - from[i]) * (to[i] - from[i]);
    }
    return row;
}

std::vector<int> PoseBatch::near_poses(const LinkPair& pair) const {
    const float reach = radii_[pair.first] + radii_[pair.second];
    const Row all = spacings(pair);
    int count = 0;
    for (const float spacing : all) count += static_cast<int>(spacing <= reach * reach);
    std::vector<int> poses;
    for (int pose = first_, last = end(); count > 0 && pose < last; ++pose) {
        if (all[pose - first_] <= reach * reach) poses.push_back(pose);
    }
    return poses;
}

void for_each_batch(const LinkShapes& shapes, int first, int count, std::size_t tasks, Progress* progress,
                    const std::function<void(std::size_t, const PoseBatch&)>& visit) {
    constexpr int batch_size = PoseBatch::max_count;
    for (int done = 0; done < count && tasks > 0 && keep_going(progress, 1.0 * done / count); done += batch_size) {
        const PoseBatch batch(shapes, first + done, std::min(batch_size, count - done));
        parallel_each(tasks, [&](std::size_t task) { visit(task, batch); });
    }
}

}  // namespace hitlab
