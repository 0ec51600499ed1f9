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

    [[nodiscard]] bool is_set() const { return friction || restitution; }
    bool operator==(const SurfaceMaterial&) const = default;
};

}  // namespace hitlab
