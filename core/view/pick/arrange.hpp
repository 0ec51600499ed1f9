#pragma once

#include "core/scene/stage.hpp"
#include "core/view/paint/handles.hpp"

namespace hitlab {

/// Returns the changes that a gizmo drag makes to objects, given their transforms when it began.
ObjectChanges moved_by(const Scene& scene, std::span<const std::pair<ObjectId, Transform>> at_start,
                       const GizmoChange& change);

/// Returns the changes that move objects under a new parent, or to the root for no_object, and keep their world
/// transforms.
Result<ObjectChanges> reparented(const Scene& scene, std::span<const ObjectId> ids, ObjectId parent);

/// Returns the drawn objects whose centres project into the rectangle between two pixels.
std::vector<ObjectId> objects_within(const Stage& stage, const View& view, const Vec2& corner, const Vec2& opposite);

}  // namespace hitlab
