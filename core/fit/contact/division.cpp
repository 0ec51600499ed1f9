#include "core/fit/contact/division.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/contact/joining.hpp"
#include "core/fit/contact/moves.hpp"
#include "core/fit/contact/shaping.hpp"

namespace hitlab::contact {
namespace {

/// In the units of Moves::work: about a second of one core.
constexpr double default_work = 5e6;
constexpr int widest_pass = 24;
/// How often a pass starts over because a part that the witnesses let through has a fault after all.
constexpr int max_setbacks = 40;

struct Outcome {
    int parts = std::numeric_limits<int>::max();
    double looseness = 0;

    [[nodiscard]] bool exists() const { return parts < Outcome{}.parts; }
    auto operator<=>(const Outcome&) const = default;
};

/// A piece in the tree of cuts. It is cut out, and its moves are found, only once the search comes to it.
struct Node {
    Share share;
    const Node* parent = nullptr;
    std::optional<Piece> piece;
    std::optional<Shape> part;

    struct Branch {
        std::vector<Node> nodes;
        double price = 0;
        bool is_visited = false;
    };
    std::optional<std::vector<Branch>> branches;
    /// By the last pass. Null for a single part.
    Branch* chosen = nullptr;
};

/// Passes over a tree that is kept between them, each trying more of every piece's moves than the last: the first few
/// moves in depth, and later ones only greedily. A move is skipped once it cannot end in as few parts as the best.
class Divider {
public:
    Divider(Task& task, const Piece& whole, double effort, const FitWatcher& watcher)
        : task_(task), watcher_(watcher), budget_(default_work * effort) {
        root_.piece = whole;
        root_.share = {.images = {Affine{}}, .mirrors = task.all_mirrors(), .appraisal = appraise(task, whole)};
        for (const Piece::Face& face : whole.faces) area_ += whole.area_of(face);
        area_ = std::max(area_, square(task.gap));
    }

    Division run(int max_parts) {
        Division best;
        Outcome last;
        // Joining may yet bring a few too many within the limit.
        int limit = max_parts == 1 ? 1 : max_parts + max_parts / 2 + 2;
        for (int width = 1; width <= widest_pass && (width == 1 || can_go_on()); width += (width + 1) / 2) {
            is_first_pass_ = width == 1;
            const Outcome outcome = verified_pass(width, limit);
            is_first_pass_ = false;
            if (!(outcome < last)) continue;
            last = outcome;
            limit = outcome.parts;
            std::vector<Member> members;
            collect(root_, Affine{}, members);
            Division next{joined(task_, std::move(members)), outcome.looseness};
            // The search could only guess which pieces would become boxes.
            next.looseness +=
                price_of_a_hull * static_cast<double>(std::ranges::count(next.parts, ShapeType::hull, type_of));
            if (!next.is_better_than(best)) continue;
            best = next;
            if (watcher_.preview) watcher_.preview(best.parts);
            if (best.parts.size() == 1) break;
        }
        return best;
    }

private:
    /// The first pass has longer, since without it there is no result.
    [[nodiscard]] bool can_go_on() const {
        const double spent = static_cast<double>(work_) / budget_;
        const double first_pass =
            std::max(budget_, task_.follows_faces ? 0 : default_work / 2) * (2 + task_.options.parts / 8.0);
        return keep_going(watcher_.progress, 0.1 + 0.8 * std::min(spent, 1.0)) &&
               static_cast<double>(work_) < (is_first_pass_ ? first_pass : budget_);
    }

    Outcome verified_pass(int width, int limit) {
        for (int setback = 0; setback < max_setbacks; ++setback) {
            const Outcome outcome = solve(root_, width, limit);
            if (!outcome.exists() || shape_leaves()) return outcome;
            // What was found a moment ago may be mended, even once the time is up.
            is_first_pass_ = is_first_pass_ || !has_result_;
        }
        return {};
    }

    bool fits(Node& node) const {
        Appraisal& appraisal = node.share.appraisal;
        if (!appraisal.fits || node.part || appraisal.planes.empty()) return appraisal.fits;
        for (; appraisal.witnesses_seen < task_.witnesses.size() && appraisal.fits; ++appraisal.witnesses_seen)
            appraisal.fits = height_above(appraisal.planes, task_.witnesses[appraisal.witnesses_seen]) >= 0;
        // With the new witness in view, a shave may still do.
        if (!appraisal.fits) appraisal = appraise(task_, piece_of(node));
        return appraisal.fits;
    }

    const Piece& piece_of(Node& node) const {
        if (!node.piece) node.piece = cut_out(task_, *node.parent->piece, node.share.planes);
        return *node.piece;
    }

