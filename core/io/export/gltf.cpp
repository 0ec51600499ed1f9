#include <bit>

#include "core/io/export/exporters.hpp"
#include "core/io/json.hpp"

namespace hitlab::exporters {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's buffers are copied from memory as they are");

template <class T>
std::string bytes_of(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < 3; ++i)
            group = group << 8 | (at + i < bytes.size() ? static_cast<unsigned char>(bytes[at + i]) : 0);
        for (std::size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

class GltfWriter {
public:
    void add_part(const Shape& part, std::size_t index) {
        const auto implicit = [&](const char* type, const Json::Members& parameters) {
            shapes_.push_back(Json::object({{"type", type}, {type, Json::object(parameters)}}));
            return Json::object({{"shape", shapes_.size() - 1}});
        };
        const Json geometry =
            std::visit(Overloaded{[&](const Sphere& sphere) {
                                      return implicit("sphere", {{"radius", sphere.radius}});
                                  },
                                  [&](const Capsule& capsule) {
                                      return implicit("capsule", {{"height", distance(capsule.a, capsule.b)},
                                                                  {"radiusTop", capsule.radius},
                                                                  {"radiusBottom", capsule.radius}});
                                  },
                                  [&](const Box& box) {
                                      return implicit("box", {{"size", box.half * 2.0}});
                                  },
                                  [&](const auto& faceted) {
                                      const Mesh& mesh = faceted.mesh();
                                      const std::vector<glm::vec3> points(mesh.vertices.begin(), mesh.vertices.end());
                                      return Json::object(
                                          {{"mesh", add_mesh({{"POSITION", add_vectors(points)}},
                                                             {mesh.triangles[0].data(), 3 * mesh.triangles.size()})},
                                           {"convexHull", std::holds_alternative<Hull>(part)}});
                                  }},
                       part);
        const Transform pose = pose_of(part);
        const Json physics = Json::object({{"collider", Json::object({{"geometry", geometry}})}});
        nodes_.push_back(Json::object({{"name", part_name(part, index)},
                                       {"translation", pose.position},
                                       {"rotation", pose.rotation},
                                       {"extensions", Json::object({{"KHR_physics_rigid_bodies", physics}})}}));
    }

    void add_model(const Model& model) {
        const RenderMeshPtr mesh = make_render_mesh(model, "model");
        std::vector<glm::vec3> points, normals, colors;
        for (const MeshVertex& vertex : mesh->vertices) {
            points.emplace_back(Vec3(vertex.position) + mesh->bounds.center);
            normals.push_back(normalize(glm::vec3(vertex.normal)));
            colors.push_back(pow(glm::vec3(to_unit(vertex.color)), glm::vec3(2.2F)));
        }
        nodes_.push_back(Json::object({{"name", "model"},
                                       {"mesh", add_mesh({{"POSITION", add_vectors(points)},
                                                          {"NORMAL", add_vectors(normals)},
                                                          {"COLOR_0", add_vectors(colors)}},
                                                         mesh->indices)}}));
    }

    [[nodiscard]] std::string file(const std::string& name, bool binary) const {
        std::vector<std::size_t> children;
        for (std::size_t i = 1; i <= nodes_.size(); ++i) children.push_back(i);
        std::vector<Json> nodes{Json::object({{"name", name}, {"children", Json::array(children)}})};
        nodes.insert(nodes.end(), nodes_.begin(), nodes_.end());
        Json::Members members{
            {"asset", Json::object({{"version", "2.0"}, {"generator", "hitlab"}})},
            {"extensionsUsed", Json::array(std::array{"KHR_implicit_shapes", "KHR_physics_rigid_bodies"})},
            {"scene", 0},
            {"scenes", Json::array(std::array{Json::object({{"nodes", Json::array(std::array{0})}})})},
            {"nodes", Json::list(nodes)}};
        if (!shapes_.empty())
            members.emplace_back(
                "extensions", Json::object({{"KHR_implicit_shapes", Json::object({{"shapes", Json::list(shapes_)}})}}));
        if (!buffer_.empty()) {
            Json::Members buffer{{"byteLength", buffer_.size()}};
            if (!binary) buffer.emplace_back("uri", "data:application/octet-stream;base64," + base64(buffer_));
            members.insert(members.end(), {{"meshes", Json::list(meshes_)},
                                           {"accessors", Json::list(accessors_)},
                                           {"bufferViews", Json::list(views_)},
                                           {"buffers", Json::list({Json::object(buffer)})}});
        }
        std::string text = Json::document(members).text() + "\n";
        if (!binary) return text;

        const auto word = [](std::size_t value) {
            return bytes_of<std::uint32_t>(std::array{static_cast<std::uint32_t>(value)});
        };
        text.append((4 - text.size() % 4) % 4, ' ');
        const std::string chunks = word(text.size()) + "JSON" + text +
                                   (buffer_.empty() ? "" : word(buffer_.size()) + std::string("BIN\0", 4) + buffer_);
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }

private:
    std::size_t add_accessor(const std::string& bytes, int target, Json::Members members) {
        members.emplace_back("bufferView", views_.size());
        accessors_.push_back(Json::object(members));
        views_.push_back(Json::object(
            {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}, {"target", target}}));
        buffer_ += bytes;
        return accessors_.size() - 1;
    }

    std::size_t add_vectors(std::span<const glm::vec3> vectors) {
        constexpr int array_buffer = 34962, float_type = 5126;
        Aabb box;
        for (const glm::vec3& vector : vectors) box.grow(Vec3(vector));
        return add_accessor(bytes_of(vectors), array_buffer,
                            {{"componentType", float_type},
                             {"type", "VEC3"},
                             {"count", vectors.size()},
                             {"min", box.min},
                             {"max", box.max}});
    }

    std::size_t add_mesh(const Json::Members& attributes, std::span<const std::uint32_t> indices) {
        constexpr int element_buffer = 34963, unsigned_type = 5125;
        const std::size_t accessor =
            add_accessor(bytes_of(indices), element_buffer,
                         {{"componentType", unsigned_type}, {"type", "SCALAR"}, {"count", indices.size()}});
        meshes_.push_back(
            Json::object({{"primitives", Json::array(std::array{Json::object(
                                             {{"attributes", Json::object(attributes)}, {"indices", accessor}})})}}));
        return meshes_.size() - 1;
    }

    std::vector<Json> nodes_, shapes_, meshes_, accessors_, views_;
    std::string buffer_;
};

}  // namespace

Result<Exported> gltf(const ExportJob& job) {
    Exported exported;
    const std::vector<Shape> parts = with_volume(job.parts, false, exported.notes);
    GltfWriter writer;
    for (std::size_t i = 0; i < parts.size(); ++i) writer.add_part(parts[i], i);
    if (job.model) {
        writer.add_model(*job.model);
        if (std::ranges::any_of(job.model->materials,
                                [](const Material& material) { return material.texture != nullptr; }))
            exported.notes.emplace_back("the model's textures are left out");
    }
    exported.files.push_back({job.path, writer.file(job.name, extension_of(job.path) == ".glb")});
    return exported;
}

}  // namespace hitlab::exporters
