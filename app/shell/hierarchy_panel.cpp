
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
    if (ui::menu_item(context.scene()[id].hidden ? "Show" : "Hide", "H")) context.edits.toggle_hidden();
    const Object& object = context.scene()[id];
    if (shown_groups(object) > 0 && ui::menu_item("Split")) models.split(id);
    if (object.node && object.node->is_root() && !object.node->is_gone && ui::menu_item("Join")) models.join(id);
    if (ui::menu_item("Duplicate", "Ctrl+D")) context.edits.duplicate_selection();
    if (ui::menu_item("Delete", "Del")) context.edits.delete_selection();
    ImGui::EndPopup();
}

/// Draws the collider's kind at the right end of the last item, if the name leaves room for it.
void collider_tag(const Object& object, float name_end) {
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
        ImGui::GetWindowDrawList()->AddText(place, ui::packed(faded(color, 0.75)), tag.c_str());
}

}  // namespace

void HierarchyPanel::add_rows(const Scene& scene, ObjectId id, int depth) {
    rows_.push_back({id, depth});
    if (!expanded_.contains(id)) return;
    for (const ObjectId child : scene.children(id)) add_rows(scene, child, depth + 1);
    for (std::size_t group = 0; group < shown_groups(scene[id]); ++group)
        rows_.push_back({id, depth + 1, static_cast<int>(group)});
}

void HierarchyPanel::refresh(const Context& context) {
    const Scene& scene = context.scene();
    if (generation_ != context.document.generation()) {
        generation_ = context.document.generation();
        expanded_.clear();
        const std::vector<ObjectId> tops = scene.children(no_object);
        for (const ObjectId top : tops) {
            if (scene.size() < 30 || (tops.size() == 1 && scene[top].node)) expanded_.insert(top);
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

    if (std::exchange(stale_, false) || revision_ != context.document.revision()) {
        revision_ = context.document.revision();
        rows_.clear();
        const std::string wanted = lower_case(trim(search_));
        for (const ObjectId id : wanted.empty() ? scene.children(no_object) : scene.all()) {
            if (wanted.empty()) add_rows(scene, id, 0);
            if (!wanted.empty() && lower_case(scene[id].name).find(wanted) != std::string::npos)
                rows_.push_back({id, 0});
        }
    }
    if (reveals) scroll_to_ = std::ranges::find(rows_, active, &Row::id) - rows_.begin();
}

void HierarchyPanel::click_row(Context& context, std::size_t index) const {
    assert(index < rows_.size());
    Document& document = context.document;
    const ObjectId id = rows_[index].id;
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
    const auto [id, depth, group] = rows_[index];
    // The row's own menu may just have removed it.
    if (!context.scene().contains(id)) return ImGui::NewLine();
    const Object object = context.scene()[id];
    const float indent = ImGui::GetCursorPosX() + ui::px(12) * static_cast<float>(std::min(depth, 8));
    ImGui::SetCursorPosX(indent);
    if (group < 0 && search_.empty() && (context.scene().has_children(id) || shown_groups(object) > 0)) {
        if (fold_arrow(expanded_.contains(id))) {
            if (expanded_.erase(id) == 0) expanded_.insert(id);
            stale_ = true;
        }
        ImGui::SameLine();
    }
    ImGui::SetCursorPosX(indent + ImGui::GetTextLineHeight() + ui::px(2));

    std::string name = group < 0 ? object.name : object.model->model().groups[group];
    // A Godot node is named by its path, which the tree shows already.
    if (const std::string above = object.parent == no_object ? "" : context.scene()[object.parent].name + "/";
        search_.empty() && name.starts_with(above) && name != above)
        name.erase(0, above.size());
    const float name_end = ImGui::GetCursorScreenPos().x + ImGui::CalcTextSize(name.c_str()).x;
    ImGui::PushStyleColor(
        ImGuiCol_Text,
        ui::packed(group < 0 && context.scene().is_shown(id) ? palette::text : faded(palette::muted, 0.8)));
    const bool pressed =
        ui::selectable(name, group < 0 && context.document.is_selected(id), ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopStyleColor();
    if (pressed) click_row(context, index);
    if (group >= 0)
        return ui::tooltip("A group of the model's file. It shares its object's collider, unless you split the model.");
    collider_tag(object, name_end);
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

void HierarchyPanel::draw(Context& context) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    stale_ |= ui::text_field("Search", search_, "Search");
    refresh(context);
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