    void expand(Node& node) {
        Moves moves = moves_for(task_, piece_of(node), node.share.appraisal, node.share.mirrors, area_);
        work_ += moves.work;
        node.branches.emplace();
        for (Move& move : moves.ranked) {
            Node::Branch& branch = node.branches->emplace_back(Node::Branch{.price = move.price});
            for (Share& share : move.shares) branch.nodes.push_back({std::move(share), &node});
        }
    }

    static int copies_of(const Node& node) { return static_cast<int>(node.share.images.size()); }

    /// With a width of 0, only among what is known.
    Outcome solve(Node& node, int width, int limit) {
        node.chosen = nullptr;
        if (fits(node)) return {1, looseness_of(task_, node.share.appraisal, area_)};
        if (limit < 2 || (!node.branches && (width == 0 || !can_go_on()))) return {};
        if (!node.branches) expand(node);
        Outcome best;
        int rank = 0;
        for (Node::Branch& branch : *node.branches) {
            int fewest = 0;
            bool is_final = true;
            for (Node& child : branch.nodes) {
                fewest += copies_of(child) * (fits(child) ? 1 : 2);
                is_final = is_final && fits(child);
            }
            const int spare = std::min(limit, best.parts) - fewest;
            if (spare < 0) continue;
            const int share_of_width = is_final ? 0 : width / ++rank;
            if (share_of_width == 0 && !is_final && !branch.is_visited) continue;
            const Outcome outcome = solve(branch, share_of_width, spare);
            if (!(outcome < best)) continue;
            best = outcome;
            node.chosen = &branch;
        }
        return best;
    }

    /// `spare` is how many more parts it may take than the fewest that are conceivable.
    Outcome solve(Node::Branch& branch, int width, int spare) {
        branch.is_visited = true;
        Outcome total{0, branch.price};
        for (Node& child : branch.nodes) {
            const int fewest = fits(child) ? 1 : 2;
            const Outcome outcome = solve(child, width, fewest + spare / copies_of(child));
            if (!outcome.exists()) return {};
            spare -= (outcome.parts - fewest) * copies_of(child);
            total.parts += outcome.parts * copies_of(child);
            total.looseness += outcome.looseness * copies_of(child);
        }
        return total;
    }

    /// Each with all the places where its part goes.
    void find_leaves(Node& node, const std::vector<Affine>& images,
                     std::vector<std::pair<Node*, std::vector<Affine>>>& leaves) {
        if (!node.chosen) {
            if (!node.part) leaves.emplace_back(&node, images);
            return;
        }
        for (Node& child : node.chosen->nodes) {
            std::vector<Affine> all;
            for (const Affine& outer : images) {
                for (const Affine& inner : child.share.images) all.push_back(outer * inner);
            }
            find_leaves(child, all, leaves);
        }
    }

    /// False if one of them has no part without a fault. The search then knows better.
    bool shape_leaves() {
        std::vector<std::pair<Node*, std::vector<Affine>>> leaves;
        find_leaves(root_, {Affine{}}, leaves);
        std::vector<Shaped> shaped(leaves.size());
        parallel_each(leaves.size(), [&](std::size_t i) {
            Node& node = *leaves[i].first;
            shaped[i] =
                shape_for(task_, piece_of(node), node.share.appraisal.shaves, node.share.mirrors, leaves[i].second);
        });
        bool are_sound = true;
        for (std::size_t i = 0; i < leaves.size(); ++i) {
            Node& node = *leaves[i].first;
            if (shaped[i].is_valid) {
                node.part = shaped[i].part;
                continue;
            }
            are_sound = false;

            const std::size_t old_shaves = node.share.appraisal.shaves.size();
            if (shaped[i].fault) task_.add_witness(*shaped[i].fault);
            node.share.appraisal = appraise(task_, *node.piece);
            node.share.appraisal.fits = node.share.appraisal.fits && node.share.appraisal.shaves.size() > old_shaves;
            work_ += 20 * node.piece->points.size();
        }
        has_result_ = has_result_ || are_sound;
        return are_sound;
    }

    void collect(const Node& node, const Affine& image, std::vector<Member>& members) const {
        if (!node.chosen) {
            members.push_back({mirrored(*node.part, image)});
            members.back().piece.add(*node.piece, image);
            return;
        }
        for (const Node& child : node.chosen->nodes) {
            for (const Affine& inner : child.share.images) collect(child, image * inner, members);
        }
    }

    Task& task_;
    const FitWatcher& watcher_;
    Node root_;
    double area_ = 0;
    double budget_;
    std::size_t work_ = 0;
    bool is_first_pass_ = true, has_result_ = false;
};

}  // namespace

Division divide(Task& task, const Piece& whole, int max_parts, double effort, const FitWatcher& watcher) {
    return Divider(task, whole, effort, watcher).run(max_parts);
}

}  // namespace hitlab::contact
