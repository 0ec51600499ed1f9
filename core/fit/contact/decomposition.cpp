#include "core/fit/contact/steps.hpp"

#include "core/base/parallel.hpp"

namespace hitlab::contact {
namespace {

/// The search's budget, in the units of Moves::work. It is about a second on one core.
constexpr double default_work = 5e6;
/// Once there is a result, the search for a better one ends after this much work for each of its parts.
constexpr double work_a_part = 5e5;
constexpr int widest_pass = 24;
/// How often a pass may restart because a part that avoided every witness failed the exact test.
constexpr int max_restarts = 40;

struct Outcome {
    int parts = std::numeric_limits<int>::max();
    double looseness = 0;

    [[nodiscard]] bool exists() const { return parts < Outcome{}.parts; }
    auto operator<=>(const Outcome&) const = default;
};

/// A node of the tree of cuts. Its piece is clipped, and its moves are found, only when the search reaches it.
struct Node {
    SubCell sub_cell;
    const Node* parent = nullptr;
    std::optional<ModelPiece> piece;
    std::optional<Shape> part;

    struct Branch {
        std::vector<Node> nodes;
        double penalty = 0;
        bool is_visited = false;
    };
    std::optional<std::vector<Branch>> branches;
    /// The branch that the last pass chose, or null for a leaf.
    Branch* chosen = nullptr;
};

/// Branch and bound with iterative widening. The tree is kept between passes, and each pass tries more moves at every
/// node: the first few in depth, and later ones greedily. A move is pruned once it cannot match the best part count.
class Decomposer {
public:
    Decomposer(Task& task, const ModelPiece& whole, double effort, const FitWatcher& watcher)
        : task_(task), watcher_(watcher), effort_(effort), budget_(default_work * effort) {
        root_.piece = whole;
        root_.sub_cell = {.images = {Affine{}}, .mirrors = task.all_mirrors(), .estimate = estimate_part(task, whole)};
        area_ = std::max(whole.area(), square(task.tolerance.gap));
    }

    Decomposition run(int max_parts) {
        Decomposition best;
        Outcome last;
        int limit = reach_of(max_parts);
        for (int width = 1; width <= widest_pass && (width == 1 || can_go_on()); width += (width + 1) / 2) {
            is_first_pass_ = width == 1;
            const Outcome outcome = verified_pass(width, limit);
            is_first_pass_ = false;
            if (!(outcome < last)) continue;
            last = outcome;
            limit = outcome.parts;
            std::vector<Member> members;
            collect(root_, Affine{}, members);
            Decomposition next{joined(task_, std::move(members)), outcome.looseness};
            // The search could only guess which pieces would become boxes.
            for (const Member& member : next.members)
                next.looseness += type_of(member.part) == ShapeType::hull ? hull_penalty : 0;
            if (!next.is_better_than(best)) continue;
            best = std::move(next);
            if (watcher_.preview) watcher_.preview(parts_of(best.members));
            if (best.count() == 1) break;
            budget_ = std::min(budget_, effort_ * work_a_part * best.count());
        }
        best.is_out_of_work = best.members.empty() && !can_go_on();
        return best;
    }

private:
    /// The first pass gets a larger budget, since there is no result without it.
    [[nodiscard]] bool can_go_on() const {
        const double spent = static_cast<double>(work_) / budget_;
        const double first_pass =
            std::max(budget_, task_.pass.follows_faces ? 0 : default_work / 2) * (2 + task_.options.parts / 8.0);
        return keep_going(watcher_.progress, 0.1 + 0.8 * std::min(spent, 1.0)) &&
               static_cast<double>(work_) < (is_first_pass_ ? first_pass : budget_);
    }

    Outcome verified_pass(int width, int limit) {
        for (int restart = 0; restart < max_restarts; ++restart) {
            const Outcome outcome = solve(root_, width, limit);
            if (!outcome.exists() || shape_leaves()) return outcome;
            // The result just found may be fixed even after the budget is spent.
            is_first_pass_ = is_first_pass_ || !has_result_;
        }
        return {};
    }

    bool fits(Node& node) const {
        Estimate& estimate = node.sub_cell.estimate;
        if (!estimate.fits || node.part || estimate.planes.empty()) return estimate.fits;
        for (; estimate.witnesses_seen < task_.witnesses.size() && estimate.fits; ++estimate.witnesses_seen)
            estimate.fits = height_above(estimate.planes, task_.witnesses[estimate.witnesses_seen].point) >= 0;
        // A shave may still avoid the new witness.
        if (!estimate.fits) estimate = estimate_part(task_, piece_of(node));
        return estimate.fits;
    }

