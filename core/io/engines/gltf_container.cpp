#include "core/io/engines/gltf_container.hpp"

#include "core/io/engines/bytes.hpp"

namespace hitlab::writers {

std::string data_uri(std::string_view type, std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text = fmt::format("data:{};base64,", type);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < 3; ++i)
            group = group << 8 | (at + i < bytes.size() ? static_cast<unsigned char>(bytes[at + i]) : 0);
        for (std::size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

std::string glb_bytes(std::string json, std::string_view binary) {
    json.append((4 - json.size() % 4) % 4, ' ');
    std::string chunks = word_bytes(json.size()) + "JSON" + json;
    if (!binary.empty()) {
        const std::size_t padding = (4 - binary.size() % 4) % 4;
        chunks.append(word_bytes(binary.size() + padding)).append("BIN\0", 4).append(binary).append(padding, '\0');
    }
    constexpr std::size_t header_size = 12;
    return "glTF" + word_bytes(2) + word_bytes(header_size + chunks.size()) + chunks;
}

}  // namespace hitlab::writers
