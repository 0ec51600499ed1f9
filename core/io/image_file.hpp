#pragma once

#include "core/base/image.hpp"
#include "core/io/files.hpp"

namespace hitlab {

/// PNG, JPEG, TGA, BMP and the other formats of stb_image.
Result<Image> decode_image(std::string_view bytes);
Result<Image> read_image(const Path& path);
/// Whether those two are likely to succeed, by the header alone.
Result<> check_image(std::string_view bytes);
Result<> check_image_file(const Path& path);
std::string png_bytes(const Image& image);
Result<> write_png(const Path& path, const Image& image);

/// The texture that a model in `folder` refers to. Exporters often write a path that held on another machine, so
/// the file's name is also tried in `folder` and in its "textures".
Result<Path> find_texture(const Path& folder, std::string_view reference);
Result<Image> read_texture(const Path& folder, std::string_view reference);

}  // namespace hitlab
