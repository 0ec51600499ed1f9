#include "core/view/hud/hud_painter.hpp"

#include "core/base/profiler.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

struct Spark {
    Sphere ball;
    double opacity = 1;
};

/// Returns the particles that are alive at `time`.
std::vector<Spark> sparks_at(const Particles& particles, double time, std::uint64_t seed) {
    std::vector<Spark> sparks;
    for (int i = 0; i < particles.count; ++i) {
        const double lives =
            time / particles.lifetime + (particles.loops ? static_cast<double>(i) / particles.count : 0);
        if (!particles.loops && !(lives >= 0 && lives < 1)) break;
        const double spent = lives - std::floor(lives);
        Random random((seed << 40) + (static_cast<std::uint64_t>(std::abs(lives)) << 16) + i);
        const Vec3 direction = random.direction();
        const double flown = particles.speed * random.uniform(0.3, 1) * particles.lifetime * spent * (1 - spent / 2);
        const Vec3 fall(0, -particles.gravity * square(spent * particles.lifetime) / 2, 0);
        sparks.push_back(
            {{direction * (particles.start_radius + flown) + fall, particles.size * random.uniform(0.25, 0.5)},
             particles.loops ? std::sin(pi * spent) : 1 - square(spent)});
    }
    return sparks;
}

/// Converts a rectangle in a panel to pixels.
Rect place_of(const Rect& rect, const Panel& panel, const View& view) {
    const glm::vec2 anchor = round(panel.anchor * glm::vec2(view.size()));
    const auto scale = static_cast<float>(view.scale());
    return {anchor + rect.min * scale, anchor + rect.max * scale};
}

/// The local space of an effect, which is placed on the screen with an orthographic projection. Each effect has its own
/// slice of the depth buffer, in front of the world and of earlier effects. So its models hide their own far sides, and
/// widgets, which ignore depth, are not disturbed.
class EffectSpace {
public:
    EffectSpace(const View& view, const Effect& effect, const Vec2& center, std::size_t slice, std::size_t slices)
        : size_(view.size()),
          center_(center.x - size_.x / 2, size_.y / 2 - center.y, -standoff),
          unit_(effect.size * view.scale()) {
        assert(slice < slices);
        for (const EffectLayer& layer : effect.layers) reach_ = std::max(reach_, std::abs(layer.z) + layer.scale + 1);
        // The world reaches into this quarter of the depth range only within a third of its near plane's distance.
        const double half = 0.25 / static_cast<double>(slices);
        const double rate = -half / (reach_ * unit_);
        projection_ = glm::dmat4(scaling({2.0 / size_, rate}));
        projection_[3].z = -0.5 - half * static_cast<double>(2 * slice + 1) + rate * standoff;
    }

    void add_model(DrawList& list, DrawItem item, const EffectLayer& layer, double time) const {
        const Quat turn = angleAxis(0.3, Vec3(1, 0, 0)) * angleAxis(glm::radians(layer.spin * time), Vec3(0, 1, 0));
        item.mesh = detail_levels(*layer.asset).mesh(0);
        const double scale = unit_ * layer.scale / (2 * item.mesh->bounds.radius);
        item.projection = projection_;
        list.add(std::move(item),
                 std::array{MeshInstance::at(mat3_cast(turn) * scale, place({0, 0, layer.z}), layer.color)});
    }

