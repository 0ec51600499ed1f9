#include "core/robot/part_merging.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/contact/piece.hpp"

namespace hitlab {
namespace {

/// Each piece is tried with so many of those that add the least volume to it.
constexpr std::size_t merge_partners = 3;
constexpr std::size_t estimate_corners = 48;
/// What it costs to block a starting pose or to miss a gap, in shares of all poses.
constexpr double forbidden_loss = 0.5;

std::vector<Vec3> corners_of(const LinkPiece& a, const LinkPiece& b) {
    std::vector<Vec3> corners = surface_mesh(a.part(), 16).vertices;
    std::ranges::copy(surface_mesh(b.part(), 16).vertices, std::back_inserter(corners));
    return corners;
}

class PartMerger {
public:
    PartMerger(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget)
        : covers_(covers),
          budget_(budget),
          contacts_(cover_contacts(covers, contacts)),
          states_(covers.size()),
          spent_(budget.spent_on(covers)) {
        for (std::size_t i = 0; i < covers.size(); ++i) {
            for (std::size_t piece = 0; piece < covers[i].pieces.size(); ++piece) states_[i].ids.push_back(next_id_++);
        }
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            for (const int side : {0, 1}) states_[contacts_[i].covers[side]].contacts.emplace_back(i, side);
        }
        is_touching_.resize(contacts_.size());
        parallel_each(contacts_.size(), [&](std::size_t i) { update_contact(i); });
    }

    void run(Progress* progress) {
        parallel_each(covers_.size(), [&](std::size_t cover) { propose(cover); });
        while (!progress || !progress->cancelled()) {
            std::optional<std::size_t> best;
            for (std::size_t i = 0; i < covers_.size(); ++i) {
                if (!states_[i].merges.empty() && states_[i].merges.front().loss < limit_for(covers_[i]) &&
                    (!best || states_[i].merges.front().loss < states_[*best].merges.front().loss))
                    best = i;
            }
            if (!best) return;
            advance(*best);
        }
    }

private:
    struct Merge {
        std::array<int, 2> ids;
        /// For each part that it saves. It is an estimate until `piece` is set.
        double loss = 0;
        std::optional<LinkPiece> piece;
        /// The number of its cover's merges that had been made when the loss was found.
        int age = 0;
    };
    struct State {
        /// Each piece has an id that no other one ever has.
        std::vector<int> ids;
        std::vector<std::pair<std::size_t, int>> contacts;
        /// The cheapest is first.
        std::vector<Merge> merges;
        /// Pieces with lower ids have had their merges listed.
        int first_unproposed = 0;
        int merges_made = 0;
    };

    /// Returns the loss below which a merge is made now.
    [[nodiscard]] double limit_for(const LinkCover& cover) const {
        const bool is_over = spent_ > budget_.parts && budget_.cost_of_a_piece(cover) > 0;
        if (budget_.is_asked_for) return is_over ? infinity : -infinity;
        return is_over ? forbidden_loss / 4 : cover.must_meet_aim ? 5 * worthwhile_gain : budget_.min_gain / 2;
    }

    [[nodiscard]] bool touches(const Touchable& part, std::size_t index, int side) const {
        const CoverContact& contact = contacts_[index];
        return std::ranges::any_of(covers_[contact.covers[1 - side]].pieces, [&](const LinkPiece& other) {
            return contact.touches(side, part, other.touchable());
        });
    }

    void update_contact(std::size_t index) {
        const auto is_touching = [&](const LinkPiece& piece) { return touches(piece.touchable(), index, 0); };
        is_touching_[index] =
            static_cast<std::uint8_t>(std::ranges::any_of(covers_[contacts_[index].covers[0]].pieces, is_touching));
    }

    [[nodiscard]] std::size_t index_of(std::size_t cover, int id) const {
        return std::ranges::find(states_[cover].ids, id) - states_[cover].ids.begin();
    }

    [[nodiscard]] double loss_of(std::size_t index, const Merge& merge, const Touchable& part, double volume) const {
        const LinkCover& cover = covers_[index];
        double contacts = 0;
        for (const auto& [contact, side] : states_[index].contacts) {
            if (!is_touching_[contact] && touches(part, contact, side)) contacts += contacts_[contact].weight;
        }
        for (const int id : merge.ids) volume -= cover.pieces[index_of(index, id)].volume();
        return contacts / static_cast<double>(cover.links.size()) + cover.worth_of_volume * volume;
    }

