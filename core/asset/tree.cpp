#include "core/asset/tree.hpp"

#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/query/world.hpp"

namespace hitlab {
namespace {

bool is_within_limits(const Vec3& v) {
    return is_finite(v) && max_magnitude(v) <= limits::coordinate;
}

bool is_within_limits(const Affine& affine) {
    const Mat3& m = affine.linear;
    return is_within_limits(affine.offset) && is_within_limits(m[0]) && is_within_limits(m[1]) &&
           is_within_limits(m[2]);
}

bool is_index_into(int index, const auto& list) {
    return index >= 0 && index < std::ssize(list);
}

Result<> check_mesh(const AssetMesh& mesh) {
    const std::vector<Vec3>& vertices = mesh.model.mesh.vertices;
    if (!std::ranges::all_of(vertices, [](const Vec3& v) { return is_within_limits(v); }))
        return fail("a coordinate is not a finite number, or is beyond {:g}", limits::coordinate);
    for (const Triangle& triangle : mesh.model.mesh.triangles) {
        if (const std::uint32_t highest = std::ranges::max(triangle); highest >= vertices.size())
            return fail("vertex index {} out of range ({} vertices)", highest, vertices.size());
    }
    for (const MorphTarget& morph : mesh.morphs) {
        if (morph.offsets.size() != vertices.size())
            return fail("a morph target has {} vertices, and its mesh {}", morph.offsets.size(), vertices.size());
    }
    for (const Influence& influence : mesh.influences) {
        if (influence.vertex >= vertices.size() || !std::isfinite(influence.weight))
            return fail("a skin's weight is not a finite number, or is for a vertex that the mesh lacks");
    }
    return {};
}

Result<> check_skin(const AssetTree& tree, const Skin& skin) {
    for (std::size_t i = 0; i < skin.bones.size(); ++i) {
        if (!is_index_into(skin.bones[i].node, tree.nodes)) return fail("joint {} of a skin is missing", i);
        if (!is_within_limits(skin.bones[i].from_mesh))
            return fail("the bind matrix of {} is not finite", tree.describe(skin.bones[i].node));
    }
    return {};
}

/// `bones_needed` holds the number of bones that each mesh's weights refer to.
Result<> check_node(const AssetTree& tree, const AssetNode& node, std::span<const std::size_t> bones_needed) {
    if (!is_within_limits(node.place.affine()))
        return fail("its transform is not finite, or is beyond {:g}", limits::coordinate);
    if (node.mesh != -1 && !is_index_into(node.mesh, tree.meshes)) return fail("its mesh {} is missing", node.mesh);
    if (node.skin != -1 && !is_index_into(node.skin, tree.skins)) return fail("its skin {} is missing", node.skin);
    if (node.mesh >= 0 && node.skin >= 0 && bones_needed[node.mesh] > tree.skins[node.skin].bones.size()) {
        return fail("its mesh uses joint {}, which is missing from its skin of {}", bones_needed[node.mesh] - 1,
                    counted(tree.skins[node.skin].bones.size(), "joint"));
    }
    for (const NodeCollider& collider : node.colliders) {
        const MeshCollider* source = std::get_if<MeshCollider>(&collider);
        if (source && (!is_index_into(source->node, tree.nodes) || tree.nodes[source->node].mesh < 0))
            return fail("the mesh of its collider is missing");
    }
    if (node.layer < 0 || node.layer >= layer_count) return fail("its layer must be from 0 to {}", layer_count - 1);
    for (const double amount : {node.body.mass.value_or(1), node.body.density.value_or(1)}) {
        if (!(amount > 0 && std::isfinite(amount))) return fail("its mass or density is not a number above 0");
    }
    return {};
}

Result<> check_channel(const AssetTree& tree, const Channel& channel) {
    if (!is_index_into(channel.node, tree.nodes)) return fail("it moves a node that is missing");
    const auto is_finite_number = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(channel.times, is_finite_number) || !std::ranges::is_sorted(channel.times))
        return fail("its times are not in order");
    if (!std::ranges::all_of(channel.values, is_finite_number)) return fail("a value is not a finite number");
    const std::size_t keys = channel.times.size() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1);
    const std::size_t width = channel.property == Channel::Property::rotation ? 4 : 3;
    const bool has_any_width = channel.property == Channel::Property::morph_weights;
    if (keys == 0 || (has_any_width ? channel.values.size() % keys != 0 : channel.values.size() != keys * width))
        return fail("its {} values do not go with its {} times", channel.values.size(), channel.times.size());
    return {};
}

Result<> check_clip(const AssetTree& tree, const Clip& clip) {
    for (const Channel& channel : clip.channels) HITLAB_CHECK(check_channel(tree, channel));
    return {};
}

}  // namespace

