#pragma once

#include "core/experiment/experiment.hpp"

namespace hitlab {

// These experiments need a renderer. Each is defined in the file of its name.
extern const Experiment render_experiment, picking_experiment;

inline constexpr std::array all_experiments{&shapes_experiment,  &angle_experiment,  &wrapping_experiment,
                                            &pieces_experiment,  &render_experiment, &formula_experiment,
                                            &picking_experiment, &drop_experiment};

}  // namespace hitlab
