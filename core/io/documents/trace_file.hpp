#pragma once

#include "core/base/profile_history.hpp"

namespace hitlab {

/// Returns the frames in the Trace Event Format, which Perfetto and chrome://tracing open.
std::string trace_text(std::span<const ProfiledFrame> frames);

}  // namespace hitlab
