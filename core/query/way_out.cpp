// Out of a mesh or a compound, the way that leaves one piece may lead into the next, as in a corner or a doorway. The
// moves that free the shape from all are no convex set, so this searches: straight out in several directions, and then
// from the best of those inward, sliding along whatever is in the way.

#include "core/geometry/half_spaces.hpp"
#include "core/query/pieces.hpp"

namespace hitlab {
namespace {

class Escape {
public:
    Escape(const World& world, ObjectId object, const Vec3& center, const QueryShape& shape)
        : world_(world), object_(object), center_(center), shape_(shape), mover_(shape, Vec3(0)) {}

    /// The least distance from `start` on, along a unit vector, at which the shape is free. It gives up past `most`.
    [[nodiscard]] double free_along(const Vec3& direction, double start, double most) const {
        for (double distance = start;;) {
            double further = 0;
            near(direction * distance, shape_, [&](const ConvexPiece& piece) {
                if (distance + further > most) return;
                const Convex fixed = piece.convex();
                // Where it leaves a piece is where it would enter from the other side. A depth costs far more than
                // that, so it is found only for a piece that is left later than all before.
                const std::optional<Impact> back = sweep(mover_, -direction, fixed, further > 0 ? -further : infinity);
                const double way = std::max(back ? -back->distance : 0, piece.slack);
                if (way <= further || !is_within(mover_, fixed, 0)) return;
                if (separation(mover_, fixed).distance < -8 * piece.slack) further = way;
            });
            distance += further;
            if (further == 0 || distance > most) return distance;
        }
    }

    /// A shorter move that is free too. Near a free place each piece lies behind a plane, and all that is before those
    /// planes is free.
    [[nodiscard]] Vec3 shortened(Vec3 move) const {
        const double stride = 0.25 * std::min(length(move), length(shape_.half) + shape_.radius);
        QueryShape wider = shape_;
        if (shape_.is_round()) {
            wider.radius += stride;
        } else {
            wider.half += stride;
        }
        for (int round = 0; round < max_rounds; ++round) {
            std::vector<HalfSpace> free;
            double slack = 0;
            near(move, wider, [&](const ConvexPiece& piece) {
                const Impact apart = separation(mover_, piece.convex());
                free.push_back({apart.normal, std::min(-apart.distance, 0.0)});
                slack = std::max(slack, piece.slack);
            });
            std::ranges::sort(free, std::greater(), &HalfSpace::offset);
            const Vec3 step = nearest_within(free, -move, slack / 4).value_or(Vec3(0));
            if (length(step) <= 16 * slack) break;
            move += step * std::min(1.0, stride / length(step));
        }
        // Round a curve each step lifts off a little, so the last is straight back.
        const Vec3 back = -normalize_or(move, {0, 1, 0});
        double room = stride;
        near(move, wider, [&](const ConvexPiece& piece) {
            const Convex fixed = piece.convex();
            if (is_within(mover_, fixed, 16 * piece.slack)) room = 0;
            const std::optional<Impact> impact = sweep(mover_, back, fixed, room);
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

Vec3 way_out(const World& world, ObjectId object, const Vec3& center, const QueryShape& shape, const Impact& deepest) {
    const double depth = std::max(-deepest.distance, 0.0);
    const Escape escape(world, object, center, shape);
    // No way can be shorter than that out of one piece.
    double best = escape.free_along(deepest.normal, depth, infinity);
    if (best == depth) return deepest.normal * depth;

    // The 26 directions of a cube that has one face on that piece's normal, and one edge along the shape.
    const Vec3 side = cross(deepest.normal, shape.axes[std::abs(dot(deepest.normal, shape.axes[1])) < 0.9 ? 1 : 0]);
    const Mat3 cube(normalize(side), normalize(cross(deepest.normal, side)), deepest.normal);
    std::vector<Vec3> moves{deepest.normal * best};
    for (int code = 0; code < 26; ++code) {
        const glm::ivec3 corner(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
        const Vec3 direction = normalize(cube * (code == 13 ? Vec3(1) : Vec3(corner)));
        // A direction that is 25 degrees off can be half as long again, and still slide to the best.
        const double most = 1.5 * best;
        const double distance = escape.free_along(direction, depth, most);
        if (distance <= most) moves.push_back(direction * distance);
        best = std::min(best, distance);
    }
    std::ranges::stable_sort(moves, {}, length_squared);
    moves.resize(std::min<std::size_t>(moves.size(), 4));
    for (Vec3& move : moves) move = escape.shortened(move);
    return std::ranges::min(moves, {}, length_squared);
}

}  // namespace hitlab
