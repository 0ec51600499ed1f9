// A humanoid is an upright trunk with two pairs of mirrored branches, and a head above the upper pair.

#include "core/fit/hitboxes/anatomy.hpp"

namespace hitlab {
namespace {

using Role = BoneRole;

/// Two branches of the trunk that mirror each other.
struct BranchPair {
    std::array<int, 2> roots;
    double unlikeness = 0;
};

/// The joints of an arm or a leg, as indices of bones. Those that it lacks are -1.
struct LimbJoints {
    int upper = -1, lower = -1, end = -1;
};

class HumanoidFinder {
public:
    HumanoidFinder(Anatomy& anatomy, const Rig& rig)
        : anatomy_(anatomy), bones_(anatomy.bones), rig_(rig), branches_(bones_.size()) {
        for (auto bone = static_cast<int>(bones_.size()) - 1; bone >= 0; --bone) {
            Branch& own = branches_[bone];
            own.area += bones_[bone].area;
            own.moment += bones_[bone].center * bones_[bone].area;
            own.reach = std::max(own.reach, 2 * distance(bones_[bone].joint, bones_[bone].center));
            if (bones_[bone].parent < 0) continue;
            Branch& above = branches_[bones_[bone].parent];
            above.area += own.area;
            above.moment += own.moment;
            above.count += own.count;
            above.reach =
                std::max(above.reach, own.reach + distance(bones_[bone].joint, bones_[bones_[bone].parent].joint));
        }
    }

    void find() {
        pairs_ = mirrored_branches();
        std::ranges::stable_sort(pairs_, std::greater(), [&](const BranchPair& pair) { return area_of(pair); });
        const auto named = [&](std::initializer_list<std::string_view> words) {
            return std::ranges::find_if(pairs_,
                                        [&](const BranchPair& pair) { return has_word_below(pair.roots[0], words); });
        };
        const auto legs = named({"leg", "thigh", "upleg", "upperleg", "calf", "shin", "foot"});
        const auto arms = named({"arm", "upperarm", "forearm", "hand"});
        if (legs != pairs_.end() && arms != pairs_.end() && legs != arms) return (void)try_as(*legs, *arms);
        if (arms != pairs_.end() && legs == pairs_.end() && pairs_.size() == 1) return try_without_legs(*arms);
        if (pairs_.size() < 2) return;
        if (legs != pairs_.end()) return (void)try_as(*legs, pairs_[legs == pairs_.begin() ? 1 : 0]);
        const std::size_t lower = center_of(pairs_[0]).y < center_of(pairs_[1]).y ? 0 : 1;
        if (!try_as(pairs_[lower], pairs_[1 - lower])) try_as(pairs_[1 - lower], pairs_[lower]);
    }

private:
    /// A bone with all below it.
    struct Branch {
        double area = 0;
        Vec3 moment{0};
        /// The longest way from its joint to a tip.
        double reach = 0;
        int count = 1;
    };

    [[nodiscard]] bool has_word(int bone, std::initializer_list<std::string_view> words) const {
        return has_word_among(rig_.tree().nodes[bones_[bone].node].name, words);
    }
    [[nodiscard]] bool has_word_below(int root, std::initializer_list<std::string_view> words) const {
        for (int bone = root; bone < root + branches_[root].count; ++bone) {
            if (has_word(bone, words)) return true;
        }
        return false;
    }
    /// Returns 1 for a name that says left, -1 for right, and else 0.
    [[nodiscard]] int side_of(int bone) const {
        return static_cast<int>(has_word(bone, {"l", "left"})) - static_cast<int>(has_word(bone, {"r", "right"}));
    }
    [[nodiscard]] Vec3 center_of(int root) const { return branches_[root].moment / branches_[root].area; }
    [[nodiscard]] Vec3 center_of(const BranchPair& pair) const {
        return (center_of(pair.roots[0]) + center_of(pair.roots[1])) / 2.0;
    }
    [[nodiscard]] Vec3 joint_of(const BranchPair& pair) const {
        return (bones_[pair.roots[0]].joint + bones_[pair.roots[1]].joint) / 2.0;
    }
    [[nodiscard]] double area_of(const BranchPair& pair) const {
        return std::min(branches_[pair.roots[0]].area, branches_[pair.roots[1]].area);
    }

