#pragma once

#include "app/tools/tool.hpp"
#include "core/trajectory/aim.hpp"
#include "core/trajectory/opening.hpp"

namespace hitlab {

/// What a throw is aimed at: a point on a surface, in an opening or anywhere in the air, and the two arcs to it.
class Aiming {
public:
    [[nodiscard]] const std::optional<Vec3>& target() const { return target_; }
    /// The one that the target is in.
    [[nodiscard]] const std::optional<Opening>& opening() const { return opening_; }
    /// Whether a click would aim through an opening.
    [[nodiscard]] bool points_at_opening() const { return hovered_.has_value(); }

    /// Looks for an opening under the mouse. With `is_free` false, the mouse is busy with something else.
    void hover(const Context& context, const ThrowOptions& options, bool is_free);
    /// At that opening, or else at what is under the mouse, in the scene or in `world`. False if nothing is.
    bool click(const Context& context, const World& world, double radius);
    void move_to(const Vec3& point);
    void clear();

    /// Turned toward the target, if there is one in reach.
    [[nodiscard]] ThrowSetup aimed(const World& world, ThrowSetup setup) const;
    /// Finds the arcs that the panel and the picture show.
    void solve(const World& world, const ThrowSetup& setup);

    /// True if the throw should be aimed again.
    bool panel(const Context& context, ThrowSetup& setup);
    void draw(const Scene& scene, Sketch& sketch) const;

private:
    [[nodiscard]] Aim arcs_to_target(const World& world, const ThrowSetup& setup) const;
    [[nodiscard]] std::string verdict(const Scene& scene, std::size_t index) const;

    std::optional<Vec3> target_;
    std::optional<Opening> opening_, hovered_;
    /// The ray and the scene's revision that `hovered_` is for.
    std::optional<std::pair<Ray, std::uint64_t>> hovered_for_;
    bool high_arc_ = false;
    Aim aim_;
};

void draw_opening(Sketch& sketch, const Opening& opening, Color color);

}  // namespace hitlab
