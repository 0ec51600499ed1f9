#pragma once

#include "core/fit/hitboxes/hitboxes.hpp"
#include "core/fit/hitboxes/proof.hpp"
#include "core/ops/job.hpp"

namespace hitlab::ops {

/// Fits hitboxes to a character's bones, and scores them over its clips.
struct HitboxRequest {
    ModelInput model;
    ImportOptions import;
    HitboxOptions options;
    /// An entry may also be several names with commas between them.
    SkinSelection selection;
    bool takes_all_attachments = false;
    /// These stay, as the first hitboxes. Their bones get no others.
    std::vector<Part> locked;
    /// If it is set, nothing is fitted, and the hitboxes in this collider file are scored.
    Path collider_file;
    /// Where to write the hitboxes. It may be empty.
    Path output;
    bool scores = true;
    /// A lower agreement in the worst frame is a shortfall.
    double min_agreement = 0;
    int threads = 0;

    void declare(Options& table);
    [[nodiscard]] Result<> check() const;
};

struct HitboxReport : Report {
    RigPtr rig;
    ColliderPtr collider;
    /// It has no clips unless the request asked for scores.
    HitboxScore score;
    std::vector<std::string> attachments_left_out;
    double seconds = 0;

    [[nodiscard]] Json to_json() const;
};

Result<HitboxReport> run(const HitboxRequest& request, Progress* progress = nullptr);

}  // namespace hitlab::ops
