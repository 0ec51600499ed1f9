#pragma once

#include "app/cli/command.hpp"
#include "core/convert/export.hpp"

namespace hitlab::cli {

/// --to and the options that go with it, which `export` and `fit` share. Returns --to.
Options::Option& declare_export(Options& options, std::optional<std::size_t>& format, ExportOptions& settings);

}  // namespace hitlab::cli
