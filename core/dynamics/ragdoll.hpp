#pragma once

#include "core/asset/body.hpp"
#include "core/collider/mass.hpp"
#include "core/dynamics/joint.hpp"
#include "core/fit/hitboxes/physique.hpp"

namespace hitlab {

/// A character's hitboxes as rigid bodies with joints. Everything is in the rest pose of its rig.
struct Ragdoll {
    struct Body {
        /// The bone that it moves.
        int node = -1;
        /// An index into `bodies`, or -1 for the first, which has no joint.
        int parent = -1;
        MassProperties mass;
        BodyJoint joint;
    };

    /// Each comes after its parent.
    std::vector<Body> bodies;
    /// For each of the rig's nodes, the body that it moves with. That includes the hitboxes on it.
    std::vector<int> body_of_node;
    /// The bodies that must not collide: those that share a joint, and those that overlap at rest or often in the
    /// clips. The lower index comes first.
    std::vector<std::pair<int, int>> ignored_pairs;
    std::vector<std::string> warnings;

    /// Knees and elbows become hinges, and all other joints cones. Their limits cover what the physique's clips do, and
    /// what a body can do. The mass or the density of `weight` is shared out by volume.
    ///
    /// It fails, and names the bones, if the parts do not connect into one body.
    static Result<Ragdoll> of(const Physique& physique, const Collider& hitboxes, const BodyDef& weight = {});

    [[nodiscard]] double mass() const;
    /// Returns the shapes of each body, after each has made its motion. The parts must be those it was made of.
    [[nodiscard]] std::vector<std::vector<Shape>> shapes(const Rig& rig, const Collider& hitboxes,
                                                         std::span<const Affine> motions = {}) const;
    [[nodiscard]] std::vector<int> nodes() const;
};

/// Returns the signed distance between two sets of shapes. Any but a sphere, a capsule or a box counts as its bounds.
double gap_between(std::span<const Shape> a, std::span<const Shape> b);

/// Returns the joint of one of the bodies. Each of `poses` holds the motion of every body from rest.
BodyJoint ragdoll_joint(const Physique& physique, const Ragdoll& ragdoll, int body,
                        std::span<const std::vector<Affine>> poses);

}  // namespace hitlab
