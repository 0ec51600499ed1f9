#pragma once

#include <cstddef>
#include <memory>

#include "core/base/memory.hpp"
#include "core/bvh/bvh.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

class HullRows;

/// A mesh with a BVH over its triangles.
///
/// A leaf holds its own copy of its distinct vertices, so that a query waits for memory only once there. It has them in
/// floats to cull triangles, and in doubles to test the few that are left.
class TriangleTree {
public:
    static constexpr int leaf_size = 16;
    static constexpr int leaf_vertices = 16;

    /// A leaf in memory is a header, then rows of x, y and z, then each triangle's index in the mesh. The floats come
    /// just before the header, and fill four cache lines with it.
    class Leaf {
    public:
        struct Header {
            /// For each triangle, the indices of its three vertices in the leaf, in four bits each.
            std::array<std::uint16_t, leaf_size> corners{};
            std::uint32_t count = 0, vertex_count = 0;
        };
        static constexpr std::size_t header_doubles = sizeof(Header) / sizeof(double);
        static constexpr std::size_t float_doubles = sizeof(float) * 3 * leaf_vertices / sizeof(double);

        explicit Leaf(const double* data) : data_(data) {}

        [[nodiscard]] const void* address() const { return data_; }
        [[nodiscard]] std::uint32_t count() const { return read<std::uint32_t>(data_, offsetof(Header, count)); }
        /// Returns a mask with a bit for each triangle.
        [[nodiscard]] unsigned lanes() const { return (1U << count()) - 1; }
        [[nodiscard]] const double* row(std::size_t axis) const {
            return data_ + header_doubles + axis * read<std::uint32_t>(data_, offsetof(Header, vertex_count));
        }
        /// Returns `leaf_vertices` floats, relative to the tree's origin. The unused ones repeat the first.
        [[nodiscard]] const float* float_row(std::size_t axis) const {
            return static_cast<const float*>(static_cast<const void*>(data_ - float_doubles)) + axis * leaf_vertices;
        }
        /// Returns the index of a triangle's corner among the leaf's vertices.
        [[nodiscard]] int place(std::size_t lane, int which) const {
            return read<std::uint16_t>(data_, 2 * lane) >> 4 * which & 15;
        }
        /// Returns a corner of a triangle, with its coordinates in the given order.
        [[nodiscard]] Vec3 corner(std::size_t lane, int which, const glm::ivec3& axes = {0, 1, 2}) const {
            const int at = place(lane, which);
            return {row(axes.x)[at], row(axes.y)[at], row(axes.z)[at]};
        }
        [[nodiscard]] std::uint32_t triangle(std::size_t lane) const { return read<std::uint32_t>(row(3), 4 * lane); }

    private:
        template <class T>
        static T read(const double* start, std::size_t byte) {
            T value;
            std::memcpy(&value, reinterpret_cast<const char*>(start) + byte, sizeof value);
            return value;
        }

        const double* data_;
    };

    explicit TriangleTree(std::shared_ptr<const Mesh> mesh);
    /// Builds the tree of a convex hull's mesh, which also has hull_rows().
    static TriangleTree of_hull(Mesh mesh);
    /// Returns a tree for the same triangles with moved vertices. Refitting is about ten times as fast as building. It
    /// falls back to a build if vertices that coincided have separated.
    [[nodiscard]] TriangleTree refitted(std::vector<Vec3> vertices) const;

    [[nodiscard]] const Mesh& mesh() const { return *mesh_; }
    [[nodiscard]] const Bvh& bvh() const { return bvh_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    /// Returns the mesh's bounds under `affine`, to within a percent of its size. The bounds of a rotated AABB can have
    /// twice the area, and so let in twice the rays.
    [[nodiscard]] Aabb bounds_under(const Affine& affine) const;
    [[nodiscard]] Leaf leaf(std::uint32_t code) const { return Leaf(leaves_.data() + code + Leaf::float_doubles); }
    /// Returns null unless the tree was made by of_hull().
    [[nodiscard]] const HullRows* hull_rows() const { return hull_rows_.get(); }
    /// Returns the memory of the nodes and leaves, without the mesh.
    [[nodiscard]] std::size_t bytes() const {
        return bvh_.nodes.size() * sizeof(BvhNode) + leaves_.size() * sizeof(double);
    }

private:
    std::shared_ptr<const Mesh> mesh_;
    Bvh bvh_;
    std::vector<double, LineAllocator<double>> leaves_;
    Aabb bounds_;
    std::shared_ptr<const HullRows> hull_rows_;
};

}  // namespace hitlab
