#include "core/walk/region.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/union_find.hpp"
#include "core/query/pieces.hpp"
#include "core/walk/floor_map.hpp"

namespace hitlab {
namespace {

// These are in radii. For the default player, they are 250 m, 600 m and 10 m.
constexpr double small_side = 833;
constexpr double vast_side = 2000;
constexpr double region_margin = 33;
/// A piece that spans more than this share of the level is its ground or its sky, and no thing.
constexpr double max_thing_share = 0.25;
constexpr int max_floor_samples = 128;
/// A floor is a roof if this share of it lies under the sky and over a room. It then counts so little that it is chosen
/// only if the room is a mere cellar.
constexpr double min_roof_share = 0.125, roof_weight = 0.2;

Aabb bounds_of(const Convex& convex) {
    Aabb box;
    for (int axis = 0; axis < 3; ++axis) {
        box.grow(convex.support(Mat3(1)[axis]));
        box.grow(convex.support(-Mat3(1)[axis]));
    }
    return box.inflated(convex.radius());
}

Aabb column_round(const Aabb& box, double margin) {
    return {{box.min.x - margin, -infinity, box.min.z - margin}, {box.max.x + margin, infinity, box.max.z + margin}};
}

/// Samples the floors on a coarse grid, and joins those that continue each other.
class FloorSamples {
public:
    FloorSamples(const CharacterController& controller, const Aabb& box) : controller_(controller) {
        const PlayerCapsule& player = controller.player();
        spacing_ = std::max(std::max(box.size().x, box.size().z) / max_floor_samples, player.radius);
        cells_ = max(glm::ivec2(Vec2(box.size().x, box.size().z) / spacing_), 1);
        std::vector<std::vector<Sample>> columns(static_cast<std::size_t>(cells_.x) * cells_.y);
        parallel_each(columns.size(), [&](std::size_t i) {
            const Vec2 share = (Vec2(i % cells_.x, i / cells_.x) + 0.5) / Vec2(cells_);
            columns[i] = samples_under(box.min + box.size() * Vec3(share.x, 0, share.y), box);
        });
        for (const std::vector<Sample>& column : columns) {
            first_.push_back(static_cast<std::uint32_t>(samples_.size()));
            samples_.insert(samples_.end(), column.begin(), column.end());
        }
        first_.push_back(static_cast<std::uint32_t>(samples_.size()));
    }

    std::optional<MainFloor> main_floor(const std::optional<Vec3>& near) {
        std::vector<std::vector<Sample>> floors = joined();
        std::ranges::stable_sort(floors, {}, [](const std::vector<Sample>& floor) {
            const auto over_a_room = std::ranges::count_if(floor, &Sample::is_over_a_room);
            const auto size = static_cast<double>(floor.size());
            return -size * (static_cast<double>(over_a_room) > min_roof_share * size ? roof_weight : 1);
        });
        for (std::vector<Sample>& floor : floors) {
            Vec3 middle(0);
            for (const Sample& sample : floor) middle += sample.point / static_cast<double>(floor.size());
            std::ranges::stable_sort(floor, {}, [&](const Sample& sample) {
                return std::pair(-std::min(sample.links, 4), distance(sample.point, near.value_or(middle)));
            });
            for (const Sample& sample : floor) {
                if (const auto stance = controller_.drop_at(sample.point, [](ObjectId) { return ""; }))
                    return MainFloor{*stance, static_cast<double>(floor.size()) * square(spacing_)};
            }
        }
        return std::nullopt;
    }

private:
    struct Sample {
        Vec3 point{0};
        /// Whether it has the sky above it, and another floor below.
        bool is_over_a_room = false;
        int links = 0;
    };

