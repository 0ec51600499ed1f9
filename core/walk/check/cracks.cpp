#include "core/walk/check/gaps.hpp"

namespace hitlab {
namespace {

// These are in radii.
/// Thinner slits are float rounding between tiles that were placed flush.
constexpr double min_slit_width = 2e-4;
/// The grid of the reach finds any wider hole in a floor by itself.
constexpr double max_hole_width = 3.5;
constexpr double half_section_depth = 0.9;
constexpr double edge_sample_spacing = 0.8;
/// A hole between four blocks begins at a corner, so an edge is also sampled this far from its ends.
constexpr double edge_end_sample = 0.005;
/// Walls are assumed to be at most this many heights of the player thick.
constexpr double max_wall_thickness = 8;
/// A ray that is steeper than this passes through a floor.
constexpr double floor_ray = 0.7;

/// A gap beside an edge.
struct Slit {
    Vec3 middle;
    Passing line;
    Gap gap;

    [[nodiscard]] Vec3 along() const { return cross(line.through, line.across); }
    [[nodiscard]] bool is_in_a_floor() const { return std::abs(line.through.y) > floor_ray; }
};

/// Where a ray leaves a slit, and the centre of a free ball there.
struct Mouth {
    Vec3 on_ray, ball;
};

class CrackFinder {
public:
    CrackFinder(const LevelCheckContext& context, Detections& found)
        : context_(context), radius_(context.player().radius), height_(context.jumper.player().height), found_(found) {}

    void follow(const SharpEdge& edge, const Aabb& box) {
        if (!box.overlaps({min(edge.from, edge.to), max(edge.from, edge.to)})) return;
        const double length = distance(edge.from, edge.to);
        const auto look_at = [&](double share) {
            const Vec3 point = mix(edge.from, edge.to, share);
            for (std::size_t i = 0; i < edge.passing_count && box.overlaps({point, point}); ++i)
                look(point, edge.passings[i]);
        };
        const double count = std::ceil(length / (edge_sample_spacing * radius_));
        const double nearest = dot(box.center() - edge.from, edge.to - edge.from) / square(length) * count;
        const double range = box.diagonal() / 2 / length * count + 1;
        // The samples avoid the round coordinates that models are built on, where a section would run along edges.
        for (auto i = std::llround(std::max(nearest - range, 0.0)); i < std::llround(std::min(nearest + range, count));
             ++i)
            look_at((static_cast<double>(i) + 0.5137) / count);
        if (count < 2) return;
        look_at(edge_end_sample * radius_ / length);
        look_at(1 - edge_end_sample * radius_ / length);
    }

private:
    [[nodiscard]] bool is_free(const Vec3& center, double radius) const {
        return !closest_point(context_.colliders(), center, radius, context_.player().layers);
    }
    [[nodiscard]] std::optional<Gap> gap_at(const Vec3& point, const Passing& line, double range) const {
        return gap_round(context_, point, line, half_section_depth * radius_, {-range, range});
    }

    void look(const Vec3& on_edge, Passing line) {
        const double half_depth = half_section_depth * radius_;
        const auto beside = [&] { return on_edge + line.across * (min_slit_width * radius_ / 2); };
        const auto blocker = [&] {
            return context_.collider_along({beside() - line.through * half_depth, line.through, 2 * half_depth});
        };
        if (const std::optional<Hit> other_side = blocker()) {
            // The other side may slant, as a ramp does under a wall. A ray then passes along that side.
            if (dot(other_side->normal, line.across) > -0.5 || distance(other_side->point, on_edge) < radius_ / 100)
                return;
            const Vec3 along = cross(line.through, line.across);
            line.across = -normalize(other_side->normal - along * dot(other_side->normal, along));
            line.through = cross(line.across, along);
            if (blocker()) return;
        }
        if (line.through.y > 0) line.through = -line.through;
        const double range = (-line.through.y > floor_ray ? max_hole_width : 2) * radius_;
        const std::optional<Gap> gap =
            gap_round(context_, beside(), line, half_depth, {-min_slit_width * radius_, range});
        if (!gap || gap->width() < min_slit_width * radius_ || gap->width() >= range) return;
        // From the side, any door looks like a slit, but its jambs then lie one behind the other.
        if (gap_round(context_, beside(), line, gap->width() / 2, {0, 1.3 * gap->high}).value_or(Gap()).high >
            1.2 * gap->high)
            return;
        Slit slit{beside() + line.across * ((gap->low + gap->high) / 2), line, *gap};
        std::optional<Mouth> near = mouth_of(slit, -line.through),
                             far = near ? mouth_of(slit, line.through) : std::nullopt;
        if (!near || !far) return;
        std::optional<std::uint32_t> place = place_before(slit, *near);
        // A wall is looked at from the side that the edge is on, if the player gets there.
        if (!slit.is_in_a_floor() &&
            (!place || distance(far->on_ray, slit.middle) < distance(near->on_ray, slit.middle))) {
            if (const std::optional<std::uint32_t> behind = place_before(slit, *far)) {
                place = behind;
                std::swap(near, far);
                slit.line.through = -line.through;
            }
        }
        if (place) examine(slit, *near, *far, *place);
    }

