#ifdef HITLAB_HAS_JOLT
#include "core/dynamics/jolt_shapes.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace hitlab {
namespace {

/// Adds the bodies in one batch, which gives a good broad-phase tree.
void add_to_jolt(JPH::PhysicsSystem& system, std::vector<JPH::BodyID> ids) {
    if (ids.empty()) return;
    JPH::BodyInterface& bodies = system.GetBodyInterfaceNoLock();
    const auto count = static_cast<int>(ids.size());
    bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count), JPH::EActivation::Activate);
}

class JoltQueries final : public EngineQueries {
public:
    explicit JoltQueries(std::span<const Instance> instances) : world_(instances.size() + 1, 16) {
        std::vector<JPH::BodyID> ids;
        for (std::size_t id = 0; id < instances.size(); ++id) {
            auto settings = instances[id].collider ? world_.settings_for(instances[id], false, Vec3(0)) : std::nullopt;
            if (!settings) continue;
            settings->mUserData = id;
            ids.push_back(world_.system().GetBodyInterfaceNoLock().CreateBody(*settings)->GetID());
        }
        add_to_jolt(world_.system(), std::move(ids));
    }

    [[nodiscard]] std::optional<Hit> shape_cast(const Ray& ray, const QueryShape& shape) const override {
        const auto radius = static_cast<float>(shape.radius);
        if (!shape.is_round()) return first_touch(ray, JPH::BoxShape(to_jolt(shape.half), 0), shape.axes);
        if (shape.half.y == 0) return first_touch(ray, JPH::SphereShape(radius), shape.axes);
        return first_touch(ray, JPH::CapsuleShape(static_cast<float>(shape.half.y), radius), shape.axes);
    }

    [[nodiscard]] std::size_t count_all(const Ray& ray) const override {
        JPH::AllHitCollisionCollector<JPH::CastRayCollector> all;
        cast_ray(ray, all);
        return all.mHits.size();
    }

private:
    [[nodiscard]] const JPH::Body& body(const JPH::BodyID& id) const {
        return *world_.system().GetBodyLockInterfaceNoLock().TryGetBody(id);
    }

    void cast_ray(const Ray& ray, JPH::CastRayCollector& collector) const {
        JPH::RayCastSettings settings;
        settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
        settings.mTreatConvexAsSolid = false;
        world_.system().GetNarrowPhaseQueryNoLock().CastRay(
            JPH::RRayCast(JPH::RVec3(to_jolt(ray.origin)), to_jolt(ray.direction * ray.max_distance)), settings,
            collector);
    }

    [[nodiscard]] std::optional<Hit> first_hit(const Ray& ray) const override {
        JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> closest;
        cast_ray(ray, closest);
        if (!closest.HadHit()) return std::nullopt;
        const JPH::Body& struck = body(closest.mHit.mBodyID);
        const double distance = closest.mHit.mFraction * ray.max_distance;
        const Vec3 normal = from_jolt(
            struck.GetWorldSpaceSurfaceNormal(closest.mHit.mSubShapeID2, JPH::RVec3(to_jolt(ray.at(distance)))));
        return Hit{distance, ray.at(distance), faceforward(normal, ray.direction, normal),
                   static_cast<ObjectId>(struck.GetUserData())};
    }

    [[nodiscard]] std::optional<Hit> first_touch(const Ray& ray, const JPH::Shape& shape, const Mat3& axes) const {
        shape.SetEmbedded();
        const JPH::RVec3 start(to_jolt(ray.origin));
        const JPH::RShapeCast cast(&shape, JPH::Vec3::sReplicate(1),
                                   JPH::RMat44::sRotationTranslation(to_jolt(quat_cast(axes)), start),
                                   to_jolt(ray.direction * ray.max_distance));
        JPH::ShapeCastSettings settings;
        settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
        world_.system().GetNarrowPhaseQueryNoLock().CastShape(cast, settings, start, closest);
        if (!closest.HadHit()) return std::nullopt;
        const JPH::ShapeCastResult& hit = closest.mHit;
        return Hit{hit.mFraction * ray.max_distance, ray.origin + from_jolt(hit.mContactPointOn2),
                   normalize_or(-from_jolt(hit.mPenetrationAxis), -ray.direction),
                   static_cast<ObjectId>(body(hit.mBodyID2).GetUserData())};
    }

    JoltWorld world_;
};

/// Collects contacts, which Jolt reports only through callbacks.
class JoltContacts final : public JPH::ContactListener {
public:
    std::vector<BodyContact> found;

    void OnContactAdded(const JPH::Body& /*a*/, const JPH::Body& /*b*/, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& /*settings*/) override {
        for (JPH::uint i = 0; i < manifold.mRelativeContactPointsOn1.size(); ++i)
            found.push_back({from_jolt(JPH::Vec3(manifold.GetWorldSpaceContactPointOn1(i))),
                             from_jolt(manifold.mWorldSpaceNormal)});
    }
    void OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override {
        OnContactAdded(a, b, manifold, settings);
    }
};

