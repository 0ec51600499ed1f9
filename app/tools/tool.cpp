#include "app/tools/tool.hpp"

#include "core/base/text.hpp"

namespace hitlab {

// Each is defined in the file or folder of its name.
ToolPtr cast_tool();
ToolPtr select_tool();
ToolPtr throw_tool();
ToolPtr measure_tool();
ToolPtr fit_tool();

std::vector<ToolPtr> all_tools() {
    std::vector<ToolPtr> tools;
    for (const auto make : {cast_tool, select_tool, throw_tool, measure_tool, fit_tool}) tools.push_back(make());
    return tools;
}

void Context::export_text(std::string title, const std::string& suggested_name, std::string text) const {
    files.ask({std::move(title),
               {extension_of(suggested_name)},
               suggested_name,
               [&target = editor, text = std::move(text)](const Path& path) {
                   if (target.succeeded(write_file(path, text)))
                       target.tell(Notice::Level::info, "Wrote " + as_utf8(path.filename().string()));
               }});
}

double round_up_nicely(double value) {
    if (!(value > 0)) return 1;
    const double power = std::pow(10.0, std::floor(std::log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

}  // namespace hitlab
