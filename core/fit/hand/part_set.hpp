#pragma once

#include <set>

#include "core/fit/hand/handwork.hpp"

// Edits to the list of a collider's parts, with live symmetry.

namespace hitlab {

/// A collider's parts while they are being edited.
struct PartSet {
    std::vector<Part> parts;
    std::set<std::size_t> selected;
};

/// Replaces one part by any number of others. Without an `index`, they are added at the end.
struct PartChange {
    std::optional<std::size_t> index;
    std::vector<Part> parts;
};

/// A mirror across the middle of a model, or of its skeleton.
struct Symmetry {
    int axis = 0;
    Vec3 middle{0};
    /// It is set for hitboxes, whose images go to the bones of the other side.
    const Rig* rig = nullptr;

    [[nodiscard]] Part image_of(const Part& part) const;
    /// Whether a part lies across the mirror, nearly centred, and so is its own twin.
    [[nodiscard]] bool is_central(const Part& part) const;
    /// Returns the other part that stands for a part's mirror image, by its name or else by its place.
    [[nodiscard]] std::optional<std::size_t> twin_of(std::span<const Part> parts, std::size_t index) const;
};

/// Applies the changes, and selects the parts that they bring. Those inherit the lock of the part that they replace.
/// With a `symmetry`, twins change alike, a part without one gets one, and a central part stays centred.
PartSet changed(const PartSet& before, std::vector<PartChange> changes, const std::optional<Symmetry>& symmetry);

/// Returns those parts of a collider that are locked, or that are not. A null collider has none.
std::vector<Part> parts_by_lock(const ColliderPtr& collider, bool is_locked);

/// Returns the `locked` hitboxes, and then those of `fitted` that are on other bones.
std::vector<Part> with_locked_hitboxes(std::span<const Part> locked, std::span<const Part> fitted);

}  // namespace hitlab
