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

    Result<TscnFile> file() {
        TscnFile file;
        at_ = text_.size() - without_byte_order_marks(text_).size();
        TscnSection* section = nullptr;
        while (skip_space()) {
            if (text_[at_] != '[') {
                if (!section) return damaged();
                HITLAB_CHECK(add_field(section->properties, ";\n"));
                section->properties.items.back().trail = take_rest_of_line();
                continue;
            }
            HITLAB_TRY(next, heading());
            auto& list = next.tag.ends_with("_resource") ? file.resources
                         : next.tag == "node"            ? file.nodes
                                                         : file.others;
            section = section ? &list.emplace_back() : &file.header;
            *section = std::move(next);
        }
        if (file.header.tag != "gd_scene") return fail("it is not a Godot scene");
        const std::string format = file.header.heading.get("format");
        if (format != "3" && format != "4") return fail("it is not a scene of Godot 4");
        file.tail = text_.substr(taken_);
        file.has_crlf = text_.find("\r\n") < text_.find('\n');
        return file;
    }

private:
    /// Skips comments too. Returns whether any text is left.
    bool skip_space() {
        while (true) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (at_ == text_.size() || text_[at_] != ';') return at_ < text_.size();
            at_ = text_.find('\n', at_);
        }
    }

    /// Returns the text that no item has yet, up to `end`.
    std::string take_layout(std::size_t end) {
        const std::size_t start = std::exchange(taken_, end);
        return std::string(text_.substr(start, end - start));
    }

    /// Takes the blanks and any comment after an item.
    std::string take_rest_of_line() {
        const std::size_t next = std::min(text_.find_first_not_of(" \t", at_), text_.size());
        at_ = text_.substr(next).starts_with(';') ? std::min(text_.find_first_of("\r\n", next), text_.size()) : next;
        return take_layout(at_);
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
        const std::string_view taken = trim(text_.substr(start, at_ - start));
        if (!taken.empty()) at_ = taken.data() + taken.size() - text_.data();
        return taken;
    }

    Result<TscnSection> heading() {
        ++at_;
        TscnSection section{std::string(take_until(" \t\r\n]"))};
        if (section.tag.empty()) return damaged();
        section.lead = take_layout(at_);
        while (skip_space() && text_[at_] != ']') HITLAB_CHECK(add_field(section.heading, " \t\r\n]"));
        if (at_ == text_.size()) return damaged();
        ++at_;
        section.trail = take_rest_of_line();
        return section;
    }

    Result<> add_field(TscnFields& fields, std::string_view stops) {
        const std::string_view key = take_until("=\n");
        at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
        if (key.empty() || at_ == text_.size() || text_[at_] != '=') return damaged();
        ++at_;
        skip_space();
        const std::string_view value = take_until(stops);
        if (value.empty()) return damaged();
        fields.items.push_back({std::string(key), std::string(value), take_layout(value.data() - text_.data())});
        taken_ = at_;
        return {};
    }

    [[nodiscard]] tl::unexpected<Error> damaged() const {
        return fail("line {} is not in Godot's format", 1 + std::ranges::count(text_.substr(0, at_), '\n'));
    }

    std::string_view text_;
    /// The parser's place, and the end of the text that has gone into items.
    std::size_t at_ = 0, taken_ = 0;
};

}  // namespace

std::string TscnFields::get(std::string_view key) const {
    const auto found = std::ranges::find(items, key, &TscnField::key);
    return found == items.end() ? "" : found->value;
}

void TscnFields::set(const std::string& key, const std::string& value) {
    const auto found = std::ranges::find(items, key, &TscnField::key);
    if (found == items.end()) {
        if (!value.empty()) items.push_back({key, value});
    } else if (value.empty()) {
        items.erase(found);
    } else {
        found->value = value;
    }
}

std::string TscnSection::text(std::string_view key) const {
    return tscn_unquoted(heading.get(key));
}

std::string TscnSection::path() const {
    return text("parent").empty() ? "." : tscn_child_path(text("parent"), text("name"));
}

void TscnSection::forget_layout() {
    lead = trail = "";
    for (TscnFields* fields : {&heading, &properties}) {
        for (TscnField& field : fields->items) field.lead = field.trail = "";
    }
}

Result<TscnFile> TscnFile::parse(std::string_view text) {
    return TscnParser(text).file();
}

std::string TscnFile::text() const {
    const std::string_view eol = has_crlf ? "\r\n" : "\n";
    std::string text;
    const auto print = [&](const TscnSection& section) {
        text += section.lead.empty() ? fmt::format("{0}{0}[{1}", eol, section.tag) : section.lead;
        for (const auto& [key, value, lead, trail] : section.heading.items)
            text += (lead.empty() ? fmt::format(" {}=", key) : lead) + value;
        text += section.trail.empty() ? "]" : section.trail;
        for (const auto& [key, value, lead, trail] : section.properties.items)
            text.append(lead.empty() ? fmt::format("{}{} = ", eol, key) : lead).append(value).append(trail);
    };
    print(header);
    // Godot needs the external resources first.
    for (const bool is_external : {true, false}) {
        for (const TscnSection& each : resources) {
            if ((each.tag == "ext_resource") == is_external) print(each);
        }
    }
    std::ranges::for_each(nodes, print);
    std::ranges::for_each(others, print);
    return text + tail;
}

TscnSection* TscnFile::resource(const std::string& value) {
    if (!value.starts_with("ExtResource(") && !value.starts_with("SubResource(")) return nullptr;
    std::string reference;
    change_tscn_references(value, [&](const std::string& found) { return reference = found; });
    const auto is_right = [&] {
        const auto found = indices_.find(reference);
        return found != indices_.end() && found->second < resources.size() &&
               tscn_reference(resources[found->second]) == reference;
    };
    if (!is_right()) {
        for (std::size_t i = 0; i < resources.size(); ++i) indices_[tscn_reference(resources[i])] = i;
    }
    return is_right() ? &resources[indices_[reference]] : nullptr;
}

std::map<std::string, int> TscnFile::count_references() const {
    std::map<std::string, int> counts;
    for (const auto* list : {&resources, &nodes, &others}) {
        for (const TscnSection& section : *list) {
            for (const TscnFields* fields : {&section.heading, &section.properties}) {
                for (const TscnField& field : fields->items) {
                    change_tscn_references(field.value, [&](const std::string& reference) {
                        ++counts[reference];
                        return reference;
                    });
                }
            }
        }
    }
    return counts;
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
    if (value.find("Resource(") == std::string_view::npos) return std::string(value);
    std::string result;
    while (!value.empty()) {
        const bool is_reference = value.starts_with("ExtResource(") || value.starts_with("SubResource(");
        const std::size_t end = is_reference ? value.find(')') : std::string_view::npos;
        std::size_t length = value[0] == '"' ? std::min(end_of_tscn_string(value, 0), value.size()) : 1;
        if (end == std::string_view::npos) {
            result += value.substr(0, length);
        } else {
            const std::size_t start = value.find('(') + 1;
            const std::string reference =
                fmt::format("{}\"{}\")", value.substr(0, start), tscn_unquoted(trim(value.substr(start, end - start))));
            const std::string changed = change(reference);
            result += changed == reference ? value.substr(0, end + 1) : changed;
            length = end + 1;
        }
        value.remove_prefix(length);
    }
    return result;
}

}  // namespace hitlab::writers
