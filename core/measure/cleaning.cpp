// Duplicate faces with different triangulations are found in two steps. Splitting each edge at the vertices that lie on
// it gives the duplicates the same boundary, and then only one patch with each boundary is kept.

#include "core/measure/cleaning.hpp"

#include <unordered_map>
#include <utility>

#include "core/base/random.hpp"
#include "core/geometry/nearest.hpp"

namespace hitlab {
namespace {

// These bound how far a file's rounding can move a vertex off an edge: six decimals of a model that is 10 cm across.
// The second, relative to the edge, keeps a small part of a large scene from collapsing.
constexpr double reach_of_model = 1e-5;
constexpr double reach_of_edge = 1e-3;
/// The cosine of 60 degrees. The two triangulations of a non-planar quad fold by less than that.
constexpr double sharp_fold = 0.5;
/// A split makes new edges, on which a duplicate's vertex may lie in turn, and dropping one duplicate can expose
/// another.
constexpr int max_rounds = 4;

void erase_marked(Mesh& mesh, const std::vector<bool>& marked) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < marked.size(); ++i) {
        if (!marked[i]) mesh.triangles[kept++] = mesh.triangles[i];
    }
    mesh.triangles.resize(kept);
}

/// Keeps only the first of the triangles that have the same three vertices, and drops those that repeat a vertex.
void drop_repeats(Mesh& mesh) {
    std::vector<std::pair<Triangle, std::uint32_t>> sorted;
    sorted.reserve(mesh.triangles.size());
    for (Triangle triangle : mesh.triangles) {
        std::ranges::sort(triangle);
        sorted.emplace_back(triangle, sorted.size());
    }
    std::ranges::sort(sorted);
    std::vector<bool> dropped(sorted.size());
    for (std::size_t i = 0; i < sorted.size(); ++i)
        dropped[sorted[i].second] =
            repeats_a_vertex(sorted[i].first) || (i > 0 && sorted[i].first == sorted[i - 1].first);
    erase_marked(mesh, dropped);
}

/// The vertices to put into each side of a triangle, in order along it.
using SideSplits = std::array<std::span<const std::uint32_t>, 3>;

/// Cuts a fan from the corner opposite a split side. Its first and last triangles inherit the other sides' splits.
void append_split(Triangle triangle, SideSplits splits, std::vector<Triangle>& result) {
    for (int turn = 0; turn < 3 && splits[0].empty(); ++turn) {
        std::ranges::rotate(triangle, triangle.begin() + 1);
        std::ranges::rotate(splits, splits.begin() + 1);
    }
    const auto [a, b, c] = triangle;
    const std::span<const std::uint32_t> stops = splits[0];
    if (stops.empty()) return result.push_back(triangle);
    append_split({a, stops.front(), c}, {{{}, {}, splits[2]}}, result);
    for (std::size_t i = 1; i < stops.size(); ++i) result.push_back({stops[i - 1], stops[i], c});
    append_split({stops.back(), b, c}, {{{}, splits[1], {}}}, result);
}

class Cleaner {
public:
    Cleaner(Mesh mesh, double weld)
        : mesh_(std::move(mesh)),
          weld_(weld),
          size_(Aabb::of(mesh_.vertices).diagonal()),
          noise_(10 * rounding_noise(Aabb::of(mesh_.vertices))),
          adjacency_(Mesh()) {}

    Mesh run() && {
        std::erase_if(mesh_.triangles, repeats_a_vertex);
        adjacency_ = Adjacency(mesh_);
        if (has_repeats()) relink();
        if (merge_neighbours()) {
            // The user's tolerance closes seams whose two sides have their vertices at different places.
            for (int round = 0; round < max_rounds && split_edges(round == 0 ? weld_ : 0); ++round) relink();
        }
        for (int round = 0; round < max_rounds && drop_copies(); ++round) adjacency_ = Adjacency(mesh_);
        return std::move(mesh_);
    }

private:
    void relink() {
        drop_repeats(mesh_);
        adjacency_ = Adjacency(mesh_);
    }

