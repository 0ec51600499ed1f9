#include "core/walk/sight.hpp"

#include "core/query/brute_force.hpp"
#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

StandingRoom room_in(const World& world, const Vec3& from, const PlayerCapsule& player = {}) {
    const CharacterController controller(world, player);
    return must(StandingRoom::from(controller, must(controller.drop_at(from, Blocks::name_of)), Reach::everywhere));
}

SightMap sight_in(const Blocks& level, const Vec3& from, const SightOptions& options = {}) {
    const World colliders = level.colliders();
    return sight_from(colliders, level.surfaces(), room_in(colliders, level.place(from)), level.place(from), options);
}

bool is_open_by_brute_force(const World& world, const Vec3& from, const Vec3& to) {
    std::vector<ObjectId> hits;
    hit_by_brute_force(world, Ray::between(from, to), {}, hits);
    return hits.empty();
}

TEST(Sight, EqualsBruteForce) {
    std::array<int, 4> counts{};
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        Blocks level(static_cast<Make>(seed % 3), random.uniform(0, 3));
        level.add_floor();
        for (int i = 0; i < 6; ++i) {
            const Box seen{random.in_box({{-4, 0, -4}, {4, 1, 1}}), random.in_box({Vec3(0.1), {0.9, 1.6, 0.4}})};
            const Box solid{seen.center + random.in_ball(0.5), seen.half * random.uniform(0.5, 1.5)};
            level.add(i == 0 ? std::nullopt : std::optional(seen), i == 1 ? std::nullopt : std::optional(solid));
        }
        const World colliders = level.colliders(), surfaces = level.surfaces();
        const Vec3 feet = level.place(Vec3(0.3, 0, 3.3));
        const StandingRoom room = room_in(colliders, feet);
        const SightOptions options{static_cast<Posture>(seed / 3), static_cast<Posture>(seed % 2)};
        const SightMap map = sight_from(colliders, surfaces, room, feet, options);
        EXPECT_NEAR(map.eyes.y - feet.y, (seed < 3 ? 1.8 : 1.08) - 0.18, 1e-9);

        std::size_t seen_spots = 0, hit_spots = 0, odd_spots = 0;
        for (std::size_t spot = 0; spot < room.spots().size(); ++spot) {
            const auto points = body_points(in_posture({}, options.other), room.spots()[spot].feet, map.eyes);
            bool seen = false, hit = false, both = false;
            for (std::size_t i = 0; i < points.size() && (i != first_body_points || (!both && (seen || hit))); ++i) {
                const bool is_seen = is_open_by_brute_force(surfaces, map.eyes, points[i]);
                const bool is_hit = is_open_by_brute_force(colliders, map.eyes, points[i]);
                seen |= is_seen;
                hit |= is_hit;
                both |= is_seen && is_hit;
            }
            const Cover expected = both ? Cover::none : seen ? Cover::invisible : hit ? Cover::false_one : Cover::full;
            ASSERT_EQ(map.cover[spot], expected) << "seed " << seed << ", spot " << spot;
            ++counts[static_cast<std::size_t>(expected)];
            seen_spots += static_cast<std::size_t>(seen);
            hit_spots += static_cast<std::size_t>(hit);
            odd_spots += static_cast<std::size_t>(!both && (seen || hit));
        }
        EXPECT_EQ(map.seen, room.area_of(seen_spots));
        EXPECT_EQ(map.hit, room.area_of(hit_spots));
        double found = 0;
        for (const CoverFinding& finding : map.findings) {
            found += finding.area;
            const bool is_false = finding.kind == Cover::false_one;
            EXPECT_EQ(is_open_by_brute_force(colliders, finding.shot.origin, finding.shot.at(1)), is_false);
            EXPECT_EQ(must(raycast(is_false ? surfaces : colliders, finding.shot)).object, finding.objects[0]);
        }
        EXPECT_NEAR(found, room.area_of(odd_spots), 1e-9);
    }
    EXPECT_GT(std::ranges::min(counts), 50);
}

TEST(Sight, AWallCastsItsShadowAndLowCoverHidesOnlyWhoCrouches) {
    for_each_build([](Blocks level) {
        level.add_floor();
        level.add({-4, 0, -0.2}, {2, 1.5, 0});
        const Vec3 from(0, 0, 3);
        const SightMap standing = sight_in(level, from),
                       crouched = sight_in(level, from, {Posture::crouched, Posture::crouched});
        EXPECT_TRUE(standing.findings.empty() && crouched.findings.empty());
        EXPECT_EQ(standing.seen, standing.hit);
        EXPECT_EQ(std::ranges::count(standing.cover, Cover::full), 0);
        // The shadow ends at the line x = 2 - 2z/3, and hides a player whose whole width is in it.
        const StandingRoom room = room_in(level.colliders(), level.place(from));
        for (std::size_t spot = 0; spot < room.spots().size(); ++spot) {
            const Vec3 feet = level.back(room.spots()[spot].feet);
            if (feet.x < -4) continue;
            const double inside = (2 - 2 * feet.z / 3 - feet.x) * std::cos(std::atan(2.0 / 3));
            const bool is_hidden = crouched.cover[spot] == Cover::full;
            EXPECT_TRUE(feet.z > 0 || inside < 0.25 ? !is_hidden : is_hidden || inside < 0.3) << csv_vector(feet);
        }
        EXPECT_GT(standing.seen - crouched.seen, 20);
    });
}

TEST(Sight, AnOpenFloorIsWhollyExposedAlongItsDiagonal) {
    Blocks level;
    level.add_floor();
    level.add_walls();
    const World world = level.colliders();
    const Exposure open = must(exposure_of(world, room_in(world, Vec3(0))));
    EXPECT_NEAR(open.mean, 1, 1e-6);
    // The corners of the grid of places are 3.6 m out.
    EXPECT_NEAR(distance(open.longest.at(0).from, open.longest.at(0).to), 7.2 * std::sqrt(2.0), 0.01);

    // Two equal rooms see into each other only through the door at one end.
    level.add_door(3, 0.9);
    const World parted = level.colliders();
    const StandingRoom room = room_in(parted, {0, 0, 2});
    const Exposure rooms = must(exposure_of(parted, room));
    EXPECT_NEAR(rooms.shares[must(room.spot_at({-3.5, 0, 0.5}))], 0.5, 0.06);
    EXPECT_GT(rooms.shares[must(room.spot_at({3.45, 0, -0.15}))], 0.9);

    const StandingRoom::Districts districts = room.districts(12, [](const StandingRoom::Spot&) { return true; });
    for (std::size_t spot = 0; spot < room.spots().size(); ++spot) {
        const Vec3 &feet = room.spots()[spot].feet,
                   &center = room.spots()[districts.centers.at(districts.of[spot])].feet;
        EXPECT_TRUE(center.x > 0 || (feet.z > 0) == (center.z > 0)) << "a district reaches through the wall";
    }
}

}  // namespace
}  // namespace hitlab::test
