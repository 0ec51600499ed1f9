#include "core/base/text.hpp"
#include "core/dynamics/back_ends.hpp"

namespace hitlab {

std::span<const PhysicsEngine> physics_engines() {
    static const std::vector<PhysicsEngine> engines = [] {
        const auto make_bullet_queries = [](std::span<const Instance> instances) -> std::unique_ptr<EngineQueries> {
            return std::make_unique<BulletQueries>(instances);
        };
        std::vector<PhysicsEngine> found{{"bullet", "Bullet", make_bullet_queries, make_bullet_bodies}};
#ifdef HITLAB_HAS_JOLT
        if (is_jolt_usable()) found.push_back({"jolt", "Jolt", make_jolt_queries, make_jolt_bodies});
#endif
        return found;
    }();
    return engines;
}

Result<const PhysicsEngine*> find_physics_engine(std::string_view name) {
    const std::span<const PhysicsEngine> engines = physics_engines();
    const auto found = std::ranges::find(engines, lower_case(name), &PhysicsEngine::name);
    if (found != engines.end()) return &*found;
    if (lower_case(name) == "jolt")
        return fail("this hitlab was built without Jolt; install it, and build with its folder in CMAKE_PREFIX_PATH");
    return fail("\"{}\" is none of {}", excerpt(name),
                join({physics_engine_names.begin(), physics_engine_names.end()}, ", "));
}

BakedInstance::BakedInstance(const Instance& instance, bool convex)
    : rigid{mat3_cast(Transform::from(instance.transform).rotation), instance.transform.offset},
      baked(transpose(rigid.linear) * instance.transform.linear) {
    const double noise = 1e-9 * max_component(column_lengths(baked));
    std::array<float, 9> entries{};
    for (int i = 0; i < 9; ++i) {
        double& entry = baked[i / 3][i % 3];
        if (i / 3 != i % 3 && std::abs(entry) < noise) entry = 0;
        entries[i] = static_cast<float>(entry);
    }
    // Rounding errors in a uniform scale would make a cylinder elliptical.
    if (std::abs(entries[0]) == entries[4] && entries[4] == entries[8]) {
        baked[0][0] = std::copysign(baked[1][1], baked[0][0]);
        baked[2][2] = baked[1][1];
    }
    key = {instance.collider, convex, entries};
}

std::vector<Shape> BakedInstance::parts() const {
    const auto& [collider, convex, entries] = key;
    const bool is_unscaled = entries == std::array<float, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1};
    std::vector<Shape> result;
    for (const Shape& part : collider->parts()) {
        result.push_back(is_unscaled ? part : transformed(part, Affine{baked}));
        const Mesh* mesh = as_mesh(result.back());
        if (!mesh || !convex) continue;
        // A mesh whose vertices are collinear has no hull, and becomes its bounding box.
        const Aabb box = mesh->bounds();
        const Result<Hull> hull = Hull::around(compacted(*mesh).vertices);
        result.back() = hull ? Shape(*hull) : Shape(Box{box.center(), box.size() / 2.0});
    }
    return result;
}

Vec3 middle_of(std::span<const Body> bodies) {
    Aabb box;
    for (const Body& body : bodies) box.grow(body.instance.transform(body.instance.collider->bounds().center()));
    return box.empty() ? Vec3(0) : box.center();
}

}  // namespace hitlab
