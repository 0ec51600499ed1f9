#pragma once

#include "core/mesh/model.hpp"

namespace hitlab {

/// Returns a unit normal for corner i of triangle t, at index 3 t + i. It uses the model's own normals where there are
/// any, and elsewhere smooths the surface except across sharp edges.
std::vector<glm::vec3> corner_normals(const Model& model);

}  // namespace hitlab
