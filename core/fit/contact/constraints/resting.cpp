#include "core/fit/contact/constraints/resting.hpp"

#include "core/base/text.hpp"
#include "core/geometry/nearest.hpp"
#include "core/geometry/polyline.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::contact {
namespace {

// These are shares of the model's diagonal.
/// Points within this height of the lowest one touch the floor.
constexpr double foot_height = 0.001;
constexpr double min_margin = 0.02;
constexpr double top_depth = 0.01;

/// A collider must keep half of the model's margin.
constexpr double kept_margin = 0.5;
/// An octagon keeps 92% of a round foot's margin.
constexpr int foot_directions = 8;
constexpr double octagon_share = 0.92;

// These are shares of the model's outline.
constexpr double min_top = 0.5;
constexpr double likely_top = 0.35;
constexpr double min_matched_top = 0.9;

Vec3 foot_direction(int index) {
    const double angle = 2 * pi * index / foot_directions;
    return {std::cos(angle), 0, std::sin(angle)};
}

void add_points_below(std::vector<Vec3>& points, const Mesh& mesh, double level) {
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) clip_onto(points, mesh.corners(i), {upward, level});
}

std::vector<Vec3> outline_from_above(std::span<const Vec3> points) {
    std::vector<Vec2> flat;
    for (const Vec3& point : points) flat.emplace_back(point.x, point.z);
    std::vector<Vec3> ring;
    for (const std::uint32_t i : convex_outline(flat)) ring.push_back(points[i]);
    return ring;
}

double margin_within(std::span<const Vec3> ring, const Vec3& center) {
    double nearest = infinity;
    bool is_inside = ring.size() >= 3;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3 a = (ring[i] - center) * Vec3(1, 0, 1);
        const Vec3 b = (ring[(i + 1) % ring.size()] - center) * Vec3(1, 0, 1);
        nearest = std::min(nearest, length(nearest_on_segment(a, b, Vec3(0))));
        is_inside = is_inside && a.x * b.z - a.z * b.x >= 0;
    }
    return is_inside ? nearest : -nearest;
}

/// Returns the centroid of the convex hull's volume, or of its area if it is flat.
Vec3 center_of_hull(const Mesh& model) {
    const Aabb box = model.bounds();
    const Result<Mesh> hull = convex_hull(model.vertices);
    if (!hull) return box.center();
    const Vec3 apex = hull->vertices[0];
    const bool is_flat = hull->signed_volume() <= 1e-9 * std::pow(box.diagonal(), 3);
    Vec3 moment(0);
    double total = 0;
    for (std::size_t i = 0; i < hull->triangles.size(); ++i) {
        const Corners t = hull->corners(i);
        const double weight = is_flat ? length(area_normal(t)) : dot(area_normal(t), t[0] - apex);
        moment += (t[0] + t[1] + t[2] - 3.0 * apex) * (weight / (is_flat ? 3 : 4));
        total += weight;
    }
    return apex + moment / total;
}

void add_lowest_points(std::vector<Vec3>& points, const Shape& part, double level) {
    if (bounds(part).min.y > level) return;
    points.push_back(support(part, -upward));
    add_points_below(points, surface_mesh(part, 64), level);
}

}  // namespace

Stance::Stance(const Mesh& model, bool can_stand) : size_(model.bounds().diagonal()) {
    const Aabb box = model.bounds();
    center_ = can_stand ? center_of_hull(model) : box.center();
    center_.y = box.min.y;
    if (!can_stand) return;
    std::vector<Vec3> lowest;
    add_points_below(lowest, model, box.min.y + foot_height * size_);
    const std::vector<Vec3> polygon = outline_from_above(lowest);
    margin_ = margin_within(polygon, center_);
    for (int i = 0; i < foot_directions && margin_ >= min_margin * size_; ++i) {
        Vec3 foot = std::ranges::max(polygon, {}, [&](const Vec3& point) { return dot(point, foot_direction(i)); });
        foot.y = box.min.y;
        if (std::ranges::count(feet_, foot) == 0) feet_.push_back(foot);
    }
}

