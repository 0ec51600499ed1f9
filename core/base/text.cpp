#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace hitlab {

std::string_view trim(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n\v\f\x1a";
    constexpr std::string_view no_break_space = "\xC2\xA0";
    for (;;) {
        text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
        text.remove_suffix(text.size() - (text.find_last_not_of(spaces) + 1));
        if (text.starts_with(no_break_space)) {
            text.remove_prefix(2);
        } else if (text.ends_with(no_break_space)) {
            text.remove_suffix(2);
        } else {
            return text;
        }
    }
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        pieces.push_back(text.substr(0, end));
    }
    return pieces;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
    std::string result;
    for (const std::string& item : items) result.append(&item == items.data() ? "" : separator).append(item);
    return result;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    return done == 0 ? std::move(text) : result.append(text, done);
}

std::string_view take_line(std::string_view& text) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
    if (error == std::errc::result_out_of_range) {
        const bool tiny = text.find('-', 1) != std::string_view::npos;
        return tiny ? 0 : std::copysign(std::numeric_limits<double>::infinity(), text.starts_with('-') ? -1 : 1);
    }
    return value;
}

char32_t take_character(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    char32_t character = lead & (0x7F >> size);
    bool valid = lead >= 0xC2 && lead <= 0xF4 && size <= text.size();
    for (std::size_t i = 1; valid && i < size; ++i) {
        valid = (text[i] & 0xC0) == 0x80;
        character = character << 6 | (text[i] & 0x3F);
    }
    const char32_t smallest = size == 4 ? 0x10000 : size == 3 ? 0x800 : 0x80;
    valid = valid && character >= smallest && character <= 0x10FFFF && (character & ~0x7FFU) != 0xD800;
    text.remove_prefix(valid ? size : 1);
    if (valid) return character;
    constexpr std::u32string_view windows_1252 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    return lead >= 0x80 && lead < 0xA0 ? windows_1252[lead - 0x80] : lead;
}

void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) return text.push_back(static_cast<char>(character));
    const int tail = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text.push_back(static_cast<char>(0xFF80U >> tail | character >> 6 * tail));
    for (int i = tail - 1; i >= 0; --i) text.push_back(static_cast<char>(0x80 | (character >> 6 * i & 0x3F)));
}

std::string as_utf8(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) append_utf8(result, take_character(text));
    return result;
}

std::string excerpt(std::string_view text) {
    std::string result;
    for (int count = 0; count < 40 && !text.empty(); ++count) append_utf8(result, std::max(take_character(text), U' '));
    return text.empty() ? result : result + "...";
}

std::string with_commas(std::size_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string format_seconds(double seconds) {
    if (seconds < 999.5e-9) return fmt::format("{:.0f} ns", seconds * 1e9);
    if (seconds < 999.5e-6) return fmt::format("{:.3g} µs", seconds * 1e6);
    if (seconds < 999.5e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
    return fmt::format("{:.2f} s", seconds);
}

std::string format_bytes(std::size_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (size < 1e3) return fmt::format("{} B", bytes);
    return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

std::string format_metres(double metres) {
    const double size = std::abs(metres);
    if (size >= 9999.5) return fmt::format("{:.4g} km", metres / 1e3);
    if (size >= 0.9995 || size < 1e-12) return fmt::format("{:.4g} m", size < 1e-12 ? 0 : metres);
    return size >= 0.009995 ? fmt::format("{:.3g} cm", metres * 1e2) : fmt::format("{:.3g} mm", metres * 1e3);
}

}  // namespace hitlab
