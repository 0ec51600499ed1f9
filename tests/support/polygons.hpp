#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab::test {

/// Counter-clockwise in the plane z = 0, each hard in its own way. The number of corners is a multiple of four.
inline std::map<std::string, std::vector<Vec3>> large_polygons(int corners) {
    const auto polar = [](double radius, double angle) { return Vec3(std::cos(angle), std::sin(angle), 0) * radius; };
    std::map<std::string, std::vector<Vec3>> polygons;
    for (int i = 0; i < corners; ++i) {
        const double angle = 2 * pi * i / corners;
        polygons["disc"].push_back(polar(1, angle));
        polygons["star"].push_back(polar(i % 2 == 0 ? 0.5 : 1, angle));
        polygons["flower"].push_back(polar(1 + 0.3 * std::sin(7 * angle), angle));
        const bool goes_out = i < corners / 2;
        const double wound = 120.0 * (goes_out ? i : corners - 1 - i) / corners;
        polygons["spiral"].push_back(polar((goes_out ? 3 : 2) + wound / 2, wound));
    }
    std::vector<Vec3>& comb = polygons["comb"];
    const int teeth = corners / 4;
    for (int tooth = teeth - 1; tooth >= 0; --tooth) {
        const double x = 2.0 * tooth;
        comb.insert(comb.end(),
                    {{x + 1, tooth == teeth - 1 ? -1 : 0, 0}, {x + 1, 5, 0}, {x, 5, 0}, {x, tooth == 0 ? -1 : 0, 0}});
    }
    return polygons;
}

}  // namespace hitlab::test
