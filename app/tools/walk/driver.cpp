#include "app/tools/walk/driver.hpp"

#include <imgui.h>

#include "core/view/pick/chase.hpp"

namespace hitlab {

void PlayerDriver::put_at(Context& context, const CharacterController& walker, const Vec3& point) {
    const Result<Stance> stance = walker.drop_at(point, [&](ObjectId id) { return context.scene()[id].name; });
    pawn_ = stance ? std::optional(Pawn{*stance}) : std::nullopt;
    news_ = stance ? "" : stance.error().message;
    if (!news_.empty()) news_[0] = static_cast<char>(std::toupper(news_[0]));
    obstacle_.reset();
}

void PlayerDriver::update(Context& context) {
    const WalkSetup& setup = context.document.notes().walk;
    const CharacterController walker(context.stage().colliders(), setup.player);
    const bool start_changed = std::exchange(start_, setup.start) != setup.start;
    const bool player_changed = std::exchange(player_, setup.player) != setup.player;
    const bool scene_changed = std::exchange(revision_, context.document.revision()) != context.document.revision();
    if (!start_) {
        pawn_.reset();
        news_.clear();
        return;
    }
    // It stays where it is if it still can.
    if (!start_changed && pawn_ && (player_changed || scene_changed)) put_at(context, walker, pawn_->stance.feet);
    if (start_changed || (!pawn_ && (player_changed || scene_changed))) put_at(context, walker, *start_);
    if (pawn_) move(context, walker);
}

void PlayerDriver::move(Context& context, const CharacterController& walker) {
    // In the free view, the keys fly the camera while the right button is held.
    const Vec2 keys = sight_ == Sight::free && context.is_flying ? Vec2(0) : context.steering;
    const Vec3 heading = heading_for(context.camera(), keys);
    const bool jumps = context.pressed({' '});
    if (heading == Vec3(0) && !jumps && pawn_->stance.is_grounded()) return moved_at_.reset();

    // A slow frame is taken in several steps, so that a jump is as high at any rate.
    constexpr double longest_step = 1.0 / 60, longest_frame = 0.25;
    const double seconds =
        std::clamp(context.time - moved_at_.value_or(context.time - longest_step), 1e-4, longest_frame);
    moved_at_ = context.time;
    const int steps = static_cast<int>(std::ceil(seconds / longest_step));
    const Vec3 before = pawn_->stance.feet;
    for (int step = 0; step < steps; ++step)
        pawn_->advance(walker, heading * (context.pointer.shift ? 2.0 : 1.0), jumps && step == 0, seconds / steps);
    if (heading != Vec3(0)) facing_ = heading;
    context.keep_moving();

    if (pawn_->is_lost(walker)) {
        put_at(context, walker, *start_);
        if (pawn_) news_ = "It fell out of the level, and is back at its start";
    } else if (pawn_->stopped_by.empty() || !pawn_->stance.is_grounded()) {
        if (obstacle_ || jumps || distance(pawn_->stance.feet, *start_) > player_.height) news_.clear();
        obstacle_.reset();
    } else if (!obstacle_ || distance(before, pawn_->stance.feet) > 0.01 * player_.radius) {
        obstacle_ = what_stops(walker, {pawn_->stance, pawn_->stopped_by}, facing_);
        news_ = describe(*obstacle_, player_, context.scene()[obstacle_->object].name);
    }
}

void PlayerDriver::look(Context& context, Sight sight) {
    Camera& camera = context.camera();
    if (sight != Sight::free && sight != sight_) {
        // Along the ground, from a little above it.
        const Vec3 ahead = heading_for(camera, {0, 1}) - upward * (sight == Sight::behind ? 0.35 : 0.05);
        camera.target = camera.position + normalize(ahead) * player_.height;
        away_ = 2.5 * player_.height;
    }
    sight_ = sight;
    flight_.reset();
}

void PlayerDriver::fly_to(const Context& context, const Camera& camera) {
    sight_ = Sight::free;
    flight_ = {context.camera(), camera, context.time};
}

void PlayerDriver::place_camera(Context& context) {
    Camera& camera = context.camera();
    if (flight_) {
        constexpr double flight_seconds = 0.45;
        const double share = glm::smoothstep(0.0, flight_seconds, context.time - flight_->started_at);
        camera.position = mix(flight_->from.position, flight_->to.position, share);
        camera.target = mix(flight_->from.target, flight_->to.target, share);
        if (share >= 1) flight_.reset();
        context.keep_moving();
    }
    if (!pawn_ || sight_ == Sight::free) return;

    const Vec3 eyes = eyes_of(player_, pawn_->stance.feet);
    Camera wanted = camera;
    if (sight_ == Sight::eyes) {
        wanted.position = eyes;
        wanted.target = eyes - camera.axes()[2] * player_.height;
    } else {
        if (context.pointer.over && ImGui::GetIO().MouseWheel != 0)
            away_ = std::clamp(away_ * std::pow(0.85, ImGui::GetIO().MouseWheel), player_.height, 20 * player_.height);
        wanted = behind(camera, context.stage().surfaces(), eyes, away_, player_.radius / 2);
    }
    // Rounding alone must not redraw the picture for ever.
    if (distance(wanted.position, camera.position) + distance(wanted.target, camera.target) > 1e-6 * player_.height)
        camera = wanted;
}

void PlayerDriver::draw(const Context& context, Sketch& sketch) const {
    if (!pawn_) return;
    const Vec3& feet = pawn_->stance.feet;
    const Vec3 eyes = eyes_of(player_, feet);
    if (obstacle_ && context.scene().contains(obstacle_->object))
        sketch.cross_mark(obstacle_->point, palette::warning, 15);
    if (distance(sketch.view().eye(), eyes) < 2 * player_.radius) return sketch.crosshair();
    sketch.shape(player_.shape(), player_.center(feet), rgb(0xf2f4f8));
    // A visor, to show where it faces.
    const Vec3 right = cross(facing_, upward);
    sketch.shape({Vec3(0.55, 0.17, 0.3) * player_.radius, 0, {right, upward, -facing_}},
                 eyes + (facing_ * 0.68 - upward * 0.35) * player_.radius, palette::ink);
}

}  // namespace hitlab
