#include "core/robot/part_budget.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/common/inside.hpp"

namespace hitlab {
namespace {

// Gains are in shares of all poses.

/// What a piece gains at least by a cut, if it bulges beyond a gap that must be met.
constexpr double required_gain = 0.1;
/// A contact often takes several cuts to end. So a cut earns this share of it by making it shallow, and this share by
/// just dividing the piece that is to blame.
constexpr double shallowing_credit = 0.3, dividing_credit = 0.08;
/// The weight of a piece's false contacts in the search for its cut, beside its volume. The first is for those that
/// have this much weight or more.
constexpr double contact_pull = 2, full_pull_weight = 0.004, bulge_pull = 0.15;
/// A hull is made anew for false contacts of this weight, and is taken if that ends this share of them.
constexpr double turning_weight = 0.002, turning_gain = 0.15;
/// A piece that is to blame for this weight of contacts has several cuts tried on them.
constexpr double busy_weight = 0.008;
constexpr std::size_t busy_ways = 4;
/// A piece is judged on no more overlaps than about this.
constexpr std::size_t max_involvements = 160;
/// The cosine of 3 degrees.
constexpr double same_direction = 0.9986;

/// Where two parts overlap, in the frame of the first.
struct Overlap {
    std::array<std::size_t, 2> pieces{};
    double depth = 0;
    Vec3 point{0};
    /// The way out for the second part. It is zero for a mesh.
    Vec3 normal{0};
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
    return Overlap{
        {}, std::max(-impact.distance, 1e-12), impact.point + impact.normal * (impact.distance / 2), impact.normal};
}

class PartSpender {
public:
    PartSpender(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget)
        : covers_(covers), budget_(budget), states_(covers.size()), spent_(budget.spent_on(covers)) {
        for (std::size_t i = 0; i < covers.size(); ++i) {
            states_[i].cuts.resize(covers[i].pieces.size());
        }
        for (const CoverContact& contact : cover_contacts(covers, contacts)) {
            for (const int side : {0, 1}) states_[contact.covers[side]].contacts.emplace_back(contacts_.size(), side);
            contacts_.push_back({contact});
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
    struct Contact : CoverContact {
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
        bool is_stale = true;
    };
    /// An overlap of the piece that is being judged.
    struct Involvement {
        const Contact& contact;
        const Overlap& overlap;
        int side;
        double stands_for = 1;

        [[nodiscard]] double weight() const {
            return stands_for * contact.weight / static_cast<double>(contact.overlaps.size());
        }
    };

    void find_overlaps(Contact& contact) const {
        if (!contact.is_stale) return;
        const std::vector<LinkPiece>&first = covers_[contact.covers[0]].pieces,
              &second = covers_[contact.covers[1]].pieces;
        contact.overlaps.clear();
        for (std::size_t a = 0; a < first.size(); ++a) {
            for (std::size_t b = 0; b < second.size(); ++b) {
                if (const std::optional<Overlap> overlap = overlap_of(first[a], second[b], contact.relative))
                    contact.overlaps.push_back({{a, b}, overlap->depth, overlap->point, overlap->normal});
            }
        }
    }

    void update_contacts() {
        parallel_for(contacts_.size(), 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) find_overlaps(contacts_[i]);
        });
        for (Contact& contact : contacts_) {
            if (!std::exchange(contact.is_stale, false)) continue;
            for (const std::size_t cover : contact.covers) states_[cover].is_stale = true;
        }
    }

    [[nodiscard]] std::vector<Involvement> involvements_of(std::size_t cover, std::size_t piece) const {
        std::vector<Involvement> all;
        for (const auto& [contact, side] : states_[cover].contacts) {
            for (const Overlap& overlap : contacts_[contact].overlaps) {
                if (overlap.pieces[side] == piece) all.push_back({contacts_[contact], overlap, side});
            }
        }
        // An even sample of them tells as much.
        const std::size_t stride = all.size() / max_involvements + 1;
        std::vector<Involvement> some;
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (all[i].contact.is_at_start) some.push_back(all[i]);
            if (!all[i].contact.is_at_start && i % stride == 0)
                some.emplace_back(all[i]).stands_for = static_cast<double>(stride);
        }
        return some;
    }

    /// Returns the directions in which a piece's false contacts lie, the weightiest first.
    static std::vector<Vec3> normals_of(std::span<const Involvement> involvements) {
        std::vector<std::pair<double, Vec3>> groups;
        for (const Involvement& each : involvements) {
            const Vec3 normal =
                each.side == 0 ? each.overlap.normal : -(each.overlap.normal * each.contact.relative.linear);
            const auto same = std::ranges::find_if(
                groups, [&](const auto& group) { return dot(group.second, normal) > same_direction; });
            if (length(normal) > 0)
                (same == groups.end() ? groups.emplace_back(0, normalize(normal)) : *same).first += each.weight();
        }
        std::ranges::stable_sort(groups, std::greater(), &std::pair<double, Vec3>::first);
        std::vector<Vec3> normals;
        for (const auto& [weight, normal] : groups) normals.push_back(normal);
        return normals;
    }