    /// Returns whether a triangle may be duplicated. It can give a false positive, but spares a valid mesh the sort.
    [[nodiscard]] bool has_repeats() const {
        for (std::uint32_t side = 0; side < 3 * mesh_.triangles.size(); side += 3) {
            if (adjacency_.across(side) != side && apex_of(adjacency_.across(side)) == apex_of(side)) return true;
        }
        return branches(mesh_, adjacency_);
    }

    [[nodiscard]] std::uint32_t apex_of(std::uint32_t side) const {
        return vertex_at(mesh_, Adjacency::previous(side));
    }

    /// Returns for each vertex how near it must be to an edge to lie on it. The value is negative for an unused vertex,
    /// and with `only_borders` also for one that is not on a border.
    [[nodiscard]] std::vector<double> reaches(bool only_borders, double at_borders = 0) const {
        std::vector<double> result(mesh_.vertices.size(), -1);
        for (std::uint32_t side = 0; side < 3 * mesh_.triangles.size(); ++side) {
            const bool is_border = adjacency_.across(side) == side;
            if (only_borders && !is_border) continue;
            const std::array ends{vertex_at(mesh_, side), vertex_at(mesh_, Adjacency::next(side))};
            const double size = distance(mesh_.vertices[ends[0]], mesh_.vertices[ends[1]]);
            const double reach =
                std::max({noise_, std::min(reach_of_model * size_, reach_of_edge * size), is_border ? at_borders : 0});
            for (const std::uint32_t end : ends) result[end] = std::max(result[end], reach);
        }
        return result;
    }

    /// Merges vertices that differ only by rounding. Returns false if the mesh is closed and manifold, and so has none.
    bool merge_neighbours() {
        const std::vector<double> own = reaches(!branches(mesh_, adjacency_));
        if (std::ranges::none_of(own, [](double reach) { return reach >= 0; })) return false;
        const std::vector<std::uint32_t> first = PointTree(mesh_.vertices, own).merged();
        bool has_merged = false;
        for (Triangle& triangle : mesh_.triangles) {
            for (std::uint32_t& vertex : triangle) {
                has_merged = has_merged || first[vertex] != vertex;
                vertex = first[vertex];
            }
        }
        if (has_merged) relink();
        return true;
    }

    [[nodiscard]] bool splits_edge(std::uint32_t vertex, EdgeSides sides, double reach, double weld) const {
        const Vec3& a = mesh_.vertices[vertex_at(mesh_, sides[0])];
        const Vec3& b = mesh_.vertices[vertex_at(mesh_, Adjacency::next(sides[0]))];
        const Vec3& point = mesh_.vertices[vertex];
        if (dot(point - a, point - b) >= 0) return false;
        const double gap = distance(nearest_on_segment(a, b, point), point);
        if (gap <= noise_) return true;
        // A triangle with an area is a real part of the surface, however thin.
        if (std::ranges::any_of(sides, [&](std::uint32_t side) { return apex_of(side) == vertex; })) return false;
        return gap <= std::min(reach, reach_of_edge * distance(a, b)) || (sides.size() == 1 && gap <= weld);
    }

    /// Splits edges at T-junctions, and returns false if there is none. The vertex or the edge is on a border, unless
    /// duplicate faces have closed it.
    bool split_edges(double weld) {
        const bool may_be_anywhere = branches(mesh_, adjacency_);
        const std::vector<double> rounding = reaches(false);
        const std::vector<double> of_all = reaches(false, weld);
        const std::vector<double> of_borders = reaches(true);
        const PointTree all(mesh_.vertices, of_all);
        const PointTree on_borders(mesh_.vertices, of_borders);
        std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> by_side;
        std::vector<std::uint32_t> found;
        for_each_edge(mesh_, adjacency_, [&](EdgeSides sides) {
            const std::uint32_t start = vertex_at(mesh_, sides[0]);
            const PointTree& tree = may_be_anywhere || sides.size() == 1 ? all : on_borders;
            tree.find_on(mesh_.vertices[start], mesh_.vertices[vertex_at(mesh_, Adjacency::next(sides[0]))], found);
            std::erase_if(found,
                          [&](std::uint32_t vertex) { return !splits_edge(vertex, sides, rounding[vertex], weld); });
            if (found.empty()) return;
            for (const std::uint32_t side : sides) {
                by_side[side] = found;
                if (vertex_at(mesh_, side) != start) std::ranges::reverse(by_side[side]);
            }
        });
        if (by_side.empty()) return false;
        std::vector<Triangle> result;
        for (std::uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            SideSplits splits;
            for (std::uint32_t i = 0; i < 3; ++i) {
                if (const auto entry = by_side.find(3 * triangle + i); entry != by_side.end())
                    splits[i] = entry->second;
            }
            // A degenerate triangle is dropped: its neighbour on the long side now meets the other two.
            bool is_flat = false;
            for (std::uint32_t i = 0; i < 3; ++i)
                is_flat |= std::ranges::count(splits[i], apex_of(3 * triangle + i)) > 0;
            if (!is_flat) append_split(mesh_.triangles[triangle], splits, result);
        }
        mesh_.triangles = std::move(result);
        return true;
    }

