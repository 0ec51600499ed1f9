#include "core/fit/contact/constraints/floors.hpp"

#include <map>

#include "core/base/text.hpp"
#include "core/mesh/union_find.hpp"

namespace hitlab::contact {
namespace {

// These are shares of the model's outline.
constexpr double min_floor = 0.2;
constexpr double likely_floor = 0.18;
constexpr double min_matched_floor = 0.9;
/// A low floor lies below this share of the model's height.
constexpr double low_floor = 0.25;
/// In tolerances.
constexpr double max_relief = 1.8;

/// A floor's tolerance is this share of the diagonal, and at most a lip.
constexpr double floor_tolerance = 0.002;
// These are in metres.
constexpr double max_lip = 0.01;
constexpr double wide_floor = 2;
/// The search keeps sloping ground within this height.
constexpr double slope_tolerance = 0.03;

/// Between two samples, ground may curve away from their tangents by this share of their distance.
constexpr double max_curving = 0.05;

double width_of(const Aabb& bounds) {
    return std::max(bounds.size().x, bounds.size().z);
}

/// Returns what rises above a level, pressed nearly flat onto it, to measure distances as seen from above.
World shadow_above(const Mesh& mesh, double level, double tolerance) {
    Mesh shadow;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto first = static_cast<std::uint32_t>(shadow.vertices.size());
        clip_onto(shadow.vertices, mesh.corners(i), {-upward, -level - tolerance});
        for (std::uint32_t k = first + 2; k < shadow.vertices.size(); ++k)
            shadow.triangles.push_back({first, k - 1, k});
    }
    for (Vec3& vertex : shadow.vertices) vertex.y = std::lerp(level, vertex.y, 1e-4);
    return shadow.triangles.empty() ? World() : World(make_collider({MeshShape(std::move(shadow))}));
}

bool is_smooth_between(const Overhead::Sample& a, const Overhead::Sample& b) {
    const Vec3 stride = horizontal_part(b.point - a.point);
    const double by_a = -dot(stride, a.normal) / a.normal.y, by_b = -dot(stride, b.normal) / b.normal.y;
    const double rise = b.point.y - a.point.y;
    return std::max(rise - std::max(by_a, by_b), std::min(by_a, by_b) - rise) <= max_lip + max_curving * length(stride);
}

}  // namespace

Floors::Floors(const DistanceTarget& model, const Mesh& mesh, const Overhead* overhead, double gap,
               const PlayerCapsule& player)
    : model_(model),
      overhead_(overhead),
      gap_(gap),
      tolerance_(std::min(floor_tolerance * model.collider()->bounds().diagonal(), max_lip)) {
    if (!overhead) return;
    find_floors(mesh, player);
    find_ground(mesh, player);
}

/// A floor's edge may be bevelled, but a rim that is higher ends it.
bool Floors::runs_out(std::size_t sample) const {
    const Vec3 above = overhead_->samples[sample].point + upward * (2 * tolerance_);
    return std::ranges::any_of(Overhead::steps, [&](const glm::ivec2& step) {
        const double reach = gap_ + length(Vec2(step) * overhead_->cell);
        for (int cells = 1; cells * length(Vec2(step) * overhead_->cell) <= reach; ++cells) {
            const std::optional<std::size_t> next = overhead_->beside(sample, step * cells);
            if (next && overhead_->samples[*next].is_hit()) continue;
            Vec3 outside = next ? overhead_->samples[*next].point : above + Vec3(step.x, 0, step.y) * (2 * reach);
            outside.y = above.y;
            return !any_hit(model_.world(), Ray::between(above, outside), 0, two_sided);
        }
        return false;
    });
}

