#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/engines/urdf.hpp"
#include "core/io/models/urdf/fields.hpp"
#include "core/robot/inertia.hpp"

namespace hitlab::writers {
namespace {

/// What every file system and every reader of URIs takes.
std::string portable_name(std::string_view name) {
    constexpr std::size_t longest = 60;
    std::string plain(name.substr(0, longest));
    const auto is_odd = [](unsigned char c) { return c >= 0x80 || (std::isalnum(c) == 0 && c != '-'); };
    std::ranges::replace_if(plain, is_odd, '_');
    return as_file_name(plain);
}

class CollisionSplicer {
public:
    CollisionSplicer(const RobotJob& job, XmlSource& xml, Exported& exported)
        : job_(job), xml_(xml), meshes_(job, exported) {}

    void rewrite(pugi::xml_node element, int link) {
        const auto found = element.children("collision");
        const std::vector<pugi::xml_node> old(found.begin(), found.end());
        std::vector<std::string> elements;
        for (const UrdfShape& shape : shapes_of(link)) elements.push_back(collision_text(shape, old, elements.size()));
        // Each takes the place of an old one, so that comments stay where they were.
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
        const auto mesh_element = [&](const Mesh& mesh) {
            const std::string file = meshes_.add(fmt::format("{}_{}", job_.robot.link_name(link), shapes.size()), mesh);
            return fmt::format("<mesh filename=\"{}\"/>", exporters::xml_text(job_.folder_uri + file));
        };
        for (const Shape& part : job_.colliders[link]->parts())
            std::ranges::move(urdf_shapes(part, mesh_element), std::back_inserter(shapes));
        return shapes;
    }

    /// It has the name of the old one in its place, which a sensor may refer to, and the first one's settings for
    /// simulators.
    [[nodiscard]] std::string collision_text(const UrdfShape& shape, std::span<const pugi::xml_node> old,
                                             std::size_t index) const {
        std::string text = "<collision";
        if (index < old.size() && old[index].attribute("name"))
            text += fmt::format(" name=\"{}\"", exporters::xml_text(old[index].attribute("name").value()));
        text += fmt::format(">\n\t<origin xyz=\"{}\" rpy=\"{}\"/>\n\t<geometry>\n\t\t{}\n\t</geometry>\n",
                            exporters::spaced(shape.pose.position),
                            exporters::spaced(exporters::roll_pitch_yaw(shape.pose.rotation)), shape.geometry);
        for (const pugi::xml_node child : (old.empty() ? pugi::xml_node() : old[0]).children()) {
            const std::string_view name = child.name();
            if (child.type() == pugi::node_element && name != "origin" && name != "geometry")
                text += "\t" + replace_all(xml_.text_of(child), "\n", "\n\t") + "\n";
        }
        return text + "</collision>";
    }

    const RobotJob& job_;
    XmlSource& xml_;
    RobotMeshes meshes_;
};

/// The <mesh> and <texture> elements in one <visual>, <collision> or <material>.
void rename_files_in(pugi::xml_node owner, const RobotJob& job, XmlSource& xml) {
    for (const pugi::xml_node element :
         {owner.child("geometry").child("mesh"), owner.child("material").child("texture"), owner.child("texture")}) {
        const pugi::xml_attribute file = element.attribute("filename");
        if (const auto found = job.renamed.find(file.value()); found != job.renamed.end())
            xml.set_value(file, found->second);
    }
}

/// `inertia` is in the link's frame.
void set_inertia(pugi::xml_node inertial, const Mat3& inertia, XmlSource& xml) {
    std::vector<std::string> warned_already;
    const Mat3 turn = mat3_cast(hitlab::urdf::Fields(xml, warned_already).origin(inertial)->rotation);
    const std::string element = urdf_inertia(transpose(turn) * inertia * turn);
    if (const pugi::xml_node old = inertial.child("inertia")) return xml.replace(old, element);
    xml.append_to(inertial, element);
}

}  // namespace

void note_links(std::vector<std::string>& notes, const std::vector<std::string>& links, std::string_view what) {
    if (links.empty()) return;
    const std::string others = links.size() > 1 ? " and " + counted(links.size() - 1, "other link") : "";
    notes.push_back(fmt::format("\"{}\"{} {}", excerpt(links[0]), others, what));
}

std::string RobotMeshes::add(std::string_view name, const Mesh& mesh) {
    const auto [entry, is_new] = by_content_.try_emplace(binary_stl(mesh));
    std::string& file = entry->second;
    if (!is_new) return file;
    const std::string folder = portable_name(job_.path.filename().string()) + "_meshes";
    do {
        file = fmt::format("{}/{}.stl", folder, names_.take(portable_name(name)));
    } while (job_.is_taken && job_.is_taken(job_.path.parent_path() / file));
    exported_.files.push_back({job_.path.parent_path() / file, entry->first});
    return file;
}

Exported robot_urdf(const RobotJob& job) {
    const Robot& robot = job.robot;
    Exported exported;
    XmlSource xml = XmlSource::parse(robot.source.text).value();
    CollisionSplicer splicer(job, xml, exported);
    std::vector<std::string> impossible;
    for (const pugi::xml_node material : xml.root().children("material")) rename_files_in(material, job, xml);
    for (int link = 0; link < robot.link_count(); ++link) {
        const pugi::xml_node element =
            xml.root().find_child_by_attribute("link", "name", robot.link_name(link).c_str());
        for (const pugi::xml_node visual : element.children("visual")) rename_files_in(visual, job, xml);
        if (const std::optional<MassProperties> possible =
                with_possible_inertia(robot.links[link].inertial.value_or(MassProperties{}))) {
            impossible.push_back(robot.link_name(link));
            if (job.fixes_inertia) set_inertia(element.child("inertial"), possible->inertia, xml);
        }
        if (job.colliders[link] != robot.links[link].collision) {
            splicer.rewrite(element, link);
            continue;
        }
        for (const pugi::xml_node collision : element.children("collision")) rename_files_in(collision, job, xml);
    }
    note_links(exported.notes, impossible,
               job.fixes_inertia ? "had an inertia that no solid can have, and got the nearest that one can"
                                 : "came with an inertia that no solid can have, which Gazebo refuses; --mend-inertia, "
                                   "or Mend inertias in the window's Export, puts that right");
    exported.files.push_back({job.path, xml.edited_text()});
    return exported;
}

}  // namespace hitlab::writers
