#include "core/geometry/plane.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/ops/level/survey.hpp"
#include "core/query/pieces.hpp"
#include "tests/core/walk/levels.hpp"

// Plants faults in the triangles of any level, and expects one new finding for each.

namespace hitlab::test {
namespace {

enum class Planted : std::uint8_t {
    floor_slit,
    floor_hole,
    wall_slit,
    wall_hole,
    shaft,
    pit,
    flipped_floor,
    flipped_wall,
    closet,
    ghost,
    invisible,
    snag
};
constexpr std::array planted_kinds{FindingKind::crack,   FindingKind::crack,     FindingKind::crack,
                                   FindingKind::crack,   FindingKind::fall,      FindingKind::trap,
                                   FindingKind::flipped, FindingKind::flipped,   FindingKind::narrow,
                                   FindingKind::ghost,   FindingKind::invisible, FindingKind::snag};

/// A spot on a floor or a wall, with Z out of the surface, and a stance from which the player gets there.
struct Site {
    Vec3 point;
    Mat3 axes;
    CharacterPose stance;
};

std::vector<Plane> planes_of(const Box& box) {
    std::vector<Plane> planes;
    for (int i = 0; i < 6; ++i) {
        const Vec3 normal = box.axes[i / 2] * (i % 2 == 0 ? 1.0 : -1.0);
        planes.push_back(Plane::through(box.center + normal * box.half[i / 2], normal));
    }
    return planes;
}

/// The surroundings of a site as polygons that are both seen and solid, and the things that are put among them.
class Plot {
public:
    Plot(const World& level, const Site& site) : site_(site) {
        find_pieces_at(level, site.point, {Vec3(7, 50, 7)}, all_layers, no_object,
                       [&](const ConvexPiece& piece, PieceLimits&) {
                           const auto& face = std::get<Corners>(piece.shape);
                           polygons_.push_back({face[0] + site.point, face[1] + site.point, face[2] + site.point});
                       });
    }

    /// Cuts out what lies in the box, and returns it.
    std::vector<Polygon> cut(const Box& box) {
        std::vector<Polygon> inside, touched, rest;
        for (const Polygon& polygon : polygons_) {
            Polygon part = polygon;
            for (const Plane& plane : planes_of(box)) part = clipped(part, plane);
            (part.size() > 2 ? touched : rest).push_back(polygon);
            if (part.size() > 2) inside.push_back(part);
        }
        subtract(touched, planes_of(box), 1e-9);
        polygons_ = rest;
        add(touched);
        return inside;
    }

    /// Gives a cut along the box's Z its four sides, from the first surface to the last.
    void line(const Box& box, const World& level) {
        std::array<std::array<Vec3, 2>, 4> ends{};
        for (std::size_t i = 0; i < ends.size(); ++i) {
            const int corner = std::array{0, 2, 3, 1}[i];
            const std::optional<Hit> front = raycast(level, Ray::between(box.corner(corner + 4), box.corner(corner)));
            const std::optional<Hit> back = raycast(level, Ray::between(box.corner(corner), box.corner(corner + 4)));
            if (!front || !back) return;
            ends[i] = {front->point, back->point};
        }
        for (std::size_t i = 0; i < ends.size(); ++i)
            polygons_.push_back({ends[i][0], ends[i][1], ends[(i + 1) % 4][1], ends[(i + 1) % 4][0]});
    }

    void add(std::vector<Polygon> polygons, bool is_reversed = false) {
        for (Polygon& polygon : polygons) {
            if (is_reversed) std::ranges::reverse(polygon);
            polygons_.push_back(polygon);
        }
    }
    void add(const std::optional<Box>& seen, const std::optional<Box>& solid) {
        things_.surfaces.push_back({seen ? make_collider({MeshShape(box_mesh(*seen))}) : nullptr});
        things_.colliders.push_back({solid ? make_collider({*solid}) : nullptr});
    }

