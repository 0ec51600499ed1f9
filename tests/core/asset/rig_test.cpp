#include "core/asset/bake.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

Channel random_channel(Random& random, int node, Channel::Property property, std::size_t width) {
    Channel channel{node, property, static_cast<Channel::Interpolation>(random.index(3))};
    const bool is_cubic = channel.interpolation == Channel::Interpolation::cubic;
    const bool is_constant = random.uniform() < 0.2;
    float time = static_cast<float>(random.uniform(0, 0.5));
    for (std::size_t key = 0, keys = 1 + random.index(6); key < keys; ++key) {
        // Some keys share a time, and so jump.
        channel.times.push_back(time += random.uniform() < 0.15 ? 0 : static_cast<float>(random.uniform(0, 0.4)));
        for (std::size_t i = 0; i < width * (is_cubic ? 3 : 1); ++i) {
            const double value =
                property == Channel::Property::scale ? random.uniform(0.5, 1.5) : random.uniform(-1, 1);
            channel.values.push_back(is_constant && key > 0 ? channel.values[i] : static_cast<float>(value));
        }
    }
    return channel;
}

/// Returns a tree with shear, non-uniform scales, many weights a vertex, vertices without any, a morph and a rigid
/// mesh.
AssetTree random_character(Random& random) {
    constexpr int bones = 7;
    AssetTree tree{.skins = {{}}, .clips = {{"moves", 2}}, .declared = {0.5, mat3_cast(random.rotation())}};
    for (int node = 0; node < bones + 2; ++node) {
        NodePlace place{{random.in_ball(1), random.rotation(), random.in_box({Vec3(0.5), Vec3(1.5)})}};
        place.shear[1][0] = node == 2 ? 0.3 : 0;
        tree.nodes.push_back({"", static_cast<int>(random.index(node + 1)) - 1, place});
        if (node < bones)
            tree.skins[0].bones.push_back({node, Transform{random.in_ball(1), random.rotation()}.affine()});
        for (const auto property :
             {Channel::Property::position, Channel::Property::rotation, Channel::Property::scale}) {
            if (random.uniform() < 0.7)
                tree.clips[0].channels.push_back(
                    random_channel(random, node, property, property == Channel::Property::rotation ? 4 : 3));
        }
    }
    // Its vertices come in threes at one place, each with weights of its own.
    Mesh soup;
    const Mesh ball = sphere_mesh({Vec3(0), 1}, 8);
    for (std::uint32_t i = 0; i < ball.triangles.size(); ++i) {
        std::ranges::copy(ball.corners(i), std::back_inserter(soup.vertices));
        soup.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    AssetMesh skinned{"skinned", Model::of(soup), {{"bulge"}}};
    for (std::uint32_t vertex = 0; vertex < soup.vertices.size(); ++vertex) {
        skinned.morphs[0].offsets.emplace_back(random.in_ball(0.1));
        for (std::size_t i = random.index(7); i > 0; --i)
            skinned.influences.push_back(
                {vertex, static_cast<std::uint32_t>(random.index(bones)), static_cast<float>(random.uniform())});
    }
    tree.meshes = {skinned, {"rigid", Model::of(box_mesh(unit_cube))}};
    tree.nodes[bones].mesh = tree.nodes[bones].skin = 0;
    tree.nodes[bones + 1].mesh = 1;
    tree.clips[0].channels.push_back(random_channel(random, bones, Channel::Property::morph_weights, 1));
    must(check(tree));
    return tree;
}

Rig rig_for(const AssetTree& tree) {
    return {tree, must(bake(tree, TreePose::at_rest(tree))).mesh};
}

TEST(Rig, SkinsAsBakingDoesAtAnyTime) {
    Random random(1);
    for (int round = 0; round < 40; ++round) {
        const AssetTree tree = random_character(random);
        const Rig rig = rig_for(tree);
        const std::vector<float>& keys = tree.clips[0].channels[0].times;
        for (const double seconds :
             {-1.0, 0.0, double{keys.front()}, double{keys.back()}, random.uniform(), random.uniform(0, 2), 9.0}) {
            const Mesh expected = must(bake(tree, TreePose::in_clip(tree, tree.clips[0], seconds))).mesh;
            const std::vector<Vec3> vertices = rig.vertices({0, seconds});
            ASSERT_EQ(vertices.size(), expected.vertices.size());
            for (std::size_t i = 0; i < vertices.size(); ++i)
                ASSERT_TRUE(close(vertices[i], expected.vertices[i], 1e-11)) << round << " at " << seconds;
        }
    }
}

TEST(Rig, AMirroredPoseKeepsTheOutsideOutside) {
    AssetTree tree{.nodes = {{"crate"}}, .meshes = {{"", Model::of(box_mesh(unit_cube))}}, .clips = {{"flip", 1}}};
    tree.nodes[0].mesh = 0;
    Channel& flip = tree.clips[0].channels.emplace_back(Channel{0, Channel::Property::scale});
    flip.times = {0, 1};
    flip.values = {1, 1, 1, -2, 1, 1};
    const Rig rig = rig_for(tree);
    const MeshShape pattern = rig.pattern_of(rig.triangles());
    const auto volume_at = [&](const ClipTime& at) {
        return rig.surface(pattern, rig.skin().pose(at), at).mesh().signed_volume();
    };
    EXPECT_NEAR(volume_at({0, 0}), 1, 1e-9);
    EXPECT_NEAR(volume_at({0, 1}), 2, 1e-9);
}

TEST(Rig, BoundsHoldEveryVertex) {
    const Rig& rig = *sample_figure()->rig();
    for (const ClipTime& at : {ClipTime{}, {0, 0.3}, {1, 1.2}, {2, 0.5}}) {
        const Aabb exact = Aabb::of(rig.vertices(at));
        const Aabb quick = rig.bounds(rig.skin().pose(at)).inflated(1e-12);
        EXPECT_TRUE(all(lessThanEqual(quick.min, exact.min)) && all(greaterThanEqual(quick.max, exact.max)));
        EXPECT_LT(quick.diagonal(), 1.2 * exact.diagonal());
    }
}

void expect_hits_as_in(const World& world, const World& reference, Random& random) {
    const Aabb box = reference.bounds();
    int hits = 0;
    for (int i = 0; i < 150; ++i) {
        const Vec3 origin = box.center() + random.direction() * box.diagonal();
        const Ray ray{origin, normalize(random.in_box(box) - origin)};
        const std::optional<Hit> expected = raycast(reference, ray, {.backfaces = true});
        const std::optional<Hit> hit = raycast(world, ray, {.backfaces = true});
        ASSERT_EQ(hit.has_value(), expected.has_value());
        if (!hit || !expected) continue;
        ++hits;
        EXPECT_NEAR(hit->distance, expected->distance, 1e-7);
        EXPECT_EQ(hit->part, expected->part);
    }
    EXPECT_GT(hits, 0);
}

TEST(Rig, ARefittedTreeIsHitAsANewOne) {
    Random random(2);
    for (int round = 0; round < 6; ++round) {
        const Rig rig = rig_for(random_character(random));
        const Mesh posed{rig.vertices({0, random.uniform()}), rig.triangles()};
        const World reference(make_collider({MeshShape(posed)}));
        const MeshShape pattern = rig.pattern_of(rig.triangles());
        const MeshShape refitted = pattern.deformed(posed.vertices);
        EXPECT_EQ(refitted.tree().bvh().nodes[0].children, pattern.tree().bvh().nodes[0].children);
        expect_hits_as_in(World(make_collider({refitted})), reference, random);
        // This mesh has coincident vertices that a pose separates.
        expect_hits_as_in(
            World(make_collider({MeshShape(Mesh{rig.unskinned(), rig.triangles()}).deformed(posed.vertices)})),
            reference, random);
    }
}

TEST(Rig, PosedPartsAreHitAsACompoundOfThemIs) {
    Random random(3);
    std::vector<Shape> shapes{must(Hull::around(box_mesh(unit_cube).vertices)),
                              must(Hull::of({Vec3(0), Vec3(0.4), 0.3})), MeshShape(box_mesh(unit_cube))};
    for (int i = 0; i < 4; ++i) {
        shapes.insert(shapes.end(), {Sphere{random.in_ball(1), 0.3}, Capsule{random.in_ball(1), random.in_ball(1), 0.2},
                                     Box{random.in_ball(1), {0.2, 0.3, 0.4}, mat3_cast(random.rotation())}});
    }
    const ColliderPtr collider = make_collider(shapes);
    World world(collider);
    World earlier_copy, earlier_reference;
    for (const Vec3& offset : {Vec3(0), Vec3(3, 0, 1), Vec3(-6e5, 3e5, 7e5)}) {
        std::vector<Affine> motions;
        std::vector<Shape> expected;
        for (const Shape& shape : shapes) {
            // A clip hides a part by scaling it to nothing.
            const double scale = motions.size() == 4 ? 0 : random.uniform(0.5, 1.5);
            motions.push_back(Transform{random.in_ball(2), random.rotation(), Vec3(scale)}.affine());
            expected.push_back(scale > 0 ? transformed(shape, motions.back()) : Sphere{motions.back().offset, 0});
        }
        world.move_parts(0, motions, offset);
        const World reference(std::vector<Instance>{{make_collider(expected), {Mat3(1), offset}}});
        expect_hits_as_in(world, reference, random);
        expect_hits_as_in(World(std::vector<Instance>{{carried(*collider, motions), {Mat3(1), offset}}}), reference,
                          random);
        if (earlier_copy.size() > 0) expect_hits_as_in(earlier_copy, earlier_reference, random);
        earlier_copy = world;
        earlier_reference = reference;
    }
}

TEST(Rig, ABoxStaysSquareOnABoneThatShears) {
    Affine motion{scaling({2, 1, 1})};
    motion.linear[1][0] = 1e-7;
    const Box box = std::get<Box>(carried(unit_cube, motion));
    EXPECT_TRUE(close(box.half, {1, 0.5, 0.5}));
    EXPECT_TRUE(close(box.axes[1], {0, 1, 0}));
}

TEST(Rig, EveryBoneAndClipHasANameOfItsOwn) {
    AssetTree tree{.nodes = {{"arm"}, {"arm", 0}, {"", 1}, {"arm#2", 2}, {"arm", 3}, {"", 0}},
                   .skins = {{{{1}, {2}, {3}, {4}}}},
                   .clips = {{"Rig|Run"}, {"Rig|Run"}, {"Rig|Jump"}}};
    EXPECT_EQ(unique_node_names(tree),
              (std::vector<std::string>{"arm#4", "arm", "bone_1", "arm#2", "arm#3", "node_5"}));
    const Rig rig(tree, {});
    EXPECT_EQ(must(rig.find_bone("arm#3")), 4);
    EXPECT_EQ(must(rig.find_clip("Rig|Run#2")), 1);
    EXPECT_EQ(must(rig.find_clip("jump")), 2);
    EXPECT_TRUE(fails_with(rig.find_clip("Swim"), "its clips are Rig|Run, Rig|Run#2, Rig|Jump"));
}

}  // namespace
}  // namespace hitlab::test
