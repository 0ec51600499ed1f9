#include "core/walk/sight.hpp"

#include <bit>
#include <map>
#include <numeric>

#include "core/base/parallel.hpp"

namespace hitlab {
namespace {

/// A smaller patch of odd cover, in squares of the player's width, is a note.
constexpr double min_warning_widths = 2;
/// The exposure takes about this many pairs of places, from between so few and so many shooters.
constexpr std::size_t exposure_pairs = 6'000'000, min_shooters = 48, max_shooters = 384;
constexpr std::size_t max_lines_of_fire = 5;

/// A bit for each body point.
using BodyMask = std::uint64_t;

/// Returns the body points as shares of the half width and of the height: the head, the chest, the shoulders, the
/// hips, the knees and the feet, and then a grid.
const std::array<Vec2, all_body_points>& body_pattern() {
    static const auto pattern = [] {
        std::array<Vec2, all_body_points> points{
            {{0, 0.97}, {0, 0.7}, {-1, 0.82}, {1, 0.82}, {-1, 0.45}, {1, 0.45}, {0, 0.27}, {0, 0.08}}};
        for (int i = 0; i < static_cast<int>(all_body_points - first_body_points); ++i) {
            const glm::ivec2 cell(i % 4, i / 4);
            points[first_body_points + i] = {cell.x / 1.5 - 1, 0.08 + cell.y * (0.87 / 13)};
        }
        return points;
    }();
    return pattern;
}

void place_body_points(const PlayerCapsule& player, const Vec3& feet, const Vec3& eyes, std::span<Vec3> points) {
    // The points keep a little inside the capsule, and so out of any wall that it touches.
    const Vec3 side = normalize_or(cross(feet - eyes, upward), {1, 0, 0}) * 0.95;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double height = body_pattern()[i].y * player.height;
        const double into_cap = std::max({0.0, player.radius - height, height + player.radius - player.height});
        const double half_width = std::sqrt(square(player.radius) - square(into_cap));
        points[i] = feet + upward * height + side * (body_pattern()[i].x * half_width);
    }
}

/// The lines from one player's eyes to other players.
class LinesOfSight {
public:
    LinesOfSight(const StandingRoom& room, const SightOptions& options, const Vec3& feet, bool is_low)
        : room_(room),
          bodies_{in_posture(room.player(), options.other), in_posture(room.player(), Posture::crouched)},
          eyes_(eyes_of(in_posture(room.player(), is_low ? Posture::crouched : options.own), feet)) {}

    [[nodiscard]] const Vec3& eyes() const { return eyes_; }

    [[nodiscard]] Ray line(std::uint32_t spot, int point) const {
        const StandingRoom::Spot& at = room_.spots()[spot];
        return Ray::between(eyes_, body_points(bodies_[at.is_low], at.feet, eyes_)[point]);
    }

