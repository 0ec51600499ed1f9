#pragma once

#include "core/walk/check.hpp"

// Each kind of fault is first sighted many times over, from single places. check.cpp then makes one finding of each
// group of sightings.

namespace hitlab {

struct Sighting {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};
    double size = 0;
    std::array<ObjectId, 2> objects{no_object, no_object};
    Vec3 seen_from{0};
    /// Where a passage comes out, so that the sightings from its two sides join. Otherwise the point again.
    Vec3 far_end = point;
    Vec3 through{0};
    bool looks_passable = false;
    /// The convex part of the first object's collider that is at fault. All sightings of one are one fault.
    std::optional<std::uint32_t> part;
};

/// All that a search for sightings reads.
struct Survey {
    const CharacterController& walker;
    const World& surfaces;
    const Reach& reach;

    [[nodiscard]] const PlayerCapsule& player() const { return walker.player(); }
    /// The same player, if it went by what it sees.
    [[nodiscard]] CharacterController believer() const {
        PlayerCapsule same = player();
        same.layers = all_layers;
        return {surfaces, same};
    }
    [[nodiscard]] std::optional<Hit> collider_along(const Ray& ray) const {
        return raycast(walker.world(), ray, {player().layers, true});
    }
};

using Sightings = std::vector<Sighting>;

/// `is_at_edge` widens the search by the floor that lies beside the player.
void sight_floor_cracks(const Survey& survey, const Stance& place, bool is_at_edge, Sightings& found);
void sight_wall_cracks(const Survey& survey, const Reach::Stop& stop, Sightings& found);

/// Where the player is wedged between two walls if it presses on, and the way between them.
std::optional<Reach::Stop> wedge_beyond(const Survey& survey, const Reach::Stop& stop);
void sight_narrow(const Survey& survey, const Reach::Stop& wedge, Sightings& found);
void sight_fall(const Survey& survey, const Reach::Stop& stop, Sightings& found);
/// Of the edge that these points lie along.
double length_of_edge(const Survey& survey, std::span<const Vec3> spots);

void sight_ghosts(const Survey& survey, const Stance& place, Sightings& found);
/// Invisible walls and snags.
void sight_unseen(const Survey& survey, const Reach::Stop& stop, Sightings& found);

}  // namespace hitlab
