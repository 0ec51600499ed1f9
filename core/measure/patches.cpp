#include "core/measure/cleaning.hpp"

#include "core/mesh/union_find.hpp"

namespace hitlab {
namespace {

/// Returns the unit vector perpendicular to a side that points into its triangle.
Vec3 into_triangle(const Mesh& mesh, std::uint32_t side) {
    const Vec3& start = mesh.vertices[vertex_at(mesh, side)];
    const Vec3 along = mesh.vertices[vertex_at(mesh, Adjacency::next(side))] - start;
    return normalize_or(cross(area_normal(mesh.corners(side / 3)), along), Vec3(0));
}

/// Each triangle has two faces, 2t in front and 2t + 1 behind. Faces that border the same space are united: around an
/// edge, each triangle shares a space with the next in order of angle. A space is enclosed if its faces bound a
/// positive volume. The volume of the outside is negative.
void mark_inner_walls(const Mesh& mesh, const Adjacency& adjacency, std::vector<bool>& spare) {
    const std::size_t faces = 2 * mesh.triangles.size();
    UnionFind spaces(faces);
    // The triangles around an edge: each one's angle, and its face that points toward larger angles.
    std::vector<std::pair<double, std::uint32_t>> ring;
    for_each_edge(mesh, adjacency, [&](EdgeSides sides) {
        const std::uint32_t start = vertex_at(mesh, sides[0]);
        const Mat3 frame =
            basis_around(normalize(mesh.vertices[vertex_at(mesh, Adjacency::next(sides[0]))] - mesh.vertices[start]));
        ring.clear();
        for (const std::uint32_t side : sides) {
            const Vec3 heading =
                (mesh.vertices[vertex_at(mesh, Adjacency::previous(side))] - mesh.vertices[start]) * frame;
            ring.emplace_back(sides.size() > 2 ? std::atan2(heading.y, heading.x) : 0,
                              side / 3 * 2 + (vertex_at(mesh, side) == start ? 0 : 1));
        }
        std::ranges::sort(ring);
        for (std::size_t i = 0; i < ring.size(); ++i)
            spaces.unite(ring[i].second, ring[(i + 1) % ring.size()].second ^ 1);
    });

    // For each space: six times its volume, and the same sum without signs, which scales its rounding error.
    std::vector<Vec2> volumes(faces, Vec2(0));
    for (std::uint32_t face = 0; face < faces; ++face) {
        const std::uint32_t space = spaces.find(face);
        const Corners corners = mesh.corners(face / 2);
        const Vec3 offset = corners[0] - mesh.corners(space / 2)[0];
        const Vec3 normal = area_normal(corners);
        volumes[space] += Vec2(dot(offset, face % 2 == 0 ? -normal : normal), length(offset) * length(normal));
    }
    const auto is_enclosed = [&](std::uint32_t space) { return volumes[space].x > 1e-6 * volumes[space].y; };
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const std::uint32_t front = spaces.find(2 * triangle);
        const std::uint32_t back = spaces.find(2 * triangle + 1);
        if (front != back && is_enclosed(front) && is_enclosed(back)) spare[triangle] = true;
    }
}

class FinFinder {
public:
    FinFinder(const Mesh& mesh, const Adjacency& adjacency, std::vector<bool>& spare)
        : mesh_(mesh),
          adjacency_(adjacency),
          spare_(spare),
          patches_(patches_of(mesh, adjacency)),
          patch_of_(mesh.triangles.size()),
          areas_(patches_.size()) {
        for (std::uint32_t patch = 0; patch < patches_.size(); ++patch) {
            for (const std::uint32_t triangle : patches_[patch].triangles) {
                patch_of_[triangle] = patch;
                areas_[patch] += length(area_normal(mesh.corners(triangle)));
            }
        }
    }

