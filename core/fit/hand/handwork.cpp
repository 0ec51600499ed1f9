#include "core/fit/hand/handwork.hpp"

#include "core/fit/bounding.hpp"
#include "core/fit/hitboxes/anatomy.hpp"
#include "core/fit/hitboxes/physique.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab {
namespace {

void collect_within(const Corners& t, const Sphere& ball, std::vector<Vec3>& points) {
    const Vec3 nearest = nearest_on_triangle(t, ball.center);
    if (distance(nearest, ball.center) > ball.radius) return;
    const Vec3 sides(distance(t[0], t[1]), distance(t[1], t[2]), distance(t[2], t[0]));
    if (max_component(sides) < ball.radius / 3) {
        std::ranges::copy_if(t, std::back_inserter(points),
                             [&](const Vec3& corner) { return distance(corner, ball.center) <= ball.radius; });
        return;
    }
    const int i = largest_axis(sides);
    for (const Vec3& end : {t[i], t[(i + 1) % 3]})
        collect_within({end, (t[i] + t[(i + 1) % 3]) / 2.0, t[(i + 2) % 3]}, ball, points);
}

/// Returns the factor that is farthest from 1.
double strongest_factor(const Vec3& factors) {
    return factors[largest_axis(absolute(factors - 1.0))];
}

/// A capsule or a cylinder, given by its centre, axis, radius and overall length.
struct Rod {
    Vec3 center{0};
    Vec3 axis{0, 1, 0};
    double radius = 0;
    double half_length = 0;

    static Rod of(const Capsule& capsule) {
        return {(capsule.a + capsule.b) / 2.0, normalize_or(capsule.b - capsule.a, {0, 1, 0}), capsule.radius,
                distance(capsule.a, capsule.b) / 2 + capsule.radius};
    }
    static Rod of(const Cylinder& cylinder) {
        Rod rod = of(Capsule{cylinder.a, cylinder.b, 0});
        rod.radius = cylinder.radius;
        return rod;
    }
    /// Converts the rod to a shape of the same type as `like`.
    [[nodiscard]] Result<Shape> shape(const Capsule& /*like*/) const {
        const Vec3 half = axis * std::max(0.0, half_length - radius);
        return Capsule{center - half, center + half, radius};
    }
    [[nodiscard]] Result<Shape> shape(const Cylinder& /*like*/) const {
        return Hull::of({center - axis * half_length, center + axis * half_length, radius});
    }
};

template <class T>
concept RodLike = std::same_as<T, Capsule> || std::same_as<T, Cylinder>;

/// Returns the shortest-arc rotation from one unit vector to another, which must not be its opposite.
Mat3 turn_between(const Vec3& from, const Vec3& to) {
    return mat3_cast(normalize(Quat(1 + dot(from, to), cross(from, to))));
}

Vec3 nearest_model_axis(const Vec3& direction) {
    const int axis = largest_axis(absolute(direction));
    return Mat3(1)[axis] * std::copysign(1.0, direction[axis]);
}

/// Returns the axes reordered and negated to lie nearest to X, Y and Z.
Mat3 nearest_to_upright(const Mat3& axes) {
    Mat3 best(1);
    double best_trace = -infinity;
    std::array order{0, 1, 2};
    do {
        Mat3 tried(axes[order[0]], axes[order[1]], axes[order[2]]);
        for (int i = 0; i < 3; ++i) tried[i] *= std::copysign(1.0, tried[i][i]);
        const double trace = tried[0].x + tried[1].y + tried[2].z;
        if (trace <= best_trace || determinant(tried) < 0) continue;
        best = tried;
        best_trace = trace;
    } while (std::ranges::next_permutation(order).found);
    return best;
}

/// Returns the axes along which most of a mesh's area faces. Each pair of its largest faces gives a candidate.
Mat3 axes_of_faces(const Mesh& mesh) {
    // Faces count as parallel within float precision. Pairing more faces than this would only add small ones.
    constexpr double parallel = 1 - 1e-10;
    constexpr std::size_t proposing_faces = 16;
    std::vector<Vec3> faces;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) faces.push_back(area_normal(mesh.corners(i)));
    std::erase(faces, Vec3(0));
    std::ranges::stable_sort(faces, std::greater(), length_squared);
    const auto area_along = [&](const Mat3& axes) {
        double area = 0;
        for (const Vec3& face : faces) {
            if (max_magnitude(face * axes) > parallel * length(face)) area += length(face);
        }
        return area;
    };
    const std::span largest = std::span(faces).first(std::min(faces.size(), proposing_faces));
    Mat3 best(1);
    double best_area = 0;
    for (const Vec3& first : largest) {
        const Vec3 x = normalize(first);
        for (const Vec3& second : largest) {
            const Vec3 y = normalize_or(cross(x, second), Vec3(0));
            const bool is_parallel = std::abs(dot(x, normalize(second))) > parallel;
            const Mat3 axes =
                is_parallel ? turn_between(nearest_model_axis(x), x) : nearest_to_upright({x, y, cross(x, y)});
            const double area = area_along(axes);
            if (area <= best_area * (1 + 1e-9)) continue;
            best = axes;
            best_area = area;
        }
    }
    return area_along(Mat3(1)) >= best_area * (1 + 1e-9) ? Mat3(1) : best;
}

