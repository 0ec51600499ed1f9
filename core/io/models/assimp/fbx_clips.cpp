// Evaluates an FBX's nodes and blend shapes, at rest and in each clip.

#include "core/base/text.hpp"
#include "core/io/models/assimp/clip_sampler.hpp"
#include "core/io/models/assimp/fbx_shapes.hpp"
#include "core/io/models/assimp/fbx_stack.hpp"

namespace hitlab::assimp {
namespace {

/// How a node's scale combines with its parent's, by FBX's numbers.
enum class ScaleInheritance : std::uint8_t {
    after_rotation,  ///< RrSs: the parent's scale acts along the child's axes, so it never shears.
    plain,           ///< RSrs: the product of the matrices.
    none,            ///< Rrs: Maya's "segment scale compensate". The parent's own scale only moves the child.
};

/// The properties of a Model that make its transform.
enum ChainLink : std::uint8_t {
    local_translation,
    local_rotation,
    local_scaling,
    pre_rotation,
    post_rotation,
    rotation_offset,
    rotation_pivot,
    scaling_offset,
    scaling_pivot,
};
constexpr std::array<std::string_view, 9> chain_properties{"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                           "PreRotation",     "PostRotation",  "RotationOffset",
                                                           "RotationPivot",   "ScalingOffset", "ScalingPivot"};
/// A scale that a child undoes is kept at least this far from 0.
constexpr double smallest_undone_scale = 1e-5;
/// A scale whose axes differ by a smaller share shears nothing visibly.
constexpr double uniform_scale_tolerance = 5e-5;

struct FbxNode {
    int object = -1, parent = -1;
    ScaleInheritance inheritance = ScaleInheritance::plain;
    /// Without this, the pre- and post-rotation and the Euler order do not apply.
    bool has_rotation_space = true;
    std::array<FbxTrack, chain_properties.size()> rest;
    std::vector<ShapeChannel> shapes;

    /// Whether a child divides by this node's scale.
    bool is_undone = false;
    /// Whether a mesh moves with it.
    bool moves_mesh = false;
    /// Its node in the tree, and the one above it that undoes an uneven scale of the parent, or -1.
    int in_tree = -1, compensator = -1;
};

/// The nodes' transforms in one clip.
class FbxPose {
public:
    FbxPose(std::span<const FbxNode> nodes, const FbxStack& stack) : nodes_(nodes), states_(nodes.size()) {
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const FbxNode& node = nodes[i];
            State& state = states_[i];
            for (std::size_t link = 0; link < chain_properties.size(); ++link) {
                FbxTrack& track = state.tracks[link] =
                    stack.animate(node.object, chain_properties[link], node.rest[link]);
                state.is_keyed |= !track.layers.empty();
                std::vector<const Curve*> curves;
                track.add_curves(curves);
                std::erase_if(curves, [](const Curve* curve) { return curve->is_constant(); });
                if (curves.empty()) track = {track.at(0), track.kind, track.euler_order};
                state.curves.insert(state.curves.end(), curves.begin(), curves.end());
                if (link == local_scaling) state.scale_curves = curves;
            }
            if (node.inheritance != ScaleInheritance::plain) {
                const State& parent = states_[node.parent];
                state.curves.insert(state.curves.end(), parent.scale_curves.begin(), parent.scale_curves.end());
                state.scale_curves.insert(state.scale_curves.end(), parent.scale_curves.begin(),
                                          parent.scale_curves.end());
            }
            if (state.scale_curves.empty()) state.fixed_scales = scales(static_cast<int>(i), 0);
            const auto is_fixed = [](const FbxTrack& track) { return track.layers.empty(); };
            if (std::ranges::all_of(std::span(state.tracks).subspan(pre_rotation), is_fixed))
                state.fixed_pivots = pivots_at(static_cast<int>(i), 0);
        }
    }

    [[nodiscard]] bool is_keyed(int node) const { return states_[node].is_keyed; }
    /// Returns the curves that change a node's place in its parent.
    [[nodiscard]] const std::vector<const Curve*>& curves(int node) const { return states_[node].curves; }

    /// A node's place in its parent is a move, then a scale by `undo`, then the rotation and scale of `own`.
    struct Place {
        Transform own;
        Vec3 undo{1};

