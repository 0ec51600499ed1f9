#include "app/tools/robot/robot_views.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/split.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

struct TouchStyle {
    Color color;
    const char* words;
};

/// The styles are in the order of Robots::Touch::Kind.
constexpr std::array<TouchStyle, 3> touch_styles{{{palette::hit, "touch"},
                                                  {palette::warning, "touch only by their colliders"},
                                                  {rgb(0xc08cff), "touch, but not their colliders"}}};

bool has_impossible_inertia(const Link& link) {
    return link.inertial && with_possible_inertia(*link.inertial);
}

class RobotTool : public Tool {
public:
    explicit RobotTool(Robots& robots) : robots_(robots) {}

    [[nodiscard]] const char* name() const override { return "Robot"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 1}, {0.55, 1}},
                {{0.28, 1}, {0.08, 0.45}, {0.6, 0.12}},
                {{0.98, 0.12}, {0.75, -0.04}, {0.6, 0.12}, {0.66, 0.36}, {0.92, 0.46}}};
    }
    [[nodiscard]] std::string hint(const Context& /*context*/) const override {
        const Robot* robot = robots_.robot();
        if (!robot) return "Open a URDF or an MJCF, or drop one here.";
        const int joint = drag_.joint().value_or(robot->link_count());
        if (joint >= robot->link_count()) return "Drag a link to move its joint, or click to select it.";
        return fmt::format("Drag to {} {}.", robot->tree.joints[joint].slides ? "slide" : "rotate",
                           excerpt(robot->tree.joints[joint].name));
    }
    [[nodiscard]] const char* report_title() const override { return robots_.robot() ? "Links and pairs" : nullptr; }
    [[nodiscard]] bool applies(const Context& context) const override {
        const Scene& scene = context.scene();
        for (ObjectId id = 0; id < scene.next_id(); ++id) {
            if (!scene.contains(id)) continue;
            const Object& object = scene[id];
            if (object.node
                    ? object.node->file->robot != nullptr
                    : object.model && !object.model->is_built_in() && is_robot_file(object.model->source().path))
                return true;
        }
        return false;
    }

    void reset(Context& /*context*/) override {
        drag_ = {};
        settings_ = {};
        has_reported_ = false;
    }

    bool input(Context& context) override {
        robots_.choose();
        if (!robots_.robot()) return false;
        if (!std::exchange(has_reported_, true)) wants_report = true;
        // Do not grade during a drag, because each result would be out of date before it arrived.
        if (!ImGui::IsAnyMouseDown()) robots_.keep_graded();
        if (context.pointer.clicked) {
            const std::optional<Hit> hit = context.surface_under_pointer();
            context.document.select({hit ? hit->object : no_object});
        }
        return drag_.update(context, robots_);
    }

    void panel(Context& context) override {
        robots_.choose();
        if (!robots_.robot())
            return ui::note(
                "There is no robot here. Open a URDF or an MJCF, or Robot among the samples, to move its joints, see "
                "which links "
                "touch, and fit them all. One that is a single object has to be split first, in the Inspector.");
        settings_.draw(context, robots_);
        ImGui::Separator();
        if (ui::button("Fit all links", "Give every link a new collider, unless it has a locked part.",
                       ui::Emphasis::chosen, -0.58F))
            robots_.fit();
        ImGui::SameLine();
        offer_export(context);
        describe_grade();
        ui::heading("Joints");
        edit_joints();
    }

    void report(Context& context) override {
        robots_.choose();
        if (robots_.robot()) draw_robot_tables(context, robots_);
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& /*scene*/) override {
        constexpr std::size_t max_labels = 6;
        robots_.choose();
        if (!robots_.robot()) return;
        const ShortNames names(*robots_.robot());
        std::size_t labels = 0;
        for (const Robots::Touch& touch : robots_.touches()) {
            const TouchStyle& style = touch_styles[static_cast<std::size_t>(touch.kind)];
            for (const int link : {touch.links.first, touch.links.second}) outline(context, sketch, link, style.color);
            sketch.marker(touch.point, style.color, 10);
            if (labels++ < max_labels)
                sketch.label(touch.point, fmt::format("{} {}", names.pair(touch.links), style.words), style.color, 16);
        }
        drag_.draw(robots_, sketch);
    }

