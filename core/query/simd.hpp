#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hitlab {

/// Returns the SIMD targets that both this build and this processor support, such as "AVX2", the best first.
std::vector<std::string> simd_targets();

/// Makes every query use one of simd_targets(); any other name restores the best. Call it while no query runs.
void use_simd_target(std::string_view name);

}  // namespace hitlab
