#pragma once

#include "core/mesh/model.hpp"

// The part of a model that is there to be touched.

namespace hitlab {

/// Returns whether a material of the model has a texture whose alpha counts.
bool has_cut_outs(const Model& model);

/// Returns the names of the model's nodes, groups and materials, each once.
std::vector<std::string> part_names_of(const Model& model);

/// Returns a model's triangles without those of the nodes, groups and materials that match one of `left_out`. A node
/// takes all below it along. With `cuts_out`, the triangles are also trimmed to where their textures are not
/// transparent.
Mesh solid_surface_of(const Model& model, std::span<const std::string> left_out, bool cuts_out);

}  // namespace hitlab
