#include "core/fit/search/steps.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/fit/bounding.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab::search {
namespace {

/// The exact plane of a model's face, in the search's space, and the number of samples on it.
struct VotedPlane {
    Vec3 normal{0};
    double offset = 0;
    std::size_t votes = 0;
};

class Snapper {
public:
    Snapper(const Mesh& mesh, const ModelSamples& sampled) : mesh_(mesh), sampled_(sampled) {}

    /// Snaps a box to the model's faces. Returns nothing unless at least two of its faces lie along them.
    [[nodiscard]] std::optional<Box> snapped(Box box) const {
        std::array<VotedPlane, 6> flats;
        for (int face = 0; face < 6; ++face) flats[face] = flat_along(box, face);
        if (std::ranges::count(flats, 0U, &VotedPlane::votes) > 4) return std::nullopt;

        // The face with the most votes sets one axis, and the best face perpendicular to it sets the next.
        const auto best_face = [&](int not_on_axis) {
            int best = not_on_axis == 0 ? 2 : 0;
            for (int face = 0; face < 6; ++face)
                best = face / 2 != not_on_axis && flats[face].votes > flats[best].votes ? face : best;
            return best;
        };
        const auto axis_of = [&](int face) {
            return flats[face].votes > 0 ? flats[face].normal * sign(face) : box.axes[face / 2];
        };
        const int first = best_face(-1);
        const int second = best_face(first / 2);
        const int third = 3 - first / 2 - second / 2;
        const Vec3 x = axis_of(first);
        const Vec3 z = normalize(cross(x, axis_of(second)));
        box.axes[first / 2] = x;
        box.axes[second / 2] = cross(z, x);
        box.axes[third] = z * std::copysign(1.0, dot(z, box.axes[third]));

        std::array<double, 6> extents{};
        for (int face = 0; face < 6; ++face) {
            const Vec3 normal = box.axes[face / 2] * sign(face);
            const bool is_flush = flats[face].votes > 0 && dot(normal, flats[face].normal) > 1 - 1e-6;
            extents[face] = is_flush ? flats[face].offset - dot(flats[face].normal, box.center) : box.half[face / 2];
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.center += box.axes[static_cast<int>(axis)] * ((extents[2 * axis] - extents[2 * axis + 1]) / 2);
            box.half[static_cast<int>(axis)] = std::max((extents[2 * axis] + extents[2 * axis + 1]) / 2, 1e-6);
        }
        return box;
    }

private:
    static double sign(int face) { return face % 2 == 0 ? 1 : -1; }

    /// Returns the plane that most of the samples along a face lie in, or one without votes if there is none.
    [[nodiscard]] VotedPlane flat_along(const Box& box, int face) const {
        const Vec3 outward = box.axes[face / 2] * sign(face);
        const double near = 0.5 * sampled_.tolerance;
        std::vector<VotedPlane> flats;
        std::size_t voters = 0;
        for (const Sample& sample : sampled_.samples) {
            if (dot(Vec3(sample.normal), outward) < 0.97) continue;
            const Vec3 local = (Vec3(sample.position) - box.center) * box.axes;
            if (max_component(absolute(local) - box.half) > near ||
                local[face / 2] * sign(face) < box.half[face / 2] - near)
                continue;
            const Corners corners = mesh_.corners(sample.triangle);
            const Vec3 normal =
                normalize(area_normal(corners)) * std::copysign(1.0, dot(area_normal(corners), outward));
            const double offset = dot(normal, corners[0] - sampled_.to_model.offset) / sampled_.to_model.linear[0].x;
            const auto same = std::ranges::find_if(flats, [&](const VotedPlane& flat) {
                return dot(flat.normal, normal) > 1 - 1e-7 && std::abs(flat.offset - offset) < 1e-4;
            });
            same == flats.end() ? flats.push_back({normal, offset, 1}) : void(++same->votes);
            if (++voters == 100) break;
        }
        const auto best = std::ranges::max_element(flats, {}, &VotedPlane::votes);
        return best != flats.end() && best->votes >= 2 && 2 * best->votes > voters ? *best : VotedPlane{};
    }

    const Mesh& mesh_;
    const ModelSamples& sampled_;
};

std::optional<Shape> plainer_shape(const SearchPart& part, const Snapper& snapper, const Palette& palette) {
    if (part.is_round()) {
        const bool may_be_sphere = palette.types.size() > 1 && part.type == PartType::capsule &&
                                   distance(part.a, part.b) < 0.25F * part.radius;
        return may_be_sphere ? std::optional<Shape>(Sphere{part.center, part.radius + distance(part.a, part.b) / 4})
                             : std::nullopt;
    }
    if (part.type == PartType::hull && palette.plane_count < 6) return std::nullopt;
    const std::optional<Box> box =
        snapper.snapped(part.type == PartType::box ? part.box() : bounding_box(part.corners()));
    return box ? std::optional<Shape>(snapper.snapped(*box).value_or(*box)) : std::nullopt;
}

}  // namespace

std::vector<Shape> finish_parts(std::span<const SearchPart> parts, const Mesh& mesh, const Problem& problem,
                                bool may_move) {
    const ProfileScope scope("Finish parts");
    const ModelSamples& sampled = problem.sampled;
    // A round part cannot be simplified, unless another type is allowed.
    if (problem.palette.types.size() == 1 && problem.palette.types[0] <= PartType::capsule) may_move = false;
    const auto probes =
        std::span(sampled.probes).first(may_move ? std::min<std::size_t>(sampled.probes.size(), 60'000) : 0);
    const DistanceCache distances(parts, probes);
    const Snapper snapper(mesh, sampled);
    const Objective sharp{problem.objective.smoothing / 4};
    std::vector<std::optional<Shape>> shapes(parts.size());
    parallel_each(parts.size(), [&](std::size_t i) {
        const SearchPart& part = parts[i];
        shapes[i] = to_shape(part);
        const std::optional<Shape> plain =
            may_move && shapes[i] ? plainer_shape(part, snapper, problem.palette) : std::nullopt;
        if (!plain) return;
        const SearchPart candidate = to_part(*plain, 0).value();
        const std::vector<Probe> near = distances.probes_without(std::array{static_cast<int>(i)}, part.center,
                                                                 std::max(part.extent, candidate.extent));
        if (total_cost({&candidate, 1}, near, sharp) >
            total_cost({&part, 1}, near, sharp) + problem.part_penalty(probes.size()))
            return;
        if (part.type != PartType::hull) shapes[i] = plain;
        if (auto hull = Hull::around(surface_mesh(*plain).vertices); hull && part.type == PartType::hull)
            shapes[i] = *std::move(hull);
    });
    std::vector<Shape> result;
    for (const std::optional<Shape>& shape : shapes) {
        if (shape) result.push_back(transformed(*shape, sampled.to_model));
    }
    return result;
}

}  // namespace hitlab::search
