#include "core/robot/self_collision.hpp"

#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

/// Collects the sampled contacts of one pair of links.
class PairSurvey {
public:
    PairSurvey(const LinkShapes& shapes, const ClassifiedPair& pair) : shapes_(shapes), finding_{pair} {}

    /// Batches must be passed in order.
    void try_batch(const PoseBatch& batch) {
        if (finding_.verdict == PairClass::adjacent) return;
        const LinkPair& pair = finding_.links;
        for (const int pose : batch.near_poses(pair)) {
            const std::span<const Affine> places = batch.places(pose);
            const bool by_colliders = shapes_.colliders_touch(pair, places);
            // The class tells what the meshes do, unless the pose is new to it.
            const bool is_known = finding_.verdict == PairClass::always ||
                                  (finding_.verdict == PairClass::never && pose < classifying_poses);
            const bool really = is_known ? finding_.verdict == PairClass::always && by_colliders
                                         : shapes_.really_within(pair, places, 0);
            if (by_colliders) collider_poses_.push_back(pose);
            if (really) real_poses_.push_back(pose);
            if (really && finding_.verdict == PairClass::never) finding_.verdict = PairClass::sometimes;
            if (by_colliders && !really && !finding_.is_ignored()) note_false_contact(pose, places);
        }
    }

    PairFinding conclude(int poses) {
        std::vector<int> both;
        std::ranges::set_intersection(collider_poses_, real_poses_, std::back_inserter(both));
        const auto share = [&](std::size_t count) { return static_cast<double>(count) / poses; };
        finding_.touching = share(collider_poses_.size());
        finding_.false_contacts = share(collider_poses_.size() - both.size());
        finding_.missed = share(real_poses_.size() - both.size());
        return finding_;
    }

    [[nodiscard]] const std::vector<int>& collider_poses() const { return collider_poses_; }
    [[nodiscard]] const std::vector<int>& real_poses() const { return real_poses_; }

private:
    void note_false_contact(int pose, std::span<const Affine> places) {
        const LinkPair& pair = finding_.links;
        double& widest = finding_.widest_false_contact;
        if (widest > 0 && shapes_.really_within(pair, places, widest)) return;
        widest = shapes_.real_clearance(pair, places,
                                        2 * (shapes_.ball(pair.first).radius + shapes_.ball(pair.second).radius));
        finding_.example = sampled_pose(shapes_.robot(), pose);
    }

    const LinkShapes& shapes_;
    PairFinding finding_;
    std::vector<int> collider_poses_, real_poses_;
};

void sum_up(std::span<const PairSurvey> surveys, SelfCollision& result) {
    std::vector<bool> by_colliders(result.poses), really(result.poses);
    for (std::size_t i = 0; i < surveys.size(); ++i) {
        if (result.pairs[i].is_ignored()) continue;
        for (const int pose : surveys[i].collider_poses()) by_colliders[pose] = true;
        for (const int pose : surveys[i].real_poses()) really[pose] = true;
        result.widest_false_contact = std::max(result.widest_false_contact, result.pairs[i].widest_false_contact);
    }
    for (int pose = 0; pose < result.poses; ++pose) {
        result.colliding += static_cast<double>(really[pose]);
        result.false_alarms += static_cast<double>(by_colliders[pose] && !really[pose]);
        result.missed += static_cast<double>(really[pose] && !by_colliders[pose]);
    }
    for (double* count : {&result.colliding, &result.false_alarms, &result.missed}) *count /= result.poses;
}

/// Links that are bolted together count as one, so a contact that a foot finds for its shin is not missed.
void discount_bolted_misses(const Robot& robot, std::span<const PairSurvey> surveys, SelfCollision& result) {
    const auto bodies_of = [&](const LinkPair& links) -> std::pair<int, int> {
        return std::minmax({robot.body_of(links.first), robot.body_of(links.second)});
    };
    std::map<std::pair<int, int>, std::set<int>> found;
    for (std::size_t i = 0; i < surveys.size(); ++i) {
        if (result.pairs[i].is_ignored()) continue;
        found[bodies_of(result.pairs[i].links)].insert(surveys[i].collider_poses().begin(),
                                                       surveys[i].collider_poses().end());
    }
    for (std::size_t i = 0; i < surveys.size(); ++i) {
        if (result.pairs[i].is_ignored()) continue;
        const std::set<int>& poses = found[bodies_of(result.pairs[i].links)];
        const auto missed =
            std::ranges::count_if(surveys[i].real_poses(), [&](int pose) { return !poses.contains(pose); });
        result.pairs[i].missed = static_cast<double>(missed) / result.poses;
    }
}

void try_starting_poses(const LinkShapes& shapes, SelfCollision& result) {
    constexpr int tries = 200;
    const Robot& robot = shapes.robot();
    const auto pairs_that_touch = [&](std::span<const Affine> places) {
        std::vector<LinkPair> pairs;
        for (const PairFinding& pair : result.pairs) {
            if (pair.is_ignored() || robot.disabled_pairs.contains({pair.links.first, pair.links.second})) continue;
            if (shapes.colliders_touch(pair.links, places)) pairs.push_back(pair.links);
        }
        return pairs;
    };
    for (const NamedPose& pose : starting_poses(robot)) {
        const std::vector<Affine> places = robot.places(pose.values);
        const std::vector<LinkPair> touching = pairs_that_touch(places);
        for (const LinkPair& pair : touching)
            result.starting_contacts.push_back({pose.name, pair, meet_within_rounding(shapes, pair, places)});
        if (touching.empty() && result.free_pose.empty()) result.free_pose = pose.values;
    }
    // Each try goes farther from the rest pose toward a random one.
    for (int attempt = 1; attempt <= tries && result.free_pose.empty(); ++attempt) {
        JointValues values = robot.rest_values();
        const JointValues random = sampled_pose(robot, attempt);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = glm::mix(values[i], random[i], 1.0 * attempt / tries);
        if (pairs_that_touch(robot.places(values)).empty()) result.free_pose = std::move(values);
    }
}

}  // namespace

Result<SelfCollision> survey_self_collision(const LinkShapes& shapes, std::span<const ClassifiedPair> pairs, int poses,
                                            Progress* progress) {
    assert(poses > 0);
    const ProfileScope scope("Self-collision");
    std::vector<PairSurvey> surveys;
    for (const ClassifiedPair& pair : pairs) surveys.emplace_back(shapes, pair);
    for_each_batch(shapes, 0, poses, surveys.size(), progress,
                   [&](std::size_t pair, const PoseBatch& batch) { surveys[pair].try_batch(batch); });
    if (!keep_going(progress, 1)) return fail("cancelled");
    SelfCollision result{.poses = poses};
    for (PairSurvey& survey : surveys) result.pairs.push_back(survey.conclude(poses));
    sum_up(surveys, result);
    discount_bolted_misses(shapes.robot(), surveys, result);
    try_starting_poses(shapes, result);
    return result;
}

bool meet_within_rounding(const LinkShapes& shapes, const LinkPair& pair, std::span<const Affine> places) {
    constexpr double rounding = 2e-4;
    const auto size_of = [&](int link) { return shapes.real(link)->collider().bounds().diagonal(); };
    return shapes.really_within(pair, places, rounding * std::min(size_of(pair.first), size_of(pair.second)));
}

}  // namespace hitlab
