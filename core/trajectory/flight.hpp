#pragma once

#include "core/query/query.hpp"

// A thrown sphere, by the rules in docs/throw.md. Lengths are metres and times seconds.

namespace hitlab {

struct ThrowOptions {
    static constexpr int max_points = 1'000'000;

    Vec3 gravity{0, -9.81, 0};
    double step = 0.02;
    int points = 500;  ///< With the start.
    int stride = 1;    ///< The sphere is swept between every this many points.
    double radius = 0.05;
    double drag = 0;
    Vec3 wind{0};
    int bounces = 0;
    double restitution = 0.4;
    double friction = 0.6;
    double fuse = infinity;
    LayerMask layers = default_layers;

    /// The velocity one step later.
    [[nodiscard]] Vec3 accelerated(const Vec3& velocity) const {
        return wind + (velocity + gravity * step - wind) * std::max(0.0, 1 - drag * step);
    }
    bool operator==(const ThrowOptions&) const = default;
};

/// Names the first option that is out of range.
Result<> validate(const ThrowOptions& options);

struct Contact {
    enum class Kind : std::uint8_t {
        bounce,
        slide,  ///< Only the start of a slide on one surface is listed.
        stop,   ///< There was no bounce left.
    };

    Kind kind = Kind::stop;
    double time = 0;
    Vec3 center{0}, point{0}, normal{0};
    ObjectId object = no_object;
    Vec3 velocity_before{0}, velocity_after{0};
};

enum class Ending : std::uint8_t { contact, rest, fuse, out_of_points };

struct Flight {
    /// The centre after each step, and at each contact between two steps.
    std::vector<Vec3> points;
    std::vector<double> times;  ///< Of the points.
    std::vector<Contact> contacts;
    Ending ending = Ending::out_of_points;
    /// The start and end of each sphere cast.
    std::vector<std::pair<Vec3, Vec3>> sweeps;

    [[nodiscard]] const Vec3& end() const { return points.back(); }
    [[nodiscard]] double duration() const { return times.back(); }
    /// Its centre at a time, held to the flight's span.
    [[nodiscard]] Vec3 at(double time) const;
    /// The point that is highest against `gravity`.
    [[nodiscard]] Vec3 apex(const Vec3& gravity) const;
    /// From start to end, across `gravity`.
    [[nodiscard]] double range(const Vec3& gravity) const;
};

Result<Flight> fly(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options = {});

std::string_view name_of(Contact::Kind kind);
std::string_view name_of(Ending ending);

}  // namespace hitlab
