#include "core/io/engines/godot/scene_text.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace hitlab::writers {
namespace {

/// Returns the offset after the string whose opening quote is at `at`, or npos if it does not end.
std::size_t end_of_tscn_string(std::string_view text, std::size_t at) {
    for (++at; at < text.size(); ++at) {
        if (text[at] == '"') return at + 1;
        if (text[at] == '\\') ++at;
    }
    return std::string_view::npos;
}

class TscnParser {
public:
    explicit TscnParser(std::string_view text) : text_(text) {}

    Result<std::vector<TscnSection>> sections() {
        std::vector<TscnSection> all;
        TscnFields opening;
        while (skip_space()) {
            TscnFields& properties = all.empty() ? opening : all.back().properties;
            if (text_[at_] == ';') {
                const std::size_t start = std::exchange(at_, std::min(text_.find('\n', at_), text_.size()));
                properties.items.emplace_back("", text_.substr(start, at_ - start));
            } else if (text_[at_] == '[') {
                HITLAB_CHECK(add_heading(all.emplace_back()));
            } else {
                HITLAB_CHECK(add_field(properties, ";\n"));
            }
        }
        if (all.empty() || all[0].tag != "gd_scene") return fail("it is not a Godot scene");
        const std::string format = all[0].heading.get("format");
        if (format != "3" && format != "4") return fail("it is not a scene of Godot 4");
        all[0].properties.items.insert(all[0].properties.items.begin(), opening.items.begin(), opening.items.end());
        return all;
    }

private:
    /// Returns whether any text is left.
    bool skip_space() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return at_ < text_.size();
    }

    /// Takes the text up to the first of `stops` that is outside all strings and brackets. It is empty if one of those
    /// does not end.
    std::string_view take_until(std::string_view stops) {
        const std::size_t start = at_;
        constexpr std::string_view opening = "([{", closing = ")]}";
        std::string due;
        while (at_ < text_.size() && (!due.empty() || stops.find(text_[at_]) == std::string_view::npos)) {
            const char c = text_[at_];
            if (const std::size_t kind = opening.find(c); kind != std::string_view::npos) due += closing[kind];
            if (closing.find(c) != std::string_view::npos) {
                if (!due.ends_with(c)) return {};
                due.pop_back();
            }
            at_ = c == '"' ? end_of_tscn_string(text_, at_) : at_ + 1;
        }
        if (!due.empty() || at_ > text_.size()) at_ = start;
        return trim(text_.substr(start, at_ - start));
    }

    Result<> add_heading(TscnSection& section) {
        ++at_;
        section.tag = take_until(" \t\n]");
        if (section.tag.empty()) return damaged();
        while (skip_space() && text_[at_] != ']') HITLAB_CHECK(add_field(section.heading, " \t\n]"));
        if (at_ == text_.size()) return damaged();
        ++at_;
        return {};
    }

    Result<> add_field(TscnFields& fields, std::string_view stops) {
        const std::string_view key = take_until("=\n");
        if (key.empty() || at_ == text_.size() || text_[at_] != '=') return damaged();
        ++at_;
        skip_space();
        const std::string_view value = take_until(stops);
        if (value.empty()) return damaged();
        fields.items.emplace_back(key, value);
        return {};
    }

    [[nodiscard]] Result<> damaged() const {
        return fail("line {} is not in Godot's format", 1 + std::ranges::count(text_.substr(0, at_), '\n'));
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace

std::string TscnFields::get(std::string_view key) const {
    const auto found = std::ranges::find(items, key, &std::pair<std::string, std::string>::first);
    return found == items.end() ? "" : found->second;
}

void TscnFields::set(const std::string& key, const std::string& value) {
    const auto found = std::ranges::find(items, key, &std::pair<std::string, std::string>::first);
    if (found == items.end()) {
        if (!value.empty()) items.emplace_back(key, value);
    } else if (value.empty()) {
        items.erase(found);
    } else {
        found->second = value;
    }
}

std::string TscnSection::text(std::string_view key) const {
    return tscn_unquoted(heading.get(key));
}

std::string TscnSection::path() const {
    return text("parent").empty() ? "." : tscn_child_path(text("parent"), text("name"));
}

Result<std::vector<TscnSection>> parse_tscn(std::string_view text) {
    return TscnParser(text).sections();
}

std::string print_tscn(const std::vector<TscnSection>& sections) {
    std::string text;
    for (const TscnSection& section : sections) {
        text += (text.empty() ? "[" : "\n[") + section.tag;
        for (const auto& [key, value] : section.heading.items) text += fmt::format(" {}={}", key, value);
        text += "]\n";
        for (const auto& [key, value] : section.properties.items)
            text += key.empty() ? value + "\n" : fmt::format("{} = {}\n", key, value);
    }
    return text;
}

std::string tscn_unquoted(std::string_view value) {
    if (!value.starts_with('"')) return std::string(value);
    std::string text;
    for (std::size_t i = 1; i + 1 < value.size(); ++i) {
        if (value[i] == '\\') ++i;
        text += value[i];
    }
    return text;
}

std::string tscn_child_path(const std::string& parent, const std::string& name) {
    return parent == "." ? name : parent + "/" + name;
}

std::string tscn_reference(const TscnSection& resource) {
    return fmt::format("{}Resource(\"{}\")", resource.tag == "ext_resource" ? "Ext" : "Sub", resource.text("id"));
}

std::string change_tscn_references(std::string_view value,
                                   const std::function<std::string(const std::string&)>& change) {
    std::string result;
    while (!value.empty()) {
        const bool is_reference = value.starts_with("ExtResource(") || value.starts_with("SubResource(");
        const std::size_t end = is_reference ? value.find(')') : std::string_view::npos;
        std::size_t length = value[0] == '"' ? std::min(end_of_tscn_string(value, 0), value.size()) : 1;
        if (end == std::string_view::npos) {
            result += value.substr(0, length);
        } else {
            const std::size_t start = value.find('(') + 1;
            result += change(fmt::format("{}\"{}\")", value.substr(0, start),
                                         tscn_unquoted(trim(value.substr(start, end - start)))));
            length = end + 1;
        }
        value.remove_prefix(length);
    }
    return result;
}

}  // namespace hitlab::writers
