#pragma once

#include <functional>

#include "core/base/limits.hpp"
#include "core/base/progress.hpp"
#include "core/fit/kind.hpp"
#include "core/fit/score.hpp"

namespace hitlab {

enum class FitPurpose : std::uint8_t {
    shots,    ///< Lines hit the collider where they would hit the model.
    contact,  ///< The fewest parts that pass the checks of contact/checks.hpp.
};

/// As options spell them, in the order of FitPurpose.
inline constexpr std::array<std::string_view, 2> fit_purpose_names{"shots", "contact"};

/// What the parts of a fit for contact may be, unless its options say otherwise.
inline constexpr std::array default_contact_shapes{ShapeType::box, ShapeType::hull, ShapeType::capsule,
                                                   ShapeType::sphere};

struct FitOptions {
    static constexpr int max_parts = 999;
    static constexpr int min_hull_vertices = 4;
    static constexpr int max_hull_vertices = 1'000'000;
    static constexpr int max_triangles = limits::triangles;
    static constexpr double max_effort = 100;

    ColliderKind kind = ColliderKind::primitives;
    // Hard limits.
    int parts = 16;
    int hull_vertices = 64;  ///< For ColliderKind::hulls.
    int triangles = 500;     ///< For ColliderKind::simplified.
    /// No point of the model's surface is left outside.
    bool enclose = false;
    /// Parts come in mirrored pairs. The model must be symmetric.
    bool symmetric = false;
    /// The score's; 0 for 2% of the model's diagonal.
    double tolerance = 0;
    /// How much worse a leak is than a phantom; 0 for what suits the kind.
    double leak_weight = 0;
    /// Scales the time that the search takes.
    double effort = 1;
    /// Parts that stay as they are. They come first in the result, and count toward the limit.
    std::vector<Shape> locked;
    FitPurpose purpose = FitPurpose::shots;
    /// For contact: detail smaller than this is ignored. 0 for default_max_gap().
    double max_gap = 0;
    /// For contact: what parts may be. If it is empty the kind decides, and `primitives` stands for boxes, hulls,
    /// capsules and spheres.
    std::vector<ShapeType> shapes;
};

/// Watches a search. Both may be left out.
struct FitWatcher {
    /// If it is cancelled, the search finishes early with the best so far.
    Progress* progress = nullptr;
    /// Called with each better collider, from the search's thread.
    std::function<void(std::vector<Shape>)> preview;
};

/// The parts of a collider for a model, which is given as a collider of its triangles and need not be closed or clean.
/// The same input gives the same parts with any number of threads.
Result<std::vector<Shape>> fit(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher = {});

/// Polishes the given parts, keeping their number and types. The options' locked parts are not among them.
Result<std::vector<Shape>> refine(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                  const FitWatcher& watcher = {});

/// Like refine(), but returns the locked parts and then every one of `parts` in its place, so that names can follow by
/// index. Cylinders, meshes and parts that would shrink to nothing stay as they are.
Result<std::vector<Shape>> refine_in_order(const ColliderPtr& model, std::span<const Shape> parts, FitOptions options,
                                           const FitWatcher& watcher = {});

bool has_mirror_symmetry(const ColliderPtr& model);

}  // namespace hitlab
