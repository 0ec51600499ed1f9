#pragma once

#include "core/robot/false_contacts.hpp"
#include "core/robot/link_piece.hpp"

// Spends a robot's parts where they help most. Every link starts as one piece. The best cut of each piece is tried on a
// sample of false contacts, and the cuts that end the most of those are made first. Empty volume counts a little too,
// for the contacts with other things.

namespace hitlab {

/// The parts that one or several twin links share, in the frame of their original.
struct LinkCover {
    /// Each link, and the isometry into its frame.
    std::vector<std::pair<int, Affine>> links;
    /// The visuals, and the style of the pieces. They are null if no piece can be cut.
    std::shared_ptr<const DistanceTarget> visual;
    std::shared_ptr<const PartStyle> style;
    std::vector<LinkPiece> pieces;

    int max_parts = 1;
    /// A piece that bulges by less is cut only to end false contacts.
    double aim = 0;
    /// Whether `aim` must be met, whatever that takes of a budget that was not asked for.
    bool must_meet_aim = false;
    /// What it gains to take a unit of empty volume from each of its links, in shares of all poses.
    double worth_of_volume = 0;

    [[nodiscard]] std::vector<Shape> parts() const;
};

/// A part that ends false contacts in a smaller share of the free poses is not worth its cost in a planner.
inline constexpr double worthwhile_gain = 4e-4;

/// Parts are held to this share of a gap, which leaves room for the error of measuring it.
inline constexpr double kept_gap_share = 0.985;

/// A false contact between two covers.
struct CoverContact {
    std::array<std::size_t, 2> covers{};
    /// From the second cover's frame into the first's.
    Affine relative;
    double weight = 0;
    bool is_at_start = false;

    /// Returns whether a part on one side of it touches a part on the other.
    [[nodiscard]] bool touches(int side, const Touchable& part, const Touchable& other) const;
};

/// Every link of `contacts` must be in one cover.
std::vector<CoverContact> cover_contacts(std::span<const LinkCover> covers, std::span<const FalseContact> contacts);

struct PartBudget {
    int parts = 0;
    /// Whether the user gave it. It is then used up, and never exceeded. Otherwise only parts that are worth it are
    /// added, and more if a gap or a starting pose needs them.
    bool is_asked_for = false;
    /// A part that gains less is not worth it.
    double min_gain = worthwhile_gain;

    /// Returns how much of it a further piece of a cover takes. What a gap needs is not taken from the other links.
    [[nodiscard]] int cost_of_a_piece(const LinkCover& cover) const {
        return cover.must_meet_aim && !is_asked_for ? 0 : static_cast<int>(cover.links.size());
    }
    [[nodiscard]] int spent_on(std::span<const LinkCover> covers) const;
};

/// Cuts the covers' pieces. The result is the same with any number of threads, unless it is cancelled.
void spend_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget,
                 Progress* progress);

}  // namespace hitlab
