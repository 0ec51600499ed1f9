#pragma once

#include <filesystem>
#include <map>
#include <string_view>
#include <utility>

#include "core/base/image.hpp"

namespace hitlab {

enum class Typeface : std::uint8_t { regular, bold, cjk };

/// Returns a font file from the folder "fonts" beside the program or from the system, or an empty path.
std::filesystem::path find_font(Typeface face);

/// Glyphs for labels in the viewport. Each is rasterised into a shared atlas on first use.
class Font {
public:
    struct Glyph {
        glm::vec2 offset{0};  ///< From the pen to the glyph's top left corner, in pixels.
        glm::vec2 size{0};
        glm::vec2 uv{0}, uv_size{0};
        float advance = 0;
    };

    Font();
    ~Font();
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    const Glyph& glyph(char32_t character, int pixels);
    float width(std::string_view text, int pixels);
    /// Returns the atlas. Its top left pixel is white, so plain shapes can share a draw call with text.
    [[nodiscard]] ImagePtr atlas() const { return atlas_; }

private:
    struct Face;
    const Face* face_for(char32_t character);
    glm::ivec2 reserve(const glm::ivec2& size);

    std::map<Typeface, std::unique_ptr<Face>> faces_;
    std::map<std::pair<char32_t, int>, Glyph> glyphs_;
    std::shared_ptr<Image> atlas_;
    glm::ivec2 pen_{0};
    int row_height_ = 0;
};

}  // namespace hitlab
