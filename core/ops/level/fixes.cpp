#include "core/ops/level/fixes.hpp"

#include "core/base/text.hpp"
#include "core/fit/goal.hpp"
#include "core/geometry/nearest.hpp"
#include "core/query/pieces.hpp"
#include "core/walk/floor_map.hpp"

namespace hitlab::ops {
namespace {

// These are in the player's radii.
/// An object up to this diagonal is a prop, whose whole collider may be fitted anew.
constexpr double max_refitted_size = 24;
constexpr double plug_half_thickness = 0.08, plug_overlap = 0.125;
/// A fall up to this diagonal is a hole that can be covered.
constexpr double max_hole_size = 10;
/// A finding this near a change may be its doing. One farther off has only come within reach.
constexpr double range_of_a_fix = 4;

Mesh mesh_of(std::span<const Corners> faces) {
    Mesh mesh;
    for (const Corners& face : faces) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), face.begin(), face.end());
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return welded(mesh);
}

class FixFinder {
public:
    FixFinder(const Scene& scene, const LevelCheck& check, const LevelFinding& finding, Progress* progress)
        : scene_(scene), check_(check), finding_(finding), radius_(check.player().radius), progress_(progress) {}

    [[nodiscard]] std::optional<LevelFix> run() const {
        for (const Proposal propose : proposals()) {
            std::optional<LevelFix> fix = (this->*propose)();
            if (fix && holds(*fix)) return fix;
        }
        return std::nullopt;
    }

private:
    using Proposal = std::optional<LevelFix> (FixFinder::*)() const;

    [[nodiscard]] std::vector<Proposal> proposals() const {
        switch (finding_.kind) {
            case FindingKind::crack: return {&FixFinder::plug, &FixFinder::patch};
            case FindingKind::fall: return {&FixFinder::patch, &FixFinder::cover};
            case FindingKind::flipped: return {&FixFinder::front_faces};
            case FindingKind::ghost: return {&FixFinder::refit, &FixFinder::patch};
            case FindingKind::invisible:
            case FindingKind::snag: return {&FixFinder::refit, &FixFinder::follow_model};
            case FindingKind::narrow: return {&FixFinder::follow_model};
            case FindingKind::trap: break;
        }
        return {};
    }

    [[nodiscard]] bool holds(const LevelFix& fix) const {
        Scene changed = scene_;
        for (const auto& [id, object] : fix.changes) changed.replace(id, object);
        const Result<LevelCheck> after = check_.after(level_of(changed), progress_);
        std::vector<Aabb> boxes;
        for (const auto* shapes : {&fix.added, &fix.removed}) {
            for (const Shape& shape : *shapes) boxes.push_back(bounds(shape));
        }
        const Columns near_the_change(boxes, range_of_a_fix * radius_);
        return after && std::ranges::none_of(after->findings(), [&](const LevelFinding& now) {
                   const auto was_there = [&](const LevelFinding& before) {
                       return before.lies_at({now.kind, now.point}, check_.player());
                   };
                   const auto is_near = [&](const Vec3& spot) { return near_the_change.touch(spot); };
                   return was_there(finding_) || (std::ranges::none_of(check_.findings(), was_there) &&
                                                  std::ranges::any_of(now.spots, is_near));
               });
    }

    /// Adds an object that is only a collider, on a layer that stops the player.
    [[nodiscard]] LevelFix new_object(std::string name, std::string label, std::string description,
                                      const Shape& shape) const {
        const Vec3 middle = bounds(shape).center();
        Object object{.name = std::move(name), .transform = {middle}, .layer = scene_[finding_.objects[0]].layer};
        if (!(check_.player().layers >> object.layer & 1)) object.layer = std::countr_zero(check_.player().layers);
        object.collider = {std::nullopt, make_collider({transformed(shape, {Mat3(1), -middle})})};
        return {std::move(label), std::move(description), {{scene_.next_id(), std::move(object)}}, {shape}};
    }

