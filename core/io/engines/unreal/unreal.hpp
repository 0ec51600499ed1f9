#pragma once

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

Result<std::string> write_unreal(const ExportScene& scene, Exported& exported);

}  // namespace hitlab::writers
