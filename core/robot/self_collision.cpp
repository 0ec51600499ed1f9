#include "core/robot/self_collision.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/random.hpp"
#include "core/query/query.hpp"

namespace hitlab {
namespace {

/// A pair that touches in this share of the poses counts as always touching, as in MoveIt.
constexpr double nearly_always = 0.95;
/// Links that never really touch are ignored as a pair if their colliders touch in more than this share of the poses.
constexpr double often = 0.01;
/// Within this share of its joint's range from one end, a gripper is closed.
constexpr double closed_share = 0.05;

/// Sampling misses the very worst pose, so sampled poses are held to this share of the gap.
constexpr double sampled_gap_share = 0.85;
/// Links that are closer than this share of the gap at rest would need too many parts to keep apart.
constexpr double resting_gap_share = 0.25;

// Sampling misses a contact that needs several joints near their limits at once. So before a pair is classed as never
// touching, a local search from its closest poses tries to bring it into contact.

/// These are shares of the robot's size. A pair that came no closer than the first is not searched. If its colliders
/// stay farther apart than the second, its visual meshes are not searched.
constexpr double searched_within = 0.15;
constexpr double meshes_searched_within = 0.01;
constexpr int search_starts = 4;
constexpr int search_steps = 250;
/// Distances between meshes cost a hundred times as much.
constexpr int mesh_search_steps = 40;
/// The first and the last step size, as shares of a joint's range.
constexpr double first_search_step = 0.3, last_search_step = 0.01;

/// Returns the joints on the kinematic chain between the two links.
std::vector<int> joints_between(const Robot& robot, LinkPair pair) {
    std::vector<int> joints;
    while (pair.first != pair.second) {
        // A link comes after its parent, so the later one is not an ancestor of the other.
        int& later = pair.first > pair.second ? pair.first : pair.second;
        joints.push_back(later);
        later = robot.parent_of(later);
    }
    return joints;
}

/// Collects the sampled contacts of one pair of links.
class PairSurvey {
public:
    PairSurvey(const LinkShapes& shapes, const LinkPair& pair, double robot_size)
        : shapes_(shapes), robot_(shapes.robot()), size_(robot_size), finding_{pair} {
        for (const int joint : joints_between(robot_, pair)) {
            const Link& link = robot_.links[joint];
            const int driver = link.mimic ? link.mimic->leader : joint;
            is_loose_ = is_loose_ || link.is_loose();
            has_mimic_ = has_mimic_ || link.mimic;
            if (robot_.is_driven(driver) && std::ranges::count(drivers_, driver) == 0) drivers_.push_back(driver);
        }
        is_adjacent_ = !is_loose_ && shapes.are_adjacent(pair);
        starts_.fill({searched_within * size_, -1});
    }

    /// Poses must be passed in order.
    void try_pose(int pose, std::span<const Affine> places) {
        if (is_adjacent_) return;
        // Links with no driven joint between them keep their last result.
        if (pose == 0 || !drivers_.empty()) last_ = verdicts_in(pose, places);
        if (last_.by_colliders) collider_poses_.push_back(pose);
        if (last_.really) real_poses_.push_back(pose);
    }

    PairFinding conclude(int poses) {
        if (is_adjacent_) return {finding_.links, PairClass::adjacent};
        std::vector<int> both;
        std::ranges::set_intersection(collider_poses_, real_poses_, std::back_inserter(both));
        const auto share = [&](std::size_t count) { return static_cast<double>(count) / poses; };
        finding_.touching = share(collider_poses_.size());
        finding_.false_contacts = share(collider_poses_.size() - both.size());
        finding_.missed = share(real_poses_.size() - both.size());
        if (finding_.example.empty() && has_touched())
            finding_.example = sampled_pose(robot_, (collider_poses_.empty() ? real_poses_ : collider_poses_).front());
        finding_.verdict = verdict();
        return finding_;
    }

    [[nodiscard]] const std::vector<int>& collider_poses() const { return collider_poses_; }
    [[nodiscard]] const std::vector<int>& real_poses() const { return real_poses_; }

private:
    struct Verdicts {
        bool by_colliders = false, really = false;
    };

