#include "core/io/models/textures.hpp"

#include <mutex>

#include "core/base/text.hpp"
#include "core/io/image_file.hpp"

namespace hitlab {
namespace {

TextureCache::Loader decoded_once(std::function<Result<Image>()> decode) {
    struct State {
        std::function<Result<Image>()> decode;
        std::once_flag once;
        ImagePtr image;
    };
    const auto state = std::make_shared<State>();
    state->decode = std::move(decode);
    return [state] {
        std::call_once(state->once, [&] {
            // Destroying the function frees the encoded bytes.
            Result<Image> image = std::exchange(state->decode, nullptr)();
            if (image) state->image = std::make_shared<Image>(*std::move(image));
        });
        return state->image;
    };
}

}  // namespace

TextureCache::Loader TextureCache::from_file(const std::string& reference) {
    const auto [entry, is_new] = known_.try_emplace(reference);
    if (!is_new) return entry->second;
    note_file(reference);
    const Result<Path> path = find_texture(folder_, reference);
    const Result<> readable = path.and_then(check_image_file);
    if (readable) entry->second = decoded_once([file = full_path(*path)] { return read_image(file); });
    if (!readable) warnings_.push_back(readable.error().message);
    return entry->second;
}

void TextureCache::note_file(const std::string& reference) {
    if (reference.empty() || !noted_.insert(reference).second) return;
    if (const Result<Path> path = find_texture(folder_, reference)) side_files_.push_back(full_path(*path));
}

TextureCache::Loader TextureCache::from_bytes(const std::string& name, std::string_view bytes) {
    const auto [entry, is_new] = known_.try_emplace(name);
    if (!is_new) return entry->second;
    const Result<> readable = check_image(bytes);
    if (readable) entry->second = decoded_once([copy = std::string(bytes)] { return decode_image(copy); });
    if (!readable) warnings_.push_back(fmt::format("texture {}: {}", excerpt(name), readable.error().message));
    return entry->second;
}

void load_textures(std::span<Material> materials, std::vector<std::string>& warnings) {
    for (Material& material : materials) {
        if (!material.texture_on_demand) continue;
        material.texture = std::exchange(material.texture_on_demand, nullptr)();
        if (!material.texture)
            warnings.push_back(fmt::format("the texture of material {} is damaged", excerpt(material.name)));
    }
}

Color from_linear(const glm::vec3& color) {
    const bool is_number = std::isfinite(color.r + color.g + color.b);
    return is_number ? to_color({pow(max(color, glm::vec3(0)), glm::vec3(1 / 2.2F)), 1}) : white;
}

}  // namespace hitlab
