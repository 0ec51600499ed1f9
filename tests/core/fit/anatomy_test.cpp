#include "core/fit/hitboxes/anatomy.hpp"

#include "core/asset/bone_rests.hpp"
#include "core/fit/hitboxes/hitboxes.hpp"
#include "core/fit/hitboxes/proof.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

const HitboxOptions hasty_hitboxes{.effort = 0.2};

std::map<std::string, std::string> zones_by_bone(const Collider& hitboxes) {
    std::map<std::string, std::string> zones;
    for (const Part& part : hitboxes.parts()) zones[part.bone] = part.zone;
    return zones;
}

TEST(Anatomy, AHumanoidIsRecognisedWithoutNamesAndInAnyFrame) {
    const Rig& named = *sample_figure()->rig();
    const auto unname = [](AssetTree& tree) {
        for (AssetNode& node : tree.nodes) node.name.clear();
    };
    const auto turn = [&](AssetTree& tree) {
        unname(tree);
        tree.asked = {100, mat3_cast(angleAxis(2.0, upward))};
    };
    for (const RigPtr& rig :
         {sample_figure()->rig(), altered_figure(unname), altered_figure(turn), altered_figure(rest_while_waving)}) {
        const Physique physique = must(Physique::of(rig));
        const Anatomy& anatomy = physique.anatomy();
        ASSERT_TRUE(anatomy.is_humanoid);
        EXPECT_GT(dot(anatomy.forward, normalize(rig->tree().asked.affine().linear[2])), 0.9);
        using enum BoneRole;
        for (const auto& [name, role, zone] : {std::tuple{"hips", pelvis, Zone::torso},
                                               {"chest", chest, Zone::torso},
                                               {"head", head, Zone::head},
                                               {"upper_arm.L", upper_arm, Zone::arm},
                                               {"forearm.R", forearm, Zone::arm},
                                               {"forearm_twist.R", none, Zone::arm},
                                               {"hand.L", hand, Zone::arm},
                                               {"thigh.R", thigh, Zone::leg},
                                               {"shin.L", shin, Zone::leg},
                                               {"foot.R", foot, Zone::leg}}) {
            const Anatomy::Bone& bone = anatomy.bones.at(anatomy.of_node[must(named.find_bone(name))]);
            EXPECT_EQ(bone.role, role) << name;
            EXPECT_EQ(bone.zone, zone) << name;
        }
    }
}

TEST(Anatomy, ANeckAndAPelvisOnOneChestAreNoPair) {
    AssetTree tree = box_figure();
    tree.nodes.insert(tree.nodes.begin() + 2, {"", 0, {}, 1});
    for (const int leg : {3, 5}) tree.nodes[leg].parent = 2;
    tree.nodes.pop_back();
    // The head is as large as the pelvis and the legs together.
    tree.meshes.push_back({"", Model::of(box_mesh(Box{{0, 0.3, 0}, Vec3(0.3)}))});
    tree.nodes[1] = {"", 0, tree.nodes[1].place, 7};
    tree.clips[0].channels.assign(6, tree.clips[0].channels[0]);
    for (int i = 0; i < 6; ++i) tree.clips[0].channels[i].node = i + 1;
    EXPECT_TRUE(must(Physique::of(rig_of_tree(tree))).anatomy().is_humanoid);
}

TEST(Anatomy, AHumanoidHasAHeadAndATorsoOnAnyBudget) {
    const Physique physique = must(Physique::of(sample_figure()->rig()));
    for (const int parts : {2, 3, 6}) {
        const ColliderPtr hitboxes = must(fit_hitboxes(physique, {.parts = parts, .effort = 0.1}));
        for (const char* zone : {"head", "torso"})
            EXPECT_GE(std::ranges::count(hitboxes->parts(), zone, &Part::zone), 1) << zone << " of " << parts;
    }
}

TEST(Anatomy, TheScoreCountsShotsThatNameAnotherZone) {
    const Physique physique = must(Physique::of(sample_figure()->rig(), {.skipped_clips = {"Crouch", "Wave"}}));
    std::vector<Part> parts = must(fit_hitboxes(physique, hasty_hitboxes))->parts();
    const auto wrong_share = [&] { return must(prove_hitboxes(physique, Collider(parts))).score.wrong_zone; };
    const double fitted = wrong_share();
    EXPECT_LT(fitted, 0.06);
    std::ranges::find(parts, "head", &Part::bone)->zone = "critical";
    EXPECT_EQ(wrong_share(), fitted);
    // A part of the chest that swallows the head makes every shot at the head wrong. That is about a twelfth of a body.
    parts.push_back({.shape = Sphere{{0, 1.68, 0.02}, 0.16}, .bone = "chest", .zone = "torso"});
    EXPECT_NEAR(wrong_share() - fitted, 0.08, 0.03);
}

