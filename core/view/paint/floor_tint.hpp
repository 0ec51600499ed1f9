#pragma once

#include "core/view/paint/sketch.hpp"
#include "core/walk/standing_room.hpp"

namespace hitlab {

/// A sheet just above the floor that a player can reach, on which each spot can have its own colour.
class FloorSheet {
public:
    explicit FloorSheet(const StandingRoom& room);

    /// Leaves out the spots whose colour is transparent. Returns null if that is all of them.
    [[nodiscard]] RenderMeshPtr tinted(const std::function<Color(std::uint32_t spot)>& color_of) const;

private:
    Sphere bounds_;
    /// The spots that have ground under their middle, and four corners for each, relative to the bounds.
    std::vector<std::uint32_t> spots_;
    std::vector<glm::vec3> corners_;
};

/// Draws a translucent sheet, unless it is null.
void draw_floor_tint(Sketch& sketch, const RenderMeshPtr& sheet, Color color);

}  // namespace hitlab
