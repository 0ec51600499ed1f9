#pragma once

#include "core/collider/collider.hpp"
#include "core/io/files.hpp"
#include "core/io/json.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {

/// The newest that can be read. A file is written with the oldest that holds it: see version_needed().
inline constexpr int collider_file_version = 2;

/// The `parts` of a collider file, or of an object in a scene file, with their names and bones. Errors and warnings are
/// left in the document.
ColliderPtr read_parts(const JsonView& parts);
Json parts_json(const Collider& collider);
/// 2 if it has a cylinder, which version 1 does not know; else 1. Scene files count the same way.
int version_needed(const Collider& collider);

struct ColliderFile {
    ColliderPtr collider;
    /// How the model was read when the parts were placed on it, if that is known.
    std::optional<ImportOptions> import;
    std::vector<std::string> warnings;
};

/// From decoded text.
Result<ColliderFile> parse_collider_file(std::string_view text);
/// `more` are further members, for other programs to read.
std::string collider_file_text(const Collider& collider, const std::optional<ImportOptions>& import,
                               const Json::Members& more = {});

/// The same for the parts alone.
Result<ColliderPtr> parse_collider(std::string_view text);
std::string collider_text(const Collider& collider, const Json::Members& more = {});

}  // namespace hitlab
