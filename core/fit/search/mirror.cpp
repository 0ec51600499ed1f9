#include "core/fit/search/mirror.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab::search {
namespace {

/// Gives the first half of a hull's planes to its side of the mirror, since center_on() copies those to the second.
SearchPart with_planes_in_halves(const SearchPart& hull, const Mirror& mirror) {
    const std::vector<Vec3> corners = hull.corners();
    SearchPart result{PartType::hull, hull.center, hull.extent};
    result.planes.count = hull.planes.count / 2 * 2;
    const std::vector<Vec3> directions = even_directions(result.planes.count);
    const Mat3 basis = basis_around(mirror.normal);
    for (int i = 0; i < result.planes.count / 2; ++i) {
        const Vec3 normal = basis * directions[i];
        double furthest = -infinity;
        for (const Vec3& corner : corners) furthest = std::max(furthest, dot(corner - Vec3(hull.center), normal));
        result.planes.set(i, normal, static_cast<float>(furthest));
    }
    return result;
}

}  // namespace

void center_on(SearchPart& part, const Mirror& mirror) {
    const Point& normal = mirror.normal;
    const auto onto_plane = [&](const Point& point) { return point - normal * mirror.side(point); };
    if (part.is_round()) {
        const Point axis = part.b - part.a;
        const bool lies_across = 2 * square(dot(axis, normal)) > dot(axis, axis);
        part.a = lies_across ? (part.a + mirror(part.b)) / 2.0F : onto_plane(part.a);
        part.b = lies_across ? mirror(part.a) : onto_plane(part.b);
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
        const SearchPart image = mirror(part);
        const int half = part.planes.count / 2;
        for (int i = 0; i < half; ++i)
            part.planes.set(half + i, image.planes.normal(i),
                            image.planes.offset[i] + dot(image.planes.normal(i), image.center - part.center));
    }
}

SearchPart Mirror::operator()(const SearchPart& part) const {
    SearchPart image = part;
    image.center = (*this)(part.center);
    image.a = (*this)(part.a);
    image.b = (*this)(part.b);
    for (int i = 0; i < part.planes.count; ++i)
        image.planes.set(i, reflect(part.planes.normal(i), normal), part.planes.offset[i]);
    // A box's axes stay right-handed.
    for (int i = 4; part.type == PartType::box && i < 6; ++i)
        image.planes.set(i, -image.planes.normal(i), part.planes.offset[9 - i]);
    return image;
}

std::optional<Mirror> find_mirror(const ColliderPtr& model) {
    const Mesh& mesh = *as_mesh(model->parts()[0]);
    const Affine to_search = Affine{Mat3(model->bounds().diagonal()), model->bounds().center()}.inverse();
    const World world(std::vector<Instance>{{model, to_search}});
    std::vector<Vec3> points = compacted(mesh).vertices;
    for (Vec3& point : points) point = to_search(point);

    // The surface's own second moments, which unlike those of its vertices do not depend on how it is cut up.
    Mat3 moments(0);
    Vec3 mean(0);
    double area = 0;
    std::vector<double> area_so_far;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        Corners t = mesh.corners(i);
        for (Vec3& corner : t) corner = to_search(corner);
        const double weight = length(area_normal(t));
        const Vec3 sum = t[0] + t[1] + t[2];
        moments +=
            (outerProduct(sum, sum) + outerProduct(t[0], t[0]) + outerProduct(t[1], t[1]) + outerProduct(t[2], t[2])) *
            (weight / 12);
        mean += sum * (weight / 3);
        area_so_far.push_back(area += weight);
    }
    if (!(area > 0)) return std::nullopt;
    std::vector<Point> samples;
    for (Random random(1); samples.size() < 800;) {
        const Corners t =
            mesh.corners(std::ranges::lower_bound(area_so_far, random.uniform() * area) - area_so_far.begin());
        const Vec3 on_edge = mix(t[1], t[2], random.uniform());
        samples.emplace_back(to_search(mix(t[0], on_edge, std::sqrt(random.uniform()))));
    }
    std::optional<Mirror> best;
    std::ptrdiff_t min_strays = 12;
    for (const Mat3& axes :
         {Mat3(1), principal_axes(moments - outerProduct(mean, mean) / area), bounding_box(points).axes}) {
        const Box box = bounding_box(points, axes);
        for (int axis = 0; axis < 3; ++axis) {
            const Mirror mirror{axes[axis], static_cast<float>(dot(box.center, axes[axis]))};
            const auto strays = std::ranges::count_if(
                samples, [&](const Point& point) { return !closest_point(world, mirror(point), 0.006); });
            if (strays >= min_strays || box.half[axis] < 0.005) continue;
            min_strays = strays;
            best = mirror;
        }
    }
    return best;
}

std::vector<SearchPart> pair_up(std::span<const SearchPart> parts, const Mirror& mirror, int max_parts) {
    std::vector<SearchPart> by_size(parts.begin(), parts.end());
    std::ranges::stable_sort(by_size, std::greater(), &SearchPart::extent);
    std::vector<SearchPart> result;
    for (SearchPart part : by_size) {
        const int room = max_parts - static_cast<int>(result.size());
        const bool lies_across = part.distance_to(mirror(part.center)) < 0 || (room == 1 && result.empty());
        const auto index = static_cast<int>(result.size());
        if (lies_across && room >= 1) {
            if (part.type == PartType::hull) part = with_planes_in_halves(part, mirror);
            part.twin = index;
            result.push_back(part);
        } else if (mirror.side(part.center) > 0 && room >= 2) {
            part.twin = index + 1;
            result.insert(result.end(), 2, part);
        }
    }
    restore_symmetry(result, mirror);
    return result;
}

void restore_symmetry(std::span<SearchPart> parts, const Mirror& mirror) {
    for (int i = 0; i < std::ssize(parts); ++i) {
        if (parts[i].twin == i) center_on(parts[i], mirror);
        if (parts[i].twin <= i) continue;
        SearchPart& image = parts[parts[i].twin];
        image = mirror(parts[i]);
        image.twin = i;
    }
}

}  // namespace hitlab::search
