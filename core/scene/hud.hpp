#pragma once

#include <filesystem>
#include <optional>

#include "core/scene/particles.hpp"
#include "core/view/draw/screen_shapes.hpp"

// A game's user interface as plain data: panels of sprites and labels, and 3D effects between them. Places and sizes
// are in points, with y downward. docs/draw_order.md has the rules. Each `unknown_fields` is a JSON object of what its
// file held and this version does not know.

namespace hitlab {

enum class WidgetShader : std::uint8_t { alpha, additive, text };

/// Neighbouring widgets with the same one share a draw call.
struct WidgetMaterial {
    std::string name = "default";
    WidgetShader shader = WidgetShader::alpha;
    std::filesystem::path texture_file;
    /// Null for a plain colour, and where the file could not be read.
    ImagePtr texture;
};

/// A sprite, or a label if its material's shader is for text.
struct Widget {
    int depth = 0;
    std::uint32_t material = 0;  ///< Among the Hud's.
    bool hidden = false;
    std::string name;
    Rect rect;  ///< From its panel's anchor.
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
    /// Nothing to start where the panel before it ends.
    std::optional<int> start_queue;
    /// As a share of the view's width and height.
    glm::vec2 anchor{0.5F};
    bool hidden = false;
    std::vector<Widget> widgets;
    std::string unknown_fields;
};

/// A model or particles, in one material. Its lengths are in units of its effect's size.
struct EffectLayer {
    /// Toward the viewer. The layers with one value are one Z level, and share a queue number.
    double z = 0;
    Color color = white;
    std::optional<Particles> particles;
    /// A built-in shape's name, or an absolute path.
    std::filesystem::path model;
    RenderMeshPtr mesh;
    double scale = 1;  ///< The model's diameter.
    double spin = 0;   ///< Degrees a second.
    bool additive = false;
    bool depth_test = true;
    /// Nothing to write depth only if it is opaque.
    std::optional<bool> depth_write;
    std::string unknown_fields;
};

enum class Attachment : std::uint8_t { front, back, equal };

struct Effect {
    std::string name;
    /// Its target: a panel, or a widget of that panel.
    std::string panel, widget;
    Attachment attachment = Attachment::front;
    /// For Attachment::equal, in place of the target's.
    std::optional<int> queue;
    bool reverse_z = false;
    bool hidden = false;
    glm::vec2 offset{0};  ///< From its widget's centre, or its panel's anchor.
    double size = 100;
    std::vector<EffectLayer> layers;
    /// Its own clock is this many seconds ahead.
    double head_start = 0;
    std::string unknown_fields;
};

struct Hud {
    std::vector<WidgetMaterial> materials;
    std::vector<Panel> panels;
    std::vector<Effect> effects;
    /// Without it, effects take queue numbers that later calls have too, and bleed through them.
    bool makes_room = true;
};

/// It never changes, so what is derived from it holds for as long as the pointer is the same.
using HudPtr = std::shared_ptr<const Hud>;

}  // namespace hitlab
