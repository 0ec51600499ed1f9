#include "app/tools/fit/part_editor.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// The shape types in the order of their buttons.
constexpr std::array solid_types{ShapeType::box, ShapeType::sphere, ShapeType::capsule, ShapeType::cylinder,
                                 ShapeType::hull};

int place_among_solids(std::optional<ShapeType> type) {
    return static_cast<int>(std::ranges::find(solid_types, type.value_or(ShapeType::mesh)) - solid_types.begin());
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

void PartEditor::adding_rows(const FitSubject& subject) {
    const std::array<ui::Choice, 4> ways{
        {{"Wrap piece", "Add a part around a connected piece of the model that you click."},
         subject.pose
             ? ui::Choice{"Wrap bone", "Add a hitbox around the skin of a bone that you click."}
             : ui::Choice{"Wrap node", "Add a part around a node or a group of the model's file that you click."},
         {"Draw", "Add a box, or another shape, by drawing its outline on a surface of the model."},
         {"Paint", "Add a part around a region that you paint on the model."}}};
    if (const std::optional<int> pressed =
            ui::choice_row(ways, gesture_kind_ ? static_cast<int>(*gesture_kind_) : -1)) {
        const auto kind = static_cast<GestureKind>(*pressed);
        set_gesture(kind == gesture_kind_ ? std::nullopt : std::optional(kind));
    }
    if (gesture_kind_.value_or(GestureKind::split) != GestureKind::split) {
        constexpr std::array<ui::Choice, solid_types.size() + 1> types{
            {{"Box##new"},
             {"Sphere##new"},
             {"Capsule##new"},
             {"Cylinder##new"},
             {"Hull##new"},
             {"Auto##new", "The simplest shape that leaves little air. What you draw is a box."}}};
        if (const std::optional<int> pressed = ui::choice_row(types, place_among_solids(new_type_)))
            new_type_ = *pressed < std::ssize(solid_types) ? std::optional(solid_types[*pressed]) : std::nullopt;
    }
    ImGui::AlignTextToFramePadding();
    ui::toggle("Snap##parts", snaps_,
               "Drags stop at the model's faces, edges and vertices. Hold Shift to move freely.");
    ImGui::SameLine(0, ui::px(14));
    ui::text("Symmetry", palette::muted);
    ImGui::SameLine();
    constexpr std::string_view tip = "Live symmetry: what you do to a part is done to its mirror image too.";
    constexpr std::array<ui::Choice, 4> axes{
        {{"Off##mirror"}, {"X##mirror", tip}, {"Y##mirror", tip}, {"Z##mirror", tip}}};
    if (const std::optional<int> pressed = ui::choice_row(axes, mirror_axis_.value_or(-1) + 1))
        mirror_axis_ = *pressed == 0 ? std::nullopt : std::optional(*pressed - 1);
}

void PartEditor::type_row(const Context& context, const FitSubject& subject) {
    constexpr std::string_view tip = "Change the selected part's type, and keep its size.";
    constexpr std::array<ui::Choice, solid_types.size()> types{
        {{"Box##type", tip},
         {"Sphere##type", tip},
         {"Capsule##type", tip},
         {"Cylinder##type", tip},
         {"Hull##type", "Change the selected part to a hull around the share of the model that is in it."}}};
    const std::optional<int> pressed =
        ui::choice_row(types, place_among_solids(type_of(subject.collider->parts()[*selected_.begin()])));
    if (!pressed) return;
    const WorkSurface* const model = surface(context, subject);
    reshape_selected(context, subject, "Change part's type",
                     [&](const Shape& part) { return retyped(part, solid_types[*pressed], model, hull_vertices); });
}

void PartEditor::part_fields(const Context& context, const FitSubject& subject) {
    handles_.controls.buttons("Resize");
    if (selected_.size() > 1) return;
    const std::size_t index = *selected_.begin();
    Part part = subject.collider->parts()[index];
    // The id keeps a field that is being edited with its part, even if the next click selects another.
    ImGui::PushID(static_cast<int>(index));
    ui::row_label("Name", "Exports and hits name the part by it.");
    const bool renamed =
        ui::text_field("Part name", part.name, fmt::format("{} {}", type_name(part.shape), index).c_str());
    bool rebound = pick_bone(part, subject);
    if (subject.pose) {
        ui::row_label("Zone",
                      "What a hit on it counts as: head, torso, arm, leg, or a word of your own. Exports carry it.");
        rebound |= ui::text_field("Zone", part.zone, "None");
    }

    if (typed_into_ != std::pair(subject.collider, index)) typed_axes_ = Mat3(1);
    const Box from = placement_of(part.shape, typed_axes_);
    Box to = from;
    Vec3 size = from.half * 2.0;
    const double step = subject.local_bounds().diagonal() / 500;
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
    apply(context, subject, renamed ? "Name part" : "Place part", {{index, {part.with_shape(*shape)}}});
    typed_axes_ = to.axes;
    typed_into_ = {collider_, index};
}

void PartEditor::shaping_row(const Context& context, const FitSubject& subject) {
    enum Button : std::uint8_t { tighten, split, straighten, mirror_once };
    constexpr std::array<ui::Choice, 4> buttons{
        {{"Tighten", "Shrink the selected parts to the share of the model that is in each."},
         {"Split##part", "Cut a part in two with a plane."},
         {"Straighten", "Line the selected parts up with the model's axes."},
         {"Mirror", "Make the other side the same, across the axis of symmetry, or else across X."}}};
    const std::optional<int> pressed = ui::choice_row(buttons, gesture_kind_ == GestureKind::split ? split : -1);
    if (const WorkSurface* const model = pressed == tighten ? surface(context, subject) : nullptr)
        reshape_selected(context, subject, "Tighten parts",
                         [&](const Shape& part) { return tightened(part, *model, hull_vertices); });
    if (pressed == split)
        set_gesture(gesture_kind_ == GestureKind::split ? std::nullopt : std::optional(GestureKind::split));
    if (pressed != straighten && pressed != mirror_once) return;
    std::vector<PartChange> changes;
    for (const std::size_t index : selected_) {
        Part part = subject.collider->parts()[index];
        if (pressed == straighten) part.shape = straightened(part);
        changes.push_back({index, {part}});
    }
    if (pressed == straighten) return apply(context, subject, "Straighten parts", std::move(changes));
    commit(context, subject, "Mirror parts", changed(part_set(subject), std::move(changes), mirror(subject)));
}

void PartEditor::list_row(const Context& context, const FitSubject& subject) {
    enum Button : std::uint8_t { duplicate, remove, lock, merge, merge_as_mesh };
    const bool are_locked =
        std::ranges::all_of(selected_, [&](std::size_t i) { return subject.collider->parts()[i].is_locked; });
    const std::array<ui::Choice, 5> buttons{
        {{"Copy##part", "Ctrl+D"},
         {"Delete##part", "Del"},
         {are_locked ? "Unlock" : "Lock", "A new fit leaves locked parts as they are, and fits the rest."},
         {"Merge", "Merge the selected parts into one, of the shape that suits them."},
         {"One mesh", "Merge the selected parts into one mesh."}}};
    const std::size_t count = selected_.size() == 1 ? std::size_t{merge}
                              : subject.pose        ? std::size_t{merge_as_mesh}
                                                    : buttons.size();
    const std::optional<int> pressed = ui::choice_row(std::span(buttons).first(count), -1);
    if (pressed == duplicate) duplicate_selected(context, subject);
    if (pressed == remove) delete_selected(context, subject);
    if (pressed == merge || pressed == merge_as_mesh) merge_selected(context, subject, pressed == merge_as_mesh);
    if (pressed == lock) set_locks(context, subject, selected_, !are_locked);
}

void PartEditor::panel(Context& context, const FitSubject& subject) {
    ui::heading(subject.pose ? "Add a hitbox" : "Add a part");
    adding_rows(subject);
    if (selected(subject.id, subject.collider).empty()) return;
    ui::heading(selected_.size() == 1 ? "The selected part" : counted(selected_.size(), "selected part"));
    // Each row may edit the collider, so the next one reads it again.
    using Row = void (PartEditor::*)(const Context&, const FitSubject&);
    for (const Row row :
         {&PartEditor::type_row, &PartEditor::part_fields, &PartEditor::shaping_row, &PartEditor::list_row}) {
        const FitSubject now = subject.after_edit(context.document);
        if (!selected(now.id, now.collider).empty()) (this->*row)(context, now);
    }
}

}  // namespace hitlab
