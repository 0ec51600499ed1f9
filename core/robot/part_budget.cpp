#include "core/robot/part_budget.hpp"

#include "core/base/parallel.hpp"
#include "core/robot/blame.hpp"

namespace hitlab {
namespace {

// Gains are in shares of all poses.

/// What a piece gains at least by a cut, if it bulges beyond a gap that must be met.
constexpr double required_gain = 0.1;
/// A contact often takes several cuts to end. So a cut earns this share of it by just dividing the piece that is to
/// blame.
constexpr double dividing_credit = 0.08;
/// The weight of a piece's bulge in the search for its cut, beside its volume.
constexpr double bulge_pull = 0.15;
/// A hull is made anew for false contacts of this weight, and is taken if that ends this share of them.
constexpr double turning_weight = 0.002, turning_gain = 0.15;
/// A piece that is to blame for this weight of contacts has several cuts tried on them.
constexpr double busy_weight = 0.008;

class PartSpender {
public:
    PartSpender(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget)
        : covers_(covers),
          budget_(budget),
          blame_(covers, contacts),
          states_(covers.size()),
          spent_(budget.spent_on(covers)) {
        for (std::size_t i = 0; i < covers.size(); ++i) {
            states_[i].cuts.resize(covers[i].pieces.size());
        }
    }

    void run(Progress* progress) {
        update_contacts();
        turn_faces();
        do {
            if (progress && progress->cancelled()) return;
            update_contacts();
            judge_cuts();
        } while (make_best_cuts());
        turn_faces();
    }

private:
    struct Cut {
        bool is_tried = false;
        /// Empty if it is not tried, or the piece is too small.
        std::vector<LinkPiece> halves;
        double gain = 0;
        /// Whether it works toward a gap that must be met, or toward freeing a starting pose.
        bool is_required = false;
    };
    struct State {
        /// One for each piece.
        std::vector<Cut> cuts;
        bool is_stale = true;
    };

    void update_contacts() {
        for (const std::size_t cover : blame_.update()) states_[cover].is_stale = true;
    }

    /// A hull's corners stand out a little. Without any new part, it can have faces where its false contacts are.
    void turn_faces() {
        std::vector<std::vector<std::optional<LinkPiece>>> turned(covers_.size());
        parallel_each(covers_.size(), [&](std::size_t cover) {
            turned[cover].resize(covers_[cover].pieces.size());
            parallel_each(turned[cover].size(), [&](std::size_t number) {
                const LinkPiece& piece = covers_[cover].pieces[number];
                const std::vector<Involvement> involvements = blame_.involvements_of(cover, number);
                double weight = 0;
                for (const Involvement& each : involvements) weight += each.weight();
                if (!piece.can_be_cut() || covers_[cover].must_meet_aim || weight < turning_weight) return;
                LinkPiece next = piece.facing(normals_of(involvements));
                if (blame_.contacts_ended_by({&next, 1}, involvements) > turning_gain * weight)
                    turned[cover][number] = std::move(next);
            });
        });
        for (std::size_t cover = 0; cover < covers_.size(); ++cover) {
            for (std::size_t number = 0; number < turned[cover].size(); ++number) {
                std::optional<LinkPiece>& next = turned[cover][number];
                if (!next) continue;
                covers_[cover].pieces[number] = *std::move(next);
                blame_.mark_stale(cover);
            }
        }
    }

    [[nodiscard]] bool has_room(std::size_t cover, bool is_required) const {
        const bool fits = spent_ + budget_.cost_of_a_piece(covers_[cover]) <= budget_.parts;
        return std::ssize(covers_[cover].pieces) < covers_[cover].max_parts &&
               (fits || (is_required && !budget_.is_asked_for));
    }

    void judge_cuts() {
        parallel_each(covers_.size(), [&](std::size_t cover) {
            if (!std::exchange(states_[cover].is_stale, false) || !has_room(cover, true)) return;
            parallel_each(covers_[cover].pieces.size(), [&](std::size_t piece) { judge_cut(cover, piece); });
        });
    }

