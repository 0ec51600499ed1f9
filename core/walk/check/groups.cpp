#include <set>

#include "core/base/profiler.hpp"
#include "core/mesh/union_find.hpp"
#include "core/walk/check/detections.hpp"

namespace hitlab {
namespace {

class DetectionGroups {
public:
    DetectionGroups(std::vector<const Detection*> detections, const PlayerCapsule& player)
        : detections_(std::move(detections)), player_(player), sets_(detections_.size()) {
        for (std::uint32_t i = 0; i < detections_.size(); ++i) join_neighbours(i);
        join_by_part();
        join_cracks_in_line();
    }

    std::vector<Detections> groups() {
        std::vector<Detections> groups(detections_.size());
        for (std::uint32_t i = 0; i < detections_.size(); ++i) groups[sets_.find(i)].push_back(*detections_[i]);
        std::erase_if(groups, [](const Detections& group) { return group.empty(); });
        return groups;
    }

private:
    /// Places are up to two radii apart, and a wall is touched at any height of the player.
    [[nodiscard]] Vec3 range_of(FindingKind kind) const {
        const double aside = 2.2 * player_.radius;
        const Vec3 range(aside, kind == FindingKind::crack ? aside : std::max(0.45 * player_.height, aside), aside);
        // An opening is detected at most once from each side, so one nearby is a different fault.
        return kind == FindingKind::narrow ? 0.6 * range : range;
    }

    /// The grid's cells are two ranges wide, so all neighbours of a point are in eight of them.
    void join_neighbours(std::uint32_t index) {
        const Detection& detection = *detections_[index];
        const auto cell_at = [&](const Vec3& point) {
            const glm::u64vec3 cell(glm::i64vec3(floor(point / 2.0)));
            return (cell.x * 0x9E3779B97F4A7C15 ^ cell.y) * 0xC2B2AE3D27D4EB4F + cell.z * 8 +
                   static_cast<std::uint64_t>(detection.kind);
        };
        const int steps =
            static_cast<int>(std::ceil(distance(detection.point, detection.far_end) / (2 * player_.radius)));
        for (int step = 0; step <= steps; ++step) {
            const Vec3 point =
                mix(detection.point, detection.far_end, step / std::max<double>(steps, 1)) / range_of(detection.kind);
            bool is_covered = false;
            for (int corner = 0; corner < 8; ++corner) {
                const auto cell = grid_.find(cell_at(Box{point, Vec3(1)}.corner(corner)));
                if (cell == grid_.end()) continue;
                for (const auto& [other, owner] : cell->second) {
                    if (detections_[owner]->mesh != detection.mesh) continue;
                    const Vec3 apart = other - point;
                    if (length_squared(horizontal_part(apart)) <= 1 && std::abs(apart.y) <= 1)
                        sets_.unite(owner, index);
                    is_covered |= max_magnitude(apart) < 0.1;
                }
            }
            if (!is_covered) grid_[cell_at(point)].emplace_back(point, index);
        }
    }

    /// An oversized part is detected at each of its corners.
    void join_by_part() {
        std::map<std::tuple<FindingKind, ObjectId, std::uint32_t, std::uint32_t>, std::uint32_t> first;
        for (std::uint32_t i = 0; i < detections_.size(); ++i) {
            const Detection& each = *detections_[i];
            if (each.part)
                sets_.unite(first.try_emplace({each.kind, each.objects[0], *each.part, each.triangle}, i).first->second,
                            i);
        }
    }

    /// A crack may continue under a crate, or behind a pillar.
    void join_cracks_in_line() {
        std::map<std::pair<ObjectId, ObjectId>, std::vector<std::uint32_t>> by_objects;
        std::set<std::tuple<std::uint32_t, ObjectId, ObjectId>> seen;
        for (std::uint32_t i = 0; i < detections_.size(); ++i) {
            const Detection& crack = *detections_[i];
            const auto [low, high] = std::minmax(crack.objects[0], crack.objects[1]);
            if (crack.kind != FindingKind::crack || crack.across == Vec3(0) ||
                !seen.emplace(sets_.find(i), low, high).second)
                continue;
            std::vector<std::uint32_t>& others = by_objects[{low, high}];
            for (const std::uint32_t index : others) {
                const Detection& other = *detections_[index];
                const Vec3 apart = other.point - crack.point;
                const bool is_in_line = std::abs(dot(apart, crack.across)) < crack.size / 2 &&
                                        std::abs(dot(crack.across, other.across)) > 0.999 &&
                                        std::abs(dot(apart, crack.ray.direction)) < 2 * player_.radius;
                if (is_in_line && std::abs(crack.size / other.size - 1) < 0.01) sets_.unite(index, i);
            }
            others.push_back(i);
        }
    }

    std::vector<const Detection*> detections_;
    const PlayerCapsule& player_;
    UnionFind sets_;
    std::unordered_map<std::uint64_t, std::vector<std::pair<Vec3, std::uint32_t>>> grid_;
};

}  // namespace

std::vector<Detections> group_detections(std::vector<const Detection*> detections, const PlayerCapsule& player) {
    const ProfileScope scope("Group the detections");
    // The sides of a snag are also detected as invisible walls, but they are the same fault.
    std::set<ObjectPart> snags;
    for (const Detection* each : detections) {
        if (each->kind == FindingKind::snag && each->part) snags.insert({each->objects[0], *each->part});
    }
    std::erase_if(detections, [&](const Detection* each) {
        return each->kind == FindingKind::invisible && each->part && snags.contains({each->objects[0], *each->part});
    });
    return DetectionGroups(std::move(detections), player).groups();
}

}  // namespace hitlab
