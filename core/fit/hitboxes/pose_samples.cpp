#include "core/fit/hitboxes/steps.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/score.hpp"

namespace hitlab::hitboxes {
namespace {

using search::Probe;

/// Each pose has to be skinned, so a dense mesh gets fewer poses.
constexpr std::size_t max_poses = 256, min_poses = 48, triangles_in_all_poses = 6'000'000;
/// Lines that pass no nearer than this to a limb say nothing about its parts.
constexpr double limb_margin = 0.02;
/// This limit ends the sampling of a character as thin as wire.
constexpr std::size_t max_lines_a_hit = 400;
/// The largest random bend of a joint, in radians.
constexpr double largest_bend = 0.6;

/// Returns the world transform of each node in a random pose. The clips take turns, each at a random time. A few poses
/// get random extra bends, and most do if there is no clip. Otherwise one part could span a joint that the clips hold
/// still.
std::vector<Affine> draw_pose(const Physique& physique, const Limbs& limbs, std::size_t index, Random& random,
                              ClipTime& at) {
    const AssetTree& tree = physique.rig().tree();
    const std::vector<int>& clips = physique.clips();
    // Golden-ratio steps cover the clips evenly, even if there are more clips than poses.
    const double turn = std::fmod(static_cast<double>(index) * std::numbers::phi, 1.0);
    if (!clips.empty()) at.clip = clips[static_cast<std::size_t>(turn * static_cast<double>(clips.size()))];
    at.seconds = random.uniform() * physique.rig().seconds_of(at.clip);
    TreePose pose = at.clip < 0 ? TreePose::at_rest(tree) : TreePose::in_clip(tree, tree.clips[at.clip], at.seconds);
    const double bent_share = clips.empty() ? 0.7 : 0.15 / std::sqrt(static_cast<double>(clips.size()));
    if (random.uniform() < bent_share) {
        for (const Limb& limb : limbs.all) {
            const double angle = largest_bend * random.uniform();
            pose.places[limb.bone].transform.rotation *= angleAxis(angle, random.direction());
        }
    }
    return world_transforms(tree, pose);
}

/// Casts lines at the character in one pose.
class PoseSampler {
public:
    PoseSampler(const Physique& physique, const Limbs& limbs, std::uint16_t pose, search::Motions& motions)
        : limbs_(limbs), pose_(pose), random_(0x7a4e + pose) {
        const Rig& rig = physique.rig();
        ClipTime at;
        const std::vector<Affine> nodes = draw_pose(physique, limbs, pose, random_, at);
        const ColliderPtr surface = physique.surface(rig.vertices(rig.anchors_at(nodes), at));
        // A clip may scale the whole character to nothing.
        if (!(surface->bounds().diagonal() > 1e-3 * physique.bounds().diagonal())) return;
        const Affine into_pose = Affine{Mat3(surface->bounds().diagonal()), surface->bounds().center()}.inverse();
        world_ = World(std::vector<Instance>{{surface, into_pose}});
        for (std::size_t i = 0; i < limbs.all.size(); ++i) {
            const Limb& limb = limbs.all[i];
            motions.set(pose, i, into_pose * nodes[limb.bone] * rig.rest()[limb.bone].inverse() * limb.home);
        }
        find_balls(*as_mesh(surface->parts()[0]), into_pose);
    }

    /// The lines have the same distribution as those of the score.
    void shoot(std::size_t hits, std::vector<Probe>& probes, std::vector<PoseSamples::SkinHit>& skin_hits) {
        constexpr double radius = 0.5 + limb_margin;
        for (std::size_t line = 0; skin_hits.size() < hits && line < max_lines_a_hit * hits && !balls_.empty();
             ++line) {
            const Vec3 from = random_.direction() * radius;
            const Vec3 direction = normalize(random_.direction() * radius - from);
            const auto is_near = [&](const Sphere& ball) {
                return length_squared(cross(ball.center - from, direction)) < square(ball.radius);
            };
            if (std::ranges::none_of(balls_, is_near)) continue;
            const Ray ray{from - direction * 0.1, direction, 2 * radius + 0.2};
            const std::optional<Hit> hit = raycast(world_, ray, {.backfaces = true});
            const auto free_end = static_cast<float>(hit ? hit->distance - default_tolerance : ray.max_distance);
            const auto window_end = static_cast<float>(hit ? hit->distance + default_tolerance : ray.max_distance);
            Probe& probe = probes.emplace_back(Probe{ray.origin, direction, 0, free_end, window_end});
            probe.pose = pose_;
            if (!hit) continue;
            const int limb = limbs_.of_triangle[hit->triangle];
            probe.kind = Probe::Kind::hit;
            // A hit in the wrong zone is better than none, so it is barred for only half of the lines.
            probe.zones = skin_hits.size() % 2 == 0 ? limbs_.all[limb].zone_bit : 0xff;
            skin_hits.push_back({hit->point, pose_, limb});
        }
    }

private:
    void find_balls(const Mesh& mesh, const Affine& into_pose) {
        std::vector<Aabb> boxes(limbs_.all.size());
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            for (const std::uint32_t vertex : mesh.triangles[i])
                boxes[limbs_.of_triangle[i]].grow(mesh.vertices[vertex]);
        }
        for (const Aabb& box : boxes) {
            if (box.empty()) continue;
            const Aabb sized = box.transformed(into_pose);
            balls_.push_back({sized.center(), sized.diagonal() / 2 + limb_margin});
        }
    }

    const Limbs& limbs_;
    std::uint16_t pose_;
    Random random_;
    World world_;
    /// A bounding sphere for each limb's skin.
    std::vector<Sphere> balls_;
};

template <class T>
std::vector<T> shuffled_together(const std::vector<std::vector<T>>& lists) {
    std::vector<T> all;
    Random random(9);
    for (const std::vector<T>& list : lists) {
        for (const T& item : list) {
            all.push_back(item);
            std::swap(all.back(), all[random.index(all.size())]);
        }
    }
    return all;
}

}  // namespace

PoseSamples PoseSamples::of(const Physique& physique, const Limbs& limbs, std::size_t hits, const Progress* progress) {
    const std::size_t poses = std::clamp(triangles_in_all_poses / physique.triangles().size(), min_poses, max_poses);
    PoseSamples samples{{poses, limbs.all.size()}};
    std::vector<std::vector<Probe>> probes(poses);
    std::vector<std::vector<SkinHit>> skin_hits(poses);
    parallel_each(poses, [&](std::size_t pose) {
        if (progress && progress->cancelled()) return;
        PoseSampler(physique, limbs, static_cast<std::uint16_t>(pose), samples.motions)
            .shoot(hits / poses, probes[pose], skin_hits[pose]);
    });
    if (progress && progress->cancelled()) return samples;
    samples.probes = shuffled_together(probes);
    samples.skin_hits = shuffled_together(skin_hits);
    samples.hit_share = static_cast<double>(samples.skin_hits.size()) / static_cast<double>(samples.probes.size() + 1);
    return samples;
}

}  // namespace hitlab::hitboxes
