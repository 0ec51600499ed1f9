#include "core/query/shape_query.hpp"

#include "core/query/pieces.hpp"

namespace hitlab {
namespace {

enum class Wanted : std::uint8_t { first, any, every };

bool is_valid(const Vec3& center, const QueryShape& shape) {
    assert(!shape.is_round() || (shape.half.x == 0 && shape.half.z == 0));
    return is_finite(center + shape.axes * shape.half + shape.radius) && min_component(shape.half) >= 0 &&
           shape.radius >= 0;
}

/// Returns whether a triangle faces against `direction`. One that is edge-on, to within rounding, does not.
bool is_facing(const Corners& triangle, const Vec3& direction, double slack) {
    const double size = max_magnitude(triangle[1] - triangle[0]) + max_magnitude(triangle[2] - triangle[0]);
    return dot(area_normal(triangle), direction) < -slack * size / 16;
}

/// The narrow phase of a cast. `keep(hit)` gets each hit that is nearer than those before it on its object.
template <class Keep>
class ShapeCaster : public PieceVisitor {
public:
    ShapeCaster(const Vec3& origin, const ShapeSweep& sweep, const QueryOptions& options, Wanted wanted, Keep keep)
        : origin_(origin), sweep_(sweep), options_(options), wanted_(wanted), keep_(keep) {}

    void visit(const ConvexPiece& piece, PieceLimits& limits) override {
        const auto* triangle = std::get_if<Corners>(&piece.shape);
        if (triangle && !options_.backfaces && !is_facing(*triangle, sweep_.direction(), piece.slack)) return;
        std::optional<Impact> impact = std::visit(
            [&](const auto& target) { return sweep_.entry(target, piece.slack, limits.this_object); }, piece.shape);
        if (impact && impact->distance < 0) impact = from_inside(piece);
        if (!impact) return;
        keep_(piece.hit(*impact, origin_));
        limits.this_object = wanted_ == Wanted::any ? -infinity : impact->distance;
        if (wanted_ != Wanted::every) limits.other_objects = limits.this_object;
    }

private:
    /// Handles a piece that the line enters behind the origin.
    [[nodiscard]] std::optional<Impact> from_inside(const ConvexPiece& piece) const {
        if (options_.inside == StartInside::skip) return std::nullopt;
        const Impact apart = separation(Convex(sweep_.shape(), Vec3(0)), piece.convex());
        if (options_.inside == StartInside::report)
            return apart.distance < -piece.slack / 2 ? std::optional(Impact{0, -sweep_.direction()}) : std::nullopt;
        if (apart.distance > piece.slack || dot(apart.normal, sweep_.direction()) >= 0) return std::nullopt;
        return Impact{0, apart.normal, apart.point};
    }

    const Vec3& origin_;
    const ShapeSweep& sweep_;
    const QueryOptions& options_;
    Wanted wanted_;
    Keep keep_;
};

template <class Keep>
void cast_shape(const World& world, const Ray& ray, const QueryShape& shape, const QueryOptions& options, Wanted wanted,
                QueryStats* stats, Keep keep) {
    const Vec3 direction = normalize(ray.direction * (1 / max_magnitude(ray.direction)));
    if (!is_valid(ray.origin + direction, shape) || !(ray.max_distance > 0)) return;
    const ShapeSweep sweep(shape, direction);
    ShapeCaster caster(ray.origin, sweep, options, wanted, keep);
    // A hit at the very end counts, whichever way its distance was rounded.
    const double reach = ray.max_distance + 0x1p-49 * (ray.max_distance + max_magnitude(ray.origin));
    find_pieces(world, {ray.origin, sweep, reach, options.layers}, caster, stats);
}

std::optional<Hit> cast_for_one(const World& world, const Ray& ray, const QueryShape& shape,
                                const QueryOptions& options, Wanted wanted, QueryStats* stats) {
    std::optional<Hit> found;
    cast_shape(world, ray, shape, options, wanted, stats, [&](const Hit& hit) { found = hit; });
    return found;
}

/// Pieces come object by object, so only the last hit can be on the same object.
void keep_last_of_object(std::vector<Hit>& hits, const Hit& hit) {
    if (!hits.empty() && hits.back().object == hit.object) hits.pop_back();
    hits.push_back(hit);
}

bool is_sphere(const QueryShape& shape) {
    return shape.half == Vec3(0) && shape.radius >= 0;
}

}  // namespace

std::optional<Hit> shape_cast(const World& world, const Ray& ray, const QueryShape& shape, const QueryOptions& options,
                              QueryStats* stats) {
    if (is_sphere(shape)) return sphere_cast(world, ray, shape.radius, options, stats);
    return cast_for_one(world, ray, shape, options, Wanted::first, stats);
}

std::optional<Hit> shape_cast_any(const World& world, const Ray& ray, const QueryShape& shape,
                                  const QueryOptions& options, QueryStats* stats) {
    if (is_sphere(shape)) return any_hit(world, ray, shape.radius, options, stats);
    return cast_for_one(world, ray, shape, options, Wanted::any, stats);
}

void shape_cast_all(const World& world, const Ray& ray, const QueryShape& shape, std::vector<Hit>& hits,
                    const QueryOptions& options, QueryStats* stats) {
    if (is_sphere(shape)) return sphere_cast_all(world, ray, shape.radius, hits, options, stats);
    hits.clear();
    cast_shape(world, ray, shape, options, Wanted::every, stats,
               [&](const Hit& hit) { keep_last_of_object(hits, hit); });
    std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.distance, hit.object); });
}

void overlap_shape(const World& world, const Vec3& center, const QueryShape& shape, std::vector<Hit>& hits,
                   LayerMask layers, QueryStats* stats) {
    hits.clear();
    if (!is_valid(center, shape)) return;
    const Convex mover(shape, Vec3(0));
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& limits) {
        const Convex stationary = piece.convex();
        if (!is_within(mover, stationary, piece.slack)) return;
        hits.push_back(piece.hit(separation(mover, stationary), center));
        hits.back().distance = 0;
        limits.this_object = -infinity;
    };
    find_pieces_at(world, center, shape, layers, no_object, visit, stats);
    std::ranges::sort(hits, {}, &Hit::object);
}

void penetration(const World& world, const Vec3& center, const QueryShape& shape, std::vector<Hit>& hits,
                 LayerMask layers, QueryStats* stats) {
    hits.clear();
    if (!is_valid(center, shape)) return;
    const Convex mover(shape, Vec3(0));
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& /*limits*/) {
        const Convex stationary = piece.convex();
        if (!is_within(mover, stationary, piece.slack)) return;
        const Hit hit = piece.hit(separation(mover, stationary), center);
        if (hits.empty() || hits.back().object != hit.object || hit.distance < hits.back().distance)
            keep_last_of_object(hits, hit);
    };
    find_pieces_at(world, center, shape, layers, no_object, visit, stats);

    for (Hit& hit : hits) {
        const Vec3 move = depenetrate(world, hit.object, center, shape, {hit.distance, hit.normal});
        hit.distance = length(move);
        hit.normal = normalize_or(move, hit.normal);
    }
    std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(-hit.distance, hit.object); });
}

}  // namespace hitlab
