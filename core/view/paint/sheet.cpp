#include "core/view/paint/sheet.hpp"

#include "core/base/text.hpp"
#include "core/view/draw/font.hpp"
#include "core/view/draw/palette.hpp"

namespace hitlab {
namespace {

// These sizes are in points.
constexpr int sheet_gap = 10;
constexpr int sheet_title_height = 42;
constexpr int sheet_caption_height = 48;

/// An image to draw on, with coordinates in points.
class SheetPage {
public:
    SheetPage(const glm::ivec2& size, double scale)
        : scale_(scale), image_(Image::filled(pixels(size.x), pixels(size.y), rgb(0x13151b))) {}

    void fill(const glm::ivec2& corner, const glm::ivec2& size, Color color) {
        paste(corner, Image::filled(pixels(size.x), pixels(size.y), color));
    }

    void paste(const glm::ivec2& corner, const Image& picture) {
        for (int y = 0; y < picture.height; ++y) {
            for (int x = 0; x < picture.width; ++x)
                blend({pixels(corner.x) + x, pixels(corner.y) + y}, picture.at(x, y));
        }
    }

    [[nodiscard]] int width(std::string_view text, int size) {
        return static_cast<int>(std::ceil(font_.width(text, pixels(size)) / scale_));
    }

    /// Draws text from the left end of its baseline. Text wider than `room` is cut short with an ellipsis.
    void write(std::string_view text, const glm::ivec2& start, int size, int room, Color color) {
        const int last = pixels(start.x + room - (width(text, size) > room ? width("…", size) : 0));
        glm::vec2 pen(pixels(start.x), pixels(start.y));
        while (!text.empty()) {
            const Font::Glyph glyph = font_.glyph(std::max(take_character(text), U' '), pixels(size));
            if (pen.x + glyph.advance > static_cast<float>(last + 1))
                return stamp(font_.glyph(U'…', pixels(size)), pen, color);
            stamp(glyph, pen, color);
            pen.x += glyph.advance;
        }
    }

    Image take() { return std::move(image_); }

private:
    [[nodiscard]] int pixels(int points) const { return static_cast<int>(std::lround(points * scale_)); }

    void blend(const glm::ivec2& pixel, Color color) {
        if (pixel.x < 0 || pixel.y < 0 || pixel.x >= image_.width || pixel.y >= image_.height) return;
        Color& below = image_.at(pixel.x, pixel.y);
        below = to_color(mix(to_unit(below), glm::vec4(glm::vec3(to_unit(color)), 1), to_unit(color).a));
    }

    void stamp(const Font::Glyph& glyph, const glm::vec2& pen, Color color) {
        const ImagePtr atlas = font_.atlas();
        const glm::ivec2 source(round(glyph.uv * static_cast<float>(atlas->width)));
        const glm::ivec2 corner(round(pen + glyph.offset));
        for (int y = 0; y < static_cast<int>(glyph.size.y); ++y) {
            for (int x = 0; x < static_cast<int>(glyph.size.x); ++x) {
                color.a = atlas->at(source.x + x, source.y + y).a;
                blend(corner + glm::ivec2(x, y), color);
            }
        }
    }

    double scale_;
    Image image_;
    Font font_;
};

void paint_tile(SheetPage& page, const SheetTile& tile, const glm::ivec2& corner) {
    constexpr int inset = 8;
    constexpr int room = sheet_picture_points.x - 2 * inset;
    const glm::ivec2 caption = corner + glm::ivec2(0, sheet_picture_points.y);
    page.fill(corner, sheet_picture_points, thumbnail_background);
    if (tile.picture) page.paste(corner, *tile.picture);
    page.fill(caption, {sheet_picture_points.x, sheet_caption_height}, rgb(0x1e222b));
    const int parts_width = std::min(page.width(tile.parts, 11), room / 2);
    page.write(tile.name, caption + glm::ivec2(inset, 19), 12, room - parts_width - inset, palette::text);
    page.write(tile.parts, caption + glm::ivec2(inset + room - parts_width, 19), 11, parts_width, palette::muted);
    page.write(tile.verdict, caption + glm::ivec2(inset, 38), 11, room, tile.verdict_color);
}

}  // namespace

Image paint_sheet(std::string_view title, std::span<const SheetTile> tiles, std::span<const ShapeType> legend,
                  double scale) {
    assert(scale > 0);
    // The sheet is roughly square, and wide enough for the title and the legend.
    const auto count = static_cast<int>(tiles.size());
    const int columns = std::max(4, static_cast<int>(std::ceil(std::sqrt(count))));
    const int rows = (count + columns - 1) / columns;
    const glm::ivec2 step = sheet_picture_points + sheet_gap + glm::ivec2(0, sheet_caption_height);
    const glm::ivec2 first(sheet_gap, sheet_title_height);
    const glm::ivec2 size = first + step * glm::ivec2(columns, rows);
    SheetPage page(size, scale);

    constexpr int base_line = 27;
    int right = size.x - sheet_gap;
    for (const ShapeType type : std::vector(legend.rbegin(), legend.rend())) {
        const std::string_view name = shape_type_names[static_cast<std::size_t>(type)];
        right -= page.width(name, 12);
        page.write(name, {right, base_line}, 12, size.x, palette::muted);
        page.fill({right - 13, base_line - 8}, {8, 8}, palette::of(type));
        right -= 26;
    }
    page.write(title, {sheet_gap, base_line}, 14, right - sheet_gap, palette::text);
    for (int i = 0; i < count; ++i) paint_tile(page, tiles[i], first + step * glm::ivec2(i % columns, i / columns));
    return page.take();
}

}  // namespace hitlab
