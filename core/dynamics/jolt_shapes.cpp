#ifdef HITLAB_HAS_JOLT
#include "core/dynamics/jolt_shapes.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>

namespace hitlab {
namespace {

void ignore_trace(const char* /*format*/, ...) {}

/// Initializes Jolt, unless a host program that uses Jolt has already done so.
void start_jolt() {
    static std::once_flag once;
    std::call_once(once, [] {
        if (JPH::Factory::sInstance) return;
        JPH::RegisterDefaultAllocator();
        // Jolt's default trace handler asserts.
        JPH::Trace = ignore_trace;
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    });
}

struct JoltPart {
    JPH::ShapeSettings::ShapeResult shape;
    Transform pose;
};

/// Returns a pose whose Y axis runs from `a` to `b`.
Transform pose_between(const Vec3& a, const Vec3& b) {
    const Mat3 basis = basis_around(normalize_or(b - a, {0, 1, 0}));
    return {(a + b) / 2.0, quat_cast(Mat3(basis[1], basis[2], basis[0]))};
}

JoltPart convert_for_jolt(const Shape& part) {
    // Jolt's default convex radius of 5 cm and hull tolerance of 1 mm are both too large for a small model.
    const Aabb box = bounds(part);
    const auto rounding = static_cast<float>(std::min(0.05, 0.02 * box.diagonal()));
    const auto least = static_cast<float>(0.001 * box.diagonal());
    const auto half_length = [](const auto& rod) { return static_cast<float>(distance(rod.a, rod.b) / 2); };
    return match(
        part,
        [](const Sphere& sphere) {
            return JoltPart{JPH::SphereShapeSettings(static_cast<float>(sphere.radius)).Create(), {sphere.center}};
        },
        [&](const Capsule& capsule) {
            return JoltPart{
                JPH::CapsuleShapeSettings(half_length(capsule), static_cast<float>(capsule.radius)).Create(),
                pose_between(capsule.a, capsule.b)};
        },
        [&](const Cylinder& cylinder) {
            const auto radius = static_cast<float>(cylinder.radius);
            const float half = half_length(cylinder);
            return JoltPart{JPH::CylinderShapeSettings(half, radius, std::min({rounding, half, radius})).Create(),
                            pose_between(cylinder.a, cylinder.b)};
        },
        [&](const Box& solid) {
            const JPH::Vec3 half = to_jolt(max(solid.half, Vec3(least)));
            return JoltPart{JPH::BoxShapeSettings(half, std::min(rounding, half.ReduceMin())).Create(),
                            {solid.center, solid.rotation()}};
        },
        [&](const Hull& hull) {
            JPH::ConvexHullShapeSettings settings;
            for (const Vec3& vertex : hull.mesh().vertices) settings.mPoints.push_back(to_jolt(vertex - box.center()));
            settings.mMaxConvexRadius = rounding;
            settings.mHullTolerance = std::min(settings.mHullTolerance, least);
            return JoltPart{settings.Create(), {box.center()}};
        },
        [&](const MeshShape& surface) {
            JPH::TriangleList triangles;
            for (std::size_t i = 0; i < surface.mesh().triangles.size(); ++i) {
                const Corners t = surface.mesh().corners(i);
                triangles.emplace_back(to_jolt(t[0] - box.center()), to_jolt(t[1] - box.center()),
                                       to_jolt(t[2] - box.center()));
            }
            return JoltPart{JPH::MeshShapeSettings(triangles).Create(), {box.center()}};
        });
}

/// Returns null if Jolt accepts none of the parts. Jolt makes no compound of a single part.
JPH::ShapeRefC combine_for_jolt(std::span<const Shape> parts) {
    JPH::StaticCompoundShapeSettings compound;
    for (const Shape& part : parts) {
        const auto [shape, pose] = convert_for_jolt(part);
        if (shape.IsValid()) compound.AddShape(to_jolt(pose.position), to_jolt(pose.rotation), shape.Get());
    }
    const JPH::ShapeSettings::ShapeResult result = compound.Create();
    return result.IsValid() ? result.Get() : nullptr;
}

}  // namespace

bool is_jolt_usable() {
    return JPH::VerifyJoltVersionID();
}

JoltWorld::JoltWorld(std::size_t max_bodies, std::size_t max_pairs) {
    start_jolt();
    // Each layer has its own broad-phase tree. Static bodies do not collide with each other.
    constexpr unsigned layers = 2;
    auto trees = std::make_unique<JPH::BroadPhaseLayerInterfaceTable>(layers, layers);
    auto pairs = std::make_unique<JPH::ObjectLayerPairFilterTable>(layers);
    for (const JPH::ObjectLayer layer : {fixed_layer, moving_layer}) {
        trees->MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer)));
        pairs->EnableCollision(layer, moving_layer);
    }
    pairs_with_trees_ = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(*trees, layers, *pairs, layers);
    trees_ = std::move(trees);
    pairs_ = std::move(pairs);
    system_ = std::make_unique<JPH::PhysicsSystem>();
    const auto room = static_cast<unsigned>(max_pairs);
    system_->Init(static_cast<unsigned>(max_bodies), 0, room, room, *trees_, *pairs_with_trees_, *pairs_);
}

std::optional<JPH::BodyCreationSettings> JoltWorld::settings_for(const Instance& instance, bool moves,
                                                                 const Vec3& origin) {
    const BakedInstance baked(instance, moves);
    const auto [found, is_new] = known_.try_emplace(baked.key);
    if (is_new) found->second = combine_for_jolt(baked.parts());
    if (!found->second) return std::nullopt;
    return JPH::BodyCreationSettings(
        found->second, JPH::RVec3(to_jolt(baked.rigid.offset - origin)), to_jolt(quat_cast(baked.rigid.linear)),
        moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, moves ? moving_layer : fixed_layer);
}

}  // namespace hitlab
#endif
