#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/io/engines/mjcf.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/mesh/convex_hull.hpp"
#include "core/robot/inertia.hpp"

namespace hitlab::writers {
namespace {

using exporters::spaced;
using exporters::xml_text;

/// MuJoCo reads no larger STL.
constexpr std::size_t max_stl_faces = 200'000;
/// For a link that moves, and that nothing gives a mass or an inertia: a milligram, spread over a centimetre or so.
constexpr double token_mass = 1e-6, token_spread = 1e-4;

/// MuJoCo weighs every mesh, and refuses one that has next to no volume.
bool has_bulk(const Mesh& mesh) {
    constexpr double min_half_thickness = 5e-5;
    const std::vector<Vec3> corners = compacted(mesh).vertices;
    return corners.size() >= 4 && min_component(bounding_box(corners, spread_axes(corners)).half) > min_half_thickness;
}

/// A link's visuals by their colour. What is too flat to stand alone, such as a label, joins the largest.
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
        if (has_bulk(pieces[i].second) && has_bulk(pieces[0].second)) continue;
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
        add_body(0, 2);
        std::string excluded;
        for (const PairFinding& pair : job_.self_collision.pairs) {
            if (pair.is_ignored())
                excluded += fmt::format("    <exclude body1=\"{}\" body2=\"{}\"/>\n", body_name(pair.links.first),
                                        body_name(pair.links.second));
        }
        note_links(
            notes_, weighed_,
            "had no mass, which MuJoCo needs in what moves, and got that of the collider in water, or a milligram");
        note_links(notes_, mended_,
                   "had an inertia that no solid can have, which MuJoCo refuses, and got the nearest that one can");
        note_links(notes_, concave_, "kept a concave mesh, of which MuJoCo takes the convex hull");
        note_links(notes_, flat_, "had visuals without any thickness, which MuJoCo refuses, so they are left out");
        return fmt::format(
            "<mujoco model=\"{}\">\n  <compiler angle=\"radian\" inertiafromgeom=\"false\"/>\n  <default>\n"
            "    <default class=\"visual\">\n      <geom contype=\"0\" conaffinity=\"0\" group=\"2\"/>\n    "
            "</default>\n"
            "    <default class=\"collision\">\n      <geom group=\"3\"/>\n    </default>\n  "
            "</default>\n{}{}{}{}</mujoco>\n",
            xml_text(robot_.name), section("asset", assets_), section("worldbody", bodies_),
            section("contact", excluded), section("equality", equalities_));
    }

private:
    static std::string section(std::string_view name, const std::string& content) {
        return content.empty() ? "" : fmt::format("  <{0}>\n{1}  </{0}>\n", name, content);
    }

    /// A root of this name is MuJoCo's own world.
    [[nodiscard]] bool is_world(int link) const { return link == 0 && robot_.link_name(0) == "world"; }
    [[nodiscard]] std::string body_name(int link) const {
        return xml_text(robot_.link_name(link)) + (link > 0 && robot_.link_name(link) == "world" ? "_link" : "");
    }

    void add_line(int depth, const std::string& line) {
        bodies_ += std::string(2 * static_cast<std::size_t>(depth), ' ') + line + "\n";
    }

    void add_body(int link, int depth) {
        const int inner = is_world(link) ? depth : depth + 1;
        if (!is_world(link)) {
            const Transform& origin = robot_.tree.nodes[link].place.transform;
            add_line(depth, fmt::format(R"(<body name="{}" pos="{}" quat="{}">)", body_name(link),
                                        spaced(origin.position), mjcf_quaternion(origin.rotation)));
            if (const std::optional<MassProperties> mass = mass_of(link)) add_line(inner, inertial_of(link, *mass));
        }
        for (const std::string& joint : joints_of(link)) add_line(inner, joint);
        add_visuals(link, inner);
        add_collider(link, inner);
        for (const int child : children_[link]) add_body(child, inner);
        if (!is_world(link)) add_line(depth, "</body>");
    }

    [[nodiscard]] bool has_mass(int link) const {
        return robot_.links[link].inertial && robot_.links[link].inertial->mass > 0;
    }

    std::optional<MassProperties> mass_of(int link) {
        if (has_mass(link)) return robot_.links[link].inertial;
        const auto carries = [&](int child) {
            return robot_.links[child].joint == JointType::fixed && has_mass(child);
        };
        if (robot_.links[link].joint == JointType::fixed || std::ranges::any_of(children_[link], carries))
            return std::nullopt;
        weighed_.push_back(robot_.link_name(link));
        const std::optional<Bulk> bulk = job_.colliders[link] ? bulk_of(job_.colliders[link]->shapes()) : std::nullopt;
        if (bulk) return MassProperties::of(*bulk, bulk->volume * BodyDef::default_density);
        return MassProperties{token_mass, Vec3(0), Mat3(token_mass * token_spread)};
    }

    std::string inertial_of(int link, const MassProperties& mass) {
        const std::optional<MassProperties> possible = with_possible_inertia(mass);
        if (possible) mended_.push_back(robot_.link_name(link));
        const auto [turn, moments] = possible.value_or(mass).principal();
        return mjcf_inertial(mass.mass, mass.center, turn, moments);
    }

