#include "core/io/engines/gltf/meshes.hpp"

#include <tuple>

#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/image_file.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/mesh/model.hpp"

namespace hitlab::writers {
namespace {

// glTF uses OpenGL's constants.
constexpr int gltf_vertex_buffer = 34962, gltf_index_buffer = 34963, gltf_float = 5126, gltf_unsigned = 5125,
              gltf_unsigned_short = 5123;

glm::vec3 linear_light(Color color) {
    return pow(glm::vec3(to_unit(color)), glm::vec3(2.2F));
}

std::string uri_of(std::string_view file_name) {
    std::string uri;
    for (const unsigned char c : file_name) {
        const bool is_plain = c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.');
        uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    }
    return uri;
}

std::size_t index_once(const Json& item, std::vector<Json>& list, std::map<std::string, std::size_t>& indices) {
    const auto [found, is_new] = indices.try_emplace(item.text(), list.size());
    if (is_new) list.push_back(item);
    return found->second;
}

}  // namespace

std::size_t GltfMeshes::add_model(const ExportModel& model, Color tint) {
    std::vector<Section>& sections = sections_[model.model.get()];
    if (sections.empty()) sections = add_sections(*model.model, model.model->materials, nullptr);
    return add_mesh(mesh_name(model.name), sections, tint);
}

std::size_t GltfMeshes::add_animated(const AssetMesh& mesh, std::span<const Material> materials,
                                     std::optional<std::uint32_t> fallback_bone) {
    Deformation deformation{mesh.morphs};
    if (fallback_bone) deformation.influences.resize(mesh.model.mesh.vertices.size());
    for (const Influence& influence : mesh.influences) {
        if (fallback_bone && influence.weight > 0) deformation.influences[influence.vertex].push_back(influence);
    }
    for (std::vector<Influence>& of_vertex : deformation.influences) {
        if (of_vertex.empty()) of_vertex.push_back({0, fallback_bone.value_or(0), 1});
    }
    return add_mesh(mesh.name, add_sections(mesh.model, materials, &deformation), white);
}

std::size_t GltfMeshes::add_mesh(const std::string& name, std::span<const Section> sections, Color tint) {
    std::vector<Json> primitives;
    for (const Section& section : sections) {
        Json::Members members = section.members;
        members.emplace_back("material", add_material(section, tint));
        primitives.push_back(Json::object(members));
    }
    return index_once(Json::object({{"name", name}, {"primitives", Json::array(primitives)}}), meshes_, mesh_indices_);
}

std::size_t GltfMeshes::add_collision_mesh(const Mesh& mesh, const std::string& name) {
    const Json attributes = Json::object({{"POSITION", add_positions({mesh.vertices.begin(), mesh.vertices.end()})}});
    const Json primitive =
        Json::object({{"attributes", attributes}, {"indices", add_indices(array_bytes(mesh.triangles))}});
    meshes_.push_back(Json::object({{"name", name}, {"primitives", Json::array(std::array{primitive})}}));
    return meshes_.size() - 1;
}

std::vector<GltfMeshes::Section> GltfMeshes::add_sections(const Model& model, std::span<const Material> materials,
                                                          const Deformation* deformation) {
    std::map<int, std::vector<std::uint32_t>> corners_by_material;
    for (const TriangleRun& run : model.runs) {
        std::vector<std::uint32_t>& corners = corners_by_material[run.material];
        for (std::uint32_t i = 0; i < 3 * run.count; ++i) corners.push_back(3 * run.first + i);
    }
    const std::vector<glm::vec3> normals = corner_normals(model);
    std::vector<Section> sections;
    for (const auto& [index, corners] : corners_by_material) {
        const Material material = index < 0 ? Material{"plain"} : materials[index];
        // In hitlab vertex colours replace the material's colour, but glTF would multiply the two.
        Section section{add_corners(model, normals, corners, deformation), material.name,
                        model.colors.empty() ? material.color : white};
        if (const ImagePtr image = model.uvs.values.empty() ? nullptr : material.load_texture())
            section.texture = add_texture(image);
        sections.push_back(std::move(section));
    }
    return sections;
}

Json::Members GltfMeshes::add_corners(const Model& model, std::span<const glm::vec3> normals,
                                      std::span<const std::uint32_t> corners, const Deformation* deformation) {
    std::vector<glm::vec3> points, used_normals, colors;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices, sources;
    // Corners that agree in everything share a vertex.
    std::map<std::tuple<std::uint32_t, std::uint32_t, float, float, float>, std::uint32_t> vertices;
    for (const std::uint32_t corner : corners) {
        const std::uint32_t vertex = vertex_at(model.mesh, corner);
        const std::uint32_t uv = model.uvs.index(corner / 3, static_cast<int>(corner % 3));
        const glm::vec3& normal = normals[corner];
        const auto [found, is_new] =
            vertices.try_emplace({vertex, uv, normal.x, normal.y, normal.z}, static_cast<std::uint32_t>(points.size()));
        indices.push_back(found->second);
        if (!is_new) continue;
        points.emplace_back(model.mesh.vertices[vertex]);
        sources.push_back(vertex);
        used_normals.push_back(normal);
        uvs.push_back(uv < model.uvs.values.size() ? model.uvs.values[uv] : glm::vec2(0));
        if (!model.colors.empty()) colors.push_back(linear_light(model.colors[vertex]));
    }
    Json::Members attributes{{"POSITION", add_positions(points)}, {"NORMAL", add_vectors(used_normals)}};
    if (!model.uvs.values.empty()) attributes.emplace_back("TEXCOORD_0", add_vectors(uvs));
    if (!colors.empty()) attributes.emplace_back("COLOR_0", add_vectors(colors));
    if (deformation && !deformation->influences.empty()) add_weights(*deformation, sources, attributes);
    Json::Members members{{"attributes", Json::object(attributes)}, {"indices", add_indices(array_bytes(indices))}};
    if (deformation && !deformation->morphs.empty()) members.emplace_back("targets", add_morphs(*deformation, sources));
    return members;
}

void GltfMeshes::add_weights(const Deformation& deformation, std::span<const std::uint32_t> sources,
                             Json::Members& attributes) {
    std::size_t max_influences = 0;
    for (const std::uint32_t source : sources)
        max_influences = std::max(max_influences, deformation.influences[source].size());
    for (std::size_t first = 0; first < max_influences; first += 4) {
        std::vector<glm::u16vec4> joints(sources.size(), glm::u16vec4(0));
        std::vector<glm::vec4> weights(sources.size(), glm::vec4(0));
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const std::vector<Influence>& all = deformation.influences[sources[i]];
            double total = 0;
            for (const Influence& influence : all) total += influence.weight;
            for (int slot = 0; slot < 4 && first + slot < all.size(); ++slot) {
                joints[i][slot] = static_cast<std::uint16_t>(all[first + slot].bone);
                weights[i][slot] = static_cast<float>(all[first + slot].weight / total);
            }
        }
        attributes.emplace_back(fmt::format("JOINTS_{}", first / 4), add_vectors(joints));
        attributes.emplace_back(fmt::format("WEIGHTS_{}", first / 4), add_vectors(weights));
    }
}

