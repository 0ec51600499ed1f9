#include "core/mesh/solid.hpp"

#include <utility>

namespace hitlab {
namespace {

bool is_closed(const Mesh& mesh, const Adjacency& adjacency) {
    // Each ring of sides is walked once, from its lowest.
    for (std::uint32_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
        if (repeats_a_vertex(mesh.triangles[side / 3])) continue;
        int count = 1;
        std::uint32_t other = adjacency.across(side);
        for (; other > side; other = adjacency.across(other)) ++count;
        if (other == side && count % 2 != 0) return false;
    }
    return true;
}

/// Returns 1 for each triangle to keep and -1 for each to flip. Each manifold patch gets a consistent winding, which
/// agrees with most of its area. Returns nothing if a patch is non-orientable, like a Klein bottle.
std::optional<std::vector<std::int8_t>> consistent_facing(const Mesh& mesh, const Adjacency& adjacency) {
    std::vector<std::int8_t> facing(mesh.triangles.size(), 0);
    std::vector<std::uint32_t> patch;
    for (std::uint32_t seed = 0; seed < mesh.triangles.size(); ++seed) {
        if (facing[seed] != 0) continue;
        facing[seed] = 1;
        patch = {seed};
        double area = 0;
        for (std::size_t next = 0; next < patch.size(); ++next) {
            const std::uint32_t triangle = patch[next];
            area += facing[triangle] * length(area_normal(mesh.corners(triangle)));
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                const std::uint32_t other = adjacency.across(side);
                if (other == side || adjacency.across(other) != side) continue;
                const bool agrees = vertex_at(mesh, other) != vertex_at(mesh, side);
                const auto wanted = static_cast<std::int8_t>(agrees ? facing[triangle] : -facing[triangle]);
                if (facing[other / 3] == -wanted) return std::nullopt;
                if (std::exchange(facing[other / 3], wanted) == 0) patch.push_back(other / 3);
            }
        }
        if (area >= 0) continue;
        for (const std::uint32_t triangle : patch) facing[triangle] = static_cast<std::int8_t>(-facing[triangle]);
    }
    return facing;
}

/// One connected component of a closed mesh.
struct Shell {
    std::vector<std::uint32_t> triangles;
    Aabb bounds;
    double volume = 0;  ///< Negative if it faces inward.

    /// Tests by the winding number, the sum of solid angles (Van Oosterom and Strackee, 1983): a whole sphere from
    /// inside, and zero from outside.
    [[nodiscard]] bool surrounds(const Mesh& mesh, const Shell& other) const {
        if (any(lessThan(other.bounds.min, bounds.min)) || any(greaterThan(other.bounds.max, bounds.max))) return false;
        const Corners sample = mesh.corners(other.triangles[0]);
        const Vec3 point = (sample[0] + sample[1] + sample[2]) / 3.0;
        double half_angle = 0;
        for (const std::uint32_t triangle : triangles) {
            Corners t = mesh.corners(triangle);
            for (Vec3& corner : t) corner = normalize_or(corner - point, Vec3(0));
            half_angle +=
                std::atan2(dot(t[0], cross(t[1], t[2])), 1 + dot(t[0], t[1]) + dot(t[1], t[2]) + dot(t[2], t[0]));
        }
        return std::abs(half_angle) > pi;
    }
};

/// Returns the shells, the largest first.
std::vector<Shell> shells_of(const Mesh& mesh) {
    const std::vector<std::uint32_t> labels = label_pieces(mesh);
    std::vector<Shell> shells(std::ranges::max(labels) + 1);
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        Shell& shell = shells[labels[mesh.triangles[i][0]]];
        shell.triangles.push_back(i);
        const Corners corners = mesh.corners(i);
        shell.bounds.grow(Aabb::of(corners));
        shell.volume += dot(corners[0] - mesh.corners(shell.triangles[0])[0], area_normal(corners)) / 6;
    }
    std::erase_if(shells, [](const Shell& shell) { return shell.triangles.empty(); });
    std::ranges::stable_sort(shells, std::greater(), [](const Shell& shell) { return std::abs(shell.volume); });
    return shells;
}

void flip(Triangle& triangle) {
    std::swap(triangle[1], triangle[2]);
}

/// A shell is a cavity if it lies in a body that faces the other way. Every other one is a body.
void face_outward(Mesh& mesh) {
    const std::vector<Shell> shells = shells_of(mesh);
    // The bodies that face outward, and those that face inward.
    std::array<std::vector<const Shell*>, 2> bodies;
    for (const Shell& shell : shells) {
        const bool faces_inward = shell.volume < 0;
        const bool is_cavity = std::ranges::any_of(bodies[faces_inward ? 0 : 1],
                                                   [&](const Shell* body) { return body->surrounds(mesh, shell); });
        if (!is_cavity) bodies[faces_inward ? 1 : 0].push_back(&shell);
        if (faces_inward == is_cavity) continue;
        for (const std::uint32_t triangle : shell.triangles) flip(mesh.triangles[triangle]);
    }
}

}  // namespace

std::optional<Mesh> closed_outward(Mesh welded_mesh, const Adjacency& adjacency) {
    if (welded_mesh.triangles.empty() || !is_closed(welded_mesh, adjacency)) return std::nullopt;
    const auto facing = consistent_facing(welded_mesh, adjacency);
    if (!facing) return std::nullopt;
    for (std::size_t i = 0; i < facing->size(); ++i) {
        if ((*facing)[i] < 0) flip(welded_mesh.triangles[i]);
    }
    face_outward(welded_mesh);
    return welded_mesh;
}

std::optional<Mesh> closed_outward(const Mesh& mesh) {
    Mesh whole = welded(mesh);
    const Adjacency adjacency(whole);
    return closed_outward(std::move(whole), adjacency);
}

std::vector<Plane> face_planes(const Mesh& convex) {
    const double sliver = 1e-12 * length_squared(convex.bounds().size());
    std::vector<Plane> planes;
    for (std::size_t i = 0; i < convex.triangles.size(); ++i) {
        const Corners corners = convex.corners(i);
        const Vec3 normal = area_normal(corners);
        if (length(normal) <= sliver) continue;
        const Plane plane = Plane::through(corners[0], normalize(normal));
        // The triangles of one face follow each other.
        if (planes.empty() || dot(planes.back().normal, plane.normal) < 1 - 1e-14) planes.push_back(plane);
    }
    return planes;
}

}  // namespace hitlab
