#pragma once

#include "core/io/models/urdf/fields.hpp"
#include "core/io/models/urdf/urdf_file.hpp"

namespace hitlab::urdf {

/// Gives a robot whose links are in place their visuals, materials and collision geometry. `elements` has the <link> of
/// each.
Result<> read_geometry(const Fields& fields, std::span<const pugi::xml_node> elements, const PackageFolders& packages,
                       Progress* progress, Robot& robot);

}  // namespace hitlab::urdf