Json GltfMeshes::add_morphs(const Deformation& deformation, std::span<const std::uint32_t> sources) {
    std::vector<Json> targets;
    for (const MorphTarget& morph : deformation.morphs) {
        std::vector<glm::vec3> offsets;
        for (const std::uint32_t source : sources) offsets.push_back(morph.offsets[source]);
        targets.push_back(Json::object({{"POSITION", add_positions(offsets)}}));
    }
    return Json::array(targets);
}

std::size_t GltfMeshes::add_floats(const std::vector<float>& values, std::size_t width, Json::Members more) {
    assert(width > 0 && values.size() % width == 0);
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    more.insert(more.begin(), {{"bufferView", add_view(array_bytes(values), {})},
                               {"componentType", gltf_float},
                               {"type", type},
                               {"count", values.size() / width}});
    accessors_.push_back(Json::object(more));
    return accessors_.size() - 1;
}

std::size_t GltfMeshes::add_material(const Section& section, Color tint) {
    const Vec3 color(linear_light(section.color) * linear_light(tint));
    Json::Members surface{{"baseColorFactor", Json::array(std::array{color.r, color.g, color.b, 1.0})},
                          {"metallicFactor", 0}};
    if (section.texture) surface.emplace_back("baseColorTexture", Json::object({{"index", *section.texture}}));
    return index_once(Json::object({{"name", section.name}, {"pbrMetallicRoughness", Json::object(surface)}}),
                      materials_, material_indices_);
}

