#include "core/trajectory/ball.hpp"

#include "core/trajectory/surroundings.hpp"

// A step is that of an impulse solver. Jolt and PhysX have speculative contacts: they find what is near, change the
// velocities so that the step cannot go into it, and sweep a fast ball against what that has missed. Godot Physics has
// contacts only once the ball has sunk in, and slows a fast ball so that it just does. Impulses are for a unit of mass.

namespace hitlab {
namespace {

/// An engine's constants, with the settings that a new project has.
struct EngineRules {
    double bounce_speed;  ///< A slower contact is no bounce. If it is speculative, it has no restitution.
    double contact_gap;   ///< Surfaces within this distance make speculative contacts. Godot Physics has none.
    double slop;          ///< A ball may stay this deep in a surface.
    double sweep_depth;   ///< A sweep lets it in by this share of its radius, but no deeper than the slop.
    /// Whether a bounce from a speculative contact leaves out the speed that this step's gravity gave.
    bool takes_back_gravity;
    double max_spin;  ///< In radians a second.
    double rounding;  ///< The convex radius of boxes and hulls.
    double push_out;  ///< The share of a depth beyond the slop that one step removes.
    int solver_rounds;
    double sleep_speed;
    double (*friction)(double ball, const SurfaceMaterial& surface);
    double (*restitution)(double ball, const SurfaceMaterial& surface);
};

double friction_in_godot(double ball, const SurfaceMaterial& other) {
    return std::min(other.is_rough ? infinity : ball, other.friction.value_or(1));
}
double restitution_in_godot(double ball, const SurfaceMaterial& other) {
    return std::clamp(ball + other.restitution.value_or(0) - other.absorption, 0.0, 1.0);
}

constexpr EngineRules jolt_rules{.bounce_speed = 1,
                                 .contact_gap = 0.02,
                                 .slop = 0.02,
                                 .sweep_depth = 0.25,
                                 .takes_back_gravity = true,
                                 .max_spin = 15 * pi,
                                 .rounding = 0.04,
                                 .push_out = 0.36,
                                 .solver_rounds = 10,
                                 .sleep_speed = 0.06,
                                 .friction = friction_in_godot,
                                 .restitution = restitution_in_godot};

constexpr EngineRules godot_physics_rules{.bounce_speed = 0.5,
                                          .contact_gap = 0,
                                          .slop = 0.01,
                                          .sweep_depth = 0,
                                          .takes_back_gravity = false,
                                          .max_spin = infinity,
                                          .rounding = 0,
                                          .push_out = 0.8,
                                          .solver_rounds = 16,
                                          .sleep_speed = 0.03,
                                          .friction = friction_in_godot,
                                          .restitution = restitution_in_godot};

constexpr EngineRules physx_rules{
    .bounce_speed = 2,
    .contact_gap = 0.02,
    .slop = 0.001,
    .sweep_depth = 0.02,
    .takes_back_gravity = false,
    .max_spin = 7,
    .rounding = 0,
    .push_out = 0.36,
    .solver_rounds = 10,
    .sleep_speed = 0.17,
    .friction = [](double ball, const SurfaceMaterial& other) { return (ball + other.friction.value_or(0.6)) / 2; },
    .restitution = [](double ball,
                      const SurfaceMaterial& other) { return (ball + other.restitution.value_or(0)) / 2; }};

constexpr double min_ball_radius = 1e-3;
/// A solid ball's moment of inertia, for a unit of mass and of radius.
constexpr double ball_inertia = 0.4;
/// A move of more than this share of the radius is swept, or in Godot Physics looked along.
constexpr double swept_share = 0.75, looked_share = 0.6;
constexpr double seconds_before_sleep = 0.5;

class RigidBall {
public:
    RigidBall(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options)
        : world_(world),
          options_(options),
          rules_(options.physics == ThrowPhysics::unity ? physx_rules
                 : options.has_jolt                     ? jolt_rules
                                                        : godot_physics_rules),
          radius_(std::max(options.radius, min_ball_radius)),
          around_(world, options.layers, {from, radius_}, rules_.rounding),
          velocity_(velocity),
          spin_(options.spin),
          bounces_left_(options.bounces) {}

