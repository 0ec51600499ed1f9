#include "core/asset/clip_binding.hpp"

#include <map>
#include <set>

#include "core/asset/pose.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

using Property = Channel::Property;

/// The cosine of the largest angle between two bones that count as lying alike.
constexpr double same_way = 0.9;

/// "mixamorig:LeftArm", "mixamorig_LeftArm" and "leftarm" all give "leftarm".
std::string binding_key(const std::string& name) {
    std::string key = lower_case(name.substr(name.find_last_of(":|") + 1));
    if (constexpr std::string_view prefix = "mixamorig"; key.starts_with(prefix))
        key.erase(0, key.find_first_not_of("0123456789", prefix.size()));
    std::erase_if(key, [](char c) { return c == '_' || c == '.' || c == ' ' || c == '-'; });
    return key;
}

/// These are the names that exporters give to a clip that the artist has not named.
bool is_default_name(const std::string& name) {
    const std::string lower = lower_case(name);
    return lower.empty() || std::ranges::any_of(std::array{"*mixamo.com*", "*take 0*", "*layer0", "*unreal take",
                                                           "animation", "scene", "*action", "*baselayer"},
                                                [&](const char* pattern) { return matches(lower, pattern); });
}

double median_or(std::vector<double> values, double fallback) {
    std::erase_if(values, [](double value) { return !std::isnormal(value); });
    if (values.empty()) return fallback;
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double uniform_scale(const Affine& affine) {
    return std::cbrt(std::abs(determinant(affine.linear)));
}

/// Returns the quarter turns about Y that take the second direction of nearly every pair to its first. If there are
/// none, the two rest poses differ.
std::optional<Mat3> heading_between(std::span<const std::pair<Vec3, Vec3>> directions) {
    constexpr double most_unlike = 0.2;
    for (const double quarters : {0, 2, 1, 3}) {
        const Mat3 turn = mat3_cast(angleAxis(quarters * pi / 2, upward));
        const auto unlike = std::ranges::count_if(
            directions, [&](const auto& pair) { return dot(pair.first, turn * pair.second) < same_way; });
        if (static_cast<double>(unlike) <= most_unlike * static_cast<double>(directions.size())) return turn;
    }
    return std::nullopt;
}

/// Calls `change` for each value and tangent of a channel, with whether it is a tangent.
void change_keys(Channel& channel, std::size_t width, const auto& change) {
    const bool is_cubic = channel.interpolation == Channel::Interpolation::cubic;
    for (std::size_t key = 0; key * width < channel.values.size(); ++key) {
        const std::span<float> stored = std::span(channel.values).subspan(key * width, width);
        const glm::dvec4 value(stored[0], stored[1], stored[2], width == 4 ? stored[3] : 0);
        const glm::vec4 changed(change(value, is_cubic && key % 3 != 1));
        for (int i = 0; i < std::ssize(stored); ++i) stored[i] = changed[i];
    }
}

/// A bone's local transform in the character is `before` * the one in the source * `after`.
class ClipBinder {
public:
    ClipBinder(const AssetTree& character, const AssetTree& source)
        : ours_(character),
          theirs_(source),
          our_rest_(rest_of(character)),
          their_rest_(rest_of(source)),
          targets_(source.nodes.size(), -1),
          is_joint_(character.nodes.size(), character.skins.empty()) {
        for (const int joint : character.bones()) is_joint_[joint] = true;
        match_names();
    }

    /// Returns a warning, which may be empty.
    Result<std::string> check_names() const {
        std::set<int> moved;
        for (const Clip& clip : theirs_.clips) {
            for (const Channel& channel : clip.channels) moved.insert(channel.node);
        }
        std::vector<std::string> missing, ours;
        bool lacks_bones = false;
        for (const int node : moved) {
            if (targets_[node] < 0) missing.push_back(theirs_.nodes[node].name);
            // The armature's own node often has another name.
            lacks_bones = lacks_bones || (targets_[node] < 0 && theirs_.nodes[node].parent >= 0);
        }
        for (int node = 0; node < std::ssize(is_joint_); ++node) {
            if (is_joint_[node] && std::ranges::count(targets_, node) == 0) ours.push_back(ours_.nodes[node].name);
        }
        const bool lacks_most = 2 * std::ssize(ours) > std::ranges::count(is_joint_, true);
        if (missing.size() == moved.size() || (2 * missing.size() > moved.size() && lacks_most))
            return fail("its clips are for another skeleton: they move {}, and the character has {}",
                        listed_briefly(missing), ours.empty() ? "none of those" : listed_briefly(ours));
        if (missing.empty() || ours.empty() || !lacks_bones) return "";
        return fmt::format("its clips also move {}, which the character lacks", listed_briefly(missing));
    }

    /// Compares the two skeletons by the offsets of their bones.
    Result<> compare_skeletons() {
        std::vector<double> sizes, scales;
        std::vector<std::string> turned;
        std::vector<std::pair<Vec3, Vec3>> directions;
        for (int node = 0; node < std::ssize(targets_); ++node) {
            const int parent = theirs_.nodes[node].parent, target = targets_[node];
            if (!is_bound_joint(node) || !is_bound_joint(parent)) continue;
            const Affine &our_parent = our_rest_[targets_[parent]], &their_parent = their_rest_[parent];
            const Vec3 ours = our_rest_[target].offset - our_parent.offset;
            const Vec3 theirs = their_rest_[node].offset - their_parent.offset;
            if (!std::isnormal(length(ours) * length(theirs) * uniform_scale(our_parent) * uniform_scale(their_parent)))
                continue;
            sizes.push_back(length(ours) / length(theirs));
            scales.push_back(uniform_scale(our_parent) / uniform_scale(their_parent));
            const Vec3 our_local = inverse(our_parent.linear) * ours,
                       their_local = inverse(their_parent.linear) * theirs;
            if (dot(normalize(our_local), normalize(their_local)) < same_way)
                turned.push_back(theirs_.nodes[node].name);
            directions.emplace_back(normalize(ours), normalize(theirs));
        }
        size_ = median_or(sizes, 1);
        bone_scale_ = median_or(scales, ours_.declared.scale / theirs_.declared.scale) / size_;
        const auto is_same = [&](double size) { return std::abs(size / size_ - 1) < 0.01; };
        has_same_proportions_ = 4 * std::ranges::count_if(sizes, is_same) >= 3 * std::ssize(sizes);
        const std::optional<Mat3> heading = heading_between(directions);
        heading_ = heading.value_or(Mat3(1));
        has_other_axes_ = heading && !turned.empty();
        if (!heading && 2 * turned.size() > sizes.size())
            return fail(
                "its bones {} have other axes than the character's, and another rest pose; export both from one rig",
                listed_briefly(turned));
        return {};
    }

    [[nodiscard]] Clip bound(const Clip& clip) const {
        Clip result{clip.name, clip.seconds};
        std::set<std::pair<int, Property>> keyed;
        for (const Channel& channel : clip.channels) {
            keyed.emplace(channel.node, channel.property);
            add(channel, result);
        }
        // A bone without keys has the rest pose of the clip's file, which need not be the character's.
        for (int node = 0; node < std::ssize(targets_); ++node) {
            if (!is_bound_joint(node)) continue;
            const glm::vec3 position(theirs_.nodes[node].place.transform.position);
            const glm::quat turn(theirs_.nodes[node].place.transform.rotation);
            if (!keyed.contains({node, Property::position}))
                add({node, Property::position, {}, {0}, {position.x, position.y, position.z}}, result);
            if (!keyed.contains({node, Property::rotation}))
                add({node, Property::rotation, {}, {0}, {turn.x, turn.y, turn.z, turn.w}}, result);
        }
        return result;
    }

private:
    /// The user's unit and axes apply to both files alike, and so are left out.
    static std::vector<Affine> rest_of(const AssetTree& tree) {
        std::vector<Affine> rest = world_transforms(tree, TreePose::at_rest(tree));
        for (Affine& place : rest) place = tree.asked.affine().inverse() * place;
        return rest;
    }

    void match_names() {
        std::map<std::string, int> by_name, by_key;
        for (const bool wants_joints : {true, false}) {
            for (int node = 0; node < std::ssize(is_joint_); ++node) {
                if (is_joint_[node] != wants_joints || ours_.nodes[node].name.empty()) continue;
                by_name.try_emplace(ours_.nodes[node].name, node);
                by_key.try_emplace(binding_key(ours_.nodes[node].name), node);
            }
        }
        std::vector<bool> is_taken(is_joint_.size());
        // A mesh may have the name of a bone, so nodes without one choose first.
        for (const bool has_mesh : {false, true}) {
            for (std::size_t node = 0; node < targets_.size(); ++node) {
                const std::string& name = theirs_.nodes[node].name;
                const auto alike = by_key.find(binding_key(name));
                if ((theirs_.nodes[node].mesh >= 0) != has_mesh || alike == by_key.end()) continue;
                const int target = by_name.contains(name) ? by_name.at(name) : alike->second;
                if (!is_taken[target]) targets_[node] = target;
                is_taken[target] = true;
            }
        }
    }

    [[nodiscard]] bool is_bound_joint(int node) const {
        return node >= 0 && targets_[node] >= 0 && is_joint_[targets_[node]];
    }

    [[nodiscard]] Transform after(int node) const {
        if (is_bound_joint(node) && !has_other_axes_) return {.scale = Vec3(bone_scale_)};
        const Affine &ours = our_rest_[targets_[node]], theirs = Affine{heading_} * their_rest_[node];
        const double scale = uniform_scale(ours) / (size_ * uniform_scale(theirs));
        return {.rotation = conjugate(Transform::from(theirs).rotation) * Transform::from(ours).rotation,
                .scale = Vec3(std::isnormal(scale) ? scale : bone_scale_)};
    }

    /// The nodes between a bone and the nearest bound one above it count as they are at rest.
    [[nodiscard]] Transform before(int node) const {
        int above = theirs_.nodes[node].parent;
        Affine theirs, ours;
        for (; above >= 0 && !is_above(targets_[above], targets_[node]); above = theirs_.nodes[above].parent)
            theirs = theirs_.nodes[above].place.affine() * theirs;
        const int our_above = above < 0 ? -1 : targets_[above];
        for (int each = ours_.nodes[targets_[node]].parent; each != our_above; each = ours_.nodes[each].parent)
            ours = ours_.nodes[each].place.affine() * ours;
        const Affine between =
            above >= 0 ? after(above).affine().inverse()
                       : ours_.declared.affine().inverse() * Affine{heading_ * size_} * theirs_.declared.affine();
        return Transform::from(ours.inverse() * between * theirs);
    }

    [[nodiscard]] bool is_above(int ancestor, int node) const {
        while (ancestor >= 0 && node > ancestor) node = ours_.nodes[node].parent;
        return ancestor >= 0 && node == ancestor;
    }

    void add(Channel channel, Clip& clip) const {
        const int node = std::exchange(channel.node, targets_[channel.node]);
        if (channel.node < 0) return;
        if (channel.property == Property::morph_weights) {
            const int ours = ours_.nodes[channel.node].mesh, theirs = theirs_.nodes[node].mesh;
            if (ours >= 0 && theirs >= 0 && ours_.meshes[ours].morphs.size() == theirs_.meshes[theirs].morphs.size())
                clip.channels.push_back(std::move(channel));
            return;
        }
        const Transform first = before(node), last = after(node);
        if (!is_finite(first.scale) || !is_finite(first.position)) return;
        Affine move = first.affine();
        // A bone keeps the character's length, and takes only what the clip changes of it.
        if (!is_bound_joint(node) || (!has_same_proportions_ && !is_top(node)))
            move.offset +=
                ours_.nodes[channel.node].place.transform.position - move(theirs_.nodes[node].place.transform.position);
        const Vec3 scale = first.scale * last.scale;
        change_keys(channel, channel.property == Property::rotation ? 4 : 3, [&](glm::dvec4 key, bool is_tangent) {
            if (channel.property == Property::scale) return glm::dvec4(Vec3(key) * scale, 0);
            if (channel.property == Property::position)
                return glm::dvec4(is_tangent ? move.linear * Vec3(key) : move(Vec3(key)), 0);
            const Quat turn = first.rotation * Quat(key.w, key.x, key.y, key.z) * last.rotation;
            return glm::dvec4(turn.x, turn.y, turn.z, turn.w);
        });
        clip.channels.push_back(std::move(channel));
    }

    [[nodiscard]] bool is_top(int node) const { return !is_bound_joint(theirs_.nodes[node].parent); }

    const AssetTree &ours_, &theirs_;
    std::vector<Affine> our_rest_, their_rest_;
    /// For each node of the source, the character's, or -1.
    std::vector<int> targets_;
    /// Every node of a character without a skin counts as a joint.
    std::vector<bool> is_joint_;
    /// The character's size, and the scale of its bones at equal size, both relative to the source's.
    double size_ = 1, bone_scale_ = 1;
    /// Turns the source to face as the character does.
    Mat3 heading_{1};
    bool has_same_proportions_ = true, has_other_axes_ = false;
};

}  // namespace

Result<std::vector<std::string>> bind_clips(AssetTree& character, const AssetTree& source,
                                            const std::string& file_stem) {
    std::vector<const Clip*> clips;
    for (const Clip& clip : source.clips) {
        if (!clip.channels.empty()) clips.push_back(&clip);
    }
    if (clips.empty()) return fail("it has no clips{}", source.warnings.empty() ? "" : ": " + source.warnings[0]);
    ClipBinder binder(character, source);
    HITLAB_TRY(warning, binder.check_names());
    HITLAB_CHECK(binder.compare_skeletons());
    for (const Clip* clip : clips) {
        Clip bound = binder.bound(*clip);
        const bool is_taken = std::ranges::count(character.clips, bound.name, &Clip::name) > 0;
        if (is_default_name(bound.name) || is_taken)
            bound.name = clips.size() == 1 || !is_taken ? file_stem : fmt::format("{}|{}", file_stem, bound.name);
        character.clips.push_back(std::move(bound));
    }
    return warning.empty() ? std::vector<std::string>() : std::vector{warning};
}

}  // namespace hitlab
