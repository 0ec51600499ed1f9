#pragma once

#include "core/collider/collider.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/mesh/convex_hull.hpp"

// The way back in, for colliders that were made elsewhere.

namespace hitlab {

/// The shapes that a model's UCX_, UBX_, USP_ and UCP_ meshes stand for.
Result<std::vector<Shape>> embedded_shapes(const Model& model);

/// A collider file; a model with collision meshes; or a model whose groups are convex pieces, as CoACD and V-HACD
/// write them. A group that is not convex stays a mesh. Errors and warnings name the file.
///
/// The result lies on a model that is read with `import`: a collider file that records another is moved to match.
Result<ColliderFile> open_collider_for(const Path& path, const ImportOptions& import);

/// The same, where the model is yet to be read, as for a command. What `asked` leaves at its default is taken from the
/// file. The result's `import` is always set: read the model with it.
Result<ColliderFile> open_collider(const Path& path, const ImportOptions& asked = {});

/// The collider of open_collider().
Result<ColliderPtr> load_collider(const Path& path, const ImportOptions& import = {});

}  // namespace hitlab
