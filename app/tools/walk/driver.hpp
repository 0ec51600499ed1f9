#pragma once

#include "app/tools/tool.hpp"
#include "core/walk/check.hpp"
#include "core/walk/route.hpp"

namespace hitlab {

/// Moves the player in the window by the keys, and makes the camera follow it.
class PlayerDriver {
public:
    enum class CameraMode : std::uint8_t { free, behind, eyes };

    /// Moves the player, and respawns it when the scene's start changes or it no longer fits where it is.
    void update(Context& context);
    /// Call this after the mouse has moved the camera.
    void place_camera(Context& context);
    void draw(const Context& context, Sketch& sketch) const;

    /// Returns null while there is no player.
    [[nodiscard]] const CharacterPose* stance() const { return motor_ ? &motor_->stance : nullptr; }
    /// Returns what blocked the player or why it could not be placed, or an empty string.
    [[nodiscard]] const std::string& status() const { return status_; }
    [[nodiscard]] CameraMode camera_mode() const { return camera_mode_; }
    void return_to_start() { start_.reset(); }
    void set_camera_mode(Context& context, CameraMode camera_mode);
    /// Animates the view to `camera`.
    void fly_to(const Context& context, const Camera& camera);
    /// Shows the player going through a witness, and then animates the view to `camera`.
    void play(const Context& context, const FaultWitness& witness, const Camera& camera);
    [[nodiscard]] bool is_playing() const { return playback_.has_value(); }

private:
    void show_playback(Context& context);
    void put_at(Context& context, const CharacterController& controller, const Vec3& point);
    void move(Context& context, const CharacterController& controller);

    std::optional<CharacterMotor> motor_;
    /// The start, capsule and scene revision that the player was placed for.
    std::optional<Vec3> start_;
    PlayerCapsule player_;
    std::uint64_t revision_ = 0;
    Vec3 facing_{0, 0, -1};
    std::optional<double> moved_at_;
    std::optional<Obstacle> obstacle_;
    std::string status_;

    CameraMode camera_mode_ = CameraMode::free;
    /// The camera as it was before it began to follow the player.
    Camera free_camera_;
    /// The desired distance of the third-person camera.
    double follow_distance_ = 0;
    struct CameraTransition {
        Camera from, to;
        double started_at = 0;
    };
    std::optional<CameraTransition> transition_;

    struct Playback {
        Way way;
        /// The length of the part that leads to the fault.
        double approach = 0;
        Camera last_view;
        double started_at = 0;
        Vec3 feet{0};
    };
    std::optional<Playback> playback_;
    bool is_crouched_ = false;
};

}  // namespace hitlab
