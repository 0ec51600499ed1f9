// Reads the bodies, joints and keyframes of an MJCF. A link has one joint, so a body with more gets helper links.

#include "core/io/models/mjcf/mjcf.hpp"
#include "core/io/models/robot_file.hpp"

namespace hitlab::mjcf {
namespace {

/// A joint's place in a keyframe.
struct Coordinate {
    int link = 0;
    std::size_t width = 1;  ///< 4 for a ball, whose three hinges start at `link`, and 7 for a free joint.
};

void list_bodies(pugi::xml_node parent, std::vector<pugi::xml_node>& bodies) {
    for (const pugi::xml_node body : members_of(parent, "body")) {
        bodies.push_back(body);
        list_bodies(body, bodies);
    }
}

/// Returns the angles about X, the turned Y and the turned Z that make up a rotation.
Vec3 hinge_angles(const Quat& rotation) {
    const Mat3 m = mat3_cast(rotation);
    return {std::atan2(-m[2][1], m[2][2]), std::asin(std::clamp(m[2][0], -1.0, 1.0)), std::atan2(-m[1][0], m[0][0])};
}

class BodyReader {
public:
    BodyReader(const Document& document, Robot& robot) : document_(document), robot_(robot) {}

    /// Returns the <body> of each link, or an empty element for the world and for a helper.
    Result<std::vector<pugi::xml_node>> read() {
        HITLAB_CHECK(refuse_generated_bodies());
        add_link("world", -1, {}, {}, {"", 0, false, {1, 0, 0}, 0, 0});
        for (const pugi::xml_node body : bodies_of(document_)) HITLAB_CHECK(read_body(body));
        if (robot_.link_count() == 1) return fail("the model has no <body>");
        for (const pugi::xml_node equality : document_.all("equality", "joint")) HITLAB_CHECK(read_equality(equality));
        for (const pugi::xml_node key : document_.all("keyframe", "key")) HITLAB_CHECK(read_keyframe(key));
        return elements_;
    }

private:
    [[nodiscard]] Result<> refuse_generated_bodies() const {
        const auto is_solid = [](pugi::xml_node node) { return is_a(node, "geom") || is_a(node, "body"); };
        const pugi::xml_node maker = document_.root().find_node([&](pugi::xml_node node) {
            return is_a(node, "attach") || is_a(node, "composite") || is_a(node, "flexcomp") ||
                   (is_a(node, "replicate") && node.find_node(is_solid));
        });
        if (!maker) return {};
        return document_.fail_at(
            maker,
            fmt::format("<{}> makes bodies that are not in the file, so they cannot be fitted; open the file that "
                        "has the robot alone, or one that MuJoCo has saved",
                        maker.name()));
    }

    void add_link(std::string name, int parent, const Transform& place, Link link, Joint joint) {
        joint.node = robot_.link_count();
        robot_.tree.nodes.push_back({std::move(name), parent, {place}});
        robot_.tree.joints.push_back(std::move(joint));
        robot_.links.push_back(std::move(link));
        elements_.emplace_back();
    }

    Result<> read_body(pugi::xml_node body) {
        HITLAB_TRY(own, document_.pose(body));
        HITLAB_TRY(frames, document_.frames_around(body));
        std::string name = body.attribute("name").value();
        if (!name.empty() && !names_.insert(name).second)
            return document_.fail_at(body, fmt::format("there is another body named \"{}\"", excerpt(name)));
        if (name.empty()) name = fmt::format("body {}", link_of_.size() + 1);
        pugi::xml_node above = body.parent();
        while (is_a(above, "frame")) above = above.parent();

        std::vector<std::pair<Link, Joint>> joints;
        for (const pugi::xml_node joint : members_of(body, "joint")) HITLAB_CHECK(read_joint(joint, name, joints));
        // A mocap body can be put anywhere.
        if (joints.empty())
            joints.emplace_back(Link{body.attribute("mocap").as_bool() ? JointType::floating : JointType::fixed},
                                Joint{"", 0, false, {1, 0, 0}, 0, 0});
        if (robot_.links.size() + joints.size() > max_robot_links)
            return fail("more links than the limit of {}", with_commas(max_robot_links));
        int parent = is_a(above, "body") ? link_of_.at(above) : 0;
        Transform place{frames.position + frames.rotation * own.position, frames.rotation * own.rotation};
        for (auto& [link, joint] : joints) {
            link.is_helper = &link != &joints.back().first;
            add_link(link.is_helper ? fmt::format("{} ({})", name, joint.name) : name, parent, std::exchange(place, {}),
                     link, joint);
            parent = robot_.link_count() - 1;
        }
        elements_.back() = body;
        link_of_[body] = parent;
        return body.child("inertial") ? read_inertial(body.child("inertial"), robot_.links.back()) : Result<>();
    }

