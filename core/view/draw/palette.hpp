#pragma once

#include "core/base/image.hpp"
#include "core/collider/shape.hpp"

/// The colours that mean something, shared by the viewport and the panels.
namespace hitlab::palette {

inline constexpr Color accent = rgb(0x4c9bff);
inline constexpr Color selection = rgb(0xffa62b);
inline constexpr Color hit = rgb(0xff4548);
inline constexpr Color warning = rgb(0xffcf4a);
inline constexpr Color good = rgb(0x5bd68a);
inline constexpr Color ink = rgb(0x10131a);
inline constexpr Color text = rgb(0xe6e9ef);
inline constexpr Color muted = rgb(0x98a1b2);
/// The colour of a trigger's collider, whatever its shape. Its edges are dashed as well.
inline constexpr Color trigger = rgb(0x5c85ff);
inline constexpr std::array axes{rgb(0xf2635f), rgb(0x86d160), rgb(0x559df5)};

/// The colours of the collider shapes, in the order of Shape's alternatives.
inline constexpr std::array<Color, std::variant_size_v<Shape>> shapes{rgb(0x3fd9f0), rgb(0xc08cff), rgb(0x62f08a),
                                                                      rgb(0xffd84d), rgb(0xff8ac8), rgb(0xff9d5c)};

inline Color of(ShapeType type) {
    return shapes[static_cast<std::size_t>(type)];
}

/// Returns a colour for an item of a list, which differs clearly from those of its neighbours.
inline Color series(std::size_t index) {
    constexpr std::array colors{rgb(0x5aa9f5), rgb(0xf59b4c), rgb(0x66cc88), rgb(0xef6f7c),
                                rgb(0xb48df2), rgb(0xe8d05a), rgb(0x4fd1cf), rgb(0xf08fd0),
                                rgb(0xa5c95a), rgb(0x8694f7), rgb(0xd1a47c)};
    return colors[index % colors.size()];
}

/// Returns the colour of a collider's part: that of its type, in a shade that tells it from its neighbours.
/// Hitboxes are many and mostly of one type, so each has its own hue.
inline Color of_part(ShapeType type, std::size_t index, bool is_hitbox) {
    if (is_hitbox) return series(index);
    const glm::vec4 own = to_unit(of(type));
    const std::array shades{own, mix(own, to_unit(ink), 0.35F), mix(own, glm::vec4(1), 0.5F),
                            mix(own, to_unit(muted), 0.45F)};
    return to_color(shades[index % shades.size()]);
}

}  // namespace hitlab::palette
