#pragma once

#include "app/document/document.hpp"
#include "app/document/notices.hpp"

namespace hitlab {

/// Simulates a document's objects as rigid bodies. It only sets the displayed pose, and never edits the document.
class Playback {
public:
    Playback(Document& document, Notices& notices) : document_(document), notices_(notices) {}

    /// Whether there is an infinite floor, at height 0 or under the lowest object.
    bool has_floor = true;

    /// Creates the simulation unless it exists, and warns of meshes that move as hulls. On failure, shows why and
    /// returns false.
    bool start();
    void set_playing(bool playing) { playing_ = playing && simulation_; }
    void step();
    void reset();
    /// Advances by `elapsed` seconds; call it every frame. If the steps cannot keep up, time slows down. A change to
    /// any object resets the simulation.
    void update(double elapsed);

    [[nodiscard]] bool is_playing() const { return playing_; }
    /// Returns null before start() and after reset().
    [[nodiscard]] const Simulation* simulation() const { return simulation_.get(); }
    [[nodiscard]] const std::vector<BodyContact>& contacts() const { return contacts_; }
    /// Returns the median duration of the latest steps.
    [[nodiscard]] double step_seconds() const;

private:
    void timed_step();
    void show();

    Document& document_;
    Notices& notices_;
    std::unique_ptr<Simulation> simulation_;
    /// The document's object_changes() when the simulation started.
    std::uint64_t started_at_ = 0;
    bool playing_ = false;
    double accumulator_ = 0;
    std::vector<double> step_seconds_;
    std::vector<BodyContact> contacts_;
};

}  // namespace hitlab