    const ModelPiece& piece_of(Node& node) const {
        if (!node.piece) node.piece = cut_out(task_, *node.parent->piece, node.sub_cell.cell);
        return *node.piece;
    }

    void expand(Node& node) {
        Moves moves = moves_for(task_, piece_of(node), node.sub_cell.estimate, node.sub_cell.mirrors, area_);
        work_ += moves.work;
        node.branches.emplace();
        for (Move& move : moves.ranked) {
            Node::Branch& branch = node.branches->emplace_back(Node::Branch{.penalty = move.penalty});
            for (SubCell& sub_cell : move.sub_cells) branch.nodes.push_back({std::move(sub_cell), &node});
        }
    }

    static int copies_of(const Node& node) { return static_cast<int>(node.sub_cell.images.size()); }

    /// With a width of 0, only nodes that are already expanded are searched.
    Outcome solve(Node& node, int width, int limit) {
        node.chosen = nullptr;
        if (fits(node)) return {1, looseness_of(task_, node.sub_cell.estimate, area_)};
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

    /// `spare` is how many parts the branch may use beyond its lower bound.
    Outcome solve(Node::Branch& branch, int width, int spare) {
        branch.is_visited = true;
        Outcome total{0, branch.penalty};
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

    /// Collects the leaves that have no part yet, each with the transforms of all its mirror images.
    void find_leaves(Node& node, const std::vector<Affine>& images,
                     std::vector<std::pair<Node*, std::vector<Affine>>>& leaves) {
        if (!node.chosen) {
            if (!node.part) leaves.emplace_back(&node, images);
            return;
        }
        for (Node& child : node.chosen->nodes) {
            std::vector<Affine> all;
            for (const Affine& outer : images) {
                for (const Affine& inner : child.sub_cell.images) all.push_back(outer * inner);
            }
            find_leaves(child, all, leaves);
        }
    }

    /// Builds a part for each leaf. Returns false if one has no valid part, and then adds a witness for the next pass.
    bool shape_leaves() {
        std::vector<std::pair<Node*, std::vector<Affine>>> leaves;
        find_leaves(root_, {Affine{}}, leaves);
        std::vector<Shaped> shaped(leaves.size());
        parallel_each(leaves.size(), [&](std::size_t i) {
            Node& node = *leaves[i].first;
            shaped[i] =
                shape_for(task_, piece_of(node), node.sub_cell.estimate, node.sub_cell.mirrors, leaves[i].second);
        });
        bool are_valid = true;
        for (std::size_t i = 0; i < leaves.size(); ++i) {
            Node& node = *leaves[i].first;
            if (shaped[i].is_valid) {
                node.part = shaped[i].part;
                continue;
            }
            are_valid = false;

            const std::size_t old_shaves = node.sub_cell.estimate.shaves.size();
            if (const std::optional<Witness>& witness = shaped[i].witness) task_.witnesses.push_back(*witness);
            node.sub_cell.estimate = estimate_part(task_, *node.piece);
            node.sub_cell.estimate.fits =
                node.sub_cell.estimate.fits && node.sub_cell.estimate.shaves.size() > old_shaves;
            work_ += 20 * node.piece->points.size();
        }
        has_result_ = has_result_ || are_valid;
        return are_valid;
    }

    void collect(const Node& node, const Affine& image, std::vector<Member>& members) const {
        if (!node.chosen) {
            members.push_back({placed(*node.part, image)});
            members.back().piece.add(*node.piece, image);
            members.back().piece.is_fragment = node.piece->is_fragment;
            return;
        }
        for (const Node& child : node.chosen->nodes) {
            for (const Affine& inner : child.sub_cell.images) collect(child, image * inner, members);
        }
    }

    Task& task_;
    const FitWatcher& watcher_;
    Node root_;
    double area_ = 0;
    double effort_, budget_;
    std::size_t work_ = 0;
    bool is_first_pass_ = true, has_result_ = false;
};

}  // namespace

Decomposition decompose(Task task, const ModelPiece& whole, int max_parts, double effort, const FitWatcher& watcher) {
    assert(max_parts >= 1 && !whole.points.empty());
    // A hull stays within the piece's hull, so the witnesses outside would only cost time.
    if (task.allows(ShapeType::hull) && !task.pass.is_plain) {
        std::erase_if(task.witnesses, [&](const Witness& witness) {
            return !witness.is_firm && height_above(*whole.envelope, witness.point) > 0;
        });
    }
    return Decomposer(task, whole, effort, watcher).run(max_parts);
}

}  // namespace hitlab::contact
