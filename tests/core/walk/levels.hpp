#pragma once

#include "core/walk/check.hpp"
#include "core/walk/route.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {

/// The collider type of a level's blocks. Every result must be the same for all three.
enum class Make : std::uint8_t { boxes, hulls, meshes };

inline Box block(const Vec3& low, const Vec3& high) {
    return {(low + high) / 2.0, (high - low) / 2.0};
}

inline std::vector<std::string> described(const std::vector<LevelFinding>& findings) {
    std::vector<std::string> texts;
    for (const LevelFinding& finding : findings)
        texts.push_back(describe(finding) + " at " + csv_vector(finding.point));
    return texts;
}

/// A level of blocks. It is built around the origin, and then rotated about Y and translated as a whole.
class Blocks {
public:
    explicit Blocks(Make make = Make::boxes, double turn = 0, const Vec3& offset = Vec3(0))
        : place{mat3_cast(angleAxis(turn, upward)), offset}, make_(make) {}

    /// Adds an object with a visible box and a collider box, either of which may be absent.
    ObjectId add(const std::optional<Box>& seen, const std::optional<Box>& solid) {
        surfaces_.push_back({seen ? make_collider({MeshShape(box_mesh(*seen))}) : nullptr, place});
        colliders_.push_back({solid ? make_collider({shape_of(*solid)}) : nullptr, place});
        return static_cast<ObjectId>(colliders_.size() - 1);
    }
    ObjectId add(const Box& box) { return add(box, box); }
    ObjectId add(const Vec3& low, const Vec3& high) { return add(block(low, high)); }

    /// Adds a floor from -4 to 4 at y = 0.
    void add_floor() { add({-4, -0.5, -4}, {4, 0, 4}); }
    /// Adds walls around the floor. The side at z = -4 is left open unless `is_closed`.
    void add_walls(bool is_closed = true) {
        add({-4.5, -0.5, -4.5}, {-4, 3, 4.5});
        add({4, -0.5, -4.5}, {4.5, 3, 4.5});
        add({-4, -0.5, 4}, {4, 3, 4.5});
        if (is_closed) add({-4, -0.5, -4.5}, {4, 3, -4});
    }
    /// Adds a wall across the room at z = 0, with an opening that starts at x = `left`. Returns its left half.
    ObjectId add_door(double left, double width, double thickness = 0.3) {
        const ObjectId first = add({-4, 0, -thickness}, {left, 3, 0});
        add({left + width, 0, -thickness}, {4, 3, 0});
        return first;
    }
    /// Adds a ramp across the room that rises toward -z from z = 0.
    ObjectId add_ramp(double degrees, double length) {
        const Mat3 axes = mat3_cast(angleAxis(glm::radians(degrees), Vec3(1, 0, 0)));
        return add({axes * Vec3(0, -0.1, -length / 2), {4, 0.1, length / 2}, axes});
    }

    [[nodiscard]] World colliders() const { return World(colliders_); }
    [[nodiscard]] World surfaces() const { return World(surfaces_); }
    [[nodiscard]] Vec3 back(const Vec3& point) const { return (point - place.offset) * place.linear; }

    /// The arguments and the result are in the level's local coordinates.
    [[nodiscard]] Route route(const Vec3& from, const Vec3& to, const PlayerCapsule& player = {}) const {
        const World world = colliders();
        const CharacterController controller(world, player);
        Route route = must(find_route(controller, must(controller.drop_at(place(from), name_of)), place(to)));
        for (Vec3& point : route.path) {
            EXPECT_TRUE(controller.fits(point));
            point = back(point);
        }
        return route;
    }

    [[nodiscard]] std::vector<LevelFinding> findings(const Vec3& from = {0.1, 0, 2.1},
                                                     const PlayerCapsule& player = {}) const {
        const World world = colliders();
        const CharacterController controller(world, player);
        const Reach reach = must(Reach::from(controller, must(controller.drop_at(place(from), name_of))));
        return must(check_level(controller, World(surfaces_), reach));
    }

    static std::string name_of(ObjectId id) { return fmt::format("block {}", id); }

    Affine place;

private:
    [[nodiscard]] Shape shape_of(const Box& box) const {
        if (make_ == Make::boxes) return box;
        if (make_ == Make::hulls) return must(Hull::around(box_mesh(box).vertices));
        return MeshShape(box_mesh(box));
    }

    Make make_;
    std::vector<Instance> colliders_, surfaces_;
};

/// Runs `check` on each collider type: aligned with the grid, rotated, and 1,000 km from the origin.
inline void for_each_build(const std::function<void(Blocks)>& check) {
    const std::array builds{Blocks(Make::boxes), Blocks(Make::meshes, 0.5),
                            Blocks(Make::hulls, 2.2, {6e5, -3e3, -8e5})};
    for (std::size_t i = 0; i < builds.size(); ++i) {
        SCOPED_TRACE(fmt::format("build {}", i));
        check(builds[i]);
    }
}

}  // namespace hitlab::test