    Result<> read_joint(pugi::xml_node element, const std::string& body, std::vector<std::pair<Link, Joint>>& joints) {
        const std::string_view type =
            is_a(element, "freejoint") ? "free" : document_.attribute(element, "type").as_string("hinge");
        Joint joint{element.attribute("name").value(), 0, type == "slide", {0, 0, 1}, 0, 0};
        if (joint.name.empty()) joint.name = fmt::format("{} joint {}", body, joints.size() + 1);
        coordinates_.push_back({robot_.link_count() + static_cast<int>(joints.size()), type == "free"   ? 7U
                                                                                       : type == "ball" ? 4U
                                                                                                        : 1U});
        if (type == "free") return joints.emplace_back(Link{JointType::floating}, joint), Result<>();
        if (type != "hinge" && type != "slide" && type != "ball")
            return document_.fail_at(
                element, fmt::format("the joint's type \"{}\" is none of hinge, slide, ball and free", excerpt(type)));

        HITLAB_TRY(frames, document_.frames_around(element));
        HITLAB_TRY(anchor, document_.vector(element, "pos", Vec3(0)));
        HITLAB_TRY(axis, document_.vector(element, "axis", joint.axis));
        if (!std::isnormal(length(axis)) && type != "ball")
            return document_.fail_at(element, "the joint's axis is zero");
        joint.anchor = frames.position + frames.rotation * anchor;
        joint.axis = frames.rotation * normalize_or(axis, joint.axis);
        HITLAB_CHECK(read_range(element, type == "ball", joint));
        const bool is_limited = std::isfinite(joint.upper);
        Link link{joint.slides ? JointType::prismatic : is_limited ? JointType::revolute : JointType::continuous};
        link.damping = document_.attribute(element, "damping").as_double();
        if (type != "ball") return joints.emplace_back(link, joint), Result<>();
        for (int i = 0; i < 3; ++i) {
            joints.emplace_back(link, joint).second.name += fmt::format(" {}", "xyz"[i]);
            joints.back().second.axis = Mat3(1)[i];
        }
        return {};
    }

    Result<> read_range(pugi::xml_node element, bool is_ball, Joint& joint) const {
        std::array<double, 2> range{};
        HITLAB_CHECK(document_.numbers(element, "range", range));
        HITLAB_TRY(reference, document_.number(element, "ref", 0));
        const std::string_view limited = document_.attribute(element, "limited").as_string("auto");
        const bool is_limited = limited == "true" || (limited != "false" && range[0] < range[1]);
        if (is_limited && range[0] > range[1])
            return document_.fail_at(element, "the joint's range ends before it starts");
        const double unit = joint.slides ? 1 : document_.angle_unit();
        joint.reference = is_ball ? 0 : reference * unit;
        joint.lower = !is_limited ? -infinity : is_ball ? -std::abs(range[1]) * unit : range[0] * unit;
        joint.upper = !is_limited ? infinity : is_ball ? -joint.lower : range[1] * unit;
        return {};
    }

    Result<> read_inertial(pugi::xml_node element, Link& link) const {
        HITLAB_TRY(pose, document_.pose(element));
        HITLAB_TRY(mass, document_.number(element, "mass", 0));
        HITLAB_TRY(moments, document_.vector(element, "diaginertia", Vec3(0)));
        if (mass < 0) return document_.fail_at(element, "the mass is below 0");
        std::array<double, 6> i{moments.x, moments.y, moments.z, 0, 0, 0};
        HITLAB_CHECK(document_.numbers(element, "fullinertia", i));
        const Mat3 turn = mat3_cast(pose.rotation);
        link.inertial = MassProperties{
            mass, pose.position, turn * Mat3(i[0], i[3], i[4], i[3], i[1], i[5], i[4], i[5], i[2]) * transpose(turn)};
        return {};
    }

