#include "core/view/paint/findings.hpp"

namespace hitlab {
namespace {

constexpr std::size_t max_spots = 200, max_selected_spots = 2000;

/// Returns a path a little above the ground, where a line along it is not hidden.
std::vector<Vec3> lifted(std::vector<Vec3> path, const PlayerCapsule& player) {
    for (Vec3& point : path) point += upward * (player.radius / 4);
    return path;
}

/// Returns the ray or the move that shows the fault. A move goes on to where the player is heading.
std::vector<Vec3> proof_of(const FaultWitness& witness, const PlayerCapsule& player) {
    if (const std::optional<Ray>& ray = witness.ray)
        return {ray->at(-player.radius), ray->at(ray->max_distance + player.radius)};
    std::vector<Vec3> path = witness.move.path;
    if (!path.empty() && path.back().y > path.front().y - player.height) path.push_back(witness.toward);
    return lifted(std::move(path), player);
}

class FindingPicture {
public:
    FindingPicture(const LevelFinding& finding, const LevelCheck& check, const View& view)
        : finding_(finding),
          check_(check),
          view_(view),
          image_(Image::filled(view.size().x, view.size().y, white)),
          depths_(image_.pixels.size(), infinity) {}

    Image paint() {
        paint_level();
        const Color color = color_of(finding_.severity);
        line(lifted(finding_.witness.way.path, check_.player()), white, 1);
        for (std::size_t i = 0; i < finding_.spots.size(); i += 1 + finding_.spots.size() / max_selected_spots)
            dab(finding_.spots[i], color, 2.5);
        line(proof_of(finding_.witness, check_.player()), palette::hit, 1.5);
        dab(finding_.point, palette::ink, 6.5);
        dab(finding_.point, color, 4.5);
        return std::move(image_);
    }

private:
    /// A surface is grey. A collider that is to blame and that nothing visible covers is blue, and the player is white.
    void paint_level() {
        const PlayerCapsule& player = check_.player();
        const Vec3 middle = player.center(finding_.witness.way.path.back()), arm = player.shape().arm();
        const World figure(make_collider({Capsule{middle - arm, middle + arm, player.radius}}));
        std::vector<Vec3> normals(depths_.size());
        for (std::size_t i = 0; i < depths_.size(); ++i) {
            const Ray ray = view_.ray(Vec2(i % image_.width, i / image_.width) + 0.5);
            const Hit seen = raycast(check_.surfaces(), ray, {all_layers, true}).value_or(Hit{infinity});
            depths_[i] = seen.distance;
            normals[i] = seen.normal;
            Vec3 light =
                seen.object == no_object ? Vec3(0.13, 0.17, 0.25) : Vec3(0.78, 0.79, 0.82) * brightness(seen.normal);
            if (finding_.kind == FindingKind::ghost && is_to_blame(seen.object)) light *= Vec3(0.95, 0.75, 1.1);
            // A crease or an outline is drawn darker.
            for (const std::size_t step : {std::size_t{1}, static_cast<std::size_t>(image_.width)}) {
                if (i >= step && i % image_.width > 0 &&
                    (dot(normals[i], normals[i - step]) < 0.8 || std::abs(depths_[i] / depths_[i - step] - 1) > 0.08) &&
                    seen.object != no_object)
                    light *= 0.8;
            }
            const Ray in_front{ray.origin, ray.direction, seen.distance - player.radius / 20};
            if (const auto solid = raycast(check_.colliders(), in_front, {player.layers, true});
                solid && is_to_blame(solid->object))
                light = mix(light, Vec3(0.25, 0.85, 0.95) * brightness(solid->normal), 0.45);
            if (const std::optional<Hit> body = raycast(figure, in_front))
                light = mix(light, Vec3(1.1 * brightness(body->normal)), 0.3);
            image_.pixels[i] = to_color({light, 1});
        }
    }

    [[nodiscard]] bool is_to_blame(ObjectId id) const { return std::ranges::count(finding_.objects, id) > 0; }
    [[nodiscard]] double brightness(const Vec3& normal) const {
        return 0.42 + 0.2 * normal.y +
               0.38 * std::max(dot(normal, view_.axes() * normalize(Vec3(-0.6, 0.3, 0.75))), 0.0);
    }

    /// Draws a disc, which is faint where it is behind a surface.
    void dab(const Vec3& point, Color color, double radius) {
        const std::optional<Vec2> center = view_.pixel(point);
        if (!center || max_magnitude(Vec3(*center, 0)) > 2 * image_.width) return;
        const glm::ivec2 low = max(glm::ivec2(*center - radius - 1.0), 0),
                         high = min(glm::ivec2(*center + radius + 1.0), view_.size() - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const bool is_hidden = distance(point, view_.eye()) >
                                       depths_[static_cast<std::size_t>(y) * image_.width + x] + check_.player().radius;
                const double covered = std::clamp(radius + 0.5 - distance(Vec2(x, y) + 0.5, *center), 0.0, 1.0);
                image_.at(x, y) = to_color(mix(to_unit(image_.at(x, y)), to_unit(color),
                                               static_cast<float>(covered * (is_hidden ? 0.05 * radius : 1))));
            }
        }
    }

    void line(std::span<const Vec3> path, Color color, double radius) {
        for (std::size_t i = 1; i < path.size(); ++i) {
            const Vec3 direction = normalize_or(path[i] - path[i - 1], Vec3(0));
            for (double along = 0; along < distance(path[i - 1], path[i]);) {
                const Vec3 point = path[i - 1] + direction * along;
                dab(point, color, radius);
                along += view_.pixel_size(std::max(distance(point, view_.eye()), check_.player().radius));
            }
        }
    }

    const LevelFinding& finding_;
    const LevelCheck& check_;
    View view_;
    Image image_;
    std::vector<double> depths_;
};

}  // namespace

Color color_of(Severity severity) {
    return std::array{palette::hit, palette::warning, rgb(0x8fb8ee)}[static_cast<std::size_t>(severity)];
}

void draw_finding(Sketch& sketch, const LevelFinding& finding, const PlayerCapsule& player, Color color,
                  bool is_selected) {
    for (std::size_t i = 0; i < finding.spots.size();
         i += 1 + finding.spots.size() / (is_selected ? max_selected_spots : max_spots))
        sketch.dot(finding.spots[i],
                   {color, is_selected ? 6.0 : 4.0, is_selected ? Occlusion::dimmed : Occlusion::hidden});
    if (!is_selected) return sketch.dot(finding.point, {color, 10});
    sketch.path(lifted(finding.witness.way.path, player), {white, 2.5});
    if (const std::vector<Vec3> proof = proof_of(finding.witness, player); proof.size() > 1) {
        sketch.path(std::span(proof).first(proof.size() - 1), {palette::hit, 3});
        sketch.arrow(proof[proof.size() - 2], proof.back(), {palette::hit, 3});
    }
    sketch.marker(finding.point, color, 14);
}

Image paint_finding(const LevelFinding& finding, const LevelCheck& check, const View& view) {
    return FindingPicture(finding, check, view).paint();
}

}  // namespace hitlab
