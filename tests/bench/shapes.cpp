#include "core/base/text.hpp"
#include "core/dynamics/engine.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

/// Jolt takes half a second for this many on the teapots.
constexpr std::size_t shape_cast_count = 20'000;

void shape_rows(const Folders& folders, const std::string& name, double radius) {
    const Workload workload = Workload::load(folders, name);
    const auto rays = std::span(workload.rays).first(shape_cast_count);
    const Result<const PhysicsEngine*> engine = find_physics_engine("jolt");
    const auto jolt = engine ? (*engine)->make_queries(collider_instances(workload.scene)) : nullptr;
    for (const QueryShape& shape : {QueryShape::capsule(radius, 6 * radius), QueryShape::box(Vec3(2 * radius))}) {
        std::ptrdiff_t ours = 0, theirs = 0;
        const auto we_hit = [&](const Ray& ray) {
            return shape_cast(workload.world, ray, shape, {.backfaces = true}).has_value();
        };
        const auto they_hit = [&](const Ray& ray) { return jolt && jolt->shape_cast(ray, shape).has_value(); };
        const auto turns = race_turns({[&] { ours = std::ranges::count_if(rays, we_hit); },
                                       [&] { theirs = std::ranges::count_if(rays, they_hit); }},
                                      5);
        const Sample speed = turns[1].over(turns[0]);
        fmt::print("| {} cast, {} | {} | ", shape.is_round() ? "Capsule" : "Box", name,
                   format_seconds(turns[0].median() / shape_cast_count));
        if (!jolt) {
            fmt::print("not in this build | |\n");
            continue;
        }
        check_hits("Jolt", ours, theirs, rays.size(), 0.005);
        fmt::print("{} | {} |\n", format_seconds(turns[1].median() / shape_cast_count), speed.with_range());
    }
}

}  // namespace

void shapes(const Folders& folders) {
    fmt::print("| Work | hitlab | Jolt | Times Jolt's speed |\n|---|--:|--:|--:|\n");
    shape_rows(folders, "crowd", 0.25);
    shape_rows(folders, "rocks", 0.25);
    shape_rows(folders, "teapots", 0.25);
    shape_rows(folders, "model", 0.0025);
}

}  // namespace hitlab::bench
