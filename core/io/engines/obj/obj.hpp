#pragma once

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

Result<std::string> write_obj(const ExportScene& scene, Exported& exported);

}  // namespace hitlab::writers
