#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.hpp"

namespace hitlab {

/// Removes white space, including no-break spaces, from both ends.
std::string_view trim(std::string_view text);
/// Only ASCII letters change.
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits a list at its commas, trims each name, and drops the empty ones.
std::vector<std::string> listed_names(std::string_view list);
std::string join(const std::vector<std::string>& items, std::string_view separator);
/// Returns whether all of a name matches a pattern, in which * stands for any text. Case is ignored.
bool matches(std::string_view name, std::string_view pattern);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// Removes the first line from `text` and returns it. A line ends with LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Parses all of `text` as a correctly rounded number, regardless of locale. The result may be infinite or NaN.
std::optional<double> parse_number(std::string_view text);

/// Decodes a text file into valid UTF-8. A byte-order mark declares UTF-16 or UTF-32, and is removed. All else is
/// UTF-8, whose invalid bytes become U+FFFD. Zero bytes near the start are an error.
Result<std::string> decode_text(std::string bytes);
/// Like decode_text(), but keeps invalid bytes. Model readers use it, so that names in a legacy code page stay
/// distinct.
Result<std::string> transcode_text(std::string bytes);
/// Skips any UTF-8 byte-order marks at the start.
std::string_view without_byte_order_marks(std::string_view text);
/// For a file that declares ISO-8859-1.
std::string latin1_to_utf8(std::string_view bytes);

inline constexpr char32_t replacement_character = 0xFFFD;
/// Removes the first character from `text`, which must not be empty. An invalid byte gives U+FFFD.
char32_t take_character(std::string_view& text);
/// `character` must be a Unicode scalar value.
void append_utf8(std::string& text, char32_t character);
/// Returns a copy in which invalid bytes are U+FFFD.
std::string as_utf8(std::string_view text);
/// Applies as_utf8() in place. Returns whether that changed the text.
bool repair_utf8(std::string& text);
/// Returns a path as UTF-8, to show or to quote. On Linux a file's name can hold any bytes.
inline std::string path_text(const std::filesystem::path& path) {
    return as_utf8(path.string());
}
/// Returns the start of `text` as one line of valid UTF-8, to quote in a message.
std::string excerpt(std::string_view text);

/// Returns "a, b, c and 12 more", with each name as its excerpt().
std::string listed_briefly(std::vector<std::string> names);

/// Formats 12345 as "12,345".
std::string with_commas(std::size_t count);
/// Returns "1 part" or "2 parts".
std::string counted(std::size_t count, std::string_view noun);
/// Formats three digits in a suitable unit: "840 ns", "1.25 ms".
std::string format_seconds(double seconds);
std::string format_bytes(std::size_t bytes);
/// Formats three or four digits in a suitable unit: "4.2 mm", "12.35 m".
std::string format_metres(double metres);

struct LengthUnit {
    std::string_view name;
    double metres;
    int decimals;  ///< Enough to show about a tenth of a millimetre.
};

inline constexpr std::array<LengthUnit, 4> length_units{
    {{"mm", 0.001, 1}, {"cm", 0.01, 2}, {"m", 1, 4}, {"in", 0.0254, 2}}};

}  // namespace hitlab
