#pragma once

#include <set>
#include <tuple>

#include "app/tools/fit/subject.hpp"
#include "core/fit/score.hpp"

namespace hitlab {

/// Shows a collider on its model, each part in its own colour, or where shots go wrong.
class ColliderView {
public:
    void mode_buttons();
    /// `subject` may have a collider or a place that its object does not. `flaws` are those of its score.
    void draw(Sketch& sketch, PaintOptions& scene, const FitSubject& subject, const std::set<std::size_t>& selected,
              std::span<const Flaw> flaws);

private:
    enum class Mode : std::uint8_t { both, parts, heat };

    void make_meshes(const FitSubject& subject, const std::set<std::size_t>& selected);

    Mode mode_ = Mode::both;
    /// What the meshes were made from.
    std::tuple<ColliderPtr, Vec3, std::set<std::size_t>> meshed_;
    RenderMeshPtr solid_, edges_, selected_;
};

}  // namespace hitlab
