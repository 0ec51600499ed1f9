#pragma once

#include "core/collider/collider.hpp"

namespace hitlab {

/// How far a link's collider is from its visuals, as the contact checks have it. But no floor hides a link's underside.
struct LinkGap {
    double bulge = 0;
    double uncovered = 0;

    [[nodiscard]] double gap() const { return std::max(bulge, uncovered); }
};

/// Neither may be null. It is right to within 0.4%, or a ten-thousandth of the link's size: a thousandth, for several
/// spheres.
LinkGap measure_gap(const ColliderPtr& visual, const ColliderPtr& collider);

}  // namespace hitlab
