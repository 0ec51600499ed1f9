#include "core/dynamics/ragdoll_fall.hpp"
#include "core/fit/hitboxes/hitboxes.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

class Ragdolls : public testing::Test {
protected:
    [[nodiscard]] int body_on(std::string_view bone) const { return ragdoll.body_of_node[must(rig.find_bone(bone))]; }

    /// Returns each body's motion from rest.
    [[nodiscard]] std::vector<Affine> motions_in(std::span<const Affine> nodes) const {
        std::vector<Affine> motions;
        for (const int node : ragdoll.nodes()) motions.push_back(nodes[node] * rig.rest()[node].inverse());
        return motions;
    }

    void expect_within_limits(std::span<const Affine> nodes, double slack) const {
        const std::vector<Affine> motions = motions_in(nodes);
        for (std::size_t i = 1; i < motions.size(); ++i) {
            const Ragdoll::Body& body = ragdoll.bodies[i];
            SCOPED_TRACE(rig.name(body.node));
            const BodyJoint joint = body.joint.moved(motions[body.parent], motions[i]);
            EXPECT_LT(distance(motions[body.parent](body.joint.pivot), joint.pivot), 0.02);
            if (joint.is_hinge) {
                EXPECT_GE(joint.hinge_angle(), joint.lower - slack);
                EXPECT_LE(joint.hinge_angle(), joint.upper + slack);
            } else {
                EXPECT_LE(joint.swing_angle(), joint.swing + slack);
                EXPECT_LE(std::abs(joint.twist_angle()), joint.twist + slack);
            }
        }
    }

    const Rig& rig = *sample_figure()->rig();
    const Physique physique = must(Physique::of(sample_figure()->rig()));
    const ColliderPtr hitboxes = must(fit_hitboxes(physique, {.effort = 0.1}));
    const Ragdoll ragdoll = must(Ragdoll::of(physique, *hitboxes));
};

TEST_F(Ragdolls, KneesBendBackAndElbowsForwardWithOrWithoutClips) {
    const Physique still = must(Physique::of(altered_figure([](AssetTree& tree) { tree.clips.clear(); })));
    for (const Ragdoll& each : {ragdoll, must(Ragdoll::of(still, *hitboxes))}) {
        EXPECT_EQ(std::ranges::count_if(each.bodies, [](const Ragdoll::Body& body) { return body.joint.is_hinge; }), 4);
        for (const auto& [bone, way] :
             {std::pair{"shin.L", -1.0}, {"shin.R", -1.0}, {"forearm.L", 1.0}, {"forearm.R", 1.0}}) {
            const BodyJoint& joint = each.bodies[body_on(bone)].joint;
            // A positive angle turns X, which lies along the limb, towards Y. The figure faces +Z.
            EXPECT_GT(way * joint.parent_axes[1].z, 0.7) << bone;
            EXPECT_GT(joint.lower, glm::radians(-5.0)) << bone;
            EXPECT_GT(joint.upper, glm::radians(110.0)) << bone;
        }
    }
}

TEST_F(Ragdolls, TheLimitsCoverEveryFrameOfTheClips) {
    for (int clip = 0; clip < 3; ++clip) {
        for (int frame = 0; frame <= 37; ++frame)
            expect_within_limits(rig.nodes_at({clip, rig.seconds_of(clip) * frame / 37}), 1e-3);
    }
}

