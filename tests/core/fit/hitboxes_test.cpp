#include "core/fit/hitboxes/hitboxes.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/fit/hand/handwork.hpp"
#include "core/fit/hitboxes/proof.hpp"
#include "core/fit/hitboxes/steps.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

const HitboxOptions quick_hitboxes{.effort = 0.2};

std::vector<std::string> limb_names(const RigPtr& rig, bool only_twins = false) {
    const auto limbs = hitboxes::Limbs::of(must(Physique::of(rig)), 16, true);
    std::vector<std::string> names;
    for (const hitboxes::Limb& limb : limbs.all) {
        const bool has_twin = limb.twin >= 0 && limbs.all[limb.twin].bone != limb.bone;
        if (has_twin || !only_twins) names.push_back(sample_figure()->rig()->name(limb.bone));
    }
    std::ranges::sort(names);
    return names;
}

const std::vector<std::string> paired_limbs{"foot.L", "foot.R", "forearm.L", "forearm.R", "hand.L",      "hand.R",
                                            "shin.L", "shin.R", "thigh.L",   "thigh.R",   "upper_arm.L", "upper_arm.R"};

TEST(Hitboxes, TwistAndFingerBonesAreMergedWithOrWithoutNames) {
    std::vector<std::string> expected = paired_limbs;
    expected.insert(expected.end(), {"chest", "head", "hips", "neck", "spine"});
    std::ranges::sort(expected);
    EXPECT_EQ(limb_names(sample_figure()->rig()), expected);

    const std::vector<std::string> nameless = limb_names(altered_figure([](AssetTree& tree) {
        for (AssetNode& node : tree.nodes) node.name.clear();
    }));
    EXPECT_TRUE(std::ranges::includes(nameless, expected));
    EXPECT_EQ(std::ranges::count(nameless, "forearm_twist.L") + std::ranges::count(nameless, "thumb.L"), 0);
}

TEST(Hitboxes, TwinsAreFoundInATurnedOrPosedFileButNotOnAGiantClaw) {
    EXPECT_EQ(limb_names(sample_figure()->rig(), true), paired_limbs);
    EXPECT_EQ(limb_names(altered_figure([](AssetTree& tree) {
                             tree.asked = {100, mat3_cast(Random(1).rotation())};
                         }),
                         true),
              paired_limbs);
    EXPECT_EQ(limb_names(altered_figure(rest_while_waving), true), paired_limbs);
    const RigPtr clawed = altered_figure([](AssetTree& tree) {
        for (Vec3& vertex : tree.meshes[tree.nodes.back().mesh].model.mesh.vertices) {
            if (vertex.x > 0.74) vertex = Vec3(0.74, 1.43, 0) + (vertex - Vec3(0.74, 1.43, 0)) * 2.0;
        }
    });
    const std::vector<std::string> twins = limb_names(clawed, true);
    EXPECT_EQ(std::ranges::count(twins, "hand.L"), 0);
    EXPECT_EQ(std::ranges::count(twins, "shin.L"), 1);
}

/// Among the lines that hit both the head's skin and a hitbox, returns the share that hit a hitbox of the head.
double headshot_share(const Physique& physique, const ColliderPtr& hitboxes, const ClipTime& at) {
    const Rig& rig = physique.rig();
    const World skin(physique.surface(at)), parts(carried(*hitboxes, rig.motions_of(*hitboxes).pose(at)));
    Random random(4);
    double at_head = 0, counted = 0;
    while (at_head < 1500) {
        const Vec3 direction = random.direction();
        const Ray ray{random.in_box(skin.bounds()) - direction * 9.0, direction};
        const std::optional<Hit> seen = raycast(skin, ray), hit = raycast(parts, ray);
        if (!seen || !hit || std::abs(seen->distance - hit->distance) > 0.1) continue;
        if (rig.name(rig.anchors()[rig.weights(physique.triangles()[seen->triangle][0])[0].anchor].node) != "head")
            continue;
        ++at_head;
        counted += static_cast<double>(hitboxes->parts()[hit->part].bone == "head");
    }
    return counted / at_head;
}