    [[nodiscard]] bool has_touched() const { return !collider_poses_.empty() || !real_poses_.empty(); }

    Verdicts verdicts_in(int pose, std::span<const Affine> places) {
        const LinkPair& pair = finding_.links;
        if (auto& start = starts_[pose % search_starts];
            !has_touched() && shapes_.may_meet(pair, places, start.first)) {
            const double apart = shapes_.collider_clearance(pair, places, start.first);
            if (apart < start.first) start = {apart, pose};
        }
        if (!shapes_.may_meet(pair, places, 0)) return {};
        const Verdicts verdicts{shapes_.colliders_touch(pair, places), shapes_.really_within(pair, places, 0)};
        if (verdicts.by_colliders && !verdicts.really) note_false_contact(pose, places);
        return verdicts;
    }

    void note_false_contact(int pose, std::span<const Affine> places) {
        double& widest = finding_.widest_false_contact;
        if (widest > 0 && shapes_.really_within(finding_.links, places, widest)) return;
        widest = shapes_.real_clearance(finding_.links, places, size_);
        finding_.example = sampled_pose(robot_, pose);
    }

    PairClass verdict() {
        if (is_loose_) return PairClass::sometimes;
        if (finding_.touching >= nearly_always) return PairClass::always;
        if (are_jaws()) return PairClass::closing;
        if (!real_poses_.empty()) return PairClass::sometimes;
        if (collider_poses_.empty()) return can_be_drawn_together() ? PairClass::sometimes : PairClass::never;
        // Colliders that touch at rest, or often, would make a planner reject many poses for no reason.
        const bool is_a_nuisance = collider_poses_.front() == 0 || finding_.touching > often;
        if (!is_a_nuisance) return PairClass::sometimes;
        for (std::size_t start = 0; start < search_starts; ++start) {
            const int pose = collider_poses_[start * collider_poses_.size() / search_starts];
            if (can_meshes_be_drawn_together(sampled_pose(robot_, pose), size_)) return PairClass::sometimes;
        }
        return PairClass::never;
    }

    /// Returns whether the links are a gripper's jaws. If those were tested, no planner could close the gripper.
    [[nodiscard]] bool are_jaws() const {
        if (!has_mimic_ || drivers_.size() != 1 || robot_.links[drivers_[0]].joint == JointType::continuous)
            return false;
        const int joint = drivers_[0];
        const Vec2 range = robot_.range_of(joint);
        for (const double end : {range.x, range.y}) {
            const auto is_closed = [&](int pose) {
                return std::abs(sampled_pose(robot_, pose)[joint] - end) <= closed_share * (range.y - range.x);
            };
            JointValues closed = robot_.rest_values();
            closed[joint] = end;
            const std::vector<Affine> places = robot_.places(closed);
            const bool meet =
                shapes_.colliders_touch(finding_.links, places) || shapes_.really_within(finding_.links, places, 0);
            if (meet && std::ranges::all_of(real_poses_, is_closed)) return true;
        }
        return false;
    }

    bool can_be_drawn_together() {
        std::pair<double, JointValues> best{infinity, {}};
        const auto by_colliders = [&](std::span<const Affine> places, double limit) {
            return shapes_.collider_clearance(finding_.links, places, limit);
        };
        for (const auto& [apart, pose] : starts_) {
            if (pose < 0) continue;
            JointValues values = sampled_pose(robot_, pose);
            const double nearest = draw_together(values, apart, search_steps, by_colliders);
            if (nearest == 0) return true;
            if (nearest < best.first) best = {nearest, std::move(values)};
        }
        const double reach = meshes_searched_within * size_;
        return best.first < reach && can_meshes_be_drawn_together(best.second, reach);
    }

    bool can_meshes_be_drawn_together(JointValues values, double reach) {
        const auto really = [&](std::span<const Affine> places, double limit) {
            return shapes_.real_clearance(finding_.links, places, limit);
        };
        return draw_together(values, really(robot_.places(values), reach), mesh_search_steps, really) == 0;
    }

