// An opening is a place where a line of sight is ringed by geometry, more tightly than just before. Rays in cones round
// the line hit the surrounding wall, and so suggest planes. In each plane, a fan of casts from the line traces the free
// space; if none escapes, that is a cross-section. The smallest one that widens toward the eye and has room behind it
// is the opening.

#include "core/trajectory/opening.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

/// The fan casts spheres, since a ray would miss the edge of a wall without thickness. This radius, as a fraction of
/// the distance from the eye, is about a pixel. It is also how closely the rim is traced.
constexpr double fan_ball_share = 0.001;
constexpr int fan_rays = 12;
/// This many bisections of the angle between two casts find a corner to a tenth of a degree.
constexpr int fan_halvings = 8;

/// The cones widen from a fifth of a degree to 70 degrees, in steps that a rim a fifth as thick as its hole is wide
/// cannot fall between.
constexpr int cone_sides = 12;
constexpr double first_cone_slope = 0.004, last_cone_slope = 3, cone_growth = 1.3;

/// A section with this many times the area is no longer part of the opening.
constexpr double widened_area = 1.5;

struct WallPlane {
    Vec3 point, normal;
};

class Fan {
public:
    Fan(const World& world, LayerMask layers, const Vec3& normal, double ball, double reach)
        : world_(world), layers_(layers), basis_(basis_around(normal)), ball_(ball), reach_(reach) {}

    /// Returns the free space round a point, or nothing if it is not enclosed. Its depth is not set.
    [[nodiscard]] std::optional<Opening> section(const Vec3& from) const {
        std::array<Spoke, fan_rays + 1> spokes{};
        for (int i = 0; i <= fan_rays; ++i) {
            const std::optional<Spoke> found = spoke(from, 2 * pi * i / fan_rays);
            if (!found) return std::nullopt;
            spokes[i] = *found;
        }
        Opening result{.normal = basis_[2]};
        for (int i = 0; i < fan_rays; ++i) {
            if (!trace(from, spokes[i], spokes[i + 1], fan_halvings, result.rim)) return std::nullopt;
        }
        Vec3 moment(0);
        for (std::size_t i = 0; i < result.rim.size(); ++i) {
            const Vec3 a = result.rim[i] - from;
            const Vec3 b = result.rim[(i + 1) % result.rim.size()] - from;
            const double area = length(cross(a, b)) / 2;
            result.area += area;
            moment += (a + b) * (area / 3);
        }
        if (!(result.area > 0)) return std::nullopt;
        result.center = from + moment / result.area;
        result.width = infinity;
        for (std::size_t i = 0; i < result.rim.size(); ++i) {
            const Vec3 nearest =
                nearest_on_segment(result.rim[i], result.rim[(i + 1) % result.rim.size()], result.center);
            result.width = std::min(result.width, 2 * distance(nearest, result.center));
        }
        return result;
    }

    /// Returns the same fan in another plane.
    [[nodiscard]] Fan facing(const Vec3& normal) const { return {world_, layers_, normal, ball_, reach_}; }

    /// Returns how far a section can move along `direction` before it widens, or nothing if that is beyond `limit`.
    [[nodiscard]] std::optional<double> widens_after(const Opening& start, const Vec3& direction, double limit) const {
        const auto is_wider = [&](double offset) {
            const std::optional<Opening> moved = section(start.center + direction * offset);
            return !moved || moved->area > widened_area * start.area;
        };
        double narrow = 0;
        double wide = 2 * ball_;
        while (!is_wider(wide)) {
            if (wide >= limit) return std::nullopt;
            narrow = std::exchange(wide, std::min(2 * wide, limit));
        }
        while (wide - narrow > ball_ / 2) {
            const double middle = (narrow + wide) / 2;
            (is_wider(middle) ? wide : narrow) = middle;
        }
        // The sphere still touches the wall from its own radius away.
        return std::max(0.0, (narrow + wide) / 2 - ball_);
    }

private:
    struct Spoke {
        double angle;
        Vec3 end;
    };

    [[nodiscard]] std::optional<Spoke> spoke(const Vec3& from, double angle) const {
        const Ray ray{from, basis_[0] * std::cos(angle) + basis_[1] * std::sin(angle), reach_};
        const std::optional<Hit> hit = sphere_cast(world_, ray, ball_, {layers_, true, StartInside::report});
        if (!hit || hit->distance == 0) return std::nullopt;
        return Spoke{angle, hit->point - basis_[2] * dot(hit->point - from, basis_[2])};
    }

    /// Adds the rim from `a` up to `b`. Returns false if it has a gap there.
    bool trace(const Vec3& from, const Spoke& a, const Spoke& b, int halvings, std::vector<Vec3>& rim) const {
        const std::optional<Spoke> middle = spoke(from, (a.angle + b.angle) / 2);
        if (!middle) return false;
        if (halvings > 1 && distance(nearest_on_segment(a.end, b.end, middle->end), middle->end) > ball_ / 4)
            return trace(from, a, *middle, halvings - 1, rim) && trace(from, *middle, b, halvings - 1, rim);
        rim.insert(rim.end(), {a.end, middle->end});
        return true;
    }

