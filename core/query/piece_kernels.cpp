// The search for the pieces that a capsule or a box may touch. Highway compiles it once for each SIMD target.

#include "core/collider/placed.hpp"
#include "core/query/pieces.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/piece_kernels.cpp"
#include <hwy/foreach_target.h>
#include "core/query/shape_filters-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

/// Counting is free compared with the exact tests of these shapes, so it is always on.
struct PieceTally {
    QueryStats stats;
    void node() { ++stats.node_visits; }
};

/// The local space of a tree or a part, relative to the search.
struct Surroundings {
    Mat3 to_local;
    Mat3 to_world;
    Vec3 origin;  ///< The search's origin in that space.

    [[nodiscard]] Vec3 about_origin(const Vec3& local) const { return to_world * (local - origin); }
    [[nodiscard]] Affine map() const { return {to_world, about_origin(Vec3(0))}; }
};

class PieceFinder {
public:
    HWY_INLINE PieceFinder(const PieceSearch& search, PieceVisitor& visitor)
        : search_(search),
          shape_(search.sweep.shape()),
          visitor_(visitor),
          limits_{search.max_distance, search.max_distance},
          origin_slack_(coordinate_error * max_magnitude(search.origin)),
          shape_size_(max_component(shape_.half) + shape_.radius) {}

    HWY_INLINE void search_world(const World& world) {
        const auto visit = [&](ObjectId id) HWY_ATTR {
            if (world.is_in(id, search_.layers)) search_object(world.placed(id), id);
            return limits_.other_objects;
        };
        if (search_.only != no_object) {
            visit(search_.only);
            return;
        }
        const LineProbe line(world.bvh(), search_.origin, search_.sweep.direction(),
                             reach_in(shape_, shape_.axes) + 2 * origin_slack_);
        if (world.size() == 0) return;
        traverse(world.bvh(), line, search_.max_distance, tally, visit,
                 ChildPrefetch(world.bvh(), &world.placed(0), sizeof(PlacedCollider)));
    }

    PieceTally tally;

private:
    /// Bounds on the rounding error, relative to the coordinates and to the size of the two shapes. The second is
    /// larger, since it also covers the tolerance of GJK.
    static constexpr double coordinate_error = 0x1p-50, size_error = 0x1p-44;

    HWY_INLINE void search_object(const PlacedCollider& placed, ObjectId id) {
        limits_.this_object = limits_.other_objects;
        piece_.object = id;
        piece_.part = 0;
        const Vec3& origin = search_.origin;
        // The commonest case needs no matrix.
        if (const auto* sphere = std::get_if<Sphere>(&placed))
            return offer(Sphere{sphere->center - origin, sphere->radius});
        if (const auto* capsule = std::get_if<Capsule>(&placed))
            return offer(Capsule{capsule->a - origin, capsule->b - origin, capsule->radius});
        if (const auto* box = std::get_if<Box>(&placed)) return offer(Box{box->center - origin, box->half, box->axes});
        if (const auto* hull = std::get_if<PlacedHull>(&placed)) return search(*hull, enter(hull->surface.space));
        if (const auto* mesh = std::get_if<PlacedMesh>(&placed)) return search(*mesh, enter(mesh->space));
        if (const auto* compound = std::get_if<PlacedCompound>(&placed))
            return search(*compound, enter(compound->space));
        static_assert(std::variant_size_v<PlacedCollider> == 7);
    }

    [[nodiscard]] HWY_INLINE Surroundings enter(const LocalSpace& space) const {
        return {space.to_local, inverse(space.to_local), space.point(search_.origin)};
    }

    [[nodiscard]] static Surroundings enter(const LocalSpace& space, const Surroundings& outer) {
        const Mat3 to_local = space.to_local * outer.to_local;
        return {to_local, inverse(to_local), space.point(outer.origin)};
    }

    /// Returns the rounding error for geometry within `size` of a point at the offset `away` from the origin.
    [[nodiscard]] HWY_INLINE double slack_of(const Vec3& away, double size) const {
        return origin_slack_ + 4 * coordinate_error * max_magnitude(away) + size_error * (size + shape_size_);
    }

    [[nodiscard]] HWY_INLINE double slack_of(const Vec3& center, double reach, const Surroundings& space) const {
        const Mat3& m = space.to_world;
        const double gain = max_component(absolute(m[0]) + absolute(m[1]) + absolute(m[2]));
        return slack_of(space.about_origin(center), reach * gain) + coordinate_error * max_magnitude(center) * gain;
    }

    [[nodiscard]] HWY_INLINE double slack_of(const Bvh& bvh, const Surroundings& space) const {
        return slack_of(bvh.origin, bvh.reach, space);
    }

    HWY_INLINE void offer(const auto& shape, double slack, std::uint32_t triangle = no_triangle) {
        piece_.shape = shape;
        piece_.slack = slack;
        piece_.triangle = triangle;
        visitor_.visit(piece_, limits_);
    }
    HWY_INLINE void offer_solid(const auto& shape, double slack) {
        ++tally.stats.shape_tests;
        offer(shape, slack);
    }
    HWY_INLINE void offer(const Sphere& sphere) { offer_solid(sphere, slack_of(sphere.center, sphere.radius)); }
    HWY_INLINE void offer(const Box& box) { offer_solid(box, slack_of(box.center, max_component(box.half))); }
    HWY_INLINE void offer(const Capsule& capsule) {
        offer_solid(capsule, slack_of(capsule.a, max_magnitude(capsule.b - capsule.a) + capsule.radius));
    }

