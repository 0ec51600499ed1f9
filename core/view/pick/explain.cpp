#include "core/view/pick/explain.hpp"

#include "core/base/text.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {
namespace {

using Cause = Surprise::Cause;

constexpr std::size_t max_surprises = 16;

const Hit* hit_on(std::span<const Hit> hits, ObjectId object) {
    const auto found = std::ranges::find(hits, object, &Hit::object);
    return found == hits.end() ? nullptr : &*found;
}

/// Returns how far from its ray a cast can touch anything.
double reach_across(const QueryRequest& request) {
    return length(request.swept().half) + request.swept().radius;
}

Ray endless(const Ray& ray) {
    return {ray.origin, ray.direction};
}

/// Returns the name of the rigid attachment, such as a weapon, that `seen` hit on a character with hitboxes, or null.
const std::string* attachment_at(const Object& object, const Hit& seen) {
    const Rig* rig = object.collider.shape->has_bones() ? rig_of(object) : nullptr;
    if (!rig || rig->piece_of(seen.triangle).is_skinned) return nullptr;
    return &rig->name(rig->piece_of(seen.triangle).node);
}

class Explainer {
public:
    Explainer(const Stage& stage, const QueryRequest& request)
        : stage_(stage),
          request_(request),
          colliders_(colliders_for(stage, request)),
          surfaces_(stage.surfaces_along(endless(request.ray), reach_across(request))),
          seen_(cast(surfaces_, {all_layers, true})) {}

    /// Returns the hits on all visible meshes along the ray, at any distance.
    [[nodiscard]] const std::vector<Hit>& seen() const { return seen_; }

    [[nodiscard]] std::optional<Surprise> about_hit(const Hit& hit) const {
        const Object& object = stage_.scene()[hit.object];
        if (hit.distance == 0 && request_.options.inside != StartInside::skip) {
            return Surprise{
                Cause::started_inside,
                hit.object,
                {},
                hit.point,
                "Started inside",
                fmt::format("The cast starts inside the collider of {}, and From inside reports that at distance 0.",
                            object.name)};
        }
        const Hit* visible = hit_on(seen_, hit.object);
        if ((visible && visible->distance <= hit.distance) || is_near(surfaces_, hit)) return std::nullopt;
        Surprise surprise{Cause::air, hit.object, {}, hit.point, "Collider in the air"};
        const auto behind =
            std::ranges::find_if(seen_, [&](const Hit& other) { return other.distance > hit.distance; });
        if (behind != seen_.end()) surprise.seen = (visible ? *visible : *behind).point;
        const std::string where =
            visible ? fmt::format("{} before the model", format_metres(visible->distance - hit.distance))
                    : "where there is only air";
        surprise.explanation =
            fmt::format("The collider of {} ({}) stops the cast {}. A tighter collider would let it pass.", object.name,
                        object.collider.description(), where);
        return surprise;
    }

    [[nodiscard]] std::optional<Surprise> about_seen(const Hit& visible, const Hit* hit) const {
        if (hit && hit->distance <= visible.distance + tolerance(visible.object)) return std::nullopt;
        const Object& object = stage_.scene()[visible.object];
        const auto because = [&](Cause cause, const char* title, std::string explanation) {
            return Surprise{cause, visible.object,        visible.point, hit ? std::optional(hit->point) : std::nullopt,
                            title, std::move(explanation)};
        };
        if (!object.collider.shape) {
            return because(
                Cause::no_collider, "No collider",
                fmt::format("{} has no collider, so casts pass through it. Give it one in the Collider panel.",
                            object.name));
        }
        if (object.is_trigger()) {
            return because(Cause::trigger, "Trigger",
                           fmt::format("{} is a trigger, so casts pass through it. Change that in the Physics panel.",
                                       object.name));
        }
        if ((request_.options.layers & (1U << object.layer | object.more_layers())) == 0) {
            return because(
                Cause::layer_masked, "Layer masked",
                fmt::format("{} is on layer {}, which the cast's layers leave out.", object.name, object.layer));
        }
        if (visible.distance > request_.ray.max_distance) {
            return because(
                Cause::too_short, "Too short",
                fmt::format("The cast ends after {}, but {} is {} away.", format_metres(request_.ray.max_distance),
                            object.name, format_metres(visible.distance)));
        }
        const auto with = [&](const QueryOptions& options) {
            const std::vector<Hit> hits = cast(colliders_, options);
            const Hit* found = hit_on(hits, visible.object);
            return found ? found->distance : infinity;
        };
        if (with({all_layers, false, StartInside::report}) == 0) {
            return because(
                Cause::started_inside, "Started inside",
                fmt::format("The cast starts inside the collider of {}, so it skips it. From inside would report it.",
                            object.name));
        }
        if (!request_.options.backfaces && with({all_layers, true}) < with({all_layers, false})) {
            return because(
                Cause::back_face, "Back face",
                fmt::format("The cast meets a triangle of {} from behind. Turn on Back faces to hit it.", object.name));
        }
        if (is_near(colliders_, visible)) return std::nullopt;
        if (const std::string* attachment = attachment_at(object, visible)) {
            return because(Cause::gap, "No hitbox here",
                           fmt::format("{} is only attached to {}, and no hitbox covers it here. To cover it, tick it "
                                       "under Attachments in the Hitboxes tool, and fit again.",
                                       *attachment, object.name));
        }
        return because(
            Cause::gap, "Gap in the collider",
            fmt::format("The model of {} sticks out of its collider ({}) here, so the cast passes through it.",
                        object.name, object.collider.description()));
    }

