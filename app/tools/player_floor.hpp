#pragma once

#include "app/document/background_answer.hpp"
#include "app/tools/tool.hpp"
#include "core/view/paint/floor_tint.hpp"

// What the tools that ask about a whole level share: the floor that the scene's player reaches, and its tints.

namespace hitlab {

/// It is of the whole level, whatever the view has isolated.
struct PlayerFloor {
    World colliders, surfaces;
    StandingRoom room;
    FloorSheet sheet;
};
using PlayerFloorPtr = std::shared_ptr<const PlayerFloor>;

/// Keeps the floor up to date with the scene, in the background.
class FloorSurvey {
public:
    /// `label` names the job.
    explicit FloorSurvey(const char* label) : label_(label) {}

    /// Call it in each frame. Without a `start` it takes the main floor. The first floor that is found
    /// is brought into view.
    void keep_up_to_date(Context& context, const std::optional<Vec3>& start);
    void reset(Context& context);

    /// Returns null until the floor of the scene as it is now is known.
    [[nodiscard]] PlayerFloorPtr current() const { return answer_.current() ? answer_.current()->floor : nullptr; }
    /// Returns why there is no floor or only a part of it, as a sentence, or an empty string.
    [[nodiscard]] std::string doubt() const { return answer_.current() ? answer_.current()->doubt : ""; }

private:
    struct Answer {
        PlayerFloorPtr floor;
        std::string doubt;
    };

    const char* label_;
    bool has_been_shown_ = false;
    BackgroundAnswer<std::pair<std::uint64_t, WalkSetup>, Answer> answer_;
};

/// Returns whether the scene has a start, or room to walk some steps both ways.
bool is_a_level(const Context& context);

/// Five bands of colour for shares, from a little above 0 to `top` and more. Brightness rises with the share.
struct ShareBands {
    double top = 1;

    [[nodiscard]] Color color_of(double share) const;
    /// Draws the bands with their lower bounds, in one line.
    void legend() const;
};

}  // namespace hitlab
