#include "core/fit/contact/piece.hpp"

#include <map>

namespace hitlab::contact {
namespace {

constexpr std::size_t envelope_corners = 64;
/// A face lies along a cut if the cosine between their normals is above this.
constexpr double along_cut = 0.7;

void add_solid_corners(const Task& task, ModelPiece& piece) {
    const Analysis& analysis = task.analysis;
    const double flush = task.tolerance.flush;
    Polytope cell({analysis.bounds.center(), analysis.bounds.size() / 2.0 + flush});
    cell.clip({-upward, -analysis.bounds.min.y});
    for (const Vec3& corner : cell.clipped_by(piece.cuts).corners()) {
        if (!analysis.bounds.inflated(flush / 2).overlaps({corner, corner}) ||
            height_above(*piece.envelope, corner) > 0)
            continue;
        // The test point moves inward from every side, since each may lie on a face of the model.
        Vec3 inward = corner.y < analysis.bounds.min.y + flush ? upward : Vec3(0);
        for (const Plane& cut : piece.cuts) {
            if (cut.height(corner) > -task.tolerance.rounding) inward -= cut.normal;
        }
        if (!analysis.air.is_seen_from(corner + inward * (1.5 * flush))) piece.points.push_back(corner);
    }
}

}  // namespace

double ModelPiece::area() const {
    double sum = 0;
    for (const Face& face : faces) sum += area_of(face);
    return sum;
}

Mesh ModelPiece::surface() const {
    Mesh mesh{points, {}};
    for (const Face& face : faces) {
        const std::uint32_t last = face.first + face.count - 1;
        for (std::uint32_t i = std::min(face.first + 2, last); i <= last; ++i)
            mesh.triangles.push_back({face.first, std::max(i, face.first + 1) - 1, i});
    }
    return mesh;
}

void ModelPiece::close_envelope(const Tolerances& tolerance) {
    RoughHull hull = rough_hull(points, tolerance.flush, envelope_corners);
    for (Plane& plane : hull.planes) plane.offset += tolerance.flush;
    envelope = std::make_shared<std::vector<Plane>>(std::move(hull.planes));
}

void ModelPiece::add(std::span<const Vec3> corners, Face like) {
    like.first = static_cast<std::uint32_t>(points.size());
    like.count = static_cast<std::uint32_t>(corners.size());
    faces.push_back(like);
    points.insert(points.end(), corners.begin(), corners.end());
}

void ModelPiece::add(const ModelPiece& other, const Affine& image) {
    for (Face face : other.faces) {
        face.first += static_cast<std::uint32_t>(points.size());
        face.normal = normalize(image.linear * face.normal);
        faces.push_back(face);
    }
    for (const Vec3& point : other.points) points.push_back(image(point));
    for (const Plane& cut : other.cuts) cuts.push_back(placed(cut, image));
}

ModelPiece cut_out(const Task& task, const ModelPiece& piece, const Cell& cell) {
    const std::vector<Plane>& planes = cell.planes;
    ModelPiece result{
        .cuts = piece.cuts, .envelope = piece.envelope, .is_fragment = piece.is_fragment || !planes.empty()};
    result.cuts.insert(result.cuts.end(), planes.begin(), planes.end());
    result.points.reserve(piece.points.size());
    result.faces.reserve(piece.faces.size());
    Polygon scratch;
    for (const ModelPiece::Face& face : piece.faces) {
        if (!cell.bodies.empty() && !std::ranges::binary_search(cell.bodies, face.body)) continue;
        std::span<const Vec3> corners = piece.corners_of(face);
        for (const Plane& plane : planes) {
            const Vec2 heights = extent_along(corners, plane.normal) - plane.offset;
            const bool reaches_above = heights.y > task.tolerance.flush;
            const bool reaches_below = heights.x < -task.tolerance.flush;
            const double facing = dot(face.normal, plane.normal);
            const bool leans_below = std::abs(facing) > along_cut ? facing > 0 : heights.x + heights.y <= 0;
            if (reaches_above && reaches_below) {
                scratch = clipped(corners, plane);
                corners = scratch;
            } else if (reaches_above || (!reaches_below && !leans_below)) {
                corners = {};
                break;
            }
        }
        if (!corners.empty()) result.add(corners, face);
    }
    if (!cell.bodies.empty() && !result.points.empty()) result.close_envelope(task.tolerance);
    add_solid_corners(task, result);
    return result;
}

std::vector<PlanarRegion> planar_regions_of(const ModelPiece& piece, double flush) {
    // Normals are quantised to about a degree.
    constexpr double steps = 50;
    std::map<std::array<long long, 4>, std::pair<PlanarRegion, double>> found;
    for (const ModelPiece::Face& face : piece.faces) {
        const Vec3& corner = piece.points[face.first];
        const Vec3 coarse = face.normal * steps;
        const double area = piece.area_of(face);
        auto& [flat, largest] = found[{std::llround(coarse.x), std::llround(coarse.y), std::llround(coarse.z),
                                       std::llround(dot(corner - piece.points[0], face.normal) / flush)}];
        flat.area += area;
        if (area < largest) continue;
        largest = area;
        flat = {Plane::through(corner, face.normal), flat.area, face.is_sheet};
    }
    std::vector<PlanarRegion> flats;
    for (const auto& [key, entry] : found) flats.push_back(entry.first);
    std::ranges::stable_sort(flats, std::greater(), &PlanarRegion::area);
    return flats;
}

}  // namespace hitlab::contact
