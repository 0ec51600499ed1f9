#include "app/document/robots.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/fit/hand/part_set.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/robot_settings.hpp"

namespace hitlab {
namespace {

constexpr const char* grading_job = "Trying poses";

/// Returns the robot whose root is this object, or null.
std::shared_ptr<const Robot> robot_at(const Scene& scene, ObjectId id) {
    const FileNode* node = scene.contains(id) ? scene[id].node.get() : nullptr;
    return node && node->is_root() ? node->file->robot : nullptr;
}

/// Returns each link's object below `root`, or no_object for a link that has none.
std::vector<ObjectId> link_objects(const Scene& scene, ObjectId root) {
    const std::deque<FileNode>& nodes = scene[root].node->file->nodes();
    std::unordered_map<const FileNode*, ObjectId> by_node;
    for (const ObjectId id : scene.subtrees(std::array{root})) by_node.try_emplace(scene[id].node.get(), id);
    std::vector<ObjectId> objects;
    for (int link = 0; link < robot_at(scene, root)->link_count(); ++link) {
        const auto found = by_node.find(&nodes[link + 1]);
        objects.push_back(found == by_node.end() ? no_object : found->second);
    }
    return objects;
}

/// Applies each joint's motion on top of its object's own transform, so a link that the user has moved stays moved.
void add_link_poses(const Scene& scene, ObjectId root, const JointValues& values, Poses& poses) {
    const Robot& robot = *robot_at(scene, root);
    const std::vector<Affine> places = robot.places(values);
    const std::vector<ObjectId> objects = link_objects(scene, root);
    const Affine upright = robot.tree.conversion();
    std::unordered_map<ObjectId, Affine> motions;
    for (int link = 1; link < robot.link_count(); ++link) {
        const Affine unmoved = places[robot.parent_of(link)] * robot.tree.nodes[link].place.affine();
        motions.emplace(objects[link], upright * unmoved.inverse() * places[link] * upright.inverse());
    }
    std::unordered_map<ObjectId, Affine> world{{scene[root].parent, scene.world_transform(scene[root].parent)}};
    for (const ObjectId id : scene.subtrees(std::array{root})) {
        const Affine place = world.at(scene[id].parent) * scene[id].transform.affine() * motions[id];
        world.emplace(id, place);
        poses.emplace_back(id, place);
    }
}

}  // namespace

void Robots::update() {
    if (std::exchange(generation_, document_.generation()) != document_.generation()) {
        values_.clear();
        current_ = {};
        chosen_at_.reset();
        grade_ = {};
    }
    if (!values_.empty() && (shown_changes_ != document_.object_changes() || !document_.stage().is_posed())) show();
}

void Robots::show() {
    touches_.reset();
    // A running simulation owns the displayed pose.
    if (playback_.simulation()) return;
    shown_changes_ = document_.object_changes();
    Poses poses;
    for (const auto& [root, values] : values_) {
        const std::shared_ptr<const Robot> robot = robot_at(document_.scene(), root);
        if (robot && robot->links.size() == values.size()) add_link_poses(document_.scene(), root, values, poses);
    }
    document_.show_pose(poses);
}

ObjectId Robots::root_to_take() const {
    const Scene& scene = document_.scene();
    for (ObjectId id = document_.active(); id != no_object; id = scene[id].parent) {
        if (robot_at(scene, id)) return id;
    }
    if (robot_at(scene, current_.root)) return current_.root;
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        if (robot_at(scene, id)) return id;
    }
    return no_object;
}

void Robots::choose() {
    update();
    const std::pair now(document_.object_changes(), document_.active());
    if (std::exchange(chosen_at_, now) != now) take(root_to_take());
}

void Robots::take(ObjectId root) {
    const Scene& scene = document_.scene();
    const Current before = std::exchange(current_, {root, robot_at(scene, root)});
    if (!robot()) return;
    const bool is_same = before.robot == current_.robot;
    if (!is_same) {
        if (!options.check(*robot())) options.rules.clear();
        grade_ = {};
        jobs_.abandon(grading_job);
    }
    current_.objects = link_objects(scene, root);
    current_.colliders = robot()->own_colliders();
    for (int link = 0; link < robot()->link_count(); ++link) {
        const ObjectId id = object_of(link);
        const ColliderPtr& shape =
            current_.object_colliders.emplace_back(id == no_object ? nullptr : scene[id].collider.shape);
        if (id == no_object || scene[id].collider == scene[id].node->collider) continue;
        ColliderPtr& collider = current_.colliders[link];
        if (!shape || shape->parts().empty()) {
            collider = nullptr;
        } else if (is_same && before.object_colliders[link] == shape && before.colliders[link] != collider) {
            collider = before.colliders[link];
        } else {
            collider = transformed(*shape, robot()->tree.conversion().inverse());
        }
    }
    const bool has_same_shapes = is_same && before.colliders == current_.colliders;
    current_.shapes = has_same_shapes ? before.shapes : std::make_shared<LinkShapes>(*robot(), current_.colliders);
    JointValues& values = values_[root];
    set_values(values.size() == robot()->links.size() ? values : robot()->rest_values());
}

