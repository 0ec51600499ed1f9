#include "core/fit/contact/constraints/tiles.hpp"

#include "core/base/text.hpp"

namespace hitlab::contact {
namespace {

// These are shares of the model's bounds, seen from above.
constexpr double min_fill = 0.98;
constexpr double likely_fill = 0.975;
constexpr double max_unfilled = 0.01;
/// In metres.
constexpr double side_tolerance = 0.001;

constexpr int samples_an_edge = 24;
/// An edge is sampled this share of the tile's width inside, which is behind its bevel.
constexpr double edge_inset = 0.03;

}  // namespace

Tile::Tile(const DistanceTarget& model, const Overhead* overhead, const Floors& floors)
    : model_(model), overhead_(overhead), floors_(floors) {
    if (overhead) fill_ = static_cast<double>(overhead->hits) / static_cast<double>(overhead->samples.size());
    if (fill_ < likely_fill) return;
    const Aabb& box = model.collider()->bounds();
    sides_ = {{{1, 0, 0}, box.max.x}, {{0, 0, 1}, box.max.z}, {{-1, 0, 0}, -box.min.x}, {{0, 0, -1}, -box.min.z}};
}

bool Tile::applies() const {
    return fill_ >= min_fill;
}

ContactCheck Tile::check(const DistanceTarget& collider) const {
    if (!applies())
        return {"tiles", CheckVerdict::not_applicable, "The model does not fill its bounds as a tile does."};
    for (const Plane& side : sides_) {
        std::vector<Vec3> ends;
        for (const Shape& part : collider.collider()->parts()) ends.push_back(support(part, side.normal));
        const Vec3 end = std::ranges::max(ends, {}, [&](const Vec3& point) { return side.height(point); });
        const double beyond = side.height(end);
        if (std::abs(beyond) > side_tolerance)
            return {"tiles", CheckVerdict::failed,
                    fmt::format("It ends {} {} a side of the tile.", format_metres(std::abs(beyond)),
                                beyond > 0 ? "beyond" : "short of"),
                    end};
    }
    std::vector<Vec3> holes;
    for (const Overhead::Sample& sample : overhead_->samples) {
        if (sample.is_hit() && !seen_from_above(collider, sample.point)) holes.push_back(sample.point);
    }
    if (const double unfilled = overhead_->share_of(holes.size()); unfilled > max_unfilled)
        return {"tiles", CheckVerdict::failed, fmt::format("It leaves {:.0f}% of the tile open.", 100 * unfilled),
                holes[holes.size() / 2]};
    return {"tiles", CheckVerdict::passed, "It fills the tile, and ends at its four sides."};
}

std::optional<Fault> Tile::fault_of(const Offer& offer) const {
    if (sides_.empty()) return std::nullopt;
    // A corner of the tile is as important as a side.
    const auto keeps = [&](std::size_t i) {
        const Vec3 diagonal = sides_[i].normal + sides_[(i + 1) % 4].normal;
        const double corner = sides_[i].offset + sides_[(i + 1) % 4].offset - side_tolerance;
        return offer.ends_at(sides_[i], search_share * side_tolerance) &&
               (extent_along(offer.piece.mesh.vertices, diagonal).y < corner ||
                dot(support(offer.part, diagonal), diagonal) > corner - side_tolerance);
    };
    return fault_unless(keeps(0) && keeps(1) && keeps(2) && keeps(3));
}

std::vector<TileEdge> Tile::edges_of(const DistanceTarget& collider) const {
    std::vector<TileEdge> edges;
    const Aabb& box = model_.collider()->bounds();
    for (std::size_t i = 0; i < 4 && applies(); ++i) {
        const Vec3& outward = sides_[i].normal;
        const Vec3& along = sides_[(i + 1) % 4].normal;
        const Vec3 middle = box.center() + outward * box.size() * (0.5 - edge_inset);
        TileEdge& edge = edges.emplace_back(TileEdge{std::abs(dot(box.size(), along))});
        for (int k = 0; k < samples_an_edge; ++k) {
            const Vec3 place = middle + along * (edge.length * ((k + 0.5) / samples_an_edge - 0.5));
            const std::optional<Hit> own = seen_from_above(model_, place);
            const std::optional<Hit> theirs = seen_from_above(collider, place);
            const auto holds = [&](const Floor& floor) {
                const auto is_near = [&](const Vec3& point) {
                    return distance(point, own->point) < length(overhead_->cell);
                };
                return std::abs(own->point.y - floor.level) <= floors_.tolerance() &&
                       std::ranges::any_of(floor.points, is_near);
            };
            const bool is_floor = own && theirs && std::ranges::any_of(floors_.all(), holds);
            edge.samples.push_back(is_floor ? std::optional(TileEdge::Sample{own->point, theirs->point.y})
                                            : std::nullopt);
        }
    }
    return edges;
}

}  // namespace hitlab::contact
