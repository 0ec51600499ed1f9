#include "app/document/notices.hpp"

#include <span>

#include "core/base/text.hpp"
#include "core/ops/job.hpp"

namespace hitlab {

void Notices::tell(Notice::Level level, std::string text) {
    constexpr std::size_t max_notices = 4;
    std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
    if (notices_.size() == max_notices) notices_.erase(notices_.begin());
    notices_.push_back({level, std::move(text)});
}

bool Notices::succeeded(const Result<>& result) {
    if (!result) tell(Notice::Level::error, result.error().message);
    return result.has_value();
}

void Notices::offer(std::string text, std::vector<std::pair<std::string, std::function<void()>>> actions) {
    tell(Notice::Level::warning, std::move(text));
    notices_.back().actions = std::move(actions);
}

void Notices::show(const ops::Report& report) {
    std::vector<std::string> warnings = report.warnings;
    if (!report.shortfall.empty()) warnings.insert(warnings.begin(), report.shortfall);
    warn(warnings);
}

void Notices::warn(const std::vector<std::string>& warnings) {
    if (warnings.empty()) return;
    const std::size_t shown = std::min<std::size_t>(warnings.size(), 3);
    std::string text = join({warnings.begin(), warnings.begin() + static_cast<std::ptrdiff_t>(shown)}, "\n");
    if (warnings.size() > shown) text += fmt::format("\nand {} more; point here to read on", warnings.size() - shown);
    tell(Notice::Level::warning, std::move(text));
    // This many warnings fit in a tooltip in a small window.
    constexpr std::size_t max_in_tooltip = 12;
    const std::span more = std::span(warnings).subspan(shown, std::min(warnings.size() - shown, max_in_tooltip));
    notices_.back().more = join({more.begin(), more.end()}, "\n");
}

void Notices::dismiss(std::size_t index) {
    assert(index < notices_.size());
    notices_.erase(notices_.begin() + static_cast<std::ptrdiff_t>(index));
}

void Notices::expire() {
    constexpr double info_seconds = 4, warning_seconds = 12;
    std::erase_if(notices_, [](const Notice& notice) {
        if (notice.level == Notice::Level::error || !notice.actions.empty()) return false;
        return notice.age.seconds() > (notice.level == Notice::Level::info ? info_seconds : warning_seconds);
    });
}

}  // namespace hitlab
