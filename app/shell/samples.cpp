#include "app/shell/samples.hpp"

#include "core/base/platform.hpp"

namespace hitlab {
namespace {

Path asset_folder() {
    const Path program = program_folder();
    for (const char* place : {"assets", "../share/hitlab", "../assets", "../../assets", "../../../assets"}) {
        if (std::error_code error; exists(program / place / "scenes/playground.json", error))
            return full_path(program / place);
    }
    return full_path(program / "../share/hitlab");
}

}  // namespace

std::vector<Path> sample_scenes() {
    std::vector<Path> scenes;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(asset_folder() / "scenes", error)) {
        if (extension_of(entry.path()) == ".json") scenes.push_back(entry.path());
    }
    std::ranges::sort(scenes, {}, [](const Path& path) { return std::pair(path.stem() != "playground", path); });
    return scenes;
}

Path first_sample() {
    return asset_folder() / "scenes/playground.json";
}

Path sample_model() {
    return asset_folder() / "models/kettle.obj";
}

Path manual_folder() {
    const Path installed = asset_folder().parent_path() / "doc/hitlab";
    std::error_code ignored;
    return exists(installed / "README.md", ignored) ? installed : asset_folder().parent_path();
}

Path program_icon() {
    return asset_folder() / "desktop/hitlab.png";
}

}  // namespace hitlab
