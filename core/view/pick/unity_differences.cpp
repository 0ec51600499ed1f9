#include "core/view/pick/explain.hpp"

namespace hitlab {
namespace {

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
    const ColliderPtr collider = is_own_mesh ? stage.surface_of(hit.object) : object.collider.shape;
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