        bool operator==(const Place&) const = default;
    };

    /// The chain is T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1.
    [[nodiscard]] Place place(int index, double seconds) const {
        const FbxNode& node = nodes_[index];
        const auto& tracks = states_[index].tracks;
        const std::optional<Pivots>& fixed = states_[index].fixed_pivots;
        const Pivots pivots = fixed ? *fixed : pivots_at(index, seconds);
        const Quat turn = pivots.pre *
                          from_euler(tracks[local_rotation].at(seconds), tracks[local_rotation].euler_order) *
                          pivots.undo_post;
        const Scales scale = scales(index, seconds);
        const Vec3 inner = pivots.inner - pivots.scaling_pivot * scale.own;
        Place result{{tracks[local_translation].at(seconds) + pivots.outer + turn * inner, turn, scale.total()}};
        if (node.inheritance != ScaleInheritance::plain) result.undo = 1.0 / scales(node.parent, seconds).total();
        return result;
    }

    /// Whether a node's scale differs between its axes at any time.
    [[nodiscard]] bool scales_unevenly(int node, double start, double end) const {
        const auto is_uneven = [&](double seconds) {
            const Vec3 scale = scales(node, seconds).total();
            return max_component(scale) - min_component(scale) > uniform_scale_tolerance * max_magnitude(scale);
        };
        if (is_uneven(start) || is_uneven(end)) return true;
        for (const Curve* curve : states_[node].scale_curves) {
            double previous = start;
            for (const Curve::Key& key : curve->keys) {
                if (is_uneven(key.seconds) || is_uneven((2 * previous + key.seconds) / 3)) return true;
                previous = key.seconds;
            }
        }
        return false;
    }

private:
    struct Scales {
        /// `inherited` is the scale of ancestors that acts along the node's own axes.
        Vec3 own{1}, inherited{1};

        [[nodiscard]] Vec3 total() const { return own * inherited; }
    };
    /// The links of the chain other than the translation, rotation and scale. Few clips animate them.
    struct Pivots {
        Quat pre = no_rotation, undo_post = no_rotation;
        /// The offsets that apply after the rotation, and before it.
        Vec3 outer{0}, inner{0};
        Vec3 scaling_pivot{0};
    };
    struct State {
        std::array<FbxTrack, chain_properties.size()> tracks;
        std::vector<const Curve*> curves, scale_curves;
        std::optional<Scales> fixed_scales;
        std::optional<Pivots> fixed_pivots;
        bool is_keyed = false;
    };

    [[nodiscard]] Pivots pivots_at(int index, double seconds) const {
        const auto at = [&](ChainLink link) { return states_[index].tracks[link].at(seconds); };
        Pivots pivots{.outer = at(rotation_offset) + at(rotation_pivot),
                      .inner = at(scaling_offset) + at(scaling_pivot) - at(rotation_pivot),
                      .scaling_pivot = at(scaling_pivot)};
        if (!nodes_[index].has_rotation_space) return pivots;
        pivots.pre = from_euler(at(pre_rotation));
        pivots.undo_post = conjugate(from_euler(at(post_rotation)));
        return pivots;
    }

    [[nodiscard]] Scales scales(int index, double seconds) const {
        if (const std::optional<Scales>& fixed = states_[index].fixed_scales) return *fixed;
        const FbxNode& node = nodes_[index];
        Scales result{states_[index].tracks[local_scaling].at(seconds)};
        for (int i = 0; i < 3 && node.is_undone; ++i)
            result.own[i] = std::copysign(std::max(std::abs(result.own[i]), smallest_undone_scale), result.own[i]);
        if (node.inheritance == ScaleInheritance::plain) return result;
        const Scales above = scales(node.parent, seconds);
        result.inherited = node.inheritance == ScaleInheritance::none ? above.inherited : above.total();
        return result;
    }

    std::span<const FbxNode> nodes_;
    std::vector<State> states_;
};

/// Returns the transform of a node in the tree, or of its compensator.
Transform tree_transform(const FbxNode& node, const FbxPose::Place& place, bool of_compensator) {
    const auto& [own, undo] = place;
    if (of_compensator) return {own.position, no_rotation, undo};
    if (node.compensator >= 0) return {Vec3(0), own.rotation, own.scale};
    return {own.position, own.rotation, own.scale * undo};
}

class FbxAnimator {
public:
    FbxAnimator(const FbxGraph& graph, AssetTree& tree) : graph_(graph), tree_(tree) {}

