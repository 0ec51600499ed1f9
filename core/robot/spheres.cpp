// A sphere whose centre lies at a depth d in a solid, and whose radius is r, bulges from it by at most r - d. So the
// solid is stood for by points, each belongs to the sphere that would bulge least by holding it, and each sphere moves
// to where its own points make it bulge least: Lloyd's method, for that cost. The next sphere always goes to the
// subject that bulges most, near its worst point. Last, the radii grow until they hold every triangle.
//
// The search in core/fit fits spheres too, but to where shots land, and anew for each number of them.

#include "core/robot/spheres.hpp"

#include <cassert>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/inside.hpp"
#include "core/mesh/sampling.hpp"
#include "core/query/query.hpp"

namespace hitlab {
namespace {

constexpr std::size_t sphere_surface_samples = 2500;
constexpr std::size_t sphere_corner_samples = 700;
constexpr int sphere_inner_tries = 3000;
/// Rounds of Lloyd's method after each new sphere, and at the end.
constexpr int settling_rounds = 4, last_settling_rounds = 25;
/// At the end, how often the least useful sphere is tried elsewhere.
constexpr int sphere_relocations = 12;

/// The power of the mean by which bulges are summed up. Under the plain maximum, a sphere that is not the worst would
/// have no reason to take points off one that is.
double eighth_power(double x) {
    return square(square(square(x)));
}

/// A surface as a solid: how deep a point lies in it, whatever walls it has inside.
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
    /// Negative outside.
    [[nodiscard]] double at(const Vec3& point) const { return is_inside(point) ? to_skin(point) : -to_skin(point); }

    [[nodiscard]] bool is_inside(const Vec3& point) const { return is_enclosed(whole_, point); }

private:
    World whole_, outer_;
    double size_;
};

struct Seat {
    Vec3 center{0};
    double depth = 0;

    /// By how much a sphere here bulges if it holds `point`.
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
        seats_ = {{middle, solid_.at(middle)}};
        settle(settling_rounds);
    }

    [[nodiscard]] int count() const { return static_cast<int>(seats_.size()); }
    /// As far as the points tell.
    [[nodiscard]] double bulge() const { return std::ranges::max(bulges_); }
    /// So near that samples no longer tell.
    [[nodiscard]] bool is_exact() const { return bulge() < 2e-3 * solid_.size(); }

    void add_sphere() {
        const Vec3 worst = points_[std::ranges::max_element(bulges_) - bulges_.begin()];
        Seat best{worst, 0};
        double max_gained = gain_by(best);
        // Of the seats that would hold it better, the one that helps all points most.
        const double to_beat = bulge();
        for (const Seat& seat : inner_) {
            const double gain = seat.bulge_for(worst) < to_beat ? gain_by(seat) : 0;
            if (gain <= max_gained) continue;
            max_gained = gain;
            best = seat;
        }
        seats_.push_back(best);
        settle(settling_rounds);
    }

    /// Spheres that were placed early may have been left with little to do.
    void polish() {
        settle(last_settling_rounds);
        Random random(2);
        for (int attempt = 0; attempt < sphere_relocations && count() > 2; ++attempt) {
            const std::vector<Seat> before = seats_;
            const double cost_before = cost();
            seats_.erase(seats_.begin() + static_cast<std::ptrdiff_t>(random.index(seats_.size())));
            settle(1);
            add_sphere();
            if (cost() >= cost_before) seats_ = before;
            assign();
        }
        level_out();
    }

    /// With radii that hold every triangle.
    [[nodiscard]] std::vector<Sphere> spheres() const {
        std::vector<Sphere> balls;
        for (const Seat& seat : seats_) balls.push_back({seat.center, 0});
        for (std::size_t i = 0; i < points_.size(); ++i) grow(balls[owners_[i]], points_[i]);
        for (std::size_t i = 0; i < mesh_.triangles.size(); ++i) cover(mesh_.corners(i), balls);
        std::erase_if(balls, [](const Sphere& ball) { return ball.radius == 0; });
        for (Sphere& ball : balls) ball.radius *= 1 + 1e-9;
        return balls;
    }

private:
    [[nodiscard]] double cost() const {
        double sum = 0;
        for (const double bulge : bulges_) sum += eighth_power(bulge / solid_.size());
        return sum;
    }

