// A sphere of radius r whose centre lies at a depth d in a solid bulges from it by at most r - d. The solid is sampled
// by points, each point is assigned to the sphere that would bulge least by containing it, and each sphere moves to
// where its points make it bulge least. That is Lloyd's algorithm, for this cost. Each new sphere goes to the subject
// that bulges most, near its worst point. Finally the radii grow until they contain every triangle.
//
// Near another link, a centre counts as less deep than it is. Spheres there then become small enough to keep to their
// own side of the space between the two.
//
// The search in core/fit also fits spheres, but it optimises raycast agreement, and starts again for each count.

#include "core/robot/spheres.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/inside.hpp"
#include "core/mesh/mesh.hpp"
#include "core/query/query.hpp"

namespace hitlab {
namespace {

constexpr std::size_t sphere_surface_samples = 2500;
constexpr std::size_t sphere_corner_samples = 700;
constexpr int sphere_inner_tries = 3000;
/// The rounds of Lloyd's algorithm after each new sphere, and at the end.
constexpr int settling_rounds = 4, last_settling_rounds = 25;
/// How often a sphere is removed and tried elsewhere at the end.
constexpr int sphere_relocations = 12;
/// A sphere may take this share of the space up to an obstacle. With half, those of both sides would just touch; the
/// rest is for the growth that covers the triangles between the samples.
constexpr double obstacle_share = 0.4;

/// Bulges are summed as eighth powers. Under a plain maximum, no sphere would gain by relieving the worst one.
double eighth_power(double x) {
    return square(square(square(x)));
}

}  // namespace

/// The depth of points in the solid that a surface bounds, ignoring inner walls.
class SolidDepth {
public:
    explicit SolidDepth(const ColliderPtr& surface) : whole_(surface), size_(surface->bounds().diagonal()) {
        const Mesh& mesh = *as_mesh(surface->parts()[0]);
        Mesh outer{mesh.vertices};
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            const Corners t = mesh.corners(i);
            const Vec3 center = (t[0] + t[1] + t[2]) / 3.0;
            const Vec3 off = normalize_or(area_normal(t), Vec3(0)) * (1e-4 * size_);
            if (!is_inside(center + off) || !is_inside(center - off)) outer.triangles.push_back(mesh.triangles[i]);
        }
        outer_ = outer.triangles.empty() ? whole_ : World(make_collider({MeshShape(std::move(outer))}));
    }

    [[nodiscard]] double size() const { return size_; }
    [[nodiscard]] double to_skin(const Vec3& point) const { return closest_point(outer_, point)->distance; }
    /// Returns the signed depth, which is negative outside.
    [[nodiscard]] double at(const Vec3& point) const { return is_inside(point) ? to_skin(point) : -to_skin(point); }

    [[nodiscard]] bool is_inside(const Vec3& point) const { return is_enclosed(whole_, point); }

private:
    World whole_, outer_;
    double size_;
};

struct SphereSite {
    Vec3 center{0};
    double depth = 0;
    /// Whether an obstacle has lowered its depth.
    bool is_hemmed_in = false;

    /// Returns how far a sphere here bulges if it contains `point`.
    [[nodiscard]] double bulge_for(const Vec3& point) const { return std::max(distance(center, point) - depth, 0.0); }
};

/// The spheres of one subject.
class SphereCover {
public:
    explicit SphereCover(const ColliderPtr& surface) : mesh_(*as_mesh(surface->parts()[0])), solid_(surface) {
        for (const SurfaceSample& at : sample_surface(mesh_, sphere_surface_samples)) points_.push_back(at.point);
        const Mesh corners = compacted(welded(mesh_));
        std::ranges::copy(extreme_points(corners.vertices, sphere_corner_samples), std::back_inserter(points_));
        Random random(1);
        for (int i = 0; i < sphere_inner_tries; ++i) {
            const Vec3 point = random.in_box(surface->bounds());
            if (solid_.is_inside(point)) inner_.push_back({point, solid_.to_skin(point)});
        }
        for (std::size_t i = 0; i < inner_.size(); i += 4) points_.push_back(inner_[i].center);
        const Vec3 middle = bounding_sphere(points_).center;
        sites_ = {{middle, solid_.at(middle)}};
        settle(settling_rounds);
    }

    [[nodiscard]] int count() const { return static_cast<int>(sites_.size()); }
    /// Returns the largest bulge, estimated from the sample points.
    [[nodiscard]] double bulge() const { return std::ranges::max(bulges_); }
    /// Returns whether the bulge is below what the samples can resolve.
    [[nodiscard]] bool is_exact() const { return bulge() < 2e-3 * solid_.size(); }

    /// From now on, a sphere that reaches too near to an obstacle counts as bulging by more than `level`.
    void avoid(World obstacles, double level, double padding) {
        obstacles_ = std::move(obstacles);
        level_ = level;
        padding_ = padding;
        for (SphereSite& site : inner_) site = site_at(site.center, solid_.at(site.center));
        for (SphereSite& site : sites_) site = site_at(site.center, solid_.at(site.center));
        settle(settling_rounds);
    }

