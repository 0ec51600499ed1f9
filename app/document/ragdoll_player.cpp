#include "app/document/ragdoll_player.hpp"

#include "core/scene/figure.hpp"

namespace hitlab {

void RagdollPlayer::start(Document& document, ObjectId id, const Ragdoll& ragdoll) {
    reset(document);
    const Object& object = document.scene()[id];
    std::vector<Body> scenery = bodies_of(document.scene());
    std::erase_if(scenery, [&](const Body& body) {
        return !document.stage().is_shown(body.id) || body.id == id || document.stage().figure(body.id);
    });
    fall_ = std::make_unique<RagdollFall>(ragdoll, *rig_of(object), *object.collider.shape,
                                          RagdollFall::Start{clip_time(object, document.stage().time()),
                                                             document.stage().world_transform(id), std::move(scenery)});
    id_ = id;
    started_at_ = {document.generation(), document.object_changes()};
    accumulator_ = 0;
    document.show_skeleton(id, fall_->nodes());
}

void RagdollPlayer::shoot(const Ragdoll& ragdoll, int body, const Vec3& point, const Vec3& direction) {
    assert(fall_);
    // As in a film: enough to throw the whole body off its feet, but not to tear a hand away.
    constexpr double whole_speed = 1.5, part_speed = 12;
    fall_->push(body, point,
                direction * std::min(whole_speed * ragdoll.mass(), part_speed * ragdoll.bodies[body].mass.mass));
}

void RagdollPlayer::update(Document& document, double elapsed) {
    if (!fall_) return;
    const Figure* figure = started_at_.first == document.generation() ? document.stage().figure(id_) : nullptr;
    if (!figure || figure->nodes.empty() || started_at_.second != document.object_changes()) return reset(document);
    if (fall_->is_at_rest()) return;
    for (accumulator_ = std::min(accumulator_ + elapsed, 0.1); accumulator_ > 0;
         accumulator_ -= RagdollFall::step_seconds)
        fall_->step();
    document.show_skeleton(id_, fall_->nodes());
}

void RagdollPlayer::reset(Document& document) {
    if (std::exchange(fall_, nullptr) && started_at_.first == document.generation()) document.show_skeleton(id_, {});
}

}  // namespace hitlab
