#pragma once

#include <optional>

namespace hitlab {

/// How a surface responds to contact. Against a static body the moving body's values hold; those of two moving bodies
/// multiply. A thrown ball combines its own with them as its engine does.
struct SurfaceMaterial {
    static constexpr double default_friction = 0.6;
    static constexpr double default_restitution = 0.2;

    std::optional<double> friction;
    /// The share of the speed along the normal that a bounce keeps.
    std::optional<double> restitution;
    /// As a Godot scene can say: its friction holds even if the other body's is lower, and it takes this much off the
    /// other's restitution.
    bool is_rough = false;
    double absorption = 0;

    [[nodiscard]] bool is_set() const { return friction || restitution; }
    bool operator==(const SurfaceMaterial&) const = default;
};

}  // namespace hitlab