    std::vector<std::string> joints_of(int index) {
        const Link& link = robot_.links[index];
        const Joint& joint = robot_.tree.joints[index];
        const std::string name = xml_text(joint.name);
        const auto element = [&](std::string_view suffix, std::string_view type, const Vec3& axis,
                                 std::string more = {}) {
            if (link.damping > 0) more += fmt::format(R"( damping="{}")", link.damping);
            if (link.friction > 0) more += fmt::format(R"( frictionloss="{}")", link.friction);
            return fmt::format(R"(<joint name="{}{}" type="{}" axis="{}"{}/>)", name, suffix, type, spaced(axis), more);
        };
        const Mat3 axes = link.joint == JointType::planar ? basis_around(joint.axis) : Mat3(1);
        switch (link.joint) {
            case JointType::fixed: return {};
            case JointType::planar:
                return {element("_x", "slide", axes[0]), element("_y", "slide", axes[1]),
                        element("", "hinge", axes[2])};
            case JointType::floating:
                // Only a child of the world can be free.
                if (is_world(robot_.parent_of(index))) return {fmt::format(R"(<freejoint name="{}"/>)", name)};
                return {element("_x", "slide", axes[0]), element("_y", "slide", axes[1]),
                        element("_z", "slide", axes[2]), element("", "ball", axes[2])};
            case JointType::revolute:
            case JointType::continuous:
            case JointType::prismatic: break;
        }
        add_equality(index);
        const bool is_limited = joint.lower < joint.upper && std::isfinite(joint.upper - joint.lower);
        return {element("", joint.slides ? "slide" : "hinge", joint.axis,
                        is_limited ? fmt::format(R"( limited="true" range="{} {}")", joint.lower, joint.upper) : "")};
    }

    /// For a joint that follows another, or whose limits hold it still.
    void add_equality(int index) {
        const Joint& joint = robot_.tree.joints[index];
        const std::optional<Mimic>& mimic = robot_.links[index].mimic;
        if (robot_.is_driven(index)) return;
        const bool is_led = mimic && robot_.links[mimic->leader].has_value();
        const std::string leader =
            is_led ? fmt::format(R"( joint2="{}")", xml_text(robot_.tree.joints[mimic->leader].name)) : "";
        equalities_ += fmt::format("    <joint joint1=\"{}\"{} polycoef=\"{} {} 0 0 0\"/>\n", xml_text(joint.name),
                                   leader, mimic ? mimic->offset : joint.lower, is_led ? mimic->multiplier : 0);
    }

    void add_visuals(int link, int depth) {
        const int mesh = robot_.tree.nodes[link].mesh;
        if (mesh < 0) return;
        for (const auto& [color, piece] : coloured_pieces(robot_.tree.meshes[mesh].model, robot_.tree.materials)) {
            const std::size_t files = (piece.triangles.size() + max_stl_faces - 1) / max_stl_faces;
            std::vector<Mesh> shares(files, Mesh{piece.vertices});
            for (std::size_t i = 0; i < piece.triangles.size(); ++i)
                shares[i * files / piece.triangles.size()].triangles.push_back(piece.triangles[i]);
            for (const Mesh& share : shares) add_visual(link, depth, share, to_unit(color));
        }
    }

    void add_visual(int link, int depth, const Mesh& mesh, const glm::vec4& color) {
        if (!has_bulk(mesh)) return flat_.push_back(robot_.link_name(link));
        const std::string file = meshes_.add(robot_.link_name(link), mesh);
        const auto [entry, is_new] = visual_assets_.try_emplace(file);
        if (is_new) {
            entry->second = xml_text(asset_names_.take(robot_.link_name(link) + "_visual"));
            assets_ += fmt::format("    <mesh name=\"{}\" file=\"{}\"/>\n", entry->second, file);
        }
        add_line(depth, fmt::format(R"(<geom class="visual" type="mesh" mesh="{}" rgba="{:.3g} {:.3g} {:.3g} 1"/>)",
                                    entry->second, color.r, color.g, color.b));
    }

    void add_collider(int link, int depth) {
        if (!job_.colliders[link]) return;
        const std::vector<Part>& parts = job_.colliders[link]->parts();
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const std::string name = xml_text(asset_names_.take(fmt::format("{}_{}", robot_.link_name(link), i)));
            add_line(depth, fmt::format(R"(<geom name="{}" class="collision" {}/>)", name,
                                        mjcf_geometry(parts[i], name, assets_)));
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
    /// By their files.
    std::map<std::string, std::string> visual_assets_;
    std::string assets_, bodies_, equalities_;
    /// The names of the links that a note is about.
    std::vector<std::string> weighed_, mended_, concave_, flat_;
};

}  // namespace

Exported robot_mjcf(const RobotJob& job) {
    Exported exported;
    std::string text = RobotMjcf(job, exported).file();
    exported.files.push_back({job.path, std::move(text)});
    return exported;
}

}  // namespace hitlab::writers
