#include "tests/core/fit/corpus.hpp"

#include "core/mesh/convex_hull.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab::test {
namespace {

Affine moved_by(const Vec3& offset, double turn = 0, double scale = 1) {
    return {mat3_cast(angleAxis(turn, upward)) * scale, offset};
}

int between(Random& random, int low, int high) {
    return low + static_cast<int>(random.index(high - low + 1));
}

/// A box, with its edges cut off by `bevel`.
Mesh bevelled_block(const Vec3& low, const Vec3& high, double bevel = 0) {
    std::vector<Vec3> corners;
    const Box box{(low + high) / 2.0, (high - low) / 2.0};
    for (int axis = 0; axis < 3; ++axis) {
        Box inner = box;
        inner.half -= std::min(bevel, min_component(box.half) / 2);
        inner.half[axis] = box.half[axis];
        for (int i = 0; i < 8; ++i) corners.push_back(inner.corner(i));
    }
    return convex_hull(corners).value();
}

/// Extrudes a convex outline of (x, y) points along Z.
Mesh prism(const std::vector<Vec2>& outline, double near, double far) {
    std::vector<Vec3> corners;
    for (const Vec2& point : outline) corners.insert(corners.end(), {Vec3(point, near), Vec3(point, far)});
    return convex_hull(corners).value();
}

Mesh lathe(const std::vector<Vec2>& profile, int sides) {
    return lathe_mesh(profile, sides);
}

Mesh furniture(Random& random) {
    const Vec3 half{random.uniform(0.25, 1), random.uniform(0.4, 0.9), random.uniform(0.25, 0.5)};
    const double leg = random.uniform(0.04, 0.1), board = random.uniform(0.04, 0.1),
                 bevel = random.uniform(-0.02, 0.02);
    Mesh mesh = bevelled_block({-half.x, half.y - board, -half.z}, half, std::max(bevel, 0.0));
    for (const Vec3& side : {Vec3(1, 0, 1), Vec3(1, 0, -1), Vec3(-1, 0, 1), Vec3(-1, 0, -1)}) {
        const Vec3 foot = side * (half - leg);
        mesh.append(bevelled_block(foot - Vec3(leg / 2, 0, leg / 2), foot + Vec3(leg / 2, half.y - board, leg / 2)));
    }
    if (random.uniform() < 0.5)
        mesh.append(
            bevelled_block({-half.x, half.y, -half.z}, {half.x, half.y + random.uniform(0.3, 0.6), board - half.z}));
    return mesh;
}

Mesh crates(Random& random) {
    Mesh mesh;
    double level = 0;
    for (int i = between(random, 1, 3); i > 0; --i) {
        const double half = random.uniform(0.3, 0.6), height = random.uniform(0.4, 0.9);
        mesh.append(bevelled_block({-half, 0, -half}, {half, height, half}, random.uniform(0, 0.04)),
                    moved_by({random.uniform(-0.15, 0.15), level, 0}, level > 0 ? random.uniform(0.2, 1.3) : 0));
        level += height;
    }
    return mesh;
}

Mesh rock(Random& random) {
    Mesh mesh;
    for (int lump = between(random, 1, 3); lump > 0; --lump) {
        const Vec3 center{random.uniform(-0.6, 0.6), 0.2, random.uniform(-0.6, 0.6)};
        const Vec3 size = random.in_box({Vec3(0.4), Vec3(1.1)});
        std::vector<Vec3> points(24);
        for (Vec3& point : points) point = max(center + random.direction() * size, Vec3(-infinity, 0, -infinity));
        mesh.append(convex_hull(points).value());
    }
    return mesh;
}

Mesh tree(Random& random) {
    const int sides = between(random, 6, 12);
    const double trunk = random.uniform(1, 2.2), crown = random.uniform(0.8, 1.3);
    Mesh mesh = lathe({{0, 0}, {0.25, 0}, {0.15, trunk + 0.3}, {0, trunk + 0.3}}, sides);
    for (const double tier : {0.0, 1.0})
        mesh.append(lathe({{0, trunk + tier}, {crown - 0.3 * tier, trunk + tier}, {0, trunk + tier + 1.7}}, sides));
    return mesh;
}

/// A slab or a sheet, with studs, a wall, a hut or some trees on it.
Mesh tile(Random& random) {
    const double half = std::array{1.0, 2.0, 2.5, 5.0}[random.index(4)];
    const double top = random.uniform() < 0.35 ? 0 : random.uniform(0.05, 0.6);
    Mesh mesh = top == 0 ? grid_mesh({-half, 0, half}, {2 * half, 0, 0}, {0, 0, -2 * half})
                         : bevelled_block({-half, 0, -half}, {half, top, half}, random.uniform(0, 0.02) * half);
    const auto place = [&](double share) {
        return random.in_box({Vec3(-share, 0, -share), Vec3(share, 0, share)}) * half + upward * top;
    };
    for (int stud = between(random, 0, 4); stud > 0; --stud)
        mesh.append(lathe({{0, 0}, {0.07 * half, 0}, {0.05 * half, 0.03 * half}, {0, 0.03 * half}}, 6),
                    moved_by(place(0.8)));
    const int kind = between(random, 0, 3);
    if (kind == 1) mesh.append(bevelled_block({-half, top, -half}, {half, top + 0.4 * half, -0.85 * half}));
    if (kind == 2)
        mesh.append(prism({{-1, 0}, {1, 0}, {1, 1.2}, {0, 1.9}, {-1, 1.2}}, -1, 1),
                    moved_by(place(0.2), random.uniform(0, 2), 0.4 * half));
    if (kind != 3) return mesh;
    const Mesh planted = tree(random);
    for (int i = between(random, 1, 4); i > 0; --i)
        mesh.append(planted, moved_by(place(0.7), random.uniform(0, 6), half * random.uniform(0.15, 0.2)));
    return mesh;
}

/// A strip that is straight or bends, and is level, slopes or rolls. It may have a barrier.
Mesh road(Random& random) {
    const double width = random.uniform(3, 6), length = random.uniform(8, 20);
    const double bend = random.uniform() < 0.5 ? 0 : pi / 2;
    const int profile = between(random, 0, 2);
    const int stations = between(random, 6, 24);
    const bool has_barrier = random.uniform() < 0.5;
    const auto at = [&](int station, double across, double lift) {
        const double along = 1.0 * station / stations;
        const double height = profile == 0 ? 0 : profile == 1 ? 1.5 * along : 0.75 - 0.75 * std::cos(2 * pi * along);
        const double radius = length / 2 + across;
        return bend == 0 ? Vec3(along * length, height + lift, -across)
                         : Vec3(radius * std::cos(bend * along), height + lift, -radius * std::sin(bend * along));
    };
    std::vector<Vec2> section{{0, 0}, {width, 0}};
    if (has_barrier) section.insert(section.end(), {{width, 0.7}, {width + 0.4, 0.7}, {width + 0.4, 0}});
    Mesh mesh;
    for (int i = 0; i < stations; ++i) {
        for (std::size_t k = 1; k < section.size(); ++k) {
            const Vec2 &a = section[k - 1], &b = section[k];
            mesh.append({{at(i, a.x, a.y), at(i + 1, a.x, a.y), at(i + 1, b.x, b.y), at(i, b.x, b.y)},
                         bend == 0 ? std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}
                                   : std::vector<Triangle>{{0, 2, 1}, {0, 3, 2}}});
        }
    }
    return mesh;
}

