#pragma once

#include "core/fit/contact/constraints/constraint.hpp"
#include "core/fit/contact/constraints/overhead.hpp"

namespace hitlab::contact {

/// A level surface that fills a fifth of a model's outline, and runs out to that outline or is over 2 m across.
struct Floor {
    /// The height that parts should have.
    double level = 0;
    /// Its sample points, without those that lie within the gap of something higher.
    std::vector<Vec3> points;
    /// The bounds of all of it.
    Aabb bounds;
    /// The search also keeps a floor that is slightly too small for the check, and a low one that is too narrow.
    bool is_checked = true;
    /// Whether it is the ground of what rises above it, as a pavement is, and not a seat or a load bed.
    bool is_low = false;
};

/// "Floors": the collider has the height of each floor, and no lip where the ground has none.
class Floors : public Constraint {
public:
    /// `overhead` is null for a model that has no floors. It must outlive this, as `model` must.
    Floors(const DistanceTarget& model, const Mesh& mesh, const Overhead* overhead, double gap,
           const PlayerCapsule& player);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    void add_witnesses(std::vector<Witness>& witnesses) const override;
    void learn_from(const DistanceTarget& collider, std::vector<Witness>& witnesses) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    /// Adds witnesses that keep parts close to sloping ground. The check does not ask for that, but a player does.
    void add_witnesses_over_slopes(std::vector<Witness>& witnesses) const;

    /// Returns the floors, the lowest first.
    [[nodiscard]] const std::vector<Floor>& all() const { return floors_; }
    /// Returns how far a collider may be from a floor's height.
    [[nodiscard]] double tolerance() const { return tolerance_; }
    /// Returns whether the lowest floor is a single sheet, with nothing of the model below it.
    [[nodiscard]] bool lies_on_a_sheet() const;
    /// Returns sample points on the ground that is no floor. Ground is a large surface without a lip that the player
    /// can walk onto, such as a road or a hill.
    [[nodiscard]] const std::vector<Vec3>& slopes() const { return slopes_; }

private:
    void find_floors(const Mesh& mesh, const PlayerCapsule& player);
    void find_ground(const Mesh& mesh, const PlayerCapsule& player);
    [[nodiscard]] bool runs_out(std::size_t sample) const;
    /// Returns the height of a lip that only the collider has between two neighbouring samples, and the ground under
    /// it.
    [[nodiscard]] std::optional<FarthestPoint> lip_between(Vec3 from, Vec3 to, const DistanceTarget& collider) const;

    const DistanceTarget& model_;
    const Overhead* overhead_;
    double gap_, tolerance_;
    std::vector<Floor> floors_;
    std::vector<Vec3> slopes_;
    /// The pairs of neighbouring samples on the ground.
    std::vector<std::pair<std::size_t, std::size_t>> strides_;
    /// The model's own lips and walls.
    World steep_faces_;
};

}  // namespace hitlab::contact
