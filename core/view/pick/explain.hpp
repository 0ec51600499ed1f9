#pragma once

#include "core/scene/stage.hpp"

namespace hitlab {

/// A place where a cast's answer is not what the picture suggests.
struct Surprise {
    enum class Cause : std::uint8_t {
        gap,
        air,
        too_short,
        layer_masked,
        back_face,
        no_collider,
        started_inside,
        unlike_unity,
        clipped,
        wedged
    };

    Cause cause = Cause::gap;
    ObjectId object = no_object;
    std::optional<Vec3> seen;  ///< Where the cast meets a visible mesh.
    std::optional<Vec3> hit;   ///< Where it meets the object's collider.
    std::string title;         ///< A few words.
    std::string explanation;   ///< A sentence or two, with the remedy.
};

/// Repeats a cast against the visible meshes, and explains where `hits`, its answer, differs by more than 1% of an
/// object's radius. The nearest surprise comes first.
std::vector<Surprise> explain(const Stage& stage, const QueryRequest& request, std::span<const Hit> hits);

/// Where one of the rules in which we differ from Unity decides `hits`, the answer to a query. See docs/queries.md.
std::vector<Surprise> differences_from_unity(const Stage& stage, const QueryRequest& request,
                                             std::span<const Hit> hits);

/// The stage's colliders, for which no character is skinned that the query cannot reach.
const World& colliders_for(const Stage& stage, const QueryRequest& request);

/// "Knight: head", or only the object's name if the part that was hit has none.
std::string name_of_hit(const Scene& scene, const Hit& hit);

}  // namespace hitlab
