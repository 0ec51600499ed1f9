#pragma once

#include <filesystem>

namespace hitlab {

/// The folder of the running program.
std::filesystem::path program_folder();

}  // namespace hitlab