    Flight run() && {
        const double last_step = std::min<double>(options_.points - 1, options_.fuse / options_.step);
        flight_.ending = last_step == options_.fuse / options_.step ? Ending::fuse : Ending::out_of_points;
        flight_.points.reserve(std::min(options_.points, 512));
        add_point();
        // A fuse that is a whole number of steps but for rounding gets no sliver of a further one.
        while (clock_ < last_step - 1e-9 && step(std::min(1.0, last_step - clock_))) {
        }
        return std::move(flight_);
    }

private:
    struct Constraint {
        Surroundings::Touching at;
        /// From the centre to where the impulses act.
        double arm;
        /// The lowest speed along the normal that the ball may have afterwards.
        double least_speed;
        double friction;
        bool bounces;
        double push = 0;
        Vec3 drag{0};
    };

    [[nodiscard]] bool is_speculative() const { return rules_.contact_gap > 0; }

    void add_point() {
        flight_.points.push_back(around_.center());
        flight_.times.push_back(clock_ * options_.step);
    }

    void limit_spin() {
        if (const double rate = length(spin_); rate > rules_.max_spin) spin_ *= rules_.max_spin / rate;
    }

    [[nodiscard]] Constraint constraint_for(const Surroundings::Touching& at, bool takes_back_gravity) const {
        const SurfaceMaterial& surface = world_.material(at.object);
        const double closing = -dot(velocity_, at.normal), allowed = std::max(at.gap, 0.0) / options_.step;
        const double restitution = rules_.restitution(options_.restitution, surface);
        const double friction = rules_.friction(options_.friction, surface);
        if (!is_speculative()) {
            const double came_at = -dot(last_velocity_, at.normal);
            return {at, radius_, restitution * came_at, friction, restitution > 0 && came_at > rules_.bounce_speed};
        }
        const bool bounces = restitution > 0 && closing > std::max(rules_.bounce_speed, allowed);
        const double fallen = takes_back_gravity ? std::max(0.0, -dot(options_.gravity, at.normal)) * options_.step : 0;
        return {at, radius_ + at.gap / 2, bounces ? restitution * (closing - fallen) : -allowed, friction, bounces};
    }

    void solve(Constraint& contact) {
        const Vec3& normal = contact.at.normal;
        const double push = std::max(0.0, contact.push + contact.least_speed - dot(velocity_, normal));
        velocity_ += normal * (push - std::exchange(contact.push, push));

        const Vec3 arm = normal * -contact.arm, moving = velocity_ + cross(spin_, arm);
        const double per_inertia = 1 / (ball_inertia * square(radius_));
        Vec3 drag = contact.drag - (moving - normal * dot(moving, normal)) / (1 + square(contact.arm) * per_inertia);
        if (const double size = length(drag); size > contact.friction * push) drag *= contact.friction * push / size;
        const Vec3 change = drag - std::exchange(contact.drag, drag);
        velocity_ += change;
        spin_ += cross(arm, change) * per_inertia;
    }

    /// Lists a bounce, or the start of a roll on a surface. Returns false if the flight ends there.
    bool report(const Constraint& contact, const Vec3& before, double clock) {
        if (contact.push == 0) return true;
        const auto& [gap, normal, object, part] = contact.at;
        const auto kind = bounces_left_ == 0 ? Contact::Kind::stop
                          : contact.bounces  ? Contact::Kind::bounce
                                             : Contact::Kind::slide;
        const std::span<const Contact> listed = flight_.contacts;
        for (std::size_t back = 1; kind == Contact::Kind::slide && back <= std::min<std::size_t>(4, listed.size());
             ++back) {
            const Contact& earlier = listed[listed.size() - back];
            if (earlier.kind != kind) break;
            if (earlier.object == object && dot(earlier.normal, normal) > 0.99) return true;
        }
        const Vec3& center = around_.center();
        flight_.contacts.push_back({kind, clock * options_.step, center, center - normal * (radius_ + gap), normal,
                                    object, before, kind == Contact::Kind::stop ? Vec3(0) : velocity_});
        bounces_left_ -= static_cast<int>(kind == Contact::Kind::bounce);
        if (kind != Contact::Kind::stop) return true;
        flight_.ending = Ending::contact;
        if (std::exchange(clock_, clock) < clock) add_point();
        return false;
    }

