#include "core/fit/contact/steps.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab::contact {
namespace {

using Group = std::set<std::size_t>;

/// At most this share of a joined part's volume may lie in other parts.
constexpr double max_overlap = 0.15;

class Joiner {
public:
    Joiner(const Task& task, std::vector<Member> members) : task_(task), members_(std::move(members)) {}

    std::vector<Member> run() {
        while (join_some()) {
        }
        for (std::size_t i = 0; i < members_.size() && task_.strategy.drops_detail; ++i) drop_if_detail(i);
        std::vector<Member> kept;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (!gone_.contains(i)) kept.push_back(std::move(members_[i]));
        }
        return kept;
    }

private:
    /// Returns the mirror images of a group's parts, or none unless every one has an image.
    [[nodiscard]] Group image_of(const Group& group, const Affine& image) const {
        Group twins;
        for (const std::size_t i : group) {
            const Aabb box = bounds(placed(members_[i].part, image));
            for (std::size_t k = 0; k < members_.size(); ++k) {
                const Aabb other = bounds(members_[k].part);
                if (!gone_.contains(k) &&
                    distance(box.min, other.min) + distance(box.max, other.max) < task_.tolerance.flush)
                    twins.insert(k);
            }
        }
        return twins.size() == group.size() ? twins : Group();
    }

    [[nodiscard]] ModelPiece piece_of(const Group& group) const {
        ModelPiece piece;
        for (const std::size_t i : group) {
            piece.add(members_[i].piece);
            piece.is_fragment |= members_[i].piece.is_fragment;
        }
        std::erase_if(piece.cuts, [&](const Plane& cut) {
            return extent_along(piece.points, cut.normal).y > cut.offset + 2 * task_.tolerance.flush;
        });
        return piece;
    }

    [[nodiscard]] bool overlaps_others(const Shape& part, const Group& group) const {
        const Aabb box = bounds(part);
        const Polytope solid =
            Polytope({box.center(), box.size() / 2.0}).clipped_by(face_planes(surface_mesh(part, 12)));
        double shared = 0;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (gone_.contains(i) || group.contains(i) || !bounds(members_[i].part).overlaps(box)) continue;
            shared += solid.clipped_by(face_planes(surface_mesh(members_[i].part, 12))).volume();
        }
        return shared > max_overlap * solid.volume();
    }

    /// A group that overlaps its own mirror image is joined with that image too.
    bool join(Group group) {
        MirrorSet own = 0;
        for (MirrorSet one = 1; one <= task_.all_mirrors(); one *= 2) {
            const Group twins = image_of(group, task_.images(one).back());
            if (std::ranges::none_of(twins, [&](std::size_t i) { return group.contains(i); })) continue;
            group.insert(twins.begin(), twins.end());
            own |= one;
        }
        std::vector<Affine> images;
        Group all;
        for (const Affine& image : task_.images(task_.all_mirrors() & ~own)) {
            const Group twins = image_of(group, image);
            if (twins.empty() || std::ranges::any_of(twins, [&](std::size_t i) { return all.contains(i); })) continue;
            all.insert(twins.begin(), twins.end());
            images.push_back(image);
        }
        const ModelPiece piece = piece_of(group);
        const Estimate estimate = estimate_part(task_, piece);
        if (images.empty() || !estimate.fits) return false;
        const Shaped shaped = shape_for(task_, piece, estimate, own, images);
        if (!shaped.is_valid || overlaps_others(shaped.part, group)) return false;
        gone_.insert(all.begin(), all.end());
        for (const Affine& image : images) {
            members_.push_back({placed(shaped.part, image)});
            members_.back().piece.add(piece, image);
            members_.back().piece.is_fragment = piece.is_fragment;
        }
        return true;
    }

    /// Tries the pairs that have not been tried, those that add the least volume first.
    bool join_some() {
        std::vector<std::pair<double, Group>> pairs;
        for (; paired_ < members_.size(); ++paired_) {
            const Aabb around = bounds(members_[paired_].part).inflated(task_.tolerance.gap);
            for (std::size_t i = 0; i < paired_; ++i) {
                if (!gone_.contains(i) && !members_[i].stays && !members_[paired_].stays &&
                    around.overlaps(bounds(members_[i].part)))
                    pairs.push_back({infinity, {i, paired_}});
            }
        }
        parallel_each(pairs.size(), [&](std::size_t i) {
            auto& [growth, group] = pairs[i];
            const Estimate estimate = estimate_part(task_, piece_of(group));
            if (estimate.fits)
                growth = estimate.volume - volume_of(members_[*group.begin()].part) -
                         volume_of(members_[*group.rbegin()].part);
        });
        std::ranges::sort(pairs);
        bool has_joined = false;
        for (const auto& [growth, group] : pairs) {
            const bool is_left = std::ranges::none_of(group, [&](std::size_t i) { return gone_.contains(i); });
            if (growth < infinity && is_left && join(group)) has_joined = true;
        }
        return has_joined;
    }

    /// Drops a part that only covers small detail on one neighbour, if the others cover its piece.
    void drop_if_detail(std::size_t index) {
        if (gone_.contains(index) || members_[index].stays || task_.is_a_kerb(bounds(members_[index].part))) return;
        Group all;
        for (const Affine& image : task_.images(task_.all_mirrors())) all.merge(image_of({index}, image));
        const Member& detail = members_[index];
        const auto is_near = [&](const std::vector<Shape>& parts, std::span<const Vec3> points) {
            const World world(make_collider(parts));
            return std::ranges::all_of(points, [&](const Vec3& point) {
                return closest_point(world, point, task_.tolerance.left_out).has_value();
            });
        };
        std::vector<Shape> neighbours;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const bool is_beside = bounds(members_[i].part).inflated(task_.tolerance.gap).overlaps(bounds(detail.part));
            if (is_beside && !gone_.contains(i) && !all.contains(i)) neighbours.push_back(members_[i].part);
        }
        const std::vector<Vec3> corners = surface_mesh(detail.part, 12).vertices;
        const auto can_replace = [&](const Shape& other) {
            return is_near({other}, corners) && is_near(neighbours, detail.piece.points) &&
                   !task_.breach_of(other, outline_of(task_, detail.piece));
        };
        if (std::ranges::any_of(neighbours, can_replace)) gone_.insert(all.begin(), all.end());
    }

    const Task& task_;
    std::vector<Member> members_;
    Group gone_;
    /// The members before this one have been tried with each other.
    std::size_t paired_ = 0;
};

}  // namespace

std::vector<Shape> parts_of(std::span<const Member> members) {
    std::vector<Shape> parts;
    for (const Member& member : members) parts.push_back(member.part);
    return parts;
}

std::vector<Member> joined(const Task& task, std::vector<Member> members) {
    return Joiner(task, std::move(members)).run();
}

}  // namespace hitlab::contact
