#pragma once

#include "core/experiment/experiment.hpp"

// Scenes with many copies of one model, which most experiments measure.

namespace hitlab {

/// A model with one choice of collider.
struct ColliderVariant {
    std::string name;
    AssetPtr model;
    /// Each collider after the first becomes a child object.
    std::vector<ObjectCollider> colliders;

    /// Uses the model's default collider of that kind, or fits one with at most `parts` parts.
    static Result<ColliderVariant> fitted(std::string name, const ExperimentSetup& lab, ColliderKind kind,
                                          int parts = 0);
    /// Uses a convex hull of the model's extreme points with at most `triangles` faces, by default Unity's limit.
    static Result<ColliderVariant> convex(std::string name, const ExperimentSetup& lab, std::size_t triangles = 255);
    static ColliderVariant of(std::string name, const AssetPtr& model, Shape shape);
};

/// Adds a copy, scaled so that its longest side is 1 and centred on `position`.
void add_copy(Scene& scene, const ColliderVariant& specimen, const Vec3& position, const Quat& rotation,
              ObjectId parent = no_object);

/// Returns a scene with a group of randomly rotated copies at `places` for each specimen, `gap` apart along X.
Scene side_by_side(std::span<const ColliderVariant> specimens, std::span<const Vec3> places, double gap);

/// Returns positions along +Z, two units apart.
std::vector<Vec3> line_places(int count);
/// Times a RaycastAll down a line of copies of each specimen on both engines, along with the entries of `contest`.
Result<> time_lines(const ExperimentSetup& lab, std::span<const ColliderVariant> specimens, Report& report,
                    Benchmark contest = {});
/// Returns a scene of the lines that time_lines() measures.
Scene line_scene(const ExperimentSetup& lab, std::span<const ColliderVariant> specimens);

}  // namespace hitlab
