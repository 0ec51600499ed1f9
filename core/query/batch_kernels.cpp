// Casts many scattered rays at once on one thread. Highway compiles this file once for each SIMD target.
//
// A single ray spends most of its time stalled, on dependent steps, cache misses and mispredicted branches. Here some
// dozens of rays are in flight, each in the queue for its next kind of step, as in wavefront ray tracing. A loop over
// one queue does the same to every ray, so it has no branch to predict, and the rays' stalls overlap. The tests are
// those of a single ray, so the hits are bit-identical.

#include <utility>

#include "core/query/batch.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/batch_kernels.cpp"
#include <hwy/foreach_target.h>
#include "core/bvh/descent-inl.hpp"
#include "core/query/world_cast-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

/// This many rays in flight make the loops long, and their state still fits the cache.
constexpr std::size_t flight_count = 96;
/// Most steps are through nodes, so each round takes several, and the other queues have time to fill.
constexpr int steps_a_round = 4;
/// Fewer rays than this do not repay the setup.
constexpr std::size_t min_rays = 48;

/// The state of a ray in flight.
struct RayState {
    LineProbe line, mesh_line;
    TriangleHit on_mesh;
    Vec3 origin, direction;
    double slack;
    FirstHit first;
    std::size_t index;
    /// A bit for each triangle of its leaf that passed the float filter.
    unsigned candidates;
    Descent in_mesh, in_world;

    [[nodiscard]] Leaf leaf() const { return on_mesh.tree().leaf(in_mesh.leaf()); }
};

class Queue {
public:
    /// Appends to a queue without a branch, with the end in a register. Its destructor commits the entries.
    class Adder {
    public:
        explicit Adder(Queue& queue) : queue_(queue), end_(queue.end_) {}
        Adder(const Adder&) = delete;
        Adder& operator=(const Adder&) = delete;
        ~Adder() { queue_.end_ = end_; }

        HWY_INLINE void operator()(RayState* flight, bool is_wanted = true) {
            *end_ = flight;
            end_ += static_cast<std::ptrdiff_t>(is_wanted);
        }

    private:
        Queue& queue_;
        RayState** end_;
    };

    /// Empties the queue and returns its entries. Each may be added again while the caller iterates over them.
    HWY_INLINE std::span<RayState* const> take() { return {flights_.data(), std::exchange(end_, flights_.data())}; }
    [[nodiscard]] bool is_full() const { return end_ == &flights_[flight_count]; }

private:
    std::array<RayState*, flight_count + 1> flights_;
    RayState** end_ = flights_.data();
};
using Adder = Queue::Adder;

/// The queues for one level of the BVH, the world or the meshes, by the step that their rays take next.
struct Level {
    Queue at_node, choosing, at_leaf, at_end;
};

HWY_INLINE void prefetch(const void* start, std::size_t lines) {
    HWY_UNROLL(4)
    for (std::size_t line = 0; line < lines; ++line) hwy::Prefetch(static_cast<const char*>(start) + line * cache_line);
}

class RayBatch {
public:
    RayBatch(const World& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
             const QueryOptions& options)
        : world_(world), rays_(rays), hits_(hits), options_(options), is_lone_(is_lone(world)) {
        Adder idle(idle_);
        for (RayState& flight : flights_) idle(&flight);
    }

