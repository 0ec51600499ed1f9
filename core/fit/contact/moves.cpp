#include "core/fit/contact/steps.hpp"

#include <atomic>
#include <bit>
#include <map>
#include <set>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab::contact {
namespace {

using Cells = std::vector<Cell>;

// Penalties, in the units of looseness_of(), for a cut that is not along a face, not along an axis, or not symmetric,
// and for a part that does not contain all of its piece. They make the result look hand-made.
constexpr double off_face_penalty = 0.004;
constexpr double slant_penalty = 0.03;
constexpr double asymmetry_penalty = 0.06;

constexpr double shave_penalty = 0.04;
/// An upright cut through a door moves its jamb into the way.
constexpr double narrowing_penalty = 0.1;

constexpr std::size_t flats_an_axis = 7;
constexpr std::size_t levels_an_axis = 3;
constexpr std::size_t slanted_flats = 5;
constexpr std::size_t max_open_moves = 24;
constexpr std::size_t max_final_moves = 8;
constexpr std::size_t bodies_peeled = 5;
constexpr std::size_t max_bodies_apart = 12;
/// Where a piece is cut if nothing else suggests a place, as shares of its length.
constexpr std::array<double, 3> blind_cuts{0.5, 0.3, 0.7};
/// How far below the top of an arch a lintel may begin, in gaps.
constexpr std::array<double, 2> lintel_depths{0.94, 0.6};
/// A face with this share of a piece's surface counts as a wall or a floor.
constexpr double wall_share = 0.03;

struct Proposal {
    Cells cells;
    double penalty = 0;
};

template <class Measure>
double sum_over(const Move& move, const Measure& measure) {
    double sum = 0;
    for (const SubCell& sub_cell : move.sub_cells)
        sum += static_cast<double>(sub_cell.images.size()) * measure(sub_cell);
    return sum;
}

class MoveFinder {
public:
    MoveFinder(const Task& task, const ModelPiece& piece, MirrorSet mirrors)
        : task_(task),
          piece_(piece),
          mirrors_(mirrors),
          hull_(rough_hull(piece.points, task.tolerance.flush, 64)),
          center_(bounding_box(hull_.corners, task.frame).center),
          flats_(planar_regions_of(piece, task.tolerance.flush)) {}

    /// Returns the moves in no particular order.
    Moves find() {
        using Generator = void (MoveFinder::*)();
        // The first two are all that a pass along the faces uses.
        static constexpr std::array<Generator, 8> generators{
            &MoveFinder::propose_bodies, &MoveFinder::propose_faces,  &MoveFinder::propose_lintels,
            &MoveFinder::propose_levels, &MoveFinder::propose_slants, &MoveFinder::propose_concavity,
            &MoveFinder::propose_pairs,  &MoveFinder::propose_fans};
        find_walls();
        for (const Generator generator : std::span(generators).first(task_.pass.follows_faces ? 2 : generators.size()))
            (this->*generator)();

        Moves moves{std::vector<Move>(proposals_.size())};
        parallel_each(proposals_.size(), [&](std::size_t i) { moves.ranked[i] = tried(proposals_[i]); });
        std::erase_if(moves.ranked, [](const Move& move) { return move.sub_cells.empty(); });
        moves.work = work_;
        return moves;
    }

private:
    void find_walls() {
        const double area = piece_.area();
        for (const PlanarRegion& flat : flats_) {
            const bool faces_inward =
                extent_along(hull_.corners, flat.plane.normal).y > flat.plane.offset + task_.tolerance.gap;
            if (flat.area > wall_share * area && task_.is_square(flat.plane.normal) && (faces_inward || flat.is_sheet))
                walls_.push_back(flat.plane);
        }
    }

    [[nodiscard]] bool is_same(const Plane& a, const Plane& b) const {
        return dot(a.normal, b.normal) > identical &&
               std::abs(a.height(center_) - b.height(center_)) < 0.5 * task_.tolerance.flush;
    }

