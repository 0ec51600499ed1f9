#include "core/dynamics/bullet_shapes.hpp"

namespace hitlab {
namespace {

class BulletBodies final : public JointedBodies {
public:
    BulletBodies(std::span<const Body> bodies, const SimulationOptions& options)
        : origin_(middle_of(bodies)), step_(static_cast<btScalar>(options.step)) {
        world_.setGravity(to_bullet(options.gravity));
        world_.setForceUpdateAllAabbs(false);
        // Without split impulses for shallow overlaps, depenetration adds velocity and a ball bounces too high.
        world_.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
        if (options.floor) add(&floor_, {Mat3(1), {origin_.x, *options.floor, origin_.z}}, BodyValues{});

        std::vector<Instance> static_instances;
        for (const Body& body : bodies) {
            if (body.moves()) {
                add_dynamic(body, options.sleeps);
            } else {
                add_static(shapes_.place(body.instance, false));
                static_instances.push_back(
                    {body.instance.collider, Affine{Mat3(1), -origin_} * body.instance.transform});
            }
        }
        static_world_ = World(static_instances);
    }

    ~BulletBodies() override {
        for (const std::unique_ptr<btTypedConstraint>& joint : joints_) world_.removeConstraint(joint.get());
        // Bullet searches all pairs for each body that it removes, which takes minutes for a large pile.
        struct DropAll : btOverlapCallback {
            bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
        } drop_all;
        broadphase_.getOverlappingPairCache()->processAllOverlappingPairs(&drop_all, &dispatcher_);
    }
    BulletBodies(const BulletBodies&) = delete;
    BulletBodies& operator=(const BulletBodies&) = delete;

    void step() override {
        world_.stepSimulation(step_, 0);
        if (static_world_.size() == 0) return;
        for (DynamicBody& dynamic : dynamic_bodies_) prevent_tunnelling(dynamic);
    }

    [[nodiscard]] Poses poses() const override {
        Poses poses;
        poses.reserve(dynamic_bodies_.size());
        for (const DynamicBody& dynamic : dynamic_bodies_)
            poses.emplace_back(dynamic.id, Affine{Mat3(1), origin_} * from_bullet(dynamic.body->getWorldTransform()) *
                                               dynamic.to_body);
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
        return std::ranges::count_if(dynamic_bodies_,
                                     [](const DynamicBody& dynamic) { return dynamic.body->isActive(); });
    }

    void join(int parent, int child, const BodyJoint& joint) override {
        btRigidBody &a = *dynamic_bodies_[parent].body, &b = *dynamic_bodies_[child].body;
        const auto frame_in = [&](const btRigidBody& body, const Mat3& axes) {
            return body.getWorldTransform().inverseTimes(to_bullet(Affine{axes, joint.pivot - origin_}));
        };
        const btTransform in_a = frame_in(a, joint.parent_axes), in_b = frame_in(b, joint.child_axes);
        if (joint.is_hinge) {
            auto hinge = std::make_unique<btHingeConstraint>(a, b, in_a, in_b, true);
            hinge->setLimit(static_cast<btScalar>(joint.lower), static_cast<btScalar>(joint.upper));
            joints_.push_back(std::move(hinge));
        } else {
            auto cone = std::make_unique<btConeTwistConstraint>(a, b, in_a, in_b);
            cone->setLimit(static_cast<btScalar>(joint.swing), static_cast<btScalar>(joint.swing),
                           static_cast<btScalar>(joint.twist));
            joints_.push_back(std::move(cone));
        }
        world_.addConstraint(joints_.back().get());
        // A chain needs more iterations than a pile. Flesh damps a limb, which would otherwise roll and swing for long.
        world_.getSolverInfo().m_numIterations = 30;
        for (btRigidBody* body : {&a, &b}) {
            body->setDamping(0.1F, 0.95F);
            body->setSleepingThresholds(0.15F, 1.5F);
        }
    }

    void ignore(int a, int b) override {
        dynamic_bodies_[a].body->setIgnoreCollisionCheck(dynamic_bodies_[b].body, true);
        dynamic_bodies_[b].body->setIgnoreCollisionCheck(dynamic_bodies_[a].body, true);
    }

