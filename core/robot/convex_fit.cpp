// Decides what each link starts from, has the budget spent, and gives a link back its own geometry where that was
// better.

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/fit.hpp"
#include "core/robot/enclosing_part.hpp"
#include "core/robot/exposed_surface.hpp"
#include "core/robot/fit_inputs.hpp"
#include "core/robot/jaws.hpp"
#include "core/robot/part_merging.hpp"
#include "core/robot/recutting.hpp"

namespace hitlab {
namespace {

/// The most parts of a link that has no limit of its own: without a gap that must be met, and with one.
constexpr int default_link_parts = 24, link_parts_for_a_gap = 128;
/// The triangles of a round visual lie within this share of its size.
constexpr double tessellation_error = 1e-3;
/// While false contacts remain in a larger share of the free poses, there are further rounds. Each spends too many
/// parts and merges some again, since a good cut may come only after a useless one. It overspends by this share of the
/// parts beyond the first of each link.
constexpr double good_enough = 0.02, overspending = 0.4;
constexpr int max_spending_rounds = 3;
/// A simulator moves every part in every step, whether or not anything is near it. So there a part must gain this many
/// times as much.
constexpr double simulated_part_cost = 4;
/// What it gains to take all the volume of a link that has the robot's size, in shares of all poses.
constexpr double volume_gain = 0.02;
/// A link gets its own closer geometry back unless that has false contacts in this many more of the poses.
constexpr double tolerated_contacts = 0.002;
/// No part is thinner than this share of its link's size.
constexpr double thinnest_share = 2e-3;
/// Lengths that differ by this share of their size differ only by rounding.
constexpr double link_rounding = 1e-6;
/// Fingers and feet touch other things far more than the rest does.
constexpr double extremity_importance = 4;
/// Parts are this much better spent on a link that is still looser than its makers had it.
constexpr double regression_importance = 2;

bool is_allowed(const Shape& part, const LinkRule& rule) {
    const auto* const hull = std::get_if<Hull>(&part);
    return (rule.shapes.empty() || std::ranges::count(rule.shapes, type_of(part)) > 0) &&
           (!hull || !rule.vertices || std::ssize(hull->mesh().vertices) <= *rule.vertices);
}

void drop_what_is_inside(Mesh& mesh, const Shape& solid) {
    const World world(make_collider({solid}));
    const Aabb box = bounds(solid);
    std::vector<bool> is_inside;
    for (const Vec3& vertex : mesh.vertices)
        is_inside.push_back(box.overlaps({vertex, vertex}) && closest_point(world, vertex, 0));
    std::erase_if(mesh.triangles,
                  [&](const Triangle& t) { return is_inside[t[0]] && is_inside[t[1]] && is_inside[t[2]]; });
    mesh = compacted(mesh);
}

class ConvexFit {
public:
    explicit ConvexFit(const RobotFitInputs& inputs)
        : inputs_(inputs),
          robot_(inputs.robot),
          options_(inputs.options),
          size_(robot_.size()),
          own_(inputs.own),
          colliders_(robot_.own_colliders()) {}

