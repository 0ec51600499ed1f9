#include "core/fit/contact/steps.hpp"

#include <atomic>
#include <bit>
#include <map>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab::contact {
namespace {

using Cells = std::vector<std::vector<Plane>>;

// Penalties, in the units of looseness_of(), for a cut that is not along a face, not along an axis, or not symmetric,
// and for a part that does not contain all of its piece. They make the result look hand-made.
constexpr double off_face_penalty = 0.004;
constexpr double slant_penalty = 0.03;
constexpr double asymmetry_penalty = 0.06;

constexpr double shave_penalty = 0.04;

constexpr std::size_t flats_an_axis = 7;
constexpr std::size_t levels_an_axis = 3;
constexpr std::size_t slanted_flats = 5;
constexpr std::size_t max_open_moves = 24;
constexpr std::size_t max_final_moves = 8;
constexpr int max_wedges = 96;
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
          hull_(rough_hull(piece.points, task.flush, 64)),
          center_(bounding_box(hull_.corners, task.frame).center) {}

    /// Returns the moves in no particular order.
    Moves find() {
        const std::vector<PlanarRegion> flats = planar_regions_of(piece_, task_.flush);
        double area = 0;
        for (const PlanarRegion& flat : flats) area += flat.area;
        for (const PlanarRegion& flat : flats) {
            const bool faces_inward = extent_along(hull_.corners, flat.plane.normal).y > flat.plane.offset + task_.gap;
            const bool is_square = max_magnitude(flat.plane.normal * task_.frame) > 0.9995;
            if (flat.area > wall_share * area && is_square && (faces_inward || flat.is_sheet))
                walls_.push_back(flat.plane);
        }
        for (int axis = 0; axis < 3; ++axis) propose_along(task_.frame[axis], flats);
        if (!task_.follows_faces) propose_freely(flats);

        Moves moves{std::vector<Move>(proposals_.size())};
        parallel_each(proposals_.size(), [&](std::size_t i) { moves.ranked[i] = tried(proposals_[i]); });
        std::erase_if(moves.ranked, [](const Move& move) { return move.sub_cells.empty(); });
        moves.work = work_;
        return moves;
    }

private:
    [[nodiscard]] bool is_same(const Plane& a, const Plane& b) const {
        return dot(a.normal, b.normal) > 1 - 1e-7 &&
               std::abs(a.height(center_) - b.height(center_)) < 0.5 * task_.flush;
    }

    void propose(const Plane& plane, double penalty) {
        if (task_.follows_faces && penalty > 0) return;
        const Vec2 heights = extent_along(hull_.corners, plane.normal) - plane.offset;
        if (heights.x > -1.1 * task_.flush || heights.y < 1.1 * task_.flush) return;
        const auto is_known = [&](const Plane& known) {
            return is_same(known, plane) || is_same(known.flipped(), plane);
        };
        if (std::ranges::any_of(planes_, is_known)) return;
        // Beside a large face, a cut would only raise a floor or thicken a wall.
        const auto is_beside = [&](const Plane& wall) {
            const double apart =
                distance(center_ - wall.normal * wall.height(center_), center_ - plane.normal * plane.height(center_));
            return std::abs(dot(wall.normal, plane.normal)) > 0.999 && apart > 3 * task_.flush &&
                   apart < 1.1 * task_.gap;
        };
        if (penalty >= off_face_penalty && std::ranges::any_of(walls_, is_beside)) return;
        planes_.push_back(plane);
        proposals_.push_back({{{plane}, {plane.flipped()}}, penalty});
        propose_with_image(plane, penalty);
    }

    void propose_with_image(const Plane& plane, double penalty) {
        for (std::size_t i = 0; i < task_.mirrors.size(); ++i) {
            const Plane& mirror = task_.mirrors[i];
            const double from_mirror = plane.height(mirror.normal * mirror.offset);
            if (!(mirrors_ >> i & 1) || std::abs(dot(mirror.normal, plane.normal)) < 1 - 1e-7) continue;
            if (std::abs(from_mirror) < 2 * task_.flush) continue;
            const Plane inner = from_mirror < 0 ? plane : plane.flipped();
            const Plane image = mirror.mirrored(inner);
            planes_.push_back(image);
            proposals_.push_back({{{inner, image}, {inner.flipped()}, {image.flipped()}}, penalty});
        }
    }

