#include "core/dynamics/bullet_shapes.hpp"
#include "core/dynamics/bullet_world.hpp"

namespace hitlab {
namespace {

class BulletBodies final : public EngineBodies {
public:
    BulletBodies(std::span<const Body> bodies, const SimulationOptions& options)
        : origin_(middle_of(bodies)), step_(static_cast<btScalar>(options.step)) {
        world_.setGravity(to_bullet(options.gravity));
        world_.setForceUpdateAllAabbs(false);
        // Otherwise it pushes shallow overlaps apart with real speed, and a ball bounces higher than it should.
        world_.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
        if (options.floor) add(&floor_, {Mat3(1), {origin_.x, *options.floor, origin_.z}}, BodyValues{});

        std::vector<Instance> fixed;
        for (const Body& body : bodies) {
            if (body.moves()) {
                add_mover(body, options.sleeps);
            } else {
                add_fixed(shapes_.place(body.instance, false));
                fixed.push_back({body.instance.collider, Affine{Mat3(1), -origin_} * body.instance.transform});
            }
        }
        fixed_ = World(fixed);
    }

    ~BulletBodies() override {
        // Bullet searches all pairs for each body that it drops, which takes minutes for a large pile.
        struct DropAll : btOverlapCallback {
            bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
        } drop_all;
        broadphase_.getOverlappingPairCache()->processAllOverlappingPairs(&drop_all, &dispatcher_);
    }
    BulletBodies(const BulletBodies&) = delete;
    BulletBodies& operator=(const BulletBodies&) = delete;

    void step() override {
        world_.stepSimulation(step_, 0);
        if (fixed_.size() == 0) return;
        for (Mover& mover : movers_) stop_at_walls(mover);
    }

    [[nodiscard]] Poses poses() const override {
        Poses poses;
        poses.reserve(movers_.size());
        for (const Mover& mover : movers_)
            poses.emplace_back(mover.id,
                               Affine{Mat3(1), origin_} * from_bullet(mover.body->getWorldTransform()) * mover.to_body);
        return poses;
    }

    [[nodiscard]] std::vector<BodyContact> contacts() const override {
        std::vector<BodyContact> contacts;
        for (int i = 0; i < dispatcher_.getNumManifolds(); ++i) {
            const btPersistentManifold& manifold = *dispatcher_.getManifoldByIndexInternal(i);
            for (int k = 0; k < manifold.getNumContacts(); ++k) {
                const btManifoldPoint& point = manifold.getContactPoint(k);
                if (point.getDistance() <= 0 || point.getAppliedImpulse() > 0)
                    contacts.push_back(
                        {from_bullet(point.getPositionWorldOnB()) + origin_, from_bullet(point.m_normalWorldOnB)});
            }
        }
        return contacts;
    }

    [[nodiscard]] std::size_t awake() const override {
        return std::ranges::count_if(movers_, [](const Mover& mover) { return mover.body->isActive(); });
    }

private:
    struct Mover {
        ObjectId id;
        btRigidBody* body;
        /// From its object's space to its body's.
        Affine to_body;
        std::vector<Sphere> cores;
        /// Where the centre of each was when it was last swept.
        std::vector<Vec3> swept_to;
    };

    btRigidBody& add(btCollisionShape* shape, const Affine& frame, const BodyValues& values) {
        const auto mass = static_cast<btScalar>(values.mass);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
        if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform = to_bullet(Affine{frame.linear, frame.offset - origin_});
        info.m_restitution = static_cast<btScalar>(values.restitution);
        info.m_friction = static_cast<btScalar>(values.friction);
        info.m_angularDamping = angular_damping;
        world_.addRigidBody(&bodies_.emplace_back(info));
        return bodies_.back();
    }

