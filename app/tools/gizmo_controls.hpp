#pragma once

#include "app/tools/tool.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {

/// A gizmo with the keys and the row of buttons that choose its mode.
struct GizmoControls {
    Gizmo gizmo;
    GizmoMode mode = GizmoMode::move;

    void take_keys(const Context& context) {
        for (const auto& [key, key_mode] :
             {std::pair('w', GizmoMode::move), {'e', GizmoMode::rotate}, {'r', GizmoMode::scale}}) {
            if (context.pressed({key}) && !gizmo.is_held()) mode = key_mode;
        }
    }
    void buttons(const char* third = "Scale") { ui::choice(mode, {{"Move", "W"}, {"Rotate", "E"}, {third, "R"}}); }
};

}  // namespace hitlab
