#include "core/fit/contact/constraints/openings.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab::contact {
namespace {

// These are shares of an opening's width: for the check, for the search's exact test, and for its witnesses.
constexpr double checked_width = 0.75;
constexpr double tested_width = 0.79;
constexpr double witness_width = 0.82;
constexpr int witnesses_an_opening = 160;
constexpr std::size_t max_openings_with_witnesses = 40;

constexpr std::size_t seed_samples = 1500;
/// A ball has passed an opening once its clearance is this many times that at the narrowest place.
constexpr double widening = 1.3;
/// The step along a passage, in radii. Between two steps, a thin rim is missed by at most half a percent.
constexpr double marching_step = 0.2;

/// The clearance around a point or a segment, and the direction in which it grows.
struct Clearance {
    double radius = infinity;
    Vec3 away{0};
};

/// Measures the clearance around lines that are parallel to one axis.
class ClearanceGauge {
public:
    ClearanceGauge(const DistanceTarget& target, const Vec3& axis, double floor)
        : target_(target), axis_(axis), floor_(std::abs(axis.y) < 0.1 ? floor : -infinity) {}

    [[nodiscard]] Clearance at(const Vec3& point) const {
        const Hit hit = closest_point(target_.world(), point).value_or(Hit{infinity});
        return point.y - floor_ < hit.distance ? Clearance{point.y - floor_, upward}
                                               : Clearance{hit.distance, hit.normal};
    }

    [[nodiscard]] Clearance along(const Vec3& point, const Vec2& interval, double step) const {
        Clearance narrowest;
        const int steps = static_cast<int>(std::min(std::ceil((interval.y - interval.x) / step), 400.0));
        for (int i = 0; i <= steps; ++i) {
            const Clearance clearance =
                at(point + axis_ * std::lerp(interval.x, interval.y, i / std::max(1.0, 1.0 * steps)));
            if (clearance.radius < narrowest.radius) narrowest = clearance;
        }
        return narrowest;
    }

    /// Moves a line sideways to where it has the most clearance, by shrinking steps away from the nearest surface.
    [[nodiscard]] Sphere centered(const Sphere& start, const Vec2& interval, double first_step, double enough) const {
        Sphere best{start.center, 0};
        Vec3 point = start.center;
        for (double step = first_step; step > 0.002 * start.radius && best.radius < enough; step *= 0.82) {
            const Clearance clearance = along(point, interval, marching_step * start.radius);
            if (clearance.radius > best.radius) best = {point, clearance.radius};
            point += normalize_or(clearance.away - axis_ * dot(clearance.away, axis_), Vec3(0)) * step;
        }
        return best;
    }

    /// Returns the centre of the ring around a ball, or nothing if the ball can escape sideways.
    [[nodiscard]] std::optional<Vec3> ring_around(const Sphere& ball) const {
        constexpr int spokes = 16;
        const Mat3 basis = basis_around(axis_);
        Vec3 sum(0);
        for (int i = 0; i < spokes; ++i) {
            // Consecutive spokes point far apart, so that an exit is found early.
            const double angle = 2 * pi * (i * 7 % spokes) / spokes;
            const Vec3 spoke = basis * Vec3(std::cos(angle), std::sin(angle), 0);
            const double to_floor = spoke.y < -0.9 ? (floor_ - ball.center.y) / spoke.y : infinity;
            const std::optional<Hit> hit = sphere_cast(target_.world(), {ball.center, spoke}, ball.radius, two_sided);
            const double free = hit ? hit->distance : floor_reach(ball.center, spoke, to_floor);
            if (free == infinity) return std::nullopt;
            sum += spoke * free;
        }
        return ball.center + sum / static_cast<double>(spokes);
    }

