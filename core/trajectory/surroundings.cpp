#include "core/trajectory/surroundings.hpp"

#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

// These are the cosines of Jolt's angles, as Godot sets them. A contact within 1 degree of a face's normal is on the
// face, contacts within 5 degrees of each other are one, and a ridge of under 50 degrees is smooth.
constexpr double on_face_cosine = 0.999848, same_contact_cosine = 0.996195, smooth_ridge_cosine = 0.642788;
/// A box is rounded by at most this share of its least half extent.
constexpr double box_rounding_share = 0.08;

Vec3 front_of(const Corners& triangle) {
    return normalize_or(area_normal(triangle), Vec3(0));
}

/// Returns the piece's own closest point, without any rounding.
Touch nearest_on_piece(const ConvexPiece& piece, const Vec3& point) {
    return std::visit(Overloaded{[&](const Convex& convex) {
                                     const Impact apart = separation(Convex(Sphere{point, 0}), convex);
                                     return Touch{apart.distance, apart.normal};
                                 },
                                 [&](const auto& shape) { return nearest_surface(shape, point); }},
                      piece.shape);
}

}  // namespace

Surroundings::Surroundings(const World& world, LayerMask layers, const Sphere& ball, double box_rounding)
    : world_(world), layers_(layers), center_(ball.center), radius_(ball.radius), box_rounding_(box_rounding) {}

void Surroundings::move(const Vec3& offset) {
    center_ += offset;
    last_move_ = length(offset);
    travelled_ += last_move_;
}

void Surroundings::look_ahead(double gap) {
    if (distance(center_, known_.center) + radius_ + gap <= known_.radius) return;
    // One search serves the next few steps.
    known_ = {center_, 3 * radius_ + gap + 4 * std::max(gap, last_move_)};
    nearby_.clear();
    find_pieces_at(world_, center_, QueryShape{Vec3(0), known_.radius}, layers_, no_object,
                   [&](const ConvexPiece& piece, PieceLimits& /*limits*/) { nearby_.push_back({piece}); });
}

Touch Surroundings::nearest(const ConvexPiece& piece, const Vec3& offset) const {
    const Vec3 point = center_ - known_.center + offset;
    const Box* box = std::get_if<Box>(&piece.shape);
    const double rounding = box ? std::min(box_rounding_, box_rounding_share * min_component(box->half)) : 0;
    const Touch touch =
        box ? nearest_surface(Box{box->center, box->half - rounding, box->axes}, point) : nearest_on_piece(piece, point);
    return {touch.distance - rounding - radius_, touch.normal};
}

std::span<const Surroundings::Touching> Surroundings::contacts(double gap) {
    look_ahead(gap);
    candidates_.clear();
    for (auto& [piece, clear_until] : nearby_) {
        if (travelled_ + gap < clear_until) continue;
        const Touch touch = nearest(piece, Vec3(0));
        clear_until = travelled_ + touch.distance;
        if (touch.distance > gap) continue;
        const Corners* triangle = std::get_if<Corners>(&piece.shape);
        const double facing = triangle ? dot(front_of(*triangle), touch.normal) : 1;
        if (facing >= 0) candidates_.push_back({&piece, touch, facing < on_face_cosine});
    }
    std::ranges::stable_sort(candidates_, {},
                             [](const Candidate& each) { return std::pair(each.is_on_edge, each.touch.distance); });

    contacts_.clear();
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
        const auto& [piece, touch, is_on_edge] = candidates_[i];
        const Vec3 point = center_ - known_.center - touch.normal * (radius_ + touch.distance);
        // A point that a nearer piece of the same object has too is on a seam between them.
        const auto covers = [&](const Candidate& nearer) {
            return nearer.piece->object == piece->object &&
                   (dot(nearer.touch.normal, touch.normal) > same_contact_cosine ||
                    nearest_on_piece(*nearer.piece, point).distance < (is_on_edge ? 1e-3 * radius_ : box_rounding_ / 2));
        };
        const bool may_be_seam = is_on_edge || !std::holds_alternative<Corners>(piece->shape);
        const auto repeats = [&](const Touching& other) {
            return other.object == piece->object && dot(other.normal, touch.normal) > same_contact_cosine;
        };
        if (may_be_seam ? std::ranges::none_of(std::span(candidates_).first(i), covers)
                        : std::ranges::none_of(contacts_, repeats))
            contacts_.push_back({touch.distance, touch.normal, piece->object});
    }
    return contacts_;
}

/// `point` must be on an edge of the piece's triangle. That is an inner edge if every edge there has a neighbour that
/// goes on smoothly, or bends toward the front.
bool Surroundings::is_inner_edge(const ConvexPiece& piece, const Vec3& point) const {
    const auto& own = std::get<Corners>(piece.shape);
    const Vec3 front = front_of(own);
    const double close = 1e-3 * radius_;
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const Vec3 &a = own[edge], &b = own[(edge + 1) % 3];
        if (distance(nearest_on_segment(a, b, point), point) > close) continue;
        const auto goes_on = [&](const Nearby& near) {
            const Corners* other = std::get_if<Corners>(&near.piece.shape);
            for (std::size_t i = 0; other && near.piece.object == piece.object && i < 3; ++i) {
                if ((*other)[i] != b || (*other)[(i + 1) % 3] != a) continue;
                return dot(front_of(*other), front) > smooth_ridge_cosine || dot((*other)[(i + 2) % 3] - a, front) > close;
            }
            return false;
        };
        if (std::ranges::none_of(nearby_, goes_on)) return false;
    }
    return true;
}

std::optional<Surroundings::Stop> Surroundings::sweep(const Vec3& offset, double depth) {
    constexpr int max_steps = 24;
    const double reach = length(offset);
    look_ahead(reach);
    Stop first;
    for (auto& [piece, clear_until] : nearby_) {
        if (travelled_ + reach < clear_until) continue;
        const Corners* triangle = std::get_if<Corners>(&piece.shape);
        const Vec3 front = triangle ? front_of(*triangle) : Vec3(0);
        if (dot(front, offset) > 0) continue;
        // The gap to a convex piece is convex along a line, so Newton's steps never pass the contact.
        Touch touch = nearest(piece, Vec3(0));
        clear_until = travelled_ + touch.distance;
        double share = 0;
        for (int step = 0; step < max_steps && touch.distance > 1e-6 * radius_ && share < first.end; ++step) {
            const double closing = -dot(touch.normal, offset);
            share = closing > 0 ? share + touch.distance / closing : 1;
            if (share < first.end) touch = nearest(piece, offset * share);
        }
        if (share >= first.end || -dot(touch.normal, offset) <= depth) continue;
        if (triangle && dot(front, touch.normal) < on_face_cosine && dot(touch.normal, offset) < dot(front, offset) &&
            is_inner_edge(piece, nearest_on_triangle(*triangle, center_ - known_.center + offset * share)))
            touch.normal = front;
        const double closing = -dot(touch.normal, offset);
        if (closing > depth && share + depth / closing < first.end)
            first = {share, share + depth / closing, touch.normal, piece.object};
    }
    return first.object == no_object ? std::nullopt : std::optional(first);
}

}  // namespace hitlab
