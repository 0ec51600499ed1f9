#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The text of valid JSON with its comments, which nlohmann::json drops. It is split one level at a time, so that what
// has no annotations is only skipped. See json_annotations.hpp.

namespace hitlab {

// These bytes occur in no UTF-8.
/// Precedes the key of a member that the reader did not know.
inline constexpr char unknown_mark = '\xFF';
/// Precedes the key of a member that a later one of the same key overrides.
inline constexpr char overridden_mark = '\xFE';
/// Stands in an empty list for items that are written separately.
inline constexpr char gap_mark = '\xFD';

/// A member of an object, or an item of a list. All views are into the text that was split.
struct JsonEntry {
    std::string_view key;  ///< As written, without its quotes.
    std::string_view value;
    char mark = 0;
    /// The comments above it, and those that follow it on its last line.
    std::vector<std::string_view> before, after;
    /// Whether there is a comment or a mark inside the value.
    bool has_inner = false;

    [[nodiscard]] bool is_annotated() const { return mark != 0 || has_inner || !before.empty() || !after.empty(); }
    [[nodiscard]] bool is_object() const { return value.starts_with('{'); }
    [[nodiscard]] bool is_list() const { return value.starts_with('['); }
};

/// The content of an object or a list.
struct JsonLevel {
    std::vector<JsonEntry> entries;
    /// The comments on the line of the opening bracket, and those below the last entry.
    std::vector<std::string_view> opening, closing;

    /// Splits a value whose lines end with LF. Anything but an object or a list is empty.
    static JsonLevel of(std::string_view value);
    /// Returns the member that has this key and no mark, or null.
    [[nodiscard]] const JsonEntry* find(std::string_view key) const;
};

/// Returns a value without its layout, comments and marked members, and with each number in its shortest form.
std::string plain_json(std::string_view value);

/// Returns `text` with LF for each CRLF and CR.
std::string with_line_feeds(std::string text);

}  // namespace hitlab