    Result<> run(std::size_t file_bytes) {
        add_nodes(graph_.size(), -1);
        if (!std::ranges::equal(nodes_, tree_.nodes, {}, &FbxNode::parent, &AssetNode::parent))
            return fail("its nodes are not connected as one hierarchy");
        for (int i = 0; i < std::ssize(nodes_); ++i) HITLAB_CHECK(read_shapes(i));
        mark_movers();

        std::vector<std::pair<std::string, Result<FbxStack>>> stacks;
        for (int object = 0; object < graph_.size(); ++object) {
            if (graph_[object].name == "AnimationStack")
                stacks.emplace_back(graph_.name(object), FbxStack::read(graph_, object, curves_));
        }
        std::erase_if(stacks, [&](const auto& stack) { return stack.second && stack.second->is_empty(); });
        if (stacks.size() * nodes_.size() > max_node_clips) {
            tree_.warnings.push_back(fmt::format("left out its {} clips: clips times nodes are more than {}",
                                                 with_commas(stacks.size()), with_commas(max_node_clips)));
            stacks.clear();
        }
        std::vector<bool> is_uneven(nodes_.size());
        for (const auto& [name, stack] : stacks) {
            if (stack) find_uneven_scales(*stack, is_uneven);
        }
        if (!stacks.empty()) find_uneven_scales(FbxStack(), is_uneven);
        const FbxPose rest(nodes_, FbxStack());
        place_nodes(rest, is_uneven, !stacks.empty());
        HITLAB_CHECK(check(tree_));

        ClipSampler sampler(tree_, file_bytes);
        const Result<> deformers = check_deformers();
        for (const auto& [name, stack] : stacks) {
            tree_.add_clip(name.empty() ? fmt::format("clip {}", tree_.clips.size()) : name,
                           stack.and_then([&](const FbxStack& read) -> Result<Clip> {
                               HITLAB_CHECK(deformers);
                               return sample(read, rest, sampler);
                           }));
        }
        return {};
    }

private:
    static constexpr std::size_t max_node_clips = 2'000'000;

    /// Lists the models depth first in the order of their connections, as Assimp does.
    void add_nodes(int parent_object, int parent) {
        for (const int object : graph_.attached(parent_object, "Model")) {
            // Assimp leaves out the handles of a control rig, and a model that has no braces.
            const bool is_next = nodes_.size() < tree_.nodes.size() && tree_.nodes[nodes_.size()].parent == parent;
            if (graph_[object].value(2).ends_with("KEffector") || (graph_[object].children.empty() && !is_next))
                continue;
            FbxNode node{object, parent};
            const double inheritance = graph_.number(object, "InheritType").value_or(1);
            if (parent >= 0 && (inheritance == 0 || inheritance == 2)) {
                node.inheritance = static_cast<ScaleInheritance>(static_cast<int>(inheritance));
                nodes_[parent].is_undone = true;
            }
            node.has_rotation_space = graph_.number(object, "RotationActive").value_or(1) != 0 &&
                                      graph_.number(object, "RotationSpaceForLimitOnly").value_or(0) == 0;
            for (std::size_t link = 0; link < chain_properties.size(); ++link)
                node.rest[link].rest = graph_.vector(object, chain_properties[link], link == local_scaling ? 1 : 0);
            node.rest[local_scaling].kind = FbxTrack::Kind::scale;
            node.rest[local_rotation].kind = FbxTrack::Kind::rotation;
            const double order = graph_.number(object, "RotationOrder").value_or(0);
            if (node.has_rotation_space && order > 0 && order < euler_orders)
                node.rest[local_rotation].euler_order = static_cast<int>(order);
            nodes_.push_back(std::move(node));
            add_nodes(object, static_cast<int>(nodes_.size()) - 1);
        }
    }

    [[nodiscard]] std::vector<int> deformers_of(const FbxNode& node, std::string_view subclass) const {
        std::vector<int> found;
        for (const int geometry : graph_.attached(node.object, "Geometry"))
            std::ranges::copy(graph_.attached(geometry, "Deformer", subclass), std::back_inserter(found));
        return found;
    }

