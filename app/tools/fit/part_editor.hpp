#pragma once

#include <set>

#include "app/tools/fit/subject.hpp"
#include "app/tools/gizmo_controls.hpp"

namespace hitlab {

/// Placing a collider's parts by hand.
class PartEditor {
public:
    /// True if it took the mouse, or this frame's click.
    bool input(Context& context, const FitSubject& subject);
    void panel(Context& context, const FitSubject& subject, int hull_vertices);
    void draw(const Context& context, Sketch& sketch, const FitSubject& subject) const;

    [[nodiscard]] const std::set<std::size_t>& selected() const { return selected_; }
    /// The Delete and Duplicate keys go to the selected parts, if there are any, and not to their object.
    void take_keys(Context& context, const FitSubject& subject);
    [[nodiscard]] bool is_marking() const { return marking_; }
    /// The subject's parts, split into the locked ones and the rest.
    [[nodiscard]] std::pair<std::vector<Shape>, std::vector<Shape>> locked_and_free(const FitSubject& subject) const;
    /// After a fit, whose first parts are the locked ones.
    void adopt(const ColliderPtr& collider, std::size_t locked_count);

private:
    /// Forgets its selection and its locks if the parts are no longer the ones that they stood for.
    void follow(const FitSubject& subject);
    void commit(const Context& context, const FitSubject& subject, const char* label, std::vector<Shape> parts);
    /// Replaces the selected parts by new ones, which are then selected.
    void replace_selected(const Context& context, const FitSubject& subject, const char* label, bool keep_old,
                          const std::vector<Shape>& added);
    [[nodiscard]] std::vector<Shape> selected_parts(const FitSubject& subject) const;
    [[nodiscard]] GizmoPose pose(const FitSubject& subject) const;
    bool drag_gizmo(Context& context, const FitSubject& subject);
    bool mark(const Context& context, const FitSubject& subject);
    void region_panel(const Context& context, const FitSubject& subject, int hull_vertices);
    void part_list(const FitSubject& subject);

    ColliderPtr known_;
    std::set<std::size_t> selected_, locked_;
    GizmoControls controls_;
    std::vector<Shape> at_start_;

    bool marking_ = false, stroking_ = false;
    /// As a share of the model's diagonal.
    double brush_ = 0.05;
    std::optional<Vec3> last_dab_;
    /// In the model's coordinates.
    std::vector<Vec3> marked_;
};

}  // namespace hitlab
