// Times whole commands at one input size and at ten times that, each in a process of its own.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "core/mesh/shapes.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/polygons.hpp"

namespace hitlab::bench {
namespace {

struct CommandCost {
    double seconds = infinity;
    std::size_t bytes = 0;
};

/// Returns the best CPU time of three runs, and the peak memory. A slow command runs only once.
CommandCost cost_of(const Path& folder, const std::string& arguments, int expected_code = 0) {
    const std::string command =
        fmt::format("cd '{}' && exec '{}' {} > /dev/null 2>&1", folder.string(), HITLAB_PROGRAM, arguments);
    CommandCost best;
    for (int run = 0; run < 3 && (run == 0 || best.seconds < 3); ++run) {
        // A child starts with its parent's memory, which this trims.
        peak_bytes([] {});
        const pid_t child = fork();
        if (child == 0) _exit(execl("/bin/sh", "sh", "-c", command.c_str(), nullptr));
        int status = 0;
        rusage usage{};
        if (wait4(child, &status, 0, &usage) != child || !WIFEXITED(status) || WEXITSTATUS(status) != expected_code)
            throw std::runtime_error("this failed: " + command);
        const double seconds = static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                               1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
        best = {std::min(best.seconds, seconds), static_cast<std::size_t>(usage.ru_maxrss) * 1024};
    }
    return best;
}

void write_obj(const Path& path, const Mesh& mesh, const std::vector<std::vector<std::uint32_t>>& polygons = {}) {
    std::ofstream file(path);
    for (const Vec3& v : mesh.vertices) file << fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    for (const auto& [a, b, c] : mesh.triangles) file << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    for (const std::vector<std::uint32_t>& polygon : polygons) {
        file << 'f';
        for (const std::uint32_t corner : polygon) file << ' ' << corner + 1;
        file << '\n';
    }
}

Mesh bumpy_torus(int triangles) {
    const auto cells = static_cast<int>(std::sqrt(triangles / 2.0));
    Mesh mesh = grid_mesh(Vec3(0), {1, 0, 0}, {0, 1, 0}, cells);
    for (Vec3& vertex : mesh.vertices) {
        const auto angle = [&](double share) {
            return 2 * pi * static_cast<double>(std::lround(share * cells) % cells) / cells;
        };
        const double u = angle(vertex.x);
        const double v = angle(vertex.y);
        const double tube = 0.4 + 0.04 * std::sin(9 * u) * std::sin(7 * v);
        vertex = {(1 + tube * std::cos(v)) * std::cos(u), -tube * std::sin(v), (1 + tube * std::cos(v)) * std::sin(u)};
    }
    return mesh;
}

std::vector<std::uint32_t> corners_from(std::uint32_t first, std::size_t count) {
    std::vector<std::uint32_t> corners;
    while (corners.size() < count) corners.push_back(first++);
    return corners;
}

/// Writes a prism as a modelling program does, with one polygon for each cap.
void write_prism(const Path& path, std::uint32_t sides) {
    Mesh mesh{test::large_polygons(static_cast<int>(sides))["disc"]};
    mesh.append(Mesh(mesh), {Mat3(1), {0, 0, 1}});
    std::vector polygons{corners_from(0, sides), corners_from(sides, sides)};
    std::ranges::reverse(polygons[0]);
    for (std::uint32_t i = 0; i < sides; ++i)
        polygons.push_back({i, (i + 1) % sides, (i + 1) % sides + sides, i + sides});
    write_obj(path, mesh, polygons);
}

void write_textured(const Path& folder, int textures) {
    constexpr int side = 4096;
    if (!exists(folder / "0.png")) must(write_file(folder / "0.png", png_bytes(Image::filled(side, side, white))));
    std::ofstream model(folder / "textured.obj");
    std::ofstream materials(folder / "textured.mtl");
    model << "mtllib textured.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
    for (int i = 1; i <= textures; ++i) {
        copy_file(folder / "0.png", folder / fmt::format("{}.png", i),
                  std::filesystem::copy_options::overwrite_existing);
        materials << fmt::format("newmtl m{0}\nmap_Kd {0}.png\n", i);
        model << fmt::format("usemtl m{}\nf 1/1 2/1 3/1\n", i);
    }
}

void write_repeated(const Path& path, std::string_view head, std::string_view item, std::size_t count,
                    std::string_view tail = {}) {
    std::ofstream file(path);
    file << head;
    for (std::size_t i = 0; i < count; ++i) file << item;
    file << tail;
}

void write_cubes(const Path& path, std::size_t count) {
    write_repeated(path, R"({"objects": [)", R"({"model": "cube"}, )", count - 1, R"({"model": "cube"}]})");
}

/// `prepare` writes the input for 1 or 10 times the size, and returns the command's arguments.
void growth_row(const Path& folder, std::string_view work, const std::function<std::string(int)>& prepare) {
    const CommandCost base = cost_of(folder, prepare(1));
    const CommandCost tenfold = cost_of(folder, prepare(10));
    const Vec2 ratio(tenfold.seconds / base.seconds,
                     static_cast<double>(tenfold.bytes) / static_cast<double>(base.bytes));
    fmt::print("| {} | {}, {} | {}, {} | {:.1f} | {:.1f} |\n", work, format_seconds(base.seconds),
               format_bytes(base.bytes), format_seconds(tenfold.seconds), format_bytes(tenfold.bytes), ratio.x,
               ratio.y);
    std::fflush(stdout);
}

void refusal_row(const Path& folder, std::string_view what, const char* file) {
    const CommandCost cost = cost_of(folder, fmt::format("cast {} --rays ray.csv", file), 1);
    fmt::print("| {} | {} | {} | {} |\n", what, format_bytes(file_size(folder / file)), format_seconds(cost.seconds),
               format_bytes(cost.bytes));
    remove(folder / file);
}

}  // namespace

void growth(const Folders& folders) {
    const Path folder = folders.workloads / "growth";
    create_directories(folder);
    write_repeated(folder / "ray.csv", "", "0.1,0.2,5,0,0,-1\n", 1);
    fmt::print("| Work | Base size | Ten times | Time ratio | Memory ratio |\n|---|--:|--:|--:|--:|\n");
    growth_row(folder, "A path across a bumpy torus of 50,000 triangles", [&](int times) {
        write_obj(folder / "torus.obj", bumpy_torus(50'000 * times));
        return "measure torus.obj --from 1.4,0.05,0.02 --to=-1.35,-0.1,0.3";
    });
    growth_row(folder, "`fit --kind hull` of a cylinder with 2,500 sides", [&](int times) {
        write_prism(folder / "prism.obj", 2500 * times);
        return "fit prism.obj --kind hull -o prism.collider.json";
    });
    for (const std::string shape : {"star", "flower", "comb", "spiral"}) {
        growth_row(folder, "`info` on a polygon of 10,000 corners: a " + shape, [&](int times) {
            const Mesh outline{test::large_polygons(10'000 * times)[shape]};
            write_obj(folder / "polygon.obj", outline, {corners_from(0, outline.vertices.size())});
            return "info polygon.obj";
        });
    }
    write_repeated(folder / "rays.csv", "", "0.1,0.2,5,0,0,-1\n", 16'000);
    growth_row(folder, "`cast --all`, 16,000 rays, 100 coincident objects", [&](int times) {
        write_cubes(folder / "cubes.json", std::size_t{100} * times);
        return "cast cubes.json --rays rays.csv --all";
    });
    growth_row(folder, "One ray at a model with 2 textures of 4K", [&](int times) {
        write_textured(folder, 2 * times);
        return "cast textured.obj --rays ray.csv";
    });
    must(write_file(folder / "slot.json",
                    R"({"objects": [{"model": "cube", "position": [-0.54, 0, 0], "scale": [1, 1e5, 1e5]},
                                                          {"model": "cube", "position": [0.54, 0, 0], "scale": [1, 1e5, 1e5]}]})"));
    growth_row(folder, "`throw` jammed in a slot, 500 points", [&](int times) {
        return fmt::format("throw slot.json --from 0,0,0 --velocity 1,1,1 --bounces 1000000 --points {}", 500 * times);
    });
    growth_row(folder, "`experiment angle`, 50,000 triangles", [&](int times) {
        write_obj(folder / "torus.obj", bumpy_torus(50'000 * times));
        return "experiment angle --model torus.obj";
    });

    fmt::print("\n| Refusing | File | Time | Memory |\n|---|--:|--:|--:|\n");
    write_repeated(folder / "many.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n", "f 1 2 3\n", limits::triangles + 1);
    refusal_row(folder, "One triangle too many, in an OBJ", "many.obj");
    write_cubes(folder / "many.json", limits::objects + 1);
    refusal_row(folder, "One object too many", "many.json");
}

}  // namespace hitlab::bench