    void run() {
        while (next_ray_ < rays_.size() || !idle_.is_full()) {
            start_rays();
            for (int i = 0; i < steps_a_round && !is_lone_; ++i) step<&RayState::in_world>(in_world_);
            test_objects();
            for (int i = 0; i < steps_a_round; ++i) step<&RayState::in_mesh>(in_meshes_);
            test_triangles();
            filter_leaves();
            leave_meshes();
            finish_rays();
        }
    }

private:
    HWY_NOINLINE HITLAB_FLATTEN void start_rays() {
        const auto flights = idle_.take();
        Adder idle(idle_), started(is_lone_ ? in_world_.at_leaf : in_world_.at_node);
        for (RayState* flight : flights) {
            if (next_ray_ == rays_.size()) {
                idle(flight);
                continue;
            }
            const std::size_t index = next_ray_++;
            const Ray& ray = rays_[index];
            hwy::Prefetch(&rays_[std::min(index + flight_count, rays_.size() - 1)]);
            prefetch(&hits_[index], 2);
            const std::optional<Vec3> direction = unit_direction(ray, 0);
            if (!direction) {
                hits_[index].reset();
                idle(flight);
                continue;
            }
            const double slack = slack_at(ray.origin, 0), reach = reach_of(ray, slack);
            if (!is_lone_) {
                flight->line.aim(world_.bvh(), ray.origin, *direction, Vec3(slack));
                flight->in_world.start(world_.bvh(), flight->line.key(reach));
            }
            flight->in_world.current = 0;
            flight->index = index;
            flight->origin = ray.origin;
            assign(flight->direction, *direction);
            flight->slack = slack;
            flight->first.best.distance = reach;
            flight->first.object = no_object;
            started(flight);
        }
    }

    /// This uses four short loops, since a processor overlaps their iterations far better than those of one long loop.
    template <Descent RayState::*Which>
    HWY_NOINLINE HITLAB_FLATTEN void step(Level& level) {
        constexpr bool is_world = Which == &RayState::in_world;
        {
            Adder choosing(level.choosing);
            for (RayState* flight : level.at_node.take()) {
                if (HWY_UNLIKELY((flight->*Which).is_full())) {
                    cast_alone(flight);
                    continue;
                }
                (flight->*Which).open(is_world ? flight->line : flight->mesh_line);
                choosing(flight);
            }
        }
        const auto flights = level.choosing.take();
        for (RayState* flight : flights) (flight->*Which).choose();
        {
            Adder at_node(level.at_node), elsewhere(sorting_);
            for (RayState* flight : flights) {
                const bool is_leaf = (flight->*Which).current >> 31;
                at_node(flight, !is_leaf);
                elsewhere(flight, is_leaf);
            }
        }
        Adder at_leaf(level.at_leaf), at_end(level.at_end), again(level.choosing);
        for (RayState* flight : sorting_.take()) {
            const Descent& descent = flight->*Which;
            const std::uint32_t current = descent.current;
            const bool is_leaf = current < Descent::end;
            const std::uint32_t leaf = descent.leaf() & (0U - static_cast<std::uint32_t>(is_leaf));
            if constexpr (is_world) {
                prefetch(&world_.placed(leaf), 2);
            } else {
                prefetch(flight->on_mesh.tree().leaf(leaf).float_row(0), 4);
            }
            at_leaf(flight, is_leaf);
            at_end(flight, current == Descent::end);
            again(flight, current == Descent::passed);
        }
    }

    HWY_NOINLINE void cast_alone(RayState* flight) {
        hits_[flight->index] = raycast(world_, rays_[flight->index], options_);
        Adder{idle_}(flight);
    }

    HWY_NOINLINE HITLAB_FLATTEN void test_objects() {
        Adder entering(in_meshes_.at_node), tested(past_object());
        for (RayState* flight : in_world_.at_leaf.take()) {
            const ObjectId object = flight->in_world.leaf();
            const PlacedMesh* mesh = std::get_if<PlacedMesh>(&world_.placed(object));
            if (mesh && world_.is_in(object, options_.layers)) {
                const double limit = flight->first.best.distance;
                const LocalRay local = LocalRay::in(*mesh, flight->origin, flight->direction);
                flight->mesh_line.aim(mesh->tree->bvh(), local.origin, local.direction,
                                      margin_in(*mesh, flight->slack));
                flight->on_mesh = {*mesh, limit};
                flight->in_mesh.start(mesh->tree->bvh(), flight->mesh_line.key(limit));
                entering(flight);
            } else {
                test_whole(*flight, object);
                tested(flight);
            }
        }
    }