    /// Adds the merges that are not listed yet, judged by the hull of the two parts.
    void propose(std::size_t index) {
        const std::vector<LinkPiece>& pieces = covers_[index].pieces;
        State& state = states_[index];
        std::set<std::pair<std::size_t, std::size_t>> wanted;
        for (std::size_t a = 0; a < pieces.size(); ++a) {
            if (!pieces[a].can_be_cut() || state.ids[a] < state.first_unproposed) continue;
            const double reach = 0.1 * bounds(pieces[a].part()).diagonal();
            std::vector<std::size_t> close, apart;
            for (std::size_t b = 0; b < pieces.size(); ++b) {
                if (b == a || !pieces[b].can_be_cut()) continue;
                (is_within(convex_of(pieces[a].part(), {}), convex_of(pieces[b].part(), {}), reach) ? close : apart)
                    .push_back(b);
            }
            // A piece that lies apart from all others needs a partner too, or a budget could not be kept.
            std::vector<std::pair<double, std::size_t>> by_volume;
            for (const std::size_t b : close.empty() ? apart : close) {
                by_volume.emplace_back(
                    contact::rough_hull(corners_of(pieces[a], pieces[b]), reach / 100, estimate_corners).volume -
                        pieces[b].volume(),
                    b);
            }
            std::ranges::sort(by_volume);
            for (std::size_t i = 0; i < std::min(merge_partners, by_volume.size()); ++i)
                wanted.insert(std::minmax(a, by_volume[i].second));
        }
        state.first_unproposed = next_id_;
        const std::vector pairs(wanted.begin(), wanted.end());
        const std::size_t known = state.merges.size();
        state.merges.resize(known + pairs.size());
        parallel_each(pairs.size(), [&](std::size_t i) {
            const auto [a, b] = pairs[i];
            Merge& merge = state.merges[known + i] = {{state.ids[a], state.ids[b]}, infinity};
            const Result<Hull> hull = Hull::around(corners_of(pieces[a], pieces[b]));
            if (hull) merge.loss = loss_of(index, merge, Touchable(make_collider({*hull})), volume_of(*hull));
        });
        std::ranges::stable_sort(state.merges, {}, &Merge::loss);
    }

    static bool misses_gap(const LinkCover& cover, LinkPiece& merged) {
        if (!cover.must_meet_aim) return false;
        if (merged.bulge() <= kept_gap_share * cover.aim) merged.measure_bulge();
        return merged.bulge() > kept_gap_share * cover.aim;
    }

    /// Makes a cover's cheapest merge if its loss is up to date, and else brings that up to date.
    void advance(std::size_t index) {
        State& state = states_[index];
        std::vector<LinkPiece>& pieces = covers_[index].pieces;
        Merge& merge = state.merges.front();
        const std::array ids = merge.ids;
        if (!merge.piece || merge.age != state.merges_made) {
            if (!merge.piece)
                merge.piece = pieces[index_of(index, ids[0])].merged_with(pieces[index_of(index, ids[1])]);
            merge.loss = loss_of(index, merge, merge.piece->touchable(), merge.piece->volume());
            if (misses_gap(covers_[index], *merge.piece))
                merge.loss += forbidden_loss * merge.piece->bulge() / covers_[index].aim + forbidden_loss;
            merge.age = state.merges_made;
            std::ranges::stable_sort(state.merges, {}, &Merge::loss);
            return;
        }
        pieces[index_of(index, ids[0])] = *std::move(merge.piece);
        state.ids[index_of(index, ids[0])] = next_id_++;
        const auto second = static_cast<std::ptrdiff_t>(index_of(index, ids[1]));
        pieces.erase(pieces.begin() + second);
        state.ids.erase(state.ids.begin() + second);
        std::erase_if(state.merges, [&](const Merge& other) {
            return std::ranges::find_first_of(other.ids, ids) != other.ids.end();
        });
        spent_ -= budget_.cost_of_a_piece(covers_[index]);
        ++state.merges_made;
        const Touchable& merged = pieces[index_of(index, next_id_ - 1)].touchable();
        for (const auto& [contact, side] : state.contacts)
            is_touching_[contact] = static_cast<std::uint8_t>(is_touching_[contact] || touches(merged, contact, side));
        propose(index);
    }

    std::span<LinkCover> covers_;
    PartBudget budget_;
    std::vector<CoverContact> contacts_;
    std::vector<std::uint8_t> is_touching_;
    std::vector<State> states_;
    int spent_, next_id_ = 0;
};

}  // namespace

void merge_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget,
                 Progress* progress) {
    PartMerger(covers, contacts, budget).run(progress);
}

}  // namespace hitlab
