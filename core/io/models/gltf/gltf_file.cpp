#include "core/io/models/gltf/gltf_file.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/io/models/gltf/data.hpp"
#include "core/io/models/gltf/physics.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab {
namespace gltf {
namespace {

/// Accepts the extensions that we apply, and those that only affect appearance.
bool is_known_extension(std::string_view name) {
    constexpr auto known = std::to_array<std::string_view>(
        {"KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression",
         "EXT_mesh_gpu_instancing", "KHR_node_visibility", "KHR_texture_transform", "KHR_texture_basisu",
         "EXT_texture_webp", "EXT_texture_avif", "KHR_lights_punctual", "GODOT_single_root", "VRM"});
    return std::ranges::count(known, name) > 0 || is_physics_extension(name) || name.starts_with("KHR_materials_") ||
           name.starts_with("KHR_technique") || name.starts_with("VRMC_");
}

/// tinygltf drops empty objects, and `"motion": {}` is a body, so a file with physics is parsed a second time.
Result<FilePhysics> physics_of(const tinygltf::Model& model, const CleanText& clean) {
    for (const tinygltf::Node& node : model.nodes) {
        for (const auto& [name, extension] : node.extensions) {
            if (is_physics_extension(name)) return read_physics(clean.json, model.meshes.size());
        }
    }
    FilePhysics none;
    for (const std::string& name : model.extensionsUsed) {
        if (name == "MSFT_rigid_bodies" || name == "MSFT_physics")
            none.warnings.push_back(
                fmt::format("its colliders are not read, since {} is a withdrawn draft; export "
                            "it again with KHR_physics_rigid_bodies",
                            name));
    }
    return none;
}

std::vector<Source> sources_in(const JsonView& list) {
    std::vector<Source> sources;
    for (const JsonView& item : list.items())
        sources.push_back(
            {item["uri"].string(""), item["bufferView"].integer(-1, -1, std::numeric_limits<int>::max())});
    return sources;
}

/// `original` is the text before it was cleaned, whose lines an error should name.
Result<> parse_model(const CleanText& clean, std::string_view original, tinygltf::Model& model) {
    std::string error, warning;
    const bool is_read = tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, clean.json.data(),
                                                                  static_cast<unsigned>(clean.json.size()), "");
    if (!is_read) HITLAB_CHECK(JsonDocument::parse(original));
    // tinygltf drops a primitive that it cannot read, and still succeeds.
    if (!is_read || error.find("Primitive") != std::string::npos)
        return fail("not a valid glTF: {}", replace_all(std::string(trim(error)), "\n", " ").substr(0, 300));
    if (!model.asset.version.starts_with('2'))
        return fail("it is a glTF of version {}, and hitlab reads 1 and 2", excerpt(model.asset.version));
    for (const std::string& name : model.extensionsRequired) {
        if (!is_known_extension(name))
            return fail("it requires the extension {}, which hitlab lacks", name.substr(0, 100));
    }
    for (const std::size_t index : clean.accessors_without_view) {
        if (index < model.accessors.size()) model.accessors[index].bufferView = -1;
    }
    return {};
}

Result<NodePlace> place_of(const tinygltf::Node& node) {
    const auto has = [](const std::vector<double>& list, std::size_t size) {
        return list.empty() || list.size() == size;
    };
    if (!has(node.matrix, 16) || !has(node.translation, 3) || !has(node.rotation, 4) || !has(node.scale, 3))
        return fail("its transform has the wrong count of numbers");
    if (!node.matrix.empty()) return NodePlace::of(from_columns([&](std::size_t i) { return node.matrix[i]; }));
    Transform transform;
    if (!node.translation.empty()) transform.position = {node.translation[0], node.translation[1], node.translation[2]};
    if (!node.rotation.empty())
        transform.rotation = normalize(Quat(node.rotation[3], node.rotation[0], node.rotation[1], node.rotation[2]));
    if (!node.scale.empty()) transform.scale = {node.scale[0], node.scale[1], node.scale[2]};
    return NodePlace{transform};
}

bool is_invisible(const tinygltf::Node& node) {
    const tinygltf::Value& visible = member(member(node.extensions, "KHR_node_visibility"), "visible");
    return visible.IsBool() && !visible.Get<bool>();
}

class TreeReader {
public:
    TreeReader(const tinygltf::Model& model, const FilePhysics& physics, Data& data, Progress* progress)
        : model_(model), physics_(physics), data_(data), progress_(progress), tree_nodes_(model.nodes.size(), -1) {}

