#pragma once

#include "core/ops/job.hpp"

namespace hitlab::ops {

/// Installs or renews the add-on in a Godot project, and enables it.
struct AddonRequest {
    /// The project's folder, or its project.godot.
    Path project;
    /// The hitlab that the add-on is to run on this machine. It may be empty.
    Path program;
};

struct AddonReport : Report {
    Path folder;
    /// The number of files that were written, with project.godot.
    std::size_t written = 0;

    [[nodiscard]] Json to_json() const;
};

Result<AddonReport> run(const AddonRequest& request);

/// Fits what the add-on asks for in a request file, and writes the answer to the file that this names.
Result<> answer_addon(const Path& request_file, Progress* progress = nullptr);

}  // namespace hitlab::ops
