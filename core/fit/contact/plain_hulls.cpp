#include "core/fit/contact/steps.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/polyline.hpp"

namespace hitlab::contact {
namespace {

/// This many of the largest faces that would cut off a corner are tried.
constexpr std::size_t bevels_tried = 12;
/// Slopes in radians. Engines let a character climb 45 degrees by default.
constexpr double steepest_walk = 44 * pi / 180;
constexpr double steepest_stairs = 55 * pi / 180;
constexpr double flattest_stairs = 12 * pi / 180;
/// The slope over stairs is at least this share of their hull's area, and each tread this share of the slope's.
constexpr double min_slope_share = 0.08;
constexpr double min_tread_share = 0.04;
constexpr int min_treads = 3;
/// An outline can be round if its two widths differ by at most this share.
constexpr double max_ovality = 0.15;

/// Returns the faces of a convex mesh, the largest first.
std::vector<PlanarRegion> faces_of(const Mesh& outline, double flush) {
    ModelPiece piece;
    for (std::size_t i = 0; i < outline.triangles.size(); ++i)
        piece.add(outline.corners(i), {.normal = normalize_or(area_normal(outline.corners(i)), upward)});
    return planar_regions_of(piece, flush);
}

Plane touching(const Mesh& outline, const Vec3& normal) {
    return {normal, extent_along(outline.vertices, normal).y};
}

/// Returns regular polygons with `sides` sides around the Y axis of `box`, which circumscribe the outline.
std::vector<Vec3> rings_around(const Mesh& outline, const Box& box, int sides, double phase, double tolerance) {
    assert(sides >= 3);
    const double step = 2 * pi / sides;
    // The profile is the distance of a ring's sides from the axis, against height.
    std::vector<Vec2> flat{{0, -box.half.y}, {0, box.half.y}};
    for (const Vec3& vertex : outline.vertices) {
        Vec3 local = (vertex - box.center) * box.axes;
        if (std::abs(local.y) > box.half.y - tolerance / 4) local.y = std::copysign(box.half.y, local.y);
        const double off_side = std::remainder(std::atan2(local.z, local.x) - phase * step, step);
        flat.emplace_back(std::hypot(local.x, local.z) * std::cos(off_side), local.y);
    }
    std::vector<Vec3> profile;
    for (const std::uint32_t i : convex_outline(flat)) profile.emplace_back(flat[i], 0);
    if (profile.size() < 3) return {};
    // The profile starts and ends on the axis. Those points are needed only where it comes to a tip.
    if (profile[profile.size() - 2].y == profile.back().y) profile.pop_back();
    if (profile[1].y == profile[0].y) profile.erase(profile.begin());
    std::vector<Vec3> kept{profile[0]};
    append_simplified(profile, tolerance, kept);

    std::vector<Vec3> corners;
    for (const Vec3& level : kept) {
        for (int i = 0; i < sides; ++i) {
            const double angle = (i + phase + 0.5) * step;
            const double radius = level.x / std::cos(step / 2);
            corners.push_back(box.center +
                              box.axes * Vec3(radius * std::cos(angle), level.y, radius * std::sin(angle)));
        }
    }
    return corners;
}

/// Counts the stair treads that lie close under a slope.
int treads_under(const Task& task, const ModelPiece& piece, const Plane& slope, double min_area) {
    std::vector<std::pair<double, double>> levels;
    for (const ModelPiece::Face& face : piece.faces) {
        const std::span<const Vec3> corners = piece.corners_of(face);
        if (face.normal.y > nearly_parallel &&
            extent_along(corners, slope.normal).y > slope.offset - task.tolerance.gap)
            levels.emplace_back(corners[0].y, piece.area_of(face));
    }
    std::ranges::sort(levels);
    int treads = 0;
    for (std::size_t i = 0; i < levels.size();) {
        double area = 0;
        for (const double level = levels[i].first;
             i < levels.size() && levels[i].first < level + 2 * task.tolerance.flush; ++i)
            area += levels[i].second;
        treads += static_cast<int>(area > min_area);
    }
    return treads;
}

}  // namespace

std::vector<Vec3> bevelled_box(const Task& task, const Mesh& outline, std::span<const Plane> cuts, MirrorSet mirrors,
                               double tolerance) {
    const std::vector<PlanarRegion> faces = faces_of(outline, task.tolerance.rounding);
    const std::vector<Plane> planes = face_planes(outline);
    const std::vector<Affine> images = task.images(mirrors);
    Polytope start(mirrors != 0 ? bounding_box(outline.vertices, task.frame) : box_around(task, outline.vertices));
    for (const Vec3& normal : {upward, -upward}) start.clip(touching(outline, normal));
    for (const Plane& side : task.analysis.tile.sides()) start.clip(touching(outline, side.normal));
    for (const Plane& cut : cuts) {
        const Plane side = touching(outline, cut.normal);
        if (side.offset < cut.offset - task.tolerance.flush) continue;
        for (const Affine& image : images) start.clip(touching(outline, image.linear * cut.normal));
    }
    const auto bevelled = [&](Polytope solid, const Vec3& normal) {
        for (const Affine& image : images) solid.clip(touching(outline, image.linear * normal));
        return solid;
    };
    const auto worst_of = [&](const Polytope& solid) {
        std::pair<double, Vec3> worst(0, Vec3(0));
        for (const Vec3& corner : solid.corners()) {
            if (const double height = height_above(planes, corner); height > worst.first) worst = {height, corner};
        }
        return worst;
    };

    // The corner that sticks out most is cut off, by the face that removes the most volume.
    Polytope solid = start;
    std::vector<Vec3> bevels;
    for (auto worst = worst_of(solid); worst.first > tolerance && bevels.size() < faces.size();
         worst = worst_of(solid)) {
        Polytope best = solid;
        bevels.push_back(upward);
        std::size_t tried = 0;
        for (const PlanarRegion& face : faces) {
            if (face.plane.height(worst.second) < worst.first / 2 || tried++ >= bevels_tried) continue;
            Polytope next = bevelled(solid, face.plane.normal);
            if (next.volume() >= best.volume()) continue;
            best = std::move(next);
            bevels.back() = face.plane.normal;
        }
        if (best.volume() >= solid.volume() || std::ssize(best.corners()) > task.options.hull_vertices)
            return solid.corners();
        solid = std::move(best);
    }
    // Later bevels may have made earlier ones redundant.
    for (std::size_t left_out = 0; left_out < bevels.size();) {
        Polytope plainer = start;
        for (std::size_t i = 0; i < bevels.size(); ++i) {
            if (i != left_out) plainer = bevelled(std::move(plainer), bevels[i]);
        }
        if (worst_of(plainer).first > tolerance) {
            ++left_out;
            continue;
        }
        solid = std::move(plainer);
        bevels.erase(bevels.begin() + static_cast<std::ptrdiff_t>(left_out));
    }
    return solid.corners();
}

std::vector<Vec3> lathe_hull(const Task& task, const Mesh& outline, double tolerance) {
    const std::vector<Plane> planes = face_planes(outline);
    const auto is_near = [&](const Vec3& corner) { return height_above(planes, corner) <= tolerance; };
    for (const int axis : {1, 0, 2}) {
        const Mat3& frame = task.frame;
        const Box box = bounding_box(outline.vertices, Mat3(frame[(axis + 2) % 3], frame[axis], frame[(axis + 1) % 3]));
        const bool spoils_feet = task.analysis.stance.applies() && std::abs(frame[axis].y) < identical;
        if (spoils_feet || std::abs(box.half.x - box.half.z) > tolerance + max_ovality * box.half.x) continue;
        // What was modelled smooth should still roll when it has fallen over.
        const bool is_smooth = std::ssize(outline.vertices) > std::ptrdiff_t{2} * task.options.hull_vertices;
        for (const int sides : is_smooth ? std::array{12, 16, 8, 6, 24, 32} : std::array{6, 8, 12, 16, 24, 32}) {
            for (const double phase : {0.0, 0.5}) {
                std::vector<Vec3> corners =
                    rings_around(outline, box, sides, phase, task.options.enclose ? tolerance / 4 : tolerance / 2);
                if (!corners.empty() && std::ssize(corners) <= task.options.hull_vertices &&
                    std::ranges::all_of(corners, is_near))
                    return corners;
            }
        }
    }
    return {};
}

std::vector<Vec3> prism_for(const Cylinder& wheel, int max_corners) {
    constexpr int max_sides = 32;
    const int sides = std::clamp(max_corners / 2, 3, max_sides);
    const Vec3 across = normalize(cross(wheel.b - wheel.a, upward));
    std::vector<Vec3> corners;
    for (int i = 0; i < sides; ++i) {
        // It rests on a side, so that the radius is that of the middle of each.
        const double angle = pi * (2 * i + 1) / sides;
        const Vec3 out = (across * std::sin(angle) - upward * std::cos(angle)) * (wheel.radius / std::cos(pi / sides));
        corners.insert(corners.end(), {wheel.a + out, wheel.b + out});
    }
    return corners;
}

std::vector<Vec3> inscribed_hull(const Task& task, const Mesh& outline, MirrorSet mirrors) {
    const auto max_corners = static_cast<std::size_t>(task.options.hull_vertices);
    // The feet add the least volume, so they would be the first to go.
    std::vector<Vec3> corners = task.analysis.stance.feet();
    const std::vector<Plane> planes = face_planes(outline);
    std::erase_if(corners, [&](const Vec3& foot) { return height_above(planes, foot) > task.tolerance.flush; });
    if (2 * corners.size() > max_corners) corners.clear();
    for (const Vec3& corner : rough_hull(outline.vertices, task.tolerance.rounding, max_corners).corners) {
        std::vector<Vec3> more = corners;
        for (const Affine& image : task.images(task.options.symmetric ? mirrors & 1 : 0)) {
            const auto is_same = [&](const Vec3& known) {
                return distance(known, image(corner)) < task.tolerance.rounding;
            };
            if (std::ranges::none_of(more, is_same)) more.push_back(image(corner));
        }
        if (more.size() <= max_corners) corners = std::move(more);
    }
    return corners;
}

// The hull of stairs runs over the noses of their steps, and so starts with the first step's full height. A ramp
// through the middle of the steps reaches the floor half a tread before them.
std::vector<std::vector<Vec3>> ramps_over(const Task& task, const ModelPiece& piece, const Mesh& outline) {
    const std::vector<PlanarRegion> faces = faces_of(outline, task.tolerance.flush);
    const auto slope = std::ranges::find_if(faces, [](const PlanarRegion& face) {
        return face.plane.normal.y > std::cos(steepest_stairs) && face.plane.normal.y < std::cos(flattest_stairs);
    });
    if (slope == faces.end() || slope->area < min_slope_share * outline.area()) return {};
    if (treads_under(task, piece, slope->plane, min_tread_share * slope->area) < min_treads) return {};

    Vec3 down_hill = normalize(slope->plane.normal * Vec3(1, 0, 1));
    for (const int axis : {0, 2}) {
        const double along = dot(down_hill, task.frame[axis]);
        if (std::abs(along) > parallel && task.frame[axis].y == 0)
            down_hill = task.frame[axis] * std::copysign(1.0, along);
    }
    Box box = bounding_box(outline.vertices, Mat3(down_hill, upward, cross(down_hill, upward)));
    // Returns how far downhill from the box's centre the slope is, at a height above that centre.
    const auto run_at = [&](double height) {
        return -slope->plane.height(box.center + upward * height) / dot(slope->plane.normal, down_hill);
    };
    const double tread = run_at(-box.half.y) - box.half.x;
    if (tread < task.tolerance.flush) return {};
    const double toe = box.half.x + std::min(tread / 2, task.tolerance.left_out);
    const double middle_crest = run_at(box.half.y) - tread / 2;
    const auto walkable_crest = [&](double from) { return from - 2 * box.half.y / std::tan(steepest_walk); };
    std::vector<Vec2> toes_and_crests{{toe, std::min(middle_crest, walkable_crest(toe))}, {toe, middle_crest}};
    // On a tile the toe is cut off at the side, so it is moved back as far as the gap allows, to leave the lowest lip.
    if (!task.analysis.tile.sides().empty()) {
        const double front = box.half.x, top_nose = run_at(box.half.y);
        toes_and_crests.insert(toes_and_crests.begin(), {{front, std::min(top_nose, walkable_crest(front))},
                                                         {front, top_nose},
                                                         {front + tread / 6, top_nose},
                                                         {front + tread / 3, top_nose}});
    }

    std::vector<std::vector<Vec3>> ramps;
    for (const Vec2& ends : toes_and_crests) {
        const Vec3 normal = normalize(down_hill * (2 * box.half.y) + upward * (ends.x - ends.y));
        Polytope ramp(
            {box.center + down_hill * task.tolerance.gap, box.half + Vec3(task.tolerance.gap, 0, 0), box.axes});
        ramp.clip(Plane::through(box.center + down_hill * ends.x - upward * box.half.y, normal));
        ramp = ramp.clipped_by(task.analysis.tile.sides());
        ramps.push_back(ramp.corners());
        // A second ramp follows the underside, if the stairs are open there.
        const auto underside = std::ranges::find_if(
            faces, [&](const PlanarRegion& face) { return dot(face.plane.normal, normal) < -0.9; });
        if (underside == faces.end() || underside->plane.normal.y < -nearly_parallel) continue;
        ramp.clip(touching(outline, underside->plane.normal));
        ramps.push_back(ramp.corners());
    }
    return ramps;
}

}  // namespace hitlab::contact
