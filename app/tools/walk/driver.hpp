#pragma once

#include "app/tools/tool.hpp"
#include "core/walk/obstacle.hpp"
#include "core/walk/pawn.hpp"

namespace hitlab {

/// The player in the window: the keys move it, and the camera follows it.
class PlayerDriver {
public:
    enum class Sight : std::uint8_t { free, behind, eyes };

    /// Puts it at the scene's start whenever that or the player has changed, and moves it.
    void update(Context& context);
    /// After the mouse has had its turn at the camera.
    void place_camera(Context& context);
    void draw(const Context& context, Sketch& sketch) const;

    /// Null while there is none.
    [[nodiscard]] const Stance* stance() const { return pawn_ ? &pawn_->stance : nullptr; }
    /// What stopped it, or why there is none; else empty.
    [[nodiscard]] const std::string& news() const { return news_; }
    [[nodiscard]] Sight sight() const { return sight_; }
    void return_to_start() { start_.reset(); }
    void look(Context& context, Sight sight);
    /// Glides the camera there.
    void fly_to(const Context& context, const Camera& camera);

private:
    void put_at(Context& context, const CharacterController& walker, const Vec3& point);
    void move(Context& context, const CharacterController& walker);

    std::optional<Pawn> pawn_;
    /// What the pawn was made for.
    std::optional<Vec3> start_;
    PlayerCapsule player_;
    std::uint64_t revision_ = 0;
    Vec3 facing_{0, 0, -1};
    std::optional<double> moved_at_;
    std::optional<Obstacle> obstacle_;
    std::string news_;

    Sight sight_ = Sight::free;
    /// How far behind the camera wants to be.
    double away_ = 0;
    struct Flight {
        Camera from, to;
        double started_at = 0;
    };
    std::optional<Flight> flight_;
};

}  // namespace hitlab
