#include "core/robot/part_budget.hpp"

#include "core/base/parallel.hpp"

namespace hitlab {
namespace {

// Gains are in shares of all poses.

/// A part that gains less is not worth its cost in a simulator.
constexpr double worthwhile_gain = 4e-4;
/// What it gains to take all the volume of a link that has the robot's size.
constexpr double volume_gain = 0.02;
/// What a piece gains at least by a cut, if it bulges beyond a gap that must be met.
constexpr double required_gain = 0.1;
/// A contact often takes several cuts to end. So a cut earns this share of it by making it shallow, and this share by
/// just dividing the piece that is to blame.
constexpr double shallowing_credit = 0.5, dividing_credit = 0.04;
/// The weight of a piece's false contacts in the search for its cut, beside its volume. The first is for those that
/// have this much weight or more.
constexpr double contact_pull = 1, full_pull_weight = 0.004, bulge_pull = 0.15;
/// Samples of a part's surface miss its largest bulge, so they are held to this share of a gap.
constexpr double sampled_gap_share = 0.97;

/// Where two parts overlap, in the frame of the first.
struct Overlap {
    std::array<std::size_t, 2> pieces{};
    double depth = 0;
    Vec3 point{0};
};

std::optional<Overlap> overlap_of(const LinkPiece& first, const LinkPiece& second, const Affine& relative) {
    if (!is_solid(first.part()) || !is_solid(second.part())) {
        const Affine unmoved;
        const std::optional<Vec3> point = touching_place({first.touchable(), unmoved}, {second.touchable(), relative});
        return point ? std::optional(Overlap{{}, 1, *point}) : std::nullopt;
    }
    const Convex a = convex_of(first.part(), {}), b = convex_of(second.part(), relative);
    if (!is_within(b, a, 0)) return std::nullopt;
    const Impact impact = separation(b, a);
    return Overlap{{}, std::max(-impact.distance, 1e-12), impact.point + impact.normal * (impact.distance / 2)};
}

class PartSpender {
public:
    PartSpender(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget)
        : covers_(covers), budget_(budget), states_(covers.size()) {
        std::map<int, std::pair<std::size_t, Affine>> of_link;
        for (std::size_t i = 0; i < covers.size(); ++i) {
            for (const auto& [link, place] : covers[i].links) of_link[link] = {i, place};
            states_[i].cuts.resize(covers[i].pieces.size());
            for (const LinkPiece& piece : covers[i].pieces) states_[i].volume += piece.volume();
            spent_ += static_cast<int>(covers[i].pieces.size() * covers[i].links.size());
        }
        for (const FalseContact& contact : contacts) {
            const auto& [first, into_first] = of_link.at(contact.links.first);
            const auto& [second, into_second] = of_link.at(contact.links.second);
            for (const int side : {0, 1})
                states_[side == 0 ? first : second].contacts.emplace_back(contacts_.size(), side);
            contacts_.push_back({{first, second},
                                 into_first.inverse() * contact.relative * into_second,
                                 contact.weight,
                                 contact.is_at_start()});
        }
    }

    void run(Progress* progress) {
        const int first = spent_;
        do {
            if (!keep_going(progress, std::min(1.0, (spent_ - first) / std::max(1.0, 1.0 * budget_.parts - first))))
                return;
            parallel_each(contacts_.size(), [&](std::size_t i) { find_overlaps(contacts_[i]); });
            for (Contact& contact : contacts_) {
                if (!std::exchange(contact.is_stale, false)) continue;
                for (const std::size_t cover : contact.covers) states_[cover].is_stale = true;
            }
            judge_cuts();
        } while (make_best_cuts());
    }

private:
    struct Contact {
        std::array<std::size_t, 2> covers;
        /// From the second cover's frame into the first's.
        Affine relative;
        double weight;
        bool is_at_start;
        std::vector<Overlap> overlaps;
        bool is_stale = true;
    };
    struct Cut {
        bool is_tried = false;
        /// Empty if it is not tried, or the piece is too small.
        std::vector<LinkPiece> halves;
        double gain = 0;
        /// Whether it works toward a gap that must be met, or toward freeing a starting pose.
        bool is_required = false;
    };
    struct State {
        /// Each contact's index, and the side of it that this cover is.
        std::vector<std::pair<std::size_t, int>> contacts;
        /// One for each piece.
        std::vector<Cut> cuts;
        double volume = 0;
        bool is_stale = true;
    };
    /// An overlap of the piece that is being judged.
    struct Involvement {
        const Contact& contact;
        const Overlap& overlap;
        int side;

