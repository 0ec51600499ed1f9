#include "core/io/engines/usd/usd.hpp"

#include "core/base/text.hpp"

namespace hitlab::writers {
namespace {

void print_prim(const UsdPrim& prim, const std::string& indent, std::string& text) {
    text += fmt::format("\n{}def {} \"{}\"", indent, prim.type, prim.name);
    if (!prim.schemas.empty())
        text += fmt::format(" (\n{0}    prepend apiSchemas = [\"{1}\"]\n{0})", indent, join(prim.schemas, "\", \""));
    text += "\n" + indent + "{\n";
    for (const std::string& property : prim.properties) text.append(indent).append("    ").append(property) += '\n';
    for (const UsdPrim& child : prim.children) print_prim(child, indent + "    ", text);
    text += indent + "}\n";
}

void set_extent(UsdPrim& prim, const Aabb& box) {
    prim.set("float3[] extent = [{}, {}]", usd_value(box.min), usd_value(box.max));
}

UsdPrim usd_mesh(std::string name, const Mesh& source) {
    const Mesh mesh = compacted(welded(source));
    std::vector<std::string> points, corners;
    for (const Vec3& vertex : mesh.vertices) {
        const glm::vec3 point(vertex);
        points.push_back(fmt::format("({}, {}, {})", point.x, point.y, point.z));
    }
    for (const auto& [a, b, c] : mesh.triangles) corners.push_back(fmt::format("{}, {}, {}", a, b, c));
    UsdPrim prim{"Mesh", std::move(name)};
    set_extent(prim, mesh.bounds());
    prim.set("int[] faceVertexCounts = [{}]", join(std::vector<std::string>(corners.size(), "3"), ", "));
    prim.set("int[] faceVertexIndices = [{}]", join(corners, ", "));
    prim.set("point3f[] points = [{}]", join(points, ", "));
    prim.set("uniform token subdivisionScheme = \"none\"");
    return prim;
}

UsdPrim usd_material(const SurfaceMaterial& material) {
    UsdPrim prim{"Material", "surface", {"PhysicsMaterialAPI"}};
    for (const char* kind : {"static", "dynamic"})
        prim.set("float physics:{}Friction = {}", kind, material.friction.value_or(SurfaceMaterial::default_friction));
    prim.set("float physics:restitution = {}", material.restitution.value_or(0));
    return prim;
}

}  // namespace

void UsdPrim::set_pose(const Transform& pose) {
    if (pose == Transform{}) return;
    set("double3 xformOp:translate = {}", usd_value(pose.position));
    set("quatd xformOp:orient = {}", usd_value(pose.rotation));
    set("double3 xformOp:scale = {}", usd_value(pose.scale));
    set(R"(uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"])");
}

void UsdPrim::set_mass(const MassProperties& mass) {
    const auto [axes, moments] = mass.principal();
    schemas.emplace_back("PhysicsMassAPI");
    set("float physics:mass = {}", mass.mass);
    set("point3f physics:centerOfMass = {}", usd_value(mass.center));
    set("float3 physics:diagonalInertia = {}", usd_value(moments));
    set("quatf physics:principalAxes = {}", usd_value(axes));
}

std::string usd_name(std::string_view name) {
    std::string plain(name);
    std::ranges::replace_if(
        plain, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '_');
    return plain.empty() || std::isdigit(plain[0]) != 0 ? "_" + plain : plain;
}

