#pragma once

#include "app/document/document.hpp"

namespace hitlab {

/// Drops a document's objects as rigid bodies. It only poses them, so the document itself never changes.
class Playback {
public:
    /// Whether an endless floor lies at height 0, or under the lowest object.
    bool has_floor = true;

    /// Does nothing if it has started. Returns the objects whose mesh colliders move as their hulls.
    Result<std::vector<ObjectId>> start(Document& document);
    void set_playing(bool playing) { playing_ = playing && simulation_; }
    void step(Document& document);
    void reset(Document& document);
    /// Call it every frame, with the seconds since the last. If steps cannot keep up, time slows down.
    /// A change of any object resets it.
    void update(Document& document, double elapsed);

    [[nodiscard]] bool is_playing() const { return playing_; }
    /// Null until it is started, and after a reset.
    [[nodiscard]] const Simulation* simulation() const { return simulation_.get(); }
    [[nodiscard]] const std::vector<BodyContact>& contacts() const { return contacts_; }
    /// The median of the latest steps.
    [[nodiscard]] double step_seconds() const;

private:
    void timed_step();
    void show(Document& document);

    std::unique_ptr<Simulation> simulation_;
    bool playing_ = false;
    double owed_ = 0;
    std::vector<double> step_seconds_;
    std::vector<BodyContact> contacts_;
};

}  // namespace hitlab
