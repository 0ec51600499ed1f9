#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/image.hpp"
#include "core/base/math.hpp"

// A game's user interface as plain data: panels of sprites and labels, and 3D effects between them. Positions and sizes
// are in points, with y downward. docs/draw_order.md has the rules. Each `unknown_fields` is a JSON object of the
// file's fields that this version does not know.

namespace hitlab {

class Asset;

/// A rectangle on the screen, with y downward.
struct Rect {
    glm::vec2 min{0}, max{0};

    [[nodiscard]] glm::vec2 size() const { return max - min; }
    [[nodiscard]] glm::vec2 center() const { return (min + max) / 2.0F; }
    [[nodiscard]] bool overlaps(const Rect& other) const {
        return all(lessThan(min, other.max)) && all(lessThan(other.min, max));
    }
    bool operator==(const Rect&) const = default;
};

enum class WidgetShader : std::uint8_t { alpha, additive, text };

/// Neighbouring widgets with the same material share a draw call.
struct WidgetMaterial {
    std::string name = "default";
    WidgetShader shader = WidgetShader::alpha;
    std::filesystem::path texture_file;
    /// The texture is null for a plain colour, and if the file could not be read.
    ImagePtr texture;
};

/// A sprite, or a label if its material's shader is for text.
struct Widget {
    int depth = 0;
    std::uint32_t material = 0;  ///< An index into Hud::materials.
    bool hidden = false;
    std::string name;
    Rect rect;  ///< Relative to the panel's anchor.
    Color color = white;
    Rect uv{{0, 0}, {1, 1}};
    float corner_radius = 0;
    std::string text;
    float text_size = 12;
    bool centered = false;
    std::string unknown_fields;
};

struct Panel {
    std::string name;
    int depth = 0;
    int sorting_order = 0;
    /// Without a value, the panel's queues start where those of the previous panel end.
    std::optional<int> start_queue;
    /// The anchor is a fraction of the view's width and height.
    glm::vec2 anchor{0.5F};
    bool hidden = false;
    std::vector<Widget> widgets;
    std::string unknown_fields;
};

/// Particles that fly out from a sphere. Their positions are a function of time, so there is no state to step.
struct Particles {
    int count = 40;
    double lifetime = 1.5;
    double start_radius = 0;
    double speed = 0.5;  ///< The maximum initial speed. All particles slow to a halt as they fade.
    double gravity = 0;
    double size = 0.05;
    /// Whether particles are emitted continuously. Otherwise all start at time 0.
    bool loops = true;
};

/// A model or particles, in one material. Its lengths are in units of its effect's size.
struct EffectLayer {
    /// The offset toward the viewer. Layers with equal values form one Z level, and share a queue number.
    double z = 0;
    Color color = white;
    std::optional<Particles> particles;
    /// A built-in shape's name, or an absolute path.
    std::filesystem::path model;
    /// The loaded model. It is null for particles, and if the file could not be read.
    std::shared_ptr<const Asset> asset;
    double scale = 1;  ///< The model's diameter.
    double spin = 0;   ///< In degrees per second.
    bool additive = false;
    bool depth_test = true;
    /// Without a value, the layer writes depth only if it is opaque.
    std::optional<bool> depth_write;
    std::string unknown_fields;
};

enum class Attachment : std::uint8_t { front, back, equal };

struct Effect {
    /// The render queue of an effect whose target is missing or hidden. It is that of opaque geometry.
    static constexpr int fallback_queue = 2000;

    std::string name;
    /// The effect's target is a panel, or a widget of that panel.
    std::string panel, widget;
    Attachment attachment = Attachment::front;
    /// With Attachment::equal, this overrides the target's queue.
    std::optional<int> queue;
    bool reverse_z = false;
    bool hidden = false;
    glm::vec2 offset{0};  ///< Relative to the widget's centre, or the panel's anchor.
    double size = 100;
    std::vector<EffectLayer> layers;
    /// The effect's clock is this many seconds ahead.
    double head_start = 0;
    std::string unknown_fields;
};

struct Hud {
    std::vector<WidgetMaterial> materials;
    std::vector<Panel> panels;
    std::vector<Effect> effects;
    /// Whether later draw calls move up to make room for effects. If not, effects share their queues and bleed through.
    bool makes_room = true;
};

/// A Hud is immutable, so data derived from it stays valid while the pointer is the same.
using HudPtr = std::shared_ptr<const Hud>;

/// The indices of the panel and the widget that an effect is attached to, as far as they exist.
struct EffectTarget {
    std::optional<std::uint32_t> panel, widget;
    /// Whether the effect names a panel or a widget that does not exist.
    bool is_missing = false;
};

EffectTarget find_target(const Hud& hud, const Effect& effect);

/// Returns a warning for each effect whose target does not exist.
std::vector<std::string> missing_target_warnings(const Hud& hud);

}  // namespace hitlab
