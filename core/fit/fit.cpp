#include "core/fit/fit.hpp"

#include <algorithm>

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/symmetry.hpp"
#include "core/fit/contact/contact_fit.hpp"
#include "core/fit/search/compound.hpp"
#include "core/mesh/simplify.hpp"

namespace hitlab {
namespace {

const Mesh& mesh_of(const ColliderPtr& model) {
    const Mesh* mesh = as_mesh(model->parts().at(0));
    assert(mesh);
    return *mesh;
}

}  // namespace

Result<> check_fit(const ColliderPtr& model, const FitOptions& options) {
    if (options.parts < 1 || options.parts > FitOptions::max_parts)
        return fail("the number of parts must be from 1 to {}, and is {}", FitOptions::max_parts, options.parts);
    if (options.hull_vertices < FitOptions::min_hull_vertices)
        return fail("a hull needs at least 4 vertices, and the limit is {}", options.hull_vertices);
    if (options.triangles < 1) return fail("a mesh needs at least 1 triangle, and the limit is {}", options.triangles);
    if (!(options.tolerance >= 0 && options.effort > 0 && options.effort <= FitOptions::max_effort))
        return fail("the tolerance must be 0 or more, and the effort above 0 and at most 100");
    if (!(options.max_gap >= 0 && std::isfinite(options.max_gap))) return fail("the gap must be a length of 0 or more");
    if (!(mesh_of(model).area() > 1e-12 * square(model->bounds().diagonal())))
        return fail("the model has no area: all of its triangles are lines or points");
    if (!(options.scale > 0 && std::isfinite(options.scale))) return fail("the scale must be above 0");
    return options.player.check();
}

Result<std::vector<Shape>> fit(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher) {
    search::FitCache cache;
    return search::fit_on(cache, model, options, watcher);
}

Result<std::vector<Shape>> search::fit_on(FitCache& cache, const ColliderPtr& model, const FitOptions& options,
                                          const FitWatcher& watcher) {
    const ProfileScope scope("Fit");
    if (options.kind == ColliderKind::none) return std::vector<Shape>();
    if (options.kind == ColliderKind::mesh) return model->shapes();
    if (contact::is_asked_for(options)) {
        HITLAB_TRY(fitted, contact::fit_for_contact(model, options, watcher));
        return fitted.parts;
    }
    if (!is_searched(options.kind))
        return wrap(compacted(mesh_of(model)).vertices, options.kind).map([](const Shape& shape) {
            return std::vector{shape};
        });
    HITLAB_CHECK(check_fit(model, options));
    if (options.kind != ColliderKind::simplified) return fit_compound(cache, model, options, watcher);
    if (options.enclose) return fail("a simplified mesh has no inside, so it cannot enclose the model; use hulls");
    return std::vector<Shape>{MeshShape(simplified(mesh_of(model), options.triangles))};
}

Result<std::vector<Shape>> refine(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                  const FitWatcher& watcher) {
    HITLAB_CHECK(check_fit(model, options));
    return search::refine_compound(model, parts, options, watcher);
}

Result<std::vector<Shape>> refine_in_order(const ColliderPtr& model, std::span<const Shape> parts, FitOptions options,
                                           const FitWatcher& watcher) {
    std::vector<Shape> result = options.locked;
    std::vector<Shape> moving;
    std::vector<std::size_t> places;
    for (const Shape& part : parts) {
        const bool stays = type_of(part) == ShapeType::cylinder || !is_solid(part);
        if (stays) {
            options.locked.push_back(part);
        } else {
            moving.push_back(part);
            places.push_back(result.size());
        }
        result.push_back(part);
    }
    if (moving.empty()) return fail("there is nothing to refine: every part is locked, a cylinder or a mesh");
    HITLAB_TRY(refined, refine(model, moving, options, watcher));
    const std::span moved = std::span(refined).subspan(options.locked.size());
    const bool has_lost_any = moved.size() < moving.size();
    for (const Shape& part : moved) {
        const auto away = [&](std::size_t place) {
            return distance(bounds(result[place]).center(), bounds(part).center());
        };
        const auto place = has_lost_any ? std::ranges::min_element(places, {}, away) : places.begin();
        result[*place] = part;
        places.erase(place);
    }
    return result;
}

bool has_mirror_symmetry(const ColliderPtr& model) {
    return model->bounds().diagonal() > 0 && find_mirror(model);
}

Result<ColliderKind> parse_collider_kind(std::string_view name) {
    const auto* const found = std::ranges::find(collider_kind_names, lower_case(trim(name)));
    if (found != collider_kind_names.end()) return static_cast<ColliderKind>(found - collider_kind_names.begin());
    return fail("unknown collider kind \"{}\"; the kinds are {}", excerpt(name),
                join({collider_kind_names.begin(), collider_kind_names.end()}, ", "));
}

}  // namespace hitlab
