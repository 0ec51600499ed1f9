#pragma once

#include "core/base/image.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// PNG, JPEG, TGA, BMP and the other formats of stb_image.
Result<Image> decode_image(std::string_view bytes);
Result<Image> read_image(const Path& path);
Result<> write_png(const Path& path, const Image& image);

/// The texture that a model in `folder` refers to. Exporters often write a path that held on another machine, so
/// the file's name is also tried in `folder` and in its "textures".
Result<Image> read_texture(const Path& folder, std::string_view reference);

}  // namespace hitlab
