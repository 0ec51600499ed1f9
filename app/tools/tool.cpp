#include "app/tools/tool.hpp"

#include "app/document/editor.hpp"
#include "core/base/text.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {

// Each tool is defined in the file or folder of its name.
ToolPtr cast_tool(HitLog& hit_log);
ToolPtr select_tool();
ToolPtr throw_tool();
ToolPtr measure_tool(Models& models);
ToolPtr walk_tool(HitLog& hit_log);
ToolPtr hitboxes_tool(Animator& animator, RagdollPlayer& ragdoll, Models& models, PartEditor& parts);
ToolPtr robot_tool(Robots& robots);
ToolPtr fit_tool(Models& models, Fitter& fitter, PartEditor& parts, std::function<void(Stage, std::string)> show);

std::vector<ToolPtr> all_tools(Editor& editor, Fitter& fitter, PartEditor& parts) {
    std::vector<ToolPtr> tools;
    tools.push_back(cast_tool(editor.hit_log));
    tools.push_back(select_tool());
    tools.push_back(throw_tool());
    tools.push_back(measure_tool(editor.models));
    const auto show = [&editor](Stage stage, std::string title) {
        editor.show(std::move(stage));
        editor.title = std::move(title);
    };
    tools.push_back(fit_tool(editor.models, fitter, parts, show));
    tools.push_back(walk_tool(editor.hit_log));
    tools.push_back(hitboxes_tool(editor.animator, editor.ragdoll, editor.models, parts));
    tools.push_back(robot_tool(editor.robots));
    return tools;
}

void Context::export_file(std::string title, const std::string& suggested_name,
                          std::function<std::string()> make) const {
    const auto start = [this, make = std::move(make)](const Path& path) {
        const std::string name = path_text(path.filename());
        const auto work =
            [=, this, inputs = inputs_of(scene(), document.path())](Progress& /*progress*/) -> Result<Jobs::Finish> {
            HITLAB_CHECK(OutputGuard(inputs).write(path, make()));
            return [this, name] { notices.tell(Notice::Level::info, "Wrote " + name); };
        };
        jobs.start_another("Writing " + name, work).is_essential = true;
    };
    files.ask({std::move(title), {extension_of(suggested_name)}, suggested_name}, start);
}

void Context::export_text(std::string title, const std::string& suggested_name, std::string text) const {
    export_file(std::move(title), suggested_name, [text = std::move(text)] { return text; });
}

}  // namespace hitlab