    void propose(const Plane& plane, double penalty) {
        const Vec2 heights = extent_along(hull_.corners, plane.normal) - plane.offset;
        if (heights.x > -1.1 * task_.tolerance.flush || heights.y < 1.1 * task_.tolerance.flush) return;
        const auto is_known = [&](const Plane& known) {
            return is_same(known, plane) || is_same(known.flipped(), plane);
        };
        if (std::ranges::any_of(planes_, is_known)) return;
        // Beside a large face, a cut would only raise a floor or thicken a wall.
        const auto is_beside = [&](const Plane& wall) {
            const double apart =
                distance(center_ - wall.normal * wall.height(center_), center_ - plane.normal * plane.height(center_));
            return std::abs(dot(wall.normal, plane.normal)) > parallel && apart > 3 * task_.tolerance.flush &&
                   apart < 1.1 * task_.tolerance.gap;
        };
        if (penalty >= off_face_penalty && std::ranges::any_of(walls_, is_beside)) return;
        const auto narrows = [&](const Bore& door) {
            const double off_center = std::abs(plane.height(door.center));
            return door.passage &&
                   std::abs(door.axis.y) + std::abs(plane.normal.y) + std::abs(dot(door.axis, plane.normal)) <
                       1 - nearly_parallel &&
                   off_center > task_.tolerance.flush && off_center < door.radius - task_.tolerance.flush;
        };
        if (std::ranges::any_of(task_.analysis.openings.bores(), narrows)) penalty += narrowing_penalty;
        planes_.push_back(plane);
        proposals_.push_back({{Cell{{plane}}, Cell{{plane.flipped()}}}, penalty});
        propose_with_image(plane, penalty);
    }

    void propose_with_image(const Plane& plane, double penalty) {
        for (std::size_t i = 0; i < task_.mirrors.size(); ++i) {
            const Plane& mirror = task_.mirrors[i];
            const double from_mirror = plane.height(mirror.normal * mirror.offset);
            if (!(mirrors_ >> i & 1) || std::abs(dot(mirror.normal, plane.normal)) < identical) continue;
            if (std::abs(from_mirror) < 2 * task_.tolerance.flush) continue;
            const Plane inner = from_mirror < 0 ? plane : plane.flipped();
            const Plane image = mirror.mirrored(inner);
            planes_.push_back(image);
            proposals_.push_back({{Cell{{inner, image}}, Cell{{inner.flipped()}}, Cell{{image.flipped()}}}, penalty});
        }
    }

    /// A sheet has no solid side, so it may go to either side of the cut, as a thin slab.
    void propose_on(const PlanarRegion& flat, double penalty) {
        if (!flat.is_sheet) return propose(flat.plane, penalty);
        for (const double side : {2, -2}) propose(flat.plane.raised(side * task_.tolerance.flush), penalty);
    }

    /// Takes each large body apart from the rest, with its mirror images, and all of them apart from each other.
    void propose_bodies() {
        std::map<int, std::vector<Vec3>> points;
        for (const ModelPiece::Face& face : piece_.faces)
            std::ranges::copy(piece_.corners_of(face), std::back_inserter(points[face.body]));
        if (points.size() < 2) return;
        Cells apart;
        for (const auto& [body, corners] : points) {
            body_bounds_[body] = bounding_box(corners, task_.frame);
            apart.push_back({{}, {body}});
        }
        std::ranges::stable_sort(apart, std::greater(),
                                 [&](const Cell& cell) { return length(body_bounds_[cell.bodies[0]].half); });
        if (apart.size() <= max_bodies_apart) proposals_.push_back({apart});
        std::vector<bool> is_peeled(apart.size() + 1);
        for (std::size_t i = 0, peeled = 0; i < apart.size() && apart.size() > 2 && peeled < bodies_peeled; ++i) {
            if (is_peeled[i]) continue;
            std::set<std::size_t> twins{i};
            for (const Affine& image : task_.images(mirrors_)) twins.insert(image_of(apart, i, image));
            Cells cells(1);
            for (std::size_t k = 0; k < apart.size(); ++k) {
                is_peeled[k] = is_peeled[k] || twins.contains(k);
                if (twins.contains(k)) cells.push_back(apart[k]);
                if (!twins.contains(k)) cells[0].bodies.push_back(apart[k].bodies[0]);
            }
            std::ranges::sort(cells[0].bodies);
            if (!cells[0].bodies.empty()) proposals_.push_back({cells});
            ++peeled;
        }
    }