    /// A linear constraint between two joints is a mimic joint. Under any other, the joints are taken to move freely.
    Result<> read_equality(pugi::xml_node element) {
        std::array<double, 5> terms{0, 1, 0, 0, 0};
        HITLAB_CHECK(document_.numbers(element, "polycoef", terms));
        const std::vector<Joint>& joints = robot_.tree.joints;
        const auto follower = std::ranges::find(joints, element.attribute("joint1").value(), &Joint::name);
        const auto leader = std::ranges::find(joints, element.attribute("joint2").value(), &Joint::name);
        const auto is_driven = [&](auto joint) { return joint != joints.end() && robot_.is_driven(joint->node); };
        if (!is_driven(follower) || !is_driven(leader) || follower == leader ||
            !element.attribute("active").as_bool(true))
            return {};
        const auto is_led = [&](const Link& link) { return link.mimic && link.mimic->leader == follower->node; };
        if (terms[2] == 0 && terms[3] == 0 && terms[4] == 0 && std::ranges::none_of(robot_.links, is_led))
            set_mimic(robot_, follower->node,
                      {leader->node, terms[1], follower->reference + terms[0] - terms[1] * leader->reference});
        return {};
    }

    Result<> read_keyframe(pugi::xml_node key) {
        HITLAB_TRY(given, document_.list(key, "qpos"));
        if (given.empty() || std::ssize(robot_.poses) >= max_named_poses) return {};
        NamedPose pose{key.attribute("name").as_string("keyframe"), robot_.rest_values()};
        std::span<const double> left = given;
        for (const auto& [link, width] : coordinates_) {
            if (left.size() < width) break;
            if (width == 1) pose.values[link] = left[0];
            for (int i = 0; width == 4 && i < 3; ++i)
                pose.values[link + i] = hinge_angles(normalize(Quat(left[0], left[1], left[2], left[3])))[i];
            left = left.subspan(width);
        }
        if (!left.empty())
            return document_.fail_at(key, fmt::format("the qpos of <key> has {}, which does not suit the joints",
                                                      counted(given.size(), "number")));
        for (const Joint& joint : robot_.tree.joints)
            pose.values[joint.node] = std::clamp(pose.values[joint.node], joint.lower, joint.upper);
        robot_.poses.push_back(std::move(pose));
        return {};
    }

    const Document& document_;
    Robot& robot_;
    std::vector<pugi::xml_node> elements_;
    std::map<pugi::xml_node, int> link_of_;
    std::set<std::string> names_{"world"};
    std::vector<Coordinate> coordinates_;
};

/// Two geoms collide if the contype of one has a bit of the other's conaffinity.
void find_disabled_pairs(const Document& document, std::span<const pugi::xml_node> bodies, Robot& robot) {
    std::vector<std::array<int, 2>> masks(bodies.size());
    std::map<std::string, int> by_name;
    for (int link = 0; link < robot.link_count(); ++link) {
        by_name[robot.link_name(link)] = link;
        for (const pugi::xml_node geom : members_of(bodies[link], "geom")) {
            masks[link][0] |= document.attribute(geom, "contype").as_int(1);
            masks[link][1] |= document.attribute(geom, "conaffinity").as_int(1);
        }
        for (int other = 0; other < link && robot.links[link].collision; ++other) {
            if (robot.links[other].collision &&
                ((masks[link][0] & masks[other][1]) | (masks[link][1] & masks[other][0])) == 0)
                robot.disabled_pairs.emplace(other, link);
        }
    }
    for (const pugi::xml_node exclude : document.all("contact", "exclude"))
        robot.disabled_pairs.insert(
            std::minmax({by_name[exclude.attribute("body1").value()], by_name[exclude.attribute("body2").value()]}));
}

}  // namespace

std::vector<pugi::xml_node> bodies_of(const Document& document) {
    std::vector<pugi::xml_node> bodies;
    for (const pugi::xml_node world : document.root().children("worldbody")) list_bodies(world, bodies);
    return bodies;
}

Result<> read(Progress* progress, Robot& robot) {
    HITLAB_TRY(document, Document::parse(robot.source.text, robot.source.path));
    robot.source.text = document.text();
    robot.name = document.root().attribute("model").as_string(robot.name.c_str());
    robot.tree.side_files = document.included_files();
    HITLAB_TRY(bodies, BodyReader(document, robot).read());
    HITLAB_CHECK(read_geoms(document, bodies, progress, robot));
    find_disabled_pairs(document, bodies, robot);
    return {};
}

}  // namespace hitlab::mjcf