    void mark() {
        for (std::uint32_t patch = 0; patch < patches_.size(); ++patch) {
            if (!is_fin(patch)) continue;
            for (const std::uint32_t triangle : patches_[patch].triangles) spare_[triangle] = true;
        }
    }

private:
    /// Returns whether one sheet passes through the side's edge, or two meet there that are each more than twice as
    /// large as the side's own. Of three similar sheets, none is a fin.
    [[nodiscard]] bool stands_on_a_sheet(std::uint32_t side) const {
        const std::uint32_t own = patch_of_[side / 3];
        std::vector<std::uint32_t> seen;
        int larger = 0;
        // Searching all triangles of an edge with more than this many would take quadratic time.
        constexpr std::size_t max_sheets = 16;
        for (std::uint32_t other = adjacency_.across(side); other != side && seen.size() < max_sheets;
             other = adjacency_.across(other)) {
            const std::uint32_t patch = patch_of_[other / 3];
            if (patch == own) return false;
            if (std::ranges::count(seen, patch) > 0 && !spare_[other / 3]) return true;
            seen.push_back(patch);
            if (areas_[patch] > 2 * areas_[own] && !spare_[other / 3]) ++larger;
        }
        return larger >= 2;
    }

    [[nodiscard]] bool is_fin(std::uint32_t patch) const {
        std::vector<std::uint32_t> foot;
        for (const std::uint32_t side : patches_[patch].rim) {
            if (adjacency_.across(side) == side) continue;
            if (!stands_on_a_sheet(side)) return false;
            foot.insert(foot.end(), {vertex_at(mesh_, side), vertex_at(mesh_, Adjacency::next(side))});
        }
        const std::size_t edges = foot.size() / 2;
        std::ranges::sort(foot);
        foot.erase(std::unique(foot.begin(), foot.end()), foot.end());
        // An open chain has one more vertex than edges. A strap is attached by two chains, and a sleeve by a loop.
        return foot.size() == edges + 1;
    }

    const Mesh& mesh_;
    const Adjacency& adjacency_;
    std::vector<bool>& spare_;
    std::vector<Patch> patches_;
    std::vector<std::uint32_t> patch_of_;
    std::vector<double> areas_;
};

}  // namespace

void for_each_edge(const Mesh& mesh, const Adjacency& adjacency, const std::function<void(EdgeSides)>& visit) {
    std::vector<bool> seen(3 * mesh.triangles.size());
    std::vector<std::uint32_t> sides;
    for (std::uint32_t first = 0; first < seen.size(); ++first) {
        sides.clear();
        for (std::uint32_t side = first; !seen[side]; side = adjacency.across(side)) {
            seen[side] = true;
            sides.push_back(side);
        }
        if (!sides.empty()) visit(sides);
    }
}

bool branches(const Mesh& mesh, const Adjacency& adjacency) {
    for (std::uint32_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
        if (adjacency.across(adjacency.across(side)) != side) return true;
    }
    return false;
}

std::vector<Patch> patches_of(const Mesh& mesh, const Adjacency& adjacency, double fold) {
    std::vector<Patch> patches;
    std::vector<bool> taken(mesh.triangles.size());
    for (std::uint32_t seed = 0; seed < taken.size(); ++seed) {
        if (taken[seed]) continue;
        taken[seed] = true;
        Patch& patch = patches.emplace_back(Patch{{seed}});
        for (std::size_t next = 0; next < patch.triangles.size(); ++next) {
            const std::uint32_t triangle = patch.triangles[next];
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                const std::uint32_t other = adjacency.across(side);
                if (other == side || adjacency.across(other) != side ||
                    (fold <= 1 && dot(into_triangle(mesh, side), into_triangle(mesh, other)) > fold)) {
                    patch.rim.push_back(side);
                } else if (!taken[other / 3]) {
                    taken[other / 3] = true;
                    patch.triangles.push_back(other / 3);
                }
            }
        }
    }
    return patches;
}

std::vector<bool> spare_triangles(const Mesh& mesh, const Adjacency& adjacency) {
    std::vector<bool> spare(mesh.triangles.size());
    if (!branches(mesh, adjacency)) return spare;
    FinFinder(mesh, adjacency, spare).mark();
    mark_inner_walls(mesh, adjacency, spare);
    return spare;
}

}  // namespace hitlab
