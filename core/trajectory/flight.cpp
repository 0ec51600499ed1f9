#include "core/trajectory/flight.hpp"

#include <tuple>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/trajectory/ball.hpp"

namespace hitlab {
namespace {

/// Below this speed along the normal, the sphere slides instead of bouncing.
constexpr double bounce_speed = 0.5;
/// With more contacts than this in one step the sphere is jammed, and stays where it is until the next step.
constexpr int max_contacts_a_step = 1000;
/// It is also jammed after this many consecutive contacts that neither move it nor are listed.
constexpr int max_idle_contacts = 32;

class FlightIntegrator {
public:
    FlightIntegrator(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options)
        : world_(world),
          options_(options),
          position_(from),
          velocity_(velocity),
          bounces_left_(options.bounces),
          last_step_(std::min<double>(options.points - 1, options.fuse / options.step)) {
        flight_.ending = last_step_ == options.fuse / options.step ? Ending::fuse : Ending::out_of_points;
        flight_.points.reserve(std::min(options.points, 512));
        add_point(from, 0);
    }

    Flight run() && {
        while (clock_ < last_step_ && sweep_stretch()) {
        }
        return std::move(flight_);
    }

private:
    struct Sample {
        Vec3 position, velocity;
        double clock;
    };

    /// Returns the skin width kept from a surface after a contact, so that rounding cannot repeat the contact.
    [[nodiscard]] double skin() const { return 1e-11 + 1e-11 * options_.radius + 2e-14 * max_magnitude(position_); }

    std::optional<Hit> sweep_to(const Vec3& end) {
        flight_.sweeps.emplace_back(position_, end);
        return sphere_cast(world_, Ray::between(position_, end), std::max(options_.radius, 4 * skin()),
                           {options_.layers, true, StartInside::block});
    }

    void add_point(const Vec3& point, double clock) {
        if (!flight_.times.empty() && clock * options_.step - flight_.times.back() < 1e-6 * options_.step &&
            distance(point, flight_.points.back()) < 100 * skin())
            return;
        flight_.points.push_back(point);
        flight_.times.push_back(clock * options_.step);
    }

    /// Integrates to the end of the stride and casts the sphere there. Returns false once the flight is over.
    bool sweep_stretch() {
        const double stretch_end = std::min((std::floor(clock_ / options_.stride) + 1) * options_.stride, last_step_);
        samples_.clear();
        for (Sample next{position_, velocity_, clock_}; next.clock < stretch_end; samples_.push_back(next)) {
            const double share = std::min(1.0, stretch_end - next.clock);
            next.velocity = options_.accelerated(next.velocity);
            next.position += next.velocity * (options_.step * share);
            next.clock += share;
        }
        const Vec3 start = position_;
        const double start_clock = clock_;
        const Vec3 chord = samples_.back().position - start;
        const std::optional<Hit> hit = sweep_to(samples_.back().position);
        const double share = hit ? std::min(1.0, hit->distance / length(chord)) : 1;
        clock_ = hit ? start_clock + share * (stretch_end - start_clock) : stretch_end;
        position_ = hit ? start + chord * share : samples_.back().position;

        for (const Sample& sample : samples_) {
            velocity_ = sample.velocity;
            if (sample.clock >= clock_) {
                if (hit) return finish_step(*hit, sample.clock, start, start_clock);
            } else {
                add_point(sample.position, sample.clock);
            }
        }
        add_point(position_, clock_);
        sliding_on_.clear();
        return true;
    }

    /// Continues from a contact to the end of its step. Returns false once the flight is over.
    bool finish_step(const Hit& first, double step_end, const Vec3& start, double start_clock) {
        pressing_.clear();
        std::optional<Hit> hit = first;
        for (int count = 0, idle = 0; hit && count < max_contacts_a_step && idle < max_idle_contacts; ++count) {
            const std::size_t listed = flight_.contacts.size();
            if (!respond(*hit)) return false;
            const Vec3 rest = velocity_ * ((step_end - clock_) * options_.step);
            hit = sweep_to(position_ + rest);
            const double share = hit ? std::min(1.0, hit->distance / length(rest)) : 1;
            position_ += rest * share;
            clock_ += (step_end - clock_) * share;
            idle = share == 0 && flight_.contacts.size() == listed ? idle + 1 : 0;
        }
        clock_ = step_end;
        if (length(velocity_) < 1e-9 && distance(position_, start) < 100 * skin() && step_end - start_clock >= 1) {
            flight_.ending = Ending::rest;
            return false;
        }
        add_point(position_, clock_);
        return true;
    }

    /// Changes the velocity at a contact. Returns false if the flight ends there.
    bool respond(const Hit& hit) {
        const Vec3& normal = hit.normal;
        const double closing = -dot(velocity_, normal);
        Contact contact{
            Contact::Kind::stop, clock_ * options_.step, position_, hit.point, normal, hit.object, velocity_, Vec3(0)};
        // With a stride, the chord can meet a surface that the arc is already leaving.
        const bool only_grazes = closing <= 1e-9 * length(velocity_) && (options_.stride == 1 || bounces_left_ > 0);
        if (!only_grazes) {
            add_point(position_, clock_);
            if (bounces_left_ == 0) {
                flight_.contacts.push_back(contact);
                flight_.ending = Ending::contact;
                return false;
            }
            const bool bounces = closing >= bounce_speed;
            const double rebound = bounces ? options_.restitution * closing : 0;
            const Vec3 across = velocity_ + normal * closing;
            const double speed = length(across);
            velocity_ = normal * rebound +
                        across * (speed > 0 ? std::max(0.0, 1 - options_.friction * (closing + rebound) / speed) : 0);
            bounces_left_ -= static_cast<int>(bounces);
            if (!bounces) keep_to_crease(hit);
            contact.kind = bounces ? Contact::Kind::bounce : Contact::Kind::slide;
            contact.velocity_after = velocity_;
            if (bounces) sliding_on_.clear();
            if (bounces || starts_a_slide(hit)) flight_.contacts.push_back(contact);
        }
        // Lean away slightly, so that rounding cannot turn motion along the surface into motion into it.
        velocity_ += normal * std::max(0.0, 1e-14 * length(velocity_) - dot(velocity_, normal));
        position_ += normal * skin();
        return true;
    }

