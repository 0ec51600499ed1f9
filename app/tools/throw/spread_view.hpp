#pragma once

#include "app/tools/throw/aiming.hpp"
#include "app/tools/throw/arc.hpp"
#include "core/trajectory/spread.hpp"

namespace hitlab {

/// Many throws with random errors: where they end, and how many get through an opening.
class SpreadView {
public:
    /// The throw or the scene has changed.
    void clear(Context& context);
    void panel(Context& context, const World& world, const Arc& arc, const Aiming& aiming);
    void draw(Sketch& sketch, const Aiming& aiming) const;

private:
    void describe() const;

    SpreadOptions options_;
    /// Where they should end.
    Sphere goal_{Vec3(0), 1};
    Spread spread_;
};

}  // namespace hitlab
