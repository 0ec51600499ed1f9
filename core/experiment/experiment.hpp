#pragma once

#include "core/experiment/contest.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// The inputs of an experiment.
struct ExperimentSetup {
    AssetPtr model;
    Progress* progress = nullptr;
    int rounds = 41;
    /// Scales the object counts. The claims apply to a size of 1.
    double size = 1;

    /// Returns the number of rounds for slow variants.
    [[nodiscard]] int half_rounds() const { return (rounds + 1) / 2; }
    [[nodiscard]] int count(int default_count) const { return std::max(2, static_cast<int>(default_count * size)); }
};

/// A rule of thumb with a benchmark that tests it. docs/experiments.md describes the methods.
struct Experiment {
    std::string_view name;
    std::string_view claim;
    /// Builds the scene that is measured, for the user to open.
    Result<Scene> (*scene)(const ExperimentSetup&);
    /// Fills in the whole report except its name and claim.
    Result<> (*measure)(const ExperimentSetup&, Report&);
    /// Whether it needs a current OpenGL context.
    bool draws = false;

    [[nodiscard]] Result<Report> run(const ExperimentSetup& lab) const {
        Report report{std::string(name), std::string(claim)};
        HITLAB_CHECK(measure(lab, report));
        return report;
    }
};

// Each experiment is defined in the file of its name.
extern const Experiment shapes_experiment, angle_experiment, wrapping_experiment, pieces_experiment, formula_experiment,
    drop_experiment;

}  // namespace hitlab
