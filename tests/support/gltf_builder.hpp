#pragma once

#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab::test {

/// Writes a GLB from pieces of JSON. Each list holds the text of its items.
struct GltfBuilder {
    std::vector<std::string> nodes, meshes, accessors, views;
    /// The nodes of its scene; by default, those that add_node() gave no parent.
    std::vector<int> tops;
    /// Further members of the root, each followed by a comma.
    std::string more;
    std::string binary;

    /// Returns the accessor's index. `T` is float or std::uint32_t.
    template <class T>
    int add_accessor(const std::vector<T>& values, std::string_view type, std::size_t width) {
        views.push_back(
            fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", binary.size(), 4 * values.size()));
        binary.append(reinterpret_cast<const char*>(values.data()), 4 * values.size());
        accessors.push_back(fmt::format(R"({{"bufferView": {}, "componentType": {}, "count": {}, "type": "{}"}})",
                                        views.size() - 1, std::is_same_v<T, float> ? 5126 : 5125, values.size() / width,
                                        type));
        return static_cast<int>(accessors.size()) - 1;
    }

    /// `attributes` are further ones, each after a comma.
    int add_mesh(const Mesh& mesh, std::string_view attributes = {}) {
        std::vector<float> points;
        for (const glm::vec3 point : mesh.vertices) points.insert(points.end(), {point.x, point.y, point.z});
        std::vector<std::uint32_t> corners;
        for (const Triangle& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
        const int positions = add_accessor(points, "VEC3", 3);
        const int indices = add_accessor(corners, "SCALAR", 1);
        meshes.push_back(fmt::format(R"({{"primitives": [{{"attributes": {{"POSITION": {}{}}}, "indices": {}}}]}})",
                                     positions, attributes, indices));
        return static_cast<int>(meshes.size()) - 1;
    }

    /// `members` are further ones, each after a comma. Children must be added first, and then leave the scene's list.
    int add_node(std::string_view name, int mesh, const Transform& place = {}, const std::vector<int>& children = {},
                 std::string_view members = {}) {
        Json::Members all{
            {"name", name}, {"translation", place.position}, {"rotation", place.rotation}, {"scale", place.scale}};
        if (mesh >= 0) all.emplace_back("mesh", mesh);
        if (!children.empty()) all.emplace_back("children", Json::array(children));
        std::string text = Json::object(all).text();
        nodes.push_back(text.insert(text.size() - 1, members));
        for (const int child : children) std::erase(tops, child);
        return tops.emplace_back(static_cast<int>(nodes.size()) - 1);
    }

    [[nodiscard]] std::string glb() const {
        std::string json = fmt::format(
            R"({{"asset": {{"version": "2.0"}}, {} "scenes": [{{"nodes": {}}}], "nodes": [{}], "meshes": [{}], "accessors": [{}], "bufferViews": [{}], "buffers": [{{"byteLength": {}}}]}})",
            more, Json::array(tops).text(), join(nodes, ","), join(meshes, ","), join(accessors, ","), join(views, ","),
            binary.size());
        json.append((4 - json.size() % 4) % 4, ' ');
        const auto word = [](std::size_t value) {
            return std::string{static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
                               static_cast<char>(value >> 24)};
        };
        const std::string chunks =
            word(json.size()) + "JSON" + json + word(binary.size()) + std::string("BIN\0", 4) + binary;
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }
};

/// A cube about the origin.
inline Mesh cube_of(double size) {
    return box_mesh(Box{Vec3(0), Vec3(size / 2)});
}

}  // namespace hitlab::test
