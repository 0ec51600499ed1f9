#pragma once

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
    /// What `text` has no room for.
    std::string more;
};

/// The few latest messages.
class Notices {
public:
    void tell(Notice::Level level, std::string text);
    /// As one notice, with the first few spelt out and more for a tooltip. None make no notice.
    void warn(const std::vector<std::string>& warnings);
    /// Shows a job's shortfall and warnings.
    void show(const ops::Report& report);
    /// Shows the error, if there is one.
    bool succeeded(const Result<>& result);
    template <class T>
    bool succeeded(const Result<T>& result) {
        return result || succeeded(Result<>(tl::unexpected(result.error())));
    }

    [[nodiscard]] const std::vector<Notice>& all() const { return notices_; }
    void dismiss(std::size_t index);
    /// Drops those that have been up for long enough to be read.
    void expire();
    void clear() { notices_.clear(); }

private:
    std::vector<Notice> notices_;
};

}  // namespace hitlab
