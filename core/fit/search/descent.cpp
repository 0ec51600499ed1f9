#include "core/fit/search/descent.hpp"

#include "core/base/parallel.hpp"

namespace hitlab::search {
namespace {

/// Work is cut into pieces of a fixed size, whose sums are added in order.
constexpr std::size_t probes_a_piece = 512;

/// For a polyhedron, by each plane's normal (xyz) and offset (w). For a round part, by a with the radius, and by b.
using Slope = glm::vec4;

int slope_count(const Part& part) {
    return part.is_round() ? 2 : part.planes.count;
}

struct Nearest {
    Approaches approaches;
    int free_part = -1, window_part = -1;
};

/// Finds the parts near a probe without a branch for each, since those could not be predicted.
class PartFinder {
public:
    PartFinder(std::span<const Part> parts, const Motions* motions)
        : parts_(parts), motions_(motions), near_(parts.size() + 1) {
        for (const Part& part : parts) balls_.emplace_back(part.center, part.extent);
    }

    /// A probe as one of the parts sees it.
    [[nodiscard]] Probe seen_by(int part, const Probe& probe) const {
        return motions_ ? motions_->at_rest(probe, parts_[part].bone) : probe;
    }

    Nearest nearest(const Probe& probe) {
        if (!motions_)
            return nearest_of(list_near([&](std::size_t i) { return is_near(balls_[i], balls_[i].w, probe); }), probe);
        const auto is_posed_near = [&](std::size_t i) {
            return motions_->is_near(balls_[i], balls_[i].w, parts_[i].bone, probe);
        };
        return nearest_of(list_near(is_posed_near), probe);
    }

private:
    std::span<const int> list_near(const auto& is_part_near) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < balls_.size(); ++i) {
            near_[count] = static_cast<int>(i);
            count += static_cast<std::size_t>(is_part_near(i)) & static_cast<std::size_t>(balls_[i].w > 0);
        }
        return std::span(near_).first(count);
    }

    [[nodiscard]] Nearest nearest_of(std::span<const int> indices, const Probe& probe) const {
        Nearest result{{{probe.fixed_free}, {probe.fixed_window}}};
        for (const int index : indices) {
            const Approaches found = approach(parts_[index], seen_by(index, probe));
            if (found.free.distance < result.approaches.free.distance) {
                result.approaches.free = found.free;
                result.free_part = index;
            }
            if (found.window.distance < result.approaches.window.distance) {
                result.approaches.window = found.window;
                result.window_part = index;
            }
        }
        return result;
    }

    std::span<const Part> parts_;
    const Motions* motions_;
    std::vector<glm::vec4> balls_;
    std::vector<int> near_;
};

void add_slope(const Part& part, const Probe& probe, const Approach& approach, float weight, Slope* slopes) {
    const Point point = probe.at(approach.t);
    if (part.is_round()) {
        const float fraction = axis_fraction(part, point);
        const Point away = point - mix(part.a, part.b, fraction);
        const Point pull = away * (-weight / (length(away) + 1e-9F));
        slopes[0] += Slope(pull * (1 - fraction), -weight);
        slopes[1] += Slope(pull * fraction, 0);
    } else {
        const Slope slope = Slope(point - part.center, -1) * weight;
        slopes[approach.first] += slope * (1 - approach.blend);
        slopes[approach.second] += slope * approach.blend;
    }
}

/// Adam's memory of one part's slopes.
class Stepper {
public:
    explicit Stepper(const Part& part)
        : mean_(slope_count(part) + 1, Slope(0)), spread_(mean_), pivots_(mean_.size(), Slope(0)) {}

    void step(Part& part, const Slope* slopes, float rate) {
        ++steps_;
        if (part.is_round()) return step_round(part, slopes, rate);
        part.type == PartType::box ? step_box(part, slopes, rate) : step_hull(part, slopes, rate);
    }

