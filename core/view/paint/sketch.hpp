#pragma once

#include "core/geometry/query_shape.hpp"
#include "core/view/draw/palette.hpp"
#include "core/view/draw/screen_shapes.hpp"

namespace hitlab {

/// How a line or marker is drawn where other geometry is in front of it.
enum class Occlusion : std::uint8_t { hidden, dimmed, on_top };

/// Widths and radii on screen are in points, which are pixels at 100% scale.
struct Pen {
    Color color = white;
    double width = 2;
    Occlusion occlusion = Occlusion::dimmed;
};

/// Immediate-mode drawing of lines, markers and labels in world space, which tools use for one frame.
class Sketch {
public:
    Sketch(DrawList& list, Font& font) : list_(list), font_(font) {}

    [[nodiscard]] const View& view() const { return list_.view; }
    [[nodiscard]] DrawList& list() { return list_; }

    void line(const Vec3& from, const Vec3& to, const Pen& pen) { line(from, to, pen, pen.color); }
    /// Draws a line with a gradient to `end_color`.
    void line(const Vec3& from, const Vec3& to, const Pen& pen, Color end_color);
    void path(std::span<const Vec3> points, const Pen& pen);
    void dashes(const Vec3& from, const Vec3& to, const Pen& pen);
    void circle(const Vec3& center, const Vec3& normal, double radius, const Pen& pen);
    void arrow(const Vec3& from, const Vec3& to, const Pen& pen);
    /// Draws a screen-space disc as wide as the pen.
    void dot(const Vec3& point, const Pen& pen);
    /// Draws a dot with a white rim. Labels keep clear of it.
    void marker(const Vec3& point, Color color, double width);
    /// Draws a screen-space X.
    void cross_mark(const Vec3& point, Color color, double width);
    void polygon(std::span<const Vec3> convex, Color color, Occlusion occlusion);
    /// Draws triangles with a texture and vertex colours. Their hidden parts are dimmed.
    void textured(const std::string& name, const Mesh& mesh, std::span<const Vec2> uvs, std::span<const Color> colors,
                  const ImagePtr& texture);
    /// Draws the outline of a sphere swept between two centres.
    void sweep(const Vec3& from, const Vec3& to, double radius, const Pen& pen);
    /// Draws a solid sphere, or a translucent one with a rim if the colour is translucent.
    void ball(const Sphere& sphere, Color color);
    /// Draws a sphere, a capsule or a box in the style of ball().
    void shape(const QueryShape& shape, const Vec3& center, Color color);
    /// Draws text on a dark plate beside a point. It is placed at the next flush(), clear of earlier labels and of all
    /// that keep_clear() has been told, and is left out if there is no such place.
    void label(const Vec3& point, std::string_view text, Color color = palette::text, double gap = 12);
    /// Labels a path at a dot, as near to its middle as is in view.
    void label_path(std::span<const Vec3> points, std::string_view text, Color color);
    /// Keeps labels off a rectangle of pixels, or off a disc of this many points across.
    void keep_clear(const Rect& area) { taken_.push_back(area); }
    void keep_clear(const Vec3& point, double width);
    struct PlacedLabel {
        std::string text;
        Rect area;
    };
    [[nodiscard]] const std::vector<PlacedLabel>& placed_labels() const { return placed_; }
    /// Draws sparks that fly from a point, behind the labels, while `age` is between 0 and burst_seconds.
    void burst(const Vec3& point, double age, Color color, double width = 60);
    static constexpr double burst_seconds = 0.7;
    /// Draws a crosshair in the middle of the view.
    void crosshair();

    /// Returns a builder for shapes in pixels, which are drawn on top of the world.
    ScreenShapes screen() { return {on_screen_, view().size()}; }
    Font& font() { return font_; }

    /// Moves what was drawn so far to the list, as items of this name in one queue.
    void flush(const std::string& name, int in_queue = queue::transparent);

private:
    struct Label {
        glm::vec2 anchor;
        std::string text;
        Color color;
        float gap;
    };

    void place(const Label& label);
    [[nodiscard]] glm::dvec4 lifted(const Vec3& point) const;
    void add(std::span<const FlatVertex> vertices, Occlusion occlusion);
    /// Returns the HUD that holds the labels, bursts and crosshair.
    Hud& hud();

    DrawList& list_;
    Font& font_;
    std::vector<FlatVertex> behind_, in_front_, on_top_, on_screen_;
    std::shared_ptr<Hud> hud_;
    std::vector<Label> waiting_;
    std::vector<PlacedLabel> placed_;
    std::vector<Rect> taken_;
};

}  // namespace hitlab
