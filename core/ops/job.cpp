#include "core/ops/job.hpp"

#include "core/io/models/model_file.hpp"

namespace hitlab::ops {

Result<AssetPtr> ModelInput::load(const ImportOptions& import, Report& report) const {
    if (asset) return asset;
    HITLAB_TRY(loaded, load_asset(path, import, nullptr, Textures::on_demand));
    for (const std::string& warning : loaded->model().warnings) report.warnings.push_back(about(warning));
    for (const Doubt& doubt : doubts_about(*loaded))
        on_doubt ? on_doubt(about(doubt.with_options())) : report.warnings.push_back(about(doubt.with_options()));
    return loaded;
}

std::string ModelInput::about(std::string_view message) const {
    return path.empty() ? std::string(message) : fmt::format("{}: {}", path.string(), message);
}

}  // namespace hitlab::ops
