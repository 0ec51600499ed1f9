#include "core/fit/search/steps.hpp"

#include <tuple>

#include <queue>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab::search {
namespace {

/// Padding makes area count too, which is what matters to raycasts on thin limbs and sheets.
double padded_volume(const Vec3& half) {
    return 8 * (half.x + 0.004) * (half.y + 0.004) * (half.z + 0.004);
}

std::vector<Vec3> positions_of(std::span<const Sample> samples) {
    std::vector<Vec3> points;
    points.reserve(samples.size());
    for (const Sample& sample : samples) points.emplace_back(sample.position);
    return points;
}

/// Returns the axes of the two most common perpendicular faces, if the samples have any.
std::optional<Mat3> face_axes(std::span<const Sample> samples) {
    const auto few = samples.first(std::min<std::size_t>(samples.size(), 48));
    const auto commonest = [&](const Point& across) {
        std::pair<std::ptrdiff_t, Point> best(1, Point(0));
        for (const Sample& candidate : few) {
            if (std::abs(dot(candidate.normal, across)) > 1e-3F) continue;
            const auto count = std::ranges::count_if(
                few, [&](const Sample& other) { return std::abs(dot(other.normal, candidate.normal)) > 0.99999F; });
            if (count > best.first) best = {count, candidate.normal};
        }
        return best.second;
    };
    const Vec3 x = commonest(Point(0));
    const Vec3 y = commonest(x);
    if (x == Vec3(0) || y == Vec3(0)) return std::nullopt;
    const Vec3 z = normalize(cross(x, y));
    return Mat3(normalize(x), cross(z, normalize(x)), z);
}

/// Splits a cluster across one of its box's axes, where the two boxes have the smallest total volume.
std::array<Cluster, 2> cut(const Cluster& cluster) {
    const std::size_t count = cluster.samples.size();
    std::vector<Vec3> local;
    for (const Sample& sample : cluster.samples)
        local.push_back((Vec3(sample.position) - cluster.box.center) * cluster.box.axes);
    // If no cut saves much, as on a ring, a cut through the middle of the longest side lets later cuts succeed.
    int best_axis = largest_axis(cluster.box.half);
    double best_place = 0;
    double best_volume = 0.93 * padded_volume(cluster.box.half);
    std::vector<double> above(count);
    std::array<std::vector<Vec3>, 3> along_each{local, local, local};
    parallel_each(3, [&](std::size_t axis) {
        std::ranges::sort(along_each[axis], {}, [axis](const Vec3& p) { return component(p, static_cast<int>(axis)); });
    });
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<Vec3>& sorted = along_each[axis];
        Aabb box;
        for (std::size_t i = count; i-- > 0;) {
            box.grow(sorted[i]);
            above[i] = padded_volume(box.size() / 2.0);
        }
        box = {};
        for (std::size_t i = 1; i < count; ++i) {
            box.grow(sorted[i - 1]);
            const double volume = padded_volume(box.size() / 2.0) + above[i];
            if (volume >= best_volume || std::min(i, count - i) < 4 + count / 50 ||
                sorted[i][axis] - sorted[i - 1][axis] < 1e-6)
                continue;
            best_volume = volume;
            best_axis = axis;
            best_place = (sorted[i - 1][axis] + sorted[i][axis]) / 2;
        }
    }
    std::array<std::vector<Sample>, 2> halves;
    for (std::size_t i = 0; i < count; ++i)
        halves[local[i][best_axis] > best_place ? 1 : 0].push_back(cluster.samples[i]);
    return {Cluster::of(std::move(halves[0]), cluster.box.axes), Cluster::of(std::move(halves[1]), cluster.box.axes)};
}

std::vector<Cluster> cut_up(const ModelSamples& sampled, std::size_t count) {
    std::vector<Cluster> clusters{Cluster::of(sampled.samples)};
    const auto waste = [&](const Cluster& cluster) {
        if (cluster.samples.size() < 12 || max_component(cluster.box.half) < 1e-4) return 0.0;
        const auto inside = std::ranges::count(cluster.samples, no_triangle, &Sample::triangle);
        const double volume = padded_volume(cluster.box.half);
        return std::max(volume - static_cast<double>(inside) * sampled.sample_volume, 0.1 * volume);
    };
    std::vector<double> wastes{waste(clusters[0])};
    while (clusters.size() < count) {
        const auto worst = static_cast<std::size_t>(std::ranges::max_element(wastes) - wastes.begin());
        if (wastes[worst] == 0) break;
        auto [first, second] = cut(clusters[worst]);
        wastes[worst] = waste(first);
        wastes.push_back(waste(second));
        clusters[worst] = std::move(first);
        clusters.push_back(std::move(second));
    }
    return clusters;
}

