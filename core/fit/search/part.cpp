#include "core/fit/search/part.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab::search {
namespace {

/// Keeps the part of a convex polygon that lies below a plane.
void clip(std::vector<Vec3>& polygon, const Vec3& normal, double offset, std::vector<Vec3>& scratch) {
    if (std::ranges::all_of(polygon, [&](const Vec3& p) { return dot(p, normal) <= offset; })) return;
    scratch.clear();
    for (std::size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++) {
        const double from = dot(polygon[before], normal) - offset;
        const double to = dot(polygon[i], normal) - offset;
        if ((from > 0) != (to > 0)) scratch.push_back(mix(polygon[before], polygon[i], from / (from - to)));
        if (to <= 0) scratch.push_back(polygon[i]);
    }
    polygon.swap(scratch);
}

float support(std::span<const Vec3> points, const Point& center, const Point& normal) {
    double farthest = -infinity;
    for (const Vec3& point : points) farthest = std::max(farthest, dot(point - Vec3(center), Vec3(normal)));
    return static_cast<float>(farthest);
}

}  // namespace

float SearchPart::distance_to(const Point& point) const {
    if (is_round()) return distance(point, mix(a, b, axis_fraction(*this, point))) - radius;
    float farthest = -Planes::unused;
    for (int i = 0; i < planes.count; ++i)
        farthest = std::max(farthest, dot(planes.normal(i), point - center) - planes.offset[i]);
    return farthest;
}

Box SearchPart::box() const {
    assert(type == PartType::box);
    const Vec3 x = normalize(Vec3(planes.normal(0)));
    const Vec3 z = normalize(cross(x, Vec3(planes.normal(2))));
    const Mat3 axes(x, cross(z, x), z);
    const Vec3 high(planes.offset[0], planes.offset[2], planes.offset[4]);
    const Vec3 low(planes.offset[1], planes.offset[3], planes.offset[5]);
    return {Vec3(center) + axes * (high - low) / 2.0, max((high + low) / 2.0, Vec3(thinnest)), axes};
}

void SearchPart::set_box(const Box& box) {
    center = box.center;
    extent = static_cast<float>(length(box.half));
    planes.count = std::max(planes.count, 6);
    const Mat3 axes(box.axes[0], box.axes[1], cross(box.axes[0], box.axes[1]));
    for (int i = 0; i < 6; ++i)
        planes.set(i, axes[i / 2] * (i % 2 == 0 ? 1.0 : -1.0), std::max(static_cast<float>(box.half[i / 2]), thinnest));
}

std::vector<Vec3> SearchPart::corners(std::vector<bool>* has_face) const {
    std::vector<Vec3> result, face, scratch;
    for (int i = 0; i < planes.count; ++i) {
        const Vec3 normal(planes.normal(i));
        const Mat3 basis = basis_around(normalize(normal));
        const Vec3 foot = normal * (planes.offset[i] / length_squared(normal));
        face = {foot - basis[0] - basis[1], foot + basis[0] - basis[1], foot + basis[0] + basis[1],
                foot - basis[0] + basis[1]};
        for (int other = 0; other < planes.count && !face.empty(); ++other) {
            if (other != i) clip(face, planes.normal(other), planes.offset[other] + 1e-12, scratch);
        }
        if (has_face) has_face->push_back(!face.empty());
        for (const Vec3& local : face) {
            const Vec3 corner = local + Vec3(center);
            if (std::ranges::none_of(result, [&](const Vec3& known) { return length_squared(known - corner) < 1e-14; }))
                result.push_back(corner);
        }
    }
    return result;
}

std::vector<Vec3> SearchPart::refresh(Random* random) {
    if (is_round()) {
        center = (a + b) / 2.0F;
        extent = distance(a, b) / 2 + radius;
    }
    if (type == PartType::box) set_box(box());
    if (type != PartType::hull) return {};

    std::vector<bool> has_face;
    std::vector<Vec3> points = corners(&has_face);
    extent = 0;
    if (points.size() < 4) return points;
    const Point middle = Aabb::of(points).center();
    for (int i = 0; i < planes.count; ++i) planes.offset[i] -= dot(planes.normal(i), middle - center);
    center = middle;
    for (const Vec3& point : points) extent = std::max(extent, distance(Point(point), center));

    for (int i = 0; random && i < planes.count; ++i) {
        if (has_face[i]) continue;
        // The plane just touches a corner, with the mean normal of the planes there. Sharp corners are preferred.
        Point normal(0);
        float flatness = 2;
        for (int attempt = 0; attempt < 3; ++attempt) {
            const Point corner = points[random->index(points.size())];
            Point sum(0);
            float count = 0;
            for (int other = 0; other < planes.count; ++other) {
                if (!has_face[other] || dot(planes.normal(other), corner - center) < planes.offset[other] - 1e-5F)
                    continue;
                sum += planes.normal(other) * static_cast<float>(random->uniform(0.5, 1.5));
                ++count;
            }
            if (!(length(sum) > 1e-3F && length(sum) / count < flatness)) continue;
            flatness = length(sum) / count;
            normal = normalize(sum);
        }
        if (normal != Point(0)) planes.set(i, normal, support(points, center, normal) - 1e-4F);
    }
    return points;
}

