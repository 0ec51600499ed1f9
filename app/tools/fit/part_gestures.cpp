#include "app/tools/fit/part_gestures.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab {
namespace {

using Outcome = PartGesture::Outcome;

std::optional<Hit> model_under_pointer(const GestureInput& input) {
    const Pointer& pointer = input.context.pointer;
    return pointer.over ? raycast(input.surface.world(), input.subject.local_ray(pointer.ray), {.backfaces = true})
                        : std::nullopt;
}

Result<Outcome> new_part(const Result<Shape>& shape, std::string name = {}) {
    HITLAB_CHECK(shape);
    return Outcome{std::nullopt, {*shape}, std::move(name)};
}

void draw_preview(Sketch& sketch, const FitSubject& subject, const RenderMeshPtr& mesh, DepthTest test) {
    if (!mesh) return;
    sketch.list().add(
        {.name = "Preview", .queue = queue::transparent, .state = DrawState::blended(Shader::wire, test), .mesh = mesh},
        subject.to_world, faded(palette::selection, mesh->is_lines ? 1 : 0.45));
}

/// A click wraps a connected piece, a node of the file, or the skin of a bone.
class WrapGesture : public PartGesture {
public:
    explicit WrapGesture(bool by_node) : by_node_(by_node) {}

    [[nodiscard]] const char* hint() const override {
        return "Click what lights up to wrap it in a new part. Esc stops adding.";
    }

    std::optional<Result<Outcome>> update(const GestureInput& input) override {
        const FitSubject& subject = input.subject;
        if (std::exchange(labelled_, input.surface.surface()) != input.surface.surface()) {
            labels_ = !by_node_ || !subject.model ? input.surface.piece_labels()
                      : subject.pose              ? bone_labels(*subject.model->rig())
                                                  : node_labels(subject.model->model());
            label_.reset();
        }
        const std::optional<Hit> hit = model_under_pointer(input);
        const std::optional<int> label = hit ? std::optional(labels_[hit->triangle]) : std::nullopt;
        if (std::exchange(label_, label) != label) {
            piece_ = label ? input.surface.labelled(labels_, *label) : Mesh();
            lit_ = label ? make_render_mesh(piece_, "piece") : nullptr;
        }
        if (!label || !input.context.pointer.clicked) return std::nullopt;
        const bool has_name = by_node_ && subject.model && *label >= 0;
        return new_part(wrapped(piece_.vertices, input.shapes), !has_name      ? ""
                                                                : subject.pose ? subject.model->rig()->name(*label)
                                                                               : subject.model->model().groups[*label]);
    }

    void draw(Sketch& sketch, const FitSubject& subject) const override {
        if (label_) draw_preview(sketch, subject, lit_, DepthTest::nearer);
    }

private:
    bool by_node_;
    /// The surface that `labels_` are for.
    ColliderPtr labelled_;
    std::vector<int> labels_;
    /// The label under the mouse, and its triangles.
    std::optional<int> label_;
    Mesh piece_;
    RenderMeshPtr lit_;
};

/// A drag draws a rectangle on a surface, and the part reaches through to the model's other side.
class DrawGesture : public PartGesture {
public:
    [[nodiscard]] const char* hint() const override {
        return "Drag from corner to corner of a wall or a top. Alt-drag orbits, and Esc stops adding.";
    }
    [[nodiscard]] bool is_dragging() const override { return start_.has_value(); }

    std::optional<Result<Outcome>> update(const GestureInput& input) override {
        const Pointer& pointer = input.context.pointer;
        if (pointer.pressed) start_ = pointer.pixel;
        if (start_ && pointer.down) follow(input, *start_);
        if (pointer.down) return std::nullopt;
        start_.reset();
        snapped_.clear();
        const std::optional<Box> box = std::exchange(box_, std::nullopt);
        if (!box || pointer.clicked) return std::nullopt;
        const ShapeType type = input.shapes.types.size() == 1 ? input.shapes.types[0] : ShapeType::box;
        return new_part(retyped(*box, type, &input.surface, input.shapes.hull_vertices));
    }

