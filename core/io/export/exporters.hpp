#pragma once

#include "core/io/export/export.hpp"

// The exporters, each defined in the file of its name, and what they share.

namespace hitlab::exporters {

Result<Exported> unity(const ExportJob& job);
Result<Exported> godot(const ExportJob& job);
Result<Exported> unreal(const ExportJob& job);
Result<Exported> gltf(const ExportJob& job);
Result<Exported> mjcf(const ExportJob& job);
Result<Exported> urdf(const ExportJob& job);
Result<Exported> obj(const ExportJob& job);

/// "box_3"
std::string part_name(const Shape& part, std::size_t index);

/// The same parts with nothing that engines choke on: a capsule without length becomes a sphere, and a solid without
/// volume gets a thousandth of its size as its thickness, with a note. With `meshes_too`, so does a flat mesh.
std::vector<Shape> with_volume(std::span<const Shape> parts, bool meshes_too, std::vector<std::string>& notes);

/// Where a primitive stands, with a capsule along `capsule_axis` (1 for Y, 2 for Z). The identity for the rest.
Transform pose_of(const Shape& part, int capsule_axis = 1);

/// For an attribute in double quotes.
std::string xml_text(std::string_view text);
/// "1 2 3"
std::string spaced(const Vec3& v);

}  // namespace hitlab::exporters
