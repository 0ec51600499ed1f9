#include "core/view/draw/screen_shapes.hpp"

#include "core/base/text.hpp"

namespace hitlab {

void ScreenShapes::patch(const Rect& rect, Color color, const Rect& uv, const Rect& edge, float radius) {
    const auto corner = [&](bool right, bool bottom) {
        const auto of = [&](const Rect& r) { return glm::vec2(right ? r.max.x : r.min.x, bottom ? r.max.y : r.min.y); };
        return FlatVertex{clip(of(rect)), color, of(uv), {of(edge), radius}};
    };
    add_quad(vertices_, corner(false, false), corner(false, true), corner(true, true), corner(true, false));
}

void ScreenShapes::quad(const Rect& rect, Color color, const Rect& uv) {
    patch(rect, color, uv, {}, 1);
}

void ScreenShapes::rounded(const Rect& rect, float radius, Color color, const Rect& uv) {
    const auto texel = [&](const glm::vec2& pixel) {
        return uv.min + uv.size() * clamp((pixel - rect.min) / max(rect.size(), 1e-3F), 0.0F, 1.0F);
    };
    radius = std::min(radius, std::min(rect.size().x, rect.size().y) / 2);
    const float reach = radius + 1;
    const std::array<glm::vec2, 4> cuts{rect.min - 1.0F, rect.min + radius, rect.max - radius, rect.max + 1.0F};
    const std::array<float, 4> offsets{-reach, 0, 0, reach};
    for (std::size_t y = 0; y < 3; ++y) {
        for (std::size_t x = 0; x < 3; ++x) {
            const Rect cell{{cuts[x].x, cuts[y].y}, {cuts[x + 1].x, cuts[y + 1].y}};
            if (cell.size().x > 0 && cell.size().y > 0)
                patch(cell, color, {texel(cell.min), texel(cell.max)},
                      {{offsets[x], offsets[y]}, {offsets[x + 1], offsets[y + 1]}}, radius);
        }
    }
}

void ScreenShapes::line(const glm::vec2& from, const glm::vec2& to, float width, Color color) {
    if (from == to) return;
    const float reach = width / 2 + 1;
    const glm::vec2 side = normalize(glm::vec2(from.y - to.y, to.x - from.x)) * reach;
    const auto corner = [&](const glm::vec2& end, float sign) {
        return FlatVertex{clip(end + side * sign), color, {}, {reach * sign, 0, width / 2}};
    };
    add_quad(vertices_, corner(from, 1), corner(to, 1), corner(to, -1), corner(from, -1));
}

void ScreenShapes::text(Font& font, std::string_view text, glm::vec2 left, int pixels, Color color) {
    left.y += 0.36F * static_cast<float>(pixels);
    while (!text.empty()) {
        const Font::Glyph glyph = font.glyph(take_character(text), pixels);
        const glm::vec2 corner = round(left) + glyph.offset;
        if (glyph.size.x > 0) quad({corner, corner + glyph.size}, color, {glyph.uv, glyph.uv + glyph.uv_size});
        left.x += glyph.advance;
    }
}

}  // namespace hitlab
