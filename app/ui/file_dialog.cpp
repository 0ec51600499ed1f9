#include "app/ui/file_dialog.hpp"

#include <cstdlib>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/system.hpp"

namespace hitlab::ui {

void FileDialog::ask(desktop::FileQuestion question, Answer on_chosen) {
    question_ = std::move(question);
    question_.suggested_name = as_file_name(question_.suggested_name);
    on_chosen_ = std::move(on_chosen);
    opening_ = true;
}

void FileDialog::open() {
    if (const std::optional<Path> answer = desktop::ask_for_file(question_, folder_)) {
        if (!answer->empty()) finish(*answer);
        return;
    }
    name_ = question_.suggested_name;
    confirmed_.clear();
    set_folder(folder_.empty() ? Path(".") : Path(folder_));
    ImGui::OpenPopup("###file");
}

void FileDialog::set_folder(const Path& folder) {
    std::error_code error;
    folder_ = real_path(folder);
    entries_.clear();
    std::filesystem::directory_iterator entry(folder_, error);
    problem_ = error ? fmt::format("Cannot list this folder: {}", error.message()) : "";
    for (; entry != std::filesystem::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool is_file = !entry->is_directory(error);
        // Files are listed to help recognise a folder, even when only a folder can be chosen.
        const bool is_listed =
            !is_file || wants_folder() || std::ranges::count(question_.extensions, extension_of(name));
        if (is_listed && !name.starts_with('.')) entries_.push_back({is_file, name});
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
        if (entry.is_file && wants_folder()) return text(path_text(entry.name), palette::muted);
        swatch(entry.is_file ? palette::accent : palette::warning);
        if (!selectable(path_text(entry.name) + (entry.is_file ? "" : "/"), entry.name == name_,
                        ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups))
            return;
        if (entry.is_file) {
            name_ = entry.name;
            entry_chosen_ = ImGui::IsMouseDoubleClicked(0);
        } else {
            entered = folder_ / entry.name;
        }
    });
    if (entries_.empty())
        note(wants_folder() ? "This folder is empty."
                            : fmt::format("No {} files here.", join(question_.extensions, " ")));
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (entered) set_folder(*entered);
}

bool FileDialog::accept() {
    const char* home = std::getenv("HOME");
    Path path = home && name_.starts_with("~/") ? Path(home) / name_.substr(2) : folder_ / name_;
    std::error_code error;
    focus_name_ = true;
    if (wants_folder()) return accept_folder(path);
    if (is_directory(path, error)) {
        set_folder(path);
        name_ = question_.suggested_name;
        return false;
    }
    const bool saving = is_saving();
    if (saving && std::ranges::count(question_.extensions, extension_of(path)) == 0) path += question_.extensions[0];
    if (exists(path, error) == saving && (!saving || std::exchange(confirmed_, path) != path)) {
        problem_ = path_text(path.filename()) + (saving ? " exists. Save again to replace it." : " does not exist.");
        return false;
    }
    finish(path);
    return true;
}

bool FileDialog::accept_folder(const Path& path) {
    std::error_code error;
    if (!is_directory(path, error) && (!is_saving() || exists(path, error))) {
        problem_ = path_text(name_) + " is not a folder.";
        return false;
    }
    const Path folder = path.lexically_normal();
    finish(folder.has_filename() ? folder : folder.parent_path());
    return true;
}

void FileDialog::finish(const Path& path) {
    folder_ = path.parent_path();
    // The callback may ask for another file.
    const auto chosen = std::move(on_chosen_);
    chosen(path);
}

void FileDialog::draw() {
    if (std::exchange(opening_, false)) open();
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowSize({std::min(px(600), screen.x), std::min(px(430), screen.y)});
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal((question_.title + "###file").c_str(), nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return;
    if (button("Up", "To the folder above")) set_folder(folder_.parent_path());
    ImGui::SameLine();
    text(path_text(folder_), palette::muted);
    draw_entries();

    if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    Theme::current().want_glyphs(name_);
    const char* hint =
        wants_folder() ? "This folder; or type a name or a path" : "Pick a file, or type a name or a path";
    bool accepted = ImGui::InputTextWithHint("##name", hint, &name_,
                                             ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::AlignTextToFramePadding();
    text(problem_, palette::warning);
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - px(166));
    const bool cancelled = button("Cancel##file", {}, Emphasis::plain, px(80)) || Theme::current().escape_pressed;
    ImGui::SameLine();
    const bool can_accept = wants_folder() || !name_.empty();
    accepted |= button(is_saving() ? "Save##file" : "Open##file", {},
                       can_accept ? Emphasis::chosen : Emphasis::disabled, px(80));
    accepted |= std::exchange(entry_chosen_, false);
    if (cancelled || (accepted && can_accept && accept())) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace hitlab::ui
