#include "core/query/simd.hpp"

#include <hwy/targets.h>

namespace hitlab {
namespace {

const std::vector<std::int64_t>& available_targets() {
    static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
    std::vector<std::string> names;
    for (const std::int64_t target : available_targets()) names.emplace_back(hwy::TargetName(target));
    return names;
}

void use_simd_target(std::string_view name) {
    std::int64_t chosen = 0;
    for (const std::int64_t target : available_targets()) {
        if (name == hwy::TargetName(target)) chosen = target;
    }
    hwy::SetSupportedTargetsForTest(chosen);
}

}  // namespace hitlab