TEST(Anatomy, AHeadMarginGrowsOnlyTheHead) {
    const Physique physique = must(Physique::of(sample_figure()->rig()));
    const ColliderPtr tight = must(fit_hitboxes(physique, {.parts = 6, .effort = 0.1}));
    const ColliderPtr generous = must(fit_hitboxes(physique, {.parts = 6, .effort = 0.1, .head_margin = 0.03}));
    ASSERT_EQ(each_name(*tight), each_name(*generous));
    for (std::size_t i = 0; i < tight->parts().size(); ++i) {
        const Part &before = tight->parts()[i], &after = generous->parts()[i];
        const double growth = support(after, upward).y - support(before, upward).y;
        // A box grows along its own axes.
        EXPECT_GE(growth, before.zone == "head" ? 0.0299 : 0) << before.name;
        EXPECT_LE(growth, before.zone == "head" ? 0.03 * std::sqrt(3) : 0) << before.name;
    }
}

TEST(Anatomy, ARigidFigureIsCoveredWithoutWhatItCarries) {
    const Physique physique = must(Physique::of(rig_of_tree(box_figure())));
    EXPECT_EQ(physique.left_out(), std::vector<std::string>{"sword"});
    const ColliderPtr hitboxes = must(fit_hitboxes(physique, hasty_hitboxes));
    EXPECT_EQ(zones_by_bone(*hitboxes), (std::map<std::string, std::string>{{"torso", "torso"},
                                                                            {"head", "head"},
                                                                            {"arm-left", "arm"},
                                                                            {"arm-right", "arm"},
                                                                            {"leg-left", "leg"},
                                                                            {"leg-right", "leg"}}));
    EXPECT_GT(score_frame(physique, *hitboxes, {0, 0.9}, {.lines = 5000}).agreement, 0.97);
}

TEST(Anatomy, AFigureOnAllFoursGetsNoZones) {
    AssetTree dog = box_figure();
    dog.nodes.pop_back();
    dog.meshes[0].model = Model::of(box_mesh(Box{{0, 0.1, 0.5}, {0.2, 0.18, 0.65}}));
    dog.nodes[1].place.transform.position = {0, 0.1, 1.25};
    for (const int arm : {3, 5}) {
        dog.nodes[arm].place.transform.position = dog.nodes[arm - 1].place.transform.position + Vec3(0, 0, 1);
        dog.nodes[arm].mesh = arm - 1;
    }
    const Physique physique = must(Physique::of(rig_of_tree(dog)));
    const ColliderPtr hitboxes = must(fit_hitboxes(physique, hasty_hitboxes));
    EXPECT_FALSE(has_zones(*hitboxes));
    EXPECT_GT(score_frame(physique, *hitboxes, {0, 0.9}, {.lines = 5000}).agreement, 0.95);
}

TEST(Anatomy, BonesMayStretchOrStartAtNoScale) {
    for (const double at_rest : {1.0, 0.0}) {
        AssetTree tree = box_figure();
        tree.nodes[1].place.transform.scale = Vec3(at_rest);
        tree.clips[0].channels.push_back({1, Channel::Property::scale, {}, {0, 1}, {1, 1, 1, 1, 3, 1}});
        const Physique physique = must(Physique::of(rig_of_tree(tree)));
        const ColliderPtr hitboxes = must(fit_hitboxes(physique, hasty_hitboxes));
        EXPECT_GT(must(prove_hitboxes(physique, *hitboxes)).worst.score.agreement, 0.95) << at_rest;
    }
}

TEST(Anatomy, PartsStayOnTheirBonesInAnotherRestPose) {
    const Rig& first = *sample_figure()->rig();
    const RigPtr second = altered_figure(rest_while_waving);
    const ColliderPtr parts = make_named_collider({{Capsule{{-0.5, 1.43, 0}, {-0.7, 1.43, 0}, 0.04}, "", "forearm.R"},
                                                   {Box{{-0.8, 1.43, 0}, {0.08, 0.02, 0.04}}, "", "hand.R"}});
    const ColliderPtr moved = moved_with_bones(with_bone_rests(parts, &first), second.get());
    const auto in_wave = [](const Rig& rig, const ColliderPtr& hitboxes) {
        return carried(*hitboxes, rig.motions_of(*hitboxes).pose({2, 0.6}))->bounds();
    };
    EXPECT_TRUE(close(in_wave(*second, moved).min, in_wave(first, parts).min));
    EXPECT_TRUE(close(in_wave(*second, moved).max, in_wave(first, parts).max));
    EXPECT_GT(distance(moved->bounds().center(), parts->bounds().center()), 0.2);
    // Parts that were stored without their bones' places stay where they are.
    EXPECT_EQ(moved_with_bones(parts, second.get()), parts);
}

TEST(Anatomy, TheMannequinHasAChestAndABelly) {
    SKIP_WITHOUT_DATA();
    const Path file = data_folder() / "models/characters/mannequin/mannequiny.glb";
    const Physique physique = must(Physique::of(must(load_asset(file))->rig()));
    const ColliderPtr hitboxes = must(fit_hitboxes(physique));
    std::vector<std::string> trunk;
    for (const auto& [bone, zone] : zones_by_bone(*hitboxes)) {
        if (zone == "torso") trunk.push_back(bone);
    }
    EXPECT_GE(trunk.size(), 2U);
    for (const std::string& bone : trunk) EXPECT_TRUE(bone == "pelvis" || bone.starts_with("spine")) << bone;
    const Score score = must(prove_hitboxes(physique, *hitboxes)).score;
    EXPECT_GE(score.agreement, 0.85);
    EXPECT_LE(score.wrong_zone, 0.08);
}

}  // namespace
}  // namespace hitlab::test
