#include "core/fit/search/descent.hpp"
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

TEST(Encounters, AStretchMeetsAPartExactlyWhereItsDistanceIsNegative) {
    Random random(1);
    const std::vector<SearchPart> parts = one_part_of_each_type(random);
    const std::vector<Probe> probes = random_probes(random);
    const auto by_sampling = [](const SearchPart& part, const Probe& probe, float from, float to) {
        float least = 1;
        for (int i = 0; i <= 600; ++i)
            least = std::min(least, part.distance_to(probe.at(std::lerp(from, to, static_cast<float>(i) / 600))));
        return least;
    };
    for (const std::string& target : simd_targets()) {
        use_simd_target(target);
        search::Encounters encounters;
        encounters.find(parts, probes, nullptr, false);
        int meetings = 0;
        encounters.for_each([&](std::size_t index, std::size_t part, float free, float window) {
            const Probe& probe = probes[index];
            for (const auto& [found, from, to] :
                 {std::tuple(free, probe.start, probe.free_end), {window, probe.free_end, probe.window_end}}) {
                const float least = by_sampling(parts[part], probe, from, to);
                // For a polyhedron it is the distance at a point near the best, and so never less.
                EXPECT_GT(found, least - 1e-3F) << target;
                EXPECT_TRUE(!parts[part].is_round() || found < least + 1e-3F) << target;
                EXPECT_TRUE(least > -1e-4F || found < 0) << target;
                meetings += static_cast<int>(least < 0);
            }
        });
        EXPECT_GT(meetings, 60);
    }
    use_simd_target("");
}

TEST(Encounters, SlopesAreThoseOfTheCost) {
    Random random(2);
    const std::vector<SearchPart> parts = one_part_of_each_type(random);
    const std::vector<Probe> probes = random_probes(random);
    const search::Objective objective{.blur = 0.01F};
    for (const SearchPart& part : parts) {
        search::Encounters encounters;
        encounters.find({&part, 1}, probes, nullptr, true);
        encounters.cost(objective);
        std::vector<search::Slope> slopes(search::slope_count(part), search::Slope(0));
        encounters.add_slopes(slopes);
        double by_growing = 0;
        for (const search::Slope& slope : slopes) by_growing += slope.w;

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
