#pragma once

#include "core/view/draw/draw_list.hpp"
#include "core/view/draw/font.hpp"

namespace hitlab {

/// In pixels, from the top left.
struct Rect {
    glm::vec2 min{0}, max{0};

    [[nodiscard]] glm::vec2 size() const { return max - min; }
    [[nodiscard]] glm::vec2 center() const { return (min + max) / 2.0F; }
    [[nodiscard]] bool overlaps(const Rect& other) const {
        return all(lessThan(min, other.max)) && all(lessThan(other.min, max));
    }
    bool operator==(const Rect&) const = default;
};

/// Appends the triangles of shapes that are given in pixels.
class ScreenShapes {
public:
    ScreenShapes(std::vector<FlatVertex>& vertices, const glm::ivec2& picture_size)
        : vertices_(vertices), per_pixel_(glm::vec2(2, -2) / glm::vec2(picture_size)) {}

    void quad(const Rect& rect, Color color, const Rect& uv = {});
    /// With smooth edges. A radius of half its size makes a disc.
    void rounded(const Rect& rect, float radius, Color color, const Rect& uv = {});
    void disc(const glm::vec2& center, float radius, Color color) {
        rounded({center - radius, center + radius}, radius, color);
    }
    void line(const glm::vec2& from, const glm::vec2& to, float width, Color color);
    /// One line of text, from the middle of its left edge.
    void text(Font& font, std::string_view text, glm::vec2 left, int pixels, Color color);

private:
    [[nodiscard]] glm::vec4 clip(const glm::vec2& pixel) const { return {pixel * per_pixel_ + glm::vec2(-1, 1), 0, 1}; }
    void patch(const Rect& rect, Color color, const Rect& uv, const Rect& edge, float radius);

    std::vector<FlatVertex>& vertices_;
    glm::vec2 per_pixel_;
};

/// Two triangles, from four corners in order round the quad.
inline void add_quad(std::vector<FlatVertex>& vertices, const FlatVertex& a, const FlatVertex& b, const FlatVertex& c,
                     const FlatVertex& d) {
    vertices.insert(vertices.end(), {a, b, c, a, c, d});
}

}  // namespace hitlab
