#pragma once

#include "app/document/document.hpp"

namespace hitlab {

/// Runs the animation clock of a document. Each object's clip is stored in the document, but the time is not.
class Animator {
public:
    static constexpr double frames_per_second = 30;

    explicit Animator(Document& document) : document_(document) {}

    double speed = 1;

    /// Advances the clock by `elapsed` seconds. Call it every frame.
    void update(double elapsed);

    /// Returns the object whose clip the timeline shows: the active object if it has a rig, else the last active one
    /// with a rig, else the first in the scene, else no_object.
    [[nodiscard]] ObjectId lead() const { return lead_; }
    [[nodiscard]] ClipTime at() const;

    [[nodiscard]] bool is_playing() const { return playing_; }
    /// If no object has a clip, playing starts the lead object's first clip.
    void set_playing(bool playing);
    /// Pauses with the lead object in this pose. A change of clip is an edit, and applies to every selected object that
    /// has the clip.
    void go_to(const ClipTime& to);
    /// Goes to the start of a clip, and keeps playing if it was playing.
    void choose_clip(int clip);
    /// Pauses and steps forward or back by `frames`, wrapping around the ends of the clip.
    void step(int frames);

private:
    void find_lead();

    Document& document_;
    ObjectId lead_ = no_object;
    /// The document's generation and its count of object changes when the scene was last searched for a lead.
    std::pair<std::uint64_t, std::uint64_t> searched_{~std::uint64_t{0}, 0};
    bool playing_ = false;
};

}  // namespace hitlab
