#include "core/io/engines/names.hpp"

#include "core/asset/roles.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"

namespace hitlab::writers {

std::string plain_name(std::string_view name, std::string_view forbidden) {
    std::string result;
    while (!name.empty()) {
        char32_t character = take_character(name);
        if (character < U' ') character = U' ';
        if (character == 0xFFFE || character == 0xFFFF) character = 0xFFFD;
        if (character < 0x80 && forbidden.find(static_cast<char>(character)) != std::string_view::npos)
            character = U'_';
        append_utf8(result, character);
    }
    return result;
}

std::string_view truncated(std::string_view name, std::size_t max_bytes) {
    while (max_bytes > 0 && max_bytes < name.size() && (name[max_bytes] & 0xC0) == 0x80) --max_bytes;
    return name.substr(0, max_bytes);
}

std::string mesh_name(std::string_view name) {
    std::string result(name);
    while (NameMeaning::of(result).collider >= MeshColliderType::hulls) result = NameMeaning::of(result).subject;
    if (result.empty()) result = "mesh";
    // "Rock_LOD1" becomes "Rock_L1". Level 0 is the one that importers keep.
    const std::string lower = lower_case(result);
    for (std::size_t at = lower.size(); at-- > 0;) {
        const bool starts_word = at == 0 || std::string_view("_-. ").find(lower[at - 1]) != std::string_view::npos;
        if (!starts_word || lower.compare(at, 3, "lod") != 0) continue;
        const std::size_t digit = lower.find_first_not_of('0', at + (lower[at + 3] == '_' ? 4 : 3));
        if (digit != std::string::npos && lower[digit] >= '1' && lower[digit] <= '9') result.erase(at + 1, 2);
    }
    // "arch-col" becomes "archcol". The subject differs from the name where the suffix starts.
    for (NameMeaning meaning = NameMeaning::of(result);
         meaning.collider != MeshColliderType::none || meaning.moves || !meaning.is_drawn;
         meaning = NameMeaning::of(result)) {
        const std::size_t sign =
            result.find_last_of("-_$", std::ranges::mismatch(result, meaning.subject).in1 - result.begin());
        if (sign == std::string::npos) break;
        result.erase(sign, 1);
    }
    return result;
}

std::string UniqueNames::take(const std::string& wanted) {
    const auto [first, is_new] = taken_.try_emplace(lower_case(wanted), 1);
    if (is_new) return wanted;
    std::string numbered;
    do {
        numbered = fmt::format("{}_{}", wanted, ++first->second);
    } while (!taken_.try_emplace(lower_case(numbered), 1).second);
    return numbered;
}

std::string default_part_name(const Shape& part, std::size_t index) {
    return fmt::format("{}_{}", type_name(part), index);
}

std::vector<std::string> part_names(const ExportCollider& collider, std::string_view forbidden) {
    UniqueNames unique;
    std::vector<std::string> names;
    for (const Part& part : collider.parts)
        names.push_back(
            unique.take(part.name.empty() ? default_part_name(part, names.size()) : plain_name(part.name, forbidden)));
    return names;
}

std::string SideFiles::file_name(std::string_view name, std::string_view extension) const {
    return fmt::format("{}_{}{}", plain_name(path_text(scene_.path.stem())), name, extension);
}

std::string SideFiles::add(std::string_view name, std::string_view extension, std::string bytes) {
    // Windows forbids these characters, or a URI would have to escape them. A whole file name may have 255 bytes.
    constexpr std::size_t max_bytes = 60;
    const std::string wanted = plain_name(truncated(name, max_bytes), "/\\:*?\"<>|%#& ");
    std::string file;
    do {
        file = file_name(names_.take(wanted), extension);
    } while (scene_.is_taken && scene_.is_taken(scene_.path.parent_path() / file));
    exported_.files.push_back({scene_.path.parent_path() / file, std::move(bytes)});
    return file;
}

std::string SideFiles::add_texture(const ImagePtr& image) {
    assert(image);
    std::string& file = textures_[image];
    if (!file.empty()) return file;
    // The name has the hash of the content, so that the file replaces no other image.
    std::string bytes = png_bytes(*image);
    file = texture_stem_.empty() ? file_name(content_hash(bytes), ".png")
                                 : fmt::format("{}_{}.png", texture_stem_, content_hash(bytes));
    if (texture_names_.insert(file).second)
        exported_.files.push_back({scene_.path.parent_path() / file, std::move(bytes)});
    return file;
}

}  // namespace hitlab::writers
