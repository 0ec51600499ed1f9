#pragma once

#include <list>

#include "app/document/edits.hpp"
#include "core/fit/goal.hpp"
#include "core/fit/handwork.hpp"

namespace hitlab {

/// What the collider picker offers: the fit for contact, or one of the kinds.
struct ColliderChoice {
    bool is_for_contact = true;
    ColliderKind kind = ColliderKind::primitives;

    static ColliderChoice of(ColliderKind kind) { return {false, kind}; }
    static ColliderChoice of(const FitOptions& options);
    void apply_to(FitOptions& options) const;
    [[nodiscard]] bool is_for_shots() const { return !is_for_contact && is_searched(kind); }
};

/// Which objects a choice goes to.
enum class FitScope : std::uint8_t { selection, subtree, everything };

/// Fits colliders to the document's objects in the background. Objects that share a model are fitted once, and share
/// the collider.
class Fitter {
public:
    Fitter(Document& document, Edits& edits, Notices& notices);

    /// Its `max_gap` is in the world's metres, so that the objects' scales count.
    FitOptions options;
    FitGoal goal;
    /// The one that the panels show.
    FitScope scope = FitScope::selection;

    /// Gives objects what `options` ask for, as one step of the history. The `locked` parts stay, as the first
    /// ones, in the collider of the active object's model. `when_done` runs after the edit.
    void fit(FitScope within, const std::vector<Part>& locked = {}, const std::function<void()>& when_done = {});
    /// The same, but it polishes the active object's `free` parts for shots.
    void refine(const std::vector<Part>& locked, const std::vector<Part>& free, const std::function<void()>& when_done);

    /// Whether a search is at work on an object's model.
    [[nodiscard]] bool is_fitting(const AssetPtr& model) const;
    /// The best that it has found so far; null if there is none.
    [[nodiscard]] ColliderPtr preview_of(const AssetPtr& model) const;
    void remember(const ColliderPtr& collider, const ColliderChoice& choice);
    /// What made a collider, if that is known.
    [[nodiscard]] std::optional<ColliderChoice> choice_of(const ObjectCollider& collider) const;

private:
    struct Run;
    /// A group has no model of its own, so it stands for what is below it.
    [[nodiscard]] std::vector<ObjectId> targets(FitScope within) const;
    /// It takes the objects without a model out of `ids`.
    std::shared_ptr<Run> begin_run(std::vector<ObjectId>& ids, std::span<const Part> locked);
    [[nodiscard]] std::shared_ptr<Run> run_on(const AssetPtr& model) const;
    void report(const Run& run, const std::optional<ColliderChoice>& choice);

    Document& document_;
    Edits& edits_;
    Notices& notices_;
    /// The latest first. Each lives as long as its job.
    std::list<std::weak_ptr<Run>> runs_;
    std::map<std::weak_ptr<const Collider>, ColliderChoice, std::owner_less<>> made_;
};

}  // namespace hitlab