    Result<AssetTree> read(const std::vector<Source>& images, const std::optional<Path>& folder) {
        const auto children_of = [&](int node) { return std::span<const int>(model_.nodes[node].children); };
        HITLAB_CHECK(check_node_graph(model_.nodes.size(), children_of, [&](int node) { return describe(node); }));
        parents_.assign(model_.nodes.size(), -1);
        for (int node = 0; node < std::ssize(parents_); ++node) {
            for (const int child : children_of(node)) parents_[child] = node;
        }
        tree_.nodes.reserve(model_.nodes.size());
        HITLAB_TRY(tops, top_nodes());
        HITLAB_CHECK(check_triangle_count(declared_triangles(tops)));
        for (const int top : tops) HITLAB_CHECK(add_subtree(top, -1));
        HITLAB_TRY(volumes, place_volumes());
        HITLAB_CHECK(add_skins());
        add_clips();
        add_materials(images, folder);
        HITLAB_CHECK(check(tree_));
        hide_invisible_nodes();
        HITLAB_CHECK(apply_physics(physics_, volumes, tree_));
        tree_.warnings.insert(tree_.warnings.end(), physics_.warnings.begin(), physics_.warnings.end());
        if (meshes_.empty() && !tree_.clips.empty()) return std::move(tree_);
        if (tree_.meshes.empty())
            return fail("no faces ({})", meshes_.empty() ? "its scene has no mesh" : "points or lines only");
        if (std::ranges::none_of(tree_.nodes, &AssetNode::is_drawn)) return fail("no faces (all meshes are hidden)");
        return std::move(tree_);
    }

private:
    [[nodiscard]] std::string describe(int node) const {
        const std::string& name = model_.nodes[node].name;
        return name.empty() ? fmt::format("node {}", node) : fmt::format("node \"{}\"", excerpt(name));
    }

    /// Sums the accessor counts of the meshes at and below some nodes. Each mesh counts once.
    [[nodiscard]] std::size_t declared_triangles(std::vector<int> nodes) const {
        std::vector<bool> is_counted(model_.meshes.size());
        std::size_t triangles = 0;
        while (!nodes.empty()) {
            const tinygltf::Node& node = model_.nodes[nodes.back()];
            nodes.pop_back();
            nodes.insert(nodes.end(), node.children.begin(), node.children.end());
            if (node.mesh < 0 || node.mesh >= std::ssize(is_counted) || is_counted[node.mesh]) continue;
            is_counted[node.mesh] = true;
            for (const tinygltf::Primitive& primitive : model_.meshes[node.mesh].primitives)
                triangles += declared_triangles(primitive);
        }
        return triangles;
    }

    [[nodiscard]] std::size_t declared_triangles(const tinygltf::Primitive& primitive) const {
        const auto positions = primitive.attributes.find("POSITION");
        if (positions == primitive.attributes.end() ||
            (primitive.mode >= 0 && primitive.mode < TINYGLTF_MODE_TRIANGLES))
            return 0;
        const int accessor = primitive.indices >= 0 ? primitive.indices : positions->second;
        if (accessor < 0 || accessor >= std::ssize(model_.accessors)) return 0;
        const std::size_t corners = std::min(model_.accessors[accessor].count, 4 * limits::triangles);
        return primitive.mode > TINYGLTF_MODE_TRIANGLES ? std::max<std::size_t>(corners, 2) - 2 : corners / 3;
    }

    Result<std::vector<int>> top_nodes() {
        std::vector<int> tops;
        if (model_.scenes.empty()) {
            for (int node = 0; node < std::ssize(parents_); ++node) {
                if (parents_[node] < 0) tops.push_back(node);
            }
            return tops;
        }
        const int scene = std::max(model_.defaultScene, 0);
        if (scene >= std::ssize(model_.scenes)) return fail("its scene {} is missing", scene);
        if (model_.scenes.size() > 1)
            tree_.warnings.push_back(
                fmt::format("it has {} scenes, of which only the default one is read", model_.scenes.size()));
        for (const int node : model_.scenes[scene].nodes) {
            if (node < 0 || node >= std::ssize(parents_)) return fail("node {} of its scene is missing", node);
            tops.push_back(node);
        }
        // Some exporters list every node, also those that have a parent in the list.
        std::vector<bool> is_listed(parents_.size());
        for (const int node : tops) is_listed[node] = true;
        std::erase_if(tops, [&](int node) { return parents_[node] >= 0 && is_listed[parents_[node]]; });
        return tops;
    }

