// Casts packets of rays that share an origin or a direction. Highway compiles this file once for each SIMD target.
//
// The packet only culls, in floats. What it keeps goes to the exact tests of a single ray, so the hits are
// bit-identical.

#include "core/query/batch.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/packet_kernels.cpp"
#include <hwy/foreach_target.h>
#include "core/query/packet_leaf-inl.hpp"
#include "core/query/world_cast-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

static_assert(packet_size == RayTiles::rays_in_one);

class PacketCast {
public:
    PacketCast(const World& world, std::span<const Ray> rays, const BatchResults& results, const QueryOptions& options)
        : world_(world),
          rays_(rays),
          results_(results),
          options_(options),
          stops_at_any_(results.nearest.empty()),
          lone_mesh_(is_lone(world) && world.is_in(0, options.layers) ? std::get_if<PlacedMesh>(&world.placed(0))
                                                                      : nullptr) {}

    /// Takes up a tile's rays. Returns false if they had better go one by one.
    bool take_up(const RayTiles& tiles, std::size_t tile) {
        count_ = static_cast<int>(tiles.list(tile, indices_));
        if (count_ == 0 || world_.size() == 0 || !gather()) return false;
        return lone_mesh_ ? aim_at(*lone_mesh_)
                          : in_world_.aim(world_.bvh(), packet_, Mat3(1), packet_.origin, 2 * slack_);
    }

    void cast(const RayTiles& tiles, std::size_t tile, std::vector<std::size_t>& left_out) {
        if (!take_up(tiles, tile)) {
            left_out.insert(left_out.end(), indices_.begin(), indices_.begin() + count_);
            return;
        }
        with_hit_ = 0;
        is_exact_ = false;
        search();
        write_results();
    }

private:
    /// Fewer rays than this go through a mesh faster one by one.
    static constexpr int min_rays_in_mesh = 3;

    /// What the exact tests know of a ray.
    struct Exact {
        Vec3 origin, direction;
        double slack;
        FirstHit first;
        TriangleHit on_mesh;
    };

    /// Fills the packet. Returns false unless the rays share an origin or a direction, and none is degenerate.
    HWY_NOINLINE HITLAB_FLATTEN bool gather() {
        const Ray& middle = rays_[indices_[count_ / 2 + count_ / 16]];
        const std::optional<Vec3> direction = unit_direction(middle, 0);
        if (!direction) return false;
        const bool is_parallel = rays_[indices_[0]].origin != middle.origin;
        const auto shared = is_parallel ? &Ray::direction : &Ray::origin;
        const auto own = is_parallel ? &Ray::origin : &Ray::direction;
        const Vec3 common = middle.*shared, base = is_parallel ? middle.origin : Vec3(0);
        // Comparing the bits takes half the time of comparing the numbers.
        const auto bits_apart = [](double a, double b) {
            return std::bit_cast<std::uint64_t>(a) ^ std::bit_cast<std::uint64_t>(b);
        };
        std::uint64_t unlike = 0;
        for (int i = 0; i < packet_size; ++i) {
            const Ray& ray = i < count_ ? rays_[indices_[i]] : middle;
            hwy::Prefetch(&rays_[std::min(indices_[i] + 16, rays_.size() - 1)]);
            const Vec3 &same = ray.*shared, offset = ray.*own - base;
            unlike |= bits_apart(same.x, common.x) | bits_apart(same.y, common.y) | bits_apart(same.z, common.z);
            packet_.own[0][i] = static_cast<float>(offset.x);
            packet_.own[1][i] = static_cast<float>(offset.y);
            packet_.own[2][i] = static_cast<float>(offset.z);
            reaches_[i] = static_cast<float>(ray.max_distance);
        }
        packet_.is_parallel = is_parallel;
        packet_.origin = middle.origin;
        packet_.direction = *direction;
        return unlike == 0 && normalise();
    }

    /// Gives the directions unit length. Returns false if floats cannot hold a ray.
    HWY_INLINE bool normalise() {
        const Lanes d;
        const Floats least = splat(packet_.is_parallel ? 0 : 1e-30);
        Floats largest = hn::Zero(d);
        auto is_sound = hn::FirstN(d, lane_count);
        for (int i = 0; i < packet_size; i += lane_count) {
            const Points own{hn::Load(d, &packet_.own[0][i]), hn::Load(d, &packet_.own[1][i]),
                             hn::Load(d, &packet_.own[2][i])};
            const Floats size = dot_xyz(own, own);
            is_sound = hn::And(hn::And(is_sound, hn::Gt(hn::Load(d, &reaches_[i]), splat(1e-30))),
                               hn::And(hn::Ge(size, least), hn::Le(size, splat(1e30))));
            largest = hn::Max(largest, size_xy(own) + hn::Abs(own.z));
            if (packet_.is_parallel) continue;
            const Floats scale = splat(1) / hn::Sqrt(size);
            hn::Store(own.x * scale, d, &packet_.own[0][i]);
            hn::Store(own.y * scale, d, &packet_.own[1][i]);
            hn::Store(own.z * scale, d, &packet_.own[2][i]);
        }
        packet_.own_size = packet_.is_parallel ? hn::GetLane(hn::MaxOfLanes(d, largest)) : 1;
        slack_ = slack_at(packet_.origin, packet_.is_parallel ? packet_.own_size : 0);
        return hn::AllTrue(d, is_sound);
    }

