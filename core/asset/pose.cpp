#include "core/asset/pose.hpp"

namespace hitlab {
namespace {

Quat to_rotation(std::span<const double> xyzw) {
    const Quat rotation(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    return length(rotation) > 0 ? normalize(rotation) : no_rotation;
}

bool is_cubic(const Channel& channel) {
    return channel.interpolation == Channel::Interpolation::cubic;
}

std::size_t width_of(const Channel& channel) {
    assert(!channel.times.empty());
    return channel.values.size() / (channel.times.size() * (is_cubic(channel) ? 3 : 1));
}

/// Samples a channel as in glTF 2.0, appendix C. `value` must have the channel's width.
void value_at(const Channel& channel, double seconds, std::span<double> value) {
    const std::vector<float>& times = channel.times;
    // `side` is -1 for a cubic key's in-tangent, and 1 for its out-tangent.
    const auto key = [&](std::size_t index, int side = 0) {
        return std::span(channel.values).subspan(value.size() * (is_cubic(channel) ? 3 * index + 1 + side : index));
    };
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
    std::copy_n(key(next == 0 ? 0 : next - 1).begin(), value.size(), value.begin());
    if (next == 0 || next == times.size() || channel.interpolation == Channel::Interpolation::step) return;

    const double span = static_cast<double>(times[next]) - times[next - 1];
    const double t = (seconds - times[next - 1]) / span;
    const std::span<const float> to = key(next);
    if (is_cubic(channel)) {
        const std::span<const float> leaving = key(next - 1, 1);
        const std::span<const float> arriving = key(next, -1);
        for (std::size_t i = 0; i < value.size(); ++i) {
            value[i] = std::lerp(value[i], to[i], t * t * (3 - 2 * t)) +
                       span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
        }
    } else if (channel.property == Channel::Property::rotation) {
        const std::array<double, 4> end{to[0], to[1], to[2], to[3]};
        const Quat between = slerp(to_rotation(value), to_rotation(end), t);
        std::ranges::copy(std::array{between.x, between.y, between.z, between.w}, value.begin());
    } else {
        for (std::size_t i = 0; i < value.size(); ++i) value[i] = std::lerp(value[i], to[i], t);
    }
}

/// Returns each vertex's matrix for linear blend skinning, or `unbound` for a vertex without weights.
std::vector<Affine> blended_transforms(const AssetMesh& mesh, const Skin& skin, std::span<const Affine> world,
                                       const Affine& unbound) {
    std::vector<Affine> bones;
    for (const Skin::Bone& bone : skin.bones) bones.push_back(world[bone.node] * bone.from_mesh);
    std::vector<double> totals(mesh.model.mesh.vertices.size());
    for (const Influence& influence : mesh.influences) totals[influence.vertex] += influence.weight;

    std::vector<Affine> blended;
    for (const double total : totals) blended.push_back(total > 0 ? Affine{Mat3(0)} : unbound);
    for (const auto& [vertex, bone, weight] : mesh.influences) {
        if (!(totals[vertex] > 0)) continue;
        const double share = weight / totals[vertex];
        blended[vertex].linear += bones[bone].linear * share;
        blended[vertex].offset += bones[bone].offset * share;
    }
    return blended;
}

void apply_skin(Model& model, std::span<const Affine> transforms) {
    assert(transforms.size() == model.mesh.vertices.size());
    // Corners share normals, so each normal is transformed once, with the first vertex that uses it.
    std::vector<bool> is_turned(model.normals.values.size());
    double handedness = 0;
    for (std::size_t triangle = 0; triangle < model.mesh.triangles.size(); ++triangle) {
        for (int corner = 0; corner < 3; ++corner) {
            const Mat3& linear = transforms[model.mesh.triangles[triangle][corner]].linear;
            handedness += std::copysign(1.0, determinant(linear));
            const std::uint32_t normal = model.normals.index(triangle, corner);
            if (normal >= is_turned.size() || is_turned[normal]) continue;
            is_turned[normal] = true;
            model.normals.values[normal] = transformed_normal(transpose(inverse(linear)), model.normals.values[normal]);
        }
    }
    for (std::size_t i = 0; i < transforms.size(); ++i) model.mesh.vertices[i] = transforms[i](model.mesh.vertices[i]);
    if (handedness < 0) model.turn_inside_out();
}

}  // namespace

TreePose TreePose::at_rest(const AssetTree& tree) {
    TreePose pose;
    pose.places.reserve(tree.nodes.size());
    pose.morph_weights.reserve(tree.nodes.size());
    for (const AssetNode& node : tree.nodes) {
        pose.places.push_back(node.place);
        pose.morph_weights.push_back(node.morph_weights);
    }
    return pose;
}

TreePose TreePose::in_clip(const AssetTree& tree, const Clip& clip, double seconds) {
    TreePose pose = at_rest(tree);
    for (const Channel& channel : clip.channels) {
        if (channel.property == Channel::Property::morph_weights) {
            pose.morph_weights[channel.node].resize(width_of(channel));
            value_at(channel, seconds, pose.morph_weights[channel.node]);
        } else {
            apply_channel(channel, seconds, pose.places[channel.node].transform);
        }
    }
    return pose;
}

Affine Joint::motion(double value) const {
    const double amount = std::clamp(value, lower, upper) - reference;
    if (amount == 0) return {};
    if (slides) return {Mat3(1), normalize(axis) * amount};
    const Mat3 turn = mat3_cast(angleAxis(amount, normalize(axis)));
    return {turn, anchor - turn * anchor};
}

TreePose TreePose::at_joints(const AssetTree& tree, std::span<const double> values) {
    assert(values.size() == tree.joints.size());
    TreePose pose = at_rest(tree);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Joint& joint = tree.joints[i];
        pose.places[joint.node] = NodePlace::of(pose.places[joint.node].affine() * joint.motion(values[i]));
    }
    return pose;
}

void apply_channel(const Channel& channel, double seconds, Transform& transform) {
    assert(channel.property != Channel::Property::morph_weights);
    std::array<double, 4> value{};
    value_at(channel, seconds, std::span(value).first(width_of(channel)));
    if (channel.property == Channel::Property::rotation) {
        transform.rotation = to_rotation(value);
    } else {
        Vec3& target = channel.property == Channel::Property::position ? transform.position : transform.scale;
        target = {value[0], value[1], value[2]};
    }
}

std::vector<Affine> world_transforms(const AssetTree& tree, const TreePose& pose) {
    assert(pose.places.size() == tree.nodes.size());
    const Affine top = tree.conversion();
    std::vector<Affine> world(tree.nodes.size());
    for (std::size_t i = 0; i < world.size(); ++i) {
        const int parent = tree.nodes[i].parent;
        world[i] = (parent < 0 ? top : world[parent]) * pose.places[i].affine();
    }
    return world;
}

Aabb rough_bounds(const AssetTree& tree) {
    std::vector<Aabb> boxes;
    for (const AssetMesh& mesh : tree.meshes) boxes.push_back(mesh.model.mesh.bounds());
    const std::vector<Affine> world = world_transforms(tree, TreePose::at_rest(tree));
    Aabb whole;
    for (std::size_t i = 0; i < world.size(); ++i) {
        if (tree.nodes[i].mesh < 0) continue;
        const Aabb box = boxes[tree.nodes[i].mesh].transformed(world[i]);
        // grow() would ignore a NaN.
        if (!is_finite(box.size())) return {Vec3(-infinity), Vec3(infinity)};
        whole.grow(box);
    }
    return whole;
}

bool is_rigid(const AssetTree& tree, const TreePose& pose, int node) {
    assert(tree.nodes[node].mesh >= 0);
    const AssetMesh& mesh = tree.meshes[tree.nodes[node].mesh];
    const bool is_skinned = tree.nodes[node].skin >= 0 && !mesh.influences.empty();
    const bool is_morphed = std::ranges::any_of(pose.morph_weights[node], [](double weight) { return weight != 0; });
    return !is_skinned && (mesh.morphs.empty() || !is_morphed);
}

Model posed_mesh(const AssetTree& tree, const TreePose& pose, std::span<const Affine> world, int node) {
    assert(world.size() == tree.nodes.size());
    assert(tree.nodes[node].mesh >= 0);
    const AssetMesh& mesh = tree.meshes[tree.nodes[node].mesh];
    Model model = mesh.model;
    const std::vector<double>& weights = pose.morph_weights[node];
    for (std::size_t morph = 0; morph < std::min(weights.size(), mesh.morphs.size()); ++morph) {
        if (weights[morph] == 0) continue;
        for (std::size_t i = 0; i < model.mesh.vertices.size(); ++i)
            model.mesh.vertices[i] += Vec3(mesh.morphs[morph].offsets[i]) * weights[morph];
        // The normals belong to the unmorphed shape. Without normals, the mesh is shaded from its triangles.
        model.normals = {};
    }
    const int skin = tree.nodes[node].skin;
    if (skin >= 0 && !mesh.influences.empty()) {
        apply_skin(model, blended_transforms(mesh, tree.skins[skin], world, world[node]));
    } else {
        model.transform(world[node]);
    }
    return model;
}

}  // namespace hitlab
