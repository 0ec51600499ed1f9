#pragma once

#include "app/document/latest.hpp"
#include "app/tools/player_floor.hpp"
#include "core/ops/level/throw_map.hpp"

namespace hitlab {

/// Finds the throws that end in a goal, in the background, and offers them: from the launcher, or from anywhere.
class LandingView {
public:
    void reset(Context& context);
    /// Call it in each frame. Without a goal in `setup` there is nothing to find.
    void keep_up_to_date(Context& context, const World& world, bool has_ground, const ThrowSetup& setup,
                         const SpreadOptions& errors);

    /// Asks for the best throw, as soon as it is known.
    void want_best() { wanted_ = 0; }
    void want_none() { wanted_.reset(); }
    /// Returns the throw that was asked for or picked, once.
    std::optional<ThrowSetup> take_wanted();
    void throw_from_here() { is_anywhere_ = false; }

    /// Returns the throws on offer, the best first. While the search runs, they are those found so far.
    [[nodiscard]] std::vector<Landing> offers() const;
    void pick(std::size_t offer) { wanted_ = offer; }
    /// Draws the panel's line about the best throw. Returns true if the user has picked it.
    bool summary(const ThrowSetup& current, bool is_chosen);
    /// Draws the choice of where to throw from, and the legend.
    void toolbar(const Context& context);
    void draw(Sketch& sketch, const ThrowSetup& current, double ribbon_width) const;

private:
    /// The changes to the objects, whether there is a ground plane, the throw, its errors, and any floor to throw from.
    using Question = std::tuple<std::uint64_t, bool, ThrowSetup, SpreadOptions, PlayerFloorPtr>;
    struct Answer {
        Landings landings;
        RenderMeshPtr tint;
        /// Why there is no throw.
        std::string fault;
    };

    /// Returns the answer, or the part of it that is known, or null.
    [[nodiscard]] std::shared_ptr<const Answer> shown() const;

    bool is_anywhere_ = false, has_goal_ = false;
    /// The index of the throw that is to become the current one.
    std::optional<std::size_t> wanted_;
    FloorSurvey floor_{"Walking to throw"};
    BackgroundAnswer<Question, Answer> answer_;
    Latest<Answer> so_far_;
};

/// Returns the colour of a throw on offer.
Color offer_color(std::size_t index);
/// Whether a throw on offer is the current one.
bool is_thrown(const Landing& landing, const ThrowSetup& current);
/// Returns a text such as "84% end there", or "Misses by 3 m".
std::string landing_verdict(const Landing& landing);

}  // namespace hitlab
