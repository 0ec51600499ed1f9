#pragma once

#include "core/collider/collider.hpp"
#include "core/io/files.hpp"
#include "core/io/json.hpp"

namespace hitlab {

inline constexpr int collider_file_version = 1;

/// The `parts` of a collider file, or of an object in a scene file. Errors are left in the document.
std::vector<Shape> read_parts(const JsonView& parts);
Json parts_json(std::span<const Shape> parts);

/// From decoded text.
Result<ColliderPtr> parse_collider(std::string_view text);
/// `more` are further members, for other programs to read.
std::string collider_text(const Collider& collider, const Json::Members& more = {});

}  // namespace hitlab
