#include "app/document/playback.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"

namespace hitlab {
namespace {

Result<> check_droppable(std::span<const Body> bodies) {
    if (bodies.size() > limits::bodies)
        return fail("At most {} objects can be dropped, and the scene has {} with colliders.",
                    with_commas(limits::bodies), with_commas(bodies.size()));
    if (std::ranges::none_of(bodies, &Body::moves))
        return fail(
            "Nothing can fall: every object is static, flat or without a collider. "
            "To drop one, select it and choose Moving under Physics.");
    return {};
}

std::string hull_warning(const Scene& scene, std::span<const ObjectId> ids) {
    const std::string others = ids.size() > 1 ? fmt::format(" and {} more", with_commas(ids.size() - 1)) : "";
    return fmt::format(
        "Bullet cannot move a concave mesh, so the convex hull is used for {}{}. "
        "To keep hollows, choose the collider Hulls, or make it Static under Physics.",
        scene[ids.front()].name, others);
}

}  // namespace

bool Playback::start() {
    if (simulation_) return true;
    const std::vector<Body> bodies = bodies_of(document_.scene());
    if (const Result<> droppable = check_droppable(bodies); !droppable) {
        notices_.tell(Notice::Level::warning, droppable.error().message);
        return false;
    }
    std::vector<ObjectId> as_hulls;
    double lowest = 0;
    for (const Body& body : bodies) {
        if (body.moves_as_hull()) as_hulls.push_back(body.id);
        lowest = std::min(lowest, body.instance.collider->bounds().transformed(body.instance.transform).min.y);
    }
    if (!as_hulls.empty()) notices_.tell(Notice::Level::warning, hull_warning(document_.scene(), as_hulls));
    simulation_ = std::make_unique<Simulation>(
        bodies, SimulationOptions{.floor = has_floor ? std::optional(lowest) : std::nullopt});
    started_at_ = document_.object_changes();
    show();
    return true;
}

void Playback::step() {
    playing_ = false;
    if (!simulation_) return;
    timed_step();
    show();
}

void Playback::reset() {
    simulation_.reset();
    playing_ = false;
    accumulator_ = 0;
    step_seconds_.clear();
    contacts_.clear();
    document_.show_pose({});
}

void Playback::update(double elapsed) {
    if (simulation_ && started_at_ != document_.object_changes()) reset();
    if (!playing_) return;
    const double step = SimulationOptions().step;
    accumulator_ = std::min(accumulator_ + elapsed, 0.1);
    if (accumulator_ < step) return;
    for (const Stopwatch clock; accumulator_ >= step && clock.seconds() < 0.03; accumulator_ -= step) timed_step();
    show();
    playing_ = simulation_->awake() > 0;
}

double Playback::step_seconds() const {
    return step_seconds_.empty() ? 0 : median(step_seconds_);
}

void Playback::timed_step() {
    const Stopwatch clock;
    simulation_->step();
    if (step_seconds_.size() == 15) step_seconds_.erase(step_seconds_.begin());
    step_seconds_.push_back(clock.seconds());
}

void Playback::show() {
    document_.show_pose(simulation_->poses());
    contacts_ = simulation_->contacts();
}

}  // namespace hitlab
