#pragma once

#include "core/base/progress.hpp"
#include "core/robot/link_shapes.hpp"
#include "core/robot/robot.hpp"

// Finds which of a robot's links can touch each other (the allowed collision matrix), and how well its colliders detect
// that. See docs/robots.md.

namespace hitlab {

inline constexpr int default_robot_poses = 10'000;

/// Returns the same pose for the same `index`. Pose 0 is the rest pose. The others are uniform in the joint limits.
JointValues sampled_pose(const Robot& robot, int index);

using PoseVisitor = std::function<void(std::size_t task, int pose, std::span<const Affine> places)>;

/// Visits the first `poses` poses in order, for each task. The tasks run in parallel. Cancelling ends it early.
void for_each_pose(const Robot& robot, int poses, std::size_t tasks, Progress* progress, const PoseVisitor& visit);

enum class PairClass : std::uint8_t {
    adjacent,  ///< A joint connects them, perhaps through links that have no shape.
    always,    ///< They touch in nearly every pose.
    never,
    closing,    ///< A gripper's jaws, which meet only where their joint ends.
    sometimes,  ///< The only pairs that a planner or a simulator has to test.
};

inline constexpr std::array<std::string_view, 5> pair_class_names{"adjacent", "always", "never", "closing",
                                                                  "sometimes"};

struct PairFinding {
    LinkPair links;
    PairClass verdict = PairClass::sometimes;
    /// The shares of the poses in which the colliders touch, in which only they do (false positives), and in which only
    /// the visual meshes do (false negatives). Adjacent links are not tested.
    double touching = 0, false_contacts = 0, missed = 0;
    /// The largest distance between the visual meshes in any pose in which the colliders touch.
    double widest_false_contact = 0;
    /// An example pose: that of the widest false contact, or else one in which the links touch. Empty if there is none.
    JointValues example;

    [[nodiscard]] bool is_ignored() const { return verdict != PairClass::sometimes; }
};

struct SelfCollision {
    std::vector<PairFinding> pairs;
    int poses = 0;
    /// The shares of the poses in which the visual meshes collide, in which only the colliders do, and in which only
    /// the visual meshes do. Ignored pairs do not count.
    double colliding = 0, false_alarms = 0, missed = 0;
    double widest_false_contact = 0;

    /// Returns the share of the poses in which the colliders and the visual meshes disagree.
    [[nodiscard]] double disagreement() const { return false_alarms + missed; }
};

/// Tests the first `poses` sampled poses. The result does not depend on the thread count. Fails only if cancelled.
Result<SelfCollision> survey_self_collision(const LinkShapes& shapes, int poses = default_robot_poses,
                                            Progress* progress = nullptr);

/// Returns the links whose colliders cause a false positive between one of `pairs`: a contact in a sampled pose in
/// which the links are farther apart than their gap, or at rest, where a robot must be free to start. `gaps` has one
/// entry for each link. A link may be listed twice.
std::vector<int> bulging_links(const LinkShapes& shapes, std::vector<LinkPair> pairs, std::span<const double> gaps,
                               int poses, Progress* progress = nullptr);

}  // namespace hitlab
