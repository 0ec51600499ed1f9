#include "core/io/models/assimp/assimp_file.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <assimp/Importer.hpp>
#include <assimp/ProgressHandler.hpp>

#include "core/asset/pose.hpp"
#include "core/asset/roles.hpp"
#include "core/base/text.hpp"
#include "core/io/models/assimp/nodes.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab {
namespace assimp {
namespace {

class ProgressRelay : public Assimp::ProgressHandler {
public:
    explicit ProgressRelay(Progress* progress) : progress_(progress) {}
    bool Update(float fraction) override { return keep_going(progress_, std::max(fraction, 0.0F)); }

private:
    Progress* progress_;
};

/// FBX declares which axes point right, up and to the front, and its unit in centimetres.
Conversion fbx_conversion(const aiMetadata* settings) {
    Mat3 axes(0);
    const std::array<std::string, 3> keys{"CoordAxis", "UpAxis", "FrontAxis"};
    for (int row = 0; row < 3; ++row) {
        const auto column = static_cast<int>(std::clamp(metadata_number(settings, keys[row]).value_or(row), 0.0, 2.0));
        axes[column][row] = metadata_number(settings, keys[row] + "Sign").value_or(1) < 0 ? -1 : 1;
    }
    const double centimetres = metadata_number(settings, "UnitScaleFactor").value_or(1);
    return {(centimetres > 0 ? centimetres : 1) / 100, determinant(axes) == 0 ? Mat3(1) : axes};
}

Color to_opaque(const aiColor4D& color) {
    return std::isfinite(color.r + color.g + color.b) ? to_color({color.r, color.g, color.b, 1}) : white;
}

/// Lists the files that Assimp opens by itself: the buffers of a glTF of version 1.
class ListingFileSystem : public Assimp::DefaultIOSystem {
public:
    explicit ListingFileSystem(std::vector<Path>& opened) : opened_(opened) {}

    Assimp::IOStream* Open(const char* file, const char* mode) override {
        Assimp::IOStream* stream = DefaultIOSystem::Open(file, mode);
        if (stream) opened_.push_back(full_path(file));
        return stream;
    }

private:
    std::vector<Path>& opened_;
};

std::vector<Material> read_materials(const aiScene& scene, TextureCache cache) {
    std::vector<Material> materials;
    for (const aiMaterial* source : std::span(scene.mMaterials, scene.mNumMaterials)) {
        aiColor4D color(0.8F, 0.8F, 0.8F, 1);
        source->Get(AI_MATKEY_COLOR_DIFFUSE, color);
        Material& material = materials.emplace_back(Material{source->GetName().C_Str(), to_opaque(color)});
        aiString reference;
        for (int type = aiTextureType_DIFFUSE; type <= aiTextureType_UNKNOWN; ++type) {
            if (source->GetTexture(static_cast<aiTextureType>(type), 0, &reference) == AI_SUCCESS)
                cache.note_file(reference.C_Str());
        }
        if (source->GetTexture(aiTextureType_DIFFUSE, 0, &reference) != AI_SUCCESS) continue;
        const aiTexture* embedded = scene.GetEmbeddedTexture(reference.C_Str());
        // If the height is 0, the width is the byte count of an encoded image.
        material.texture_on_demand =
            embedded && embedded->mHeight == 0
                ? cache.from_bytes(reference.C_Str(),
                                   {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth})
                : cache.from_file(reference.C_Str());
        if (material.has_texture()) material.color = white;
        if (aiString opacity;
            source->GetTexture(aiTextureType_OPACITY, 0, &opacity) == AI_SUCCESS && opacity == reference)
            material.alpha_cutoff = Material::invisible;
    }
    return materials;
}

Result<Model> read_piece(const aiMesh& source, std::size_t materials) {
    Model piece;
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
        HITLAB_CHECK(check_coordinate(piece.mesh.vertices.emplace_back(to_vec3(source.mVertices[i]))));
        if (source.HasNormals())
            piece.normals.values.push_back(transformed_normal(Mat3(1), to_vec3(source.mNormals[i])));
        if (source.HasTextureCoords(0))
            piece.uvs.values.emplace_back(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y);
        if (source.HasVertexColors(0)) piece.colors.push_back(to_opaque(source.mColors[0][i]));
    }
    PolygonTriangulator triangulator;
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        HITLAB_TRY(pieces, triangulator.cut(piece.mesh.vertices, {face.mIndices, face.mNumIndices}));
        for (const auto& [a, b, c] : pieces)
            piece.mesh.triangles.push_back({face.mIndices[a], face.mIndices[b], face.mIndices[c]});
    }
    if (source.HasNormals()) piece.normals.indices = piece.mesh.triangles;
    if (source.HasTextureCoords(0)) piece.uvs.indices = piece.mesh.triangles;
    piece.end_run(-1, source.mMaterialIndex < materials ? static_cast<int>(source.mMaterialIndex) : -1);
    return piece;
}

