#include "app/document/playback.hpp"

#include "core/base/limits.hpp"
#include "core/base/statistics.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"

namespace hitlab {

Result<std::vector<ObjectId>> Playback::start(Document& document) {
    std::vector<ObjectId> as_hulls;
    if (simulation_) return as_hulls;
    const std::vector<Body> bodies = bodies_of(document.scene());
    if (bodies.size() > limits::bodies)
        return fail("At most {} objects can be dropped, and the scene has {} with colliders.",
                    with_commas(limits::bodies), with_commas(bodies.size()));
    if (std::ranges::none_of(bodies, &Body::moves))
        return fail("Nothing can fall: every object is fixed, flat or without a collider.");
    double lowest = 0;
    for (const Body& body : bodies) {
        if (body.moves_as_hull()) as_hulls.push_back(body.id);
        lowest = std::min(lowest, body.instance.collider->bounds().transformed(body.instance.transform).min.y);
    }
    simulation_ = std::make_unique<Simulation>(
        bodies, SimulationOptions{.floor = has_floor ? std::optional(lowest) : std::nullopt});
    show(document);
    return as_hulls;
}

void Playback::step(Document& document) {
    playing_ = false;
    if (!simulation_) return;
    timed_step();
    show(document);
}

void Playback::reset(Document& document) {
    simulation_.reset();
    playing_ = false;
    owed_ = 0;
    step_seconds_.clear();
    contacts_.clear();
    document.set_poses({});
}

void Playback::update(Document& document, double elapsed) {
    if (simulation_ && !document.is_posed()) reset(document);
    if (!playing_) return;
    const double step = SimulationOptions().step;
    owed_ = std::min(owed_ + elapsed, 0.1);
    if (owed_ < step) return;
    for (const Stopwatch clock; owed_ >= step && clock.seconds() < 0.03; owed_ -= step) timed_step();
    show(document);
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

void Playback::show(Document& document) {
    document.set_poses(simulation_->poses());
    contacts_ = simulation_->contacts();
}

}  // namespace hitlab
