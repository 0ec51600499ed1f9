#pragma once

#include "core/robot/link_shapes.hpp"
#include "core/robot/sampled_poses.hpp"

// Which of a robot's links can touch each other, and how well its colliders tell. See docs/robots.md.

namespace hitlab {

enum class PairClass : std::uint8_t {
    adjacent,  ///< A joint connects them, perhaps through links that have no shape.
    always,    ///< They touch in nearly every pose.
    never,
    closing,    ///< A gripper's jaws, which meet only where their joint ends.
    sometimes,  ///< The only ones that a planner or a simulator has to test.
};

inline constexpr std::array<std::string_view, 5> pair_class_names{"adjacent", "always", "never", "closing",
                                                                  "sometimes"};

struct PairFinding {
    LinkPair links;
    PairClass verdict = PairClass::sometimes;
    /// Shares of the poses: where the colliders touch, where only they do, and where only the real links do. Adjacent
    /// links are not tried.
    double touching = 0, false_contacts = 0, missed = 0;
    /// The farthest that the real links are apart where their colliders touch.
    double widest_false_contact = 0;
    /// A pose to look at: that of the widest false contact, or else one in which they touch. Empty if there is none.
    JointValues example;

    [[nodiscard]] bool is_ignored() const { return verdict != PairClass::sometimes; }
};

struct SelfCollision {
    std::vector<PairFinding> pairs;
    int poses = 0;
    /// Shares of the poses, counting the pairs that are not ignored: where the real robot touches itself, where only
    /// its colliders do, and where only it does.
    double colliding = 0, false_alarms = 0, missed = 0;
    double widest_false_contact = 0;

    /// How often the colliders' verdict on a pose is not that of the visual meshes.
    [[nodiscard]] double disagreement() const { return false_alarms + missed; }
};

/// Tries the first `poses` sampled poses. The result is the same with any number of threads. It fails only if
/// cancelled.
Result<SelfCollision> survey_self_collision(const LinkShapes& shapes, int poses = default_robot_poses,
                                            Progress* progress = nullptr);

}  // namespace hitlab
