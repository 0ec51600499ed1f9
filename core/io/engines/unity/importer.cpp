// Finds the place for the editor script in a Unity project.

#include "core/io/engines/unity/unity.hpp"

namespace hitlab {
namespace {

/// Searches as Unity does, skipping folders that start with a dot or end in a tilde.
Path find_importer_below(const Path& assets) {
    namespace fs = std::filesystem;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(assets, fs::directory_options::skip_permission_denied, error);
         entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (name.starts_with('.') || name.ends_with('~')) entry.disable_recursion_pending();
        if (name == writers::unity_importer_name) return entry->path();
    }
    return {};
}

}  // namespace

OutputFile unity_importer_for(const Path& folder) {
    const std::string_view importer_name = writers::unity_importer_name;
    Path assets;
    for (Path at = writers::full_folder(folder); at.has_relative_path(); at = at.parent_path()) {
        if (at.filename() == "Assets") assets = at;
    }
    Path path = assets.empty() ? Path() : find_importer_below(assets);
    // Folders outside a project may later be copied into one together, so they share a script too.
    if (const Path above = writers::nearest_containing(folder, importer_name);
        path.empty() && assets.empty() && !above.empty())
        path = above / importer_name;
    return {path.empty() ? folder / importer_name : path, std::string(unity_asset(importer_name))};
}

}  // namespace hitlab