    [[nodiscard]] HWY_INLINE LineProbe probe(const Bvh& bvh, const Surroundings& space, double slack) const {
        QueryShape wider = shape_;
        wider.half += 2 * slack;
        return {bvh, space.origin, space.to_local * search_.sweep.direction(),
                reach_in(wider, space.to_local * shape_.axes)};
    }

    HWY_NOINLINE void search(const PlacedHull& hull, const Surroundings& space, double outer_stretch = 1) {
        ++tally.stats.shape_tests;
        if (const Cylinder* cylinder = hull.cylinder) {
            const double slack = slack_of((cylinder->a + cylinder->b) * 0.5, reach_of(*cylinder), space);
            return offer(Convex(*cylinder, space.map()), slack);
        }
        const double stretch = hull.surface.stretch * outer_stretch;
        const TriangleTree& tree = *hull.surface.tree;
        const double slack = slack_of(tree.bvh(), space);
        const Mat3 arms = space.to_local * shape_.axes * scaling(shape_.half);
        const std::optional<std::size_t> face =
            tree.hull_rows()->facing({space.origin, space.to_local * search_.sweep.direction(), arms,
                                      (shape_.radius + 2 * slack) * stretch, limits_.this_object});
        if (face) offer(Convex(*tree.hull_rows(), space.map(), *face), slack);
    }

    HWY_NOINLINE void search(const PlacedCompound& compound, const Surroundings& space) {
        const double scale = 1 / compound.stretch;
        const auto search_part = Overloaded{
            [&](const Sphere& part) HWY_ATTR {
                offer(Sphere{space.about_origin(part.center), part.radius * scale});
            },
            [&](const Capsule& part) HWY_ATTR {
                offer(Capsule{space.about_origin(part.a), space.about_origin(part.b), part.radius * scale});
            },
            [&](const Box& part) HWY_ATTR {
                offer(Box{space.about_origin(part.center), part.half * scale,
                          space.to_world * part.axes * compound.stretch});
            },
            [&](const PlacedHull& part) HWY_ATTR { search(part, enter(part.surface.space, space), compound.stretch); },
            [&](const PlacedMesh& part) HWY_ATTR { search(part, enter(part.space, space)); }};
        const Bvh& bvh = compound.tree->bvh;
        traverse(bvh, probe(bvh, space, slack_of(bvh, space)), limits_.this_object, tally,
                 [&](std::uint32_t part) HWY_ATTR {
                     piece_.part = part;
                     std::visit(search_part, compound.tree->parts[part]);
                     return limits_.this_object;
                 });
    }

    HWY_NOINLINE void search(const PlacedMesh& mesh, const Surroundings& space) {
        const TriangleTree& tree = *mesh.tree;
        const double slack = slack_of(tree.bvh(), space);
        const LineProbe line = probe(tree.bvh(), space, slack);
        ShapeSpace seen(search_.sweep, space.to_world, line);
        seen.error += 2 * slack;
        const ShapeFilter filter(seen);
        // A mirroring transform reverses the winding, so that fronts stay outside.
        const int second = determinant(space.to_local) < 0 ? 2 : 1;

        const auto visit = [&](std::uint32_t code) HWY_ATTR {
            const Leaf leaf = tree.leaf(code);
            prefetch_doubles(leaf);
            tally.stats.shape_tests += leaf.count();
            HWY_ALIGN_MAX std::array<float, TriangleTree::leaf_size> keys;
            for (unsigned lanes = filter.candidates(leaf, line.key(limits_.this_object), keys.data()); lanes != 0;) {
                const int lane = take_earliest(lanes, keys.data());
                if (keys[lane] > line.key(limits_.this_object)) break;
                const auto corner = [&](int which) { return space.about_origin(leaf.corner(lane, which)); };
                offer(Corners{corner(0), corner(second), corner(3 - second)}, slack, leaf.triangle(lane));
            }
            return limits_.this_object;
        };
        traverse(tree.bvh(), ShapeProbe(line, seen), limits_.this_object, tally, visit, prefetch_in(tree));
    }

    const PieceSearch& search_;
    const QueryShape& shape_;
    PieceVisitor& visitor_;
    PieceLimits limits_;
    ConvexPiece piece_;
    double origin_slack_;
    double shape_size_;
};

void search_for_pieces(const World& world, const PieceSearch& search, PieceVisitor& visitor, QueryStats* stats) {
    PieceFinder finder(search, visitor);
    finder.search_world(world);
    if (!stats) return;
    stats->node_visits += finder.tally.stats.node_visits;
    stats->shape_tests += finder.tally.stats.shape_tests;
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(search_for_pieces);

void find_pieces(const World& world, const PieceSearch& search, PieceVisitor& visitor, QueryStats* stats) {
    HWY_DYNAMIC_DISPATCH(search_for_pieces)(world, search, visitor, stats);
}

}  // namespace hitlab
#endif
