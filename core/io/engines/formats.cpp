// The table of exporters. To add one, give it a folder with a function that writes an ExportScene, and a row here.

#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/mjcf/mjcf.hpp"
#include "core/io/engines/obj/obj.hpp"
#include "core/io/engines/unity/unity.hpp"
#include "core/io/engines/unreal/unreal.hpp"
#include "core/io/engines/urdf/urdf.hpp"
#include "core/io/engines/usd/usd.hpp"

namespace hitlab {

std::span<const ExportFormat> export_formats() {
    using Meshes = ExportFormat::Meshes;
    static constexpr std::array formats{
        ExportFormat{.name = "unity",
                     .title = "Unity",
                     .engine = "Unity",
                     .extension = ".json",
                     .up = UpAxis::y,
                     .write = writers::write_unity,
                     .follows_model_file = true,
                     .has_hierarchy = true,
                     .meshes = Meshes::if_static,
                     .max_hull_vertices = writers::max_unity_hull_vertices,
                     .takes_bones = true,
                     .importer_finds_bones = true,
                     .importer_name = writers::unity_importer_name,
                     .importer_for = unity_importer_for},
        ExportFormat{.name = "godot",
                     .title = "Godot 4",
                     .engine = "Godot",
                     .extension = ".tscn",
                     .up = UpAxis::y,
                     .write = writers::write_godot,
                     .reads_import_file = true,
                     .has_hierarchy = true,
                     .has_cylinders = true,
                     .meshes = Meshes::if_static,
                     .has_nonuniform_scale = false,
                     .takes_bones = true},
        ExportFormat{.name = "unreal",
                     .title = "Unreal (FBX)",
                     .engine = "Unreal",
                     .extension = ".fbx",
                     .up = UpAxis::y,
                     .write = writers::write_unreal,
                     .has_hierarchy = true,
                     .meshes = Meshes::never,
                     .shares_model_scale = true},
        ExportFormat{.name = "gltf",
                     .title = "glTF physics",
                     .engine = "glTF",
                     .extension = ".gltf",
                     .up = UpAxis::y,
                     .write = writers::write_gltf,
                     .has_hierarchy = true,
                     .has_cylinders = true,
                     .takes_bones = true,
                     .default_hitbox_type = std::nullopt},
        ExportFormat{.name = "mjcf",
                     .title = "MuJoCo (MJCF)",
                     .engine = "MuJoCo",
                     .extension = ".xml",
                     .up = UpAxis::z,
                     .write = writers::write_mjcf,
                     .needs_solids = true,
                     .has_optional_visual = true,
                     .has_cylinders = true,
                     .meshes = Meshes::if_convex},
        ExportFormat{.name = "urdf",
                     .title = "ROS (URDF)",
                     .engine = "URDF",
                     .extension = ".urdf",
                     .up = UpAxis::z,
                     .write = writers::write_urdf,
                     .needs_solids = true,
                     .has_cylinders = true},
        ExportFormat{.name = "usd",
                     .title = "OpenUSD",
                     .engine = "OpenUSD",
                     .extension = ".usda",
                     .up = UpAxis::z,
                     .write = writers::write_usd,
                     .needs_solids = true,
                     .has_cylinders = true,
                     .meshes = Meshes::if_static},
        ExportFormat{.name = "obj",
                     .title = "OBJ",
                     .engine = "OBJ",
                     .extension = ".obj",
                     .up = UpAxis::y,
                     .write = writers::write_obj,
                     .has_bodies = false},
    };
    return formats;
}

std::vector<std::string_view> export_format_names() {
    std::vector<std::string_view> names;
    for (const ExportFormat& format : export_formats()) names.push_back(format.name);
    return names;
}

}  // namespace hitlab
