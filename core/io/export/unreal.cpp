#include <assimp/scene.h>

#include <assimp/Exporter.hpp>

#include "core/base/text.hpp"
#include "core/fit/fit.hpp"
#include "core/fit/handwork.hpp"
#include "core/io/export/exporters.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::exporters {
namespace {

/// Assimp's scene owns, and deletes, all that it points to.
template <class T>
T* owned_array(const std::vector<T>& values) {
    T* array = new T[values.size()];
    std::ranges::copy(values, array);
    return array;
}

/// As one mesh with one material, since Unreal matches collision meshes to a single render mesh by its name.
aiMesh* to_assimp(const std::string& name, const Model& model) {
    std::vector<aiVector3D> points, normals, uvs;
    std::vector<aiFace> faces;
    const auto to_vector = [](const glm::vec3& v) { return aiVector3D(v.x, v.y, v.z); };
    for (std::size_t t = 0; t < model.mesh.triangles.size(); ++t) {
        aiFace& face = faces.emplace_back();
        face.mNumIndices = 3;
        face.mIndices = new unsigned[3];
        for (int corner = 0; corner < 3; ++corner) {
            const std::uint32_t normal = model.normals.index(t, corner);
            const std::uint32_t uv = model.uvs.index(t, corner);
            face.mIndices[corner] = static_cast<unsigned>(points.size());
            points.push_back(to_vector(model.mesh.corners(t)[corner]));
            normals.push_back(to_vector(normal < model.normals.values.size()
                                            ? model.normals.values[normal]
                                            : glm::vec3(normalize_or(area_normal(model.mesh.corners(t)), {0, 1, 0}))));
            uvs.push_back(uv < model.uvs.values.size()
                              ? aiVector3D(model.uvs.values[uv].x, 1 - model.uvs.values[uv].y, 0)
                              : aiVector3D());
        }
    }

    auto* mesh = new aiMesh;
    mesh->mName = name;
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;

    mesh->mNumVertices = static_cast<unsigned>(points.size());
    mesh->mVertices = owned_array(points);
    mesh->mNumFaces = static_cast<unsigned>(faces.size());
    mesh->mFaces = owned_array(faces);
    if (!model.normals.values.empty()) mesh->mNormals = owned_array(normals);
    if (!model.uvs.values.empty()) {
        mesh->mTextureCoords[0] = owned_array(uvs);
        mesh->mNumUVComponents[0] = 2;
    }
    return mesh;
}

/// Unreal's simple collision has no concave meshes.
Result<std::vector<Shape>> without_meshes(const ExportJob& job, std::vector<std::string>& notes) {
    std::vector<Shape> shapes;
    const std::vector<Shape> parts = with_volume(job.parts, true, notes);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const auto* mesh = std::get_if<MeshShape>(&parts[i]);
        if (!mesh) {
            shapes.push_back(parts[i]);
            continue;
        }
        HITLAB_TRY(hulls,
                   fit(make_collider({*mesh}), {is_convex(mesh->mesh()) ? ColliderKind::hull : ColliderKind::hulls}));
        notes.push_back(
            fmt::format("part {} is a mesh, which Unreal's simple collision cannot hold, and was converted to {}", i,
                        counted(hulls.size(), "hull")));
        shapes.insert(shapes.end(), hulls.begin(), hulls.end());
    }
    return shapes;
}

}  // namespace

Result<Exported> unreal(const ExportJob& job) {
    Exported exported;
    HITLAB_TRY(parts, without_meshes(job, exported.notes));
    // An ASCII FBX has no way to write a quote, and aiString holds only so much.
    const std::string name = as_utf8(replace_all(job.name, "\"", "'").substr(0, 900));
    if (name != job.name)
        exported.notes.push_back(fmt::format("an FBX name cannot hold a double quote, so the mesh is called {}", name));
    if (!job.model) exported.notes.emplace_back("no model was given, so the collider stands in as the render mesh");
    if (job.model && job.model->materials.size() > 1)
        exported.notes.emplace_back("the render mesh has one material slot; its materials and textures are left out");

    std::vector<aiMesh*> meshes{
        to_assimp(name, job.model ? *job.model : Model::of(std::get<MeshShape>(merged_into_mesh(parts)).mesh()))};
    constexpr std::array prefixes{"USP", "UCP", "UBX", "UCX"};
    for (std::size_t i = 0; i < parts.size(); ++i)
        meshes.push_back(to_assimp(fmt::format("{}_{}_{:02}", prefixes[parts[i].index()], name, i),
                                   Model::of(surface_mesh(parts[i], 16))));

    aiScene scene;
    scene.mNumMeshes = static_cast<unsigned>(meshes.size());
    scene.mMeshes = owned_array(meshes);
    scene.mNumMaterials = 1;
    scene.mMaterials = owned_array(std::vector{new aiMaterial});
    scene.mRootNode = new aiNode("root");
    for (unsigned i = 0; i < meshes.size(); ++i) {
        auto* node = new aiNode(meshes[i]->mName.C_Str());
        node->mNumMeshes = 1;
        node->mMeshes = owned_array(std::vector{i});
        scene.mRootNode->addChildren(1, &node);
    }
    scene.mMetaData = aiMetadata::Alloc(1);
    scene.mMetaData->Set(0, "UnitScaleFactor", 100.0);

    // Assimp's binary FBX writer makes corrupt files.
    Assimp::Exporter exporter;
    const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, "fbxa");
    if (!blob) return fail("cannot write FBX: {}", exporter.GetErrorString());
    exported.files.push_back({job.path, std::string(static_cast<const char*>(blob->data), blob->size)});
    return exported;
}

}  // namespace hitlab::exporters
