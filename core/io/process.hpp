#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/io/files.hpp"

// Runs other programs. See process_posix.cpp and process_windows.cpp.

namespace hitlab {

/// Runs a program without a shell or any input, with both of its outputs in the file `log`, and returns its exit code.
/// `keeps_waiting` is asked every few milliseconds. Once it says no, the program and all that it has started are
/// killed, and the result is empty.
Result<std::optional<int>> run_program(const Path& program, std::span<const std::string> arguments, const Path& log,
                                       const std::function<bool()>& keeps_waiting);

/// Returns the first of these programs that the folders of PATH have, or an empty path.
Path program_on_path(std::span<const std::string> names);

/// Sets an environment variable of this process. No other thread may be reading one.
void set_variable(const char* name, const std::string& value);

/// What the names of programs end in.
extern const char* const program_extension;

}  // namespace hitlab
