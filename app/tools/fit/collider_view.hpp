#pragma once

#include <set>
#include <tuple>

#include "app/tools/fit/subject.hpp"
#include "core/fit/score.hpp"

namespace hitlab {

/// Shows a collider on its model, each part in its own colour or as a heat map, and keeps its score up to date.
class ColliderView {
public:
    /// `collider` may be a preview that the object does not have yet.
    void update(Context& context, const FitSubject& subject, const ColliderPtr& collider, double tolerance);
    void panel(const FitSubject& subject);
    void draw(Sketch& sketch, PaintOptions& scene, const FitSubject& subject, const std::set<std::size_t>& selected);

private:
    enum class Mode : std::uint8_t { both, parts, heat };
    using Scored = std::tuple<AssetPtr, ColliderPtr, double>;

    void draw_heat(Sketch& sketch, const FitSubject& subject) const;

    Mode mode_ = Mode::parts;
    ColliderPtr shown_;
    /// What the meshes were made from.
    std::tuple<ColliderPtr, Mat3, std::set<std::size_t>> meshed_;
    RenderMeshPtr solid_, edges_, selected_;

    Scored scored_;
    Score score_;
    std::vector<Flaw> flaws_;
    /// The worst phantom and the worst leak.
    std::array<Flaw, 2> worst_{};
};

}  // namespace hitlab
