#include "core/view/paint/cost_map.hpp"

#include <bit>
#include <cassert>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

/// Maps a value from 0 to 1 to a colour. Brightness rises monotonically, so the map also reads without hue.
Color heat_color(double heat) {
    constexpr std::array stops{rgb(0x0b0b26), rgb(0x46127a), rgb(0xa62d6b),
                               rgb(0xee6a2c), rgb(0xfac53a), rgb(0xffffd9)};
    const double place = std::clamp(heat, 0.0, 0.9999) * (stops.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return to_color(mix(to_unit(stops[below]), to_unit(stops[below + 1]), static_cast<float>(glm::fract(place))));
}

}  // namespace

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
    const glm::vec2 size(sketch.view().size());
    std::vector<FlatVertex> cover;
    ScreenShapes(cover, sketch.view().size()).quad({{0, 0}, size}, faded(white, 0.88), {{0, 0}, {1, 1}});
    DrawItem item{.name = "Cost map",
                  .queue = queue::transparent - 200,
                  .state = DrawState::blended(Shader::flat, DepthTest::always)};
    item.state.texture = picture_;
    sketch.list().add(std::move(item), cover);

    const auto scale = static_cast<float>(sketch.view().scale());
    const int pixels = static_cast<int>(11 * scale);
    const auto at = [&](float x, float y) { return glm::vec2(x * scale, size.y - (150 - y) * scale); };
    ScreenShapes screen = sketch.screen();
    screen.rounded({at(8, 0), at(228, 62)}, 6 * scale, faded(palette::ink, 0.85));
    screen.text(sketch.font(), fmt::format("Nodes + shape tests, mean {:.1f}", mean_), at(18, 14), pixels,
                palette::text);
    for (int step = 0; step < 50; ++step)
        screen.quad({at(18 + 4.0F * static_cast<float>(step), 27), at(22 + 4.0F * static_cast<float>(step), 39)},
                    heat_color(step / 49.0));
    for (const int half : {0, 1, 2}) {
        const std::string label = std::to_string(top_ * half * half / 4);
        const float share = static_cast<float>(half) / 2;
        screen.text(sketch.font(), label,
                    at(18 + 200 * share, 50) - glm::vec2(sketch.font().width(label, pixels) * share, 0), pixels,
                    palette::muted);
    }
    sketch.flush("Cost legend");
}

}  // namespace hitlab
