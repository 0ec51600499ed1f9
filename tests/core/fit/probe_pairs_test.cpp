#include "core/fit/search/steps.hpp"
#include "core/query/simd.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

using search::Probe;
using search::SearchPart;

std::vector<SearchPart> one_part_of_each_type(Random& random) {
    std::vector<Vec3> points(20);
    for (Vec3& point : points) point = Vec3(0.2, 0, 0) + random.in_ball(0.15);
    const std::array<Shape, 4> shapes{Sphere{{-0.2, 0, 0}, 0.1}, Capsule{{0, 0.1, 0}, {0.1, 0.3, 0.1}, 0.07},
                                      Box{{0, -0.2, 0}, {0.1, 0.05, 0.15}, mat3_cast(random.rotation())},
                                      must(Hull::around(points))};
    std::vector<SearchPart> parts;
    for (const Shape& shape : shapes) parts.push_back(must(search::to_part(shape, 32)));
    return parts;
}

/// An odd number, so that the last vector is not full.
std::vector<Probe> random_probes(Random& random) {
    std::vector<Probe> probes(251);
    for (Probe& probe : probes) {
        const Vec3 direction = random.direction();
        const auto free_end = static_cast<float>(random.uniform(0.3, 0.6));
        probe = {random.in_ball(0.3) - direction * 0.5, direction, 0, free_end, free_end + 0.04F};
        probe.kind = Probe::Kind::hit;
    }
    return probes;
}

TEST(ProbePairs, ASegmentMeetsAPartExactlyWhereItsDistanceIsNegative) {
    Random random(1);
    const std::vector<SearchPart> parts = one_part_of_each_type(random);
    const std::vector<Probe> probes = random_probes(random);
    const auto by_sampling = [](const SearchPart& part, const Probe& probe, float from, float to) {
        float smallest = 1;
        for (int i = 0; i <= 600; ++i)
            smallest = std::min(smallest, part.distance_to(probe.at(std::lerp(from, to, static_cast<float>(i) / 600))));
        return smallest;
    };
    for (const std::string& target : simd_targets()) {
        use_simd_target(target);
        search::ProbePairs probe_pairs;
        probe_pairs.find(parts, probes, nullptr, false);
        int meetings = 0;
        probe_pairs.for_each([&](std::size_t index, std::size_t part, float free, float window) {
            const Probe& probe = probes[index];
            for (const auto& [found, from, to] :
                 {std::tuple(free, probe.start, probe.free_end), {window, probe.free_end, probe.window_end}}) {
                const float smallest = by_sampling(parts[part], probe, from, to);
                // For a polyhedron it is the distance at a point near the best, and so never less.
                EXPECT_GT(found, smallest - 1e-3F) << target;
                EXPECT_TRUE(!parts[part].is_round() || found < smallest + 1e-3F) << target;
                EXPECT_TRUE(smallest > -1e-4F || found < 0) << target;
                meetings += static_cast<int>(smallest < 0);
            }
        });
        EXPECT_GT(meetings, 60);
    }
    use_simd_target("");
}

TEST(ProbePairs, GradientsMatchFiniteDifferences) {
    Random random(2);
    const std::vector<SearchPart> parts = one_part_of_each_type(random);
    const std::vector<Probe> probes = random_probes(random);
    const search::Objective objective{.smoothing = 0.01F};
    for (const SearchPart& part : parts) {
        search::ProbePairs probe_pairs;
        probe_pairs.find({&part, 1}, probes, nullptr, true);
        probe_pairs.cost(objective);
        std::vector<search::Gradient> gradients(search::gradient_count(part), search::Gradient(0));
        probe_pairs.add_gradients(gradients);
        double by_growing = 0;
        for (const search::Gradient& gradient : gradients) by_growing += gradient.w;

        const auto cost_if_grown = [&](float by) {
            SearchPart grown = part;
            grown.radius += by;
            for (float& offset : std::span(grown.planes.offset).first(grown.planes.count)) offset += by;
            return total_cost({&grown, 1}, probes, objective);
        };
        const double expected = (cost_if_grown(2e-4F) - cost_if_grown(-2e-4F)) / 4e-4;
        EXPECT_GT(std::abs(expected), 10);
        EXPECT_NEAR(by_growing, expected, 0.1 * std::abs(expected));
    }
}

}  // namespace
}  // namespace hitlab::test
