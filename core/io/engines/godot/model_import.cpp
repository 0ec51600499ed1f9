#include "core/io/engines/godot/model_import.hpp"

#include "core/asset/rig.hpp"
#include "core/io/engines/godot/scene_text.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/models/godot/description.hpp"
#include "core/io/models/godot/project.hpp"

namespace hitlab::writers {
namespace {

/// Parses "Vector3(1, 2, 3)".
Vec3 imported_vector(std::string_view value, const Vec3& fallback) {
    const std::size_t start = value.find('(') + 1;
    const std::vector<std::string_view> numbers = split(value.substr(start, value.find(')') - start), ',');
    Vec3 result = fallback;
    for (int i = 0; i < 3 && numbers.size() == 3; ++i) result[i] = parse_number(trim(numbers[i])).value_or(fallback[i]);
    return result;
}

/// Returns the rotation, scale and translation that take the first point of each pair to its second. They must be such
/// images of each other, and so three that span a large triangle decide.
std::optional<Affine> similarity_between(std::span<const std::pair<Vec3, Vec3>> pairs) {
    if (pairs.empty()) return std::nullopt;
    const auto farthest = [&](const auto& measure) {
        return *std::ranges::max_element(pairs, {}, [&](const auto& pair) { return measure(pair.first); });
    };
    const auto a = farthest([&](const Vec3& p) { return distance(p, pairs[0].first); });
    const auto b = farthest([&](const Vec3& p) { return distance(p, a.first); });
    const auto c = farthest([&](const Vec3& p) { return length(cross(p - a.first, b.first - a.first)); });
    const auto frame = [](const Vec3& origin, const Vec3& second, const Vec3& third) {
        const Vec3 x = second - origin, z = normalize(cross(x, third - origin));
        return Affine{Mat3(x, cross(z, x), z * length(x)), origin};
    };
    const Affine result = frame(a.second, b.second, c.second) * frame(a.first, b.first, c.first).inverse();
    constexpr double tolerance = 0.005;
    const auto holds = [&](const auto& pair) {
        return distance(result(pair.first), pair.second) <= tolerance * distance(a.second, b.second);
    };
    return std::ranges::all_of(pairs, holds) ? std::optional(result) : std::nullopt;
}

}  // namespace

GodotImport GodotImport::of(const Path& model_file) {
    const std::string text = model_file.empty() ? "" : read_text(Path(model_file) += ".import").value_or("");
    const auto setting = [&](std::string_view key) { return tscn_unquoted(godot::setting_in(text, key)); };
    const auto has = [&](std::string_view words) { return text.find(words) != std::string::npos; };
    const std::string importer = setting("importer"), root = setting("nodes/root_type"),
                      collider = setting("hitlab/collider");
    GodotImport import{
        .is_scale_applied = setting("nodes/apply_root_scale") != "false",
        .is_bare_mesh = extension_of(model_file) == ".obj" && importer != "scene",
        .is_retargeted = has("\"retarget/bone_map\": Object(") || has("\"retarget/bone_map\": Resource(")};
    import.has_old_naming = parse_number(setting("gltf/naming_version")).value_or(2) < 2;
    const bool has_body = root.ends_with("Body3D") || root == "Area3D" || has("\"generate/physics\": true") ||
                          (!collider.empty() && collider != "none");
    import.is_plain_model = !has_body && (importer.empty() || importer == "scene" || importer == "wavefront_obj");
    const Affine frame = import.is_bare_mesh ? Affine{scaling(imported_vector(setting("scale_mesh"), Vec3(1))),
                                                      imported_vector(setting("offset_mesh"), Vec3(0))}
                                             : Affine{Mat3(parse_number(setting("nodes/root_scale")).value_or(1))};
    if (std::isnormal(determinant(frame.linear)) && is_finite(frame.offset)) import.frame = frame;
    return import;
}

// Retargeting may turn every bone and change the rest pose, but the vertices stay. So a part goes back into the space
// of its mesh by our bind matrix, and from there into its bone by Godot's. Godot's mesh may have another unit and other
// axes, which the places of the joints reveal.
Result<std::map<int, ImportedBone>> retargeted_bones(const Rig& rig, const Path& model_file) {
    const Result<godot::Description> scene = godot::describe(model_file);
    if (!scene)
        return fail("{}: it is retargeted, so its skeleton must come from Godot: {}", path_text(model_file),
                    scene.error().message);
    std::map<int, ImportedBone> bones;
    for (const Skin& skin : rig.tree().skins) {
        for (const godot::Node& mesh : scene->nodes) {
            std::vector<std::pair<Vec3, Vec3>> joints;
            std::map<const Skin::Bone*, std::string> names;
            for (const Skin::Bone& bone : skin.bones) {
                const std::string own = plain_name(rig.name(bone.node), ":/");
                const auto mapped = scene->bone_names.find(own);
                const std::string name =
                    mapped != scene->bone_names.end() && mesh.binds.contains(mapped->second) ? mapped->second : own;
                if (!mesh.binds.contains(name)) continue;
                names[&bone] = name;
                joints.emplace_back(bone.from_mesh.inverse().offset, mesh.binds.at(name).inverse().offset);
            }
            const std::optional<Affine> between_meshes = similarity_between(joints);
            if (!between_meshes) continue;
            for (const auto& [bone, name] : names) {
                const Affine into_mesh = (rig.rest()[bone->node] * bone->from_mesh).inverse();
                bones.try_emplace(bone->node,
                                  ImportedBone{mesh.skeleton, name, mesh.binds.at(name) * *between_meshes * into_mesh});
            }
        }
    }
    return bones;
}

}  // namespace hitlab::writers
