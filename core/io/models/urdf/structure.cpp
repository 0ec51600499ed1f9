// Reads the links and joints of a URDF. We do that ourselves and not with urdfdom, which forgets where in the file each
// thing stood, and so could neither name a line nor have the file written back as it was.

#include <set>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/urdf/urdf.hpp"

namespace hitlab::urdf {
namespace {

class StructureReader {
public:
    StructureReader(const Fields& fields, Robot& robot) : fields_(fields), robot_(robot) {}

    /// Returns the <link> element of each of the robot's links.
    Result<std::vector<pugi::xml_node>> read(pugi::xml_node root) {
        HITLAB_CHECK(list_links(root));
        for (const pugi::xml_node joint : root.children("joint")) HITLAB_CHECK(hang_from(joint));
        HITLAB_TRY(top, find_root());
        std::vector<pugi::xml_node> elements;
        // Depth first and in the order of the file, as a hierarchy is listed.
        for (std::vector<Listed*> waiting{top}; !waiting.empty();) {
            Listed& listed = *waiting.back();
            waiting.pop_back();
            HITLAB_CHECK(add_link(listed));
            elements.push_back(listed.element);
            waiting.insert(waiting.end(), listed.children.rbegin(), listed.children.rend());
        }
        HITLAB_CHECK(read_mimics());
        return elements;
    }

private:
    struct Listed {
        std::string name;
        pugi::xml_node element, joint;
        Listed* parent = nullptr;
        std::vector<Listed*> children;
        int index = -1;
    };

    static std::string quoted_name(pugi::xml_node element) {
        return fmt::format("\"{}\"", excerpt(element.attribute("name").value()));
    }

    Result<> list_links(pugi::xml_node root) {
        for (const pugi::xml_node element : root.children("link")) {
            HITLAB_TRY(name, fields_.text(element, "name"));
            if (!links_.try_emplace(name, Listed{name, element}).second)
                return fields_.fail_at(element, "there is another link named " + quoted_name(element));
            if (std::ssize(links_) > max_robot_links)
                return fail("more links than the limit of {}", with_commas(max_robot_links));
        }
        if (links_.empty()) return fail("the robot has no <link>");
        return {};
    }

    Result<Listed*> end_of(pugi::xml_node joint, const char* end) {
        if (!joint.child(end))
            return fields_.fail_at(joint, fmt::format("joint {} has no <{}>", quoted_name(joint), end));
        HITLAB_TRY(name, fields_.text(joint.child(end), "link"));
        if (const auto found = links_.find(name); found != links_.end()) return &found->second;
        return fields_.fail_at(joint, fmt::format("the {} of joint {} is \"{}\", and there is no such link", end,
                                                  quoted_name(joint), excerpt(name)));
    }

    Result<> hang_from(pugi::xml_node joint) {
        HITLAB_TRY(name, fields_.text(joint, "name"));
        HITLAB_TRY(parent, end_of(joint, "parent"));
        HITLAB_TRY(child, end_of(joint, "child"));
        if (!joints_.try_emplace(name, child).second)
            return fields_.fail_at(joint, "there is another joint named " + quoted_name(joint));
        if (child->joint) {
            return fields_.fail_at(
                joint,
                fmt::format("the joints form a loop: link {} is the child of both {} and {}, and a URDF must be a tree",
                            quoted_name(child->element), quoted_name(child->joint), quoted_name(joint)));
        }
        for (const Listed* above = parent; above; above = above->parent) {
            if (above != child) continue;
            return fields_.fail_at(joint, fmt::format("the joints form a loop: {} makes link {} its own ancestor",
                                                      quoted_name(joint), quoted_name(child->element)));
        }
        child->joint = joint;
        child->parent = parent;
        parent->children.push_back(child);
        return {};
    }

    /// Without a loop, there is at least one.
    Result<Listed*> find_root() {
        Listed* root = nullptr;
        for (auto& [name, link] : links_) {
            if (link.parent) continue;
            if (root)
                return fail("no joint connects the links {} and {}, and a robot must have one root",
                            quoted_name(root->element), quoted_name(link.element));
            root = &link;
        }
        return root;
    }

    Result<> add_link(Listed& listed) {
        listed.index = robot_.link_count();
        Link link;
        Joint joint{listed.joint.attribute("name").value(), listed.index, false, {1, 0, 0}, 0, 0};
        if (listed.joint) HITLAB_CHECK(read_joint(listed.joint, link, joint));
        if (const pugi::xml_node inertial = listed.element.child("inertial")) {
            HITLAB_TRY(mass, read_inertial(inertial));
            link.inertial = mass;
        }
        HITLAB_TRY(origin, fields_.origin(listed.joint));
        robot_.tree.nodes.push_back({listed.name, listed.parent ? listed.parent->index : -1, {origin}});
        robot_.tree.joints.push_back(std::move(joint));
        robot_.links.push_back(std::move(link));
        return {};
    }

