#include <tuple>

#include "core/query/formula.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/back_ends.hpp"
#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

constexpr int claimed_enemies = 1000;
/// Bullet takes too long to build a larger world.
constexpr int max_bullet_enemies = 100'000;
constexpr double enemy_radius = 0.5;

struct Battlefield {
    std::vector<Vec3> enemies;
    std::vector<Ray> shots;

    static Battlefield line(int count) {
        Battlefield field{{}, {{Vec3(0), {0, 0, 1}, count + 1.0}}};
        for (int z = 1; z <= count; ++z) field.enemies.emplace_back(0, 0, z);
        return field;
    }

    /// Spreads the enemies uniformly in a ball, with 45 cubic metres each.
    static Battlefield scattered(int count) {
        const double radius = 2.2 * std::cbrt(count);
        Random random(1);
        Battlefield field{{},
                          rays_at(Aabb::around(Vec3(0), Vec3(radius / 2)), std::clamp(4'000'000 / count, 16, 2000))};
        for (Ray& shot : field.shots) shot.max_distance = 4 * radius;
        for (int i = 0; i < count; ++i) field.enemies.push_back(random.in_ball(radius));
        return field;
    }
};

void add_battle(Benchmark& contest, const std::string& layout, const Battlefield& field) {
    const auto count = static_cast<double>(field.enemies.size());
    const ColliderPtr ball = make_collider({Sphere{Vec3(0), enemy_radius}});
    std::vector<Instance> instances;
    for (const Vec3& enemy : field.enemies) instances.push_back({ball, {Mat3(1), enemy}});
    const std::vector<Ray>& shots = field.shots;
    contest.add({{std::string(our_engine), "formula, " + layout, count},
                 [shots, cloud = PointCloud(field.enemies), hits = std::vector<std::uint32_t>()]() mutable {
                     for (const Ray& shot : shots)
                         cloud.near_line(shot.origin, shot.at(shot.max_distance), enemy_radius, FormulaForm::clamped,
                                         hits);
                 },
                 shots.size()});
    contest.add({{std::string(our_engine), "RaycastAll, " + layout, count},
                 [shots, world = World(instances), hits = std::vector<Hit>()]() mutable {
                     for (const Ray& shot : shots) raycast_all(world, shot, hits);
                 },
                 shots.size()});
    if (count > max_bullet_enemies) return;
    contest.add({{std::string(bullet_engine), "RaycastAll, " + layout, count},
                 [shots, bullet = std::make_shared<BulletQueries>(instances)] {
                     for (const Ray& shot : shots) std::ignore = bullet->count_all(shot);
                 },
                 shots.size()});
}

/// Describes the crossover: the enemy count from which RaycastAll stays cheaper than the formula.
std::string describe_crossover(const Report& report, std::string_view engine, const std::string& layout) {
    std::optional<double> crossover;
    std::optional<Vec2> last;
    for (const Timings& row : report.rows) {
        if (row.engine != engine || row.variant != "RaycastAll, " + layout) continue;
        const Vec2 here = log(Vec2(
            *row.x, median_ratio(row.seconds, report.row(our_engine, "formula, " + layout, row.x).seconds).middle));
        if (here.y >= 0) crossover.reset();
        if (here.y < 0 && !crossover)
            crossover = last ? std::lerp(last->x, here.x, last->y / (last->y - here.y)) : here.x;
        last = here;
    }
    const double count = std::exp(crossover.value_or(last.value_or(Vec2(0)).x));
    const double step = std::pow(10.0, std::max(0.0, std::floor(std::log10(count)) - 1));
    return fmt::format("{}, {}: {} {} enemies.", engine, layout,
                       crossover ? "RaycastAll is lighter from about" : "the formula stays lighter up to",
                       with_commas(static_cast<std::size_t>(std::round(count / step) * step)));
}

Result<> measure_formula(const ExperimentSetup& lab, Report& report) {
    report.unit = "one shot";
    report.x_label = "enemies";
    double done = 0;
    for (const auto& [layout, make] :
         {std::pair("in a line", &Battlefield::line), {"scattered", &Battlefield::scattered}}) {
        // Sizes are measured one at a time, since together they would not fit in memory.
        for (int count = 10; count <= std::max(claimed_enemies, lab.count(1'000'000)); count *= 10) {
            Benchmark contest;
            add_battle(contest, layout, make(count));
            const double from = std::exchange(done, done + 1.0 / 12);
            HITLAB_TRY(rows, contest.run(lab.half_rounds(), lab.progress, from, done));
            std::ranges::move(rows, std::back_inserter(report.rows));
        }
        for (const std::string_view engine : both_engines)
            report.notes.push_back(describe_crossover(report, engine, layout));
    }
    std::ranges::stable_sort(report.rows, {},
                             [](const Timings& row) { return std::tuple(row.engine != our_engine, row.variant); });
    for (const std::string_view engine : both_engines) {
        Timings formula = report.row(our_engine, "formula, in a line", claimed_enemies);
        formula.engine = engine;
        report.claim_slower(report.row(engine, "RaycastAll, in a line", claimed_enemies), formula,
                            "RaycastAll costs more than the formula, at 1,000 in a line");
    }
    report.notes.emplace_back(
        "Enemies are spheres and the threshold is their radius, so both find the same ones. The formula gives no hit "
        "points and no order.");
    return {};
}

Result<Scene> formula_scene(const ExperimentSetup& /*lab*/) {
    Scene scene;
    for (const Vec3& place : Battlefield::line(claimed_enemies).enemies) {
        Object enemy = Object::of(built_in_asset("sphere"));
        enemy.name = fmt::format("enemy[{}]", scene.size());
        enemy.transform.position = place;
        scene.add(std::move(enemy));
    }
    scene.camera = {{3, 2, -5}, {0, 0, 8}};
    return scene;
}

}  // namespace

const Experiment formula_experiment{
    "formula", "For 1,000 enemies along z = 1 to 1000, the point-to-line formula is lighter than RaycastAll.",
    formula_scene, measure_formula};

}  // namespace hitlab
