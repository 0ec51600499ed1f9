#pragma once

#include <string>

#include "core/collider/collider.hpp"
#include "core/walk/player.hpp"

// The contact checks: whether bodies can touch, stand on, pass through and roll with a collider as with its model.
// docs/fit.md defines them.

namespace hitlab {

enum class CheckVerdict : std::uint8_t { passed, failed, not_applicable };

struct ContactCheck {
    /// "gap", "stands", "top", "openings", "floors", "tiles", "passage", "rolls" or "crooked".
    std::string_view name;
    CheckVerdict verdict = CheckVerdict::not_applicable;
    /// A message for the user, with lengths in metres.
    std::string sentence;
    /// Where the check fails, or comes closest to failing, in the model's coordinates.
    Vec3 place{0};
};

/// The floors along one side of a tile, at even distances from left to right as seen from inside.
struct TileEdge {
    struct Sample {
        /// The point on the model's floor, and the collider's height there.
        Vec3 point{0};
        double collider_height = 0;
    };

    double length = 0;
    /// A sample is empty where the side has no floor.
    std::vector<std::optional<Sample>> samples;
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
    /// Every check, starting with the gap.
    std::vector<ContactCheck> checks;
    /// These are as `stands` is.
    std::optional<bool> floors, tiles, passage, rolls;
    /// The four sides of a tile, to compare with the other tiles of its kit.
    std::vector<TileEdge> edges;

    [[nodiscard]] bool passes() const {
        const std::array verdicts{stands, top, openings, floors, tiles, passage, rolls};
        return gap <= max_gap && std::ranges::count(verdicts, std::optional(false)) == 0 && !crooked;
    }
    /// Returns the messages of the failed checks, each with its position.
    [[nodiscard]] std::string faults() const;
};

/// Returns 7.5% of the diagonal, but no more than 0.3 m.
double default_max_gap(const Aabb& bounds);

/// Whether a model rests on a floor.
enum class Footing : std::uint8_t {
    floor,   ///< The floor hides the model's underside.
    afloat,  ///< The model can be touched from all sides, like a robot's link. Only gap, openings and crooked apply.
    plinth,  ///< It rests on a floor, but only its shape matters. Floors, tiles, passage and rolls do not apply.
};

/// Checks colliders against one model. It analyses the model once, so keep it while a collider is edited.
class ContactChecker {
public:
    /// `model` holds the model's triangles. A `max_gap` of 0 selects the default.
    explicit ContactChecker(const ColliderPtr& model, double max_gap = 0, Footing footing = Footing::floor,
                            const PlayerCapsule& player = {});

    /// The result is deterministic with any number of threads. The collider may be null, and may have mesh parts.
    [[nodiscard]] ContactReport check(const ColliderPtr& collider) const;

    /// The analysis of the model. Only the fitter uses it.
    struct Analysis;
    [[nodiscard]] const Analysis& analysis() const { return *analysis_; }

private:
    std::shared_ptr<const Analysis> analysis_;
};

inline ContactReport check_contact(const ColliderPtr& model, const ColliderPtr& collider, double max_gap = 0,
                                   const PlayerCapsule& player = {}) {
    return ContactChecker(model, max_gap, Footing::floor, player).check(collider);
}

}  // namespace hitlab