    [[nodiscard]] std::optional<LevelFix> plug() const {
        const Vec3 through = finding_.witness.ray.value_or(Ray()).direction;
        const bool is_a_hole = finding_.across == Vec3(0);
        const Mat3 axes =
            is_a_hole ? basis_around(through) : Mat3(cross(finding_.across, through), finding_.across, through);
        Aabb box;
        for (const Vec3& spot : finding_.spots) box.grow((spot - finding_.point) * axes);
        if (box.size().y > 2 * radius_) return std::nullopt;
        // The crack was detected only near the player, so the box is extended while the ray still passes between sides.
        const auto goes_on_at = [&](double along) {
            const auto is_blocked = [&](double side) {
                const Vec3 start = finding_.point + axes * Vec3(along, box.center().y + side, box.min.z - radius_);
                return any_hit(check_.colliders(), {start, through, box.size().z + 2 * radius_}, 0,
                               {check_.player().layers, true, StartInside::report})
                    .has_value();
            };
            // A side may be a thin frame, and the crack may widen.
            const auto has_side = [&](double sign) {
                return std::ranges::any_of(std::array{0.02, 0.06, 0.12, 0.25}, [&](double share) {
                    return is_blocked(sign * (finding_.size / 2 + share * radius_));
                });
            };
            // Where it tapers, only a part of its width stays open.
            bool is_open = false;
            for (int i = -16; i <= 16 && !is_open; ++i) is_open = !is_blocked(finding_.size * i / 24);
            return is_open && has_side(-1) && has_side(1);
        };
        const double step = radius_ / 16;
        for (int i = 0; i < 1000 && goes_on_at(box.max.x + step); ++i) box.max.x += step;
        for (int i = 0; i < 1000 && goes_on_at(box.min.x - step); ++i) box.min.x -= step;
        const double margin = plug_overlap * radius_ + (is_a_hole ? 0.75 : 0.5) * finding_.size;
        const Vec3 half(box.size().x / 2 + (is_a_hole ? margin : step), box.size().y / 2 + margin,
                        plug_half_thickness * radius_);
        // It is flush with a floor, and hidden in a wall.
        const double depth = through.y < -0.7 ? box.min.z + half.z : box.center().z;
        return new_object("Plug", "Plug it", "Adds a thin box collider that closes the crack.",
                          Box{finding_.point + axes * Vec3(box.center().x, box.center().y, depth), half, axes});
    }

    [[nodiscard]] std::optional<LevelFix> cover() const {
        const Aabb rim = Aabb::of(finding_.spots);
        if (rim.diagonal() > max_hole_size * radius_) return std::nullopt;
        const Vec3 half(rim.size().x / 2 + radius_ / 2, plug_half_thickness * radius_, rim.size().z / 2 + radius_ / 2);
        return new_object("Cover", "Cover it", "Adds a thin box collider that covers the hole.",
                          Box{{rim.center().x, rim.min.y - half.y, rim.center().z}, half});
    }

    [[nodiscard]] std::optional<LevelFix> front_faces() const {
        std::vector<Corners> faces = finding_.faces;
        for (Corners& face : faces) std::swap(face[1], face[2]);
        return new_object(
            "Front faces", "Add fronts",
            fmt::format("Adds a mesh collider of {} that face the player.", counted(faces.size(), "triangle")),
            MeshShape(mesh_of(faces)));
    }

    /// Returns the visible triangles that touch a box, of one object or of all.
    [[nodiscard]] std::vector<Corners> visible_faces(const Aabb& box, ObjectId only) const {
        std::vector<Corners> faces;
        const Convex inside(Box{Vec3(0), box.size() / 2.0});
        const auto visit = [&](const ConvexPiece& piece, PieceLimits& /*limits*/) {
            const auto* const face = std::get_if<Corners>(&piece.shape);
            if (face && is_within(inside, Convex(*face), 0))
                faces.push_back({(*face)[0] + box.center(), (*face)[1] + box.center(), (*face)[2] + box.center()});
        };
        find_pieces_at(check_.surfaces(), box.center(), {box.size() / 2.0}, all_layers, only, visit);
        return faces;
    }

