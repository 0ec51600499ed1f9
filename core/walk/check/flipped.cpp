#include <set>

#include "core/query/pieces.hpp"
#include "core/walk/check/detections.hpp"

namespace hitlab {
namespace {

/// Two triangles continue each other if the cosine between their normals is above this.
constexpr double same_face = 0.9;

/// Adds a detection if the ray meets nothing but the back of a triangle that faces `normal`.
void look_for_a_back(const LevelCheckContext& context, const Ray& ray, const Vec3& normal, Detection detection,
                     Detections& found) {
    if (any_hit(context.colliders(), ray, 0, {context.player().layers, false, StartInside::report})) return;
    const std::optional<Hit> back = context.collider_along(ray);
    if (!back || back->triangle == no_triangle || dot(back->normal, normal) < same_face) return;
    detection.point = detection.far_end = back->point;
    detection.objects[0] = back->object;
    detection.ray = ray;
    detection.part = back->part;
    detection.triangle = back->triangle;
    found.push_back(detection);
}

}  // namespace

void detect_flipped_floor(const LevelCheckContext& context, const CharacterPose& place, Detections& found) {
    const PlayerCapsule& player = context.player();
    const Ray down{player.center(place.feet), -upward, player.height / 2 + player.radius / 2 + player.step};
    look_for_a_back(context, down, place.ground.normal,
                    {.kind = FindingKind::flipped, .severity = Severity::error, .seen_from = place.feet}, found);
}

void detect_flipped_wall(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found) {
    const CharacterContact& wall = stop.result.walls.back();
    const double radius = context.player().radius;
    const Detection detection{.kind = FindingKind::flipped, .seen_from = context.feet_at(stop.place)};
    // On a plumb wall the contact stands for all of the player's side.
    const bool is_plumb = std::abs(wall.normal.y) < 1e-3;
    const Vec3 from = is_plumb ? context.player().center(stop.result.end.feet) : wall.point + wall.normal * radius;
    look_for_a_back(context, {from, -wall.normal, 2 * radius}, wall.normal, detection, found);
}

std::vector<Corners> flipped_faces(const LevelCheckContext& context, const Detections& group) {
    Aabb box;
    std::set<std::tuple<ObjectId, std::uint32_t, std::uint32_t>> seen;
    for (const Detection& each : group) {
        box.grow(each.point);
        seen.emplace(each.objects[0], each.part.value_or(0), each.triangle);
    }
    std::vector<Corners> near;
    std::vector<std::size_t> flipped;
    std::multimap<std::array<double, 3>, std::size_t> by_corner;
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& /*limits*/) {
        const auto* const face = std::get_if<Corners>(&piece.shape);
        if (!face) return;
        if (seen.contains({piece.object, piece.part, piece.triangle})) flipped.push_back(near.size());
        for (const Vec3& corner : *face) by_corner.insert({{corner.x, corner.y, corner.z}, near.size()});
        near.push_back(*face);
    };
    find_pieces_at(context.colliders(), box.center(), {box.size() / 2.0 + context.jumper.player().height},
                   context.player().layers, no_object, visit);

    std::vector<bool> is_taken(near.size());
    for (const std::size_t index : flipped) is_taken[index] = true;
    const auto normal_of = [&](std::size_t index) { return normalize_or(area_normal(near[index]), Vec3(0)); };
    std::vector<Corners> faces;
    for (std::size_t i = 0; i < flipped.size(); ++i) {
        Corners& face = faces.emplace_back(near[flipped[i]]);
        for (Vec3& corner : face) {
            for (auto [other, end] = by_corner.equal_range({corner.x, corner.y, corner.z}); other != end; ++other) {
                if (is_taken[other->second] || dot(normal_of(flipped[i]), normal_of(other->second)) < same_face)
                    continue;
                is_taken[other->second] = true;
                flipped.push_back(other->second);
            }
            corner += box.center();
        }
    }
    return faces;
}

}  // namespace hitlab