NodePlace NodePlace::of(const Affine& affine) {
    NodePlace place{Transform::from(affine)};
    const Affine plain = place.transform.affine();
    // A singular matrix has no rotation, so all of it goes into the shear.
    if (min_component(absolute(place.transform.scale)) == 0) return {{affine.offset}, affine.linear};
    const Mat3 rest = inverse(plain.linear) * affine.linear;
    if (!is_finite(rest[0] + rest[1] + rest[2])) return place;
    const Mat3 off = rest - Mat3(1);
    // Files hold their matrices in floats, whose rounding is no shear.
    constexpr double float_noise = 1e-6;
    if (max_component(column_lengths(off)) > float_noise) place.shear = rest;
    return place;
}

Affine NodePlace::affine() const {
    const Affine plain = transform.affine();
    return {plain.linear * shear, plain.offset};
}

AssetTree AssetTree::of(Model model) {
    AssetTree tree{.materials = std::exchange(model.materials, {}),
                   .declared = model.declared,
                   .warnings = std::exchange(model.warnings, {}),
                   .side_files = std::exchange(model.side_files, {})};
    const std::vector<std::string> groups = std::exchange(model.groups, {});
    const auto add = [&](int group, Model piece) {
        const std::string name = group < 0 ? "" : groups[group];
        for (TriangleRun& run : piece.runs) run.group = -1;
        tree.nodes.push_back({.name = name, .mesh = static_cast<int>(tree.meshes.size())});
        tree.meshes.push_back({name, std::move(piece)});
    };
    // The first list is for the triangles without a group.
    std::vector<std::vector<TriangleRun>> runs(groups.size() + 1);
    for (const TriangleRun& run : model.runs) runs[run.group + 1].push_back(run);
    for (int group = -1; group < std::ssize(groups); ++group) {
        const std::vector<TriangleRun>& own = runs[group + 1];
        if (own.empty()) continue;
        if (own.size() < model.runs.size()) {
            add(group, model.piece(own));
            continue;
        }
        add(group, std::move(model));
        break;
    }
    apply_naming_conventions(tree);
    return tree;
}

void AssetTree::add_clip(const std::string& name, Result<Clip> clip) {
    const Result<> valid = clip.and_then([&](const Clip& read) { return check_clip(*this, read); });
    if (!valid)
        return warnings.push_back(fmt::format("left out clip \"{}\": {}", excerpt(name), valid.error().message));
    clips.push_back(*std::move(clip));
    clips.back().name = name;
}

std::vector<int> AssetTree::bones() const {
    std::vector<int> found;
    for (const Skin& skin : skins) {
        for (const Skin::Bone& bone : skin.bones) found.push_back(bone.node);
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::string AssetTree::describe(int node) const {
    assert(is_index_into(node, nodes));
    const std::string& name = nodes[node].name;
    return name.empty() ? fmt::format("node {}", node) : fmt::format("node \"{}\"", excerpt(name));
}

Result<> check(const AssetTree& tree) {
    if (tree.nodes.size() > limits::nodes) return fail("more nodes than the limit of {}", with_commas(limits::nodes));
    std::vector<std::size_t> bones_needed;
    std::size_t triangles = 0;
    for (const AssetMesh& mesh : tree.meshes) {
        if (const Result<> valid = check_mesh(mesh); !valid)
            return mesh.name.empty() ? valid : fail_in(fmt::format("mesh \"{}\"", excerpt(mesh.name)), valid.error());
        std::size_t& needed = bones_needed.emplace_back(0);
        for (const Influence& influence : mesh.influences) needed = std::max(needed, influence.bone + std::size_t{1});
        triangles += mesh.model.mesh.triangles.size();
    }
    if (triangles > limits::triangles)
        return fail("more triangles than the limit of {}", with_commas(limits::triangles));

    std::vector<int> depths;
    for (int index = 0; index < std::ssize(tree.nodes); ++index) {
        const AssetNode& node = tree.nodes[index];
        if (node.parent < -1 || node.parent >= index) return fail("{} comes before its parent", tree.describe(index));
        if (depths.emplace_back(node.parent < 0 ? 1 : depths[node.parent] + 1) > limits::node_depth)
            return fail("nodes are nested more than {} deep", limits::node_depth);
        if (const Result<> valid = check_node(tree, node, bones_needed); !valid)
            return fail_in(tree.describe(index), valid.error());
    }
    for (const Skin& skin : tree.skins) HITLAB_CHECK(check_skin(tree, skin));
    for (const Clip& clip : tree.clips) {
        if (const Result<> valid = check_clip(tree, clip); !valid)
            return fail_in(fmt::format("clip \"{}\"", excerpt(clip.name)), valid.error());
    }
    for (const Joint& joint : tree.joints) {
        if (!is_index_into(joint.node, tree.nodes) || !(length(joint.axis) > 0 && joint.lower <= joint.upper))
            return fail("joint \"{}\" has no node, no axis or no range", excerpt(joint.name));
    }
    return {};
}

}  // namespace hitlab
