#pragma once

#include "core/query/request.hpp"
#include "tests/support/brute_force.hpp"

namespace hitlab::test {

inline Shape random_shape(Random& random, std::size_t type) {
    const Vec3 center = random.in_ball(0.8);
    std::vector<Vec3> points(9);
    for (Vec3& point : points) point = center + random.in_ball(1);
    if (type == 0) return Sphere{center, random.uniform(0.2, 0.8)};
    if (type == 1) return Capsule{center, center + Vec3(0, random.uniform(0, 1.5), 0), random.uniform(0.1, 0.6)};
    if (type == 2) return Box{center, random.in_box({Vec3(0.05), Vec3(0.9)}), mat3_cast(random.rotation())};
    if (type == 3) return must(Hull::around(points));
    Mesh mesh = sphere_mesh({center, 0.9}, 12);
    for (Vec3& vertex : mesh.vertices) vertex += random.in_ball(0.2);
    return MeshShape(mesh);
}

/// Every kind of shape and compound, turned, stretched and mirrored, on several layers.
struct RandomScene {
    RandomScene(std::uint64_t seed, double unit, const Vec3& offset) : random(seed), size(unit), center(offset) {
        for (int i = 0; i < 24; ++i) instances.push_back(random_instance(i));
        world = World(instances);
    }

    Instance random_instance(std::size_t id) {
        std::vector<Shape> parts;
        for (std::size_t part = 0; part < (id % 6 == 5 ? 5 : 1); ++part)
            parts.push_back(random_shape(random, id % 6 == 5 ? part : id % 6));
        Vec3 scale = random.uniform() < 0.5 ? Vec3(random.uniform(0.5, 2)) : random.in_box({Vec3(0.4), Vec3(2)});
        if (random.uniform() < 0.3) scale.y = -scale.y;
        const Transform transform{center + random.in_ball(5 * size), random.rotation(), scale * size};
        Instance instance{make_collider(parts), transform.affine(), static_cast<int>(random.index(8))};
        pieces.resize(std::max(pieces.size(), id + 1));
        pieces[id] = pieces_of(*instance.collider, transform);
        return instance;
    }

    QueryRequest random_request() {
        const Vec3 origin = center + random.in_ball(size * (random.uniform() < 0.2 ? 1e4 : 8));
        QueryRequest request{QueryKind::all, {origin, normalize(center + random.in_ball(4 * size) - origin)}};
        if (random.uniform() < 0.1) request.ray.direction = Mat3(1)[static_cast<int>(random.index(3))];
        if (random.uniform() < 0.3) request.ray.max_distance = random.uniform(0, 10 * size);
        if (random.uniform() < 0.5) request.radius = size * std::pow(10, random.uniform(-3, 0));
        request.options = {random.uniform() < 0.7 ? default_layers : static_cast<LayerMask>(random.bits()),
                           random.uniform() < 0.5, random.uniform() < 0.3 ? StartInside::report : StartInside::skip};
        return request;
    }

    /// The objects for which `measure` of some piece is within `limit`, the nearest first.
    template <class Measure>
    [[nodiscard]] std::vector<Hit> brute_force(LayerMask layers, double limit, const Measure& measure) const {
        std::vector<Hit> hits;
        for (ObjectId id = 0; id < pieces.size(); ++id) {
            double nearest = infinity;
            for (const Piece& piece : pieces[id]) nearest = std::min(nearest, measure(piece));
            if ((layers >> instances[id].layer & 1) != 0 && nearest < infinity && nearest <= limit)
                hits.push_back({.distance = nearest, .object = id});
        }
        std::ranges::stable_sort(hits, {}, &Hit::distance);
        return hits;
    }

    [[nodiscard]] double tolerance() const { return 1e-8 * size + 1e-13 * max_magnitude(center); }

    void expect_same(const std::vector<Hit>& hits, const std::vector<Hit>& expected) const {
        ASSERT_EQ(hits.size(), expected.size());
        for (std::size_t i = 0; i < hits.size(); ++i) {
            EXPECT_NEAR(hits[i].distance, expected[i].distance, tolerance());
            EXPECT_EQ(hits[i].object, expected[i].object);
        }
    }

    Random random;
    double size;
    Vec3 center;
    std::vector<Instance> instances;
    std::vector<std::vector<Piece>> pieces;
    World world;
};

}  // namespace hitlab::test
