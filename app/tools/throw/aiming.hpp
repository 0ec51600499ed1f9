#pragma once

#include "app/tools/throw/landing_view.hpp"
#include "core/trajectory/aim.hpp"
#include "core/trajectory/opening.hpp"

namespace hitlab {

/// A throw's target, which may be on a surface, in an opening or in the air, and the arcs to it: the low and the high
/// one through it, and on a floor, those that end there after their bounces.
class Aiming {
public:
    /// A player's errors, and how near to the target a throw must end.
    SpreadOptions errors;
    double within = 1;

    [[nodiscard]] const std::optional<Vec3>& target() const { return target_; }
    /// Returns the opening that contains the target, if any.
    [[nodiscard]] const std::optional<Opening>& opening() const { return opening_; }
    /// Returns whether a click would aim through an opening.
    [[nodiscard]] bool points_at_opening() const { return hovered_.has_value(); }

    /// Looks for an opening under the mouse. `is_free` is false while the mouse is busy with something else.
    void hover(const Context& context, const ThrowOptions& options, bool is_free);
    /// Aims at the hovered opening, or else at the surface or collider under the mouse. Returns false if there is none.
    bool click(const Context& context, const World& world, const ThrowOptions& options);
    void move_to(const Vec3& point);
    void clear();
    void reset(Context& context);

    /// Returns `setup` aimed at the target, or unchanged if no target is in range. A throw that is to end there takes a
    /// search, and comes later, from found().
    ThrowSetup aimed(const World& world, ThrowSetup setup);
    /// Call it in each frame. Returns a throw that ends at the target, once, after aimed() has asked for one.
    std::optional<ThrowSetup> found(Context& context, const World& world, bool has_ground, ThrowSetup setup);
    /// Computes the arcs that the panel and the viewport show.
    void solve(const World& world, const ThrowSetup& setup);

    /// Returns true if the throw should be aimed again.
    bool panel(const Context& context, ThrowSetup& setup);
    /// Returns whether the throw is aimed by where it ends.
    [[nodiscard]] bool is_by_end() const { return target_ && chosen_ == ArcKind::landing; }
    [[nodiscard]] LandingView& landings() { return landings_; }
    void draw(const Scene& scene, Sketch& sketch, const ThrowSetup& current, double ribbon_width) const;

private:
    enum class ArcKind : std::uint8_t { low, high, landing };

    /// Returns where a throw is to end, unless the target is no place to end at.
    [[nodiscard]] std::optional<Sphere> goal(const ThrowSetup& setup) const;
    [[nodiscard]] Aim arcs_to_target(const World& world, const ThrowSetup& setup) const;
    [[nodiscard]] std::string verdict(const Scene& scene, std::size_t index) const;

    std::optional<Vec3> target_;
    std::optional<Opening> opening_, hovered_;
    /// The ray and the scene revision that `hovered_` was computed for.
    std::optional<std::pair<Ray, std::uint64_t>> hovered_for_;
    bool is_on_floor_ = false;
    ArcKind chosen_ = ArcKind::low;
    Aim aim_;
    LandingView landings_;
};

void draw_opening(Sketch& sketch, const Opening& opening, Color color);

}  // namespace hitlab
