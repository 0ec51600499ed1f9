#include "core/fit/contact/steps.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab::contact {
namespace {

constexpr std::size_t revolution_samples = 400;
/// The bands begin and end at this many levels along the profile.
constexpr std::size_t profile_levels = 28;
constexpr int min_wedges = 3;
/// A fault is repeated this often round the axis, since only one wedge is tested.
constexpr int exposed_images = 24;
/// The search pays this many parts for a foot in one piece, since a ring of many wedges rocks in a simulator.
constexpr double whole_foot_bonus = 2.5;
constexpr int rocking_wedges = 8;
/// A foot that rises above a vessel's floor is taken only if it saves a part.
constexpr double filled_floor_cost = 0.5;
/// How many more wedges a band may get if its part fails the exact test.
constexpr int spare_wedges = 4;

/// Returns a transform into coordinates in which the piece is a body of revolution about Y, if it is one.
std::optional<Affine> lathe_of(const Task& task, const Mesh& surface) {
    const std::vector<SurfaceSample> samples = sample_surface(surface, revolution_samples);
    const World world(make_collider({MeshShape(surface)}));
    for (const int axis : {1, 0, 2}) {
        const Mat3 axes(task.frame[(axis + 2) % 3], task.frame[axis], task.frame[(axis + 1) % 3]);
        std::vector<Vec3> flat;
        for (const Vec3& vertex : surface.vertices)
            flat.push_back(horizontal_part((vertex - surface.vertices[0]) * axes));
        const Affine lathe{axes, surface.vertices[0] + axes * bounding_sphere(flat).center};
        const Affine back = lathe.inverse();
        double angle = 0;
        const auto stays_on_it = [&](const SurfaceSample& at) {
            angle += 2 * pi * std::numbers::phi;
            return closest_point(world, lathe(angleAxis(angle, upward) * back(at.point)), task.tolerance.alike)
                .has_value();
        };
        if (!samples.empty() && std::ranges::all_of(samples, stays_on_it)) return lathe;
    }
    return std::nullopt;
}

/// Finds the bands by dynamic programming. A wedge bulges most in its middle, so every witness is turned into the
/// middle of the first wedge, and only that one is tested.
class Lathe {
public:
    Lathe(const Task& task, const ModelPiece& whole, const Mesh& surface, const Affine& lathe)
        : task_(task), whole_(whole), lathe_(lathe), back_(lathe.inverse()) {
        task_.mirrors.clear();
        task_.pass = {};
        std::set<std::array<long long, 3>> taken;
        std::erase_if(task_.witnesses, [&](Witness& witness) {
            const Vec3 local = back_(witness.point);
            const Vec2 folded(length(horizontal_part(local)), local.y);
            witness.point = lathe({folded, 0});
            const Vec2 cell = folded / task_.tolerance.rough;
            return !taken.insert({std::llround(cell.x), std::llround(cell.y), witness.is_firm}).second;
        });
        for (const Vec3& point : task.exposed) {
            for (int i = 1; i < exposed_images; ++i)
                task_.exposed.push_back(lathe(angleAxis(2 * pi * i / exposed_images, upward) * back_(point)));
        }
        find_levels(surface);
        add_level_at_floor(surface);
    }

    Decomposition run(int max_parts, Progress* progress) {
        const std::size_t count = levels_.size();
        std::vector<std::vector<int>> wedges(count, std::vector<int>(count));
        parallel_each(count - 1, [&](std::size_t low) {
            for (std::size_t high = low + 1; high < count && !(progress && progress->cancelled()); ++high) {
                wedges[low][high] = fewest_wedges(band(low, high), wedges[low][high - 1], max_parts);
                if (wedges[low][high] == 0) break;
            }
        });
        // The cheapest bands that end at each level, and where the last of them begins.
        std::vector<std::pair<double, std::size_t>> best(count, {infinity, 0});
        best[0].first = 0;
        for (std::size_t high = 1; high < count; ++high) {
            for (std::size_t low = 0; low < high; ++low) {
                if (wedges[low][high] == 0) continue;
                const bool splits_foot = low == 0 && wedges[low][high] >= rocking_wedges &&
                                         task_.analysis.stance.applies() && lathe_.linear[1].y > parallel;
                // Among equals, bands of like height win.
                const double unevenness = square(static_cast<double>(high - low) / static_cast<double>(count)) / 2;
                const bool fills_floor =
                    low == 0 && wedges[low][high] == 1 && levels_[high] > floor_ + 0.4 * task_.tolerance.gap;
                const double cost = best[low].first + wedges[low][high] + (splits_foot ? whole_foot_bonus : 0) +
                                    (fills_floor ? filled_floor_cost : 0) + unevenness;
                best[high] = std::min(best[high], {cost, low});
            }
        }
        if (best.back().first > max_parts + whole_foot_bonus + 1) return {};
        std::vector<std::size_t> tops;
        for (std::size_t high = count - 1; high > 0; high = best[high].second) tops.insert(tops.begin(), high);
        std::vector<std::vector<Member>> bands(tops.size());
        parallel_each(tops.size(), [&](std::size_t i) {
            const std::size_t low = best[tops[i]].second;
            bands[i] = members_of(band(low, tops[i]), wedges[low][tops[i]]);
        });
        Decomposition result{.looseness = 0};
        for (const std::vector<Member>& members : bands) {
            if (members.empty()) return {};
            result.members.insert(result.members.end(), members.begin(), members.end());
        }
        return result;
    }

private:
    /// Spaces the levels evenly along the profile, each at the height of a vertex.
    void find_levels(const Mesh& surface) {
        std::set<double> rings;
        for (const Vec3& vertex : surface.vertices) rings.insert(back_(vertex).y);
        std::vector<Vec2> profile;
        double length_so_far = 0;
        for (const SurfaceSample& at : sample_surface(surface, 5 * revolution_samples)) {
            const Vec3 local = back_(at.point);
            profile.emplace_back(local.y, 1 / std::max(length(horizontal_part(local)), task_.tolerance.gap));
        }
        std::ranges::sort(profile, {}, [](const Vec2& point) { return point.x; });
        for (Vec2& point : profile) point.y = length_so_far += point.y;
        levels_ = {*rings.begin()};
        const double apart = 3 * task_.tolerance.flush;
        for (std::size_t i = 1; i < profile_levels; ++i) {
            const double along = length_so_far * static_cast<double>(i) / profile_levels;
            double level = std::ranges::lower_bound(profile, along, {}, [](const Vec2& point) { return point.y; })->x;
            const auto ring = rings.lower_bound(level - task_.tolerance.gap / 2);
            if (ring != rings.end() && *ring < level + task_.tolerance.gap / 2) {
                const auto nearer = rings.lower_bound(level - task_.tolerance.rounding);
                level = nearer != rings.end() && *nearer - level < level - *ring ? *nearer : *ring;
            }
            if (level > levels_.back() + apart && level < *rings.rbegin() - apart) levels_.push_back(level);
        }
        levels_.push_back(*rings.rbegin());
    }

