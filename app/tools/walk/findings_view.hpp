#pragma once

#include <set>

#include "app/tools/walk/driver.hpp"
#include "app/tools/walk/level_survey.hpp"
#include "core/ops/level/fixes.hpp"
#include "core/ops/level/triage.hpp"

namespace hitlab {

/// Lists a level's findings, for the user to look at, ignore or fix, and marks them in the viewport.
class FindingsView {
public:
    /// Call it in each frame, before the others.
    void keep_up_to_date(Context& context, const LevelSurvey& survey);
    void list(Context& context, const LevelSurvey& survey, PlayerDriver& driver);
    void draw(const Context& context, Sketch& sketch) const;

    /// Returns nothing until there has been a check.
    [[nodiscard]] std::optional<std::string> summary() const {
        return findings_ ? std::optional(counts_.text()) : std::nullopt;
    }

private:
    static constexpr std::size_t no_finding = ~std::size_t{0};
    /// A line of the table: a finding, or the heading of a group.
    struct Row {
        std::size_t group = 0, finding = no_finding;
    };
    struct Fix {
        std::optional<ops::LevelFix> change;
        RenderMeshPtr edges;
    };

    [[nodiscard]] const LevelFinding& at(std::size_t finding) const { return (*findings_)[finding]; }
    void take(FindingsPtr findings, const PlayerCapsule& player);
    void arrange(const Scene& scene);
    void toolbar(Context& context, const LevelSurvey& survey);
    void order_menu();
    void ignore_menu(Context& context);
    void heading_row(Context& context, const ops::FindingGroup& group);
    void finding_row(Context& context, std::size_t row, PlayerDriver& driver);
    void offer_fix(Context& context);
    void select(std::size_t row);
    void set_ignored(Context& context, std::span<const std::size_t> findings, bool is_ignored) const;

    FindingsPtr findings_;
    ops::FindingFilter filter_;
    std::set<std::string> folded_;
    /// The selected findings. The active one is shown with its witness and its fix.
    std::set<std::size_t> selected_;
    std::size_t active_ = no_finding, hovered_ = no_finding;
    BackgroundAnswer<std::pair<std::shared_ptr<const LevelCheck>, std::size_t>, Fix> fix_;

    // These follow from the findings, and from what `arranged_for_` holds.
    std::optional<std::tuple<ops::FindingFilter, WalkSetup, std::set<std::string>>> arranged_for_;
    std::vector<ops::FindingGroup> groups_;
    std::vector<Row> rows_;
    std::vector<bool> is_ignored_;
    ops::FindingCounts counts_;
};

}  // namespace hitlab
