#pragma once

#include <array>
#include <string_view>

namespace hitlab {

struct LengthUnit {
    std::string_view name;
    double metres;
    int decimals;  ///< Enough to show about a tenth of a millimetre.
};

inline constexpr std::array<LengthUnit, 4> length_units{
    {{"mm", 0.001, 1}, {"cm", 0.01, 2}, {"m", 1, 4}, {"in", 0.0254, 2}}};

}  // namespace hitlab