    /// What is put into a cup must rest on its flat floor, so the foot should be able to end there.
    void add_level_at_floor(const Mesh& surface) {
        const double gap = task_.tolerance.gap;
        if (lathe_.linear[1].y < parallel) return;
        const World world(make_collider({MeshShape(surface)}));
        const std::optional<Hit> floor = raycast(world, {lathe_({gap, levels_.back() + gap, 0}), -upward}, two_sided);
        if (!floor || floor->distance < 3 * gap || floor->normal.y < identical) return;
        const double height = back_(floor->point).y;
        floor_ = height;
        const double level = std::max(height, levels_[0] + task_.tolerance.thickness);
        const auto next = std::ranges::lower_bound(levels_, level - task_.tolerance.flush);
        if (next != levels_.end() && *next > level + task_.tolerance.flush) levels_.insert(next, level);
    }

    [[nodiscard]] ModelPiece band(std::size_t low, std::size_t high) const {
        Cell cell;
        if (low > 0) cell.planes.push_back(placed(Plane{-upward, -levels_[low]}, lathe_));
        if (high + 1 < levels_.size()) cell.planes.push_back(placed(Plane{upward, levels_[high]}, lathe_));
        ModelPiece piece = cut_out(task_, whole_, cell);
        // It is still round, so a sphere or a cylinder may fit it.
        piece.is_fragment = false;
        return piece;
    }

    [[nodiscard]] ModelPiece wedge(const ModelPiece& band, int count) const {
        if (count == 1) return band;
        const double angle = pi / count;
        const Plane left{{-std::sin(angle), 0, std::cos(angle)}}, right{{-std::sin(angle), 0, -std::cos(angle)}};
        return cut_out(task_, band, {{placed(left, lathe_), placed(right, lathe_)}});
    }

    [[nodiscard]] bool fits(const ModelPiece& piece) const {
        return !piece.points.empty() && estimate_part(task_, piece).fits;
    }

    /// Returns 0 if the band needs too many. A band never needs fewer than a part of it, which had `at_least`.
    [[nodiscard]] int fewest_wedges(const ModelPiece& band, int at_least, int max_parts) const {
        if (at_least <= 1 && fits(band)) return 1;
        const int first = std::max(at_least, min_wedges);
        ModelPiece widest = wedge(band, first);
        widest.cuts = band.cuts;
        const auto suffice = [&](int count) { return fits(wedge(widest, count)); };
        if (suffice(first)) return first;
        int enough = std::min(max_parts, max_wedges);
        if (enough <= first || !suffice(enough)) return 0;
        for (int too_few = first; enough - too_few > 1;) {
            const int count = static_cast<int>(std::ceil(std::sqrt(too_few * (enough - 1.0)) + 1e-9));
            (suffice(std::min(count, enough - 1)) ? enough : too_few) = std::min(count, enough - 1);
        }
        return enough;
    }

    [[nodiscard]] std::vector<Member> members_of(const ModelPiece& band, int fewest) const {
        for (int count = fewest; count <= fewest + spare_wedges; count = std::max(count + 1, min_wedges)) {
            const ModelPiece piece = wedge(band, count);
            const Estimate estimate = estimate_part(task_, piece);
            std::vector<Affine> images(1);
            for (int i = 1; i < count; ++i)
                images.push_back(lathe_ * Affine{mat3_cast(angleAxis(2 * pi * i / count, upward))} * back_);
            const Shaped shaped = shape_for(task_, piece, estimate, 0, images);
            if (!shaped.is_valid) continue;
            std::vector<Member> members;
            for (const Affine& image : images) {
                members.push_back({placed(shaped.part, image)});
                members.back().piece.add(piece, image);
            }
            return members;
        }
        return {};
    }

    Task task_;
    const ModelPiece& whole_;
    Affine lathe_, back_;
    std::vector<double> levels_;
    /// The height of the flat floor inside a vessel.
    double floor_ = infinity;
};

}  // namespace

Decomposition lathed(const Task& task, const ModelPiece& whole, int max_parts, Progress* progress) {
    const Mesh surface = whole.surface();
    const std::optional<Affine> lathe = lathe_of(task, surface);
    return lathe ? Lathe(task, whole, surface, *lathe).run(max_parts, progress) : Decomposition();
}

}  // namespace hitlab::contact
