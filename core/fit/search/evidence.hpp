#pragma once

#include "core/query/query.hpp"

// The search works in floats, in a space where the model's bounds are centred on the origin and have a diagonal of 1.

namespace hitlab::search {

using Point = glm::vec3;

/// Parts that are further than this from a probe do not affect it.
inline constexpr float reach = 0.04F;

/// A line with what a good collider does on it: nothing between `start` and `free_end`, and something between
/// `free_end` and `window_end`. That is the fit score's rule for agreeing.
struct Probe {
    enum class Kind : std::uint8_t {
        miss,  ///< It has no window.
        hit,
        solid,    ///< A point inside the model, which should be covered.
        witness,  ///< A point of the model that must be.
    };

    Point origin{0}, direction{1, 0, 0};
    float start = 0, free_end = 0, window_end = 0;
    /// The signed distances of the two stretches from the parts that are not being moved.
    float fixed_free = reach, fixed_window = reach;
    Kind kind = Kind::miss;
    /// Only a part that has one of these bits may fill its window.
    std::uint8_t zones = 1;
    /// Of a character, the pose that the line was cast at. See Motions.
    std::uint16_t pose = 0;

    [[nodiscard]] bool is_point() const { return kind == Kind::solid || kind == Kind::witness; }
    [[nodiscard]] Point at(float t) const { return origin + direction * t; }
};

/// A point of the model.
struct Sample {
    Point position{0};
    /// Toward where it was seen from; zero for a point inside.
    Point normal{0};
    std::uint32_t triangle = no_triangle;
};

/// All that the search knows of a model.
struct Evidence {
    /// From the search's space to the model's.
    Affine to_model;
    float tolerance = 0;
    /// In random order.
    std::vector<Probe> probes;
    /// The share of them that are hits.
    float hit_share = 0;
    /// In random order, and without those that locked parts cover.
    std::vector<Sample> samples;
    /// Points inside the model.
    std::vector<Point> solid;
    /// The volume that each sample inside stands for.
    float sample_volume = 0;
};

/// `model` holds the model's triangles, and `locked` the parts that stay as they are.
Evidence gather_evidence(const ColliderPtr& model, const World& locked, double tolerance, std::size_t probe_count);

}  // namespace hitlab::search