    [[nodiscard]] std::vector<LevelFinding> findings() const {
        Mesh mesh;
        for (const Polygon& polygon : polygons_) {
            const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.insert(mesh.vertices.end(), polygon.begin(), polygon.end());
            for (std::uint32_t i = 2; i < polygon.size(); ++i)
                mesh.triangles.push_back({first, first + i - 1, first + i});
        }
        Level level = things_;
        level.surfaces.push_back(level.colliders.emplace_back(Instance{make_collider({MeshShape(std::move(mesh))})}));
        return must(LevelCheck::run(level, {}, site_.stance, Aabb::around(site_.point, {2.8, 6, 2.8}))).findings();
    }

private:
    Site site_;
    std::vector<Polygon> polygons_;
    Level things_;
};

class Planter {
public:
    Planter(const World& level, const Vec3& start, std::uint64_t seed)
        : level_(level),
          controller_(level, {}),
          reach_(must(Reach::from(controller_, must(controller_.drop_at(start, Blocks::name_of)), nullptr,
                                  Aabb::around(start, Vec3(25))))),
          random_(seed) {}

    /// Returns what is wrong with the findings of one planted fault, or an empty text. Nothing means that there is no
    /// site.
    std::optional<std::string> plant(Planted what) {
        const std::optional<Site> site = find_site(what);
        if (!site) return std::nullopt;
        const Plot sound(level_, *site);
        Plot faulty = sound, mended = sound;
        const double size = make_fault(what, *site, faulty, mended);
        const std::vector<LevelFinding> before = sound.findings();
        const auto new_in = [&](const Plot& plot) {
            std::vector<LevelFinding> findings = plot.findings();
            std::erase_if(findings, [&](const LevelFinding& now) {
                return std::ranges::any_of(before, [&](const LevelFinding& old) {
                    return old.lies_at({now.kind, now.point}, {});
                });
            });
            return findings;
        };
        EXPECT_EQ(described(new_in(mended)), std::vector<std::string>()) << static_cast<int>(what);
        std::vector<LevelFinding> found = new_in(faulty);
        const FindingKind kind = planted_kinds[static_cast<std::size_t>(what)];
        // From a pit, the player sees seams that the level had before.
        std::erase_if(
            found, [&](const LevelFinding& each) { return what == Planted::pit && each.severity == Severity::note; });
        // A slanted cut through a sheet is wider than the cutter.
        if (found.size() == 1 && found[0].kind == kind &&
            (size == 0 || (found[0].size > 0.98 * size && found[0].size < 1.42 * size)))
            return "";
        return fmt::format("fault {} of {:.4f} at {}: {}", static_cast<int>(what), size, csv_vector(site->point),
                           ::testing::PrintToString(described(found)));
    }

private:
    [[nodiscard]] std::optional<Hit> hit_along(const Vec3& from, const Vec3& direction,
                                               double length = infinity) const {
        return raycast(level_, {from, direction, length}, {all_layers, true});
    }
    double any_scale(double low, double high) { return low * std::pow(high / low, random_.uniform()); }

    /// The surface must be flat round the site, with room in front of it, and behind it for a fault that goes through.
    [[nodiscard]] bool suits(const Site& site, const Vec2& half, double in_front, double behind) const {
        for (int i = 0; i < 49; ++i) {
            const glm::ivec2 node(i % 7 - 3, i / 7 - 3);
            const Vec3 point = site.point + site.axes * Vec3(Vec2(node) * half / 3.0, 0), out = site.axes[2];
            const std::optional<Hit> front = raycast(level_, {point + out * in_front, -out});
            if (!front || distance(front->point, point) > 0.06 || closest_point(level_, point + out * 0.45, 0.3))
                return false;
            if (behind > 0 &&
                (hit_along(point - out * 0.7, -out, behind) || closest_point(level_, point - out * 1.3, 0.55)))
                return false;
        }
        return true;
    }

