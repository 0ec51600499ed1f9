#include "core/view/draw/replay.hpp"

namespace hitlab {
namespace {

constexpr Color highlight_color = rgb(0xff3df0);

template <class T>
std::uint32_t append_tinted(std::vector<T>& store, const DrawItem& item, Color color) {
    for (std::uint32_t i = 0; i < item.count; ++i) {
        T copy = store[item.first + i];
        copy.color = color;
        store.push_back(copy);
    }
    return static_cast<std::uint32_t>(store.size()) - item.count;
}

void add_highlight(Frame& frame, const DrawItem& item) {
    const auto add = [&](Shader shader, double opacity) {
        DrawItem mark = item;
        mark.state = DrawState::blended(shader, DepthTest::always);
        mark.state.texture = item.state.texture;
        mark.first = item.mesh ? append_tinted(frame.instances, item, faded(highlight_color, opacity))
                               : append_tinted(frame.vertices, item, faded(highlight_color, opacity));
        frame.calls.push_back({mark});
    };
    add(item.mesh ? Shader::wire : Shader::flat, item.mesh ? 0.4 : 0.7);
    if (item.mesh) add(Shader::outline, 1);
}

}  // namespace

Frame replayed(Frame frame, const Replay& replay) {
    std::optional<DrawItem> marked;
    if (replay.highlighted && *replay.highlighted < frame.calls.size()) marked = frame.calls[*replay.highlighted].item;
    frame.calls.resize(std::min(frame.calls.size(), replay.calls.value_or(frame.calls.size())));
    if (marked) add_highlight(frame, *marked);
    return frame;
}

std::string describe(const DrawState& state) {
    constexpr std::array shaders{"lit", "clay", "shell", "wire", "outline", "flat"};
    constexpr std::array tests{", Z test", ", where hidden", ""};
    return fmt::format("{}, {}{}{}", shaders[static_cast<std::size_t>(state.shader)],
                       state.additive      ? "additive"
                       : state.transparent ? "blended"
                                           : "opaque",
                       tests[static_cast<std::size_t>(state.depth_test)], state.depth_write ? ", Z write" : "");
}

}  // namespace hitlab
