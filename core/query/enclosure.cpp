#include "core/query/enclosure.hpp"

#include "core/query/query.hpp"

namespace hitlab {

ObjectId object_around(const World& world, const Vec3& point, LayerMask layers) {
    const std::optional<Hit> solid = raycast(world, {point, upward}, {layers, false, StartInside::report});
    if (solid && solid->distance == 0 && solid->triangle == no_triangle) return solid->object;
    ObjectId around = no_object;
    for (const Vec3& direction :
         {Vec3(1, 0.1, 0.2), Vec3(-1, 0.1, -0.2), Vec3(-0.2, 0.1, 1), Vec3(0.2, 0.1, -1), upward}) {
        const std::optional<Hit> any_side = raycast(world, {point, direction}, {layers, true});
        if (!any_side || raycast(world, {point, direction, any_side->distance * (1 + 1e-6)}, {layers}))
            return no_object;
        if (around == no_object) around = any_side->object;
    }
    return around;
}

}  // namespace hitlab
