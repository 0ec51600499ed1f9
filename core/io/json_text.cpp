#include "core/io/json_text.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

class JsonScanner {
public:
    /// `text` is an object or a list.
    explicit JsonScanner(std::string_view text) : text_(text), is_object_(text.front() == '{') {}

    JsonLevel split() {
        JsonLevel level;
        JsonEntry next;
        // Comments belong to what precedes them until its line ends. If another entry follows on that line, those
        // after the comma belong to it instead.
        std::vector<std::string_view>* same_line = &level.opening;
        std::size_t before_comma = 0;
        for (at_ = 1; at_ + 1 < text_.size();) {
            const char c = text_[at_];
            if (c == '/') {
                (same_line ? *same_line : next.before).push_back(take_comment());
            } else if (!starts_value(c)) {
                if (c == '\n') same_line = nullptr;
                if (c == ',' && same_line) before_comma = same_line->size();
                if (c == unknown_mark || c == overridden_mark) next.mark = c;
                ++at_;
            } else {
                if (same_line) {
                    next.before.assign(same_line->begin() + static_cast<std::ptrdiff_t>(before_comma),
                                       same_line->end());
                    same_line->resize(before_comma);
                }
                take_entry(next);
                same_line = &level.entries.emplace_back(std::exchange(next, {})).after;
                before_comma = 0;
            }
        }
        level.closing = std::move(next.before);
        return level;
    }

private:
    static bool starts_value(char c) {
        return c == '"' || c == '{' || c == '[' || c == '-' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z');
    }

    std::string_view take_until(std::size_t end) {
        const std::size_t start = std::exchange(at_, std::min(end, text_.size()));
        return text_.substr(start, at_ - start);
    }

    std::string_view take_comment() {
        if (text_.substr(at_).starts_with("//")) return trim(take_until(text_.find('\n', at_)));
        return take_until(std::min(text_.find("*/", at_ + 2), text_.size()) + 2);
    }

    std::string_view take_string() {
        std::size_t end = at_ + 1;
        while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
        return take_until(end + 1);
    }

    void take_entry(JsonEntry& entry) {
        if (is_object_) {
            const std::string_view quoted = take_string();
            entry.key = quoted.substr(1, quoted.size() - 2);
            while (at_ < text_.size() && !starts_value(text_[at_])) {
                if (text_[at_] == '/') {
                    entry.before.push_back(take_comment());
                } else {
                    ++at_;
                }
            }
        }
        const std::string_view rest = text_.substr(at_);
        if (rest.starts_with('{') || rest.starts_with('[')) return take_brackets(entry);
        entry.value = rest.starts_with('"') ? take_string()
                                            : take_until(text_.find_first_not_of("0123456789+-.eEtrufalsn", at_ + 1));
    }

    void take_brackets(JsonEntry& entry) {
        const std::size_t start = at_;
        int depth = 0;
        do {
            const char c = text_[at_];
            entry.has_inner = entry.has_inner || c == '/' || c == unknown_mark || c == overridden_mark;
            if (c == '"') {
                take_string();
            } else if (c == '/') {
                take_comment();
            } else {
                depth += c == '{' || c == '[' ? 1 : -static_cast<int>(c == '}' || c == ']');
                ++at_;
            }
        } while (depth > 0 && at_ < text_.size());
        entry.value = text_.substr(start, at_ - start);
    }

    std::string_view text_;
    bool is_object_;
    std::size_t at_ = 0;
};

bool is_bracketed(std::string_view value) {
    return value.starts_with('{') || value.starts_with('[');
}

}  // namespace

JsonLevel JsonLevel::of(std::string_view value) {
    return is_bracketed(value) ? JsonScanner(value).split() : JsonLevel();
}

const JsonEntry* JsonLevel::find(std::string_view key) const {
    const auto found =
        std::ranges::find_if(entries, [&](const JsonEntry& entry) { return entry.key == key && entry.mark == 0; });
    return found == entries.end() ? nullptr : &*found;
}

std::string plain_json(std::string_view value) {
    if (!is_bracketed(value)) {
        const std::optional<double> number = parse_number(value);
        return number ? fmt::format("{}", *number + 0.0) : std::string(value);
    }
    std::string text(1, value.front());
    for (const JsonEntry& entry : JsonLevel::of(value).entries) {
        if (entry.mark == 0) text.append(entry.key).append(":").append(plain_json(entry.value)).append(",");
    }
    return text + value.back();
}

std::string with_line_feeds(std::string text) {
    std::size_t size = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\r' || text[at + 1] != '\n') text[size++] = text[at] == '\r' ? '\n' : text[at];
    }
    text.resize(size);
    return text;
}

}  // namespace hitlab