    /// Returns whether two patches with the same boundary are coplanar, and so cover the same area.
    [[nodiscard]] bool are_coplanar(const Patch& first, const Patch& second) const {
        Vec3 normal(0);
        for (const std::uint32_t triangle : first.triangles) {
            const Vec3 own = area_normal(mesh_.corners(triangle));
            normal += dot(own, normal) < 0 ? -own : own;
        }
        const double reach = std::min(reach_of_model * size_, reach_of_edge * std::sqrt(length(normal))) + noise_;
        normal = normalize_or(normal, Vec3(0));
        const Vec3 origin = mesh_.corners(first.triangles[0])[0];
        for (const Patch* patch : {&first, &second}) {
            for (const std::uint32_t triangle : patch->triangles) {
                for (const Vec3& corner : mesh_.corners(triangle)) {
                    if (std::abs(dot(corner - origin, normal)) > reach) return false;
                }
            }
        }
        return true;
    }

    /// Returns whether a patch is a polygon with no interior vertex that has a non-manifold edge. Two of these on one
    /// boundary are the two sides of cloth. Without that edge they would be a solid, such as a flat tetrahedron.
    [[nodiscard]] bool is_polygon_in_a_sheet(const Patch& patch) const {
        return patch.rim.size() == patch.triangles.size() + 2 &&
               std::ranges::any_of(
                   patch.rim, [&](std::uint32_t side) { return adjacency_.across(adjacency_.across(side)) != side; });
    }

    [[nodiscard]] std::vector<std::uint64_t> rim_edges(const Patch& patch) const {
        std::vector<std::uint64_t> edges;
        for (const std::uint32_t side : patch.rim) edges.push_back(edge_key(mesh_, side));
        std::ranges::sort(edges);
        return edges;
    }

    [[nodiscard]] bool is_copy(const Patch& patch, const Patch& original) const {
        return rim_edges(patch) == rim_edges(original) &&
               ((is_polygon_in_a_sheet(patch) && is_polygon_in_a_sheet(original)) || are_coplanar(original, patch));
    }

    /// Drops duplicate patches, and returns false if there is none.
    bool drop_copies() {
        const std::vector<Patch> patches = patches_of(mesh_, adjacency_, sharp_fold);
        std::unordered_multimap<std::uint64_t, const Patch*> by_rim;
        std::vector<bool> dropped(mesh_.triangles.size());
        for (const Patch& patch : patches) {
            if (patch.rim.empty()) continue;
            std::uint64_t hash = 0;
            for (const std::uint32_t side : patch.rim) hash += Random(edge_key(mesh_, side)).bits();
            const auto [begin, end] = by_rim.equal_range(hash);
            if (std::none_of(begin, end, [&](const auto& entry) { return is_copy(patch, *entry.second); })) {
                by_rim.emplace(hash, &patch);
                continue;
            }
            for (const std::uint32_t triangle : patch.triangles) dropped[triangle] = true;
        }
        erase_marked(mesh_, dropped);
        return mesh_.triangles.size() < dropped.size();
    }

    Mesh mesh_;
    double weld_, size_, noise_;
    Adjacency adjacency_;
};

}  // namespace

Mesh cleaned(const Mesh& mesh, double weld) {
    if (mesh.triangles.empty()) return {};
    return Cleaner(welded(mesh, weld), weld).run();
}

}  // namespace hitlab
