#pragma once

#include "core/query/world.hpp"

namespace hitlab {

/// The result of dropping one collider, slightly tilted, onto level ground. The test does not change the document.
struct DropTest {
    /// The time between two poses, in seconds.
    static constexpr double step = 1.0 / 120;

    /// The model-to-world transform at each step of the fall. There is at least one.
    std::vector<Affine> poses;
    /// The height of the ground.
    double ground = 0;
    /// The final tilt, in degrees.
    double tilt = 0;
    /// The final height of the model's lowest point above the ground.
    double hover = 0;
    bool is_at_rest = false;

    /// `model` is the model's triangles. `placed` is its collider, which must have parts, with its world transform.
    static DropTest run(const Collider& model, const Instance& placed);

    [[nodiscard]] bool stands() const;
    [[nodiscard]] double seconds() const { return static_cast<double>(poses.size()) * step; }
    [[nodiscard]] const Affine& pose_at(double time) const;
    /// Describes the result in a sentence, such as "It falls over."
    [[nodiscard]] std::string verdict() const;
};

}  // namespace hitlab