    /// A packet that meets nothing never needs this.
    HWY_NOINLINE HITLAB_FLATTEN void prepare_exact_tests() {
        is_exact_ = true;
        for (int i = 0; i < count_; ++i) {
            const Ray& ray = rays_[indices_[i]];
            Exact& exact = exact_[i];
            assign(exact.origin, ray.origin);
            assign(exact.direction, unit_direction(ray, 0).value_or(packet_.direction));
            exact.slack = slack_at(ray.origin, 0);
            exact.first.best.distance = reach_of(ray, exact.slack);
            exact.first.object = no_object;
        }
    }

    HWY_NOINLINE HITLAB_FLATTEN bool aim_at(const PlacedMesh& mesh) {
        const Vec3 origin = mesh.space.point(packet_.origin);
        return in_mesh_.aim(mesh.tree->bvh(), packet_, mesh.space.to_local, origin, 4 * slack_in(mesh, origin, slack_));
    }

    HWY_NOINLINE HITLAB_FLATTEN void search() {
        const RayMask all = ~RayMask{0} >> (packet_size - count_);
        if (lone_mesh_) return search_mesh(0, *lone_mesh_, false, all);
        in_world_.set_limits(reaches_);
        in_world_.traverse(world_.bvh(), all, prefetch_in(world_), [&](ObjectId object, RayMask rays) HWY_ATTR {
            if (!world_.is_in(object, options_.layers)) return;
            improved_ = 0;
            test(object, rays);
            for_each_ray(improved_, [&](int ray) HWY_ATTR { in_world_.set_limit(ray, reaches_[ray]); });
        });
    }

    HWY_NOINLINE HITLAB_FLATTEN void test(ObjectId object, RayMask rays) {
        const PlacedCollider& placed = world_.placed(object);
        const auto* hull = std::get_if<PlacedHull>(&placed);
        const bool is_hull = hull && !hull->cylinder && options_.inside == StartInside::skip;
        const PlacedMesh* mesh = is_hull ? &hull->surface : std::get_if<PlacedMesh>(&placed);
        if (mesh && std::popcount(rays) >= min_rays_in_mesh && aim_at(*mesh))
            return search_mesh(object, *mesh, is_hull, rays);
        if (!is_exact_) prepare_exact_tests();
        for_each_ray(rays, [&](int ray) HITLAB_INLINED HWY_ATTR {
            const Exact& exact = exact_[ray];
            const auto query = cast_query<false>(exact.origin, exact.direction, 0, options_, stops_at_any_, no_tally_);
            if (Best best{exact.first.best.distance}; test_object(world_, object, all_layers, query, best))
                take(ray, object, best);
        });
    }

    /// The packet must have been aimed at the mesh.
    HWY_NOINLINE HITLAB_FLATTEN void search_mesh(ObjectId object, const PlacedMesh& mesh, bool is_hull, RayMask rays) {
        const TriangleTree& tree = *mesh.tree;
        in_mesh_.set_limits(reaches_);
        const Sides sides = options_.backfaces && !is_hull ? Sides::both : Sides::front;
        RayMask tested = 0, hit = 0;
        in_mesh_.traverse(tree.bvh(), rays, prefetch_in(tree), [&](std::uint32_t code, RayMask inside) HWY_ATTR {
            const Leaf leaf = tree.leaf(code);
            prefetch_doubles(leaf);
            const PacketFilter filter(in_mesh_, leaf);
            PerRay<unsigned> lanes;
            RayMask kept = 0;
            for_each_ray(inside, [&](int ray) HITLAB_INLINED HWY_ATTR {
                lanes[ray] = filter.candidates(in_mesh_.point_of(ray), sides) & leaf.lanes();
                kept |= RayMask{lanes[ray] != 0} << ray;
            });
            if (kept == 0) return;
            if (!is_exact_) prepare_exact_tests();
            for_each_ray(kept & ~tested, [&](int ray) {
                exact_[ray].on_mesh = {mesh, exact_[ray].first.best.distance};
            });
            tested |= kept;
            hit |= test_exactly(mesh, leaf, sides, kept, lanes);
        });
        for_each_ray(hit, [&](int ray) HITLAB_INLINED HWY_ATTR {
            const TriangleHit& found = exact_[ray].on_mesh;
            const Vec3 normal = stops_at_any_ ? Vec3(0) : found.normal(exact_[ray].direction);
            take(ray, object, {found.distance(), normal, 0, is_hull ? no_triangle : found.triangle()});
        });
    }