    [[nodiscard]] bool meets_an_obstacle() const {
        for (std::size_t i = 0; i < points_.size(); ++i) {
            if (sites_[owners_[i]].is_hemmed_in && bulges_[i] > level_) return true;
        }
        return false;
    }

    void add_sphere() {
        const Vec3 worst = points_[std::ranges::max_element(bulges_) - bulges_.begin()];
        SphereSite best = site_at(worst, 0);
        double best_gain = gain_by(best);
        // Among the sites that would lower that point's bulge, the one that helps all points most is chosen.
        const double to_beat = bulge();
        for (const SphereSite& site : inner_) {
            const double gain = site.bulge_for(worst) < to_beat ? gain_by(site) : 0;
            if (gain <= best_gain) continue;
            best_gain = gain;
            best = site;
        }
        sites_.push_back(best);
        settle(settling_rounds);
    }

    /// Relocates spheres, since those that were placed early may have become redundant.
    void polish() {
        settle(last_settling_rounds);
        Random random(2);
        for (int attempt = 0; attempt < sphere_relocations && count() > 2; ++attempt) {
            const std::vector<SphereSite> before = sites_;
            const double cost_before = cost();
            sites_.erase(sites_.begin() + static_cast<std::ptrdiff_t>(random.index(sites_.size())));
            settle(1);
            add_sphere();
            if (cost() >= cost_before) sites_ = before;
            assign();
        }
        level_out();
    }

    /// Returns the spheres, with radii that contain every triangle.
    [[nodiscard]] std::vector<Sphere> spheres() const {
        std::vector<Sphere> balls;
        for (const SphereSite& site : sites_) balls.push_back({site.center, 0});
        for (std::size_t i = 0; i < points_.size(); ++i) grow(balls[owners_[i]], points_[i]);
        for (std::size_t i = 0; i < mesh_.triangles.size(); ++i) cover(mesh_.corners(i), balls);
        std::erase_if(balls, [](const Sphere& ball) { return ball.radius == 0; });
        for (Sphere& ball : balls) ball.radius *= 1 + 1e-9;
        return balls;
    }

private:
    [[nodiscard]] SphereSite site_at(const Vec3& center, double depth) const {
        const std::optional<Hit> obstacle = obstacles_.size() > 0 ? closest_point(obstacles_, center) : std::nullopt;
        if (!obstacle) return {center, depth};
        const double room = glm::mix(depth, obstacle->distance, obstacle_share) - padding_;
        return {center, std::min(depth, room - level_), room - level_ < depth};
    }

    [[nodiscard]] double cost() const {
        double sum = 0;
        for (const double bulge : bulges_) sum += eighth_power(bulge / solid_.size());
        return sum;
    }

