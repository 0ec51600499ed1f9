#include "core/ops/addon.hpp"

#include "core/io/engines/common.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/system.hpp"

namespace hitlab::ops {
namespace {

/// Returns a project.godot that lists the add-on among its plug-ins, with every other byte as it is.
std::string with_addon_enabled(std::string text) {
    const std::string entry = "\"res://addons/hitlab/plugin.cfg\"", list = "enabled=PackedStringArray(";
    const std::string eol = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    std::string_view heading;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = trim(without_byte_order_marks(take_line(rest)));
        if (line.starts_with('[') && !heading.empty()) break;
        if (line.starts_with("[editor_plugins]")) heading = line;
        if (heading.empty() || godot::setting_in(line, "enabled").empty()) continue;
        const std::size_t start = text.find_first_of("([", line.data() - text.data()) + 1;
        const std::string_view plugins = std::string_view(text).substr(start, text.find('=', start) - start);
        if (plugins.find(entry) != std::string_view::npos) return text;
        return text.insert(start, entry + (trim(plugins).starts_with('"') ? ", " : ""));
    }
    if (!heading.empty())
        return text.insert(heading.data() + heading.size() - text.data(), eol + eol + list + entry + ")");
    return text + (text.ends_with('\n') ? "" : eol) + eol + "[editor_plugins]" + eol + eol + list + entry + ")" + eol;
}

}  // namespace

Json AddonReport::to_json() const {
    return Json::object({{"folder", path_text(folder)}, {"written", written}});
}

Result<AddonReport> run(const AddonRequest& request) {
    const Path project = writers::full_folder(
        request.project.filename() == "project.godot" ? request.project.parent_path() : request.project);
    if (const Path above = godot::project_above(project); above != project)
        return fail("{}: it is not a Godot project, as it has no project.godot{}", request.project.string(),
                    above.empty() ? "" : "; the project is " + above.string());
    HITLAB_CHECK(godot::check_project(project));
    HITLAB_TRY(settings, read_bytes(project / "project.godot"));

    AddonReport report{.folder = project / "addons/hitlab"};
    std::vector<OutputFile> files = godot::addon_files(project);
    files.push_back({project / "project.godot", with_addon_enabled(settings)});
    if (files.back().bytes != settings)
        report.warnings.emplace_back(
            "if the project is open in Godot, reload it when Godot asks, or by Project > Reload Current Project");
    HITLAB_TRY(written, godot::write_changed(std::move(files)));
    report.written = written;
    if (!request.program.empty())
        HITLAB_CHECK(godot::write_changed({{project / ".godot/hitlab/program.txt", with_slashes(request.program)}}));
    return report;
}

}  // namespace hitlab::ops
