#pragma once

#include "app/shell/samples.hpp"
#include "app/shell/window.hpp"
#include "core/io/documents/scene_file.hpp"

// Entry points that run the workbench interactively, for a screenshot, or for a benchmark.

namespace hitlab {

struct StartOptions {
    std::vector<Path> targets;
    LoadOptions load;
    Path hit_log;
};

/// Runs the window until the user quits.
Result<> run_workbench(Window& window, const StartOptions& options);

struct ScreenshotOptions {
    /// Whether the picture is of the whole window, and not only the viewport.
    bool with_ui = false;
    /// If set, the view is orthographic, from this side.
    std::optional<Vec3> side;
    /// All above this height is cut away.
    std::optional<double> cut;
    bool x_ray = false, shows_gaps = false;
};

/// It needs no display.
Result<Image> take_screenshot(Scene scene, WindowOptions options, const ScreenshotOptions& shot);

/// The mean cost of a frame.
struct FrameCost {
    double fps = 0;
    std::size_t draw_calls = 0;
    std::size_t triangles = 0;
    double cpu_seconds = 0;
    std::string renderer;
};

/// Draws the whole window without vsync while the camera orbits; offscreen if there is no display.
Result<FrameCost> measure_frames(Scene scene, WindowOptions options, int frames);

}  // namespace hitlab
