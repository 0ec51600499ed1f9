#pragma once

#include "core/dynamics/engine.hpp"
#include "core/fit/goal.hpp"

// Compares colliders for a prop that is touched, stood on and piled up. See docs/compare.md.

namespace hitlab {

struct ContactCandidate {
    FitResult fit;
    ContactReport checks;
    /// The shape types that the fit was allowed to use.
    std::vector<ShapeType> allowed;
    /// The median time of one physics step for a pile of copies, on one thread and with sleeping off.
    double step_seconds = 0;
    /// The number of contact points in that pile.
    std::size_t contacts = 0;

    /// Returns a text such as "box", "hull of 24 vertices" or "2 boxes, 1 capsule".
    [[nodiscard]] std::string label() const;
    /// Returns the --shapes value with which `hitlab fit --for contact` makes this collider.
    [[nodiscard]] std::string shapes() const;
    /// Returns the names of the failed checks, such as "gap, top", or an empty string.
    [[nodiscard]] std::string failures() const;
};

struct ContactComparison {
    /// The passing candidates sorted by cost, followed by the failing ones sorted by gap.
    std::vector<ContactCandidate> candidates;
    /// The index of the cheapest passing candidate, if any.
    std::optional<std::size_t> recommended;
    /// A recommendation in a few sentences, which also say how the times were measured.
    std::string advice;
    const PhysicsEngine* engine = nullptr;
    int copies = 0;
};

struct ContactComparisonOptions {
    /// The gap, shapes and limits apply to every candidate. The kind and purpose are ignored.
    FitOptions fit;
    /// One of physics_engines(), or null for Bullet.
    const PhysicsEngine* engine = nullptr;
    int copies = 45;
};

/// Fits single shapes, compounds of one shape type, and a mix. Checks each candidate and times a pile of it. If it is
/// cancelled while fitting, it compares the candidates found so far.
Result<ContactComparison> compare_for_contact(const ColliderPtr& model, const ContactComparisonOptions& options = {},
                                              Progress* progress = nullptr);

}  // namespace hitlab
