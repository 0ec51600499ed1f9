#pragma once

#include <filesystem>
#include <map>
#include <string_view>
#include <utility>

#include "core/base/image.hpp"

namespace hitlab {

enum class Typeface : std::uint8_t { regular, bold, cjk };

/// A font file in the folder "fonts" beside the program, or on this system; empty if there is none.
std::filesystem::path find_font(Typeface face);

/// Glyphs for labels in the viewport. Each is drawn into one shared image when it is first asked for.
class Font {
public:
    struct Glyph {
        glm::vec2 offset{0};  ///< Of its top left corner from the pen, in pixels.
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
    /// Its top left pixel is white, so plain shapes can share a draw call with text.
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
