#include "core/view/draw/draw_list.hpp"

namespace hitlab {
namespace {

template <class T>
void add_item(std::vector<DrawItem>& items, DrawItem item, std::vector<T>& store, std::span<const T> data) {
    if (data.empty()) return;
    item.first = static_cast<std::uint32_t>(store.size());
    item.count = static_cast<std::uint32_t>(data.size());
    items.push_back(std::move(item));
    store.insert(store.end(), data.begin(), data.end());
}

}  // namespace

void DrawList::add(DrawItem item, std::span<const MeshInstance> its_instances) {
    add_item(items, std::move(item), instances, its_instances);
}

void DrawList::add(DrawItem item, std::span<const FlatVertex> its_vertices) {
    add_item(items, std::move(item), vertices, its_vertices);
}

void DrawList::add(DrawItem item, const Affine& transform, Color color) {
    assert(item.mesh);
    const Vec3 center = transform(item.mesh->bounds.center) - view.eye();
    item.distance = static_cast<float>(length(center));
    add(std::move(item), std::array{MeshInstance::at(transform.linear, center, color)});
}

void DrawList::add(DrawItem item, const Affine& transform, Color color, std::span<const Affine> places) {
    assert(item.mesh);
    item.first_bone = places.empty() ? 0 : static_cast<std::uint32_t>(bones.size());
    add_bones(places, item.mesh->bounds.center);
    add(std::move(item), transform, color);
}

void DrawList::add_bones(std::span<const Affine> places, const Vec3& center) {
    for (const Affine& place : places)
        bones.push_back(MeshInstance::at(place.linear, place.offset - center, white).rows);
}

}  // namespace hitlab
