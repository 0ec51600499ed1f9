#include <fstream>

#include "core/base/text.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(Layers, IncludesPointOneWay) {
    const std::vector<std::string> order{"core/base/",      "core/geometry/",   "core/bvh/",        "core/mesh/",
                                         "core/collider/",  "core/query/",      "core/asset/",      "core/walk/",
                                         "core/fit/",       "core/robot/",      "core/measure/",    "core/trajectory/",
                                         "core/dynamics/",  "core/scene/",      "core/io/",         "core/convert/",
                                         "core/view/draw/", "core/view/hud/",   "core/view/paint/", "core/view/pick/",
                                         "core/ops/",       "core/experiment/", "render/",          "app/experiments/",
                                         "app/launcher/",   "app/system/",      "app/document/",    "app/ui/",
                                         "app/tools/",      "app/shell/",       "app/cli/",         "app/main"};
    const auto rank = [&](const std::string& path) {
        return std::ranges::find_if(order, [&](const std::string& folder) { return path.starts_with(folder); }) -
               order.begin();
    };
    // The files directly in core/fit lie both below and above these, and have no place among them.
    const std::vector<std::string> fitters{"core/fit/common/", "core/fit/contact/", "core/fit/search/",
                                           "core/fit/hitboxes/"};
    const auto fitter = [&](const std::string& path) {
        return std::ranges::find_if(fitters, [&](const std::string& folder) { return path.starts_with(folder); });
    };
    int includes = 0;
    for (const char* top : {"core", "render", "app"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder / top)) {
            const std::string file = entry.path().lexically_relative(source_folder).generic_string();
            std::ifstream text(entry.path());
            for (std::string line; entry.is_regular_file() && std::getline(text, line);) {
                if (!line.starts_with("#include ")) continue;
                ++includes;
                const bool is_windowed =
                    line.find("SDL") != std::string::npos || line.find("imgui") != std::string::npos;
                EXPECT_TRUE(line[9] == '<' || rank(line.substr(10)) <= rank(file)) << file << ": " << line;
                if (const auto included = fitter(line.substr(10)); included != fitters.end()) {
                    EXPECT_TRUE(included <= fitter(file)) << file << ": " << line;
                }
                EXPECT_TRUE(!is_windowed || rank(file) >= rank("app/ui/")) << file << ": " << line;
                EXPECT_TRUE(line.find("glad") == std::string::npos || file.starts_with("render"))
                    << file << ": " << line;
            }
        }
    }
    EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace hitlab::test
