#include <tiny_obj_loader.h>
#include <tuple>

#include <fstream>

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/measure/path_search.hpp"
#include "core/mesh/shapes.hpp"
#include "core/trajectory/flight.hpp"
#include "core/trajectory/ribbon.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

void write_terrain(const Path& path, int cells) {
    const Mesh mesh = grid_mesh(Vec3(0), {0, 0, 100}, {100, 0, 0}, cells);
    std::ofstream file(path);
    for (const Vec3& v : mesh.vertices)
        file << fmt::format("v {:.6f} {:.6f} {:.6f}\n", v.x, std::sin(v.x) * std::cos(v.z), v.z);
    for (const auto& [a, b, c] : mesh.triangles) file << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
}

}  // namespace

void throwing(const Folders& folders) {
    const Workload crowd = Workload::load(folders, "crowd");
    const auto embree = embree_peer(crowd.scene);
    // Only throws inside the crowd that land near their hundredth point count, since an early landing is cheap.
    const ThrowOptions options{.points = 100};
    std::vector<std::pair<Vec3, Vec3>> throws;
    for (Random random(1); throws.size() < 500;) {
        const std::pair<Vec3, Vec3> each{random.in_ball(30), random.direction() * 12.0};
        const Flight flight = must(fly(crowd.world, each.first, each.second, options));
        if (flight.points.size() > 90 && !flight.contacts.empty()) throws.push_back(each);
    }
    const auto arcs = [&] {
        for (const auto& [from, velocity] : throws)
            make_ribbon(must(fly(crowd.world, from, velocity, options)).points, {});
    };
    const auto times = race({arcs, [&] { std::ignore = embree->cast(crowd.rays); }});
    const double arc = times[0] / static_cast<double>(throws.size());
    fmt::print(
        "| Work | hitlab | Result |\n|---|--:|---|\n| Arc of 100 points, landing and ribbon, crowd | {} | "
        "{:.0f} Embree rays |\n",
        format_seconds(arc), arc / (times[1] / static_cast<double>(crowd.rays.size())));
}

void measuring(const Folders& folders) {
    fmt::print(
        "| Model | Triangles | Median | 95th percentile | Slowest | Without the floor: median | 95th percentile | "
        "Slowest |\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (const std::string name : {"spot", "fandisk", "bunny", "koala"}) {
        const Surface surface = must(Surface::of(must(read_model(folders.data / "models" / (name + ".obj"))).mesh));
        Random random(1);
        const auto anywhere = [&] {
            const Corners corners = surface.mesh().corners(random.index(surface.mesh().triangles.size()));
            return surface.snap(mix(corners[0], mix(corners[1], corners[2], 0.4), random.uniform()));
        };
        std::array<std::vector<double>, 2> times;
        while (times[0].size() < 200) {
            const std::array ends{anywhere(), anywhere()};
            const auto both = race({[&] { must(shortest_path(surface, ends[0], ends[1])); },
                                    [&] { must(search_path(surface, ends[0], ends[1], {.patience = infinity})); }},
                                   1);
            for (const int i : {0, 1}) times[i].push_back(both[i]);
        }
        fmt::print("| {} | {} |", name, with_commas(surface.mesh().triangles.size()));
        for (std::vector<double>& some : times) {
            std::ranges::sort(some);
            for (const int rank : {100, 190, 199}) fmt::print(" {} |", format_seconds(some[rank]));
        }
        fmt::print("\n");
    }
}

void loading(const Folders& folders) {
    fmt::print(
        "| Triangles | hitlab | tinyobjloader alone | Ratio | Peak memory with the BVH |\n|--:|--:|--:|--:|--:|\n");
    for (const int cells : {316, 1000}) {
        const Path path = folders.workloads / "terrain.obj";
        write_terrain(path, cells);
        const std::size_t bytes = peak_bytes([&] { must(load_target(path)); });
        const auto times =
            race({[&] { must(read_model(path)); }, [&] { tinyobj::ObjReader().ParseFromFile(path.string()); }}, 3);
        fmt::print("| {} | {} | {} | {:.2f} | {} |\n", with_commas(std::size_t{2} * cells * cells),
                   format_seconds(times[0]), format_seconds(times[1]), times[0] / times[1], format_bytes(bytes));
    }
}

}  // namespace hitlab::bench