    /// Cuts along the largest faces that are square to the axes, and along the mirrors.
    void propose_faces() {
        for (int i = 0; i < 3; ++i) {
            const Vec3& axis = task_.frame[i];
            const std::size_t enough = planes_.size() + flats_an_axis;
            for (const PlanarRegion& flat : flats_) {
                if (std::abs(dot(flat.plane.normal, axis)) < parallel || planes_.size() >= enough) continue;
                const Vec3 on_it = center_ - flat.plane.normal * flat.plane.height(center_);
                propose_on({Plane::through(on_it, axis), flat.area, flat.is_sheet}, 0);
            }
        }
        for (std::size_t i = 0; i < task_.mirrors.size(); ++i) {
            if (mirrors_ >> i & 1) propose(task_.mirrors[i], 0);
        }
    }

    /// Cuts off the lintel of an arched door: as low as the gap allows, or just above the player's head.
    void propose_lintels() {
        const auto is_in_the_piece = [&](const Vec3& point) { return height_above(hull_.planes, point) < 0; };
        for (const Bore& bore : task_.analysis.openings.bores()) {
            if (!bore.passage || std::abs(bore.axis.y) > 1 - parallel || !is_in_the_piece(bore.center)) continue;
            const std::optional<Hit> arch = raycast(task_.analysis.model.world(), {bore.center, upward}, two_sided);
            for (const double depth : lintel_depths) {
                if (arch) propose({upward, arch->point.y - depth * task_.tolerance.gap}, off_face_penalty / 2);
            }
        }
        double head = -infinity;
        for (const Capsule& body : task_.analysis.passage.clearances()) {
            if (is_in_the_piece(body.b)) head = std::max(head, body.b.y + body.radius);
        }
        if (head > -infinity) propose({upward, head + task_.tolerance.flush}, off_face_penalty / 2);
    }

    /// The cross-section changes at levels where many vertices lie.
    void propose_levels() {
        for (int i = 0; i < 3; ++i) {
            const Vec3& axis = task_.frame[i];
            const Vec2 extent = extent_along(hull_.corners, axis);
            std::map<long long, std::pair<int, double>> tallies;
            for (const Vec3& point : piece_.points) {
                auto& [count, level] = tallies[std::llround((dot(point, axis) - extent.x) / task_.tolerance.flush)];
                ++count;
                level = dot(point, axis);
            }
            std::vector<std::pair<int, double>> levels;
            for (const auto& [key, tally] : tallies) levels.push_back(tally);
            std::ranges::sort(levels, std::greater());
            const std::size_t enough = planes_.size() + levels_an_axis;
            for (std::size_t k = 0; k < levels.size() && planes_.size() < enough; ++k)
                propose({axis, levels[k].second}, off_face_penalty / 2);
            for (const double fraction : blind_cuts)
                propose({axis, std::lerp(extent.x, extent.y, fraction)}, off_face_penalty);
        }
    }

    [[nodiscard]] bool is_slanted(const Vec3& normal) const {
        return max_magnitude(normal * task_.frame) < nearly_parallel;
    }