std::string usd_value(const Vec3& v) {
    return fmt::format("({}, {}, {})", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::string usd_value(const Quat& q) {
    return fmt::format("({}, {}, {}, {})", q.w + 0.0, q.x + 0.0, q.y + 0.0, q.z + 0.0);
}

UsdPrim usd_collider(std::string name, const Shape& part) {
    UsdPrim prim{"", std::move(name)};
    Transform pose = pose_of(part, 2);
    const auto set_round = [&](const char* type, const auto& round, double caps) {
        prim.type = type;
        prim.set("uniform token axis = \"Z\"");
        prim.set("double height = {}", distance(round.a, round.b));
        prim.set("double radius = {}", round.radius);
        set_extent(prim, Aabb::around(Vec3(0), {round.radius, round.radius, distance(round.a, round.b) / 2 + caps}));
    };
    match(
        part,
        [&](const Sphere& sphere) {
            prim.type = "Sphere";
            prim.set("double radius = {}", sphere.radius);
            set_extent(prim, Aabb::around(Vec3(0), Vec3(sphere.radius)));
        },
        [&](const Capsule& capsule) { set_round("Capsule", capsule, capsule.radius); },
        [&](const Cylinder& cylinder) { set_round("Cylinder", cylinder, 0); },
        [&](const Box& box) {
            // A cube reaches from -1 to 1 unless it says otherwise.
            prim.type = "Cube";
            pose.scale = box.half;
        },
        [&](const Faceted auto& faceted) {
            prim = usd_mesh(prim.name, faceted.mesh());
            prim.schemas.emplace_back("PhysicsMeshCollisionAPI");
            prim.set("uniform token physics:approximation = \"{}\"", is_solid(part) ? "convexHull" : "none");
        });
    prim.schemas.insert(prim.schemas.begin(), "PhysicsCollisionAPI");
    prim.set("uniform token purpose = \"guide\"");
    prim.set_pose(pose);
    return prim;
}

UsdPrim usd_visual(std::string name, const Model& model, std::span<const Material> materials) {
    UsdPrim prim = usd_mesh(std::move(name), model.mesh);
    std::map<int, int> slots;
    std::vector<std::string> colors, indices;
    for (const TriangleRun& run : model.runs) {
        const auto [slot, is_new] = slots.try_emplace(run.material, static_cast<int>(colors.size()));
        const glm::vec3 linear =
            pow(glm::vec3(to_unit(run.material < 0 ? white : materials[run.material].color)), glm::vec3(2.2F));
        if (is_new) colors.push_back(fmt::format("({:.3g}, {:.3g}, {:.3g})", linear.r, linear.g, linear.b));
        indices.insert(indices.end(), run.count, std::to_string(slot->second));
    }
    prim.set("color3f[] primvars:displayColor = [{}] (interpolation = \"{}\")", join(colors, ", "),
             colors.size() > 1 ? "uniform" : "constant");
    if (colors.size() > 1) prim.set("int[] primvars:displayColor:indices = [{}]", join(indices, ", "));
    return prim;
}

std::string usd_file(const UsdPrim& root, char up_axis) {
    std::string text = fmt::format(
        "#usda 1.0\n(\n    doc = \"Made by hitlab\"\n    defaultPrim = \"{}\"\n    kilogramsPerUnit = 1\n    "
        "metersPerUnit = 1\n    upAxis = \"{}\"\n)\n",
        root.name, up_axis);
    print_prim(root, "", text);
    return text;
}

Result<std::string> write_usd(const ExportScene& scene, Exported& exported) {
    if (scene.up == UpAxis::x) return fail("the up axis of OpenUSD must be y or z");
    const ExportNode& node = scene.nodes.at(0);
    UsdPrim root{"Xform", usd_name(node.name)};
    if (node.type() == BodyType::moving) {
        root.schemas.emplace_back("PhysicsRigidBodyAPI");
        if (node.mass) root.set_mass(*node.mass);
    }
    UniqueNames names;
    if (node.body.material.is_set()) root.children.push_back(usd_material(node.body.material));
    for (const char* reserved : {"surface", "model"}) names.take(reserved);
    if (node.model) {
        const Model& model = *scene.models[*node.model].model;
        root.children.push_back(usd_visual("model", model, model.materials));
    }
    const ExportCollider& collider = scene.colliders.at(0);
    const std::vector<std::string> part_name = part_names(collider);
    for (std::size_t i = 0; i < part_name.size(); ++i) {
        UsdPrim& prim = root.children.emplace_back(usd_collider(names.take(usd_name(part_name[i])), collider.parts[i]));
        if (node.type() == BodyType::trigger) prim.schemas.emplace_back("PhysxTriggerAPI");
        if (!node.body.material.is_set()) continue;
        prim.schemas.emplace_back("MaterialBindingAPI");
        prim.set("rel material:binding:physics = </{}/surface>", root.name);
    }
    if (node.type() == BodyType::trigger)
        exported.notes.emplace_back("UsdPhysics has no triggers, so the parts are solid except in PhysX");
    if (node.layer) exported.notes.emplace_back("UsdPhysics has no numbered layers, so that is left out");
    return usd_file(root, scene.up == UpAxis::y ? 'Y' : 'Z');
}

}  // namespace hitlab::writers
