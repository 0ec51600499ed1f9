#include "core/io/image_file.hpp"

#include <algorithm>

#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

#include "core/base/limits.hpp"

namespace hitlab {
namespace {

Result<> check_header(bool is_known, int width, int height) {
    if (!is_known) return fail("not an image in a known format");
    if (std::max(width, height) > limits::image_side)
        return fail("the image is over {} pixels wide or high", limits::image_side);
    return {};
}

bool is_webp(std::string_view bytes) {
    return bytes.starts_with("RIFF");
}

int stb_size(std::string_view bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
}

}  // namespace

Result<> check_image(std::string_view bytes) {
    int width = 0, height = 0;
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    const bool is_known = is_webp(bytes) ? WebPGetInfo(data, bytes.size(), &width, &height) != 0
                                         : stbi_info_from_memory(data, stb_size(bytes), &width, &height, nullptr) != 0;
    return check_header(is_known, width, height);
}

Result<> check_image_file(const Path& path) {
    if (extension_of(path) == ".webp") {
        HITLAB_TRY(bytes, read_bytes(path));
        const Result<> valid = check_image(bytes);
        return valid ? valid : fail_in(path.string(), valid.error());
    }
    int width = 0, height = 0;
    const bool is_known = stbi_info(path.string().c_str(), &width, &height, nullptr) != 0;
    if (const Result<> valid = check_header(is_known, width, height); !valid)
        return fail_in(path.string(), valid.error());
    return {};
}

Result<Image> decode_image(std::string_view bytes) {
    HITLAB_CHECK(check_image(bytes));
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = stb_size(bytes);
    Image image;
    using Pixels = std::unique_ptr<std::uint8_t, void (*)(void*)>;
    const Pixels pixels =
        is_webp(bytes)
            ? Pixels(WebPDecodeRGBA(data, bytes.size(), &image.width, &image.height), WebPFree)
            : Pixels(stbi_load_from_memory(data, size, &image.width, &image.height, nullptr, 4), stbi_image_free);
    if (!pixels) return fail("the image is damaged");
    const auto* colors = reinterpret_cast<const Color*>(pixels.get());
    image.pixels.assign(colors, colors + static_cast<std::size_t>(image.width) * image.height);
    return image;
}

Result<Image> read_image(const Path& path) {
    HITLAB_TRY(bytes, read_bytes(path));
    auto image = decode_image(bytes);
    if (!image) return fail_in(path.string(), image.error());
    return image;
}

std::string png_bytes(const Image& image) {
    assert(image.pixels.size() == static_cast<std::size_t>(image.width) * image.height);
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    // It fails only where it cannot allocate.
    if (!stbi_write_png_to_func(append, &bytes, image.width, image.height, 4, image.pixels.data(), 0))
        throw std::bad_alloc();
    return bytes;
}

Result<Path> find_texture(const Path& folder, std::string_view reference) {
    const std::string name(reference.substr(reference.find_last_of("/\\") + 1));
    for (const std::string& candidate : {std::string(reference), name, "textures/" + name}) {
        Path path = resolve_reference(folder, candidate);
        if (std::error_code error; is_regular_file(path, error)) return path;
    }
    return fail("texture {} is missing", reference);
}

}  // namespace hitlab
