#include "core/collider/triangle_tree.hpp"

#include <cassert>
#include <utility>

#include "core/geometry/hull_rows.hpp"

namespace hitlab {
namespace {

/// Lists the vertices of a few triangles. Those at one place count as one, also where the mesh has a seam.
class LeafPacker {
public:
    explicit LeafPacker(const Mesh& mesh)
        : mesh_(mesh), same_as_(first_at_same_place(mesh.vertices)), places_(mesh.vertices.size()) {}

    bool fits(std::span<const BvhItem> triangles) {
        return 3 * triangles.size() <= TriangleTree::leaf_vertices ||
               gather(triangles).vertex_count <= TriangleTree::leaf_vertices;
    }

    /// Returns where the leaf starts.
    std::uint32_t append(std::span<const BvhItem> triangles, std::vector<double>& store) {
        const Header header = gather(triangles);
        const std::size_t start = store.size();
        store.resize(start + TriangleTree::Leaf::header_doubles + std::size_t{3} * header.vertex_count +
                     (header.count + 1) / 2);
        std::memcpy(&store[start], &header, sizeof header);
        double* out = &store[start + TriangleTree::Leaf::header_doubles];
        for (int axis = 0; axis < 3; ++axis) {
            for (std::uint32_t i = 0; i < header.vertex_count; ++i) *out++ = mesh_.vertices[vertices_[i]][axis];
        }
        for (std::size_t lane = 0; lane < header.count; ++lane)
            std::memcpy(reinterpret_cast<char*>(out) + 4 * lane, &triangles[lane].id, 4);
        return static_cast<std::uint32_t>(start);
    }

private:
    using Header = TriangleTree::Leaf::Header;

    Header gather(std::span<const BvhItem> triangles) {
        Header header;
        for (const BvhItem& item : triangles) {
            for (int corner = 0; corner < 3; ++corner) {
                // A place that is left over from an earlier leaf is told by its not leading back to the vertex.
                const std::uint32_t vertex = same_as_[mesh_.triangles[item.id][corner]];
                std::uint8_t& place = places_[vertex];
                vertices_[header.vertex_count] = vertex;
                const bool is_known = (place < header.vertex_count) & (vertices_[place] == vertex);
                place = is_known ? place : static_cast<std::uint8_t>(header.vertex_count);
                header.vertex_count += static_cast<std::uint32_t>(!is_known);
                header.corners[header.count] |= static_cast<std::uint16_t>(place << 4 * corner);
            }
            ++header.count;
        }
        return header;
    }

    const Mesh& mesh_;
    std::vector<std::uint32_t> same_as_;
    std::vector<std::uint8_t> places_;
    std::array<std::uint32_t, std::size_t{3} * TriangleTree::leaf_size> vertices_{};
};

std::vector<BvhItem> triangle_items(const Mesh& mesh, const Vec3& origin) {
    std::vector<BvhBox> points;
    points.reserve(mesh.vertices.size());
    for (const Vec3& vertex : mesh.vertices) points.push_back(BvhBox::from({vertex, vertex}, origin));
    std::vector<BvhItem> items(mesh.triangles.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) {
        for (const std::uint32_t vertex : mesh.triangles[i]) items[i].box.grow(points[vertex]);
        items[i].id = i;
    }
    return items;
}

/// Copies a leaf's vertices anew from `mesh`, and grows `box` by them. False if two that share a place now differ.
bool refill_leaf(double* data, const Mesh& mesh, Aabb& box) {
    const TriangleTree::Leaf leaf(data);
    TriangleTree::Leaf::Header header;
    std::memcpy(static_cast<void*>(&header), data, sizeof header);
    std::array<const Vec3*, TriangleTree::leaf_vertices> at_place{};
    for (std::size_t lane = 0; lane < header.count; ++lane) {
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3* vertex = &mesh.vertices[mesh.triangles[leaf.triangle(lane)][corner]];
            const Vec3* earlier = std::exchange(at_place[header.corners[lane] >> 4 * corner & 15], vertex);
            if (earlier && earlier != vertex && *earlier != *vertex) return false;
        }
    }
    double* const rows = data + TriangleTree::Leaf::header_doubles;
    for (std::size_t place = 0; place < header.vertex_count; ++place) {
        const Vec3& vertex = *at_place[place];
        rows[place] = vertex.x;
        rows[place + header.vertex_count] = vertex.y;
        rows[place + std::size_t{2} * header.vertex_count] = vertex.z;
        box.grow(vertex);
    }
    return true;
}

}  // namespace

TriangleTree::TriangleTree(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)), bounds_(mesh_->bounds()) {
    const Vec3 origin = bounds_.empty() ? Vec3(0) : bounds_.center();
    std::vector<BvhItem> items = triangle_items(*mesh_, origin);
    LeafPacker packer(*mesh_);
    leaves_.reserve(items.size() * 11 / 2);
    bvh_ = build_bvh(items, origin,
                     {leaf_size, [&](std::span<const BvhItem> leaf) { return packer.fits(leaf); },
                      [&](std::span<const BvhItem> leaf) { return packer.append(leaf, leaves_); }});
    leaves_.resize(leaves_.size() + leaf_vertices);
}

TriangleTree TriangleTree::refitted(std::vector<Vec3> vertices) const {
    assert(vertices.size() == mesh_->vertices.size() && !hull_rows_);
    TriangleTree tree = *this;
    tree.mesh_ = std::make_shared<Mesh>(Mesh{std::move(vertices), mesh_->triangles});
    if (mesh_->triangles.empty()) return tree;
    tree.bounds_ = {};
    tree.bvh_.origin = tree.mesh_->corners(0)[0];
    bool holds = true;
    tree.bvh_.refit([&](std::uint32_t code) {
        Aabb box;
        holds &= refill_leaf(&tree.leaves_[code], *tree.mesh_, box);
        tree.bounds_.grow(box);
        return BvhBox::from(box, tree.bvh_.origin);
    });
    if (!holds) return TriangleTree(tree.mesh_);
    return tree;
}

TriangleTree TriangleTree::of_hull(Mesh mesh) {
    TriangleTree tree(std::make_shared<Mesh>(std::move(mesh)));
    tree.hull_rows_ = std::make_shared<HullRows>(tree.mesh().vertices, tree.mesh().triangles);
    return tree;
}

}  // namespace hitlab
