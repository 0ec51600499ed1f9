#include "core/asset/rig.hpp"

#include <unordered_set>

#include "core/asset/figures.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Appends "#2" and so on to names that an earlier one in `order` has. Numbers that are already in use are skipped.
void number_duplicates(std::vector<std::string>& names, std::span<const int> order) {
    assert(order.size() == names.size());
    std::unordered_set<std::string> taken(names.begin(), names.end());
    std::unordered_map<std::string, int> last_numbers;
    for (const int index : order) {
        std::string& name = names[index];
        int& number = last_numbers[name];
        if (++number == 1) continue;
        while (!taken.insert(fmt::format("{}#{}", name, number)).second) ++number;
        name = fmt::format("{}#{}", name, number);
    }
}

std::vector<int> nearest_bones_above(const AssetTree& tree, std::span<const int> bones) {
    std::vector<bool> is_bone(tree.nodes.size());
    for (const int bone : bones) is_bone[bone] = true;
    std::vector<int> above;
    for (const AssetNode& node : tree.nodes)
        above.push_back(node.parent < 0 || is_bone[node.parent] ? node.parent : above[node.parent]);
    return above;
}

std::vector<std::string> unique_clip_names(const AssetTree& tree) {
    std::vector<std::string> names;
    std::vector<int> order;
    for (const Clip& clip : tree.clips) {
        order.push_back(static_cast<int>(names.size()));
        names.push_back(clip.name.empty() ? fmt::format("clip {}", names.size()) : clip.name);
    }
    number_duplicates(names, order);
    return names;
}

/// Returns "a, b and 12 more", with the names most similar to `wanted` first.
std::string likeliest_names(std::vector<std::string> names, std::string_view wanted) {
    const std::string lower = lower_case(wanted);
    const auto shared_triples = [&](const std::string& name) {
        const std::string other = lower_case(name);
        int count = 0;
        for (std::size_t i = 0; i + 3 <= std::min<std::size_t>(lower.size(), 64); ++i)
            count += static_cast<int>(other.find(lower.substr(i, 3)) != std::string::npos);
        return count;
    };
    std::ranges::stable_sort(names, std::greater(), shared_triples);
    return listed_briefly(std::move(names));
}

std::vector<Affine> invertible_rest(const AssetTree& tree) {
    TreePose pose = TreePose::at_rest(tree);
    for (NodePlace& place : pose.places) {
        Vec3& scale = place.transform.scale;
        scale += Vec3(equal(scale, Vec3(0)));
    }
    return world_transforms(tree, pose);
}

}  // namespace

std::vector<std::string> unique_node_names(const AssetTree& tree) {
    std::vector<int> order = tree.bones();
    std::vector<std::string> names(tree.nodes.size());
    for (std::size_t i = 0; i < order.size(); ++i) names[order[i]] = fmt::format("bone_{}", i);
    for (int node = 0; node < std::ssize(names); ++node) {
        if (names[node].empty()) {
            order.push_back(node);
            names[node] = fmt::format("node_{}", node);
        }
        if (!tree.nodes[node].name.empty()) names[node] = tree.nodes[node].name;
    }
    number_duplicates(names, order);
    return names;
}

bool Rig::is_needed_for(const AssetTree& tree) {
    return !tree.clips.empty() || !tree.bones().empty();
}

Rig::Rig(AssetTree tree, const Mesh& baked)
    : tree_(std::make_shared<AssetTree>(std::move(tree))),
      bones_(animated_bones(*tree_)),
      bone_above_(nearest_bones_above(*tree_, bones_)),
      names_(unique_node_names(*tree_)),
      clip_names_(unique_clip_names(*tree_)),
      rest_(invertible_rest(*tree_)),
      triangles_(baked.triangles),
      skin_(tree_, bind()) {
    const std::vector<SkinShare> shares = skin_shares(blended(unskinned_, anchors_at(rest_)), triangles_);
    for (std::size_t node = 0; node < shares.size(); ++node)
        skin_centers_.push_back(shares[node].area > 0 ? shares[node].moment / shares[node].area : rest_[node].offset);
}

int Rig::bone_of(int node) const {
    return bone_above_[node] < 0 || std::ranges::binary_search(bones_, node) ? node : bone_above_[node];
}

