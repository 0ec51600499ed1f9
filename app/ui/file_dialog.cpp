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
    new_folder_.reset();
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

void FileDialog::list_places(const Path& samples, std::span<const Path> recent_files) {
    places_.clear();
    const auto add = [&](std::string name, const Path& folder) {
        std::error_code ignored;
        if (is_directory(folder, ignored) &&
            std::ranges::count(places_, real_path(folder), &std::pair<std::string, Path>::second) == 0)
            places_.emplace_back(std::move(name), real_path(folder));
    };
    if (const char* home = std::getenv("HOME")) {
        add("Home", home);
        for (const char* name : {"Desktop", "Documents", "Downloads"}) add(name, Path(home) / name);
    }
    add("Computer", "/");
    add("Working folder", ".");
    add("Sample files", samples);
    for (const Path& file : recent_files) add(path_text(file.parent_path().filename()), file.parent_path());
}

void FileDialog::draw_places() {
    ImGui::BeginChild("places", {px(130), -2.4F * ImGui::GetFrameHeightWithSpacing()});
    visible_rows(places_.size(), [&](std::size_t i) {
        const auto& [name, folder] = places_[i];
        if (selectable(name, folder == folder_, ImGuiSelectableFlags_DontClosePopups)) set_folder(folder);
        tooltip(path_text(folder));
    });
    ImGui::EndChild();
    ImGui::SameLine();
}

void FileDialog::draw_top_row() {
    if (button("Up", "To the folder above")) set_folder(folder_.parent_path());
    ImGui::SameLine();
    const bool begins =
        button("New folder", "Make a folder here, and go into it.", new_folder_ ? Emphasis::chosen : Emphasis::plain);
    if (begins) new_folder_ = new_folder_ ? std::nullopt : std::optional<std::string>("");
    ImGui::SameLine();
    if (!new_folder_) return text(shortened(path_text(folder_), ImGui::GetContentRegionAvail().x), palette::muted);
    if (begins) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    Theme::current().want_glyphs(*new_folder_);
    if (!ImGui::InputTextWithHint("##new folder", "Type its name, and press Enter", &*new_folder_,
                                  ImGuiInputTextFlags_EnterReturnsTrue))
        return;
    const Path made = folder_ / trim(*std::exchange(new_folder_, std::nullopt));
    std::error_code error;
    create_directories(made, error);
    if (error) problem_ = fmt::format("Cannot make the folder: {}", error.message());
    if (!error) set_folder(made);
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

void FileDialog::draw(const Path& samples, std::span<const Path> recent_files) {
    if (std::exchange(opening_, false)) {
        list_places(samples, recent_files);
        open();
    }
    if (!begin_dialog((question_.title + "###file").c_str(), false, 700, 440)) return;
    draw_top_row();
    draw_places();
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