void expect_mirrored(const Collider& hitboxes, std::string_view left, std::string_view right) {
    int pairs = 0;
    for (std::size_t i = 0; i < hitboxes.parts().size(); ++i) {
        const std::string other = replace_all(hitboxes.parts()[i].name, left, right);
        if (hitboxes.parts()[i].name.find(right) != std::string::npos) continue;
        pairs += static_cast<int>(other != hitboxes.parts()[i].name);
        const auto twin = static_cast<std::size_t>(std::ranges::find(hitboxes.parts(), other, &Part::name) -
                                                   hitboxes.parts().begin());
        ASSERT_LT(twin, hitboxes.parts().size()) << other;
        for (const Vec3& direction : {Vec3(1, 0.2, 0.1), Vec3(-0.3, 1, 0.5), Vec3(0.4, -0.2, -1)}) {
            const Vec3 image = direction * Vec3(-1, 1, 1);
            EXPECT_NEAR(dot(support(hitboxes.parts()[i], direction), direction),
                        dot(support(hitboxes.parts()[twin], image), image), 1e-4)
                << other;
        }
    }
    EXPECT_GE(pairs, 4);
}

TEST(Hitboxes, TheSampleGetsThoseThatAGameWouldShip) {
    const Physique physique = must(Physique::of(sample_figure()->rig()));
    const ColliderPtr hitboxes = must(fit_hitboxes(physique, quick_hitboxes));
    EXPECT_LE(hitboxes->parts().size(), 16U);
    for (const char* limb : {"head", "chest", "upper_arm.L", "forearm.R", "thigh.L", "shin.R", "foot.L"})
        EXPECT_EQ(std::ranges::count(hitboxes->parts(), limb, &Part::name), 1) << limb;
    expect_mirrored(*hitboxes, ".L", ".R");
    EXPECT_GT(headshot_share(physique, hitboxes, {1, 1.2}), 0.95);
    EXPECT_GT(score_frame(physique, *hitboxes, {1, 1.2}, {.lines = 5000}).agreement, 0.8);
}

TEST(Hitboxes, AnyNumberOfThreadsGivesTheSameParts) {
    const Physique physique = must(Physique::of(sample_figure()->rig()));
    const HitboxOptions options{.parts = 5, .effort = 0.1};
    ColliderPtr alone;
    with_threads(1, [&] { alone = must(fit_hitboxes(physique, options)); });
    const ColliderPtr together = must(fit_hitboxes(physique, options));
    EXPECT_LE(alone->parts().size(), 5U);
    EXPECT_EQ(each_name(*alone), each_name(*together));
    EXPECT_EQ(alone->bounds().min, together->bounds().min);
}

TEST(Hitboxes, AttachmentsBonesAndClipsCountAsChosen) {
    const RigPtr& rig = sample_figure()->rig();
    EXPECT_LT(must(Physique::of(rig)).bounds().max.z, 0.2);
    const Physique armed = must(Physique::of(rig, {{"staff"}, {"upper_arm.L"}, {"Walk"}}));
    EXPECT_GT(armed.bounds().max.z, 0.6);
    EXPECT_LT(armed.bounds().max.x, 0.27);
    EXPECT_EQ(armed.clips(), (std::vector{1, 2}));
    const ColliderPtr hitboxes = must(fit_hitboxes(armed, quick_hitboxes));
    EXPECT_GT(hitboxes->bounds().max.z, 0.4);
    EXPECT_EQ(std::ranges::count(hitboxes->parts(), "forearm.L", &Part::bone), 0);
}

TEST(Hitboxes, ACharacterWithoutClipsStillGetsAPartForEachLimb) {
    const Physique physique = must(Physique::of(altered_figure([](AssetTree& tree) { tree.clips.clear(); })));
    const ColliderPtr hitboxes = must(fit_hitboxes(physique, quick_hitboxes));
    // The fit has never seen a crouch.
    EXPECT_GT(score_frame(must(Physique::of(sample_figure()->rig())), *hitboxes, {1, 1.2}, {.lines = 5000}).agreement,
              0.75);
}

