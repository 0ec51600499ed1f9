#pragma once

#include "core/convert/export.hpp"

// What ExportFormat::write points to. Each makes a job fit for its engine, and hands it to that engine's writer.

namespace hitlab::exporters {

Result<Exported> unity(const ExportJob& job);
Result<Exported> godot(const ExportJob& job);
Result<Exported> unreal(const ExportJob& job);
Result<Exported> gltf(const ExportJob& job);
Result<Exported> mjcf(const ExportJob& job);
Result<Exported> urdf(const ExportJob& job);
Result<Exported> obj(const ExportJob& job);

/// The same parts with nothing that engines choke on: a capsule without length becomes a sphere, and a solid without
/// volume gets a thousandth of its size as its thickness, with a note. With `meshes_too`, so does a flat mesh.
std::vector<Shape> with_volume(std::span<const Shape> parts, bool meshes_too, std::vector<std::string>& notes);

}  // namespace hitlab::exporters
