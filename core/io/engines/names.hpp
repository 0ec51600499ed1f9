#pragma once

#include <map>
#include <set>

#include "core/io/engines/export_scene.hpp"

// The names of what is written: each once, and each one that its reader takes as text.

namespace hitlab::writers {

/// Valid UTF-8 on one line, with an underscore for each of the `forbidden` ASCII characters.
std::string plain_name(std::string_view name, std::string_view forbidden = {});

/// A name that no importer takes for that of a collider or of a coarse level of detail, and so leaves out.
std::string mesh_name(std::string_view name);

class UniqueNames {
public:
    /// `wanted` the first time; after that with "_2", "_3" and so on. Letter case tells no two apart.
    std::string take(const std::string& wanted);

private:
    /// With the last number that each was given.
    std::map<std::string, int> taken_;
};

/// For each part its own name, or else one such as "box_3". No two are the same.
std::vector<std::string> part_names(const ExportCollider& collider, std::string_view forbidden = {});

/// Collects the files that go beside an output, and are named after it.
class SideFiles {
public:
    SideFiles(const ExportScene& scene, Exported& exported) : scene_(scene), exported_(exported) {}

    /// Returns the name of the file.
    std::string add(std::string_view name, std::string_view extension, std::string bytes);
    /// The same, and only once for each image.
    std::string add_texture(const ImagePtr& image);

private:
    [[nodiscard]] std::string file_name(std::string_view name, std::string_view extension) const;

    const ExportScene& scene_;
    Exported& exported_;
    UniqueNames names_;
    std::map<ImagePtr, std::string> textures_;
    std::set<std::string> texture_names_;
};

}  // namespace hitlab::writers