    /// Leaves out the floors that lie inside a mesh, where the surface above is seen from behind.
    [[nodiscard]] std::vector<Sample> samples_under(const Vec3& point, const Aabb& box) const {
        const PlayerCapsule& player = controller_.player();
        std::vector<Sample> found;
        bool is_under_the_sky = false;
        for (const double height : floors_under(controller_, point)) {
            const Vec3 floor(point.x, height, point.z);
            const Ray up{player.center(floor), upward};
            const std::optional<Hit> ceiling = raycast(controller_.world(), up, {player.layers, true});
            const bool is_inside =
                ceiling && !any_hit(controller_.world(), {up.origin, upward, ceiling->distance + player.radius / 100},
                                    0, {player.layers});
            if (is_inside || height < box.min.y - player.radius || height > box.max.y + player.radius) continue;
            is_under_the_sky |= !ceiling;
            found.push_back({floor});
        }
        if (found.size() > 1) found[0].is_over_a_room = is_under_the_sky;
        return found;
    }

    std::vector<std::vector<Sample>> joined() {
        const PlayerCapsule& player = controller_.player();
        const double rise = std::min(player.step + 0.6 * spacing_, player.height);
        UnionFind sets(samples_.size());
        const auto link = [&](std::size_t cell, std::size_t other) {
            for (std::uint32_t a = first_[cell]; a < first_[cell + 1]; ++a) {
                for (std::uint32_t b = first_[other]; b < first_[other + 1]; ++b) {
                    const Ray between =
                        Ray::between(player.center(samples_[a].point), player.center(samples_[b].point));
                    if (std::abs(between.direction.y) > rise ||
                        any_hit(controller_.world(), between, 0, {player.layers, true}))
                        continue;
                    sets.unite(a, b);
                    ++samples_[a].links;
                    ++samples_[b].links;
                }
            }
        };
        for (std::size_t cell = 0; cell + 1 < first_.size(); ++cell) {
            if ((cell + 1) % cells_.x != 0) link(cell, cell + 1);
            if (cell + cells_.x + 1 < first_.size()) link(cell, cell + cells_.x);
        }
        std::vector<std::vector<Sample>> floors(samples_.size());
        for (std::uint32_t i = 0; i < samples_.size(); ++i) floors[sets.find(i)].push_back(samples_[i]);
        std::erase_if(floors, [](const std::vector<Sample>& floor) { return floor.empty(); });
        return floors;
    }

    const CharacterController& controller_;
    double spacing_ = 0;
    glm::ivec2 cells_{1};
    std::vector<Sample> samples_;
    /// The samples of cell i are those from `first_[i]` to `first_[i + 1]`.
    std::vector<std::uint32_t> first_;
};

}  // namespace

Aabb built_up_region(const CharacterController& controller) {
    const PlayerCapsule& player = controller.player();
    const Aabb level = controller.world().bounds();
    if (level.empty() || level.size().x * level.size().z <= square(small_side * player.radius))
        return Reach::everywhere;
    Aabb things;
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& /*limits*/) {
        const auto* const triangle = std::get_if<Corners>(&piece.shape);
        if (triangle && controller.is_walkable(absolute(normalize_or(area_normal(*triangle), upward)))) return;
        const Aabb box = bounds_of(piece.convex());
        if (length(horizontal_part(box.size())) < max_thing_share * length(horizontal_part(level.size())))
            things.grow(box);
    };
    find_pieces_at(controller.world(), level.center(), {level.size() / 2.0}, player.layers, no_object, visit);
    if (things.empty()) return {};
    return column_round({things.min + level.center(), things.max + level.center()}, region_margin * player.radius);
}

bool is_vast(const Aabb& region, const PlayerCapsule& player) {
    return !region.empty() && region.max.x < infinity &&
           region.size().x * region.size().z > square(vast_side * player.radius);
}

Aabb default_region(const CharacterController& controller, const Vec3& start) {
    const PlayerCapsule& player = controller.player();
    Aabb region = built_up_region(controller);
    region.grow(column_round({start, start}, region_margin * player.radius));
    if (!is_vast(region, player)) return region;
    const Aabb nearest = column_round({start, start}, small_side * player.radius / 2);
    return {max(region.min, nearest.min), min(region.max, nearest.max)};
}

std::optional<MainFloor> find_main_floor(const CharacterController& controller, const Aabb& region,
                                         const std::optional<Vec3>& near) {
    const Aabb level = controller.world().bounds();
    if (!level.overlaps(region)) return std::nullopt;
    return FloorSamples(controller, {max(level.min, region.min), min(level.max, region.max)}).main_floor(near);
}

}  // namespace hitlab
