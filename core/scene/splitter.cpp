// Makes a SplitModel of a tree.

#include "core/asset/pose.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/robot/robot.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// The conversion that makes a file's meshes upright and of their true size. It is the file's own, unless its nodes
/// undo that. Blender's FBX declares centimetres and Y up, and then scales each node by 100 and turns its Z up;
/// quantized meshes are thousands of units wide. Only such a habit of the whole file counts, and only by a quarter
/// turn and a power of ten, so that moving a node never changes the coordinates that a collider was placed in.
Conversion mesh_conversion(const AssetTree& tree, std::span<const Affine> world) {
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
          roles_(roles_of(tree_)),
          owners_(collider_owners(tree_, roles_)),
          frame_(tree_.asked.affine() * mesh_conversion(tree_, world_).affine()),
          parts_(tree_.nodes.size()) {}

    Result<> split() {
        file_.declared = tree_.declared;
        file_.warnings = std::move(tree_.warnings);
        file_.side_files = std::move(tree_.side_files);
        HITLAB_CHECK(add_nodes());
        give_keys();
        give_named_colliders();
        give_meshes();
        if (file_.robot) give_link_colliders(*file_.robot);
        return {};
    }

private:
    /// What becomes of a node of the tree.
    struct Placed {
        FileNode* node = nullptr;
        /// What an object's transform cannot hold goes into its mesh and its children.
        Mat3 shear{1};
        int depth = 0;
    };

    /// A node that is only another's collider gets no object, unless others hang from it.
    [[nodiscard]] std::vector<bool> kept_nodes() const {
        std::vector<bool> is_kept(parts_.size());
        for (auto i = static_cast<int>(parts_.size()) - 1; i >= 0; --i) {
            const bool is_empty_helper = tree_.nodes[i].mesh < 0 && !roles_[i].is_drawn;
            if (!roles_[i].is_coarse && owners_[i] < 0 && !is_empty_helper) is_kept[i] = true;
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
        for (int i = 0; i < std::ssize(parts_); ++i) {
            if (!is_kept[i]) continue;
            const AssetNode& node = tree_.nodes[i];
            const Placed top{&file_.nodes_.front(), Mat3(1), 1};
            const Placed& above = node.parent < 0 ? top : parts_[node.parent];
            if (above.depth >= limits::hierarchy_depth)
                return fail("its nodes are nested more than {} deep, {}", limits::hierarchy_depth - 1, only_whole);
            const Affine outer = node.parent < 0 ? tree_.conversion() : Affine{above.shear} * frame_;
            // Where nothing is converted, the file's own numbers stay to the last digit.
            const bool is_plain = outer == Affine{} && frame_ == Affine{};
            const NodePlace place = is_plain ? node.place : NodePlace::of(outer * node.place.affine() * out_of_frame);
            parts_[i] = {&file_.add({.parent = above.node, .name = name_of(i), .transform = place.transform}),
                         place.shear, above.depth + 1};
        }
        return {};
    }

    void give_keys() {
        std::unordered_map<std::string_view, int> bearers;
        bearers.reserve(parts_.size());
        for (const Placed& part : parts_) {
            if (part.node) ++bearers[part.node->name];
        }
        std::unordered_map<std::string, int> paths;
        for (const Placed& part : parts_) {
            if (!part.node) continue;
            FileNode& node = *part.node;
            if (bearers[node.name] == 1 && node.name.find_first_of("/#") == std::string::npos) {
                node.key = node.name;
                continue;
            }
            node.key = node.parent->key + "/" + node.name;
            // A name may look like a path, so the number goes up until the key is free.
            for (int number = ++paths[node.key]; number > 1; number = ++paths[node.key])
                node.key += fmt::format("#{}", number);
        }
    }

    /// From our coordinates into those of a node's object. Nothing if its scale is 0.
    [[nodiscard]] std::optional<Affine> into_object(int index) const {
        if (determinant(world_[index].linear) == 0) return std::nullopt;
        return Affine{parts_[index].shear} * frame_ * world_[index].inverse();
    }

    /// Nodes whose colliders are the same meshes at the same places have the same one.
    [[nodiscard]] std::string signature(const Affine& into_owner, std::span<const int> helpers) const {
        std::string text;
        for (const int helper : helpers) {
            const Affine place = into_owner * world_[helper];
            text += fmt::format("{} {} {}", tree_.nodes[helper].mesh, static_cast<int>(roles_[helper].collider),
                                is_rigid(tree_, pose_, helper) ? -1 : helper);
            for (const Vec3& column : {place.linear[0], place.linear[1], place.linear[2], place.offset}) {
                const Vec3 rounded = round(column / frame_scale() * 1e7) + 0.0;
                text += fmt::format(" {} {} {};", rounded.x, rounded.y, rounded.z);
            }
        }
        return text;
    }

    [[nodiscard]] double frame_scale() const { return length(frame_.linear[0]); }

    ColliderPtr named_collider(const Affine& into_owner, std::span<const int> helpers) {
        std::vector<Part> parts;
        for (const int helper : helpers) {
            Mesh mesh;
            mesh.append(posed_mesh(tree_, pose_, world_, helper).mesh, into_owner);
            const Result<std::vector<Shape>> shapes = named_shapes(names_[helper], mesh);
            if (!shapes) file_.warnings.push_back(fmt::format("left out a collider: {}", shapes.error().message));
            for (const Shape& shape : shapes.value_or(std::vector<Shape>()))
                parts.push_back({shape, std::string(names_[helper])});
        }
        return parts.empty() ? nullptr : make_named_collider(std::move(parts));
    }

    void give_named_colliders() {
        std::map<int, std::vector<int>> helpers_of;
        for (int i = 0; i < std::ssize(parts_); ++i) {
            if (tree_.nodes[i].mesh >= 0 && roles_[i].has_own_collider())
                helpers_of[owners_[i] < 0 ? i : owners_[i]].push_back(i);
        }
        std::unordered_map<std::string, ColliderPtr> made;
        for (const auto& [owner, helpers] : helpers_of) {
            const std::optional<Affine> into_owner = into_object(owner);
            if (!into_owner) continue;
            const auto [entry, is_new] = made.try_emplace(signature(*into_owner, helpers));
            if (is_new) entry->second = named_collider(*into_owner, helpers);
            if (entry->second) parts_[owner].node->collider = {std::nullopt, entry->second};
        }
    }

    /// It goes by the name of the first node that shows it.
    AssetPtr add_mesh(Model model, const FileNode& first_user) {
        take_materials(model, tree_.materials);
        model.declared = tree_.declared;
        model.asked = tree_.asked;
        AssetSource source = file_.source();
        source.name = first_user.name;
        source.node = first_user.key;
        return file_.meshes_.emplace_back(std::make_shared<Asset>(std::move(source), std::move(model)));
    }

    void give_meshes() {
        std::vector<int> sharers;
        std::vector<FileNode*> drawn;
        for (int i = 0; i < std::ssize(parts_); ++i) {
            if (tree_.nodes[i].mesh < 0 || !roles_[i].is_drawn) continue;
            FileNode& node = *drawn.emplace_back(parts_[i].node);
            const bool shares = is_rigid(tree_, pose_, i) && parts_[i].shear == Mat3(1);
            const std::optional<Affine> into_own = shares ? std::nullopt : into_object(i);
            if (!into_own) {
                sharers.push_back(i);
                continue;
            }
            Model own = posed_mesh(tree_, pose_, world_, i);
            own.transform(*into_own);
            node.model = add_mesh(std::move(own), node);
        }
        // Last, as this takes the meshes out of the tree.
        std::vector<AssetPtr> shared(tree_.meshes.size());
        for (const int i : sharers) {
            const int mesh = tree_.nodes[i].mesh;
            if (!shared[mesh]) {
                tree_.meshes[mesh].model.transform(frame_);
                shared[mesh] = add_mesh(std::move(tree_.meshes[mesh].model), *parts_[i].node);
            }
            parts_[i].node->model = shared[mesh];
        }

        parallel_each(file_.meshes_.size(), [&](std::size_t i) { std::ignore = file_.meshes_[i]->surface(); });
        for (FileNode* node : drawn) {
            if (!node->collider.shape) node->collider = {ColliderKind::mesh, node->model->surface()};
        }
        for (const Placed& part : parts_) {
            if (part.node && (drawn.size() > 1 || !part.node->model)) part.node->motion = BodyType::fixed;
        }
    }

    /// A link without collision geometry touches nothing. But a robot with none at all is only a model so far, and
    /// keeps the mesh colliders that any model gets.
    void give_link_colliders(const Robot& robot) {
        if (std::ranges::none_of(robot.links, [](const Link& link) { return link.collision != nullptr; })) return;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            const ColliderPtr& own = robot.links[i].collision;
            parts_[i].node->collider = own ? ObjectCollider{std::nullopt, transformed(*own, frame_)} : ObjectCollider{};
        }
    }

    AssetTree tree_;
    SplitModel& file_;
    TreePose pose_;
    std::vector<Affine> world_;
    std::vector<std::string_view> names_;
    std::vector<Role> roles_;
    std::vector<int> owners_;
    /// From the coordinates of the file's meshes into those of our assets.
    Affine frame_;
    std::vector<Placed> parts_;
};

Result<SplitModelPtr> SplitModel::of(AssetSource source, AssetTree tree) {
    const ProfileScope scope("Split model");
    const auto file = std::make_shared<SplitModel>(std::move(source));
    HITLAB_CHECK(Splitter(std::move(tree), *file).split());
    return file;
}

Result<SplitModelPtr> SplitModel::of_robot(AssetSource source, std::shared_ptr<const Robot> robot) {
    const auto file = std::make_shared<SplitModel>(std::move(source));
    file->robot = std::move(robot);
    HITLAB_CHECK(Splitter(file->robot->tree, *file).split());
    return file;
}

}  // namespace hitlab
