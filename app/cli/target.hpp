#pragma once

#include "app/cli/command.hpp"

namespace hitlab::cli {

/// Declares the options of every command that takes a TARGET: --unit, --up and --split.
inline void declare_target_options(Options& options, LoadOptions& load) {
    load.textures = Textures::on_demand;
    options.import(load.import);
    options.flag("--split", load.split, "Make an object of each node of a model, under the node's own name");
}

}  // namespace hitlab::cli
