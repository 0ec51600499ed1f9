// Edits a robot's own URDF, keeping everything in it that hitlab does not change.

#include "core/robot/robot.hpp"
#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/engines/urdf/urdf.hpp"
#include "core/io/models/urdf/urdf.hpp"

namespace hitlab::writers {
namespace {

class CollisionSplicer {
public:
    CollisionSplicer(const RobotJob& job, XmlSource& xml, Exported& exported)
        : job_(job), xml_(xml), meshes_(job, exported) {}

    void rewrite(pugi::xml_node element, int link) {
        const auto found = element.children("collision");
        const std::vector<pugi::xml_node> old(found.begin(), found.end());
        std::vector<std::string> elements;
        for (const UrdfShape& shape : shapes_of(link)) elements.push_back(collision_text(shape, old, elements.size()));
        // Each new element takes the place of an old one, so that comments stay where they were.
        for (std::size_t i = 0; i < old.size(); ++i) {
            if (i >= elements.size()) {
                xml_.remove(old[i]);
            } else if (i + 1 < old.size()) {
                xml_.replace(old[i], elements[i]);
            } else {
                xml_.replace(old[i], join({elements.begin() + static_cast<std::ptrdiff_t>(i), elements.end()}, "\n"));
            }
        }
        if (old.empty() && !elements.empty()) xml_.append_to(element, join(elements, "\n"));
    }

private:
    std::vector<UrdfShape> shapes_of(int link) {
        std::vector<UrdfShape> shapes;
        if (!job_.colliders[link]) return shapes;
        const auto mesh_uri = [&](const Mesh& mesh) {
            return job_.folder_uri + meshes_.add(fmt::format("{}_{}", job_.robot.link_name(link), shapes.size()), mesh);
        };
        for (const Shape& part : job_.colliders[link]->parts())
            std::ranges::move(urdf_shapes(part, mesh_uri), std::back_inserter(shapes));
        return shapes;
    }

    /// Returns a new <collision>. It keeps the name of the one that it replaces, which a sensor may refer to. It also
    /// gets the first old one's simulator-specific children, which are copied as the user wrote them.
    [[nodiscard]] std::string collision_text(const UrdfShape& shape, std::span<const pugi::xml_node> old,
                                             std::size_t index) const {
        pugi::xml_document document;
        const pugi::xml_node collision = add_element(document, "collision");
        if (index < old.size() && old[index].attribute("name"))
            add_attributes(collision, {{"name", old[index].attribute("name").value()}});
        shape.add_to(collision);
        std::string text = print_xml_edit(collision);
        for (const pugi::xml_node child : (old.empty() ? pugi::xml_node() : old[0]).children()) {
            const std::string_view name = child.name();
            if (child.type() == pugi::node_element && name != "origin" && name != "geometry")
                text.insert(text.rfind('\n'), replace_all("\n" + xml_.text_of(child), "\n", "\n\t"));
        }
        return text;
    }

    const RobotJob& job_;
    XmlSource& xml_;
    RobotMeshes meshes_;
};

/// Updates the file names of the <mesh> and <texture> elements in one <visual>, <collision> or <material>.
void rename_files_in(pugi::xml_node owner, const RobotJob& job, XmlSource& xml) {
    for (const pugi::xml_node element :
         {owner.child("geometry").child("mesh"), owner.child("material").child("texture"), owner.child("texture")}) {
        const pugi::xml_attribute file = element.attribute("filename");
        if (const auto found = job.renamed.find(file.value()); found != job.renamed.end())
            xml.set_value(file, XmlValue(found->second).text);
    }
}

/// Replaces the <inertia> of an <inertial>. `inertia` is in the link's frame.
void set_inertia(pugi::xml_node inertial, const Mat3& inertia, XmlSource& xml) {
    std::vector<std::string> warned_already;
    const Mat3 axes = mat3_cast(urdf::Fields(xml, warned_already).origin(inertial)->rotation);
    pugi::xml_document document;
    add_urdf_inertia(document, transpose(axes) * inertia * axes);
    const std::string element = print_xml_edit(document);
    if (const pugi::xml_node old = inertial.child("inertia")) return xml.replace(old, element);
    xml.append_to(inertial, element);
}

}  // namespace

Exported robot_urdf(const RobotJob& job) {
    const Robot& robot = job.robot;
    assert(std::ssize(job.colliders) == robot.link_count());
    Exported exported;
    XmlSource xml = XmlSource::parse(robot.source.text).value();
    CollisionSplicer splicer(job, xml, exported);
    std::vector<std::string> invalid_inertias;
    for (const pugi::xml_node material : xml.root().children("material")) rename_files_in(material, job, xml);
    for (int link = 0; link < robot.link_count(); ++link) {
        const pugi::xml_node element =
            xml.root().find_child_by_attribute("link", "name", robot.link_name(link).c_str());
        for (const pugi::xml_node visual : element.children("visual")) rename_files_in(visual, job, xml);
        if (const std::optional<MassProperties> valid =
                with_possible_inertia(robot.links[link].inertial.value_or(MassProperties{}))) {
            invalid_inertias.push_back(robot.link_name(link));
            if (job.fixes_inertia) set_inertia(element.child("inertial"), valid->inertia, xml);
        }
        if (job.colliders[link] != robot.links[link].collision) {
            splicer.rewrite(element, link);
            continue;
        }
        for (const pugi::xml_node collision : element.children("collision")) rename_files_in(collision, job, xml);
    }
    if (first_link_with(job.colliders, [](ShapeType type) { return type == ShapeType::capsule; }))
        exported.notes.emplace_back(urdf_capsule_note);
    if (!exported.files.empty() && job.folder_uri.empty())
        exported.notes.emplace_back(
            "the new meshes have relative names, which RViz and MoveIt do not read; write into a ROS package to get "
            "package:// ones");
    note_links(exported.notes, invalid_inertias,
               job.fixes_inertia ? "had an inertia that no solid can have, and got the nearest that one can"
                                 : "came with an inertia that no solid can have, which Gazebo refuses; --mend-inertia, "
                                   "or Fix inertias in the window's Export, corrects it");
    exported.files.push_back({job.path, xml.edited_text()});
    return exported;
}

}  // namespace hitlab::writers
