#pragma once

#include "core/walk/check/detections.hpp"

namespace hitlab {

/// Finds the faults round a reach, one square of cells at a time, and remembers each square and each verdict.
class Inspection {
public:
    /// Looks again where the level or the reach has changed since the last call. Unless the reach `is_whole`, it leaves
    /// out the kinds that depend on all of it.
    Result<> update(const LevelCheckContext& context, std::span<const Aabb> changed, bool is_whole, Progress* progress);

    [[nodiscard]] const std::vector<LevelFinding>& findings() const { return findings_; }

private:
    /// Tells a group of detections from the others.
    using GroupKey = std::tuple<FindingKind, std::size_t, double, double, double, double>;

    /// Returns the boxes in which the level or the reach has changed.
    std::vector<Aabb> detect(const LevelCheckContext& context, std::span<const Aabb> changed, Progress* progress);
    void judge_all(const LevelCheckContext& context, std::vector<Detections> groups, std::span<const Aabb> changed,
                   std::span<const Aabb> stirred);

    std::vector<bool> was_reached_;
    std::map<std::uint64_t, std::shared_ptr<const Detections>> squares_;
    /// A group that is no finding has null.
    std::map<GroupKey, std::shared_ptr<const LevelFinding>> verdicts_;
    std::vector<LevelFinding> findings_;
};

}  // namespace hitlab
