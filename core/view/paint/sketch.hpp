#pragma once

#include "core/geometry/query_shape.hpp"
#include "core/scene/hud.hpp"
#include "core/view/draw/palette.hpp"

namespace hitlab {

/// How something that a tool draws treats what stands in front of it.
enum class Occlusion : std::uint8_t { hidden, dimmed, on_top };

/// Widths and radii on screen are in points, which are pixels at 100% scale.
struct Pen {
    Color color = white;
    double width = 2;
    Occlusion occlusion = Occlusion::dimmed;
};

/// Lines, markers and labels in the world, for tools to draw one frame with.
class Sketch {
public:
    Sketch(DrawList& list, Font& font) : list_(list), font_(font) {}

    [[nodiscard]] const View& view() const { return list_.view; }
    [[nodiscard]] DrawList& list() { return list_; }

    void line(const Vec3& from, const Vec3& to, const Pen& pen) { line(from, to, pen, pen.color); }
    /// Its colour runs to `end_color`.
    void line(const Vec3& from, const Vec3& to, const Pen& pen, Color end_color);
    void path(std::span<const Vec3> points, const Pen& pen);
    void dashes(const Vec3& from, const Vec3& to, const Pen& pen);
    void circle(const Vec3& center, const Vec3& normal, double radius, const Pen& pen);
    void arrow(const Vec3& from, const Vec3& to, const Pen& pen);
    /// A disc on screen, as wide as the pen.
    void dot(const Vec3& point, const Pen& pen);
    /// A dot with a white rim.
    void marker(const Vec3& point, Color color, double width);
    /// An X on screen.
    void cross_mark(const Vec3& point, Color color, double width);
    void polygon(std::span<const Vec3> convex, Color color, Occlusion occlusion);
    /// Triangles with a texture and a colour for each vertex. Their hidden parts are dimmed.
    void textured(const std::string& name, const Mesh& mesh, std::span<const Vec2> uvs, std::span<const Color> colors,
                  const ImagePtr& texture);
    /// The outline of the space that a sphere sweeps between two centres.
    void sweep(const Vec3& from, const Vec3& to, double radius, const Pen& pen);
    /// A solid sphere, or a see-through one with a rim if the colour is.
    void ball(const Sphere& sphere, Color color);
    /// The same for a capsule or a box.
    void shape(const QueryShape& shape, const Vec3& center, Color color);
    /// Text on a dark plate beside a point. It steps aside for earlier labels.
    void label(const Vec3& point, std::string_view text, Color color = palette::text, double gap = 12);
    /// Sparks that fly from a point, behind the labels, for burst_seconds from an `age` of 0.
    void burst(const Vec3& point, double age, Color color, double width = 60);
    static constexpr double burst_seconds = 0.7;
    /// In the middle of the view.
    void crosshair();

    /// For shapes in pixels, over all of the world.
    ScreenShapes screen() { return {on_screen_, view().size()}; }
    Font& font() { return font_; }

    /// Hands what was drawn so far to the list, as items of this name in one queue.
    void flush(const std::string& name, int in_queue = queue::transparent);

private:
    [[nodiscard]] glm::dvec4 lifted(const Vec3& point) const;
    void add(std::span<const FlatVertex> vertices, Occlusion occlusion);
    /// The panels that labels, bursts and the crosshair go into.
    Hud& hud();

    DrawList& list_;
    Font& font_;
    std::vector<FlatVertex> behind_, in_front_, on_top_, on_screen_;
    std::shared_ptr<Hud> hud_;
    std::vector<Rect> label_rects_;
};

}  // namespace hitlab
