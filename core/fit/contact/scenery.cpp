#include "core/fit/contact/scenery.hpp"

#include "core/mesh/adjacency.hpp"
#include "core/mesh/simplify.hpp"

namespace hitlab::contact {
namespace {

// These are in square metres.
constexpr double min_scenery_area = 8;
/// A smaller patch of gentle slopes is the top of a rock or a bush, and not a place to walk.
constexpr double min_walkable_patch = 0.5;

constexpr double walkable_normal = std::numbers::sqrt2 / 2;
/// Ground rolls if this share of the model's outline slopes, and this share of those slopes lies in hollows.
constexpr double min_sloping_share = 0.5;
constexpr double min_hollow_share = 0.04;
// These are in metres.
constexpr double min_scenery_size = 4;
constexpr double min_hollow_depth = 0.05;
constexpr std::size_t hollow_samples = 400;
constexpr std::size_t bound_samples = 500;

bool stays_near(const Mesh& mesh, const Mesh& other, double error) {
    const DistanceTarget target(make_collider({MeshShape(other)}));
    return farthest_from(target, tagged_triangles(mesh), {.slack = error / 4, .above = error, .enough = error})
               .distance == 0;
}

/// The simplifier's error is an average, which a tip or a spike may far exceed.
Mesh reduced_within(const Mesh& mesh, double error) {
    for (const double share : {1.0, 0.25, 0.05}) {
        Mesh reduced = simplified_within(mesh, share * error);
        if (reduced.triangles.size() == mesh.triangles.size()) break;
        if (stays_near(mesh, reduced, error) && stays_near(reduced, mesh, error)) return reduced;
    }
    return mesh;
}

}  // namespace

bool is_scenery(const Analysis& analysis, int max_parts) {
    if (analysis.footing != Footing::floor) return false;
    const auto walkable = std::ranges::count_if(
        analysis.overhead->samples, [](const Overhead::Sample& sample) { return sample.normal.y >= walkable_normal; });
    if (analysis.overhead->area_of(walkable) >= min_scenery_area) return true;
    const bool is_as_usual =
        max_parts >= FitOptions().parts && analysis.max_gap >= identical * default_max_gap(analysis.bounds);
    return is_as_usual &&
           (analysis.size > min_scenery_size || analysis.passage.leads_through() || analysis.passage.leads_up());
}

bool has_rolling_ground(const Analysis& analysis) {
    const std::vector<Vec3>& slopes = analysis.floors.slopes();
    if (slopes.empty() || analysis.overhead->share_of(slopes.size()) < min_sloping_share) return false;
    // The middle of a chord between two points of convex ground lies in it.
    int chords = 0, hollows = 0;
    for (std::size_t i = 0; i < hollow_samples; ++i) {
        const auto pick = [&](double stride) {
            return slopes[static_cast<std::size_t>(glm::fract(stride * static_cast<double>(i)) *
                                                   static_cast<double>(slopes.size()))];
        };
        const Vec3 middle = (pick(std::numbers::phi) + pick(std::numbers::sqrt2)) / 2.0;
        const std::optional<Hit> ground = seen_from_above(analysis.model, middle);
        ++chords;
        hollows += static_cast<int>(!ground || ground->point.y < middle.y - min_hollow_depth);
    }
    return hollows >= min_hollow_share * chords;
}

// Two points cannot share a part if the middle between them is in the air, over two gaps from the model: each is at
// most one gap from the part, and the part bulges by at most one. This collects points of which no two can.
int fewest_parts_possible(const Analysis& analysis, int enough) {
    const double reach = 2 * analysis.max_gap;
    const auto are_apart = [&](const Vec3& a, const Vec3& b) {
        return std::ranges::any_of(std::array{0.5, 0.2, 0.8}, [&](double along) {
            const Vec3 point = mix(a, b, along);
            return !closest_point(analysis.model.world(), point, reach) && analysis.air.has_ball_at(point);
        });
    };
    std::vector<Vec3> apart;
    for (const SurfaceSample& at : sample_surface(analysis.mesh, bound_samples)) {
        if (std::ssize(apart) > enough) break;
        if (std::ranges::all_of(apart, [&](const Vec3& other) { return are_apart(at.point, other); }))
            apart.push_back(at.point);
    }
    return static_cast<int>(apart.size());
}

Mesh reduced_mesh(const Analysis& analysis, const Mesh& surface, double share) {
    const Tolerances tolerance{analysis.max_gap, analysis.size};
    Mesh whole = welded(surface);
    std::erase_if(whole.triangles, repeats_a_vertex);
    Mesh gentle{whole.vertices, {}}, rest = gentle;
    for (std::size_t i = 0; i < whole.triangles.size(); ++i) {
        const bool is_gentle = normalize_or(area_normal(whole.corners(i)), -upward).y >= walkable_normal;
        (is_gentle ? gentle : rest).triangles.push_back(whole.triangles[i]);
    }
    const auto pieces = [](const Mesh& mesh) {
        return mesh.triangles.empty() ? std::vector<Mesh>() : pieces_of(welded(mesh));
    };
    Mesh reduced;
    for (const Mesh& patch : pieces(gentle)) {
        if (patch.area() < min_walkable_patch) {
            rest.append(patch);
            continue;
        }
        const auto is_in_it = [&](const Floor& floor) {
            return floor.bounds.overlaps(patch.bounds().inflated(tolerance.flush));
        };
        const bool has_a_floor = std::ranges::any_of(analysis.floors.all(), is_in_it);
        const double error = has_a_floor ? search_share * analysis.floors.tolerance() : tolerance.simplified;
        reduced.append(reduced_within(patch, share * error));
    }
    for (const Mesh& piece : pieces(rest)) reduced.append(reduced_within(piece, share * tolerance.gap / 2));
    return welded(reduced);
}

}  // namespace hitlab::contact
