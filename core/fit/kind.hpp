#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/result.hpp"

namespace hitlab {

enum class ColliderKind : std::uint8_t {
    none,
    sphere,
    capsule,
    box,
    hull,
    mesh,
    primitives,
    boxes,
    capsules,
    spheres,
    hulls,
    simplified
};

/// The names that files and options use, in the order of ColliderKind.
inline constexpr std::array<std::string_view, 12> collider_kind_names{
    "none",       "sphere", "capsule",  "box",     "hull",  "mesh",
    "primitives", "boxes",  "capsules", "spheres", "hulls", "simplified"};

inline std::string_view name_of(ColliderKind kind) {
    return collider_kind_names[static_cast<std::size_t>(kind)];
}

/// Returns whether fitting this kind takes a search, which lasts about a second.
inline bool is_searched(ColliderKind kind) {
    return kind >= ColliderKind::primitives;
}

/// Parses a kind's name, ignoring case. The error lists the kinds.
Result<ColliderKind> parse_collider_kind(std::string_view name);

}  // namespace hitlab
