#include "core/fit/search/descent.hpp"

#include "core/base/parallel.hpp"

namespace hitlab::search {
namespace {

/// Work is cut into pieces of a fixed size, whose sums are added in order.
constexpr std::size_t probes_a_piece = 512;

/// Calls `visit` for runs of probes that Encounters can take, `count` in all from `first` on, and round at the end.
void for_each_run(std::span<const Probe> probes, std::size_t first, std::size_t count, const auto& visit) {
    while (count > 0) {
        first %= probes.size();
        const std::size_t size = std::min({count, Encounters::max_probes, probes.size() - first});
        visit(probes.subspan(first, size));
        first += size;
        count -= size;
    }
}

/// Adam's memory of one part's slopes.
class Stepper {
public:
    explicit Stepper(const SearchPart& part)
        : mean_(slope_count(part) + 1, Slope(0)), spread_(mean_), pivots_(mean_.size(), Slope(0)) {}

    void step(SearchPart& part, const Slope* slopes, float rate) {
        ++steps_;
        if (part.is_round()) return step_round(part, slopes, rate);
        part.type == PartType::box ? step_box(part, slopes, rate) : step_hull(part, slopes, rate);
    }

    /// For a hull. Its planes that touch nothing are given a new place, unless `random` is null.
    void refresh(SearchPart& part, Random* random) {
        const std::vector<Vec3> corners = part.refresh(random);
        for (int i = 0; i < part.planes.count; ++i) {
            Slope sum(part.center * 1e-6F, 1e-6F);
            for (const Vec3& corner : corners) {
                if (dot(part.planes.normal(i), Point(corner) - part.center) > part.planes.offset[i] - 1e-5F)
                    sum += Slope(corner, 1);
            }
            pivots_[i] = sum / sum.w;
        }
    }

private:
    /// About unit length for a steady slope. The three of xyz share their scale, so the step has no favourite axes.
    Slope direction(std::size_t slot, const Slope& slope) {
        const float vector_size = dot(Point(slope), Point(slope)) / 2;
        const auto age = static_cast<float>(steps_);
        mean_[slot] = mix(mean_[slot], slope, std::max(0.25F, 1 / age));
        spread_[slot] = mix(spread_[slot], Slope(Point(vector_size), slope.w * slope.w), std::max(0.03F, 1 / age));
        return -mean_[slot] / (sqrt(spread_[slot]) + Slope(Point(1e-3F), 1));
    }

    void step_round(SearchPart& part, const Slope* slopes, float rate) {
        const bool is_sphere = part.type == PartType::sphere;
        const Slope both = slopes[0] + slopes[1];
        const Slope first = direction(0, is_sphere ? both : Slope(Point(slopes[0]), both.w)) * rate;
        part.a += Point(first);
        part.b = is_sphere ? part.a : part.b + Point(direction(1, slopes[1])) * rate;
        part.radius = std::max(part.radius + 0.7F * first.w, thinnest);
        part.refresh();
    }

    void step_box(SearchPart& part, const Slope* slopes, float rate) {
        Point torque(0);
        for (int i = 0; i < 6; ++i) torque += cross(part.planes.normal(i), Point(slopes[i]));
        const glm::quat turn =
            normalize(glm::quat(1, Point(direction(6, {torque, 0})) * (0.5F * rate / (part.extent + 0.01F))));
        for (int i = 0; i < 6; ++i)
            part.planes.set(i, turn * part.planes.normal(i),
                            part.planes.offset[i] + direction(i, {0, 0, 0, slopes[i].w}).w * rate);
        part.refresh();
    }

    void step_hull(SearchPart& part, const Slope* slopes, float rate) {
        for (int i = 0; i < part.planes.count; ++i) {
            // A plane tilts about the middle of its own face, so that tilting it and shifting it do not fight.
            const Point normal = part.planes.normal(i);
            const Point pivot = Point(pivots_[i]) - part.center;
            const Point about_pivot = Point(slopes[i]) + pivot * slopes[i].w;
            const Slope move = direction(i, {about_pivot - normal * dot(about_pivot, normal), slopes[i].w}) * rate;
            const Point tilted = normalize(normal + Point(move) * (2 / (part.extent + 0.01F)));
            part.planes.set(i, tilted, part.planes.offset[i] + move.w + dot(tilted - normal, pivot));
        }
    }

    std::vector<Slope> mean_, spread_, pivots_;
    int steps_ = 0;
};

}  // namespace

double total_cost(std::span<const SearchPart> parts, std::span<const Probe> probes, const Objective& objective) {
    constexpr std::size_t piece_size = 8 * probes_a_piece;
    std::vector<double> sums((probes.size() + piece_size - 1) / piece_size);
    parallel_each(sums.size(), [&](std::size_t piece) {
        Encounters encounters;
        const std::size_t first = piece * piece_size;
        for_each_run(probes, first, std::min(piece_size, probes.size() - first), [&](std::span<const Probe> run) {
            encounters.find(parts, run, objective.motions, false);
            sums[piece] += encounters.cost(objective);
        });
    });
    double total = 0;
    for (const double sum : sums) total += sum;
    return total;
}

void descend(std::span<SearchPart> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random) {
    if (parts.empty() || probes.empty()) return;
    std::vector<int> first_slope{0};
    for (const SearchPart& part : parts) first_slope.push_back(first_slope.back() + slope_count(part));
    std::vector<Stepper> steppers(parts.begin(), parts.end());
    const std::size_t batch = std::min<std::size_t>(schedule.batch, probes.size());
    std::vector<std::vector<Slope>> pieces((batch + probes_a_piece - 1) / probes_a_piece);
    std::vector<Encounters> encounters(pieces.size());
    const float last_blur = objective.blur;
    std::size_t cursor = random.index(probes.size());

    for (int step = 0; step < schedule.steps; ++step, cursor += batch) {
        const float done = static_cast<float>(step) / static_cast<float>(schedule.steps);
        objective.blur = last_blur * std::pow(schedule.first_blur, 1 - done);
        if (step % 25 == 0 && std::ranges::count(parts, PartType::hull, &SearchPart::type) > 0) {
            const std::uint64_t seed = random.bits();
            parallel_each(parts.size(), [&](std::size_t i) {
                Random own(seed + i);
                if (parts[i].type == PartType::hull) steppers[i].refresh(parts[i], done < 0.8F ? &own : nullptr);
            });
        }
        parallel_each(pieces.size(), [&](std::size_t piece) {
            std::vector<Slope>& slopes = pieces[piece];
            slopes.assign(first_slope.back(), Slope(0));
            const std::size_t count = std::min(probes_a_piece, batch - piece * probes_a_piece);
            for_each_run(probes, cursor + piece * probes_a_piece, count, [&](std::span<const Probe> run) {
                encounters[piece].find(parts, run, objective.motions, true);
                encounters[piece].cost(objective);
                encounters[piece].add_slopes(slopes);
            });
        });
        for (std::size_t piece = 1; piece < pieces.size(); ++piece)
            std::ranges::transform(pieces[0], pieces[piece], pieces[0].begin(), std::plus());
        const float rate = schedule.first_rate * std::pow(schedule.last_rate / schedule.first_rate, done);
        // A small part takes small steps.
        for (std::size_t i = 0; i < parts.size(); ++i)
            steppers[i].step(parts[i], &pieces[0][first_slope[i]], rate * std::min(1.0F, 0.2F + 10 * parts[i].extent));
        if (schedule.constrain) schedule.constrain(parts);
    }
    parallel_each(parts.size(), [&](std::size_t i) { parts[i].refresh(); });
}

}  // namespace hitlab::search
