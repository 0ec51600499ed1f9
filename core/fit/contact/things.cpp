#include "core/fit/contact/things.hpp"

#include "core/base/parallel.hpp"

namespace hitlab::contact {
namespace {

// These are the shares of a thing's area that must face along its axes.
constexpr double blocky_share = 0.6;
constexpr double partly_blocky_share = 0.35;
// These are the passes' shares of the effort.
constexpr double faces_effort = 0.3;
constexpr double plain_effort = 0.5;
constexpr double least_effort = 0.25;

constexpr int max_parts_for_plainness = 2;
/// A gap is fine below this share of the default.
constexpr double fine_gap = 0.25;
/// Plane cuts do not beat so many equal wedges.
constexpr int many_wedges = 10;
/// How far the corners of a single hull are drawn in, in gaps.
constexpr std::array<double, 3> drawings_in{0.3, 0.6, 0.88};

double square_share_of(const Task& task, const ModelPiece& piece) {
    double square = 0;
    for (const ModelPiece::Face& face : piece.faces) square += task.is_square(face.normal) ? piece.area_of(face) : 0;
    return square / std::max(piece.area(), task.tolerance.rounding * task.tolerance.rounding);
}

/// Returns whether a piece is made of several bodies whose faces are mostly level or upright, as stacked crates are.
bool is_a_stack(const ModelPiece& piece) {
    double upright = 0;
    bool has_bodies = false;
    for (const ModelPiece::Face& face : piece.faces) {
        const double rise = std::abs(face.normal.y);
        upright += rise > parallel || square(rise) < 1 - square(parallel) ? piece.area_of(face) : 0;
        has_bodies |= face.body != piece.faces[0].body;
    }
    return has_bodies && upright > blocky_share * piece.area();
}

int boxes_in(const Decomposition& decomposition) {
    const auto is_a_box = [](const Member& member) { return type_of(member.part) == ShapeType::box; };
    return static_cast<int>(std::ranges::count_if(decomposition.members, is_a_box));
}

Decomposition one_part(const Shape& part, const ModelPiece& piece) {
    return {{{part, piece}}, 0};
}

Decomposition wheel_for(const Task& task, const Thing& thing) {
    if (!thing.wheel || !(task.allows(ShapeType::cylinder) || task.allows(ShapeType::hull))) return {};
    const Result<Shape> part =
        task.allows(ShapeType::cylinder)
            ? Hull::of(*thing.wheel)
            : Hull::around(prism_for(*thing.wheel, task.options.hull_vertices)).map([](Hull hull) {
                  return Shape(std::move(hull));
              });
    if (!part) return {};
    // A wheel only has to keep the gap. Being round, it cannot stand on a flat as its model may.
    const std::optional<Fault> fault = task.fault_of(*part, outline_of(task, thing.piece));
    const World world(make_collider({*part}));
    const auto is_near = [&](const Vec3& point) {
        return closest_point(world, point, task.tolerance.left_out).has_value();
    };
    const bool is_valid = !(fault && fault->witness) && std::ranges::all_of(thing.piece.points, is_near);
    return is_valid ? one_part(*part, thing.piece) : Decomposition();
}

/// Returns one hull that lies as far inside the piece's corners as it bulges from its hollows, such as a tree's cone.
Decomposition drawn_in_hull(const Task& task, const ModelPiece& piece) {
    const Outline outline = outline_of(task, piece);
    const Aabb& box = outline.bounds;
    for (const double share : drawings_in) {
        ModelPiece smaller{.points = outline.mesh.vertices, .cuts = piece.cuts};
        for (Vec3& point : smaller.points) {
            Vec3 inward = box.center() - point;
            if (point.y < box.min.y + task.tolerance.flush) inward.y = 0;
            point += normalize_or(inward, Vec3(0)) * std::min(share * task.tolerance.gap, length(inward) / 2);
        }
        const Estimate estimate = estimate_part(task, smaller);
        if (!estimate.fits || !estimate.shaves.empty()) continue;
        const Shaped shaped = shape_for(task, smaller, estimate, 0, std::array{Affine{}});
        if (shaped.is_valid && !task.fault_of(shaped.part, outline)) return one_part(shaped.part, piece);
    }
    return {};
}

int slanted_parts_in(const Task& task, const Decomposition& decomposition) {
    return static_cast<int>(std::ranges::count_if(decomposition.members, [&](const Member& member) {
        return type_of(member.part) != ShapeType::box && !has_plain_hull(task, member.piece);
    }));
}

/// Finds the parts of one thing, by passes that each look for another kind of answer.
class ThingSolver {
public:
    ThingSolver(const Task& task, const Thing& thing, int max_parts, double effort, const FitWatcher& watcher)
        : task_(task),
          thing_(thing),
          max_parts_(max_parts),
          effort_(effort),
          watcher_(watcher),
          square_share_(square_share_of(task, thing.piece)),
          wants_boxes_(task.allows(ShapeType::box) && task.allows(ShapeType::hull) && !task.strategy.is_thrifty) {}