    void judge_cut(std::size_t index, std::size_t number) {
        const LinkCover& cover = covers_[index];
        LinkPiece& piece = covers_[index].pieces[number];
        Cut& cut = states_[index].cuts[number];
        if (!piece.can_be_cut()) return;
        // Once the samples say that a gap is met, an exact measurement has the last word.
        if (cover.must_meet_aim && piece.bulge() <= kept_gap_share * cover.aim) piece.measure_bulge();
        const std::vector<Involvement> involvements = blame_.involvements_of(index, number);
        const std::vector<AirPoint> blame = blame_.air_points_of(cover, involvements);
        const bool bulges = piece.bulge() > kept_gap_share * cover.aim || budget_.is_asked_for;
        const bool misses_gap = cover.must_meet_aim && piece.bulge() > kept_gap_share * cover.aim;
        const double blamed = total_weight(blame);
        cut.is_required = misses_gap || std::ranges::any_of(involvements, [](const Involvement& each) {
                              return each.contact.is_at_start;
                          });
        cut.gain = 0;
        if ((!bulges && blamed < budget_.min_gain / 2) || !has_room(index, cut.is_required)) return;

        if (!std::exchange(cut.is_tried, true)) {
            std::vector<AirPoint> air = piece.air_beyond(cover.aim);
            for (AirPoint& each : air) each.weight *= misses_gap ? 1 : bulge_pull;
            std::ranges::copy(blame_.pull_on_a_cut(cover, piece, involvements, blame), std::back_inserter(air));
            auto ways = piece.halves(air, normals_of(involvements), blamed > busy_weight ? busy_ways : 1);
            const auto gain_of = [&](const std::vector<LinkPiece>& halves) {
                return blame_.contacts_ended_by(halves, involvements);
            };
            if (!ways.empty()) cut.halves = std::move(*std::ranges::max_element(ways, {}, gain_of));
        }
        if (cut.halves.empty()) return;
        const double saved = (piece.volume() - cut.halves[0].volume() - cut.halves[1].volume());
        cut.gain = (blame_.contacts_ended_by(cut.halves, involvements) + dividing_credit * blamed) /
                   static_cast<double>(cover.links.size());
        if (bulges) cut.gain += cover.worth_of_volume * saved;
        if (misses_gap) cut.gain += required_gain * piece.bulge() / cover.aim;
    }

    /// Makes the best cut of each cover that gains nearly as much as the best of all. Returns whether there was one.
    bool make_best_cuts() {
        std::vector<std::tuple<double, std::size_t, std::size_t>> ranked;
        for (std::size_t cover = 0; cover < covers_.size(); ++cover) {
            for (std::size_t piece = 0; piece < states_[cover].cuts.size(); ++piece) {
                const Cut& cut = states_[cover].cuts[piece];
                if (cut.gain > (budget_.is_asked_for ? 0 : budget_.min_gain) && has_room(cover, cut.is_required))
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
            for (const auto& [contact, side] : blame_.contacts_of(cover)) {
                const auto is_cut = [&, at = side, number = piece](const Overlap& overlap) {
                    return overlap.pieces[at] == number;
                };
                if (!contact->is_at_start && std::ranges::none_of(contact->overlaps, is_cut)) continue;
                contact->is_stale = true;
                if (contact->weight >= gain / 100) is_settled[contact->covers[1 - side]] = true;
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
        spent_ += budget_.cost_of_a_piece(covers_[cover]);
    }

    std::span<LinkCover> covers_;
    PartBudget budget_;
    Blame blame_;
    std::vector<State> states_;
    int spent_;
};

}  // namespace

std::vector<Shape> LinkCover::parts() const {
    std::vector<Shape> all;
    for (const LinkPiece& piece : pieces) all.push_back(piece.part());
    return all;
}

int PartBudget::spent_on(std::span<const LinkCover> covers) const {
    int spent = 0;
    for (const LinkCover& cover : covers)
        spent +=
            static_cast<int>(cover.links.size()) + cost_of_a_piece(cover) * (static_cast<int>(cover.pieces.size()) - 1);
    return spent;
}

bool CoverContact::touches(int side, const Touchable& part, const Touchable& other) const {
    const Affine unmoved;
    const Affine &own = side == 0 ? unmoved : relative, &theirs = side == 0 ? relative : unmoved;
    if (part.has_mesh() || other.has_mesh()) return are_within({part, own}, {other, theirs}, 0);
    return is_within(convex_of(part.collider().parts()[0], own), convex_of(other.collider().parts()[0], theirs), 0);
}

std::vector<CoverContact> cover_contacts(std::span<const LinkCover> covers, std::span<const FalseContact> contacts) {
    std::map<int, std::pair<std::size_t, Affine>> of_link;
    for (std::size_t i = 0; i < covers.size(); ++i) {
        for (const auto& [link, place] : covers[i].links) of_link[link] = {i, place};
    }
    std::vector<CoverContact> all;
    for (const FalseContact& contact : contacts) {
        const auto& [first, into_first] = of_link.at(contact.links.first);
        const auto& [second, into_second] = of_link.at(contact.links.second);
        all.push_back({{first, second},
                       into_first.inverse() * contact.relative * into_second,
                       contact.weight,
                       contact.is_at_start()});
    }
    return all;
}

void spend_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget,
                 Progress* progress) {
    PartSpender(covers, contacts, budget).run(progress);
}

}  // namespace hitlab
