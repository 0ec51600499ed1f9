#include "core/io/models/obj_pass.hpp"

#include <charconv>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Returns the byte length of the blank at `at`, or 0. Text pasted from a web page has no-break spaces, and
/// concatenated files have byte-order marks.
std::size_t blank_size(std::string_view line, std::size_t at) {
    const auto c = static_cast<unsigned char>(line[at]);
    if (c <= ' ' || c == 0xA0) return 1;
    if (c < 0xC2) return 0;
    return line.substr(at).starts_with("\xC2\xA0") ? 2 : line.substr(at).starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

bool is_harmless(std::string_view keyword) {
    constexpr std::array known{"s",     "mg",       "vp",       "usemap",     "maplib",   "lod",
                               "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    return std::ranges::find(known, keyword) != known.end();
}

/// Quickly counts a lower bound of the triangles, from the faces in the common spelling. It stops past the limit.
std::size_t plain_triangles_in(std::string_view text) {
    std::size_t triangles = 0;
    for (std::size_t at = 0; at < text.size() && triangles <= limits::triangles;) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        std::size_t corners = 0;
        if (text[at] == 'f' && end - at > 1 && text[at + 1] == ' ') {
            for (std::size_t i = at + 2; i < end && text[i] != '#' && text[i] != '\r'; ++i)
                corners += static_cast<std::size_t>(text[i - 1] == ' ' && text[i] >= '-' && text[i] <= '9');
        }
        triangles += std::max<std::size_t>(corners, 2) - 2;
        at = end + 1;
    }
    return triangles;
}

}  // namespace

ObjPass::ObjPass(std::string_view text, Model& model, Progress* progress)
    : text_(text), size_(text.size()), model_(model), progress_(progress) {
    // A triangle takes at least two characters.
    if (size_ > 2 * limits::triangles && plain_triangles_in(text) > limits::triangles)
        error_ = Error{fmt::format("more triangles than the limit of {}", with_commas(limits::triangles))};
}

ObjPass::int_type ObjPass::underflow() {
    constexpr std::size_t block_size = 1 << 16;
    clean_.clear();
    while (!error_ && !text_.empty() && clean_.size() < block_size) {
        line_ = next_line_++;
        if (const Result<> done = statement(take_line(text_)); !done)
            error_ = Error{fmt::format("{}, line {}", done.error().message, line_)};
        if (line_ % 4096 == 0 &&
            !keep_going(progress_, 1 - static_cast<double>(text_.size()) / static_cast<double>(size_)))
            error_ = Error{"cancelled"};
    }
    if (error_ || clean_.empty()) return traits_type::eof();
    setg(clean_.data(), clean_.data(), clean_.data() + clean_.size());
    return traits_type::to_int_type(clean_[0]);
}

void ObjPass::split_words(std::string_view line) {
    for (std::size_t at = 0; at < line.size() && line[at] != '#';) {
        if (const std::size_t blank = blank_size(line, at)) {
            at += blank;
            continue;
        }
        const std::size_t start = at;
        while (at < line.size() && line[at] != '#' && blank_size(line, at) == 0) ++at;
        words_.push_back(line.substr(start, at - start));
    }
}

Result<> ObjPass::statement(std::string_view line) {
    words_.clear();
    split_words(line);
    if (words_.empty()) return {};
    const std::string keyword = lower_case(words_[0]);

    // Names may hold '#' and end in a backslash, as Windows folders do.
    if (keyword == "g" || keyword == "o" || keyword == "usemtl" || keyword == "mtllib") {
        std::string_view name = line.substr(words_[0].data() + keyword.size() - line.data());
        name = trim(name.substr(0, name.find(" # ")));
        if (keyword == "mtllib") {
            libraries_.emplace_back(name);
        } else {
            clean_.append(keyword).append(" ").append(name).append("\n");
        }
        return {};
    }
    while (!words_.empty() && words_.back().ends_with('\\')) {
        words_.back().remove_suffix(1);
        if (words_.back().empty()) words_.pop_back();
        ++next_line_;
        split_words(take_line(text_));
    }

    if (keyword == "v") return vertex();
    if (keyword == "f" || keyword == "fo") return face();
    if (keyword == "vt") {
        attribute(keyword, 2);
        ++uv_count_;
    } else if (keyword == "vn") {
        attribute(keyword, 3);
        ++normal_count_;
    } else if (keyword == "l" || keyword == "p") {
        (keyword == "l" ? has_lines_ : has_points_) = true;
    } else if (keyword.size() > 1 && (keyword[0] == 'v' || keyword[0] == 'f') &&
               keyword.find_first_of("0123456789-+.,;") == 1) {
        // Skipping a vertex would shift every index after it.
        return fail("expected a space after \"{}\" in \"{}\"", keyword[0], excerpt(line));
    } else if (!is_harmless(keyword) && warned_.size() < 8) {
        warn_once(fmt::format("skipped the unsupported statement \"{}\"", excerpt(keyword)));
    }
    return {};
}

Result<double> ObjPass::coordinate(std::string_view word) {
    std::optional<double> value = parse_number(word);
    if (value) {
        has_decimal_points_ = has_decimal_points_ || word.find('.') != std::string_view::npos;
    } else if (!word.ends_with(',')) {
        value = parse_number(replace_all(std::string(word), ",", "."));
        if (value && !std::exchange(has_decimal_commas_, true)) warn_once("read decimal commas as points");
    }
    if (!value) return fail("not a number (\"{}\")", excerpt(word));
    if (!std::isfinite(*value)) return fail("coordinate is not a finite number");
    if (std::abs(*value) > limits::coordinate)
        return fail("coordinate is beyond the limit of {:g}", limits::coordinate);
    return *value;
}

