#include "core/view/draw/render_queue.hpp"

#include <map>
#include <numeric>
#include <tuple>

#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

/// Returns why `next` cannot be batched with `last`, or an empty string if it can.
std::string_view difference(const DrawItem& last, const DrawItem& next) {
    if (last.sorting_order != next.sorting_order) return "different sorting order";
    if (last.state.shader != next.state.shader) return "different shader";
    if (last.mesh != next.mesh) return "different mesh";
    if (last.state.texture != next.state.texture) return "different texture";
    if (last.state.transparent != next.state.transparent || last.state.additive != next.state.additive)
        return "different blending";
    if (last.state.depth_test != next.state.depth_test || last.state.is_sunk != next.state.is_sunk)
        return "different depth test";
    if (last.state.stays_whole != next.state.stays_whole) return "different clipping";
    if (last.state.depth_write != next.state.depth_write) return "different depth write";
    if (last.state.cull != next.state.cull) return "different culling";
    if (next.mesh && next.mesh->bone_count > 0) return "different bones";
    if (!next.unbatched_reason.empty()) return next.unbatched_reason;
    if (last.queue != next.queue) return "different queue";
    if (last.projection != next.projection) return "different projection";
    return {};
}

std::vector<std::uint32_t> drawing_order(const std::vector<DrawItem>& items) {
    // All items of one opaque mesh are sorted by the distance of the nearest.
    std::map<std::tuple<int, int, const RenderMesh*>, std::pair<float, std::size_t>> groups;
    const auto group_of = [&](const DrawItem& item) -> auto& {
        return groups.try_emplace({item.sorting_order, item.queue, item.mesh.get()}, item.distance, groups.size())
            .first->second;
    };
    const auto is_grouped = [](const DrawItem& item) { return item.mesh && !item.state.transparent; };
    for (const DrawItem& item : items) {
        if (is_grouped(item)) group_of(item).first = std::min(group_of(item).first, item.distance);
    }
    std::vector<std::tuple<int, int, bool, std::pair<float, std::size_t>, float>> keys;
    for (const DrawItem& item : items) {
        const float distance = item.state.transparent ? -item.distance : item.distance;
        keys.emplace_back(item.sorting_order, item.queue, item.state.transparent,
                          is_grouped(item) ? group_of(item) : std::pair(distance, items.size()), distance);
    }
    std::vector<std::uint32_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
    return order;
}

/// Appends an item's range of `store` to a call's range.
template <class T>
void extend_call(DrawItem& call, const DrawItem& item, std::vector<T>& store) {
    assert(item.first + item.count <= store.size());
    const auto copy_to_end = [&](const DrawItem& source) {
        store.resize(store.size() + source.count);
        std::copy_n(store.begin() + source.first, source.count, store.end() - source.count);
        return static_cast<std::uint32_t>(store.size()) - source.count;
    };
    if (call.first + call.count != item.first) {
        if (call.first + call.count != store.size()) call.first = copy_to_end(call);
        copy_to_end(item);
    }
    call.count += item.count;
}

template <class T>
bool begins_with(const std::vector<T>& store, const std::vector<T>& start) {
    return store.size() >= start.size() && std::equal(start.begin(), start.end(), store.begin());
}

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

bool Frame::shows(const DrawList& list) const {
    return view == list.view && has_occlusion == list.has_occlusion && shadow_region == list.shadow_region &&
           items == list.items && bones == list.bones && begins_with(vertices, list.vertices) &&
           begins_with(instances, list.instances);
}

Frame sort_and_batch(DrawList list) {
    const ProfileScope scope("Sort and batch");
    Frame frame{list.view,
                {},
                std::move(list.instances),
                std::move(list.vertices),
                list.shadow_region,
                std::move(list.items),
                std::move(list.bones),
                list.has_occlusion};
    for (const std::uint32_t index : drawing_order(frame.items)) {
        const DrawItem& item = frame.items[index];
        const std::string_view reason = frame.calls.empty() ? "first call" : difference(frame.calls.back().item, item);
        if (reason.empty()) {
            DrawCall& call = frame.calls.back();
            item.mesh ? extend_call(call.item, item, frame.instances) : extend_call(call.item, item, frame.vertices);
            ++call.merged;
        } else {
            frame.calls.push_back({item, 1, reason});
        }
    }
    return frame;
}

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
