#pragma once

#include "core/fit/goal.hpp"
#include "core/ops/export.hpp"

namespace hitlab::ops {

/// All that decides which collider a model gets. By default that is a fit for contact.
struct FitSettings {
    ImportOptions import;
    FitOptions options{.purpose = FitPurpose::contact};
    FitGoal goal;
    /// The nodes and materials that get no collider.
    std::vector<std::string> leave_out;
    /// The kind of body that a review has chosen. It takes the place of the export's, and only a static one gets a
    /// mesh.
    std::optional<BodyType> body;

    /// Unless --for is given, the purpose is shots if --kind or an option that only shots have is, and else contact.
    void declare(Options& table);
    /// Checks the options against each other.
    [[nodiscard]] Result<> check() const;
    /// Returns the settings without what does not apply to their purpose and kind, which check() would refuse. A panel
    /// and a stored fit keep such values for when the purpose changes back.
    [[nodiscard]] FitSettings applicable() const;

    /// Takes from `stored` each option that `table` was not given, unless it cannot go with one that was.
    void inherit(const FitSettings& stored, const Options& table);
    /// Returns the options that differ from the defaults, as a command spells them.
    [[nodiscard]] std::vector<std::string> spelled() const;
    /// Returns the gap to fit and check a model with, or 0 for the default that follows from its size.
    [[nodiscard]] double gap_for(const Asset& model) const;
    /// Runs the contact checks as a fit with these settings does.
    [[nodiscard]] Result<ContactReport> check_contact_of(const Asset& model, const ColliderPtr& collider) const;

    /// Locked parts are no setting, and do not count.
    bool operator==(const FitSettings& other) const;
};

/// Fits a collider to a model.
struct FitRequest {
    ModelInput model;
    FitSettings settings;
    /// Where to write the collider, also if it falls short. It may be empty. Without --to, its extension chooses the
    /// format.
    Path output;
    /// A fit for contact whose shapes are left open uses only those that the format and the body can have.
    ExportSettings to;
    /// Whether a fit for shots gets the contact checks too.
    bool checks_contact = true;
    /// Called with each better collider, from the search's thread.
    std::function<void(std::vector<Shape>)> preview;
    int threads = 0;

    void declare(Options& table);
    [[nodiscard]] Result<> check() const;
};

struct FitReport : Report {
    FitResult result;

    [[nodiscard]] Json to_json() const;
};

/// If `progress` is cancelled, the report has the best collider so far, and nothing is written.
Result<FitReport> run(const FitRequest& request, Progress* progress = nullptr);

}  // namespace hitlab::ops
