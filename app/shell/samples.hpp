#pragma once

#include "core/io/files.hpp"

// The files of assets/, beside the build or where they are installed.

namespace hitlab {

/// The one that opens when none is named comes first.
std::vector<Path> sample_scenes();
Path first_sample();
/// What experiments test on, unless they are given another.
Path sample_model();
Path program_icon();

}  // namespace hitlab