ContactCheck Stance::check(const DistanceTarget& collider) const {
    if (!applies()) return {"stands", CheckVerdict::not_applicable, "The model does not stand by itself.", center_};
    const std::vector<Part>& parts = collider.collider()->parts();
    const Shape& lowest = *std::ranges::min_element(parts, {}, [](const Shape& part) { return bounds(part).min.y; });
    const double lift = bounds(lowest).min.y - center_.y;
    if (std::abs(lift) > lowest_level_tolerance * size_)
        return {
            "stands", CheckVerdict::failed,
            fmt::format("It ends {} {} the model's feet.", format_metres(std::abs(lift)), lift > 0 ? "above" : "below"),
            support(lowest, -upward)};
    std::vector<Vec3> touching;
    for (const Shape& part : parts) add_lowest_points(touching, part, center_.y + lift + foot_height * size_);
    const double margin = margin_within(outline_from_above(touching), center_);
    if (margin >= kept_margin * margin_)
        return {"stands", CheckVerdict::passed, "It stands as the model does.", center_};
    if (margin <= 0)
        return {"stands", CheckVerdict::failed, "It falls over: its feet do not surround its centre.", center_};
    return {"stands", CheckVerdict::failed,
            fmt::format("It tips easily: its feet reach {} from its centre, and the model's {}.", format_metres(margin),
                        format_metres(margin_)),
            center_};
}

std::optional<Fault> Stance::fault_of(const Offer& offer) const {
    if (!applies()) return std::nullopt;
    const double level = center_.y + foot_height * size_;
    if (bounds(offer.part).min.y < center_.y - search_share * foot_height * size_) return Fault{};
    if (offer.piece.bounds.min.y > level) return std::nullopt;
    std::vector<Vec3> own, offered;
    add_points_below(own, offer.piece.mesh, level);
    add_lowest_points(offered, offer.part, level);
    const double wanted = kept_margin * margin_ / octagon_share;
    for (int i = 0; i < 2 * foot_directions; ++i) {
        const Vec3 outward = normalize(foot_direction(i / 2) + foot_direction((i + 1) / 2));
        const double enough = dot(center_, outward) + wanted;
        if (extent_along(own, outward).y >= enough && extent_along(offered, outward).y < enough) return Fault{};
    }
    return std::nullopt;
}

LevelTop::LevelTop(const Overhead* overhead, const Aabb& bounds) : bounds_(bounds) {
    if (!overhead) return;
    std::vector<double> heights;
    for (const auto& [point, normal] : overhead->samples) {
        if (normal.y < level_normal || point.y < bounds.max.y - top_depth * bounds.diagonal()) continue;
        points_.push_back(point);
        heights.push_back(point.y);
    }
    share_ = overhead->share_of(points_.size());
    if (share_ < likely_top) return;
    std::ranges::sort(heights);
    const double low = heights[heights.size() / 50];
    const double high = heights[heights.size() - 1 - heights.size() / 50];
    const double reach = search_share * top_tolerance * bounds.diagonal();
    const double median = heights[heights.size() / 2];
    level_ = high - low > 2 * reach ? (low + high) / 2 : std::clamp(median, high - reach, low + reach);
}

bool LevelTop::applies() const {
    return share_ >= min_top;
}

ContactCheck LevelTop::check(const DistanceTarget& collider) const {
    if (!applies()) return {"top", CheckVerdict::not_applicable, "The model has no level top.", bounds_.center()};
    const HeightMatch match = match_heights(points_, collider, top_tolerance * bounds_.diagonal());
    if (match.share >= min_matched_top) return {"top", CheckVerdict::passed, "Its top is the model's.", match.miss};
    return {"top", CheckVerdict::failed,
            fmt::format("It is too high or too low over {:.0f}% of the model's level top.", 100 * (1 - match.share)),
            match.miss};
}

void LevelTop::learn_from(const DistanceTarget& /*collider*/, std::vector<Witness>& witnesses) const {
    add_witnesses_over(points_, search_share * top_tolerance * bounds_.diagonal(), witnesses);
}

std::optional<Fault> LevelTop::fault_of(const Offer& offer) const {
    return fault_unless(!applies() || offer.carries(points_, search_share * top_tolerance * bounds_.diagonal()));
}

}  // namespace hitlab::contact
