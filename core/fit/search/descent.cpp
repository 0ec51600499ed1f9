#include "core/fit/search/steps.hpp"

#include "core/base/parallel.hpp"

namespace hitlab::search {
namespace {

/// Work is split into chunks of a fixed size, whose sums are added in order, so the thread count changes nothing.
constexpr std::size_t probes_a_piece = 512;

/// Calls `visit` for `count` probes from `first` on, wrapping at the end, in runs that fit into ProbePairs.
void for_each_run(std::span<const Probe> probes, std::size_t first, std::size_t count, const auto& visit) {
    while (count > 0) {
        first %= probes.size();
        const std::size_t size = std::min({count, ProbePairs::max_probes, probes.size() - first});
        visit(probes.subspan(first, size));
        first += size;
        count -= size;
    }
}

/// The Adam optimiser's state for one part.
class AdamState {
public:
    explicit AdamState(const SearchPart& part)
        : mean_(gradient_count(part) + 1, Gradient(0)), spread_(mean_), pivots_(mean_.size(), Gradient(0)) {}

    void step(SearchPart& part, const Gradient* gradients, float rate) {
        ++steps_;
        if (part.is_round()) return step_round(part, gradients, rate);
        part.type == PartType::box ? step_box(part, gradients, rate) : step_hull(part, gradients, rate);
    }

    /// Updates a hull's pivots. Its redundant planes are repositioned, unless `random` is null.
    void refresh(SearchPart& part, Random* random) {
        const std::vector<Vec3> corners = part.refresh(random);
        for (int i = 0; i < part.planes.count; ++i) {
            Gradient sum(part.center * 1e-6F, 1e-6F);
            for (const Vec3& corner : corners) {
                if (dot(part.planes.normal(i), Point(corner) - part.center) > part.planes.offset[i] - 1e-5F)
                    sum += Gradient(corner, 1);
            }
            pivots_[i] = sum / sum.w;
        }
    }

private:
    /// Returns Adam's step, of about unit length for a steady gradient. X, Y and Z share a scale, so it is isotropic.
    Gradient direction(std::size_t slot, const Gradient& gradient) {
        const float vector_size = dot(Point(gradient), Point(gradient)) / 2;
        const auto age = static_cast<float>(steps_);
        mean_[slot] = mix(mean_[slot], gradient, std::max(0.25F, 1 / age));
        spread_[slot] =
            mix(spread_[slot], Gradient(Point(vector_size), gradient.w * gradient.w), std::max(0.03F, 1 / age));
        return -mean_[slot] / (sqrt(spread_[slot]) + Gradient(Point(1e-3F), 1));
    }

    void step_round(SearchPart& part, const Gradient* gradients, float rate) {
        const bool is_sphere = part.type == PartType::sphere;
        const Gradient both = gradients[0] + gradients[1];
        const Gradient first = direction(0, is_sphere ? both : Gradient(Point(gradients[0]), both.w)) * rate;
        part.a += Point(first);
        part.b = is_sphere ? part.a : part.b + Point(direction(1, gradients[1])) * rate;
        part.radius = std::max(part.radius + 0.7F * first.w, thinnest);
        part.refresh();
    }

    void step_box(SearchPart& part, const Gradient* gradients, float rate) {
        Point torque(0);
        for (int i = 0; i < 6; ++i) torque += cross(part.planes.normal(i), Point(gradients[i]));
        const glm::quat turn =
            normalize(glm::quat(1, Point(direction(6, {torque, 0})) * (0.5F * rate / (part.extent + 0.01F))));
        for (int i = 0; i < 6; ++i)
            part.planes.set(i, turn * part.planes.normal(i),
                            part.planes.offset[i] + direction(i, {0, 0, 0, gradients[i].w}).w * rate);
        part.refresh();
    }

