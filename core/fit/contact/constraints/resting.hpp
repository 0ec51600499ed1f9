#pragma once

#include "core/fit/contact/constraints/constraint.hpp"
#include "core/fit/contact/constraints/overhead.hpp"

// How a model rests on the floor, and what can rest on it. The tolerances are shares of the model's diagonal.

namespace hitlab::contact {

/// How far a collider's lowest level may be from its model's.
inline constexpr double lowest_level_tolerance = 0.002;
/// How far a collider's top may be from its model's.
inline constexpr double top_tolerance = 0.005;

/// "Stands": the collider's support polygon surrounds the centre as the model's does.
class Stance : public Constraint {
public:
    /// `can_stand` is false for a model that is afloat, or is a floor itself.
    Stance(const Mesh& model, bool can_stand);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    [[nodiscard]] bool applies() const { return !feet_.empty(); }
    /// Returns a few corners of the support polygon that keep nearly all of its margin, or none if this does not apply.
    [[nodiscard]] const std::vector<Vec3>& feet() const { return feet_; }
    /// Returns whether something that reaches down to `height` is one of the model's feet.
    [[nodiscard]] bool is_foot(double height) const {
        return applies() && height < center_.y + lowest_level_tolerance * size_;
    }

private:
    double size_;
    /// The point of the floor below the centroid of the model's convex hull.
    Vec3 center_;
    /// The stability margin: how far inside the support polygon the centre lies.
    double margin_ = 0;
    std::vector<Vec3> feet_;
};

/// "Top": what is put on the model rests at the same height on the collider.
class LevelTop : public Constraint {
public:
    /// `overhead` is null for a model that is afloat.
    LevelTop(const Overhead* overhead, const Aabb& bounds);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    void learn_from(const DistanceTarget& collider, std::vector<Witness>& witnesses) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    /// Returns the height at which parts should end, ignoring any small thing that stands on the top. There is one well
    /// before the check applies, since the share of level top depends on what counts as level.
    [[nodiscard]] std::optional<double> level() const { return level_; }

private:
    [[nodiscard]] bool applies() const;

    Aabb bounds_;
    /// Sample points on the surface that is level and nearly the highest, and their share of the model's outline.
    std::vector<Vec3> points_;
    double share_ = 0;
    std::optional<double> level_;
};

}  // namespace hitlab::contact
