#include <tiny_gltf.h>

#include <assimp/Importer.hpp>

#include "core/base/random.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/stage.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/gltf_builder.hpp"

namespace hitlab::bench {
namespace {

constexpr int level_meshes = 50;

/// Writes rooms of 100 nodes. Each node has a name, a position and a rotation in floats, as from an exporter.
Path write_level(const Path& folder, int nodes, int segments) {
    test::GltfBuilder file;
    Random random(1);
    for (int mesh = 0; mesh < level_meshes; ++mesh) file.add_mesh(sphere_mesh({Vec3(0), 1 + 0.02 * mesh}, segments));
    for (int room = 0; room < nodes / 100; ++room) {
        std::vector<int> props;
        for (int i = 1; i < 100; ++i) {
            const Transform place{glm::vec3(random.in_ball(20)), glm::quat(random.rotation())};
            props.push_back(file.add_node(fmt::format("prop.{}", file.nodes.size()),
                                          static_cast<int>(random.index(level_meshes)), place));
        }
        file.add_node(fmt::format("room.{}", room), -1, {glm::vec3(random.in_ball(500))}, props);
    }
    must(write_file(folder / "level.glb", file.glb()));
    return folder / "level.glb";
}

void read_levels(const Path& folder) {
    fmt::print(
        "| Nodes | Triangles a mesh | tinygltf alone | Ready to cast | Ready to draw | Memory "
        "|\n|--:|--:|--:|--:|--:|--:|\n");
    for (const auto& [nodes, segments] : {std::pair{20'000, 32}, {2'000, 32}, {20'000, 100}}) {
        const Path path = write_level(folder, nodes, segments);
        const auto open = [&] { return must(load_target(path, {.split = true})).scene; };
        const auto parse = [&] {
            tinygltf::Model model;
            std::string messages;
            if (!tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &messages, &messages, path.string()))
                throw std::runtime_error(messages);
        };
        const auto times = race({parse, [&] { collider_world(open()); }, [&] { const Stage stage(open()); }}, 5);
        const std::size_t bytes = peak_bytes([&] { collider_world(open()); }) - peak_bytes([] {});
        fmt::print("| {} | {} | {} | {:.2f} x | {:.2f} x | {} |\n", with_commas(nodes),
                   with_commas(sphere_mesh({Vec3(0), 1}, segments).triangles.size()), format_seconds(times[0]),
                   times[1] / times[0], times[2] / times[0], format_bytes(bytes));
    }
}

template <class T>
void append_bytes(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string binary_stl_of(const Mesh& mesh) {
    std::string bytes(80, ' ');
    append_bytes(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        append_bytes(bytes, glm::vec3(0, 1, 0));
        for (const Vec3& corner : mesh.corners(i)) append_bytes(bytes, glm::vec3(corner));
        bytes.append(2, '\0');
    }
    return bytes;
}

std::string binary_ply_of(const Mesh& mesh) {
    std::string bytes = fmt::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
        "z\n"
        "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        mesh.vertices.size(), mesh.triangles.size());
    for (const Vec3& vertex : mesh.vertices) append_bytes(bytes, glm::vec3(vertex));
    for (const Triangle& triangle : mesh.triangles) append_bytes(bytes += '\3', triangle);
    return bytes;
}

void read_scans(const Path& folder) {
    fmt::print("\n| 2,000,000 triangles | hitlab | Assimp alone | Ratio |\n|---|--:|--:|--:|\n");
    const Mesh mesh = grid_mesh({1, 1, 1}, {0, 0, 100}, {100, 0, 0}, 1000);
    for (const auto& [name, write] : {std::pair{"scan.stl", &binary_stl_of}, {"scan.ply", &binary_ply_of}}) {
        const Path path = folder / name;
        must(write_file(path, write(mesh)));
        const auto through_assimp = [&] {
            if (!Assimp::Importer().ReadFile(path.string(), 0))
                throw std::runtime_error("Assimp cannot read " + path.string());
        };
        const auto times = race({[&] { must(read_model(path)); }, through_assimp}, 3);
        fmt::print("| Binary {} | {} | {} | {:.2f} |\n", extension_of(path), format_seconds(times[0]),
                   format_seconds(times[1]), times[0] / times[1]);
    }
}

}  // namespace

void reading(const Folders& folders) {
    read_levels(folders.workloads);
    read_scans(folders.workloads);
}

}  // namespace hitlab::bench
