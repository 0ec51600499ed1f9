#include "core/robot/blame.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/common/inside.hpp"

namespace hitlab {
namespace {

/// A contact often takes several cuts to end. So a cut earns up to this share of it by making it shallow.
constexpr double shallowing_credit = 0.3;
/// The weight of a piece's false contacts in the search for its cut, beside its volume. It is less for those that have
/// under `full_pull_weight`.
constexpr double contact_pull = 2, full_pull_weight = 0.004;
/// A piece is judged on no more overlaps than about this.
constexpr std::size_t max_involvements = 160;
/// The cosine of 3 degrees.
constexpr double same_direction = 0.9986;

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

}  // namespace

void BlamedContact::add_overlaps(int side, std::size_t number, const LinkPiece& piece,
                                 std::span<const LinkPiece> others) {
    for (std::size_t other = 0; other < others.size(); ++other) {
        std::optional<Overlap> overlap =
            side == 0 ? overlap_of(piece, others[other], relative) : overlap_of(others[other], piece, relative);
        if (!overlap) continue;
        overlap->pieces = side == 0 ? std::array{number, other} : std::array{other, number};
        overlaps.push_back(*overlap);
    }
}

std::vector<Involvement> even_sample_of(std::span<const Involvement> all) {
    const std::size_t stride = all.size() / max_involvements + 1;
    std::vector<Involvement> some;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].contact.is_at_start) some.push_back(all[i]);
        if (!all[i].contact.is_at_start && i % stride == 0)
            some.emplace_back(all[i]).stands_for = static_cast<double>(stride);
    }
    return some;
}

std::vector<Vec3> normals_of(std::span<const Involvement> involvements) {
    std::vector<std::pair<double, Vec3>> groups;
    for (const Involvement& each : involvements) {
        const Vec3 normal =
            each.side == 0 ? each.overlap.normal : -(each.overlap.normal * each.contact.relative.linear);
        const auto same =
            std::ranges::find_if(groups, [&](const auto& group) { return dot(group.second, normal) > same_direction; });
        if (length(normal) > 0)
            (same == groups.end() ? groups.emplace_back(0, normalize(normal)) : *same).first += each.weight();
    }
    std::ranges::stable_sort(groups, std::greater(), &std::pair<double, Vec3>::first);
    std::vector<Vec3> normals;
    for (const auto& [weight, normal] : groups) normals.push_back(normal);
    return normals;
}

double total_weight(std::span<const AirPoint> air) {
    double total = 0;
    for (const AirPoint& each : air) total += each.weight;
    return total;
}

Blame::Blame(std::span<const LinkCover> covers, std::span<const FalseContact> contacts)
    : covers_(covers), of_cover_(covers.size()) {
    for (const CoverContact& contact : cover_contacts(covers, contacts)) contacts_.push_back({contact});
    for (BlamedContact& contact : contacts_) {
        for (const int side : {0, 1}) of_cover_[contact.covers[side]].emplace_back(&contact, side);
    }
}

void Blame::mark_stale(std::size_t cover) {
    for (const auto& [contact, side] : of_cover_[cover]) contact->is_stale = true;
}

std::set<std::size_t> Blame::update() {
    parallel_for(contacts_.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (BlamedContact& contact : std::span(contacts_).subspan(begin, end - begin)) {
            if (!contact.is_stale) continue;
            const std::vector<LinkPiece>& first = covers_[contact.covers[0]].pieces;
            contact.overlaps.clear();
            for (std::size_t i = 0; i < first.size(); ++i)
                contact.add_overlaps(0, i, first[i], covers_[contact.covers[1]].pieces);
        }
    });
    std::set<std::size_t> changed;
    for (BlamedContact& contact : contacts_) {
        if (std::exchange(contact.is_stale, false)) changed.insert(contact.covers.begin(), contact.covers.end());
    }
    return changed;
}

std::vector<Involvement> Blame::involvements_of(std::size_t cover, std::size_t piece) const {
    std::vector<Involvement> all;
    for (const auto& [contact, side] : of_cover_[cover]) {
        for (const Overlap& overlap : contact->overlaps) {
            if (overlap.pieces[side] == piece) all.push_back({*contact, overlap, side});
        }
    }
    return even_sample_of(all);
}

std::vector<AirPoint> Blame::air_points_of(const LinkCover& cover, std::span<const Involvement> involvements) const {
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

// A contact ends only once the other part is wholly outside. So the weight of each is shared with those of that part's
// corners that are in the piece's part, and not in the link.
std::vector<AirPoint> Blame::pull_on_a_cut(const LinkCover& cover, const LinkPiece& piece,
                                           std::span<const Involvement> involvements,
                                           std::span<const AirPoint> blame) const {
    const double pull = contact_pull / std::max(total_weight(blame), full_pull_weight);
    std::vector<AirPoint> air;
    for (std::size_t i = 0; i < involvements.size(); ++i) {
        const Involvement& each = involvements[i];
        if (blame[i].weight == 0) continue;
        const Affine into_own = each.side == 0 ? each.contact.relative : each.contact.relative.inverse();
        const Vec3 inward = each.side == 0 ? -each.overlap.normal : each.overlap.normal * each.contact.relative.linear;
        std::vector<Vec3> points{blame[i].point};
        for (int turn = 0; turn < 5 && length(inward) > 0; ++turn) {
            const Vec3 aside = turn == 4 ? Vec3(0) : Vec3(std::cos(turn * pi / 2), std::sin(turn * pi / 2), 0);
            const Vec3 direction = normalize(basis_around(normalize(inward)) * (0.6 * aside + Vec3(0, 0, 1)));
            const Vec3 corner = into_own(support(other_piece(each).part(), direction * into_own.linear));
            if (closest_point(piece.touchable().world(), corner, 0) && !is_enclosed(cover.visual->world(), corner))
                points.push_back(corner);
        }
        for (const Vec3& point : points)
            air.push_back({point, pull * blame[i].weight / static_cast<double>(points.size())});
    }
    return air;
}

double Blame::contacts_ended_by(std::span<const LinkPiece> halves, std::span<const Involvement> involvements) const {
    double ended = 0;
    for (const Involvement& each : involvements) {
        const LinkPiece& other = other_piece(each);
        double depth = 0;
        for (const LinkPiece& half : halves) {
            const std::optional<Overlap> left = each.side == 0 ? overlap_of(half, other, each.contact.relative)
                                                               : overlap_of(other, half, each.contact.relative);
            depth = std::max(depth, left.value_or(Overlap{}).depth);
        }
        ended += each.weight() * (depth == 0 ? 1 : shallowing_credit * std::max(0.0, 1 - depth / each.overlap.depth));
    }
    return ended;
}

}  // namespace hitlab
