#include "core/collider/triangle_tree.hpp"

#include <utility>

#include "core/geometry/hull_rows.hpp"

namespace hitlab {
namespace {

using Leaf = TriangleTree::Leaf;
using LeafStore = std::vector<double, LineAllocator<double>>;

/// Writes the float and double copies of the vertices of the leaf that starts at `start`.
void write_vertices(double* start, std::span<const Vec3* const> vertices, const Vec3& origin) {
    std::array<std::array<float, TriangleTree::leaf_vertices>, 3> floats{};
    double* const rows = start + Leaf::float_doubles + Leaf::header_doubles;
    for (std::size_t place = 0; place < vertices.size(); ++place) {
        for (int axis = 0; axis < 3; ++axis) {
            const double value = component(*vertices[place], axis);
            rows[place + axis * vertices.size()] = value;
            floats[axis][place] = static_cast<float>(value - component(origin, axis));
        }
    }
    for (auto& row : floats) std::fill(row.begin() + std::ssize(vertices), row.end(), row[0]);
    std::memcpy(start, floats.data(), sizeof floats);
}

/// Packs triangles into leaves. Coincident vertices count as one, also where the mesh has a seam.
class LeafPacker {
public:
    explicit LeafPacker(const Mesh& mesh)
        : mesh_(mesh), triangles_(mesh.triangles), last_counted_(mesh.vertices.size()), places_(mesh.vertices.size()) {
        const std::vector<std::uint32_t> same_as = first_coincident(mesh.vertices);
        for (Triangle& triangle : triangles_) {
            for (std::uint32_t& vertex : triangle) vertex = same_as[vertex];
        }
    }

    bool fits(std::span<const BvhItem> triangles) {
        ++countings_;
        int count = 0;
        for (const BvhItem& item : triangles) {
            for (const std::uint32_t vertex : triangles_[item.id])
                count += static_cast<int>(std::exchange(last_counted_[vertex], countings_) != countings_);
        }
        return count <= TriangleTree::leaf_vertices;
    }

    /// Returns the leaf's offset in `store`.
    std::uint32_t append(std::span<const BvhItem> triangles, const Vec3& origin, LeafStore& store) {
        constexpr std::size_t line = cache_line / sizeof(double);
        const Header header = gather(triangles);
        const std::size_t start = store.size();
        const std::size_t ids = Leaf::float_doubles + Leaf::header_doubles + std::size_t{3} * header.vertex_count;
        store.resize(start + (ids + (header.count + 1) / 2 + line - 1) / line * line);
        std::memcpy(&store[start + Leaf::float_doubles], &header, sizeof header);
        std::array<const Vec3*, TriangleTree::leaf_vertices> vertices{};
        for (std::uint32_t i = 0; i < header.vertex_count; ++i) vertices[i] = &mesh_.vertices[vertices_[i]];
        write_vertices(&store[start], std::span(vertices).first(header.vertex_count), origin);
        for (std::size_t lane = 0; lane < header.count; ++lane)
            std::memcpy(reinterpret_cast<char*>(&store[start + ids]) + 4 * lane, &triangles[lane].id, 4);
        return static_cast<std::uint32_t>(start);
    }

private:
    using Header = Leaf::Header;

