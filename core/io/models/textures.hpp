#pragma once

#include <map>
#include <set>

#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// Finds the textures of one model. Each is decoded once, on first use. Its header is read at once, so that a missing
/// file or an unknown format gets its warning while the model loads.
class TextureCache {
public:
    /// A loader is empty if its texture got a warning.
    using Loader = std::function<ImagePtr()>;

    /// The files that it finds are added to `side_files`.
    TextureCache(Path folder, std::vector<std::string>& warnings, std::vector<Path>& side_files)
        : folder_(std::move(folder)), warnings_(warnings), side_files_(side_files) {}

    Loader from_file(const std::string& reference);
    /// Lists a texture that is not drawn, such as a normal map, among the model's files.
    void note_file(const std::string& reference);
    /// Adds an embedded texture. `name` identifies it.
    Loader from_bytes(const std::string& name, std::string_view bytes);

private:
    Path folder_;
    std::vector<std::string>& warnings_;
    std::vector<Path>& side_files_;
    std::map<std::string, Loader> known_;
    std::set<std::string> noted_;
};

/// Decodes every texture now, and puts it into Material::texture.
void load_textures(std::span<Material> materials, std::vector<std::string>& warnings);

/// Converts a linear colour to sRGB, with a gamma of 2.2.
Color from_linear(const glm::vec3& color);

}  // namespace hitlab
