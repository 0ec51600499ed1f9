// Pairs left and right limbs by the positions of their joints, so no names are needed. The rest pose may be whatever
// pose the file was exported in, so the bind pose is tried too.

#include "core/fit/hitboxes/steps.hpp"
#include "core/geometry/plane.hpp"

namespace hitlab::hitboxes {
namespace {

// How far the joints and skin centroids of two twins may be from each other's mirror images, for a body of size 1.
constexpr double joint_slack = 0.005, skin_slack = 0.025;
/// One arm may wear a glove, but a giant claw gets hitboxes of its own.
constexpr double max_area_ratio = 1.4;

/// The limbs in one pose, at a size of about 1.
struct LimbPose {
    /// For each limb, the transform from this pose to the model's rest pose.
    std::vector<Affine> to_rest;
    std::vector<Vec3> joints, centers;
};

struct Pairing {
    Plane mirror;
    std::vector<int> twins;
    /// The area of the limbs that have a twin other than themselves.
    double paired_area = 0;
};

LimbPose limb_pose_of(std::vector<Affine> to_rest, std::span<const Limb> limbs, std::span<const Vec3> centers,
                      const Rig& rig) {
    LimbPose pose{std::move(to_rest)};
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        const Affine back = pose.to_rest[i].inverse();
        pose.joints.push_back(back(rig.rest()[limbs[i].bone].offset));
        pose.centers.push_back(back(centers[i]));
    }
    return pose;
}

/// Returns each limb's transform from the bind pose. A limb that the largest skin lacks uses its parent's.
std::vector<Affine> bind_to_rest(std::span<const Limb> limbs, const Rig& rig) {
    const Skin& skin =
        *std::ranges::max_element(rig.tree().skins, {}, [](const Skin& each) { return each.bones.size(); });
    std::vector<Affine> to_rest;
    for (const Limb& limb : limbs) {
        const auto bound = std::ranges::find(skin.bones, limb.bone, &Skin::Bone::node);
        const Affine above = limb.parent < 0 ? Affine{} : to_rest[limb.parent];
        to_rest.push_back(bound == skin.bones.end() ? above : rig.rest()[limb.bone] * bound->from_mesh);
    }
    // The mesh's own unit and origin are arbitrary, so they are normalised away.
    const Affine& home = limbs[0].home;
    const double scale = std::cbrt(std::abs(determinant(home.linear) / determinant(to_rest[0].linear)));
    const Affine sized{Mat3(scale), to_rest[0].inverse()(home.offset)};
    for (Affine& each : to_rest) each = each * sized;
    return to_rest;
}

/// Two limbs of one chain are not twins, even if they lie on either side of some plane.
bool may_be_twins(std::span<const Limb> limbs, int a, int b) {
    if (std::max(limbs[a].area, limbs[b].area) > max_area_ratio * std::min(limbs[a].area, limbs[b].area)) return false;
    for (int above = limbs[std::max(a, b)].parent; above >= 0; above = limbs[above].parent) {
        if (above == std::min(a, b)) return false;
    }
    return true;
}

Pairing pairing_across(Vec3 normal, const Vec3& through, std::span<const Limb> limbs, const LimbPose& pose) {
    // Nearly every rig is mirrored along an axis, and then its hitboxes should be mirrored exactly along it.
    if (max_magnitude(normal) > 0.9999) normal = round(normal);
    Pairing pairing{Plane::through(through, normal), std::vector(limbs.size(), -1)};
    for (int a = 0; a < std::ssize(limbs); ++a) {
        double nearest = infinity;
        int twin = -1;
        for (int b = a; b < std::ssize(limbs) && pairing.twins[a] < 0; ++b) {
            const double joints = distance(pairing.mirror.mirrored(pose.joints[a]), pose.joints[b]);
            const double centers = distance(pairing.mirror.mirrored(pose.centers[a]), pose.centers[b]);
            if (pairing.twins[b] >= 0 || !(joints < joint_slack && centers < skin_slack && joints + centers < nearest))
                continue;
            if (!may_be_twins(limbs, a, b)) continue;
            nearest = joints + centers;
            twin = b;
        }
        if (twin < 0) continue;
        pairing.twins[a] = twin;
        pairing.twins[twin] = a;
        if (twin != a) pairing.paired_area += limbs[a].area + limbs[twin].area;
    }
    return pairing;
}

/// Each pair of possible twins gives a candidate mirror: the plane halfway between their joints.
Pairing best_pairing(std::span<const Limb> limbs, const LimbPose& pose) {
    Pairing best;
    for (int a = 0; a < std::ssize(limbs); ++a) {
        for (int b = a + 1; b < std::ssize(limbs); ++b) {
            const Vec3 across = pose.joints[a] - pose.joints[b];
            const bool is_known = !best.twins.empty() && best.twins[a] == b;
            if (is_known || !(length(across) > 4 * joint_slack) || !may_be_twins(limbs, a, b)) continue;
            Pairing found = pairing_across(normalize(across), (pose.joints[a] + pose.joints[b]) / 2.0, limbs, pose);
            if (found.paired_area > best.paired_area * (1 + 1e-6)) best = std::move(found);
        }
    }
    return best;
}

}  // namespace

void pair_limbs(std::span<Limb> limbs, std::span<const Vec3> centers, const Physique& physique) {
    assert(!limbs.empty() && limbs.size() == centers.size());
    const Rig& rig = physique.rig();
    std::vector<Affine> homes;
    for (const Limb& limb : limbs) homes.push_back(limb.home);
    LimbPose pose = limb_pose_of(std::move(homes), limbs, centers, rig);
    Pairing pairing = best_pairing(limbs, pose);
    LimbPose bound = rig.has_skin() ? limb_pose_of(bind_to_rest(limbs, rig), limbs, centers, rig) : pose;
    if (Pairing other = best_pairing(limbs, bound); other.paired_area > pairing.paired_area * (1 + 1e-6)) {
        pose = std::move(bound);
        pairing = std::move(other);
    }
    if (pairing.twins.empty()) return;

    const Mat3 basis = basis_around(pairing.mirror.normal);
    const Affine into_pose{{pairing.mirror.normal, basis[0], basis[1]}, pairing.mirror.normal * pairing.mirror.offset};
    for (int i = 0; i < std::ssize(limbs); ++i) {
        limbs[i].twin = pairing.twins[i];
        limbs[i].home = pose.to_rest[i] * into_pose;
        if (limbs[i].twin >= 0 && limbs[i].twin < i) limbs[i].home.linear[0] *= -1;
    }
}

}  // namespace hitlab::hitboxes
