#include "core/dynamics/ragdoll.hpp"

#include "core/base/text.hpp"
#include "core/fit/hitboxes/anatomy.hpp"
#include "core/geometry/convex.hpp"

namespace hitlab {
namespace {

/// Solvers stretch a joint between a heavy body and a light one, so none has less than this share of the mean mass.
constexpr double least_mass_share = 0.2;
/// Bodies that overlap in fewer of the clips' frames still collide, unless they overlap when the fall starts.
constexpr double often_overlapping = 0.1;

Convex convex_of(const Shape& shape) {
    const Aabb box = bounds(shape);
    return match(
        shape, [](const Sphere& sphere) { return Convex(sphere); },
        [](const Capsule& capsule) { return Convex(capsule); }, [](const Box& own) { return Convex(own); },
        [&](const auto&) {
            return Convex(Box{box.center(), box.size() / 2.0});
        });
}

/// Returns for each node the one that it hangs from in the body. That is its parent, unless the anatomy says otherwise.
std::vector<int> nodes_above(const Rig& rig, const Anatomy& anatomy) {
    std::vector<int> above;
    for (const AssetNode& node : rig.tree().nodes) above.push_back(node.parent);
    for (const Anatomy::Bone& bone : anatomy.bones) {
        const int in_file = above[bone.node] < 0 ? -1 : anatomy.of_node[above[bone.node]];
        if (bone.parent >= 0 && bone.parent != in_file) above[bone.node] = anatomy.bones[bone.parent].node;
    }
    return above;
}

class RagdollBuilder {
public:
    RagdollBuilder(const Physique& physique, const Collider& hitboxes)
        : physique_(physique),
          rig_(physique.rig()),
          anatomy_(physique.anatomy()),
          hitboxes_(hitboxes),
          above_(nodes_above(rig_, anatomy_)) {}

    Result<Ragdoll> build(const BodyDef& weight) {
        HITLAB_CHECK(add_bodies());
        HITLAB_CHECK(connect());
        sort_bodies();
        HITLAB_CHECK(weigh(weight));
        const std::vector<std::vector<Affine>> poses = sample_poses();
        for (int body = 1; body < std::ssize(bodies_); ++body)
            bodies_[body].joint = ragdoll_joint(physique_, ragdoll_, body, poses);
        ignore_pairs(poses);
        return ragdoll_;
    }

private:
    [[nodiscard]] const std::string& name_of(int body) const { return rig_.name(bodies_[body].node); }

    /// A hitbox on something that a bone only carries, such as a sword, belongs to that bone's body.
    [[nodiscard]] int body_node_for(int node) const {
        const auto is_below = [&](const Anatomy::Bone& bone) {
            int each = bone.node;
            while (each > node) each = rig_.tree().nodes[each].parent;
            return each == node;
        };
        if (std::ranges::any_of(anatomy_.bones, is_below) || anatomy_.of_node[node] < 0) return node;
        return anatomy_.bones[anatomy_.of_node[node]].node;
    }

    /// Returns the body at or above a node, or -1.
    [[nodiscard]] int body_from(int node) const {
        for (; node >= 0; node = above_[node]) {
            const auto found = std::ranges::find(bodies_, node, &Ragdoll::Body::node);
            if (found != bodies_.end()) return static_cast<int>(found - bodies_.begin());
        }
        return -1;
    }

    void assign_nodes() {
        ragdoll_.body_of_node.clear();
        for (int node = 0; node < std::ssize(above_); ++node)
            ragdoll_.body_of_node.push_back(std::max(body_from(node), 0));
    }

    Result<> add_bodies() {
        HITLAB_CHECK(rig_.check_bones(hitboxes_));
        std::vector<std::string> loose;
        for (std::size_t i = 0; i < hitboxes_.parts().size(); ++i) {
            const Part& part = hitboxes_.parts()[i];
            if (part.bone.empty()) {
                loose.push_back(part.name.empty() ? fmt::format("part {}", i) : part.name);
                continue;
            }
            const int node = body_node_for(rig_.find_bone(part.bone).value());
            if (std::ranges::count(bodies_, node, &Ragdoll::Body::node) == 0) bodies_.push_back({node});
        }
        if (bodies_.empty()) return fail("a ragdoll is made of hitboxes, and none of these parts has a bone");
        if (!loose.empty())
            return fail("the parts do not connect: {} must be on a bone, or be deleted", listed_briefly(loose));
        if (bodies_.size() == 1)
            return fail("a ragdoll needs hitboxes on two bones or more, and all of these move with {}", name_of(0));
        assign_nodes();
        return {};
    }

