// What an export has to know of the project that it goes into.

#include <fstream>

#include "core/base/text.hpp"
#include "core/convert/export_engine.hpp"
#include "core/io/models/urdf/packages.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

constexpr const char* importer_name = "HitlabColliders.cs";

Path whole_folder(const Path& folder) {
    return full_path(folder / "x").parent_path();
}

/// The nearest of `folder` and those above it that holds `entry`; empty if none does.
Path nearest_holding(const Path& folder, const Path& entry) {
    std::error_code ignored;
    for (Path at = whole_folder(folder);; at = at.parent_path()) {
        if (exists(at / entry, ignored)) return at;
        if (!at.has_relative_path()) return {};
    }
}

bool is_within(const Path& path, const Path& folder) {
    const Path way = path.lexically_relative(folder);
    return !folder.empty() && !way.empty() && *way.begin() != "..";
}

/// Unity passes over folders that start with a dot or end in a tilde.
Path find_importer_below(const Path& assets) {
    namespace fs = std::filesystem;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(assets, fs::directory_options::skip_permission_denied, error);
         entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (name.starts_with('.') || name.ends_with('~')) entry.disable_recursion_pending();
        if (name == importer_name) return entry->path();
    }
    return {};
}

}  // namespace

OutputFile unity_importer_for(const Path& folder) {
    Path assets;
    for (Path at = whole_folder(folder); at.has_relative_path(); at = at.parent_path()) {
        if (at.filename() == "Assets") assets = at;
    }
    Path path = assets.empty() ? Path() : find_importer_below(assets);
    // Outside a project, a tree of folders may still be copied into one as a whole.
    if (const Path above = nearest_holding(folder, importer_name); path.empty() && assets.empty() && !above.empty())
        path = above / importer_name;
    return {path.empty() ? folder / importer_name : path, std::string(unity_asset(importer_name))};
}

std::string godot_reference(const Path& model_file, const Path& output) {
    constexpr std::array<std::string_view, 5> readable{".glb", ".gltf", ".fbx", ".dae", ".obj"};
    if (std::ranges::count(readable, extension_of(model_file)) == 0) return {};
    const Path model = full_path(model_file);
    const Path folder = whole_folder(output.parent_path());
    if (!is_within(model, folder) && !is_within(model, nearest_holding(folder, "project.godot"))) return {};
    const std::string reference = model.lexically_relative(folder).generic_string();
    return reference == as_utf8(reference) ? reference : "";
}

std::string ros_folder_uri(const Path& folder) {
    const Path whole = whole_folder(folder);
    std::string uri = (whole.has_root_name() ? "file:///" : "file://") + with_slashes(whole);
    if (const Path package = nearest_holding(whole, "package.xml"); !package.empty()) {
        uri = "package://" + ros_package_name(package);
        if (whole != package) uri += "/" + whole.lexically_relative(package).generic_string();
    }
    // Gazebo does not decode escapes, so they are used only for a path that XML cannot hold as it is.
    const bool is_text = uri == as_utf8(uri);
    std::string written;
    for (const unsigned char c : uri)
        written += is_text || c < 0x80 ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    return written.ends_with('/') ? written : written + "/";
}

bool is_somebody_elses(const Path& path) {
    if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
    // Each of our STL, GLB and FBX files names its maker within this many bytes.
    std::string start(256, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start.find("hitlab") == std::string::npos;
}

Result<std::vector<std::string>> write_export(Exported exported) {
    const OutputGuard guard(exported.inputs);
    // A refusal leaves no backup behind either.
    for (const OutputFile& file : exported.files) HITLAB_CHECK(guard.check(file.path));
    for (const OutputFile& file : exported.files) {
        if (file.path.filename() != importer_name || read_bytes(file.path).value_or(file.bytes) == file.bytes) continue;
        HITLAB_TRY(backup, keep_as_backup(file.path));
        exported.notes.push_back(
            fmt::format("{} was edited or is of another version, and is kept as {}", file.path.string(), backup));
    }
    HITLAB_CHECK(guard.write(exported.files));
    return std::move(exported.notes);
}

}  // namespace hitlab
