#include "core/dynamics/simulation.hpp"

#include <btBulletDynamicsCommon.h>

#include "core/base/profiler.hpp"
#include "core/dynamics/bullet_shapes.hpp"

namespace hitlab {

bool Body::moves() const {
    if (settings.motion != Motion::automatic) return settings.motion == Motion::moving;
    const Vec3 size = instance.collider->bounds().size() * column_lengths(instance.transform.linear);
    return min_component(size) > 1e-4 * max_component(size);
}

bool Body::moves_as_hull() const {
    return moves() && std::ranges::any_of(instance.collider->parts(),
                                          [](const Shape& part) { return std::holds_alternative<MeshShape>(part); });
}

struct Simulation::State {
    struct Mover {
        ObjectId id;
        const btRigidBody* body;
        /// From its object's space to its body's.
        Affine to_body;
    };

    /// Bullet works in floats, so it works about this point.
    Vec3 origin{0};
    double step = 0;
    std::size_t steps = 0;
    BulletShapes shapes;
    btStaticPlaneShape floor{{0, 1, 0}, 0};
    std::deque<btRigidBody> bodies;
    std::vector<Mover> movers;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

    btRigidBody& add(btCollisionShape* shape, const Affine& frame, const BodySettings& settings) {
        const auto mass = static_cast<btScalar>(settings.mass);
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
        if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform = to_bullet(Affine{frame.linear, frame.offset - origin});
        info.m_restitution = static_cast<btScalar>(settings.bounciness);
        info.m_friction = static_cast<btScalar>(settings.friction);
        // Unity's default, without which a ball rolls for ever.
        info.m_angularDamping = 0.05F;
        world.addRigidBody(&bodies.emplace_back(info));
        return bodies.back();
    }
};

Simulation::Simulation(std::span<const Body> bodies, const SimulationOptions& options)
    : state_(std::make_unique<State>()) {
    const ProfileScope scope("Set up rigid bodies");
    State& state = *state_;
    state.step = options.step;
    state.world.setGravity(to_bullet(options.gravity));
    state.world.setForceUpdateAllAabbs(false);
    // Otherwise it pushes shallow overlaps apart with real speed, and a ball bounces higher than it should.
    state.world.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
    Aabb box;
    for (const Body& body : bodies) box.grow(body.instance.transform(body.instance.collider->bounds().center()));
    if (!box.empty()) state.origin = box.center();

    // Bullet multiplies the two sides' values, so these leave a moving body its own.
    const BodySettings fixed{Motion::fixed, 0, 1, 1};
    if (options.floor) state.add(&state.floor, {Mat3(1), {state.origin.x, *options.floor, state.origin.z}}, fixed);
    for (const Body& body : bodies) {
        const bool moves = body.moves();
        const BulletShapes::Placed placed = state.shapes.place(body.instance, moves);
        btRigidBody& rigid = state.add(placed.shape, placed.frame, moves ? body.settings : fixed);
        if (!moves) continue;
        rigid.setSleepingThresholds(static_cast<btScalar>(0.1 * std::min(1.0, std::cbrt(placed.volume))), 0.2F);
        if (!options.sleeps) rigid.setActivationState(DISABLE_DEACTIVATION);
        state.movers.push_back({body.id, &rigid, placed.frame.inverse() * body.instance.transform});
    }
}

Simulation::~Simulation() {
    // Bullet searches all pairs for each body that it drops, which takes minutes for a large pile.
    struct DropAll : btOverlapCallback {
        bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
    } drop_all;
    state_->broadphase.getOverlappingPairCache()->processAllOverlappingPairs(&drop_all, &state_->dispatcher);
}

void Simulation::step() {
    const ProfileScope scope("Physics step");
    state_->world.stepSimulation(static_cast<btScalar>(state_->step), 0);
    ++state_->steps;
}

double Simulation::time() const {
    return static_cast<double>(state_->steps) * state_->step;
}

Poses Simulation::poses() const {
    Poses poses;
    poses.reserve(state_->movers.size());
    for (const State::Mover& mover : state_->movers) {
        const Affine pose =
            Affine{Mat3(1), state_->origin} * from_bullet(mover.body->getWorldTransform()) * mover.to_body;
        // A body beyond the range of floats stays where it was last seen.
        if (is_finite(pose.offset + column_lengths(pose.linear))) poses.emplace_back(mover.id, pose);
    }
    return poses;
}

std::vector<BodyContact> Simulation::contacts() const {
    std::vector<BodyContact> contacts;
    for (int i = 0; i < state_->dispatcher.getNumManifolds(); ++i) {
        const btPersistentManifold& manifold = *state_->dispatcher.getManifoldByIndexInternal(i);
        for (int k = 0; k < manifold.getNumContacts(); ++k) {
            const btManifoldPoint& point = manifold.getContactPoint(k);
            if (point.getDistance() <= 0 || point.getAppliedImpulse() > 0)
                contacts.push_back(
                    {from_bullet(point.getPositionWorldOnB()) + state_->origin, from_bullet(point.m_normalWorldOnB)});
        }
    }
    return contacts;
}

std::size_t Simulation::awake() const {
    return std::ranges::count_if(state_->movers, [](const State::Mover& mover) { return mover.body->isActive(); });
}

}  // namespace hitlab