    /// Returns infinity unless two siblings can be each other's mirror image.
    [[nodiscard]] double unlikeness(int a, int b) const {
        constexpr double least_area = 0.008, largest_area = 0.35;
        const Branch &first = branches_[a], &second = branches_[b];
        const double difference =
            std::abs(std::log(first.area / second.area)) + 2 * std::abs(std::log(first.reach / second.reach));
        // Names outweigh the shape: a weapon may be skinned to one hand, or a skirt may leave the legs almost no skin.
        if (side_of(a) * side_of(b) < 0) return std::isfinite(difference) ? -1 / (1 + difference) : 0;
        // A neck and a pelvis may both hang from the chest, but not equally far from its joint.
        const Vec3& between = bones_[bones_[a].parent].joint;
        const double offset = std::abs(distance(bones_[a].joint, between) - distance(bones_[b].joint, between));
        const bool is_alike = side_of(a) == 0 && side_of(b) == 0 && difference < 0.9 && offset < 0.15 * first.reach &&
                              !has_word(a, {"neck", "head"}) && !has_word(b, {"neck", "head"});
        return is_alike && first.area > least_area && first.area < largest_area ? difference : infinity;
    }

    /// Pairs that lie within another pair, such as fingers, are left out.
    [[nodiscard]] std::vector<BranchPair> mirrored_branches() const {
        std::vector<BranchPair> candidates, pairs;
        for (int a = 1; a < std::ssize(bones_); ++a) {
            const int end = bones_[a].parent + branches_[bones_[a].parent].count;
            for (int b = a + branches_[a].count; b < end; b += branches_[b].count) {
                if (const double value = unlikeness(a, b); value < infinity) candidates.push_back({{a, b}, value});
            }
        }
        std::ranges::stable_sort(candidates, {}, [&](const BranchPair& pair) {
            return std::pair(bones_[pair.roots[0]].parent, pair.unlikeness);
        });
        for (const BranchPair& pair : candidates) {
            if (!is_within(pairs, pair.roots[0]) && !is_within(pairs, pair.roots[1])) pairs.push_back(pair);
        }
        return pairs;
    }

    [[nodiscard]] bool is_within(std::span<const BranchPair> pairs, int bone) const {
        return std::ranges::any_of(pairs, [&](const BranchPair& pair) {
            return anatomy_.is_at_or_below(bone, pair.roots[0]) || anatomy_.is_at_or_below(bone, pair.roots[1]);
        });
    }

    /// Returns the bone that is named so, or else the largest above the shoulders. Returns -1 if there is none.
    [[nodiscard]] int find_head(int pelvis, const BranchPair& arms, const Vec3& up) const {
        constexpr double least_area = 0.015;
        int head = -1;
        for (int bone = 0; bone < std::ssize(bones_); ++bone) {
            const bool is_trunk = anatomy_.is_at_or_below(arms.roots[0], bone) || anatomy_.is_at_or_below(pelvis, bone);
            if (is_trunk || is_within(pairs_, bone)) continue;
            if (has_word(bone, {"head", "skull"}))
                return dot(center_of(bone) - bones_[pelvis].joint, up) > 0 ? bone : -1;
            const bool may_be = dot(bones_[bone].center - joint_of(arms), up) > 0 && branches_[bone].area > least_area;
            if (may_be && (head < 0 || bones_[bone].area > bones_[head].area)) head = bone;
        }
        return head;
    }

