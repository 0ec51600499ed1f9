#pragma once

#include "core/io/engines/export.hpp"

// Exports a collider or a scene to a game engine or a simulator. See docs/export.md.

namespace hitlab {

/// Writes all of the export's files or none, and returns notes for the user.
inline Result<std::vector<std::string>> export_collider(const Collider& collider, const ExportFormat& format,
                                                        const Path& path, const ExportOptions& options = {}) {
    return prepare_export(collider, format, path, options).and_then(write_export);
}

/// Exports the given objects and their descendants, or every object if none is given. Hidden objects are left out.
/// Objects that share a model or a collider share it in the engine. An object without a body type is static. What
/// `options.body` and `options.layer` set overrides every object's own value. `options.model` is not used.
inline Result<std::vector<std::string>> export_scene(const Scene& scene, std::span<const ObjectId> objects,
                                                     const ExportFormat& format, const Path& path,
                                                     const ExportOptions& options = {}, Progress* progress = nullptr) {
    return prepare_scene_export(scene, objects, format, path, options, progress).and_then(write_export);
}

}  // namespace hitlab