    const World& world_;
    LayerMask layers_;
    Mat3 basis_;
    double ball_, reach_;
};

double free_distance(const World& world, const Ray& ray, LayerMask layers) {
    const std::optional<Hit> hit = raycast(world, ray, {layers, true});
    return hit ? hit->distance : ray.max_distance;
}

/// Returns the planes of the faces round a line of sight. A round rim has no such face, so it adds planes through three
/// points of the rim. The direction must have unit length.
std::vector<WallPlane> planes_round(const World& world, const Ray& sight, const OpeningOptions& options) {
    const Mat3 basis = basis_around(sight.direction);
    const double ahead = free_distance(world, {sight.origin, sight.direction}, options.layers);
    std::vector<WallPlane> planes;
    std::array<std::optional<Vec3>, cone_sides> rim{};
    for (int side = 0; side < cone_sides; ++side) {
        const double angle = 2 * pi * side / cone_sides;
        const Vec3 outward = basis[0] * std::cos(angle) + basis[1] * std::sin(angle);
        double previous = ahead;
        double slope = first_cone_slope;
        while (slope < std::min(last_cone_slope, cone_growth * options.max_slope)) {
            const auto hit = raycast(world, {sight.origin, sight.direction + outward * slope}, {options.layers, true});
            if (hit) planes.push_back({hit->point, hit->normal});
            // The rim is the first hit that is much nearer than the previous ray's.
            if (hit && !rim[side] && hit->distance < 0.8 * previous) rim[side] = hit->point;
            previous = hit ? hit->distance : infinity;
            slope *= cone_growth;
        }
    }
    constexpr std::size_t third = cone_sides / 3;
    for (std::size_t i = 0; i < third; ++i) {
        const std::array three{rim[i], rim[i + third], rim[i + 2 * third]};
        if (three[0] && three[1] && three[2])
            planes.push_back({*three[0], normalize_or(area_normal({*three[0], *three[1], *three[2]}), Vec3(0))});
    }
    return planes;
}

/// Tilts and shifts a section for as long as that makes it smaller, since a round rim suggests only a rough plane.
Opening tightened(const Fan& fan, Opening section) {
    // A smaller gain than this is noise from the tracing.
    constexpr double min_gain = 0.003;
    for (const double step : {0.1, 0.05, 0.05, 0.025, 0.025}) {
        for (int move = 0; move < 6; ++move) {
            const Vec3 change = basis_around(section.normal)[move / 2] * (move % 2 == 0 ? step : -step);
            const bool tilts = move < 4;
            const std::optional<Opening> tried =
                tilts ? fan.facing(normalize(section.normal + change)).section(section.center)
                      : fan.facing(section.normal).section(section.center + change * (section.width / 2));
            if (tried && tried->area < (1 - min_gain) * section.area) section = *tried;
        }
    }
    return section;
}

/// Gives a section its depth, and moves it halfway through. Returns nothing for a cut across a room, or a niche.
std::optional<Opening> as_opening(const World& world, const Fan& fan, Opening section, LayerMask layers) {
    const auto room = [&](const Vec3& direction) {
        return free_distance(world, {section.center, direction, 2 * section.width}, layers) / 2;
    };
    const double behind = room(-section.normal);
    if (behind < section.width / 4) return std::nullopt;
    const std::optional<double> front = fan.widens_after(section, section.normal, room(section.normal));
    if (!front) return std::nullopt;
    // Only the first stretch of a long tunnel counts.
    const double back = fan.widens_after(section, -section.normal, behind).value_or(behind);
    const Vec3 shift = section.normal * ((*front - back) / 2);
    section.depth = *front + back;
    section.center += shift;
    for (Vec3& point : section.rim) point += shift;
    return section;
}

/// Returns each opening on a line of sight once, in no particular order.
std::vector<Opening> all_openings_along(const World& world, Ray sight, const OpeningOptions& options) {
    sight.direction = normalize_or(sight.direction, Vec3(0));
    if (sight.direction == Vec3(0)) return {};
    const double reach = free_distance(world, sight, options.layers);
    std::vector<WallPlane> tried;
    std::vector<Fan> fans;
    std::vector<std::pair<Opening, std::size_t>> sections;
    for (const WallPlane& plane : planes_round(world, sight, options)) {
        const double facing = dot(plane.normal, sight.direction);
        const double along = dot(plane.normal, plane.point - sight.origin) / facing;
        const double ball = fan_ball_share * along;
        if (!(along > 0 && along + ball < reach)) continue;
        const WallPlane crossed{sight.at(along), facing < 0 ? plane.normal : -plane.normal};
        const auto is_same = [&](const WallPlane& other) {
            return distance(other.point, crossed.point) < ball && distance(other.normal, crossed.normal) < 0.01;
        };
        if (std::ranges::any_of(tried, is_same)) continue;
        tried.push_back(crossed);
        const Fan& fan = fans.emplace_back(world, options.layers, crossed.normal, ball, along * options.max_slope);
        // From near the rim a fan sees the far side coarsely, so it is cast again from the middle.
        std::optional<Opening> section = fan.section(crossed.point);
        if (section) section = fan.section(section->center);
        if (section && section->width >= options.min_width) sections.emplace_back(*section, fans.size() - 1);
    }
    std::ranges::sort(sections, {}, [](const auto& each) { return each.first.area; });
    std::vector<Opening> openings;
    for (const auto& [section, fan] : sections) {
        const auto is_near = [&center = section.center](const Opening& smaller) {
            return distance(smaller.center, center) < smaller.width;
        };
        if (std::ranges::any_of(openings, is_near)) continue;
        if (!as_opening(world, fans[fan], section, options.layers)) continue;
        const Opening tight = tightened(fans[fan], section);
        const auto opening = as_opening(world, fans[fan].facing(tight.normal), tight, options.layers);
        if (opening && opening->width >= options.min_width) openings.push_back(*opening);
    }
    return openings;
}

