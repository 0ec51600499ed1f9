#include "core/robot/link_shapes.hpp"

#include "core/fit/bounding.hpp"
#include "core/fit/common/inside.hpp"
#include "core/query/pieces.hpp"
#include "core/query/query.hpp"

namespace hitlab {
namespace {

std::array<Vec3, 6> tips_of(const Shape& shape) {
    std::array<Vec3, 6> tips{};
    for (int side = 0; side < 6; ++side) tips[side] = support(shape, Mat3(side % 2 ? 1 : -1)[side / 2]);
    return tips;
}

// One collider is split into convex pieces, and the other is queried for what each may touch, with the traversal that
// box queries use. A mesh is split by descending its BVH, so a subtree whose box touches nothing is skipped.

/// Shapes closer than this share of the pair's size touch, so that coplanar faces always do.
constexpr double touch_rounding = 1e-9;
/// The boxes of a tree are rounded to floats.
constexpr double tree_box_rounding = 1e-6;

/// One search for the closest pieces of two colliders. It works in the coordinates of the queried one.
class PairSearch {
public:
    /// The search looks no farther than `limit`, and stops at a distance of `enough`.
    PairSearch(const PlacedTouchable& a, const PlacedTouchable& b, double limit, double enough)
        // Querying a mesh is cheaper than splitting it.
        : split_(a.shape.has_mesh() ? b : a),
          queried_(a.shape.has_mesh() ? a : b),
          into_queried_(queried_.place.inverse() * split_.place),
          rounding_(touch_rounding * (a.shape.collider().bounds().diagonal() + b.shape.collider().bounds().diagonal())),
          nearest_(std::max(limit, rounding_)),
          enough_(std::max(enough, rounding_)) {
        const Collider& split = split_.shape.collider();
        if (!split.bounds().transformed(into_queried_).inflated(nearest_).overlaps(queried_.shape.collider().bounds()))
            return;
        if (limit > 0 && split_.shape.has_mesh()) start_near();
        for (const Shape& part : split.parts()) {
            if (const auto* mesh = std::get_if<MeshShape>(&part)) {
                descend(mesh->tree(), 0);
            } else {
                try_piece(convex_of(part, into_queried_), placed_box(bounds(part)));
            }
        }
    }

    /// Returns whether two pieces are within `enough`.
    [[nodiscard]] bool is_done() const { return found_.has_value(); }
    [[nodiscard]] double distance() const { return is_done() ? 0 : nearest_; }
    [[nodiscard]] Vec3 place() const {
        assert(is_done());
        return queried_.place(separation(found_->first, found_->second).point);
    }

private:
    [[nodiscard]] Box placed_box(const Aabb& box) const {
        return {into_queried_(box.center()), box.size() / 2.0, into_queried_.linear};
    }

    /// Returns a shape around all points within the best distance of a box. Far out, a capsule is tighter than a box.
    [[nodiscard]] QueryShape reach_of(const Box& box) const {
        const int along = largest_axis(box.half);
        const int first = (along + 2) % 3, second = (along + 1) % 3;
        const double width = std::hypot(box.half[first], box.half[second]);
        if (nearest_ < width) return {box.half + nearest_, 0, box.axes};
        return {{0, box.half[along], 0}, width + nearest_, Mat3(box.axes[first], box.axes[along], box.axes[second])};
    }

    template <class Visit>
    void visit_pieces_near(const Box& box, const Visit& visit) const {
        const World& world = queried_.shape.world();
        // A closest-point query visits few nodes, while an overlap query with a large shape visits many.
        const double radius = length(box.half);
        if (nearest_ > radius / 2 && !closest_point(world, box.center, nearest_ + radius)) return;
        find_pieces_at(world, box.center, reach_of(box), all_layers, 0, visit);
    }

    /// Alternates closest-point queries between the two. That often finds the closest pair, and always bounds it.
    void start_near() {
        constexpr int rounds = 3;
        const Affine into_split = into_queried_.inverse();
        Vec3 there = queried_.shape.collider().bounds().center();
        for (int round = 0; round < rounds; ++round) {
            const Vec3 here = into_queried_(closest_point(split_.shape.world(), into_split(there))->point);
            there = closest_point(queried_.shape.world(), here)->point;
            nearest_ = std::min(nearest_, glm::distance(here, there));
            if (glm::distance(here, there) > enough_) continue;
            found_.emplace(Convex(Sphere{here}), Convex(Sphere{there}));
            return;
        }
    }

