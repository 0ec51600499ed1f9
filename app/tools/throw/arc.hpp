#pragma once

#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// One throw, with all that is shown of it.
struct Arc {
    ThrowSetup setup;
    Flight flight;
    double seconds = 0;  ///< That computing it takes.
    /// The same throw with a stride of 1, if its own is larger.
    std::optional<Flight> finest;
    std::vector<Hit> blasted;

    static Result<Arc> compute(const World& world, const ThrowSetup& setup);
    /// A fuse goes off also after the grenade has come to rest.
    [[nodiscard]] bool explodes() const {
        return setup.options.fuse < infinity && flight.ending != Ending::out_of_points;
    }
};

struct ArcStyle {
    RibbonOptions ribbon;
    bool faces_camera = true;
    bool wireframe = false, sample_points = false, sweeps = false;
    /// How far the texture has scrolled, in its own lengths.
    double scroll = 0;

    [[nodiscard]] RibbonOptions options_for(const View& view) const;
};

/// Its ribbon, its contacts and its blast.
void draw_arc(Sketch& sketch, const Arc& arc, const ArcStyle& style, Color color);

}  // namespace hitlab