    /// Returns for each of `spots` which of its first `count` body points nothing in `world` blocks.
    [[nodiscard]] std::vector<BodyMask> open(const World& world, const QueryOptions& query,
                                             std::span<const std::uint32_t> spots, std::size_t count) const {
        constexpr std::size_t rays_at_once = 2048;
        std::vector<BodyMask> masks(spots.size());
        const std::size_t block = rays_at_once / count;
        parallel_each((spots.size() + block - 1) / block, [&](std::size_t index) {
            const auto some = spots.subspan(index * block, std::min(block, spots.size() - index * block));
            std::vector<Ray> rays;
            rays.reserve(rays_at_once);
            std::array<Vec3, all_body_points> points{};
            for (const std::uint32_t spot : some) {
                const StandingRoom::Spot& at = room_.spots()[spot];
                place_body_points(bodies_[at.is_low], at.feet, eyes_, std::span(points).first(count));
                for (std::size_t i = 0; i < count; ++i) rays.push_back(Ray::between(eyes_, points[i]));
            }
            std::vector<std::uint8_t> blocked(rays.size());
            any_hit_batch(world, rays, blocked, query);
            for (std::size_t i = 0, ray = 0; i < some.size(); ++i) {
                for (std::size_t point = 0; point < count; ++point)
                    masks[index * block + i] |= BodyMask{blocked[ray++] == 0} << point;
            }
        });
        return masks;
    }

private:
    const StandingRoom& room_;
    /// The other player where there is room to stand, and where there is not.
    std::array<PlayerCapsule, 2> bodies_;
    Vec3 eyes_;
};

std::vector<std::uint32_t> every_spot(const StandingRoom& room) {
    std::vector<std::uint32_t> spots(room.spots().size());
    std::iota(spots.begin(), spots.end(), 0);
    return spots;
}

Cover cover_of(BodyMask seen, BodyMask hit) {
    if (seen & hit) return Cover::none;
    return seen ? Cover::invisible : hit ? Cover::false_one : Cover::full;
}

bool is_odd(Cover cover) {
    return cover == Cover::false_one || cover == Cover::invisible;
}

/// The shot that shows a spot's odd cover, and the object that it should not, or should, have passed.
struct CoverProof {
    Ray shot;
    Hit meeting;
};

CoverFinding finding_for(const StandingRoom& room, Cover kind, std::span<const std::uint32_t> patch,
                         const std::map<std::uint32_t, CoverProof>& proofs) {
    std::map<ObjectId, std::size_t> blame;
    Vec3 middle(0);
    for (const std::uint32_t spot : patch) {
        ++blame[proofs.at(spot).meeting.object];
        middle += room.spots()[spot].feet / static_cast<double>(patch.size());
    }
    CoverFinding finding{kind};
    for (const auto& [object, count] : blame) finding.objects.push_back(object);
    std::ranges::stable_sort(finding.objects, std::greater(), [&](ObjectId object) { return blame[object]; });
    const std::uint32_t shown = std::ranges::min(patch, {}, [&](std::uint32_t spot) {
        return std::pair(proofs.at(spot).meeting.object != finding.objects[0],
                         distance(room.spots()[spot].feet, middle));
    });
    finding.point = room.spots()[shown].feet;
    finding.area = room.area_of(patch.size());
    finding.severity =
        finding.area > min_warning_widths * square(2 * room.player().radius) ? Severity::warning : Severity::note;
    finding.shot = proofs.at(shown).shot;
    finding.meeting = proofs.at(shown).meeting.point;
    return finding;
}

std::vector<CoverFinding> group_findings(const StandingRoom& room, std::vector<Cover> left,
                                         const std::map<std::uint32_t, CoverProof>& proofs) {
    std::vector<CoverFinding> findings;
    for (const auto& [first, proof] : proofs) {
        const Cover kind = std::exchange(left[first], Cover::full);
        if (!is_odd(kind)) continue;
        std::vector patch{first};
        for (std::size_t i = 0; i < patch.size(); ++i) {
            room.for_each_neighbour(patch[i], [&](std::uint32_t next) {
                if (left[next] != kind) return;
                left[next] = Cover::full;
                patch.push_back(next);
            });
        }
        findings.push_back(finding_for(room, kind, patch, proofs));
    }
    std::ranges::stable_sort(findings, std::greater(), &CoverFinding::area);
    return findings;
}

/// The spots that one shooter hits, and its longest shot.
struct FieldOfFire {
    std::vector<BodyMask> hit;
    std::uint32_t farthest = 0;
    Exposure::Line longest;

    FieldOfFire(const World& colliders, const StandingRoom& room, const SightOptions& options, std::uint32_t shooter) {
        const LinesOfSight lines(room, options, room.spots()[shooter].feet, room.spots()[shooter].is_low);
        const std::vector<std::uint32_t> spots = every_spot(room);
        hit = lines.open(colliders, {options.layers, options.backfaces}, spots, first_body_points);
        farthest = std::ranges::max(spots, {}, [&](std::uint32_t spot) {
            return hit[spot] ? length_squared(room.spots()[spot].feet - lines.eyes()) : -1;
        });
        const Ray shot = lines.line(farthest, std::countr_zero(hit[farthest]) % int{all_body_points});
        longest = {shot.origin, hit[farthest] ? shot.origin + shot.direction : shot.origin};
    }
};

double length_of(const Exposure::Line& line) {
    return distance(line.from, line.to);
}

/// Returns the longest fields' indices, without those whose lines run much like a longer one.
std::vector<std::size_t> distinct_lines(std::span<const Exposure::Line> lines, std::size_t most) {
    std::vector<std::size_t> order(lines.size()), kept;
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return length_of(lines[i]); });
    for (const std::size_t i : order) {
        const auto is_alike = [&, own = lines[i]](std::size_t index) {
            const Exposure::Line& other = lines[index];
            return std::min(distance(own.from, other.from) + distance(own.to, other.to),
                            distance(own.from, other.to) + distance(own.to, other.from)) < length_of(other) / 2;
        };
        if (kept.size() < most && length_of(lines[i]) > 0 && std::ranges::none_of(kept, is_alike)) kept.push_back(i);
    }
    return kept;
}

}  // namespace

PlayerCapsule in_posture(PlayerCapsule player, Posture posture) {
    if (player.crouch == 0) player.crouch = std::max(0.6 * player.height, 2 * player.radius);
    return posture == Posture::crouched ? player.crouched() : player;
}