    /// Cuts along the largest slanted faces, and across a slanted limb.
    void propose_slants() {
        const std::size_t enough = planes_.size() + slanted_flats;
        for (std::size_t i = 0; i < flats_.size() && planes_.size() < enough; ++i) {
            if (is_slanted(flats_[i].plane.normal)) propose_on(flats_[i], slant_penalty / 2);
        }
        const Mat3 spread = spread_axes(hull_.corners);
        for (int i = 0; i < 2; ++i) {
            if (!is_slanted(spread[i])) continue;
            const Vec2 extent = extent_along(hull_.corners, spread[i]);
            for (const double fraction : blind_cuts)
                propose({spread[i], std::lerp(extent.x, extent.y, fraction)}, slant_penalty);
        }
    }

    /// Cuts through the bottom of the deepest concavity, which removes it from both halves.
    void propose_concavity() {
        const Aabb box = Aabb::of(hull_.corners);
        Vec3 deepest(0);
        double lowest = 0;
        for (const Witness& witness : task_.witnesses) {
            const Vec3& point = witness.point;
            const double height = box.overlaps({point, point}) ? height_above(hull_.planes, point) : 0;
            if (height < lowest) std::tie(lowest, deepest) = std::pair(height, point);
        }
        if (lowest == 0) return;
        const Vec3 out = std::ranges::max(hull_.planes, {}, [&](const Plane& p) { return p.height(deepest); }).normal;
        for (int i = 0; i < 3; ++i) {
            propose(Plane::through(deepest, task_.frame[i]), off_face_penalty);
            const Vec3 normal = cross(out, task_.frame[i]);
            if (length(normal) > 0.5 && is_slanted(normalize(normal)))
                propose(Plane::through(deepest, normalize(normal)), slant_penalty);
        }
    }

    /// Under an arch, only a narrow range of cuts lets both the posts and the lintel fit one part each.
    void propose_pairs() {
        for (std::size_t i = 0; i < task_.mirrors.size(); ++i) {
            const Plane& mirror = task_.mirrors[i];
            const auto is_across = [&](const Bore& bore) {
                return bore.passage && std::abs(dot(bore.axis, mirror.normal)) < 0.1 &&
                       std::abs(mirror.height(bore.center)) < bore.radius / 2 &&
                       height_above(hull_.planes, bore.center) < task_.tolerance.gap;
            };
            const auto opening = std::ranges::find_if(task_.analysis.openings.bores(), is_across);
            if (!(mirrors_ >> i & 1) || opening == task_.analysis.openings.bores().end()) continue;
            for (int step = 4; step < 12; ++step)
                propose_with_image(mirror.raised(opening->radius * step / 12), off_face_penalty + narrowing_penalty);
        }
    }

    /// The first wedge starts `phase` wedges from one of the model's axes.
    [[nodiscard]] Cells wedges(const Ray& line, int count, double phase) const {
        assert(count >= 3);
        const int across = largest_axis(-absolute(line.direction * task_.frame));
        const Vec3 y = normalize(cross(line.direction, task_.frame[across]));
        const auto side = [&](int i) {
            const double angle = 2 * pi * (i + phase) / count;
            return Plane::through(line.origin, y * std::cos(angle) - cross(y, line.direction) * std::sin(angle));
        };
        Cells cells;
        for (int i = 0; i < count; ++i) cells.push_back({{side(i).flipped(), side(i + 1)}});
        return cells;
    }

    /// Returns the axes of the bores that the piece surrounds.
    [[nodiscard]] std::vector<Ray> bore_lines() const {
        std::vector<Ray> lines;
        for (const Bore& bore : task_.analysis.openings.bores()) {
            Vec3 origin = bore.center + bore.axis * dot(center_ - bore.center, bore.axis);
            for (const Plane& mirror : task_.mirrors) {
                if (std::abs(mirror.height(origin)) < 0.05 * bore.radius)
                    origin -= mirror.normal * mirror.height(origin);
            }
            const Mat3 basis = basis_around(bore.axis) * task_.tolerance.gap;
            const auto is_within = [&](const Vec3& off) {
                return height_above(hull_.planes, origin + off) < task_.tolerance.flush;
            };
            const auto is_known = [&](const Ray& line) {
                return line.direction == bore.axis && distance(line.origin, origin) < bore.radius / 2;
            };
            if (std::ranges::all_of(std::array{basis[0], basis[1], -basis[0], -basis[1]}, is_within) &&
                std::ranges::none_of(lines, is_known) && lines.size() < 3)
                lines.push_back({origin, bore.axis});
        }
        return lines;
    }