std::string name_of_other_side(const std::string& name) {
    constexpr std::array<std::array<std::string_view, 2>, 3> words{
        {{"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}}};
    for (const auto& sides : words) {
        for (const int side : {0, 1}) {
            const std::size_t at = name.find(sides[side]);
            if (at == std::string::npos) continue;
            // The match must not be the end of a word such as "upright".
            const bool starts_word = at == 0 || sides[side][0] < 'a' || name[at - 1] < 'a';
            if (starts_word) return std::string(name).replace(at, sides[side].size(), sides[1 - side]);
        }
    }
    // A suffix may name the side, as in "arm.L" or "leg_r". Each of these letters is followed by its opposite.
    constexpr std::string_view letters = "lrlLRL";
    const bool has_suffix =
        name.size() > 2 && std::string_view("._- ").find(name[name.size() - 2]) != std::string::npos;
    if (has_suffix && letters.find(name.back()) != std::string::npos)
        return name.substr(0, name.size() - 1) + letters[letters.find(name.back()) + 1];
    return name.empty() ? name : name + " mirrored";
}

Affine motion_of_bone(const Rig& rig, const ClipTime& at, const std::string& bone) {
    const Affine motion = rig.motions_of(std::array{rig.find_bone(bone).value_or(-1)}).pose(at)[0];
    // A bone that the clip has scaled to zero has no inverse.
    return std::isnormal(determinant(motion.linear)) ? motion : Affine{};
}

}  // namespace

std::vector<Part> named_parts(const ColliderPtr& collider) {
    return collider ? collider->parts() : std::vector<Part>();
}

ColliderPtr collider_of(std::span<const Part> parts) {
    return parts.empty() ? nullptr : make_named_collider({parts.begin(), parts.end()});
}

Shape resized(const Shape& part, const Vec3& factors) {
    return match(
        part,
        [&](const Box& box) -> Shape {
            return Box{box.center, box.half * factors, box.axes};
        },
        [&](const Sphere& sphere) -> Shape {
            return Sphere{sphere.center, sphere.radius * strongest_factor(factors)};
        },
        [&](const RodLike auto& round) {
            Rod rod = Rod::of(round);
            rod.radius *= strongest_factor({factors.x, 1, factors.z});
            rod.half_length *= factors.y;
            return rod.shape(round).value_or(part);
        },
        [&](const Faceted auto&) {
            const Vec3 center = bounds(part).center();
            return transformed(part, Affine{scaling(factors), center - center * factors});
        });
}

Box placement_of(const Shape& part, const Mat3& last_axes) {
    return match(
        part,
        [](const Box& box) {
            return Box{box.center, box.half, mat3_cast(box.rotation())};
        },
        [&](const Sphere& sphere) {
            return Box{sphere.center, Vec3(sphere.radius), last_axes};
        },
        [&](const RodLike auto& round) {
            const Rod rod = Rod::of(round);
            const Vec3 axis = dot(rod.axis, last_axes[1]) < 0 ? -rod.axis : rod.axis;
            const bool has_axis = round.a != round.b;
            return Box{rod.center,
                       {rod.radius, rod.half_length, rod.radius},
                       has_axis ? turn_between(last_axes[1], axis) * last_axes : last_axes};
        },
        [&](const Faceted auto& faceted) { return bounding_box(faceted.mesh().vertices, last_axes); });
}

Result<Shape> with_placement(const Shape& part, const Box& from, const Box& to) {
    if (min_component(to.half) < 0) return fail("a size cannot be negative");
    const auto most_changed = [&](const Vec3& among) {
        return to.half[largest_axis(absolute(to.half - from.half) * among)];
    };
    return match(
        part, [&](const Box&) -> Result<Shape> { return to; },
        [&](const Sphere&) -> Result<Shape> {
            return Sphere{to.center, most_changed({1, 1, 1})};
        },
        [&](const RodLike auto& round) {
            return Rod{to.center, to.axes[1], most_changed({1, 0, 1}), to.half.y}.shape(round);
        },
        [&](const Faceted auto&) -> Result<Shape> {
            Vec3 factors(1);
            for (int i = 0; i < 3; ++i) {
                if (to.half[i] == from.half[i]) continue;
                if (to.half[i] == 0 || from.half[i] == 0) return fail("a flat {} cannot be stretched", type_name(part));
                factors[i] = to.half[i] / from.half[i];
            }
            const Mat3 linear = to.axes * scaling(factors) * transpose(from.axes);
            return transformed(part, Affine{linear, to.center - linear * from.center});
        });
}

Shape with_face_moved(const Shape& part, const Box& placement, const PartFace& face, double distance, bool moves_both) {
    const ShapeType type = type_of(part);
    const bool is_rod = type == ShapeType::capsule || type == ShapeType::cylinder;
    const bool is_radius = type == ShapeType::sphere || (is_rod && face.axis != 1);
    const double smallest = type == ShapeType::capsule && !is_radius ? placement.half.x : 1e-3 * length(placement.half);
    const bool keeps_center = moves_both || is_radius;
    Box to = placement;
    to.half[face.axis] = std::max(placement.half[face.axis] + distance / (keeps_center ? 1 : 2), smallest);
    if (!keeps_center) to.center += face.normal(placement) * (to.half[face.axis] - placement.half[face.axis]);
    return to.half == placement.half ? part : with_placement(part, placement, to).value_or(part);
}

Shape straightened(const Shape& part) {
    return match(
        part, [&](const Sphere&) { return part; },
        [](const Box& box) -> Shape {
            // Rounding gives a signed permutation matrix.
            const Mat3 order = transpose(nearest_to_upright(box.axes)) * box.axes;
            return Box{box.center, absolute(Mat3(round(order[0]), round(order[1]), round(order[2])) * box.half)};
        },
        [&](const RodLike auto& round) {
            Rod rod = Rod::of(round);
            rod.axis = nearest_model_axis(rod.axis);
            return rod.shape(round).value_or(part);
        },
        [&](const Faceted auto& faceted) {
            const Box from = placement_of(part, axes_of_faces(faceted.mesh()));
            return with_placement(part, from, {from.center, from.half}).value_or(part);
        });
}

Part mirror_image(const Part& part, int axis, const Vec3& point) {
    assert(axis >= 0 && axis < 3);
    Affine mirror;
    mirror.linear[axis][axis] = -1;
    mirror.offset[axis] = 2 * point[axis];
    // Sizes are copied, and so stay as they were typed. An axis-aligned box keeps its axes, without a half turn.
    Shape image = match(
        part.shape,
        [&](const Sphere& sphere) -> Shape {
            return Sphere{mirror(sphere.center), sphere.radius};
        },
        [&](const Capsule& capsule) -> Shape {
            return Capsule{mirror(capsule.a), mirror(capsule.b), capsule.radius};
        },
        [&](const Box& box) -> Shape {
            return Box{mirror(box.center), box.half, mirror.linear * box.axes * mirror.linear};
        },
        [&](const Cylinder& cylinder) {
            return Hull::of({mirror(cylinder.a), mirror(cylinder.b), cylinder.radius}).value_or(part.shape);
        },
        [&](const Faceted auto&) { return transformed(part.shape, mirror); });
    return {.shape = std::move(image), .name = name_of_other_side(part.name), .bone = part.bone, .zone = part.zone};
}

Shape merged_into_mesh(std::span<const Shape> parts) {
    Mesh mesh;
    for (const Shape& part : parts) mesh.append(surface_mesh(part, 16));
    return MeshShape(std::move(mesh));
}

Result<Shape> part_for_region(std::span<const Vec3> points, ColliderKind kind, int max_vertices) {
    if (kind != ColliderKind::hull) return wrap(points, kind);
    HITLAB_TRY(hull, convex_hull(points));
    // Several directions can share a corner, so more are tried for as long as their corners fit the limit.
    std::vector<Vec3> corners = extreme_points(hull.vertices, max_vertices);
    for (int count = max_vertices; std::ssize(hull.vertices) > max_vertices && count < 16 * max_vertices;
         count += 1 + count / 4) {
        std::vector<Vec3> more = extreme_points(hull.vertices, count);
        if (std::ssize(more) > max_vertices) break;
        corners = std::move(more);
    }
    return wrap(corners, kind);
}

Result<Shape> cylinder_for_region(std::span<const Vec3> points) {
    if (points.empty()) return fail("there are no points to wrap");
    const auto volume_of = [](const Rod& rod) { return square(rod.radius) * rod.half_length; };
    const Mat3 spread = spread_axes(points);
    std::optional<Rod> smallest;
    for (const Vec3& axis : {Vec3(0, 1, 0), Vec3(1, 0, 0), Vec3(0, 0, 1), spread[0], spread[2]}) {
        const Box box = bounding_box(points, basis_around(axis));
        std::vector<Vec3> flattened;
        for (const Vec3& point : points) flattened.push_back(point - axis * dot(point - box.center, axis));
        const Sphere section = bounding_sphere(flattened);
        const Rod rod{section.center, axis, section.radius, box.half.z};
        // A later axis has to save 3%, so that a straight cylinder is preferred.
        if (!smallest || volume_of(rod) < 0.97 * volume_of(*smallest)) smallest = rod;
    }
    return smallest.value_or(Rod{}).shape(Cylinder{});
}

std::vector<Vec3> surface_within(const Mesh& mesh, std::span<const Sphere> balls) {
    std::vector<Vec3> points;
    for (const Sphere& ball : balls) {
        const Aabb near = bounds(ball);
        for (std::size_t i = 0; i < mesh.triangles.size() && ball.radius > 0; ++i) {
            if (near.overlaps(Aabb::of(mesh.corners(i)))) collect_within(mesh.corners(i), ball, points);
        }
    }
    const std::vector<std::uint32_t> first = first_coincident(points);
    std::vector<Vec3> distinct;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (first[i] == i) distinct.push_back(points[i]);
    }
    return distinct;
}

Part hitbox_at(const Rig& rig, const ClipTime& at, const Shape& posed) {
    const std::vector<Vec3> vertices = rig.vertices(at);
    const Vec3 center = bounds(posed).center();
    const auto nearest =
        std::ranges::min_element(vertices, {}, [&](const Vec3& vertex) { return distance(vertex, center); });
    const int bone =
        rig.bone_of(rig.anchors()[rig.weights(static_cast<std::uint32_t>(nearest - vertices.begin()))[0].anchor].node);
    return on_other_bone(rig, at, {posed}, rig.name(bone));
}

std::string zone_for(const RigPtr& rig, const std::string& bone, std::span<const Part> others) {
    if (const auto other = std::ranges::find(others, bone, &Part::bone); other != others.end()) return other->zone;
    const Result<Physique> physique = Physique::of(rig);
    const Result<int> node = rig->find_bone(bone);
    const int index = physique && node ? physique->anatomy().of_node[*node] : -1;
    return index < 0 ? "" : std::string(zone_names[static_cast<std::size_t>(physique->anatomy().bones[index].zone)]);
}

Part on_other_bone(const Rig& rig, const ClipTime& at, Part part, const std::string& bone) {
    part.shape = carried(part.shape, motion_of_bone(rig, at, bone).inverse() * motion_of_bone(rig, at, part.bone));
    if (part.name == part.bone) part.name = bone;
    part.bone = bone;
    return part;
}

Part mirrored_hitbox(const Rig& rig, const Part& part, int axis) {
    assert(axis >= 0 && axis < 3);
    Aabb joints;
    for (const int bone : rig.bones()) joints.grow(rig.rest()[bone].offset);
    Part image = mirror_image(part, axis, joints.empty() ? Vec3(0) : joints.center());
    const Result<int> own = rig.find_bone(part.bone);
    if (!own || joints.empty()) return image;

    Vec3 wanted = rig.rest()[*own].offset;
    wanted[axis] = 2 * joints.center()[axis] - wanted[axis];
    // Among bones at the same position, the one with the opposite name is preferred, and then the part's own.
    const std::string opposite = mirror_image({part.shape, part.bone}, axis, Vec3(0)).name;
    const auto unlikeness = [&](int bone) {
        const double slack = rig.name(bone) == opposite ? 0.5 : bone == *own ? 1e-3 : 0;
        return distance(rig.rest()[bone].offset, wanted) - slack * joints.diagonal();
    };
    image.bone = rig.name(std::ranges::min(rig.bones(), {}, unlikeness));
    if (part.name.starts_with(part.bone)) image.name = image.bone + part.name.substr(part.bone.size());
    return image;
}

}  // namespace hitlab