    [[nodiscard]] int root_of(int body) const {
        while (bodies_[body].parent >= 0) body = bodies_[body].parent;
        return body;
    }

    /// Whether a body's bone hangs from its parent's in the file, or from a bone between them.
    [[nodiscard]] bool is_joined_in_file(const Ragdoll::Body& body) const {
        return above_[body.node] != bodies_[body.parent].node ||
               above_[body.node] == rig_.tree().nodes[body.node].parent;
    }

    /// A body with none above it is joined to the one that it touches.
    Result<> connect() {
        const std::vector<std::vector<Shape>> shapes = ragdoll_.shapes(rig_, hitboxes_);
        const double near = 0.1 * anatomy_.bounds.diagonal();
        const auto count = static_cast<int>(bodies_.size());
        for (Ragdoll::Body& body : bodies_) body.parent = body_from(above_[body.node]);
        std::vector<int> roots;
        for (int i = 0; i < count; ++i) {
            const int parent = bodies_[i].parent;
            const double gap = parent < 0 ? 0 : gap_between(shapes[i], shapes[parent]);
            if (gap > near && !is_joined_in_file(bodies_[i])) bodies_[i].parent = -1;
            if (bodies_[i].parent < 0) {
                roots.push_back(i);
            } else if (gap > near) {
                ragdoll_.warnings.push_back(fmt::format(
                    "the hitboxes of {} and {} do not connect, so the body between them stays stiff and hits nothing",
                    name_of(parent), name_of(i)));
            }
        }
        const int main = std::ranges::max(roots, {}, [&](int root) {
            const int bone = anatomy_.of_node[bodies_[root].node];
            int members = bone >= 0 && anatomy_.bones[bone].role == BoneRole::pelvis ? count : 0;
            for (int i = 0; i < count; ++i) members += static_cast<int>(root_of(i) == root);
            return members;
        });
        for (std::erase(roots, main); !roots.empty();) {
            std::tuple<double, int, int> nearest{infinity, -1, -1};
            for (const int root : roots) {
                for (int i = 0; i < count; ++i) {
                    if (root_of(i) == main)
                        nearest = std::min(nearest, {gap_between(shapes[root], shapes[i]), root, i});
                }
            }
            const auto [gap, root, parent] = nearest;
            if (!(gap < near / 2)) return fail("{}", unconnected(roots, main));
            bodies_[root].parent = parent;
            std::erase(roots, root);
        }
        return {};
    }

    [[nodiscard]] std::string unconnected(std::span<const int> roots, int main) const {
        std::vector<std::string> names;
        for (const int root : roots) names.push_back(name_of(root));
        std::string advice = "remove those, or move them to bones of one body";
        const int first = anatomy_.of_node[bodies_[roots[0]].node];
        int common = first < 0 ? -1 : anatomy_.of_node[bodies_[main].node];
        while (common >= 0 && !anatomy_.is_at_or_below(first, common)) common = anatomy_.bones[common].parent;
        if (common >= 0 && std::ranges::count(bodies_, anatomy_.bones[common].node, &Ragdoll::Body::node) == 0)
            advice = fmt::format("add a hitbox to {}", rig_.name(anatomy_.bones[common].node));
        return fmt::format("the parts do not connect: nothing joins {} to {}; {}", listed_briefly(names), name_of(main),
                           advice);
    }

    void sort_bodies() {
        const std::vector<Ragdoll::Body> unsorted = std::exchange(bodies_, {});
        const auto add_below = [&](const auto& self, int parent, int new_parent) -> void {
            for (int i = 0; i < std::ssize(unsorted); ++i) {
                if (unsorted[i].parent != parent) continue;
                bodies_.push_back({unsorted[i].node, new_parent});
                self(self, i, static_cast<int>(bodies_.size()) - 1);
            }
        };
        add_below(add_below, -1, -1);
        assign_nodes();
    }

