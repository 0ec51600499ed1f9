#pragma once

#include "core/io/models/urdf/fields.hpp"
#include "core/io/models/urdf/urdf_file.hpp"

namespace hitlab::urdf {

/// Adds visuals, materials and collision geometry to a robot's links. `elements` holds the <link> of each.
Result<> read_geometry(const Fields& fields, std::span<const pugi::xml_node> elements, const PackageFolders& packages,
                       Progress* progress, Robot& robot);

}  // namespace hitlab::urdf