    std::optional<Site> find_site(Planted what) {
        const bool is_in_a_wall =
            what == Planted::wall_slit || what == Planted::wall_hole || what == Planted::flipped_wall;
        for (int attempt = 0; attempt < 3000; ++attempt) {
            const Reach::Place& place = reach_.places()[random_.index(reach_.places().size())];
            const Vec3 heading = normalize(horizontal_part(random_.direction()));
            const std::optional<Hit> surface =
                is_in_a_wall ? hit_along(place.stance.feet + upward * 1.2, heading, 2)
                             : hit_along(place.stance.feet + heading * 2.0 + upward, -upward, 1.05);
            if (!place.is_roomy || !surface || std::abs(surface->normal.y - (is_in_a_wall ? 0 : 1)) > 1e-3) continue;
            const Vec3 side =
                is_in_a_wall ? normalize(cross(upward, surface->normal)) : normalize(cross(heading, surface->normal));
            const Site site{surface->point, {side, cross(surface->normal, side), surface->normal}, place.stance};
            const double behind = what == Planted::shaft ? infinity : what <= Planted::pit ? 2 : 0;
            const bool stands = what >= Planted::closet;
            if (is_in_a_wall ? suits(site, {1.3, 0.75}, 0.8, behind)
                             : suits(site, Vec2(stands ? 1.8 : 1.4), 2.4, behind))
                return site;
        }
        return std::nullopt;
    }

    /// Returns the size that the finding must have, or 0 for any. `mended` gets the same cuts or things, without the
    /// fault.
    double make_fault(Planted what, const Site& site, Plot& faulty, Plot& mended) {
        const auto cut = [&](const Vec2& size, double slant, double depth) {
            const Quat turn = angleAxis(random_.uniform(0, pi), Vec3(0, 0, 1)) * angleAxis(slant, Vec3(0, 1, 0));
            const Box box{site.point - site.axes * (turn * Vec3(0, 0, 1)) * (depth / 2 - 0.4), Vec3(size, depth) / 2.0,
                          site.axes * mat3_cast(turn)};
            mended.add(mended.cut(box));
            const std::vector<Polygon> inside = faulty.cut(box);
            if (what <= Planted::shaft) faulty.line(box, level_);
            return std::pair(box, inside);
        };
        const auto standing = [&](const Vec3& low, const Vec3& high) {
            return Box{site.point + site.axes * (low + high) / 2.0, (high - low) / 2.0, site.axes};
        };
        const double slant = random_.uniform(-pi / 4, pi / 4), side = random_.uniform(0.7, 1.3);
        switch (what) {
            case Planted::floor_slit:
            case Planted::wall_slit: {
                const double width = any_scale(0.001, what == Planted::floor_slit ? 0.55 : 0.28);
                cut({width, side}, width < 0.2 ? slant : 0, 1.5);
                return width;
            }
            case Planted::floor_hole:
            case Planted::wall_hole: {
                const double width = any_scale(0.01, 0.55);
                cut(Vec2(width), width < 0.2 ? slant : 0, 1.5);
                return width;
            }
            case Planted::shaft: cut(Vec2(side), 0, 1.2); return 0;
            case Planted::pit: {
                Box pit = cut(Vec2(side + 0.4), 0, 1.2).first;
                pit.center = site.point - upward * 0.8;
                pit.half.z = 0.8;
                const Mesh walls = box_mesh(pit);
                for (std::size_t i = 0; i < walls.triangles.size(); ++i) {
                    const Corners face = walls.corners(i);
                    if (normalize(area_normal(face)).y < 0.9) faulty.add({{face[0], face[1], face[2]}}, true);
                }
                return 0;
            }
            case Planted::flipped_floor:
            case Planted::flipped_wall:
                for (const Polygon& face : cut(Vec2(side), 0, 1.5).second)
                    faulty.add({face}, dot(polygon_normal(face), site.axes[2]) > 0);
                return 0;
            case Planted::closet: {
                const double width = random_.uniform(0.32, 0.58);
                for (const auto& [plot, door] : {std::pair(&faulty, width), {&mended, 0.9}}) {
                    for (const Box& wall :
                         {standing({-1, -1, -0.1}, {1, -0.9, 2.2}), standing({-1, -1, -0.1}, {-0.9, 1, 2.2}),
                          standing({0.9, -1, -0.1}, {1, 1, 2.2}), standing({-1, 0.9, -0.1}, {-door / 2, 1, 2.2}),
                          standing({door / 2, 0.9, -0.1}, {1, 1, 2.2})})
                        plot->add(wall, wall);
                }
                return width;
            }
            case Planted::ghost:
            case Planted::invisible:
            case Planted::snag: break;
        }
        const double height = what == Planted::snag ? random_.uniform(0.42, 0.85) : random_.uniform(1, 2.2);
        const Box thing = standing({-side / 2, -0.5, -0.1}, {side / 2, 0.5, height}),
                  rug = standing({-side / 2, -0.5, -0.1}, {side / 2, 0.5, 0.05});
        mended.add(thing, thing);
        if (what == Planted::ghost) faulty.add(thing, std::nullopt);
        if (what == Planted::invisible) faulty.add(std::nullopt, thing);
        if (what == Planted::snag) faulty.add(rug, thing);
        return what == Planted::snag ? height : 0;
    }

