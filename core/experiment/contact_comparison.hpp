#pragma once

#include "core/dynamics/engine.hpp"
#include "core/fit/goal.hpp"

// Which collider a thing should have that is to be touched, stood on and piled up. See docs/compare.md.

namespace hitlab {

struct ContactCandidate {
    FitResult fit;
    ContactReport checks;
    /// What its parts were allowed to be.
    std::vector<ShapeType> allowed;
    /// Of one step of a pile of copies, with none asleep: the median, on one thread of this machine.
    double step_seconds = 0;
    /// The points of contact in that pile.
    std::size_t contacts = 0;

    /// "box", "hull of 24 vertices" or "2 boxes, 1 capsule".
    [[nodiscard]] std::string label() const;
    /// What `hitlab fit --for contact` makes it from, as its --shapes spells them.
    [[nodiscard]] std::string shapes() const;
    /// The names of the checks that it fails, such as "gap, top". Empty if it passes.
    [[nodiscard]] std::string failures() const;
};

struct ContactComparison {
    /// Those that pass come first, the cheapest first; then the rest, the nearest first.
    std::vector<ContactCandidate> candidates;
    /// The cheapest that passes; nothing if none does.
    std::optional<std::size_t> recommended;
    /// A few sentences, which also say what the times are from.
    std::string advice;
    const PhysicsEngine* engine = nullptr;
    int copies = 0;
};

struct ContactComparisonOptions {
    /// Its gap, shapes and limits hold for every candidate. Its kind and purpose are not used.
    FitOptions fit;
    /// Null for Bullet.
    const PhysicsEngine* engine = nullptr;
    int copies = 45;
};

/// Fits single shapes, each kind of shape alone, and their mix; checks each; and times a pile of each.
/// If it is cancelled while it fits, it compares what it has.
Result<ContactComparison> compare_for_contact(const ColliderPtr& model, const ContactComparisonOptions& options = {},
                                              Progress* progress = nullptr);

}  // namespace hitlab