/// Returns a line of sight through `point` along the unit `direction`, which starts up to `back` before it.
Ray sight_through(const World& world, const Vec3& point, const Vec3& direction, double back, double beyond,
                  LayerMask layers) {
    const double room = 0.9 * free_distance(world, {point, -direction, back}, layers);
    return {point - direction * room, direction, room + beyond};
}

}  // namespace

bool Opening::surrounds(const Vec3& point) const {
    const Mat3 basis = basis_around(normal);
    bool inside = false;
    for (std::size_t i = 0; i < rim.size(); ++i) {
        const Vec2 a((rim[i] - point) * basis);
        const Vec2 b((rim[(i + 1) % rim.size()] - point) * basis);
        if ((a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0)) inside = !inside;
    }
    return inside;
}

std::optional<Opening> opening_along(const World& world, const Ray& sight, const OpeningOptions& options) {
    const std::vector<Opening> all = all_openings_along(world, sight, options);
    if (all.empty()) return std::nullopt;
    return std::ranges::min(all, {}, [&](const Opening& each) { return distance(each.center, sight.origin); });
}

std::optional<Opening> opening_at(const World& world, const Vec3& point, const OpeningOptions& options) {
    const std::optional<Hit> nearest = closest_point(world, point, infinity, options.layers);
    if (!nearest || nearest->distance == 0) return std::nullopt;
    // Start far enough back to see the wall round an opening, also from a point that is close to its rim.
    const double back = 12 * nearest->distance;
    std::optional<Opening> best;
    for (const Vec3& direction : even_directions(26)) {
        const Ray sight = sight_through(world, point, direction, back, back, options.layers);
        for (const Opening& each : all_openings_along(world, sight, options)) {
            const bool is_near = std::abs(dot(point - each.center, each.normal)) <= (each.depth + each.width) / 2;
            if (is_near && each.surrounds(point) && (!best || each.area < best->area)) best = each;
        }
    }
    return best;
}

std::optional<Opening> opening_on(const World& world, const Flight& flight, const OpeningOptions& options) {
    // An arc that is split into this many stretches is close to their chords.
    constexpr int stretches = 16;
    const double seconds = flight.contacts.empty() ? flight.duration() : flight.contacts[0].time;
    for (int i = 0; i < stretches; ++i) {
        const Ray chord = Ray::between(flight.at(seconds * i / stretches), flight.at(seconds * (i + 1) / stretches));
        const Ray sight = sight_through(world, chord.origin, normalize_or(chord.direction, Vec3(0)),
                                        stretches * chord.max_distance / 2, chord.max_distance, options.layers);
        std::optional<Opening> found;
        for (const Opening& each : all_openings_along(world, sight, options)) {
            if (passage(flight, each) == Passage::clean && (!found || each.area < found->area)) found = each;
        }
        if (found) return found;
    }
    return std::nullopt;
}

Passage passage(const Flight& flight, const Opening& opening) {
    assert(flight.times.size() == flight.points.size());
    const auto height = [&](std::size_t i) { return dot(flight.points[i] - opening.center, opening.normal); };
    bool has_crossed = false;
    std::optional<double> came_out_at;
    for (std::size_t i = 1; i < flight.points.size(); ++i) {
        const double before = height(i - 1);
        const double after = height(i);
        if ((before > 0) != (after > 0) &&
            opening.surrounds(mix(flight.points[i - 1], flight.points[i], before / (before - after)))) {
            has_crossed = !has_crossed;
            came_out_at.reset();
        }
        if (!has_crossed || came_out_at || std::abs(after) <= opening.depth / 2) continue;
        const double share = (std::copysign(opening.depth / 2, after) - before) / (after - before);
        came_out_at = std::lerp(flight.times[i - 1], flight.times[i], share);
    }
    if (!came_out_at) return Passage::none;
    return !flight.contacts.empty() && flight.contacts[0].time < *came_out_at ? Passage::touched : Passage::clean;
}

}  // namespace hitlab