    /// A ring needs the fewest parts as equal wedges, which binary cuts find only if their number is a power of two.
    void propose_fans() {
        for (const Ray& line : bore_lines()) {
            // A handle may keep one side from fitting, so the opposite wedge is tried too.
            const auto has_a_fit = [&](int count) {
                const Cells cells = wedges(line, count, 0);
                return fits(cells[0]) || fits(cells[count / 2]);
            };
            int enough = std::clamp(task_.options.parts + 4, 4, max_wedges);
            if (!has_a_fit(enough)) continue;
            for (int too_few = 2; enough - too_few > 1;) {
                const int count = (too_few + enough) / 2;
                if (has_a_fit(count)) {
                    enough = count;
                } else {
                    too_few = count;
                }
            }
            for (int count = enough; count <= enough + 2; ++count) {
                for (const double phase : {0.0, 0.5}) proposals_.push_back({wedges(line, count, phase)});
            }
        }
    }

    [[nodiscard]] ModelPiece cut(const Cell& cell) const {
        ModelPiece part = cut_out(task_, piece_, cell);
        // Fitting each primitive to a piece costs more than building its hull.
        work_ += (task_.allows(ShapeType::hull) ? 600 : 2500) + piece_.points.size() / 4 + part.points.size();
        return part;
    }

    [[nodiscard]] bool fits(const Cell& cell) const {
        const ModelPiece part = cut(cell);
        return part.points.empty() || estimate_part(task_, part).fits;
    }

    /// Returns the index of a cell's mirror image, or the number of cells if it has none.
    [[nodiscard]] std::size_t image_of(const Cells& cells, std::size_t cell, const Affine& image) const {
        assert(cell < cells.size());
        // Two crossed braces have the same bounds.
        if (image == Affine{}) return cell;
        const auto is_image = [&](const Cell& other) {
            const auto has_plane = [&](const Plane& plane) {
                const Plane moved = placed(plane, image);
                return std::ranges::any_of(other.planes, [&](const Plane& side) { return is_same(side, moved); });
            };
            const auto has_body = [&](int body) {
                const Box& own = body_bounds_.at(body);
                return std::ranges::any_of(other.bodies, [&](int twin) {
                    const Box& theirs = body_bounds_.at(twin);
                    return distance(image(own.center), theirs.center) + distance(own.half, theirs.half) <
                           task_.tolerance.snug;
                });
            };
            const auto& [planes, bodies] = cells[cell];
            return other.planes.size() == planes.size() && other.bodies.size() == bodies.size() &&
                   std::ranges::all_of(planes, has_plane) && std::ranges::all_of(bodies, has_body);
        };
        return std::ranges::find_if(cells, is_image) - cells.begin();
    }

    /// Returns those of the piece's mirrors that map every cell onto a cell.
    [[nodiscard]] MirrorSet mirrors_of(const Cells& cells) const {
        MirrorSet kept = mirrors_;
        for (MirrorSet one = 1; one <= mirrors_; one *= 2) {
            const Affine image = task_.images(one).back();
            for (std::size_t i = 0; i < cells.size() && (kept & one); ++i) {
                if (image_of(cells, i, image) == cells.size()) kept &= ~one;
            }
        }
        return kept;
    }

