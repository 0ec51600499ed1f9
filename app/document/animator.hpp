#pragma once

#include "app/document/document.hpp"

namespace hitlab {

/// Runs the clock by which a document's objects play their clips. Which clip an object plays is part of the document,
/// and the time is not.
class Animator {
public:
    static constexpr double frames_a_second = 30;

    explicit Animator(Document& document) : document_(document) {}

    double speed = 1;

    /// Call it every frame, with the seconds since the last.
    void update(double elapsed);

    /// The object whose clip the controls show: the active one if it has a rig, or else the last such, or the first in
    /// the scene. no_object if there is none.
    [[nodiscard]] ObjectId lead() const { return lead_; }
    /// Where the lead is.
    [[nodiscard]] ClipTime at() const;

    [[nodiscard]] bool is_playing() const { return playing_; }
    /// If all stand at rest, the lead starts on its first clip.
    void set_playing(bool playing);
    /// Pauses with the lead in this pose. Another clip is an edit, which all selected objects that have it share.
    void go_to(const ClipTime& to);
    /// The same from the clip's start, and it goes on playing if it was.
    void choose_clip(int clip);
    /// Pauses this many frames on, or back, round the ends of the clip.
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
