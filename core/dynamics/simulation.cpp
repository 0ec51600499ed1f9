#include "core/dynamics/simulation.hpp"

#include "core/base/profiler.hpp"
#include "core/collider/mass.hpp"
#include "core/dynamics/engine.hpp"

namespace hitlab {
namespace {

/// Returns whether a mesh has vertices well in front of and well behind one of its triangles. It tests only a sample,
/// so that it is cheap enough to call in every frame.
bool is_clearly_concave(const Mesh& mesh, double size) {
    constexpr std::size_t samples = 64;
    const double depth = 0.01 * size;
    const std::size_t stride = mesh.triangles.size() / samples + 1;
    for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
        const Corners plane = mesh.corners(i);
        const Vec3 normal = normalize_or(area_normal(plane), Vec3(0));
        double lowest = 0, highest = 0;
        for (std::size_t k = 0; k < mesh.triangles.size(); k += stride) {
            const double height = dot(mesh.corners(k)[k % 3] - plane[0], normal);
            lowest = std::min(lowest, height);
            highest = std::max(highest, height);
        }
        if (lowest < -depth && highest > depth) return true;
    }
    return false;
}

/// Returns the area of the triangles that face straight up in world space. A large mesh is sampled.
double floor_area(const Mesh& mesh, const Mat3& linear) {
    constexpr std::size_t max_triangles = 50'000;
    constexpr double min_cosine = 0.999;
    const Mat3 for_areas = transpose(inverse(linear)) * std::abs(determinant(linear));
    const std::size_t stride = mesh.triangles.size() / max_triangles + 1;
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
        const Vec3 normal = for_areas * area_normal(mesh.corners(i));
        if (normal.y > min_cosine * length(normal)) area += normal.y / 2;
    }
    return area * static_cast<double>(stride);
}

/// Returns whether an instance is a large concave mesh: a building, which has floors, or a terrain, which is low.
bool is_like_a_level(const Instance& instance) {
    constexpr double min_footprint = 16;  // Square metres.
    constexpr double min_floor_share = 0.25, max_terrain_height = 1.0 / 3;
    const Vec3 size = instance.collider->bounds().transformed(instance.transform).size();
    const double footprint = size.x * size.z;
    if (footprint < min_footprint) return false;
    return std::ranges::any_of(instance.collider->parts(), [&](const Shape& part) {
        const Mesh* mesh = as_mesh(part);
        if (!mesh || !is_clearly_concave(*mesh, min_component(bounds(part).size()))) return false;
        return size.y < max_terrain_height * std::min(size.x, size.z) ||
               floor_area(*mesh, instance.transform.linear) > min_floor_share * footprint;
    });
}

}  // namespace

bool Body::moves() const {
    assert(instance.collider);
    if (settings.type) return settings.type == BodyType::moving;
    const Vec3 size = instance.collider->bounds().size() * column_lengths(instance.transform.linear);
    return min_component(size) > 1e-4 * max_component(size) && !is_like_a_level(instance);
}

BodyValues Body::values() const {
    assert(instance.collider);
    double mass = settings.mass.value_or(BodyDef::default_mass);
    if (!settings.mass && settings.density) {
        if (const std::optional<Bulk> bulk = bulk_of(instance.collider->shapes()))
            mass = *settings.density * bulk->volume * std::abs(determinant(instance.transform.linear));
    }
    return {mass, settings.material.restitution.value_or(SurfaceMaterial::default_restitution),
            settings.material.friction.value_or(SurfaceMaterial::default_friction)};
}

bool Body::moves_as_hull() const {
    return !std::ranges::all_of(instance.collider->parts(), is_solid) && moves();
}

Simulation::Simulation(std::span<const Body> bodies, const SimulationOptions& options) : step_(options.step) {
    assert(std::ranges::all_of(bodies, [](const Body& body) { return body.instance.collider != nullptr; }));
    const ProfileScope scope("Set up rigid bodies");
    const PhysicsEngine& engine = options.engine ? *options.engine : physics_engines()[0];
    bodies_ = engine.make_bodies(bodies, options);
}

Simulation::~Simulation() = default;

void Simulation::step() {
    const ProfileScope scope("Physics step");
    bodies_->step();
    ++steps_;
}

double Simulation::time() const {
    return static_cast<double>(steps_) * step_;
}

Poses Simulation::poses() const {
    Poses poses = bodies_->poses();
    // A body that has left the range of floats is omitted, so it keeps its last pose.
    std::erase_if(poses,
                  [](const auto& pose) { return !is_finite(pose.second.offset + column_lengths(pose.second.linear)); });
    return poses;
}

std::vector<BodyContact> Simulation::contacts() const {
    return bodies_->contacts();
}

std::size_t Simulation::awake() const {
    return bodies_->awake();
}

}  // namespace hitlab