    const World& level_;
    CharacterController controller_;
    Reach reach_;
    Random random_;
};

/// Plants each fault so often, and expects 98% to be found once.
struct Tally {
    std::size_t planted = 0;
    std::vector<std::string> missed;

    void add(const World& level, const Vec3& start, std::uint64_t seed, int rounds) {
        Planter planter(level, start, seed);
        for (std::size_t i = 0; i < rounds * planted_kinds.size(); ++i) {
            const std::optional<std::string> fault = planter.plant(static_cast<Planted>(i % planted_kinds.size()));
            planted += static_cast<std::size_t>(fault.has_value());
            if (fault && !fault->empty()) missed.push_back(*fault);
        }
    }
    void expect_found(std::size_t at_least) const {
        fmt::print("{} of {} planted faults were found once.\n", planted - missed.size(), planted);
        for (const std::string& fault : missed) fmt::print("{}\n", fault);
        EXPECT_GE(planted, at_least);
        EXPECT_LE(50 * missed.size(), planted);
    }
};

int planting_rounds(int by_default) {
    const char* const asked = std::getenv("HITLAB_ROUNDS");
    return asked ? std::stoi(asked) : by_default;
}

TEST(PlantedFaults, AreFoundOnceInGeneratedRooms) {
    Tally tally;
    for (int seed = 0; seed < planting_rounds(6); ++seed) {
        Random random(seed);
        Blocks level(Make::meshes, random.uniform(0, pi), random.in_ball(300));
        level.place.linear = level.place.linear * scaling({1.6, 1, 1.6});
        level.add({-4, -random.uniform(0.02, 0.6), -4}, {4, 0, 4});
        level.add_walls();
        level.add_door(random.uniform(-3.5, -2), 1.2, random.uniform(0.05, 0.2));
        tally.add(level.colliders(), level.place({0, 0, 2}), seed, 1);
    }
    tally.expect_found(60);
}

TEST(PlantedFaults, AreFoundOnceInRealLevels) {
    SKIP_WITHOUT_DATA();
    Tally tally;
    for (const auto& [file, start] : {std::pair("dungeon.glb", Vec3(-2, 0, 3)),
                                      {"zdm2.glb", {12.12, -2.02, 10.08}},
                                      {"town/town_model.gltf", {29.18, 7.4, 21.26}}})
        tally.add(surface_world(must(load_target(data_folder() / "models/levels" / file, {})).scene), start, 1,
                  planting_rounds(2));
    tally.expect_found(50);
}

}  // namespace
}  // namespace hitlab::test