std::vector<Affine> Rig::nodes_at(const ClipTime& at) const {
    assert(at.clip < std::ssize(tree_->clips));
    return at.clip < 0 ? rest_ : world_transforms(*tree_, TreePose::in_clip(*tree_, tree_->clips[at.clip], at.seconds));
}

bool Rig::has_skin() const {
    return std::ranges::any_of(pieces_, &Piece::is_skinned);
}

Result<int> Rig::find_bone(std::string_view name) const {
    if (const auto found = std::ranges::find(names_, name); found != names_.end())
        return static_cast<int>(found - names_.begin());
    if (bones_.empty()) return fail("it has no skin, and so no bone \"{}\"", excerpt(name));
    std::vector<std::string> known;
    for (const int bone : bones_) known.push_back(names_[bone]);
    return fail("it has no bone \"{}\"; its bones are {}", excerpt(name), likeliest_names(known, name));
}

std::string Rig::clip_title(int clip) const {
    if (clip < 0) return "Rest pose";
    const std::string& name = clip_names_[clip];
    const std::string_view prefix = std::string_view(name).substr(0, name.find('|') + 1);
    const auto has_prefix = [&](const std::string& other) { return other.starts_with(prefix) && other != prefix; };
    return std::ranges::all_of(clip_names_, has_prefix) ? name.substr(prefix.size()) : name;
}

Result<int> Rig::find_clip(std::string_view name) const {
    if (const auto found = std::ranges::find(clip_names_, name); found != clip_names_.end())
        return static_cast<int>(found - clip_names_.begin());
    const auto is_alike = [lower = lower_case(name)](const std::string& known) {
        return lower_case(known) == lower || lower_case(known).ends_with("|" + lower);
    };
    if (std::ranges::count_if(clip_names_, is_alike) == 1)
        return static_cast<int>(std::ranges::find_if(clip_names_, is_alike) - clip_names_.begin());
    if (clip_names_.empty()) return fail("it has no clips, and so none called \"{}\"", excerpt(name));
    return fail("it has no clip \"{}\"; its clips are {}", excerpt(name), likeliest_names(clip_names_, name));
}

Result<> Rig::check_bones(const Collider& collider) const {
    for (const Part& part : collider.parts()) {
        if (!part.bone.empty()) HITLAB_CHECK(find_bone(part.bone));
    }
    return {};
}

Poser Rig::motions_of(std::span<const int> nodes) const {
    std::vector<Skin::Bone> anchors;
    for (const int node : nodes) {
        // A matrix in the file may have no inverse.
        const bool moves = node >= 0 && std::isnormal(determinant(rest_[node].linear));
        anchors.push_back(moves ? Skin::Bone{node, rest_[node].inverse()} : Skin::Bone{});
    }
    return {tree_, anchors};
}

Poser Rig::motions_of(const Collider& collider) const {
    std::vector<int> nodes;
    for (const Part& part : collider.parts())
        nodes.push_back(part.bone.empty() ? -1 : find_bone(part.bone).value_or(-1));
    return motions_of(nodes);
}

// Skins a rig's baked mesh. The vertices equal those of bake(), which is many times slower.

std::span<const Skin::Bone> Rig::bind() {
    // Indexed by skin and bone, so that the meshes of one skin share their anchors.
    std::vector<std::vector<int>> anchors_of_skins;
    for (const Skin& skin : tree_->skins) anchors_of_skins.emplace_back(skin.bones.size(), -1);
    std::uint32_t triangles = 0;
    for (int node = 0; node < std::ssize(tree_->nodes); ++node) {
        const AssetNode& shown = tree_->nodes[node];
        if (!shown.is_drawn()) continue;
        const AssetMesh& mesh = tree_->meshes[shown.mesh];
        pieces_.push_back({node, static_cast<std::uint32_t>(first_weights_.size() - 1), triangles,
                           static_cast<std::uint32_t>(mesh.model.mesh.triangles.size()),
                           shown.skin >= 0 && !mesh.influences.empty()});
        triangles += pieces_.back().triangles;
        add_weights(node, anchors_of_skins);
    }
    assert(triangles == triangles_.size());
    unskinned_ = morphed(TreePose::at_rest(*tree_));

    anchor_bounds_.resize(anchors_.size());
    for (const Piece& piece : pieces_) {
        const AssetMesh& mesh = tree_->meshes[tree_->nodes[piece.node].mesh];
        for (std::uint32_t i = 0; i < mesh.model.mesh.vertices.size(); ++i) {
            Aabb reach{mesh.model.mesh.vertices[i], mesh.model.mesh.vertices[i]};
            for (const MorphTarget& morph : mesh.morphs) {
                reach.min += min(Vec3(morph.offsets[i]), Vec3(0));
                reach.max += max(Vec3(morph.offsets[i]), Vec3(0));
            }
            reach.grow(unskinned_[piece.first_vertex + i]);
            for (const Weight& weight : weights(piece.first_vertex + i)) anchor_bounds_[weight.anchor].grow(reach);
        }
    }
    return anchors_;
}