    /// For a hull. Its planes that touch nothing are given a new place, unless `random` is null.
    void refresh(Part& part, Random* random) {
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

    void step_round(Part& part, const Slope* slopes, float rate) {
        const bool is_sphere = part.type == PartType::sphere;
        const Slope first = direction(0, is_sphere ? slopes[0] + slopes[1] : slopes[0]) * rate;
        part.a += Point(first);
        part.b = is_sphere ? part.a : part.b + Point(direction(1, slopes[1])) * rate;
        part.radius = std::max(part.radius + 0.7F * first.w, thinnest);
        part.refresh();
    }

    void step_box(Part& part, const Slope* slopes, float rate) {
        Point torque(0);
        for (int i = 0; i < 6; ++i) torque += cross(part.planes.normal(i), Point(slopes[i]));
        const glm::quat turn =
            normalize(glm::quat(1, Point(direction(6, {torque, 0})) * (0.5F * rate / (part.extent + 0.01F))));
        for (int i = 0; i < 6; ++i)
            part.planes.set(i, turn * part.planes.normal(i),
                            part.planes.offset[i] + direction(i, {0, 0, 0, slopes[i].w}).w * rate);
        part.refresh();
    }

    void step_hull(Part& part, const Slope* slopes, float rate) {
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

double total_cost(std::span<const Part> parts, std::span<const Probe> probes, const Objective& objective) {
    constexpr std::size_t piece_size = 8 * probes_a_piece;
    std::vector<double> sums((probes.size() + piece_size - 1) / piece_size);
    parallel_each(sums.size(), [&](std::size_t piece) {
        PartFinder finder(parts, objective.motions);
        double sum = 0;
        for (const Probe& probe :
             probes.subspan(piece * piece_size, std::min(piece_size, probes.size() - piece * piece_size))) {
            const Approaches found = finder.nearest(probe).approaches;
            sum += objective.cost(probe, found.free.distance, found.window.distance).value;
        }
        sums[piece] = sum;
    });
    double total = 0;
    for (const double sum : sums) total += sum;
    return total;
}

void descend(std::span<Part> parts, std::span<const Probe> probes, Objective objective, const Schedule& schedule,
             Random& random) {
    if (parts.empty() || probes.empty()) return;
    std::vector<int> first_slope{0};
    for (const Part& part : parts) first_slope.push_back(first_slope.back() + slope_count(part));
    std::vector<Stepper> steppers(parts.begin(), parts.end());
    const std::size_t batch = std::min<std::size_t>(schedule.batch, probes.size());
    std::vector<std::vector<Slope>> pieces((batch + probes_a_piece - 1) / probes_a_piece);
    const float last_blur = objective.blur;
    std::size_t cursor = random.index(probes.size());

    for (int step = 0; step < schedule.steps; ++step, cursor += batch) {
        const float done = static_cast<float>(step) / static_cast<float>(schedule.steps);
        objective.blur = last_blur * std::pow(schedule.first_blur, 1 - done);
        for (std::size_t i = 0; step % 25 == 0 && i < parts.size(); ++i) {
            if (parts[i].type == PartType::hull) steppers[i].refresh(parts[i], done < 0.8F ? &random : nullptr);
        }
        parallel_each(pieces.size(), [&](std::size_t piece) {
            std::vector<Slope>& slopes = pieces[piece];
            slopes.assign(first_slope.back(), Slope(0));
            PartFinder finder(parts, objective.motions);
            std::size_t index = (cursor + piece * probes_a_piece) % probes.size();
            for (std::size_t left = std::min(probes_a_piece, batch - piece * probes_a_piece); left > 0; --left) {
                const Probe& probe = probes[index];
                index = index + 1 == probes.size() ? 0 : index + 1;
                const auto [found, free_part, window_part] = finder.nearest(probe);
                if (free_part < 0 && window_part < 0) continue;
                const Objective::Cost cost = objective.cost(probe, found.free.distance, found.window.distance);
                if (free_part >= 0)
                    add_slope(parts[free_part], finder.seen_by(free_part, probe), found.free, cost.by_free,
                              &slopes[first_slope[free_part]]);
                if (window_part >= 0)
                    add_slope(parts[window_part], finder.seen_by(window_part, probe), found.window, cost.by_window,
                              &slopes[first_slope[window_part]]);
            }
        });
        for (std::size_t piece = 1; piece < pieces.size(); ++piece)
            std::ranges::transform(pieces[0], pieces[piece], pieces[0].begin(), std::plus());
        const float rate = schedule.first_rate * std::pow(schedule.last_rate / schedule.first_rate, done);
        // A small part takes small steps.
        for (std::size_t i = 0; i < parts.size(); ++i)
            steppers[i].step(parts[i], &pieces[0][first_slope[i]], rate * std::min(1.0F, 0.2F + 10 * parts[i].extent));
        if (schedule.constrain) schedule.constrain(parts);
    }
    for (Part& part : parts) part.refresh();
}

}  // namespace hitlab::search
