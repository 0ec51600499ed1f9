#include "app/tools/fit/part_editor.hpp"
#include "core/base/text.hpp"
#include "core/fit/handwork.hpp"

namespace hitlab {
namespace {

/// The shape types in the order of the Add buttons.
constexpr std::array addable_types{ShapeType::box, ShapeType::sphere, ShapeType::capsule, ShapeType::cylinder,
                                   ShapeType::hull};

Result<Shape> new_part(std::span<const Vec3> points, ShapeType type, int hull_vertices) {
    if (type == ShapeType::cylinder) return cylinder_for_region(points);
    HITLAB_TRY(kind, parse_collider_kind(shape_type_names[static_cast<std::size_t>(type)]));
    return part_for_region(points, kind, hull_vertices);
}

/// Returns whether the user moved the part to another bone.
bool pick_bone(Part& part, const FitSubject& subject) {
    if (!subject.pose) return false;
    const Rig& rig = *subject.model->rig();
    std::vector<std::string> names{""};
    for (const int bone : rig.bones()) names.push_back(rig.name(bone));
    std::string bone = part.bone;
    if (!ui::pick("Bone", bone, names, "None: it stays")) return false;
    part = on_other_bone(rig, *subject.pose, part, bone);
    return true;
}

}  // namespace

void PartEditor::part_list(const FitSubject& subject) {
    // The list has a fixed height, so that the fields below it do not move.
    constexpr float rows = 3.5F;
    const float row_height = ImGui::GetTextLineHeightWithSpacing();
    const std::size_t count = subject.collider ? subject.collider->parts().size() : 0;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::packed(ui::bar_color));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::px(7), ui::px(4)});
    ImGui::BeginChild("parts", {0, rows * row_height + ui::px(4)}, true);
    ImGui::PopStyleVar();
    if (const std::optional<std::size_t> row = std::exchange(revealed_, std::nullopt))
        ImGui::SetScrollY(std::max(0.0F, static_cast<float>(*row) - 1) * row_height);
    if (count == 0) ui::note("No parts yet. Add one below.");
    ui::visible_rows(count, [&](std::size_t i) {
        const std::string& name = subject.collider->parts()[i].name;
        const std::string_view type = type_name(subject.collider->parts()[i]);
        ui::swatch(palette::series(i));
        if (ui::selectable(name.empty() ? fmt::format("{} {}", type, i) : name, selected_.contains(i))) {
            if (!ImGui::GetIO().KeyShift && !ImGui::GetIO().KeyCtrl) selected_.clear();
            toggle_selected(i);
        }
        if (!locked_.contains(i)) return;
        ImGui::SameLine(ui::px(20));
        ui::text_right("locked", palette::muted);
    });
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

void PartEditor::part_fields(const Context& context, const FitSubject& subject) {
    const std::size_t index = *selected_.begin();
    Part part = selected_parts(subject)[0];
    // The id keeps a field that is being edited with its part, even if the next click selects another.
    ImGui::PushID(static_cast<int>(index));
    ui::row_label("Name", "Exports and hits name the part by it.");
    const bool renamed =
        ui::text_field("Part name", part.name, fmt::format("{} {}", type_name(part.shape), index).c_str());
    const bool rebound = pick_bone(part, subject);

    if (typed_into_ != std::pair(subject.collider, index)) typed_axes_ = Mat3(1);
    const Box from = placement_of(part.shape, typed_axes_);
    Box to = from;
    Vec3 size = from.half * 2.0;
    const double step = subject.model->bounds().diagonal() / 500;
    bool placed =
        ui::vector("Position, m##part", to.center, step, "Of its centre, in the model's own coordinates at rest.");
    placed |= ui::vector("Size, m##part", size, step, "Along its own axes. A capsule or a cylinder lies along Y.");
    placed |= rotation_.edit("Rotation, °##part", to.axes);
    ImGui::PopID();
    if (!renamed && !rebound && !placed) return;

    to.half = size / 2.0;
    const Result<Shape> shape = placed ? with_placement(part.shape, from, to) : part.shape;
    // A size passes through 0 while "0.5" is typed, so an invalid size is ignored without an error.
    if (!shape || (min_component(to.half) <= 0 && to.half != from.half)) return;
    std::vector<Part> parts = named_parts(subject.collider);
    parts[index] = {*shape, part.name, part.bone};
    commit(context, subject, renamed ? "Name part" : "Place part", parts);
    typed_axes_ = to.axes;
    typed_into_ = {known_, index};
}

void PartEditor::shape_buttons(const Context& context, const FitSubject& subject) {
    constexpr std::array<ui::Choice, 4> buttons{
        {{"Straighten", "Line the selected parts up with the model's axes."},
         {"Mirror X", "Add the mirror image, across the middle of the model."},
         {"Mirror Y", "Add the mirror image, across the middle of the model."},
         {"Mirror Z", "Add the mirror image, across the middle of the model."}}};
    const std::optional<int> pressed = ui::choice_row(buttons, -1);
    if (!pressed) return;
    if (*pressed == 0) {
        std::vector<Part> parts = named_parts(subject.collider);
        for (const std::size_t i : selected_) parts[i].shape = straightened(parts[i].shape);
        return commit(context, subject, "Straighten parts", parts);
    }
    std::vector<Part> images = selected_parts(subject);
    for (Part& image : images) {
        image = subject.pose ? mirrored_hitbox(*subject.model->rig(), image, *pressed - 1)
                             : mirror_image(image, *pressed - 1, subject.model->bounds().center());
    }
    replace_selected(context, subject, "Mirror parts", true, images);
}

