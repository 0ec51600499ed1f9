#include "core/robot/exposed_surface.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/distance.hpp"
#include "core/fit/contact/piece.hpp"
#include "core/mesh/adjacency.hpp"

namespace hitlab {
namespace {

/// The values at which the joint between two neighbours is tried.
constexpr int hiding_steps = 9;
constexpr int hiding_rays = 26;
/// A surface that is within this share of a foot's size of that foot is a copy of it.
constexpr double copy_tolerance = 0.03;
/// A speck has less than this share of its link's area. More of them than this are something real, such as a chain.
constexpr double speck_area = 5e-4;
constexpr std::size_t max_specks = 2;

/// A link that may hide points of another, in each of the places that it takes relative to that one.
class Hider {
public:
    Hider(const Link& hidden, const Link& hiding, std::vector<Affine> into_hiding)
        : own_(hidden.visual),
          other_(hiding.visual),
          bounds_(hiding.visual->bounds()),
          into_other_(std::move(into_hiding)) {}

    [[nodiscard]] bool may_hide(const Vec3& point) const {
        return std::ranges::all_of(into_other_, [&](const Affine& map) {
            return bounds_.overlaps({map(point), map(point)});
        });
    }

    /// No ray may get out. A foot is often an open cup that the shin itself closes, so the link's own surface may stop
    /// some rays, but the neighbour must be in the way of most.
    [[nodiscard]] bool hides(const Vec3& point) const {
        static const std::vector<Vec3> directions = even_directions(hiding_rays);
        const double off = 1e-5 * bounds_.diagonal();
        const bool is_bolted = into_other_.size() == 1;
        for (std::size_t pose = 0; pose < into_other_.size(); ++pose) {
            const Affine& map = into_other_[pose];
            int past_the_other = 0;
            // Each further pose gets another third of the rays.
            for (std::size_t ray = pose % 3; ray < directions.size(); ray += pose == 0 ? 1 : 3) {
                const Vec3& direction = directions[ray];
                if (any_hit(other_, {map(point), map.linear * direction}, 0, two_sided)) continue;
                if (++past_the_other > (is_bolted ? hiding_rays / 2 : 1) ||
                    !any_hit(own_, {point + direction * off, direction}, 0, two_sided))
                    return false;
            }
        }
        return true;
    }

private:
    World own_, other_;
    Aabb bounds_;
    std::vector<Affine> into_other_;
};

/// Returns the transforms from one link into another, or none unless they are bolted together or share a joint.
std::vector<Affine> relative_places(const Robot& robot, int link, int other) {
    const auto [upper, lower] = std::minmax({robot.body_of(link), robot.body_of(other)});
    if (upper != lower && (robot.body_of(robot.parent_of(lower)) != upper || !robot.links[lower].has_value()))
        return {};
    const int driver = robot.links[lower].mimic.value_or(Mimic{lower}).leader;
    const Vec2 range = robot.range_of(driver);
    std::vector<Affine> maps;
    JointValues values = robot.rest_values();
    for (int step = 0; step <= (upper == lower ? 0 : hiding_steps); ++step) {
        // The steps are uneven, so that they do not fall in with the symmetry of a hub.
        if (step > 0) values[driver] = glm::mix(range.x, range.y, std::pow((step - 1.0) / (hiding_steps - 1), 1.1));
        const std::vector<Affine> places = robot.places(values);
        maps.push_back(places[other].inverse() * places[link]);
    }
    return maps;
}

void drop_hidden(Mesh& mesh, const Hider& hider) {
    enum class Seen : std::uint8_t { unknown, hidden, exposed };
    std::vector<Seen> vertices(mesh.vertices.size());
    const auto may_be_hidden = [&](std::uint32_t vertex) {
        return vertices[vertex] != Seen::exposed && hider.may_hide(mesh.vertices[vertex]);
    };
    const auto is_hidden = [&](std::uint32_t vertex) {
        if (vertices[vertex] == Seen::unknown)
            vertices[vertex] = hider.hides(mesh.vertices[vertex]) ? Seen::hidden : Seen::exposed;
        return vertices[vertex] == Seen::hidden;
    };
    std::erase_if(mesh.triangles, [&](const Triangle& t) {
        return std::ranges::all_of(t, may_be_hidden) && std::ranges::all_of(t, is_hidden) &&
               hider.hides((mesh.vertices[t[0]] + mesh.vertices[t[1]] + mesh.vertices[t[2]]) / 3.0);
    });
}

/// A shin's mesh often has a copy of its foot. That goes to the foot, which then alone touches the floor.
void hand_over_copies(const Robot& robot, int foot, const Affine& into_foot, Mesh& shin, Mesh& of_foot) {
    const World surface(robot.links[foot].visual);
    const double reach = copy_tolerance * robot.links[foot].visual->bounds().diagonal();
    std::vector<bool> is_on_foot;
    for (const Vec3& vertex : shin.vertices)
        is_on_foot.push_back(closest_point(surface, into_foot(vertex), reach).has_value());
    const auto stays = [&](const Triangle& t) { return !is_on_foot[t[0]] || !is_on_foot[t[1]] || !is_on_foot[t[2]]; };
    const auto copies = std::ranges::stable_partition(shin.triangles, stays);
    if (copies.empty() || copies.size() == shin.triangles.size()) return;
    of_foot.append(compacted({shin.vertices, {copies.begin(), copies.end()}}), into_foot);
    shin.triangles.erase(copies.begin(), copies.end());
    shin = compacted(shin);
}

}  // namespace

std::vector<Mesh> exposed_surfaces(const Robot& robot, const std::vector<bool>& is_solid) {
    assert(is_solid.size() == robot.links.size());
    std::vector<Mesh> surfaces(robot.links.size());
    parallel_each(surfaces.size(), [&](std::size_t index) {
        const Link& link = robot.links[index];
        if (!link.visual || !is_solid[index]) return;
        Mesh mesh = welded(link.mesh());
        for (int other = 0; other < robot.link_count(); ++other) {
            const Link& neighbour = robot.links[other];
            if (!neighbour.visual || !is_solid[other] || other == static_cast<int>(index)) continue;
            std::vector<Affine> maps = relative_places(robot, static_cast<int>(index), other);
            if (!maps.empty()) drop_hidden(mesh, Hider(link, neighbour, std::move(maps)));
        }
        // A link that is wholly hidden still gets a collider, which then costs nothing in accuracy.
        surfaces[index] = compacted(mesh.triangles.empty() ? link.mesh() : mesh);
    });
    const std::vector<Affine> places = robot.places(robot.rest_values());
    for (int foot = 1; foot < robot.link_count(); ++foot) {
        int shin = robot.parent_of(foot);
        while (shin > robot.body_of(foot) && surfaces[shin].triangles.empty()) shin = robot.parent_of(shin);
        if (robot.body_of(foot) != robot.body_of(shin) || surfaces[foot].triangles.empty() ||
            surfaces[shin].triangles.empty())
            continue;
        const bool is_a_foot =
            robot.is_extremity(foot) && 2 * surfaces[foot].bounds().diagonal() < surfaces[shin].bounds().diagonal();
        if (is_a_foot)
            hand_over_copies(robot, foot, places[foot].inverse() * places[shin], surfaces[shin], surfaces[foot]);
    }
    return surfaces;
}

std::vector<std::vector<Vec3>> take_specks(Mesh& surface, double reach) {
    const std::vector<std::uint32_t> piece_of = label_pieces(surface);
    std::vector<double> areas(piece_of.size());
    for (std::size_t i = 0; i < surface.triangles.size(); ++i)
        areas[piece_of[surface.triangles[i][0]]] += length(area_normal(surface.corners(i))) / 2;
    const double tiny = speck_area * surface.area();
    std::vector<Vec3> body;
    for (std::size_t i = 0; i < piece_of.size(); ++i) {
        if (areas[piece_of[i]] >= tiny) body.push_back(surface.vertices[i]);
    }
    if (body.empty() || body.size() == piece_of.size()) return {};

    const std::vector<Plane> hull = contact::rough_hull(body, reach / 10, body.size()).planes;
    std::vector<bool> stays(areas.size());
    for (std::size_t i = 0; i < piece_of.size(); ++i) {
        if (!stays[piece_of[i]])
            stays[piece_of[i]] = areas[piece_of[i]] >= tiny || height_above(hull, surface.vertices[i]) < reach;
    }
    std::vector<std::vector<Vec3>> specks;
    std::map<std::uint32_t, std::size_t> speck_of;
    for (std::size_t i = 0; i < piece_of.size() && specks.size() <= max_specks; ++i) {
        if (stays[piece_of[i]]) continue;
        const auto is_near = [&](const auto& speck) { return distance(speck[0], surface.vertices[i]) < 2 * reach; };
        const std::size_t speck =
            speck_of.emplace(piece_of[i], std::ranges::find_if(specks, is_near) - specks.begin()).first->second;
        specks.resize(std::max(specks.size(), speck + 1));
        specks[speck].push_back(surface.vertices[i]);
    }
    if (specks.size() > max_specks) return {};
    std::erase_if(surface.triangles, [&](const Triangle& t) { return !stays[piece_of[t[0]]]; });
    surface = compacted(surface);
    return specks;
}

}  // namespace hitlab
