#pragma once

#include "core/io/models/model_file.hpp"

namespace hitlab {

/// Now read_model(), which picks the reader that suits the format.
inline Result<Model> read_with_assimp(const Path& path, Progress* progress) {
    return read_model(path, {}, progress);
}

}  // namespace hitlab
