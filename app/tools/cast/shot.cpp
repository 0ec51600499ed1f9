#include "app/tools/cast/shot.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// The maximum number of hit markers drawn for one cast. The nearest hits are drawn.
constexpr std::size_t max_markers = 512;

void draw_path(Sketch& sketch, const TimedQuery& query, double opacity) {
    const QueryRequest& request = query.request;
    const Ray ray{request.ray.origin, normalize_or(request.ray.direction, Vec3(0)),
                  std::min(request.ray.max_distance, 1e4 * sketch.view().camera().focus_distance())};
    const Pen red{faded(palette::hit, opacity), 2.5};
    const QueryShape shape = request.swept();
    if (request.kind == QueryKind::penetration && !query.hits.empty()) {
        const Vec3 freed = ray.origin + query.hits[0].normal * query.hits[0].distance;
        sketch.shape(shape, freed, faded(palette::good, 0.15 * opacity));
        sketch.arrow(ray.origin, freed, {faded(palette::good, opacity), 3, Occlusion::on_top});
    }
    if (request.kind == QueryKind::overlap || request.kind == QueryKind::penetration)
        return sketch.shape(shape, ray.origin, faded(palette::accent, 0.15 * opacity));
    if (request.kind == QueryKind::closest) {
        sketch.dot(ray.origin, {faded(white, opacity), 8, Occlusion::on_top});
        if (!query.hits.empty()) sketch.dashes(ray.origin, query.hits[0].point, red);
        return;
    }
    const double reached = query.hits.empty() ? 0 : query.hits.back().distance;
    sketch.line(ray.at(reached), ray.at(ray.max_distance), {faded(rgb(0x07080b), 0.85 * opacity), 2});
    if (reached > 0) sketch.line(ray.origin, ray.at(reached), red);
    if (request.radius == 0 && !request.shape) return;
    const Vec3 across = normalize_or(cross(ray.direction, sketch.view().to_eye(ray.origin)), shape.axes[0]);
    sketch.sweep(ray.origin, ray.at(query.hits.empty() ? ray.max_distance : reached), shape.reach(across),
                 {faded(palette::hit, 0.5 * opacity), 1});
    if (!query.hits.empty()) sketch.shape(shape, ray.at(query.hits[0].distance), faded(palette::hit, 0.2 * opacity));
}

void draw_surprise(Sketch& sketch, const Surprise& surprise) {
    const std::optional<Vec3> anchor =
        surprise.cause == Surprise::Cause::air || !surprise.seen ? surprise.hit : surprise.seen;
    if (anchor) sketch.label(*anchor, surprise.title, palette::warning, 14);
    if (surprise.seen && surprise.hit) sketch.dashes(*surprise.seen, *surprise.hit, {palette::warning, 2});
    if (surprise.seen) sketch.cross_mark(*surprise.seen, palette::warning, 17);
}

}  // namespace

Shot Shot::fire(const Stage& stage, const QueryRequest& request) {
    Shot shot{time_query(colliders_for(stage, request), request)};
    shot.surprises = explain(stage, request, shot.query.hits);
    std::ranges::move(differences_from_unity(stage, request, shot.query.hits), std::back_inserter(shot.surprises));
    return shot;
}

void draw_shot(Sketch& sketch, const Scene& scene, const Shot& shot, const ShotStyle& style) {
    const std::vector<Hit>& hits = shot.query.hits;
    if (style.line_opacity > 0) draw_path(sketch, shot.query, style.line_opacity);
    const bool numbered = shot.query.request.kind == QueryKind::all || shot.query.request.kind == QueryKind::overlap ||
                          shot.query.request.kind == QueryKind::penetration;
    const std::size_t shown = std::min(hits.size(), max_markers);
    for (std::size_t i = 0; style.labels && i < shown && scene.contains(hits[i].object); ++i) {
        const std::string text = fmt::format("{}  {}", name_of_hit(scene, hits[i]), format_metres(hits[i].distance));
        sketch.label(hits[i].point,
                     !numbered         ? text
                     : hits.size() > 8 ? std::to_string(i + 1)
                                       : fmt::format("{}  {}", i + 1, text),
                     palette::text, 14);
    }
    for (std::size_t i = 0; style.labels && i < std::min<std::size_t>(shot.surprises.size(), 3); ++i)
        draw_surprise(sketch, shot.surprises[i]);
    for (std::size_t i = shown; i-- > 0;) {
        const Hit& hit = hits[i];
        const double size = style.marker_points * sketch.view().point_size_at(hit.point);
        sketch.circle(hit.point, hit.normal, 1.4 * size, {faded(palette::hit, style.marker_opacity), 1.5});
        sketch.arrow(hit.point, hit.point + hit.normal * (5 * size), {faded(rgb(0x7fe0ff), style.marker_opacity), 2});
        sketch.marker(hit.point, faded(palette::hit, style.marker_opacity), style.marker_points);
    }
}

void ShapeFields::reset(double radius) {
    radius_ = radius;
    height_ = 6 * radius;
    size_ = Vec3(2 * radius);
    axes_ = Mat3(1);
}

void ShapeFields::edit(Kind kind) {
    if (kind == Kind::box) {
        ui::vector("Size", size_, max_component(size_) / 200 + 1e-6, "The box's full size, in metres.");
        size_ = clamp(size_, 0.0, limits::coordinate);
    } else {
        ui::number("Radius", radius_, "m", {0, limits::coordinate / 2},
                   kind == Kind::sphere ? "The radius of the sphere." : "The radius of the capsule.");
    }
    if (kind == Kind::capsule) {
        height_ = std::max(height_, 2 * radius_);
        ui::number("Height", height_, "m", {2 * radius_, limits::coordinate},
                   "The height of the capsule, including its caps.");
    }
    if (kind != Kind::sphere) rotation_.edit("Rotation", axes_);
}

void ShapeFields::apply_to(QueryRequest& request, Kind kind) const {
    switch (kind) {
        case Kind::sphere: request.radius = radius_; break;
        case Kind::capsule: request.shape = QueryShape::capsule(radius_, height_, quat_cast(axes_)); break;
        case Kind::box: request.shape = QueryShape::box(size_, quat_cast(axes_)); break;
    }
}

}  // namespace hitlab
