#pragma once

#include "core/io/files.hpp"
#include "core/view/paint/painter.hpp"

namespace hitlab {

/// What the window remembers between runs. Sizes are in points.
struct Settings {
    double left_width = 220;
    double right_width = 310;
    double bottom_height = 140;
    /// The lower panel's height for pages that have charts or long tables.
    double tall_bottom_height = 270;
    double inspector_height = 222;
    /// Whether the inspector's height may adapt to its content and the tool's, in place of `inspector_height`.
    bool panels_by_need = true;
    ColliderStyle colliders = ColliderStyle::shells;
    bool grid = true;
    bool shadows = true;
    bool occlusion = true;
    bool timings = true;
    std::vector<Path> recent_files;
    /// The Godot that the user has located, or empty. --godot and the variable GODOT take precedence.
    Path godot;
    /// The file's comments and unknown fields, which save() writes back. See json_annotations.hpp.
    std::string annotations;

    /// Uses the default for each missing or invalid field. A damaged file gives a warning, and is copied to .bak.
    static Settings load(const Path& file, std::vector<std::string>& warnings);
    [[nodiscard]] Result<> save(const Path& file) const;
    void add_recent(const Path& path);

    bool operator==(const Settings&) const = default;
};

/// Returns hitlab's folder in the user's configuration folder, or an empty path if there is none.
Path configuration_folder();

}  // namespace hitlab
