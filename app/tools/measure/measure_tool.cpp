#include <utility>

#include "app/document/models.hpp"
#include "app/tools/measure/measure_view.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/measure/girth.hpp"
#include "core/view/pick/rulers.hpp"

namespace hitlab {
namespace {

using Kind = Measurement::Kind;

constexpr std::array<const char*, 5> kind_titles{"Path", "Girth", "Angle", "Thickness", "Ruler"};
constexpr std::array<Kind, 5> offered_kinds{Kind::ruler, Kind::path, Kind::girth, Kind::angle, Kind::thickness};
constexpr double sweep_animation_seconds = 5;

class MeasureTool : public Tool {
public:
    explicit MeasureTool(Models& models) : models_(models) {}

    [[nodiscard]] const char* name() const override { return "Measure"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 0.7}, {0.7, 0}, {1, 0.3}, {0.3, 1}, {0, 0.7}},
                {{0.23, 0.47}, {0.39, 0.63}},
                {{0.47, 0.23}, {0.63, 0.39}}};
    }
    [[nodiscard]] std::string hint(const Context& /*context*/) const override {
        if (const char* feature = picker_.snapped_to())
            return fmt::format("Snaps to {}. Hold Shift to move freely.", feature);
        switch (kind_) {
            case Kind::ruler:
                return takes_more() ? "Click the other end, on any object." : "Click two points, or drag an end.";
            case Kind::path:
                return takes_more() ? "Click to extend the path, or drag a point. Right-click to finish."
                                    : "Click two points on a model.";
            case Kind::girth: return "Click where the tape should go round.";
            case Kind::angle: return "Click three points. The second is the corner.";
            case Kind::thickness: return "Click to measure through to the other side.";
        }
        return {};
    }

    void reset(Context& context) override {
        current_ = {no_object, 0};
        dragged_end_.reset();
        const double size = context.camera().focus_distance();
        unit_ = size < 0.5 ? 0 : size < 5 ? 1 : 2;
    }

    void catch_up(Context& context) override { refresh(context); }

    bool input(Context& context) override {
        const Pointer& pointer = context.pointer;
        picker_.update(context, snap());
        refresh(context);
        const Readings::Entry* entry = current();
        const std::vector<Vec3> points = entry ? entry->measurement.points : std::vector<Vec3>();
        const bool was_on_a_point = handles_.is_held();
        const std::optional<std::size_t> dragged = handles_.update(context.view, pointer, points);
        const std::optional<Hit> hit = picker_.hit();
        if (dragged && hit && entry->measurement.kind == Kind::ruler) {
            dragged_end_ = {*dragged, *hit};
        } else if (dragged && hit && hit->object == current_.first) {
            change(context, "Move point", [&](Measurement& measurement) { measurement.points[*dragged] = hit->point; });
        }
        // The end is committed on release, so that a drag across several objects is one undo step.
        if (dragged_end_ && !handles_.is_held()) drop_ruler_end(context);
        // A new ruler may start at the end point of the last one.
        const bool starts_a_ruler = kind_ == Kind::ruler && !takes_more();
        if (pointer.clicked && hit && (!was_on_a_point || starts_a_ruler)) add_point(context, *hit);
        if (pointer.right_clicked || context.pressed({'\r'}) || context.pressed({'\x1b'})) extending_ = false;
        refresh(context);
        return handles_.is_held();
    }

    void panel(Context& context) override {
        const std::array<ui::Choice, 5> kinds{{{"Ruler", "The straight distance between two points, on any objects."},
                                               {"Path", "The exact shortest path over the surface: the geodesic."},
                                               {"Girth", "The circumference of the model in a plane."},
                                               {"Angle", "The angle between three points."},
                                               {"Thickness", "The distance straight through to the other side."}}};
        const auto chosen = static_cast<int>(std::ranges::find(offered_kinds, kind_) - offered_kinds.begin());
        if (const std::optional<int> pressed = ui::choice_row(kinds, chosen)) {
            kind_ = offered_kinds[*pressed];
            extending_ = false;
        }
        ui::row_label("Snap to");
        const std::array<ui::Choice, 4> snaps{
            {{"Off"}, {"Vertex"}, {"Edge"}, {"Both", "A vertex takes priority over an edge."}}};
        if (const std::optional<int> pressed = ui::choice_row(snaps, static_cast<int>(snap())))
            snaps_[static_cast<std::size_t>(kind_)] = static_cast<SnapTo>(*pressed);
        ui::row_label("Show in");
        ui::choice(unit_, {{"mm"}, {"cm"}, {"m"}, {"in"}});
        if (const Readings::Entry* entry = current()) current_panel(context, Readings::Entry(*entry));
        if (ui::section("Plane sweep")) sweep_panel(context);
        if (ui::section("Picking")) picker_.panel(context);
    }

    [[nodiscard]] const char* report_title() const override {
        return readings_.entries().empty() ? nullptr : "Measurements";
    }
    void report(Context& context) override {
        const std::vector<Readings::Entry>& entries = readings_.entries();
        if (!ui::begin_table("measurements",
                             {{"Name", 0}, {"Object", 0}, {"Kind", 70}, {" Value", 100}, {" Straight or tape", 110}}))
            return;
        ui::visible_rows(entries.size(), [&](std::size_t row) {
            const Readings::Entry& entry = entries[row];
            const Reading* reading = entry.reading && *entry.reading ? &**entry.reading : nullptr;
            ImGui::TableNextColumn();
            if (ui::selectable(entry.measurement.name, &entry == current(), ImGuiSelectableFlags_SpanAllColumns)) {
                current_ = {entry.object, entry.index};
                extending_ = false;
            }
            ui::cell(objects_under(context.scene(), entry));
            ui::cell(kind_titles[static_cast<std::size_t>(entry.measurement.kind)], palette::muted);
            ui::cell_right(reading ? format_reading(entry.measurement, *reading, unit()) : "");
            const std::optional<double> shortcut = shortcut_of(entry);
            ui::cell_right(shortcut ? format_length(*shortcut, unit()) : "");
        });
        ImGui::EndTable();
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& scene) override {
        // Colliders and selection outlines would cover the model that is being measured.
        scene.colliders = ColliderStyle::off;
        scene.selection = {};
        const Readings::Entry* entry = current();
        if (entry) {
            draw_measurement(sketch, *entry, unit(), true);
            const double progress = (context.time - animated_at_) / sweep_animation_seconds;
            if (sweeps_) draw_sweeps(sketch, entry->sweeps, progress);
            if (progress < 1) context.redraw_in(0);
            for (std::size_t i = 0; i < entry->measurement.points.size(); ++i)
                sketch.marker(entry->measurement.points[i], handles_.is_hot(i) ? palette::warning : palette::accent, 9);
        }
        for (const Readings::Entry& other : readings_.entries()) {
            if (&other != entry) draw_measurement(sketch, other, unit(), false);
        }
        const std::optional<Hit> hit = picker_.hit();
        if (dragged_end_ && entry && entry->other_end)
            draw_open_ruler(sketch, entry->measurement.points[1 - dragged_end_->first], dragged_end_->second.point,
                            unit());
        if (!hit) return;
        if (!handles_.is_held() || picker_.snapped_to()) picker_.draw_cursor(sketch);
        if (handles_.is_held()) return;
        if (takes_more() && entry->measurement.kind == Kind::ruler)
            draw_open_ruler(sketch, entry->measurement.points[0], hit->point, unit());
        if (kind_ == Kind::thickness) draw_live_thickness(context, sketch, *hit);
    }