class SceneConverter {
public:
    SceneConverter(const aiScene& scene, const FileFacts& facts, std::span<const SourceNode> nodes, AssetTree& tree)
        : scene_(scene), facts_(facts), nodes_(nodes), tree_(tree) {}

    Result<> add_nodes() {
        for (const SourceNode& node : nodes_) {
            const std::string name = node.last().mName.C_Str();
            by_name_.try_emplace(name, tree_.nodes.size());
            const bool is_made_up = name.starts_with("$ColladaAutoName$");
            tree_.nodes.push_back({is_made_up ? "" : name, node.parent, NodePlace::of(node.own)});
        }
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (nodes_[i].last().mNumMeshes > 0) HITLAB_CHECK(show_mesh(nodes_[i], tree_.nodes[i]));
        }
        return {};
    }

private:
    /// One of our meshes. Assimp splits it by material.
    struct Merged {
        Affine geometric;
        int mesh = -1, skin = -1;
    };

    Result<> show_mesh(const SourceNode& source, AssetNode& node) {
        const aiNode& holder = source.last();
        std::vector<Merged>& versions = merged_[{holder.mMeshes, holder.mMeshes + holder.mNumMeshes}];
        auto found = std::ranges::find(versions, source.geometric, &Merged::geometric);
        if (found == versions.end()) {
            HITLAB_TRY(merged, merge(source, node.name));
            found = versions.insert(found, merged);
        }
        node.mesh = found->mesh;
        node.skin = found->skin;
        return {};
    }

    Result<Merged> merge(const SourceNode& node, const std::string& name) {
        Merged merged{node.geometric};
        AssetMesh mesh;
        Skin skin;
        for (const unsigned index : std::span(node.last().mMeshes, node.last().mNumMeshes)) {
            const aiMesh& source = *scene_.mMeshes[index];
            HITLAB_CHECK(check_triangle_count(triangles_ += source.mNumFaces));
            HITLAB_TRY(piece, read_piece(source, tree_.materials.size()));
            if (piece.mesh.triangles.empty()) continue;
            piece.transform(node.geometric);
            HITLAB_CHECK(add_bones(source, name, node.geometric, skin, mesh));
            mesh.name = source.mName.C_Str();
            mesh.model.append(piece, -1);
        }
        if (mesh.model.mesh.triangles.empty()) return merged;
        merged.mesh = static_cast<int>(tree_.meshes.size());
        tree_.meshes.push_back(std::move(mesh));
        if (skin.bones.empty()) return merged;
        if (facts_.binds_in_parent && determinant(node.own.linear) != 0) {
            for (Skin::Bone& bone : skin.bones) bone.from_mesh = bone.from_mesh * node.own.inverse() * node.world;
        }
        merged.skin = static_cast<int>(tree_.skins.size());
        tree_.skins.push_back(std::move(skin));
        return merged;
    }

    Result<> add_bones(const aiMesh& source, const std::string& node, const Affine& geometric, Skin& skin,
                       AssetMesh& mesh) const {
        const auto base = static_cast<std::uint32_t>(mesh.model.mesh.vertices.size());
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const std::string name = bone->mName.C_Str();
            const auto found = by_name_.find(name);
            if (found == by_name_.end()) return fail("the joint \"{}\" of a skin is missing", excerpt(name));
            const auto slot = static_cast<std::uint32_t>(
                std::ranges::find(skin.bones, found->second, &Skin::Bone::node) - skin.bones.begin());
            if (slot == skin.bones.size()) {
                const auto stated = facts_.bind_matrices.find({node, name});
                const bool is_stated = stated != facts_.bind_matrices.end() && stated->second;
                skin.bones.push_back({found->second, is_stated ? *stated->second
                                                               : to_affine(bone->mOffsetMatrix) * geometric.inverse()});
            }
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mWeight != 0) mesh.influences.push_back({base + weight.mVertexId, slot, weight.mWeight});
            }
        }
        return {};
    }

    const aiScene& scene_;
    const FileFacts& facts_;
    std::span<const SourceNode> nodes_;
    AssetTree& tree_;
    std::map<std::string, int> by_name_;
    /// Keyed by Assimp's mesh indices. Nodes with equal keys share a mesh, unless their geometric transforms differ.
    std::map<std::vector<unsigned>, std::vector<Merged>> merged_;
    std::size_t triangles_ = 0;
};

