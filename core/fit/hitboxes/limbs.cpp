#include "core/fit/hitboxes/steps.hpp"

#include <ranges>

namespace hitlab::hitboxes {
namespace {

// These are shares of the skin's area, for a bone and its descendants.
/// A bone with less than this is a finger, a toe or an eyelid, whatever its name.
constexpr double min_limb_area = 0.006;
/// A bone with more than this is not a finger, even if it is called "middle".
constexpr double max_finger_area = 0.03;
/// With fewer parts than these, a part may span the head and the body, or the torso and a limb.
constexpr int min_parts_for_head = 2, min_parts_for_zones = 6;
/// Up to this many parts, the collar bones count as the chest.
constexpr int max_parts_without_clavicles = 24;

/// A designer expects a humanoid's parts in this order, whatever else would stop more shots. Only a hand or a
/// foot may be left to the part above it, which is in the same zone.
double bonus_for_role(BoneRole role) {
    switch (role) {
        case BoneRole::chest: return 2;
        case BoneRole::head: return 1;
        case BoneRole::thigh:
        case BoneRole::upper_arm: return 0.3;
        case BoneRole::pelvis: return 0.2;
        case BoneRole::shin:
        case BoneRole::forearm: return 0.1;
        case BoneRole::foot: return 0.008;
        case BoneRole::hand: return 0.0055;
        default: return 0;
    }
}

/// Merges an anatomy's minor bones into their parents.
class BoneMerger {
public:
    BoneMerger(const Rig& rig, const Anatomy& anatomy) : rig_(rig), bones_(anatomy.bones), into_(bones_.size(), -1) {
        for (const Anatomy::Bone& bone : bones_) areas_.push_back(bone.area);
        below_ = areas_;
        for (std::size_t bone = bones_.size(); bone-- > 1;) below_[bones_[bone].parent] += below_[bone];
    }

    void merge_lesser_bones(bool with_clavicles) {
        for (int bone = 1; bone < std::ssize(bones_); ++bone) {
            const bool is_clavicle = bones_[bone].role == BoneRole::clavicle;
            if (may_merge(bone) && (is_lesser(bone) || (with_clavicles && is_clavicle))) merge(bone);
        }
    }

    /// Merges the smallest bones first. Two bones of equal area are both merged, as they may be a mirrored pair.
    void merge_down_to(std::size_t max_count) {
        std::vector<int> left = kept();
        for (double last = 0;;) {
            const auto smallest =
                std::ranges::min_element(left, {}, [&](int bone) { return may_merge(bone) ? areas_[bone] : infinity; });
            if (!may_merge(*smallest) || (left.size() <= max_count && areas_[*smallest] > 1.01 * last)) return;
            last = left.size() > max_count ? areas_[*smallest] : 0;
            merge(*smallest);
            left.erase(smallest);
        }
    }

    [[nodiscard]] std::vector<int> kept() const {
        std::vector<int> bones;
        for (int bone = 0; bone < std::ssize(into_); ++bone) {
            if (into_[bone] < 0) bones.push_back(bone);
        }
        return bones;
    }
    /// Returns the bone that this one was merged into, or the bone itself if it is kept.
    [[nodiscard]] int merged_into(int bone) const {
        while (bone >= 0 && into_[bone] >= 0) bone = into_[bone];
        return bone;
    }
    [[nodiscard]] int kept_above(int bone) const { return merged_into(bones_[bone].parent); }
    [[nodiscard]] double area(int bone) const { return areas_[bone]; }

private:
    [[nodiscard]] bool may_merge(int bone) const { return bone > 0 && bonus_for_role(bones_[bone].role) == 0; }

    void merge(int bone) {
        into_[bone] = kept_above(bone);
        areas_[into_[bone]] += areas_[bone];
    }

    [[nodiscard]] bool is_lesser(int bone) const {
        const std::string& name = rig_.tree().nodes[bones_[bone].node].name;
        if (below_[bone] < min_limb_area || lies_along_its_parent(bone)) return true;
        // Within a humanoid's limb, the bones without a role twist it, or are its fingers and toes.
        const Zone zone = bones_[bone].zone;
        if ((zone == Zone::arm || zone == Zone::leg) && (below_[bone] < max_finger_area || leads_to_a_role(bone)))
            return true;
        if (has_word_among(name, {"twist", "roll", "helper", "corrective", "jiggle"})) return true;
        return below_[bone] < max_finger_area &&
               has_word_among(name, {"finger", "fingers", "thumb", "index", "middle", "ring", "pinky", "little",
                                     "metacarpal", "palm", "toe", "toes"});
    }

    [[nodiscard]] bool leads_to_a_role(int bone) const {
        return std::ranges::any_of(
            bones_, [&](const Anatomy::Bone& other) { return other.parent == bone && other.role != BoneRole::none; });
    }

    /// Detects a twist bone by position: it has no children, and lies between its parent and the next joint.
    [[nodiscard]] bool lies_along_its_parent(int bone) const {
        if (below_[bone] > bones_[bone].area) return false;
        const Vec3 start = bones_[bones_[bone].parent].joint;
        const Vec3 own = bones_[bone].joint - start;
        return std::ranges::any_of(bones_, [&](const Anatomy::Bone& sibling) {
            const Vec3 to_sibling = sibling.joint - start;
            const double along = dot(own, to_sibling) / length_squared(to_sibling);
            return sibling.parent == bones_[bone].parent && along > 0.1 && along < 0.9 &&
                   distance(own, to_sibling * along) < 0.03 * length(to_sibling);
        });
    }