    /// Tests an object in a single step, as for every collider but a mesh.
    HWY_NOINLINE HITLAB_FLATTEN void test_whole(RayState& flight, ObjectId object) {
        const auto query = cast_query<false>(flight.origin, flight.direction, 0, options_, false, no_tally_);
        Best best{flight.first.best.distance};
        if (test_object(world_, object, options_.layers, query, best)) take_hit(flight, best);
    }

    [[nodiscard]] Sides sides() const { return options_.backfaces ? Sides::both : Sides::front; }
    [[nodiscard]] Queue& past_object() { return is_lone_ ? in_world_.at_end : in_world_.choosing; }

    HWY_INLINE void take_hit(RayState& flight, const Best& best) const {
        if (flight.first.take(flight.in_world.leaf(), best) && !is_lone_)
            flight.in_world.set_limit(flight.line.key(best.distance));
    }

    HWY_NOINLINE HITLAB_FLATTEN void filter_leaves() {
        {
            Adder with_candidates(at_triangles_), without(in_meshes_.choosing);
            for (RayState* flight : in_meshes_.at_leaf.take()) {
                flight->candidates = RayFilter(flight->mesh_line, sides()).candidates(flight->leaf());
                with_candidates(flight, flight->candidates != 0);
                without(flight, flight->candidates == 0);
            }
        }
        // The candidates are tested in the next round, when their prefetched doubles have arrived.
        const auto flights = at_triangles_.take();
        Adder again(at_triangles_);
        for (RayState* flight : flights) {
            prefetch_doubles(flight->leaf());
            again(flight);
        }
    }

    HWY_NOINLINE HITLAB_FLATTEN void test_triangles() {
        Adder tested(in_meshes_.choosing);
        for (RayState* flight : at_triangles_.take()) {
            const ExactRay ray{flight->origin, flight->direction, flight->slack};
            if (flight->on_mesh.test(ray, sides(), flight->leaf(), flight->candidates))
                flight->in_mesh.set_limit(flight->mesh_line.key(flight->on_mesh.distance()));
            tested(flight);
        }
    }

    HWY_NOINLINE HITLAB_FLATTEN void leave_meshes() {
        {
            Adder with_hit(sorting_), past(past_object());
            for (RayState* flight : in_meshes_.at_end.take()) {
                with_hit(flight, flight->on_mesh.exists());
                past(flight);
            }
        }
        for (RayState* flight : sorting_.take()) {
            const TriangleHit& hit = flight->on_mesh;
            take_hit(*flight, {hit.distance(), hit.normal(flight->direction), 0, hit.triangle()});
        }
    }

    HWY_NOINLINE HITLAB_FLATTEN void finish_rays() {
        {
            Adder with_hit(sorting_), idle(idle_);
            for (RayState* flight : in_world_.at_end.take()) {
                std::construct_at(&hits_[flight->index]);
                with_hit(flight, flight->first.object != no_object);
                idle(flight);
            }
        }
        for (const RayState* flight : sorting_.take()) {
            const auto query = cast_query<false>(flight->origin, flight->direction, 0, options_, false, no_tally_);
            write_hit(hits_[flight->index].emplace(), query, flight->first.best, flight->first.object);
        }
    }

    const World& world_;
    std::span<const Ray> rays_;
    std::span<std::optional<Hit>> hits_;
    const QueryOptions& options_;
    bool is_lone_;
    static constexpr NoTally no_tally_{};
    std::size_t next_ray_ = 0;

    Queue idle_, at_triangles_;
    /// Holds rays between the two loops of one step.
    Queue sorting_;
    Level in_world_, in_meshes_;
    std::array<RayState, flight_count> flights_;
};

void cast_rays(const World& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
               const QueryOptions& options) {
    if (rays.size() >= min_rays && world.size() > 0) {
        std::make_unique<RayBatch>(world, rays, hits, options)->run();
        return;
    }
    for (std::size_t i = 0; i < rays.size(); ++i) hits[i] = raycast(world, rays[i], options);
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(cast_rays);

void cast_scattered(const World& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                    const QueryOptions& options) {
    HWY_DYNAMIC_DISPATCH(cast_rays)(world, rays, hits, options);
}

}  // namespace hitlab
#endif