    /// Follows the ray from the middle of a slit until a ball fits on it or beside it. A groove has no such place.
    [[nodiscard]] std::optional<Mouth> mouth_of(const Slit& slit, const Vec3& direction) const {
        const double ball = std::max(slit.is_in_a_floor() ? radius_ / 2 : radius_, 0.6 * slit.gap.width());
        const Ray ray{slit.middle, direction, max_wall_thickness * height_};
        const double end = context_.collider_along(ray).value_or(Hit{ray.max_distance}).distance;
        for (double t = ball; t < end - ball / 2;
             t = 1.2 * t + ball / 3) {  // NOLINT(clang-analyzer-security.FloatLoopCounter)
            for (const double aside : {0.0, ball, -ball}) {
                const Vec3 center = ray.at(t) + slit.line.across * aside;
                if (is_free(center, 0.99 * ball) && (aside == 0 || context_.is_clear(ray.at(t), center)))
                    return Mouth{ray.at(t), center};
            }
        }
        return std::nullopt;
    }

    /// Returns the place that a slit lies at the feet or in front of, and that sees its mouth.
    [[nodiscard]] std::optional<std::uint32_t> place_before(const Slit& slit, const Mouth& mouth) const {
        const std::optional<std::uint32_t> place =
            slit.is_in_a_floor()
                ? context_.reach.place_near(slit.middle, 3, context_.player().step + radius_)
                : context_.reach.place_near(horizontal_part(mouth.ball) + upward * (slit.middle.y - height_ / 2), 2,
                                            (height_ + radius_) / 2);
        return place && context_.is_clear(context_.player().center(context_.feet_at(*place)), mouth.ball)
                   ? place
                   : std::nullopt;
    }

    /// Tells a slit in a wall or a floor from a gap between two props, by trying to get round it on both sides.
    [[nodiscard]] bool is_in_a_surface(const Slit& slit, const Mouth& near, const Mouth& far, const Vec3& feet) const {
        const double half = slit.gap.width() / 2;
        const Vec3 sideways = slit.is_in_a_floor() ? slit.line.across : normalize(cross(upward, slit.line.through));
        int open = 0;
        bool is_flush = true;
        for (const double aside : {1.5, -1.5, 3.0, -3.0}) {
            for (const double row : {0.9, 0.6, 0.3}) {
                const Vec3 shift = sideways * (aside * radius_ + std::copysign(half, aside)) +
                                   (slit.is_in_a_floor() ? slit.along() * ((row - 0.6) * 5 * radius_)
                                                         : upward * (feet.y + row * height_ - near.ball.y));
                const Vec3 from = near.ball + shift, to = far.ball + shift;
                if (std::abs(dot(from - slit.middle, slit.line.across)) < half + radius_ / 10) continue;
                const bool starts = context_.is_clear(near.ball, from);
                is_flush &= starts || std::abs(aside) > 2;
                if (!starts || !context_.is_clear(from, to) || !context_.is_clear(to, far.ball)) continue;
                // A flush wall may have a door nearby.
                if (++open > (is_flush && std::abs(aside) > 2 ? 3 : 1)) return false;
            }
        }
        return true;
    }

    /// A grating, a railing or a fence has many more openings close by.
    [[nodiscard]] bool is_in_a_lattice(const Slit& slit, const Mouth& near, const Mouth& far) const {
        constexpr int probes = 48, max_open = 4;
        const double half = slit.gap.width() / 2;
        int open = 0;
        for (int i = 0; i < probes && open <= max_open; ++i) {
            const double aside = (half + radius_ * (0.1 + 1.9 * i / probes)) * (i % 2 == 0 ? 1 : -1);
            const Vec3 shift =
                slit.line.across * aside + slit.along() * (4 * radius_ * (std::fmod(i * std::numbers::phi, 1.0) - 0.5));
            const Vec3 from = near.on_ray + shift, to = far.on_ray + shift;
            open += static_cast<int>(context_.is_clear(from, to) && context_.is_clear(near.ball, from) &&
                                     context_.is_clear(to, far.ball));
        }
        return open > max_open;
    }

