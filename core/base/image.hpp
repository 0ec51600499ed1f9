#pragma once

#include <cstdint>
#include <glm/gtc/type_precision.hpp>
#include <memory>
#include <vector>

namespace hitlab {

/// sRGB, with straight alpha.
using Color = glm::u8vec4;

/// Makes a colour of 0xRRGGBB.
constexpr Color rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
    return {hex >> 16 & 255, hex >> 8 & 255, hex & 255, alpha};
}
inline constexpr Color white = rgb(0xffffff);

/// Makes a colour of components between 0 and 1.
inline Color to_color(const glm::vec4& unit) {
    return {glm::clamp(unit, 0.0F, 1.0F) * 255.0F + 0.5F};
}
inline glm::vec4 to_unit(Color color) {
    return glm::vec4(color) / 255.0F;
}
inline Color faded(Color color, double opacity) {
    return to_color(to_unit(color) * glm::vec4(1, 1, 1, opacity));
}

/// Rows run from the top.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Color> pixels;
    /// Increment this after changing an image that is already being drawn.
    std::uint64_t revision = 0;

    static Image filled(int width, int height, Color color) {
        return {width, height, std::vector(static_cast<std::size_t>(width) * height, color)};
    }
    [[nodiscard]] Color& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    [[nodiscard]] Color at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

using ImagePtr = std::shared_ptr<const Image>;

}  // namespace hitlab