    Header gather(std::span<const BvhItem> triangles) {
        Header header;
        for (const BvhItem& item : triangles) {
            for (int corner = 0; corner < 3; ++corner) {
                // A stale index from an earlier leaf is detected because it does not lead back to the vertex.
                const std::uint32_t vertex = triangles_[item.id][corner];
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
    std::vector<Triangle> triangles_;
    /// For each vertex, the last call of fits() that met it.
    std::vector<std::uint32_t> last_counted_;
    std::uint32_t countings_ = 0;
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

/// Copies a leaf's vertices from `mesh`, and grows `box` by them. Returns false if two that were merged now differ.
bool refill_leaf(double* start, const Mesh& mesh, const Vec3& origin, Aabb& box) {
    const Leaf leaf(start + Leaf::float_doubles);
    std::array<const Vec3*, TriangleTree::leaf_vertices> at_place{};
    for (std::size_t lane = 0; lane < leaf.count(); ++lane) {
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3* vertex = &mesh.vertices[mesh.triangles[leaf.triangle(lane)][corner]];
            const Vec3* earlier = std::exchange(at_place[leaf.place(lane, corner)], vertex);
            if (earlier && earlier != vertex && *earlier != *vertex) return false;
        }
    }
    const std::span vertices(at_place.begin(), std::ranges::find(at_place, nullptr));
    write_vertices(start, vertices, origin);
    for (const Vec3* vertex : vertices) box.grow(*vertex);
    return true;
}

/// Finds how far a mesh reaches along a direction, by branch and bound.
class ExtentSearch {
public:
    ExtentSearch(const TriangleTree& tree, const Vec3& direction)
        : tree_(tree), unit_(max_magnitude(direction)), direction_(direction / unit_) {
        tolerance_ = static_cast<float>(0.01 * tree.bvh().reach);
        search(0);
    }

    /// Returns the extent from the tree's origin. It is never an underestimate.
    [[nodiscard]] double extent() const { return (std::max(reached_, bound_) + 0x1p-19 * tree_.bvh().reach) * unit_; }

private:
    void search(std::uint32_t index) {
        const BvhNode& node = tree_.bvh().nodes[index];
        const auto row = [&](int axis) -> const auto& {
            return node.planes[2 * axis + (direction_[axis] > 0 ? 1 : 0)];
        };
        const auto &x = row(0), &y = row(1), &z = row(2);
        std::array<float, BvhNode::width> corners{};
        for (int slot = 0; slot < BvhNode::width; ++slot) {
            const float corner = x[slot] * direction_.x + y[slot] * direction_.y + z[slot] * direction_.z;
            // An unused slot can give NaN.
            corners[slot] = larger(corner, -BvhBox::far);
        }
        for (;;) {
            const float farthest = largest(corners);
            if (!(farthest > reached_ + tolerance_)) {
                bound_ = larger(bound_, farthest);
                return;
            }
            std::size_t slot = 0;
            for (std::size_t i = 1; i < corners.size(); ++i) slot = corners[i] == farthest ? i : slot;
            corners[slot] = -BvhBox::far;
            const std::uint32_t child = node.children[slot];
            if (child & BvhNode::leaf_bit) {
                search(tree_.leaf(child & ~BvhNode::leaf_bit));
            } else {
                search(child);
            }
        }
    }

    void search(const Leaf& leaf) {
        const float *x = leaf.float_row(0), *y = leaf.float_row(1), *z = leaf.float_row(2);
        std::array<float, TriangleTree::leaf_vertices> heights{};
        for (std::size_t i = 0; i < heights.size(); ++i)
            heights[i] = x[i] * direction_.x + y[i] * direction_.y + z[i] * direction_.z;
        reached_ = larger(reached_, largest(heights));
    }

    static float larger(float a, float b) { return a > b ? a : b; }

    /// Reduces the row by halves, which compilers turn into a few SIMD instructions.
    template <std::size_t Count>
    static float largest(const std::array<float, Count>& values) {
        std::array<float, Count / 2> half{};
        for (std::size_t i = 0; i < half.size(); ++i) half[i] = larger(values[i], values[i + half.size()]);
        if constexpr (Count == 2) {
            return half[0];
        } else {
            return largest(half);
        }
    }

    const TriangleTree& tree_;
    double unit_;
    glm::vec3 direction_;
    float tolerance_;
    /// The extents of the farthest vertex so far, and of the farthest box that was not worth opening.
    float reached_ = -BvhBox::far, bound_ = -BvhBox::far;
};

}  // namespace

TriangleTree::TriangleTree(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)), bounds_(mesh_->bounds()) {
    const Vec3 origin = bounds_.empty() ? Vec3(0) : bounds_.center();
    std::vector<BvhItem> items = triangle_items(*mesh_, origin);
    LeafPacker packer(*mesh_);
    leaves_.reserve(items.size() * 13 / 2);
    bvh_ = build_bvh(items, origin,
                     {leaf_size, [&](std::span<const BvhItem> leaf) { return packer.fits(leaf); },
                      [&](std::span<const BvhItem> leaf) { return packer.append(leaf, origin, leaves_); }});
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
        holds &= refill_leaf(&tree.leaves_[code], *tree.mesh_, tree.bvh_.origin, box);
        tree.bounds_.grow(box);
        return BvhBox::from(box, tree.bvh_.origin);
    });
    if (!holds) return TriangleTree(tree.mesh_);
    return tree;
}

Aabb TriangleTree::bounds_under(const Affine& affine) const {
    if (mesh_->triangles.empty()) return {};
    Aabb box = bounds_.inflated(bvh_.reach * 0x1p-23).transformed(affine);
    const Vec3 middle = affine(bvh_.origin);
    const Mat3 rows = transpose(affine.linear);
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 size = absolute(rows[axis]);
        // Along one of the mesh's own axes, its box is tight already.
        if (size.x + size.y + size.z <= 1.005 * max_component(size)) continue;
        box.min[axis] = middle[axis] - ExtentSearch(*this, -rows[axis]).extent();
        box.max[axis] = middle[axis] + ExtentSearch(*this, rows[axis]).extent();
    }
    return box;
}

TriangleTree TriangleTree::of_hull(Mesh mesh) {
    TriangleTree tree(std::make_shared<Mesh>(std::move(mesh)));
    tree.hull_rows_ = std::make_shared<HullRows>(tree.mesh().vertices, tree.mesh().triangles);
    return tree;
}

}  // namespace hitlab
