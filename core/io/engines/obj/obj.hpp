#pragma once

#include "core/io/engines/export_scene.hpp"

namespace hitlab::writers {

Result<Exported> write_obj(const ExportScene& scene);

}  // namespace hitlab::writers
