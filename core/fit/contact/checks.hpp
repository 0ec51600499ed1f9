#pragma once

#include <string>

#include "core/collider/collider.hpp"

// Whether things can touch, stand on and pass a collider as they would its model. docs/fit.md defines the checks.

namespace hitlab {

enum class CheckVerdict : std::uint8_t { passed, failed, not_applicable };

struct ContactCheck {
    /// "gap", "stands", "top", "openings" or "crooked".
    std::string_view name;
    CheckVerdict verdict = CheckVerdict::not_applicable;
    /// For the user, with lengths read as metres.
    std::string sentence;
    /// Where it fails, or comes nearest to that, in the model's coordinates.
    Vec3 place{0};
};

struct ContactReport {
    /// The larger of the next two.
    double gap = 0;
    /// The largest distance from the collider's outer surface to the model's surface.
    double bulge = 0;
    /// The largest distance from the model's surface to the collider's solid. Infinite if it has no parts.
    double uncovered = 0;
    /// What the gap may be.
    double max_gap = 0;
    /// Whether each passes; nothing where it does not apply to the model.
    std::optional<bool> stands, top, openings;
    /// Whether a box is turned from the model's axes by less than 2 degrees, which fails.
    bool crooked = false;
    /// All five, in the order of their names above.
    std::vector<ContactCheck> checks;

    [[nodiscard]] bool passes() const {
        return gap <= max_gap && stands.value_or(true) && top.value_or(true) && openings.value_or(true) && !crooked;
    }
    /// The sentences of the failed checks, each with its place.
    [[nodiscard]] std::string faults() const;
};

/// 7.5% of the diagonal, but no more than 0.3 m.
double default_max_gap(const Aabb& bounds);

/// Whether a model of this size was more likely drawn in millimetres than in metres.
bool looks_like_millimetres(const Aabb& bounds);

/// What a model is among.
enum class Footing : std::uint8_t {
    floor,   ///< It rests on one, which hides its underside.
    afloat,  ///< It can be touched from all sides, as a robot's link can, and neither stands nor has a top.
};

/// A model to check colliders against. It studies the model once, so keep it while a collider is edited.
class ContactChecker {
public:
    /// `model` holds the model's triangles. A `max_gap` of 0 is the default.
    explicit ContactChecker(const ColliderPtr& model, double max_gap = 0, Footing footing = Footing::floor);

    /// The same on every call and with any number of threads. The collider may be null, and may have mesh parts.
    [[nodiscard]] ContactReport check(const ColliderPtr& collider) const;

    /// What it knows of the model. Only the fitter looks inside.
    struct Study;
    [[nodiscard]] const Study& study() const { return *study_; }

private:
    std::shared_ptr<const Study> study_;
};

inline ContactReport check_contact(const ColliderPtr& model, const ColliderPtr& collider, double max_gap = 0) {
    return ContactChecker(model, max_gap).check(collider);
}

}  // namespace hitlab
