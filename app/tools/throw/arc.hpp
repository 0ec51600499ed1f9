#pragma once

#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// One computed throw, with everything that the window shows of it.
struct Arc {
    ThrowSetup setup;
    Flight flight;
    double seconds = 0;  ///< The time taken to compute the flight.
    /// The same throw with a stride of 1, if its own is larger.
    std::optional<Flight> finest;
    std::vector<Hit> blasted;

    static Result<Arc> compute(const World& world, const ThrowSetup& setup);
    /// A fuse also goes off after the grenade has come to rest.
    [[nodiscard]] bool explodes() const {
        return setup.options.fuse < infinity && flight.ending != Ending::out_of_points;
    }
};

struct ArcStyle {
    RibbonOptions ribbon;
    bool faces_camera = true;
    bool wireframe = false, sample_points = false, sweeps = false;
    /// The texture's scroll offset, in texture lengths.
    double scroll = 0;

    [[nodiscard]] RibbonOptions options_for(const View& view) const;
};

/// Draws an arc's ribbon, contacts and blast.
void draw_arc(Sketch& sketch, const Arc& arc, const ArcStyle& style, Color color);

}  // namespace hitlab
