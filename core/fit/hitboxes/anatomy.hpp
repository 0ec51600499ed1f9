#pragma once

#include "core/asset/rig.hpp"

namespace hitlab {

enum class Zone : std::uint8_t { none, head, torso, arm, leg };
/// The names that parts have, in the order of Zone.
inline constexpr std::array<std::string_view, 5> zone_names{"", "head", "torso", "arm", "leg"};

/// What a bone is in a humanoid. Twist bones, fingers, tails and all bones of other creatures have no role.
enum class BoneRole : std::uint8_t {
    none,
    pelvis,
    spine,
    chest,
    neck,
    head,
    clavicle,
    upper_arm,
    forearm,
    hand,
    thigh,
    shin,
    foot,
};

/// The bones that move a figure's skin, joined as its body is, which its file's hierarchy need not be: a foot that is
/// animated by IK often hangs from the root.
struct Anatomy {
    struct Bone {
        int node = -1;
        /// An index into `bones`, or -1 for the first.
        int parent = -1;
        /// Its share of the skin's area.
        double area = 0;
        /// Its joint, and the centroid of its skin, in the reference pose.
        Vec3 joint{0}, center{0};
        BoneRole role = BoneRole::none;
        Zone zone = Zone::none;
    };

    /// Each comes after its parent, and is followed by its descendants.
    std::vector<Bone> bones;
    /// For each of the rig's nodes: the index of the nearest of `bones` at or above it, or -1.
    std::vector<int> of_node;
    /// The reference pose of each node. It is the rest pose, except that a bone that a clip grows from almost nothing
    /// has its full size.
    std::vector<Affine> reference;
    /// The bounds of the skin in that pose.
    Aabb bounds;
    bool is_humanoid = false;
    /// The axes of a humanoid's body.
    Vec3 up = upward, forward{0, 0, 1};

    /// `triangles` are those of the rig that count. If they have no area, the result has no bones. Bones for which
    /// `is_skipped` holds are left out. It is indexed by node.
    static Anatomy of(const Rig& rig, std::span<const Triangle> triangles, const std::vector<bool>& is_skipped);

    [[nodiscard]] bool is_at_or_below(int bone, int ancestor) const;
    /// Returns the key that has the largest skin weight in a triangle. `keys` has one for each of `bones`.
    [[nodiscard]] int strongest_in(const Rig& rig, const Triangle& triangle, std::span<const int> keys) const;
};

/// Gives the bones their roles and zones if they form a humanoid. The skeleton's shape decides, helped by the names.
void recognise_humanoid(Anatomy& anatomy, const Rig& rig);

/// Returns whether a name has one of some lower-case words. "LeftHandIndex1" has left, hand and index.
bool has_word_among(std::string_view name, std::initializer_list<std::string_view> wanted);

}  // namespace hitlab
