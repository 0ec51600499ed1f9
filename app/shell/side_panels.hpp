#pragma once

#include "app/document/settings.hpp"
#include "app/tools/tool.hpp"

namespace hitlab {

/// The column on the right: the tool's panel above the object's. They share its height by what each has to show.
class SidePanels {
public:
    /// `object_panel` returns the height that its content needs, in ImGui's units.
    void draw(Context& context, Tool& tool, Settings& settings, Rect area, const std::function<float()>& object_panel);

private:
    [[nodiscard]] double object_height(const Settings& settings, double total, bool has_selection) const;

    /// The heights that the two panels needed in the last frame, in points.
    double tool_need_ = 0, object_need_ = 0;
    /// The largest height that any tab has needed with this tool, so that switching tabs does not move them.
    double max_object_need_ = 0;
    const Tool* tool_ = nullptr;
};

}  // namespace hitlab
