#pragma once

#include "core/experiment/contest.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// What an experiment works with.
struct Lab {
    AssetPtr model;
    Progress* progress = nullptr;
    int rounds = 41;
    /// Scales the numbers of objects. The claims are about 1.
    double size = 1;

    /// For variants that take long.
    [[nodiscard]] int half_rounds() const { return (rounds + 1) / 2; }
    [[nodiscard]] int count(int usual) const { return std::max(2, static_cast<int>(usual * size)); }
};

/// A rule of thumb, and a way to test it. docs/experiments.md has the methods.
struct Experiment {
    std::string_view name;
    std::string_view claim;
    /// What it measures on, for the user to open.
    Result<Scene> (*scene)(const Lab&);
    /// Fills in all of a report but its name and claim.
    Result<> (*measure)(const Lab&, Report&);
    /// Whether it needs a current OpenGL context.
    bool draws = false;

    [[nodiscard]] Result<Report> run(const Lab& lab) const {
        Report report{std::string(name), std::string(claim)};
        HITLAB_CHECK(measure(lab, report));
        return report;
    }
};

// Each is defined in the file of its name.
extern const Experiment shapes_experiment, angle_experiment, wrapping_experiment, pieces_experiment, formula_experiment,
    drop_experiment;

}  // namespace hitlab