    /// Takes `share` of a step. Returns false once the flight is over.
    bool step(double share) {
        last_velocity_ = std::exchange(velocity_, options_.accelerated(velocity_));
        spin_ *= std::max(0.0, 1 - options_.spin_drag * options_.step);
        limit_spin();

        contacts_.clear();
        for (const Surroundings::Touching& at : around_.contacts(rules_.contact_gap, !is_speculative()))
            contacts_.push_back(constraint_for(at, rules_.takes_back_gravity));
        if (!is_speculative()) slow_down();
        const Vec3 before = velocity_, start = around_.center();
        for (int round = 0; round < (contacts_.size() > 1 ? rules_.solver_rounds : 1); ++round) {
            for (Constraint& contact : contacts_) solve(contact);
        }
        limit_spin();
        for (const Constraint& contact : contacts_) {
            if (!report(contact, before, clock_)) return false;
        }

        if (!advance(share)) return false;
        push_out(start);
        clock_ += share;
        add_point();
        return stays_awake();
    }

    /// Casts a ray from the front of the ball at the shapes that it does not touch yet, and ends its step just inside.
    void slow_down() {
        const double reach = length(velocity_) * options_.step;
        if (reach <= looked_share * radius_) return;
        const Vec3 ahead = normalize(velocity_), front = around_.center() + ahead * radius_;
        flight_.sweeps.emplace_back(around_.center(), around_.center() + ahead * reach);
        raycast_all(world_, {front - ahead * (reach / 10), ahead, 1.1 * reach}, ahead_, {options_.layers, true});
        for (const Hit& hit : ahead_) {
            const auto is_same = [&](const Constraint& each) {
                return each.at.object == hit.object && each.at.part == hit.part;
            };
            if (std::ranges::any_of(contacts_, is_same)) continue;
            velocity_ = ahead * ((distance(hit.point, front) + radius_ / 50) / options_.step);
            return;
        }
    }

    /// A ball that a sweep stops loses the rest of its step. Returns false if the flight ends there.
    bool advance(double share) {
        const Vec3 move = velocity_ * (options_.step * share);
        std::optional<Surroundings::Stop> stop;
        if (is_speculative() && length(move) > swept_share * radius_) {
            flight_.sweeps.emplace_back(around_.center(), around_.center() + move);
            stop = around_.sweep(move, std::min(rules_.slop, rules_.sweep_depth * radius_));
        }
        around_.move(move * (stop ? stop->touch : 1));
        if (!stop) return true;
        const Vec3 before = velocity_;
        Constraint contact = constraint_for({0, stop->normal, stop->object}, false);
        solve(contact);
        limit_spin();
        if (!report(contact, before, clock_ + share * stop->touch)) return false;
        around_.move(move * (stop->end - stop->touch));
        return true;
    }

    void push_out(const Vec3& start) {
        const Vec3 moved = around_.center();
        for (const Constraint& contact : contacts_) {
            const Vec3& normal = contact.at.normal;
            if (!is_speculative()) {
                const double wanted = rules_.push_out * (-contact.at.gap - rules_.slop);
                around_.move(normal * std::max(0.0, wanted - dot(around_.center() - moved, normal)));
                continue;
            }
            // The solver follows the point of the ball that touched, which its spin has lifted since.
            const double lifted = radius_ * (1 - std::cos(length(cross(spin_, normal)) * options_.step));
            const double depth = -contact.at.gap - dot(around_.center() - start, normal) - lifted;
            if (depth > rules_.slop) around_.move(normal * (rules_.push_out * (depth - rules_.slop)));
        }
    }

    bool stays_awake() {
        // The ball sleeps once no point of it has gone far for a while.
        drift_ += (length(velocity_) + length(spin_) * radius_) * options_.step;
        if (drift_ > rules_.sleep_speed * seconds_before_sleep) {
            drift_ = 0;
            still_since_ = clock_;
        }
        if ((clock_ - still_since_) * options_.step < seconds_before_sleep) return true;
        flight_.ending = Ending::rest;
        return false;
    }

    const World& world_;
    const ThrowOptions& options_;
    const EngineRules& rules_;
    double radius_;
    Surroundings around_;
    Vec3 velocity_, spin_, last_velocity_{0};
    int bounces_left_;
    /// Times are counted in steps.
    double clock_ = 0, still_since_ = 0;
    /// How far a point of the ball may have gone since `still_since_`.
    double drift_ = 0;
    std::vector<Constraint> contacts_;
    std::vector<Hit> ahead_;
    Flight flight_;
};

}  // namespace

Flight fly_rigid_ball(const World& world, const Vec3& from, const Vec3& velocity, const ThrowOptions& options) {
    return RigidBall(world, from, velocity, options).run();
}

}  // namespace hitlab
