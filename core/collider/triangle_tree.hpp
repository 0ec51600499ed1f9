#pragma once

#include <bit>
#include <memory>

#include "core/bvh/bvh.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// A mesh with a BVH over its triangles.
///
/// Leaves hold float copies of the corners, laid out for SIMD. Those only rule triangles out: every hit is decided
/// and measured on the mesh's own doubles, so it is the same on every SIMD target.
class TriangleTree {
public:
    static constexpr int leaf_size = 8;
    /// The values that a leaf holds for each triangle.
    static constexpr std::size_t rows = 13;

    /// Up to `leaf_size` triangles in nine rows of `count` values, x, y and z of each corner, and then each one's index
    /// and vertex indices.
    /// Rows are not padded, so a full-width load also reads values that belong to the next row.
    struct Leaf {
        const float* data;
        std::size_t count;

        [[nodiscard]] const float* row(std::size_t corner, std::size_t axis) const {
            return data + (3 * corner + axis) * count;
        }
        [[nodiscard]] std::uint32_t triangle(std::size_t lane) const {
            return std::bit_cast<std::uint32_t>(data[9 * count + 4 * lane]);
        }
        [[nodiscard]] std::uint32_t vertex(std::size_t lane, std::size_t corner) const {
            return std::bit_cast<std::uint32_t>(data[9 * count + 4 * lane + 1 + corner]);
        }
        [[nodiscard]] unsigned lanes() const { return (1U << count) - 1; }
    };

    explicit TriangleTree(std::shared_ptr<const Mesh> mesh);

    [[nodiscard]] const Mesh& mesh() const { return *mesh_; }
    [[nodiscard]] const Bvh& bvh() const { return bvh_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    [[nodiscard]] Leaf leaf(std::uint32_t code) const {
        return {leaves_.data() + rows * (code / leaf_size), code % leaf_size + 1};
    }
    /// Of the nodes and leaves, without the mesh.
    [[nodiscard]] std::size_t bytes() const {
        return bvh_.nodes.size() * sizeof(BvhNode) + leaves_.size() * sizeof(float);
    }

private:
    std::shared_ptr<const Mesh> mesh_;
    Bvh bvh_;
    std::vector<float> leaves_;
    Aabb bounds_;
};

}  // namespace hitlab