Affine Robots::place_of(int link) const {
    assert(robot() && object_of(link) != no_object);
    return document_.stage().world_transform(object_of(link)) * robot()->tree.conversion();
}

void Robots::set_values(JointValues values) {
    assert(robot() && values.size() == robot()->links.size());
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = std::clamp(values[i], robot()->tree.joints[i].lower, robot()->tree.joints[i].upper);
    values_[current_.root] = std::move(values);
    show();
}

const std::vector<Robots::Touch>& Robots::touches() {
    if (std::exchange(touches_grade_, grade_.latest()) != grade_.latest() || !touches_) find_touches();
    return *touches_;
}

void Robots::find_touches() {
    touches_.emplace();
    const LinkShapes& shapes = *current_.shapes;
    const std::vector<Affine> places = robot()->places(values());
    const Affine to_world = document_.stage().world_transform(current_.root);
    // Use the previous grade while a new one is being computed.
    std::set<LinkPair> ignored;
    for (const PairFinding& pair :
         touches_grade_ ? std::span(touches_grade_->self_collision.pairs) : std::span<const PairFinding>()) {
        if (pair.verdict == PairClass::always || pair.verdict == PairClass::resting) ignored.insert(pair.links);
    }
    for (const auto& [first, second] : robot()->disabled_pairs) ignored.insert({first, second});
    for (const LinkPair& pair : shapes.pairs()) {
        if (shapes.are_adjacent(pair) || ignored.contains(pair)) continue;
        const std::optional<Vec3> by_colliders = shapes.where_colliders_touch(pair, places);
        const std::optional<Vec3> really = shapes.where_really_touch(pair, places);
        if (really) {
            touches_->push_back({pair, by_colliders ? Touch::Kind::real : Touch::Kind::only_meshes, to_world(*really)});
        } else if (by_colliders) {
            touches_->push_back({pair, Touch::Kind::only_colliders, to_world(*by_colliders)});
        }
    }
}

ops::RobotRequest Robots::grading_request() const {
    return {.robot = current_.robot, .keeps_colliders = true, .colliders = current_.colliders};
}

void Robots::keep_graded() {
    grade_.ask(jobs_, grading_job, current_.colliders, true, [&] {
        return [request = grading_request()](Progress& progress) {
            return ops::run(request, &progress).map([](const ops::RobotReport& report) { return *report.fit; });
        };
    });
}

void Robots::fit() {
    assert(robot());
    std::vector<ObjectId> ids;
    std::vector<int> links;
    for (int link = 0; link < robot()->link_count(); ++link) {
        const bool is_fitted =
            robot()->links[link].visual || (options.is_of_spheres() && robot()->links[link].collision);
        if (object_of(link) == no_object || !is_fitted) continue;
        if (!parts_by_lock(document_.scene()[object_of(link)].collider.shape, true).empty()) continue;
        ids.push_back(object_of(link));
        links.push_back(link);
    }
    const auto work = [this, request = ops::RobotRequest{.robot = current_.robot, .options = options}, links](
                          ObjectChanges& changes, Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(report, ops::run(request, &progress));
        for (std::size_t i = 0; i < links.size(); ++i) {
            const ColliderPtr& fitted = report.fit->links[links[i]].collider;
            Object& object = changes[i].second.value();
            object.collider = object.node->collider;
            if (fitted != request.robot->links[links[i]].collision)
                object.collider = {std::nullopt, transformed(*fitted, request.robot->tree.conversion())};
        }
        return [this, report] { notices_.show(report); };
    };
    edits_.make_colliders("Fit all links", ids, work);
}

void Robots::save_settings(const Path& path) {
    const OutputGuard guard(inputs_of(document_.scene(), document_.path()));
    if (notices_.succeeded(guard.write(path, ops::robot_settings_text(options))))
        notices_.tell(Notice::Level::info, "Wrote " + path_text(path.filename()));
}

void Robots::load_settings(const Path& path) {
    std::vector<std::string> warnings;
    const Result<RobotFitOptions> read = ops::read_robot_settings(path, warnings);
    choose();
    if (!notices_.succeeded(read) || !robot() || !notices_.succeeded(read->check(*robot()))) return;
    options = *read;
    notices_.warn(warnings);
}

void Robots::export_to(const RobotOutput& output) {
    assert(robot());
    const std::string name = path_text(output.path.filename());
    ops::RobotRequest request = grading_request();
    if (grade()) request.grade = grade_.latest();
    request.output = output;
    request.format = output.format;
    request.in_use = inputs_of(document_.scene(), document_.path());
    const auto work = [this, name, request](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(report, ops::run(request, &progress));
        return [this, name, report] {
            notices_.tell(Notice::Level::info, "Wrote " + name);
            notices_.show(report);
        };
    };
    jobs_.start_another("Writing " + name, work).is_essential = true;
}

}  // namespace hitlab
