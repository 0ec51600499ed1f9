#pragma once

#include <variant>

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/models/urdf/packages.hpp"

// The table of model formats. To add a format, write its reader and add a row in model_format.cpp.

namespace hitlab {

struct ImportOptions;
struct Robot;

/// The file that a reader is to read.
struct ModelInput {
    std::string bytes;  ///< Not decoded. The reader may move from them.
    const Path& path;
    /// The caller applies these to the result, so most readers ignore them.
    const ImportOptions& options;
    const RobotImport& robot;
    Progress* progress = nullptr;
};

/// A reader returns the file's own numbers, and leaves textures to be decoded on demand. The caller puts the file's
/// name into errors, and makes names and warnings valid UTF-8.
struct ModelFormat {
    /// For a format without node transforms. Its groups become nodes when the model is split.
    using FlatReader = Result<Model> (*)(ModelInput& input);
    /// The tree must have passed check(). It may lack meshes if it has clips.
    using TreeReader = Result<AssetTree> (*)(ModelInput& input);
    using RobotReader = Result<Robot> (*)(ModelInput& input);

    static constexpr std::size_t max_extensions = 3;

    /// In lower case, with their dots. All but the first may be empty.
    std::array<std::string_view, max_extensions> extensions;
    /// As it reads in a sentence: "an OBJ model".
    std::string_view title;
    std::variant<FlatReader, TreeReader, RobotReader> read;

    /// Returns the format that a path's extension names, or null.
    static const ModelFormat* of(const Path& path);

    [[nodiscard]] bool is_flat() const { return std::holds_alternative<FlatReader>(read); }
    [[nodiscard]] bool is_robot() const { return std::holds_alternative<RobotReader>(read); }
};

}  // namespace hitlab
