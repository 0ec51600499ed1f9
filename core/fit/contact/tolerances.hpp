#pragma once

#include <algorithm>

namespace hitlab::contact {

/// The cosine of 1.8 degrees. Directions that are closer count as parallel.
inline constexpr double parallel = 0.9995;
/// The cosine of 8 degrees. Directions that are farther apart count as slanted.
inline constexpr double nearly_parallel = 0.99;
/// The cosine between directions that differ only by rounding.
inline constexpr double identical = 1 - 1e-7;

/// The lengths that the search works with. They all follow from the gap and the model's diagonal.
struct Tolerances {
    double gap;
    double size;

    /// Faces this close count as coplanar.
    double flush = std::min(0.03 * gap, 0.002 * size);
    /// Points this close differ only by rounding.
    double rounding = 0.01 * flush;
    /// The error of a hull that only estimates a part, and the least clearance that a shave leaves.
    double rough = 0.03 * gap;
    /// The error of the simplified model that the search cuts.
    double simplified = 0.1 * gap;
    /// A face that is this close to the model follows it.
    double snug = 0.15 * gap;
    /// The error with which a piece counts as a copy of another, or as a body of revolution.
    double alike = 0.35 * gap;
    /// Props are often slightly asymmetric on purpose, so this much is ignored.
    double asymmetry = std::min(0.6 * gap, 0.035 * size);
    /// The thickness that a sheet gets.
    double thickness = std::min(0.3 * gap, 0.02 * size);

    // The rest are just under the gap. What is left is a margin for tools that measure differently.

    /// How far a knob or a stud may stick out of the part that ignores it.
    double detail = 0.8 * gap;
    /// How far a piece may stick out of the estimate of its part, and out of the part itself.
    double shaved = 0.85 * gap;
    double left_out = 0.92 * gap;
    /// How far from the model the witnesses lie, and how far a part may bulge between them.
    double witness = 0.975 * gap;
    double bulge = 0.985 * gap;
    /// A patch of a part that is this small and starts in the solid counts as hidden. With a small gap that is a guess,
    /// which keeps the work down, and which the check of the whole collider corrects.
    double hidden_patch = std::max(left_out, 0.01 * size);
};

}  // namespace hitlab::contact
