// The limits of a ragdoll's joints: what a body can do, widened to all that the clips do.

#include "core/dynamics/ragdoll.hpp"
#include "core/fit/hitboxes/anatomy.hpp"

namespace hitlab {
namespace {

constexpr double degree = pi / 180;
/// Engines lose track of a swing or a twist near half a turn.
constexpr double widest_limit = 165 * degree;

/// What a human joint can do, as a cone.
struct Mobility {
    double swing = 30, twist = 15;  ///< In degrees.
    /// The cone's axis as outward, upward and forward components, or zero to take the rest pose.
    Vec3 center{0};
};

Mobility mobility_of(BoneRole role) {
    switch (role) {
        case BoneRole::thigh: return {55, 25, {0.2, -1, 0.65}};
        case BoneRole::upper_arm: return {75, 45, {1, -0.55, 0.45}};
        case BoneRole::head: return {40, 50};
        case BoneRole::hand: return {45, 30};
        case BoneRole::foot: return {30, 15};
        case BoneRole::chest: return {25, 25};
        case BoneRole::spine:
        case BoneRole::pelvis:
        case BoneRole::neck:
        case BoneRole::clavicle: return {20, 15};
        default: return {};
    }
}

/// Returns the axes whose X is a unit vector, and whose Z is as near to `z` as can be.
Mat3 limb_axes(const Vec3& x, const Vec3& z) {
    const Vec3 across = z - x * dot(z, x);
    const Vec3 own_z = length(across) > 1e-6 ? normalize(across) : basis_around(x)[0];
    return {x, cross(own_z, x), own_z};
}

double angle_between(const Vec3& a, const Vec3& b) {
    return std::atan2(length(cross(a, b)), dot(a, b));
}

/// Returns the axis of about the narrowest cone around some unit vectors (Badoiu and Clarkson, 2003).
Vec3 axis_around(std::span<const Vec3> directions, Vec3 axis) {
    for (int step = 2; step < 200; ++step) {
        const Vec3 farthest = std::ranges::min(directions, {}, [&](const Vec3& each) { return dot(each, axis); });
        const Vec3 toward = normalize_or(farthest - axis * dot(farthest, axis), Vec3(0));
        const double angle = angle_between(axis, farthest) / step;
        axis = normalize(axis * std::cos(angle) + toward * std::sin(angle));
    }
    return axis;
}

class JointFitter {
public:
    JointFitter(const Physique& physique, const Ragdoll& ragdoll, int body, std::span<const std::vector<Affine>> poses)
        : rig_(physique.rig()),
          anatomy_(physique.anatomy()),
          ragdoll_(ragdoll),
          body_(ragdoll.bodies[body]),
          role_(role_of(body_)),
          pivot_(rig_.rest()[body_.node].offset),
          direction_(direction_of(body)) {
        turns_.emplace_back(1);
        for (const std::vector<Affine>& pose : poses)
            turns_.push_back(mat3_cast(conjugate(Transform::from(pose[body_.parent]).rotation) *
                                       Transform::from(pose[body]).rotation));
    }

    [[nodiscard]] BodyJoint fit() const {
        const BoneRole above = role_of(ragdoll_.bodies[body_.parent]);
        const bool is_hinge = (role_ == BoneRole::shin && above == BoneRole::thigh) ||
                              (role_ == BoneRole::forearm && above == BoneRole::upper_arm);
        if (is_hinge) return hinge(3 * degree, 135 * degree);
        const std::optional<BodyJoint> seen = anatomy_.is_humanoid ? std::nullopt : hinge_in_clips();
        return seen ? *seen : cone();
    }

private:
    [[nodiscard]] BoneRole role_of(const Ragdoll::Body& body) const {
        const int bone = anatomy_.of_node[body.node];
        return bone >= 0 && anatomy_.bones[bone].node == body.node ? anatomy_.bones[bone].role : BoneRole::none;
    }

    /// A limb points to its next joint, and any other body to its centre of mass.
    [[nodiscard]] Vec3 direction_of(int body) const {
        Vec3 tip = body_.mass.center;
        const bool has_next = role_ == BoneRole::thigh || role_ == BoneRole::shin || role_ == BoneRole::upper_arm ||
                              role_ == BoneRole::forearm;
        for (const Anatomy::Bone& bone : anatomy_.bones) {
            if (has_next && ragdoll_.body_of_node[anatomy_.bones[std::max(bone.parent, 0)].node] == body &&
                static_cast<int>(bone.role) == static_cast<int>(role_) + 1)
                tip = rig_.rest()[bone.node].offset;
        }
        const bool is_upright = role_ != BoneRole::none && role_ <= BoneRole::head;
        return is_upright ? anatomy_.up : normalize_or(tip - pivot_, anatomy_.up);
    }

    [[nodiscard]] BodyJoint turned(BodyJoint joint, const Mat3& turn) const {
        joint.child_axes = turn * joint.child_axes;
        return joint;
    }

