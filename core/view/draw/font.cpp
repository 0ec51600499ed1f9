#include "core/view/draw/font.hpp"

#include <algorithm>
#include <array>

#include <stb_truetype.h>

#include <fstream>

#include "core/base/platform.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr int atlas_side = 1024;
/// The side of the atlas's white corner, with room for filtering.
constexpr int white_side = 4;

}  // namespace

std::filesystem::path find_font(Typeface face) {
    const std::array<std::vector<std::filesystem::path>, 3> candidates{
        {{"/usr/share/fonts/opentype/inter/Inter-Regular.otf", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
          "C:/Windows/Fonts/segoeui.ttf", "/System/Library/Fonts/Supplemental/Arial.ttf"},
         {"/usr/share/fonts/opentype/inter/Inter-SemiBold.otf", "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf",
          "C:/Windows/Fonts/seguisb.ttf", "/System/Library/Fonts/Supplemental/Arial Bold.ttf"},
         {"/usr/share/fonts/truetype/wqy/wqy-microhei.ttc", "C:/Windows/Fonts/msyh.ttc",
          "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"}}};
    for (const std::filesystem::path& installed : candidates[static_cast<std::size_t>(face)]) {
        for (const std::filesystem::path& path : {program_folder() / "fonts" / installed.filename(), installed}) {
            if (std::error_code error; exists(path, error)) return path;
        }
    }
    return {};
}

struct Font::Face {
    explicit Face(const std::filesystem::path& path) {
        std::ifstream file(path, std::ios::binary);
        bytes.assign(std::istreambuf_iterator<char>(file), {});
        usable = bytes.size() > 1024 &&
                 stbtt_InitFont(&info, bytes.data(), stbtt_GetFontOffsetForIndex(bytes.data(), 0)) != 0;
    }

    std::vector<unsigned char> bytes;
    stbtt_fontinfo info{};
    bool usable = false;
};

Font::Font()
    : atlas_(std::make_shared<Image>(Image::filled(atlas_side, atlas_side, rgb(0xffffff, 0)))),
      pen_(white_side + 1, 0),
      row_height_(white_side) {
    for (int i = 0; i < white_side * white_side; ++i) atlas_->at(i % white_side, i / white_side) = white;
}

Font::~Font() = default;

const Font::Face* Font::face_for(char32_t character) {
    for (const Typeface typeface : {Typeface::bold, Typeface::cjk}) {
        auto& face = faces_[typeface];
        if (!face) face = std::make_unique<Face>(find_font(typeface));
        if (face->usable && stbtt_FindGlyphIndex(&face->info, static_cast<int>(character)) != 0) return face.get();
    }
    return character == '?' ? nullptr : face_for('?');
}

glm::ivec2 Font::reserve(const glm::ivec2& size) {
    if (pen_.x + size.x > atlas_side) pen_ = {0, pen_.y + std::exchange(row_height_, 0) + 1};
    // A full atlas is cleared, and the glyphs that are still in use are rasterised again.
    if (pen_.y + size.y > atlas_side) {
        glyphs_.clear();
        pen_ = {0, white_side + 1};
        std::fill(atlas_->pixels.begin() + std::ptrdiff_t{white_side} * atlas_side, atlas_->pixels.end(),
                  rgb(0xffffff, 0));
    }
    row_height_ = std::max(row_height_, size.y);
    return std::exchange(pen_, {pen_.x + size.x + 1, pen_.y});
}

const Font::Glyph& Font::glyph(char32_t character, int pixels) {
    pixels = std::clamp(pixels, 1, atlas_side / 4);
    if (const auto known = glyphs_.find({character, pixels}); known != glyphs_.end()) return known->second;
    Glyph made;
    if (const Face* face = face_for(character)) {
        const float scale = stbtt_ScaleForMappingEmToPixels(&face->info, static_cast<float>(pixels));
        const int index = stbtt_FindGlyphIndex(&face->info, static_cast<int>(character));
        int advance = 0;
        glm::ivec2 low(0);
        glm::ivec2 high(0);
        stbtt_GetGlyphHMetrics(&face->info, index, &advance, nullptr);
        stbtt_GetGlyphBitmapBox(&face->info, index, scale, scale, &low.x, &low.y, &high.x, &high.y);
        const glm::ivec2 size = min(high - low, glm::ivec2(atlas_side / 2));
        std::vector<unsigned char> coverage(static_cast<std::size_t>(size.x) * size.y);
        stbtt_MakeGlyphBitmap(&face->info, coverage.data(), size.x, size.y, size.x, scale, scale, index);
        const glm::ivec2 place = reserve(size);
        for (int i = 0; i < size.x * size.y; ++i)
            atlas_->at(place.x + i % size.x, place.y + i / size.x).a = coverage[i];
        ++atlas_->revision;
        made = {low, size, glm::vec2(place) / float{atlas_side}, glm::vec2(size) / float{atlas_side},
                static_cast<float>(advance) * scale};
    }
    return glyphs_[{character, pixels}] = made;
}

float Font::width(std::string_view text, int pixels) {
    float total = 0;
    while (!text.empty()) total += glyph(take_character(text), pixels).advance;
    return total;
}

}  // namespace hitlab
