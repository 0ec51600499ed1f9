// Shares a budget of spheres among a robot's links, and keeps them clear of the links that they would falsely touch.

#include "core/base/text.hpp"
#include "core/fit/fit.hpp"
#include "core/robot/false_contacts.hpp"
#include "core/robot/fit_inputs.hpp"
#include "core/robot/spheres.hpp"

namespace hitlab {
namespace {

/// This share of the budget is spent before any pose is tried.
constexpr double blind_share = 0.4;
/// Links whose spheres touch falsely in a larger share of the poses become obstacles to each other, in so many of
/// those.
constexpr double nuisance_share = 0.1;
constexpr std::size_t obstacle_poses = 10;
/// A budget that was not asked for may grow by this factor to keep clear of obstacles.
constexpr int obstacle_allowance = 3;

using Twins = std::vector<std::pair<int, Affine>>;

class SphereFit {
public:
    explicit SphereFit(const RobotFitInputs& inputs)
        : inputs_(inputs),
          robot_(inputs.robot),
          options_(inputs.options),
          groups_(inputs.twins()),
          colliders_(robot_.own_colliders()) {}

    Result<LinkColliders> run(Progress* progress) {
        std::vector<SphereSubject> subjects;
        int links = 0;
        for (const Twins& twins : groups_) links += subjects.emplace_back(subject_of(twins)).copies;
        const bool has_other_limit = options_.all.parts || options_.all.max_gap > 0;
        int budget = options_.total_parts.value_or(has_other_limit ? RobotFitOptions::max_total_parts : inputs_.budget);
        for (int link = 0; link < robot_.link_count(); ++link) {
            if (!inputs_.is_fitted[link] && colliders_[link])
                budget -= static_cast<int>(colliders_[link]->parts().size());
        }
        if (budget < links)
            return fail("{} cannot enclose {}: each takes at least one", counted(std::max(budget, 0), "sphere"),
                        counted(links, "link"));

        EnclosingSpheres search(std::move(subjects), progress);
        search.spend(static_cast<int>(blind_share * budget));
        collect(search.spheres(false));
        search.avoid(obstacles(), options_.padding);
        search.spend(budget);
        if (!options_.total_parts && !has_other_limit) search.spend(obstacle_allowance * budget, true);
        collect(search.spheres(true));
        if (!keep_going(progress, 1)) return fail("cancelled");
        return colliders_;
    }

private:
    [[nodiscard]] SphereSubject subject_of(const Twins& twins) const {
        const int first = twins[0].first;
        const Link& link = robot_.links[first];
        Mesh mesh;
        for (const auto& [twin, place] : twins) {
            const bool is_same = twin != first && link.is_exact_twin && robot_.links[twin].is_exact_twin;
            if (link.visual && !is_same) mesh.append(robot_.links[twin].mesh(), place.inverse());
        }
        for (const Shape& part : link.visual ? std::span<const Part>() : link.collision->parts())
            mesh.append(surface_mesh(part));
        // A foot may have been handed some of its shin's surface.
        if (link.visual && inputs_.exposed[first].triangles.size() > link.mesh().triangles.size())
            mesh.append(inputs_.exposed[first]);
        // A given budget is used in full, unless a gap says when to stop.
        const LinkRule& rule = inputs_.rules[first];
        const bool has_goal = rule.max_gap > 0 || !options_.total_parts;
        return {make_collider({MeshShape(std::move(mesh))}), static_cast<int>(twins.size()),
                has_goal ? options_.gap_for(robot_, first) - options_.padding : 0,
                rule.parts.value_or(FitOptions::max_parts)};
    }

    void collect(const std::vector<std::vector<Sphere>>& spheres) {
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            std::vector<Shape> parts;
            for (const Sphere& ball : spheres[i])
                parts.emplace_back(Sphere{ball.center, ball.radius + options_.padding});
            const ColliderPtr collider = make_collider(std::move(parts));
            for (const auto& [link, place] : groups_[i]) colliders_[link] = placed_for_twin(collider, place);
        }
    }

    /// Returns the contacts in the starting poses, and of a pair that is a nuisance, those with the most room.
    [[nodiscard]] std::vector<FalseContact> contacts_to_avoid(const LinkShapes& shapes) const {
        std::vector<FalseContact> chosen;
        std::map<LinkPair, std::vector<std::pair<double, FalseContact>>> by_pair;
        for (const FalseContact& contact : sample_false_contacts(shapes, inputs_.pairs, options_.padding)) {
            if (contact.is_at_start()) chosen.push_back(contact);
            if (!contact.is_at_start()) by_pair[contact.links].emplace_back(0, contact);
        }
        for (auto& [pair, contacts] : by_pair) {
            if (contacts[0].second.weight * static_cast<double>(contacts.size()) < nuisance_share) continue;
            contacts.resize(std::min(contacts.size(), 3 * obstacle_poses / 2));
            const Affine unmoved;
            for (auto& [room, contact] : contacts)
                room = clearance({*shapes.real(pair.first), unmoved}, {*shapes.real(pair.second), contact.relative},
                                 shapes.ball(pair.first).radius);
            std::ranges::stable_sort(contacts, std::greater(), &std::pair<double, FalseContact>::first);
            for (std::size_t i = 0; i < std::min(contacts.size(), obstacle_poses); ++i)
                chosen.push_back(contacts[i].second);
        }
        return chosen;
    }

    [[nodiscard]] std::vector<std::vector<Instance>> obstacles() const {
        const std::vector<FalseContact> contacts = contacts_to_avoid(LinkShapes(robot_, colliders_));
        const auto shape_of = [&](int link) {
            return robot_.links[link].visual ? robot_.links[link].visual : robot_.links[link].collision;
        };
        std::vector<std::vector<Instance>> all(groups_.size());
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            for (const auto& [link, place] : groups_[i]) {
                for (const auto& [pair, relative, weight, pose] : contacts) {
                    if (pair.first == link) all[i].push_back({shape_of(pair.second), place.inverse() * relative});
                    if (pair.second == link)
                        all[i].push_back({shape_of(pair.first), place.inverse() * relative.inverse()});
                }
            }
        }
        return all;
    }

    const RobotFitInputs& inputs_;
    const Robot& robot_;
    const RobotFitOptions& options_;
    std::vector<Twins> groups_;
    LinkColliders colliders_;
};

}  // namespace

Result<LinkColliders> fit_spheres(const RobotFitInputs& inputs, Progress* progress) {
    return SphereFit(inputs).run(progress);
}

}  // namespace hitlab
