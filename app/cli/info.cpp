#include "app/cli/command.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab::cli {
namespace {

class InfoCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "info"; }
    [[nodiscard]] const char* summary() const override {
        return "Print a model's size, area, volume, pieces and faults";
    }

    void declare(Options& options) override {
        options.path("MODEL", path_, "A model file").required();
        options.import(import_);
    }

    Result<> run() override {
        HITLAB_TRY(model, read_model(path_, import_));
        const MeshReport report = inspect(model.mesh);
        for (const std::string& warning : model.warnings) warn({fmt::format("{}: {}", path_.string(), warning)});
        std::vector<std::string> materials;
        for (const Material& material : model.materials) materials.push_back(material.name);
        std::vector<std::string> collision_meshes;
        for (const NamedMesh& mesh : model.collision_meshes) collision_meshes.push_back(mesh.name);
        print_json({{"vertices", report.vertices},
                    {"triangles", report.triangles},
                    {"area", report.area},
                    {"volume", report.volume},
                    {"components", report.pieces},
                    {"bounds", Json::object({{"min", report.bounds.min}, {"max", report.bounds.max}})},
                    {"size", report.bounds.size()},
                    {"open_edges", report.open_edges},
                    {"non_manifold_edges", report.non_manifold_edges},
                    {"file_unit", model.declared.scale},
                    {"file_up", model.declared.up_axis()},
                    {"groups", Json::array(model.groups)},
                    {"materials", Json::array(materials)},
                    {"collision_meshes", Json::array(collision_meshes)},
                    {"warnings", Json::array(model.warnings)}});
        return {};
    }

private:
    Path path_;
    ImportOptions import_;
};

}  // namespace

CommandPtr info_command() {
    return std::make_unique<InfoCommand>();
}

}  // namespace hitlab::cli
