#include "core/io/models/model_file.hpp"

#include "core/base/limits.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/models/assimp_file.hpp"
#include "core/io/models/cut_off.hpp"
#include "core/io/models/obj_file.hpp"

namespace hitlab {
namespace {

/// "Rock_LOD2", but not "Rock_LOD0" or "Melody2".
bool is_coarse_level(std::string_view name) {
    const std::string lower = lower_case(name);
    const std::size_t at = lower.rfind("lod");
    if (at == std::string::npos || (at > 0 && lower.find_first_of("_-. ", at - 1) != at - 1)) return false;
    const std::size_t digits = at + 3 + static_cast<std::size_t>(lower[at + 3] == '_');
    const std::size_t end = std::min(lower.find_first_not_of("0123456789", digits), lower.size());
    return parse_number(std::string_view(lower).substr(digits, end - digits)).value_or(0) > 0;
}

void set_aside_helper_meshes(Model& model) {
    std::vector<bool> dropped;
    for (const std::string& name : model.groups) dropped.push_back(is_collision_name(name) || is_coarse_level(name));
    for (std::size_t group = 0; group < model.groups.size(); ++group) {
        if (is_collision_name(model.groups[group]))
            model.collision_meshes.push_back({model.groups[group], model.group_mesh(static_cast<int>(group))});
    }
    // A file that holds nothing else shows them after all.
    const auto is_kept = [&](const TriangleRun& run) { return run.group < 0 || !dropped[run.group]; };
    if (std::ranges::any_of(model.runs, is_kept)) model.drop_groups(dropped);
}

Result<Model> read_by_format(const Path& path, Progress* progress) {
    HITLAB_TRY(bytes, read_bytes(path));
    const auto parse = [&]() -> Result<Model> {
        if (extension_of(path) == ".obj") return parse_obj(decode_text(std::move(bytes)), path.parent_path(), progress);
        if (!is_model_file(path))
            return fail("not a model file; the formats are {}",
                        join({model_extensions.begin(), model_extensions.end()}, ", "));
        if (bytes.empty()) return fail("empty file");
        if (bytes.starts_with("version https://git-lfs"))
            return fail("not a model (Git LFS pointer); run \"git lfs pull\"");
        if (extension_of(path) == ".stl") HITLAB_CHECK(check_whole_stl(bytes));
        if (extension_of(path) == ".ply") HITLAB_CHECK(check_whole_ply(bytes));
        std::string().swap(bytes);
        return read_with_assimp(path, progress);
    };
    auto model = parse();
    if (!model) return fail_in(path.string(), model.error());
    return model;
}

}  // namespace

bool is_model_file(const Path& path) {
    return std::ranges::find(model_extensions, extension_of(path)) != model_extensions.end();
}

bool is_collision_name(std::string_view name) {
    const std::string prefix = lower_case(name.substr(0, 4));
    return prefix == "ucx_" || prefix == "ubx_" || prefix == "usp_" || prefix == "ucp_";
}

Result<Model> read_model(const Path& path, const ImportOptions& options, Progress* progress) {
    const ProfileScope scope("Read model");
    HITLAB_TRY(model, read_by_format(path, progress));
    set_aside_helper_meshes(model);
    model.asked = options.conversion();
    model.convert(model.asked);
    const Aabb box = model.mesh.bounds();
    if (!(options.scale > 0 && std::max(max_magnitude(box.min), max_magnitude(box.max)) <= limits::coordinate)) {
        return fail("{}: the unit must be above 0, and keep coordinates within {:g}", path.string(),
                    limits::coordinate);
    }
    return std::move(model);
}

Result<AssetPtr> load_asset(const Path& path, const ImportOptions& options, Progress* progress) {
    std::error_code ignored;
    const auto modified = last_write_time(path, ignored);
    HITLAB_TRY(model, read_model(path, options, progress));
    return std::make_shared<Asset>(AssetSource{as_utf8(path.stem().string()), full_path(path), options, modified},
                                   std::move(model));
}

Result<UpAxis> parse_up_axis(std::string_view name) {
    const std::string lower = lower_case(name);
    if (lower != "x" && lower != "y" && lower != "z")
        return fail("the up axis must be x, y or z, not \"{}\"", excerpt(name));
    return static_cast<UpAxis>(lower[0] - 'x');
}

}  // namespace hitlab