    [[nodiscard]] double gain_by(const SphereSite& site) const {
        double gain = 0;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            const double bulge = site.bulge_for(points_[i]);
            if (bulge < bulges_[i])
                gain += eighth_power(bulges_[i] / solid_.size()) - eighth_power(bulge / solid_.size());
        }
        return gain;
    }

    [[nodiscard]] std::size_t owner_of(const Vec3& point) const {
        return std::ranges::min_element(sites_, {}, [&](const SphereSite& site) { return site.bulge_for(point); }) -
               sites_.begin();
    }

    void assign() {
        owners_.clear();
        bulges_.clear();
        for (const Vec3& point : points_)
            bulges_.push_back(sites_[owners_.emplace_back(owner_of(point))].bulge_for(point));
    }

    /// Moves each site to minimise `cost_of(site, its points)`, by shrinking steps in random directions.
    template <class Cost>
    void move_sites(const Cost& cost_of) {
        std::vector<std::vector<Vec3>> held(sites_.size());
        for (std::size_t i = 0; i < points_.size(); ++i) held[owners_[i]].push_back(points_[i]);
        const double first_step = std::max(bulge(), 1e-3 * solid_.size()) / 2;
        parallel_each(sites_.size(), [&](std::size_t index) {
            SphereSite& site = sites_[index];
            Random random(index + 1000 * rounds_);
            double min_cost = cost_of(site, held[index]);
            for (double step = first_step; step > first_step / 30 && min_cost > 0; step *= 0.93) {
                const Vec3 center = site.center + random.direction() * step;
                // Most steps gain nothing even if they end inside, so the inside test is done last.
                SphereSite next{center, solid_.to_skin(center)};
                double cost = cost_of(next, held[index]);
                if (cost < min_cost) {
                    next = site_at(center, solid_.is_inside(center) ? next.depth : -next.depth);
                    cost = cost_of(next, held[index]);
                }
                if (cost >= min_cost) continue;
                min_cost = cost;
                site = next;
            }
        });
        ++rounds_;
        assign();
    }

    void settle(int rounds) {
        assign();
        for (int round = 0; round < rounds; ++round) {
            move_sites([&](const SphereSite& site, std::span<const Vec3> held) {
                double sum = 0;
                for (const Vec3& point : held) sum += eighth_power(site.bulge_for(point) / solid_.size());
                return sum;
            });
        }
    }

    /// Minimises each sphere's largest bulge, which is all that counts in the result.
    void level_out() {
        for (int round = 0; round < last_settling_rounds; ++round) {
            move_sites([](const SphereSite& site, std::span<const Vec3> held) {
                double worst = 0;
                for (const Vec3& point : held) worst = std::max(worst, site.bulge_for(point));
                return worst;
            });
        }
    }

    static void grow(Sphere& ball, const Vec3& point) {
        ball.radius = std::max(ball.radius, distance(ball.center, point));
    }

    /// A sphere that contains a triangle's corners contains all of it. A triangle that spans several is subdivided.
    void cover(const Corners& t, std::vector<Sphere>& balls) const {
        const auto holds = [&](const Sphere& ball) {
            return std::ranges::all_of(
                t, [&](const Vec3& p) { return length_squared(p - ball.center) <= square(ball.radius); });
        };
        if (std::ranges::any_of(balls, holds)) return;
        const int i =
            largest_axis({length_squared(t[1] - t[0]), length_squared(t[2] - t[1]), length_squared(t[0] - t[2])});
        const Vec3 middle = (t[i] + t[(i + 1) % 3]) / 2.0;
        const std::size_t owner = owner_of(middle);
        const bool has_one_owner = std::ranges::all_of(t, [&](const Vec3& p) { return owner_of(p) == owner; });
        if (has_one_owner || distance(t[i], middle) < 1e-3 * solid_.size()) {
            for (const Vec3& corner : t) grow(balls[owner], corner);
            return;
        }
        cover({t[i], middle, t[(i + 2) % 3]}, balls);
        cover({middle, t[(i + 1) % 3], t[(i + 2) % 3]}, balls);
    }

    const Mesh& mesh_;
    SolidDepth solid_;
    /// The points that must be enclosed.
    std::vector<Vec3> points_;
    /// Where a new sphere may start.
    std::vector<SphereSite> inner_;
    std::vector<SphereSite> sites_;
    /// For each point: its sphere, and how far that bulges to contain it.
    std::vector<std::size_t> owners_;
    std::vector<double> bulges_;
    std::size_t rounds_ = 0;
    World obstacles_;
    double level_ = 0, padding_ = 0;
};

EnclosingSpheres::EnclosingSpheres(std::vector<SphereSubject> subjects, Progress* progress)
    : subjects_(std::move(subjects)), covers_(subjects_.size()), progress_(progress) {
    parallel_each(subjects_.size(),
                  [&](std::size_t i) { covers_[i] = std::make_unique<SphereCover>(subjects_[i].surface); });
    for (const SphereSubject& subject : subjects_) spent_ += subject.copies;
}

EnclosingSpheres::~EnclosingSpheres() = default;

void EnclosingSpheres::spend(int budget, bool only_on_obstacles) {
    while (keep_going(progress_, std::min(1.0, 1.0 * spent_ / budget))) {
        std::optional<std::size_t> neediest;
        double need = 0;
        for (std::size_t i = 0; i < subjects_.size(); ++i) {
            const SphereCover& cover = *covers_[i];
            const bool is_wanted =
                cover.meets_an_obstacle() || (!only_on_obstacles && cover.bulge() > subjects_[i].enough);
            if (!is_wanted || cover.count() >= subjects_[i].max_spheres || cover.is_exact() ||
                spent_ + subjects_[i].copies > budget || cover.bulge() <= need)
                continue;
            neediest = i;
            need = cover.bulge();
        }
        if (!neediest) return;
        covers_[*neediest]->add_sphere();
        spent_ += subjects_[*neediest].copies;
    }
}

void EnclosingSpheres::avoid(std::span<const std::vector<Instance>> obstacles, double padding) {
    assert(obstacles.size() == subjects_.size());
    double level = 0;
    for (const std::unique_ptr<SphereCover>& cover : covers_) level = std::max(level, cover->bulge());
    parallel_each(subjects_.size(), [&](std::size_t i) {
        if (!obstacles[i].empty()) covers_[i]->avoid(World(obstacles[i]), level, padding);
    });
}

std::vector<std::vector<Sphere>> EnclosingSpheres::spheres(bool polishes) {
    std::vector<std::vector<Sphere>> all(subjects_.size());
    parallel_each(subjects_.size(), [&](std::size_t i) {
        if (polishes && keep_going(progress_, 1)) covers_[i]->polish();
        all[i] = covers_[i]->spheres();
    });
    return all;
}

}  // namespace hitlab