    /// Returns the node's index in the tree.
    Result<int> add_bare_node(int index, int parent) {
        const Result<NodePlace> place = place_of(model_.nodes[index]);
        if (!place) return fail_in(describe(index), place.error());
        HITLAB_CHECK(make_room(1));
        const auto added = static_cast<int>(tree_.nodes.size());
        tree_.nodes.push_back({.name = model_.nodes[index].name, .parent = parent, .place = *place, .in_file = index});
        if (tree_nodes_[index] < 0) tree_nodes_[index] = added;
        return added;
    }

    Result<> add_subtree(int index, int parent) {
        const tinygltf::Node& node = model_.nodes[index];
        HITLAB_TRY(added, add_bare_node(index, parent));
        if (node.mesh >= 0) {
            if (const Result<> shown = show_mesh(node, added); !shown) return fail_in(describe(index), shown.error());
        }
        for (const int child : node.children) HITLAB_CHECK(add_subtree(child, added));
        return {};
    }

    [[nodiscard]] Result<> make_room(std::size_t nodes) const {
        if (tree_.nodes.size() + nodes <= limits::nodes) return {};
        return fail("more nodes than the limit of {}", with_commas(limits::nodes));
    }

    /// Returns the mesh's index in the tree, or -1 if it has no triangles.
    Result<int> tree_mesh(int index) {
        if (index >= std::ssize(model_.meshes)) return fail("its mesh {} is missing", index);
        const auto [entry, is_new] = meshes_.try_emplace(index, -1);
        if (!is_new) return entry->second;
        if (!keep_going(progress_, static_cast<double>(meshes_.size()) / static_cast<double>(model_.meshes.size())))
            return fail("cancelled");
        HITLAB_TRY(mesh, read_mesh(model_, data_, model_.meshes[index], tree_.warnings));
        if (mesh.model.mesh.triangles.empty()) return -1;
        HITLAB_CHECK(check_triangle_count(triangles_ += mesh.model.mesh.triangles.size()));
        entry->second = static_cast<int>(tree_.meshes.size());
        tree_.meshes.push_back(std::move(mesh));
        return entry->second;
    }

    Result<> show_mesh(const tinygltf::Node& node, int added) {
        HITLAB_TRY(mesh, tree_mesh(node.mesh));
        if (mesh < 0) return {};
        const std::vector<double>& weights = node.weights.empty() ? model_.meshes[node.mesh].weights : node.weights;
        const tinygltf::Value& instancing = member(node.extensions, "EXT_mesh_gpu_instancing");
        if (instancing.IsObject())
            return add_instances(member(instancing, "attributes"), {"", added, {}, mesh, -1, weights});
        AssetNode& shown = tree_.nodes[added];
        shown.mesh = mesh;
        shown.skin = node.skin;
        shown.morph_weights = weights;
        return {};
    }

    /// Each instance becomes an unnamed child, which inherits its parent's name.
    Result<> add_instances(const tinygltf::Value& attributes, AssetNode instance) {
        std::array<Numbers, 3> lists;
        std::size_t count = 0;
        for (const auto& [name, accessor] : attributes.Get<tinygltf::Value::Object>()) {
            constexpr std::array<std::string_view, 3> names{"TRANSLATION", "ROTATION", "SCALE"};
            const auto slot = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
            HITLAB_TRY(numbers, data_.numbers(index_or_none(accessor), slot == names.size() ? 1 : slot == 1 ? 4 : 3));
            if (count > 0 && numbers.count != count)
                return fail("the attributes of its instances differ in their counts");
            count = numbers.count;
            if (slot < lists.size()) lists[slot] = std::move(numbers);
        }
        HITLAB_CHECK(make_room(count));
        const auto& [positions, rotations, scales] = lists;
        Transform& transform = instance.place.transform;
        for (std::size_t i = 0; i < count; ++i) {
            if (positions.count > 0) transform.position = positions.vec3(i);
            if (rotations.count > 0) transform.rotation = normalize(Quat(rotations.at(i, 3), rotations.vec3(i)));
            if (scales.count > 0) transform.scale = scales.vec3(i);
            tree_.nodes.push_back(instance);
        }
        return {};
    }

