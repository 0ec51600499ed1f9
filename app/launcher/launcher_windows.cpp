// hitlab.com. A shell does not wait for a windowed program such as hitlab.exe, and so never learns its exit code. But
// asked for "hitlab", it prefers a .com to an .exe. This console program runs the other beside it, and waits.

#include <windows.h>

#include <cstdio>
#include <string>

namespace {

/// While it lives, the console shows UTF-8, and obeys the escapes that move a progress bar.
class ConsoleSettings {
public:
    ConsoleSettings() {
        SetConsoleOutputCP(CP_UTF8);
        if (GetConsoleMode(errors_, &mode_)) SetConsoleMode(errors_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    ~ConsoleSettings() {
        SetConsoleOutputCP(code_page_);
        if (mode_ != 0) SetConsoleMode(errors_, mode_);
    }
    ConsoleSettings(const ConsoleSettings&) = delete;
    ConsoleSettings& operator=(const ConsoleSettings&) = delete;

private:
    HANDLE errors_ = GetStdHandle(STD_ERROR_HANDLE);
    UINT code_page_ = GetConsoleOutputCP();
    DWORD mode_ = 0;
};

std::wstring windowed_program() {
    constexpr DWORD longest_path = 32'768;
    std::wstring path(longest_path, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    return path.substr(0, path.rfind(L'.')) + L".exe";
}

/// Whatever is put in it ends when this program does, however that comes about.
HANDLE job_that_ends_with_us() {
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/// Ctrl+C ends the other program, and then this one in good order.
BOOL WINAPI keep_waiting(DWORD /*event*/) {
    return TRUE;
}

}  // namespace

int main() {
    const ConsoleSettings settings;
    SetConsoleCtrlHandler(keep_waiting, TRUE);
    SetEnvironmentVariableW(L"HITLAB_IS_AWAITED", L"1");
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child{};
    if (!CreateProcessW(windowed_program().c_str(), GetCommandLineW(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                        nullptr, nullptr, &start, &child)) {
        std::fprintf(stderr, "hitlab: cannot start hitlab.exe, which must lie beside hitlab.com (error %lu)\n",
                     GetLastError());
        return 1;
    }
    AssignProcessToJobObject(job_that_ends_with_us(), child.hProcess);
    ResumeThread(child.hThread);
    WaitForSingleObject(child.hProcess, INFINITE);
    DWORD code = 1;
    GetExitCodeProcess(child.hProcess, &code);
    return static_cast<int>(code);
}