    [[nodiscard]] std::optional<LevelFix> patch() const {
        const bool is_a_ghost = finding_.kind == FindingKind::ghost;
        const Aabb box = Aabb::of(finding_.spots).inflated(radius_);
        std::vector<Corners> faces;
        for (const ObjectId only : is_a_ghost ? finding_.objects : std::vector{no_object})
            std::ranges::copy(visible_faces(box, only), std::back_inserter(faces));
        std::erase_if(faces, [&](const Corners& face) {
            const Vec3 middle = (face[0] + face[1] + face[2]) / 3.0;
            const auto is_solid = [&](const Vec3& point) {
                return closest_point(check_.colliders(), point, radius_ / 1000, check_.player().layers).has_value();
            };
            return is_solid(middle) && is_solid(nearest_on_triangle(face, finding_.point));
        });
        if (faces.empty()) return std::nullopt;
        return new_object(
            "Patch", "Patch it",
            fmt::format("Adds a mesh collider of the {} there.", counted(faces.size(), "visible triangle")),
            MeshShape(mesh_of(faces)));
    }

    [[nodiscard]] std::vector<Shape> in_world(ObjectId id, const Collider& collider) const {
        return transformed(collider, scene_.world_transform(id))->shapes();
    }

    [[nodiscard]] std::optional<LevelFix> refit() const {
        const ObjectId id = finding_.objects[0];
        Object object = scene_[id];
        if (!object.model) return std::nullopt;
        const Affine placement = scene_.world_transform(id);
        const ColliderPtr model = object.model->surface();
        if (model->bounds().transformed(placement).diagonal() > max_refitted_size * radius_) return std::nullopt;
        FitOptions options{.purpose = FitPurpose::contact};
        // For a large prop, the default gap would be noticeable to this player.
        const double gap = radius_ / 2 / max_stretch(placement.linear);
        if (model->bounds().diagonal() > 16 * gap) options.max_gap = gap;
        const Result<FitResult> fit = fit_to_goal(model, options, {}, {progress_});
        if (!fit) return std::nullopt;
        LevelFix fix{"Fit collider", fmt::format("Gives {} a collider of {} that is fitted for contact.", object.name,
                                                 counted(fit->collider->parts().size(), "part"))};
        fix.added = in_world(id, *fit->collider);
        if (object.collider.shape) fix.removed = in_world(id, *object.collider.shape);
        object.collider = {std::nullopt, fit->collider};
        fix.changes = {{id, std::move(object)}};
        return fix;
    }

    /// Replaces each convex part that is to blame with the visible triangles that it stands for.
    [[nodiscard]] std::optional<LevelFix> follow_model() const {
        if (finding_.kind == FindingKind::narrow && !finding_.looks_passable) return std::nullopt;
        LevelFix fix;
        std::size_t triangles = 0;
        for (const ObjectId id : finding_.objects) {
            Object object = scene_[id];
            const Affine placement = scene_.world_transform(id);
            std::vector<Part> kept;
            Aabb room;
            for (std::uint32_t i = 0; object.collider.shape && i < object.collider.shape->parts().size(); ++i) {
                const Part& part = object.collider.shape->parts()[i];
                if (is_solid(part) && std::ranges::count(finding_.parts, ObjectPart{id, i}) > 0)
                    room.grow(bounds(fix.removed.emplace_back(transformed(part.shape, placement))));
                else
                    kept.push_back(part);
            }
            if (room.empty()) continue;
            if (const std::vector<Corners> faces = visible_faces(room, object.model ? id : no_object); !faces.empty()) {
                triangles += faces.size();
                kept.push_back({transformed(fix.added.emplace_back(MeshShape(mesh_of(faces))), placement.inverse())});
            }
            object.collider =
                kept.empty() ? ObjectCollider() : ObjectCollider{std::nullopt, make_named_collider(std::move(kept))};
            fix.changes.emplace_back(id, std::move(object));
        }
        if (fix.removed.empty()) return std::nullopt;
        const std::string parts = counted(fix.removed.size(), "convex part");
        fix.label = triangles > 0 ? "Use the mesh" : "Remove it";
        fix.description =
            triangles > 0 ? fmt::format("Replaces {} with the {} there.", parts, counted(triangles, "visible triangle"))
                          : fmt::format("Removes {}.", parts);
        return fix;
    }

    const Scene& scene_;
    const LevelCheck& check_;
    const LevelFinding& finding_;
    double radius_;
    Progress* progress_;
};

}  // namespace

std::optional<LevelFix> find_fix(const Scene& scene, const LevelCheck& check, const LevelFinding& finding,
                                 Progress* progress) {
    return FixFinder(scene, check, finding, progress).run();
}

}  // namespace hitlab::ops
