#pragma once

#include "app/tools/walk/level_survey.hpp"

namespace hitlab {

/// Lists a level's findings with their fixes, and marks them in the viewport.
class FindingsView {
public:
    explicit FindingsView(Fitter& fitter) : fitter_(fitter) {}

    /// Returns the finding whose row was clicked, if any.
    const LevelFinding* list(Context& context, const LevelSurvey& survey);
    void draw(const Context& context, const LevelSurvey& survey, Sketch& sketch) const;

    /// Returns a text such as "3 findings, and 1 ignored".
    static std::string summary(const std::vector<LevelSurvey::Row>& rows, const WalkSetup& setup);

private:
    void offer_fix(Context& context, const LevelSurvey::Row& row);
    void fit_for_player(Context& context, ObjectId id);
    [[nodiscard]] bool is_selected(const LevelSurvey& survey, std::size_t row) const {
        return selected_ == std::pair(survey.version(), row);
    }

    Fitter& fitter_;
    /// The list version and the row of the selected finding.
    std::optional<std::pair<std::uint64_t, std::size_t>> selected_;
};

}  // namespace hitlab
