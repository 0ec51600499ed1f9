// Depenetration from a mesh or a compound. Leaving one piece may lead into the next, as in a corner or a doorway, so
// the translations that free the shape are not a convex set. This is a local search: it moves straight out in several
// directions, and then shortens the best of those by sliding along the obstacles.

#include "core/geometry/plane.hpp"
#include "core/query/pieces.hpp"

namespace hitlab {
namespace {

class Depenetration {
public:
    Depenetration(const World& world, ObjectId object, const Vec3& center, const QueryShape& shape)
        : world_(world), object_(object), center_(center), shape_(shape), mover_(shape, Vec3(0)) {}

    /// Returns the minimum distance from `start` on, along a unit vector, at which the shape is free. It gives up past
    /// `max_distance`.
    [[nodiscard]] double free_along(const Vec3& direction, double start, double max_distance) const {
        for (double distance = start;;) {
            double further = 0;
            near(direction * distance, shape_, [&](const ConvexPiece& piece) {
                if (distance + further > max_distance) return;
                const Convex stationary = piece.convex();
                // The shape leaves a piece where it would enter from the other side. A depth costs far more than that
                // sweep, so it is computed only for a piece that is left later than all before.
                const std::optional<Impact> back =
                    sweep(mover_, -direction, stationary, further > 0 ? -further : infinity);
                const double exit_distance = std::max(back ? -back->distance : 0, piece.slack);
                if (exit_distance <= further || !is_within(mover_, stationary, 0)) return;
                if (separation(mover_, stationary).distance < -8 * piece.slack) further = exit_distance;
            });
            distance += further;
            if (further == 0 || distance > max_distance) return distance;
        }
    }

    /// Returns a shorter translation that is also free. Near a free position each piece lies behind a separating plane,
    /// and everything in front of those planes is free.
    [[nodiscard]] Vec3 shortened(Vec3 move) const {
        const double stride = 0.25 * std::min(length(move), length(shape_.half) + shape_.radius);
        QueryShape wider = shape_;
        if (shape_.is_round()) {
            wider.radius += stride;
        } else {
            wider.half += stride;
        }
        for (int round = 0; round < max_rounds; ++round) {
            std::vector<Plane> free;
            double slack = 0;
            near(move, wider, [&](const ConvexPiece& piece) {
                const Impact apart = separation(mover_, piece.convex());
                free.push_back({apart.normal, std::min(-apart.distance, 0.0)});
                slack = std::max(slack, piece.slack);
            });
            std::ranges::sort(free, std::greater(), &Plane::offset);
            const Vec3 step = nearest_within(free, -move, slack / 4).value_or(Vec3(0));
            if (length(step) <= 16 * slack) break;
            move += step * std::min(1.0, stride / length(step));
        }
        // Round a curved surface each step lifts off a little, so the last step goes straight back.
        const Vec3 back = -normalize_or(move, {0, 1, 0});
        double room = stride;
        near(move, wider, [&](const ConvexPiece& piece) {
            const Convex stationary = piece.convex();
            if (is_within(mover_, stationary, 16 * piece.slack)) room = 0;
            const std::optional<Impact> impact = sweep(mover_, back, stationary, room);
            if (impact && impact->distance >= 0) room = impact->distance;
        });
        return move + back * room;
    }

private:
    static constexpr int max_rounds = 32;

    void near(const Vec3& move, const QueryShape& shape, const auto& visit) const {
        find_pieces_at(world_, center_ + move, shape, all_layers, object_,
                       [&](const ConvexPiece& piece, PieceLimits& /*limits*/) { visit(piece); });
    }

    const World& world_;
    ObjectId object_;
    const Vec3& center_;
    const QueryShape& shape_;
    Convex mover_;
};

}  // namespace

Vec3 depenetrate(const World& world, ObjectId object, const Vec3& center, const QueryShape& shape,
                 const Impact& deepest) {
    assert(object < world.id_limit());
    const double depth = std::max(-deepest.distance, 0.0);
    const Depenetration search(world, object, center, shape);
    // No translation can be shorter than the one out of the deepest piece.
    double best = search.free_along(deepest.normal, depth, infinity);
    if (best == depth) return deepest.normal * depth;

    // Try the 26 directions of a cube that has one face on that piece's normal, and one edge along the shape.
    const Vec3 side = cross(deepest.normal, shape.axes[std::abs(dot(deepest.normal, shape.axes[1])) < 0.9 ? 1 : 0]);
    const Mat3 cube(normalize(side), normalize(cross(deepest.normal, side)), deepest.normal);
    std::vector<Vec3> moves{deepest.normal * best};
    for (int code = 0; code < 26; ++code) {
        const glm::ivec3 corner(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
        const Vec3 direction = normalize(cube * (code == 13 ? Vec3(1) : Vec3(corner)));
        // A direction that is 25 degrees off can be 1.5 times as long, and still slide to the best.
        const double max_distance = 1.5 * best;
        const double distance = search.free_along(direction, depth, max_distance);
        if (distance <= max_distance) moves.push_back(direction * distance);
        best = std::min(best, distance);
    }
    std::ranges::stable_sort(moves, {}, length_squared);
    moves.resize(std::min<std::size_t>(moves.size(), 4));
    for (Vec3& move : moves) move = search.shortened(move);
    return std::ranges::min(moves, {}, length_squared);
}

}  // namespace hitlab
