#pragma once

#include "app/cli/command.hpp"
#include "core/fit/contact/checks.hpp"

// What the commands that fit and grade colliders share.

namespace hitlab::cli {

void declare_max_gap(Options& options, double& max_gap);

/// Prints `figures`, followed by those of the contact checks.
void print_with_checks(Json::Members figures, const ContactReport& report);

/// If a model of these bounds looks as if it were in millimetres.
void warn_of_millimetres(const Path& model, const Aabb& bounds);

}  // namespace hitlab::cli
