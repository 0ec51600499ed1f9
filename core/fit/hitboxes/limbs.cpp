#include "core/fit/hitboxes/steps.hpp"

#include <ranges>

#include "core/base/text.hpp"

namespace hitlab::hitboxes {
namespace {

// These are shares of the skin's area, for a bone and its descendants.
/// A bone with less than this is a finger, a toe or an eyelid, whatever its name.
constexpr double min_limb_area = 0.006;
/// A bone with more than this is not a finger, even if it is called "middle".
constexpr double max_finger_area = 0.03;

/// Splits a name into lower-case words. "LeftHandIndex1" gives left, hand and index.
std::vector<std::string> words_in(std::string_view name) {
    const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool is_letter = is_lower(name[i]) || is_upper(name[i]);
        if (!is_letter || (i > 0 && is_upper(name[i]) && is_lower(name[i - 1]))) words.emplace_back();
        if (is_letter) words.back() += lower_case(name.substr(i, 1));
    }
    return words;
}

bool has_word_among(std::string_view name, std::initializer_list<std::string_view> wanted) {
    const std::vector<std::string> words = words_in(name);
    return std::ranges::find_first_of(words, wanted) != words.end();
}

/// The tree of the bones that move any skin. It merges minor bones into their parents.
class BoneMerger {
public:
    BoneMerger(const Rig& rig, std::vector<double> areas)
        : rig_(rig), areas_(std::move(areas)), parents_(areas_.size(), -1), into_(areas_.size(), -1), below_(areas_) {
        for (int node = 0; node < std::ssize(areas_); ++node) {
            const int above = rig.tree().nodes[node].parent;
            if (above >= 0) parents_[node] = areas_[above] > 0 ? above : parents_[above];
            if (areas_[node] > 0) bones_.push_back(node);
        }
        for (const int bone : std::views::reverse(bones_)) {
            if (parents_[bone] >= 0) below_[parents_[bone]] += below_[bone];
        }
    }

    void merge_lesser_bones() {
        std::vector<int> lesser;
        std::ranges::copy_if(bones_, std::back_inserter(lesser), [&](int bone) { return is_lesser(bone); });
        for (const int bone : lesser) merge(bone);
    }

    /// Merges the smallest bones first. Two bones of equal area are both merged, as they may be a mirrored pair.
    void merge_down_to(std::size_t max_count) {
        std::vector<int> left = kept();
        for (double last = 0; !left.empty();) {
            const auto smallest = std::ranges::min_element(
                left, {}, [&](int bone) { return parents_[bone] < 0 ? infinity : areas_[bone]; });
            if (parents_[*smallest] < 0 || (left.size() <= max_count && areas_[*smallest] > 1.01 * last)) return;
            last = left.size() > max_count ? areas_[*smallest] : 0;
            merge(*smallest);
            left.erase(smallest);
        }
    }

    [[nodiscard]] std::vector<int> kept() const {
        std::vector<int> bones = bones_;
        std::erase_if(bones, [&](int bone) { return into_[bone] >= 0; });
        return bones;
    }
    /// Returns the bone that this one was merged into, or the bone itself if it is kept.
    [[nodiscard]] int merged_into(int bone) const {
        while (bone >= 0 && into_[bone] >= 0) bone = into_[bone];
        return bone;
    }
    [[nodiscard]] int kept_above(int bone) const { return merged_into(parents_[bone]); }
    [[nodiscard]] double area(int bone) const { return areas_[bone]; }

private:
    void merge(int bone) {
        into_[bone] = kept_above(bone);
        areas_[into_[bone]] += areas_[bone];
    }

    [[nodiscard]] bool is_lesser(int bone) const {
        if (parents_[bone] < 0) return false;
        const std::string& name = rig_.tree().nodes[bone].name;
        if (below_[bone] < min_limb_area || lies_along_its_parent(bone)) return true;
        if (has_word_among(name, {"twist", "roll", "helper", "corrective", "jiggle"})) return true;
        return below_[bone] < max_finger_area &&
               has_word_among(name, {"finger", "fingers", "thumb", "index", "middle", "ring", "pinky", "little",
                                     "metacarpal", "palm", "toe", "toes"});
    }

