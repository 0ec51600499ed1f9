#pragma once

#include "core/view/draw/draw_list.hpp"

namespace hitlab {

/// One or more items that are drawn together.
struct DrawCall {
    DrawItem item;
    int merged = 1;
    /// Why it could not join the call before it.
    std::string_view reason;
};

/// A picture's draw calls in order, ready for the renderer.
struct Frame {
    View view;
    std::vector<DrawCall> calls;
    /// The list's, and after them copies for the calls that join items which were not neighbours there.
    std::vector<MeshInstance> instances;
    std::vector<FlatVertex> vertices;
    Sphere shadow_region;
    /// The list's, as they came.
    std::vector<DrawItem> items;
    std::vector<BoneRows> bones;

    /// Whether it was made from an equal list.
    [[nodiscard]] bool shows(const DrawList& list) const;
};

/// Orders items by sorting order, then by queue. Within a queue opaque items come first, near to far and grouped by
/// mesh, and then transparent ones, far to near; equals keep their order. Neighbours that agree in all share a call.
Frame sort_and_batch(DrawList list);

}  // namespace hitlab
