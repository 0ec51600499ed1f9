#pragma once

#include "core/query/query.hpp"

// The trajectory of a thrown sphere, by the rules in docs/throw.md. Everything is in world space, metres and seconds.

namespace hitlab {

/// How a throw bounces: by hitlab's simple rules, without spin, or as a rigid ball in Godot or in Unity.
enum class ThrowPhysics : std::uint8_t { simple, godot, unity };
inline constexpr std::array<std::string_view, 3> throw_physics_names{"simple", "godot", "unity"};

struct ThrowOptions {
    static constexpr int max_points = 1'000'000;

    Vec3 gravity{0, -9.81, 0};
    double step = 0.02;  ///< The fixed time step of the semi-implicit Euler integration.
    int points = 500;    ///< The maximum number of steps, plus one for the start.
    int stride = 1;      ///< The number of steps that one sphere cast covers.
    double radius = 0.05;
    double drag = 0;  ///< Linear drag toward the wind's velocity, per second.
    Vec3 wind{0};
    int bounces = 0;           ///< The flight ends at the first contact after this many bounces.
    double restitution = 0.4;  ///< The fraction of the speed along the normal that a bounce keeps.
    double friction = 0.6;     ///< The Coulomb friction coefficient.
    double fuse = infinity;    ///< The time at which the flight ends.
    LayerMask layers = default_layers;
    ThrowPhysics physics = ThrowPhysics::simple;
    /// A rigid ball's angular velocity at the start, in radians a second, and the share of it that a second takes.
    Vec3 spin{0};
    double spin_drag = 0;
    /// Whether Godot runs Jolt, or else Godot Physics.
    bool has_jolt = true;

    /// Returns these options with the step, gravity, damping and rules of a new project in that engine. A rigid ball
    /// bounces on until it stops by itself.
    [[nodiscard]] ThrowOptions under(ThrowPhysics engine) const;
    /// Returns the velocity one step later.
    [[nodiscard]] Vec3 accelerated(const Vec3& velocity) const {
        const double kept = std::max(0.0, 1 - drag * step);
        // Godot damps before it adds gravity.
        if (physics == ThrowPhysics::godot) return wind + (velocity - wind) * kept + gravity * step;
        return wind + (velocity + gravity * step - wind) * kept;
    }
    bool operator==(const ThrowOptions&) const = default;
};

/// Fails with a message that names the first option that is out of range.
Result<> validate(const ThrowOptions& options);

struct Contact {
    enum class Kind : std::uint8_t {
        bounce,
        slide,  ///< Only the start of a slide or a roll on one surface is listed.
        stop,   ///< There was no bounce left.
    };

    Kind kind = Kind::stop;
    double time = 0;
    Vec3 center{0}, point{0}, normal{0};  ///< The sphere's centre, the contact point and the surface's unit normal.
    ObjectId object = no_object;
    Vec3 velocity_before{0}, velocity_after{0};
};

enum class Ending : std::uint8_t { contact, rest, fuse, out_of_points };

struct Flight {
    /// The centre after each step, and at each contact between two steps.
    std::vector<Vec3> points;
    std::vector<double> times;  ///< The time of each point.
    std::vector<Contact> contacts;
    Ending ending = Ending::out_of_points;
    /// The start and end of each sphere cast.
    std::vector<std::pair<Vec3, Vec3>> sweeps;

    [[nodiscard]] const Vec3& end() const { return points.back(); }
    [[nodiscard]] double duration() const { return times.back(); }
    /// Returns the centre at a time, which is clamped to the flight's duration.
    [[nodiscard]] Vec3 at(double time) const;
    /// Returns the point that is highest against `gravity`.
    [[nodiscard]] Vec3 apex(const Vec3& gravity) const;
    /// Returns the distance from start to end, perpendicular to `gravity`.
    [[nodiscard]] double range(const Vec3& gravity) const;
};

/// Simulates a throw. The simple rules cast a sphere without back-face culling: one that starts inside a shape may
/// leave it, and has a contact at once if it moves further in. A flight that hits nothing has no contacts, and every
/// flight has at least its starting point. Fails if an option is out of range, or the start or the velocity is huge or
/// not finite.
Result<Flight> fly(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options = {});

std::string_view name_of(Contact::Kind kind);
std::string_view name_of(Ending ending);

}  // namespace hitlab