    void try_piece(const Convex& piece, const Box& around) {
        if (is_done()) return;
        const Convex mover = piece.moved(-around.center);
        visit_pieces_near(around, [&](const ConvexPiece& other, PieceLimits& limits) {
            const Convex fixed = other.convex();
            if (!is_within(mover, fixed, nearest_)) return;
            if (nearest_ > enough_ && !is_within(mover, fixed, enough_)) {
                nearest_ = std::min(nearest_, separation(mover, fixed).distance);
                return;
            }
            found_.emplace(piece, fixed.moved(around.center));
            limits = {-infinity, -infinity};
        });
    }

    [[nodiscard]] bool may_touch(const Box& box) const {
        bool has_any = false;
        visit_pieces_near(box, [&](const ConvexPiece& /*piece*/, PieceLimits& limits) {
            has_any = true;
            limits = {-infinity, -infinity};
        });
        return has_any;
    }

    void descend(const TriangleTree& tree, std::uint32_t index) {
        const Bvh& bvh = tree.bvh();
        const BvhNode& node = bvh.nodes[index];
        for (int slot = 0; slot < BvhNode::width && !is_done(); ++slot) {
            const std::uint32_t child = node.children[slot];
            if (child == BvhNode::unused) continue;
            if (!may_touch(placed_box(node.box(slot).to_aabb(bvh.origin).inflated(tree_box_rounding * bvh.reach))))
                continue;
            if (child & BvhNode::leaf_bit) {
                try_leaf(tree.leaf(child & ~BvhNode::leaf_bit));
            } else {
                descend(tree, child);
            }
        }
    }

    void try_leaf(const TriangleTree::Leaf& leaf) {
        for (std::uint32_t lane = 0; lane < leaf.count(); ++lane) {
            const Corners triangle{into_queried_(leaf.corner(lane, 0)), into_queried_(leaf.corner(lane, 1)),
                                   into_queried_(leaf.corner(lane, 2))};
            try_piece(Convex(triangle), box_around_triangle(triangle));
        }
    }

