
#include "app/shell/panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/view/pick/arrange.hpp"

namespace hitlab {
namespace {

constexpr const char* drag_payload = "objects";

/// A model with one group has nothing to show below its object.
std::size_t shown_groups(const Object& object) {
    const std::size_t count = object.model ? object.model->model().groups.size() : 0;
    return count > 1 ? count : 0;
}

/// A collider of one kind, such as a box, is named by its object's tag.
std::size_t shown_parts(const Object& object) {
    return object.collider.shape && !object.collider.kind ? object.collider.shape->parts().size() : 0;
}

/// Draws a small button at the right end of a row, whose icon `draw` makes of points in the unit square. It must come
/// before the row's own item, so that it gets the click.
bool row_button(const char* id, std::string_view tip,
                const std::function<void(ImDrawList&, const std::function<ImVec2(float, float)>&)>& draw) {
    const ImVec2 start = ImGui::GetCursorPos();
    const float size = ImGui::GetTextLineHeight();
    ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMax().x - size - ui::px(2));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool pressed = ImGui::InvisibleButton(id, {size, size});
    ui::tooltip(tip);
    draw(*ImGui::GetWindowDrawList(),
         [&](float x, float y) { return ImVec2(corner.x + x * size, corner.y + y * size); });
    ImGui::SetCursorPos(start);
    return pressed;
}

bool eye_button(bool is_open) {
    return row_button("eye", is_open ? "Hide it. A hidden object is neither drawn nor hit. H" : "Show it. H",
                      [&](ImDrawList& list, const auto& at) {
                          const ImU32 color = ui::packed(faded(palette::muted, is_open ? 0.8 : 1));
                          for (const float lid : {0.95F, is_open ? 0.05F : 0.95F})
                              list.AddBezierQuadratic(at(0.08F, 0.5F), at(0.5F, lid), at(0.92F, 0.5F), color,
                                                      ui::px(1.1));
                          if (is_open) list.AddCircleFilled(at(0.5F, 0.5F), ui::px(2), color);
                      });
}

bool lock_button(bool is_locked) {
    return row_button("lock", is_locked ? "Unlock it." : "Lock it. A new fit leaves it as it is.",
                      [&](ImDrawList& list, const auto& at) {
                          const ImU32 color = ui::packed(is_locked ? palette::selection : faded(palette::muted, 0.4));
                          list.AddRectFilled(at(0.22F, 0.48F), at(0.78F, 0.9F), color, ui::px(1));
                          list.AddBezierCubic(at(0.33F, 0.5F), at(0.28F, 0.02F), at(0.72F, 0.02F),
                                              at(0.67F, is_locked ? 0.5F : 0.32F), color, ui::px(1.3));
                      });
}

/// Draws a row's item, with its name cut short of the button at its end.
bool named_row(const std::string& name, bool is_selected, Color color) {
    const float room = ImGui::GetContentRegionAvail().x - ImGui::GetTextLineHeight() - ui::px(5);
    const std::string shown = ui::shortened(name, room);
    ImGui::PushStyleColor(ImGuiCol_Text, ui::packed(color));
    const bool pressed = ui::selectable(shown, is_selected, ImGuiSelectableFlags_AllowDoubleClick, room - ui::px(3));
    ImGui::PopStyleColor();
    if (shown != name) ui::finish_control(name.c_str(), name, false);
    return pressed;
}

bool fold_arrow(bool open) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float size = ImGui::GetTextLineHeight();
    const bool pressed = ImGui::InvisibleButton("fold", {size, size});
    const auto at = [&](float across, float along) {
        return ImVec2(corner.x + size * (open ? across : along), corner.y + size * (open ? along : across));
    };
    ImGui::GetWindowDrawList()->AddTriangleFilled(at(0.25F, 0.35F), at(open ? 0.75F : 0.5F, open ? 0.35F : 0.72F),
                                                  at(open ? 0.5F : 0.75F, open ? 0.72F : 0.35F),
                                                  ui::packed(palette::muted));
    return pressed;
}

