#pragma once

#include "core/fit/fit.hpp"
#include "core/fit/report_card.hpp"
#include "core/fit/score.hpp"
#include "core/ops/job.hpp"

namespace hitlab::ops {

/// Grades a collider against its model, by the fit score and the contact checks.
struct ScoreRequest {
    ModelInput model;
    ImportOptions import;
    /// Without `collider`, this file is read. Without either, the model's own colliders are graded.
    Path collider_file;
    ColliderPtr collider;
    ScoreOptions options;
    /// In the world's metres; 0 for the default.
    double max_gap = 0;
    PlayerCapsule player;
    /// The nodes and materials that the collider is not meant to cover.
    std::vector<std::string> leave_out;
    /// A lower agreement is a shortfall.
    double min_agreement = 0;
    /// The model's scale in the world.
    Vec3 scale{1};
    /// From an earlier report on the same model, scale, gap and player. It saves studying the model again.
    std::shared_ptr<const CardGrader> grader;
    int threads = 0;

    void declare(Options& table);
    [[nodiscard]] Result<> check() const {
        return check_ranges(*this).and_then([&] { return player.check(); });
    }
};

struct ScoreReport : Report {
    ColliderPtr collider;
    Score score;
    ReportCard card;
    double seconds = 0;
    std::shared_ptr<const CardGrader> grader;

    [[nodiscard]] Json to_json() const;
};

Result<ScoreReport> run(const ScoreRequest& request, Progress* progress = nullptr);

// The options and fields that other jobs share with this one.

void declare_max_gap(Options& table, double& max_gap);
void declare_player(Options& table, PlayerCapsule& player);
void declare_leave_out(Options& table, std::vector<std::string>& leave_out);
/// Returns the triangles that a collider is for: those that are not left out, and for contact not transparent. A name
/// that the model lacks adds a warning.
Result<ColliderPtr> surface_to_fit(const Asset& model, std::span<const std::string> leave_out, FitPurpose purpose,
                                   std::vector<std::string>* warnings = nullptr);
void declare_tolerance(Options& table, double& tolerance);
/// Appends "agreement", "phantom" and "leak".
void add_score(Json::Members& members, const Score& score);
/// Appends the lengths and the verdicts of the contact checks.
void add_checks(Json::Members& members, const ContactReport& checks);

}  // namespace hitlab::ops
