#include "core/query/request.hpp"

#include "tests/support/ray_hits.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(QueryBatch, StreamsTheSameHitsInTheSameOrder) {
    // Enough to fill a block's share of hits several times over, with runs of misses, into a second round.
    const World world(std::vector<Instance>(40, {make_collider({unit_cube})}));
    std::vector<Ray> rays(17'000, {{0, 0, 3}, {0, 1, 0}});
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (i % 8000 < 300 || i > 16'900) rays[i].direction = {0, 0, -1};
    }
    const QueryRequest request{QueryKind::all};
    const std::vector<RayHit> expected = run_queries(world, request, rays);
    ASSERT_EQ(expected.size(), 999U * 40);
    std::size_t seen = 0;
    for_each_hit(world, request, rays, [&](const RayHit& found) {
        const RayHit& next = expected.at(seen++);
        ASSERT_TRUE(found.ray == next.ray && found.hit.object == next.hit.object) << "hit " << seen;
    });
    EXPECT_EQ(seen, expected.size());
    EXPECT_EQ(count_hits(world, request, rays), expected.size());
}

}  // namespace
}  // namespace hitlab::test
