#include <memory>

#include "core/io/process.hpp"

// This comes last, since it defines macros such as near and far.
#include <windows.h>

namespace hitlab {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Our arguments are options and paths, which hold no quotes. A backslash before the closing quote would escape it.
std::wstring quoted_argument(const Path& word) {
    return L"\"" + word.native() + (word.native().ends_with(L'\\') ? L"\\\"" : L"\"");
}

}  // namespace

const char* const program_extension = ".exe";

Result<std::optional<int>> run_program(const Path& program, std::span<const std::string> arguments, const Path& log,
                                       const std::function<bool()>& keeps_waiting) {
    std::wstring line = quoted_argument(program);
    for (const std::string& argument : arguments) line += L" " + quoted_argument(argument);
    SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
    const OwnedHandle output(CreateFileW(log.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                                         CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr),
                             CloseHandle);
    // Closing the job kills all that is left in it.
    const OwnedHandle job(CreateJobObjectW(nullptr, nullptr), CloseHandle);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

    STARTUPINFOW start{
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output.get(), .hStdError = output.get()};
    PROCESS_INFORMATION child{};
    if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED | CREATE_NO_WINDOW,
                        nullptr, nullptr, &start, &child))
        return fail("{}: cannot run it: {}", program.string(),
                    std::system_category().message(static_cast<int>(GetLastError())));
    const OwnedHandle process(child.hProcess, CloseHandle), thread(child.hThread, CloseHandle);
    AssignProcessToJobObject(job.get(), process.get());
    ResumeThread(thread.get());
    constexpr DWORD pause_ms = 2;
    while (WaitForSingleObject(process.get(), pause_ms) == WAIT_TIMEOUT) {
        if (!keeps_waiting()) return std::nullopt;
    }
    DWORD code = 1;
    GetExitCodeProcess(process.get(), &code);
    return static_cast<int>(code);
}

void set_variable(const char* name, const std::string& value) {
    _putenv_s(name, value.c_str());
}

}  // namespace hitlab