    Result<> read_joint(pugi::xml_node element, Link& link, Joint& joint) const {
        HITLAB_TRY(type, fields_.text(element, "type"));
        const auto* const known = std::ranges::find(joint_type_names, trim(type));
        if (known == joint_type_names.end()) {
            return fields_.fail_at(
                element, fmt::format("joint {} has the type \"{}\", which is none of {}", quoted_name(element),
                                     excerpt(type), join({joint_type_names.begin(), joint_type_names.end()}, ", ")));
        }
        link.joint = static_cast<JointType>(known - joint_type_names.begin());
        if (link.joint == JointType::fixed || link.joint == JointType::floating) return {};

        HITLAB_TRY(axis, fields_.vector(element.child("axis"), "xyz", joint.axis));
        if (!(length(axis) > 0)) return fields_.fail_at(element, "the axis is zero, of joint " + quoted_name(element));
        joint.axis = normalize(axis);
        joint.slides = link.joint == JointType::prismatic;
        HITLAB_TRY(damping, fields_.number(element.child("dynamics"), "damping", 0));
        HITLAB_TRY(friction, fields_.number(element.child("dynamics"), "friction", 0));
        link.damping = damping;
        link.friction = friction;
        // Files are careless with these, and only an export needs them.
        link.effort = std::clamp(element.child("limit").attribute("effort").as_double(), 0.0, limits::coordinate);
        link.velocity = std::clamp(element.child("limit").attribute("velocity").as_double(), 0.0, limits::coordinate);
        return link.has_value() ? read_range(element, link, joint) : Result<>();
    }

    Result<> read_range(pugi::xml_node element, Link& link, Joint& joint) const {
        const pugi::xml_node limit = element.child("limit");
        if (!limit && link.joint != JointType::continuous) {
            if (joint.slides)
                return fields_.fail_at(element, fmt::format("joint {} has no <limit>", quoted_name(element)));
            fields_.warn_at(
                element, fmt::format("joint {} has no <limit>, and is taken to be continuous", quoted_name(element)));
            link.joint = JointType::continuous;
        }
        if (link.joint == JointType::continuous) {
            joint.lower = -infinity;
            joint.upper = infinity;
            return {};
        }
        HITLAB_TRY(lower, fields_.number(limit, "lower", 0));
        HITLAB_TRY(upper, fields_.number(limit, "upper", 0));
        if (lower > upper)
            return fields_.fail_at(
                limit, fmt::format("the lower limit of joint {} is above its upper one", quoted_name(element)));
        if (lower == upper && !element.child("mimic"))
            fields_.warn_at(limit, fmt::format("joint {} cannot move, as its limits are equal", quoted_name(element)));
        // Some files say "no limit" by the largest number there is.
        joint.lower = std::clamp(lower, -limits::coordinate, limits::coordinate);
        joint.upper = std::clamp(upper, -limits::coordinate, limits::coordinate);
        return {};
    }

    Result<MassProperties> read_inertial(pugi::xml_node element) const {
        HITLAB_TRY(origin, fields_.origin(element));
        HITLAB_TRY(mass, fields_.number(element.child("mass"), "value", 0));
        if (mass < 0) return fields_.fail_at(element.child("mass"), "the mass is below 0");
        Mat3 inertia(0);
        for (int row = 0; row < 3; ++row) {
            for (int column = row; column < 3; ++column) {
                const std::string name{'i', static_cast<char>('x' + row), static_cast<char>('x' + column)};
                HITLAB_TRY(value, fields_.number(element.child("inertia"), name.c_str(), 0));
                inertia[row][column] = inertia[column][row] = value;
            }
        }
        const Mat3 turn = mat3_cast(origin.rotation);
        return MassProperties{mass, origin.position, turn * inertia * transpose(turn)};
    }

    /// Follows a chain of mimic joints to the independent joint.
    [[nodiscard]] Result<Mimic> mimic_of(const Listed& follower) const {
        Mimic whole;
        std::set<const Listed*> seen;
        const Listed* at = &follower;
        for (pugi::xml_node element; robot_.links[at->index].has_value() && (element = at->joint.child("mimic"));) {
            if (!seen.insert(at).second)
                return fields_.fail_at(
                    element, fmt::format("the mimics form a loop: joint {} follows itself", quoted_name(at->joint)));
            HITLAB_TRY(name, fields_.text(element, "joint"));
            HITLAB_TRY(multiplier, fields_.number(element, "multiplier", 1));
            HITLAB_TRY(offset, fields_.number(element, "offset", 0));
            const auto leader = joints_.find(name);
            if (leader == joints_.end()) {
                return fields_.fail_at(element, fmt::format("joint {} mimics \"{}\", and there is no such joint",
                                                            quoted_name(at->joint), excerpt(name)));
            }
            at = leader->second;
            whole = {at->index, whole.multiplier * multiplier, whole.offset + whole.multiplier * offset};
            if (!(std::abs(whole.multiplier) + std::abs(whole.offset) <= limits::coordinate))
                return fields_.fail_at(element,
                                       fmt::format("the numbers of <mimic> are beyond {:g}", limits::coordinate));
        }
        return whole;
    }

    Result<> read_mimics() {
        for (const auto& [name, listed] : joints_) {
            if (!robot_.links[listed->index].has_value() || !listed->joint.child("mimic")) continue;
            HITLAB_TRY(mimic, mimic_of(*listed));
            set_mimic(robot_, listed->index, mimic);
        }
        return {};
    }

    const Fields& fields_;
    Robot& robot_;
    std::map<std::string, Listed> links_;
    /// Maps each joint's name to its child link.
    std::map<std::string, const Listed*> joints_;
};

}  // namespace

Result<std::vector<pugi::xml_node>> read_structure(const Fields& fields, pugi::xml_node root, Robot& robot) {
    return StructureReader(fields, robot).read(root);
}

}  // namespace hitlab::urdf