    Result<> read_shapes(int index) {
        AssetNode& shown = tree_.nodes[index];
        if (shown.mesh < 0) return {};
        FbxNode& node = nodes_[index];
        if (!deformers_of(node, "VertexCacheDeformer").empty())
            tree_.warnings.push_back(
                fmt::format("the vertex cache of {} is not played, as in game engines", tree_.describe(index)));
        Result<std::vector<ShapeChannel>> shapes = read_blend_shapes(graph_, node.object, tree_.meshes[shown.mesh]);
        if (!shapes) return fail_in("the blend shapes of " + tree_.describe(index), shapes.error());
        node.shapes = *std::move(shapes);
        if (!node.shapes.empty()) shown.morph_weights.assign(tree_.meshes[shown.mesh].morphs.size(), 0);
        for (const ShapeChannel& channel : node.shapes) channel.set_weights(channel.rest_percent, shown.morph_weights);
        return {};
    }

    void mark_movers() {
        for (const int bone : tree_.bones()) nodes_[bone].moves_mesh = true;
        for (std::size_t i = nodes_.size(); i-- > 0;) {
            // The nodes of a file of clips move the mesh of another.
            nodes_[i].moves_mesh |= tree_.nodes[i].mesh >= 0 || tree_.meshes.empty();
            if (nodes_[i].moves_mesh && nodes_[i].parent >= 0) nodes_[nodes_[i].parent].moves_mesh = true;
        }
    }

    void find_uneven_scales(const FbxStack& stack, std::vector<bool>& is_uneven) const {
        if (std::ranges::none_of(nodes_, &FbxNode::is_undone)) return;
        const FbxPose pose(nodes_, stack);
        for (int i = 0; i < std::ssize(nodes_); ++i)
            is_uneven[i] = is_uneven[i] || (nodes_[i].is_undone && pose.scales_unevenly(i, stack.start, stack.end));
    }

    /// Undoing an uneven scale before a rotation is a shear, which no channel can hold, so it gets a node of its own.
    void place_nodes(const FbxPose& rest, const std::vector<bool>& is_uneven, bool has_clips) {
        std::vector<AssetNode> placed;
        for (int i = 0; i < std::ssize(nodes_); ++i) {
            FbxNode& node = nodes_[i];
            AssetNode shown = std::move(tree_.nodes[i]);
            const FbxPose::Place place = rest.place(i, 0);
            if (node.parent >= 0) shown.parent = nodes_[node.parent].in_tree;
            if (node.inheritance != ScaleInheritance::plain && is_uneven[node.parent]) {
                placed.push_back(
                    {fmt::format("scale of {}", shown.name), shown.parent, {tree_transform(node, place, true)}});
                shown.parent = node.compensator = static_cast<int>(placed.size()) - 1;
            }
            shown.place = {tree_transform(node, place, false)};
            if (node.compensator < 0 && place.undo != Vec3(place.undo.x) && !has_clips) {
                shown.place = NodePlace::of({scaling(place.undo) * place.own.affine().linear, place.own.position});
            }
            node.in_tree = static_cast<int>(placed.size());
            placed.push_back(std::move(shown));
        }
        tree_.nodes = std::move(placed);
        for (Skin& skin : tree_.skins) {
            for (Skin::Bone& bone : skin.bones) bone.node = nodes_[bone.node].in_tree;
        }
    }

    [[nodiscard]] Result<> check_deformers() const {
        for (const FbxNode& node : nodes_) {
            if (tree_.nodes[node.in_tree].mesh < 0) continue;
            const std::string mesh = tree_.describe(node.in_tree);
            for (const int skin : deformers_of(node, "Skin")) {
                const std::string_view type = graph_[skin]["SkinningType"].value(0);
                const auto is_used = [](double weight) { return weight > 0; };
                if (type == "DualQuaternion" ||
                    (type == "Blend" && std::ranges::any_of(graph_[skin]["BlendWeights"].numbers, is_used)))
                    return fail("{} has a dual quaternion skin; export it with a linear one", mesh);
                for (const int cluster : graph_.attached(skin, "Deformer", "Cluster")) {
                    if (graph_[cluster]["Indexes"].name == "Indexes" && graph_[cluster]["Transform"].numbers.empty())
                        return fail("the skin of {} has a bone without a bind matrix", mesh);
                    if (graph_[cluster]["Mode"].value(0) == "Additive")
                        return fail("{} has an additive skin, which is not supported", mesh);
                }
            }
        }
        return {};
    }