    /// Returns the lesser extent of a hole, or the width of a slit. The sides of an open corner diverge, and it has
    /// none.
    [[nodiscard]] std::optional<double> width_of(const Slit& slit, bool& is_a_hole) const {
        const double width = slit.gap.width(), range = max_hole_width * radius_;
        const double length = gap_at(slit.middle, {slit.line.through, slit.along()}, range).value_or(Gap{0, 0}).width();
        is_a_hole = length < std::min(range, 4 * width);
        if (is_a_hole) return length < width / 4 ? std::nullopt : std::optional(std::min(width, length));
        const double further =
            gap_at(slit.middle + slit.along() * (width / 8), slit.line, range).value_or(Gap{}).width();
        return std::abs(further - width) < width / 16 ? std::optional(width) : std::nullopt;
    }

    /// Returns whether a slit in a wall is open from the player's knees to its head.
    [[nodiscard]] bool is_tall(const Mouth& near, const Mouth& far, const Vec3& feet) const {
        const PlayerCapsule& player = context_.player();
        return std::ranges::all_of(
            std::array{player.step + radius_ / 10, player.height / 2, player.height - radius_ / 2}, [&](double height) {
                const Vec3 lift = upward * (feet.y + height - near.on_ray.y);
                return context_.is_clear(near.on_ray + lift, far.on_ray + lift);
            });
    }

    void examine(const Slit& slit, const Mouth& near, const Mouth& far, std::uint32_t place) {
        const Vec3 &through = slit.line.through, &feet = context_.feet_at(place);
        if (!is_in_a_surface(slit, near, far, feet) || is_in_a_lattice(slit, near, far)) return;
        bool is_a_hole = false;
        const std::optional<double> width = width_of(slit, is_a_hole);
        if (!width) return;
        const std::optional<Hit> ground = context_.collider_along({far.ball, -upward});
        const bool is_upright = !slit.is_in_a_floor() && is_tall(near, far, feet);
        // A doorway is judged as a narrow opening, and what stands on the player's own floor is furniture.
        if (is_upright ? *width > radius_ : slit.is_in_a_floor() && ground && ground->point.y > feet.y - radius_ / 2)
            return;
        // Nor is a stack of crates a floor.
        if (slit.is_in_a_floor() && ground && distance(slit.middle, far.on_ray) > 0.6 * height_) return;
        if (*width < 2 * radius_) {
            const bool is_seen =
                !any_hit(context_.surfaces, Ray::between(near.on_ray, far.on_ray), 0, {all_layers, true});
            found_.push_back({.kind = FindingKind::crack,
                              .severity = ground ? Severity::warning : Severity::error,
                              .point = slit.middle,
                              .size = *width,
                              .objects = slit.gap.objects,
                              .seen_from = feet,
                              .far_end = slit.is_in_a_floor() ? slit.middle : far.on_ray,
                              .ray = {near.on_ray, through, distance(near.on_ray, far.on_ray)},
                              .across = is_a_hole ? Vec3(0) : slit.line.across,
                              .is_seen = is_seen,
                              .is_a_seam = is_upright || slit.is_in_a_floor()});
        } else if (!ground && context_.walker.travel(context_.reach.places()[place].stance, slit.middle).fell) {
            found_.push_back(
                {.kind = FindingKind::fall,
                 .severity = is_a_hole || context_.player().jump == 0 ? Severity::error : Severity::warning,
                 .point = slit.middle - slit.line.across * (slit.gap.width() / 2),
                 .objects = slit.gap.objects,
                 .seen_from = feet,
                 .far_end = slit.middle,
                 .toward = slit.middle});
        }
    }

    const LevelCheckContext& context_;
    double radius_, height_;
    Detections& found_;
};

}  // namespace

void detect_cracks(const LevelCheckContext& context, const Aabb& box, Detections& found) {
    CrackFinder finder(context, found);
    for (const SharpEdge& edge : sharp_edges_in(context, box)) finder.follow(edge, box);
}

}  // namespace hitlab