    void add_sparks(DrawList& list, DrawItem item, const EffectLayer& layer, std::vector<Spark> sparks) const {
        std::ranges::sort(sparks, {}, [](const Spark& spark) { return spark.ball.center.z; });
        std::vector<FlatVertex> vertices;
        for (const Spark& spark : sparks) {
            const double radius = spark.ball.radius * unit_;
            const auto corner = [&](double x, double y) {
                const Vec3 offset(Vec2(x, y) * (radius + 1), 0);
                const Vec3 at = place(spark.ball.center + Vec3(0, 0, layer.z)) + offset;
                return FlatVertex{projection_ * glm::dvec4(at, 1),
                                  faded(layer.color, spark.opacity),
                                  {},
                                  Vec3(offset.x, offset.y, radius)};
            };
            add_quad(vertices, corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
        }
        list.add(std::move(item), vertices);
    }

private:
    /// The distance from the eye, in pixels. Lighting views from the origin, so at this distance it is nearly head-on.
    static constexpr double standoff = 4000;

    [[nodiscard]] Vec3 place(const Vec3& point) const {
        return center_ + Vec3(point.x, point.y, std::clamp(point.z, 0.01 - reach_, reach_ - 0.01)) * unit_;
    }

    Vec2 size_;
    Vec3 center_;
    double unit_, reach_ = 0;
    glm::dmat4 projection_;
};

Vec2 center_of(const Hud& hud, const Effect& effect, const EffectOrder& order, const View& view) {
    const Panel middle;
    const Panel& panel = order.panel ? hud.panels[*order.panel] : middle;
    const glm::vec2 center = effect.offset + (order.widget ? panel.widgets[*order.widget].rect.center() : glm::vec2(0));
    return place_of({center, center}, panel, view).min;
}

DrawItem layer_item(const Effect& effect, const EffectOrder& order, std::size_t index) {
    const EffectLayer& layer = effect.layers[index];
    const bool transparent = layer.particles || layer.additive || layer.color.a < 255;
    return {.name = fmt::format("{}: {}", effect.name, layer.particles ? "particles" : layer.asset->name()),
            .sorting_order = order.sorting_order,
            .queue = order.queues[index],
            .distance = static_cast<float>(effect.reverse_z ? layer.z : -layer.z),
            .state = {layer.particles ? Shader::flat : Shader::lit,
                      layer.depth_test ? DepthTest::nearer : DepthTest::always,
                      layer.depth_write.value_or(!transparent), transparent, Cull::none, nullptr, layer.additive},
            .unbatched_reason = "another Z level or effect"};
}

void paint_effects(DrawList& list, const Hud& hud, const HudOrder& order, double time) {
    std::vector<std::tuple<int, int, std::size_t>> shown;
    for (std::size_t i = 0; i < hud.effects.size(); ++i) {
        if (!order.effects[i].queues.empty())
            shown.emplace_back(order.effects[i].sorting_order, std::ranges::min(order.effects[i].queues), i);
    }
    std::ranges::sort(shown);
    for (std::size_t slice = 0; slice < shown.size(); ++slice) {
        const Effect& effect = hud.effects[std::get<2>(shown[slice])];
        const EffectOrder& place = order.effects[std::get<2>(shown[slice])];
        const EffectSpace space(list.view, effect, center_of(hud, effect, place, list.view), slice, shown.size());
        for (std::size_t i = 0; i < effect.layers.size(); ++i) {
            const EffectLayer& layer = effect.layers[i];
            if (layer.particles) {
                space.add_sparks(list, layer_item(effect, place, i), layer,
                                 sparks_at(*layer.particles, time + effect.head_start, i));
            } else if (layer.asset) {
                space.add_model(list, layer_item(effect, place, i), layer, time + effect.head_start);
            }
        }
    }
}

void add_widget(ScreenShapes& shapes, Font& font, const Widget& widget, WidgetShader shader, const Rect& rect,
                double scale) {
    if (shader == WidgetShader::text) {
        const auto pixels = static_cast<int>(std::lround(widget.text_size * scale));
        const float left = widget.centered ? rect.center().x - font.width(widget.text, pixels) / 2 : rect.min.x;
        shapes.text(font, widget.text, {left, rect.center().y}, pixels, widget.color);
    } else if (widget.corner_radius > 0) {
        shapes.rounded(rect, widget.corner_radius * static_cast<float>(scale), widget.color, widget.uv);
    } else {
        shapes.quad(rect, widget.color, widget.uv);
    }
}

}  // namespace

void HudPainter::paint(DrawList& list, Font& font, const HudPtr& hud, double time) {
    assert(hud);
    const ProfileScope scope("Paint panels");
    const auto subject = [&] { return std::tuple(list.view.size(), list.view.scale(), font.atlas()->revision); };
    if (std::exchange(hud_, hud) != hud || built_for_ != subject()) {
        rebuild(list.view, font);
        built_for_ = subject();
    }
    for (const DrawItem& item : widgets_.items)
        list.add(item, std::span<const FlatVertex>(widgets_.vertices).subspan(item.first, item.count));
    paint_effects(list, *hud, order_, time);
}

void HudPainter::rebuild(const View& view, Font& font) {
    ++rebuilds_;
    order_ = order_hud(*hud_);
    widgets_ = {};
    std::vector<FlatVertex> vertices;
    ScreenShapes shapes(vertices, view.size());
    for (const WidgetBatch& batch : order_.batches) {
        const Panel& panel = hud_->panels[batch.panel];
        const Widget& first = panel.widgets[order_.widgets[batch.first]];
        const WidgetMaterial& material = hud_->materials[first.material];
        vertices.clear();
        for (const std::uint32_t index : std::span(order_.widgets).subspan(batch.first, batch.count))
            add_widget(shapes, font, panel.widgets[index], material.shader,
                       place_of(panel.widgets[index].rect, panel, view), view.scale());
        DrawItem item{.name = fmt::format("{}: {}", panel.name, first.name),
                      .sorting_order = panel.sorting_order,
                      .queue = batch.queue,
                      .state = DrawState::blended(Shader::flat, DepthTest::always),
                      .unbatched_reason = batch.reason};
        if (batch.count > 1) item.name += fmt::format(" and {} more", batch.count - 1);
        item.state.texture = material.shader == WidgetShader::text ? font.atlas() : material.texture;
        item.state.additive = material.shader == WidgetShader::additive;
        widgets_.add(std::move(item), vertices);
    }
}

}  // namespace hitlab