    [[nodiscard]] double gain_by(const Seat& seat) const {
        double gain = 0;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            const double bulge = seat.bulge_for(points_[i]);
            if (bulge < bulges_[i])
                gain += eighth_power(bulges_[i] / solid_.size()) - eighth_power(bulge / solid_.size());
        }
        return gain;
    }

    [[nodiscard]] std::size_t owner_of(const Vec3& point) const {
        return std::ranges::min_element(seats_, {}, [&](const Seat& seat) { return seat.bulge_for(point); }) -
               seats_.begin();
    }

    void assign() {
        owners_.clear();
        bulges_.clear();
        for (const Vec3& point : points_)
            bulges_.push_back(seats_[owners_.emplace_back(owner_of(point))].bulge_for(point));
    }

    /// Moves each seat to where `cost_of(seat, its points)` is least, by steps along some directions that shrink.
    template <class Cost>
    void move_seats(const Cost& cost_of) {
        std::vector<std::vector<Vec3>> held(seats_.size());
        for (std::size_t i = 0; i < points_.size(); ++i) held[owners_[i]].push_back(points_[i]);
        const double first_step = std::max(bulge(), 1e-3 * solid_.size()) / 2;
        parallel_each(seats_.size(), [&](std::size_t index) {
            Seat& seat = seats_[index];
            Random random(index + 1000 * rounds_);
            double least = cost_of(seat, held[index]);
            for (double step = first_step; step > first_step / 30 && least > 0; step *= 0.93) {
                const Vec3 center = seat.center + random.direction() * step;
                // Most steps are no gain even if they end inside, and need not be asked whether they do.
                Seat next{center, solid_.to_skin(center)};
                double cost = cost_of(next, held[index]);
                if (cost < least && !solid_.is_inside(center)) {
                    next.depth = -next.depth;
                    cost = cost_of(next, held[index]);
                }
                if (cost >= least) continue;
                least = cost;
                seat = next;
            }
        });
        ++rounds_;
        assign();
    }

    void settle(int rounds) {
        assign();
        for (int round = 0; round < rounds; ++round) {
            move_seats([&](const Seat& seat, std::span<const Vec3> held) {
                double sum = 0;
                for (const Vec3& point : held) sum += eighth_power(seat.bulge_for(point) / solid_.size());
                return sum;
            });
        }
    }

    /// In the end only each sphere's farthest point counts.
    void level_out() {
        for (int round = 0; round < last_settling_rounds; ++round) {
            move_seats([](const Seat& seat, std::span<const Vec3> held) {
                double worst = 0;
                for (const Vec3& point : held) worst = std::max(worst, seat.bulge_for(point));
                return worst;
            });
        }
    }

    static void grow(Sphere& ball, const Vec3& point) {
        ball.radius = std::max(ball.radius, distance(ball.center, point));
    }

    /// A sphere that holds the corners of a triangle holds all of it. One that lies across several is cut up.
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
    /// What has to be held.
    std::vector<Vec3> points_;
    /// Where a new sphere may start.
    std::vector<Seat> inner_;
    std::vector<Seat> seats_;
    /// For each point: its sphere, and by how much that bulges to hold it.
    std::vector<std::size_t> owners_;
    std::vector<double> bulges_;
    std::size_t rounds_ = 0;
};

}  // namespace

Result<std::vector<std::vector<Sphere>>> enclosing_spheres(std::span<const SphereSubject> subjects, int budget,
                                                           int max_each, Progress* progress) {
    std::vector<std::optional<SphereCover>> covers(subjects.size());
    parallel_each(subjects.size(), [&](std::size_t i) {
        if (keep_going(progress, 0)) covers[i].emplace(subjects[i].surface);
    });
    int spent = 0;
    for (const SphereSubject& subject : subjects) spent += subject.copies;
    assert(spent <= budget && max_each >= 1);
    while (keep_going(progress, 0.1 + 0.6 * spent / budget)) {
        std::optional<std::size_t> neediest;
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            const SphereCover& cover = *covers[i];
            const bool has_room = cover.count() < max_each && spent + subjects[i].copies <= budget;
            if (!has_room || cover.is_exact() || cover.bulge() <= subjects[i].enough) continue;
            if (!neediest || cover.bulge() > covers[*neediest]->bulge()) neediest = i;
        }
        if (!neediest) break;
        covers[*neediest]->add_sphere();
        spent += subjects[*neediest].copies;
    }
    std::vector<std::vector<Sphere>> spheres(subjects.size());
    parallel_each(subjects.size(), [&](std::size_t i) {
        if (!keep_going(progress, 0.7)) return;
        covers[i]->polish();
        spheres[i] = covers[i]->spheres();
    });
    if (!keep_going(progress, 1)) return fail("cancelled");
    return spheres;
}

}  // namespace hitlab
