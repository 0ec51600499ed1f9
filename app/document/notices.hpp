#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/result.hpp"
#include "core/base/timing.hpp"

namespace hitlab {
namespace ops {
struct Report;
}

/// A message for the window. Errors stay until they are dismissed.
struct Notice {
    enum class Level : std::uint8_t { info, warning, error };

    Level level = Level::info;
    std::string text;
    Stopwatch age;
    /// Further text, for a tooltip.
    std::string more;
    /// Buttons, each with its label. Pressing one dismisses the notice, which stays until then.
    std::vector<std::pair<std::string, std::function<void()>>> actions;
};

/// The few latest messages.
class Notices {
public:
    void tell(Notice::Level level, std::string text);
    /// Shows warnings as one notice, with the first few in its text and more in its tooltip. Does nothing for none.
    void warn(const std::vector<std::string>& warnings);
    void show(const ops::Report& report);
    /// Shows a warning with buttons that act on it.
    void offer(std::string text, std::vector<std::pair<std::string, std::function<void()>>> actions);
    /// Returns whether a result is a success, and shows its error if not.
    bool succeeded(const Result<>& result);
    template <class T>
    bool succeeded(const Result<T>& result) {
        return result || succeeded(Result<>(tl::unexpected(result.error())));
    }

    [[nodiscard]] const std::vector<Notice>& all() const { return notices_; }
    void dismiss(std::size_t index);
    /// Removes the notices that have been shown long enough to be read.
    void expire();
    void clear() { notices_.clear(); }

private:
    std::vector<Notice> notices_;
};

}  // namespace hitlab
