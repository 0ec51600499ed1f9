#pragma once

#include "app/tools/throw/aiming.hpp"
#include "app/tools/throw/arc.hpp"
#include "core/trajectory/spread.hpp"

namespace hitlab {

/// Shows a Monte Carlo spread of throws with random errors: where they end, and how many pass through an opening.
class SpreadView {
public:
    /// Discards the results. Call this when the throw or the scene has changed.
    void clear(Context& context);
    void panel(Context& context, const World& world, const Arc& arc, const Aiming& aiming);
    void draw(Sketch& sketch, const Aiming& aiming) const;

private:
    void describe() const;

    SpreadOptions options_;
    /// The region in which throws should end.
    Sphere goal_{Vec3(0), 1};
    Spread spread_;
};

}  // namespace hitlab
