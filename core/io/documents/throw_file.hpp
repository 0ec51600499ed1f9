#pragma once

#include "core/io/json.hpp"
#include "core/trajectory/setup.hpp"

namespace hitlab {

/// Errors are recorded in the document.
ThrowSetup read_throw(const JsonView& source);
Json throw_json(const ThrowSetup& setup);

}  // namespace hitlab
