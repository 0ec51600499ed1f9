#include "core/fit/search/steps.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab::search {
namespace {

/// Rebuilds a hull with the first half of its planes on one side of the mirror, as center_on() requires.
SearchPart with_planes_in_halves(const SearchPart& hull, const Plane& mirror) {
    const std::vector<Vec3> corners = hull.corners();
    SearchPart result{PartType::hull, hull.center, hull.extent};
    result.planes.count = hull.planes.count / 2 * 2;
    const std::vector<Vec3> directions = even_directions(result.planes.count);
    const Mat3 basis = basis_around(mirror.normal);
    for (int i = 0; i < result.planes.count / 2; ++i) {
        const Vec3 normal = basis * directions[i];
        double farthest = -infinity;
        for (const Vec3& corner : corners) farthest = std::max(farthest, dot(corner - Vec3(hull.center), normal));
        result.planes.set(i, normal, static_cast<float>(farthest));
    }
    return result;
}

SearchPart mirror_image(const SearchPart& part, const Plane& mirror) {
    SearchPart image = part;
    image.center = mirror.mirrored(part.center);
    image.a = mirror.mirrored(part.a);
    image.b = mirror.mirrored(part.b);
    for (int i = 0; i < part.planes.count; ++i)
        image.planes.set(i, reflect(part.planes.normal(i), Point(mirror.normal)), part.planes.offset[i]);
    // A box's axes stay right-handed.
    for (int i = 4; part.type == PartType::box && i < 6; ++i)
        image.planes.set(i, -image.planes.normal(i), part.planes.offset[9 - i]);
    return image;
}

}  // namespace

void center_on(SearchPart& part, const Plane& mirror) {
    const Point normal(mirror.normal);
    const auto onto_plane = [&](const Point& point) {
        return point - normal * static_cast<float>(mirror.height(point));
    };
    if (part.is_round()) {
        const Point axis = part.b - part.a;
        const bool lies_across = 2 * square(dot(axis, normal)) > dot(axis, axis);
        part.a = lies_across ? (part.a + Point(mirror.mirrored(part.b))) / 2.0F : onto_plane(part.a);
        part.b = lies_across ? Point(mirror.mirrored(part.a)) : onto_plane(part.b);
        part.refresh();
    } else if (part.type == PartType::box) {
        Box box = part.box();
        const int across = largest_axis(absolute(Vec3(normal) * box.axes));
        const Vec3 x = Vec3(normal) * std::copysign(1.0, dot(Vec3(normal), box.axes[across]));
        const Vec3 y = normalize(cross(box.axes[(across + 2) % 3], x));
        box.axes[across] = x;
        box.axes[(across + 1) % 3] = y;
        box.axes[(across + 2) % 3] = cross(x, y);
        part.set_box({onto_plane(part.center), box.half, box.axes});
    } else {
        const SearchPart image = mirror_image(part, mirror);
        const int half = part.planes.count / 2;
        for (int i = 0; i < half; ++i)
            part.planes.set(half + i, image.planes.normal(i),
                            image.planes.offset[i] + dot(image.planes.normal(i), image.center - part.center));
    }
}

std::vector<SearchPart> pair_up(std::span<const SearchPart> parts, const Plane& mirror, int max_parts) {
    assert(max_parts >= 1);
    std::vector<SearchPart> by_size(parts.begin(), parts.end());
    std::ranges::stable_sort(by_size, std::greater(), &SearchPart::extent);
    std::vector<SearchPart> result;
    for (SearchPart part : by_size) {
        const int room = max_parts - static_cast<int>(result.size());
        const bool lies_across = part.distance_to(mirror.mirrored(part.center)) < 0 || (room == 1 && result.empty());
        const auto index = static_cast<int>(result.size());
        if (lies_across && room >= 1) {
            if (part.type == PartType::hull) part = with_planes_in_halves(part, mirror);
            part.twin = index;
            result.push_back(part);
        } else if (mirror.height(part.center) > 0 && room >= 2) {
            part.twin = index + 1;
            result.insert(result.end(), 2, part);
        }
    }
    restore_symmetry(result, mirror);
    return result;
}

void restore_symmetry(std::span<SearchPart> parts, const Plane& mirror) {
    for (int i = 0; i < std::ssize(parts); ++i) {
        if (parts[i].twin == i) center_on(parts[i], mirror);
        if (parts[i].twin <= i) continue;
        SearchPart& image = parts[parts[i].twin];
        image = mirror_image(parts[i], mirror);
        image.twin = i;
    }
}

}  // namespace hitlab::search
