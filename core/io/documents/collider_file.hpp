#pragma once

#include "core/collider/collider.hpp"
#include "core/io/files.hpp"
#include "core/io/json.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {

/// The newest version that can be read. A file is written with the oldest that suffices: see version_needed().
inline constexpr int collider_file_version = 2;

/// Reads the `parts` of a collider file or of a scene's object. Errors and warnings are recorded in the document.
ColliderPtr read_parts(const JsonView& parts);
Json parts_json(const Collider& collider);
/// Returns 2 if the collider has a cylinder, which version 1 lacks, and otherwise 1. Scene files follow the same rule.
int version_needed(const Collider& collider);

struct ColliderFile {
    ColliderPtr collider;
    /// The model's import options when the parts were placed, if known.
    std::optional<ImportOptions> import;
    std::vector<std::string> warnings;
    /// The fingerprint of the model that the parts were placed on. Empty if it is not known.
    std::string model_fingerprint;
};

/// `text` must be decoded.
Result<ColliderFile> parse_collider_file(std::string_view text);
/// `more` holds extra members for other programs.
std::string collider_file_text(const Collider& collider, const std::optional<ImportOptions>& import,
                               const Json::Members& more = {});
/// Returns the file of a collider that was made for `model`, with its import options and its fingerprint.
std::string collider_file_text(const Collider& collider, const Asset& model);

/// Returns a hash of a model's triangles as its file has them. It does not depend on the import options, the order of
/// the triangles, or rounding in the last digits. It is empty for an asset that is not a whole file.
std::string model_fingerprint(const Asset& model);
/// Returns whether the file records a fingerprint, and `model` has another.
bool is_for_another_model(const ColliderFile& file, const Asset& model);

/// These read and write the parts without the import options.
Result<ColliderPtr> parse_collider(std::string_view text);
std::string collider_text(const Collider& collider, const Json::Members& more = {});

}  // namespace hitlab
