#include "core/fit/contact/piece.hpp"

#include <map>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/contact/steps.hpp"
#include "core/mesh/simplify.hpp"

namespace hitlab::contact {
namespace {

constexpr std::size_t few_triangles = 1500;
constexpr std::size_t max_triangles = 24'000;
/// A piece whose hull needs more planes pushed in than this is better cut.
constexpr int max_shaves = 4;
/// From this share of level top, parts keep the top. It is well under the half from which the check applies, since the
/// share depends on what counts as level.
constexpr double likely_top = 0.35;

/// Returns a simplified mesh that is within a tenth of the gap of the model, judged by samples.
Mesh simplified_model(const Task& task) {
    const Mesh& mesh = task.analysis.mesh;
    if (mesh.triangles.size() <= 2 * few_triangles) return mesh;
    const std::vector<SurfaceSample> samples = sample_surface(mesh, 2000);
    for (std::size_t count = few_triangles; count < mesh.triangles.size(); count *= 2) {
        Mesh fewer = simplified(mesh, count);
        if (fewer.triangles.empty()) continue;
        const World world(make_collider({MeshShape(fewer)}));
        const auto is_near = [&](const SurfaceSample& at) {
            return closest_point(world, at.point, 0.1 * task.gap).has_value();
        };
        if (count >= max_triangles || std::ranges::all_of(samples, is_near)) return fewer;
    }
    return mesh;
}

/// Returns the height at which parts end: the model's level top, ignoring any small thing that stands on it.
double ceiling_of(const Task& task) {
    const ContactChecker::Analysis& analysis = task.analysis;
    const double highest = analysis.bounds.max.y;
    if (task.options.enclose || analysis.top.share <= likely_top) return highest;
    std::vector<double> heights;
    for (const Vec3& point : analysis.top.points) heights.push_back(point.y);
    std::ranges::sort(heights);
    const double low = heights[heights.size() / 50];
    const double high = heights[heights.size() - 1 - heights.size() / 50];
    const double reach = 0.9 * top_tolerance * analysis.size;
    const double level =
        high - low > 2 * reach ? (low + high) / 2 : std::clamp(heights[heights.size() / 2], high - reach, low + reach);
    return std::max(level, highest - 0.8 * task.gap);
}

ModelPiece::Face facing_of(const Task& task, const Corners& triangle) {
    const Vec3 normal = normalize_or(area_normal(triangle), upward);
    const Vec3 center = (triangle[0] + triangle[1] + triangle[2]) / 3.0;
    const Vec3 off = normal * (0.1 * task.flush);
    // There is no air under the floor, but a sheet that lies on the floor is still a sheet.
    const auto is_air = [&](const Vec3& point) {
        return point.y < task.analysis.floor || task.analysis.air.is_seen_from(point);
    };
    const bool has_front = is_air(center + off);
    const bool has_back = is_air(center - off);
    return {.normal = has_back && !has_front ? -normal : normal, .is_sheet = has_front && has_back};
}

/// Clips from triangles what the locked parts already cover.
class LockedParts {
public:
    explicit LockedParts(const Task& task) : task_(task) {
        for (const Shape& part : task.options.locked) {
            worlds_.emplace_back(make_collider({part}));
            std::vector<Plane>& planes = solids_.emplace_back();
            const Mesh mesh = surface_mesh(part, 16);
            if (is_solid(part) && mesh.signed_volume() > 0) planes = face_planes(mesh);
            for (Plane& plane : planes) plane.offset += 0.01 * task.flush;
        }
    }

