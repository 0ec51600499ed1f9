#include "core/fit/common/inside.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab {
namespace {

constexpr double max_nodes = 40'000;
constexpr double nodes_a_gap = 3;
/// A passage that barely admits a ball of the gap's radius may run between the nodes, so the fill uses a smaller ball.
constexpr double flooding_radius = 0.78;

double spacing_for(const Aabb& bounds, double gap) {
    double spacing = std::max(gap / nodes_a_gap, bounds.diagonal() / 2000);
    for (;; spacing *= 1.1) {
        const Vec3 nodes = (bounds.size() + 2 * gap) / spacing + 2.0;
        if (nodes.x * nodes.y * nodes.z <= max_nodes) return spacing;
    }
}

}  // namespace

PointClass vote_by_rays(const World& surface, const Vec3& point, std::span<const Vec3> directions, int max_escapes,
                        const std::function<bool(const Hit&)>& is_back_face) {
    assert(max_escapes >= 0 && std::ssize(directions) > max_escapes);
    // The vote ends early if the first rays all hit back faces.
    constexpr int unanimous = 5;
    int cast = 0, escapes = 0, backs = 0;
    for (const Vec3& direction : directions) {
        const Ray ray{point, direction};
        const std::optional<Hit> hit = is_back_face ? raycast(surface, ray, two_sided) : std::nullopt;
        const bool escaped = is_back_face ? !hit : !any_hit(surface, ray, 0, two_sided);
        if (escaped && ++escapes > max_escapes) return PointClass::open;
        backs += static_cast<int>(hit && is_back_face(*hit));
        if (++cast == unanimous && backs == cast) return PointClass::solid;
    }
    return 2 * backs > cast - escapes ? PointClass::solid : PointClass::enclosed;
}

bool is_enclosed(const World& surface, const Vec3& point) {
    static const std::vector<Vec3> directions = even_directions(14);
    return vote_by_rays(surface, point, directions, 1) != PointClass::open;
}

Air::Air(const DistanceTarget& model, const Mat3& frame, double gap, double floor)
    : model_(model),
      gap_(gap),
      floor_(floor),
      spacing_(spacing_for(model.collider()->bounds(), gap)),
      radius_(flooding_radius * gap),
      directions_(even_directions(20)) {
    assert(gap > 0);
    for (int i = 0; i < 6; ++i) directions_.insert(directions_.begin(), frame[i / 2] * (i % 2 ? 1.0 : -1.0));
    Aabb box = model.collider()->bounds().inflated(gap + spacing_ / 2);
    box.min.y = std::max(box.min.y, floor_ + std::min(gap, spacing_) / 8);
    origin_ = box.min;
    nodes_ = glm::ivec3(ceil(box.size() / spacing_)) + 1;

    std::vector<float> clearances(static_cast<std::size_t>(nodes_.x) * nodes_.y * nodes_.z);
    parallel_each(static_cast<std::size_t>(nodes_.y) * nodes_.z, [&](std::size_t row) {
        for (glm::ivec3 node(0, row % nodes_.y, row / nodes_.y); node.x < nodes_.x; ++node.x) {
            const double clearance = model.distance(place_of(node), radius_ + spacing_);
            clearances[index_of(node)] = static_cast<float>((clearance - radius_) / spacing_);
        }
    });
    flood(clearances);
}

bool Air::has(const glm::ivec3& node) const {
    return all(greaterThanEqual(node, glm::ivec3(0))) && all(lessThan(node, nodes_));
}

/// `clearances` are the ball's, in grid spacings. The fill starts at the top corner, which is outside the model.
void Air::flood(std::span<const float> clearances) {
    is_open_.assign(clearances.size(), 0);
    const bool is_fine = spacing_ < radius_;
    std::vector<glm::ivec3> front{nodes_ - 1};
    is_open_.back() = 1;
    while (!front.empty()) {
        const glm::ivec3 from = front.back();
        front.pop_back();
        for (int side = 0; side < 6; ++side) {
            glm::ivec3 to = from;
            to[side / 2] += side % 2 ? 1 : -1;
            if (!has(to) || is_open_[index_of(to)] || clearances[index_of(to)] <= 0) continue;
            const bool is_plain = is_fine || clearances[index_of(from)] + clearances[index_of(to)] >= 1;
            if (!is_plain && any_hit(model_.world(), Ray::between(place_of(from), place_of(to)), radius_, two_sided))
                continue;
            is_open_[index_of(to)] = 1;
            front.push_back(to);
        }
    }
}

bool Air::sees_open_node(const Vec3& point, double radius) const {
    Vec3 cell = floor((point - origin_) / spacing_);
    cell.y = std::max(cell.y, 0.0);
    if (min_component(cell) < 0 || max_component(cell - Vec3(nodes_ - 1)) >= 0) return true;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::ivec3 node = glm::ivec3(cell) + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
        if (is_open_[index_of(node)] &&
            !any_hit(model_.world(), Ray::between(point, place_of(node)), radius, two_sided))
            return true;
    }
    return false;
}

bool Air::leads_out(const Vec3& point, const Vec3& direction, double radius) const {
    const double to_floor = direction.y < -1e-9 ? std::max(0.0, (floor_ - point.y) / direction.y) : infinity;
    const double free =
        sphere_cast(model_.world(), {point, direction, to_floor}, radius, two_sided).value_or(Hit{to_floor}).distance;
    return free == infinity || sees_open_node(point + direction * (free / 2), radius);
}

bool Air::has_ball_at(const Vec3& point) const {
    if (point.y < floor_) return false;
    // A fine grid has an open node beside every such point, but a coarse one may have none in a whole bore.
    if (spacing_ < radius_) return sees_open_node(point, 0);
    const double radius = 0.6 * gap_;
    // Raycasts are far cheaper than sphere casts, and decide most points.
    const auto is_exit = [&](const Vec3& direction) {
        return leads_out(point, direction, 0) && leads_out(point, direction, radius);
    };
    return sees_open_node(point, radius) || std::ranges::any_of(directions_, is_exit);
}

bool Air::is_seen_from(const Vec3& point) const {
    if (point.y < floor_) return false;
    if (sees_open_node(point, 0)) return true;
    // One ray may slip through a crack.
    int views = 0;
    for (std::size_t i = 0; i < directions_.size() && views < 2; ++i)
        views += static_cast<int>(leads_out(point, directions_[i], 0));
    return views == 2;
}

}  // namespace hitlab
