#pragma once

#include <set>

#include "app/tools/fit/subject.hpp"
#include "app/tools/gizmo_controls.hpp"
#include "app/ui/widgets.hpp"
#include "core/fit/handwork.hpp"

namespace hitlab {

/// Edits a collider's parts by hand. The viewport code is in part_editor.cpp, and the panel is in part_panel.cpp.
class PartEditor {
public:
    /// Returns whether the editor captured the mouse or consumed this frame's click.
    bool input(Context& context, const FitSubject& subject);
    void panel(Context& context, const FitSubject& subject, int hull_vertices);
    void draw(const Context& context, Sketch& sketch, const FitSubject& subject) const;

    [[nodiscard]] const std::set<std::size_t>& selected() const { return selected_; }
    /// The Delete and Duplicate keys go to the selected parts, if there are any, and not to their object.
    void take_keys(Context& context, const FitSubject& subject);
    [[nodiscard]] bool is_marking() const { return marking_; }
    /// Clears the selection and the marked region, but keeps the locks.
    void deselect();
    [[nodiscard]] std::pair<std::vector<Part>, std::vector<Part>> locked_and_free(const FitSubject& subject);
    /// Switches to the subject's collider, and locks its first `locked_count` parts.
    void adopt(const FitSubject& subject, std::size_t locked_count);

private:
    /// Clears the selection and the locks if the subject no longer has the parts that they refer to.
    void follow(const FitSubject& subject);
    void commit(const Context& context, const FitSubject& subject, const char* label, std::span<const Part> parts);
    /// Replaces the selected parts by new ones, which are then selected.
    void replace_selected(const Context& context, const FitSubject& subject, const char* label, bool keep_old,
                          const std::vector<Part>& added);
    [[nodiscard]] std::vector<Part> selected_parts(const FitSubject& subject) const;
    void toggle_selected(std::size_t index);
    [[nodiscard]] GizmoPose pose(const FitSubject& subject) const;
    bool drag_gizmo(Context& context, const FitSubject& subject);
    bool mark(const Context& context, const FitSubject& subject);

    void part_list(const FitSubject& subject);
    void part_fields(const Context& context, const FitSubject& subject);
    void shape_buttons(const Context& context, const FitSubject& subject);
    void list_buttons(const Context& context, const FitSubject& subject, int hull_vertices);
    void merge_selected(const Context& context, const FitSubject& subject, const Result<Shape>& merged);
    void region_panel(const Context& context, const FitSubject& subject, int hull_vertices);

    ObjectId known_object_ = no_object;
    ColliderPtr known_;
    std::set<std::size_t> selected_, locked_;
    GizmoControls controls_;
    std::vector<Part> at_start_;
    /// The part that the list should scroll to.
    std::optional<std::size_t> revealed_;

    /// The axes that were last typed, and the collider and part that resulted.
    Mat3 typed_axes_{1};
    std::pair<ColliderPtr, std::size_t> typed_into_;
    ui::RotationField rotation_;

    bool marking_ = false, stroking_ = false;
    /// The brush radius, as a fraction of the model's diagonal.
    double brush_ = 0.05;
    std::optional<Vec3> last_dab_;
    /// The marked surface points, in model space.
    std::vector<Vec3> marked_;
};

}  // namespace hitlab
