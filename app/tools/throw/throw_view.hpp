#pragma once

#include "app/tools/throw/aiming.hpp"
#include "app/tools/tool.hpp"
#include "core/trajectory/aim.hpp"
#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"
#include "core/view/paint/sketch.hpp"

// What the Throw tool draws: arcs, the ground, and the spread of imperfect throws.

namespace hitlab {

/// One computed throw, with everything that the window shows of it.
struct Arc {
    ThrowSetup setup;
    Flight flight;
    double seconds = 0;  ///< The time taken to compute the flight.
    /// The same throw with a stride of 1, if its own is larger.
    std::optional<Flight> finest;
    std::vector<Hit> blasted;
    /// For a pinned throw that has a goal: whether it still ends there.
    std::optional<Landing> check;

    static Result<Arc> compute(const World& world, const ThrowSetup& setup);
    /// A fuse also goes off after the grenade has come to rest.
    [[nodiscard]] bool explodes() const {
        return setup.options.fuse < infinity && flight.ending != Ending::out_of_points;
    }
};

struct ArcStyle {
    RibbonOptions ribbon;
    /// Its least width on screen.
    double min_points = 9;
    bool faces_camera = true;
    bool wireframe = false, sample_points = false, sweeps = false;
    /// The texture's scroll offset, in texture lengths.
    double scroll = 0;

    [[nodiscard]] RibbonOptions options_for(const View& view) const;
};

void draw_ribbon(Sketch& sketch, const Flight& flight, const ArcStyle& style, Color color);
/// Draws an arc's ribbon, contacts and blast.
void draw_arc(Sketch& sketch, const Arc& arc, const ArcStyle& style, Color color);

/// The world that throws collide with: the scene's colliders, plus an optional ground plane that is not in the scene.
class GroundPlane {
public:
    bool is_on = false;

    /// Turns the plane on for a single model or an empty scene, and off otherwise.
    void reset(const Scene& scene);
    /// Call this before world() whenever the scene or the throw's layers may have changed.
    void update(const Context& context, LayerMask layers);
    [[nodiscard]] const World& world(const Context& context) const {
        return grounded_ ? *grounded_ : context.stage().colliders();
    }
    void draw(Sketch& sketch) const;

private:
    std::optional<World> grounded_;
    /// The scene revision and the layers that `grounded_` was built for.
    std::pair<std::uint64_t, LayerMask> made_for_;
    double height_ = 0;
};

/// Shows a Monte Carlo spread of throws with random errors: where they end, and how many pass through an opening.
class SpreadView {
public:
    /// Discards the results. Call this when the throw or the scene has changed.
    void clear(Context& context);
    void panel(Context& context, const World& world, const Arc& arc, Aiming& aiming);
    void draw(Sketch& sketch, const Aiming& aiming) const;

private:
    void describe(double within) const;

    /// Where the throws should end.
    Vec3 goal_{0};
    Spread spread_;
};

}  // namespace hitlab
