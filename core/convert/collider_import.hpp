#pragma once

#include "core/collider/collider.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/mesh/convex_hull.hpp"

// Imports colliders that were made by hitlab or by other tools.

namespace hitlab {

/// Returns the colliders that a model's file spells out, without any of its drawn mesh. Fails if there are none.
Result<ColliderPtr> own_parts(const Asset& model);

/// Reads a collider file, a model's own colliders, or a convex decomposition with a group for each hull, as CoACD and
/// V-HACD write. Any other model is refused. Errors and warnings name the file.
///
/// The result matches a model that is read with `import`. A collider file that records other options is transformed.
Result<ColliderFile> open_collider_for(const Path& path, const ImportOptions& import);

/// Reads a collider whose model has not been read yet. What `asked` leaves at its default is taken from the collider
/// file. The result's `import` is always set: read the model with it.
Result<ColliderFile> open_collider(const Path& path, const ImportOptions& asked = {});

/// Calls open_collider(), and returns only the collider.
Result<ColliderPtr> load_collider(const Path& path, const ImportOptions& import = {});

}  // namespace hitlab