void Floors::find_floors(const Mesh& mesh, const PlayerCapsule& player) {
    const auto height_of = [&](std::size_t sample) { return overhead_->samples[sample].point.y; };
    std::vector<std::size_t> level;
    for (std::size_t i = 0; i < overhead_->samples.size(); ++i) {
        if (overhead_->samples[i].normal.y >= level_normal) level.push_back(i);
    }
    std::ranges::stable_sort(level, {}, height_of);
    for (;;) {
        std::span<std::size_t> fullest;
        for (auto low = level.begin(), high = low; low != level.end(); ++low) {
            while (high != level.end() && height_of(*high) <= height_of(*low) + tolerance_) ++high;
            if (high - low > std::ssize(fullest)) fullest = {low, high};
        }
        const double share = overhead_->share_of(fullest.size());
        if (share < likely_floor) break;
        Floor floor{height_of(fullest[fullest.size() / 2]), {}, {}, share >= min_floor};
        std::vector<std::size_t> samples(fullest.begin(), fullest.end());
        std::erase_if(level,
                      [&](std::size_t sample) { return std::abs(height_of(sample) - floor.level) <= tolerance_; });
        for (const std::size_t sample : samples) floor.bounds.grow(overhead_->samples[sample].point);
        if (width_of(floor.bounds) <= wide_floor &&
            std::ranges::none_of(samples, [&](std::size_t sample) { return runs_out(sample); }))
            continue;
        const World higher = shadow_above(mesh, floor.level, tolerance_);
        std::ranges::sort(samples);
        for (const std::size_t sample : samples) {
            const Vec3& point = overhead_->samples[sample].point;
            if (!closest_point(higher, point, gap_)) floor.points.push_back(point);
        }
        floor.is_checked &= !floor.points.empty();
        const Aabb& model = model_.collider()->bounds();
        floor.is_low = floor.level - model.min.y < low_floor * model.size().y;
        if (!floor.points.empty() || (floor.is_low && floor.level - model.min.y <= player.step))
            floors_.push_back(std::move(floor));
    }
    std::ranges::sort(floors_, {}, &Floor::level);
    // One surface midway serves for two floors that differ only by a low relief.
    for (std::size_t i = 1; i < floors_.size(); i += 2) {
        const double low = floors_[i - 1].bounds.min.y, high = floors_[i].bounds.max.y;
        if (high - low < max_relief * tolerance_) floors_[i].level = floors_[i - 1].level = (low + high) / 2;
    }
}

void Floors::find_ground(const Mesh& mesh, const PlayerCapsule& player) {
    const Aabb& bounds = model_.collider()->bounds();
    if (width_of(bounds) <= wide_floor) return;
    const std::vector<Overhead::Sample>& samples = overhead_->samples;
    const double walkable = std::cos(glm::radians(player.slope));
    UnionFind regions(samples.size());
    for (std::uint32_t i = 0; i < samples.size(); ++i) {
        for (const glm::ivec2& step : std::span(Overhead::steps).first(2)) {
            const std::optional<std::size_t> next = overhead_->beside(i, step);
            if (!next || std::min(samples[i].normal.y, samples[*next].normal.y) < walkable) continue;
            if (!is_smooth_between(samples[i], samples[*next])) continue;
            regions.unite(i, static_cast<std::uint32_t>(*next));
            strides_.emplace_back(i, *next);
        }
    }
    const auto is_on_a_floor = [&](const Vec3& point) {
        return std::ranges::any_of(floors_, [&](const Floor& f) { return std::abs(point.y - f.level) <= tolerance_; });
    };
    struct Region {
        std::size_t size = 0;
        Aabb bounds;
        bool is_entered = false;
    };
    std::map<std::uint32_t, Region> found;
    const bool is_all_walkable = overhead_->hits == samples.size();
    for (std::uint32_t i = 0; i < samples.size(); ++i) {
        if (samples[i].normal.y < walkable) continue;
        Region& region = found[regions.find(i)];
        ++region.size;
        region.bounds.grow(samples[i].point);
        // The player steps onto it from the floor, or from the next tile of a terrain.
        region.is_entered |= samples[i].point.y <= bounds.min.y + player.step || is_on_a_floor(samples[i].point) ||
                             (is_all_walkable && bounds.size().y < width_of(bounds) / 2);
    }
    const auto is_ground = [&](std::size_t sample) {
        const Region& region = found[regions.find(static_cast<std::uint32_t>(sample))];
        return region.is_entered && overhead_->share_of(region.size) >= min_floor &&
               width_of(region.bounds) > wide_floor;
    };
    std::erase_if(strides_, [&](const auto& stride) { return !is_ground(stride.first); });
    if (strides_.empty()) return;

    Mesh steep = mesh;
    std::erase_if(steep.triangles, [&](const Triangle& t) {
        const Corners corners{mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]};
        return std::abs(normalize_or(area_normal(corners), upward).y) >= walkable ||
               Aabb::of(corners).size().y <= max_lip;
    });
    if (!steep.triangles.empty()) steep_faces_ = World(make_collider({MeshShape(std::move(steep))}));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const Vec3& point = samples[i].point;
        if (is_ground(i) && !is_on_a_floor(point) && !closest_point(steep_faces_, point, gap_))
            slopes_.push_back(point);
    }
}

bool Floors::lies_on_a_sheet() const {
    return !floors_.empty() && floors_[0].is_checked &&
           floors_[0].level <= model_.collider()->bounds().min.y + tolerance_ / 2;
}

