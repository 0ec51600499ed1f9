#pragma once

#include "core/ops/level/survey.hpp"

namespace hitlab::ops {

/// Returns an HTML page that needs no other file, with a picture of each finding that is not ignored.
std::string level_report(std::string_view title, const Scene& scene, const LevelCheck& check);

}  // namespace hitlab::ops
