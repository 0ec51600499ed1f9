#pragma once

#include <tiny_gltf.h>

#include <optional>

#include "core/base/math.hpp"
#include "core/io/models/gltf/text_pass.hpp"

// tinygltf's header stays within this folder.

namespace hitlab::gltf {

/// `count` items of `width` numbers, of any stored type.
struct Numbers {
    std::size_t count = 0, width = 0;
    // The numbers are either in a buffer,
    const char* bytes = nullptr;
    std::size_t stride = 0;
    int type = TINYGLTF_COMPONENT_TYPE_FLOAT;
    bool is_normalized = false;
    // or here, if they had to be decoded.
    std::vector<double> decoded;

    [[nodiscard]] double at(std::size_t item, std::size_t component = 0) const;
    [[nodiscard]] Vec3 vec3(std::size_t item) const { return {at(item, 0), at(item, 1), at(item, 2)}; }
};

/// Where a buffer or an image is.
struct Source {
    std::string uri;
    int view = -1;
};

/// The bytes behind a glTF's accessors. A buffer is read, and a view unpacked, when it is first needed.
class Data {
public:
    /// `model` and `binary`, a GLB's binary chunk, must outlive this object. Without a `folder`, no file is read.
    Data(const tinygltf::Model& model, std::vector<Source> buffers, std::string_view binary,
         std::optional<Path> folder);

    Result<std::string_view> view(int index);
    /// Reads an accessor whose items have at least `min_width` numbers. Without a buffer view, it may have up to
    /// `max_zeros` items.
    Result<Numbers> numbers(int accessor, std::size_t min_width, std::size_t max_zeros = 1 << 16);
    /// Returns the full paths of the buffers' files.
    [[nodiscard]] std::vector<Path> files() const;

private:
    /// Returns an empty path if the buffer is embedded, or its file is missing.
    [[nodiscard]] Path file_of(const std::string& uri) const;
    Result<std::string_view> buffer(int index);
    Result<std::string_view> slice(int index, double offset, double length);
    Result<std::string> unpack_meshopt(const tinygltf::Value& packed);
    Result<> attach(Numbers& numbers, int index, std::size_t offset);
    Result<> apply_sparse(Numbers& numbers, const tinygltf::Accessor& accessor);

    const tinygltf::Model& model_;
    std::vector<Source> buffers_;
    std::string_view binary_;
    std::optional<Path> folder_;
    std::map<int, std::string> read_buffers_, unpacked_views_;
};

/// Returns the bytes of a "data:" URI.
Result<std::string> decode_data_uri(std::string_view uri);

// These read an extension's JSON. A value of the wrong type counts as absent.
const tinygltf::Value& member(const tinygltf::Value& object, const char* key);
const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* key);
double number_or(const tinygltf::Value& value, double fallback);
int index_or_none(const tinygltf::Value& value);
double item_or(const tinygltf::Value& list, int index, double fallback);

}  // namespace hitlab::gltf
