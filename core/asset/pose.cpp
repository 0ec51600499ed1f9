#include "core/asset/pose.hpp"

#include <cassert>

namespace hitlab {
namespace {

Quat to_rotation(std::span<const double> xyzw) {
    const Quat rotation(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    return length(rotation) > 0 ? normalize(rotation) : no_rotation;
}

/// By the rules of glTF 2.0, appendix C.
std::vector<double> value_at(const Channel& channel, double seconds) {
    const std::vector<float>& times = channel.times;
    const bool is_cubic = channel.interpolation == Channel::Interpolation::cubic;
    const std::size_t values_a_key = is_cubic ? 3 : 1;
    const std::size_t width = channel.values.size() / (times.size() * values_a_key);
    // `side` is -1 for a cubic key's slope in, and 1 for its slope out.
    const auto key = [&](std::size_t index, int side = 0) {
        const float* first = channel.values.data() + width * (index * values_a_key + (is_cubic ? 1 + side : 0));
        return std::vector<double>(first, first + width);
    };

    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
    if (next == 0) return key(0);
    if (next == times.size() || channel.interpolation == Channel::Interpolation::step) return key(next - 1);
    const double span = static_cast<double>(times[next]) - times[next - 1];
    const double t = (seconds - times[next - 1]) / span;
    std::vector<double> value = key(next - 1);
    const std::vector<double> to = key(next);
    if (is_cubic) {
        const std::vector<double> leaving = key(next - 1, 1);
        const std::vector<double> arriving = key(next, -1);
        for (std::size_t i = 0; i < width; ++i) {
            value[i] = std::lerp(value[i], to[i], t * t * (3 - 2 * t)) +
                       span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
        }
    } else if (channel.property == Channel::Property::rotation) {
        const Quat between = slerp(to_rotation(value), to_rotation(to), t);
        value = {between.x, between.y, between.z, between.w};
    } else {
        for (std::size_t i = 0; i < width; ++i) value[i] = std::lerp(value[i], to[i], t);
    }
    return value;
}

/// For each vertex, the weighted mean of its bones' transforms; `unbound` for one that no bone moves.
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
    // Normals are shared by corners, so each is turned once, with the first vertex that has it.
    std::vector<bool> is_turned(model.normals.values.size());
    double handedness = 0;
    for (std::size_t triangle = 0; triangle < model.mesh.triangles.size(); ++triangle) {
        for (int corner = 0; corner < 3; ++corner) {
            const Mat3& linear = transforms[model.mesh.triangles[triangle][corner]].linear;
            handedness += std::copysign(1.0, determinant(linear));
            const std::uint32_t normal = model.normals.index(triangle, corner);
            if (normal >= is_turned.size() || is_turned[normal]) continue;
            is_turned[normal] = true;
            model.normals.values[normal] = turned_normal(transpose(inverse(linear)), model.normals.values[normal]);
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
        const std::vector<double> value = value_at(channel, seconds);
        Transform& transform = pose.places[channel.node].transform;
        switch (channel.property) {
            case Channel::Property::position: transform.position = {value[0], value[1], value[2]}; break;
            case Channel::Property::rotation: transform.rotation = to_rotation(value); break;
            case Channel::Property::scale: transform.scale = {value[0], value[1], value[2]}; break;
            case Channel::Property::morph_weights: pose.morph_weights[channel.node] = value; break;
        }
    }
    return pose;
}

TreePose TreePose::at_joints(const AssetTree& tree, std::span<const double> values) {
    assert(values.size() == tree.joints.size());
    TreePose pose = at_rest(tree);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Joint& joint = tree.joints[i];
        const double value = std::clamp(values[i], joint.lower, joint.upper);
        const Vec3 axis = normalize(joint.axis);
        const Affine motion = joint.slides ? Affine{Mat3(1), axis * value} : Affine{mat3_cast(angleAxis(value, axis))};
        pose.places[joint.node] = NodePlace::of(pose.places[joint.node].affine() * motion);
    }
    return pose;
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
        // Growing would pass over what is not a number.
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
    assert(tree.nodes[node].mesh >= 0);
    const AssetMesh& mesh = tree.meshes[tree.nodes[node].mesh];
    Model model = mesh.model;
    const std::vector<double>& weights = pose.morph_weights[node];
    for (std::size_t morph = 0; morph < std::min(weights.size(), mesh.morphs.size()); ++morph) {
        if (weights[morph] == 0) continue;
        for (std::size_t i = 0; i < model.mesh.vertices.size(); ++i)
            model.mesh.vertices[i] += Vec3(mesh.morphs[morph].offsets[i]) * weights[morph];
        // They were those of the unmorphed shape. Without any, it is shaded from its triangles.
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