void accept_drop(Context& context, ObjectId parent) {
    if (!ImGui::BeginDragDropTarget()) return;
    if (ImGui::AcceptDragDropPayload(drag_payload)) {
        auto changes = reparented(context.scene(), context.document.selection(), parent);
        if (changes) {
            context.document.edit("Re-parent", *std::move(changes));
        } else {
            context.notices.tell(Notice::Level::warning, changes.error().message);
        }
    }
    ImGui::EndDragDropTarget();
}

void object_menu(Context& context, Models& models, ObjectId id) {
    if (!ImGui::BeginPopupContextItem()) return;
    if (!context.document.is_selected(id)) context.document.select({id});
    if (ui::menu_item("Frame", "F")) context.viewpoint.frame_selection(context.document);
    if (ui::menu_item("Isolate", "/", context.stage().is_isolating()))
        context.viewpoint.toggle_isolation(context.document);
    if (ui::menu_item(context.scene()[id].hidden ? "Show" : "Hide", "H")) context.edits.toggle_hidden();
    const Object& object = context.scene()[id];
    if (shown_groups(object) > 0 && ui::menu_item("Split")) models.split(id);
    if (object.node && object.node->is_root() && !object.node->is_gone && ui::menu_item("Join")) models.join(id);
    if (ui::menu_item("Duplicate", "Ctrl+D")) context.edits.duplicate_selection();
    if (ui::menu_item("Delete", "Del")) context.edits.delete_selection();
    ImGui::EndPopup();
}

/// Draws the collider's kind at the right end of the last item, if the name leaves room for it.
void collider_tag(const Object& object, float name_end, bool is_selected) {
    const bool is_gone = object.node && object.node->is_gone;
    if (!object.model && !object.collider.shape && !is_gone) return;
    const bool is_trigger = object.is_trigger() && object.collider.shape;
    const std::string tag = is_gone ? "missing" : is_trigger ? "trigger" : object.collider.description();
    const bool is_one_shape = object.collider.shape && object.collider.shape->parts().size() == 1;
    Color color = is_one_shape ? palette::of(type_of(object.collider.shape->parts()[0])) : palette::muted;
    if (is_trigger) color = palette::trigger;
    if (is_gone) color = palette::warning;
    const ImVec2 place(ImGui::GetItemRectMax().x - ImGui::CalcTextSize(tag.c_str()).x - ui::px(5),
                       ImGui::GetItemRectMin().y + ImGui::GetStyle().ItemSpacing.y / 2);
    if (place.x > name_end + ui::px(6))
        ImGui::GetWindowDrawList()->AddText(
            place, ui::packed(is_selected ? mix(color, white, 0.6F) : faded(color, 0.75)), tag.c_str());
}

}  // namespace

void HierarchyPanel::add_rows(const Scene& scene, ObjectId id, int depth) {
    rows_.push_back({id, depth});
    if (!expanded_.contains(id)) return;
    for (std::size_t part = 0; part < shown_parts(scene[id]); ++part)
        rows_.push_back({id, depth + 1, Row::Kind::part, part});
    for (const ObjectId child : scene.children(id)) add_rows(scene, child, depth + 1);
    for (std::size_t group = 0; group < shown_groups(scene[id]); ++group)
        rows_.push_back({id, depth + 1, Row::Kind::group, group});
}