    Result<LinkColliders> run(Progress* progress) {
        if (keep_going(progress, 0)) refuse_overgrown_geometry();
        start_covers(progress);
        if (!keep_going(progress, 0)) return fail("cancelled");
        collect_colliders();
        if (options_.total_parts && part_count() > *options_.total_parts)
            return fail(
                "{} cannot enclose this robot, which takes at least {}: one for each link that is fitted, and those "
                "that are kept",
                counted(*options_.total_parts, "part"), part_count());
        spend_budget(progress);
        if (!keep_going(progress, 1)) return fail("cancelled");
        restore_better_links();
        return colliders_;
    }

private:
    void spend_budget(Progress* progress) {
        const LinkShapes shapes(robot_, colliders_);
        contacts_ = sample_false_contacts(shapes, inputs_.pairs, options_.padding);
        const GraspProbes probes = grasp_probes(shapes);
        if (options_.padding == 0) contacts_.insert(contacts_.end(), probes.contacts.begin(), probes.contacts.end());
        // The probe has a cover too, whose part is none of the robot's.
        covers_.emplace_back(LinkCover{{{held_object, {}}}}).pieces.emplace_back(Sphere{Vec3(0), probes.radius});
        const bool is_simulated = options_.preset.value_or(RobotPreset::planning) != RobotPreset::planning;
        const PartBudget budget{inputs_.budget + 1, options_.total_parts.has_value(),
                                is_simulated ? simulated_part_cost * worthwhile_gain : worthwhile_gain};
        const int spare = std::max(0, inputs_.budget - part_count());
        PartBudget too_many = budget;
        too_many.parts += static_cast<int>(overspending * spare);
        const auto share_left = [&] {
            collect_colliders();
            return false_share([](int /*link*/) { return true; }) + count_missed_gaps();
        };
        std::pair<double, LinkColliders> best{infinity, {}};
        for (int round = 0; round < max_spending_rounds && best.first > good_enough &&
                            keep_going(progress, (round + 1.0) / (max_spending_rounds + 1));
             ++round) {
            spend_parts(covers_, contacts_, too_many, progress);
            merge_parts(covers_, contacts_, budget, progress);
            double share = share_left();
            if (share > good_enough / 2) {
                recut_parts(covers_, contacts_, progress);
                share = share_left();
            }
            if (share < best.first) best = {share, colliders_};
        }
        if (!best.second.empty()) colliders_ = best.second;
    }

    /// Returns whether a link's own geometry, once it encloses the link, is all that the options ask of a fit.
    [[nodiscard]] bool may_keep_own(int link) const {
        const LinkRule& rule = inputs_.rules[link];
        const ColliderPtr& own = own_[link].enclosing;
        // A simulator would take a concave mesh for its hull, and whoever limits the parts wants convex ones.
        const bool takes_meshes = options_.preset.value_or(RobotPreset::planning) == RobotPreset::planning &&
                                  rule == LinkRule{} && !options_.total_parts;
        const LinkRule limits = options_.preset == RobotPreset::gpu
                                    ? LinkRule{.vertices = options_.style_for(rule).vertices}.with(rule)
                                    : rule;
        const auto suits = [&](const Shape& part) { return is_solid(part) ? is_allowed(part, limits) : takes_meshes; };
        return own && std::ranges::all_of(own->parts(), suits) &&
               std::ssize(own->parts()) <= rule.parts.value_or(FitOptions::max_parts) &&
               (rule.max_gap == 0 || own_[link].gap.bulge <= rule.max_gap);
    }

    /// Returns whether a link's own geometry is exact, or is a concave mesh that no few convex parts would match.
    [[nodiscard]] bool is_beyond_a_fit(int link) const {
        if (!may_keep_own(link) || options_.total_parts) return false;
        const OwnGeometry& own = own_[link];
        const bool is_convex = std::ranges::all_of(own.enclosing->parts(), is_solid);
        return own.gap.bulge <= (is_convex ? tessellation_error * robot_.links[link].visual->bounds().diagonal()
                                           : options_.gap_for(robot_, link));
    }

    /// Geometry that would stay is fitted after all if it has grown into the way of other links' own meshes, since no
    /// fit of those could end its false contacts.
    void refuse_overgrown_geometry() {
        const LinkColliders before = colliders_;
        std::vector<int> grown;
        for (int link = 0; link < robot_.link_count(); ++link) {
            if (!inputs_.is_fitted[link]) continue;
            const bool has_grown = is_beyond_a_fit(link) && own_[link].enclosing != before[link];
            colliders_[link] = has_grown ? own_[link].enclosing : robot_.links[link].visual;
            if (has_grown) grown.push_back(link);
        }
        std::vector<ClassifiedPair> pairs = inputs_.pairs;
        std::erase_if(pairs, [&](const ClassifiedPair& pair) {
            return !std::ranges::binary_search(grown, pair.links.first) &&
                   !std::ranges::binary_search(grown, pair.links.second);
        });
        if (!pairs.empty()) contacts_ = sample_false_contacts(LinkShapes(robot_, colliders_), pairs, options_.padding);
        for (const int link : grown) {
            if (false_share([&](int other) { return other == link; }) > good_enough / 2) own_[link].enclosing = nullptr;
        }
        colliders_ = before;
    }

