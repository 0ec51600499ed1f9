#pragma once

#include "app/document/background_answer.hpp"
#include "app/document/edits.hpp"
#include "app/document/playback.hpp"
#include "core/ops/robot.hpp"

namespace hitlab {

/// Holds the joint values of the document's robots, which set a pose and are not edits. One robot is the current one,
/// which is graded, fitted and exported.
class Robots {
public:
    /// Two links that touch in the current pose and are not an ignored pair.
    struct Touch {
        enum class Kind : std::uint8_t { real, only_colliders, only_meshes };

        LinkPair links;
        Kind kind = Kind::real;
        Vec3 point{0};  ///< In world space.
    };

    Robots(Document& document, Edits& edits, Jobs& jobs, Notices& notices, const Playback& playback)
        : document_(document), edits_(edits), jobs_(jobs), notices_(notices), playback_(playback) {}

    /// They are for the current robot.
    RobotFitOptions options;

    /// Keeps the robots posed while their objects are edited. Call it every frame.
    void update();
    /// Makes the active object's robot current, or else keeps the current one, or else takes the scene's first. This
    /// searches the scene, so only the Robot tool calls it.
    void choose();

    /// Returns the current robot, or null. Every method below requires one.
    [[nodiscard]] const Robot* robot() const { return current_.robot.get(); }
    /// Returns a link's object, or no_object if it was deleted.
    [[nodiscard]] ObjectId object_of(int link) const { return current_.objects[link]; }
    /// Returns the link-to-world transform in the current pose.
    [[nodiscard]] Affine place_of(int link) const;

    [[nodiscard]] const JointValues& values() const { return values_.at(current_.root); }
    /// Sets the joint values, clamped to the joint limits.
    void set_values(JointValues values);
    [[nodiscard]] const std::vector<Touch>& touches();

    /// Grades the colliders in the background, if they have changed since the last call.
    void keep_graded();
    /// Returns null until the current colliders have been graded.
    [[nodiscard]] const RobotFit* grade() const {
        return grade_.answered() == current_.colliders ? grade_.latest().get() : nullptr;
    }
    /// Fits every link in the background, as one undo step. Those with a locked part stay as they are.
    void fit();
    /// Exports the robot with its current colliders, in the background.
    void export_to(const RobotOutput& output);
    /// These write and read `options`.
    void save_settings(const Path& path);
    void load_settings(const Path& path);

private:
    struct Current {
        ObjectId root = no_object;
        std::shared_ptr<const Robot> robot;
        /// These vectors have one element for each link.
        std::vector<ObjectId> objects;
        std::vector<ColliderPtr> object_colliders;
        /// The colliders in each link's frame.
        LinkColliders colliders;
        std::shared_ptr<const LinkShapes> shapes;
    };

    [[nodiscard]] ObjectId root_to_take() const;
    [[nodiscard]] ops::RobotRequest grading_request() const;
    void take(ObjectId root);
    void show();
    void find_touches();

    Document& document_;
    Edits& edits_;
    Jobs& jobs_;
    Notices& notices_;
    const Playback& playback_;

    /// The joint values of each robot, by the id of its root.
    std::map<ObjectId, JointValues> values_;
    Current current_;
    std::optional<std::vector<Touch>> touches_;
    BackgroundAnswer<LinkColliders, RobotFit> grade_;
    /// The grade that `touches_` was found with.
    std::shared_ptr<const RobotFit> touches_grade_;
    /// The document's counters when the pose was shown and when the robot was chosen.
    std::uint64_t generation_ = 0, shown_changes_ = 0;
    std::optional<std::pair<std::uint64_t, ObjectId>> chosen_at_;
};

}  // namespace hitlab
