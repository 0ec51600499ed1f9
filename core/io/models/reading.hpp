#pragma once

#include <bit>

#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

// What the readers of several formats share.

namespace hitlab {

/// From bytes at any alignment, with the lowest first unless `big_endian`.
template <class T>
T stored_as(const char* bytes, bool big_endian = false) {
    std::array<char, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
    return std::bit_cast<T>(copy);
}

/// From 16 numbers, column by column.
Affine from_columns(const auto& number) {
    const auto column = [&](std::size_t i) { return Vec3(number(4 * i), number(4 * i + 1), number(4 * i + 2)); };
    return {Mat3(column(0), column(1), column(2)), column(3)};
}

/// The words of a text, which blanks separate, with the line that each is on.
class WordReader {
public:
    explicit WordReader(std::string_view text, std::size_t first_line = 1) : rest_(text), line_(first_line) {}

    /// Empty at the end.
    std::string_view word();
    /// The next word as a number, which may have a decimal comma. It need not be finite.
    Result<double> number();
    /// What is left of the line of the last word, trimmed. It is not taken.
    [[nodiscard]] std::string_view rest_of_line() const;
    void skip(std::string_view part_of_rest) {
        rest_.remove_prefix(part_of_rest.data() + part_of_rest.size() - rest_.data());
    }
    /// Of the last word.
    [[nodiscard]] std::size_t line() const { return line_; }

private:
    std::string_view rest_;
    std::size_t line_;
};

/// Cuts polygons into triangles, with memory that it keeps from one to the next.
class PolygonCutter {
public:
    /// `corners` index `vertices`. The triangles count the corners, and last until the next call. Fewer than three
    /// corners give none.
    Result<std::span<const Triangle>> cut(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners);

private:
    std::vector<Vec3> outline_;
    std::vector<Triangle> pieces_;
};

Result<> check_coordinate(const Vec3& point);
Result<> check_triangle_count(std::size_t triangles);

/// Checks nodes that name their children, before anything follows those names: no node may be its own ancestor, and
/// their depth, and their number with every instance counted, must be within our limits.
Result<> check_node_graph(std::size_t count, const std::function<std::span<const int>(int)>& children_of,
                          const std::function<std::string(int)>& name_of);

/// A warning if floats at the place of `bounds` are coarser than `share` of its diagonal. `cause` says why floats
/// matter.
void warn_of_lost_digits(const Aabb& bounds, double share, std::string_view cause, std::vector<std::string>& warnings);

}  // namespace hitlab
