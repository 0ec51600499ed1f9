#pragma once

#include "core/query/world.hpp"

namespace hitlab {

/// What becomes of one collider that is let fall onto level ground, a little askew. It changes no document.
struct DropTest {
    /// Between two poses, in seconds.
    static constexpr double step = 1.0 / 120;

    /// From the model's coordinates to the world, from the start of the fall to its end. There is at least one.
    std::vector<Affine> poses;
    /// The height of the ground.
    double ground = 0;
    /// How far it leans in the end, in degrees.
    double tilt = 0;
    /// How far the model's lowest point is then above the ground.
    double hover = 0;
    bool is_at_rest = false;

    /// `model` is the model's triangles, and `placed` its collider, which must have parts, where it stands.
    static DropTest run(const Collider& model, const Instance& placed);

    [[nodiscard]] bool stands() const;
    [[nodiscard]] double seconds() const { return static_cast<double>(poses.size()) * step; }
    [[nodiscard]] const Affine& pose_at(double time) const;
    /// "It stands level.", or what it does instead.
    [[nodiscard]] std::string verdict() const;
};

}  // namespace hitlab
