#pragma once

#include "core/base/progress.hpp"
#include "core/collider/collider.hpp"

namespace hitlab {

struct SphereSubject {
    /// A collider of its triangles, which need not be closed or clean.
    ColliderPtr surface;
    /// How many links look like it. Each of its spheres counts that often.
    int copies = 1;
    /// It gets no more spheres once they bulge by no more than this.
    double enough = 0;
};

/// For each subject, spheres that leave no point of its surface outside. They share `budget`, which must allow each
/// one, so that the worst bulge is as small as it can be found. It fails only if cancelled.
Result<std::vector<std::vector<Sphere>>> enclosing_spheres(std::span<const SphereSubject> subjects, int budget,
                                                           int max_each, Progress* progress = nullptr);

}  // namespace hitlab