    /// Returns what places a node in spite of its properties, or nothing.
    [[nodiscard]] std::optional<std::string> driver_of(const FbxNode& node) const {
        for (const auto& [object, property] : graph_.targets(node.object)) {
            if (graph_[object].name == "Constraint" &&
                (property == "Constrained Object" || property == "First Joint") &&
                graph_.number(object, "Active").value_or(1) != 0 && graph_.number(object, "Weight").value_or(1) != 0)
                return fmt::format("the constraint \"{}\"", excerpt(graph_.name(object)));
        }
        for (const auto& [object, property] : graph_.sources(node.object)) {
            if (property == "LookAtProperty") return fmt::format("its target \"{}\"", excerpt(graph_.name(object)));
        }
        return std::nullopt;
    }

    [[nodiscard]] Result<> check_node(const FbxNode& node, const FbxStack& stack, bool is_keyed) const {
        if (!node.moves_mesh) return {};
        // An exporter that bakes a constraint into keys leaves the constraint in the file too.
        if (const std::optional<std::string> driver = is_keyed ? std::nullopt : driver_of(node))
            return fail("{} follows {}; bake the animation when you export it", tree_.describe(node.in_tree), *driver);
        for (const std::string_view property : {"GeometricTranslation", "GeometricRotation", "GeometricScaling",
                                                "RotationOrder", "RotationActive", "InheritType"}) {
            std::vector<const Curve*> curves;
            stack.animate(node.object, property, {}).add_curves(curves);
            if (!std::ranges::all_of(curves, &Curve::is_constant))
                return fail("it animates the {} of {}, which is not supported", property, tree_.describe(node.in_tree));
        }
        return {};
    }

    void add_morphing(const FbxNode& node, const FbxStack& stack, std::vector<NodeMotion>& motions) const {
        NodeMotion motion{node.in_tree};
        std::vector<FbxTrack> tracks;
        for (const ShapeChannel& channel : node.shapes) {
            tracks.push_back(stack.animate(channel.object, channel.property, {Vec3(channel.rest_percent)}));
            tracks.back().add_curves(motion.curves);
        }
        const std::size_t count = tree_.nodes[node.in_tree].morph_weights.size();
        if (count == 0 || std::ranges::all_of(tracks, [](const FbxTrack& track) { return track.layers.empty(); }))
            return;
        motion.morph_weights = [&node, count, tracks = std::move(tracks)](double seconds) {
            std::vector<double> weights(count);
            for (std::size_t i = 0; i < tracks.size(); ++i)
                node.shapes[i].set_weights(tracks[i].at(seconds).x, weights);
            return weights;
        };
        motions.push_back(std::move(motion));
    }

    Result<Clip> sample(const FbxStack& stack, const FbxPose& rest, ClipSampler& sampler) const {
        const FbxPose pose(nodes_, stack);
        std::vector<NodeMotion> motions;
        for (int i = 0; i < std::ssize(nodes_); ++i) {
            const FbxNode& node = nodes_[i];
            HITLAB_CHECK(check_node(node, stack, pose.is_keyed(i)));
            add_morphing(node, stack, motions);
            if (!pose.is_keyed(i) && pose.curves(i).empty() && pose.place(i, 0) == rest.place(i, 0)) continue;
            for (const int target : {node.compensator, node.in_tree}) {
                if (target < 0) continue;
                motions.push_back({target, pose.curves(i), [&pose, &node, i, target](double seconds) {
                                       return tree_transform(node, pose.place(i, seconds), target == node.compensator);
                                   }});
            }
        }
        return sampler.sample(motions, stack.start, stack.end);
    }

    const FbxGraph& graph_;
    AssetTree& tree_;
    std::vector<FbxNode> nodes_;
    FbxStack::Curves curves_;
};

}  // namespace

Result<> animate_fbx(const FbxRecord& root, std::size_t file_bytes, AssetTree& tree) {
    const FbxGraph graph(root);
    return FbxAnimator(graph, tree).run(file_bytes);
}

}  // namespace hitlab::assimp
