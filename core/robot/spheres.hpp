#pragma once

#include "core/base/progress.hpp"
#include "core/collider/collider.hpp"

namespace hitlab {

struct SphereSubject {
    /// The triangles to enclose, which need not be closed or clean.
    ColliderPtr surface;
    /// The number of links with this shape. Each of its spheres counts that many times.
    int copies = 1;
    /// The subject gets no more spheres once they bulge by at most this.
    double enough = 0;
};

/// Returns for each subject spheres that enclose its whole surface. `budget` is shared out to minimise the worst bulge,
/// and must allow one sphere for each copy. It fails only if cancelled.
Result<std::vector<std::vector<Sphere>>> enclosing_spheres(std::span<const SphereSubject> subjects, int budget,
                                                           int max_each, Progress* progress = nullptr);

}  // namespace hitlab