    [[nodiscard]] Solution run() const {
        if (const Decomposition wheel = wheel_for(task_, thing_); wheel.count() > 0) return {wheel, wheel};
        Decomposition one = search({}, 1, 1);
        if (one.count() == 0 && task_.strategy.is_thrifty && task_.allows(ShapeType::hull))
            one = drawn_in_hull(task_, thing_.piece);
        if (one.count() == 1 || max_parts_ == 1) return with_plainest(one, {});

        // The few cuts that solve a blocky thing exactly are easily missed among all others, so they get their own
        // pass.
        const bool is_blocky =
            square_share_ >= blocky_share && (task_.allows(ShapeType::box) || task_.allows(ShapeType::hull));
        const Decomposition blocks =
            is_blocky ? search({.follows_faces = true, .is_plain = wants_boxes_}, max_parts_, faces_effort)
                      : Decomposition();
        if (task_.pass.follows_faces || is_exact(blocks)) return {blocks, blocks};

        const bool may_turn = task_.strategy.uses_symmetry && task_.allows(ShapeType::hull) && !task_.options.symmetric;
        const Decomposition wedges =
            may_turn ? lathed(task_, thing_.piece, reach_of(max_parts_), watcher_.progress) : Decomposition();
        if (wedges.count() >= many_wedges || wedges.count() == 2) return {wedges, wedges};

        const Decomposition& known = wedges.is_better_than(blocks) ? wedges : blocks;
        const Decomposition free = search({}, known.count() > 0 ? std::min(known.count(), max_parts_) : max_parts_, 1);
        const Decomposition& fewest = free.is_better_than(known) ? free : known;
        if (wedges.count() > 0 && wedges.count() <= fewest.count() + 1) return {fewest, wedges};
        return with_plainest(fewest, blocks);
    }

private:
    [[nodiscard]] Decomposition search(const Pass& pass, int limit, double share) const {
        Task own = task_;
        own.pass = pass;
        return decompose(std::move(own), thing_.piece, limit, share * effort_, watcher_);
    }

    /// Far below the usual gap, blocks that follow the faces are the model itself, and no other cut saves a part.
    [[nodiscard]] bool is_exact(const Decomposition& blocks) const {
        return blocks.count() > 0 && blocks.count() <= max_parts_ && slanted_parts_in(task_, blocks) == 0 &&
               task_.tolerance.gap < fine_gap * default_max_gap(task_.analysis.bounds);
    }

    /// Looks for parts that have boxes in place of slanted hulls, at the cost of one part for each of those.
    [[nodiscard]] Solution with_plainest(const Decomposition& fewest, const Decomposition& blocks) const {
        const bool is_angular = square_share_ >= partly_blocky_share || is_a_stack(thing_.piece);
        const int slanted = wants_boxes_ && is_angular ? slanted_parts_in(task_, fewest) : 0;
        // A box under a ramp would put a step before it.
        const auto is_a_ramp = [&](const Member& member) {
            return type_of(member.part) == ShapeType::hull && task_.strategy.drops_detail &&
                   !ramps_over(task_, member.piece, outline_of(task_, member.piece).mesh).empty();
        };
        if (slanted == 0 || std::ranges::any_of(fewest.members, is_a_ramp)) return {fewest, fewest};
        const int spare = task_.analysis.footing == Footing::floor ? std::min(slanted, max_parts_for_plainness) : 0;
        Decomposition plain = search({.is_plain = true}, fewest.count() + spare, plain_effort);
        if (!plain.is_better_than(blocks)) plain = blocks;
        const int more = plain.count() - fewest.count();
        if (plain.count() == 0 || more > spare || boxes_in(plain) - boxes_in(fewest) < more) return {fewest, fewest};
        return {more <= 0 ? plain : fewest, plain};
    }

    const Task& task_;
    const Thing& thing_;
    int max_parts_;
    double effort_;
    const FitWatcher& watcher_;
    double square_share_;
    bool wants_boxes_;
};

/// Returns the parts of a thing placed on its copy, or none if they do not meet the constraints there.
Decomposition copied(const Task& task, const Decomposition& original, const Affine& image) {
    Decomposition copy{.looseness = original.looseness};
    for (const Member& member : original.members) {
        copy.members.push_back({placed(member.part, image)});
        copy.members.back().piece.add(member.piece, image);
        if (task.fault_of(copy.members.back().part, outline_of(task, copy.members.back().piece))) return {};
    }
    return copy;
}

}  // namespace

std::vector<Solution> solve_things(const Task& task, std::span<const Thing> things, int max_parts, double effort,
                                   const FitWatcher& watcher) {
    if (things.size() == 1) return {ThingSolver(task, things[0], max_parts, effort, watcher).run()};
    // Things come the largest first, so a copy's parts are never scaled up.
    std::vector<std::optional<std::pair<std::size_t, Affine>>> originals(things.size());
    double area = 0;
    for (std::size_t i = 0; i < things.size(); ++i) {
        for (std::size_t k = 0; k < i && !originals[i] && task.strategy.uses_symmetry && !things[i].wheel; ++k) {
            const auto image =
                originals[k] ? std::nullopt : likeness(things[k].piece, things[i].piece, task.tolerance.flush);
            if (image) originals[i] = {k, *image};
        }
        if (!originals[i] && !things[i].is_ground) area += things[i].piece.area();
    }
    std::vector<Solution> solutions(things.size());
    const auto solve = [&](std::size_t i) {
        const Thing& thing = things[i];
        const double share =
            std::clamp(thing.piece.area() / std::max(area, square(task.tolerance.gap)), least_effort, 1.0);
        const int own_parts = std::max(max_parts - static_cast<int>(things.size()) / 2, std::min(max_parts, 2));
        const Task own = task.focused_on(thing.piece.surface());
        solutions[i] = ThingSolver(own, thing, own_parts, share * effort, {watcher.progress}).run();
    };
    parallel_each(things.size(), [&](std::size_t i) {
        if (!originals[i]) solve(i);
    });
    parallel_each(things.size(), [&](std::size_t i) {
        if (!originals[i]) return;
        const auto& [original, image] = originals[i].value();
        const auto& [fewest, plainest] = solutions[original];
        solutions[i] = {copied(task, fewest, image), copied(task, plainest, image)};
        if (fewest.count() > 0 && (solutions[i].fewest.count() == 0 || solutions[i].plainest.count() == 0)) solve(i);
    });
    return solutions;
}

}  // namespace hitlab::contact
