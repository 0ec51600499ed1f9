#pragma once

#include "app/tools/fit/part_gestures.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {

/// Edits the parts of a collider by hand: those of a prop, a character or a robot's link. The tools and the hierarchy
/// share one editor. Its panel is in part_panel.cpp.
class PartEditor {
public:
    /// Returns whether the editor captured the mouse or consumed this frame's click.
    bool input(Context& context, const FitSubject& subject);
    /// While parts are selected, Delete, Duplicate and Frame apply to them and not to their object.
    void take_keys(Context& context, const FitSubject& subject);
    void panel(Context& context, const FitSubject& subject);
    void draw(Sketch& sketch, const FitSubject& subject) const;
    /// Returns what the mouse does now, or null if that is only to select.
    [[nodiscard]] const char* hint(const FitSubject& subject) const;

    /// The maximum number of vertices of a new hull.
    int hull_vertices = ShapeChoice().hull_vertices;

    /// Returns the selected parts of an object's collider.
    [[nodiscard]] std::set<std::size_t> selected(ObjectId id, const ColliderPtr& collider) const;
    /// Selects one part, or with `adds`, adds it to the selection or takes it out.
    void select(ObjectId id, const ColliderPtr& collider, std::size_t part, bool adds);
    /// Selects no part, and stops adding parts.
    void deselect();
    [[nodiscard]] bool is_adding() const { return gesture_ != nullptr; }
    [[nodiscard]] bool is_wrapping() const {
        return gesture_kind_ == GestureKind::wrap_node || gesture_kind_ == GestureKind::wrap_piece;
    }
    /// Adds a part around a group of the subject's model.
    void wrap_group(const Context& context, const FitSubject& subject, int group);

    /// Locks or unlocks parts of the subject.
    void set_locks(const Context& context, const FitSubject& subject, const std::set<std::size_t>& parts, bool locks);

private:
    /// Clears the selection if the subject no longer has the parts that it refers to.
    void follow(const FitSubject& subject);
    [[nodiscard]] PartSet part_set(const FitSubject& subject) const;
    [[nodiscard]] Symmetry mirror(const FitSubject& subject) const;
    [[nodiscard]] std::optional<Symmetry> symmetry(const FitSubject& subject) const;
    [[nodiscard]] ShapeChoice shape_choice(const FitSubject& subject) const;
    /// Returns the subject's model in its pose, or for an object without one, the models around it. It may be null.
    const WorkSurface* surface(const Context& context, const FitSubject& subject);

    void commit(const Context& context, const FitSubject& subject, const char* label, const PartSet& set);
    void apply(const Context& context, const FitSubject& subject, const char* label, std::vector<PartChange> changes);
    /// Replaces each selected part by what `reshape` makes of its shape in the pose.
    void reshape_selected(const Context& context, const FitSubject& subject, const char* label,
                          const std::function<Result<Shape>(const Shape&)>& reshape);
    void take_outcome(const Context& context, const FitSubject& subject, const Result<PartGesture::Outcome>& outcome);
    void delete_selected(const Context& context, const FitSubject& subject);
    void duplicate_selected(const Context& context, const FitSubject& subject);
    void merge_selected(const Context& context, const FitSubject& subject, bool as_mesh);
    bool click_part(const Context& context, const FitSubject& subject);
    void set_gesture(std::optional<GestureKind> kind);

    void adding_rows(const FitSubject& subject);
    void type_row(const Context& context, const FitSubject& subject);
    void part_fields(const Context& context, const FitSubject& subject);
    void shaping_row(const Context& context, const FitSubject& subject);
    void list_row(const Context& context, const FitSubject& subject);

    /// The selection refers to this collider of this object.
    ObjectId object_ = no_object;
    ColliderPtr collider_;
    std::set<std::size_t> selected_;

    PartHandles handles_;
    std::optional<GestureKind> gesture_kind_;
    std::unique_ptr<PartGesture> gesture_;
    /// The type of new parts, or nothing for the one that suits.
    std::optional<ShapeType> new_type_;
    std::optional<int> mirror_axis_;
    bool snaps_ = true;
    std::optional<WorkSurface> surface_;

    /// The axes that were last typed, and the collider and part that resulted.
    Mat3 typed_axes_{1};
    std::pair<ColliderPtr, std::size_t> typed_into_;
    ui::RotationField rotation_;
};

}  // namespace hitlab
