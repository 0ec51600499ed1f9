#include "core/io/engines/mjcf.hpp"

#include "core/base/text.hpp"
#include "core/io/engines/names.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::writers {
namespace {

using exporters::spaced;
using exporters::xml_text;

std::string mjcf_mesh(const std::string& name, const Mesh& source) {
    const Mesh mesh = compacted(source);
    std::vector<std::string> vertices, faces;
    std::ranges::transform(mesh.vertices, std::back_inserter(vertices), spaced);
    for (const auto& [a, b, c] : mesh.triangles) faces.push_back(fmt::format("{} {} {}", a, b, c));
    return fmt::format("    <mesh name=\"{}\" vertex=\"{}\" face=\"{}\"/>\n", name, join(vertices, " "),
                       join(faces, " "));
}

/// What each geom of the collider says, besides its shape.
std::string mjcf_response(const ExportNode& node, bool shows_model, std::vector<std::string>& notes) {
    const BodyDef& body = node.body;
    // By custom, group 2 is what is seen, and group 3, which a viewer hides at first, is what collides.
    std::string attributes = shows_model ? R"( group="3")" : "";
    if (body.type == BodyType::trigger) {
        attributes += R"( contype="0" conaffinity="0")";
        notes.emplace_back("MuJoCo has no triggers, so the parts make no contacts; rays still meet them");
    } else if (node.layer) {
        attributes += fmt::format(R"( contype="{}" conaffinity="-1")", static_cast<std::int32_t>(1U << *node.layer));
    }
    // Without the priority, the rougher of two surfaces would decide.
    if (body.material.friction) attributes += fmt::format(R"( friction="{}" priority="1")", *body.material.friction);
    if (body.material.restitution) notes.emplace_back("MuJoCo has no bounciness, so that is left out; see its solref");
    return attributes;
}

}  // namespace

std::string mjcf_quaternion(const Quat& q) {
    return fmt::format("{} {}", q.w + 0.0, spaced({q.x, q.y, q.z}));
}

std::string mjcf_geometry(const Shape& part, const std::string& asset_name, std::string& assets) {
    const auto rod = [&](const Vec3& a, const Vec3& b, double radius) {
        return fmt::format(R"(type="{}" fromto="{} {}" size="{}")", type_name(part), spaced(a), spaced(b), radius);
    };
    return match(
        part,
        [](const Sphere& sphere) {
            return fmt::format(R"(type="sphere" pos="{}" size="{}")", spaced(sphere.center), sphere.radius);
        },
        [&](const Capsule& capsule) { return rod(capsule.a, capsule.b, capsule.radius); },
        [&](const Cylinder& cylinder) { return rod(cylinder.a, cylinder.b, cylinder.radius); },
        [](const Box& box) {
            return fmt::format(R"(type="box" pos="{}" quat="{}" size="{}")", spaced(box.center),
                               mjcf_quaternion(box.rotation()), spaced(box.half));
        },
        [&](const Faceted auto& faceted) {
            assets += mjcf_mesh(asset_name, faceted.mesh());
            return fmt::format(R"(type="mesh" mesh="{}")", asset_name);
        });
}

std::string mjcf_inertial(double mass, const Vec3& center, const Quat& turn, const Vec3& moments) {
    return fmt::format(R"(<inertial pos="{}" quat="{}" mass="{}" diaginertia="{}"/>)", spaced(center),
                       mjcf_quaternion(turn), mass, spaced(moments));
}

Exported mjcf(const ExportScene& scene) {
    Exported exported;
    const ExportNode& node = scene.nodes.at(0);
    const ExportCollider& collider = scene.colliders.at(0);
    // MuJoCo has a body of that name already.
    const std::string body = xml_text(node.name == "world" ? "world_collider" : node.name);
    std::string assets;
    std::string contents;
    if (node.type() == BodyType::moving) contents += "      <freejoint/>\n";
    if (node.mass) {
        const auto [turn, moments] = node.mass->principal();
        contents += "      " + mjcf_inertial(node.mass->mass, node.mass->center, turn, moments) + "\n";
    }

    const bool shows_model = node.model && scene.with_visual;
    const std::string response = mjcf_response(node, shows_model, exported.notes);
    const std::vector<std::string> names = part_names(collider);
    UniqueNames geoms;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto& [shape, own_name, bone] = collider.parts[i];
        const std::string prefixed = body + "_" + xml_text(names[i]);
        contents += fmt::format("      <geom name=\"{}\" {}{}/>\n",
                                geoms.take(own_name.empty() ? prefixed : xml_text(names[i])),
                                mjcf_geometry(shape, prefixed, assets), response);
        if (const Mesh* mesh = as_mesh(shape); mesh && !is_convex(*mesh)) {
            exported.notes.push_back(
                fmt::format("part {} is a concave mesh. MuJoCo's rays meet its triangles, but its contacts use its "
                            "convex hull; fit hulls to keep the hollows",
                            i));
        }
    }
    if (shows_model) {
        // The parts' assets all have a longer name.
        assets += mjcf_mesh(body, scene.models[*node.model].model->mesh);
        contents += fmt::format(
            "      <geom name=\"{}\" type=\"mesh\" mesh=\"{}\" contype=\"0\" conaffinity=\"0\" group=\"2\" "
            "density=\"0\"/>\n",
            geoms.take(body + "_model"), body);
    }
    if (!assets.empty()) assets = "  <asset>\n" + assets + "  </asset>\n";
    exported.files.push_back({scene.path, fmt::format("<mujoco model=\"{0}\">\n{1}  <worldbody>\n    <body "
                                                      "name=\"{0}\">\n{2}    </body>\n  </worldbody>\n</mujoco>\n",
                                                      body, assets, contents)});
    return exported;
}

}  // namespace hitlab::writers
