#pragma once

#include <bit>
#include <map>
#include <set>

#include "core/base/result.hpp"
#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

// What the readers of several formats share.

namespace hitlab {

/// Reads a value from unaligned bytes, which are little-endian unless `big_endian`.
template <class T>
T stored_as(const char* bytes, bool big_endian = false) {
    std::array<char, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
    return std::bit_cast<T>(copy);
}

/// Makes a transform of a column-major 4 x 4 matrix.
Affine from_columns(const auto& number) {
    const auto column = [&](std::size_t i) { return Vec3(number(4 * i), number(4 * i + 1), number(4 * i + 2)); };
    return {Mat3(column(0), column(1), column(2)), column(3)};
}

/// Splits text into words at blanks, and counts the lines.
class WordReader {
public:
    explicit WordReader(std::string_view text, std::size_t first_line = 1) : rest_(text), line_(first_line) {}

    /// Returns an empty word at the end.
    std::string_view word();
    /// Reads the next word as a number, which may have a decimal comma. It need not be finite.
    Result<double> number();
    /// Returns the trimmed rest of the current line, without consuming it.
    [[nodiscard]] std::string_view rest_of_line() const;
    void skip(std::string_view part_of_rest) {
        rest_.remove_prefix(part_of_rest.data() + part_of_rest.size() - rest_.data());
    }
    /// Returns the line of the last word.
    [[nodiscard]] std::size_t line() const { return line_; }

private:
    std::string_view rest_;
    std::size_t line_;
};

/// Triangulates polygons, and reuses its memory between them.
class PolygonTriangulator {
public:
    /// `corners` index `vertices`, and the triangles index `corners`. They are valid until the next call. Fewer than
    /// three corners give no triangle.
    Result<std::span<const Triangle>> cut(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners);

private:
    std::vector<Vec3> outline_;
    std::vector<Triangle> pieces_;
};

Result<> check_coordinate(const Vec3& point);
Result<> check_triangle_count(std::size_t triangles);

/// Checks a node graph before anything traverses it. It must have no cycle, and its depth and its number of instances
/// must be within our limits.
Result<> check_node_graph(std::size_t count, const std::function<std::span<const int>(int)>& children_of,
                          const std::function<std::string(int)>& name_of);

/// Warns if single precision at `bounds` is coarser than `share` of their diagonal. `cause` says why floats are
/// involved.
void warn_of_lost_digits(const Aabb& bounds, double share, std::string_view cause, std::vector<std::string>& warnings);

/// Finds the textures of one model. Each is decoded once, on first use. Its header is read at once, so that a missing
/// file or an unknown format gets its warning while the model loads.
class TextureCache {
public:
    /// A loader is empty if its texture got a warning.
    using Loader = std::function<ImagePtr()>;

    /// The files that it finds are added to `side_files`.
    TextureCache(Path folder, std::vector<std::string>& warnings, std::vector<Path>& side_files)
        : folder_(std::move(folder)), warnings_(warnings), side_files_(side_files) {}

    Loader from_file(const std::string& reference);
    /// Lists a texture that is not drawn, such as a normal map, among the model's files.
    void note_file(const std::string& reference);
    /// Adds an embedded texture. `name` identifies it.
    Loader from_bytes(const std::string& name, std::string_view bytes);

private:
    Path folder_;
    std::vector<std::string>& warnings_;
    std::vector<Path>& side_files_;
    std::map<std::string, Loader> known_;
    std::set<std::string> noted_;
};

/// Decodes every texture now, and puts it into Material::texture.
void load_textures(std::span<Material> materials, std::vector<std::string>& warnings);

/// Converts a linear colour to sRGB, with a gamma of 2.2.
Color from_linear(const glm::vec3& color);

}  // namespace hitlab