    void start_covers(Progress* progress) {
        std::vector<bool> is_covered(robot_.links.size());
        for (std::vector<std::pair<int, Affine>>& twins : inputs_.twins()) {
            if (std::ranges::all_of(twins, [&](const auto& twin) { return is_beyond_a_fit(twin.first); })) {
                for (const auto& [link, place] : twins) colliders_[link] = own_[link].enclosing;
                continue;
            }
            for (const auto& [link, place] : twins) is_covered[link] = true;
            covers_.push_back({std::move(twins)});
        }
        fitted_covers_ = covers_.size();
        parallel_each(covers_.size(), [&](std::size_t i) {
            if (keep_going(progress, 0)) start_cover(covers_[i]);
        });
        for (int link = 0; link < robot_.link_count(); ++link) {
            if (is_covered[link] || !colliders_[link]) continue;
            LinkCover& kept = covers_.emplace_back(LinkCover{{{link, {}}}});
            for (const Shape& part : colliders_[link]->parts()) kept.pieces.emplace_back(part);
        }
    }

    /// Returns all that the twins show, in the frame of the first.
    [[nodiscard]] Mesh surface_of(const LinkCover& cover) const {
        const Mesh& first = inputs_.exposed[cover.links[0].first];
        const double rounding = link_rounding * first.bounds().diagonal();
        Mesh whole = first;
        for (const auto& [link, place] : std::span(cover.links).subspan(1)) {
            const Mesh& own = inputs_.exposed[link];
            // Twins may have other triangles hidden. If not, their vertices still correspond.
            const auto is_moved = [&, map = place](const Vec3& a, const Vec3& b) {
                return distance(map(a), b) <= rounding;
            };
            const bool is_same = own.triangles.size() == first.triangles.size() &&
                                 std::ranges::equal(first.vertices, own.vertices, is_moved);
            if (!is_same) whole.append(own, place.inverse());
        }
        return compacted(whole);
    }

    void start_cover(LinkCover& cover) const {
        const int first = cover.links[0].first;
        const Link& link = robot_.links[first];
        const LinkRule& rule = inputs_.rules[first];
        cover.visual = std::make_shared<DistanceTarget>(link.visual);
        PartStyle style = options_.style_for(rule);
        style.min_thickness =
            std::min(thinnest_share * link.visual->bounds().diagonal(), options_.gap_for(robot_, first) / 4);
        cover.style = std::make_shared<PartStyle>(std::move(style));
        cover.must_meet_aim = rule.max_gap > 0;
        cover.max_parts = rule.parts.value_or(cover.must_meet_aim || options_.total_parts ? link_parts_for_a_gap
                                                                                          : default_link_parts);
        cover.aim = options_.gap_for(robot_, first);
        cover.worth_of_volume = volume_gain / volume_of(link.hull->parts()[0]) * link.visual->bounds().diagonal() /
                                size_ * (robot_.is_extremity(first) ? extremity_importance : 1);
        if (const OwnGeometry& own = inputs_.own[first];
            own.enclosing && !cover.must_meet_aim && own.gap.bulge < cover.aim) {
            cover.aim = own.gap.bulge;
            cover.worth_of_volume *= regression_importance;
        }
        if (!start_with_primitives(cover)) start_with_pieces(cover);
    }

