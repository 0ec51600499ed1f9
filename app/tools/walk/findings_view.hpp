#pragma once

#include "app/tools/walk/level_survey.hpp"

namespace hitlab {

/// The list of a level's findings, their marks in the viewport, and their mends.
class FindingsView {
public:
    explicit FindingsView(Fitter& fitter) : fitter_(fitter) {}

    /// Returns the finding whose row was clicked, if any.
    const LevelFinding* list(Context& context, const LevelSurvey& survey);
    void draw(const Context& context, const LevelSurvey& survey, Sketch& sketch) const;

    /// As "3 findings, and 1 that is meant".
    static std::string summary(const std::vector<LevelSurvey::Row>& rows, const WalkSetup& setup);

private:
    void offer_mend(Context& context, const LevelSurvey::Row& row);
    void fit_for_player(Context& context, ObjectId id);
    [[nodiscard]] bool is_chosen(const LevelSurvey& survey, std::size_t row) const {
        return chosen_ == std::pair(survey.version(), row);
    }

    Fitter& fitter_;
    /// The list's version, and the row.
    std::optional<std::pair<std::uint64_t, std::size_t>> chosen_;
};

}  // namespace hitlab
