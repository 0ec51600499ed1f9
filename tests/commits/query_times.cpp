// Times every kind of query on one workload, for tests/bench/commits.py. It must build with the library of any release.
//
// It prints the names of its queries on one line. Then it reads names, and answers each with the seconds of one query
// and the number of hits.

#include <chrono>
#include <iostream>
#include <map>

#include "core/base/parallel.hpp"
#include "core/io/files.hpp"
#include "core/query/query.hpp"

#if __has_include("core/io/documents/scene_file.hpp")
#include "core/io/documents/ray_file.hpp"
#include "core/io/documents/scene_file.hpp"
#else
#include "core/io/ray_file.hpp"
#include "core/io/scene_file.hpp"
#endif
#if __has_include("core/query/shape_query.hpp")
#include "core/query/shape_query.hpp"
#define HITLAB_HAS_SHAPE_CASTS
#endif

namespace hitlab {
namespace {

constexpr std::size_t max_rays = 20'000;
constexpr QueryOptions two_sided{.backfaces = true};

/// Runs a query for every ray, and returns the number of hits.
using Pass = std::function<std::size_t()>;

/// `radius` is that of the swept shapes.
std::map<std::string, Pass> passes_over(const World& world, std::span<const Ray> rays, double radius) {
    const auto each = [rays](auto query) -> Pass {
        return [rays, query] {
            std::vector<Hit> hits;
            std::size_t count = 0;
            for (const Ray& ray : rays) count += static_cast<std::size_t>(query(ray, hits));
            return count;
        };
    };
    const auto first = [&](auto query) {
        return each([query](const Ray& ray, std::vector<Hit>& /*hits*/) { return query(ray).has_value(); });
    };
    const auto all = [&](auto query) {
        return each([query](const Ray& ray, std::vector<Hit>& hits) { return query(ray, hits), hits.size(); });
    };
    Aabb hit_points;
    for (const Ray& ray : rays) {
        if (const std::optional<Hit> hit = raycast(world, ray, two_sided)) hit_points.grow(hit->point);
    }
    const auto near = [middle = hit_points.center()](const Ray& ray) {
        return ray.origin + ray.direction * (dot(middle - ray.origin, ray.direction) / length_squared(ray.direction));
    };
    const World* const in = &world;
    std::map<std::string, Pass> passes{
        {"Raycast", first([=](const Ray& ray) { return raycast(*in, ray, two_sided); })},
        {"Any hit", first([=](const Ray& ray) { return any_hit(*in, ray, 0, two_sided); })},
        {"Sphere cast", first([=](const Ray& ray) { return sphere_cast(*in, ray, radius, two_sided); })},
        {"Closest point", first([=](const Ray& ray) { return closest_point(*in, near(ray)); })},
        {"RaycastAll", all([=](const Ray& ray, auto& hits) { raycast_all(*in, ray, hits, two_sided); })},
        {"SphereCastAll", all([=](const Ray& ray, auto& hits) { sphere_cast_all(*in, ray, radius, hits, two_sided); })},
        {"Overlap", all([=](const Ray& ray, auto& hits) {
             overlap_sphere(*in, {near(ray), 8 * radius}, hits);
         })},
        {"Batch", [=, hits = std::vector<std::optional<Hit>>(rays.size())]() mutable {
             with_threads(1, [&] { cast_batch(*in, rays, 0, hits, two_sided); });
             return static_cast<std::size_t>(std::ranges::count_if(hits, &std::optional<Hit>::has_value));
         }}};
#ifdef HITLAB_HAS_SHAPE_CASTS
    const QueryShape capsule = QueryShape::capsule(radius, 6 * radius), box = QueryShape::box(Vec3(2 * radius));
    passes["Capsule cast"] = first([=](const Ray& ray) { return shape_cast(*in, ray, capsule, two_sided); });
    passes["Box cast"] = first([=](const Ray& ray) { return shape_cast(*in, ray, box, two_sided); });
#endif
    return passes;
}

void answer(const std::string& workload, double radius) {
    const Scene scene = load_target(workload + ".json").value().scene;
    const World world = collider_world(scene);
    std::vector<Ray> rays = parse_rays(read_text(workload + ".csv").value()).value();
    rays.resize(std::min(rays.size(), max_rays));
    const std::map<std::string, Pass> passes = passes_over(world, rays, radius);
    for (const auto& [name, pass] : passes) std::cout << name << ',';
    std::cout << '\n';
    // Reading flushes the output.
    for (std::string name; std::getline(std::cin, name);) {
        passes.at(name)();
        const auto start = std::chrono::steady_clock::now();
        const std::size_t hits = passes.at(name)();
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        std::cout << spent.count() / static_cast<double>(rays.size()) << ' ' << hits << '\n';
    }
}

}  // namespace
}  // namespace hitlab

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    hitlab::answer(argv[1], std::stod(argv[2]));
}