std::size_t GltfMeshes::add_texture(const ImagePtr& image) {
    const auto [found, is_new] = texture_indices_.try_emplace(image, textures_.size());
    if (!is_new) return found->second;
    textures_.push_back(Json::object({{"source", images_.size()}}));
    if (side_files_) {
        images_.push_back(Json::object({{"uri", uri_of(side_files_->add_texture(image))}}));
    } else {
        images_.push_back(Json::object({{"bufferView", add_view(png_bytes(*image), {})}, {"mimeType", "image/png"}}));
    }
    return found->second;
}

std::size_t GltfMeshes::add_view(std::string_view bytes, std::optional<int> target) {
    Json::Members members{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (target) members.emplace_back("target", *target);
    views_.push_back(Json::object(members));
    buffer_ += bytes;
    buffer_.append((4 - buffer_.size() % 4) % 4, '\0');
    return views_.size() - 1;
}

template <class Vector>
std::size_t GltfMeshes::add_vectors(const std::vector<Vector>& vectors, Json::Members more) {
    more.insert(more.begin(),
                {{"bufferView", add_view(array_bytes(vectors), gltf_vertex_buffer)},
                 {"componentType", std::is_integral_v<typename Vector::value_type> ? gltf_unsigned_short : gltf_float},
                 {"type", fmt::format("VEC{}", Vector::length())},
                 {"count", vectors.size()}});
    accessors_.push_back(Json::object(more));
    return accessors_.size() - 1;
}

std::size_t GltfMeshes::add_positions(const std::vector<glm::vec3>& points) {
    Aabb box;
    for (const glm::vec3& point : points) box.grow(Vec3(point));
    return add_vectors(points, {{"min", box.min}, {"max", box.max}});
}

std::size_t GltfMeshes::add_indices(std::string_view bytes) {
    accessors_.push_back(Json::object({{"bufferView", add_view(bytes, gltf_index_buffer)},
                                       {"componentType", gltf_unsigned},
                                       {"type", "SCALAR"},
                                       {"count", bytes.size() / sizeof(std::uint32_t)}}));
    return accessors_.size() - 1;
}

std::string GltfMeshes::file(const std::vector<Json>& nodes, std::span<const std::size_t> roots,
                             const Json::Members& more, bool binary) const {
    Json::Members members{{"asset", Json::object({{"version", "2.0"}, {"generator", "hitlab"}})},
                          {"scene", 0},
                          {"scenes", Json::array(std::array{Json::object({{"nodes", Json::array(roots)}})})},
                          {"nodes", Json::list(nodes)}};
    members.insert(members.end(), more.begin(), more.end());
    // glTF forbids empty arrays.
    for (const auto& [key, list] : {std::pair{"meshes", &meshes_},
                                    {"materials", &materials_},
                                    {"textures", &textures_},
                                    {"images", &images_},
                                    {"accessors", &accessors_},
                                    {"bufferViews", &views_}}) {
        if (!list->empty()) members.emplace_back(key, Json::list(*list));
    }
    if (!buffer_.empty()) {
        Json::Members buffer{{"byteLength", buffer_.size()}};
        if (!binary) buffer.emplace_back("uri", data_uri("application/octet-stream", buffer_));
        members.emplace_back("buffers", Json::list({Json::object(buffer)}));
    }
    std::string text = Json::document(members).text() + "\n";
    return binary ? glb_bytes(std::move(text), buffer_) : text;
}

}  // namespace hitlab::writers
