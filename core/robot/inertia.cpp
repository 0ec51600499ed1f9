#include "core/robot/inertia.hpp"

namespace hitlab {

std::optional<MassProperties> with_possible_inertia(const MassProperties& mass) {
    // The smallest moment that MuJoCo accepts, with a margin.
    constexpr double min_moment = 1e-14;
    // Where there is no inertia at all, the mass is spread over a centimetre or so.
    constexpr double spread = 1e-4;
    // A fixed inertia stays this far from the limit, since simulators around it and check it again.
    constexpr double margin = 1e-4;

    auto [turn, moments] = mass.principal();
    const auto excess = [](const Vec3& m) { return 2 * max_component(m) - (m.x + m.y + m.z); };
    if (mass.mass == 0 || (min_component(moments) >= min_moment && excess(moments) <= 0)) return std::nullopt;
    if (max_component(moments) < min_moment) moments = Vec3(std::max(mass.mass * spread, min_moment));
    moments = max(moments, Vec3(std::max(margin * max_component(moments), min_moment)));
    const int largest = largest_axis(moments);
    const double lack = std::max(excess(moments) + margin * moments[largest], 0.0);
    for (const int other : {(largest + 1) % 3, (largest + 2) % 3}) moments[other] += lack / 2;
    const Mat3 axes = mat3_cast(turn);
    return MassProperties{mass.mass, mass.center, axes * scaling(moments) * transpose(axes)};
}

}  // namespace hitlab
