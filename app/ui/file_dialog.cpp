#include "app/ui/file_dialog.hpp"

#include <cstdlib>

#include <imgui_stdlib.h>

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab::ui {

void FileDialog::ask(Request request) {
    request_ = std::move(request);
    name_ = request_.suggested_name;
    confirmed_.clear();
    set_folder(folder_.empty() ? Path(".") : Path(folder_));
    opening_ = true;
}

void FileDialog::set_folder(const Path& folder) {
    std::error_code error;
    folder_ = std::filesystem::weakly_canonical(full_path(folder), error);
    entries_.clear();
    std::filesystem::directory_iterator entry(folder_, error);
    problem_ = error ? fmt::format("Cannot list this folder: {}", error.message()) : "";
    for (; entry != std::filesystem::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool is_file = !entry->is_directory(error);
        if (!name.starts_with('.') && (!is_file || std::ranges::count(request_.extensions, extension_of(name)) > 0))
            entries_.push_back({is_file, name});
    }
    std::ranges::sort(entries_, {}, [](const Entry& each) { return std::pair(each.is_file, lower_case(each.name)); });
    focus_name_ = true;
}

void FileDialog::draw_entries() {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(bar_color));
    ImGui::BeginChild("entries", {0, -2.4F * ImGui::GetFrameHeightWithSpacing()}, true);
    std::optional<Path> entered;
    visible_rows(entries_.size(), [&](std::size_t i) {
        const Entry& entry = entries_[i];
        swatch(entry.is_file ? palette::accent : palette::warning);
        if (!selectable(as_utf8(entry.name) + (entry.is_file ? "" : "/"), entry.name == name_,
                        ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups))
            return;
        if (entry.is_file) {
            name_ = entry.name;
            entry_chosen_ = ImGui::IsMouseDoubleClicked(0);
        } else {
            entered = folder_ / entry.name;
        }
    });
    if (entries_.empty()) note(fmt::format("No {} files here.", join(request_.extensions, " ")));
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (entered) set_folder(*entered);
}

bool FileDialog::accept() {
    const char* home = std::getenv("HOME");
    Path path = home && name_.starts_with("~/") ? Path(home) / name_.substr(2) : folder_ / name_;
    std::error_code error;
    focus_name_ = true;
    if (is_directory(path, error)) {
        set_folder(path);
        name_ = request_.suggested_name;
        return false;
    }
    const bool saving = !request_.suggested_name.empty();
    if (saving && std::ranges::count(request_.extensions, extension_of(path)) == 0) path += request_.extensions[0];
    if (exists(path, error) == saving && (!saving || std::exchange(confirmed_, path) != path)) {
        problem_ =
            as_utf8(path.filename().string()) + (saving ? " exists. Save again to replace it." : " is not there.");
        return false;
    }
    folder_ = path.parent_path();
    // The callback may ask for another file.
    const auto chosen = std::move(request_.on_chosen);
    chosen(path);
    return true;
}

void FileDialog::draw() {
    if (std::exchange(opening_, false)) ImGui::OpenPopup("###file");
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowSize({std::min(px(600), screen.x), std::min(px(430), screen.y)});
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal((request_.title + "###file").c_str(), nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return;
    if (button("Up", "To the folder above")) set_folder(folder_.parent_path());
    ImGui::SameLine();
    text(as_utf8(folder_.string()), palette::muted);
    draw_entries();

    if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    Theme::current().want_glyphs(name_);
    bool accepted = ImGui::InputTextWithHint("##name", "Pick a file, or type a name or a path", &name_,
                                             ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::AlignTextToFramePadding();
    text(problem_, palette::warning);
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - px(166));
    const bool cancelled = button("Cancel##file", {}, Emphasis::plain, px(80)) || Theme::current().escape_pressed;
    ImGui::SameLine();
    accepted |= button(request_.suggested_name.empty() ? "Open##file" : "Save##file", {},
                       name_.empty() ? Emphasis::disabled : Emphasis::chosen, px(80));
    accepted |= std::exchange(entry_chosen_, false);
    if (cancelled || (accepted && !name_.empty() && accept())) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace hitlab::ui