    /// Detects a twist bone by position: it has no children, and lies between its parent and the next joint.
    [[nodiscard]] bool lies_along_its_parent(int bone) const {
        if (below_[bone] > areas_[bone]) return false;
        const Vec3 start = rig_.rest()[parents_[bone]].offset;
        const Vec3 own = rig_.rest()[bone].offset - start;
        return std::ranges::any_of(bones_, [&](int sibling) {
            const Vec3 to_sibling = rig_.rest()[sibling].offset - start;
            const double along = dot(own, to_sibling) / length_squared(to_sibling);
            return parents_[sibling] == parents_[bone] && along > 0.1 && along < 0.9 &&
                   distance(own, to_sibling * along) < 0.03 * length(to_sibling);
        });
    }

    const Rig& rig_;
    // These are indexed by node.
    std::vector<double> areas_;
    std::vector<int> parents_, into_;
    /// The area of each bone and its descendants, before any merging.
    std::vector<double> below_;
    std::vector<int> bones_;
};

/// Returns the key with the largest skin weight in a triangle, ignoring skipped bones.
int strongest_in(const Physique& physique, const Triangle& triangle, const auto& key_of_bone) {
    std::vector<std::pair<double, int>> shares;
    for (const std::uint32_t vertex : triangle) {
        for (const auto& [anchor, share] : physique.rig().weights(vertex)) {
            const int key = physique.skips(physique.bone_of(anchor)) ? -1 : key_of_bone(physique.bone_of(anchor));
            if (key < 0) continue;
            auto found = std::ranges::find(shares, key, &std::pair<double, int>::second);
            if (found == shares.end()) found = shares.insert(found, {0, key});
            found->first += share;
        }
    }
    return std::ranges::max(shares).second;
}

/// The head is recognised by its name alone.
void set_zones(std::span<Limb> limbs, const Rig& rig) {
    for (Limb& limb : limbs) {
        const std::string& name = rig.tree().nodes[limb.bone].name;
        if (limb.parent >= 0 && (limbs[limb.parent].zone == head_zone || has_word_among(name, {"head", "skull"})))
            limb.zone = limb.covered_by = head_zone;
        if (has_word_among(name, {"neck"})) limb.covered_by = body_zone | head_zone;
    }
}

}  // namespace

Limbs Limbs::of(const Physique& physique, int parts, bool mirrors) {
    assert(parts >= 1);
    // With fewer parts than this, a part may span head and body.
    constexpr int min_parts_for_zones = 3;
    const Rig& rig = physique.rig();
    const Mesh mesh{rig.vertices(ClipTime{}), physique.triangles()};
    const double whole = 2 * mesh.area();
    // Area is shared out by skin weight. Using the strongest bone would depend on how quads were split, and so differ
    // between left and right.
    std::vector<double> areas(rig.tree().nodes.size());
    std::vector<Vec3> moments(areas.size(), Vec3(0));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        // Even a triangle without area keeps its bones on the list.
        const double area = std::max(length(area_normal(mesh.corners(i))) / whole, 1e-30) / 3;
        for (const std::uint32_t vertex : mesh.triangles[i]) {
            for (const auto& [anchor, share] : rig.weights(vertex)) {
                if (physique.skips(physique.bone_of(anchor)) || share <= 0) continue;
                areas[physique.bone_of(anchor)] += area * share;
                moments[physique.bone_of(anchor)] += mesh.vertices[vertex] * (area * share);
            }
        }
    }
    BoneMerger merger(rig, areas);
    merger.merge_lesser_bones();
    merger.merge_down_to(std::max(24, 3 * parts / 2 + 8));

    Limbs limbs;
    std::vector<int> of_bone(areas.size(), -1);
    const Affine home{Mat3(physique.bounds().diagonal()), physique.bounds().center()};
    for (const int bone : merger.kept()) {
        of_bone[bone] = static_cast<int>(limbs.all.size());
        const int above = merger.kept_above(bone);
        limbs.all.push_back({bone, above < 0 ? -1 : of_bone[above], merger.area(bone), -1, home});
        if (above >= 0) limbs.all[of_bone[above]].is_end = false;
    }
    if (parts >= min_parts_for_zones) set_zones(limbs.all, rig);
    const auto limb_of = [&](int bone) { return of_bone[merger.merged_into(bone)]; };
    for (const Triangle& triangle : mesh.triangles)
        limbs.of_triangle.push_back(strongest_in(physique, triangle, limb_of));

    std::vector<Vec3> centers(limbs.all.size(), Vec3(0));
    for (int bone = 0; bone < std::ssize(areas); ++bone) {
        if (areas[bone] > 0) centers[limb_of(bone)] += moments[bone] / limbs.all[limb_of(bone)].area;
    }
    if (mirrors && parts > 1) pair_limbs(limbs.all, centers, physique);
    return limbs;
}

}  // namespace hitlab::hitboxes
