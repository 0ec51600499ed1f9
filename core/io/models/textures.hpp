#pragma once

#include <map>
#include <set>

#include "core/io/files.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// Gives the materials of one file their textures, each to be decoded once, and only when it is asked for. Its header
/// is read at once, so that one which is missing or of an unknown format gets its warning while the model loads.
class TextureShelf {
public:
    /// Empty after a warning.
    using Loader = std::function<ImagePtr()>;

    /// The files that it finds are added to `side_files`.
    TextureShelf(Path folder, std::vector<std::string>& warnings, std::vector<Path>& side_files)
        : folder_(std::move(folder)), warnings_(warnings), side_files_(side_files) {}

    Loader from_file(const std::string& reference);
    /// For a texture that is not drawn, such as a normal map. It belongs to the model all the same.
    void note_file(const std::string& reference);
    /// One that lies in the model's own file. `name` tells it from the others.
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

/// From a colour in linear light.
Color from_linear(const glm::vec3& color);

}  // namespace hitlab
