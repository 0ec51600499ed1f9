#include "core/fit/search/model_samples.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/inside.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab::search {
namespace {

constexpr std::size_t blocks = 64;
constexpr std::size_t space_points = 20'000;
constexpr std::size_t surface_samples = 10'000;
/// Half the width of the smallest door, as a share of the diagonal.
constexpr double smallest_door = 0.035;
/// A point this near to the surface sees the air on both sides of it.
constexpr double on_a_sheet = 1e-4;

/// Runs `fill(random, list)` on a fixed number of lists, so that the result does not depend on the threads.
template <class T, class Fill>
std::vector<T> in_blocks(std::uint64_t seed, const Fill& fill) {
    std::vector<std::vector<T>> lists(blocks);
    parallel_each(blocks, [&](std::size_t block) {
        Random random(seed * blocks + block);
        fill(random, lists[block]);
    });
    std::vector<T> all;
    all.reserve(2 * blocks * lists[0].size());
    for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

/// Shuffles the items. The first `in_order` must be in random order already.
template <class T>
void shuffle(std::vector<T>& items, std::size_t in_order = 0) {
    Random random(9);
    for (std::size_t i = in_order; i < items.size(); ++i) std::swap(items[i], items[random.index(i + 1)]);
}

class ModelSampler {
public:
    ModelSampler(const ColliderPtr& model, const World& locked, double tolerance)
        : mesh_(*as_mesh(model->parts()[0])),
          locked_(locked),
          size_(model->bounds().diagonal()),
          to_model_{Mat3(size_), model->bounds().center()},
          tolerance_(tolerance / size_),
          model_(std::vector<Instance>{{model, to_model_.inverse()}}) {
        if (is_blocky(mesh_))
            air_.emplace(target_.emplace(model), Mat3(1), smallest_door * size_, model->bounds().min.y);
        std::vector<Vec3> points = compacted(mesh_).vertices;
        for (Vec3& point : points) point = (point - to_model_.offset) / size_;
        box_ = bounding_box(points, bounding_box(extreme_points(points, 64)).axes);
        wrap_ = LineSource(points, box_);
    }

    ModelSamples run(std::size_t probe_count) {
        ModelSamples sampled{to_model_, static_cast<float>(tolerance_)};
        std::vector<RayResult> seen = in_blocks<RayResult>(1, [&](Random& random, std::vector<RayResult>& list) {
            std::vector<Ray> rays(probe_count / blocks);
            for (Ray& ray : rays) ray = wrap_.draw(random);
            list = cast(rays);
        });
        const auto hits = static_cast<double>(
            std::ranges::count_if(seen, [](const RayResult& each) { return each.probe.kind == Probe::Kind::hit; }));
        front_share_ = static_cast<double>(std::ranges::count(seen, true, &RayResult::is_front)) / std::max(hits, 1.0);

        const std::vector<Vec3> enclosed = classify_space(sampled);
        // Few lines from outside get into a room, so rays that start in it keep it from being filled.
        const auto inner_count =
            static_cast<std::size_t>(hits * std::min(0.5, 2.0 * static_cast<double>(enclosed.size()) / space_points));
        const std::size_t outer_count = seen.size();
        const auto inner = in_blocks<RayResult>(3, [&](Random& random, std::vector<RayResult>& list) {
            std::vector<Ray> rays(inner_count / blocks);
            for (Ray& ray : rays) ray = {enclosed[random.index(enclosed.size())], random.direction(), 1};
            list = cast(rays);
        });
        seen.insert(seen.end(), inner.begin(), inner.end());
        shuffle(seen, outer_count);

        sampled.probes.reserve(seen.size() * 6 / 5);
        std::size_t on_surface = 0;
        for (const RayResult& each : seen) {
            sampled.probes.push_back(each.probe);
            if (each.probe.kind == Probe::Kind::hit && on_surface++ < std::max(surface_samples, probe_count / 16))
                add_sample(sampled, each.sample);
        }
        add_solid_probes(sampled, hits);
        shuffle(sampled.probes, seen.size());
        shuffle(sampled.samples);
        sampled.hit_share = static_cast<float>(std::max(hits, 1.0) / static_cast<double>(sampled.probes.size()));
        return sampled;
    }

private:
    struct RayResult {
        Probe probe;
        Sample sample;
        bool is_front = false;
    };

    [[nodiscard]] bool is_front(const Hit& hit) const {
        return dot(area_normal(mesh_.corners(hit.triangle)), hit.normal) > 0;
    }

    [[nodiscard]] std::vector<RayResult> cast(std::span<const Ray> rays) const {
        std::vector<std::optional<Hit>> hits(rays.size());
        cast_batch(model_, rays, 0, hits, two_sided);
        std::vector<RayResult> seen;
        seen.reserve(rays.size());
        for (std::size_t i = 0; i < rays.size(); ++i) seen.push_back(result_of(rays[i], hits[i]));
        return seen;
    }

    [[nodiscard]] RayResult result_of(const Ray& ray, const std::optional<Hit>& hit) const {
        const double free_end = hit ? hit->distance - tolerance_ : ray.max_distance;
        const double window_end = hit ? hit->distance + tolerance_ : free_end;
        RayResult result{{ray.origin, ray.direction, 0, static_cast<float>(free_end), static_cast<float>(window_end)}};
        if (hit) {
            result = {result.probe, {hit->point, hit->normal, hit->triangle}, is_front(*hit)};
            result.probe.kind = Probe::Kind::hit;
        }
        if (locked_.size() == 0) return result;
        if (const auto stopped =
                raycast(locked_, {to_model_(ray.origin), ray.direction, window_end * size_}, two_sided)) {
            (stopped->distance < free_end * size_ ? result.probe.fixed_free : result.probe.fixed_window) = -reach;
        }
        return result;
    }

    /// A room with single-sided walls is wound like a solid, but it can be entered.
    [[nodiscard]] PointClass solid_unless_entered(const Vec3& point) const {
        const bool is_entered =
            air_ && !closest_point(model_, point, on_a_sheet) && air_->is_seen_from(to_model_(point));
        return is_entered ? PointClass::enclosed : PointClass::solid;
    }

    /// Classifies a point by a vote of rays. It is solid if it sees mostly back faces.
    [[nodiscard]] PointClass classify(const Vec3& point, Random& random) const {
        static const std::vector<Vec3> directions = even_directions(12);
        const Quat turn = random.rotation();
        // If both front and back faces are seen from outside, the winding is unreliable.
        const bool is_wound = front_share_ > 0.8 || front_share_ < 0.2;
        // Consecutive rays point far apart, so that the vote ends early.
        std::array<Vec3, 12> turned{};
        for (std::size_t i = 0; i < turned.size(); ++i) turned[i] = turn * directions[i * 5 % 12];
        if (!is_wound)
            return vote_by_rays(model_, point, turned, 0) == PointClass::open ? PointClass::open
                                                                              : solid_unless_entered(point);
        const auto is_back_face = [&](const Hit& hit) { return is_front(hit) != (front_share_ > 0.5); };
        const PointClass vote = vote_by_rays(model_, point, turned, 3, is_back_face);
        return vote == PointClass::solid ? solid_unless_entered(point) : vote;
    }

    /// Finds the solid points, and returns the free ones from which little of the outside can be seen.
    std::vector<Vec3> classify_space(ModelSamples& sampled) const {
        using Verdict = std::pair<Vec3, PointClass>;
        std::vector<Vec3> enclosed;
        for (const auto& [point, space] : in_blocks<Verdict>(2, [&](Random& random, std::vector<Verdict>& list) {
                 while (list.size() < space_points / blocks) {
                     const Vec3 where = box_.center + box_.axes * random.in_box({-box_.half, box_.half});
                     list.emplace_back(where, classify(where, random));
                 }
             })) {
            if (space == PointClass::enclosed) enclosed.push_back(point);
            if (space == PointClass::solid) sampled.solid.emplace_back(point);
        }
        const std::size_t stride = 1 + sampled.solid.size() / 4000;
        for (std::size_t i = 0; i < sampled.solid.size(); i += stride) add_sample(sampled, {sampled.solid[i]});
        sampled.sample_volume = static_cast<float>(8 * box_.half.x * box_.half.y * box_.half.z *
                                                   static_cast<double>(stride) / space_points);
        return enclosed;
    }

    [[nodiscard]] bool is_locked_near(const Point& point, double gap) const {
        return locked_.size() > 0 && closest_point(locked_, to_model_(point), gap * size_);
    }

    void add_sample(ModelSamples& sampled, const Sample& sample) const {
        if (!is_locked_near(sample.position, tolerance_ / 2)) sampled.samples.push_back(sample);
    }

    /// Lines cannot tell a solid from a shell, so points deep inside are added as probes that should be covered.
    void add_solid_probes(ModelSamples& sampled, double hits) const {
        std::vector<char> is_deep(sampled.solid.size());
        parallel_for(is_deep.size(), 256, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const Point& point = sampled.solid[i];
                is_deep[i] =
                    static_cast<char>(!closest_point(model_, point, tolerance_ / 2) && !is_locked_near(point, 0));
            }
        });
        std::vector<Point> deep;
        for (std::size_t i = 0; i < is_deep.size(); ++i) {
            if (is_deep[i]) deep.push_back(sampled.solid[i]);
        }
        const double share = 0.15 * static_cast<double>(deep.size()) / static_cast<double>(sampled.solid.size() + 1);
        for (std::size_t i = 0; static_cast<double>(i) < share * hits; ++i)
            sampled.probes.push_back({.origin = deep[i % deep.size()], .kind = Probe::Kind::solid});
    }

