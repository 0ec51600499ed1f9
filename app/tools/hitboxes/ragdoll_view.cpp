#include "app/tools/hitboxes/ragdoll_view.hpp"

#include "app/tools/fit/part_editor.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/view/paint/ragdoll_overlay.hpp"

namespace hitlab {

void RagdollView::follow(const FitSubject& subject, const std::shared_ptr<const Physique>& physique) {
    const ColliderPtr hitboxes = subject.has_parts() ? subject.collider : nullptr;
    if (physique == physique_ && hitboxes == hitboxes_) return;
    physique_ = physique;
    hitboxes_ = hitboxes;
    ragdoll_.reset();
}

const Result<Ragdoll>& RagdollView::ragdoll() {
    if (!ragdoll_) ragdoll_ = physique_ && hitboxes_ ? Ragdoll::of(*physique_, *hitboxes_) : fail("it has no hitboxes");
    return *ragdoll_;
}

bool RagdollView::drop(Context& context, const FitSubject& subject) {
    if (!ragdoll()) {
        context.notices.tell(Notice::Level::error, "No ragdoll: " + ragdoll().error().message);
        return false;
    }
    context.notices.warn(ragdoll()->warnings);
    animator_.set_playing(false);
    context.viewpoint.tint = Viewpoint::Tint::none;
    player_.start(context.document, subject.id, *ragdoll());
    return true;
}

void RagdollView::make_room(Context& context, const FitSubject& subject) const {
    const Aabb standing = physique_->bounds().transformed(subject.to_world);
    const Vec3 feet(standing.center().x, standing.min.y, standing.center().z);
    Camera wider = context.viewpoint.camera;
    wider.frame(Aabb::around(feet + upward * standing.size().y / 4.0, Vec3(0.45 * standing.size().y)),
                context.viewpoint.aspect);
    if (wider.focus_distance() > context.viewpoint.camera.focus_distance()) context.viewpoint.camera = wider;
}

void RagdollView::stop(Context& context) {
    player_.reset(context.document);
    is_shooting_ = false;
}

void RagdollView::take_keys(Context& context, const FitSubject& subject) {
    if (takes_clicks(subject) && std::erase(context.keys, KeyPress{'\x1b'}) > 0) stop(context);
}

void RagdollView::input(Context& context, const FitSubject& subject) {
    if (!context.pointer.clicked) return;
    const std::vector<Hit> hits = parts_along(subject, context.pointer.ray);
    if (hits.empty() || (player_.character() != subject.id && !drop(context, subject)) || !ragdoll()) return;
    const int bone = subject.model->rig()->find_bone(subject.collider->parts()[hits[0].object].bone).value();
    player_.shoot(*ragdoll(), ragdoll()->body_of_node[bone], subject.to_world(hits[0].point),
                  normalize(context.pointer.ray.direction));
}

void RagdollView::panel(Context& context, const FitSubject& subject) {
    if (!subject.has_parts() || !physique_) return;
    ui::heading("Ragdoll");
    const bool has_fallen = player_.character() == subject.id;
    if (ui::button(has_fallen ? "Stand up" : "Let it fall",
                   has_fallen ? "Back to the clip. Esc" : "Drop it as a ragdoll from this frame, on Bullet.",
                   ui::Emphasis::plain, -1.0F / 3)) {
        if (has_fallen) stop(context);
        if (!has_fallen && drop(context, subject)) make_room(context, subject);
    }
    ImGui::SameLine();
    if (ui::button("Shoot", "Click a hitbox to knock it down, also while a clip plays.",
                   takes_clicks(subject) ? ui::Emphasis::chosen : ui::Emphasis::plain, -1.0F / 3)) {
        if (takes_clicks(subject)) {
            stop(context);
        } else {
            is_shooting_ = true;
        }
    }
    ImGui::SameLine();
    if (ui::button("Joints", "Show the limits: a fan for each hinge, and a cone for each other joint.",
                   shows_joints_ ? ui::Emphasis::chosen : ui::Emphasis::plain, -1.0F / 3))
        shows_joints_ = !shows_joints_;
    if ((!shows_joints_ && !has_fallen) || (!ragdoll_ && ImGui::IsAnyMouseDown())) return;
    if (!ragdoll()) return ui::note("No ragdoll: " + ragdoll().error().message, palette::warning);
    const std::vector<Ragdoll::Body>& bodies = ragdoll()->bodies;
    const auto hinges = static_cast<std::size_t>(
        std::ranges::count_if(bodies, [](const Ragdoll::Body& body) { return body.joint.is_hinge; }));
    ui::figure("Mass", fmt::format("{:.1f} kg in {} bodies", ragdoll()->mass(), bodies.size()),
               "By volume, at the density of water. Export… takes another mass.");
    ui::figure("Joints", counted(hinges, "hinge") + ", " + counted(bodies.size() - 1 - hinges, "cone"),
               "Their limits cover the ticked clips, and what a body can do.");
    if (player_.character() == subject.id)
        ui::figure(player_.is_moving() ? "Falling for" : "At rest after",
                   fmt::format("{:.1f} s", player_.fall()->time()));
}

void RagdollView::draw(const Context& context, Sketch& sketch, const FitSubject& subject) {
    if (!shows_joints_ || !subject.has_parts() || (!ragdoll_ && ImGui::IsAnyMouseDown()) || !ragdoll()) return;
    const Rig& rig = *subject.model->rig();
    const std::vector<Affine> nodes = nodes_of(rig, context.stage().figure(subject.id));
    const auto motion_of = [&](int body) {
        const int node = ragdoll()->bodies[body].node;
        return subject.to_world * nodes[node] * rig.rest()[node].inverse();
    };
    const double size = 0.045 * physique_->bounds().diagonal() * max_component(subject.scale());
    for (int i = 1; i < std::ssize(ragdoll()->bodies); ++i) {
        const Ragdoll::Body& body = ragdoll()->bodies[i];
        draw_joint_limits(sketch, body.joint.moved(motion_of(body.parent), motion_of(i)), size);
    }
    sketch.flush("Joints");
}

}  // namespace hitlab
