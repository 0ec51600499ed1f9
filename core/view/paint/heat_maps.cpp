#include "core/view/paint/heat_maps.hpp"

#include <bit>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr Color bulge_color = rgb(0x1f7dff), uncovered_color = rgb(0xff3333);

/// Maps a value from 0 to 1 to a colour. Brightness rises monotonically, so the map also reads without hue.
Color heat_color(double heat) {
    constexpr std::array stops{rgb(0x0b0b26), rgb(0x46127a), rgb(0xa62d6b),
                               rgb(0xee6a2c), rgb(0xfac53a), rgb(0xffffd9)};
    const double place = std::clamp(heat, 0.0, 0.9999) * (stops.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return to_color(mix(to_unit(stops[below]), to_unit(stops[below + 1]), static_cast<float>(glm::fract(place))));
}

/// Maps a gap from -1 to 1 to a tint. What is not covered has stripes, so the two also differ without hue.
Color gap_color(double gap, bool is_on_stripe) {
    const double strength = 0.9 * std::pow(std::min(std::abs(gap), 1.0), 0.6);
    return gap > 0 ? faded(bulge_color, strength) : faded(is_on_stripe ? rgb(0x8c1010) : uncovered_color, strength);
}

void cover_view(Sketch& sketch, const char* name, const ImagePtr& picture, double opacity) {
    std::vector<FlatVertex> cover;
    ScreenShapes(cover, sketch.view().size())
        .quad({{0, 0}, sketch.view().size()}, faded(white, opacity), {{0, 0}, {1, 1}});
    DrawItem item{
        .name = name, .queue = queue::transparent - 200, .state = DrawState::blended(Shader::flat, DepthTest::always)};
    item.state.texture = picture;
    sketch.list().add(std::move(item), cover);
}

/// Draws a ramp of colours above the axis widget. Its titles and ticks are spread from its left end to its right.
void draw_ramp_legend(Sketch& sketch, std::span<const std::string> titles,
                      const std::function<Color(int, double)>& color_at, const std::array<std::string, 3>& ticks) {
    const auto scale = static_cast<float>(sketch.view().scale());
    const int pixels = static_cast<int>(11 * scale);
    const auto at = [&](float x, float y) {
        return glm::vec2(x * scale, static_cast<float>(sketch.view().size().y) - (156 - y) * scale);
    };
    ScreenShapes screen = sketch.screen();
    const auto write = [&](const std::string& text, float share, float y, Color color) {
        screen.text(sketch.font(), text,
                    at(18 + 200 * share, y) - glm::vec2(sketch.font().width(text, pixels) * share, 0), pixels, color);
    };
    screen.rounded({at(8, 0), at(228, 62)}, 6 * scale, faded(palette::ink, 0.85));
    sketch.keep_clear({at(8, 0), at(228, 62)});
    screen.quad({at(18, 27), at(218, 39)}, rgb(0xb4b8c0));
    for (int step = 0; step < 50; ++step) {
        const float left = 18 + 4 * static_cast<float>(step);
        screen.quad({at(left, 27), at(left + 4, 39)}, color_at(step, step / 49.0));
    }
    for (std::size_t i = 0; i < titles.size(); ++i) write(titles[i], static_cast<float>(i), 14, palette::text);
    for (std::size_t i = 0; i < ticks.size(); ++i) write(ticks[i], static_cast<float>(i) / 2, 50, palette::muted);
}

GapMap::Gap gap_between(const World& surfaces, const World& colliders, const std::optional<Hit>& seen,
                        const std::optional<Hit>& solid, double noise) {
    if ((!seen && !solid) || (seen && solid && std::abs(seen->distance - solid->distance) <= noise)) return {};
    const bool is_bulge = solid && (!seen || solid->distance < seen->distance);
    const Vec3 point = is_bulge ? solid->point : seen->point;
    const std::optional<Hit> nearest = closest_point(is_bulge ? surfaces : colliders, point, infinity, all_layers);
    return {nearest.value_or(Hit{infinity}).distance * (is_bulge ? 1 : -1), point};
}

std::string gap_text(double size) {
    if (std::isinf(size)) return size > 0 ? "No model" : "No collider";
    return (size > 0 ? "Collider sticks out " : "Model sticks out ") + format_metres(std::abs(size));
}

}  // namespace

