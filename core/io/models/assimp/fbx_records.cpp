#include "core/io/models/assimp/facts.hpp"

#include <stb_image.h>

#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::assimp {
namespace {

constexpr int deepest_record = 64;
/// Enough for a matrix, and for the weights of a shape key's stages.
constexpr std::size_t longest_kept_array = 64;
/// In the arrays of one binary file, whose compression could otherwise ask for gigabytes.
constexpr std::size_t max_animation_numbers = 100'000'000;

bool has_blend_shapes(std::string_view bytes) {
    // The last two are how a record of that name starts in text, and in a binary file.
    constexpr std::array<std::string_view, 3> signs{"BlendShapeChannel", "Shape: \"", "\5ShapeS"};
    return std::ranges::any_of(signs,
                               [&](std::string_view sign) { return bytes.find(sign) != std::string_view::npos; });
}

/// Only blend shapes need the geometry.
bool is_kept_whole(const FbxRecord& record, bool with_geometry) {
    constexpr std::array<std::string_view, 5> geometry{"FullWeights", "Vertices", "PolygonVertexIndex", "Materials",
                                                       "Indexes"};
    return record.name.starts_with("Key") || record.name == "BlendWeights" ||
           (with_geometry && std::ranges::count(geometry, record.name) > 0);
}

class BinaryFbxReader {
public:
    explicit BinaryFbxReader(std::string_view bytes) : bytes_(bytes), keeps_geometry_(has_blend_shapes(bytes)) {}

    Result<FbxRecord> read() {
        constexpr std::size_t magic_bytes = 23;
        HITLAB_CHECK(take(magic_bytes));
        HITLAB_TRY(version, take_as<std::uint32_t>());
        has_long_offsets_ = version >= 7500;
        FbxRecord root{std::string(binary_fbx)};
        HITLAB_CHECK(read_children(root, bytes_.size(), 0));
        return root;
    }

private:
    Result<std::string_view> take(std::uint64_t size) {
        if (size > bytes_.size() - at_) return fail("the file is cut off, or a count in it is larger than the file");
        at_ += size;
        return bytes_.substr(at_ - size, size);
    }

    template <class T>
    Result<T> take_as() {
        return take(sizeof(T)).map([](std::string_view bytes) { return stored_as<T>(bytes.data()); });
    }

    Result<std::uint64_t> take_offset() {
        if (has_long_offsets_) return take_as<std::uint64_t>();
        return take_as<std::uint32_t>().map([](std::uint32_t value) { return std::uint64_t{value}; });
    }

    /// A record consists of its end offset, the count and size of its values, its name, its values and its children. A
    /// record of zeros ends a list.
    Result<> read_children(FbxRecord& parent, std::size_t end, int depth) {
        if (depth > deepest_record) return fail("its records are nested more than {} deep", deepest_record);
        while (at_ < end) {
            HITLAB_TRY(record_end, take_offset());
            if (record_end == 0) break;
            if (record_end > end || record_end < at_) return fail("the file is cut off, or a record's length is wrong");
            HITLAB_TRY(count, take_offset());
            HITLAB_CHECK(take_offset());
            HITLAB_TRY(name_length, take_as<std::uint8_t>());
            HITLAB_TRY(name, take(name_length));
            FbxRecord& record = parent.children.emplace_back(FbxRecord{std::string(name)});
            for (std::uint64_t i = 0; i < count; ++i) HITLAB_CHECK(read_value(record));
            HITLAB_CHECK(read_children(record, record_end, depth + 1));
            at_ = std::max<std::size_t>(at_, record_end);
        }
        return {};
    }

    template <class T>
    Result<> read_number(FbxRecord& record) {
        return take_as<T>().map([&](T value) { record.values.push_back(fmt::format("{}", value)); });
    }

    Result<> read_value(FbxRecord& record) {
        HITLAB_TRY(type, take_as<char>());
        switch (type) {
            case 'C':
            case 'B': return read_number<std::uint8_t>(record);
            case 'Y': return read_number<std::int16_t>(record);
            case 'I': return read_number<std::int32_t>(record);
            case 'L': return read_number<std::int64_t>(record);
            case 'F': return read_number<float>(record);
            case 'D': return read_number<double>(record);
            case 'S':
            case 'R': return read_string(record, type == 'S');
            case 'b':
            case 'c': return read_array(record, 1, false);
            case 'i':
            case 'f': return read_array(record, 4, type == 'f');
            case 'l':
            case 'd': return read_array(record, 8, type == 'd');
            default: return fail("record {} has a value of an unknown type", excerpt(record.name));
        }
    }

    Result<> read_string(FbxRecord& record, bool is_text) {
        HITLAB_TRY(length, take_as<std::uint32_t>());
        HITLAB_TRY(bytes, take(length));
        const std::string_view text = is_text ? bytes : "";
        const std::size_t mark = text.find(std::string_view("\0\1", 2));
        record.values.push_back(mark == std::string_view::npos
                                    ? std::string(text)
                                    : fmt::format("{}::{}", text.substr(mark + 2), text.substr(0, mark)));
        return {};
    }