    /// Evaluates a proposal. A useless one gives a move without cells. Mirrored cells are evaluated only once.
    [[nodiscard]] Move tried(const Proposal& proposal) const {
        const Cells& cells = proposal.cells;
        const MirrorSet kept = mirrors_of(cells);
        if (task_.options.symmetric && (mirrors_ & ~kept & 1)) return {};
        Move move{.penalty = proposal.penalty + asymmetry_penalty * std::popcount(mirrors_ & ~kept)};
        std::vector<bool> is_done(cells.size() + 1);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (is_done[i]) continue;
            SubCell sub_cell{cells[i]};
            for (const Affine& image : task_.images(kept)) {
                const std::size_t twin = image_of(cells, i, image);
                if (!is_done[twin]) sub_cell.images.push_back(image);
                is_done[twin] = true;
            }
            for (MirrorSet one = 1; one <= kept; one *= 2) {
                if ((kept & one) && image_of(cells, i, task_.images(one).back()) == i) sub_cell.mirrors |= one;
            }
            const ModelPiece part = cut(sub_cell.cell);
            if (part.points.empty()) continue;
            sub_cell.estimate = estimate_part(task_, part);
            sub_cell.area = part.area();
            move.sub_cells.push_back(std::move(sub_cell));
        }
        return sum_over(move, [](const SubCell&) { return 1; }) >= 2 ? move : Move{};
    }

    const Task& task_;
    const ModelPiece& piece_;
    MirrorSet mirrors_;
    RoughHull hull_;
    Vec3 center_;
    std::vector<PlanarRegion> flats_;
    std::map<int, Box> body_bounds_;
    /// The planes proposed so far, and those of the walls and floors.
    std::vector<Plane> planes_, walls_;
    std::vector<Proposal> proposals_;
    mutable std::atomic<std::size_t> work_ = 0;
};

}  // namespace

double looseness_of(const Task& task, const Estimate& estimate, double model_area) {
    return estimate.volume / (task.tolerance.gap * model_area) + (estimate.is_boxy ? 0 : hull_penalty) +
           (estimate.shaves.empty() ? 0 : shave_penalty);
}

// No single heuristic predicts how many parts a cut leads to, so three take turns to pick the next move.
Moves moves_for(const Task& task, const ModelPiece& piece, const Estimate& whole, MirrorSet mirrors,
                double model_area) {
    Moves found = MoveFinder(task, piece, mirrors).find();
    const auto looseness = [&](const Move& move) {
        return move.penalty +
               sum_over(move, [&](const SubCell& s) { return looseness_of(task, s.estimate, model_area); });
    };
    const auto likely_parts = [&](const Move& move) {
        const auto parts = [&](const SubCell& s) {
            return s.estimate.fits ? 1 : 2 + 5 * s.estimate.violation / (whole.violation + 1);
        };
        return sum_over(move, parts) + looseness(move);
    };
    const auto negative_peeled_area = [&](const Move& move) {
        const double parts = sum_over(move, [](const SubCell& s) { return s.estimate.fits; });
        const double area = sum_over(move, [](const SubCell& s) { return s.estimate.fits ? s.area : 0; });
        return looseness(move) / 4 - area / model_area / std::sqrt(std::max(parts, 1.0));
    };
    const std::array<std::function<double(const Move&)>, 3> measures{likely_parts, negative_peeled_area, looseness};

    Moves result{.work = found.work};
    std::vector<Move> open;
    for (Move& move : found.ranked) (move.is_final() ? result.ranked : open).push_back(std::move(move));
    std::ranges::stable_sort(result.ranked, {}, [&](const Move& move) {
        return std::pair(sum_over(move, [](const SubCell&) { return 1; }), looseness(move));
    });
    result.ranked.resize(std::min(result.ranked.size(), max_final_moves));
    for (std::size_t turn = 0; turn < max_open_moves && !open.empty(); ++turn) {
        const auto next = std::ranges::min_element(open, {}, measures[turn % measures.size()]);
        result.ranked.push_back(std::move(*next));
        open.erase(next);
    }
    return result;
}

}  // namespace hitlab::contact