    /// Adds a copy of a node's meshes and of those below it, as the source of a collider.
    Result<> add_collision_nodes(const tinygltf::Node& node, int parent, const NodePlace& place) {
        HITLAB_CHECK(make_room(1));
        const auto added = static_cast<int>(tree_.nodes.size());
        tree_.nodes.push_back({.parent = parent, .place = place});
        if (node.mesh >= 0) HITLAB_CHECK(show_mesh(node, added));
        for (const int child : node.children) {
            const Result<NodePlace> child_place = place_of(model_.nodes[child]);
            if (!child_place) return fail_in(describe(child), child_place.error());
            HITLAB_CHECK(add_collision_nodes(model_.nodes[child], added, *child_place));
        }
        return {};
    }

    /// Returns the tree's nodes that have a collider's meshes. The node that the geometry names takes the place of the
    /// collider's node, so its own transform does not count.
    Result<std::vector<int>> add_geometry(const MeshGeometry& geometry, int collider) {
        tinygltf::Node lone_mesh;
        lone_mesh.mesh = geometry.mesh;
        const auto first = static_cast<int>(tree_.nodes.size());
        HITLAB_CHECK(add_collision_nodes(geometry.node < 0 ? lone_mesh : model_.nodes[geometry.node], collider, {}));
        std::vector<int> found;
        for (int node = first; node < std::ssize(tree_.nodes); ++node) {
            tree_.nodes[node].role = NodeRole::collision;
            if (tree_.nodes[node].mesh >= 0) found.push_back(node);
        }
        if (!found.empty()) return found;
        if (geometry.node < 0) return fail("mesh {}, of which its collider is made, has no triangles", geometry.mesh);
        return fail("{}, of which its collider is made, has no mesh with triangles", describe(geometry.node));
    }

    Result<std::vector<PlacedVolume>> place_volumes() {
        std::vector<PlacedVolume> volumes;
        const auto scene_end = static_cast<int>(tree_.nodes.size());
        for (int node = 0; node < scene_end; ++node) {
            const int index = tree_.nodes[node].in_file;
            if (index < 0 || index >= std::ssize(physics_.nodes)) continue;
            for (const Volume& volume : physics_.nodes[index].volumes) {
                PlacedVolume& placed = volumes.emplace_back(PlacedVolume{node, &volume});
                const auto* geometry = std::get_if<MeshGeometry>(&volume.geometry);
                if (!geometry) continue;
                Result<std::vector<int>> meshes = add_geometry(*geometry, node);
                if (!meshes) return fail_in(describe(index), meshes.error());
                placed.mesh_nodes = *std::move(meshes);
            }
        }
        return volumes;
    }

    void hide_invisible_nodes() {
        std::vector<bool> is_hidden;
        for (AssetNode& node : tree_.nodes) {
            const bool hides = node.in_file >= 0 && is_invisible(model_.nodes[node.in_file]);
            is_hidden.push_back(hides || (node.parent >= 0 && is_hidden[node.parent]));
            if (is_hidden.back() && node.role == NodeRole::visible) node.role = NodeRole::hidden;
        }
    }

    /// A joint outside the scene still moves its vertices, so it is added with its ancestors.
    Result<int> add_outside_scene(int index) {
        if (index < 0 || tree_nodes_[index] >= 0) return index < 0 ? -1 : tree_nodes_[index];
        HITLAB_TRY(parent, add_outside_scene(parents_[index]));
        return add_bare_node(index, parent);
    }

    Result<> add_skins() {
        for (const tinygltf::Skin& stated : model_.skins) {
            for (const int joint : stated.joints) {
                if (joint < std::ssize(tree_nodes_)) HITLAB_CHECK(add_outside_scene(joint));
            }
            Result<Skin> skin = read_skin(data_, stated, tree_nodes_);
            if (!skin) return fail_in(fmt::format("skin {}", tree_.skins.size()), skin.error());
            tree_.skins.push_back(*std::move(skin));
        }
        return {};
    }