private:
    [[nodiscard]] const LengthUnit& unit() const { return length_units[unit_]; }
    [[nodiscard]] SnapTo snap() const { return snaps_[static_cast<std::size_t>(kind_)]; }
    [[nodiscard]] const Readings::Entry* current() const { return readings_.find(current_.first, current_.second); }
    void refresh(const Context& context) {
        readings_.update(context.document, context.jobs, sweeps_ ? std::optional(sweep_) : std::nullopt);
    }

    [[nodiscard]] bool takes_more() const {
        const Readings::Entry* entry = current();
        return extending_ && entry &&
               (entry->measurement.kind == Kind::path ||
                entry->measurement.points.size() < entry->measurement.points_needed());
    }

    /// Edits the current measurement in world space.
    void change(const Context& context, const char* label, const std::function<void(Measurement&)>& edit) const {
        context.document.edit_each(label, std::array{current_.first}, [&](Object& object) {
            const Measurement before = shown_on(context.stage(), current_.first, object.measurements[current_.second]);
            Measurement after = before;
            edit(after);
            if (after != before)
                object.measurements[current_.second] = stored_on(context.stage(), current_.first, after);
        });
    }

    [[nodiscard]] static std::string objects_under(const Scene& scene, const Readings::Entry& entry) {
        const auto name_of = [&](ObjectId id) { return scene.contains(id) ? scene[id].name : ""; };
        if (!entry.other_end || entry.other_end->object == entry.object) return name_of(entry.object);
        return name_of(entry.object) + " to " + name_of(entry.other_end->object);
    }

    [[nodiscard]] std::string next_name(Kind kind) const {
        const auto same_kind = std::ranges::count(readings_.entries(), kind,
                                                  [](const Readings::Entry& entry) { return entry.measurement.kind; });
        return fmt::format("{} {}", kind_titles[static_cast<std::size_t>(kind)], same_kind + 1);
    }

    /// Adds a ruler in place of the `replaced` measurements, and makes it the current one.
    void put_ruler(const Context& context, const char* label, const std::vector<MeasurementPlace>& replaced,
                   const std::string& name, const std::vector<RulerEnd>& ends) {
        assert(!ends.empty());
        context.document.edit(label, with_ruler(context.stage(), replaced, name, ends));
        const ObjectId first = ends[0].object;
        const auto on_first = static_cast<std::size_t>(std::ranges::count(ends, first, &RulerEnd::object));
        current_ = {first, context.scene()[first].measurements.size() - on_first};
    }

    void drop_ruler_end(const Context& context) {
        const auto [index, hit] = *std::exchange(dragged_end_, std::nullopt);
        const Readings::Entry* entry = current();
        if (!entry || index >= entry->places().size() || !context.scene().contains(hit.object)) return;
        std::vector<RulerEnd> ends;
        for (const MeasurementPlace& place : entry->places())
            ends.push_back({place.object, entry->measurement.points[ends.size()]});
        ends[index] = {hit.object, hit.point};
        put_ruler(context, "Move point", entry->places(), entry->measurement.name, ends);
    }

    /// Adds a ruler from the current measurement's last point. It replaces a measurement that has only that point.
    void rule_to(const Context& context, const Hit& hit) {
        assert(current());
        const Readings::Entry& entry = *current();
        const Measurement& from = entry.measurement;
        if (from.kind != Kind::ruler)
            context.notices.tell(Notice::Level::info,
                                 "No path leads over the surface to another object, so this is a straight ruler.");
        put_ruler(context, "Add point", from.points.size() == 1 ? entry.places() : std::vector<MeasurementPlace>(),
                  from.kind == Kind::ruler ? from.name : next_name(Kind::ruler),
                  {{entry.object, from.points.back()}, {hit.object, hit.point}});
    }

    void add_point(const Context& context, const Hit& hit) {
        const std::optional<Kind> open = takes_more() ? std::optional(current()->measurement.kind) : std::nullopt;
        const bool is_elsewhere = hit.object != current_.first;
        if (open == Kind::angle && is_elsewhere)
            return context.notices.tell(Notice::Level::warning, "The three points of an angle must be on one object.");
        if (open == Kind::ruler || (open == Kind::path && is_elsewhere)) return rule_to(context, hit);
        if (!open && kind_ == Kind::ruler) {
            extending_ = true;
            return put_ruler(context, "Measure", {}, next_name(kind_), {{hit.object, hit.point}});
        }
        if (open)
            return change(context, "Add point",
                          [&](Measurement& measurement) { measurement.points.push_back(hit.point); });
        Measurement added{next_name(kind_), kind_, {hit.point}, hit.normal};
        if (kind_ == Kind::girth) {
            const Instance clicked{context.stage().surface_of(hit.object), context.stage().world_transform(hit.object)};
            added.normal = plane_across(World(std::array{clicked}), hit.point, hit.normal);
        }
        current_ = {hit.object, context.scene()[hit.object].measurements.size()};
        context.document.edit_each("Measure", std::array{hit.object}, [&](Object& object) {
            const double weld = object.measurements.empty() ? 0 : object.measurements.back().weld;
            object.measurements.push_back(stored_on(context.stage(), hit.object, added));
            object.measurements.back().weld = weld;
        });
        context.document.select({hit.object});
        extending_ = true;
    }

    void draw_live_thickness(const Context& context, Sketch& sketch, const Hit& hit) const {
        std::vector<Hit> behind;
        raycast_all(context.stage().surfaces(),
                    {hit.point - hit.normal * (1e-9 * hit.distance + 1e-14 * length(hit.point)), -hit.normal}, behind,
                    {all_layers, true});
        const auto far_side = std::ranges::find(behind, hit.object, &Hit::object);
        if (far_side == behind.end()) return;
        sketch.line(hit.point, far_side->point, {palette::selection, 2, Occlusion::on_top});
        sketch.label(hit.point, format_length(distance(hit.point, far_side->point), unit()), palette::selection);
    }

    void plane_controls(const Context& context, Measurement& measurement) const {
        const Vec3 normal = measurement.normal;
        // Unlike -x, 0 - x is never shown as "-0°".
        Vec2 tilt = degrees(Vec2(std::asin(std::clamp(normal.z, -1.0, 1.0)), std::atan2(0.0 - normal.x, normal.y)));
        const bool tilted = ui::number("Tilt about X", tilt.x, "°", {-90, 90}, {}, 0.3);
        if (ui::number("Tilt about Z", tilt.y, "°", {-180, 180}, {}, 0.3) || tilted)
            measurement.normal = Quat(radians(Vec3(tilt.x, 0, tilt.y))) * Vec3(0, 1, 0);
        if (ui::button("Make it level", "Turn the plane so that it is horizontal.", ui::enabled_if(normal != upward),
                       -1))
            measurement.normal = upward;
        const double height = dot(measurement.points[0], normal) / unit().metres;
        double slid = height;
        const double step = context.view.point_size_at(measurement.points[0]) / unit().metres / 2;
        if (ui::number("Slide", slid, unit().name, {}, "The plane's position along its normal.", step))
            measurement.points[0] += normal * ((slid - height) * unit().metres);
    }

    void current_panel(Context& context, const Readings::Entry& entry) {
        Measurement edited = entry.measurement;
        ImGui::Separator();
        ImGui::SetNextItemWidth(-FLT_MIN);
        ui::text_field("Measurement name", edited.name);
        describe_reading(entry, unit());
        if (edited.kind == Kind::girth) plane_controls(context, edited);
        if (double weld = edited.weld / unit().metres; edited.kind == Kind::path || edited.kind == Kind::girth) {
            const double step = context.view.point_size_at(edited.points[0]) / unit().metres / 10;
            if (ui::number("Weld", weld, unit().name, {0, 1e9},
                           "Joins vertices within this distance, so that a path can cross between pieces such as a "
                           "garment's panels.",
                           step))
                edited.weld = weld * unit().metres;
        }
        if (edited != entry.measurement) {
            change(context, "Change measurement", [&](Measurement& measurement) {
                // A stored ruler holds only its start point.
                if (edited.kind == Kind::ruler) edited.points = measurement.points;
                measurement = edited;
            });
        }

        int pressed = -1;
        ui::choice(pressed, {{"Finish", "The next click starts a new measurement."},
                             {"Delete##measurement"},
                             {"Export…", "Export all measurements as CSV."}});
        if (pressed == 0) extending_ = false;
        if (pressed == 2) export_all(context);
        if (pressed == 1) {
            context.document.edit("Delete measurement", without_measurements(context.stage(), entry.places()));
            current_ = {no_object, 0};
        } else if (edited.kind != Kind::angle && entry.places().back().object == entry.object && entry.is_current &&
                   entry.reading && *entry.reading && ui::section("Scale the model from this")) {
            calibration_panel(context, entry.object, (*entry.reading)->value);
        }
    }

    void calibration_panel(const Context& context, ObjectId object, double measured) {
        assert(context.scene().contains(object));
        const AssetPtr& model = context.scene()[object].model;
        if (model->is_built_in()) return ui::note("A built-in shape has a fixed size. Scale its object instead.");
        ui::number("Known length", known_length_, unit().name, {1e-9, 1e9}, "The real length of this measurement.");
        if (!ui::button("Set the model's unit", {}, ui::enabled_if(measured > 0), -1)) return;
        ImportOptions options = model->source().options;
        options.scale *= known_length_ * unit().metres / measured;
        models_.reimport(model, options);
    }

    void sweep_panel(const Context& context) {
        ui::toggle("Compare with a plane sweep", sweeps_,
                   "The cheap approximation that games use: project the chord onto the surface from all sides, and "
                   "keep the shortest.");
        if (!sweeps_) return;
        ui::integer("Samples", sweep_.samples, 3, 400, "The number of points along the chord.");
        ui::number("Angle step", sweep_.degrees, "°", {0.5, 180}, "The angle between two sweep directions.");
        const Readings::Entry* entry = current();
        if (!entry || entry->measurement.kind != Kind::path) return ui::note("Measure a path to see it.");
        describe_sweeps(*entry, unit());
        if (ui::button("Animate the sweep", {}, ui::enabled_if(!entry->sweeps.empty()), -1))
            animated_at_ = context.time;
    }

    void export_all(const Context& context) const {
        std::string csv(measurement_csv_header);
        for (const Readings::Entry& entry : readings_.entries()) {
            const Result<Reading> reading = entry.reading && entry.is_current ? *entry.reading : fail("unfinished");
            csv += measurement_csv_row(objects_under(context.scene(), entry), entry.measurement, reading, unit());
        }
        context.export_text("Export the measurements", "measurements.csv", csv);
    }

    Kind kind_ = Kind::path;
    /// The snap mode for each kind. On a dense model a vertex is always near, so snapping would make a path jump.
    std::array<SnapTo, 5> snaps_{SnapTo::nothing, SnapTo::nothing, SnapTo::both, SnapTo::nothing, SnapTo::both};
    std::size_t unit_ = 2;
    SurfacePicker picker_;
    Readings readings_;
    PointHandles handles_;
    /// The current measurement, as an object and an index into its measurements.
    std::pair<ObjectId, std::size_t> current_{no_object, 0};
    /// The end of the current ruler that is being dragged, and where it would be dropped.
    std::optional<std::pair<std::size_t, Hit>> dragged_end_;
    bool extending_ = false, sweeps_ = false;
    SweepOptions sweep_;
    double animated_at_ = -infinity;
    double known_length_ = 1;
    Models& models_;
};

}  // namespace

ToolPtr measure_tool(Models& models) {
    return std::make_unique<MeasureTool>(models);
}

}  // namespace hitlab