/// Assimp's validation is off for FBX and DAE, as it refuses valid files, such as one with two cameras of the same
/// name. We check the indices that we follow.
Result<const aiScene*> import_scene(Assimp::Importer& importer, AssimpFormat format, std::string_view bytes,
                                    const Path& path) {
    const auto read = [&] {
        // A glTF refers to other files, so Assimp needs its path.
        if (format == AssimpFormat::gltf_1) return importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
        return importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format == AssimpFormat::fbx ? "fbx" : "dae");
    };
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    const aiScene* scene = read();
    if (!scene || !scene->mRootNode) return fail("cannot read the model: {}", trim(importer.GetErrorString()));
    return scene;
}

/// Floats are too coarse for a mesh that is far from its own origin, and for one whose node is far from the file's.
void warn_of_floats(AssetTree& tree) {
    std::vector<Aabb> boxes;
    for (const AssetMesh& mesh : tree.meshes) boxes.push_back(Aabb::of(mesh.model.mesh.vertices));
    const std::vector<Affine> world = world_transforms(tree, TreePose::at_rest(tree));
    Aabb whole;
    Vec3 reach(0);
    for (std::size_t i = 0; i < world.size(); ++i) {
        if (tree.nodes[i].mesh < 0) continue;
        const Aabb& box = boxes[tree.nodes[i].mesh];
        whole.grow(box.transformed(world[i]));
        reach = max(reach, max(absolute(world[i].linear * box.center()), absolute(world[i](box.center()))));
    }
    warn_of_lost_digits(Aabb::around(reach, whole.size() / 2.0), 1e-5, "this format is read", tree.warnings);
}

/// Assimp ignores a type that it does not know. Debian's aborts at a custom property of the first two types, and leaks
/// memory on some blend shapes, which we read ourselves.
void hide_fbx_types(std::string& fbx) {
    for (const std::string type : {"KTime", "ColorAndAlpha", "BlendShape"}) {
        const std::string start =
            fbx.starts_with(binary_fbx) ? static_cast<char>(type.size()) + std::string(3, '\0') : "\"";
        const std::string stored = start + type + (start == "\"" ? start : "");
        for (std::size_t at = 0; (at = fbx.find(stored, at)) != std::string::npos;) fbx[at + start.size()] = '_';
    }
}

}  // namespace
}  // namespace assimp

Result<AssetTree> parse_with_assimp(AssimpFormat format, std::string bytes, const Path& path, Progress* progress) {
    const bool is_fbx = format == AssimpFormat::fbx;
    const bool is_dae = format == AssimpFormat::dae;
    if (is_dae || (is_fbx && !bytes.starts_with("Kaydara"))) {
        HITLAB_TRY(text, transcode_text(std::move(bytes)));
        bytes = std::move(text);
    }
    HITLAB_TRY(facts, is_fbx ? assimp::fbx_facts(bytes) : is_dae ? assimp::dae_facts(bytes) : assimp::FileFacts());
    if (is_fbx) assimp::hide_fbx_types(bytes);

    AssetTree tree;
    Assimp::Importer importer;
    importer.SetProgressHandler(new assimp::ProgressRelay(progress));  // The importer owns it.
    if (!is_fbx && !is_dae)
        importer.SetIOHandler(new assimp::ListingFileSystem(tree.side_files));  // The importer owns it.
    const Result<const aiScene*> imported = assimp::import_scene(importer, format, bytes, path);
    if (!keep_going(progress, 1)) return fail("cancelled");
    HITLAB_CHECK(imported);
    std::string().swap(bytes);
    const aiScene& scene = **imported;

    // Assimp's own conversion is in the root's transform, which we leave out.
    tree.declared = is_fbx ? assimp::fbx_conversion(scene.mMetaData) : facts.declared.value_or(Conversion());
    tree.materials = assimp::read_materials(scene, TextureCache(path.parent_path(), tree.warnings, tree.side_files));
    const std::vector<assimp::SourceNode> nodes = assimp::source_nodes(scene, !is_fbx && !is_dae);
    HITLAB_CHECK(assimp::SceneConverter(scene, facts, nodes, tree).add_nodes());
    if (tree.meshes.empty() && scene.mNumMeshes > 0) return fail("no faces (points or lines only)");
    HITLAB_CHECK(check(tree));
    if (facts.animate) HITLAB_CHECK(facts.animate(tree));
    if (tree.meshes.empty()) {
        if (tree.clips.empty()) return fail("no faces (the file has no mesh)");
        return tree;
    }
    apply_naming_conventions(tree);
    assimp::warn_of_floats(tree);
    return tree;
}

}  // namespace hitlab