TEST(Hitboxes, ScoringFindsTheFrameInWhichAPartIsLeftBehind) {
    // The ball matches its hitbox, except for a moment in which another bone moves it away.
    AssetTree tree{.nodes = {{"still"}, {"jumps"}, {"ball", -1, {}, 0, 0}},
                   .meshes = {{"ball", Model::of(sphere_mesh({Vec3(0), 1}))}},
                   .skins = {{{{0}, {1}}}}};
    for (std::uint32_t i = 0; i < tree.meshes[0].model.mesh.vertices.size(); ++i)
        tree.meshes[0].influences.push_back({i, 1, 1});
    tree.clips = {
        {"calm", 0.2},
        {"jump", 0.5, {{1, Channel::Property::position, {}, {0, 0.3F, 0.4F}, {0, 0, 0, 0, 0.5F, 0, 0, 0, 0}}}}};
    const Physique physique = must(Physique::of(std::make_shared<Rig>(tree, tree.meshes[0].model.mesh)));
    const auto prove_on = [&](const char* bone) {
        return prove_hitboxes(physique, Collider(std::vector{Part{Sphere{Vec3(0), 1}, "", bone}}));
    };
    EXPECT_GT(must(prove_on("jumps")).worst.score.agreement, 0.97);
    const HitboxScore proof = must(prove_on("still"));
    EXPECT_EQ(proof.worst.at.clip, 1);
    EXPECT_NEAR(proof.worst.at.seconds, 0.35, 0.051);
    EXPECT_LT(proof.worst.score.agreement, 0.2);
    EXPECT_GT(proof.clips[0].worst.score.agreement, 0.97);
    EXPECT_TRUE(fails_with(prove_on("tail"), "no bone \"tail\""));
}

TEST(Hitboxes, EditsInAPoseHoldInThatPose) {
    const Rig& rig = *sample_figure()->rig();
    const ClipTime crouched{1, 1.2};
    const auto shown = [&](const Part& part) {
        const ColliderPtr one = collider_of(std::array{part});
        return std::get<Sphere>(carried(*one, rig.motions_of(*one).pose(crouched))->parts()[0].shape).center;
    };
    const Vec3 calf = shown({Sphere{{0.095, 0.3, 0}, 0.05}, "", "shin.L"});
    const Part added = hitbox_at(rig, crouched, Sphere{calf, 0.05});
    EXPECT_EQ(added.name + " on " + added.bone, "shin.L on shin.L");
    EXPECT_TRUE(close(std::get<Sphere>(added.shape).center, {0.095, 0.3, 0}));
    const Part moved = on_other_bone(rig, crouched, added, "head");
    EXPECT_EQ(moved.name, "head");
    EXPECT_TRUE(close(shown(moved), calf));
    const Part image = mirrored_hitbox(rig, added, 0);
    EXPECT_EQ(image.name + " on " + image.bone, "shin.R on shin.R");
    EXPECT_TRUE(close(std::get<Sphere>(image.shape).center, {-0.095, 0.3, 0}));
}

TEST(Hitboxes, TheKnightMeetsItsTargets) {
    SKIP_WITHOUT_DATA();
    const Physique physique =
        must(Physique::of(must(load_asset(data_folder() / "models/characters/Knight.glb"))->rig()));
    const ColliderPtr hitboxes = must(fit_hitboxes(physique));
    const HitboxScore proof = must(prove_hitboxes(physique, *hitboxes));
    EXPECT_LE(hitboxes->parts().size(), 16U);
    EXPECT_GE(proof.score.agreement, 0.84);
    EXPECT_LE(proof.score.wrong_zone, 0.08);
    EXPECT_LE(proof.score.leak, 0.07);
    // Its hair is combed to one side.
    std::vector<Part> below_head = hitboxes->parts();
    std::erase_if(below_head, [](const Part& part) { return part.bone == "head"; });
    expect_mirrored(Collider(below_head), ".l", ".r");
    EXPECT_GT(headshot_share(physique, hitboxes, {must(physique.rig().find_clip("Running_A")), 0.3}), 0.95);
}

}  // namespace
}  // namespace hitlab::test