    void push(int body, const Vec3& point, const Vec3& impulse) override {
        for (const DynamicBody& dynamic : dynamic_bodies_) dynamic.body->activate();
        btRigidBody& rigid = *dynamic_bodies_[body].body;
        rigid.applyImpulse(to_bullet(impulse), to_bullet(point - origin_) - rigid.getCenterOfMassPosition());
    }

private:
    struct DynamicBody {
        ObjectId id;
        btRigidBody* body;
        /// Transforms from the object's space to the body's.
        Affine to_body;
        std::vector<Sphere> inner_spheres;
        /// The centre of each inner sphere after its last sweep.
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

    /// A contact does not identify the mesh within a compound, so a compound with meshes becomes one body per part.
    void add_static(const BulletShapes::Placed& placed) {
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

    void add_dynamic(const Body& body, bool sleeps) {
        const BulletShapes::Placed placed = shapes_.place(body.instance, true);
        btRigidBody& rigid = add(placed.shape, placed.frame, body.values());
        rigid.setSleepingThresholds(static_cast<btScalar>(0.1 * std::min(1.0, std::cbrt(placed.volume))), 0.2F);
        if (!sleeps) rigid.setActivationState(DISABLE_DEACTIVATION);
        DynamicBody& dynamic = dynamic_bodies_.emplace_back(
            DynamicBody{body.id, &rigid, placed.frame.inverse() * body.instance.transform, placed.inner_spheres});
        for (const Sphere& sphere : placed.inner_spheres)
            dynamic.swept_to.push_back(placed.frame(sphere.center) - origin_);
    }

    /// Continuous collision detection against static bodies. A sphere inside each part is swept along the part's
    /// motion, and the body is moved back to the near side of any hit. It keeps its velocity, and since the sphere is
    /// smaller than the part, the next step finds a contact and bounces it. Bullet's CCD skips compounds, and loses the
    /// bounce.
    void prevent_tunnelling(DynamicBody& dynamic) const {
        constexpr double radius_scale = 0.7;
        // The clearance keeps the next sweep from starting in contact.
        constexpr double clearance = 0.01;
        // Three walls make a corner.
        constexpr int max_walls = 3;
        btTransform after = dynamic.body->getWorldTransform();
        for (std::size_t i = 0; i < dynamic.inner_spheres.size(); ++i) {
            const Sphere& sphere = dynamic.inner_spheres[i];
            const Vec3 from = dynamic.swept_to[i];
            const Vec3 aim = from_bullet(after(to_bullet(sphere.center)));
            // Over a shorter distance, the part itself touches a wall before its sphere does.
            if (distance(from, aim) < (1 - radius_scale) * sphere.radius) continue;
            // If the part already penetrates, the sphere shrinks so that it starts clear.
            const std::optional<Hit> nearest = closest_point(static_world_, from, sphere.radius, all_layers);
            const double radius = radius_scale * (nearest ? nearest->distance : sphere.radius);
            Vec3 to = aim;
            for (int wall = 0; wall <= max_walls; ++wall) {
                const std::optional<Hit> hit =
                    sphere_cast(static_world_, Ray::between(from, to), radius, {all_layers, true});
                if (!hit) break;
                const Vec3 stop = hit->point + hit->normal * (radius_scale * sphere.radius * (1 + clearance));
                to = wall < max_walls ? to + hit->normal * dot(stop - to, hit->normal) : stop;
            }
            after.getOrigin() += to_bullet(to - aim);
            dynamic.swept_to[i] = to;
        }
        if (after.getOrigin() != dynamic.body->getWorldTransform().getOrigin()) dynamic.body->proceedToTransform(after);
    }

    Vec3 origin_;
    btScalar step_;
    BulletShapes shapes_{true};
    btStaticPlaneShape floor_{{0, 1, 0}, 0};
    std::deque<btRigidBody> bodies_;
    std::vector<DynamicBody> dynamic_bodies_;
    std::vector<std::unique_ptr<btTypedConstraint>> joints_;
    /// A copy of the static bodies, for our own sweeps.
    World static_world_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    MeshAwareWorld world_{static_world_, dispatcher_, broadphase_, solver_, configuration_};
};

}  // namespace

std::unique_ptr<JointedBodies> make_jointed_bodies(std::span<const Body> bodies, const SimulationOptions& options) {
    return std::make_unique<BulletBodies>(bodies, options);
}

std::unique_ptr<EngineBodies> make_bullet_bodies(std::span<const Body> bodies, const SimulationOptions& options) {
    return make_jointed_bodies(bodies, options);
}

}  // namespace hitlab
