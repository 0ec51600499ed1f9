#pragma once

#include "core/asset/pose.hpp"

namespace hitlab {

/// One clip, laid out to be played for some of a tree's nodes.
///
/// It is cut at every key of every channel that matters. Within such a stretch each linear or stepped channel is one
/// straight line or one arc, so playing takes one search, and then reads one block of memory from end to end.
class ClipTable {
public:
    struct Link {
        int node;
        /// Where its parent's place is among those that play() fills.
        std::size_t parent;
    };

    /// Each link comes after its parent. The channels must outlive the table.
    ClipTable(const AssetTree& tree, std::span<const Link> links, std::span<const Channel> channels);

    /// `places` starts with the model's own, and gets one for each link after that.
    void play(double seconds, std::span<Affine> places) const;

private:
    struct Step {
        std::size_t parent;
        /// With the channels that never change.
        NodePlace place;
        bool shears = false;
        /// A bit for each property that the table has.
        unsigned tabled = 0;
        /// The channels that it does not have.
        std::vector<const Channel*> sampled;

        [[nodiscard]] bool has(Channel::Property property) const {
            return (tabled >> static_cast<unsigned>(property) & 1) != 0;
        }
    };
    /// The rotations from * cos(x) + toward * sin(x), for x up to `angle`.
    struct Arc {
        Quat from, toward;
        double angle;

        static Arc between(const Quat& from, const Quat& to);
        [[nodiscard]] Quat at(double share) const;
    };
    struct Line {
        Vec3 from, change;
    };

    /// Before the first key and after the last, nothing moves.
    [[nodiscard]] bool is_between_keys(std::size_t stretch) const { return stretch > 0 && stretch < times_.size(); }
    void add_stretch(const Channel& channel, std::size_t stretch);

    std::vector<Step> steps_;
    std::vector<double> times_;
    /// By stretch, and within that in the order of the steps.
    std::vector<Arc> arcs_;
    std::vector<Line> lines_;
    std::size_t arcs_a_stretch_ = 0, lines_a_stretch_ = 0;
};

}  // namespace hitlab
