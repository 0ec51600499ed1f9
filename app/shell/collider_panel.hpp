#pragma once

#include "app/tools/tool.hpp"

namespace hitlab {

/// Swaps the colliders of objects, and chooses how colliders are drawn.
class ColliderPanel {
public:
    void draw(Context& context, ColliderStyle& style);

private:
    enum class Scope : std::uint8_t { selection, subtree, everything };
    Scope scope_ = Scope::selection;
};

}  // namespace hitlab
