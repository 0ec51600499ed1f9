#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hitlab {

/// Without spaces at either end, no-break ones included.
std::string_view trim(std::string_view text);
/// Only ASCII letters change.
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& items, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// Takes the first line off `text`. A line ends with LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// The whole of `text` as a number, correctly rounded, in any locale. It may be infinite or NaN.
std::optional<double> parse_number(std::string_view text);

/// Takes the first character off `text`. A byte that is not UTF-8 is read as Windows-1252.
char32_t take_character(std::string_view& text);
void append_utf8(std::string& text, char32_t character);
/// Valid UTF-8, by the rule of take_character.
std::string as_utf8(std::string_view text);
/// Returns a path as UTF-8, to show or to quote. On Linux a file's name can hold any bytes.
inline std::string path_text(const std::filesystem::path& path) {
    return as_utf8(path.string());
}
/// The start of `text`, on one line, to quote in a message.
std::string excerpt(std::string_view text);

/// 12345 as "12,345".
std::string with_commas(std::size_t count);
/// "1 part", "2 parts".
std::string counted(std::size_t count, std::string_view noun);
/// Three digits in the handiest unit: "840 ns", "1.25 ms".
std::string format_seconds(double seconds);
std::string format_bytes(std::size_t bytes);
/// Three or four digits in the handiest unit: "4.2 mm", "12.35 m".
std::string format_metres(double metres);

}  // namespace hitlab
