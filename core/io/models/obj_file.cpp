#include "core/io/models/flat_readers.hpp"

#include <map>

#include <tiny_obj_loader.h>

#include <set>
#include <sstream>
#include <unordered_map>

#include "core/base/text.hpp"
#include "core/io/csv.hpp"
#include "core/io/models/obj_pass.hpp"
#include "core/io/models/reading.hpp"
#include "core/mesh/triangulate.hpp"

namespace hitlab {
namespace {

/// Collects what tinyobjloader reports into a model.
class ObjCollector {
public:
    explicit ObjCollector(Model& model) : model_(model) {}

    void read(std::istream& stream) {
        tinyobj::callback_t callbacks;
        callbacks.normal_cb = [](void* user, double x, double y, double z) {
            self(user).model_.normals.values.emplace_back(x, y, z);
        };
        callbacks.texcoord_cb = [](void* user, double u, double v, double) {
            self(user).model_.uvs.values.emplace_back(u, 1 - v);
        };
        callbacks.index_cb = [](void* user, tinyobj::index_t* corners, int count) {
            self(user).add_polygon(std::span(corners, count));
        };
        callbacks.usemtl_cb = [](void* user, const char* name, int) { self(user).restart_run().material_ = name; };
        callbacks.object_cb = [](void* user, const char* name) {
            self(user).object_ = name;
            self(user).set_group(name);
        };
        callbacks.group_cb = [](void* user, const char** names, int count) {
            self(user).set_group(join({names, names + count}, " "));
        };
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
        restart_run();
    }

    /// Triangulates the polygons. The vertex indices must be in range.
    void finish() {
        check(model_.normals, "normal");
        check(model_.uvs, "texture coordinate");
        std::vector<Vec3> outline;
        std::vector<Triangle> pieces;
        std::vector<std::uint32_t> corners;
        for (const auto& [first, count] : polygons_) {
            unfan(std::span(model_.mesh.triangles).subspan(first, count), corners);
            outline.clear();
            for (const std::uint32_t vertex : corners) outline.push_back(model_.mesh.vertices[vertex]);
            pieces.clear();
            triangulate(outline, pieces);
            for (std::vector<Triangle>* list : {&model_.mesh.triangles, &model_.normals.indices, &model_.uvs.indices}) {
                if (list->empty()) continue;
                unfan(std::span(*list).subspan(first, count), corners);
                for (std::size_t i = 0; i < count; ++i)
                    (*list)[first + i] = {corners[pieces[i][0]], corners[pieces[i][1]], corners[pieces[i][2]]};
            }
        }
    }

private:
    static ObjCollector& self(void* user) { return *static_cast<ObjCollector*>(user); }

    static void unfan(std::span<const Triangle> fan, std::vector<std::uint32_t>& corners) {
        assert(!fan.empty());
        corners = {fan[0][0], fan[0][1]};
        for (const Triangle& triangle : fan) corners.push_back(triangle[2]);
    }

    /// A polygon's vertices may not have been read yet, so it is kept as a fan until finish().
    void add_polygon(std::span<const tinyobj::index_t> corners) {
        assert(!corners.empty());
        const auto first = static_cast<std::uint32_t>(model_.mesh.triangles.size());
        const auto add_fan = [&](std::vector<Triangle>& list, int tinyobj::index_t::*field) {
            if (list.empty() && corners[0].*field == 0) return;
            list.resize(first, {~0U, ~0U, ~0U});
            const auto at = [&](std::size_t i) { return static_cast<std::uint32_t>(corners[i].*field - 1); };
            for (std::size_t i = 2; i < corners.size(); ++i) list.push_back({at(0), at(i - 1), at(i)});
        };
        add_fan(model_.mesh.triangles, &tinyobj::index_t::vertex_index);
        add_fan(model_.normals.indices, &tinyobj::index_t::normal_index);
        add_fan(model_.uvs.indices, &tinyobj::index_t::texcoord_index);
        if (corners.size() > 3) polygons_.emplace_back(first, corners.size() - 2);
    }

    void set_group(const std::string& name) {
        restart_run().group_ = name.empty() || name == "default" ? object_ : name;
    }

    /// Groups and materials are numbered when they first get a face.
    ObjCollector& restart_run() {
        const std::size_t runs = model_.runs.size();
        model_.end_run(-1, -1);
        if (model_.runs.size() == runs) return *this;
        if (!group_.empty()) {
            const auto [entry, is_new] = group_numbers_.try_emplace(group_, model_.groups.size());
            if (is_new) model_.groups.push_back(group_);
            model_.runs.back().group = entry->second;
        }
        if (!material_.empty()) {
            const auto [entry, is_new] = material_numbers_.try_emplace(material_, model_.materials.size());
            if (is_new) model_.materials.push_back({material_, rgb(0xc9c2b6)});
            model_.runs.back().material = entry->second;
        }
        return *this;
    }

