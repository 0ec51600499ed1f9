#include "core/base/text.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

namespace hitlab {
namespace {

/// Returns the code units of text that starts with a byte-order mark, in this machine's byte order.
template <class Unit>
std::basic_string<Unit> code_units(std::string bytes) {
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    std::memcpy(units.data(), bytes.data(), units.size() * sizeof(Unit));
    std::string().swap(bytes);
    if (units[0] != 0xFEFF) {
        for (Unit& unit : units) std::ranges::reverse(std::as_writable_bytes(std::span(&unit, 1)));
    }
    return units;
}

}  // namespace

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

std::vector<std::string> listed_names(std::string_view list) {
    std::vector<std::string> names;
    for (const std::string_view word : split(list, ',')) {
        if (!trim(word).empty()) names.push_back(as_utf8(trim(word)));
    }
    return names;
}

bool matches(std::string_view name, std::string_view pattern) {
    const std::string lower_name = lower_case(name), lower_pattern = lower_case(pattern);
    const std::vector<std::string_view> pieces = split(lower_pattern, '*');
    if (pieces.size() <= 1) return lower_name == lower_pattern;
    if (!lower_name.starts_with(pieces.front())) return false;
    std::size_t from = pieces.front().size();
    for (const std::string_view piece : std::span(pieces).subspan(1, pieces.size() - 2)) {
        from = lower_name.find(piece, from);
        if (from == std::string::npos) return false;
        from += piece.size();
    }
    return std::string_view(lower_name).substr(from).ends_with(pieces.back());
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    assert(!from.empty());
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
    assert(!text.empty());
    constexpr std::size_t longest_sequence = 4;
    const char* at = text.data();
    const bool is_valid = utf8::find_invalid(at, at + std::min(text.size(), longest_sequence)) != at;
    const char32_t character = is_valid ? utf8::unchecked::next(at) : replacement_character;
    text.remove_prefix(is_valid ? at - text.data() : 1);
    return character;
}

void append_utf8(std::string& text, char32_t character) {
    utf8::append(character, text);
}

std::string as_utf8(std::string_view text) {
    return utf8::replace_invalid(text);
}

bool repair_utf8(std::string& text) {
    // Most text is ASCII, which this skips several times as fast as the library does.
    const auto rest = std::ranges::find_if(text, [](unsigned char c) { return c >= 0x80; });
    if (utf8::is_valid(rest, text.end())) return false;
    text = as_utf8(text);
    return true;
}

std::string latin1_to_utf8(std::string_view bytes) {
    const auto* const code_points = reinterpret_cast<const unsigned char*>(bytes.data());
    std::string text;
    utf8::utf32to8(code_points, code_points + bytes.size(), std::back_inserter(text));
    return text;
}

Result<std::string> transcode_text(std::string bytes) {
    using namespace std::string_view_literals;
    try {
        if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
            bytes = utf8::utf32to8(code_units<char32_t>(std::move(bytes)));
        } else if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
            bytes = utf8::utf16to8(code_units<char16_t>(std::move(bytes)));
        }
    } catch (const utf8::exception&) {
        return fail("its UTF-16 or UTF-32 text is damaged; save it as UTF-8");
    }
    bytes.erase(0, bytes.size() - without_byte_order_marks(bytes).size());
    // Zeros at the end are padding.
    const std::size_t checked = std::min<std::size_t>(512, bytes.find_last_not_of('\0'));
    if (std::string_view(bytes).substr(0, checked).find('\0') != std::string_view::npos)
        return fail(
            "it is binary data, or UTF-16 or UTF-32 without a byte-order mark; if it is text, save it as UTF-8");
    return bytes;
}

Result<std::string> decode_text(std::string bytes) {
    Result<std::string> text = transcode_text(std::move(bytes));
    if (text) repair_utf8(*text);
    return text;
}

std::string_view without_byte_order_marks(std::string_view text) {
    while (utf8::starts_with_bom(text)) text.remove_prefix(std::size(utf8::bom));
    return text;
}

std::string excerpt(std::string_view text) {
    std::string result;
    for (int count = 0; count < 40 && !text.empty(); ++count) append_utf8(result, std::max(take_character(text), U' '));
    return text.empty() ? result : result + "...";
}

std::string with_commas(std::size_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string listed_briefly(std::vector<std::string> names) {
    constexpr std::size_t max_listed = 8;
    const std::size_t more = names.size() - std::min(names.size(), max_listed);
    names.resize(names.size() - more);
    for (std::string& name : names) name = excerpt(name);
    return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", with_commas(more)) : "");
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
