#include "core/io/engines/robot_writers.hpp"

#include "core/base/text.hpp"
#include "core/robot/enclosing_part.hpp"

namespace hitlab::writers {
namespace {

/// A moving link with neither a mass nor a collider gets a milligram, spread over about a centimetre.
constexpr double stand_in_min_mass = 1e-6, stand_in_inertia_per_mass = 1e-4;
/// A servo uses its whole effort at this error: in radians, or as a share of a slide's range.
constexpr double full_effort_error = 0.05;
/// A servo closes its error with this time constant, in seconds. Any shorter step of a simulator is then stable.
constexpr double servo_time = 0.03;
/// A motor takes this many seconds to bring itself alone to full speed. That is a geared motor's inertia, and it keeps
/// a light link from shaking.
constexpr double spin_up_time = 0.004;

/// Returns an ASCII name that every file system and every URI parser accepts.
std::string portable_name(std::string_view name) {
    constexpr std::size_t max_bytes = 60;
    std::string plain(name.substr(0, max_bytes));
    const auto is_odd = [](unsigned char c) { return c >= 0x80 || (std::isalnum(c) == 0 && c != '-'); };
    std::ranges::replace_if(plain, is_odd, '_');
    return as_file_name(plain);
}

/// A wheel is at the end of a chain, and round about its axis. An arm's joint that turns without a limit is neither.
bool is_a_wheel(const Robot& robot, int link) {
    for (int other = link; other < robot.link_count(); ++other) {
        const Link& own = robot.links[other];
        if (robot.body_of(other) != link || !own.hull) continue;
        const Mesh surface = own.visual ? compacted(own.mesh()) : surface_mesh(own.collision->parts()[0]);
        if (round_part_of(robot, other, surface.vertices, {})) return true;
    }
    return false;
}

}  // namespace

JointValues RobotJob::start_pose() const {
    return self_collision.free_pose.empty() ? starting_poses(robot)[0].values : self_collision.free_pose;
}

std::vector<Affine> RobotJob::places_in(const JointValues& values) const {
    std::vector<Affine> places = robot.places(values);
    const Affine into_root = places[0].inverse();
    double lowest = infinity;
    for (std::size_t link = 0; link < places.size(); ++link) {
        const Affine& place = places[link] = into_root * places[link];
        for (const Shape& part : colliders[link] ? std::span(colliders[link]->parts()) : std::span<const Part>())
            lowest = std::min(lowest, place(support(part, Vec3(0, 0, -1) * place.linear)).z);
    }
    for (Affine& place : places) place.offset.z -= has_free_base && std::isfinite(lowest) ? lowest : 0;
    return places;
}

JointDrive JointDrive::of(const Robot& robot, int index) {
    constexpr double gravity = 9.81, usual_speed = 2;
    const Link& link = robot.links[index];
    const bool slides = robot.tree.joints[index].slides;
    double effort = link.effort;
    if (effort == 0) {
        // It could then hold the whole robot at arm's length.
        for (const Link& any : robot.links) effort += gravity * any.inertial.value_or(stand_in_mass(any.hull)).mass;
        effort *= slides ? 1 : robot.size();
    }
    const double armature = effort * spin_up_time / (link.velocity > 0 ? link.velocity : usual_speed);
    if (link.joint == JointType::continuous && is_a_wheel(robot, index)) return {0, 0, link.effort > 0 ? armature : 0};
    const Vec2 range = robot.range_of(index);
    const double stiffness = effort / (full_effort_error * (slides ? range.y - range.x : 1));
    return {stiffness, stiffness * servo_time, armature};
}

MassProperties stand_in_mass(const ColliderPtr& collider) {
    const std::optional<Bulk> bulk = collider ? bulk_of(collider->shapes()) : std::nullopt;
    if (bulk) return MassProperties::of(*bulk, bulk->volume * BodyDef::default_density);
    return {stand_in_min_mass, Vec3(0), Mat3(stand_in_min_mass * stand_in_inertia_per_mass)};
}

std::optional<int> first_link_with(const LinkColliders& colliders, bool (*test)(ShapeType)) {
    const auto passes = [&](const Shape& part) { return test(type_of(part)); };
    for (int link = 0; link < std::ssize(colliders); ++link) {
        if (colliders[link] && std::ranges::any_of(colliders[link]->parts(), passes)) return link;
    }
    return std::nullopt;
}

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

}  // namespace hitlab::writers
