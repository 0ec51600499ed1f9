#pragma once

// What differs between operating systems in meeting the user. See desktop_posix.cpp and desktop_windows.cpp.

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "core/io/files.hpp"

namespace hitlab::desktop {

/// Call it first. Afterwards the standard streams can be used, and pass bytes as they are.
void connect_streams();

/// For a window that no shell waits for, so that a Ctrl+C which is meant for the shell's next command does not end it.
void leave_console();

bool is_terminal(std::FILE* stream);

/// Shows a message box if standard error leads nowhere, as after a double-click on Windows.
void alert_if_unheard(const std::string& message);

struct FileQuestion {
    std::string title;
    /// With their dots. When saving, the first is added to a name that has none of them. With none at all, a folder is
    /// chosen, which need not exist yet if it is for saving.
    std::vector<std::string> extensions;
    /// Given for saving, and empty for opening.
    std::string suggested_name;
};

/// Asks in the system's own dialog, which starts in `folder` if that is given, and waits for the answer. That is empty
/// if the user cancels. Nothing where the system has no such dialog. It cannot suggest a new folder, so taking the one
/// that it starts in takes the suggestion, within that.
std::optional<Path> ask_for_file(const FileQuestion& question, const Path& folder);

}  // namespace hitlab::desktop