    /// A link whose visuals are a few primitives gets just those.
    bool start_with_primitives(LinkCover& cover) const {
        const Link& link = robot_.links[cover.links[0].first];
        const LinkRule& rule = inputs_.rules[cover.links[0].first];
        const std::size_t own = link.collision ? link.collision->parts().size() : 0;
        const bool are_few =
            cover.must_meet_aim || rule.parts || link.primitives.size() <= std::max<std::size_t>(2 * own, 2);
        if (link.primitives.empty() || std::ssize(link.primitives) > cover.max_parts || !are_few ||
            !link.tuned_parts.empty() ||
            !std::ranges::all_of(link.primitives, [&](const Shape& part) { return is_allowed(part, rule); }))
            return false;
        // A foot also answers for the shin's copy of it, which may be a little larger.
        const Mesh& exposed = inputs_.exposed[cover.links[0].first];
        if (measure_link_gap(link.visual, exposed, make_collider(link.primitives)).uncovered >
            link_rounding * link.visual->bounds().diagonal())
            return false;
        for (const Shape& part : link.primitives) cover.pieces.emplace_back(padded_part(part, options_.padding));
        return true;
    }

    void start_with_pieces(LinkCover& cover) const {
        const int first = cover.links[0].first;
        const Link& link = robot_.links[first];
        Mesh rest = surface_of(cover);
        std::vector<Shape> given;
        for (const int part : link.tuned_parts) given.push_back(link.collision->parts()[part]);
        if (const std::optional<Shape> round = round_part_of(robot_, first, rest.vertices, *cover.style);
            round && suits_the_rule(cover, rest, *round)) {
            // A tuned foot grows into the ball, and so stays what touches the floor.
            std::erase_if(given, [&](const Shape& part) { return is_resized_from(part, *round); });
            drop_what_is_inside(rest, *round);
            cover.pieces.emplace_back(padded_part(*round, options_.padding));
            if (const auto* wheel = std::get_if<Cylinder>(&*round);
                wheel && !rest.triangles.empty() && !cover.must_meet_aim) {
                // What sticks out of a wheel is its hub. It can be cut, since an arm's flange is such a wheel too, with
                // a shaft that reaches into the wrist.
                const Shape hub = bounding_cylinder(rest.vertices, normalize(wheel->b - wheel->a));
                cover.pieces.emplace_back(std::exchange(rest, {}), *cover.visual, *cover.style,
                                          padded_part(hub, options_.padding + link_rounding * wheel->radius));
            }
        }
        for (const Shape& part : given) {
            if (options_.padding == 0) drop_what_is_inside(rest, part);
            cover.pieces.emplace_back(part);
        }
        if (!options_.total_parts && !inputs_.rules[first].parts) {
            for (const std::vector<Vec3>& speck : take_specks(rest, options_.gap_for(robot_, first)))
                cover.pieces.emplace_back(enclosing_part(speck, *cover.style));
        }
        if (!rest.triangles.empty()) cover.pieces.emplace_back(std::move(rest), *cover.visual, *cover.style);
    }

    /// A wheel's cylinder fills its spokes, which a gap may forbid. What sticks out of it takes another part.
    [[nodiscard]] bool suits_the_rule(const LinkCover& cover, Mesh surface, const Shape& round) const {
        drop_what_is_inside(surface, round);
        if (cover.max_parts == 1 && !surface.triangles.empty()) return false;
        if (!cover.must_meet_aim || !surface.triangles.empty()) return true;
        return measure_link_gap(cover.visual->collider(), {}, make_collider({padded_part(round, options_.padding)}))
                   .bulge <= cover.aim;
    }

    void collect_colliders() {
        for (const LinkCover& cover : std::span(covers_).first(fitted_covers_)) {
            const ColliderPtr collider = make_collider(cover.parts());
            for (const auto& [link, place] : cover.links) colliders_[link] = placed_for_twin(collider, place);
        }
    }