    /// A sheet has no solid side, so it may go to either side of the cut, as a thin slab.
    void propose_on(const PlanarRegion& flat, double penalty) {
        if (!flat.is_sheet) return propose(flat.plane, penalty);
        for (const double side : {2, -2}) propose(flat.plane.raised(side * task_.flush), penalty);
    }

    void propose_along(const Vec3& axis, std::span<const PlanarRegion> flats) {
        const Vec2 extent = extent_along(hull_.corners, axis);
        const std::size_t first = planes_.size();
        for (const PlanarRegion& flat : flats) {
            if (std::abs(dot(flat.plane.normal, axis)) < 0.9995 || planes_.size() >= first + flats_an_axis) continue;
            const Vec3 on_it = center_ - flat.plane.normal * flat.plane.height(center_);
            propose_on({Plane::through(on_it, axis), flat.area, flat.is_sheet}, 0);
        }
        // The cross-section changes at levels where many vertices lie.
        std::map<long long, std::pair<int, double>> tallies;
        for (const Vec3& point : piece_.points) {
            auto& [count, level] = tallies[std::llround((dot(point, axis) - extent.x) / task_.flush)];
            ++count;
            level = dot(point, axis);
        }
        std::vector<std::pair<int, double>> levels;
        for (const auto& [key, tally] : tallies) levels.push_back(tally);
        std::ranges::sort(levels, std::greater());
        const std::size_t enough = planes_.size() + levels_an_axis;
        for (std::size_t i = 0; i < levels.size() && planes_.size() < enough; ++i)
            propose({axis, levels[i].second}, off_face_penalty / 2);
        for (std::size_t i = 0; i < task_.mirrors.size(); ++i) {
            if ((mirrors_ >> i & 1) && std::abs(dot(task_.mirrors[i].normal, axis)) > 0.99)
                propose(task_.mirrors[i], 0);
        }
        for (const double fraction : {0.5, 0.3, 0.7})
            propose({axis, std::lerp(extent.x, extent.y, fraction)}, off_face_penalty);
    }

    void propose_freely(std::span<const PlanarRegion> flats) {
        propose_slants(flats);
        std::array<std::optional<Plane>, 6> peels;
        parallel_each(6, [&](std::size_t i) {
            peels[i] = thickest_peel(task_.frame[static_cast<int>(i / 2)] * (i % 2 ? 1.0 : -1.0));
        });
        for (const std::optional<Plane>& peel : peels) {
            if (peel) propose(*peel, 2 * off_face_penalty);
        }
        propose_pairs();
        propose_fans();
    }

