#include "core/io/models/assimp_file.hpp"

#include <map>

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <assimp/ProgressHandler.hpp>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "core/mesh/triangulate.hpp"

namespace hitlab {
namespace {

class AssimpProgress : public Assimp::ProgressHandler {
public:
    explicit AssimpProgress(Progress* progress) : progress_(progress) {}
    bool Update(float fraction) override { return keep_going(progress_, std::max(fraction, 0.0F)); }

private:
    Progress* progress_;
};

Affine to_affine(const aiMatrix4x4& m) {
    return {Mat3(Vec3(m.a1, m.b1, m.c1), Vec3(m.a2, m.b2, m.c2), Vec3(m.a3, m.b3, m.c3)), Vec3(m.a4, m.b4, m.c4)};
}

Vec3 to_vec3(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

double metadata_number(const aiScene& scene, const char* key, double fallback) {
    if (!scene.mMetaData) return fallback;
    if (std::int32_t value = 0; scene.mMetaData->Get(key, value)) return value;
    // Through its shortest digits, so that an inch is 2.54 cm and not 2.5399999618.
    if (float value = 0; scene.mMetaData->Get(key, value))
        return parse_number(fmt::format("{}", value)).value_or(fallback);
    if (double value = 0; scene.mMetaData->Get(key, value)) return value;
    return fallback;
}

/// FBX names the file's axis that points right, up and to the front, and its unit in centimetres.
Conversion fbx_conversion(const aiScene& scene) {
    Mat3 axes(0);
    const std::array<std::string, 3> keys{"CoordAxis", "UpAxis", "FrontAxis"};
    for (int row = 0; row < 3; ++row) {
        const auto column = static_cast<int>(std::clamp(metadata_number(scene, keys[row].c_str(), row), 0.0, 2.0));
        axes[column][row] = metadata_number(scene, (keys[row] + "Sign").c_str(), 1) < 0 ? -1 : 1;
    }
    const double centimetres = metadata_number(scene, "UnitScaleFactor", 1);
    return {(centimetres > 0 ? centimetres : 1) / 100, determinant(axes) == 0 ? Mat3(1) : axes};
}

class AssimpCollector {
public:
    AssimpCollector(const aiScene& scene, Model& model) : scene_(scene), model_(model) {}

    /// `linear` is whether the file's colours are in linear light.
    void add_materials(const Path& folder, bool linear) {
        linear_ = linear;
        std::map<std::string, ImagePtr> textures;
        for (const aiMaterial* source : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
            aiColor4D color(0.8F, 0.8F, 0.8F, 1);
            source->Get(AI_MATKEY_COLOR_DIFFUSE, color);
            Material& material =
                model_.materials.emplace_back(Material{as_utf8(source->GetName().C_Str()), convert(color)});
            aiString reference;
            if (source->GetTexture(aiTextureType_DIFFUSE, 0, &reference) != AI_SUCCESS) continue;
            const auto [texture, is_new] = textures.try_emplace(reference.C_Str());
            if (is_new) texture->second = load_texture(folder, reference.C_Str());
            material.texture = texture->second;
            if (material.texture && !linear) material.color = white;
        }
    }

    /// Meshes of unnamed nodes are grouped under the nearest named node above.
    Result<> add_node(const aiNode& node, const Affine& transform, std::string name, int depth) {
        if (depth > 4 * limits::hierarchy_depth)
            return fail("nodes are nested more than {} deep", 4 * limits::hierarchy_depth);
        const std::string_view own = node.mName.C_Str();
        if (!own.empty() && !own.starts_with('<') && own.find("$AssimpFbx$") == std::string_view::npos)
            name = as_utf8(own);
        const int group = name.empty() ? -1 : static_cast<int>(model_.groups.size());
        if (node.mNumMeshes > 0 && group >= 0) model_.groups.push_back(name);
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *scene_.mMeshes[index];
            HITLAB_CHECK(add_mesh(mesh, transform));
            model_.end_run(group,
                           mesh.mMaterialIndex < model_.materials.size() ? static_cast<int>(mesh.mMaterialIndex) : -1);
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            HITLAB_CHECK(add_node(*child, transform * to_affine(child->mTransformation), name, depth + 1));
        }
        return {};
    }

    void finish() {
        if (!model_.normals.values.empty()) model_.normals.indices = model_.mesh.triangles;
        if (!model_.uvs.values.empty()) model_.uvs.indices = model_.mesh.triangles;
        if (!model_.colors.empty()) model_.colors.resize(model_.mesh.vertices.size(), white);
    }

private:
    [[nodiscard]] Color convert(const aiColor4D& color) const {
        const glm::vec3 value = max(glm::vec3(color.r, color.g, color.b), glm::vec3(0));
        return to_color({linear_ ? pow(value, glm::vec3(1 / 2.2F)) : value, 1});
    }

    ImagePtr load_texture(const Path& folder, const char* reference) {
        const aiTexture* embedded = scene_.GetEmbeddedTexture(reference);
        auto image = embedded && embedded->mHeight == 0
                         ? decode_image({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth})
                         : read_texture(folder, reference);
        if (image) return std::make_shared<Image>(*std::move(image));
        model_.warnings.push_back(embedded ? fmt::format("texture {}: {}", as_utf8(reference), image.error().message)
                                           : image.error().message);
        return nullptr;
    }

    Result<> add_mesh(const aiMesh& source, const Affine& transform) {
        Mesh& mesh = model_.mesh;
        const auto base = static_cast<std::uint32_t>(mesh.vertices.size());
        if (mesh.triangles.size() + source.mNumFaces > limits::triangles)
            return fail("more triangles than the limit of {}", with_commas(limits::triangles));
        const Mat3 normal_matrix = transpose(inverse(transform.linear));
        for (std::uint32_t i = 0; i < source.mNumVertices; ++i) {
            mesh.vertices.push_back(transform(to_vec3(source.mVertices[i])));
            if (!is_finite(mesh.vertices.back()) || max_magnitude(mesh.vertices.back()) > limits::coordinate)
                return fail("a coordinate is not a finite number, or is beyond {:g}", limits::coordinate);
            const auto set = [&](auto& values, const auto& value, const auto& fallback) {
                values.resize(base + i, fallback);
                values.push_back(value);
            };
            if (source.HasNormals()) {
                const Vec3 normal = normal_matrix * to_vec3(source.mNormals[i]);
                set(model_.normals.values, glm::vec3(is_finite(normal) ? normalize_or(normal, Vec3(0)) : Vec3(0)),
                    glm::vec3(0));
            }
            if (source.HasTextureCoords(0))
                set(model_.uvs.values, glm::vec2(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y),
                    glm::vec2(0));
            if (source.HasVertexColors(0)) set(model_.colors, convert(source.mColors[0][i]), white);
        }
        const bool mirrored = determinant(transform.linear) < 0;
        std::vector<Vec3> outline;
        std::vector<Triangle> pieces;
        for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
            outline.clear();
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                if (index >= source.mNumVertices)
                    return fail("vertex index {} out of range ({} vertices)", index, source.mNumVertices);
                outline.push_back(mesh.vertices[base + index]);
            }
            pieces.clear();
            triangulate(outline, pieces);
            for (const auto& [a, b, c] : pieces)
                mesh.triangles.push_back({base + face.mIndices[a], base + face.mIndices[mirrored ? c : b],
                                          base + face.mIndices[mirrored ? b : c]});
        }
        return {};
    }

