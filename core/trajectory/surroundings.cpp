#include "core/trajectory/surroundings.hpp"

#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

// These are the cosines of Jolt's angles, as Godot sets them. A contact within 1 degree of a face's normal is on the
// face, contacts within 5 degrees of each other are one, and a ridge of under 50 degrees is smooth.
constexpr double on_face_cosine = 0.999848, same_contact_cosine = 0.996195, smooth_ridge_cosine = 0.642788;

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

/// Appends the corners of the face that looks most along `toward`, in any order, and returns its normal. A round piece
/// has no face, and gives `toward`.
Vec3 add_face(const ConvexPiece& piece, const Vec3& toward, std::vector<Vec3>& corners) {
    if (const Corners* triangle = std::get_if<Corners>(&piece.shape)) {
        corners.insert(corners.end(), triangle->begin(), triangle->end());
        return front_of(*triangle);
    }
    if (const Box* box = std::get_if<Box>(&piece.shape)) {
        const int axis = largest_axis(absolute(toward * box->axes));
        const Vec3 normal = box->axes[axis] * std::copysign(1.0, dot(toward, box->axes[axis]));
        for (int i = 0; i < 8; ++i) {
            if (dot(box->corner(i) - box->center, normal) >= 0) corners.push_back(box->corner(i));
        }
        return normal;
    }
    std::vector<Corners> triangles;
    if (const Convex* hull = std::get_if<Convex>(&piece.shape)) hull->add_faces_to(triangles);
    if (triangles.empty()) return toward;
    const Vec3 normal =
        front_of(std::ranges::max(triangles, {}, [&](const Corners& each) { return dot(front_of(each), toward); }));
    for (const Corners& triangle : triangles) {
        if (dot(front_of(triangle), normal) > on_face_cosine)
            corners.insert(corners.end(), triangle.begin(), triangle.end());
    }
    return normal;
}

/// Returns the ends of the edge of a face that is nearest to a point beside it, or the nearest corner twice.
std::array<Vec3, 2> nearest_edge(std::span<const Vec3> face, const Vec3& point) {
    std::array<Vec3, 2> edge{};
    double least = infinity;
    for (std::size_t i = 0; i < face.size(); ++i) {
        for (const Vec3& other : face.first(i)) {
            const double share = segment_fraction(face[i], other, point);
            const double away = distance(mix(face[i], other, share), point);
            if (away >= least) continue;
            least = away;
            edge = {share > 1 - 1e-6 ? other : face[i], share < 1e-6 ? face[i] : other};
        }
    }
    return edge;
}

}  // namespace

Surroundings::Surroundings(const World& world, LayerMask layers, const Sphere& ball, double rounding)
    : world_(world), layers_(layers), center_(ball.center), radius_(ball.radius), rounding_(rounding) {}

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

Touch Surroundings::nearest(Nearby& near, const Vec3& offset) const {
    const Vec3 point = center_ - known_.center + offset;
    if (const Box* box = std::get_if<Box>(&near.piece.shape)) {
        const double rounding = std::min(rounding_, RoundedHull::max_share * min_component(box->half));
        const Touch touch = nearest_surface(Box{box->center, box->half - rounding, box->axes}, point);
        return {touch.distance - rounding - radius_, touch.normal};
    }
    Touch touch = nearest_on_piece(near.piece, point);
    // Rounding only takes from a hull, so it matters only near by.
    const Convex* convex = std::get_if<Convex>(&near.piece.shape);
    if (convex && rounding_ > 0 && convex->facing() && touch.distance > 0 && touch.distance - radius_ < rounding_) {
        if (!near.rounded) near.rounded.emplace(*convex, rounding_);
        if (near.rounded->is_round()) touch = near.rounded->nearest_surface(point);
    }
    return {touch.distance - radius_, touch.normal};
}

std::span<const Surroundings::Touching> Surroundings::contacts(double gap, bool has_seams) {
    look_ahead(gap);
    candidates_.clear();
    for (Nearby& near : nearby_) {
        if (travelled_ + gap < near.clear_until) continue;
        const Touch touch = nearest(near, Vec3(0));
        near.clear_until = travelled_ + touch.distance;
        const Corners* triangle = std::get_if<Corners>(&near.piece.shape);
        if (touch.distance <= gap && !(triangle && dot(front_of(*triangle), touch.normal) < 0))
            candidates_.push_back({&near.piece, touch});
    }
    if (!has_seams && candidates_.size() > 1) drop_seams();

    contacts_.clear();
    for (const Candidate& each : candidates_) {
        const auto repeats = [&](const Touching& other) {
            return other.object == each.piece->object &&
                   dot(other.normal, each.touch.normal) > (has_seams ? 1 - 1e-9 : same_contact_cosine);
        };
        if (std::ranges::none_of(contacts_, repeats))
            contacts_.push_back({each.touch.distance, each.touch.normal, each.piece->object, each.piece->part});
    }
    return contacts_;
}

/// This is Jolt's removal of internal edges. Contacts on faces come first, and then the nearer ones. One on an edge is
/// dropped if the faces of earlier ones on the same object have that edge's ends as corners.
void Surroundings::drop_seams() {
    constexpr double same_corner = 1e-4;
    corners_.clear();
    for (Candidate& each : candidates_) {
        each.first_corner = corners_.size();
        each.is_on_edge = dot(add_face(*each.piece, each.touch.normal, corners_), each.touch.normal) < on_face_cosine;
        each.corner_count = corners_.size() - each.first_corner;
    }
    std::ranges::stable_sort(candidates_, {},
                             [](const Candidate& each) { return std::pair(each.is_on_edge, each.touch.distance); });
    const auto face_of = [&](const Candidate& each) {
        return std::span(corners_).subspan(each.first_corner, each.corner_count);
    };
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
        Candidate& own = candidates_[i];
        const auto is_shared = [&](const Vec3& corner) {
            return std::ranges::any_of(std::span(candidates_).first(i), [&](const Candidate& earlier) {
                return earlier.piece->object == own.piece->object &&
                       std::ranges::any_of(face_of(earlier),
                                           [&](const Vec3& other) { return distance(other, corner) < same_corner; });
            });
        };
        const Vec3 point = center_ - known_.center - own.touch.normal * (radius_ + own.touch.distance);
        own.is_seam = own.is_on_edge && std::ranges::all_of(nearest_edge(face_of(own), point), is_shared);
    }
    std::erase_if(candidates_, std::mem_fn(&Candidate::is_seam));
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
                return dot(front_of(*other), front) > smooth_ridge_cosine ||
                       dot((*other)[(i + 2) % 3] - a, front) > close;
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
    for (Nearby& near : nearby_) {
        auto& [piece, clear_until, rounded] = near;
        if (travelled_ + reach < clear_until) continue;
        const Corners* triangle = std::get_if<Corners>(&piece.shape);
        const Vec3 front = triangle ? front_of(*triangle) : Vec3(0);
        if (dot(front, offset) > 0) continue;
        // The gap to a convex piece is convex along a line, so Newton's steps never pass the contact.
        Touch touch = nearest(near, Vec3(0));
        clear_until = travelled_ + touch.distance;
        double share = 0;
        for (int step = 0; step < max_steps && touch.distance > 1e-6 * radius_ && share < first.end; ++step) {
            const double closing = -dot(touch.normal, offset);
            share = closing > 0 ? share + touch.distance / closing : 1;
            if (share < first.end) touch = nearest(near, offset * share);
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
