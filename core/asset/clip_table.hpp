#pragma once

#include "core/asset/pose.hpp"

namespace hitlab {

/// A clip that is preprocessed for fast playback on some of a tree's nodes.
///
/// The clip is cut at every key of every relevant channel. Within such a stretch each linear or stepped channel is one
/// line or one arc, so playback takes one binary search and then reads one contiguous block of memory.
class ClipTable {
public:
    struct Link {
        int node;
        /// The index of its parent among the transforms that play() fills.
        std::size_t parent;
    };

    /// Each link comes after its parent. The channels must outlive the table.
    ClipTable(const AssetTree& tree, std::span<const Link> links, std::span<const Channel> channels);

    /// `places[0]` must hold the model's transform. One for each link is written after it.
    void play(double seconds, std::span<Affine> places) const;

private:
    struct Step {
        std::size_t parent;
        /// The rest transform, with the constant channels applied.
        NodePlace place;
        bool shears = false;
        /// A bit for each property that the table has.
        unsigned tabled = 0;
        /// The channels that are not in the table.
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
    /// These are ordered by stretch, and then by step.
    std::vector<Arc> arcs_;
    std::vector<Line> lines_;
    std::size_t arcs_a_stretch_ = 0, lines_a_stretch_ = 0;
};

}  // namespace hitlab
