#include <algorithm>
#include <cstdlib>
#include <memory>

#include "app/system/desktop.hpp"
#include "core/base/text.hpp"
#include "core/io/system.hpp"

// These come last, since windows.h defines macros such as near and far.
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h.
#include <shobjidl.h>

/// Has MinGW's start-up code expand *.obj, which Windows' shells leave to the program.
extern "C" {
int _dowildcard = -1;  // NOLINT(clang-diagnostic-reserved-identifier)
}

namespace hitlab::desktop {
namespace {

/// Whether nobody reads standard error.
bool is_unheard = false;

HANDLE handle_of(std::FILE* stream) {
    const int descriptor = _fileno(stream);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the C library hands it out.
    return descriptor < 0 ? nullptr : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

/// Connects a stream that was not inherited to the console, or else to NUL. Returns false for NUL.
bool connect(std::FILE* stream, const char* console, const char* mode) {
    const bool is_connected =
        GetFileType(handle_of(stream)) != FILE_TYPE_UNKNOWN || std::freopen(console, mode, stream) != nullptr;
    if (!is_connected) std::freopen("NUL", mode, stream);
    _setmode(_fileno(stream), _O_BINARY);
    return is_connected;
}

std::wstring wide(std::string_view text) {
    return Path(as_utf8(text)).native();
}

struct Release {
    void operator()(IUnknown* object) const { object->Release(); }
};
template <class Interface>
using Com = std::unique_ptr<Interface, Release>;

/// Initialises COM, which the dialogs need on their thread.
class Apartment {
public:
    Apartment() = default;
    ~Apartment() {
        if (entered_) CoUninitialize();
    }
    Apartment(const Apartment&) = delete;
    Apartment& operator=(const Apartment&) = delete;

private:
    bool entered_ = SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE));
};

/// Returns null if the path does not exist.
Com<IShellItem> item_at(const Path& path) {
    IShellItem* item = nullptr;
    SHCreateItemFromParsingName(full_path(path).c_str(), nullptr, IID_PPV_ARGS(&item));
    return Com<IShellItem>(item);
}

Com<IFileDialog> make_dialog(const FileQuestion& question, const Path& folder) {
    const bool wants_folder = question.extensions.empty();
    const bool saves_file = !wants_folder && !question.suggested_name.empty();
    IFileDialog* made = nullptr;
    if (FAILED(CoCreateInstance(saves_file ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, nullptr, CLSCTX_INPROC_SERVER,
                                IID_PPV_ARGS(&made))))
        return nullptr;
    Com<IFileDialog> dialog(made);
    const FILEOPENDIALOGOPTIONS kind = wants_folder ? FOS_PICKFOLDERS
                                       : saves_file ? FOS_OVERWRITEPROMPT
                                                    : FOS_FILEMUSTEXIST;
    dialog->SetOptions(kind | FOS_FORCEFILESYSTEM | FOS_PATHMUSTEXIST | FOS_NOCHANGEDIR);
    dialog->SetTitle(wide(question.title).c_str());
    if (!wants_folder) {
        const std::wstring patterns = wide("*" + join(question.extensions, ";*"));
        const COMDLG_FILTERSPEC filter{patterns.c_str(), patterns.c_str()};
        dialog->SetFileTypes(1, &filter);
    }
    if (saves_file) {
        dialog->SetFileName(wide(question.suggested_name).c_str());
        dialog->SetDefaultExtension(wide(question.extensions[0].substr(1)).c_str());
    }
    // Windows remembers the last folder, and takes the default only the first time.
    if (const Com<IShellItem> start = item_at(".")) dialog->SetDefaultFolder(start.get());
    if (const Com<IShellItem> start = folder.empty() ? nullptr : item_at(folder)) dialog->SetFolder(start.get());
    return dialog;
}

/// Returns an empty path if the user cancels.
Path answer_of(IFileDialog& dialog) {
    IShellItem* item = nullptr;
    if (FAILED(dialog.Show(GetActiveWindow())) || FAILED(dialog.GetResult(&item))) return {};
    wchar_t* name = nullptr;
    if (FAILED(Com<IShellItem>(item)->GetDisplayName(SIGDN_FILESYSPATH, &name))) return {};
    Path path(name);
    CoTaskMemFree(name);
    return path;
}

}  // namespace

void connect_streams() {
    // hitlab.exe is a GUI program, so that a double-click opens no console. If it starts from a console, it attaches to
    // that.
    AttachConsole(ATTACH_PARENT_PROCESS);
    connect(stdin, "CONIN$", "r");
    connect(stdout, "CONOUT$", "w");
    is_unheard = !connect(stderr, "CONOUT$", "w");
    std::setvbuf(stderr, nullptr, _IONBF, 0);
}

void leave_console() {
    // Set by hitlab.com.
    if (std::getenv("HITLAB_IS_AWAITED")) return;
    is_unheard = is_unheard || is_terminal(stderr);
    for (std::FILE* stream : {stdout, stderr}) {
        if (is_terminal(stream)) std::freopen("NUL", "w", stream);
    }
    FreeConsole();
}

bool is_terminal(std::FILE* stream) {
    // Unlike isatty(), this is false for NUL.
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

void alert_if_unheard(const std::string& message) {
    if (is_unheard) MessageBoxW(nullptr, wide(message).c_str(), L"hitlab", MB_OK | MB_ICONERROR);
}

std::optional<Path> ask_for_file(const FileQuestion& question, const Path& folder) {
    const Apartment apartment;
    const Com<IFileDialog> dialog = make_dialog(question, folder);
    if (!dialog) return std::nullopt;
    Path path = answer_of(*dialog);
    if (path.empty() || question.suggested_name.empty()) return path;
    if (question.extensions.empty())
        return same_file(path, folder.empty() ? "." : folder) ? path / question.suggested_name : path;
    if (std::ranges::count(question.extensions, extension_of(path)) > 0) return path;
    // The dialog has not asked whether a file of the full name may be replaced.
    path += question.extensions[0];
    if (std::error_code ignored; !exists(path, ignored)) return path;
    return ask_for_file({question.title, question.extensions, path.filename().string()}, path.parent_path());
}

}  // namespace hitlab::desktop
