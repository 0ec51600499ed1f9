// The steps that all casts at a world share: preparing the ray, choosing the nearest object and writing the hit.

#if defined(HITLAB_QUERY_WORLD_CAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_WORLD_CAST_INL
#undef HITLAB_QUERY_WORLD_CAST_INL
#else
#define HITLAB_QUERY_WORLD_CAST_INL
#endif

#include "core/query/cast-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

struct NoTally {
    void node() const {}
    void shapes(std::size_t /*count*/) const {}
};

/// Nearly every direction is of unit length but for rounding.
HWY_INLINE bool is_nearly_unit(const Vec3& direction) {
    return std::abs(length_squared(direction) - 1) < 4e-6;
}

/// Normalises such a direction by a series, which is as exact there as a square root, and faster.
HWY_INLINE Vec3 made_unit(const Vec3& nearly_unit) {
    const double excess = length_squared(nearly_unit) - 1;
    return nearly_unit * (1 - excess * (0.5 - 0.375 * excess));
}

/// Returns nothing for a degenerate ray.
HWY_INLINE std::optional<Vec3> unit_direction(const Ray& ray, double radius) {
    Vec3 direction = ray.direction;
    if (is_nearly_unit(direction)) {
        direction = made_unit(direction);
    } else {
        double size = length_squared(direction);
        if (!(size > 1e-200 && size < 1e200)) {
            direction /= max_magnitude(direction);
            size = length_squared(direction);
        }
        direction /= std::sqrt(size);
    }
    if (!is_finite(ray.origin + direction + radius) || !(ray.max_distance > 0)) return std::nullopt;
    return direction;
}

/// Returns the rounding error in a cast's origin.
HWY_INLINE double slack_at(const Vec3& origin, double radius) {
    return double_error * max_magnitude(origin) + double_error * radius;
}

template <bool Swept, class Tally>
HWY_INLINE CastQuery<Swept, Tally> cast_query(const Vec3& origin, const Vec3& direction, double radius,
                                              const QueryOptions& options, bool stop_at_any, Tally& tally) {
    const Sides sides = options.backfaces ? Sides::both : Sides::front;
    return {{origin.x, origin.y, origin.z},
            {direction.x, direction.y, direction.z},
            radius,
            slack_at(origin, radius),
            sides,
            options.inside,
            stop_at_any,
            tally};
}

/// A hit at the very end of a ray counts, whichever way its distance was rounded.
HWY_INLINE double reach_of(const Ray& ray, double slack) {
    return ray.max_distance * (1 + double_error) + slack;
}

/// A single object's own tests reject a miss as early as the world's BVH would, so that is skipped.
HWY_INLINE bool is_lone(const World& world) {
    return world.size() == 1 && world.bvh().nodes[0].children[0] == BvhNode::leaf_bit;
}

/// The world must have an object.
HWY_INLINE ChildPrefetch prefetch_in(const World& world) {
    return {world.bvh(), &world.placed(0), sizeof(PlacedCollider)};
}

/// The nearest object that a cast has hit. A tie goes to the lower id, so that the search order does not matter.
struct FirstHit {
    Best best;
    ObjectId object = no_object;

    /// `hit` must be no farther than `best`.
    HWY_INLINE bool take(ObjectId id, const Best& hit) {
        if (hit.distance == best.distance && id > object) return false;
        best.assign(hit);
        object = id;
        return true;
    }
};

template <class Query>
HWY_INLINE bool test_object(const World& world, ObjectId id, LayerMask layers, const Query& query, Best& best) {
    if (!world.is_in(id, layers)) return false;
    return visit_shape(world.placed(id), [&]<class Placed>(const Placed& shape) HITLAB_INLINED HWY_ATTR {
        if constexpr (std::is_same_v<Placed, Sphere> || std::is_same_v<Placed, Capsule> || std::is_same_v<Placed, Box>)
            return query.test(shape, best);
        // These tests are not inlined. They get a copy, so that `best` itself can stay in registers.
        Best copy{best.distance};
        if (!query.test(shape, copy)) return false;
        best.assign(copy);
        return true;
    });
}

template <class Query>
HWY_INLINE void write_hit(Hit& hit, const Query& query, const Best& best, ObjectId id) {
    const bool started_inside =
        query.inside == StartInside::report && best.distance == 0 && best.normal == -query.direction;
    // Write field by field, since copying a whole Hit that was just written stalls store forwarding.
    hit.distance = best.distance;
    hit.point = query.origin + query.direction * best.distance - best.normal * (started_inside ? 0 : query.radius);
    assign(hit.normal, best.normal);
    hit.object = id;
    hit.part = best.part;
    hit.triangle = best.triangle;
}

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