    void propose_slants(std::span<const PlanarRegion> flats) {
        const auto is_slanted = [&](const Vec3& normal) { return max_magnitude(normal * task_.frame) < 0.99; };
        const std::size_t enough = planes_.size() + slanted_flats;
        for (std::size_t i = 0; i < flats.size() && planes_.size() < enough; ++i) {
            if (is_slanted(flats[i].plane.normal)) propose_on(flats[i], slant_penalty / 2);
        }
        // These cuts run across a slanted limb.
        const Mat3 spread = spread_axes(hull_.corners);
        for (int i = 0; i < 2; ++i) {
            if (!is_slanted(spread[i])) continue;
            const Vec2 extent = extent_along(hull_.corners, spread[i]);
            for (const double fraction : {0.5, 0.3, 0.7})
                propose({spread[i], std::lerp(extent.x, extent.y, fraction)}, slant_penalty);
        }
        // These cuts run through the bottom of the deepest concavity, which removes it from both halves.
        const auto height = [&](const Vec3& witness) { return height_above(hull_.planes, witness); };
        if (task_.witnesses.empty()) return;
        const Vec3 deepest = std::ranges::min(task_.witnesses, {}, height);
        if (height(deepest) > 0) return;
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
                       height_above(hull_.planes, bore.center) < task_.gap;
            };
            const auto opening = std::ranges::find_if(task_.analysis.bores, is_across);
            if (!(mirrors_ >> i & 1) || opening == task_.analysis.bores.end()) continue;
            for (int step = 4; step < 12; ++step)
                propose_with_image(mirror.raised(opening->radius * step / 12), off_face_penalty);
        }
    }

    /// Finds by bisection the plane that cuts off as much from one end as a single part can approximate.
    [[nodiscard]] std::optional<Plane> thickest_peel(const Vec3& normal) const {
        const Vec2 extent = extent_along(hull_.corners, normal);
        Vec2 range = extent;
        for (int step = 0; step < 5; ++step) {
            const double middle = (range.x + range.y) / 2;
            range[fits({{normal, middle}}) ? 0 : 1] = middle;
        }
        if (range.x == extent.x) return std::nullopt;
        return Plane{normal, range.x};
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
        for (int i = 0; i < count; ++i) cells.push_back({side(i).flipped(), side(i + 1)});
        return cells;
    }

    /// Returns the axes of the bores that the piece surrounds.
    [[nodiscard]] std::vector<Ray> bore_lines() const {
        std::vector<Ray> lines;
        for (const Bore& bore : task_.analysis.bores) {
            Vec3 origin = bore.center + bore.axis * dot(center_ - bore.center, bore.axis);
            for (const Plane& mirror : task_.mirrors) {
                if (std::abs(mirror.height(origin)) < 0.05 * bore.radius)
                    origin -= mirror.normal * mirror.height(origin);
            }
            const Mat3 basis = basis_around(bore.axis) * task_.gap;
            const auto is_within = [&](const Vec3& off) {
                return height_above(hull_.planes, origin + off) < task_.flush;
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

    [[nodiscard]] ModelPiece cut(std::span<const Plane> planes) const {
        ModelPiece part = cut_out(task_, piece_, planes);
        // Fitting each primitive to a piece costs more than building its hull.
        work_ += (task_.allows(ShapeType::hull) ? 600 : 2500) + piece_.points.size() / 4 + part.points.size();
        return part;
    }

    [[nodiscard]] bool fits(const std::vector<Plane>& planes) const {
        const ModelPiece part = cut(planes);
        return part.points.empty() || estimate_part(task_, part).fits;
    }

    /// Returns the index of a cell's mirror image, or the number of cells if it has none.
    [[nodiscard]] std::size_t image_of(const Cells& cells, std::size_t cell, const Affine& image) const {
        assert(cell < cells.size());
        const auto is_image = [&](const std::vector<Plane>& other) {
            const auto has_image = [&](const Plane& plane) {
                const Plane moved = mirrored(plane, image);
                return std::ranges::any_of(other, [&](const Plane& side) { return is_same(side, moved); });
            };
            return other.size() == cells[cell].size() && std::ranges::all_of(cells[cell], has_image);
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
            const ModelPiece part = cut(sub_cell.planes);
            if (part.points.empty()) continue;
            sub_cell.estimate = estimate_part(task_, part);
            for (const ModelPiece::Face& face : part.faces) sub_cell.area += part.area_of(face);
            move.sub_cells.push_back(std::move(sub_cell));
        }
        return sum_over(move, [](const SubCell&) { return 1; }) >= 2 ? move : Move{};
    }

    const Task& task_;
    const ModelPiece& piece_;
    MirrorSet mirrors_;
    RoughHull hull_;
    Vec3 center_;
    /// The planes proposed so far, and those of the walls and floors.
    std::vector<Plane> planes_, walls_;
    std::vector<Proposal> proposals_;
    mutable std::atomic<std::size_t> work_ = 0;
};

}  // namespace

double looseness_of(const Task& task, const Estimate& estimate, double model_area) {
    return estimate.volume / (task.gap * model_area) + (estimate.is_boxy ? 0 : hull_penalty) +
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