    /// Explains a capsule or box cast that is stopped at its rim by an object that the ray through its centre misses.
    [[nodiscard]] std::optional<Surprise> about_rim(const Hit& hit) const {
        if (!request_.shape || hit.distance == 0) return std::nullopt;
        const Vec3 direction = normalize(request_.ray.direction);
        const double reach = hit.distance + 4 * (length(request_.shape->half) + request_.shape->radius);
        std::vector<Hit> ahead;
        raycast_all(colliders_, {request_.ray.origin, direction, reach}, ahead, request_.options);
        if (hit_on(ahead, hit.object)) return std::nullopt;
        const double aside = length(cross(hit.point - request_.ray.origin, direction));
        return Surprise{Cause::clipped,
                        hit.object,
                        {},
                        hit.point,
                        "Clipped by its side",
                        fmt::format("The {} catches on {}, {} from the line of its centre. A ray passes there.",
                                    request_.shape->is_round() ? "capsule" : "box", stage_.scene()[hit.object].name,
                                    format_metres(aside))};
    }

private:
    [[nodiscard]] std::vector<Hit> cast(const World& world, const QueryOptions& options) const {
        std::vector<Hit> hits;
        shape_cast_all(world, {request_.ray.origin, request_.ray.direction}, request_.swept(), hits, options);
        return hits;
    }

    /// Returns the distance that counts as a match. Hitboxes are coarse by design, and get what the fit score allows.
    [[nodiscard]] double tolerance(ObjectId object) const {
        const ColliderPtr& collider = stage_.scene()[object].collider.shape;
        return (collider && collider->has_bones() ? 0.03 : 0.01) * stage_.placements()[object].bounds.radius;
    }

    /// Whether the same object is within the tolerance in the other world. A cast that grazes a facet of a round
    /// model can differ from its collider by a long way along the ray, and still be right.
    [[nodiscard]] bool is_near(const World& other, const Hit& hit) const {
        std::vector<Hit> nearby;
        overlap_sphere(other, {hit.point, tolerance(hit.object)}, nearby, all_layers);
        return hit_on(nearby, hit.object) != nullptr;
    }

    const Stage& stage_;
    const QueryRequest& request_;
    const World& colliders_;
    const World& surfaces_;
    std::vector<Hit> seen_;
};

/// Explains the case in which depenetrating from one object pushes the shape deeper into another.
std::vector<Surprise> explain_depths(const Stage& stage, const QueryRequest& request, std::span<const Hit> hits) {
    if (hits.size() < 2) return {};
    std::vector<Hit> after;
    const Vec3 freed = request.ray.origin + hits[0].normal * hits[0].distance;
    penetration(stage.colliders(), freed, request.swept(), after, request.options.layers);
    const Hit* before = after.empty() ? nullptr : hit_on(hits, after[0].object);
    if (!before || after[0].distance < before->distance + hits[0].distance / 4) return {};
    return {{Cause::wedged,
             before->object,
             {},
             before->point,
             "Wedged",
             fmt::format("The way out of {} leads deeper into {}. Each depth is for one object alone.",
                         stage.scene()[hits[0].object].name, stage.scene()[before->object].name)}};
}

Surprise unlike_unity(const Hit& hit, std::string explanation) {
    return {Surprise::Cause::unlike_unity, hit.object, {}, hit.point, "Unity differs", std::move(explanation)};
}

std::vector<Hit> touched_at_start(const Stage& stage, const QueryRequest& request, LayerMask layers) {
    std::vector<Hit> touched;
    run_query(colliders_for(stage, request), {QueryKind::overlap, request.ray, request.radius, {layers}, request.shape},
              touched);
    return touched;
}

/// Describes what Unity would do in place of one hit of a cast. Returns an empty string if it does the same.
std::string difference_in(const Stage& stage, const QueryRequest& request, const Hit& hit) {
    const Object& object = stage.scene()[hit.object];
    const bool is_own_mesh = object.model && object.collider.shape == object.model->surface();
    ColliderPtr collider = is_own_mesh ? stage.surface_of(hit.object) : object.collider.shape;
    if (const Figure* figure = stage.figure(hit.object); figure && has_drawn_part(object))
        collider = posed_collider(object, figure->at);
    const Shape& part = collider->parts()[hit.part];
    const Affine place = stage.world_transform(hit.object);
    const bool is_on_bone = collider->has_bones() && stage.figure(hit.object);
    if (type_of(part) == ShapeType::box && !is_on_bone && type_of(transformed(part, place)) != ShapeType::box)
        return fmt::format(
            "The box of {} is sheared by a non-uniform scale. Unity keeps it square, and so is hit elsewhere.",
            object.name);

    const Mesh* mesh = as_mesh(part);
    if (!mesh || hit.triangle == no_triangle) return {};
    if ((request.radius > 0 || request.shape) &&
        std::ranges::count(touched_at_start(stage, request, all_layers), hit.object, &Hit::object) > 0)
        return fmt::format("The {} starts out touching the mesh of {}. Unity would skip all of that mesh.",
                           request.shape ? "shape" : "sphere", object.name);
    const Vec3 front = transpose(inverse(place.linear)) * area_normal(mesh->corners(hit.triangle));
    if (request.options.backfaces && dot(front, request.ray.direction) > 0)
        return fmt::format("The cast meets {} from behind. Our normal faces the cast, and Unity's would face away.",
                           object.name);
    return {};
}

}  // namespace