    /// Returns the number of pieces that miss a gap that must be met. Merging others makes room for more cuts.
    [[nodiscard]] double count_missed_gaps() const {
        double count = 0;
        for (const LinkCover& cover : covers_) {
            for (const LinkPiece& piece : cover.pieces)
                count += static_cast<double>(cover.must_meet_aim && piece.bulge() > cover.aim);
        }
        return count;
    }

    [[nodiscard]] int part_count() const {
        std::size_t count = 0;
        for (const ColliderPtr& collider : colliders_) count += collider ? collider->parts().size() : 0;
        return static_cast<int>(count);
    }

    /// Returns about the share of the free poses in which some of the links have a false contact.
    [[nodiscard]] double false_share(const std::function<bool(int link)>& counts) const {
        std::vector<std::optional<Touchable>> shapes(colliders_.size());
        for (std::size_t link = 0; link < shapes.size(); ++link) {
            if (colliders_[link]) shapes[link].emplace(colliders_[link]);
        }
        std::vector<double> shares(contacts_.size());
        parallel_each(shares.size(), [&](std::size_t i) {
            const auto& [pair, relative, weight, pose] = contacts_[i];
            const Affine unmoved;
            if (!counts(pair.first) && !counts(pair.second)) return;
            const Touchable& second =
                pair.second == held_object ? covers_.back().pieces[0].touchable() : shapes[pair.second].value();
            if (are_within({shapes[pair.first].value(), unmoved}, {second, relative}, 0)) shares[i] = weight;
        });
        // However many pairs touch in a pose, it is one false alarm.
        std::map<int, double> of_pose;
        double sum = 0;
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const std::optional<int>& pose = contacts_[i].pose;
            sum += pose ? std::max(0.0, shares[i] - of_pose[*pose]) : shares[i];
            if (pose) of_pose[*pose] = std::max(of_pose[*pose], shares[i]);
        }
        return sum;
    }

    /// No link comes out worse than it went in. Twins are treated alike.
    void restore_better_links() {
        std::vector<std::uint8_t> is_worse(fitted_covers_);
        parallel_each(fitted_covers_, [&](std::size_t i) {
            const int link = covers_[i].links[0].first;
            if (!std::ranges::all_of(covers_[i].links, [&](const auto& twin) { return may_keep_own(twin.first); }))
                return;
            is_worse[i] = static_cast<std::uint8_t>(
                measure_link_gap(robot_.links[link].visual, {}, colliders_[link]).bulge >= own_[link].gap.bulge);
        });
        for (std::size_t i = 0; i < fitted_covers_; ++i) {
            if (!is_worse[i]) continue;
            const LinkColliders fitted = colliders_;
            const auto is_in_cover = [&](int link) {
                return std::ranges::count(covers_[i].links, link, &std::pair<int, Affine>::first) > 0;
            };
            const double contacts = false_share(is_in_cover);
            for (const auto& [link, place] : covers_[i].links) colliders_[link] = own_[link].enclosing;
            if (false_share(is_in_cover) > contacts + tolerated_contacts ||
                part_count() > options_.total_parts.value_or(part_count()))
                colliders_ = fitted;
        }
    }

    const RobotFitInputs& inputs_;
    const Robot& robot_;
    const RobotFitOptions& options_;
    double size_;
    /// Those of the inputs, less the enclosing geometry that is refused.
    std::vector<OwnGeometry> own_;
    /// First those that are fitted, then one for each link that keeps its geometry, and last that of the grasp probe.
    std::vector<LinkCover> covers_;
    std::size_t fitted_covers_ = 0;
    std::vector<FalseContact> contacts_;
    LinkColliders colliders_;
};

}  // namespace

Result<LinkColliders> fit_convex_parts(const RobotFitInputs& inputs, Progress* progress) {
    return ConvexFit(inputs).run(progress);
}

}  // namespace hitlab