    Result<> weigh(const BodyDef& weight) {
        std::vector<Bulk> bulks;
        double volume = 0;
        for (const std::vector<Shape>& shapes : ragdoll_.shapes(rig_, hitboxes_)) {
            const std::optional<Bulk> bulk = bulk_of(shapes);
            if (!bulk) return fail("the hitboxes of {} have no volume", name_of(static_cast<int>(bulks.size())));
            volume += bulks.emplace_back(*bulk).volume;
        }
        const auto counted_volume = [&](const Bulk& bulk) {
            return std::max(bulk.volume, least_mass_share * volume / static_cast<double>(bulks.size()));
        };
        double sum = 0;
        for (const Bulk& bulk : bulks) sum += counted_volume(bulk);
        const double mass = weight.mass.value_or(weight.density.value_or(BodyDef::default_density) * volume);
        if (!std::isnormal(mass / sum)) return fail("the ragdoll's mass comes out as {} kg", mass);
        for (std::size_t i = 0; i < bulks.size(); ++i)
            bodies_[i].mass = MassProperties::of(bulks[i], mass * counted_volume(bulks[i]) / sum);
        return {};
    }

    [[nodiscard]] std::vector<std::vector<Affine>> sample_poses() const {
        constexpr double frames_a_second = 30, max_frames = 4000;
        double seconds = 0;
        for (const int clip : physique_.clips()) seconds += rig_.seconds_of(clip);
        const double step = std::max(1 / frames_a_second, seconds / max_frames);
        const Poser poser = rig_.motions_of(ragdoll_.nodes());
        std::vector<std::vector<Affine>> poses;
        for (const int clip : physique_.clips()) {
            const int steps = std::max(1, static_cast<int>(std::ceil(rig_.seconds_of(clip) / step)));
            for (int i = 0; i <= steps; ++i) poses.push_back(poser.pose({clip, rig_.seconds_of(clip) * i / steps}));
        }
        std::erase_if(poses, [](const std::vector<Affine>& pose) {
            return std::ranges::any_of(pose,
                                       [](const Affine& motion) { return !std::isnormal(determinant(motion.linear)); });
        });
        return poses;
    }

    void ignore_pairs(std::span<const std::vector<Affine>> poses) {
        constexpr std::size_t max_frames = 200;
        const std::vector<std::vector<Shape>> at_rest = ragdoll_.shapes(rig_, hitboxes_);
        std::vector<std::vector<std::vector<Shape>>> frames;
        for (std::size_t i = 0; i < poses.size(); i += 1 + poses.size() / max_frames)
            frames.push_back(ragdoll_.shapes(rig_, hitboxes_, poses[i]));
        for (int b = 1; b < std::ssize(bodies_); ++b) {
            for (int a = 0; a < b; ++a) {
                const auto overlaps = [&](const std::vector<std::vector<Shape>>& shapes) {
                    return gap_between(shapes[a], shapes[b]) < 0;
                };
                if (bodies_[b].parent == a || overlaps(at_rest) ||
                    static_cast<double>(std::ranges::count_if(frames, overlaps)) >
                        often_overlapping * static_cast<double>(frames.size()))
                    ragdoll_.ignored_pairs.emplace_back(a, b);
            }
        }
    }

    const Physique& physique_;
    const Rig& rig_;
    const Anatomy& anatomy_;
    const Collider& hitboxes_;
    std::vector<int> above_;
    Ragdoll ragdoll_;
    std::vector<Ragdoll::Body>& bodies_ = ragdoll_.bodies;
};

}  // namespace

Result<Ragdoll> Ragdoll::of(const Physique& physique, const Collider& hitboxes, const BodyDef& weight) {
    constexpr std::size_t max_parts = 256;
    if (hitboxes.parts().size() > max_parts)
        return fail("a ragdoll has at most {} hitboxes, and these are {}", max_parts, hitboxes.parts().size());
    return RagdollBuilder(physique, hitboxes).build(weight);
}

double Ragdoll::mass() const {
    double sum = 0;
    for (const Body& body : bodies) sum += body.mass.mass;
    return sum;
}

std::vector<std::vector<Shape>> Ragdoll::shapes(const Rig& rig, const Collider& hitboxes,
                                                std::span<const Affine> motions) const {
    std::vector<std::vector<Shape>> of_bodies(bodies.size());
    for (const Part& part : hitboxes.parts()) {
        const int body = body_of_node[rig.find_bone(part.bone).value()];
        of_bodies[body].push_back(motions.empty() ? part.shape : carried(part.shape, motions[body]));
    }
    return of_bodies;
}

std::vector<int> Ragdoll::nodes() const {
    std::vector<int> all;
    for (const Body& body : bodies) all.push_back(body.node);
    return all;
}

double gap_between(std::span<const Shape> a, std::span<const Shape> b) {
    double gap = infinity;
    for (const Shape& first : a) {
        for (const Shape& second : b) gap = std::min(gap, separation(convex_of(first), convex_of(second)).distance);
    }
    return gap;
}

}  // namespace hitlab
