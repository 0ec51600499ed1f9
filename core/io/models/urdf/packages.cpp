#include "core/io/models/urdf/packages.hpp"

#include <algorithm>
#include <cstdlib>
#include <pugixml.hpp>

#include "core/base/text.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

/// How far below an entry of ROS_PACKAGE_PATH a package may lie.
constexpr int deepest_package = 6;

bool is_there(const Path& path) {
    std::error_code ignored;
    return exists(path, ignored);
}

std::vector<Path> folders_in_variable(const char* variable) {
    const char* value = std::getenv(variable);
    std::vector<Path> folders;
    for (const std::string_view entry : split(value ? value : "", folder_list_separator)) {
        if (!entry.empty()) folders.push_back(full_path(Path(entry) / "x").parent_path());
    }
    return folders;
}

/// As in ROS, the search does not descend into a package.
void crawl_for_package(const Path& folder, const std::string& name, int depth, std::vector<Path>& found) {
    if (is_there(folder / "package.xml")) {
        if (ros_package_name(folder) == name) found.push_back(folder);
        return;
    }
    std::vector<Path> below;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); depth > 0 && entry != decltype(entry)();
         entry.increment(error)) {
        if (entry->is_directory(error) && !entry->path().filename().string().starts_with('.'))
            below.push_back(entry->path());
    }
    std::ranges::sort(below);
    for (const Path& next : below) crawl_for_package(next, name, depth - 1, found);
}

void add_if_package(const Path& folder, const std::string& name, std::vector<Path>& found) {
    if (folder.filename() == name || ros_package_name(folder) == name) found.push_back(folder);
    if (std::error_code ignored; is_directory(folder / name, ignored)) found.push_back(folder / name);
}

std::vector<Path> packages_above(const std::string& name, const Path& folder) {
    std::vector<Path> found;
    for (Path at = folder; at.has_relative_path(); at = at.parent_path()) add_if_package(at, name, found);
    return found;
}

std::vector<Path> packages_of_ros(const std::string& name) {
    std::vector<Path> found;
    for (const Path& entry : folders_in_variable("ROS_PACKAGE_PATH")) {
        add_if_package(entry, name, found);
        crawl_for_package(entry, name, deepest_package, found);
    }
    for (const Path& entry : folders_in_variable("AMENT_PREFIX_PATH")) add_if_package(entry / "share", name, found);
    return found;
}

std::string without_uri_escapes(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string digits(text.substr(i + 1, 2));
        const bool is_escape = text[i] == '%' && digits.size() == 2 &&
                               digits.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
        plain += is_escape ? static_cast<char>(std::stoi(digits, nullptr, 16)) : text[i];
        if (is_escape) i += 2;
    }
    return plain;
}

std::optional<Path> file_below(const Path& folder, std::string_view reference) {
    for (const std::string& spelling : {std::string(reference), without_uri_escapes(reference)}) {
        if (const Path path = resolve_reference(folder, spelling); is_there(path)) return full_path(path);
    }
    return std::nullopt;
}

Result<FoundFile> find_in_package(std::string_view reference, const Path& folder, const PackageFolders& given) {
    const std::string package(reference.substr(0, reference.find_first_of("/\\")));
    const std::string_view rest =
        reference.substr(std::min(reference.find_first_not_of("/\\", package.size()), reference.size()));
    if (package.empty() || rest.empty())
        return fail("it needs both a package and a file, as in package://arm/base.stl");

    std::optional<Path> first;
    const auto search = [&](const std::vector<Path>& places) -> std::optional<FoundFile> {
        for (const Path& place : places) {
            if (const std::optional<Path> file = file_below(place, rest))
                return FoundFile{*file, package, full_path(place / "x").parent_path()};
            if (!first) first = place;
        }
        return std::nullopt;
    };
    const auto named = given.find(package);
    std::optional<FoundFile> found =
        search(named != given.end() ? std::vector{named->second} : packages_above(package, folder));
    if (!found && named == given.end()) found = search(packages_of_ros(package));
    if (found) return *found;
    if (first) return fail("{} from the package \"{}\" at {}", missing_file_cause, excerpt(package), first->string());
    return fail(
        "the package \"{0}\" is neither above the robot's file, nor in ROS_PACKAGE_PATH or AMENT_PREFIX_PATH; add its "
        "folder to one of those, or give hitlab robot --package {0}=DIR",
        excerpt(package));
}

}  // namespace

Result<FoundFile> find_robot_file(std::string_view name, const Path& folder, const PackageFolders& given) {
    name = trim(name);
    for (const std::string_view scheme : {"package://", "model://"}) {
        if (name.starts_with(scheme)) return find_in_package(name.substr(scheme.size()), folder, given);
    }
    if (constexpr std::string_view scheme = "file://"; name.starts_with(scheme)) name.remove_prefix(scheme.size());
    if (name.find("://") != std::string_view::npos) return fail("only paths, file:// and package:// can be read");
    // Many robots in urdf/ name their meshes relative to the parent folder.
    for (const Path& start : {folder, folder.parent_path()}) {
        if (const std::optional<Path> file = file_below(start, name)) return FoundFile{*file};
    }
    return fail("{}: there is no {}", missing_file_cause, path_from(folder, name).lexically_normal().string());
}

std::string ros_package_name(const Path& package) {
    pugi::xml_document manifest;
    const std::string bytes = read_bytes(package / "package.xml").value_or("");
    manifest.load_buffer(bytes.data(), bytes.size());
    const std::string_view name = trim(manifest.document_element().child_value("name"));
    return name.empty() ? package.filename().string() : std::string(name);
}

}  // namespace hitlab
