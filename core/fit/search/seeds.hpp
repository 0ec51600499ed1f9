#pragma once

#include "core/fit/search/part.hpp"

namespace hitlab::search {

/// The kinds of part that a fit may use.
struct Palette {
    std::vector<PartType> types;
    int plane_count = 32;  ///< The number of planes of a hull.
};

/// Samples of the model, with a tight bounding box.
struct Cluster {
    std::vector<Sample> samples;
    Box box;

    /// Tries the samples' principal axes, the axes of their faces, and `hint`. `samples` must not be empty.
    static Cluster of(std::vector<Sample> samples, const Mat3& hint = Mat3(1));

    [[nodiscard]] SearchPart part(PartType type, const Palette& palette) const;
    /// Returns a part of the type that fits the samples best.
    [[nodiscard]] SearchPart part(const Palette& palette) const;
};

/// Returns at most `count` clusters for the initial parts. The samples are split top-down where that saves the most
/// empty space, well past that count, and then merged bottom-up where that adds the least.
std::vector<Cluster> seed_clusters(const ModelSamples& sampled, int count);

}  // namespace hitlab::search
