#pragma once

#include <list>

#include "app/document/edits.hpp"
#include "core/fit/goal.hpp"
#include "core/fit/hand/part_set.hpp"

namespace hitlab {

/// A choice in the collider picker: the fit for contact, or a ColliderKind.
struct ColliderChoice {
    bool is_for_contact = true;
    ColliderKind kind = ColliderKind::primitives;

    static ColliderChoice of(ColliderKind kind) { return {false, kind}; }
    static ColliderChoice of(const FitOptions& options);
    void apply_to(FitOptions& options) const;
    [[nodiscard]] bool is_for_shots() const { return !is_for_contact && is_searched(kind); }
};

enum class FitScope : std::uint8_t { selection, subtree, everything };

/// Fits colliders to the document's objects in the background. Objects that share a model are fitted once, and share
/// the collider, unless they have locked parts of their own.
class Fitter {
public:
    Fitter(Document& document, Edits& edits, Notices& notices);

    /// Here `max_gap` is in world metres, so it accounts for each object's scale.
    FitOptions options;
    FitGoal goal;
    /// The nodes and materials that get no collider.
    std::vector<std::string> leave_out;
    /// The scope that the panels show.
    FitScope scope = FitScope::selection;

    /// Fits colliders with `options`, as one undo step. Locked parts stay, as the first parts of their collider.
    void fit(FitScope within);
    /// Like fit(), but refines the other parts of the active object for shots.
    void refine();

    /// Gives the objects in the scope the colliders of their files again.
    void restore_own(FitScope within) { edits_.restore_own_colliders(targets(within)); }

    /// Returns whether a fit is running for this model.
    [[nodiscard]] bool is_fitting(const AssetPtr& model) const;
    /// Returns the running fit's best collider so far, or null.
    [[nodiscard]] ColliderPtr preview_of(const AssetPtr& model) const;
    void remember(const ColliderPtr& collider, const ColliderChoice& choice);
    /// Returns the choice that made a collider, if it is known.
    [[nodiscard]] std::optional<ColliderChoice> choice_of(const ObjectCollider& collider) const;

private:
    struct Run;
    /// Returns the objects in a scope. A group has no model, so it stands for its descendants.
    [[nodiscard]] std::vector<ObjectId> targets(FitScope within) const;
    /// Creates a task for each model, and removes the objects without one from `ids`.
    std::shared_ptr<Run> begin_run(std::vector<ObjectId>& ids);
    [[nodiscard]] std::shared_ptr<Run> run_on(const AssetPtr& model) const;
    void report(const Run& run, const std::optional<ColliderChoice>& choice);

    Document& document_;
    Edits& edits_;
    Notices& notices_;
    /// The runs, newest first. Each lives as long as its job.
    std::list<std::weak_ptr<Run>> runs_;
    std::map<std::weak_ptr<const Collider>, ColliderChoice, std::owner_less<>> made_;
};

}  // namespace hitlab