/// Merges the pair that adds the least volume, until `count` are left and every further merge would add some.
std::vector<Cluster> merge_down(std::vector<Cluster> clusters, std::size_t count) {
    std::vector<std::vector<Vec3>> outlines;
    std::vector<bool> merged;
    using Pair = std::tuple<double, std::size_t, std::size_t>;
    std::priority_queue<Pair, std::vector<Pair>, std::greater<>> pairs;
    const auto added_volume = [&](std::size_t index, std::size_t other) {
        const Box &box = clusters[index].box, &its = clusters[other].box;
        const bool is_far = distance(box.center, its.center) > length(box.half) + length(its.half) + 0.02;
        if (merged[other] || (is_far && clusters.size() > 200)) return infinity;
        std::vector<Vec3> both = outlines[index];
        both.insert(both.end(), outlines[other].begin(), outlines[other].end());
        double volume = infinity;
        for (const Mat3& axes : {box.axes, its.axes, spread_axes(both)})
            volume = std::min(volume, padded_volume(bounding_box(both, axes).half));
        return volume - padded_volume(box.half) - padded_volume(its.half);
    };
    const auto enlist = [&](std::size_t index) {
        outlines.push_back(extreme_points(positions_of(clusters[index].samples), 40));
        merged.push_back(false);
        std::vector<double> added(index);
        parallel_for(index, 8, [&](std::size_t begin, std::size_t end) {
            for (std::size_t other = begin; other < end; ++other) added[other] = added_volume(index, other);
        });
        for (std::size_t other = 0; other < index; ++other) {
            if (added[other] < infinity) pairs.emplace(added[other], index, other);
        }
    };
    for (std::size_t i = 0; i < clusters.size(); ++i) enlist(i);
    for (std::size_t left = clusters.size(); !pairs.empty();) {
        const auto [added, a, b] = pairs.top();
        pairs.pop();
        if (merged[a] || merged[b]) continue;
        if (left <= count && added > 0) break;
        std::vector<Sample> samples = clusters[a].samples;
        samples.insert(samples.end(), clusters[b].samples.begin(), clusters[b].samples.end());
        merged[a] = merged[b] = true;
        --left;
        clusters.push_back(Cluster::of(
            std::move(samples), clusters[clusters[a].samples.size() > clusters[b].samples.size() ? a : b].box.axes));
        enlist(clusters.size() - 1);
    }
    std::vector<Cluster> result;
    for (std::size_t i = 0; i < clusters.size(); ++i) {
        if (!merged[i]) result.push_back(std::move(clusters[i]));
    }
    std::ranges::stable_sort(result, std::greater(), [](const Cluster& cluster) { return cluster.samples.size(); });
    result.resize(std::min(result.size(), count));
    return result;
}

}  // namespace

Cluster Cluster::of(std::vector<Sample> samples, const Mat3& hint) {
    const std::vector<Vec3> points = positions_of(samples);
    Box best = bounding_box(points, hint);
    for (const Mat3& axes : {face_axes(samples).value_or(hint), spread_axes(points)}) {
        const Box box = bounding_box(points, axes);
        if (padded_volume(box.half) < padded_volume(best.half)) best = box;
    }
    return {std::move(samples), best};
}

SearchPart Cluster::part(PartType type, const Palette& palette) const {
    return part_around(positions_of(samples), box, type, palette.plane_count);
}

SearchPart Cluster::part(const Palette& palette) const {
    assert(!palette.types.empty());
    std::vector<SearchPart> candidates;
    for (const PartType type : palette.types) candidates.push_back(part(type, palette));
    return *std::ranges::min_element(candidates, {}, [&](const SearchPart& candidate) {
        float misfit = 0;
        for (const Sample& sample : std::span(samples).first(std::min<std::size_t>(samples.size(), 200))) {
            if (sample.triangle != no_triangle) misfit += std::abs(candidate.distance_to(sample.position));
        }
        return misfit;
    });
}

std::vector<Cluster> seed_clusters(const ModelSamples& sampled, int count) {
    assert(count >= 1);
    const ProfileScope scope("Seed parts");
    if (sampled.samples.empty()) return {};
    // A single part needs no cuts.
    if (count == 1) return {Cluster::of(sampled.samples)};
    return merge_down(cut_up(sampled, count + std::min(3 * count + 8, 64)), count);
}

}  // namespace hitlab::search
