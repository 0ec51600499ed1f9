#pragma once

#include "core/base/random.hpp"
#include "core/geometry/primitives.hpp"
#include "core/query/query.hpp"

// The search works in floats, in a space where the model's bounds are centred on the origin and have a diagonal of 1.

namespace hitlab::search {

using Point = glm::vec3;

/// Parts that are farther than this from a probe do not affect it.
inline constexpr float reach = 0.04F;

/// A ray with the result that a good collider gives: no hit on the free segment, from `start` to `free_end`, and a hit
/// in the window, from `free_end` to `window_end`. That is the fit score's rule for agreement.
struct Probe {
    enum class Kind : std::uint8_t {
        miss,  ///< The ray misses the model, so it has no window.
        hit,
        solid,    ///< A point inside the model, which should be covered.
        witness,  ///< A point of the model that must be enclosed.
    };

    Point origin{0}, direction{1, 0, 0};
    float start = 0, free_end = 0, window_end = 0;
    /// The signed distances of the two segments from the parts that are not being moved.
    float fixed_free = reach, fixed_window = reach;
    Kind kind = Kind::miss;
    /// Only a part whose zone has one of these bits counts as a hit in the window.
    std::uint8_t zones = 1;
    /// For a character, the index of the pose that the ray was cast at. See Motions.
    std::uint16_t pose = 0;

    [[nodiscard]] bool is_point() const { return kind == Kind::solid || kind == Kind::witness; }
    [[nodiscard]] Point at(float t) const { return origin + direction * t; }
};

/// A point of the model.
struct Sample {
    Point position{0};
    /// Points to the side that the sample was seen from. It is zero for an interior point.
    Point normal{0};
    std::uint32_t triangle = no_triangle;
};

/// The search's only view of a model: the results of random raycasts, and sample points.
struct ModelSamples {
    /// Maps the search's space to the model's.
    Affine to_model;
    float tolerance = 0;
    /// The probes are in random order.
    std::vector<Probe> probes;
    /// The share of the probes that are hits.
    float hit_share = 0;
    /// The samples are in random order, and exclude those that locked parts cover.
    std::vector<Sample> samples;
    /// Points inside the model.
    std::vector<Point> solid;
    /// The volume that each interior sample represents.
    float sample_volume = 0;
};

/// `model` holds the model's triangles, and `locked` the parts that stay as they are.
ModelSamples sample_model(const ColliderPtr& model, const World& locked, double tolerance, std::size_t probe_count);

/// Draws lines uniformly from all that pass near a model, in the search's space.
class LineSource {
public:
    LineSource() = default;
    /// `box` must contain the points.
    LineSource(std::span<const Vec3> points, const Box& box);

    /// Returns a random ray that starts and ends well clear of the model.
    [[nodiscard]] Ray draw(Random& random) const;

private:
    static constexpr std::size_t plane_count = 40;

    Box box_;
    /// The cumulative areas of the box's faces across each axis.
    Vec3 areas_{0};
    /// The planes of a k-DOP around the points.
    std::array<float, plane_count> x_{}, y_{}, z_{}, heights_{};
};

}  // namespace hitlab::search
