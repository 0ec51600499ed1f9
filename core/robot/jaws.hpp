#pragma once

#include "core/robot/false_contacts.hpp"

namespace hitlab {

/// The second link of a contact with something that a gripper holds. That is a ball at the origin.
inline constexpr int held_object = -1;

struct GraspProbes {
    double radius = 0;
    std::vector<FalseContact> contacts;
};

/// A hull that bridges the pads and steps of a jaw squeezes things out of the gripper. So this finds the jaws, and lays
/// a ball just clear of many points of the faces that they grip with. No part should touch it.
GraspProbes grasp_probes(const LinkShapes& shapes);

}  // namespace hitlab