        [[nodiscard]] double weight() const { return contact.weight / static_cast<double>(contact.overlaps.size()); }
    };

    void find_overlaps(Contact& contact) const {
        if (!contact.is_stale) return;
        const std::vector<LinkPiece>&first = covers_[contact.covers[0]].pieces,
              &second = covers_[contact.covers[1]].pieces;
        contact.overlaps.clear();
        for (std::size_t a = 0; a < first.size(); ++a) {
            for (std::size_t b = 0; b < second.size(); ++b) {
                if (const std::optional<Overlap> overlap = overlap_of(first[a], second[b], contact.relative))
                    contact.overlaps.push_back({{a, b}, overlap->depth, overlap->point});
            }
        }
    }

    [[nodiscard]] bool has_room(std::size_t cover, bool is_required) const {
        const bool fits = spent_ + std::ssize(covers_[cover].links) <= budget_.parts;
        return std::ssize(covers_[cover].pieces) < covers_[cover].max_parts &&
               (fits || (is_required && !budget_.is_asked_for));
    }

    void judge_cuts() {
        parallel_each(covers_.size(), [&](std::size_t cover) {
            if (!std::exchange(states_[cover].is_stale, false) || !has_room(cover, true)) return;
            find_missed_bulge(covers_[cover]);
            parallel_each(covers_[cover].pieces.size(), [&](std::size_t piece) { judge_cut(cover, piece); });
        });
    }

    /// Once the samples say that a gap is met, an exact measurement has the last word.
    static void find_missed_bulge(LinkCover& cover) {
        const auto is_within_aim = [&](const LinkPiece& piece) {
            return piece.bulge() <= sampled_gap_share * cover.aim;
        };
        if (!cover.must_meet_aim || !cover.visual || !std::ranges::all_of(cover.pieces, is_within_aim)) return;
        const DistanceTarget collider(make_collider(cover.parts()));
        const SurfaceGap gap = measure_gap(*cover.visual, {}, collider, 0.002 * cover.aim, -infinity);
        if (gap.bulge <= 0.99 * cover.aim) return;
        const auto remoteness = [&](const LinkPiece& piece) {
            return closest_point(piece.touchable().world(), gap.place).value().distance;
        };
        if (LinkPiece& nearest = *std::ranges::min_element(cover.pieces, {}, remoteness); nearest.can_be_cut())
            nearest.add_sample(gap.place);
    }

    void judge_cut(std::size_t index, std::size_t number) {
        const LinkCover& cover = covers_[index];
        const LinkPiece& piece = cover.pieces[number];
        Cut& cut = states_[index].cuts[number];
        if (!piece.can_be_cut()) return;
        std::vector<Involvement> involvements;
        for (const auto& [contact, side] : states_[index].contacts) {
            for (const Overlap& overlap : contacts_[contact].overlaps) {
                if (overlap.pieces[side] == number) involvements.push_back({contacts_[contact], overlap, side});
            }
        }
        const std::vector<AirPoint> blame = air_points_of(cover, involvements);
        const bool bulges = piece.bulge() > sampled_gap_share * cover.aim || budget_.is_asked_for;
        const bool misses_gap = cover.must_meet_aim && piece.bulge() > sampled_gap_share * cover.aim;
        double blamed = 0;
        for (const AirPoint& air : blame) blamed += air.weight;
        cut.is_required = misses_gap || std::ranges::any_of(involvements, [](const Involvement& each) {
                              return each.contact.is_at_start;
                          });
        cut.gain = 0;
        if ((!bulges && blamed < worthwhile_gain / 2) || !has_room(index, cut.is_required)) return;

        if (!std::exchange(cut.is_tried, true)) {
            std::vector<AirPoint> air = piece.air_beyond(cover.aim);
            for (AirPoint& each : air) each.weight *= misses_gap ? 1 : bulge_pull;
            for (const AirPoint& each : blame)
                air.push_back({each.point, contact_pull * each.weight / std::max(blamed, full_pull_weight)});
            cut.halves = piece.halves(air);
        }
        if (cut.halves.empty()) return;
        const double saved = (piece.volume() - cut.halves[0].volume() - cut.halves[1].volume()) / states_[index].volume;
        cut.gain = (contacts_ended_by(cut.halves, involvements) + dividing_credit * blamed) /
                   static_cast<double>(cover.links.size());
        if (bulges) cut.gain += volume_gain * cover.importance * saved;
        if (misses_gap) cut.gain += required_gain * piece.bulge() / cover.aim;
    }

