#pragma once

#include "app/document/latest.hpp"
#include "app/tools/player_floor.hpp"
#include "core/walk/sight.hpp"

namespace hitlab {

/// The Cast tool's two views of a whole level: who is seen and shot from one place, and how exposed each place is.
class SightView {
public:
    enum class Mode : std::uint8_t { sight, exposure };
    Mode mode = Mode::sight;

    void reset(Context& context);
    /// `shots` has the layers and the sides that stop a shot.
    void keep_up_to_date(Context& context, const QueryOptions& shots);
    /// Returns true while the player is being dragged.
    bool input(Context& context);
    [[nodiscard]] std::string hint() const;
    void edit_postures();
    void describe();
    void draw(const Context& context, Sketch& sketch) const;

    [[nodiscard]] bool has_findings() const;
    void list_findings(Context& context);

private:
    /// The floor, the feet of the player who looks, and the options.
    using Question = std::tuple<PlayerFloorPtr, Vec3, SightOptions>;
    struct Sighting {
        PlayerFloorPtr floor;
        SightMap map;
        RenderMeshPtr tint;
    };
    struct Summing {
        PlayerFloorPtr floor;
        Exposure exposure;
        ShareBands bands;
        RenderMeshPtr tint;

        static Summing of(const PlayerFloorPtr& floor, const Exposure& exposure);
    };

    [[nodiscard]] std::shared_ptr<const Summing> summing() const;
    [[nodiscard]] std::optional<std::uint32_t> hovered_spot(const PlayerFloor& floor) const;
    void draw_sight(Sketch& sketch, const Sighting& sighting) const;
    void draw_exposure(Sketch& sketch, const Summing& summed) const;

    SightOptions options_;
    /// Where the player who looks stands, and where the floor is walked from. That is the scene's start, until the
    /// player is put where it does not lead.
    std::optional<Vec3> feet_, start_;
    std::optional<Vec3> hovered_;
    /// The point of the finding that is shown with its shot.
    std::optional<Vec3> selected_;
    PointHandles handles_;
    FloorSurvey floor_{"Walking the floor"};
    BackgroundAnswer<Question, Sighting, WhenOutdated::finish> sighting_;
    BackgroundAnswer<std::pair<PlayerFloorPtr, SightOptions>, Summing> summing_;
    Latest<Summing> summed_so_far_;
};

}  // namespace hitlab