    /// Tests each ray against its `lanes` of a leaf, one in each round. Returns the rays that have found a nearer hit.
    HWY_INLINE RayMask test_exactly(const PlacedMesh& mesh, const Leaf& leaf, Sides sides, RayMask rays,
                                    PerRay<unsigned>& lanes) {
        RayMask nearer = 0;
        while (rays != 0) {
            RayMask left = 0;
            int count = 0;
            for_each_ray(rays, [&](int ray) HITLAB_INLINED HWY_ATTR {
                const Exact& exact = exact_[ray];
                pairs_.set(count++, {exact.origin, exact.direction, exact.slack}, leaf, std::countr_zero(lanes[ray]));
            });
            const RayMask astray = pairs_.test(count, mesh, in_mesh_.axes(), sides);
            count = 0;
            for_each_ray(rays, [&](int ray) HITLAB_INLINED HWY_ATTR {
                Exact& exact = exact_[ray];
                const int lane = std::countr_zero(lanes[ray]), pair = count++;
                lanes[ray] &= lanes[ray] - 1;
                left |= RayMask{lanes[ray] != 0} << ray;
                if (HWY_UNLIKELY(astray >> pair & 1)
                        ? !exact.on_mesh.test({exact.origin, exact.direction, exact.slack}, sides, leaf, 1U << lane)
                        : !exact.on_mesh.take(pairs_.parameter(pair), exact.slack, leaf, lane))
                    return;
                nearer |= RayMask{1} << ray;
                in_mesh_.set_limit(ray, stops_at_any_ ? -infinity : exact.on_mesh.distance());
            });
            rays = left;
        }
        return nearer;
    }

    HWY_INLINE void take(int ray, ObjectId object, const Best& best) {
        if (!exact_[ray].first.take(object, best)) return;
        reaches_[ray] = stops_at_any_ ? -BvhBox::far : static_cast<float>(best.distance);
        improved_ |= RayMask{1} << ray;
        with_hit_ |= RayMask{1} << ray;
    }

    HWY_NOINLINE HITLAB_FLATTEN void write_results() {
        if (stops_at_any_) {
            for (int i = 0; i < count_; ++i) results_.blocked[indices_[i]] = with_hit_ >> i & 1;
            return;
        }
        for (int i = 0; i < count_; ++i) {
            hwy::Prefetch(&results_.nearest[std::min(indices_[i] + 16, rays_.size() - 1)]);
            std::construct_at(&results_.nearest[indices_[i]]);
        }
        for_each_ray(with_hit_, [&](int ray) HITLAB_INLINED HWY_ATTR {
            const Exact& exact = exact_[ray];
            const auto query = cast_query<false>(exact.origin, exact.direction, 0, options_, false, no_tally_);
            write_hit(results_.nearest[indices_[ray]].emplace(), query, exact.first.best, exact.first.object);
        });
    }

    const World& world_;
    std::span<const Ray> rays_;
    BatchResults results_;
    const QueryOptions& options_;
    bool stops_at_any_;
    /// The world's only object, if that is a mesh.
    const PlacedMesh* lone_mesh_;
    static constexpr NoTally no_tally_{};

    std::array<std::size_t, packet_size> indices_{};
    int count_ = 0;
    RayPacket packet_{};
    /// The largest rounding error in a ray's origin.
    double slack_ = 0;
    /// The distance within which each ray still wants hits.
    PerRay<float> reaches_{};
    /// The rays that have a hit, and those that have one on the latest object.
    RayMask with_hit_ = 0, improved_ = 0;
    bool is_exact_ = false;
    std::array<Exact, packet_size> exact_{};
    RayTrianglePairs pairs_{};
    Frustum in_world_{}, in_mesh_{};
};

bool are_tiles_taken(const World& world, const RayTiles& tiles) {
    constexpr std::size_t samples = 7;
    const QueryOptions options{all_layers};
    PacketCast packets(world, tiles.rays(), {}, options);
    std::size_t taken = 0;
    for (std::size_t i = 0; i < samples && taken < 2; ++i)
        taken += static_cast<std::size_t>(packets.take_up(tiles, (2 * i + 1) * tiles.size() / (2 * samples)));
    return taken == 2;
}

std::vector<std::size_t> cast_tiles(const World& world, const RayTiles& tiles, std::size_t begin, std::size_t end,
                                    const BatchResults& results, const QueryOptions& options) {
    std::vector<std::size_t> left_out;
    PacketCast packets(world, tiles.rays(), results, options);
    for (std::size_t tile = begin; tile < end; ++tile) packets.cast(tiles, tile, left_out);
    return left_out;
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(are_tiles_taken);
HWY_EXPORT(cast_tiles);

bool suit_packets(const World& world, const RayTiles& tiles) {
    return HWY_DYNAMIC_DISPATCH(are_tiles_taken)(world, tiles);
}

std::vector<std::size_t> cast_packets(const World& world, const RayTiles& tiles, std::size_t begin, std::size_t end,
                                      const BatchResults& results, const QueryOptions& options) {
    return HWY_DYNAMIC_DISPATCH(cast_tiles)(world, tiles, begin, end, results, options);
}

}  // namespace hitlab
#endif