    /// Minimises the clearance by hill climbing with shrinking random steps, and returns the smallest found.
    template <class Clearance>
    double draw_together(JointValues& values, double apart, int steps, const Clearance& clearance_at) {
        Random random(steps);
        for (int step = 0; step < steps && apart > 0 && !drivers_.empty(); ++step) {
            const double stride =
                first_search_step * std::pow(last_search_step / first_search_step, 1.0 * step / steps);
            JointValues next = values;
            for (const int joint : drivers_) {
                const Vec2 range = robot_.range_of(joint);
                if (random.uniform() < 0.5 && drivers_.size() > 1) continue;
                next[joint] =
                    std::clamp(next[joint] + random.normal() * stride * (range.y - range.x), range.x, range.y);
            }
            const double nearer = clearance_at(robot_.places(next), apart);
            if (nearer >= apart) continue;
            apart = nearer;
            values = std::move(next);
        }
        if (apart == 0) finding_.example = values;
        return apart;
    }

    const LinkShapes& shapes_;
    const Robot& robot_;
    double size_;
    PairFinding finding_;
    /// The driven joints that move one link relative to the other.
    std::vector<int> drivers_;
    bool is_adjacent_ = false, has_mimic_ = false;
    /// Whether a planar or floating joint lies between the links, so that they could be anywhere.
    bool is_loose_ = false;
    Verdicts last_;
    std::vector<int> collider_poses_, real_poses_;
    /// For each subset of the poses, the colliders' smallest clearance and the pose that had it.
    std::array<std::pair<double, int>, search_starts> starts_;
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

}  // namespace

Result<SelfCollision> survey_self_collision(const LinkShapes& shapes, int poses, Progress* progress) {
    assert(poses > 0);
    const ProfileScope scope("Self-collision");
    const Robot& robot = shapes.robot();
    const double size = robot.size();
    std::vector<PairSurvey> surveys;
    for (const LinkPair& pair : shapes.pairs()) surveys.emplace_back(shapes, pair, size);

    for_each_pose(
        robot, poses, surveys.size(), progress,
        [&](std::size_t pair, int pose, std::span<const Affine> places) { surveys[pair].try_pose(pose, places); });
    SelfCollision result{std::vector<PairFinding>(surveys.size()), poses};
    parallel_each(surveys.size(), [&](std::size_t i) {
        if (keep_going(progress, 1)) result.pairs[i] = surveys[i].conclude(poses);
    });
    if (!keep_going(progress, 1)) return fail("cancelled");
    sum_up(surveys, result);
    return result;
}

std::vector<int> bulging_links(const LinkShapes& shapes, std::vector<LinkPair> pairs, std::span<const double> gaps,
                               int poses, Progress* progress) {
    assert(gaps.size() == shapes.robot().links.size());
    std::erase_if(pairs, [&](const LinkPair& pair) { return shapes.are_adjacent(pair); });
    std::vector<std::array<bool, 2>> is_to_blame(pairs.size());
    const auto try_pair = [&](std::size_t index, int pose, std::span<const Affine> places) {
        const LinkPair& pair = pairs[index];
        if (!shapes.may_meet(pair, places, 0) || !shapes.colliders_touch(pair, places)) return;
        const double gap = std::max(gaps[pair.first], gaps[pair.second]);
        if (shapes.really_within(pair, places, gap * (pose == 0 ? resting_gap_share : sampled_gap_share))) return;
        const Vec3 contact = shapes.where_colliders_touch(pair, places).value();
        const auto bulge_of = [&](int link) {
            return closest_point(shapes.real(link)->world(), places[link].inverse()(contact))->distance;
        };
        is_to_blame[index][bulge_of(pair.first) < bulge_of(pair.second) ? 1 : 0] = true;
    };
    for_each_pose(shapes.robot(), poses, pairs.size(), progress, try_pair);

    std::vector<int> links;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (is_to_blame[i][0]) links.push_back(pairs[i].first);
        if (is_to_blame[i][1]) links.push_back(pairs[i].second);
    }
    return links;
}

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