void Rig::add_weights(int node, std::vector<std::vector<int>>& anchors_of_skins) {
    const AssetNode& shown = tree_->nodes[node];
    const AssetMesh& mesh = tree_->meshes[shown.mesh];
    const auto anchor_in = [&](int& slot, const Skin::Bone& anchor) {
        if (slot < 0) {
            slot = static_cast<int>(anchors_.size());
            anchors_.push_back(anchor);
        }
        return static_cast<std::uint32_t>(slot);
    };
    std::vector<Influence> influences = shown.skin < 0 ? std::vector<Influence>() : mesh.influences;
    std::erase_if(influences, [](const Influence& influence) { return influence.weight == 0; });
    std::ranges::sort(influences, {},
                      [](const Influence& each) { return std::tuple(each.vertex, -each.weight, each.bone); });

    int own_anchor = -1;
    auto next = influences.begin();
    for (std::uint32_t vertex = 0; vertex < mesh.model.mesh.vertices.size(); ++vertex) {
        const auto first = next;
        double total = 0;
        for (; next != influences.end() && next->vertex == vertex; ++next) total += next->weight;
        if (total > 0) {
            for (const Influence& each : std::span(first, next)) {
                const Skin::Bone& bone = tree_->skins[shown.skin].bones[each.bone];
                weights_.push_back({anchor_in(anchors_of_skins[shown.skin][each.bone], bone), each.weight / total});
            }
        } else {
            weights_.push_back({anchor_in(own_anchor, {node}), 1});
        }
        first_weights_.push_back(static_cast<std::uint32_t>(weights_.size()));
    }
}

std::vector<Affine> Rig::anchors_at(std::span<const Affine> nodes) const {
    assert(nodes.size() == rest_.size());
    std::vector<Affine> places;
    for (const Skin::Bone& anchor : anchors_) places.push_back(nodes[anchor.node] * anchor.from_mesh);
    return places;
}

// Using the strongest bone would depend on how quads were split, and so differ between left and right.
std::vector<Rig::SkinShare> Rig::skin_shares(std::span<const Vec3> vertices,
                                             std::span<const Triangle> triangles) const {
    std::vector<SkinShare> of_anchors(anchors_.size()), of_nodes(rest_.size());
    for (const Triangle& triangle : triangles) {
        const double area =
            length(area_normal({vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]})) / 6;
        for (const std::uint32_t vertex : triangle) {
            for (const auto& [anchor, share] : weights(vertex)) {
                of_anchors[anchor].area += area * share;
                of_anchors[anchor].moment += vertices[vertex] * (area * share);
            }
        }
    }
    for (std::size_t i = 0; i < anchors_.size(); ++i) {
        SkinShare& sum = of_nodes[bone_of(anchors_[i].node)];
        sum.area += of_anchors[i].area;
        sum.moment += of_anchors[i].moment;
    }
    return of_nodes;
}

const Rig::Piece& Rig::piece_of(std::uint32_t triangle) const {
    assert(triangle < triangles_.size());
    return *std::prev(std::ranges::upper_bound(pieces_, triangle, {}, &Piece::first_triangle));
}

