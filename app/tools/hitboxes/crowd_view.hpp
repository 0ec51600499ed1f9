#pragma once

#include "app/document/animator.hpp"
#include "app/tools/fit/subject.hpp"
#include "core/experiment/crowd_costs.hpp"

namespace hitlab {

/// Spawns a crowd of a character, and shows what shooting at one costs.
class CrowdView {
public:
    void panel(Context& context, Animator& animator, const FitSubject& subject,
               const std::shared_ptr<const Physique>& physique);

private:
    [[nodiscard]] std::vector<Object> members(const Context& context, const FitSubject& subject,
                                              const Physique& physique) const;
    void costs_table() const;

    int count_ = 100;
    bool mixes_clips_ = false;
    std::optional<std::array<CrowdCost, 3>> costs_;
    /// The collider and the crowd size that `costs_` was measured with.
    std::pair<ColliderPtr, int> measured_;
};

}  // namespace hitlab