    /// Projects the velocity onto the crease between two surfaces, or it would slide off each into the other for ever.
    void keep_to_crease(const Hit& hit) {
        if (hit.distance > 100 * skin()) pressing_.clear();
        const auto blocks = [&](const Vec3& normal) { return dot(velocity_, normal) < -1e-12 * length(velocity_); };
        if (const auto other = std::ranges::find_if(pressing_, blocks); other != pressing_.end()) {
            const Vec3 crease = normalize_or(cross(*other, hit.normal), Vec3(0));
            velocity_ = crease * dot(velocity_, crease);
            if (std::ranges::any_of(
                    pressing_, [&](const Vec3& normal) { return dot(velocity_, normal) < -1e-7 * length(velocity_); }))
                velocity_ = Vec3(0);
        }
        pressing_.push_back(hit.normal);
    }

    bool starts_a_slide(const Hit& hit) {
        const auto is_same = [&](const Hit& other) {
            return other.object == hit.object && dot(other.normal, hit.normal) > 0.99;
        };
        if (std::ranges::any_of(sliding_on_, is_same)) return false;
        if (sliding_on_.size() == 4) sliding_on_.erase(sliding_on_.begin());
        sliding_on_.push_back(hit);
        return true;
    }

    const World& world_;
    const ThrowOptions& options_;
    Vec3 position_, velocity_;
    int bounces_left_;
    /// The time, counted in steps.
    double clock_ = 0;
    double last_step_;
    std::vector<Sample> samples_;
    std::vector<Vec3> pressing_;
    std::vector<Hit> sliding_on_;
    Flight flight_;
};

Vec3 up_against(const Vec3& gravity) {
    return normalize_or(-gravity, {0, 1, 0});
}

}  // namespace

ThrowOptions ThrowOptions::under(ThrowPhysics engine) const {
    constexpr int unlimited_bounces = 1000;
    const bool is_godot = engine == ThrowPhysics::godot;
    ThrowOptions options = *this;
    options.physics = engine;
    options.has_jolt = true;
    options.gravity = {0, is_godot ? -9.8 : -9.81, 0};
    options.step = is_godot ? 1.0 / 60 : 0.02;
    options.drag = is_godot ? 0.1 : 0;
    options.spin_drag = is_godot ? 0.1 : engine == ThrowPhysics::unity ? 0.05 : 0;
    if (engine == ThrowPhysics::simple) return options;
    options.stride = 1;
    options.bounces = unlimited_bounces;
    return options;
}

Result<> validate(const ThrowOptions& options) {
    if (!(options.step > 0 && options.step <= 1e6))
        return fail("the step must be above 0 seconds and at most 1,000,000, and is {}", options.step);
    constexpr double max_count = ThrowOptions::max_points;
    constexpr double huge = limits::coordinate;
    for (const auto& [name, value, low, high] : std::initializer_list<std::tuple<const char*, double, double, double>>{
             {"number of points", options.points, 1, max_count},
             {"stride", options.stride, 1, max_count},
             {"number of bounces", options.bounces, 0, max_count},
             {"radius", options.radius, 0, huge},
             {"drag", options.drag, 0, huge},
             {"angular damping", options.spin_drag, 0, huge},
             {"spin", length(options.spin), 0, huge},
             {"restitution (bounciness)", options.restitution, 0, 1},
             {"friction", options.friction, 0, huge},
             {"fuse", options.fuse, 0, infinity},
             {"gravity", length(options.gravity), 0, huge},
             {"wind", length(options.wind), 0, huge}}) {
        if (!(value >= low && value <= high))
            return fail("the {} must be from {:.9g} to {:.9g}, and is {}", name, low, high, value);
    }
    return {};
}

Result<Flight> fly(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options) {
    HITLAB_CHECK(validate(options));
    if (!(length(from) + length(velocity) <= 10 * limits::coordinate))
        return fail("the start and the velocity must be finite numbers within {:g}", limits::coordinate);
    if (options.physics != ThrowPhysics::simple) return fly_rigid_ball(world, from, velocity, options);
    return FlightIntegrator(world, from, velocity, options).run();
}

Vec3 Flight::at(double time) const {
    assert(!points.empty() && times.size() == points.size());
    const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
    if (after == 0 || after == times.size()) return after == 0 ? points.front() : points.back();
    return mix(points[after - 1], points[after], (time - times[after - 1]) / (times[after] - times[after - 1]));
}

Vec3 Flight::apex(const Vec3& gravity) const {
    assert(!points.empty());
    return *std::ranges::max_element(points, {},
                                     [up = up_against(gravity)](const Vec3& point) { return dot(point, up); });
}

double Flight::range(const Vec3& gravity) const {
    return length(cross(end() - points.front(), up_against(gravity)));
}

std::string_view name_of(Contact::Kind kind) {
    return std::array{"bounce", "slide", "stop"}[static_cast<std::size_t>(kind)];
}

std::string_view name_of(Ending ending) {
    return std::array{"contact", "rest", "fuse", "points"}[static_cast<std::size_t>(ending)];
}

}  // namespace hitlab