    void step_hull(SearchPart& part, const Gradient* gradients, float rate) {
        for (int i = 0; i < part.planes.count; ++i) {
            // A plane tilts about the middle of its own face, which decouples tilting from shifting.
            const Point normal = part.planes.normal(i);
            const Point pivot = Point(pivots_[i]) - part.center;
            const Point about_pivot = Point(gradients[i]) + pivot * gradients[i].w;
            const Gradient move =
                direction(i, {about_pivot - normal * dot(about_pivot, normal), gradients[i].w}) * rate;
            const Point tilted = normalize(normal + Point(move) * (2 / (part.extent + 0.01F)));
            part.planes.set(i, tilted, part.planes.offset[i] + move.w + dot(tilted - normal, pivot));
        }
    }

    std::vector<Gradient> mean_, spread_, pivots_;
    int steps_ = 0;
};

}  // namespace

double total_cost(std::span<const SearchPart> parts, std::span<const Probe> probes, const Objective& objective) {
    constexpr std::size_t piece_size = 8 * probes_a_piece;
    std::vector<double> sums((probes.size() + piece_size - 1) / piece_size);
    parallel_each(sums.size(), [&](std::size_t piece) {
        ProbePairs probe_pairs;
        const std::size_t first = piece * piece_size;
        for_each_run(probes, first, std::min(piece_size, probes.size() - first), [&](std::span<const Probe> run) {
            probe_pairs.find(parts, run, objective.motions, false);
            sums[piece] += probe_pairs.cost(objective);
        });
    });
    double total = 0;
    for (const double sum : sums) total += sum;
    return total;
}

void descend(std::span<SearchPart> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random) {
    assert(schedule.batch > 0 && schedule.first_rate > 0 && objective.smoothing > 0);
    if (parts.empty() || probes.empty()) return;
    std::vector<int> first_gradient{0};
    for (const SearchPart& part : parts) first_gradient.push_back(first_gradient.back() + gradient_count(part));
    std::vector<AdamState> optimisers(parts.begin(), parts.end());
    const std::size_t batch = std::min<std::size_t>(schedule.batch, probes.size());
    std::vector<std::vector<Gradient>> pieces((batch + probes_a_piece - 1) / probes_a_piece);
    std::vector<ProbePairs> probe_pairs(pieces.size());
    const float last_smoothing = objective.smoothing;
    std::size_t cursor = random.index(probes.size());

    for (int step = 0; step < schedule.steps; ++step, cursor += batch) {
        const float done = static_cast<float>(step) / static_cast<float>(schedule.steps);
        objective.smoothing = last_smoothing * std::pow(schedule.first_smoothing, 1 - done);
        if (step % 25 == 0 && std::ranges::count(parts, PartType::hull, &SearchPart::type) > 0) {
            const std::uint64_t seed = random.bits();
            parallel_each(parts.size(), [&](std::size_t i) {
                Random own(seed + i);
                if (parts[i].type == PartType::hull) optimisers[i].refresh(parts[i], done < 0.8F ? &own : nullptr);
            });
        }
        parallel_each(pieces.size(), [&](std::size_t piece) {
            std::vector<Gradient>& gradients = pieces[piece];
            gradients.assign(first_gradient.back(), Gradient(0));
            const std::size_t count = std::min(probes_a_piece, batch - piece * probes_a_piece);
            for_each_run(probes, cursor + piece * probes_a_piece, count, [&](std::span<const Probe> run) {
                probe_pairs[piece].find(parts, run, objective.motions, true);
                probe_pairs[piece].cost(objective);
                probe_pairs[piece].add_gradients(gradients);
            });
        });
        for (std::size_t piece = 1; piece < pieces.size(); ++piece)
            std::ranges::transform(pieces[0], pieces[piece], pieces[0].begin(), std::plus());
        const float rate = schedule.first_rate * std::pow(schedule.last_rate / schedule.first_rate, done);
        // A small part takes small steps.
        for (std::size_t i = 0; i < parts.size(); ++i)
            optimisers[i].step(parts[i], &pieces[0][first_gradient[i]],
                               rate * std::min(1.0F, 0.2F + 10 * parts[i].extent));
        if (schedule.constrain) schedule.constrain(parts);
    }
    parallel_each(parts.size(), [&](std::size_t i) { parts[i].refresh(); });
}

}  // namespace hitlab::search