const World& colliders_for(const Stage& stage, const QueryRequest& request) {
    const bool is_cast =
        request.kind == QueryKind::first || request.kind == QueryKind::all || request.kind == QueryKind::any;
    return is_cast ? stage.colliders_along(endless(request.ray), reach_across(request)) : stage.colliders();
}

std::string name_of_hit(const Scene& scene, const Hit& hit) {
    const Object& object = scene[hit.object];
    const ColliderPtr& collider = object.collider.shape;
    const bool is_named = collider && hit.part < collider->parts().size() && !collider->parts()[hit.part].name.empty();
    return is_named ? fmt::format("{}: {}", object.name, name_with_zone(collider->parts()[hit.part])) : object.name;
}

std::string name_with_zone(const Part& part) {
    return part.zone.empty() || lower_case(part.name) == part.zone ? part.name
                                                                   : fmt::format("{} ({})", part.name, part.zone);
}

std::vector<Surprise> explain(const Stage& stage, const QueryRequest& request, std::span<const Hit> hits) {
    if (request.kind == QueryKind::penetration) return explain_depths(stage, request, hits);
    if (request.kind != QueryKind::first && request.kind != QueryKind::all) return {};
    const Explainer explainer(stage, request);
    // A raycast sees nothing past its hit.
    const double horizon = request.kind == QueryKind::first && !hits.empty() ? hits[0].distance : infinity;
    std::vector<Surprise> surprises;
    const auto add = [&](std::optional<Surprise> surprise) {
        if (surprise) surprises.push_back(*std::move(surprise));
    };
    for (const Hit& visible : explainer.seen()) {
        if (visible.distance >= horizon || surprises.size() >= max_surprises) break;
        const bool out_of_reach = visible.distance > request.ray.max_distance;
        if (out_of_reach && !hits.empty()) break;
        add(explainer.about_seen(visible, hit_on(hits, visible.object)));
        if (out_of_reach) break;
    }
    for (const Hit& hit : hits) {
        if (surprises.size() < max_surprises) add(explainer.about_hit(hit));
    }
    if (surprises.empty() && !hits.empty()) add(explainer.about_rim(hits[0]));
    std::ranges::stable_sort(surprises, {}, [&](const Surprise& surprise) {
        const auto away = [&](const std::optional<Vec3>& point) {
            return point ? distance(*point, request.ray.origin) : infinity;
        };
        return std::min(away(surprise.seen), away(surprise.hit));
    });
    return surprises;
}

std::vector<Surprise> differences_from_unity(const Stage& stage, const QueryRequest& request,
                                             std::span<const Hit> hits) {
    // Only the first difference is reported, because a long list of hits would repeat it.
    if (request.kind == QueryKind::overlap && request.options.layers == default_layers) {
        const std::vector<Hit> left_out = touched_at_start(stage, request, ~default_layers);
        if (left_out.empty()) return {};
        return {unlike_unity(
            left_out[0],
            fmt::format("{} is on the layer Ignore Raycast. We leave it out, and Unity's OverlapSphere would not.",
                        stage.scene()[left_out[0].object].name))};
    }
    if (request.is_at_rest()) return {};
    for (const Hit& hit : hits) {
        if (std::string text = difference_in(stage, request, hit); !text.empty())
            return {unlike_unity(hit, std::move(text))};
    }
    return {};
}

}  // namespace hitlab