    const Mesh& mesh_;
    const World& locked_;
    double size_;
    Affine to_model_;
    double tolerance_;
    /// The model, in the search's space.
    World model_;
    Box box_;
    LineSource wrap_;
    double front_share_ = 1;
    std::optional<DistanceTarget> target_;
    /// Only a blocky model, which may be a building, gets a flood fill.
    std::optional<Air> air_;
};

/// Lines that miss by less than this still show where a part must not be.
constexpr double near_miss = 0.015;
constexpr double run_up = 0.3;

}  // namespace

ModelSamples sample_model(const ColliderPtr& model, const World& locked, double tolerance, std::size_t probe_count) {
    assert(model && as_mesh(model->parts()[0]) && tolerance > 0);
    const ProfileScope scope("Sample the model");
    return ModelSampler(model, locked, tolerance).run(probe_count);
}

LineSource::LineSource(std::span<const Vec3> points, const Box& box)
    : box_{box.center, box.half + near_miss, box.axes} {
    assert(!points.empty());
    const Vec3& half = box_.half;
    areas_ = Vec3(half.y * half.z) + Vec3(0, 1, 1) * (half.z * half.x) + Vec3(0, 0, 1) * (half.x * half.y);
    std::vector<Vec3> normals = even_directions(plane_count - 6);
    for (int axis = 0; axis < 3; ++axis) normals.insert(normals.end(), {box.axes[axis], -box.axes[axis]});
    for (std::size_t i = 0; i < plane_count; ++i) {
        double height = -infinity;
        for (const Vec3& point : points) height = std::max(height, dot(point, normals[i]));
        x_[i] = static_cast<float>(normals[i].x);
        y_[i] = static_cast<float>(normals[i].y);
        z_[i] = static_cast<float>(normals[i].z);
        heights_[i] = static_cast<float>(height + near_miss);
    }
}

