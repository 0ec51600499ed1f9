#pragma once

#include "core/asset/tree.hpp"
#include "core/io/files.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {

inline constexpr std::array<std::string_view, 8> model_file_extensions{".obj", ".fbx", ".gltf", ".glb",
                                                                       ".dae", ".stl", ".ply",  ".urdf"};

bool is_model_file(const Path& path);
/// Whether its format has nodes with transforms, as glTF, FBX, DAE and URDF have.
bool is_tree_file(const Path& path);
bool is_robot_file(const Path& path);

/// Whether a mesh of this name is a collider by Unreal's convention: UCX_, UBX_, USP_ or UCP_.
bool is_collision_name(std::string_view name);

// These read a file by its extension. Errors name the file.

/// All that the file holds. The groups of an OBJ, and the solids of an STL, become nodes.
Result<AssetTree> read_tree(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr,
                            Textures textures = Textures::on_demand);

/// As one rigid model, at rest. Collision meshes and levels of detail above 0 are left out of its mesh.
Result<Model> read_model(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr,
                         Textures textures = Textures::loaded);

/// That as an asset, named after the file's stem. It has a rig if the file has a skin or clips.
Result<AssetPtr> load_asset(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr,
                            Textures textures = Textures::loaded);

/// With an asset for each of its meshes, for a scene to make an object of each node.
Result<SplitModelPtr> load_split_model(const Path& path, const ImportOptions& options = {},
                                       Progress* progress = nullptr, Textures textures = Textures::on_demand);

/// A level split, and a character as one asset, whose clips can then play. The other of the two is null.
Result<std::pair<SplitModelPtr, AssetPtr>> load_level_or_character(const Path& path, const ImportOptions& options,
                                                                   Progress* progress, Textures textures);

/// "y", in either case.
Result<UpAxis> parse_up_axis(std::string_view name);
inline char name_of(UpAxis axis) {
    return static_cast<char>('x' + static_cast<int>(axis));
}

}  // namespace hitlab