    [[nodiscard]] std::vector<Polygon> rest_of(const Corners& triangle) const {
        std::vector<Polygon> rest{Polygon(triangle.begin(), triangle.end())};
        for (const std::vector<Plane>& planes : solids_) {
            if (!planes.empty()) subtract(rest, planes, 0.01 * task_.flush);
        }
        const double reach = task_.options.enclose ? 0 : 0.9 * task_.gap;
        for (const World& world : worlds_) {
            const auto is_near = [&](const Vec3& point) { return closest_point(world, point, reach).has_value(); };
            std::erase_if(rest, [&](const Polygon& polygon) { return std::ranges::all_of(polygon, is_near); });
        }
        return rest;
    }

private:
    const Task& task_;
    std::vector<World> worlds_;
    std::vector<std::vector<Plane>> solids_;
};

void add_solid_corners(const Task& task, ModelPiece& piece) {
    const ContactChecker::Analysis& analysis = task.analysis;
    Polytope cell({analysis.bounds.center(), analysis.bounds.size() / 2.0 + task.flush});
    cell.clip({-upward, -analysis.bounds.min.y});
    const std::vector<Vec3> corners = cell.clipped_by(piece.cuts).corners();
    // Locked parts fill the solid beyond what is left of the surface.
    const Aabb within = task.options.locked.empty() ? analysis.bounds : Aabb::of(piece.points);
    for (const Vec3& corner : corners) {
        if (!within.inflated(0.5 * task.flush).overlaps({corner, corner})) continue;
        // The test point moves inward from every side, since each may lie on a face of the model.
        Vec3 inward = corner.y < analysis.bounds.min.y + task.flush ? upward : Vec3(0);
        for (const Plane& cut : piece.cuts) {
            if (cut.height(corner) > -0.01 * task.flush) inward -= cut.normal;
        }
        if (!analysis.air.is_seen_from(corner + inward * (1.5 * task.flush))) piece.points.push_back(corner);
    }
}

/// Returns whether a hull, clipped by `shaves`, is still near all of its piece and still touches its neighbours.
bool survives_shaves(const Task& task, const ModelPiece& piece, const RoughHull& hull, std::span<const Plane> shaves) {
    const Polytope shaved = Polytope(bounding_box(hull.corners, task.frame)).clipped_by(shaves).clipped_by(hull.planes);
    if (shaved.empty()) return false;
    for (const Vec3& corner : hull.corners) {
        if (height_above(shaves, corner) > 0 && shaved.distance_to(corner) > 0.85 * task.gap) return false;
    }
    const std::vector<Vec3> corners = shaved.corners();
    return std::ranges::all_of(piece.cuts, [&](const Plane& cut) {
        return extent_along(corners, cut.normal).y >= extent_along(hull.corners, cut.normal).y - task.flush;
    });
}

double deepest_square_shave(const Task& task) {
    return std::min(4.5 * task.deepest_shave, 0.7 * task.gap);
}

/// Returns planes that push faces in until the hull contains no witness, or none if that would uncover too much.
std::vector<Plane> shaves_for(const Task& task, const ModelPiece& piece, const RoughHull& hull,
                              std::vector<Vec3> contained) {
    const auto is_fixed = [&](const Plane& plane) {
        const auto is_same = [&](const Plane& cut) { return dot(cut.normal, plane.normal) > 0.999; };
        return plane.normal.y < -0.98 || (plane.normal.y > 0.98 && task.analysis.top.share > likely_top) ||
               std::ranges::any_of(piece.cuts, is_same);
    };
    std::vector<Plane> loose = hull.planes;
    std::erase_if(loose, is_fixed);
    std::vector<Plane> minimal, balanced;
    while (!contained.empty()) {
        if (loose.empty() || minimal.size() == max_shaves) return {};
        const Vec3 deepest =
            std::ranges::min(contained, {}, [&](const Vec3& point) { return height_above(loose, point); });
        const Plane face = std::ranges::max(loose, {}, [&](const Plane& plane) { return plane.height(deepest); });
        const double depth = -face.height(deepest);
        const bool is_square = max_magnitude(face.normal * task.frame) > 0.9999;
        if (depth > (is_square ? deepest_square_shave(task) : task.deepest_shave)) return {};
        minimal.push_back(face.raised(-depth - 0.02 * task.gap));
        // At this depth the part bulges as much as the model sticks out, which minimises the gap.
        balanced.push_back(face.raised(-std::min((depth + task.gap) / 2, 3 * depth + 0.02 * task.gap)));
        std::erase_if(contained, [&](const Vec3& point) { return minimal.back().height(point) > 0; });
    }
    if (!survives_shaves(task, piece, hull, minimal)) return {};
    return survives_shaves(task, piece, hull, balanced) ? balanced : minimal;
}

/// Even the shallowest witness adds to the violation.
double violation_at(const Task& task, double depth) {
    return 0.3 + depth / task.gap;
}

Estimate estimate_hull(const Task& task, const ModelPiece& piece, const RoughHull& hull) {
    Estimate result{.planes = hull.planes, .volume = hull.volume};
    const Aabb box = Aabb::of(hull.corners);
    std::vector<Vec3> contained;
    double deepest = 0;
    for (const Vec3& witness : task.witnesses) {
        if (!box.overlaps({witness, witness})) continue;
        double depth = infinity;
        for (std::size_t i = 0; i < hull.planes.size() && depth > 0; ++i)
            depth = std::min(depth, -hull.planes[i].height(witness));
        if (depth <= 0) continue;
        contained.push_back(witness);
        deepest = std::max(deepest, depth);
        result.violation += violation_at(task, depth);
    }
    const Vec3 half = bounding_box(hull.corners, task.frame).half;
    result.is_boxy = hull.volume >= boxy_fill * 8 * half.x * half.y * half.z;
    if (!contained.empty() && deepest <= deepest_square_shave(task))
        result.shaves = shaves_for(task, piece, hull, contained);
    result.planes.insert(result.planes.end(), result.shaves.begin(), result.shaves.end());
    result.fits = contained.empty() || !result.shaves.empty();
    return result;
}

Estimate estimate_primitives(const Task& task, const RoughHull& hull) {
    Estimate best{.violation = infinity};
    for (const Shape& part : primitives_around(task, hull.corners)) {
        Estimate next{.volume = volume_of(part), .is_boxy = type_of(part) == ShapeType::box};
        const Aabb box = bounds(part);
        for (const Vec3& witness : task.witnesses) {
            const double depth = box.overlaps({witness, witness}) ? depth_in(part, witness) : 0;
            if (depth > 0) next.violation += violation_at(task, depth);
        }
        // There are no witnesses under the floor.
        const double sunk = task.analysis.floor - box.min.y - 0.95 * task.gap;
        if (sunk > 0) next.violation += violation_at(task, sunk);
        next.fits = next.violation == 0;
        if (std::pair(next.violation, next.volume) < std::pair(best.violation, best.volume)) best = next;
    }
    return best;
}

}  // namespace

void ModelPiece::add(std::span<const Vec3> corners, Face like) {
    like.first = static_cast<std::uint32_t>(points.size());
    like.count = static_cast<std::uint32_t>(corners.size());
    faces.push_back(like);
    points.insert(points.end(), corners.begin(), corners.end());
}

void ModelPiece::add(const ModelPiece& other, const Affine& image) {
    for (Face face : other.faces) {
        face.first += static_cast<std::uint32_t>(points.size());
        face.normal = image.linear * face.normal;
        faces.push_back(face);
    }
    for (const Vec3& point : other.points) points.push_back(image(point));
    for (const Plane& cut : other.cuts) cuts.push_back(mirrored(cut, image));
}

ModelPiece whole_piece(const Task& task) {
    const Mesh mesh = simplified_model(task);
    std::vector<ModelPiece::Face> facings(mesh.triangles.size());
    parallel_for(facings.size(), 128, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) facings[i] = facing_of(task, mesh.corners(i));
    });
    const double ceiling = ceiling_of(task);
    const LockedParts locked(task);
    ModelPiece piece;
    const auto add = [&](Corners triangle, const ModelPiece::Face& facing) {
        for (Vec3& corner : triangle) corner.y = std::min(corner.y, ceiling);
        for (const Polygon& polygon : locked.rest_of(triangle)) piece.add(polygon, facing);
    };
    for (std::size_t i = 0; i < facings.size(); ++i) add(mesh.corners(i), facings[i]);
    // Feet that are only nearly level would rock, and simplification may have removed them.
    for (Vec3 foot : task.analysis.base.stands ? task.analysis.base.feet : std::vector<Vec3>()) {
        if (mesh.triangles.size() == task.analysis.mesh.triangles.size()) break;
        foot.y = task.analysis.bounds.min.y;
        add({foot, foot, foot}, {.normal = -upward});
    }
    return piece;
}

