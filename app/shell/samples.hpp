#pragma once

#include "core/io/files.hpp"

// These functions find the files of assets/, beside the build or where they are installed.

namespace hitlab {

/// Returns the sample scenes, starting with the one that opens by default.
std::vector<Path> sample_scenes();
Path first_sample();
/// Returns the model that experiments use by default.
Path sample_model();
Path program_icon();
/// Returns the folder of README.md, which has the rest of the manual in docs/.
Path manual_folder();

}  // namespace hitlab
