#pragma once

#include <string>

#include "core/collider/collider.hpp"

// The contact checks: whether bodies can touch, stand on and pass through a collider as they would its model.
// docs/fit.md defines them.

namespace hitlab {

enum class CheckVerdict : std::uint8_t { passed, failed, not_applicable };

struct ContactCheck {
    /// "gap", "stands", "top", "openings" or "crooked".
    std::string_view name;
    CheckVerdict verdict = CheckVerdict::not_applicable;
    /// A message for the user, with lengths in metres.
    std::string sentence;
    /// Where the check fails, or comes closest to failing, in the model's coordinates.
    Vec3 place{0};
};

struct ContactReport {
    /// The larger of `bulge` and `uncovered`: a two-sided Hausdorff distance.
    double gap = 0;
    /// The largest distance from the collider's outer surface to the model's surface.
    double bulge = 0;
    /// The largest distance from the model's surface to the collider's solid. Infinite if it has no parts.
    double uncovered = 0;
    /// The largest gap that passes.
    double max_gap = 0;
    /// Whether each check passes. It is empty if the check does not apply to the model.
    std::optional<bool> stands, top, openings;
    /// Whether a box is rotated from the model's axes by less than 2 degrees, which fails.
    bool crooked = false;
    /// All five checks: gap, stands, top, openings and crooked.
    std::vector<ContactCheck> checks;

    [[nodiscard]] bool passes() const {
        return gap <= max_gap && stands.value_or(true) && top.value_or(true) && openings.value_or(true) && !crooked;
    }
    /// Returns the messages of the failed checks, each with its position.
    [[nodiscard]] std::string faults() const;
};

/// Returns 7.5% of the diagonal, but no more than 0.3 m.
double default_max_gap(const Aabb& bounds);

/// Whether a model rests on a floor.
enum class Footing : std::uint8_t {
    floor,   ///< The floor hides the model's underside.
    afloat,  ///< The model can be touched from all sides, like a robot's link. Stands and top do not apply.
};

/// Checks colliders against one model. It analyses the model once, so keep it while a collider is edited.
class ContactChecker {
public:
    /// `model` holds the model's triangles. A `max_gap` of 0 selects the default.
    explicit ContactChecker(const ColliderPtr& model, double max_gap = 0, Footing footing = Footing::floor);

    /// The result is deterministic with any number of threads. The collider may be null, and may have mesh parts.
    [[nodiscard]] ContactReport check(const ColliderPtr& collider) const;

    /// The analysis of the model. Only the fitter uses it.
    struct Analysis;
    [[nodiscard]] const Analysis& analysis() const { return *analysis_; }

private:
    std::shared_ptr<const Analysis> analysis_;
};

inline ContactReport check_contact(const ColliderPtr& model, const ColliderPtr& collider, double max_gap = 0) {
    return ContactChecker(model, max_gap).check(collider);
}

}  // namespace hitlab
