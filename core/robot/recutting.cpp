#include "core/robot/recutting.hpp"

#include "core/base/parallel.hpp"
#include "core/robot/blame.hpp"

namespace hitlab {
namespace {

constexpr int max_recuts = 10;
/// A piece is tried with so many neighbours, if its false contacts have at least this weight.
constexpr std::size_t recut_partners = 2;
constexpr double recut_weight = 0.002;
/// A contact that other pieces keep up anyway counts this much.
constexpr double shared_contact = 0.3;

/// The index of a cover, and that of one of its pieces.
using PieceIndex = std::pair<std::size_t, std::size_t>;

class Recutter {
public:
    Recutter(std::span<LinkCover> covers, std::span<const FalseContact> contacts)
        : covers_(covers), blame_(covers, contacts) {}

    void run(Progress* progress) {
        for (int i = 0; i < max_recuts && !(progress && progress->cancelled()); ++i) {
            blame_.update();
            const std::optional<PieceIndex> worst = most_blamed();
            if (!worst) return;
            if (!recut(worst->first, worst->second)) failed_.insert(*worst);
        }
    }

private:
    struct Recut {
        double gain = 0;
        std::size_t partner = 0;
        std::vector<LinkPiece> halves;
    };

    [[nodiscard]] std::optional<PieceIndex> most_blamed() const {
        std::map<PieceIndex, double> weights;
        for (const BlamedContact& contact : blame_.contacts()) {
            for (const Overlap& overlap : contact.overlaps) {
                for (const int side : {0, 1})
                    weights[{contact.covers[side], overlap.pieces[side]}] +=
                        Involvement{contact, overlap, side}.weight();
            }
        }
        std::erase_if(weights, [&](const auto& each) {
            const LinkCover& cover = covers_[each.first.first];
            return each.second < recut_weight || failed_.contains(each.first) || cover.must_meet_aim ||
                   cover.pieces.size() == 1 || !cover.pieces[each.first.second].can_be_cut();
        });
        if (weights.empty()) return std::nullopt;
        return std::ranges::max_element(weights, {}, [](const auto& each) { return each.second; })->first;
    }

    /// Returns the pieces that touch one, and are nearest to its false contacts.
    [[nodiscard]] std::vector<std::size_t> partners_of(std::size_t index, std::size_t number) const {
        const std::vector<LinkPiece>& pieces = covers_[index].pieces;
        const std::vector<AirPoint> air = blame_.air_points_of(covers_[index], blame_.involvements_of(index, number));
        const double total = total_weight(air);
        if (total == 0) return {};
        Vec3 middle(0);
        for (const AirPoint& each : air) middle += each.point * (each.weight / total);
        std::vector<std::size_t> partners;
        for (std::size_t other = 0; other < pieces.size(); ++other) {
            if (other != number && pieces[other].can_be_cut() &&
                is_within(convex_of(pieces[other].part(), {}), convex_of(pieces[number].part(), {}), 0))
                partners.push_back(other);
        }
        std::ranges::stable_sort(partners, {}, [&](std::size_t other) {
            return closest_point(pieces[other].touchable().world(), middle).value().distance;
        });
        partners.resize(std::min(partners.size(), recut_partners));
        return partners;
    }

    bool recut(std::size_t index, std::size_t number) {
        const std::vector<std::size_t> partners = partners_of(index, number);
        if (partners.empty()) return false;
        std::vector<Recut> recuts(partners.size());
        parallel_each(recuts.size(), [&](std::size_t i) { recuts[i] = best_recut(index, number, partners[i]); });
        Recut& best = *std::ranges::max_element(recuts, {}, &Recut::gain);
        if (best.gain < worthwhile_gain / 2) return false;
        covers_[index].pieces[number] = std::move(best.halves[0]);
        covers_[index].pieces[best.partner] = std::move(best.halves[1]);
        blame_.mark_stale(index);
        return true;
    }

    [[nodiscard]] Recut best_recut(std::size_t index, std::size_t number, std::size_t partner) const {
        const LinkCover& cover = covers_[index];
        const std::vector<LinkPiece> before{cover.pieces[number], cover.pieces[partner]};
        const LinkPiece whole = before[0].merged_with(before[1]);
        // The contacts as they would be with the two as one. They are not moved, so that involvements can refer to
        // them.
        std::vector<BlamedContact> contacts;
        contacts.reserve(blame_.contacts_of(index).size());
        std::vector<Involvement> all;
        for (const auto& [own, side] : blame_.contacts_of(index)) {
            BlamedContact& contact = contacts.emplace_back(*own);
            std::erase_if(contact.overlaps, [&, at = side](const Overlap& overlap) {
                return overlap.pieces[at] == number || overlap.pieces[at] == partner;
            });
            const std::size_t first = contact.overlaps.size();
            contact.add_overlaps(side, number, whole, covers_[contact.covers[1 - side]].pieces);
            for (const Overlap& overlap : std::span(contact.overlaps).subspan(first))
                all.push_back({contact, overlap, side});
        }
        const std::vector<Involvement> some = even_sample_of(all);
        std::vector<AirPoint> air = blame_.pull_on_a_cut(cover, whole, some, blame_.air_points_of(cover, some));
        // Volume has had its say in the first cut.
        for (AirPoint& each : air) each.weight *= 2;
        const double loss = loss_with(cover, before, all);
        Recut best{0, partner};
        for (std::vector<LinkPiece>& halves : whole.halves(air, normals_of(some), busy_ways)) {
            const double gain = loss - loss_with(cover, halves, all);
            if (gain > best.gain) best = {gain, partner, std::move(halves)};
        }
        return best;
    }

    /// The involvements of each contact must be next to each other.
    [[nodiscard]] double loss_with(const LinkCover& cover, std::span<const LinkPiece> halves,
                                   std::span<const Involvement> involvements) const {
        double loss =
            cover.worth_of_volume * static_cast<double>(cover.links.size()) * (halves[0].volume() + halves[1].volume());
        const auto remains = [&](const Involvement& each) {
            return std::ranges::any_of(halves, [&](const LinkPiece& half) {
                return each.contact.touches(each.side, half.touchable(), blame_.other_piece(each).touchable());
            });
        };
        for (auto first = involvements.begin(); first != involvements.end();) {
            const BlamedContact& contact = first->contact;
            const auto last = std::find_if(first, involvements.end(),
                                           [&](const Involvement& each) { return &each.contact != &contact; });
            if (std::any_of(first, last, remains))
                loss += contact.weight * (std::ssize(contact.overlaps) > last - first ? shared_contact : 1);
            first = last;
        }
        return loss;
    }

    std::span<LinkCover> covers_;
    Blame blame_;
    std::set<PieceIndex> failed_;
};

}  // namespace

void recut_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, Progress* progress) {
    Recutter(covers, contacts).run(progress);
}

}  // namespace hitlab