ModelPiece cut_out(const Task& task, const ModelPiece& piece, std::span<const Plane> planes) {
    ModelPiece result{.cuts = piece.cuts};
    result.cuts.insert(result.cuts.end(), planes.begin(), planes.end());
    result.points.reserve(piece.points.size());
    result.faces.reserve(piece.faces.size());
    Polygon scratch;
    for (const ModelPiece::Face& face : piece.faces) {
        std::span<const Vec3> corners = piece.corners_of(face);
        for (const Plane& plane : planes) {
            const Vec2 heights = extent_along(corners, plane.normal) - plane.offset;
            const bool reaches_above = heights.y > task.flush;
            const bool reaches_below = heights.x < -task.flush;
            const double facing = dot(face.normal, plane.normal);
            const bool leans_below = std::abs(facing) > 0.7 ? facing > 0 : heights.x + heights.y <= 0;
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

Estimate estimate_part(const Task& task, const ModelPiece& piece) {
    const auto max_corners = static_cast<std::size_t>(std::min(task.options.hull_vertices, 256));
    const RoughHull hull = rough_hull(piece.points, 0.03 * task.gap, std::max<std::size_t>(max_corners, 48));
    const double miss = hull.miss_with(max_corners) / task.gap;
    const bool has_hulls = task.allows(ShapeType::hull);
    Estimate result = has_hulls ? estimate_hull(task, piece, hull) : estimate_primitives(task, hull);
    if (has_hulls && miss > 0.7) {
        // No hull with so few corners is close enough, but the whole model may be a sphere or a cylinder.
        const auto is_near = [&](const Shape& part) {
            return hull.volume >= boxy_fill * volume_of(part) && !task.fault_of(part);
        };
        result.fits = piece.cuts.empty() && result.violation == 0 &&
                      std::ranges::any_of(primitives_around(task, hull.corners), is_near);
        if (!result.fits) result.violation += miss;
    }
    result.witnesses_seen = task.witnesses.size();
    return result;
}

}  // namespace hitlab::contact