void HierarchyPanel::refresh(const Context& context, bool shows_parts) {
    const Scene& scene = context.scene();
    if (generation_ != context.document.generation()) {
        generation_ = context.document.generation();
        expanded_.clear();
        expanded_for_parts_ = no_object;
        const std::vector<ObjectId> tops = scene.children(no_object);
        for (const ObjectId top : tops) {
            if (tops.size() == 1 ? scene.size() < 30 || scene[top].node : scene.size() < 30 && scene.has_children(top))
                expanded_.insert(top);
            if (const std::vector<ObjectId> below = scene.children(top);
                tops.size() == 1 && below.size() == 1 && scene[top].node)
                expanded_.insert(below[0]);
        }
        stale_ = true;
    }
    // An object that is selected in the viewport is expanded and scrolled into view.
    const ObjectId active = context.document.active();
    const bool reveals = std::exchange(revealed_, active) != active && active != no_object;
    for (ObjectId above = reveals ? scene[active].parent : no_object; above != no_object; above = scene[above].parent)
        stale_ |= expanded_.insert(above).second;
    const ObjectId edited = shows_parts && active != no_object && shown_parts(scene[active]) > 0 ? active : no_object;
    if (std::exchange(expanded_for_parts_, edited) != edited && edited != no_object)
        stale_ |= expanded_.insert(edited).second;

    if (std::exchange(stale_, false) || revision_ != context.document.object_changes()) {
        revision_ = context.document.object_changes();
        rows_.clear();
        const std::string wanted = lower_case(trim(search_));
        for (const ObjectId id : wanted.empty() ? scene.children(no_object) : scene.all()) {
            if (wanted.empty()) add_rows(scene, id, 0);
            if (!wanted.empty() && lower_case(scene[id].name).find(wanted) != std::string::npos)
                rows_.push_back({id, 0});
        }
    }
    if (reveals) scroll_to_ = std::ranges::find(rows_, active, &Row::id) - rows_.begin();
    const std::set<std::size_t> parts =
        edited == no_object ? std::set<std::size_t>() : parts_.selected(edited, scene[edited].collider.shape);
    if (std::exchange(revealed_parts_, parts) != parts && !parts.empty() && expanded_.contains(edited) &&
        search_.empty())
        scroll_to_ = std::ranges::find(rows_, edited, &Row::id) - rows_.begin() + 1 + *parts.rbegin();
}

void HierarchyPanel::click_row(Context& context, std::size_t index) const {
    assert(index < rows_.size());
    Document& document = context.document;
    const ObjectId id = rows_[index].id;
    parts_.deselect();
    const auto anchor = static_cast<std::size_t>(std::ranges::find(rows_, document.active(), &Row::id) - rows_.begin());
    if (ImGui::GetIO().KeyCtrl) {
        document.toggle_selected(id);
    } else if (ImGui::GetIO().KeyShift && anchor < rows_.size()) {
        std::vector<ObjectId> ids = document.selection();
        for (std::size_t i = std::min(anchor, index); i <= std::max(anchor, index); ++i) ids.push_back(rows_[i].id);
        document.select(ids);
    } else {
        document.select({id});
    }
    if (ImGui::IsMouseDoubleClicked(0)) context.viewpoint.frame_selection(context.document);
}

void HierarchyPanel::draw_row(Context& context, std::size_t index) {
    const Row row = rows_[index];
    const Scene& scene = context.scene();
    // An earlier row's menu may just have removed it.
    if (!scene.contains(row.id) || (row.kind == Row::Kind::part && row.index >= shown_parts(scene[row.id])) ||
        (row.kind == Row::Kind::group && row.index >= shown_groups(scene[row.id])))
        return ImGui::NewLine();
    const float indent = ImGui::GetCursorPosX() + ui::px(12) * static_cast<float>(std::min(row.depth, 8));
    ImGui::SetCursorPosX(indent);
    if (row.kind == Row::Kind::object && search_.empty() &&
        (scene.has_children(row.id) || shown_groups(scene[row.id]) > 0 || shown_parts(scene[row.id]) > 0)) {
        if (fold_arrow(expanded_.contains(row.id))) {
            if (expanded_.erase(row.id) == 0) expanded_.insert(row.id);
            stale_ = true;
        }
        ImGui::SameLine();
    }
    if (row.kind == Row::Kind::part) return draw_part(context, row);
    ImGui::SetCursorPosX(indent + ImGui::GetTextLineHeight() + ui::px(2));
    row.kind == Row::Kind::group ? draw_group(context, row) : draw_object(context, index);
}

