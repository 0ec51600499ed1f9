#include "app/document/animator.hpp"

#include "core/scene/figure.hpp"

namespace hitlab {

void Animator::find_lead() {
    const Scene& scene = document_.scene();
    const auto can_lead = [&](ObjectId id) { return scene.is_shown(id) && id != no_object && rig_of(scene[id]); };
    const std::pair now(document_.generation(), document_.object_changes());
    if (now.first != searched_.first) {
        lead_ = no_object;
        playing_ = false;
    }
    const bool has_changed = std::exchange(searched_, now) != now;
    if (can_lead(document_.active())) lead_ = document_.active();
    if (can_lead(lead_) || !has_changed) return;
    lead_ = no_object;
    for (ObjectId id = 0; id < scene.next_id() && lead_ == no_object; ++id) {
        if (rig_of(scene[id]) && can_lead(id)) lead_ = id;
    }
}

void Animator::update(double elapsed) {
    // Clamp the frame time, so that the clip does not jump after a stall or an idle period.
    constexpr double max_frame_seconds = 0.25;
    find_lead();
    playing_ = playing_ && document_.stage().has_figures();
    if (playing_) document_.show_time(document_.stage().time() + std::min(elapsed, max_frame_seconds) * speed);
}

ClipTime Animator::at() const {
    const Figure* figure = document_.stage().figure(lead_);
    return figure ? figure->at : ClipTime{};
}

void Animator::set_playing(bool playing) {
    find_lead();
    if (playing && !document_.stage().has_figures()) choose_clip(0);
    playing_ = playing && document_.stage().has_figures();
}

void Animator::go_to(const ClipTime& to) {
    find_lead();
    playing_ = false;
    if (lead_ == no_object) return;
    const RigPtr rig = document_.scene()[lead_].model->rig();
    if (to.clip >= std::ssize(rig->clip_names())) return;
    if (to.clip != at().clip) {
        const std::string name = to.clip < 0 ? "" : rig->clip_names()[to.clip];
        const std::vector<ObjectId> ids = document_.is_selected(lead_) ? document_.selection() : std::vector{lead_};
        document_.edit_each("Choose a clip", ids, [&](Object& object) {
            if (rig_of(object) && (name.empty() || rig_of(object)->find_clip(name))) object.animation.clip = name;
        });
    }
    const double start = document_.scene()[lead_].animation.start;
    const double seconds = std::clamp(to.seconds, 0.0, rig->seconds_of(to.clip));
    // Rounding must not push the time past either end of the clip, where it would wrap around.
    double time = seconds - start;
    while (start + time < 0) time = std::nextafter(time, infinity);
    while (start + time > rig->seconds_of(to.clip) && seconds > 0) time = std::nextafter(time, -infinity);
    document_.show_time(time);
}

void Animator::choose_clip(int clip) {
    const bool was_playing = playing_;
    go_to({clip, 0});
    playing_ = was_playing && document_.stage().has_figures();
}

void Animator::step(int frames) {
    const ClipTime from = at();
    if (from.clip < 0) return;
    const double length = rig_of(document_.scene()[lead_])->seconds_of(from.clip);
    // The clip's end counts as a frame, also if it falls between two.
    const auto last = static_cast<long>(std::ceil(length * frames_per_second - 1e-3));
    const long now = from.seconds >= length - 1e-9 ? last : std::lround(from.seconds * frames_per_second);
    const long next = ((now + frames) % (last + 1) + last + 1) % (last + 1);
    go_to({from.clip, next == last ? length : static_cast<double>(next) / frames_per_second});
}

}  // namespace hitlab
