#pragma once

#include <functional>

#include "core/fit/common/symmetry.hpp"
#include "core/fit/fit.hpp"
#include "core/fit/search/part.hpp"
#include "core/fit/search/probe_pairs.hpp"

// The steps of the fit for shots, in the order in which they run. compound.hpp describes the method.

namespace hitlab::search {

/// Makes a part its own mirror image.
void center_on(SearchPart& part, const Plane& mirror);

/// Keeps the parts on one side and adds their mirror images. Parts that straddle the plane are centred on it.
std::vector<SearchPart> pair_up(std::span<const SearchPart> parts, const Plane& mirror, int max_parts);

/// Makes parts that were paired up exactly symmetric again.
void restore_symmetry(std::span<SearchPart> parts, const Plane& mirror);

// Optimising over random lines only approximates a shape. These functions find the exact answer, where a model has one.

/// Returns the single part that equals a convex model, if the options' kind allows such a part.
std::optional<Shape> convex_whole(const ColliderPtr& model, const FitOptions& options);

/// Cuts a blocky model into boxes or hulls along its own faces, and returns them after the locked parts. Returns none
/// if that takes more parts than the options allow.
std::vector<Shape> exact_blocks(const ColliderPtr& model, const FitOptions& options, Progress* progress);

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

/// Returns the sum of the probes' costs.
double total_cost(std::span<const SearchPart> parts, std::span<const Probe> probes, const Objective& objective);

struct Schedule {
    int steps = 100;
    int batch = 2048;
    /// The learning rate: how far the first and the last step move a surface.
    float first_rate = 2e-3F, last_rate = 5e-4F;
    /// The smoothing starts at this multiple of the objective's.
    float first_smoothing = 1;
    /// Called after each step, to restore a constraint.
    std::function<void(std::span<SearchPart>)> constrain;
};

/// Optimises all parts at once by stochastic gradient descent with Adam (Kingma and Ba, 2015), on batches of probes.
/// The result does not depend on the number of threads.
void descend(std::span<SearchPart> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random);

/// Caches each probe's distances to its nearest parts, so that a change to a few parts is evaluated without the rest.
class DistanceCache {
public:
    /// `motions` is for a character, and must outlive the cache.
    DistanceCache(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions = nullptr);

    /// Returns the probes near a ball, with their fixed distances set from all parts but `removed`.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed, const Point& center,
                                                    float extent) const;
    /// Returns the probes with these indices, with their fixed distances set likewise.
    [[nodiscard]] std::vector<Probe> probes_at(std::span<const std::uint32_t> indices,
                                               std::span<const int> removed) const;
    /// Returns the probes near any of a character's parts in `around`, with their fixed distances set likewise.
    [[nodiscard]] std::vector<Probe> probes_without(std::span<const int> removed,
                                                    std::span<const SearchPart> around) const;
    /// Returns the cost, with no part removed, of the `copies` that probes_at() made for `indices`.
    [[nodiscard]] double cost_at(std::span<const std::uint32_t> indices, std::span<const Probe> copies,
                                 const Objective& objective) const;
    /// Returns the points where a line hits the model but no part.
    [[nodiscard]] std::vector<Point> leaks() const;

private:
    /// The sorted distances from one segment of a probe to its nearest parts. A change removes at most two parts, and
    /// overlooking a fifth only makes a part seem more useful than it is.
    using Nearest = std::array<float, 4>;

    std::span<const Probe> probes_;
    const Motions* motions_;
    /// Each probe has one entry for its free segment and one for its window.
    std::vector<std::array<Nearest, 2>> nearest_;
};

/// The inputs of a search.
struct Problem {
    const ModelSamples& sampled;
    Palette palette;
    Objective objective;
    int max_parts = 16;

    /// Returns how much a part must lower the cost of `probe_count` probes to be worth having.
    [[nodiscard]] double part_penalty(std::size_t probe_count) const {
        return std::min(0.0008, 0.013 / max_parts) * sampled.hit_share * static_cast<double>(probe_count);
    }
};

/// Runs one round of local search over the discrete changes: it splits, merges, adds, drops and retypes parts. Each
/// change is evaluated by a short gradient descent, and the best ones that do not conflict are kept.
void restructure(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem, Random& random);

/// Drops, one at a time, the parts that gain less than their penalty.
void prune(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem);

/// Gradient descent leaves each face slightly off. This snaps and simplifies parts where that costs nothing: a hull
/// that is nearly a box becomes one, a very short capsule becomes a sphere, and a box's faces move onto the model's
/// flat faces. Returns the shapes in the model's space. If `may_move` is false, the parts are only converted.
std::vector<Shape> finish_parts(std::span<const SearchPart> parts, const Mesh& mesh, const Problem& problem,
                                bool may_move);

/// The constraint that the parts enclose the whole model.
class Enclosure {
public:
    /// Whatever the locked parts contain already is ignored.
    Enclosure(const Mesh& mesh, const ModelSamples& sampled, const World& locked);

    /// Returns the model's probes, mixed with witness points that pull the parts over them. With `parts`, only
    /// witnesses at or outside their surface are used.
    [[nodiscard]] std::vector<Probe> probes(std::span<const SearchPart> parts = {}) const;

    /// Grows the parts until every triangle, subdivided if necessary, has all three corners in one part. Parts are
    /// convex, so no point of the surface is left outside. The sampled interior points are enclosed too.
    void grow(std::span<SearchPart> parts, const std::optional<Plane>& mirror) const;

private:
    using Facet = std::array<Point, 3>;

    [[nodiscard]] bool is_locked_in(const Facet& facet) const;
    void cover(const Facet& facet, std::span<SearchPart> parts, const std::optional<Plane>& mirror,
               std::size_t& likely) const;

    const ModelSamples& sampled_;
    const World& locked_;
    std::vector<Facet> facets_;
    std::vector<Point> witnesses_;
};

}  // namespace hitlab::search
