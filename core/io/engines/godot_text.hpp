#pragma once

#include "core/io/engines/common.hpp"

// Values as a Godot scene file spells them.

namespace hitlab::writers {

inline constexpr std::string_view not_in_godot_names = ".:@/\"%";

/// "1, 2, 3"
std::string listed(const Vec3& v);
std::string godot_string(const std::string& text);
/// A whole line.
std::string godot_transform(const Transform& transform);
/// Its class and its properties.
std::pair<std::string, std::string> godot_shape(const Shape& part);

}  // namespace hitlab::writers