    bool try_as(const BranchPair& legs, const BranchPair& arms) {
        // The trunk stands up, or at least continues the legs, which that of a four-legged animal does not.
        const Vec3 trunk = joint_of(arms) - joint_of(legs);
        const Vec3 from_feet = normalize_or(joint_of(legs) - center_of(legs), Vec3(0));
        const Vec3 along = normalize_or(trunk, Vec3(0));
        if (along.y < 0.6 && dot(along, from_feet) < 0.7) return false;
        const int head = find_head(bones_[legs.roots[0]].parent, arms, along);
        if (head < 0) return false;

        const std::array ends{mark_limb(legs, 0, Zone::leg), mark_limb(legs, 1, Zone::leg)};
        mark_upper_body(bones_[legs.roots[0]].parent, arms, head, along);
        find_forward(legs, ends);
        return true;
    }

    /// A robe may leave the legs without any skin.
    void try_without_legs(const BranchPair& arms) {
        const Vec3 along = normalize_or(joint_of(arms) - bones_[0].center, Vec3(0));
        const int head = along.y > 0.6 ? find_head(0, arms, along) : -1;
        if (head < 0) return;
        mark_upper_body(0, arms, head, along);
        find_forward(arms, {0, 0});
    }

    void mark_upper_body(int pelvis, const BranchPair& arms, int head, const Vec3& along) {
        anatomy_.is_humanoid = true;
        anatomy_.up = along.y > 0.9 ? upward : along;
        mark_trunk(pelvis, arms, head);
        mark_limb(arms, 0, Zone::arm);
        mark_limb(arms, 1, Zone::arm);
        for (Anatomy::Bone& bone : bones_) {
            if (bone.zone == Zone::none) bone.zone = bone.parent < 0 ? Zone::torso : bones_[bone.parent].zone;
        }
    }

    void mark_trunk(int pelvis, const BranchPair& arms, int head) {
        // 3ds Max hangs the arms from the neck, and the legs from the spine.
        int chest = bones_[arms.roots[0]].parent;
        if (chest > 0 && has_word(chest, {"neck"})) chest = bones_[chest].parent;
        if (pelvis > 0 && has_word(pelvis, {"spine"}) && has_word(bones_[pelvis].parent, {"pelvis", "hips"}))
            pelvis = bones_[pelvis].parent;
        for (int bone = bones_[head].parent; bone >= 0 && !anatomy_.is_at_or_below(chest, bone);
             bone = bones_[bone].parent)
            bones_[bone].role = Role::neck;
        for (int bone = chest; bone >= 0; bone = bones_[bone].parent) bones_[bone].role = Role::spine;
        bones_[pelvis].role = Role::pelvis;
        bones_[chest].role = Role::chest;
        bones_[head].role = Role::head;
        bones_[head].zone = Zone::head;
    }

    /// Returns the bones from a branch's root to its farthest tip.
    [[nodiscard]] std::vector<int> chain_from(int root) const {
        std::vector<int> chain{root};
        while (branches_[chain.back()].count > 1) {
            int next = chain.back() + 1;
            const auto weight = [&](int bone) {
                return branches_[bone].area *
                       (branches_[bone].reach + distance(bones_[bone].joint, bones_[chain.back()].joint));
            };
            for (int child = next; child < chain.back() + branches_[chain.back()].count;
                 child += branches_[child].count) {
                if (weight(child) > weight(next)) next = child;
            }
            chain.push_back(next);
        }
        return chain;
    }

