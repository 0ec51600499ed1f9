#pragma once

#include "core/base/profile_history.hpp"

namespace hitlab {

/// In the Trace Event Format, which Perfetto and chrome://tracing open.
std::string trace_text(std::span<const ProfiledFrame> frames);

}  // namespace hitlab
