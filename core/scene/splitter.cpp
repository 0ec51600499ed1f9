
#include "core/asset/bake.hpp"
#include "core/asset/figures.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/robot/robot.hpp"
#include "core/scene/own_colliders.hpp"
#include "core/scene/split.hpp"

// Makes a SplitModel of a tree.

namespace hitlab {
namespace {

/// Returns the conversion that makes a file's meshes upright and true to size. It is the declared one, unless the nodes
/// undo that. Blender's FBX declares centimetres and Y up, and then scales each node by 100 and turns its Z up;
/// quantized meshes are thousands of units wide. Only a pattern of the whole file counts, rounded to a quarter turn and
/// a power of ten, so that moving a node never changes the coordinates that a collider was placed in.
Conversion mesh_conversion(const AssetTree& tree, std::span<const Affine> world) {
    if (tree.game) return tree.declared;
    const Mat3 before_asked = inverse(tree.asked.affine().linear);
    std::vector<double> scales;
    std::size_t with_z_up = 0;
    for (std::size_t i = 0; i < world.size(); ++i) {
        if (tree.nodes[i].mesh < 0) continue;
        const Mat3 linear = before_asked * world[i].linear;
        scales.push_back(max_component(column_lengths(linear)) / tree.declared.scale);
        if (normalize_or(linear[2], Vec3(0)).y > 0.999) ++with_z_up;
    }
    Conversion conversion = tree.declared;
    if (scales.empty()) return conversion;
    if (2 * with_z_up > scales.size() && tree.declared.up_axis() != "z")
        conversion.axes = ImportOptions{1, UpAxis::z}.conversion().axes;
    const auto middle = scales.begin() + std::ssize(scales) / 2;
    std::ranges::nth_element(scales, middle);
    constexpr double largest_artists_scale = 20;
    if (*middle > 0 && std::max(*middle, 1 / *middle) > largest_artists_scale)
        conversion.scale *= std::pow(10.0, std::round(std::log10(*middle)));
    return conversion;
}

/// Gives a mesh of a tree the materials that it uses.
void take_materials(Model& model, std::span<const Material> materials) {
    std::map<int, int> new_indices;
    for (TriangleRun& run : model.runs) {
        if (run.material < 0) continue;
        const auto [entry, is_new] = new_indices.try_emplace(run.material, new_indices.size());
        if (is_new) model.materials.push_back(materials[run.material]);
        run.material = entry->second;
    }
}

}  // namespace

class Splitter {
public:
    Splitter(AssetTree tree, SplitModel& file)
        : tree_(std::move(tree)),
          file_(file),
          pose_(TreePose::at_rest(tree_)),
          world_(world_transforms(tree_, pose_)),
          names_(inherited_names(tree_)),
          node_parts_(tree_, pose_, world_, file.warnings),
          frame_(tree_.asked.affine() * mesh_conversion(tree_, world_).affine()),
          placed_(tree_.nodes.size()) {}

    Result<> split() {
        file_.declared = tree_.declared;
        file_.game = tree_.game;
        file_.warnings = std::move(tree_.warnings);
        file_.side_files = std::move(tree_.side_files);
        if (file_.source().options.keeps_figures) figures_ = figures_in(tree_);
        HITLAB_CHECK(add_nodes());
        give_keys();
        for (const FigureNodes& figure : figures_) HITLAB_CHECK(give_figure(figure));
        give_colliders();
        give_meshes();
        return {};
    }

private:
    /// What becomes of a node of the tree.
    struct Placed {
        FileNode* node = nullptr;
        /// An object's transform cannot shear, so the shear is baked into its mesh and its children.
        Mat3 shear{1};
        int depth = 0;
    };

    /// A node that only supplies another node's collider gets no object, unless it has children that do.
    [[nodiscard]] std::vector<bool> kept_nodes() const {
        std::vector<bool> is_kept(placed_.size());
        for (auto i = static_cast<int>(placed_.size()) - 1; i >= 0; --i) {
            const AssetNode& node = tree_.nodes[i];
            if (node.role == NodeRole::visible || !node.colliders.empty() || node.body != BodyDef{}) is_kept[i] = true;
        }
        for (const FigureNodes& figure : figures_) {
            is_kept[figure.root] = true;
            for (const int member : figure.members) is_kept[member] = false;
        }
        // A skinned mesh may have children that are no part of its figure.
        for (std::size_t i = is_kept.size(); i-- > 0;) {
            if (is_kept[i] && tree_.nodes[i].parent >= 0) is_kept[tree_.nodes[i].parent] = true;
        }
        return is_kept;
    }

    [[nodiscard]] std::string name_of(int index) const {
        if (!names_[index].empty()) return std::string(names_[index]);
        const int mesh = tree_.nodes[index].mesh;
        return mesh >= 0 && !tree_.meshes[mesh].name.empty() ? tree_.meshes[mesh].name : file_.source().name;
    }

