#pragma once

#include "core/fit/search/part.hpp"

namespace hitlab::search {

/// The kinds of part that a fit may use.
struct Palette {
    std::vector<PartType> types;
    int plane_count = 32;  ///< Of a hull.
};

/// Samples of the model, with a tight box round them.
struct Cluster {
    std::vector<Sample> samples;
    Box box;

    /// Tries their own principal axes, the planes that they lie on, and `hint`. There must be a sample.
    static Cluster of(std::vector<Sample> samples, const Mat3& hint = Mat3(1));

    [[nodiscard]] SearchPart part(PartType type, const Palette& palette) const;
    /// Of the type that suits its form.
    [[nodiscard]] SearchPart part(const Palette& palette) const;
};

/// For a first guess of at most `count` parts: the model is cut where that saves the most empty space, well past that
/// count, and the pieces that waste least together are merged again.
std::vector<Cluster> seed_clusters(const Evidence& evidence, int count);

}  // namespace hitlab::search
