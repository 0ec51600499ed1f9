#pragma once

#include "core/scene/stage.hpp"

namespace hitlab {

/// A place where a cast's result differs from what the picture suggests.
struct Surprise {
    enum class Cause : std::uint8_t {
        gap,
        air,
        too_short,
        layer_masked,
        back_face,
        no_collider,
        trigger,
        started_inside,
        unlike_unity,
        clipped,
        wedged
    };

    Cause cause = Cause::gap;
    ObjectId object = no_object;
    std::optional<Vec3> seen;  ///< Where the cast meets a visible mesh.
    std::optional<Vec3> hit;   ///< Where it meets the object's collider.
    std::string title;         ///< A summary in a few words.
    std::string explanation;   ///< A sentence or two, with the remedy.
};

/// Repeats a cast against the visible meshes, and explains where its result, `hits`, differs by more than 1% of an
/// object's radius. The nearest difference comes first.
std::vector<Surprise> explain(const Stage& stage, const QueryRequest& request, std::span<const Hit> hits);

/// Explains where a rule in which hitlab differs from Unity decides a query's result, `hits`. See docs/queries.md.
std::vector<Surprise> differences_from_unity(const Stage& stage, const QueryRequest& request,
                                             std::span<const Hit> hits);

/// Returns the stage's colliders, skinning only the characters that the query can reach.
const World& colliders_for(const Stage& stage, const QueryRequest& request);

/// Returns a name such as "Knight: head", or only the object's name if the part that was hit has none.
std::string name_of_hit(const Scene& scene, const Hit& hit);

/// Returns "shin.L (leg)", or just the name if the zone adds nothing to it.
std::string name_with_zone(const Part& part);

}  // namespace hitlab