    const aiScene& scene_;
    Model& model_;
    bool linear_ = false;
};

}  // namespace

Result<Model> read_with_assimp(const Path& path, Progress* progress) {
    const std::string extension = extension_of(path);
    const bool is_bare = extension == ".stl" || extension == ".ply";
    Assimp::Importer importer;
    importer.SetProgressHandler(new AssimpProgress(progress));  // The importer owns it.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    const aiScene* scene = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
    if (!keep_going(progress, 1)) return fail("cancelled");
    if (!scene || !scene->mRootNode) return fail("cannot read the model: {}", as_utf8(trim(importer.GetErrorString())));

    Model model;
    Affine root = to_affine(scene->mRootNode->mTransformation);
    if (extension == ".fbx") {
        // An FBX root has no transform of its own. Newer Assimp puts a conversion there, and older ones do not.
        model.declared = fbx_conversion(*scene);
        root = model.declared.affine();
    }
    AssimpCollector collector(*scene, model);
    if (!is_bare || (scene->mNumMaterials > 0 && scene->mMaterials[0]->GetTextureCount(aiTextureType_DIFFUSE) > 0)) {
        collector.add_materials(path.parent_path(), extension == ".gltf" || extension == ".glb");
    }
    HITLAB_CHECK(collector.add_node(*scene->mRootNode, root, "", 0));
    collector.finish();
    if (model.mesh.triangles.empty())
        return fail("no faces ({})", model.mesh.vertices.empty() ? "the file has no mesh" : "points or lines only");
    // STL has only face normals, which would make a smooth part look faceted.
    if (extension == ".stl") model.normals = {};
    const Aabb box = model.mesh.bounds();
    if (is_bare && max_magnitude(box.center()) > 1e4 * box.diagonal()) {
        model.warnings.emplace_back(
            "the model is far from its origin, and this format is read in single precision; OBJ keeps all digits");
    }
    return model;
}

}  // namespace hitlab
