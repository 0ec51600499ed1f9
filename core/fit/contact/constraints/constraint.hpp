#pragma once

#include "core/fit/common/distance.hpp"
#include "core/fit/contact/checks.hpp"

namespace hitlab::contact {

/// A point that no part may contain.
struct Witness {
    Vec3 point{0};
    /// A firm witness lies just above what is stood on, so no face may be pushed in to avoid it.
    bool is_firm = false;
};

/// Adds firm witnesses at a height over some of the points.
void add_witnesses_over(std::span<const Vec3> points, double height, std::vector<Witness>& witnesses);

/// Why a part is refused.
struct Fault {
    /// Keeps later parts from the same fault. There is none if the part lacks something.
    std::optional<Witness> witness;
};

/// The convex hull of a piece of the model.
struct Outline {
    explicit Outline(Mesh hull);

    /// Returns the height at which a point leaves the outline upward, or nothing if it is `tolerance` or more outside.
    [[nodiscard]] std::optional<double> top_over(const Vec3& point, double tolerance) const;

    Mesh mesh;
    std::vector<Plane> planes;
    Aabb bounds;
};

/// A part that is offered in place of a piece of the model.
struct Offer {
    const Shape& part;
    /// Holds only the part.
    const World& world;
    const Outline& piece;

    /// Returns whether the part has the piece's height, within `tolerance`, at nearly all of the points that are in it.
    [[nodiscard]] bool carries(std::span<const Vec3> points, double tolerance) const;
    /// Returns whether the faces of the piece that can be walked on are the part's too.
    [[nodiscard]] bool has_the_top(double tolerance) const;
    /// Returns whether the part ends at `limit` if the piece does, and otherwise before it.
    [[nodiscard]] bool ends_at(const Plane& limit, double tolerance) const;
};

/// One of the contact checks, for one model. The checker asks it about a whole collider, and the search about each
/// part. The search is held to slightly tighter tolerances, so that its parts also pass when they are measured another
/// way.
class Constraint {
public:
    Constraint() = default;
    Constraint(const Constraint&) = delete;
    Constraint& operator=(const Constraint&) = delete;
    virtual ~Constraint() = default;

    [[nodiscard]] virtual ContactCheck check(const DistanceTarget& collider) const = 0;
    /// Adds the witnesses that steer the search.
    virtual void add_witnesses(std::vector<Witness>& /*witnesses*/) const {}
    /// Adds the further witnesses that would have prevented a collider which fails the check.
    virtual void learn_from(const DistanceTarget& /*collider*/, std::vector<Witness>& /*witnesses*/) const {}
    [[nodiscard]] virtual std::optional<Fault> fault_of(const Offer& offer) const = 0;
};

/// The share of a check's tolerance that the search may use.
inline constexpr double search_share = 0.8;

inline CheckVerdict verdict_of(bool passed) {
    return passed ? CheckVerdict::passed : CheckVerdict::failed;
}

inline std::optional<Fault> fault_unless(bool holds) {
    return holds ? std::nullopt : std::optional(Fault{});
}

}  // namespace hitlab::contact
