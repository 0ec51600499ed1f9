#pragma once

#include "core/scene/stage.hpp"
#include "core/view/paint/handles.hpp"

namespace hitlab {

/// The changes that a gizmo's drag makes to objects, which had the given transforms when it began.
ObjectChanges moved_by(const Scene& scene, std::span<const std::pair<ObjectId, Transform>> at_start,
                       const GizmoChange& change);

/// The changes that put objects under a new parent, or at the top for no_object, and leave them where they stand.
Result<ObjectChanges> reparented(const Scene& scene, std::span<const ObjectId> ids, ObjectId parent);

/// The drawn objects whose centres lie in the rectangle between two pixels.
std::vector<ObjectId> objects_within(const Stage& stage, const View& view, const Vec2& corner, const Vec2& opposite);

}  // namespace hitlab
