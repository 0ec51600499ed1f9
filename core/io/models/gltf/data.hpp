#pragma once

#include <tiny_gltf.h>
#include <optional>
#include <vector>

#include "core/asset/tree.hpp"
#include "core/base/math.hpp"
#include "core/io/files.hpp"

// tinygltf's header stays within this folder.

namespace hitlab::gltf {

/// A glTF file's JSON, preprocessed for tinygltf, which refuses some valid files and overlooks some errors.
///
/// tinygltf refuses a meshopt fallback buffer and the indices of a Draco mesh, reads every image file, ignores "1.0" as
/// an index, and ignores a malformed node transform. We therefore take out the buffers and images and read them
/// ourselves. This is a single scan, as parsing twice would double the loading time.
struct CleanText {
    std::string json;
    // The lists that were taken out.
    std::string buffers = "[]", images = "[]";
    /// These accessors got view 0 as a placeholder, which must be removed after parsing.
    std::vector<std::size_t> accessors_without_view;
    /// In glTF 1, lists were objects.
    bool is_version_1 = false;
};

Result<CleanText> clean_text(std::string_view json);

struct Chunks {
    std::string_view json, binary;
    bool is_version_1 = false;
};

/// Splits a file that starts with "glTF". Its chunks need not be padded.
Result<Chunks> split_glb(std::string_view bytes);

/// Returns the file name for a relative URI. Some exporters do not percent-encode it, so the literal name is tried too.
std::string file_named_by(const Path& folder, const std::string& uri);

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

/// A primitive's numbers, by the name of each attribute.
struct PrimitiveData {
    std::map<std::string, Numbers> attributes;
    std::optional<Numbers> indices;
};

/// Decodes a primitive's KHR_draco_mesh_compression.
Result<PrimitiveData> unpack_draco(const tinygltf::Model& model, Data& data, const tinygltf::Primitive& primitive);

/// A material's base colour, and its texture mapping.
struct BaseColor {
    glm::vec3 factor{1};  ///< In linear light.
    int texture = -1;
    int uv_set = 0;
    glm::dmat3x2 uv_transform{1};

    static BaseColor of(const tinygltf::Material& material);
};

/// Reads the triangles of all primitives. Points and lines are left out, so the result may be empty.
Result<AssetMesh> read_mesh(const tinygltf::Model& model, Data& data, const tinygltf::Mesh& mesh,
                            std::vector<std::string>& warnings);

// `tree_nodes` maps each of the file's nodes to its index in our tree, or to -1.

Result<Skin> read_skin(Data& data, const tinygltf::Skin& skin, std::span<const int> tree_nodes);

/// Leaves out channels that do not animate a node of the tree.
Result<Clip> read_clip(Data& data, const tinygltf::Animation& animation, std::span<const int> tree_nodes);

}  // namespace hitlab::gltf
