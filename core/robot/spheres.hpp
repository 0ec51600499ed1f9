#pragma once

#include "core/base/progress.hpp"
#include "core/query/world.hpp"

namespace hitlab {

class SphereCover;

struct SphereSubject {
    /// The triangles to enclose, which need not be closed or clean.
    ColliderPtr surface;
    /// The number of links with this shape. Each of its spheres counts that many times.
    int copies = 1;
    /// The subject gets no more spheres once they bulge by at most this.
    double enough = 0;
    int max_spheres = 1;
};

/// Spheres that enclose the whole surfaces of several subjects. Each starts with one.
class EnclosingSpheres {
public:
    EnclosingSpheres(std::vector<SphereSubject> subjects, Progress* progress);
    ~EnclosingSpheres();
    EnclosingSpheres(const EnclosingSpheres&) = delete;
    EnclosingSpheres& operator=(const EnclosingSpheres&) = delete;

    /// Adds spheres where the bulge is worst, until there are `budget` in all, or none is needed.
    void spend(int budget, bool only_on_obstacles = false);
    /// Gives each subject surfaces to keep clear of, in its own frame, also once its spheres are padded.
    void avoid(std::span<const std::vector<Instance>> obstacles, double padding);
    /// Returns the spheres of each subject. Polishing them takes longer, and lowers their bulge.
    std::vector<std::vector<Sphere>> spheres(bool polishes);

private:
    std::vector<SphereSubject> subjects_;
    std::vector<std::unique_ptr<SphereCover>> covers_;
    Progress* progress_;
    int spent_ = 0;
};

}  // namespace hitlab