    void draw(Sketch& sketch, const FitSubject& subject) const override {
        if (box_) draw_preview(sketch, subject, edges_, DepthTest::always);
        for (const auto& [stop, at] : snapped_) sketch.marker(subject.to_world(at), palette::selection, 7);
    }

private:
    void follow(const GestureInput& input, const Vec2& start) {
        // The surface is chosen by the whole diagonal, so that a corner may lie on an edge, or just outside.
        constexpr int samples = 15;
        std::vector<Ray> rays;
        for (int i = 0; i <= samples; ++i)
            rays.push_back(input.subject.local_ray(
                input.context.view.ray(mix(start, input.context.pointer.pixel, i / double{samples}))));
        box_.reset();
        snapped_.clear();
        std::optional<Plane> plane = input.surface.plane_under(rays);
        if (!plane) return;
        // A view along an axis hides a surface's slant, so what is drawn in it is square to that axis.
        const Vec3 back = -rays[0].direction;
        const bool ignores_slant = input.context.view.camera().is_axis_view() &&
                                   max_component(absolute(back)) > 0.9999 && dot(plane->normal, back) < 0.9999;
        if (ignores_slant) plane = Plane::through(input.subject.local_bounds().center(), round(back));
        const Mat3 axes = axes_on(plane->normal);
        const int across = largest_axis(absolute(plane->normal * axes));
        for (int axis = 0; stops_for_ != axes && axis < 3; ++axis)
            stops_[axis] = {input.surface.mesh(), {Vec3(0), Vec3(infinity), axes}, axis};
        stops_for_ = axes;

        std::array<Vec3, 2> corners{};
        for (const std::size_t end : {0, 1}) {
            const Ray& ray = end == 0 ? rays.front() : rays.back();
            if (dot(ray.direction, plane->normal) > -1e-3) return;
            corners[end] = ray.at(-plane->height(ray.origin) / dot(ray.direction, plane->normal));
            if (input.snaps && !input.context.pointer.shift) snap(input, corners[end], axes, across);
        }
        const Vec3 span = absolute((corners[1] - corners[0]) * axes);
        if (std::min(span[(across + 1) % 3], span[(across + 2) % 3]) <
            input.subject.point_size_at(input.context.view, corners[0]))
            return;
        box_ = ignores_slant ? box_through(input.surface, corners[0], corners[1], across)
                             : input.surface.box_behind(axes, corners[0], corners[1]);
        edges_ = make_wireframe(std::array<Shape, 1>{*box_}, {&white, 1}, "new part");
    }

    void snap(const GestureInput& input, Vec3& corner, const Mat3& axes, int across) {
        const double reach = 1.5 * stop_reach_points * input.subject.point_size_at(input.context.view, corner);
        std::optional<SnapStops::Stop> last;
        for (const int axis : {(across + 1) % 3, (across + 2) % 3}) {
            const std::optional<SnapStops::Stop> stop = stops_[axis].nearest(dot(corner, axes[axis]), reach);
            if (stop) corner += axes[axis] * (stop->offset - dot(corner, axes[axis]));
            if (stop) last = stop;
        }
        if (last) snapped_.emplace_back(*last, corner);
    }

    std::optional<Vec2> start_;
    std::optional<Mat3> stops_for_;
    std::array<SnapStops, 3> stops_;
    std::vector<std::pair<SnapStops::Stop, Vec3>> snapped_;
    std::optional<Box> box_;
    RenderMeshPtr edges_;
};

/// A stroke paints a region of the model, which is wrapped when the stroke ends.
class PaintGesture : public PartGesture {
public:
    [[nodiscard]] const char* hint() const override {
        return "Drag over the model to wrap what you paint. Zoom in for a finer brush. Esc stops adding.";
    }
    [[nodiscard]] bool is_dragging() const override { return is_painting_; }