    const Rig& rig_;
    const std::vector<Anatomy::Bone>& bones_;
    std::vector<int> into_;
    std::vector<double> areas_;
    /// The area of each bone and its descendants, before any merging.
    std::vector<double> below_;
};

/// The head of a creature that is no humanoid is known by its name alone.
void set_zone_bits(std::span<Limb> limbs, const Rig& rig, int parts) {
    const auto bit_of = [](Zone zone) { return static_cast<std::uint8_t>(1 << static_cast<int>(zone)); };
    for (Limb& limb : limbs) {
        const bool is_below_head = limb.parent >= 0 && limbs[limb.parent].zone_bit == bit_of(Zone::head);
        const bool is_named_head = limb.zone == Zone::none && limb.parent >= 0 &&
                                   has_word_among(rig.tree().nodes[limb.bone].name, {"head", "skull"});
        if (parts >= min_parts_for_zones) limb.zone_bit = bit_of(limb.zone);
        if (parts >= min_parts_for_head && (limb.zone == Zone::head || is_below_head || is_named_head))
            limb.zone_bit = bit_of(Zone::head);
    }
}

/// A game needs to know which limb was hit, so a limb's first part gets a small bonus. That of a paw is larger, since
/// no other part moves with it.
void add_creature_bonuses(std::span<Limb> limbs) {
    constexpr double limb_bonus = 0.001, paw_bonus = 0.006;
    for (int i = 0; i < std::ssize(limbs); ++i) {
        const int parent = limbs[i].parent;
        const bool is_on_a_pair = parent >= 0 && limbs[parent].twin >= 0 && limbs[parent].twin != parent;
        limbs[i].bonus = is_on_a_pair && std::ranges::count(limbs, i, &Limb::parent) == 0 ? paw_bonus : limb_bonus;
    }
}

/// The moments of a symmetric surface that are odd in x are 0.
void mark_uneven_skin(Limbs& limbs, std::span<const Vec3> centers, const Physique& physique) {
    constexpr double tolerance = 0.02;
    const std::vector<Vec3> vertices = physique.rig().vertices(ClipTime{});
    std::vector<Mat3> into_search;
    for (const Limb& limb : limbs.all) into_search.push_back(inverse(limb.home.linear));
    std::vector<Vec3> moments(limbs.all.size(), Vec3(0)), sizes = moments;
    for (std::size_t i = 0; i < limbs.of_triangle.size(); ++i) {
        const int limb = limbs.of_triangle[i];
        const auto [a, b, c] = physique.triangles()[i];
        const Vec3 place = into_search[limb] * ((vertices[a] + vertices[b] + vertices[c]) / 3.0 - centers[limb]);
        const double area = length(cross(vertices[b] - vertices[a], vertices[c] - vertices[a]));
        const Vec3 moment = Vec3(square(place.x), place.y, place.z) * place.x * area;
        moments[limb] += moment;
        sizes[limb] += absolute(moment);
    }
    for (int i = 0; i < std::ssize(limbs.all); ++i)
        limbs.all[i].has_uneven_skin =
            limbs.all[i].twin == i && max_component(absolute(moments[i]) - sizes[i] * tolerance) > 0;
}

}  // namespace

Limbs Limbs::of(const Physique& physique, int parts, bool mirrors) {
    assert(parts >= 1);
    const Rig& rig = physique.rig();
    const Anatomy& anatomy = physique.anatomy();
    BoneMerger merger(rig, anatomy);
    merger.merge_lesser_bones(parts <= max_parts_without_clavicles);
    merger.merge_down_to(std::max(24, 3 * parts / 2 + 8));

    Limbs limbs;
    std::vector<int> of_bone(anatomy.bones.size(), -1);
    std::vector<Affine> to_rest;
    for (const int index : merger.kept()) {
        const Anatomy::Bone& bone = anatomy.bones[index];
        of_bone[index] = static_cast<int>(limbs.all.size());
        const int above = merger.kept_above(index);
        const Affine& reference = anatomy.reference[bone.node];
        to_rest.push_back(reference == rig.rest()[bone.node] ? Affine{} : rig.rest()[bone.node] * reference.inverse());
        limbs.all.push_back({.bone = bone.node,
                             .parent = above < 0 ? -1 : of_bone[above],
                             .area = merger.area(index),
                             .home = to_rest.back() * Affine{Mat3(anatomy.bounds.diagonal()), anatomy.bounds.center()},
                             .zone = bone.zone,
                             .bonus = bonus_for_role(bone.role)});
    }
    std::vector<Vec3> centers(limbs.all.size(), Vec3(0));
    for (int bone = 0; bone < std::ssize(of_bone); ++bone) {
        const int limb = of_bone[bone] = of_bone[merger.merged_into(bone)];
        centers[limb] += to_rest[limb](anatomy.bones[bone].center) * (anatomy.bones[bone].area / limbs.all[limb].area);
    }
    for (const Triangle& triangle : physique.triangles())
        limbs.of_triangle.push_back(anatomy.strongest_in(rig, triangle, of_bone));
    set_zone_bits(limbs.all, rig, parts);
    if (mirrors && parts > 1) pair_limbs(limbs.all, centers, physique);
    mark_uneven_skin(limbs, centers, physique);
    if (!anatomy.is_humanoid) add_creature_bonuses(limbs.all);
    return limbs;
}

}  // namespace hitlab::hitboxes