    /// Without a telling name, a joint is the one that lies nearest to where a human has it.
    [[nodiscard]] LimbJoints joints_of(std::span<const int> chain, bool is_arm) const {
        const double length = branches_[chain[0]].reach;
        const auto nearest = [&](std::span<const int> some, double share) {
            return std::ranges::min(some, {},
                                    [&](int bone) { return std::abs(1 - branches_[bone].reach / length - share); });
        };
        const auto first_named = [&](std::span<const int> some, std::initializer_list<std::string_view> words) {
            const auto found = std::ranges::find_if(some, [&](int bone) { return has_word(bone, words); });
            return found == some.end() ? -1 : *found;
        };
        LimbJoints joints{chain[0]};
        std::span<const int> rest = chain.subspan(1);
        joints.end = first_named(rest, {"hand", "wrist", "fist", "foot", "ankle"});
        if (joints.end >= 0) rest = {rest.begin(), std::ranges::find(rest, joints.end)};
        if (rest.empty()) return joints;
        joints.lower =
            first_named(rest, {"forearm", "fore", "lowerarm", "lowerleg", "lower", "elbow", "calf", "shin", "knee"});
        if (joints.lower < 0)
            joints.lower = nearest(joints.end < 0 && rest.size() > 1 ? rest.first(rest.size() - 1) : rest, 0.42);
        rest = {std::ranges::find(rest, joints.lower) + 1, rest.end()};
        if (joints.end < 0 && !rest.empty()) joints.end = nearest(rest, is_arm ? 0.75 : 0.8);
        return joints;
    }

    /// A collar bone or a hip bone starts near the spine, and reaches out to the limb's own joint.
    [[nodiscard]] bool starts_with_girdle(std::span<const int> chain, const BranchPair& pair) const {
        if (chain.size() < 2 || has_word(chain[0], {"arm", "upperarm", "thigh", "leg", "upleg", "upperleg"}))
            return false;
        if (has_word(chain[0], {"clavicle", "collar"}) || has_word(chain[1], {"upperarm", "upper", "thigh", "up"}))
            return true;
        if (has_word(chain[1], {"forearm", "fore", "lowerarm", "lower", "elbow", "calf", "shin", "knee", "hand"}))
            return false;
        if (has_word(chain[0], {"shoulder"})) return true;
        const double first = distance(bones_[chain[0]].joint, bones_[chain[1]].joint);
        return chain.size() > 3 && first < 0.25 * branches_[chain[0]].reach &&
               distance(bones_[chain[0]].joint, joint_of(pair)) < first;
    }

    /// Returns the last of the limb's bones that has a role.
    int mark_limb(const BranchPair& pair, std::size_t side, Zone zone) {
        const bool is_arm = zone == Zone::arm;
        const std::vector<int> whole = chain_from(pair.roots[side]);
        std::span<const int> chain = whole;
        if (starts_with_girdle(chain, pair)) {
            bones_[chain[0]].role = Role::clavicle;
            chain = chain.subspan(1);
        }
        const auto [upper, lower, end] = joints_of(chain, is_arm);
        bones_[upper].zone = zone;
        bones_[upper].role = is_arm ? Role::upper_arm : Role::thigh;
        if (lower >= 0) bones_[lower].role = is_arm ? Role::forearm : Role::shin;
        if (end >= 0) bones_[end].role = is_arm ? Role::hand : Role::foot;
        return std::max({upper, lower, end});
    }

    /// The toes point forward. If they say nothing, the names of the sides do.
    void find_forward(const BranchPair& legs, const std::array<int, 2>& ends) {
        Vec3 axis = normalize_or(cross(center_of(legs.roots[0]) - center_of(legs.roots[1]), anatomy_.up), {0, 0, 1});
        if (max_magnitude(axis) > 0.9) axis = round(axis);
        double toes = 0;
        for (const int end : ends) toes += dot(center_of(end) - bones_[end].joint, axis) / 2;
        const bool toes_tell =
            bones_[ends[0]].role == Role::foot && std::abs(toes) > 0.005 * anatomy_.bounds.diagonal();
        const double sign = toes_tell ? toes : side_of(legs.roots[0]) != 0 ? side_of(legs.roots[0]) : axis.z;
        anatomy_.forward = sign < 0 ? -axis : axis;
    }

    Anatomy& anatomy_;
    std::vector<Anatomy::Bone>& bones_;
    const Rig& rig_;
    std::vector<Branch> branches_;
    std::vector<BranchPair> pairs_;
};

}  // namespace

void recognise_humanoid(Anatomy& anatomy, const Rig& rig) {
    HumanoidFinder(anatomy, rig).find();
}

}  // namespace hitlab