    void add_clips() {
        for (std::size_t i = 0; i < model_.animations.size(); ++i) {
            const std::string name =
                model_.animations[i].name.empty() ? fmt::format("clip {}", i) : model_.animations[i].name;
            tree_.add_clip(name, read_clip(data_, model_.animations[i], tree_nodes_));
        }
    }

    TextureCache::Loader texture(int index, const std::vector<Source>& images, const std::optional<Path>& folder,
                                 TextureCache& cache) {
        if (index < 0 || index >= std::ssize(model_.textures)) return {};
        int image = model_.textures[index].source;
        if (image < 0)
            image = index_or_none(member(member(model_.textures[index].extensions, "EXT_texture_webp"), "source"));
        // An image in a format that we cannot decode is named by an extension. The texture cache warns of it.
        for (const auto& [name, extension] : model_.textures[index].extensions) {
            if (image < 0) image = index_or_none(member(extension, "source"));
        }
        if (image < 0 || image >= std::ssize(images)) return {};
        const auto& [uri, view] = images[image];
        const std::string name = fmt::format("#{}", image);
        if (view >= 0) return cache.from_bytes(name, data_.view(view).value_or(""));
        if (uri.starts_with("data:")) return cache.from_bytes(name, decode_data_uri(uri).value_or(""));
        return folder ? cache.from_file(file_named_by(*folder, uri)) : nullptr;
    }

    void add_materials(const std::vector<Source>& images, const std::optional<Path>& folder) {
        TextureCache cache(folder.value_or(""), tree_.warnings, tree_.side_files);
        for (const Source& image : images) {
            if (folder && !image.uri.starts_with("data:")) cache.note_file(file_named_by(*folder, image.uri));
        }
        for (const tinygltf::Material& material : model_.materials) {
            const BaseColor base = BaseColor::of(material);
            tree_.materials.push_back(
                {material.name, from_linear(base.factor), nullptr, texture(base.texture, images, folder, cache)});
            if (material.alphaMode == "MASK") tree_.materials.back().alpha_cutoff = material.alphaCutoff;
            if (material.alphaMode == "BLEND") tree_.materials.back().alpha_cutoff = Material::invisible;
        }
    }

    const tinygltf::Model& model_;
    const FilePhysics& physics_;
    Data& data_;
    Progress* progress_;
    AssetTree tree_;
    // Both are indexed by the file's node index.
    std::vector<int> parents_, tree_nodes_;
    /// Maps the file's mesh indices to the tree's.
    std::map<int, int> meshes_;
    std::size_t triangles_ = 0;
};

}  // namespace
}  // namespace gltf

Result<std::optional<AssetTree>> parse_gltf(std::string_view bytes, const std::optional<Path>& folder,
                                            Progress* progress) {
    const bool is_binary = bytes.starts_with("glTF");
    HITLAB_TRY(chunks, is_binary ? gltf::split_glb(bytes) : gltf::Chunks{bytes});
    if (chunks.is_version_1) return std::nullopt;
    HITLAB_TRY(text, decode_text(std::string(chunks.json)));
    if (!trim(text).starts_with('{')) return fail("not a glTF file: it starts with \"{}\"", excerpt(text));
    HITLAB_TRY(clean, gltf::clean_text(text));
    if (clean.is_version_1) return std::nullopt;

    tinygltf::Model model;
    HITLAB_CHECK(gltf::parse_model(clean, text, model));
    HITLAB_TRY(lists,
               JsonDocument::parse(fmt::format(R"({{"buffers": {}, "images": {}}})", clean.buffers, clean.images)));
    gltf::Data data(model, gltf::sources_in(lists.root()["buffers"]), chunks.binary, folder);
    const std::vector<gltf::Source> images = gltf::sources_in(lists.root()["images"]);
    HITLAB_CHECK(lists.status());
    HITLAB_TRY(physics, gltf::physics_of(model, clean));
    HITLAB_TRY(tree, gltf::TreeReader(model, physics, data, progress).read(images, folder));
    std::ranges::copy(data.files(), std::back_inserter(tree.side_files));
    return std::move(tree);
}

}  // namespace hitlab
