#pragma once

#include "app/document/background_answer.hpp"
#include "app/document/latest.hpp"
#include "app/tools/tool.hpp"
#include "core/walk/level_check.hpp"

namespace hitlab {

using FindingsPtr = std::shared_ptr<const std::vector<LevelFinding>>;

/// The player's reach and the level's findings. Once asked for, they follow the scene, in the background.
class LevelSurvey {
public:
    bool tints = false;

    [[nodiscard]] bool is_checking() const { return checks_ > 0; }
    void check_anew() { ++checks_; }
    /// Call it in each frame.
    void keep_up_to_date(Context& context);
    void reset(Context& context);
    void draw(const Context& context, Sketch& sketch) const;

    /// Returns the last check that has ended, or null.
    [[nodiscard]] std::shared_ptr<const LevelCheck> latest() const {
        return answer_.latest() ? answer_.latest()->check : nullptr;
    }
    /// Returns the check of the scene as it is now, or null.
    [[nodiscard]] std::shared_ptr<const LevelCheck> current() const { return answer_.current() ? latest() : nullptr; }
    /// Returns the findings so far. It is null until the user asks for a check.
    [[nodiscard]] FindingsPtr findings() const;
    /// Returns why the last check could not start or may have missed much, or an empty string.
    [[nodiscard]] std::string doubt() const;
    [[nodiscard]] static bool is_running(const Context& context);

private:
    struct Question {
        std::uint64_t object_changes = 0;
        PlayerCapsule player;
        Vec3 start{0};
        std::optional<std::array<Vec3, 2>> region;
        /// How often the user has asked for a check.
        int checks = 0;

        bool operator==(const Question&) const = default;
    };
    struct Answer {
        std::shared_ptr<const LevelCheck> check;
        std::string doubt;
    };
    struct Tints {
        RenderMeshPtr reached, unreached;
    };

    std::function<Result<Answer>(Progress&)> work_for(Context& context, const Question& question);

    int checks_ = 0;
    BackgroundAnswer<Question, Answer> answer_;
    BackgroundAnswer<std::shared_ptr<const LevelCheck>, Tints> tints_;
    /// What a running check has found so far.
    Latest<std::vector<LevelFinding>> preview_;
};

}  // namespace hitlab