void PartEditor::merge_selected(const Context& context, const FitSubject& subject, const Result<Shape>& merged) {
    if (!merged) return context.notices.tell(Notice::Level::error, merged.error().message);
    Part whole{*merged};
    for (const Part& part : selected_parts(subject)) {
        if (whole.name.empty()) whole.name = part.name;
        if (whole.bone.empty()) whole.bone = part.bone;
    }
    replace_selected(context, subject, "Merge parts", false, {whole});
}

void PartEditor::list_buttons(const Context& context, const FitSubject& subject, int hull_vertices) {
    enum Button : std::uint8_t { duplicate, remove, lock, one_hull, one_mesh };
    const bool all_locked = !selected_.empty() && std::ranges::includes(locked_, selected_);
    const std::array<ui::Choice, 5> buttons{
        {{"Copy##part", "Ctrl+D"},
         {"Delete##part", "Del"},
         {all_locked ? "Unlock" : "Lock", "A new fit leaves locked parts as they are."},
         {"One hull", "Merge the selected parts into one hull."},
         {"One mesh", "Merge the selected parts into one mesh."}}};
    // Hitboxes get only Copy and Delete: their fit has no locks, and parts on different bones cannot be merged.
    const std::optional<int> pressed =
        ui::choice_row(std::span(buttons).first(subject.pose ? std::size_t{lock} : buttons.size()), -1);
    if (!pressed) return;
    std::vector<Shape> shapes;
    for (const std::size_t index : selected_) shapes.push_back(subject.collider->parts()[index]);
    if (pressed == duplicate) replace_selected(context, subject, "Duplicate parts", true, selected_parts(subject));
    if (pressed == remove) replace_selected(context, subject, "Delete parts", false, {});
    if (pressed == lock && all_locked) std::erase_if(locked_, [&](std::size_t i) { return selected_.contains(i); });
    if (pressed == lock && !all_locked) locked_.insert(selected_.begin(), selected_.end());
    if (pressed == one_hull) merge_selected(context, subject, merged_into_hull(shapes, hull_vertices));
    if (pressed == one_mesh) merge_selected(context, subject, merged_into_mesh(shapes));
}

void PartEditor::region_panel(const Context& context, const FitSubject& subject, int hull_vertices) {
    ImGui::AlignTextToFramePadding();
    ui::text(marking_ ? "Wrap" : "Add", palette::muted);
    ImGui::SameLine();
    ImGui::BeginDisabled(marking_ && marked_.empty());
    constexpr std::array<ui::Choice, addable_types.size()> buttons{
        {{"Box##add"}, {"Sphere##add"}, {"Capsule##add"}, {"Cylinder##add"}, {"Hull##add"}}};
    const std::optional<int> pressed = ui::choice_row(buttons, -1);
    ImGui::EndDisabled();
    if (selected_.empty() || marking_) {
        if (ui::toggle("Mark a region first", marking_,
                       "Drag over the model to paint a region, and get one part for it."))
            marked_.clear();
    }
    if (double percent = 100 * brush_; marking_ && ui::slider("Brush", percent, {1, 25}, "%.0f%% of its size"))
        brush_ = percent / 100;
    if (!pressed) return;

    // Without a region, a new part starts out small, in the middle of the model.
    const Aabb model = context.stage().surface_of(subject.id)->bounds();
    const Capsule seed{model.center(), model.center() + Vec3(0, model.diagonal() / 6, 0), model.diagonal() / 12};
    const Result<Shape> part =
        new_part(marking_ ? marked_ : surface_mesh(seed, 8).vertices, addable_types[*pressed], hull_vertices);
    if (!part) return context.notices.tell(Notice::Level::error, part.error().message);
    deselect();
    // The first added part replaces the model's own mesh collider.
    const bool replaces_surface = subject.has_own_mesh();
    if (replaces_surface) selected_ = {0};
    replace_selected(context, subject, "Add part", !replaces_surface,
                     {subject.pose ? hitbox_at(*subject.model->rig(), *subject.pose, *part) : Part{*part}});
}

void PartEditor::panel(Context& context, const FitSubject& subject, int hull_vertices) {
    follow(subject);
    part_list(subject);
    // Each step may edit the collider, so the next one levels it up again.
    const auto now = [&] { return subject.after_edit(context.document); };
    region_panel(context, subject, hull_vertices);
    if (selected_.empty() || marking_) return;
    if (selected_.size() == 1) part_fields(context, now());
    controls_.buttons();
    shape_buttons(context, now());
    list_buttons(context, now(), hull_vertices);
}

}  // namespace hitlab
