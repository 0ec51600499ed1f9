#include "core/collider/triangle_tree.hpp"

#include <utility>

namespace hitlab {

TriangleTree::TriangleTree(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)), bounds_(mesh_->bounds()) {
    const Vec3 origin = bounds_.empty() ? Vec3(0) : bounds_.center();
    std::vector<BvhBox> points;
    points.reserve(mesh_->vertices.size());
    for (const Vec3& vertex : mesh_->vertices) points.push_back(BvhBox::from({vertex, vertex}, origin));

    std::vector<BvhItem> items(mesh_->triangles.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) {
        for (const std::uint32_t vertex : mesh_->triangles[i]) items[i].box.grow(points[vertex]);
        items[i].id = i;
    }

    leaves_.resize(rows * items.size() + leaf_size);
    std::size_t stored = 0;
    bvh_ = build_bvh(items, origin, leaf_size, [&](std::span<const BvhItem> leaf) {
        const std::size_t count = leaf.size();
        float* data = &leaves_[rows * stored];
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Triangle& triangle = mesh_->triangles[leaf[lane].id];
            for (std::size_t row = 0; row < 9; ++row) data[row * count + lane] = points[triangle[row / 3]].min[row % 3];
            const std::array indices{leaf[lane].id, triangle[0], triangle[1], triangle[2]};
            std::memcpy(data + 9 * count + 4 * lane, indices.data(), sizeof indices);
        }
        return static_cast<std::uint32_t>(std::exchange(stored, stored + count) * leaf_size + count - 1);
    });
}

}  // namespace hitlab
