#pragma once

#include "core/mesh/model.hpp"

namespace hitlab {

/// A unit normal for corner i of triangle t, at 3 t + i. It is the model's own where it has one. Elsewhere the
/// surface is smooth, except across sharp edges.
std::vector<glm::vec3> corner_normals(const Model& model);

}  // namespace hitlab