std::optional<FarthestPoint> Floors::lip_between(Vec3 from, Vec3 to, const DistanceTarget& collider) const {
    const auto height_over = [&](const Vec3& point) {
        const std::optional<Hit> hit = seen_from_above(collider, point);
        return hit ? hit->point.y - point.y : infinity;
    };
    // What is farther off is for the gap to judge, or hangs over the ground.
    Vec2 heights(height_over(from), height_over(to));
    const auto could_be_lip = [&] {
        return std::abs(heights.x - heights.y) > max_lip && std::max(std::abs(heights.x), std::abs(heights.y)) <= gap_;
    };
    while (could_be_lip() && length(horizontal_part(to - from)) > max_lip) {
        const std::optional<Hit> middle = seen_from_above(model_, (from + to) / 2.0);
        if (!middle) return std::nullopt;
        const double height = height_over(middle->point);
        const bool is_in_first_half = std::abs(height - heights.x) > std::abs(height - heights.y);
        (is_in_first_half ? to : from) = middle->point;
        heights[is_in_first_half ? 1 : 0] = height;
    }
    const double lip = std::abs(to.y + heights.y - from.y - heights.x) - std::abs(to.y - from.y);
    if (!could_be_lip() || lip <= max_lip || closest_point(steep_faces_, from, gap_)) return std::nullopt;
    return FarthestPoint{lip, heights.x > heights.y ? from : to};
}

ContactCheck Floors::check(const DistanceTarget& collider) const {
    std::optional<Vec3> place;
    for (const Floor& floor : floors_) {
        if (!floor.is_checked) continue;
        const HeightMatch match = match_heights(floor.points, collider, tolerance_);
        place = match.miss;
        if (match.share >= min_matched_floor) continue;
        const double wrong = 100 * (1 - match.share);
        if (match.error == -infinity)
            return {"floors", CheckVerdict::failed, fmt::format("It misses {:.0f}% of a floor.", wrong), match.miss};
        return {"floors", CheckVerdict::failed,
                fmt::format("It is wrong over {:.0f}% of a floor: {} too {}.", wrong,
                            format_metres(std::abs(match.error)), match.error > 0 ? "high" : "low"),
                match.miss};
    }
    FarthestPoint highest;
    for (const auto& [from, to] : strides_) {
        const auto lip = lip_between(overhead_->samples[from].point, overhead_->samples[to].point, collider);
        if (lip && lip->distance > highest.distance) highest = *lip;
    }
    if (highest.distance > 0)
        return {"floors", CheckVerdict::failed,
                fmt::format("It has a lip of {} where the ground has none.", format_metres(highest.distance)),
                highest.point};
    if (!place && strides_.empty()) return {"floors", CheckVerdict::not_applicable, "The model has no floor."};
    return {"floors", CheckVerdict::passed, "Its floors are the model's.", place.value_or(Vec3(0))};
}

void Floors::add_witnesses(std::vector<Witness>& witnesses) const {
    for (const Floor& floor : floors_) {
        std::vector<Vec3> points = floor.points;
        for (Vec3& point : points) point.y = floor.level;
        add_witnesses_over(points, search_share * tolerance_, witnesses);
    }
}

void Floors::add_witnesses_over_slopes(std::vector<Witness>& witnesses) const {
    add_witnesses_over(slopes_, std::min(slope_tolerance, gap_), witnesses);
}

void Floors::learn_from(const DistanceTarget& collider, std::vector<Witness>& witnesses) const {
    add_witnesses_over(slopes_, search_share * max_lip, witnesses);
    std::vector<Vec3> lips;
    for (const auto& [from, to] : strides_) {
        if (const auto lip = lip_between(overhead_->samples[from].point, overhead_->samples[to].point, collider))
            lips.push_back(lip->point);
    }
    add_witnesses_over(lips, max_lip / 2, witnesses);
}

std::optional<Fault> Floors::fault_of(const Offer& offer) const {
    const auto is_carried = [&](const Floor& floor) { return offer.carries(floor.points, search_share * tolerance_); };
    const auto is_in_the_piece = [&](const Vec3& point) { return offer.piece.top_over(point, max_lip).has_value(); };
    // Two parts make no lip if each has the top of its piece.
    return fault_unless(std::ranges::all_of(floors_, is_carried) && (std::ranges::none_of(slopes_, is_in_the_piece) ||
                                                                     offer.has_the_top(search_share * max_lip / 2)));
}

}  // namespace hitlab::contact