    /// The clips say which way it bends. If they hardly bend it, a knee points forward, and an elbow back.
    [[nodiscard]] BodyJoint hinge(double lower, double upper_limit) const {
        constexpr double least_bend = 0.15;
        const Vec3 upper = normalize_or(pivot_ - rig_.rest()[ragdoll_.bodies[body_.parent].node].offset, direction_);
        Vec3 bend(0);
        double weights = 0;
        for (const Mat3& turn : turns_) {
            // A deep bend tells more than a slight one.
            const double weight = angle_between(upper, turn * direction_);
            bend += cross(upper, turn * direction_) * weight;
            weights += weight;
        }
        const Vec3 usual = cross(upper, role_ == BoneRole::shin ? -anatomy_.forward : anatomy_.forward);
        const Mat3 axes = limb_axes(
            upper, length(bend) > least_bend * weights + 1e-6 && weights > 0.05 * static_cast<double>(turns_.size())
                       ? bend
                       : usual);
        BodyJoint joint{.is_hinge = true, .pivot = pivot_, .parent_axes = axes, .lower = lower, .upper = upper_limit};
        joint.child_axes = limb_axes(normalize_or(direction_ - axes[2] * dot(direction_, axes[2]), upper), axes[2]);
        for (const Mat3& turn : turns_) {
            const double angle = turned(joint, turn).hinge_angle();
            // A clip that bends it backwards does not allow that to a fall.
            joint.lower = std::clamp(angle, 0.0, joint.lower);
            joint.upper = std::clamp(angle, joint.upper, widest_limit);
        }
        return joint;
    }

    /// Another creature's joint is a hinge if the clips bend it far, in one plane and to one side.
    [[nodiscard]] std::optional<BodyJoint> hinge_in_clips() const {
        constexpr double least_range = 35 * degree, slack = 15 * degree;
        BodyJoint joint = hinge(pi, 0);
        const auto keeps_to_it = [&](const Mat3& turn) {
            const BodyJoint posed = turned(joint, turn);
            return std::abs(dot(posed.child_axes[0], posed.parent_axes[2])) < std::sin(slack) &&
                   posed.hinge_angle() > -slack;
        };
        if (joint.upper - joint.lower < least_range || !std::ranges::all_of(turns_, keeps_to_it)) return std::nullopt;
        joint.lower = std::max(joint.lower - slack, 0.0);
        joint.upper = std::min(joint.upper + slack, widest_limit);
        return joint;
    }

    [[nodiscard]] BodyJoint cone() const {
        const Mobility mobility = mobility_of(role_);
        const Vec3 side = cross(anatomy_.up, anatomy_.forward);
        const Vec3 outward =
            dot(body_.mass.center - rig_.rest()[ragdoll_.bodies[0].node].offset, side) < 0 ? -side : side;
        const Vec3 usual = normalize_or(Mat3(outward, anatomy_.up, anatomy_.forward) * mobility.center, direction_);
        std::vector<Vec3> directions;
        for (const Mat3& turn : turns_) directions.push_back(turn * direction_);
        constexpr int rim_points = 16;
        for (int i = 0; i < rim_points; ++i) {
            const double around = 2 * pi * i / rim_points, swing = mobility.swing * degree;
            directions.push_back(basis_around(usual) * Vec3(std::cos(around) * std::sin(swing),
                                                            std::sin(around) * std::sin(swing), std::cos(swing)));
        }
        const Vec3 axis = axis_around(directions, usual);

        BodyJoint joint{.pivot = pivot_, .child_axes = limb_axes(direction_, side)};
        joint.parent_axes = mat3_cast(Quat(direction_, axis)) * joint.child_axes;
        for (const Vec3& each : directions)
            joint.swing = std::clamp(angle_between(axis, each), joint.swing, widest_limit);
        double low = -mobility.twist * degree, high = -low;
        for (const Mat3& turn : turns_) {
            const double twist = turned(joint, turn).twist_angle();
            low = std::min(low, twist);
            high = std::max(high, twist);
        }
        joint.parent_axes *= mat3_cast(angleAxis((low + high) / 2, Vec3(1, 0, 0)));
        joint.twist = std::min((high - low) / 2, widest_limit);
        return joint;
    }

    const Rig& rig_;
    const Anatomy& anatomy_;
    const Ragdoll& ragdoll_;
    const Ragdoll::Body& body_;
    BoneRole role_;
    Vec3 pivot_, direction_;
    /// The body's rotation relative to its parent: at rest, and then in each pose.
    std::vector<Mat3> turns_;
};

}  // namespace

BodyJoint ragdoll_joint(const Physique& physique, const Ragdoll& ragdoll, int body,
                        std::span<const std::vector<Affine>> poses) {
    assert(ragdoll.bodies[body].parent >= 0);
    return JointFitter(physique, ragdoll, body, poses).fit();
}

}  // namespace hitlab
