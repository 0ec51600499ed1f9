#include "core/io/models/model_format.hpp"

#include "core/io/models/assimp/assimp_file.hpp"
#include "core/io/models/flat_readers.hpp"
#include "core/io/models/gltf/gltf_file.hpp"
#include "core/io/models/godot/godot_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/models/robot_file.hpp"

namespace hitlab {
namespace {

Result<Model> read_obj_input(ModelInput& input) {
    HITLAB_TRY(text, transcode_text(std::move(input.bytes)));
    return parse_obj(text, input.path.parent_path(), input.progress, Textures::on_demand);
}

template <AssimpFormat format>
Result<AssetTree> read_assimp_input(ModelInput& input) {
    return parse_with_assimp(format, std::move(input.bytes), input.path, input.progress);
}

Result<AssetTree> read_gltf_input(ModelInput& input) {
    HITLAB_TRY(tree, parse_gltf(input.bytes, input.path.parent_path(), input.progress));
    if (tree) return *std::move(tree);
    return read_assimp_input<AssimpFormat::gltf_1>(input);
}

Result<AssetTree> read_godot_input(ModelInput& input) {
    if (!input.bytes.starts_with("RSRC") && !input.bytes.starts_with("RSCC")) {
        // It is not binary. Godot takes a scene in another encoding for a broken one, and does not say what to do.
        HITLAB_CHECK(transcode_text(std::move(input.bytes)));
    }
    return read_godot_scene(input.path, input.progress);
}

Result<Robot> read_robot_input(ModelInput& input) {
    return parse_robot(input.bytes, input.path, input.robot, input.progress);
}

constexpr auto model_formats = std::to_array<ModelFormat>({
    {{".obj", "", ""}, "an OBJ model", read_obj_input},
    {{".fbx", "", ""}, "an FBX model", &read_assimp_input<AssimpFormat::fbx>},
    {{".gltf", ".glb", ".vrm"}, "a glTF model", read_gltf_input},
    {{".dae", "", ""}, "a DAE model", &read_assimp_input<AssimpFormat::dae>},
    {{".stl", "", ""}, "an STL model", +[](ModelInput& in) { return parse_stl(in.bytes, in.progress); }},
    {{".ply", "", ""},
     "a PLY model",
     +[](ModelInput& in) { return parse_ply(in.bytes, in.path.parent_path(), in.progress); }},
    {{".urdf", ".xacro", ""}, "a URDF robot", read_robot_input},
    {{".xml", ".mjcf", ""}, "an MJCF robot", read_robot_input},
    {{".tscn", ".scn", ""}, "a Godot scene", read_godot_input},
});

/// The extensions of all rows, and their count.
constexpr auto listed_extensions = [] {
    std::pair<std::array<std::string_view, ModelFormat::max_extensions * model_formats.size()>, std::size_t> list{};
    for (const ModelFormat& format : model_formats) {
        for (const std::string_view extension : format.extensions) {
            if (!extension.empty()) list.first[list.second++] = extension;
        }
    }
    return list;
}();

}  // namespace

constinit const std::span<const std::string_view> model_file_extensions(listed_extensions.first.data(),
                                                                        listed_extensions.second);

const ModelFormat* ModelFormat::of(const Path& path) {
    const std::string extension = extension_of(path);
    for (const ModelFormat& format : model_formats) {
        if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return &format;
    }
    return nullptr;
}

bool is_model_file(const Path& path) {
    return ModelFormat::of(path) != nullptr;
}

bool is_tree_file(const Path& path) {
    const ModelFormat* format = ModelFormat::of(path);
    return format && !format->is_flat();
}

bool is_godot_scene(const Path& path) {
    return extension_of(path) == ".tscn" || extension_of(path) == ".scn";
}

bool is_robot_file(const Path& path) {
    const ModelFormat* format = ModelFormat::of(path);
    return format && format->is_robot();
}

}  // namespace hitlab
