#pragma once

#include "core/scene/hud.hpp"
#include "core/view/draw/draw_list.hpp"
#include "core/view/draw/font.hpp"

namespace hitlab {

/// Appends the triangles of shapes that are given in pixels.
class ScreenShapes {
public:
    ScreenShapes(std::vector<FlatVertex>& vertices, const glm::ivec2& picture_size)
        : vertices_(vertices), per_pixel_(glm::vec2(2, -2) / glm::vec2(picture_size)) {}

    void quad(const Rect& rect, Color color, const Rect& uv = {});
    /// Adds an anti-aliased rounded rectangle. A radius of half its size makes a disc.
    void rounded(const Rect& rect, float radius, Color color, const Rect& uv = {});
    void disc(const glm::vec2& center, float radius, Color color) {
        rounded({center - radius, center + radius}, radius, color);
    }
    void line(const glm::vec2& from, const glm::vec2& to, float width, Color color);
    /// Adds one line of text. `left` is the middle of its left edge.
    void text(Font& font, std::string_view text, glm::vec2 left, int pixels, Color color);

private:
    [[nodiscard]] glm::vec4 clip(const glm::vec2& pixel) const { return {pixel * per_pixel_ + glm::vec2(-1, 1), 0, 1}; }
    void patch(const Rect& rect, Color color, const Rect& uv, const Rect& edge, float radius);

    std::vector<FlatVertex>& vertices_;
    glm::vec2 per_pixel_;
};

/// Appends two triangles, given four corners in order around a quad.
inline void add_quad(std::vector<FlatVertex>& vertices, const FlatVertex& a, const FlatVertex& b, const FlatVertex& c,
                     const FlatVertex& d) {
    vertices.insert(vertices.end(), {a, b, c, a, c, d});
}

}  // namespace hitlab
