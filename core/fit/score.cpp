#include "core/fit/score.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/random.hpp"

namespace hitlab {
namespace {

constexpr QueryOptions both_sides{.backfaces = true};
constexpr std::size_t largest_block = 4096, smallest_block = 128;
/// A model as thin as a wire is hit by next to nothing, and this ends the wait for it.
constexpr std::size_t most_blocks = 4096;

struct Tally {
    std::size_t agree = 0, phantom = 0, leak = 0;
    std::vector<Flaw> flaws;
};

}  // namespace

Scorer::Scorer(const ColliderPtr& model, const ScoreOptions& options)
    : model_(model), bounds_(model->bounds()), options_(options) {
    if (options_.tolerance == 0) options_.tolerance = usual_tolerance * bounds_.diagonal();
}

Score Scorer::score(const ColliderPtr& collider, std::vector<Flaw>* flaws) const {
    const ProfileScope scope("Score");
    const World world(collider);
    const double radius = bounds_.diagonal();
    // Lines between two uniform points of a sphere are uniform among all lines that meet it. So they can be drawn
    // from the smaller ball that holds all there is to hit, and few are wasted.
    Aabb both = bounds_;
    if (collider) both.grow(collider->bounds());
    const double reach = std::min(radius, length(max(both.max - bounds_.center(), bounds_.center() - both.min)));

    const std::size_t lines_a_block = std::clamp(options_.lines / 4, smallest_block, largest_block);
    const auto run_block = [&](std::size_t block, Tally& tally) {
        Random random(0x5c03e000 + block + (std::uint64_t{options_.seed} << 32));
        for (std::size_t i = 0; i < lines_a_block; ++i) {
            const Vec3 from = random.direction() * reach;
            const Vec3 direction = normalize(random.direction() * reach - from);
            const Vec3 middle = from - direction * dot(from, direction);
            const double half = std::sqrt(square(radius) - length_squared(middle));
            const Ray ray{bounds_.center() + middle - direction * half, direction, 2 * half};
            const std::optional<Hit> on_model = raycast(model_, ray, both_sides);
            const std::optional<Hit> on_collider = raycast(world, ray, both_sides);
            if (!on_model && !on_collider) continue;
            const double early =
                (on_model ? on_model->distance : infinity) - (on_collider ? on_collider->distance : infinity);
            ++(std::abs(early) <= options_.tolerance ? tally.agree : early > 0 ? tally.phantom : tally.leak);
            if (!flaws || std::abs(early) <= options_.tolerance) continue;
            const Vec3 point = early > 0 ? on_collider->point : on_model->point;
            tally.flaws.push_back(
                {point, closest_point(early > 0 ? model_ : world, point).value_or(Hit{radius}).distance, early < 0});
        }
    };

    Tally total;
    const auto counted = [&] { return total.agree + total.phantom + total.leak; };
    for (std::size_t first = 0; counted() < options_.lines && first < most_blocks; first += 8) {
        std::array<Tally, 8> tallies;
        parallel_each(tallies.size(), [&](std::size_t i) { run_block(first + i, tallies[i]); });
        for (const Tally& tally : tallies) {
            total.agree += tally.agree;
            total.phantom += tally.phantom;
            total.leak += tally.leak;
            if (flaws) flaws->insert(flaws->end(), tally.flaws.begin(), tally.flaws.end());
        }
    }
    if (counted() == 0) return {0, 0, 1};
    const auto share = [&](std::size_t count) { return static_cast<double>(count) / static_cast<double>(counted()); };
    return {share(total.agree), share(total.phantom), share(total.leak)};
}

}  // namespace hitlab