Result<> ObjPass::vertex() {
    // Old Microsoft libraries print 1.#INF and 1.#QNAN, which would pass for 1. and a comment.
    const char* after = words_.back().data() + words_.back().size();
    if (words_.back().ends_with("1.") && after < text_.data() && *after == '#')
        return fail("coordinate is not a finite number");
    if (words_.size() < 4) return fail("vertex needs three numbers");
    std::array<double, 6> values{};
    const bool has_color = words_.size() >= 7;
    for (std::size_t i = 0; i < (has_color ? 6 : 3); ++i) {
        HITLAB_TRY(value, coordinate(words_[i + 1]));
        values[i] = value;
    }
    if (has_decimal_points_ && has_decimal_commas_) return fail("vertices mix decimal points and commas");
    if (words_.size() == 6 || words_.size() > 9)
        return fail("vertex has {} numbers, which is neither a position nor one with a colour", words_.size() - 1);
    if (model_.mesh.vertices.size() >= 3 * limits::triangles)
        return fail("more vertices than the limit of {}", with_commas(3 * limits::triangles));
    model_.mesh.vertices.emplace_back(values[0], values[1], values[2]);
    if (has_color) {
        const Vec3 color(values[3], values[4], values[5]);
        model_.colors.resize(model_.mesh.vertices.size(), white);
        model_.colors.back() = to_color({max_component(color) > 1.5 ? color / 255.0 : color, 1});
    }
    return {};
}

void ObjPass::attribute(std::string_view keyword, std::size_t size) {
    clean_ += keyword;
    for (std::size_t i = 1; i <= size && i < words_.size(); ++i) {
        const std::size_t start = clean_.append(" ").size();
        clean_ += words_[i];
        std::replace(clean_.begin() + static_cast<std::ptrdiff_t>(start), clean_.end(), ',', '.');
        const std::optional<double> value = parse_number(std::string_view(clean_).substr(start));
        if (value && std::abs(*value) < limits::coordinate) continue;
        warn_once("a normal or texture coordinate is not a finite number");
        clean_.resize(start);
        clean_ += '0';
    }
    clean_ += '\n';
}

Result<> ObjPass::face() {
    const std::size_t corners = words_.size() - 1;
    if (corners < 3) return fail("face with fewer than three vertices");
    if (corners > limits::polygon_corners)
        return fail("face with more corners than the limit of {}", with_commas(limits::polygon_corners));
    triangle_count_ += corners - 2;
    if (triangle_count_ > limits::triangles)
        return fail("more triangles than the limit of {}", with_commas(limits::triangles));
    clean_ += 'f';
    for (std::size_t i = 1; i <= corners; ++i) HITLAB_CHECK(corner(words_[i]));
    clean_ += '\n';
    return {};
}

Result<> ObjPass::corner(std::string_view word) {
    assert(!word.empty());
    const std::array counts{model_.mesh.vertices.size(), uv_count_, normal_count_};
    const char* at = word.data();
    const char* const end = at + word.size();
    for (std::size_t field = 0; field < counts.size() && at < end; ++field) {
        if (field > 0 && *at++ != '/') return fail("not a vertex index (\"{}\")", excerpt(word));
        clean_ += field == 0 ? ' ' : '/';
        if (field > 0 && (at == end || *at == '/')) continue;
        if (*at == '+') ++at;
        long long written = 0;
        const auto [next, error] = std::from_chars(at, end, written);
        if (error != std::errc()) return fail("not a vertex index (\"{}\")", excerpt(word));
        at = next;

        const auto count = static_cast<long long>(counts[field]);
        const long long index = written < 0 ? count + 1 + written : written;
        if (field == 0 && written == 0) return fail("vertex index 0 (OBJ counts from 1)");
        if (field == 0 && index < 1) return fail("vertex index {} out of range ({} vertices)", written, count);
        if (field == 0 && index > count && (forward_.empty() || index > forward_.back().index))
            forward_.push_back({index, line_});
        // An index that cannot be right stays out of range, for the reader to drop with a warning.
        std::array<char, 12> digits{};
        constexpr long long largest = std::numeric_limits<int>::max();
        clean_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                                   index < 1 ? largest : std::min(index, largest))
                                         .ptr);
    }
    if (at != end) return fail("not a vertex index (\"{}\")", excerpt(word));
    return {};
}

void ObjPass::warn_once(const std::string& warning) {
    if (std::ranges::find(warned_, warning) != warned_.end()) return;
    warned_.push_back(warning);
    model_.warnings.push_back(fmt::format("{}, line {}", warning, line_));
}

Result<> ObjPass::finish() {
    if (error_) return tl::unexpected(*error_);
    const std::size_t count = model_.mesh.vertices.size();
    for (const auto& [index, line] : forward_) {
        if (static_cast<std::size_t>(index) > count)
            return fail("vertex index {} out of range ({} vertices), line {}", index, count, line);
    }
    if (triangle_count_ == 0 && count == 0) return fail("not an OBJ model (no vertices or faces)");
    if (triangle_count_ == 0)
        return fail("no faces ({})", has_lines_ ? "lines only" : has_points_ ? "points only" : "point cloud");
    if (has_lines_ || has_points_) model_.warnings.emplace_back("left out lines and points, which have no surface");
    if (!model_.colors.empty()) model_.colors.resize(count, white);
    return {};
}

}  // namespace hitlab