void HierarchyPanel::draw_part(Context& context, const Row& row) {
    const ColliderPtr collider = context.scene()[row.id].collider.shape;
    const Part& part = collider->parts()[row.index];
    const std::string name = part.name.empty() ? fmt::format("{} {}", type_name(part), row.index) : part.name;
    if (lock_button(part.is_locked))
        parts_.set_locks(context, {row.id, context.scene()[row.id].model, collider},
                         {static_cast<std::size_t>(row.index)}, !part.is_locked);
    ui::expose("lock " + name);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ui::px(5));
    ui::swatch(palette::of_part(type_of(part), row.index, collider->has_bones()));
    if (!named_row(name, parts_.selected(row.id, collider).contains(row.index), palette::text)) return;
    context.document.select({row.id});
    edit_parts_();
    parts_.select(row.id, collider, row.index, ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl);
}

void HierarchyPanel::draw_group(Context& context, const Row& row) {
    const bool can_wrap = !context.stage().figure(row.id);
    const bool pressed =
        named_row(context.scene()[row.id].model->model().groups[row.index], false, faded(palette::muted, 0.8));
    ui::tooltip(
        "A node or a group of the model's file. It shares its object's collider, unless you split the model. "
        "Right-click to wrap it in a part.");
    bool wraps = pressed && parts_.is_wrapping();
    if (ImGui::BeginPopupContextItem()) {
        wraps |= ui::menu_item("Wrap it in a part", nullptr, false, can_wrap);
        ImGui::EndPopup();
    }
    if (pressed || wraps) context.document.select({row.id});
    if (!wraps || !can_wrap) return;
    edit_parts_();
    parts_.wrap_group(context, FitSubject::of(context.document), static_cast<int>(row.index));
}

void HierarchyPanel::draw_object(Context& context, std::size_t index) {
    const ObjectId id = rows_[index].id;
    const Object object = context.scene()[id];
    std::string name = object.name;
    // A Godot node is named by its path, which the tree shows already.
    if (const std::string above = object.parent == no_object ? "" : context.scene()[object.parent].name + "/";
        search_.empty() && name.starts_with(above) && name != above)
        name.erase(0, above.size());
    if (eye_button(!object.hidden))
        context.document.edit_each(object.hidden ? "Show" : "Hide", std::array{id},
                                   [](Object& each) { each.hidden = !each.hidden; });
    ui::expose("eye " + name);
    const float name_end = ImGui::GetCursorScreenPos().x + ImGui::CalcTextSize(name.c_str()).x;
    if (named_row(name, context.document.is_selected(id),
                  context.stage().is_shown(id) ? palette::text : faded(palette::muted, 0.8)))
        click_row(context, index);
    collider_tag(object, name_end, context.document.is_selected(id));
    if (ImGui::BeginDragDropSource()) {
        if (!context.document.is_selected(id)) context.document.select({id});
        ImGui::SetDragDropPayload(drag_payload, nullptr, 0);
        ui::text(context.document.selection().size() > 1 ? counted(context.document.selection().size(), "object")
                                                         : name);
        ImGui::EndDragDropSource();
    }
    accept_drop(context, id);
    object_menu(context, models_, id);
}

void HierarchyPanel::draw(Context& context, bool shows_parts) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    stale_ |= ui::text_field("Search", search_, "Search objects");
    refresh(context, shows_parts);
    ImGui::BeginChild("rows");
    const float row_height = ImGui::GetTextLineHeightWithSpacing();
    if (const std::optional<std::size_t> row = std::exchange(scroll_to_, {})) {
        const float y = row_height * static_cast<float>(*row);
        if (y < ImGui::GetScrollY() || y + row_height > ImGui::GetScrollY() + ImGui::GetWindowHeight())
            ImGui::SetScrollY(y - ImGui::GetWindowHeight() / 2);
    }
    ui::visible_rows(rows_.size(), [&](std::size_t index) { draw_row(context, index); });
    if (rows_.empty())
        ui::note(search_.empty() ? "The scene is empty. Drop a model here, or use the Spawner."
                                 : "No object has that in its name.");
    if (ImGui::InvisibleButton("top level", {-FLT_MIN, std::max(ImGui::GetContentRegionAvail().y, row_height)}))
        context.document.select({});
    accept_drop(context, no_object);
    ImGui::EndChild();
}

}  // namespace hitlab
