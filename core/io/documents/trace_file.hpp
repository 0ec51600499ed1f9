#pragma once

#include "core/base/profiler.hpp"

namespace hitlab {

/// Returns the frames in the Trace Event Format, which Perfetto and chrome://tracing open.
std::string trace_text(std::span<const ProfiledFrame> frames);

}  // namespace hitlab
