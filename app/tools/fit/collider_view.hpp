#pragma once

#include <set>
#include <tuple>

#include "app/tools/fit/subject.hpp"
#include "core/fit/score.hpp"

namespace hitlab {

/// Shows a collider on its model, each part in its own colour, or where shots go wrong.
class ColliderView {
public:
    enum class Mode : std::uint8_t { both, parts, heat };
    /// In grey, since the model's own colours could be taken for those of the parts or the dots.
    static constexpr Color clay = rgb(0xb4b8c0);

    Mode mode = Mode::both;

    void mode_buttons();
    /// `subject` may have a collider or a place that its object does not. `flaws` are those of its score.
    void draw(Sketch& sketch, PaintOptions& scene, const FitSubject& subject, const std::set<std::size_t>& selected,
              std::span<const Flaw> flaws);
    /// The same without the model, for a tool that draws that itself.
    void draw_over_model(Sketch& sketch, const FitSubject& subject, const std::set<std::size_t>& selected,
                         std::span<const Flaw> flaws);
    [[nodiscard]] bool shows_model(const FitSubject& subject) const {
        return mode != Mode::parts || !subject.collider || subject.has_own_mesh();
    }

private:
    void make_meshes(const FitSubject& subject, const std::set<std::size_t>& selected);

    /// What the meshes were made from.
    std::tuple<ColliderPtr, Vec3, std::set<std::size_t>> meshed_;
    RenderMeshPtr solid_, edges_, selected_;
};

}  // namespace hitlab