double round_up_nicely(double value) {
    if (!(value > 0)) return 1;
    const double power = std::pow(10.0, std::floor(std::log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

CostMap::CostMap(const World& world, const View& view, int cell) {
    assert(cell > 0);
    const ProfileScope scope("Cost map");
    const glm::ivec2 cells = max(view.size() / cell, glm::ivec2(1));
    const std::vector<Ray> rays = view.rays(cells);
    work_.resize(rays.size());
    parallel_for(rays.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            QueryStats stats;
            raycast(world, rays[i], {}, &stats);
            work_[i] = static_cast<int>(stats.node_visits + stats.shape_tests);
        }
    });
    // The scale ends at a power of two above the 99.8th percentile, so that it holds still as the camera moves.
    std::vector<int> sorted = work_;
    const auto high = sorted.begin() + std::ssize(sorted) * 998 / 1000;
    std::ranges::nth_element(sorted, high);
    top_ = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(*high, top_))));

    picture_ = std::make_shared<Image>(Image{cells.x, cells.y, {}, 1});
    for (const int work : work_) {
        picture_->pixels.push_back(heat_color(std::sqrt(static_cast<double>(work) / top_)));
        mean_ += work / static_cast<double>(work_.size());
    }
}

void CostMap::draw(Sketch& sketch) const {
    cover_view(sketch, "Cost map", picture_, 0.88);
    draw_ramp_legend(sketch, std::array{fmt::format("Nodes + shape tests, mean {:.1f}", mean_)},
                     [](int /*step*/, double share) { return heat_color(share); },
                     {"0", std::to_string(top_ / 4), std::to_string(top_)});
    sketch.flush("Cost legend");
}

GapMap::GapMap(const World& surfaces, const World& colliders, const View& view, int cell)
    : noise_(0.02 * view.pixel_size(view.camera().focus_distance())) {
    assert(cell > 0);
    const ProfileScope scope("Gap map");
    const glm::ivec2 cells = max(view.size() / cell, glm::ivec2(1));
    cells_per_pixel_ = Vec2(cells) / Vec2(view.size());
    const std::vector<Ray> rays = view.rays(cells);
    std::vector<std::optional<Hit>> seen(rays.size()), solid(rays.size());
    cast_batch(surfaces, rays, 0, seen, {all_layers, true});
    cast_batch(colliders, rays, 0, solid, {all_layers, true});
    gaps_.resize(rays.size());
    parallel_for(rays.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            gaps_[i] = gap_between(surfaces, colliders, seen[i], solid[i], noise_);
    });

    // A scale ends at a round length above the 95th percentile, so that it holds still as the camera moves.
    std::array<std::vector<double>, 2> sizes{{{100 * noise_}, {100 * noise_}}};
    for (const Gap& gap : gaps_) {
        if (std::abs(gap.size) > noise_ && std::isfinite(gap.size)) sizes[gap.size > 0].push_back(std::abs(gap.size));
        if (gap.size > bulge_.size) bulge_ = gap;
        if (gap.size < uncovered_.size) uncovered_ = gap;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const auto high = sizes[side].begin() + std::ssize(sizes[side]) * 95 / 100;
        std::ranges::nth_element(sizes[side], high);
        tops_[side] = round_up_nicely(std::max(*high, 100 * noise_));
    }
    // Both sides share one scale, unless something without a collider, such as a sea, would make the bulges invisible.
    tops_[0] = std::max(tops_[0], tops_[1]);
    if (tops_[0] <= 5 * tops_[1]) tops_[1] = tops_[0];

    picture_ = std::make_shared<Image>(Image{cells.x, cells.y, {}, 1});
    const int stripe = std::max(1, static_cast<int>(4 * view.scale()) / cell);
    for (int i = 0; i < std::ssize(gaps_); ++i)
        picture_->pixels.push_back(
            gap_color(gaps_[i].size / tops_[gaps_[i].size > 0], (i % cells.x + i / cells.x) / stripe % 3 == 0));
}

GapMap::Gap GapMap::gap_at(const Vec2& pixel) const {
    const glm::ivec2 cell = clamp(pixel * cells_per_pixel_, Vec2(0), Vec2(picture_->width - 1, picture_->height - 1));
    return gaps_[static_cast<std::size_t>(cell.y) * picture_->width + cell.x];
}

void GapMap::draw(Sketch& sketch, const std::optional<Vec2>& pointer) const {
    cover_view(sketch, "Gap map", picture_, 1);
    draw_ramp_legend(sketch, std::array<std::string, 2>{"Model is out", "Collider is out"},
                     [](int step, double share) { return gap_color(2 * share - 1, step % 3 == 0); },
                     {format_metres(tops_[0]), "0", format_metres(tops_[1])});
    for (const Gap& gap : {pointer ? gap_at(*pointer) : Gap{}, bulge_, uncovered_}) {
        if (std::abs(gap.size) <= noise_) continue;
        sketch.marker(gap.point, gap.size > 0 ? bulge_color : uncovered_color, 6);
        sketch.label(gap.point, gap_text(gap.size));
    }
    sketch.flush("Gap legend");
}

}  // namespace hitlab
