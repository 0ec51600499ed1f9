#pragma once

#include "core/io/files.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {

inline constexpr std::array<std::string_view, 6> model_extensions{".obj", ".fbx", ".gltf", ".glb", ".stl", ".ply"};

bool is_model_file(const Path& path);

/// Whether a mesh of this name is a collider by Unreal's convention: UCX_, UBX_, USP_ or UCP_.
bool is_collision_name(std::string_view name);

/// Reads a model by its extension. Collision meshes and levels of detail above 0 are left out of its mesh.
/// Errors name the file.
Result<Model> read_model(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr);

/// The same as an asset, named after the file's stem.
Result<AssetPtr> load_asset(const Path& path, const ImportOptions& options = {}, Progress* progress = nullptr);

/// "y", in either case.
Result<UpAxis> parse_up_axis(std::string_view name);
inline char name_of(UpAxis axis) {
    return static_cast<char>('x' + static_cast<int>(axis));
}

}  // namespace hitlab