    Result<> add_nodes() {
        const Affine out_of_frame = frame_.inverse();
        const std::vector<bool> is_kept = kept_nodes();
        for (int i = 0; i < std::ssize(placed_); ++i) {
            if (!is_kept[i]) continue;
            const AssetNode& node = tree_.nodes[i];
            const Placed top{&file_.nodes_.front(), Mat3(1), 1};
            const Placed& above = node.parent < 0 ? top : placed_[node.parent];
            if (above.depth >= limits::hierarchy_depth)
                return fail_with(ErrorCode::too_deep,
                                 "its nodes are nested more than {} deep, so it can only be one model",
                                 limits::hierarchy_depth - 1);
            const Affine outer = node.parent < 0 ? tree_.conversion() : Affine{above.shear} * frame_;
            // Where nothing is converted, the file's own numbers stay to the last digit.
            const bool is_plain = outer == Affine{} && frame_ == Affine{};
            const NodePlace place = is_plain ? node.place : NodePlace::of(outer * node.place.affine() * out_of_frame);
            placed_[i] = {&file_.add({.parent = above.node,
                                      .name = name_of(i),
                                      .transform = place.transform,
                                      .layer = node.layer,
                                      .more_layers = node.more_layers,
                                      .body = node.body}),
                          place.shear, above.depth + 1};
        }
        return {};
    }

    void give_keys() {
        std::unordered_map<std::string_view, int> bearers;
        bearers.reserve(placed_.size());
        for (const Placed& part : placed_) {
            if (part.node) ++bearers[part.node->name];
        }
        std::unordered_map<std::string, int> paths;
        for (const Placed& part : placed_) {
            if (!part.node) continue;
            FileNode& node = *part.node;
            // The nodes of a Godot scene are named by their paths.
            if (bearers[node.name] == 1 && (tree_.game || node.name.find_first_of("/#") == std::string::npos)) {
                node.key = node.name;
                continue;
            }
            node.key = node.parent->key + "/" + node.name;
            // A name may look like a path, so the number goes up until the key is free.
            for (int number = ++paths[node.key]; number > 1; number = ++paths[node.key])
                node.key += fmt::format("#{}", number);
        }
    }

    /// Returns the transform from world space into a node's object, or nothing if its scale is 0.
    [[nodiscard]] std::optional<Affine> into_object(int index) const {
        assert(placed_[index].node);
        if (determinant(world_[index].linear) == 0) return std::nullopt;
        return Affine{placed_[index].shear} * frame_ * world_[index].inverse();
    }

    /// Returns a key that is equal for nodes whose colliders are the same meshes at the same places, so that they can
    /// share one collider. It is empty for a node that has a Part.
    [[nodiscard]] std::string sharing_key(const AssetNode& owner, const Affine& into_owner) const {
        std::string text;
        for (const NodeCollider& collider : owner.colliders) {
            const auto* source = std::get_if<MeshCollider>(&collider);
            if (!source) return {};
            const Affine place = into_owner * world_[source->node];
            text += fmt::format("{} {} {}", tree_.nodes[source->node].mesh, static_cast<int>(source->type),
                                is_rigid(tree_, pose_, source->node) ? -1 : source->node);
            for (const Vec3& column : {place.linear[0], place.linear[1], place.linear[2], place.offset}) {
                const Vec3 rounded = round(column / length(frame_.linear[0]) * 1e7) + 0.0;
                text += fmt::format(" {} {} {};", rounded.x, rounded.y, rounded.z);
            }
        }
        return text;
    }

    /// Returns null if none of the node's colliders can be made.
    ColliderPtr collider_of(int owner, const Affine& into_owner) {
        std::vector<Part> parts;
        for (const NodeCollider& collider : tree_.nodes[owner].colliders) {
            std::ranges::move(node_parts_.of(collider, Affine{placed_[owner].shear} * frame_, into_owner),
                              std::back_inserter(parts));
        }
        return parts.empty() ? nullptr : make_named_collider(std::move(parts));
    }

    void give_colliders() {
        std::unordered_map<std::string, ColliderPtr> made;
        for (int owner = 0; owner < std::ssize(placed_); ++owner) {
            const AssetNode& node = tree_.nodes[owner];
            const std::optional<Affine> into_owner =
                node.colliders.empty() || !placed_[owner].node ? std::nullopt : into_object(owner);
            if (!into_owner) continue;
            const auto [entry, is_new] = made.try_emplace(sharing_key(node, *into_owner));
            if (is_new || entry->first.empty()) entry->second = collider_of(owner, *into_owner);
            if (entry->second) placed_[owner].node->collider = {std::nullopt, entry->second};
        }
    }