class JoltBodies final : public EngineBodies {
public:
    JoltBodies(std::span<const Body> bodies, const SimulationOptions& options)
        : origin_(middle_of(bodies)),
          step_(static_cast<float>(options.step)),
          world_(bodies.size() + 1, pairs_a_body * (bodies.size() + 1)),
          memory_(working_bytes) {
        JPH::PhysicsSystem& system = world_.system();
        system.SetGravity(to_jolt(options.gravity));
        system.SetContactListener(&contacts_);
        // The two bodies' friction and restitution multiply: see BodyValues.
        system.SetCombineFriction([](const JPH::Body& a, const JPH::SubShapeID&, const JPH::Body& b,
                                     const JPH::SubShapeID&) { return a.GetFriction() * b.GetFriction(); });
        system.SetCombineRestitution([](const JPH::Body& a, const JPH::SubShapeID&, const JPH::Body& b,
                                        const JPH::SubShapeID&) { return a.GetRestitution() * b.GetRestitution(); });
        std::vector<JPH::BodyID> ids;
        if (options.floor) {
            const JPH::BodyCreationSettings floor(new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0)),
                                                  JPH::RVec3(to_jolt({0, *options.floor - origin_.y, 0})),
                                                  JPH::Quat::sIdentity(), JPH::EMotionType::Static,
                                                  JoltWorld::fixed_layer);
            ids.push_back(create(floor, BodyValues{}).GetID());
        }
        double smallest = infinity;
        for (const Body& body : bodies) {
            const bool moves = body.moves();
            std::optional<JPH::BodyCreationSettings> settings = world_.settings_for(body.instance, moves, origin_);
            if (!settings) continue;
            settings->mAllowSleeping = options.sleeps;
            const JPH::Body& made = create(*settings, moves ? body.values() : BodyValues{});
            ids.push_back(made.GetID());
            if (!moves) continue;
            movers_.push_back({body.id, &made, BakedInstance(body.instance, true).baked});
            smallest = std::min<double>(smallest, made.GetShape()->GetLocalBounds().GetSize().Length());
        }
        // Jolt's default penetration slop of 2 cm suits only bodies of a metre or more.
        JPH::PhysicsSettings tuning = system.GetPhysicsSettings();
        tuning.mPenetrationSlop *= static_cast<float>(std::min(1.0, smallest));
        tuning.mSpeculativeContactDistance *= static_cast<float>(std::min(1.0, smallest));
        system.SetPhysicsSettings(tuning);
        add_to_jolt(system, std::move(ids));
    }

    void step() override {
        contacts_.found.clear();
        world_.system().Update(step_, 1, &memory_, &jobs_);
    }

    [[nodiscard]] Poses poses() const override {
        Poses poses;
        for (const Mover& mover : movers_) {
            const JPH::Quat q = mover.body->GetRotation();
            const Mat3 turn = mat3_cast(normalize(Quat(q.GetW(), q.GetX(), q.GetY(), q.GetZ())));
            poses.emplace_back(mover.id,
                               Affine{turn * mover.baked, origin_ + from_jolt(JPH::Vec3(mover.body->GetPosition()))});
        }
        return poses;
    }

    [[nodiscard]] std::vector<BodyContact> contacts() const override {
        std::vector<BodyContact> contacts = contacts_.found;
        for (BodyContact& contact : contacts) contact.point += origin_;
        return contacts;
    }

    [[nodiscard]] std::size_t awake() const override {
        return world_.system().GetNumActiveBodies(JPH::EBodyType::RigidBody);
    }

private:
    /// Each pair of touching parts counts, and Jolt drops the pairs that it has no room for.
    static constexpr std::size_t pairs_a_body = 64;
    /// A step that needs more temporary memory takes it from the heap.
    static constexpr JPH::uint working_bytes = 16 << 20;

    struct Mover {
        ObjectId id;
        const JPH::Body* body;
        Mat3 baked;
    };

    const JPH::Body& create(JPH::BodyCreationSettings settings, const BodyValues& ours) {
        settings.mFriction = static_cast<float>(ours.friction);
        settings.mRestitution = static_cast<float>(ours.restitution);
        settings.mLinearDamping = 0;
        settings.mAngularDamping = angular_damping;
        settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = static_cast<float>(ours.mass);
        return *world_.system().GetBodyInterfaceNoLock().CreateBody(settings);
    }

    Vec3 origin_;
    float step_;
    JoltContacts contacts_;
    /// The world initializes Jolt, so it comes before the members that use Jolt's allocator.
    JoltWorld world_;
    JPH::TempAllocatorImplWithMallocFallback memory_;
    /// Jolt runs on one thread, as Bullet does, so that their costs are comparable.
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    std::vector<Mover> movers_;
};

}  // namespace

std::unique_ptr<EngineQueries> make_jolt_queries(std::span<const Instance> instances) {
    return std::make_unique<JoltQueries>(instances);
}

std::unique_ptr<EngineBodies> make_jolt_bodies(std::span<const Body> bodies, const SimulationOptions& options) {
    return std::make_unique<JoltBodies>(bodies, options);
}

}  // namespace hitlab
#endif
