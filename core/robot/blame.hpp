#pragma once

#include "core/robot/part_budget.hpp"

// Tracks which pieces of the links are to blame for the false contacts, while those pieces change.

namespace hitlab {

/// A piece that is to blame for many contacts has this many cuts tried on them.
inline constexpr std::size_t busy_ways = 4;

/// Where two parts overlap, in the frame of the first.
struct Overlap {
    std::array<std::size_t, 2> pieces{};
    double depth = 0;
    Vec3 point{0};
    /// The way out for the second part. It is zero for a mesh.
    Vec3 normal{0};
};

struct BlamedContact : CoverContact {
    std::vector<Overlap> overlaps;
    bool is_stale = true;

    /// Adds the overlaps of the piece with this number on one side with the pieces on the other.
    void add_overlaps(int side, std::size_t number, const LinkPiece& piece, std::span<const LinkPiece> others);
};

/// An overlap of the piece that is being judged, which is on `side` of the contact.
struct Involvement {
    const BlamedContact& contact;
    const Overlap& overlap;
    int side;
    double stands_for = 1;

    [[nodiscard]] double weight() const {
        return stands_for * contact.weight / static_cast<double>(contact.overlaps.size());
    }
};

/// Returns few enough of them to judge a piece on, which stand for all.
std::vector<Involvement> even_sample_of(std::span<const Involvement> all);

/// Returns the directions in which a piece's false contacts lie, the weightiest first.
std::vector<Vec3> normals_of(std::span<const Involvement> involvements);

double total_weight(std::span<const AirPoint> air);

class Blame {
public:
    /// Every contact starts out stale.
    Blame(std::span<const LinkCover> covers, std::span<const FalseContact> contacts);

    [[nodiscard]] std::span<const BlamedContact> contacts() const { return contacts_; }
    /// Returns each contact of a cover, and the side of it that the cover is on.
    [[nodiscard]] std::span<const std::pair<BlamedContact*, int>> contacts_of(std::size_t cover) const {
        return of_cover_[cover];
    }
    void mark_stale(std::size_t cover);
    /// Finds the overlaps of the stale contacts, and returns the covers that those belong to.
    std::set<std::size_t> update();

    /// Returns an even sample of a piece's overlaps.
    [[nodiscard]] std::vector<Involvement> involvements_of(std::size_t cover, std::size_t piece) const;
    [[nodiscard]] const LinkPiece& other_piece(const Involvement& each) const {
        return covers_[each.contact.covers[1 - each.side]].pieces[each.overlap.pieces[1 - each.side]];
    }
    /// Returns the points of a piece's false contacts, weighted by its share of the blame: how far it bulges there.
    [[nodiscard]] std::vector<AirPoint> air_points_of(const LinkCover& cover,
                                                      std::span<const Involvement> involvements) const;
    /// Returns the air that a piece's halves should leave out. `blame` is from air_points_of().
    [[nodiscard]] std::vector<AirPoint> pull_on_a_cut(const LinkCover& cover, const LinkPiece& piece,
                                                      std::span<const Involvement> involvements,
                                                      std::span<const AirPoint> blame) const;
    /// Returns the weight of the contacts that end if `halves` replace a piece, and some of those that get shallower.
    [[nodiscard]] double contacts_ended_by(std::span<const LinkPiece> halves,
                                           std::span<const Involvement> involvements) const;

private:
    std::span<const LinkCover> covers_;
    std::vector<BlamedContact> contacts_;
    std::vector<std::vector<std::pair<BlamedContact*, int>>> of_cover_;
};

}  // namespace hitlab
