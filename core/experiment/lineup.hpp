#pragma once

#include "core/experiment/experiment.hpp"

// Scenes of many copies of one thing, which most experiments measure on.

namespace hitlab {

/// A model with one way to make it solid.
struct Specimen {
    std::string name;
    AssetPtr model;
    /// Several become an object each.
    std::vector<ObjectCollider> colliders;

    /// With the model's usual collider of a kind, or with at most `parts` of that kind.
    static Result<Specimen> fitted(std::string name, const Lab& lab, ColliderKind kind, int parts = 0);
    /// With a hull of the model's outermost points, of as many triangles as it can have within a limit: by default
    /// Unity's.
    static Result<Specimen> convex(std::string name, const Lab& lab, std::size_t triangles = 255);
    static Specimen of(std::string name, const AssetPtr& model, Shape shape);
};

/// Adds a copy, scaled so that its longest side is 1 and centred on `position`.
void add_copy(Scene& scene, const Specimen& specimen, const Vec3& position, const Quat& rotation,
              ObjectId parent = no_object);

/// For each specimen a group of copies at `places`, turned at random, each group `gap` further along X.
Scene side_by_side(std::span<const Specimen> specimens, std::span<const Vec3> places, double gap);

/// Along +Z, two apart.
std::vector<Vec3> line_places(int count);
/// Times a RaycastAll down a line of copies of each specimen, on both engines, with whatever `contest` already holds.
Result<> time_lines(const Lab& lab, std::span<const Specimen> specimens, Report& report, Contest contest = {});
/// The lines that it measures.
Scene line_scene(const Lab& lab, std::span<const Specimen> specimens);

}  // namespace hitlab