    std::optional<Result<Outcome>> update(const GestureInput& input) override {
        constexpr double brush_points = 30;
        const Pointer& pointer = input.context.pointer;
        brush_ = model_under_pointer(input);
        if (brush_) radius_ = brush_points * input.subject.point_size_at(input.context.view, brush_->point);
        is_painting_ = pointer.pressed ? brush_.has_value() : is_painting_ && pointer.down;
        if (is_painting_ && brush_) paint_to(input, brush_->point);
        if (is_painting_ || !std::exchange(last_dab_, std::nullopt)) return std::nullopt;
        return new_part(wrapped(std::exchange(painted_, {}), input.shapes));
    }

    void draw(Sketch& sketch, const FitSubject& subject) const override {
        for (std::size_t i = 0; i < painted_.size(); i += 1 + painted_.size() / 4000)
            sketch.dot(subject.to_world(painted_[i]), {palette::selection, 4, Occlusion::on_top});
        if (brush_) {
            const Vec3 center = subject.to_world(brush_->point);
            sketch.circle(center, normalize(sketch.view().to_eye(center)), radius_ * max_component(subject.scale()),
                          {white, 1.5, Occlusion::on_top});
        }
    }

private:
    /// Dabs at even steps, so that a quick stroke leaves no holes.
    void paint_to(const GestureInput& input, const Vec3& point) {
        while (!last_dab_ || distance(*last_dab_, point) > radius_ / 2) {
            last_dab_ = last_dab_ ? *last_dab_ + normalize(point - *last_dab_) * (radius_ / 2) : point;
            std::ranges::copy(surface_within(input.surface.mesh(), std::array{Sphere{*last_dab_, radius_}}),
                              std::back_inserter(painted_));
        }
    }

    std::optional<Hit> brush_;
    double radius_ = 0;
    bool is_painting_ = false;
    std::optional<Vec3> last_dab_;
    std::vector<Vec3> painted_;
};

/// A click cuts a part straight across, and a drag cuts it along the line that was drawn.
class SplitGesture : public PartGesture {
public:
    [[nodiscard]] const char* hint() const override {
        return "Click near an edge of a part to cut across that edge, or drag a line. Esc cancels.";
    }
    [[nodiscard]] bool is_dragging() const override { return start_.has_value(); }

    std::optional<Result<Outcome>> update(const GestureInput& input) override {
        const Pointer& pointer = input.context.pointer;
        if (pointer.pressed) start_ = pointer.pixel;
        const bool is_line = start_ && distance(*start_, pointer.pixel) > 8 * input.context.view.scale();
        line_ = is_line ? std::optional(std::pair(*start_, pointer.pixel)) : std::nullopt;
        stop_.reset();
        const std::optional<Cut> cut = is_line ? cut_along(input, *start_) : cut_across(input);
        Result<std::array<Shape, 2>> halves = fail("there is no part there");
        if (cut) halves = split_part(input.subject.posed_shape(cut->part), cut->plane);
        if (std::exchange(cut_, cut) != cut)
            edges_ = halves ? make_wireframe(*halves, std::array{white, white}, "halves") : nullptr;
        if (pointer.down || !std::exchange(start_, std::nullopt) || !cut) return std::nullopt;
        return halves.map([&](const std::array<Shape, 2>& both) { return Outcome{cut->part, {both[0], both[1]}}; });
    }

    void draw(Sketch& sketch, const FitSubject& subject) const override {
        draw_preview(sketch, subject, edges_, DepthTest::always);
        if (stop_) draw_stop(sketch, subject, stop_->first, stop_->second);
        if (line_)
            sketch.screen().line(line_->first, line_->second, static_cast<float>(1.5 * sketch.view().scale()), white);
    }

private:
    struct Cut {
        std::size_t part = 0;
        Plane plane;

        bool operator==(const Cut&) const = default;
    };