    template <class T>
    void check(CornerAttribute<T>& attribute, std::string_view name) {
        bool dropped = false;
        for (Triangle& triangle : attribute.indices) {
            for (std::uint32_t& index : triangle) {
                if (index < attribute.values.size()) continue;
                dropped |= std::exchange(index, attribute.missing) != attribute.missing;
            }
        }
        if (dropped) model_.warnings.push_back(fmt::format("ignored {} indices that are out of range", name));
    }

    Model& model_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> polygons_;
    std::string object_, group_, material_;
    std::unordered_map<std::string, int> group_numbers_, material_numbers_;
};

/// The text after `mtllib` may be one name with spaces, or several names.
std::vector<tinyobj::material_t> read_library(const Path& folder, const std::string& names, Model& model) {
    std::vector<std::string> candidates{names, names.substr(names.find_last_of("/\\") + 1)};
    for (const std::string& word : csv_cells(names, ' ')) candidates.push_back(word);
    std::vector<tinyobj::material_t> materials;
    bool found = false;
    for (std::size_t i = 0; i < candidates.size() && !(found && i <= 2); ++i) {
        const Path path = resolve_reference(folder, candidates[i]);
        std::error_code error;
        if (!is_regular_file(path, error)) continue;
        found = true;
        model.side_files.push_back(full_path(path));
        const auto text = read_bytes(path).and_then(transcode_text);
        if (!text) {
            model.warnings.push_back(fmt::format("material library {}: {}", candidates[i], text.error().message));
            continue;
        }
        std::stringstream clean;
        // Some versions of tinyobjloader cut a name at its first space, so it is given numbers for names.
        std::vector<std::string> material_names;
        for (std::string_view rest = *text; !rest.empty();) {
            const std::string line(trim(take_line(rest)));
            if (line.starts_with("newmtl")) {
                clean << "newmtl " << material_names.size() << '\n';
                material_names.push_back(line.substr(std::string_view("newmtl").size()));
                continue;
            }
            clean << (line.starts_with("Kd") ? replace_all(line, ",", ".") : line) << '\n';
        }
        std::map<std::string, int> by_name;
        std::string messages;
        tinyobj::LoadMtl(&by_name, &materials, &clean, &messages, &messages);
        for (const auto& [number, index] : by_name) {
            if (const std::optional<double> at = parse_number(number))
                materials[index].name = material_names[static_cast<std::size_t>(*at)];
        }
    }
    if (!found) model.warnings.push_back(fmt::format("material library {} is missing", names));
    return materials;
}

void load_materials(Model& model, const Path& folder, const std::vector<std::string>& libraries) {
    const std::size_t earlier_warnings = model.warnings.size();
    std::unordered_map<std::string, tinyobj::material_t> known;
    for (const std::string& library : std::set(libraries.begin(), libraries.end())) {
        for (const auto& material : read_library(folder, library, model))
            known.try_emplace(std::string(trim(material.name)), material);
    }
    const bool all_libraries_read = model.warnings.size() == earlier_warnings;

    TextureCache textures(folder, model.warnings, model.side_files);
    for (const auto& [name, maps] : known) {
        for (const std::string* map :
             {&maps.ambient_texname, &maps.diffuse_texname, &maps.specular_texname, &maps.specular_highlight_texname,
              &maps.bump_texname, &maps.displacement_texname, &maps.alpha_texname, &maps.reflection_texname,
              &maps.roughness_texname, &maps.metallic_texname, &maps.sheen_texname, &maps.emissive_texname,
              &maps.normal_texname})
            textures.note_file(*map);
    }
    std::vector<std::string> undefined;
    for (Material& material : model.materials) {
        const auto found = known.find(material.name);
        if (found == known.end()) {
            undefined.push_back(material.name);
            continue;
        }
        const tinyobj::material_t& source = found->second;
        material.color = to_color({source.diffuse[0], source.diffuse[1], source.diffuse[2], 1});
        if (source.diffuse_texname.empty()) continue;
        material.texture_on_demand = textures.from_file(source.diffuse_texname);
        if (source.alpha_texname == source.diffuse_texname) material.alpha_cutoff = Material::invisible;
        // Exporters write any Kd beside a texture, even black, and mean the texture alone.
        if (material.has_texture()) material.color = white;
    }
    if (all_libraries_read && !undefined.empty())
        model.warnings.push_back(fmt::format("no definition of material {}", excerpt(join(undefined, ", "))));
}

}  // namespace

Result<Model> parse_obj(std::string_view text, const std::optional<Path>& folder, Progress* progress,
                        Textures textures) {
    if (trim(text).empty()) return fail("empty file");
    Model model;
    ObjPass pass(text, model, progress);
    ObjCollector collector(model);
    std::istream stream(&pass);
    collector.read(stream);
    HITLAB_CHECK(pass.finish());
    collector.finish();
    if (folder) load_materials(model, *folder, pass.material_libraries());
    if (textures == Textures::loaded) load_textures(model.materials, model.warnings);
    return model;
}

}  // namespace hitlab
