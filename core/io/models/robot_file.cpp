#include "core/io/models/robot_file.hpp"

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/models/mjcf/mjcf.hpp"
#include "core/io/models/robot_reading.hpp"
#include "core/io/models/urdf/urdf.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {
namespace {

Result<> read_urdf(XmlSource xml, const RobotImport& import, Progress* progress, Robot& robot) {
    const Path& path = robot.source.path;
    if (urdf::first_macro(xml.root()) || extension_of(path) == ".xacro") {
        HITLAB_TRY(expanded, urdf::expand_xacro(path, import, progress));
        if (expanded) {
            HITLAB_TRY(plain, XmlSource::parse(robot.source.text = *expanded));
            xml = std::move(plain);
        }
    }
    const urdf::Fields fields(xml, robot.tree.warnings);
    if (const pugi::xml_node macro = urdf::first_macro(xml.root()))
        return fields.fail_at(macro, fmt::format("<{}>: {}", excerpt(macro.name()), xacro_advice));
    robot.name = xml.root().attribute("name").as_string(robot.name.c_str());
    HITLAB_TRY(elements, urdf::read_structure(fields, xml.root(), robot));
    HITLAB_CHECK(urdf::read_geometry(fields, elements, import, progress, robot));
    urdf::read_named_poses(import.srdf, robot);
    return {};
}

}  // namespace

void show_on_link(Robot& robot, int link, Model model) {
    const auto is_same = [&](const AssetMesh& other) {
        return other.model.mesh.vertices == model.mesh.vertices && other.model.mesh.triangles == model.mesh.triangles &&
               std::ranges::equal(other.model.runs, model.runs, {}, &TriangleRun::material, &TriangleRun::material);
    };
    std::vector<AssetMesh>& meshes = robot.tree.meshes;
    const auto shared = std::ranges::find_if(meshes, is_same);
    robot.tree.nodes[link].mesh = static_cast<int>(shared - meshes.begin());
    if (shared == meshes.end()) meshes.push_back({robot.link_name(link), std::move(model)});
}

void set_link_collision(Robot& robot, int link, std::vector<Part> parts) {
    if (parts.empty()) return;
    robot.tree.nodes[link].colliders.assign(parts.begin(), parts.end());
    // A robot without any collision geometry keeps the mesh colliders that every model gets.
    robot.tree.collides_by_meshes = false;
    robot.links[link].collision = make_named_collider(std::move(parts));
}

Result<Robot> parse_robot(std::string_view bytes, const Path& path, const RobotImport& import, Progress* progress) {
    const ProfileScope scope("Read robot");
    HITLAB_TRY(text, decode_xml(std::string(bytes)));
    if (trim(text).empty()) return fail("empty file");
    Robot robot{.name = path_text(path.stem()), .source = {full_path(path), std::move(text)}};
    if (robot.source.text.find("\uFFFD") != std::string::npos && bytes.find("\uFFFD") == std::string_view::npos)
        robot.tree.warnings.emplace_back("bytes that are not UTF-8 were replaced with \uFFFD; save the file as UTF-8");
    robot.tree.declared = ImportOptions{1, UpAxis::z}.conversion();
    HITLAB_TRY(xml, XmlSource::parse(robot.source.text));
    const std::string root = xml.root().name();
    robot.source.is_mjcf = root == "mujoco" || root == "mujocoinclude";
    if (root != "robot" && !robot.source.is_mjcf)
        return fail("not a URDF or an MJCF: it starts with <{}>, and not with <robot> or <mujoco>", excerpt(root));
    HITLAB_CHECK(robot.source.is_mjcf ? mjcf::read(progress, robot)
                                      : read_urdf(std::move(xml), import, progress, robot));
    HITLAB_CHECK(check(robot.tree));
    finish_robot(robot);
    return robot;
}

}  // namespace hitlab
