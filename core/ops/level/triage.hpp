#pragma once

#include "core/scene/scene.hpp"
#include "core/walk/check.hpp"

// Sorting a level's findings out: which are intended, and how the others are listed.

namespace hitlab::ops {

/// Returns whether an object meets a rule's conditions. The name may also be that of an ancestor.
bool covers(const IgnoreRule& rule, ObjectId id, const Scene& scene);
/// Returns whether the scene's rules cover all of a finding's objects, or one side of a gap.
bool is_ruled_out(const LevelFinding& finding, const Scene& scene);
/// Returns whether the scene marks the finding as intended, by its place or by a rule.
bool is_ignored(const LevelFinding& finding, const Scene& scene);
/// Adds or removes the finding's own mark.
void set_ignored(WalkSetup& setup, const LevelFinding& finding, bool is_ignored);

/// Reads "KIND", "KIND:NAME" or "KIND:layer=N", where the kind may be "all".
Result<IgnoreRule> parse_rule(std::string_view text);
/// Returns a text such as "Every ghost on Grass*".
std::string describe(const IgnoreRule& rule, const SceneNotes& notes);

/// Returns a text such as "Floor, Wall and 2 more".
std::string object_names(const LevelFinding& finding, const Scene& scene);

struct FindingCounts {
    /// The findings that are not ignored, by severity.
    std::array<std::size_t, severity_names.size()> open{};
    std::size_t ignored = 0;

    static FindingCounts of(std::span<const LevelFinding> findings, const Scene& scene);
    /// Returns a text such as "2 errors, 1 note, 3 ignored".
    [[nodiscard]] std::string text() const;
};

struct FindingFilter {
    enum class Order : std::uint8_t { severity, size, way, name };
    enum class Grouping : std::uint8_t { none, kind, object };

    std::array<bool, severity_names.size()> severities{true, true, true};
    bool shows_ignored = true;
    /// Words that a finding's description or its objects' names must contain.
    std::string search;
    Order order = Order::severity;
    Grouping grouping = Grouping::none;

    bool operator==(const FindingFilter&) const = default;
};

struct FindingGroup {
    std::string title;
    /// The indices of its findings.
    std::vector<std::size_t> findings;
};

/// Returns the findings that pass the filter. A group comes where its first finding would.
std::vector<FindingGroup> listed(std::span<const LevelFinding> findings, const Scene& scene,
                                 const FindingFilter& filter);

}  // namespace hitlab::ops
