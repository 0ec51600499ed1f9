#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/collider/surface_material.hpp"

namespace hitlab {

enum class BodyType : std::uint8_t {
    fixed,    ///< A static body.
    moving,   ///< A dynamic rigid body.
    trigger,  ///< Reports what overlaps it, and stops nothing.
};

/// The names that options use, in the order of BodyType.
inline constexpr std::array<std::string_view, 3> body_type_names{"static", "moving", "trigger"};

/// A rigid body, as a file's node, a scene's object and an export describe it. A member without a value takes the
/// default of whoever simulates the body.
struct BodyDef {
    static constexpr double default_mass = 1;        ///< In kilograms, for a scene's object.
    static constexpr double default_density = 1000;  ///< That of water, for a collider that is exported alone.

    /// Without one, hitlab simulates floors and levels as static and the rest as moving. Exports take it for static.
    std::optional<BodyType> type;
    /// In kilograms. It takes precedence over the density.
    std::optional<double> mass;
    /// In kilograms per cubic metre.
    std::optional<double> density;
    SurfaceMaterial material;

    /// Returns this body with every member that `overrides` sets replaced. Mass and density are replaced together.
    [[nodiscard]] BodyDef with(const BodyDef& overrides) const {
        const auto either = [](const auto& first, const auto& second) { return first ? first : second; };
        const BodyDef& weight = overrides.mass || overrides.density ? overrides : *this;
        return {either(overrides.type, type),
                weight.mass,
                weight.density,
                {either(overrides.material.friction, material.friction),
                 either(overrides.material.restitution, material.restitution), material.is_rough, material.absorption}};
    }

    bool operator==(const BodyDef&) const = default;
};

}  // namespace hitlab