/// A wall with a square, round or pointed door that the player only just passes.
Mesh door(Random& random) {
    const double half = random.uniform(0.36, 0.8), depth = random.uniform(0.1, 0.4), side = random.uniform(1.5, 2.5);
    const int style = between(random, 0, 2);
    const auto drop = [&](double x) {
        return style == 0 ? 0 : style == 1 ? half - std::sqrt(std::max(half * half - x * x, 0.0)) : 1.2 * std::abs(x);
    };
    const double apex = 1.85 + drop(style == 2 ? 0.17 : 0.1) + random.uniform(0, 0.3),
                 top = apex + random.uniform(0.4, 1.2);
    const double middle = random.uniform() < 0.5 ? 0 : random.uniform(-0.4, 0.4);
    Mesh mesh = bevelled_block({-side, 0, -depth}, {middle - half, top, depth});
    mesh.append(bevelled_block({middle + half, 0, -depth}, {side, top, depth}));
    constexpr int stones = 8;
    for (int i = 0; i < stones; ++i) {
        const double a = half * std::cos(pi * i / stones), b = half * std::cos(pi * (i + 1) / stones);
        mesh.append(
            prism({{middle + a, apex - drop(a)}, {middle + b, apex - drop(b)}, {middle + b, top}, {middle + a, top}},
                  -depth, depth));
    }
    return mesh;
}

/// A flight that is shallow enough for a ramp, or too steep for one. It may have a landing and a side wall.
Mesh flight(Random& random) {
    const double rise = random.uniform(0.12, 0.32), run = random.uniform(0.22, 0.4), width = random.uniform(1, 2.5);
    const int steps = between(random, 3, 9);
    const double end = steps * run + (random.uniform() < 0.5 ? 0 : random.uniform(0.6, 1.5));
    Mesh mesh;
    for (int i = 0; i < steps; ++i) mesh.append(bevelled_block({i * run, i * rise, 0}, {end, (i + 1) * rise, width}));
    if (random.uniform() < 0.3) mesh.append(prism({{0, 0}, {end, 0}, {end, steps * rise + 0.9}, {0, 0.9}}, -0.2, 0));
    return mesh;
}