TEST_F(Ragdolls, MassGoesByVolumeAndNeighboursDoNotCollide) {
    const std::vector<Part> parts = three_hitboxes()->parts();
    const Ragdoll bust = must(Ragdoll::of(physique, Collider(std::vector{parts[0], parts[1]}), {.mass = 50}));
    const double head = 4 * pi / 3 * std::pow(0.11, 3), chest = 8 * 0.18 * 0.15 * 0.11;
    const auto mass_of = [&](const char* bone) {
        return bust.bodies[bust.body_of_node[must(rig.find_bone(bone))]].mass.mass;
    };
    EXPECT_NEAR(bust.mass(), 50, 1e-9);
    EXPECT_NEAR(mass_of("head") / mass_of("chest"), head / chest, 1e-6);

    const auto is_ignored = [&](const char* a, const char* b) {
        const std::pair<int, int> pair = std::minmax({body_on(a), body_on(b)});
        return std::ranges::count(ragdoll.ignored_pairs, pair) == 1;
    };
    EXPECT_TRUE(is_ignored("thigh.L", "shin.L"));
    EXPECT_FALSE(is_ignored("shin.L", "shin.R"));
    EXPECT_FALSE(is_ignored("forearm.L", "head"));
}

TEST_F(Ragdolls, OneFallsFreelyAndThenLiesStillInOnePiece) {
    for (const ClipTime& at : {ClipTime{0, 0.3}, ClipTime{1, 1.2}, ClipTime{2, 0.5}}) {
        RagdollFall fall(ragdoll, rig, *hitboxes, {at, {Mat3(1), {0, 0.5, 0}}});
        while (fall.time() < 0.1) fall.step();
        const std::vector<Affine> start = rig.nodes_at(at), falling = fall.nodes();
        for (const int node : ragdoll.nodes()) {
            const Vec3 drop(0, 9.81 * fall.time() * fall.time() / 2, 0);
            EXPECT_LT(distance(falling[node].offset, start[node].offset - drop), 0.005) << rig.name(node);
        }
        while (fall.time() < 10 && !fall.is_at_rest()) fall.step();
        EXPECT_TRUE(fall.is_at_rest());
        expect_within_limits(fall.nodes(), glm::radians(5.0));
        const Aabb lying = carried(*hitboxes,
                                   [&] {
                                       std::vector<Affine> of_parts;
                                       const std::vector<Affine> motions = motions_in(fall.nodes());
                                       for (const Part& part : hitboxes->parts())
                                           of_parts.push_back(motions[body_on(part.bone)]);
                                       return of_parts;
                                   }())
                               ->bounds();
        EXPECT_NEAR(lying.min.y, -0.5, 0.01);
        EXPECT_LT(lying.size().y, 1);
    }
}

TEST_F(Ragdolls, AShotGivesItTheShotsMomentum) {
    RagdollFall fall(ragdoll, rig, *hitboxes, {{}, {Mat3(1), {0, 5, 0}}});
    fall.push(body_on("chest"), {0, 6.3, 0.1}, {0, 0, -60});
    while (fall.time() < 0.1) fall.step();
    const std::vector<Affine> motions = motions_in(fall.nodes());
    double moment = 0;
    for (std::size_t i = 0; i < motions.size(); ++i) {
        const MassProperties& mass = ragdoll.bodies[i].mass;
        moment += mass.mass * (motions[i](mass.center) - mass.center).z;
    }
    EXPECT_NEAR(moment / fall.time(), -60, 2);
}

TEST_F(Ragdolls, PartsThatDoNotConnectAreNamed) {
    const auto ragdoll_on = [&](std::initializer_list<std::string_view> bones, std::vector<Part> parts = {}) {
        std::ranges::copy_if(hitboxes->parts(), std::back_inserter(parts),
                             [&](const Part& part) { return std::ranges::count(bones, part.bone) > 0; });
        return Ragdoll::of(physique, Collider(parts));
    };
    EXPECT_TRUE(fails_with(ragdoll_on({"head", "shin.L"}), "nothing joins shin.L to head; add a hitbox to hips"));
    EXPECT_TRUE(fails_with(ragdoll_on({"head"}), "all of these move with head"));
    EXPECT_TRUE(fails_with(ragdoll_on({"head", "chest"}, {{Sphere{}, "plinth"}}), "plinth must be on a bone"));
    EXPECT_NE(must(ragdoll_on({"hips", "head"})).warnings.at(0).find("hips and head do not connect"),
              std::string::npos);
}

}  // namespace
}  // namespace hitlab::test
