#pragma once

#include "core/robot/poses.hpp"

// Finds which of a robot's links can touch each other: its allowed collision matrix. See docs/robots.md.

namespace hitlab {

enum class PairClass : std::uint8_t {
    adjacent,  ///< They are bolted together, or one joint connects their bodies.
    always,    ///< They touch in nearly every pose.
    never,
    closing,    ///< A gripper's jaws, which meet only where their joint ends.
    resting,    ///< They overlap by design: in a pose that the robot starts from, and in many others.
    sometimes,  ///< The only pairs that a planner or a simulator has to test.
};

inline constexpr std::array<std::string_view, 6> pair_class_names{"adjacent", "always",  "never",
                                                                  "closing",  "resting", "sometimes"};

struct ClassifiedPair {
    LinkPair links;
    PairClass verdict = PairClass::sometimes;
    /// A pose in which the links touch, or come as near as was found. It may be empty.
    JointValues example;

    [[nodiscard]] bool is_ignored() const { return verdict != PairClass::sometimes; }
};

/// The first so many sampled poses are searched for contacts.
inline constexpr int classifying_poses = 10'000;

/// Classifies all of `shapes.pairs()`, by their real shapes alone. The result is thus the same for any colliders, and
/// for any number of threads. Fails only if cancelled.
Result<std::vector<ClassifiedPair>> classify_pairs(const LinkShapes& shapes, Progress* progress = nullptr);

}  // namespace hitlab
