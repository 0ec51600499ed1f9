#pragma once

#include <set>
#include <tuple>

#include "app/tools/fit/subject.hpp"
#include "core/fit/score.hpp"

namespace hitlab {

/// Draws a collider over its model with each part in its own colour, or a heat map of where shots go wrong.
class ColliderView {
public:
    enum class Mode : std::uint8_t { both, parts, heat };
    /// The model is grey, because its own colours could be confused with those of the parts or the heat map.
    static constexpr Color clay = rgb(0xb4b8c0);

    Mode mode = Mode::both;

    void mode_buttons();
    /// The subject's collider and transform may differ from its object's. `flaws` come from its score.
    void draw(Sketch& sketch, PaintOptions& scene, const FitSubject& subject, const std::set<std::size_t>& selected,
              std::span<const Flaw> flaws);
    /// Like draw(), but without the model, for a tool that draws the model itself.
    void draw_over_model(Sketch& sketch, const FitSubject& subject, const std::set<std::size_t>& selected,
                         std::span<const Flaw> flaws);
    [[nodiscard]] bool shows_model(const FitSubject& subject) const {
        return mode != Mode::parts || !subject.collider || subject.has_own_mesh();
    }

private:
    void make_meshes(const FitSubject& subject, const std::set<std::size_t>& selected);

    /// The inputs that the cached meshes were built from.
    std::tuple<ColliderPtr, Vec3, std::set<std::size_t>> meshed_;
    RenderMeshPtr solid_, edges_, selected_;
};

}  // namespace hitlab
