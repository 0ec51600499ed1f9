#include "app/tools/walk/driver.hpp"

#include <imgui.h>

#include "core/view/pick/chase.hpp"

namespace hitlab {

void PlayerDriver::put_at(Context& context, const CharacterController& controller, const Vec3& point) {
    const Result<CharacterPose> stance =
        (is_crouched_ ? controller.crouched() : controller).drop_at(point, [&](ObjectId id) {
            return context.scene()[id].name;
        });
    motor_ = stance ? std::optional(CharacterMotor{*stance}) : std::nullopt;
    status_ = stance ? "" : stance.error().message;
    if (!status_.empty()) status_[0] = static_cast<char>(std::toupper(status_[0]));
    obstacle_.reset();
}

void PlayerDriver::update(Context& context) {
    const WalkSetup& setup = context.document.notes().walk;
    const CharacterController controller(context.stage().colliders(), setup.player);
    const bool start_changed = std::exchange(start_, setup.start) != setup.start;
    const bool player_changed = std::exchange(player_, setup.player) != setup.player;
    const bool scene_changed = std::exchange(revision_, context.document.revision()) != context.document.revision();
    if (!start_) {
        motor_.reset();
        status_.clear();
        return;
    }
    // After an edit, the player keeps its position if it still fits there.
    if (!start_changed && motor_ && (player_changed || scene_changed)) put_at(context, controller, motor_->stance.feet);
    if (start_changed || (!motor_ && (player_changed || scene_changed))) put_at(context, controller, *start_);
    if (!motor_) return;
    // The player stands up only where it has room.
    const bool toggles = context.pressed({'c'}) && player_.crouch > 0;
    if (toggles) is_crouched_ = !is_crouched_ || !controller.fits(motor_->stance.feet);
    move(context, is_crouched_ ? controller.crouched() : controller);
}

void PlayerDriver::move(Context& context, const CharacterController& controller) {
    assert(motor_ && start_);
    // In the free view, the keys fly the camera while the right button is held.
    const Vec2 keys = camera_mode_ == CameraMode::free && context.is_flying ? Vec2(0) : context.steering;
    const Vec3 heading = heading_for(context.camera(), keys);
    const bool jumps = context.pressed({' '});
    if (jumps && player_.jump == 0) {
        status_ = "This player does not jump. Give it a Jump under Player";
        return;
    }
    if (heading == Vec3(0) && !jumps && motor_->stance.is_grounded()) return moved_at_.reset();

    playback_.reset();
    // A slow frame is split into substeps, so that the jump height does not depend on the frame rate.
    constexpr double max_step = 1.0 / 60, max_frame = 0.25;
    const double seconds = std::clamp(context.time - moved_at_.value_or(context.time - max_step), 1e-4, max_frame);
    moved_at_ = context.time;
    const int steps = static_cast<int>(std::ceil(seconds / max_step));
    const Vec3 before = motor_->stance.feet;
    for (int step = 0; step < steps; ++step)
        motor_->advance(controller, heading * (context.pointer.shift ? 2.0 : 1.0), jumps && step == 0, seconds / steps);
    if (heading != Vec3(0)) facing_ = heading;
    context.keep_moving();

    if (motor_->has_fallen_out(controller)) {
        put_at(context, controller, *start_);
        if (motor_) status_ = "The player fell out of the level, and is back at the start";
    } else if (motor_->blocking_contacts.empty() || !motor_->stance.is_grounded()) {
        if (obstacle_ || jumps || distance(motor_->stance.feet, *start_) > player_.height) status_.clear();
        obstacle_.reset();
    } else if (!obstacle_ || distance(before, motor_->stance.feet) > 0.01 * player_.radius) {
        obstacle_ = find_obstacle(controller, {motor_->stance, motor_->blocking_contacts}, facing_);
        status_ = describe(*obstacle_, player_, context.scene()[obstacle_->object].name);
    }
}

void PlayerDriver::set_camera_mode(Context& context, CameraMode camera_mode) {
    Camera& camera = context.camera();
    if (camera_mode_ == CameraMode::free) free_camera_ = camera;
    if (camera_mode == CameraMode::free) camera = free_camera_;
    if (camera_mode != CameraMode::free && camera_mode != camera_mode_) {
        camera.is_orthographic = false;
        // The camera starts out looking ahead and slightly down.
        const Vec3 ahead = heading_for(camera, {0, 1}) - upward * (camera_mode == CameraMode::behind ? 0.35 : 0.05);
        camera.target = camera.position + normalize(ahead) * player_.height;
        follow_distance_ = 2.5 * player_.height;
    }
    camera_mode_ = camera_mode;
    transition_.reset();
}

void PlayerDriver::fly_to(const Context& context, const Camera& camera) {
    camera_mode_ = CameraMode::free;
    transition_ = {context.camera(), camera, context.time};
    playback_.reset();
}

void PlayerDriver::play(const Context& context, const FaultWitness& witness, const Camera& camera) {
    camera_mode_ = CameraMode::free;
    transition_.reset();
    playback_ = {witness.way, witness.way.length(), camera, context.time, witness.way.path[0]};
    playback_->way.append(witness.move);
}

/// The camera follows the player until it nears the fault. A long way is run faster, but not its end.
void PlayerDriver::show_playback(Context& context) {
    assert(playback_);
    constexpr double max_seconds = 6, pause = 1.2;
    Playback& playback = *playback_;
    const double far = std::max(playback.approach - 2 * player_.height, 0.0);
    const double hurry = std::min(far / player_.speed, max_seconds), time = context.time - playback.started_at;
    const double slowly = player_.speed / 2;
    const double along = time < hurry ? far * time / hurry : far + (time - hurry) * slowly;
    const Vec3 before = std::exchange(playback.feet, playback.way.point_at(along));
    facing_ = normalize_or(horizontal_part(playback.feet - before), facing_);
    context.keep_moving();
    Camera& camera = context.camera();
    if (time < hurry) {
        const Vec3 eyes = eyes_of(player_, playback.feet);
        const Vec3 trailing = eyes_of(player_, playback.way.point_at(std::max(along - 2 * player_.height, 0.0))) -
                              facing_ * player_.radius;
        camera = behind({trailing + upward * player_.height, eyes, camera.field_of_view}, context.stage().surfaces(),
                        eyes, 3 * player_.height, player_.radius / 2);
    } else if (!transition_ && camera != playback.last_view) {
        transition_ = {camera, playback.last_view, context.time};
    }
    if (along > playback.way.length() + pause * slowly) playback_.reset();
}

void PlayerDriver::place_camera(Context& context) {
    Camera& camera = context.camera();
    if (playback_) show_playback(context);
    if (transition_) {
        constexpr double transition_seconds = 0.45;
        const double share = glm::smoothstep(0.0, transition_seconds, context.time - transition_->started_at);
        camera.position = mix(transition_->from.position, transition_->to.position, share);
        camera.target = mix(transition_->from.target, transition_->to.target, share);
        camera.is_orthographic = false;
        if (share >= 1) transition_.reset();
        context.keep_moving();
    }
    if (!motor_ || camera_mode_ == CameraMode::free) return;

    const Vec3 eyes = eyes_of(is_crouched_ ? player_.crouched() : player_, motor_->stance.feet);
    camera.is_orthographic = false;
    Camera wanted = camera;
    if (camera_mode_ == CameraMode::eyes) {
        wanted.position = eyes;
        wanted.target = eyes - camera.axes()[2] * player_.height;
    } else {
        if (context.pointer.over && ImGui::GetIO().MouseWheel != 0)
            follow_distance_ = std::clamp(follow_distance_ * std::pow(0.85, ImGui::GetIO().MouseWheel), player_.height,
                                          20 * player_.height);
        wanted = behind(camera, context.stage().surfaces(), eyes, follow_distance_, player_.radius / 2);
    }
    // Ignore changes that are only rounding, which would redraw the window forever.
    if (distance(wanted.position, camera.position) + distance(wanted.target, camera.target) > 1e-6 * player_.height)
        camera = wanted;
}

void PlayerDriver::draw(const Context& context, Sketch& sketch) const {
    if (!motor_) return;
    const Vec3& feet = playback_ ? playback_->feet : motor_->stance.feet;
    const bool is_low =
        playback_
            ? !CharacterController(context.stage().colliders(), player_).fits(feet + upward * (player_.radius / 8))
            : is_crouched_;
    const PlayerCapsule body = is_low ? player_.crouched() : player_;
    const Vec3 eyes = eyes_of(body, feet);
    if (obstacle_ && context.scene().contains(obstacle_->object))
        sketch.cross_mark(obstacle_->point, palette::warning, 15);
    if (distance(sketch.view().eye(), eyes) < 2 * player_.radius) return sketch.crosshair();
    sketch.shape(body.shape(), body.center(feet), rgb(0xf2f4f8));
    // A visor shows which way the player faces.
    const Vec3 right = cross(facing_, upward);
    sketch.shape({Vec3(0.55, 0.17, 0.3) * player_.radius, 0, {right, upward, -facing_}},
                 eyes + (facing_ * 0.68 - upward * 0.35) * player_.radius, palette::ink);
}

}  // namespace hitlab