    /// Returns how far a ball travels in both directions until it has passed, or nothing if it gets stuck.
    [[nodiscard]] std::optional<Vec2> passage_of(const Sphere& ball, double min_radius) const {
        const Aabb around = target_.collider()->bounds().inflated(ball.radius / 2);
        Vec2 ends(0);
        double narrowest = ball.radius;
        for (const int side : {0, 1}) {
            for (Vec3 point = ball.center; around.overlaps({point, point}); point = ball.center + axis_ * ends[side]) {
                const double clearance = target_.distance(point);
                if (clearance < min_radius) return std::nullopt;
                if (clearance > widening * narrowest && point.y - floor_ > widening * narrowest) break;
                narrowest = std::min(narrowest, clearance);
                ends[side] += (side == 0 ? -2 : 2) * marching_step * narrowest;
            }
        }
        return ends;
    }

private:
    /// The floor closes a ring only under the model.
    [[nodiscard]] double floor_reach(const Vec3& from, const Vec3& spoke, double straight_down) const {
        if (straight_down < infinity || spoke.y > -1e-9 || floor_ == -infinity) return straight_down;
        const double free = (floor_ - from.y) / spoke.y;
        const Vec3 landing = from + spoke * free;
        return target_.collider()->bounds().inflated(1e-6 * free).overlaps({landing, landing}) ? free : infinity;
    }

    const DistanceTarget& target_;
    Vec3 axis_;
    double floor_;
};

/// Returns points in the air, about the gap away from the model's faces, and from its edges to find holes in a sheet.
std::vector<Vec3> seeds_near(const DistanceTarget& model, const Mesh& mesh, const Air& air, double gap) {
    const Aabb within = model.collider()->bounds().inflated(0.01 * gap);
    std::set<std::array<long long, 3>> taken;
    std::vector<Vec3> seeds;
    const auto offer = [&](const Vec3& from, const Vec3& direction) {
        const Vec3 point = from + direction * gap;
        if (!within.overlaps({point, point})) return;
        const Vec3 cell = (point - within.min) / (0.8 * gap);
        const std::array key{std::llround(cell.x), std::llround(cell.y), std::llround(cell.z)};
        if (taken.contains(key) || model.distance(point, gap) < 0.8 * gap) return;
        taken.insert(key);
        if (air.has_ball_at(point)) seeds.push_back(point);
    };
    // A small hole has little area, but many triangles.
    for (std::size_t i = 0; i < mesh.triangles.size(); i += 1 + mesh.triangles.size() / seed_samples) {
        const Corners t = mesh.corners(i);
        const Vec3 normal = normalize_or(area_normal(t), upward);
        for (const double side : {1, -1}) offer((t[0] + t[1] + t[2]) / 3.0, normal * side);
        for (int k = 0; k < 3; ++k)
            offer((t[k] + t[(k + 1) % 3]) / 2.0, normalize_or(cross(t[(k + 1) % 3] - t[k], normal), upward));
    }
    for (const SurfaceSample& at : sample_surface(mesh, seed_samples)) {
        for (const double side : {1, -1}) offer(at.point, at.normal * side);
    }
    return seeds;
}

std::vector<Bore> bores_along(const DistanceTarget& model, const Vec3& axis, std::span<const Vec3> seeds, double gap,
                              double floor) {
    const ClearanceGauge gauge(model, axis, floor);
    std::vector<Bore> bores;
    const auto is_known = [&](const Vec3& point, double share) {
        return std::ranges::any_of(bores, [&](const Bore& bore) {
            const Vec2 interval = bore.passage.value_or(Vec2(0));
            const double along = std::clamp(dot(point - bore.center, axis), interval.x, interval.y);
            return distance(point, bore.center + axis * along) < share * bore.radius;
        });
    };
    for (const Vec3& seed : seeds) {
        if (is_known(seed, 1)) continue;
        const std::optional<Vec3> middle = gauge.ring_around({seed, 0.7 * gap});
        if (!middle) continue;
        // The middle of a ring that is not convex may lie in the model.
        const bool is_in_sight = !any_hit(model.world(), Ray::between(seed, *middle), 0.5 * gap, two_sided);
        const Vec3 start = is_in_sight ? *middle : seed;
        if (is_known(start, 0.7)) continue;
        const double clearance = std::max(gauge.at(start).radius, gap);
        Sphere ball = gauge.centered({start, clearance}, Vec2(0), 0.5 * clearance, infinity);
        if (ball.radius <= gap || is_known(ball.center, 0.5) || !gauge.ring_around({ball.center, 0.7 * gap})) continue;
        std::optional<Vec2> passage = gauge.passage_of(ball, 0.8 * gap);
        if (passage) {
            const Sphere through = gauge.centered(ball, *passage, 0.15 * ball.radius, ball.radius * 0.998);
            if (through.radius > gap) {
                ball = through;
            } else {
                passage.reset();
            }
        }
        bores.push_back({ball.center, axis, ball.radius, passage});
    }
    return bores;
}

/// Returns the share of an opening's width at which a ball passes a collider. The search stops once that is enough.
double width_through(const Bore& opening, const DistanceTarget& collider, double enough) {
    // The steps add up to less than the radius, so the ball stays in the same hole.
    const Sphere ball = ClearanceGauge(collider, opening.axis, -infinity)
                            .centered({opening.center, opening.radius}, opening.passage.value(), 0.15 * opening.radius,
                                      enough * opening.radius);
    return ball.radius / opening.radius;
}

}  // namespace

