#pragma once

#include <map>
#include <set>

#include "core/io/engines/export_scene.hpp"

// Makes names unique, and safe for the format that they are written to.

namespace hitlab::writers {

/// Replaces control characters by spaces, and each of the `forbidden` ASCII characters by an underscore.
std::string plain_name(std::string_view name, std::string_view forbidden = {});

/// Returns as many whole characters as fit into `max_bytes`.
std::string_view truncated(std::string_view name, std::size_t max_bytes);

/// Changes a name so that no importer mistakes its mesh for a collider or a coarse LOD, and leaves it out.
std::string mesh_name(std::string_view name);

class UniqueNames {
public:
    /// Returns `wanted` the first time, and then appends "_2", "_3" and so on. Names are compared ignoring case.
    std::string take(const std::string& wanted);

private:
    /// Maps each name to the last number that was appended to it.
    std::map<std::string, int> taken_;
};

/// Returns a name such as "box_3".
std::string default_part_name(const Shape& part, std::size_t index);
/// Returns a unique name for each part: its own, or else the default.
std::vector<std::string> part_names(const ExportCollider& collider, std::string_view forbidden = {});

/// Collects the files that are written beside an output and named after it.
class SideFiles {
public:
    /// With a `texture_stem`, textures are named after that instead, so that the outputs in a folder share them.
    SideFiles(const ExportScene& scene, Exported& exported, std::string texture_stem = {})
        : scene_(scene), exported_(exported), texture_stem_(std::move(texture_stem)) {}

    /// Adds a file, and returns its name.
    std::string add(std::string_view name, std::string_view extension, std::string bytes);
    /// Adds an image as a PNG, unless it was added before, and returns its name.
    std::string add_texture(const ImagePtr& image);

private:
    [[nodiscard]] std::string file_name(std::string_view name, std::string_view extension) const;

    const ExportScene& scene_;
    Exported& exported_;
    std::string texture_stem_;
    UniqueNames names_;
    std::map<ImagePtr, std::string> textures_;
    std::set<std::string> texture_names_;
};

}  // namespace hitlab::writers