    /// Returns the points of a piece's false contacts, weighted by its share of the blame: how far it bulges there.
    [[nodiscard]] std::vector<AirPoint> air_points_of(const LinkCover& cover,
                                                      std::span<const Involvement> involvements) const {
        std::vector<AirPoint> air;
        for (const Involvement& each : involvements) {
            const std::array points{each.overlap.point, each.contact.relative.inverse()(each.overlap.point)};
            const LinkCover& other = covers_[each.contact.covers[1 - each.side]];
            const double own = distance_in_air(cover.visual->world(), points[each.side]);
            const double theirs = other.visual ? distance_in_air(other.visual->world(), points[1 - each.side]) : 0;
            if (own > 0) air.push_back({points[each.side], each.weight() * own / (own + theirs)});
        }
        return air;
    }

    [[nodiscard]] double contacts_ended_by(std::span<const LinkPiece> halves,
                                           std::span<const Involvement> involvements) const {
        double ended = 0;
        for (const Involvement& each : involvements) {
            const LinkPiece& other =
                covers_[each.contact.covers[1 - each.side]].pieces[each.overlap.pieces[1 - each.side]];
            double depth = 0;
            for (const LinkPiece& half : halves) {
                const std::optional<Overlap> left = each.side == 0 ? overlap_of(half, other, each.contact.relative)
                                                                   : overlap_of(other, half, each.contact.relative);
                depth = std::max(depth, left.value_or(Overlap{}).depth);
            }
            ended +=
                each.weight() * (depth == 0 ? 1 : shallowing_credit * std::max(0.0, 1 - depth / each.overlap.depth));
        }
        return ended;
    }

    /// Makes the best cut of each cover that gains nearly as much as the best of all. Returns whether there was one.
    bool make_best_cuts() {
        std::vector<std::tuple<double, std::size_t, std::size_t>> ranked;
        for (std::size_t cover = 0; cover < covers_.size(); ++cover) {
            for (std::size_t piece = 0; piece < states_[cover].cuts.size(); ++piece) {
                const Cut& cut = states_[cover].cuts[piece];
                if (cut.gain > (budget_.is_asked_for ? 0 : worthwhile_gain) && has_room(cover, cut.is_required))
                    ranked.emplace_back(cut.gain, cover, piece);
            }
        }
        std::ranges::sort(ranked, std::greater());
        std::vector<bool> is_settled(covers_.size());
        for (const auto& [gain, cover, piece] : ranked) {
            if (gain < std::get<0>(ranked[0]) / 2) break;
            if (is_settled[cover] || !has_room(cover, states_[cover].cuts[piece].is_required)) continue;
            // The same contacts must not earn a cut on both of their sides at once.
            is_settled[cover] = true;
            for (const auto& [contact, side] : states_[cover].contacts) {
                const auto is_cut = [&, at = side, number = piece](const Overlap& overlap) {
                    return overlap.pieces[at] == number;
                };
                if (!contacts_[contact].is_at_start && std::ranges::none_of(contacts_[contact].overlaps, is_cut))
                    continue;
                contacts_[contact].is_stale = true;
                if (contacts_[contact].weight >= gain / 100) is_settled[contacts_[contact].covers[1 - side]] = true;
            }
            make_cut(cover, piece);
        }
        return !ranked.empty();
    }

    void make_cut(std::size_t cover, std::size_t piece) {
        State& state = states_[cover];
        Cut cut = std::exchange(state.cuts[piece], {});
        covers_[cover].pieces[piece] = std::move(cut.halves[0]);
        covers_[cover].pieces.push_back(std::move(cut.halves[1]));
        state.cuts.emplace_back();
        state.is_stale = true;
        spent_ += static_cast<int>(covers_[cover].links.size());
    }

    std::span<LinkCover> covers_;
    PartBudget budget_;
    std::vector<State> states_;
    std::vector<Contact> contacts_;
    int spent_ = 0;
};

}  // namespace

std::vector<Shape> LinkCover::parts() const {
    std::vector<Shape> all;
    for (const LinkPiece& piece : pieces) all.push_back(piece.part());
    return all;
}

void spend_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget,
                 Progress* progress) {
    PartSpender(covers, contacts, budget).run(progress);
}

}  // namespace hitlab
