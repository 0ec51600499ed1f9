#pragma once

// The desktop services that differ between operating systems. See desktop_posix.cpp and desktop_windows.cpp.

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "core/io/files.hpp"

namespace hitlab::desktop {

/// Makes the standard streams usable, in binary mode. Call it first.
void connect_streams();

/// Detaches from the console unless a shell waits for us, so that Ctrl+C for the shell's next command does not close
/// the window.
void leave_console();

bool is_terminal(std::FILE* stream);

/// Shows a message box if standard error leads nowhere, as after a double-click on Windows.
void alert_if_unheard(const std::string& message);

struct FileQuestion {
    std::string title;
    /// The extensions, with their dots. When saving, the first is added to a name that has none of them. If the list is
    /// empty, the user picks a folder, which need not exist yet when saving.
    std::vector<std::string> extensions;
    /// Set for saving, and empty for opening.
    std::string suggested_name;
};

/// Shows the system's file dialog, starting in `folder` if given, and waits. Returns an empty path if the user cancels,
/// and nothing if the system has no such dialog. The dialog cannot suggest a new folder, so choosing the start folder
/// gives the suggested folder inside it.
std::optional<Path> ask_for_file(const FileQuestion& question, const Path& folder);

}  // namespace hitlab::desktop
