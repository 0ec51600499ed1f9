#pragma once

#include "core/base/image.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// These read PNG, JPEG, TGA, BMP and the other formats of stb_image.
Result<Image> decode_image(std::string_view bytes);
Result<Image> read_image(const Path& path);
/// These check only the header, to tell whether decoding is likely to succeed.
Result<> check_image(std::string_view bytes);
Result<> check_image_file(const Path& path);
std::string png_bytes(const Image& image);

/// Finds the texture that a model in `folder` refers to. Exporters often write a path from another machine, so the
/// file's name is also tried in `folder` and in its subfolder "textures".
Result<Path> find_texture(const Path& folder, std::string_view reference);

}  // namespace hitlab
