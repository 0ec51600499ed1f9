#pragma once

#include "core/io/files.hpp"
#include "core/view/paint/painter.hpp"

namespace hitlab {

/// What the window remembers between runs. Sizes are in points.
struct Settings {
    double left_width = 220;
    double right_width = 310;
    double bottom_height = 140;
    /// For the pages of the lower panel that have charts or long tables.
    double tall_bottom_height = 270;
    double inspector_height = 222;
    /// Whether the lower panel on the right may be taller or shorter than that, as its content and the tool's ask.
    bool panels_by_need = true;
    ColliderStyle colliders = ColliderStyle::shells;
    bool grid = true;
    bool shadows = true;
    bool timings = true;
    std::vector<Path> recent_files;
    /// Those of another version, as a JSON object, to be written back.
    std::string unknown_fields;

    /// The defaults stand in for whatever is missing or damaged. A damaged file gets a warning and a copy as .bak.
    static Settings load(const Path& file, std::vector<std::string>& warnings);
    [[nodiscard]] Result<> save(const Path& file) const;
    void add_recent(const Path& path);

    bool operator==(const Settings&) const = default;
};

/// hitlab's folder in the user's configuration folder; empty if the system names none.
Path configuration_folder();

}  // namespace hitlab
