#pragma once

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

/// A closed mesh with this many vertices has 254 triangles, and Unity's limit is 255.
inline constexpr int max_unity_hull_vertices = 129;
inline constexpr std::string_view unity_importer_name = "HitlabColliders.cs";

Result<std::string> write_unity(const ExportScene& scene, Exported& exported);

}  // namespace hitlab::writers