    /// A contact does not say which mesh of a compound it is on, so one with meshes becomes a body for each part.
    void add_fixed(const BulletShapes::Placed& placed) {
        auto* const compound = placed.shape->isCompound() ? static_cast<btCompoundShape*>(placed.shape) : nullptr;
        const auto parts = compound ? std::span(compound->getChildList(), compound->getNumChildShapes())
                                    : std::span<btCompoundShapeChild>();
        if (std::ranges::none_of(parts,
                                 [](const btCompoundShapeChild& part) { return part.m_childShape->isConcave(); })) {
            add(placed.shape, placed.frame, BodyValues{});
            return;
        }
        for (const btCompoundShapeChild& part : parts)
            add(part.m_childShape, placed.frame * from_bullet(part.m_transform), BodyValues{});
    }

    void add_mover(const Body& body, bool sleeps) {
        const BulletShapes::Placed placed = shapes_.place(body.instance, true);
        btRigidBody& rigid = add(placed.shape, placed.frame, body.values());
        rigid.setSleepingThresholds(static_cast<btScalar>(0.1 * std::min(1.0, std::cbrt(placed.volume))), 0.2F);
        if (!sleeps) rigid.setActivationState(DISABLE_DEACTIVATION);
        Mover& mover = movers_.emplace_back(
            Mover{body.id, &rigid, placed.frame.inverse() * body.instance.transform, placed.cores});
        for (const Sphere& core : placed.cores) mover.swept_to.push_back(placed.frame(core.center) - origin_);
    }

    /// Continuous collision with all that is fixed. A ball within each part is swept along the part's way, and
    /// the body is put back on the near side of what that hits. It keeps its speed, and as the ball is smaller than its
    /// part, the next step finds a contact there and bounces it. Bullet's own takes no compounds, and loses the bounce.
    void stop_at_walls(Mover& mover) const {
        constexpr double ball_share = 0.7;
        // So that the next sweep does not start out touching.
        constexpr double clearance = 0.01;
        // Three walls make a corner.
        constexpr int max_walls = 3;
        btTransform after = mover.body->getWorldTransform();
        for (std::size_t i = 0; i < mover.cores.size(); ++i) {
            const Sphere& core = mover.cores[i];
            const Vec3 from = mover.swept_to[i];
            const Vec3 aim = from_bullet(after(to_bullet(core.center)));
            // Over less than this, the part itself meets a wall before its ball does.
            if (distance(from, aim) < (1 - ball_share) * core.radius) continue;
            // It may have sunk in so far that the ball must be smaller to start clear.
            const std::optional<Hit> nearest = closest_point(fixed_, from, core.radius, all_layers);
            const double radius = ball_share * (nearest ? nearest->distance : core.radius);
            Vec3 to = aim;
            for (int wall = 0; wall <= max_walls; ++wall) {
                const std::optional<Hit> hit = sphere_cast(fixed_, Ray::between(from, to), radius, {all_layers, true});
                if (!hit) break;
                const Vec3 stop = hit->point + hit->normal * (ball_share * core.radius * (1 + clearance));
                to = wall < max_walls ? to + hit->normal * dot(stop - to, hit->normal) : stop;
            }
            after.getOrigin() += to_bullet(to - aim);
            mover.swept_to[i] = to;
        }
        if (after.getOrigin() != mover.body->getWorldTransform().getOrigin()) mover.body->proceedToTransform(after);
    }

    Vec3 origin_;
    btScalar step_;
    BulletShapes shapes_{true};
    btStaticPlaneShape floor_{{0, 1, 0}, 0};
    std::deque<btRigidBody> bodies_;
    std::vector<Mover> movers_;
    /// The fixed bodies again, for our own sweeps.
    World fixed_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    MeshAwareWorld world_{fixed_, dispatcher_, broadphase_, solver_, configuration_};
};

}  // namespace

std::unique_ptr<EngineBodies> make_bullet_bodies(std::span<const Body> bodies, const SimulationOptions& options) {
    return std::make_unique<BulletBodies>(bodies, options);
}

}  // namespace hitlab