/// A bowl, a cup, a pot or a vase.
Mesh vessel(Random& random) {
    const double height = random.uniform(0.4, 1.6), foot = random.uniform(0.3, 0.8), wall = random.uniform(0.03, 0.08);
    const double belly = random.uniform(0, 0.4), mouth = random.uniform(0.5, 1);
    const auto radius = [&](double along) { return std::lerp(foot, mouth, along) + belly * std::sin(pi * along); };
    constexpr int rings = 6;
    std::vector<Vec2> profile{{0, 0}};
    for (int i = 0; i <= rings; ++i) profile.emplace_back(radius(1.0 * i / rings), height * i / rings);
    for (int i = rings; i >= 0; --i)
        profile.emplace_back(radius(1.0 * i / rings) - wall, std::max(height * i / rings, wall));
    profile.emplace_back(0, wall);
    return lathe(profile, 4 * between(random, 3, 8));
}

/// A wheel about X with its lowest point at 0. It is a disc, has a hub, or is a tyre with a wide hole.
Mesh wheel_of(double radius, double half, int sides, int style) {
    const double hole = style == 2 ? 0.55 * radius : 0, dish = style == 1 ? half / 2 : half;
    Mesh mesh;
    mesh.append(lathe({{hole, -dish},
                       {0.7 * radius, -half},
                       {radius, -0.8 * half},
                       {radius, 0.8 * half},
                       {0.7 * radius, half},
                       {hole, dish},
                       {hole, -dish}},
                      sides),
                {mat3_cast(angleAxis(pi / 2, Vec3(0, 0, 1))), upward * radius});
    return welded(mesh);
}

Mesh wheel(Random& random) {
    const double half = random.uniform(0.06, 0.2);
    const int sides = 4 * between(random, 4, 12);
    return wheel_of(0.35, half, sides, between(random, 0, 2));
}

Mesh cart(Random& random) {
    const double radius = random.uniform(0.25, 0.4), half = random.uniform(0.6, 0.9), length = random.uniform(1.1, 2);
    Mesh mesh = bevelled_block({-half, radius, -length}, {half, radius + 0.6, length}, 0.05);
    mesh.append(bevelled_block({-0.9 * half, radius + 0.6, -length / 2}, {0.9 * half, radius + 1.2, length / 3}, 0.1));
    const Mesh one = wheel_of(radius, 0.12, 4 * between(random, 3, 6), 1);
    for (const Vec3& side : {Vec3(1, 0, 1), Vec3(1, 0, -1), Vec3(-1, 0, 1), Vec3(-1, 0, -1)})
        mesh.append(one, moved_by(side * Vec3(half, 0, 0.65 * length)));
    return mesh;
}

/// Splits some triangles about an inner point, shuffles them all, and rounds the vertices to floats as a file does.
Mesh retriangulated(const Mesh& mesh, Random& random) {
    Mesh result{mesh.vertices, {}};
    const double share = random.uniform(-0.3, 0.5);
    for (const std::size_t i : random.shuffled(mesh.triangles.size())) {
        const auto [a, b, c] = mesh.triangles[i];
        if (random.uniform() >= share) {
            result.triangles.push_back({b, c, a});
            continue;
        }
        const auto middle = static_cast<std::uint32_t>(result.vertices.size());
        result.vertices.push_back(0.5 * mesh.vertices[a] + 0.3 * mesh.vertices[b] + 0.2 * mesh.vertices[c]);
        result.triangles.insert(result.triangles.end(), {{a, b, middle}, {b, c, middle}, {c, a, middle}});
    }
    for (Vec3& vertex : result.vertices) vertex = glm::vec3(vertex);
    return result;
}

constexpr auto families = std::to_array<CorpusFamily>({{"furniture", furniture, true},
                                                       {"crates", crates, true},
                                                       {"rock", rock, true},
                                                       {"tree", tree, true},
                                                       {"tile", tile, false},
                                                       {"road", road, false},
                                                       {"door", door, false},
                                                       {"stairs", flight, false},
                                                       {"vessel", vessel, true},
                                                       {"wheel", wheel, true},
                                                       {"cart", cart, true}});

}  // namespace

std::span<const CorpusFamily> corpus_families() {
    return families;
}

Mesh corpus_model(const CorpusFamily& family, int number) {
    Random random(1000 * (std::ranges::find(families, family.name, &CorpusFamily::name) - families.begin()) + number);
    const Mesh made = family.make(random);
    const bool is_askew = (family.is_free || family.name != "tile") && random.uniform() < 0.3;
    const double turn = is_askew ? random.uniform(0.1, 1.4) : pi / 2 * between(random, 0, 3);
    const double scale = family.is_free ? std::exp(random.uniform(-1.5, 0.5)) : 1;
    Affine place = moved_by(random.in_ball(3), turn, scale);
    if (random.uniform() < 0.3) place.linear[0] *= -1;
    Mesh placed;
    placed.append(made, place);
    return retriangulated(placed, random);
}

}  // namespace hitlab::test