    const PlacedTouchable& split_;
    const PlacedTouchable& queried_;
    Affine into_queried_;
    double rounding_, nearest_, enough_;
    std::optional<std::pair<Convex, Convex>> found_;
};

}  // namespace

Convex convex_of(const Shape& solid, const Affine& place) {
    assert(is_solid(solid));
    return match(
        solid,
        [&](const Sphere& sphere) {
            return Convex(Sphere{place(sphere.center), sphere.radius});
        },
        [&](const Capsule& capsule) {
            return Convex(Capsule{place(capsule.a), place(capsule.b), capsule.radius});
        },
        [&](const Box& box) {
            return Convex(Box{place(box.center), box.half, place.linear * box.axes});
        },
        [&](const Cylinder& cylinder) { return Convex(cylinder, place); },
        [&](const Faceted auto& hull) { return Convex(*hull.tree().hull_rows(), place, 0); });
}

LinkShapes::LinkShapes(const Robot& robot, const LinkColliders& colliders)
    : robot_(robot), is_shaped_body_(robot.links.size()) {
    assert(colliders.size() == robot.links.size());
    for (int i = 0; i < robot.link_count(); ++i) {
        const Link& link = robot.links[i];
        const bool is_a_zone = link.is_only_marked() && colliders[i] == link.collision;
        ColliderPtr shape = link.visual && !is_a_zone ? link.visual : link.collision ? link.collision : colliders[i];
        if (link.is_ghost && !colliders[i]) shape = nullptr;
        colliders_.push_back(colliders[i] ? std::make_shared<Touchable>(colliders[i]) : nullptr);
        reals_.push_back(shape ? std::make_shared<Touchable>(shape) : nullptr);
        Aabb box;
        for (const ColliderPtr& each : {colliders[i], shape}) {
            if (each) box.grow(each->bounds());
        }
        hulls_.push_back((link.hull && !is_a_zone) || !shape ? link.hull
                                                             : make_collider({Box{box.center(), box.size() / 2.0}}));
        balls_.push_back({box.center(), box.diagonal() / 2});
        tips_.push_back(shape ? tips_of(shape->parts().at(0)) : std::array<Vec3, 6>{});
        if (shape || link.visual) is_shaped_body_[robot.body_of(i)] = true;
    }
}

std::vector<LinkPair> LinkShapes::pairs() const {
    std::vector<LinkPair> all;
    for (int first = 0; first < robot_.link_count(); ++first) {
        for (int second = first + 1; real(first) && second < robot_.link_count(); ++second) {
            if (real(second)) all.push_back({first, second});
        }
    }
    return all;
}

bool LinkShapes::are_adjacent(const LinkPair& pair) const {
    assert(pair.first < pair.second);
    const auto [upper, lower] = std::minmax({robot_.body_of(pair.first), robot_.body_of(pair.second)});
    // A table that is fixed to the world beside a robot is no part of its base.
    const auto branch_of = [&](int link) {
        while (link > 0 && robot_.parent_of(link) > 0) link = robot_.parent_of(link);
        return link;
    };
    const bool is_in_a_world = robot_.link_name(0) == "world" && !real(0);
    if (is_in_a_world && upper != lower && branch_of(pair.first) != branch_of(pair.second)) return false;
    int above = lower;
    while (above > upper && (above == lower || !is_shaped_body_[above]))
        above = robot_.body_of(robot_.parent_of(above));
    return above == upper;
}

bool LinkShapes::colliders_touch(const LinkPair& pair, std::span<const Affine> places) const {
    const auto [a, b] = pair;
    return collider(a) && collider(b) && are_within({*collider(a), places[a]}, {*collider(b), places[b]}, 0);
}

std::optional<Vec3> LinkShapes::where_colliders_touch(const LinkPair& pair, std::span<const Affine> places) const {
    const auto [a, b] = pair;
    if (!collider(a) || !collider(b)) return std::nullopt;
    return touching_place({*collider(a), places[a]}, {*collider(b), places[b]});
}

bool LinkShapes::hulls_within(const LinkPair& pair, std::span<const Affine> places, double gap) const {
    const auto [a, b] = pair;
    return is_within(convex_of(hull(b), places[a].inverse() * places[b]), convex_of(hull(a), {}), gap);
}

bool LinkShapes::really_within(const LinkPair& pair, std::span<const Affine> places, double gap) const {
    assert(real(pair.first) && real(pair.second));
    const auto [a, b] = pair;
    return hulls_within(pair, places, gap) &&
           (are_within({*real(a), places[a]}, {*real(b), places[b]}, gap) || buried_point(pair, places));
}

std::optional<Vec3> LinkShapes::where_really_touch(const LinkPair& pair, std::span<const Affine> places) const {
    const auto [a, b] = pair;
    if (!hulls_within(pair, places, 0)) return std::nullopt;
    const std::optional<Vec3> place = touching_place({*real(a), places[a]}, {*real(b), places[b]});
    return place ? place : buried_point(pair, places);
}

double LinkShapes::real_clearance(const LinkPair& pair, std::span<const Affine> places, double limit) const {
    const auto [a, b] = pair;
    return buried_point(pair, places) ? 0 : clearance({*real(a), places[a]}, {*real(b), places[b]}, limit);
}

std::optional<Vec3> LinkShapes::buried_point(const LinkPair& pair, std::span<const Affine> places) const {
    for (const auto& [inner, outer] : {pair, LinkPair{pair.second, pair.first}}) {
        const Affine into_outer = places[outer].inverse() * places[inner];
        const Touchable& around = *real(outer);
        const auto is_in_bounds = [&](const Vec3& tip) {
            return around.collider().bounds().overlaps({into_outer(tip), into_outer(tip)});
        };
        const auto is_inside = [&](const Vec3& tip) { return is_enclosed(around.world(), into_outer(tip)); };
        if (std::ranges::all_of(tips_[inner], is_in_bounds) && std::ranges::all_of(tips_[inner], is_inside))
            return places[inner](tips_[inner][0]);
    }
    return std::nullopt;
}

Touchable::Touchable(const ColliderPtr& collider)
    : collider_(collider), world_(collider), has_mesh_(!std::ranges::all_of(collider->parts(), is_solid)) {}

bool are_within(const PlacedTouchable& a, const PlacedTouchable& b, double gap) {
    assert(gap >= 0);
    return PairSearch(a, b, gap, gap).is_done();
}

double clearance(const PlacedTouchable& a, const PlacedTouchable& b, double limit) {
    return std::min(limit, PairSearch(a, b, limit, 0).distance());
}

std::optional<Vec3> touching_place(const PlacedTouchable& a, const PlacedTouchable& b) {
    const PairSearch search(a, b, 0, 0);
    return search.is_done() ? std::optional(search.place()) : std::nullopt;
}

}  // namespace hitlab