private:
    void offer_export(Context& context) {
        struct Target {
            const char* title;
            const char* suffix;
        };
        // The targets are in the order of RobotFormat.
        constexpr std::array<Target, robot_format_names.size()> targets{{{"URDF, with an SRDF", "_fitted.urdf"},
                                                                         {"MuJoCo (MJCF)", "_fitted.xml"},
                                                                         {"cuRobo's spheres", ".yml"},
                                                                         {"XRDF", ".xrdf"},
                                                                         {"OpenUSD", ".usda"}}};
        if (!ui::begin_drop_down("Export robot", "Export", false,
                                 "Write the robot with its colliders as they are now."))
            return;
        for (std::size_t i = 0; i < targets.size(); ++i) {
            RobotOutput output = output_;
            output.format = static_cast<RobotFormat>(i);
            if (!can_be_written_as(*robots_.robot(), output.format) || !ui::menu_item(targets[i].title)) continue;
            const std::string name = path_text(robots_.robot()->source.path.stem()) + targets[i].suffix;
            context.files.ask({"Export the robot", {extension_of(name)}, name},
                              [&robots = robots_, output](const Path& path) mutable {
                                  output.path = path;
                                  robots.choose();
                                  if (robots.robot()) robots.export_to(output);
                              });
        }
        if (robots_.robot()->source.is_mjcf) {
            output_ = {};
            return ImGui::EndPopup();
        }
        ImGui::Separator();
        ui::toggle("Free base", output_.has_free_base,
                   "For MuJoCo and OpenUSD: the robot floats, and starts on the ground.");
        if (std::ranges::any_of(robots_.robot()->links, has_impossible_inertia)) {
            ui::toggle("Fix inertias", output_.fixes_inertia,
                       "A link has an inertia that no solid can have, which Gazebo refuses. With this, the URDF gets "
                       "the nearest that one can.");
        }
        ImGui::EndPopup();
    }

    /// Draws the same rows with or without a grade, so that no slider moves when one arrives.
    void describe_grade() {
        std::string colliders = "…", verdicts = "…";
        if (const RobotFit* grade = robots_.grade()) {
            std::size_t parts = 0;
            double gap = 0;
            for (const LinkFit& link : grade->links) {
                parts += link.collider ? link.collider->parts().size() : 0;
                gap = std::max(gap, link.collider ? link.gap.gap() : 0);
            }
            colliders = parts == 0 ? "None" : fmt::format("{}, within {:.1f} mm", counted(parts, "part"), 1000 * gap);
            verdicts = fmt::format("in {} of poses", format_share_of_poses(grade->self_collision.disagreement()));
        }
        ui::figure("Colliders", colliders,
                   "The parts of all links, and the largest gap between a collider and its link's visual meshes.");
        ui::figure("Wrong", verdicts,
                   "How often the colliders say that the robot touches itself where its visual meshes do not, or the "
                   "other way round.");
        const std::size_t touches = robots_.touches().size();
        ui::figure(
            "Touching", touches == 0 ? "Nothing" : counted(touches, "pair"),
            "In this pose, without the pairs that are adjacent, overlap by design, or are turned off in an MJCF.");
    }

    void edit_joints() {
        const Robot& robot = *robots_.robot();
        const ShortNames names(robot);
        JointValues values = robots_.values();
        bool has_any = false;
        for (int link = 0; link < robot.link_count(); ++link) {
            if (!robot.is_driven(link)) continue;
            has_any = true;
            const Joint& joint = robot.tree.joints[link];
            const double unit = joint.slides ? 1000 : 180 / pi;
            const Vec2 range = robot.range_of(link) * unit;
            double shown = values[link] * unit;
            ImGui::PushID(link);
            const std::string label = ui::shortened(names.joint(link), ui::px(86));
            if (ui::slider(label.c_str(), shown, {range.x, range.y}, joint.slides ? "%.1f mm" : "%.1f°", joint.name))
                values[link] = shown / unit;
            ImGui::PopID();
        }
        if (!has_any) return ui::note("None of its joints moves.");
        if (ui::button("Rest", "Put each joint as near to 0 as it goes.", ui::Emphasis::plain, -0.5F))
            values = robot.rest_values();
        ImGui::SameLine();
        if (ui::button("Random pose", {}, ui::Emphasis::plain, -0.5F)) values = sampled_pose(robot, ++random_poses_);
        if (!robot.poses.empty() && ui::begin_drop_down("Named poses", "Named poses", false,
                                                        "The group states of its SRDF, or its keyframes.")) {
            for (const NamedPose& pose : robot.poses) {
                ImGui::PushID(&pose);
                if (ui::selectable(pose.name, pose.values == values)) values = pose.values;
                ImGui::PopID();
            }
            ImGui::EndPopup();
        }
        if (values != robots_.values()) robots_.set_values(std::move(values));
    }

    void outline(const Context& context, Sketch& sketch, int link, Color color) const {
        const ObjectId id = robots_.object_of(link);
        if (id == no_object || !context.stage().is_shown(id) || !context.scene()[id].model) return;
        sketch.list().add({.name = "Touching link",
                           .queue = queue::overlay - 1,
                           .state = DrawState::blended(Shader::outline, DepthTest::always),
                           .mesh = detail_levels(*context.scene()[id].model).mesh(0)},
                          context.stage().world_transform(id), color);
    }

    Robots& robots_;
    RobotSettingsPanel settings_;
    JointDrag drag_;
    int random_poses_ = 0;
    bool has_reported_ = false;
    /// The options of an export.
    RobotOutput output_;
};

}  // namespace

ToolPtr robot_tool(Robots& robots) {
    return std::make_unique<RobotTool>(robots);
}

}  // namespace hitlab
