#include "core/robot/robot.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/io/engines/mjcf/mjcf.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::writers {
namespace {

/// MuJoCo reads no larger STL.
constexpr std::size_t max_stl_faces = 200'000;

/// MuJoCo computes the inertia of every mesh, and rejects one that has almost no volume.
bool has_volume(const Mesh& mesh) {
    constexpr double min_half_thickness = 5e-5;
    const std::vector<Vec3> corners = compacted(mesh).vertices;
    return corners.size() >= 4 && min_component(bounding_box(corners, spread_axes(corners)).half) > min_half_thickness;
}

/// Splits a link's visuals by colour. A flat piece, such as a label, is merged into the largest piece.
std::vector<std::pair<Color, Mesh>> coloured_pieces(const Model& model, std::span<const Material> materials) {
    std::vector<std::pair<Color, Mesh>> pieces;
    for (const TriangleRun& run : model.runs) {
        const Color color = run.material < 0 ? white : materials[run.material].color;
        auto piece = std::ranges::find(pieces, color, &std::pair<Color, Mesh>::first);
        if (piece == pieces.end()) piece = pieces.emplace(piece, color, Mesh{model.mesh.vertices});
        std::copy_n(model.mesh.triangles.begin() + run.first, run.count, std::back_inserter(piece->second.triangles));
    }
    std::ranges::stable_sort(pieces, std::greater(), [](const auto& piece) { return piece.second.area(); });
    for (std::size_t i = pieces.size() - 1; i > 0; --i) {
        if (has_volume(pieces[i].second) && has_volume(pieces[0].second)) continue;
        std::ranges::copy(pieces[i].second.triangles, std::back_inserter(pieces[0].second.triangles));
        pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return pieces;
}

class RobotMjcf {
public:
    RobotMjcf(const RobotJob& job, Exported& exported)
        : job_(job), robot_(job.robot), notes_(exported.notes), meshes_(job, exported), children_(robot_.links.size()) {
        for (int link = 1; link < robot_.link_count(); ++link) children_[robot_.parent_of(link)].push_back(link);
    }

    std::string file() {
        const pugi::xml_node root = add_element(document_, "mujoco", {{"model", robot_.name}});
        add_element(root, "compiler", {{"angle", "radian"}, {"inertiafromgeom", "false"}});
        // The servos' damping is stable only if it is integrated implicitly.
        add_element(root, "option", {{"integrator", "implicit"}});
        const pugi::xml_node defaults = add_element(root, "default");
        add_element(add_element(defaults, "default", {{"class", "visual"}}), "geom",
                    {{"contype", "0"}, {"conaffinity", "0"}, {"group", "2"}});
        add_element(add_element(defaults, "default", {{"class", "collision"}}), "geom", {{"group", "3"}});
        assets_ = add_element(root, "asset");
        const pugi::xml_node world = add_element(root, "worldbody");
        const pugi::xml_node contact = add_element(root, "contact");
        equalities_ = add_element(root, "equality");
        actuators_ = add_element(root, "actuator");

        add_body(0, world);
        add_keyframes(add_element(root, "keyframe"));
        for (const PairFinding& pair : job_.self_collision.pairs) {
            if (pair.is_ignored())
                add_element(contact, "exclude",
                            {{"body1", body_name(pair.links.first)}, {"body2", body_name(pair.links.second)}});
        }
        note_links(notes_, massless_,
                   "had no mass, which MuJoCo needs for a moving link, and got that of its collider filled with water, "
                   "or a milligram");
        note_links(notes_, invalid_inertias_,
                   "had an inertia that no solid can have, which MuJoCo refuses, and got the nearest that one can");
        note_links(notes_, concave_, "kept a concave mesh, of which MuJoCo takes the convex hull");
        note_links(notes_, flat_, "had visuals without any thickness, which MuJoCo refuses, so they are left out");
        return mjcf_file(document_);
    }

private:
    /// A root link called "world" is MuJoCo's world body.
    [[nodiscard]] bool is_world(int link) const { return link == 0 && robot_.link_name(0) == "world" && !is_freed(0); }
    /// Returns whether the root gets a free joint. One that has a floating joint below it is the world already.
    [[nodiscard]] bool is_freed(int link) const {
        const auto floats = [&](int child) { return robot_.links[child].joint == JointType::floating; };
        return link == 0 && job_.has_free_base &&
               !(robot_.link_name(0) == "world" && std::ranges::any_of(children_[0], floats));
    }
    [[nodiscard]] std::string body_name(int link) const {
        return robot_.link_name(link) + (!is_world(link) && robot_.link_name(link) == "world" ? "_link" : "");
    }

    void add_body(int link, pugi::xml_node parent) {
        pugi::xml_node body = parent;
        if (!is_world(link)) {
            Transform origin = robot_.tree.nodes[link].place.transform;
            if (is_freed(link)) origin.position = job_.places_in(robot_.rest_values())[0].offset;
            body = add_element(
                parent, "body",
                {{"name", body_name(link)}, {"pos", origin.position}, {"quat", mjcf_quaternion(origin.rotation)}});
            if (const std::optional<MassProperties> mass = mass_of(link)) add_inertial(link, body, *mass);
        }
        if (is_freed(link)) add_element(body, "freejoint");
        add_joints(link, body);
        add_visuals(link, body);
        add_collider(link, body);
        for (const int child : children_[link]) add_body(child, body);
    }

    [[nodiscard]] bool has_mass(int link) const {
        return robot_.links[link].inertial && robot_.links[link].inertial->mass > 0;
    }

    std::optional<MassProperties> mass_of(int link) {
        if (has_mass(link)) return robot_.links[link].inertial;
        if (robot_.links[link].joint == JointType::fixed && !is_freed(link)) return std::nullopt;
        for (int other = link + 1; other < robot_.link_count(); ++other) {
            if (robot_.body_of(other) == link && has_mass(other)) return std::nullopt;
        }
        massless_.push_back(robot_.link_name(link));
        return stand_in_mass(job_.colliders[link]);
    }

    void add_inertial(int link, pugi::xml_node body, const MassProperties& mass) {
        const std::optional<MassProperties> valid = with_possible_inertia(mass);
        if (valid) invalid_inertias_.push_back(robot_.link_name(link));
        add_mjcf_inertial(body, valid.value_or(mass));
    }

    void add_joints(int index, pugi::xml_node body) {
        const Link& link = robot_.links[index];
        const Joint& joint = robot_.tree.joints[index];
        const auto add = [&](const char* suffix, const char* type, const Vec3& axis, XmlAttributes more = {}) {
            if (link.damping > 0) more.push_back({"damping", link.damping});
            if (link.friction > 0) more.push_back({"frictionloss", link.friction});
            add_attributes(add_element(body, "joint", {{"name", joint.name + suffix}, {"type", type}, {"axis", axis}}),
                           more);
        };
        const Mat3 axes = link.joint == JointType::planar ? basis_around(joint.axis) : Mat3(1);
        switch (link.joint) {
            case JointType::fixed: return;
            case JointType::planar:
                add("_x", "slide", axes[0]);
                add("_y", "slide", axes[1]);
                return add("", "hinge", axes[2]);
            case JointType::floating:
                // Only a child of the world body can have a free joint.
                if (is_world(robot_.parent_of(index))) {
                    add_element(body, "freejoint", {{"name", joint.name}});
                    return;
                }
                add("_x", "slide", axes[0]);
                add("_y", "slide", axes[1]);
                add("_z", "slide", axes[2]);
                return add("", "ball", axes[2]);
            case JointType::revolute:
            case JointType::continuous:
            case JointType::prismatic: break;
        }
        add_equality(index);
        XmlAttributes limits;
        if (joint.lower < joint.upper && std::isfinite(joint.upper - joint.lower))
            limits = {{"limited", "true"}, {"range", fmt::format("{} {}", joint.lower, joint.upper)}};
        if (joint.reference != 0) limits.push_back({"ref", joint.reference});
        if (robot_.is_driven(index)) add_actuator(index, limits);
        add("", joint.slides ? "slide" : "hinge", joint.axis, limits);
    }

    /// A wheel gets a motor, whose control is its torque. Any other joint gets a servo, whose control is its position.
    void add_actuator(int index, XmlAttributes& of_joint) {
        const Joint& joint = robot_.tree.joints[index];
        const JointDrive drive = JointDrive::of(robot_, index);
        const double effort = robot_.links[index].effort;
        if (drive.armature > 0) of_joint.push_back({"armature", fmt::format("{:.3g}", drive.armature)});
        const pugi::xml_node actuator = add_element(actuators_, drive.stiffness > 0 ? "general" : "motor",
                                                    {{"name", joint.name}, {"joint", joint.name}});
        if (effort > 0)
            add_attributes(actuator, {{"forcelimited", "true"}, {"forcerange", fmt::format("{} {}", -effort, effort)}});
        servos_[index] = drive.stiffness > 0;
        if (!servos_[index]) return;
        add_attributes(actuator, {{"biastype", "affine"},
                                  {"gainprm", fmt::format("{:.4g}", drive.stiffness)},
                                  {"biasprm", fmt::format("0 {:.4g} {:.4g}", -drive.stiffness, -drive.damping)}});
        if (std::isfinite(joint.upper - joint.lower))
            add_attributes(actuator,
                           {{"ctrllimited", "true"}, {"ctrlrange", fmt::format("{} {}", joint.lower, joint.upper)}});
    }

    /// The first keyframe is "home", in which nothing touches. The robot's named poses follow.
    void add_keyframes(pugi::xml_node keyframes) const {
        std::vector<NamedPose> poses{{"home", job_.start_pose()}};
        for (const NamedPose& pose : robot_.poses) {
            if (pose.name != "home" || pose.values != poses[0].values) poses.push_back(pose);
        }
        UniqueNames names;
        for (const auto& [name, values] : poses) {
            const std::vector<Affine> places = job_.places_in(values);
            std::vector<std::string> positions, controls;
            for (int link = 0; link < robot_.link_count(); ++link) {
                const JointType type = robot_.links[link].joint;
                const Transform place = Transform::from(places[link]);
                if (is_freed(link) || (type == JointType::floating && is_world(robot_.parent_of(link)))) {
                    positions.push_back(spaced(place.position) + " " + mjcf_quaternion(place.rotation));
                } else if (type != JointType::fixed) {
                    positions.push_back(type == JointType::floating ? "0 0 0 1 0 0 0"
                                        : type == JointType::planar ? "0 0 0"
                                                                    : XmlValue(robot_.value_of(link, values)).text);
                }
                if (robot_.is_driven(link)) controls.push_back(XmlValue(servos_.at(link) ? values[link] : 0).text);
            }
            if (positions.empty()) return;
            const pugi::xml_node key =
                add_element(keyframes, "key", {{"name", names.take(name)}, {"qpos", join(positions, " ")}});
            if (!controls.empty()) add_attributes(key, {{"ctrl", join(controls, " ")}});
        }
    }

    /// Adds an equality constraint for a mimic joint, or for a joint that its limits lock.
    void add_equality(int index) {
        const Joint& joint = robot_.tree.joints[index];
        const std::optional<Mimic>& mimic = robot_.links[index].mimic;
        if (robot_.is_driven(index)) return;
        const bool has_leader = mimic && robot_.links[mimic->leader].has_value();
        XmlAttributes attributes{{"joint1", joint.name}};
        if (has_leader) attributes.push_back({"joint2", robot_.tree.joints[mimic->leader].name});
        // The terms are about the joints' references, in which a mimic joint has its offset.
        attributes.push_back(
            {"polycoef", fmt::format("{} {} 0 0 0", mimic ? 0 : joint.lower, has_leader ? mimic->multiplier : 0)});
        add_element(equalities_, "joint", attributes);
    }

    void add_visuals(int link, pugi::xml_node body) {
        const int mesh = robot_.tree.nodes[link].mesh;
        if (mesh < 0) return;
        for (const auto& [color, piece] : coloured_pieces(robot_.tree.meshes[mesh].model, robot_.tree.materials)) {
            const std::size_t files = (piece.triangles.size() + max_stl_faces - 1) / max_stl_faces;
            std::vector<Mesh> chunks(files, Mesh{piece.vertices});
            for (std::size_t i = 0; i < piece.triangles.size(); ++i)
                chunks[i * files / piece.triangles.size()].triangles.push_back(piece.triangles[i]);
            for (const Mesh& chunk : chunks) add_visual(link, body, chunk, to_unit(color));
        }
    }

    void add_visual(int link, pugi::xml_node body, const Mesh& mesh, const glm::vec4& color) {
        if (!has_volume(mesh)) return flat_.push_back(robot_.link_name(link));
        const std::string file = meshes_.add(robot_.link_name(link), mesh);
        const auto [entry, is_new] = visual_assets_.try_emplace(file);
        if (is_new) {
            entry->second = asset_names_.take(robot_.link_name(link) + "_visual");
            add_element(assets_, "mesh", {{"name", entry->second}, {"file", file}});
        }
        const std::string rgba = fmt::format("{:.3g} {:.3g} {:.3g} 1", color.r, color.g, color.b);
        add_element(body, "geom", {{"class", "visual"}, {"type", "mesh"}, {"mesh", entry->second}, {"rgba", rgba}});
    }

    void add_collider(int link, pugi::xml_node body) {
        if (!job_.colliders[link]) return;
        const std::vector<Part>& parts = job_.colliders[link]->parts();
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const std::string name = asset_names_.take(fmt::format("{}_{}", robot_.link_name(link), i));
            set_mjcf_geometry(add_element(body, "geom", {{"name", name}, {"class", "collision"}}), parts[i], name,
                              assets_);
        }
        if (std::ranges::any_of(parts, [](const Shape& part) { return as_mesh(part) && !is_convex(*as_mesh(part)); }))
            concave_.push_back(robot_.link_name(link));
    }

    const RobotJob& job_;
    const Robot& robot_;
    std::vector<std::string>& notes_;
    RobotMeshes meshes_;
    std::vector<std::vector<int>> children_;
    UniqueNames asset_names_;
    /// Maps a mesh file to the name of its asset.
    std::map<std::string, std::string> visual_assets_;
    pugi::xml_document document_;
    pugi::xml_node assets_, equalities_, actuators_;
    /// For each driven link, whether its actuator is a servo.
    std::map<int, bool> servos_;
    /// The names of the links that each note is about.
    std::vector<std::string> massless_, invalid_inertias_, concave_, flat_;
};

}  // namespace

Exported robot_mjcf(const RobotJob& job) {
    Exported exported;
    std::string text = RobotMjcf(job, exported).file();
    exported.files.push_back({job.path, std::move(text)});
    return exported;
}

}  // namespace hitlab::writers