// Uniformly distributed lines enter a convex body at uniform points, in cosine-weighted directions. Lines through the
// box that miss the k-DOP are rejected.
Ray LineSource::draw(Random& random) const {
    for (;;) {
        const double pick = random.uniform(0, areas_.z);
        const int axis = static_cast<int>(pick > areas_.x) + static_cast<int>(pick > areas_.y);
        const Vec3 inward = box_.axes[axis] * (random.uniform() < 0.5 ? 1.0 : -1.0);
        const Vec3 spot = random.in_box({-box_.half, box_.half});
        const Vec3 start = box_.center + box_.axes * spot - box_.axes[axis] * spot[axis] - inward * box_.half[axis];
        Vec2 lean(1);
        while (dot(lean, lean) >= 1) lean = {random.uniform(-1, 1), random.uniform(-1, 1)};
        const Vec3 direction = box_.axes[(axis + 1) % 3] * lean.x + box_.axes[(axis + 2) % 3] * lean.y +
                               inward * std::sqrt(1 - dot(lean, lean));

        // The planes are tested four at a time, which compilers vectorise.
        const glm::vec3 from(start), along(direction);
        std::array<float, 4> enter{-9, -9, -9, -9}, leave{9, 9, 9, 9};
        for (std::size_t row = 0; row < plane_count; row += 4) {
            for (std::size_t lane = 0; lane < 4; ++lane) {
                const std::size_t i = row + lane;
                const float speed = x_[i] * along.x + y_[i] * along.y + z_[i] * along.z;
                const float t = (heights_[i] - x_[i] * from.x - y_[i] * from.y - z_[i] * from.z) / speed;
                const float away = std::copysign(1e30F, speed);
                const float in = t < -away ? t : -away, out = t > -away ? t : -away;
                enter[lane] = in > enter[lane] ? in : enter[lane];
                leave[lane] = out < leave[lane] ? out : leave[lane];
            }
        }
        const double first = std::ranges::max(enter), last = std::ranges::min(leave);
        if (first <= last) return {start + direction * (first - run_up), direction, last - first + 2 * run_up};
    }
}

}  // namespace hitlab::search
