#pragma once

#include "app/document/background_answer.hpp"
#include "app/document/edits.hpp"
#include "app/document/playback.hpp"
#include "core/ops/robot.hpp"

namespace hitlab {

/// The document's robots. It holds the values of their joints, which make a pose and are no edit. One robot is in hand,
/// to be graded, fitted and exported.
class Robots {
public:
    /// Two links that touch in the present pose, and that are not ignored.
    struct Touch {
        enum class Kind : std::uint8_t { real, only_colliders, only_meshes };

        LinkPair links;
        Kind kind = Kind::real;
        Vec3 point{0};  ///< In the world.
    };

    Robots(Document& document, Edits& edits, Jobs& jobs, Notices& notices, const Playback& playback)
        : document_(document), edits_(edits), jobs_(jobs), notices_(notices), playback_(playback) {}

    RobotFitOptions options;

    /// Call it every frame. It keeps the posed robots so while their objects are edited.
    void update();
    /// Takes the robot of the active object in hand, or else keeps the last, or else takes the first. That searches the
    /// scene, so it is called only while robots are worked on.
    void choose();

    /// The one in hand, or null. All below needs one.
    [[nodiscard]] const Robot* robot() const { return in_hand_.robot.get(); }
    /// no_object if it was deleted.
    [[nodiscard]] ObjectId object_of(int link) const { return in_hand_.objects[link]; }
    /// Of the link's frame in the world, as it is posed.
    [[nodiscard]] Affine place_of(int link) const;

    [[nodiscard]] const JointValues& values() const { return values_.at(in_hand_.root); }
    /// Each is held within its range.
    void set_values(JointValues values);
    [[nodiscard]] const std::vector<Touch>& touches();

    /// Grades the colliders in the background, if they have changed since the last call.
    void keep_graded();
    /// Null until that is done.
    [[nodiscard]] const RobotFit* grade() const {
        return grade_.answered() == in_hand_.colliders ? grade_.latest().get() : nullptr;
    }
    /// In the background, as one step of the history.
    void fit();
    /// In the background, with the colliders as they are.
    void export_to(const RobotOutput& output);

private:
    struct InHand {
        ObjectId root = no_object;
        std::shared_ptr<const Robot> robot;
        /// These have one for each link.
        std::vector<ObjectId> objects;
        std::vector<ColliderPtr> in_objects;
        /// In the links' frames.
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

    /// By the ids of their roots.
    std::map<ObjectId, JointValues> values_;
    InHand in_hand_;
    std::optional<std::vector<Touch>> touches_;
    BackgroundAnswer<LinkColliders, RobotFit> grade_;
    /// The grade that `touches_` was found with.
    std::shared_ptr<const RobotFit> touches_grade_;
    /// The document's, when the pose was shown and when the robot was chosen.
    std::uint64_t generation_ = 0, shown_changes_ = 0;
    std::optional<std::pair<std::uint64_t, ObjectId>> chosen_at_;
};

}  // namespace hitlab
