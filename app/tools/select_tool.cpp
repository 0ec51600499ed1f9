#include "app/tools/gizmo_controls.hpp"
#include "core/base/text.hpp"
#include "core/view/pick/arrange.hpp"

namespace hitlab {
namespace {

class SelectTool : public Tool {
public:
    [[nodiscard]] const char* name() const override { return "Select"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0.2, 0}, {0.2, 0.85}, {0.43, 0.65}, {0.6, 1}, {0.72, 0.93}, {0.57, 0.6}, {0.86, 0.58}, {0.2, 0}}};
    }
    [[nodiscard]] std::string hint(const Context& context) const override {
        if (context.stage().is_posed()) return "Click to select. Press Reset to move objects again.";
        return "Click to select, Shift-click to add, Shift-drag a box. W, E, R: move, rotate, scale.";
    }

    void reset(Context& /*context*/) override {
        controls_.gizmo = {};
        box_start_.reset();
    }

    bool input(Context& context) override {
        controls_.take_keys(context);
        const Pointer& pointer = context.pointer;
        if (!box_start_ && drag_gizmo(context)) return true;
        if (pointer.pressed && (pointer.shift || pointer.control)) box_start_ = pointer.pixel;
        if (pointer.clicked) {
            const std::optional<Hit> hit = context.surface_under_pointer();
            const ObjectId id = hit ? hit->object : no_object;
            pointer.shift || pointer.control ? context.document.toggle_selected(id) : context.document.select({id});
        } else if (box_start_ && !pointer.down) {
            std::vector<ObjectId> ids = context.document.selection();
            std::ranges::copy(objects_within(context.stage(), context.view, *box_start_, pointer.pixel),
                              std::back_inserter(ids));
            context.document.select(ids);
        }
        if (!pointer.down) box_start_.reset();
        return box_start_.has_value();
    }

    void panel(Context& context) override {
        controls_.buttons();
        ui::toggle("Snap", snapping_, "Snap drags to the steps below. Holding Ctrl does the opposite.");
        ImGui::SameLine(0, ui::px(18));
        ui::toggle("Object's axes", local_axes_, "Move and rotate along the object's own axes instead of the world's.");
        ui::number("Move step", snap_.length, "m", {0, 1e9});
        ui::number("Rotate step", snap_.degrees, "°", {0, 180});
        ui::number("Scale step", snap_.scale, "×", {0, 10});

        const std::size_t count = context.document.selection().size();
        ui::heading(count == 0 ? "Nothing selected" : counted(count, "object") + " selected");
        if (ui::button("Duplicate", "Ctrl+D", ui::enabled_if(count > 0), -0.5F)) context.edits.duplicate_selection();
        ImGui::SameLine();
        if (ui::button("Delete", "Del", ui::enabled_if(count > 0), -0.5F)) context.edits.delete_selection();
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& /*scene*/) override {
        if (has_gizmo(context)) controls_.gizmo.draw(sketch, pose(context));
        if (!box_start_) return;
        const Rect box{min(*box_start_, context.pointer.pixel), max(*box_start_, context.pointer.pixel)};
        sketch.screen().quad(box, faded(palette::accent, 0.2));
    }

private:
    static bool has_gizmo(const Context& context) {
        return context.document.active() != no_object && !context.stage().is_posed();
    }

    [[nodiscard]] GizmoPose pose(const Context& context) const {
        const Transform world = Transform::from(context.stage().world_transform(context.document.active()));
        return {controls_.mode, world.position,
                local_axes_ || controls_.mode == GizmoMode::scale ? mat3_cast(world.rotation) : Mat3(1)};
    }

    bool drag_gizmo(Context& context) {
        Document& document = context.document;
        Gizmo& gizmo = controls_.gizmo;
        if (!has_gizmo(context)) {
            gizmo = {};
            return false;
        }
        const bool was_held = gizmo.is_held();
        if (const auto change = gizmo.update(context.view, context.pointer, pose(context),
                                             snapping_ != context.pointer.control ? snap_ : GizmoSnap{})) {
            const ObjectChanges moved = moved_by(document.scene(), at_start_, *change);
            const auto differs = [&](const auto& entry) { return entry.second != document.scene()[entry.first]; };
            if (std::ranges::any_of(moved, differs))
                document.edit(std::array{"Move", "Rotate", "Scale"}[static_cast<std::size_t>(controls_.mode)], moved);
        } else if (gizmo.is_held()) {
            at_start_.clear();
            for (const ObjectId id : document.scene().topmost(document.selection()))
                at_start_.emplace_back(id, document.scene()[id].transform);
        }
        return was_held || gizmo.is_held();
    }

    GizmoControls controls_;
    GizmoSnap snap_{0.25, 15, 0.1};
    bool snapping_ = false, local_axes_ = false;
    std::vector<std::pair<ObjectId, Transform>> at_start_;
    std::optional<Vec2> box_start_;
};

}  // namespace

ToolPtr select_tool() {
    return std::make_unique<SelectTool>();
}

}  // namespace hitlab
