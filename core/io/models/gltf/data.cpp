#include "core/io/models/gltf/data.hpp"

#include <meshoptimizer.h>

#include <charconv>

#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::gltf {
namespace {

/// Returns 0 for an unknown type.
std::size_t component_bytes(int type) {
    return static_cast<std::size_t>(std::max(0, tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(type))));
}

template <class Integer>
double integer_at(const char* at, bool is_normalized) {
    const double value = stored_as<Integer>(at);
    return is_normalized ? std::max(value / std::numeric_limits<Integer>::max(), -1.0) : value;
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = uri.data() + i + 1;
        const bool is_code =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        text += is_code ? static_cast<char>(byte) : uri[i];
        if (is_code) i += 2;
    }
    return text;
}

/// meshoptimizer asserts these, so they are checked first.
bool is_meshopt_layout(const std::string& mode, const std::string& filter, std::size_t count, std::size_t stride) {
    if (mode == "TRIANGLES" || mode == "INDICES")
        return (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0) && filter == "NONE";
    if (mode != "ATTRIBUTES" || stride == 0 || stride > 256 || stride % 4 != 0) return false;
    if (filter == "OCTAHEDRAL") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
}

}  // namespace

double Numbers::at(std::size_t item, std::size_t component) const {
    if (!bytes) return decoded[item * width + component];
    const char* first = bytes + item * stride;
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return integer_at<std::int8_t>(first + component, is_normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return integer_at<std::uint8_t>(first + component, is_normalized);
        case TINYGLTF_COMPONENT_TYPE_SHORT: return integer_at<std::int16_t>(first + 2 * component, is_normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return integer_at<std::uint16_t>(first + 2 * component, is_normalized);
        case TINYGLTF_COMPONENT_TYPE_INT: return integer_at<std::int32_t>(first + 4 * component, is_normalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return integer_at<std::uint32_t>(first + 4 * component, is_normalized);
        case TINYGLTF_COMPONENT_TYPE_DOUBLE: return stored_as<double>(first + 8 * component);
        default: return stored_as<float>(first + 4 * component);
    }
}

Data::Data(const tinygltf::Model& model, std::vector<Source> buffers, std::string_view binary,
           std::optional<Path> folder)
    : model_(model), buffers_(std::move(buffers)), binary_(binary), folder_(std::move(folder)) {}

Path Data::file_of(const std::string& uri) const {
    if (!folder_ || uri.empty() || uri.starts_with("data:")) return {};
    const Path path = resolve_reference(*folder_, file_named_by(*folder_, uri));
    std::error_code ignored;
    return is_regular_file(path, ignored) ? path : Path();
}

std::vector<Path> Data::files() const {
    std::vector<Path> found;
    for (const Source& source : buffers_) {
        if (const Path path = file_of(source.uri); !path.empty()) found.push_back(full_path(path));
    }
    return found;
}

Result<std::string_view> Data::buffer(int index) {
    if (index < 0 || index >= std::ssize(buffers_)) return fail("buffer {} is missing", index);
    const std::string& uri = buffers_[index].uri;
    if (uri.empty() && (index > 0 || binary_.empty())) return fail("buffer {} has no data", index);
    if (uri.empty()) return binary_;
    if (const auto known = read_buffers_.find(index); known != read_buffers_.end()) return known->second;

    const bool is_embedded = uri.starts_with("data:");
    const Path path = file_of(uri);
    if (!is_embedded && path.empty())
        return fail("its buffer {} is missing; a .gltf needs the files that were exported with it",
                    excerpt(percent_decoded(uri)));
    HITLAB_TRY(bytes, is_embedded ? decode_data_uri(uri) : read_bytes(path));
    if (bytes.starts_with("version https://git-lfs"))
        return fail("its buffer {} is a Git LFS pointer; run \"git lfs pull\"", excerpt(uri));
    return read_buffers_[index] = std::move(bytes);
}

Result<std::string_view> Data::slice(int index, double offset, double length) {
    HITLAB_TRY(bytes, buffer(index));
    if (!(offset >= 0 && length >= 0 && offset + length <= static_cast<double>(bytes.size()))) {
        return fail("buffer {} is cut off: it has {} bytes, and a view ends at {:.0f}", index,
                    with_commas(bytes.size()), offset + length);
    }
    return bytes.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(length));
}

Result<std::string> Data::unpack_meshopt(const tinygltf::Value& packed) {
    HITLAB_TRY(bytes, slice(index_or_none(member(packed, "buffer")), number_or(member(packed, "byteOffset"), 0),
                            number_or(member(packed, "byteLength"), -1)));
    const auto count = static_cast<std::size_t>(index_or_none(member(packed, "count")));
    const auto stride = static_cast<std::size_t>(index_or_none(member(packed, "byteStride")));
    const std::string mode = member(packed, "mode").Get<std::string>();
    const std::string filter =
        member(packed, "filter").IsString() ? member(packed, "filter").Get<std::string>() : "NONE";
    // The first byte of a vertex stream is this, plus the version of its codec.
    constexpr unsigned char vertex_header = 0xa0, version_bits = 0x0f;
    const auto header = static_cast<unsigned char>(bytes.empty() ? 0 : bytes.front());
    const bool is_newer = mode == "ATTRIBUTES" && header > vertex_header && header <= vertex_header + version_bits;
    if (is_newer || filter == "COLOR") {
        return fail(
            "its meshopt compression uses {}, which hitlab cannot decode; compress it with "
            "EXT_meshopt_compression instead",
            is_newer ? fmt::format("version {} of the vertex codec", header & version_bits) : "the COLOR filter");
    }
    if (!is_meshopt_layout(mode, filter, count, stride))
        return fail("meshopt compression has no mode \"{}\" with filter \"{}\" and that stride", excerpt(mode),
                    excerpt(filter));
    // The codec spends at least two bits on 16 bytes.
    constexpr std::size_t best_ratio = 64;
    if (count > bytes.size() * best_ratio / stride)
        return fail("a meshopt view counts {} items, which its {} bytes cannot hold", with_commas(count),
                    with_commas(bytes.size()));

    std::string unpacked(count * stride, '\0');
    using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    Decode decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(unpacked.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) != 0)
        return fail("the data of its meshopt compression is damaged");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(unpacked.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(unpacked.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(unpacked.data(), count, stride);
    return unpacked;
}

Result<std::string_view> Data::view(int index) {
    if (index < 0 || index >= std::ssize(model_.bufferViews)) return fail("buffer view {} is missing", index);
    const tinygltf::BufferView& stated = model_.bufferViews[index];
    const auto plain = [&] {
        return slice(stated.buffer, static_cast<double>(stated.byteOffset), static_cast<double>(stated.byteLength));
    };
    const tinygltf::Value& newer = member(stated.extensions, "KHR_meshopt_compression");
    const tinygltf::Value& packed = newer.IsObject() ? newer : member(stated.extensions, "EXT_meshopt_compression");
    if (!packed.IsObject()) return plain();
    if (const auto known = unpacked_views_.find(index); known != unpacked_views_.end()) return known->second;
    Result<std::string> unpacked = unpack_meshopt(packed);
    if (unpacked) return unpacked_views_[index] = *std::move(unpacked);
    // A file that does not require the extension has the same bytes uncompressed, in a buffer of their own.
    const bool has_fallback = stated.buffer != index_or_none(member(packed, "buffer")) && plain();
    return has_fallback ? plain() : tl::unexpected(unpacked.error());
}

Result<> Data::attach(Numbers& numbers, int index, std::size_t offset) {
    HITLAB_TRY(bytes, view(index));
    const std::size_t item_bytes = numbers.width * component_bytes(numbers.type);
    if (item_bytes == 0) return fail("its component type {} is unknown", numbers.type);
    numbers.stride = std::max(model_.bufferViews[index].byteStride, item_bytes);
    const bool holds_one = offset <= bytes.size() && item_bytes <= bytes.size() - offset;
    const std::size_t room = holds_one ? (bytes.size() - offset - item_bytes) / numbers.stride + 1 : 0;
    if (numbers.count > room)
        return fail("its count of {} is larger than the {} that its buffer view has room for",
                    with_commas(numbers.count), with_commas(room));
    if (holds_one) numbers.bytes = bytes.data() + offset;
    return {};
}

Result<> Data::apply_sparse(Numbers& numbers, const tinygltf::Accessor& accessor) {
    const auto count = static_cast<std::size_t>(accessor.sparse.count);
    Numbers places{.count = count, .width = 1, .type = accessor.sparse.indices.componentType};
    Numbers values{
        .count = count, .width = numbers.width, .type = numbers.type, .is_normalized = numbers.is_normalized};
    HITLAB_CHECK(attach(places, accessor.sparse.indices.bufferView,
                        static_cast<std::size_t>(accessor.sparse.indices.byteOffset)));
    HITLAB_CHECK(
        attach(values, accessor.sparse.values.bufferView, static_cast<std::size_t>(accessor.sparse.values.byteOffset)));
    if (numbers.bytes) {
        for (std::size_t i = 0; i < numbers.count * numbers.width; ++i)
            numbers.decoded.push_back(numbers.at(i / numbers.width, i % numbers.width));
        numbers.bytes = nullptr;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const double place = places.at(i);
        if (!(place >= 0 && place < static_cast<double>(numbers.count)))
            return fail("its sparse index {} is out of range", place);
        for (std::size_t k = 0; k < numbers.width; ++k)
            numbers.decoded[static_cast<std::size_t>(place) * numbers.width + k] = values.at(i, k);
    }
    return {};
}

Result<Numbers> Data::numbers(int accessor, std::size_t min_width, std::size_t max_zeros) {
    if (accessor < 0 || accessor >= std::ssize(model_.accessors)) return fail("accessor {} is missing", accessor);
    const tinygltf::Accessor& stated = model_.accessors[accessor];
    const int width = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(stated.type));
    Numbers found{.count = stated.count,
                  .width = static_cast<std::size_t>(std::max(width, 0)),
                  .type = stated.componentType,
                  .is_normalized = stated.normalized};
    const auto fill = [&]() -> Result<> {
        if (found.width < min_width)
            return fail("its items have {} where {} are needed", counted(found.width, "number"), min_width);
        if (stated.bufferView >= 0) {
            HITLAB_CHECK(attach(found, stated.bufferView, stated.byteOffset));
        } else if (found.count > std::max(max_zeros, binary_.size())) {
            return fail("its count of {} is larger than the file can hold", with_commas(found.count));
        } else {
            found.decoded.resize(found.count * found.width);
        }
        return stated.sparse.isSparse ? apply_sparse(found, stated) : Result<>();
    };
    if (const Result<> filled = fill(); !filled) return fail_in(fmt::format("accessor {}", accessor), filled.error());
    return found;
}

Result<std::string> decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return fail("a data URI has no data");
    std::string text = percent_decoded(uri.substr(comma + 1));
    if (!uri.substr(0, comma).ends_with(";base64")) return text;

    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(digits[i])] = i;
    // These are the digits of base64url.
    values['-'] = 62;
    values['_'] = 63;
    std::string bytes;
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const char c : text) {
        const int value = values[static_cast<unsigned char>(c)];
        if (c == '=' || c == '\n' || c == '\r' || c == ' ') continue;
        if (value < 0) return fail("a data URI is not valid base64");
        bits = bits << 6 | static_cast<std::uint32_t>(value);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes += static_cast<char>(bits >> bit_count);
    }
    return bytes;
}

std::string file_named_by(const Path& folder, const std::string& uri) {
    std::error_code ignored;
    const std::string decoded = percent_decoded(uri.starts_with("file://") ? uri.substr(7) : uri);
    return !exists(folder / decoded, ignored) && exists(folder / uri, ignored) ? uri : decoded;
}

const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* key) {
    static const tinygltf::Value nothing;
    const auto found = extensions.find(key);
    return found == extensions.end() ? nothing : found->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const char* key) {
    return member(object.Get<tinygltf::Value::Object>(), key);
}

double number_or(const tinygltf::Value& value, double fallback) {
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

int index_or_none(const tinygltf::Value& value) {
    return value.IsInt() ? value.Get<int>() : -1;
}

double item_or(const tinygltf::Value& list, int index, double fallback) {
    return list.IsArray() && index < static_cast<int>(list.ArrayLen()) ? number_or(list.Get(index), fallback)
                                                                       : fallback;
}

}  // namespace hitlab::gltf
