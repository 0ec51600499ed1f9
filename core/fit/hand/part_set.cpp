#include "core/fit/hand/part_set.hpp"

namespace hitlab {
namespace {

Part centered_on(const Symmetry& symmetry, Part part) {
    const Vec3 offset = (bounds(symmetry.image_of(part)).center() - bounds(part).center()) / 2.0;
    if (offset != Vec3(0)) part.shape = transformed(part.shape, Affine{Mat3(1), offset});
    return part;
}

/// Returns the changes that keep the other side in step, and centres the central parts of `changes`.
std::vector<PartChange> echoes_of(const PartSet& before, std::vector<PartChange>& changes, const Symmetry& symmetry) {
    std::set<std::size_t> taken;
    for (const PartChange& change : changes) {
        if (change.index) taken.insert(*change.index);
    }
    std::vector<PartChange> echoes;
    for (PartChange& change : changes) {
        const bool was_central = change.index && symmetry.is_central(before.parts[*change.index]);
        if (change.parts.size() == 1 && (change.index ? was_central : symmetry.is_central(change.parts[0]))) {
            change.parts[0] = centered_on(symmetry, change.parts[0]);
            continue;
        }
        if (was_central) continue;
        PartChange echo{change.index ? symmetry.twin_of(before.parts, *change.index) : std::nullopt};
        if (echo.index && !taken.insert(*echo.index).second) continue;
        for (const Part& part : change.parts) echo.parts.push_back(symmetry.image_of(part));
        const bool is_renamed =
            change.index && !change.parts.empty() && change.parts[0].name != before.parts[*change.index].name;
        if (echo.index && !echo.parts.empty() && !is_renamed) echo.parts[0].name = before.parts[*echo.index].name;
        echoes.push_back(std::move(echo));
    }
    return echoes;
}

}  // namespace

Part Symmetry::image_of(const Part& part) const {
    return rig ? mirrored_hitbox(*rig, part, axis) : mirror_image(part, axis, middle);
}

bool Symmetry::is_central(const Part& part) const {
    const Part image = image_of(part);
    const Aabb box = bounds(part);
    return image.bone == part.bone && distance(bounds(image).center(), box.center()) <= 0.25 * box.size()[axis];
}

std::optional<std::size_t> Symmetry::twin_of(std::span<const Part> parts, std::size_t index) const {
    const Part image = image_of(parts[index]);
    const Aabb wanted = bounds(image);
    // On another bone there is little else that a hitbox could be the twin of.
    double best = (image.bone != parts[index].bone ? 2 : 0.4) * wanted.diagonal();
    std::optional<std::size_t> twin;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (i == index || parts[i].bone != image.bone) continue;
        if (!image.name.empty() && parts[i].name == image.name) return i;
        const Aabb box = bounds(parts[i]);
        const double unlikeness = distance(box.min, wanted.min) + distance(box.max, wanted.max);
        if (unlikeness > best || is_central(parts[i])) continue;
        best = unlikeness;
        twin = i;
    }
    return twin;
}

PartSet changed(const PartSet& before, std::vector<PartChange> changes, const std::optional<Symmetry>& symmetry) {
    const std::size_t asked = changes.size();
    if (symmetry) std::ranges::move(echoes_of(before, changes, *symmetry), std::back_inserter(changes));
    PartSet after;
    const auto append = [&](std::span<const Part> parts, bool is_selected, bool is_locked) {
        for (const Part& part : parts) {
            if (is_selected) after.selected.insert(after.parts.size());
            after.parts.emplace_back(part).is_locked = is_locked;
        }
    };
    for (std::size_t i = 0; i < before.parts.size(); ++i) {
        const auto change = static_cast<std::size_t>(std::ranges::find(changes, std::optional(i), &PartChange::index) -
                                                     changes.begin());
        append(change < changes.size() ? std::span<const Part>(changes[change].parts)
                                       : std::span(before.parts).subspan(i, 1),
               change < asked, before.parts[i].is_locked);
    }
    for (std::size_t change = 0; change < changes.size(); ++change) {
        if (!changes[change].index) append(changes[change].parts, change < asked, false);
    }
    return after;
}

std::vector<Part> parts_by_lock(const ColliderPtr& collider, bool is_locked) {
    std::vector<Part> parts = named_parts(collider);
    std::erase_if(parts, [&](const Part& part) { return part.is_locked != is_locked; });
    return parts;
}

std::vector<Part> with_locked_hitboxes(std::span<const Part> locked, std::span<const Part> fitted) {
    std::vector<Part> parts(locked.begin(), locked.end());
    std::ranges::copy_if(fitted, std::back_inserter(parts),
                         [&](const Part& part) { return std::ranges::count(locked, part.bone, &Part::bone) == 0; });
    return parts;
}

}  // namespace hitlab