    /// The asset is named after the first node that shows it.
    AssetPtr add_mesh(Model model, const FileNode& first_user) {
        take_materials(model, tree_.materials);
        model.declared = tree_.declared;
        model.asked = tree_.asked;
        return file_.meshes_.emplace_back(std::make_shared<Asset>(source_for(first_user), std::move(model)));
    }

    [[nodiscard]] AssetSource source_for(const FileNode& node) const {
        AssetSource source = file_.source();
        source.name = node.name;
        source.node = node.key;
        return source;
    }

    /// A figure's object stands upright and has no scale, whatever its root has. It takes the meshes of its nodes.
    Result<> give_figure(const FigureNodes& figure) {
        FileNode& node = *placed_[figure.root].node;
        Transform place = Transform::from(world_[figure.root]);
        place.scale = Vec3(1);
        if ((place.rotation * upward).y < 0.999) place.rotation = no_rotation;
        Affine above;
        for (const FileNode* each = node.parent; each; each = each->parent) above = each->transform.affine() * above;
        if (std::isnormal(determinant(above.linear)))
            node.transform = Transform::from(above.inverse() * place.affine());
        const Affine object = above * node.transform.affine();
        if (!std::isnormal(determinant(object.linear))) return {};

        AssetTree own = figure_tree(tree_, figure, object.inverse());
        HITLAB_TRY(model, bake(own, TreePose::at_rest(own)));
        if (model.mesh.triangles.empty()) return {};
        HITLAB_TRY(colliders, own_colliders(own));
        const auto rig = std::make_shared<Rig>(std::move(own), model.mesh);
        node.model = file_.meshes_.emplace_back(std::make_shared<Asset>(source_for(node), std::move(model), rig));
        node.collider =
            colliders.parts ? ObjectCollider{std::nullopt, colliders.parts} : ObjectCollider::of(*node.model);
        for (const int member : figure.members) forget_content(member);
        forget_content(figure.root);
        return {};
    }

    void forget_content(int node) {
        tree_.nodes[node].role = NodeRole::hidden;
        tree_.nodes[node].colliders.clear();
    }

    void give_meshes() {
        std::vector<int> sharers;
        std::size_t drawn = figures_.size();
        for (int i = 0; i < std::ssize(placed_); ++i) {
            if (!tree_.nodes[i].is_drawn() || !placed_[i].node) continue;
            ++drawn;
            FileNode& node = *placed_[i].node;
            const bool shares = is_rigid(tree_, pose_, i) && placed_[i].shear == Mat3(1);
            const std::optional<Affine> into_own = shares ? std::nullopt : into_object(i);
            if (!into_own) {
                sharers.push_back(i);
                continue;
            }
            Model own = posed_mesh(tree_, pose_, world_, i);
            own.transform(*into_own);
            node.model = add_mesh(std::move(own), node);
        }
        // This comes last, as it moves the meshes out of the tree.
        std::vector<AssetPtr> shared(tree_.meshes.size());
        for (const int i : sharers) {
            const int mesh = tree_.nodes[i].mesh;
            if (!shared[mesh]) {
                tree_.meshes[mesh].model.transform(frame_);
                shared[mesh] = add_mesh(std::move(tree_.meshes[mesh].model), *placed_[i].node);
            }
            placed_[i].node->model = shared[mesh];
        }

        parallel_each(file_.meshes_.size(), [&](std::size_t i) { std::ignore = file_.meshes_[i]->surface(); });
        for (int i = 0; i < std::ssize(placed_); ++i) {
            FileNode* node = placed_[i].node;
            if (node && collides_by_mesh(tree_, i) && !node->collider.shape)
                node->collider = {ColliderKind::mesh, node->model->surface()};
        }
        for (const Placed& part : placed_) {
            if (part.node && !part.node->body.type && (drawn > 1 || !part.node->model))
                part.node->body.type = BodyType::fixed;
        }
    }

    AssetTree tree_;
    SplitModel& file_;
    TreePose pose_;
    std::vector<Affine> world_;
    std::vector<std::string_view> names_;
    NodeParts node_parts_;
    /// From the coordinates of the file's meshes into those of our assets.
    Affine frame_;
    std::vector<Placed> placed_;
    std::vector<FigureNodes> figures_;
};

Result<SplitModelPtr> SplitModel::of(AssetSource source, AssetTree tree) {
    const ProfileScope scope("Split model");
    auto file = std::make_shared<SplitModel>(std::move(source));
    HITLAB_CHECK(Splitter(std::move(tree), *file).split());
    return file;
}

Result<SplitModelPtr> SplitModel::of_robot(AssetSource source, std::shared_ptr<const Robot> robot) {
    auto file = std::make_shared<SplitModel>(std::move(source));
    assert(robot);
    file->robot = std::move(robot);
    HITLAB_CHECK(Splitter(file->robot->tree, *file).split());
    return file;
}

}  // namespace hitlab
