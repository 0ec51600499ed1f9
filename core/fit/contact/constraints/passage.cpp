#include "core/fit/contact/constraints/passage.hpp"

#include "core/base/text.hpp"
#include "core/fit/contact/constraints/climb.hpp"
#include "core/fit/contact/constraints/narrows.hpp"
#include "core/geometry/nearest.hpp"

namespace hitlab::contact {
namespace {

/// A model that covers more cells of the player's flood is a level. For the default player this is 40 by 40 m.
constexpr double max_flooded_cells = 18'000;
/// Fewer places than this are a ledge, which the player gets onto only by chance.
constexpr std::size_t min_goals = 6;
/// A step is kept to within this share of the player's step height.
constexpr double tread_tolerance = 0.08;
constexpr int witnesses_around = 6;
constexpr ObjectId the_model = 0;

std::optional<CharacterPose> stance_near(const CharacterController& walker, const Vec3& feet) {
    const Result<CharacterPose> stance = walker.drop_at(feet, [](ObjectId) { return ""; });
    return stance ? std::optional(*stance) : std::nullopt;
}

/// The player may keep to one side of a way, and slides along what it touches.
bool can_follow(const CharacterController& walker, std::span<const Vec3> way) {
    const PlayerCapsule& player = walker.player();
    const Vec3 aside = normalize_or(cross(way.back() - way.front(), upward), Vec3(0)) * player.radius;
    return std::ranges::any_of(std::array{0.0, 0.5, -0.5, 1.0, -1.0}, [&](double side) {
        std::optional<CharacterPose> place = stance_near(walker, way.front() + aside * side);
        for (const Vec3& feet : way) {
            if (place) place = walker.travel(*place, feet + aside * side).end;
        }
        return place && distance(place->feet, way.back() + aside * side) < std::hypot(1.5 * player.radius, player.step);
    });
}

void add_witnesses_on(const Capsule& body, std::vector<Witness>& witnesses) {
    witnesses.push_back({body.b + upward * body.radius});
    for (int i = 0; i < witnesses_around; ++i) {
        const double angle = 2 * pi * std::numbers::phi * static_cast<double>(witnesses.size());
        const Vec3 outward(std::cos(angle), 0, std::sin(angle));
        witnesses.push_back({mix(body.a, body.b, i / (witnesses_around - 1.0)) + outward * body.radius});
    }
}

}  // namespace

Passage::Passage(const ColliderPtr& model, const Mat3& frame, const Floors& floors, double gap,
                 const PlayerCapsule* player)
    : model_(model), gap_(gap) {
    const Aabb& box = model->bounds();
    if (!player || std::max(box.size().x, box.size().z) < 2 * player->radius) return;
    player_ = *player;
    player_.layers = default_layers;
    // A way that takes a jump or a crouch was not built as one.
    player_.jump = player_.crouch = 0;
    player_.step = player->highest_step();
    const Vec3 cells = box.size() / player_.radius + 8.0;
    is_too_large_ = cells.x * cells.z > max_flooded_cells;
    if (is_too_large_) return;
    const double outside = gap + 1.5 * player_.radius;
    add_tour(box.min - Vec3(outside, 0, outside), true, frame);
    if (floors.all().empty() || floors.all()[0].points.empty()) return;
    const Floor& floor = floors.all()[0];
    const Vec3 middle = std::ranges::min(
        floor.points, {}, [&](const Vec3& point) { return length_squared(point - floor.bounds.center()); });
    const bool has_something_on_it = box.max.y > floor.level + player_.step;
    const bool is_roomy = std::min(floor.bounds.size().x, floor.bounds.size().z) > player_.height;
    if (has_something_on_it && is_roomy && (tours_.empty() || !tours_[0].reach.place_near(middle, 1, player_.radius)))
        add_tour(middle, false, frame);
}

World Passage::stage_for(const ColliderPtr& collider, bool has_ground) const {
    const Aabb& box = model_->bounds();
    const Vec3 half = box.size() / 2.0 + gap_ + 3 * player_.radius;
    const Box ground{{box.center().x, box.min.y - half.y, box.center().z}, half};
    return World(std::array{Instance{collider}, Instance{has_ground ? make_collider({ground}) : nullptr}});
}

void Passage::add_tour(const Vec3& start, bool has_ground, const Mat3& frame) {
    const World world = stage_for(model_, has_ground);
    const CharacterController walker(world, player_);
    const std::optional<CharacterPose> stance = stance_near(walker, start);
    if (!stance) return;
    Result<Reach> reach = Reach::from(walker, *stance);
    if (!reach) return;
    Tour tour{start, has_ground, *std::move(reach)};
    const Climb climb(walker, tour.reach, true);
    for (std::uint32_t i = 0; i < tour.reach.places().size(); ++i) {
        if (climb.stands_on(i, the_model)) tour.goals.push_back(i);
    }
    if (tour.goals.size() < min_goals) tour.goals.clear();
    tour.ways = find_narrow_ways(walker, tour.reach, frame, gap_);
    // A way counts in the direction in which it can be walked.
    for (Way& way : tour.ways) {
        if (!can_follow(walker, way)) std::ranges::reverse(way);
    }
    std::erase_if(tour.ways, [&](const Way& way) { return !can_follow(walker, way); });
    for (const Way& way : tour.ways) {
        for (const Vec3& feet : way) {
            if (const std::optional<Capsule> room = clearance_at(walker, feet)) clearances_.push_back(*room);
        }
    }
    tours_.push_back(std::move(tour));
}

bool Passage::leads_through() const {
    return std::ranges::any_of(tours_, [](const Tour& tour) { return !tour.ways.empty(); });
}

bool Passage::leads_up() const {
    return std::ranges::any_of(tours_, [&](const Tour& tour) {
        return std::ranges::any_of(tour.goals, [&](std::uint32_t goal) {
            return tour.reach.places()[goal].stance.feet.y > tour.start.y + 2 * player_.step;
        });
    });
}

bool Passage::leads_to(const Vec3& point) const {
    return std::ranges::any_of(tours_, [&](const Tour& tour) {
        const std::optional<std::uint32_t> place = tour.reach.place_near(point, 1, tread_tolerance * player_.step);
        return place && std::ranges::binary_search(tour.goals, *place);
    });
}

std::vector<std::uint32_t> Passage::lost_goals(const Tour& tour, const CharacterController& walker) const {
    if (tour.goals.empty()) return {};
    const std::optional<CharacterPose> stance = stance_near(walker, tour.start + upward * gap_);
    const Result<Reach> reach = stance ? Reach::from(walker, *stance) : fail("the start is blocked");
    if (!reach) return tour.goals;
    const Climb climb(walker, *reach, false);
    // The collider may bulge over a goal's neighbours, and be higher or lower by the gap.
    const int ring = static_cast<int>(std::ceil(gap_ / reach->cell_size()));
    std::vector<std::uint32_t> lost = tour.goals;
    std::erase_if(lost, [&](std::uint32_t goal) {
        for (int x = -ring; x <= ring; ++x) {
            for (int z = -ring; z <= ring; ++z) {
                const Vec3 near = tour.reach.places()[goal].stance.feet + Vec3(x, 0, z) * reach->cell_size();
                const std::optional<std::uint32_t> place = reach->place_near(near, 0, gap_ + player_.step / 2);
                if (place && climb.gets_to(*place)) return true;
            }
        }
        return false;
    });
    return lost.size() < min_goals ? std::vector<std::uint32_t>() : lost;
}

ContactCheck Passage::check(const DistanceTarget& collider) const {
    bool applies = false;
    for (const Tour& tour : tours_) {
        if (tour.ways.empty() && tour.goals.empty()) continue;
        applies = true;
        const World world = stage_for(collider.collider(), tour.has_ground);
        const CharacterController walker(world, player_);
        for (const Way& way : tour.ways) {
            if (!can_follow(walker, way))
                return {"passage", CheckVerdict::failed, "The player cannot pass where the model lets it through.",
                        player_.center(way[way.size() / 2])};
        }
        if (const std::vector<std::uint32_t> lost = lost_goals(tour, walker); !lost.empty())
            return {"passage", CheckVerdict::failed,
                    fmt::format("The player cannot get to {:.1f} m² of the model that it can walk on.",
                                static_cast<double>(lost.size()) * square(tour.reach.cell_size())),
                    tour.reach.places()[lost[0]].stance.feet};
    }
    if (applies) return {"passage", CheckVerdict::passed, "The player gets through it and up it as with the model."};
    return {"passage", CheckVerdict::not_applicable,
            is_too_large_ ? "The model is as large as a level, so the level check is the one to use."
                          : "The player cannot walk through or up the model."};
}

void Passage::add_witnesses(std::vector<Witness>& witnesses) const {
    for (const Capsule& body : clearances_) add_witnesses_on(body, witnesses);
}

// The path to the highest goal that was lost becomes exact: its steps, and the room above them.
void Passage::learn_from(const DistanceTarget& collider, std::vector<Witness>& witnesses) const {
    for (const Tour& tour : tours_) {
        const World other = stage_for(collider.collider(), tour.has_ground);
        const std::vector<std::uint32_t> lost = lost_goals(tour, CharacterController(other, player_));
        if (lost.empty()) continue;
        const World world = stage_for(model_, tour.has_ground);
        const CharacterController walker(world, player_);
        const auto height_of = [&](std::uint32_t goal) { return tour.reach.places()[goal].stance.feet.y; };
        const std::vector<Vec3> path = Climb(walker, tour.reach, true).path_to(std::ranges::max(lost, {}, height_of));
        for (std::size_t i = 1; i < path.size(); ++i) {
            if (const std::optional<Capsule> room = clearance_at(walker, path[i])) add_witnesses_on(*room, witnesses);
            for (int k = 0; k < witnesses_around; ++k) {
                const Vec3 above = player_.center(mix(path[i - 1], path[i], 1.0 * k / witnesses_around));
                if (const std::optional<Hit> tread = raycast(world, {above, -upward, player_.height}, two_sided))
                    witnesses.push_back({tread->point + upward * (tread_tolerance * player_.step), true});
            }
        }
    }
}

std::optional<Fault> Passage::fault_of(const Offer& offer) const {
    const Aabb box = bounds(offer.part);
    std::vector<Hit> hits;
    for (const Capsule& body : clearances_) {
        if (!box.overlaps(bounds(body))) continue;
        // The witnesses lie on the capsule, so a part may come slightly nearer between them.
        const QueryShape slimmer{(body.b - body.a) / 2.0, body.radius - (body.radius - player_.radius) / 2};
        penetration(offer.world, (body.a + body.b) / 2.0, slimmer, hits);
        if (hits.empty()) continue;
        const Vec3 core = nearest_on_segment(body.a, body.b, hits[0].point);
        return Fault{Witness{mix(hits[0].point, core - hits[0].normal * body.radius, 0.9)}};
    }
    return std::nullopt;
}

}  // namespace hitlab::contact
