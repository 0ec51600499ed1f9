#include "core/dynamics/ragdoll_fall.hpp"

#include "core/dynamics/back_ends.hpp"

namespace hitlab {

RagdollFall::RagdollFall(const Ragdoll& ragdoll, const Rig& rig, const Collider& hitboxes, Start start)
    : body_of_node_(ragdoll.body_of_node),
      start_(rig.nodes_at(start.at)),
      place_(start.place),
      body_count_(ragdoll.bodies.size()) {
    std::vector<Affine> motions;
    for (const int node : ragdoll.nodes()) {
        const Affine motion = start_[node] * rig.rest()[node].inverse();
        // A bone that the clip has scaled to nothing still needs a body.
        motions.push_back(place_ * (std::isnormal(determinant(motion.linear))
                                        ? motion
                                        : Affine{Mat3(1), start_[node].offset - rig.rest()[node].offset}));
    }
    // Each body is given as it lies in the world, so its pose is how it has moved since the start.
    const std::vector<std::vector<Shape>> shapes = ragdoll.shapes(rig, hitboxes, motions);
    std::vector<Body> bodies;
    for (ObjectId i = 0; i < shapes.size(); ++i)
        bodies.push_back(
            {i, {make_collider(shapes[i])}, {BodyType::moving, ragdoll.bodies[i].mass.mass, {}, {0.8, 0}}});
    for (Body& body : start.scenery) bodies.emplace_back(std::move(body)).settings.type = BodyType::fixed;
    double floor = 0;
    for (const Body& body : bodies)
        floor = std::min(floor, body.instance.collider->bounds().transformed(body.instance.transform).min.y);
    bodies_ = make_jointed_bodies(bodies, {.step = step_seconds, .floor = floor});

    for (int b = 1; b < std::ssize(shapes); ++b) {
        const int parent = ragdoll.bodies[b].parent;
        bodies_->join(parent, b, ragdoll.bodies[b].joint.moved(motions[parent], motions[b]).relaxed());
        for (int a = 0; a < b; ++a) {
            if (std::ranges::count(ragdoll.ignored_pairs, std::pair(a, b)) > 0 || gap_between(shapes[a], shapes[b]) < 0)
                bodies_->ignore(a, b);
        }
    }
}

RagdollFall::~RagdollFall() = default;

void RagdollFall::step() {
    bodies_->step();
    ++steps_;
}

void RagdollFall::push(int body, const Vec3& point, const Vec3& impulse) {
    assert(body >= 0 && static_cast<std::size_t>(body) < body_count_);
    bodies_->push(body, point, impulse);
}

bool RagdollFall::is_at_rest() const {
    return bodies_->awake() == 0;
}

std::vector<Affine> RagdollFall::nodes() const {
    std::vector<Affine> motions(body_count_);
    for (const auto& [body, pose] : bodies_->poses()) {
        const Affine motion = place_.inverse() * pose * place_;
        if (is_finite(motion.offset + column_lengths(motion.linear))) motions[body] = motion;
    }
    std::vector<Affine> posed = start_;
    for (std::size_t node = 0; node < posed.size(); ++node) posed[node] = motions[body_of_node_[node]] * posed[node];
    return posed;
}

}  // namespace hitlab