void SearchPart::include(const Point& point) {
    constexpr float spare = 2e-6F;
    if (is_round()) radius += std::max(0.0F, distance_to(point) + spare);
    for (int i = 0; i < planes.count; ++i)
        planes.offset[i] = std::max(planes.offset[i], dot(planes.normal(i), point - center) + spare);
}

SearchPart part_around(std::span<const Vec3> points, const Box& frame, PartType type, int plane_count) {
    assert(plane_count <= Planes::capacity);
    SearchPart part{type};
    if (type == PartType::sphere) {
        part.a = part.b = frame.center;
        part.radius = static_cast<float>(frame.half.x + frame.half.y + frame.half.z) / 3 + thinnest;
    } else if (type == PartType::capsule) {
        const int axis = largest_axis(frame.half);
        const double radius = (frame.half[(axis + 1) % 3] + frame.half[(axis + 2) % 3]) / 2;
        const Vec3 half = frame.axes[axis] * (frame.half[axis] - radius * 0.9);
        part = {type, {}, 0, frame.center - half, frame.center + half, static_cast<float>(radius) + thinnest};
    } else if (type == PartType::box) {
        part.set_box(frame);
    } else {
        // Fewer than six planes cannot start as a box.
        std::vector<Vec3> directions = even_directions(plane_count < 6 ? plane_count : plane_count - 6);
        part.center = frame.center;
        if (plane_count >= 6) part.set_box(frame);
        for (const Vec3& direction : directions) {
            const Point normal = normalize(frame.axes * (direction / sqrt(frame.half + 0.01)));
            part.planes.set(part.planes.count++, normal, support(points, part.center, normal) + thinnest);
        }
    }
    part.refresh();
    return part;
}

namespace {

SearchPart hull_part(const Mesh& mesh, int plane_count) {
    // The mesh's largest faces replace the evenly spread planes.
    SearchPart part = part_around(mesh.vertices, bounding_box(mesh.vertices), PartType::hull, plane_count);
    std::vector<Vec3> faces;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) faces.push_back(area_normal(mesh.corners(i)));
    std::ranges::stable_sort(faces, std::greater(), length_squared);
    int next = part.planes.count - 1;
    for (std::size_t i = 0; i < faces.size() && next >= 6; ++i) {
        const Point normal = normalize_or(faces[i], {0, 1, 0});
        bool is_known = false;
        for (int known = next + 1; known < part.planes.count; ++known)
            is_known |= dot(part.planes.normal(known), normal) > 0.9999F;
        if (!is_known) part.planes.set(next--, normal, support(mesh.vertices, part.center, normal));
    }
    return part;
}

SearchPart capsule_part(PartType type, const Capsule& capsule) {
    return {type, {}, 0, capsule.a, capsule.b, static_cast<float>(capsule.radius)};
}

SearchPart box_part(const Box& box) {
    SearchPart part;
    part.set_box(box);
    return part;
}

}  // namespace

std::optional<SearchPart> to_part(const Shape& shape, int plane_count) {
    if (!is_solid(shape)) return std::nullopt;
    SearchPart part = match(
        shape,
        [](const Sphere& ball) {
            return capsule_part(PartType::sphere, {ball.center, ball.center, ball.radius});
        },
        [](const Capsule& capsule) { return capsule_part(PartType::capsule, capsule); },
        [](const Box& box) { return box_part(box); },
        [&](const Cylinder&) { return hull_part(surface_mesh(shape), plane_count); },
        [&](const Faceted auto& hull) { return hull_part(hull.mesh(), plane_count); });
    part.refresh();
    return part;
}

std::optional<Shape> to_shape(const SearchPart& part) {
    if (part.type == PartType::sphere) return Sphere{part.a, part.radius};
    if (part.type == PartType::capsule) return Capsule{part.a, part.b, part.radius};
    if (part.type == PartType::box) return part.box();
    auto hull = Hull::around(part.corners());
    return hull ? std::optional<Shape>(*std::move(hull)) : std::nullopt;
}

}  // namespace hitlab::search
