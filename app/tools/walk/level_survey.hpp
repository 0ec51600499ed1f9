#pragma once

#include "app/document/background_answer.hpp"
#include "app/tools/tool.hpp"
#include "core/walk/check.hpp"

namespace hitlab {

/// The player's reach and the level's findings. Once asked for, they follow the scene, in the background.
class LevelSurvey {
public:
    struct Row {
        LevelFinding finding;
        std::optional<Box> plug;  ///< For a crack.
    };

    bool tints = false;

    void check_anew() { ++checks_; }
    /// Call it in each frame, with the place that the player starts from.
    void keep_up_to_date(Context& context, const std::optional<Vec3>& start);
    void reset(Context& context);

    /// The tint on the walkable area. Null until it is known, and unless it is wanted.
    [[nodiscard]] RenderMeshPtr overlay() const { return tints ? latest().overlay : nullptr; }
    /// The walkable area, in square metres.
    [[nodiscard]] std::optional<double> area() const { return latest().area; }
    /// Empty until the level has been checked.
    [[nodiscard]] const std::optional<std::vector<Row>>& rows() const { return latest().rows; }
    /// A number that tells each list of rows from the others.
    [[nodiscard]] std::uint64_t version() const { return latest().version; }
    [[nodiscard]] static bool is_running(const Context& context);

private:
    struct Question {
        std::uint64_t object_changes = 0;
        PlayerCapsule player;
        Vec3 start{0};
        /// How often the user has asked for a check.
        int checks = 0;

        bool operator==(const Question&) const = default;
    };
    struct Answer {
        std::uint64_t version = 0;
        RenderMeshPtr overlay;
        std::optional<double> area;
        std::optional<std::vector<Row>> rows;
    };

    [[nodiscard]] const Answer& latest() const;
    std::function<Result<Answer>(Progress&)> work_for(Context& context, const Question& question);

    int checks_ = 0;
    std::uint64_t versions_ = 0;
    BackgroundAnswer<Question, Answer> answer_;
};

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
