#pragma once

#include "core/asset/tree.hpp"
#include "core/io/files.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {

/// The extensions of all model formats, in lower case and with their dots.
extern const std::span<const std::string_view> model_file_extensions;

bool is_model_file(const Path& path);
/// Whether the file's format has nodes with transforms, as glTF, FBX, DAE and URDF do.
bool is_tree_file(const Path& path);
bool is_robot_file(const Path& path);
bool is_godot_scene(const Path& path);

// These read a file by its extension. Errors name the file.

/// Returns all that the file holds. The groups of an OBJ, and the solids of an STL, become nodes.
Result<AssetTree> read_tree(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr,
                            Textures textures = Textures::on_demand);

/// Returns the file as one rigid model in the rest pose, without collision meshes and detail levels above 0.
Result<Model> read_model(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr,
                         Textures textures = Textures::loaded);

/// Returns that model as an asset, named after the file's stem. It has the file's own colliders, and a rig if the
/// file has a skin or clips.
Result<AssetPtr> load_asset(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr,
                            Textures textures = Textures::loaded);

/// Returns the file with an asset for each mesh, so that a scene can make an object of each node.
Result<SplitModelPtr> load_split_model(const Path& path, const ImportOptions& options = {},
                                       Progress* progress = nullptr, Textures textures = Textures::on_demand);

/// Returns either a level as a split model, in which each animated figure is one node, or a character as one asset.
/// The other is null.
Result<std::pair<SplitModelPtr, AssetPtr>> load_level_or_character(const Path& path, const ImportOptions& options,
                                                                   Progress* progress, Textures textures);

/// Parses "x", "y" or "z", in either case.
Result<UpAxis> parse_up_axis(std::string_view name);
inline char name_of(UpAxis axis) {
    return static_cast<char>('x' + static_cast<int>(axis));
}

}  // namespace hitlab
