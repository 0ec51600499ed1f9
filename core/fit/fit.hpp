#pragma once

#include <functional>

#include "core/base/limits.hpp"
#include "core/base/progress.hpp"
#include "core/fit/kind.hpp"
#include "core/fit/score.hpp"
#include "core/walk/player.hpp"

namespace hitlab {

enum class FitPurpose : std::uint8_t {
    shots,    ///< Lines hit the collider where they would hit the model.
    contact,  ///< The fewest parts that pass the checks of contact/checks.hpp.
};

/// The names that options use, in the order of FitPurpose.
inline constexpr std::array<std::string_view, 2> fit_purpose_names{"shots", "contact"};

/// The shape types that a fit for contact uses by default. It uses a mesh only for scenery that convex parts do not
/// suit.
inline constexpr std::array default_contact_shapes{ShapeType::box,    ShapeType::hull,     ShapeType::capsule,
                                                   ShapeType::sphere, ShapeType::cylinder, ShapeType::mesh};

struct FitOptions {
    static constexpr int max_parts = 999;
    static constexpr int min_hull_vertices = 4;
    static constexpr int max_hull_vertices = 1'000'000;
    static constexpr int max_triangles = limits::triangles;
    static constexpr double max_effort = 100;

    ColliderKind kind = ColliderKind::primitives;
    // The next three are hard limits.
    int parts = 16;
    int hull_vertices = 64;  ///< For ColliderKind::hulls.
    int triangles = 500;     ///< For ColliderKind::simplified.
    /// Whether the parts must contain every point of the model's surface.
    bool enclose = false;
    /// Whether parts come in mirrored pairs. The model must be symmetric.
    bool symmetric = false;
    /// How far apart two hits may be and still agree. 0 means 2% of the model's diagonal.
    double tolerance = 0;
    /// The cost of a leak relative to a phantom. 0 means the kind's default.
    double leak_weight = 0;
    /// Scales the time that the search takes.
    double effort = 1;
    /// Parts that stay as they are. They come first in the result, and count toward the limit.
    std::vector<Shape> locked;
    FitPurpose purpose = FitPurpose::shots;
    /// For contact: detail smaller than this is ignored. 0 means default_max_gap().
    double max_gap = 0;
    /// For contact: the allowed shape types. If it is empty the kind decides, and `primitives` means
    /// default_contact_shapes.
    std::vector<ShapeType> shapes;
    /// For contact: who has to get through and up the model.
    PlayerCapsule player;
    /// For contact: the model's scale in the world, where floors, tiles and the player have their sizes.
    double scale = 1;
};

/// Observes a running fit. Both members are optional.
struct FitWatcher {
    /// Cancelling this ends the fit early, with the best result so far.
    Progress* progress = nullptr;
    /// Called with each better collider, from the search's thread.
    std::function<void(std::vector<Shape>)> preview;
};

/// Fails if an option is out of range, or if the model has no area.
Result<> check_fit(const ColliderPtr& model, const FitOptions& options);

/// Fits a collider's parts to a model, which is given as a mesh collider and need not be watertight or manifold. The
/// result is deterministic for any number of threads.
Result<std::vector<Shape>> fit(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher = {});

/// Optimises the given parts, keeping their number and types. `parts` must not include `options.locked`.
Result<std::vector<Shape>> refine(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                  const FitWatcher& watcher = {});

/// Like refine(), but returns the locked parts and then every one of `parts` in its place, so that names can follow by
/// index. Cylinders, meshes and parts that would shrink to nothing stay as they are.
Result<std::vector<Shape>> refine_in_order(const ColliderPtr& model, std::span<const Shape> parts, FitOptions options,
                                           const FitWatcher& watcher = {});

bool has_mirror_symmetry(const ColliderPtr& model);

}  // namespace hitlab