    Result<> read_array(FbxRecord& record, std::size_t item_bytes, bool is_real) {
        HITLAB_TRY(count, take_as<std::uint32_t>());
        HITLAB_TRY(is_deflated, take_as<std::uint32_t>());
        HITLAB_TRY(length, take_as<std::uint32_t>());
        HITLAB_TRY(stored, take(length));
        constexpr std::size_t best_deflate_ratio = 1032;
        if (count * item_bytes > stored.size() * (is_deflated != 0 ? best_deflate_ratio : 1))
            return fail("the count of {} in {} is larger than the file can hold", with_commas(count),
                        excerpt(record.name));
        if (item_bytes == 1 || (!is_kept_whole(record, keeps_geometry_) && (!is_real || count > longest_kept_array)))
            return {};
        kept_numbers_ += count;
        if (kept_numbers_ > max_animation_numbers)
            return fail("its clips and blend shapes have more than {} numbers", with_commas(max_animation_numbers));

        std::string plain(stored.substr(0, count * item_bytes));
        plain.resize(count * item_bytes);
        const auto size = static_cast<int>(plain.size());
        if (is_deflated != 0 &&
            stbi_zlib_decode_buffer(plain.data(), size, stored.data(), static_cast<int>(length)) != size) {
            // A damaged curve must not pass for an empty one.
            if (is_kept_whole(record, keeps_geometry_))
                record.numbers.push_back(std::numeric_limits<double>::quiet_NaN());
            return {};
        }
        // Some of a key's attributes are integers in the bits of a float, so all are kept as bits, as in a text file.
        if (record.name == "KeyAttrDataFloat" && item_bytes == 4) is_real = false;
        record.numbers.reserve(count);
        for (std::size_t at = 0; at < plain.size(); at += item_bytes) {
            const char* item = &plain[at];
            if (is_real) {
                record.numbers.push_back(item_bytes == 8 ? stored_as<double>(item) : stored_as<float>(item));
            } else {
                record.numbers.push_back(item_bytes == 8 ? static_cast<double>(stored_as<std::int64_t>(item))
                                                         : stored_as<std::int32_t>(item));
            }
        }
        return {};
    }

    std::string_view bytes_;
    bool keeps_geometry_;
    std::size_t at_ = 0, kept_numbers_ = 0;
    bool has_long_offsets_ = false;
};

/// Reads `Name: value, "value" { children }`, with `*count { a: numbers }` for an array, and comments after a
/// semicolon.
class TextFbxReader {
public:
    TextFbxReader(std::string_view text, bool keeps_geometry) : rest_(text), keeps_geometry_(keeps_geometry) {}

    Result<> read_children(FbxRecord& parent, int depth) {
        if (depth > deepest_record) return fail("its records are nested more than {} deep", deepest_record);
        for (std::string_view token = take_token(); token != "}"; token = take_token()) {
            if (token.empty())
                return depth == 0 ? Result<>() : fail("the file is cut off: {} does not end", excerpt(parent.name));
            if (token.ends_with(':')) {
                parent.children.push_back({std::string(token.substr(0, token.size() - 1))});
                continue;
            }
            if (parent.children.empty()) return fail("not an FBX file: \"{}\" belongs to no record", excerpt(token));
            FbxRecord& record = parent.children.back();
            if (token == "{") {
                HITLAB_CHECK(read_children(record, depth + 1));
            } else if (token.starts_with('*')) {
                HITLAB_CHECK(read_array(record, parse_number(token.substr(1)).value_or(0)));
            } else if (record.values.size() < longest_kept_array) {
                const bool is_quoted = token.size() > 1 && token.starts_with('"');
                record.values.emplace_back(is_quoted ? token.substr(1, token.size() - 2) : token);
            }
        }
        return {};
    }

private:
    /// Returns an empty token at the end. Commas and blanks both separate tokens.
    std::string_view take_token() {
        while (!rest_.empty() && (static_cast<unsigned char>(rest_[0]) <= ' ' || rest_[0] == ',' || rest_[0] == ';')) {
            if (rest_[0] == ';') {
                take_line(rest_);
            } else {
                rest_.remove_prefix(1);
            }
        }
        if (rest_.empty()) return {};
        std::size_t end = rest_[0] == '"' ? rest_.find('"', 1) : rest_.find_first_of(" \t\r\n,{}:");
        if (end == std::string_view::npos) end = rest_.size();
        if (end < rest_.size() && (end == 0 || rest_[end] == '"' || rest_[end] == ':')) ++end;
        return std::exchange(rest_, rest_.substr(end)).substr(0, end);
    }

    Result<> read_array(FbxRecord& record, double count) {
        const std::size_t end = rest_.find('}');
        if (end == std::string_view::npos) return fail("the file is cut off: {} does not end", excerpt(record.name));
        if (count > static_cast<double>(end))
            return fail("the count of {:.0f} in {} is larger than the file can hold", count, excerpt(record.name));
        TextFbxReader items(std::exchange(rest_, rest_.substr(end + 1)).substr(0, end), false);
        if (count > longest_kept_array && !is_kept_whole(record, keeps_geometry_)) return {};
        for (std::string_view token = items.take_token(); !token.empty(); token = items.take_token()) {
            if (const std::optional<double> number = parse_number(token)) record.numbers.push_back(*number);
        }
        return {};
    }

    std::string_view rest_;
    bool keeps_geometry_;
};

}  // namespace

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    static const FbxRecord none;
    const auto found = std::ranges::find(children, child, &FbxRecord::name);
    return found == children.end() ? none : *found;
}

Result<FbxRecord> parse_fbx_records(std::string_view bytes) {
    if (bytes.starts_with(binary_fbx)) return BinaryFbxReader(bytes).read();
    FbxRecord root;
    HITLAB_CHECK(TextFbxReader(bytes, has_blend_shapes(bytes)).read_children(root, 0));
    return root;
}

}  // namespace hitlab::assimp
