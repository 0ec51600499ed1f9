#include "app/cli/command.hpp"
#include "core/asset/bake.hpp"
#include "core/asset/rig.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab::cli {
namespace {

Json::Members tree_json(const AssetTree& tree) {
    const auto index = [](int value) { return value < 0 ? Json() : Json(value); };
    std::vector<Json> nodes, bones, clips;
    for (const AssetNode& node : tree.nodes)
        nodes.push_back(
            Json::object({{"name", node.name}, {"parent", index(node.parent)}, {"mesh", index(node.mesh)}}));
    const std::vector<std::string> names = tree.skins.empty() ? std::vector<std::string>() : unique_node_names(tree);
    for (const int bone : tree.bones()) bones.emplace_back(names[bone]);
    for (const Clip& clip : tree.clips) clips.push_back(Json::object({{"name", clip.name}, {"seconds", clip.seconds}}));
    return {{"nodes", Json::array(nodes)},
            {"meshes", tree.meshes.size()},
            {"bones", Json::array(bones)},
            {"clips", Json::array(clips)}};
}

class InfoCommand : public Command {
public:
    void declare(Options& options) override {
        options.path("MODEL", path_, "A model file").required();
        options.import(import_);
        options.clips(import_);
        // Scripts pass the same options to every command.
        options.flag("--split", split_, "Has no effect here: the nodes are always listed");
    }

    Result<> run() override {
        HITLAB_TRY(tree, read_tree(path_, import_));
        const Json structure = Json::object(tree_json(tree));
        const Result<Model> baked = bake(tree, TreePose::at_rest(tree));
        if (!baked) return fail_in(path_.string(), baked.error());
        tree = {};
        const Model& model = *baked;
        const MeshReport report = inspect(model.mesh);
        for (const std::string& warning : model.warnings) warn({fmt::format("{}: {}", path_.string(), warning)});
        std::vector<std::string> materials;
        for (const Material& material : model.materials) materials.push_back(material.name);
        std::vector<std::string> collision_meshes;
        for (const NamedMesh& mesh : model.collision_meshes) collision_meshes.push_back(mesh.name);
        const Json::Members figures{{"vertices", report.vertices},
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
                                    {"warnings", Json::array(model.warnings)}};
        print(Json::object(figures, structure.text()).text() + "\n");
        return {};
    }

private:
    Path path_;
    ImportOptions import_;
    bool split_ = false;
};

}  // namespace

CommandPtr info_command() {
    return std::make_unique<InfoCommand>();
}

}  // namespace hitlab::cli
