#pragma once

#include "app/document/document.hpp"
#include "app/document/notices.hpp"

namespace hitlab {

/// Drops a document's objects as rigid bodies. It makes a pose for the stage to show, and never changes the document.
class Playback {
public:
    Playback(Document& document, Notices& notices) : document_(document), notices_(notices) {}

    /// Whether an endless floor lies at height 0, or under the lowest object.
    bool has_floor = true;

    /// Does nothing if it has started. It says what becomes of meshes, or why it cannot start, and is then false.
    bool start();
    void set_playing(bool playing) { playing_ = playing && simulation_; }
    void step();
    void reset();
    /// Call it every frame, with the seconds since the last. If steps cannot keep up, time slows down.
    /// A change of any object resets it.
    void update(double elapsed);

    [[nodiscard]] bool is_playing() const { return playing_; }
    /// Null until it is started, and after a reset.
    [[nodiscard]] const Simulation* simulation() const { return simulation_.get(); }
    [[nodiscard]] const std::vector<BodyContact>& contacts() const { return contacts_; }
    /// The median of the latest steps.
    [[nodiscard]] double step_seconds() const;

private:
    void timed_step();
    void show();

    Document& document_;
    Notices& notices_;
    std::unique_ptr<Simulation> simulation_;
    /// The document's count of object changes when it started.
    std::uint64_t started_at_ = 0;
    bool playing_ = false;
    double owed_ = 0;
    std::vector<double> step_seconds_;
    std::vector<BodyContact> contacts_;
};

}  // namespace hitlab