std::vector<Vec3> Rig::morphed(const TreePose& pose) const {
    std::vector<Vec3> positions;
    for (const Piece& piece : pieces_) {
        const AssetMesh& mesh = tree_->meshes[tree_->nodes[piece.node].mesh];
        positions.insert(positions.end(), mesh.model.mesh.vertices.begin(), mesh.model.mesh.vertices.end());
        const std::vector<double>& amounts = pose.morph_weights[piece.node];
        for (std::size_t morph = 0; morph < std::min(amounts.size(), mesh.morphs.size()); ++morph) {
            if (amounts[morph] == 0) continue;
            for (std::size_t i = 0; i < mesh.morphs[morph].offsets.size(); ++i)
                positions[piece.first_vertex + i] += Vec3(mesh.morphs[morph].offsets[i]) * amounts[morph];
        }
    }
    return positions;
}

bool Rig::morphs_in(int clip) const {
    assert(clip < std::ssize(tree_->clips));
    return clip >= 0 &&
           std::ranges::count(tree_->clips[clip].channels, Channel::Property::morph_weights, &Channel::property) > 0;
}

std::vector<Vec3> Rig::unskinned(const ClipTime& at) const {
    return morphs_in(at.clip) ? morphed(TreePose::in_clip(*tree_, tree_->clips[at.clip], at.seconds)) : unskinned_;
}

std::vector<Vec3> Rig::blended(std::span<const Vec3> unskinned, std::span<const Affine> places) const {
    assert(places.size() == anchors_.size());
    std::vector<Vec3> result(unskinned.size(), Vec3(0));
    for (std::uint32_t vertex = 0; vertex < result.size(); ++vertex) {
        for (const auto& [anchor, share] : weights(vertex)) result[vertex] += places[anchor](unskinned[vertex]) * share;
    }
    return result;
}

std::vector<Vec3> Rig::vertices(const ClipTime& at) const {
    return vertices(skin_.pose(at), at);
}

std::vector<Vec3> Rig::vertices(std::span<const Affine> anchor_places, const ClipTime& morphs) const {
    return morphs_in(morphs.clip) ? blended(unskinned(morphs), anchor_places) : blended(unskinned_, anchor_places);
}

Aabb Rig::bounds(std::span<const Affine> anchor_places) const {
    assert(anchor_places.size() == anchors_.size());
    Aabb all;
    for (std::size_t i = 0; i < anchors_.size(); ++i) all.grow(anchor_bounds_[i].transformed(anchor_places[i]));
    return all;
}

MeshShape Rig::pattern_of(std::vector<Triangle> triangles) const {
    constexpr double jitter = 1e-6;
    Random random(1);
    std::vector<Affine> places = anchors_at(rest_);
    const double size = bounds(places).diagonal();
    for (Affine& place : places) place.offset += random.direction() * (jitter * size);
    TreePose pose = TreePose::at_rest(*tree_);
    for (const Piece& piece : pieces_) {
        std::vector<double>& amounts = pose.morph_weights[piece.node];
        amounts.resize(tree_->meshes[tree_->nodes[piece.node].mesh].morphs.size());
        for (double& amount : amounts) amount += jitter * random.uniform();
    }
    return MeshShape(Mesh{blended(morphed(pose), places), std::move(triangles)});
}

std::optional<std::vector<Triangle>> Rig::turned_triangles(std::span<const Affine> anchor_places) const {
    const std::vector<Affine> rest = skin_.pose({});
    std::vector<bool> is_mirrored;
    for (std::size_t i = 0; i < rest.size(); ++i)
        is_mirrored.push_back((determinant(anchor_places[i].linear) < 0) != (determinant(rest[i].linear) < 0));
    if (std::ranges::count(is_mirrored, true) == 0) return std::nullopt;

    std::vector<Triangle> turned = triangles_;
    const auto follows_mirror = [&](std::uint32_t vertex) -> bool { return is_mirrored[weights(vertex)[0].anchor]; };
    for (Triangle& triangle : turned) {
        if (std::ranges::count_if(triangle, follows_mirror) >= 2) std::swap(triangle[1], triangle[2]);
    }
    return turned;
}

MeshShape Rig::surface(const MeshShape& pattern, std::span<const Affine> anchor_places, const ClipTime& morphs) const {
    std::optional<std::vector<Triangle>> turned = turned_triangles(anchor_places);
    std::vector<Vec3> posed = vertices(anchor_places, morphs);
    return turned ? MeshShape(Mesh{std::move(posed), *std::move(turned)}) : pattern.deformed(std::move(posed));
}

}  // namespace hitlab
