#pragma once

#include "core/view/draw/draw_list.hpp"

namespace hitlab {

/// One or more items that are drawn together.
struct DrawCall {
    DrawItem item;
    int merged = 1;
    /// The reason why this call could not be batched with the previous one.
    std::string_view reason;
};

/// A picture's draw calls in order, ready for the renderer.
struct Frame {
    View view;
    std::vector<DrawCall> calls;
    /// The list's instances, followed by copies for the calls that batch items which were not adjacent there.
    std::vector<MeshInstance> instances;
    std::vector<FlatVertex> vertices;
    Sphere shadow_region;
    /// The list's items, in their original order.
    std::vector<DrawItem> items;
    std::vector<BoneRows> bones;
    bool has_occlusion = false;

    /// Whether this frame was made from an equal list.
    [[nodiscard]] bool shows(const DrawList& list) const;
};

/// Orders items by sorting order, then by queue. Within a queue opaque items come first, near to far and grouped by
/// mesh, and then transparent ones, far to near; equals keep their order. Neighbours that agree in all share a call.
Frame sort_and_batch(DrawList list);

/// Selects how much of a frame to show, for stepping through its draw calls.
struct Replay {
    /// The frame stops after this many calls.
    std::optional<std::size_t> calls;
    /// The output of this call is highlighted on top of everything.
    std::optional<std::size_t> highlighted;

    bool operator==(const Replay&) const = default;
};

Frame replayed(Frame frame, const Replay& replay);

/// Returns a description such as "lit, opaque, Z test, Z write".
std::string describe(const DrawState& state);

}  // namespace hitlab