    /// The cut goes through the point under the mouse, across the axis along which the mouse is farthest from the ends.
    std::optional<Cut> cut_across(const GestureInput& input) {
        const Pointer& pointer = input.context.pointer;
        const std::vector<Hit> hits = pointer.over ? parts_along(input.subject, pointer.ray) : std::vector<Hit>();
        if (hits.empty()) return std::nullopt;
        const Hit& hit = hits[0];
        const Box box = placement_of(input.subject.posed_shape(hit.object));
        const int axis = largest_axis(box.half - absolute((hit.point - box.center) * box.axes));
        Cut cut{hit.object, Plane::through(hit.point, box.axes[axis])};
        if (!input.snaps || pointer.shift) return cut;
        if (const std::tuple key(input.subject.collider, cut.part, axis); std::exchange(stops_for_, key) != key)
            stops_ = {input.surface.mesh(), box, axis};
        if (const auto stop = stops_.nearest(
                cut.plane.offset, stop_reach_points * input.subject.point_size_at(input.context.view, hit.point))) {
            cut.plane.offset = stop->offset;
            stop_ = {*stop, hit.point - cut.plane.normal * cut.plane.height(hit.point)};
        }
        return cut;
    }

    /// The cut holds the lines of sight through both ends. If it is nearly across an axis of the part, it is exactly
    /// so.
    static std::optional<Cut> cut_along(const GestureInput& input, const Vec2& start) {
        const View& view = input.context.view;
        const Vec2 end = input.context.pointer.pixel;
        for (const double share : {0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95}) {
            const std::vector<Hit> hits = parts_along(input.subject, view.ray(mix(start, end, share)));
            if (hits.empty()) continue;
            const Vec3& point = hits[0].point;
            const double depth = view.depth(input.subject.to_world(point));
            const Vec3 along =
                inverse(input.subject.to_world.linear) * (view.unproject(end, depth) - view.unproject(start, depth));
            const Vec3 sight = input.subject.local_ray(view.ray(mix(start, end, share))).direction;
            const Vec3 normal = normalize(cross(along, sight));
            const Mat3 axes = placement_of(input.subject.posed_shape(hits[0].object)).axes;
            // On a flat face, the line that was drawn there decides, from whichever side it is seen.
            const Vec3 on_face = normalize_or(normal - hits[0].normal * dot(normal, hits[0].normal), normal);
            const Vec3& axis = axes[largest_axis(absolute(on_face * axes))];
            const bool is_straight = input.snaps && !input.context.pointer.shift && std::abs(dot(axis, on_face)) > 0.99;
            return Cut{hits[0].object, Plane::through(point, is_straight ? axis : normal)};
        }
        return std::nullopt;
    }

    std::optional<Vec2> start_;
    std::optional<std::pair<Vec2, Vec2>> line_;
    std::optional<Cut> cut_;
    RenderMeshPtr edges_;
    /// The collider, the part and the axis that `stops_` are for.
    std::tuple<ColliderPtr, std::size_t, int> stops_for_;
    SnapStops stops_;
    std::optional<std::pair<SnapStops::Stop, Vec3>> stop_;
};

}  // namespace

std::unique_ptr<PartGesture> make_gesture(GestureKind kind) {
    if (kind == GestureKind::draw) return std::make_unique<DrawGesture>();
    if (kind == GestureKind::paint) return std::make_unique<PaintGesture>();
    if (kind == GestureKind::split) return std::make_unique<SplitGesture>();
    return std::make_unique<WrapGesture>(kind == GestureKind::wrap_node);
}

std::vector<Hit> parts_along(const FitSubject& subject, const Ray& ray) {
    std::vector<Instance> parts;
    for (std::size_t i = 0; subject.has_parts() && i < subject.collider->parts().size(); ++i)
        parts.push_back({make_collider({subject.collider->parts()[i].shape}), subject.motion_of(i)});
    std::vector<Hit> hits;
    // A ray that starts at the section plane may start inside a part.
    raycast_all(World(parts), subject.local_ray(ray), hits, {all_layers, true, StartInside::report});
    return hits;
}

}  // namespace hitlab