Openings::Openings(const DistanceTarget& model, const Mesh& mesh, const Air& air, const Mat3& frame, double gap) {
    std::vector<Vec3> points;
    for (const SurfaceSample& at : sample_surface(mesh, 4 * seed_samples)) points.push_back(at.point);
    if (points.empty()) return;
    std::vector<Vec3> axes;
    for (const Mat3& some : {frame, Mat3(1), spread_axes(points)}) {
        for (int i = 0; i < 3; ++i) {
            // An axis within about 20 degrees of a known one would only find the same holes at an angle.
            const auto is_same = [&](const Vec3& axis) { return std::abs(dot(axis, some[i])) > 0.94; };
            if (std::ranges::none_of(axes, is_same)) axes.push_back(some[i]);
        }
    }
    const std::vector<Vec3> seeds = seeds_near(model, mesh, air, gap);
    std::vector<std::vector<Bore>> by_axis(axes.size());
    parallel_each(axes.size(),
                  [&](std::size_t i) { by_axis[i] = bores_along(model, axes[i], seeds, gap, air.floor_level()); });
    for (const std::vector<Bore>& some : by_axis) bores_.insert(bores_.end(), some.begin(), some.end());
    // A long passage is found in coarse steps, which may miss a twig. What the model itself fails is no opening.
    for (Bore& bore : bores_) {
        if (bore.passage && width_through(bore, model, witness_width) < witness_width) bore.passage.reset();
    }
}

ContactCheck Openings::check(const DistanceTarget& collider) const {
    const Bore* worst = nullptr;
    double worst_share = infinity;
    for (const Bore& bore : bores_) {
        const double share = bore.passage ? width_through(bore, collider, checked_width) : infinity;
        if (share >= worst_share) continue;
        worst = &bore;
        worst_share = share;
    }
    if (!worst) return {"openings", CheckVerdict::not_applicable, "The model has no opening wider than twice the gap."};
    if (worst_share >= checked_width)
        return {"openings", CheckVerdict::passed, "The model's openings stay open.", worst->center};
    const std::string left =
        worst_share < 0.05 ? "closed" : "narrowed to " + format_metres(2 * worst->radius * worst_share);
    return {"openings", CheckVerdict::failed,
            fmt::format("An opening of {} is {}.", format_metres(2 * worst->radius), left), worst->center};
}

void Openings::add_witnesses(std::vector<Witness>& witnesses) const {
    std::size_t openings = 0;
    for (const Bore& bore : bores_) {
        if (!bore.passage || ++openings > max_openings_with_witnesses) continue;
        const Mat3 basis = basis_around(bore.axis);
        for (int i = 0; i < witnesses_an_opening; ++i) {
            const double angle = 2 * pi * std::numbers::phi * i;
            const double along = std::lerp(bore.passage->x, bore.passage->y, (i + 0.5) / witnesses_an_opening);
            const Vec2 around = witness_width * bore.radius * Vec2(std::cos(angle), std::sin(angle));
            witnesses.push_back({bore.center + basis * Vec3(around, along)});
        }
    }
}

std::optional<Fault> Openings::fault_of(const Offer& offer) const {
    for (const Bore& bore : bores_) {
        if (!bore.passage) continue;
        const Ray ray{bore.center + bore.axis * bore.passage->x, bore.axis, bore.passage->y - bore.passage->x};
        std::optional<Hit> hit = closest_point(offer.world, ray.origin, tested_width * bore.radius);
        if (!hit) hit = sphere_cast(offer.world, ray, tested_width * bore.radius);
        if (hit) return Fault{Witness{hit->point - hit->normal * ((witness_width - tested_width) * bore.radius)}};
    }
    return std::nullopt;
}

}  // namespace hitlab::contact
