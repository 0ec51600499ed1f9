#pragma once

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

Result<Exported> write_unreal(const ExportScene& scene);

}  // namespace hitlab::writers
