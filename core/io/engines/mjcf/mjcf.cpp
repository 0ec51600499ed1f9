#include "core/io/engines/mjcf/mjcf.hpp"

#include "core/base/text.hpp"
#include "core/io/engines/names.hpp"

namespace hitlab::writers {
namespace {

void add_mjcf_mesh(pugi::xml_node assets, const std::string& name, const Mesh& source) {
    const Mesh mesh = compacted(source);
    std::vector<std::string> vertices, faces;
    std::ranges::transform(mesh.vertices, std::back_inserter(vertices), spaced);
    for (const auto& [a, b, c] : mesh.triangles) faces.push_back(fmt::format("{} {} {}", a, b, c));
    add_element(assets, "mesh", {{"name", name}, {"vertex", join(vertices, " ")}, {"face", join(faces, " ")}});
}

/// MuJoCo has no restitution: a contact is a damped spring. Returns the spring that keeps that share of the speed.
std::string bouncing_solref(double restitution) {
    // In radians per second. A contact then lasts for about 30 of MuJoCo's default steps, and is as soft as its
    // default.
    constexpr double frequency = 50;
    constexpr double max_damping_ratio = 4;
    constexpr int bisections = 30;
    // A contact cannot pull, so it ends when its force does (Schwager and Poeschel, 2007).
    const auto rebound = [](double ratio) {
        const double angle = ratio < 1 ? std::acos(ratio) : std::acosh(ratio);
        return std::exp(-2 * ratio * (ratio == 1 ? 1 : angle / std::sqrt(std::abs(1 - ratio * ratio))));
    };
    double low = 0, high = max_damping_ratio;
    for (int i = 0; i < bisections; ++i) {
        const double middle = (low + high) / 2;
        (rebound(middle) > restitution ? low : high) = middle;
    }
    return fmt::format("{} {:.4g}", -frequency * frequency, -2 * low * frequency + 0.0);
}

/// Returns the attributes that all geoms of the collider share: their group, collision filter and material.
XmlAttributes contact_attributes(const ExportNode& node, bool shows_model, std::vector<std::string>& notes) {
    const BodyDef& body = node.body;
    XmlAttributes attributes;
    // By convention, group 2 is visual, and group 3, which the viewer hides by default, is for collision.
    if (shows_model) attributes.push_back({"group", "3"});
    if (body.type == BodyType::trigger) {
        attributes.insert(attributes.end(), {{"contype", "0"}, {"conaffinity", "0"}});
        notes.emplace_back("MuJoCo has no triggers, so the parts make no contacts; raycasts still hit them");
    } else if (node.layer) {
        const auto mask = static_cast<std::int32_t>(1U << *node.layer);
        attributes.insert(attributes.end(), {{"contype", std::to_string(mask)}, {"conaffinity", "-1"}});
    }
    if (body.material.friction) attributes.push_back({"friction", *body.material.friction});
    if (body.material.restitution > 0) attributes.push_back({"solref", bouncing_solref(*body.material.restitution)});
    // Without the priority, MuJoCo would use the higher friction of the two surfaces, and the mean of their springs.
    if (body.material.friction || body.material.restitution > 0) attributes.push_back({"priority", "1"});
    return attributes;
}

}  // namespace

std::string mjcf_quaternion(const Quat& q) {
    return fmt::format("{} {}", q.w + 0.0, spaced({q.x, q.y, q.z}));
}

void set_mjcf_geometry(pugi::xml_node geom, const Shape& part, const std::string& asset_name, pugi::xml_node assets) {
    const auto set = [&](const XmlAttributes& attributes) { add_attributes(geom, attributes); };
    const auto set_segment = [&](const Vec3& a, const Vec3& b, double radius) {
        set({{"type", type_name(part)}, {"fromto", spaced(a) + " " + spaced(b)}, {"size", radius}});
    };
    match(
        part,
        [&](const Sphere& sphere) {
            set({{"type", "sphere"}, {"pos", sphere.center}, {"size", sphere.radius}});
        },
        [&](const Capsule& capsule) { set_segment(capsule.a, capsule.b, capsule.radius); },
        [&](const Cylinder& cylinder) { set_segment(cylinder.a, cylinder.b, cylinder.radius); },
        [&](const Box& box) {
            set({{"type", "box"}, {"pos", box.center}, {"quat", mjcf_quaternion(box.rotation())}, {"size", box.half}});
        },
        [&](const Faceted auto& faceted) {
            add_mjcf_mesh(assets, asset_name, faceted.mesh());
            set({{"type", "mesh"}, {"mesh", asset_name}});
        });
}

void add_mjcf_inertial(pugi::xml_node body, const MassProperties& mass) {
    const auto [axes, moments] = mass.principal();
    add_element(body, "inertial",
                {{"pos", mass.center}, {"quat", mjcf_quaternion(axes)}, {"mass", mass.mass}, {"diaginertia", moments}});
}

std::string mjcf_file(pugi::xml_document& document) {
    pugi::xml_node root = document.document_element();
    const auto is_empty = [](pugi::xml_node section) { return !section.first_child() && !section.first_attribute(); };
    while (const pugi::xml_node section = root.find_child(is_empty)) root.remove_child(section);
    return print_xml(document);
}

Result<std::string> write_mjcf(const ExportScene& scene, Exported& exported) {
    const ExportNode& node = scene.nodes.at(0);
    const ExportCollider& collider = scene.colliders.at(0);
    // MuJoCo reserves the name "world" for its root body.
    const std::string name = node.name == "world" ? "world_collider" : node.name;
    pugi::xml_document document;
    const pugi::xml_node root = add_element(document, "mujoco", {{"model", name}});
    const pugi::xml_node assets = add_element(root, "asset");
    const pugi::xml_node body = add_element(add_element(root, "worldbody"), "body", {{"name", name}});
    if (node.type() == BodyType::moving) add_element(body, "freejoint");
    if (node.mass) add_mjcf_inertial(body, *node.mass);

    const bool shows_model = node.model && scene.with_visual;
    const XmlAttributes contact = contact_attributes(node, shows_model, exported.notes);
    const std::vector<std::string> names = part_names(collider);
    UniqueNames geoms;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Part& part = collider.parts[i];
        const std::string prefixed = name + "_" + names[i];
        const pugi::xml_node geom =
            add_element(body, "geom", {{"name", geoms.take(part.name.empty() ? prefixed : names[i])}});
        set_mjcf_geometry(geom, part.shape, prefixed, assets);
        add_attributes(geom, contact);
    }
    if (shows_model) {
        // The name is free, since those of the parts' assets are all longer.
        add_mjcf_mesh(assets, name, scene.models[*node.model].model->mesh);
        const pugi::xml_node geom =
            add_element(body, "geom", {{"name", geoms.take(name + "_model")}, {"type", "mesh"}, {"mesh", name}});
        add_attributes(geom, {{"contype", "0"}, {"conaffinity", "0"}, {"group", "2"}, {"density", "0"}});
    }
    return mjcf_file(document);
}

}  // namespace hitlab::writers
