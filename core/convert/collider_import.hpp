#pragma once

#include "core/collider/collider.hpp"
#include "core/io/models/model_file.hpp"
#include "core/mesh/convex_hull.hpp"

// The way back in, for colliders that were made elsewhere.

namespace hitlab {

/// The shapes that a model's UCX_, UBX_, USP_ and UCP_ meshes stand for.
Result<std::vector<Shape>> embedded_shapes(const Model& model);

/// A collider file; a model with collision meshes; or a model whose groups are convex pieces, as CoACD and V-HACD
/// write them. A group that is not convex stays a mesh. `import` applies to a model file. Errors name the file.
Result<ColliderPtr> load_collider(const Path& path, const ImportOptions& import = {});

}  // namespace hitlab
