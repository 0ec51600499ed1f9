#pragma once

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

    void check_anew() {
        checks_ = true;
        asked_.reset();
    }
    /// Call it in each frame, with the place that the player starts from.
    void keep_up_to_date(Context& context, const std::optional<Vec3>& start);
    void reset(Context& context);

    /// Null until it is known, and unless it is wanted.
    [[nodiscard]] RenderMeshPtr carpet() const { return tints ? carpet_ : nullptr; }
    /// In square metres.
    [[nodiscard]] std::optional<double> area() const { return area_; }
    /// Nothing until the level has been checked.
    [[nodiscard]] const std::optional<std::vector<Row>>& rows() const { return rows_; }
    /// It rises with each new list.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    [[nodiscard]] static bool is_running(const Context& context);

private:
    struct Question {
        std::uint64_t object_changes = 0;
        PlayerCapsule player;
        Vec3 start{0};
        bool checks = false;

        bool operator==(const Question&) const = default;
    };

    bool checks_ = false;
    std::optional<Question> asked_;
    RenderMeshPtr carpet_;
    std::optional<double> area_;
    std::optional<std::vector<Row>> rows_;
    std::uint64_t version_ = 0;
};

}  // namespace hitlab
