#include "core/io/engines/godot/ragdoll.hpp"

#include "core/dynamics/ragdoll.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {
namespace {

std::string godot_basis(const Mat3& basis) {
    const Mat3 rows = transpose(basis);
    return fmt::format("{}, {}, {}", listed(rows[0]), listed(rows[1]), listed(rows[2]));
}

std::string godot_strings(const std::vector<std::string>& strings) {
    std::vector<std::string> quoted;
    for (const std::string& text : strings) quoted.push_back(godot_string(text));
    return fmt::format("PackedStringArray({})", join(quoted, ", "));
}

/// Godot measures a hinge from the rest pose, and the other way round.
std::string limit_lines(const BodyJoint& joint, std::string_view prefix) {
    const auto line = [&](const char* key, double angle) {
        return fmt::format("{}{} = {:.4f}\n", prefix, key, glm::degrees(angle));
    };
    if (!joint.is_hinge) return line("swing_span", joint.swing) + line("twist_span", joint.twist);
    return fmt::format("{}angular_limit_enabled = true\n", prefix) +
           line("angular_limit_upper", joint.hinge_angle() - joint.lower) +
           line("angular_limit_lower", joint.hinge_angle() - joint.upper);
}

class GodotRagdoll {
public:
    GodotRagdoll(const Ragdoll& ragdoll, const Rig& rig, const Affine& frame,
                 const std::function<ImportedBone(int)>& bone_of)
        : ragdoll_(ragdoll), rig_(rig), bone_of_(bone_of) {
        UniqueNames names;
        const Mat3 turn = mat3_cast(Transform::from(frame).rotation);
        for (const Ragdoll::Body& body : ragdoll.bodies) {
            const Affine place{turn * body.joint.child_axes, frame(body.mass.center)};
            bodies_.push_back(
                {names.take(plain_name(bone_of(body.node).name, not_in_godot_names)), "", place.inverse()});
        }
    }

    std::vector<GodotRagdollBody> bodies(std::span<const Part> parts) {
        for (int i = 0; i < std::ssize(bodies_); ++i) {
            const Ragdoll::Body& body = ragdoll_.bodies[i];
            const ImportedBone bone = bone_of_(body.node);
            const Affine offset = bone.from_rest * bodies_[i].from_parts.inverse();
            std::string& text = bodies_[i].properties;
            text =
                fmt::format("body_offset = Transform3D({}, {})\nmass = {}\nfriction = 0.8\nbone_name = {}\n",
                            godot_basis(offset.linear), listed(offset.offset), body.mass.mass, godot_string(bone.name));
            if (body.parent >= 0) text += joint_lines(i);
            const auto zoned = std::ranges::find_if(parts, [&](const Part& part) {
                return !part.zone.empty() && ragdoll_.body_of_node[rig_.find_bone(part.bone).value()] == i;
            });
            if (zoned != parts.end()) text += fmt::format("metadata/zone = {}\n", godot_string(zoned->zone));
            if (const std::vector<std::string> names = followers_of(i); !names.empty())
                text += fmt::format("metadata/followers = {}\n", godot_strings(names));
        }
        return bodies_;
    }

private:
    /// Returns the body that Godot finds at or above a node, or -1.
    [[nodiscard]] int body_in_skeleton(int node) const {
        while (node >= 0 && ragdoll_.bodies[ragdoll_.body_of_node[node]].node != node)
            node = rig_.tree().nodes[node].parent;
        return node < 0 ? -1 : ragdoll_.body_of_node[node];
    }

    [[nodiscard]] std::string joint_lines(int index) const {
        const Ragdoll::Body& body = ragdoll_.bodies[index];
        const BodyJoint& joint = body.joint;
        constexpr int cone_joint = 2, hinge_joint = 3;
        // Godot would join the bone to the wrong body, so the script alone makes its joint.
        const int in_skeleton = body_in_skeleton(rig_.tree().nodes[body.node].parent);
        std::string text = in_skeleton >= 0 && in_skeleton != body.parent
                               ? limit_lines(joint, "metadata/")
                               : fmt::format("joint_type = {}\n{}", joint.is_hinge ? hinge_joint : cone_joint,
                                             limit_lines(joint, "joint_constraints/"));
        std::vector<std::string> ignored;
        for (const auto& [a, b] : ragdoll_.ignored_pairs) {
            if (b == index) ignored.push_back(bodies_[a].name);
        }
        const Mat3 into_parent = transpose(ragdoll_.bodies[body.parent].joint.child_axes);
        return text + fmt::format("metadata/joined_to = {}\nmetadata/joint_axes = Basis({})\nmetadata/ignores = {}\n",
                                  godot_string(bodies_[body.parent].name),
                                  godot_basis(into_parent * (joint.is_hinge ? joint.child_axes : joint.parent_axes)),
                                  godot_strings(ignored));
    }

    /// Returns the bones with skin that the skeleton would leave behind, or would move with another body.
    [[nodiscard]] std::vector<std::string> followers_of(int body) const {
        std::vector<std::string> names;
        for (const int bone : rig_.bones()) {
            const bool has_skin = rig_.skin_center(bone) != rig_.rest()[bone].offset;
            if (has_skin && ragdoll_.body_of_node[bone] == body && body_in_skeleton(bone) != body)
                names.push_back(bone_of_(bone).name);
        }
        return names;
    }

    const Ragdoll& ragdoll_;
    const Rig& rig_;
    const std::function<ImportedBone(int)>& bone_of_;
    std::vector<GodotRagdollBody> bodies_;
};

}  // namespace

std::vector<GodotRagdollBody> godot_ragdoll_bodies(const Ragdoll& ragdoll, const Rig& rig, std::span<const Part> parts,
                                                   const Affine& frame,
                                                   const std::function<ImportedBone(int node)>& bone_of) {
    return GodotRagdoll(ragdoll, rig, frame, bone_of).bodies(parts);
}

}  // namespace hitlab::writers