std::array<Vec3, all_body_points> body_points(const PlayerCapsule& player, const Vec3& feet, const Vec3& eyes) {
    std::array<Vec3, all_body_points> points{};
    place_body_points(player, feet, eyes, points);
    return points;
}

SightMap sight_from(const World& colliders, const World& surfaces, const StandingRoom& room, const Vec3& feet,
                    const SightOptions& options) {
    const std::optional<std::uint32_t> own = room.spot_at(feet);
    const LinesOfSight lines(room, options, feet, own && room.spots()[*own].is_low);
    const QueryOptions looks{all_layers, options.backfaces}, shots{options.layers, options.backfaces};
    std::vector<std::uint32_t> spots = every_spot(room);
    std::vector<BodyMask> seen = lines.open(surfaces, looks, spots, first_body_points);
    std::vector<BodyMask> hit = lines.open(colliders, shots, spots, first_body_points);

    std::erase_if(spots, [&](std::uint32_t spot) { return !is_odd(cover_of(seen[spot], hit[spot])); });
    const std::vector<BodyMask> all_seen = lines.open(surfaces, looks, spots, all_body_points);
    const std::vector<BodyMask> all_hit = lines.open(colliders, shots, spots, all_body_points);
    std::map<std::uint32_t, CoverProof> proofs;
    for (std::size_t i = 0; i < spots.size(); ++i) {
        seen[spots[i]] = all_seen[i];
        hit[spots[i]] = all_hit[i];
        const Cover cover = cover_of(all_seen[i], all_hit[i]);
        if (!is_odd(cover)) continue;
        const bool is_false = cover == Cover::false_one;
        const Ray shot = lines.line(spots[i], std::countr_zero(is_false ? all_hit[i] : all_seen[i]));
        const std::optional<Hit> meeting = is_false ? raycast(surfaces, shot, looks) : raycast(colliders, shot, shots);
        proofs.emplace_hint(proofs.end(), spots[i], CoverProof{shot, meeting.value_or(Hit())});
    }

    SightMap map{lines.eyes()};
    std::ranges::transform(seen, hit, std::back_inserter(map.cover), cover_of);
    map.seen = room.area_of(seen.size() - std::ranges::count(seen, 0U));
    map.hit = room.area_of(hit.size() - std::ranges::count(hit, 0U));
    map.findings = group_findings(room, map.cover, proofs);
    return map;
}

Result<Exposure> exposure_of(const World& colliders, const StandingRoom& room, const SightOptions& options,
                             Progress* progress, const std::function<void(const Exposure&)>& preview) {
    const std::size_t spots = room.spots().size();
    const std::size_t shooters = std::min(spots, std::clamp(exposure_pairs / spots, min_shooters, max_shooters));
    std::vector<int> counts(spots);
    std::vector<Exposure::Line> lines;
    std::vector<std::uint32_t> far_ends;
    const auto so_far = [&] {
        Exposure exposure;
        for (const int count : counts) {
            exposure.shares.push_back(static_cast<float>(count) / static_cast<float>(far_ends.size()));
            exposure.mean += exposure.shares.back() / static_cast<double>(spots);
        }
        for (const std::size_t i : distinct_lines(lines, max_lines_of_fire)) exposure.longest.push_back(lines[i]);
        return exposure;
    };
    for (std::size_t i = 0; i < shooters; ++i) {
        if (!keep_going(progress, static_cast<double>(i) / static_cast<double>(shooters))) return fail("cancelled");
        // Steps of the golden ratio spread evenly over the list, and so over the floor, wherever they stop.
        const double place = glm::fract(static_cast<double>(i) * std::numbers::phi) * static_cast<double>(spots);
        const FieldOfFire field(colliders, room, options,
                                static_cast<std::uint32_t>(shooters == spots ? static_cast<double>(i) : place));
        for (std::size_t spot = 0; spot < spots; ++spot) counts[spot] += static_cast<int>(field.hit[spot] != 0);
        lines.push_back(field.longest);
        far_ends.push_back(field.farthest);
        if (preview && i % 32 == 15) preview(so_far());
    }
    // A shooter seldom stands at the very end of a line, so the longest are shot back along from their far ends.
    for (const std::size_t i : distinct_lines(lines, 4 * max_lines_of_fire)) {
        for (int turn = 0; turn < 2; ++turn) {
            const FieldOfFire back(colliders, room, options, far_ends[i]);
            lines.push_back(back.longest);
            far_ends[i] = back.farthest;
        }
    }
    return so_far();
}

std::string_view title_of(Cover kind) {
    return kind == Cover::false_one ? "False cover" : "Invisible cover";
}

}  // namespace hitlab