    /// A hull's corners stand out a little. Without any new part, it can have faces where its false contacts are.
    void turn_faces() {
        std::vector<std::vector<std::optional<LinkPiece>>> turned(covers_.size());
        parallel_each(covers_.size(), [&](std::size_t cover) {
            turned[cover].resize(covers_[cover].pieces.size());
            parallel_each(turned[cover].size(), [&](std::size_t number) {
                const LinkPiece& piece = covers_[cover].pieces[number];
                const std::vector<Involvement> involvements = involvements_of(cover, number);
                double weight = 0;
                for (const Involvement& each : involvements) weight += each.weight();
                if (!piece.can_be_cut() || covers_[cover].must_meet_aim || weight < turning_weight) return;
                LinkPiece next = piece.facing(normals_of(involvements));
                if (contacts_ended_by({&next, 1}, involvements) > turning_gain * weight)
                    turned[cover][number] = std::move(next);
            });
        });
        for (std::size_t cover = 0; cover < covers_.size(); ++cover) {
            for (std::size_t number = 0; number < turned[cover].size(); ++number) {
                std::optional<LinkPiece>& next = turned[cover][number];
                if (!next) continue;
                covers_[cover].pieces[number] = *std::move(next);
                for (const auto& [contact, side] : states_[cover].contacts) contacts_[contact].is_stale = true;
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
        const std::vector<Involvement> involvements = involvements_of(index, number);
        const std::vector<AirPoint> blame = air_points_of(cover, involvements);
        const bool bulges = piece.bulge() > kept_gap_share * cover.aim || budget_.is_asked_for;
        const bool misses_gap = cover.must_meet_aim && piece.bulge() > kept_gap_share * cover.aim;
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
            for (const AirPoint& each : spread_out(cover, piece, involvements, blame))
                air.push_back({each.point, contact_pull * each.weight / std::max(blamed, full_pull_weight)});
            auto ways = piece.halves(air, normals_of(involvements), blamed > busy_weight ? busy_ways : 1);
            const auto gain_of = [&](const std::vector<LinkPiece>& halves) {
                return contacts_ended_by(halves, involvements);
            };
            if (!ways.empty()) cut.halves = std::move(*std::ranges::max_element(ways, {}, gain_of));
        }
        if (cut.halves.empty()) return;
        const double saved = (piece.volume() - cut.halves[0].volume() - cut.halves[1].volume());
        cut.gain = (contacts_ended_by(cut.halves, involvements) + dividing_credit * blamed) /
                   static_cast<double>(cover.links.size());
        if (bulges) cut.gain += cover.worth_of_volume * saved;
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
            air.push_back({points[each.side], own > 0 ? each.weight() * own / (own + theirs) : 0});
        }
        return air;
    }

    /// A contact ends only once the other part is wholly outside. So the weight of each, in `blame`, is shared with
    /// those of that part's corners that are in the piece's part, and not in the link.
    [[nodiscard]] std::vector<AirPoint> spread_out(const LinkCover& cover, const LinkPiece& piece,
                                                   std::span<const Involvement> involvements,
                                                   std::span<const AirPoint> blame) const {
        std::vector<AirPoint> air;
        for (std::size_t i = 0; i < involvements.size(); ++i) {
            const Involvement& each = involvements[i];
            if (blame[i].weight == 0) continue;
            const Affine into_own = each.side == 0 ? each.contact.relative : each.contact.relative.inverse();
            const Vec3 inward =
                each.side == 0 ? -each.overlap.normal : each.overlap.normal * each.contact.relative.linear;
            std::vector<Vec3> points{blame[i].point};
            for (int turn = 0; turn < 5 && length(inward) > 0; ++turn) {
                const Vec3 aside = turn == 4 ? Vec3(0) : Vec3(std::cos(turn * pi / 2), std::sin(turn * pi / 2), 0);
                const Vec3 direction = normalize(basis_around(normalize(inward)) * (0.6 * aside + Vec3(0, 0, 1)));
                const Vec3 corner = into_own(support(other_piece(each).part(), direction * into_own.linear));
                if (closest_point(piece.touchable().world(), corner, 0) && !is_enclosed(cover.visual->world(), corner))
                    points.push_back(corner);
            }
            for (const Vec3& point : points)
                air.push_back({point, blame[i].weight / static_cast<double>(points.size())});
        }
        return air;
    }

    [[nodiscard]] const LinkPiece& other_piece(const Involvement& each) const {
        return covers_[each.contact.covers[1 - each.side]].pieces[each.overlap.pieces[1 - each.side]];
    }

    [[nodiscard]] double contacts_ended_by(std::span<const LinkPiece> halves,
                                           std::span<const Involvement> involvements) const {
        double ended = 0;
        for (const Involvement& each : involvements) {
            const LinkPiece& other = other_piece(each);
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
        spent_ += budget_.cost_of_a_piece(covers_[cover]);
    }

    std::span<LinkCover> covers_;
    PartBudget budget_;
    std::vector<State> states_;
    std::vector<Contact> contacts_;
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
