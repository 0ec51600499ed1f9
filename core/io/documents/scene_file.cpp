#include "core/io/documents/scene_file.hpp"

#include <unordered_map>

#include "core/base/limits.hpp"
#include "core/base/memory.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/hud_file.hpp"
#include "core/io/documents/measurement_file.hpp"
#include "core/io/documents/scene_notes.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

void add_model_warnings(const Asset& asset, std::vector<std::string>& warnings) {
    for (const std::string& warning : asset.model().warnings)
        warnings.push_back(fmt::format("{}: {}", asset.source().path.filename().string(), warning));
}

constexpr std::array<std::string_view, 3> motion_names{"automatic", "moving", "fixed"};

BodySettings read_body(const JsonView& source) {
    const BodySettings usual;
    return {static_cast<Motion>(source["motion"].choice(motion_names, 0)), source["mass"].number(usual.mass, 1e-6, 1e9),
            source["bounciness"].number(usual.bounciness, 0, 1), source["friction"].number(usual.friction, 0, 10)};
}

Json body_json(const BodySettings& body) {
    return Json::object({{"motion", motion_names[static_cast<std::size_t>(body.motion)]},
                         {"mass", body.mass},
                         {"bounciness", body.bounciness},
                         {"friction", body.friction}});
}

class SceneReader {
public:
    SceneReader(const JsonDocument& document, const Path& folder, const LoadOptions& options)
        : document_(document), folder_(folder), options_(options) {}

    Result<LoadedScene> read() {
        const JsonView root = document_.root();
        check_format(root, "hitlab-scene", scene_file_version);
        std::vector<std::string_view> fields{"format", "version", "camera", "objects"};
        fields.insert(fields.end(), scene_note_fields.begin(), scene_note_fields.end());
        fields.insert(fields.end(), hud_fields.begin(), hud_fields.end());
        const std::string unknown_fields = root.other_members(fields);
        if (!root["objects"]) root["objects"].reject("missing; a scene needs a list of objects");
        loaded_.scene.notes = read_notes(root);
        loaded_.scene.notes.unknown_fields = unknown_fields;
        loaded_.scene.notes.hud = read_hud(root, folder_);
        if (root["camera"]) loaded_.scene.camera = read_camera(root["camera"]);
        read_objects(root["objects"], no_object, {}, 1);
        HITLAB_CHECK(document_.status());
        loaded_.warnings.insert(loaded_.warnings.end(), document_.warnings().begin(), document_.warnings().end());
        return std::move(loaded_);
    }

private:
    static Camera read_camera(const JsonView& source) {
        const Camera camera{source["position"].vec3(Camera().position), source["target"].vec3(Vec3(0)),
                            source["fov"].number(60, 1, 170)};
        if (!(camera.focus_distance() > 1e-12)) source.reject("the camera's position and target are the same");
        return camera;
    }

    void read_objects(const JsonView& list, ObjectId parent, const Affine& above, int depth) {
        for (const JsonView& source : list.items()) {
            if (depth > limits::hierarchy_depth)
                source.reject(
                    fmt::format("nested too deep: the limit is {} levels of objects", limits::hierarchy_depth));
            if (loaded_.scene.size() >= limits::objects)
                list.reject(fmt::format("more objects than the limit of {}", with_commas(limits::objects)));
            if (options_.progress && options_.progress->cancelled()) list.reject("cancelled");
            if (!document_.status()) return;
            Object object = read_object(source);
            object.parent = parent;
            const Affine world = above * object.transform.affine();
            if (max_magnitude(world.offset) + max_component(column_lengths(world.linear)) *
                                                  (object.model ? object.model->bounds().diagonal() : 1) >
                10 * limits::coordinate) {
                source.reject(
                    fmt::format("its place or size in the world is beyond the limit of {:g}", limits::coordinate));
            }
            read_objects(source["children"], loaded_.scene.add(std::move(object)), world, depth + 1);
        }
    }

    Object read_object(const JsonView& source) {
        constexpr std::array<std::string_view, 13> fields{"body",     "measurements", "name",    "model", "import",
                                                          "position", "rotation",     "scale",   "layer", "collider",
                                                          "color",    "hidden",       "children"};
        Object object{.unknown_fields = source.other_members(fields)};
        const JsonView scale = source["scale"];
        object.transform = {source["position"].vec3(Vec3(0)), source["rotation"].rotation(),
                            scale.is_number() ? Vec3(scale.number()) : scale.vec3(Vec3(1))};
        object.layer = source["layer"].integer(0, 0, layer_count - 1);
        object.hidden = source["hidden"].boolean(false);
        if (source["body"]) object.body = read_body(source["body"]);
        for (const JsonView& measurement : source["measurements"].items())
            object.measurements.push_back(read_measurement(measurement));
        if (source["color"]) object.color = source["color"].color(white);
        if (source["model"]) object.model = read_model_reference(source);
        if (!source["model"] && !source["children"] && !source["collider"].is_object())
            source["model"].reject("missing; only a group with children may leave it out");
        const JsonView name = source["name"];
        object.name = name.is_number() ? name.text() : name.string(object.model ? object.model->name() : "group");
        object.collider = read_collider(source["collider"], object.model);
        return object;
    }

    AssetPtr read_model_reference(const JsonView& source) {
        const std::string reference = source["model"].string();
        if (AssetPtr built_in = built_in_asset(lower_case(trim(reference)))) return built_in;
        constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
        const ImportOptions import{source["import"]["scale"].number(1, 1e-15, limits::coordinate),
                                   static_cast<UpAxis>(source["import"]["up"].choice(axes, 1))};
        AssetPtr& asset = assets_[{reference, import}];
        if (asset || !document_.status()) return asset;
        if (!is_model_file(reference)) {
            source["model"].reject(fmt::format("\"{}\" is neither a model file ({}) nor a built-in shape ({})",
                                               excerpt(reference),
                                               join({model_extensions.begin(), model_extensions.end()}, " "),
                                               join({built_in_names.begin(), built_in_names.end()}, ", ")));
            return nullptr;
        }
        const Path path = resolve_reference(folder_, reference);
        const auto loaded = load_asset(path, import, options_.progress);
        if (!loaded && options_.keeps_missing_models) {
            source["model"].warn(loaded.error().message + "; a placeholder stands in, which the Inspector can relink");
            return asset = missing_asset(full_path(path), import);
        }
        if (!loaded) {
            source["model"].reject(loaded.error().message);
            return nullptr;
        }
        asset = *loaded;
        add_model_warnings(*asset, loaded_.warnings);
        return asset;
    }

    ObjectCollider read_collider(const JsonView& source, const AssetPtr& model) {
        if (source && !source.is_string() && !(model && options_.collider)) {
            // Objects that spell out the same parts share one collider.
            ColliderPtr& shape = colliders_[source.text()];
            if (!shape) shape = make_collider(read_parts(source["parts"]));
            return {std::nullopt, shape};
        }
        ColliderKind kind = model ? model->default_kind() : ColliderKind::none;
        if (source.is_string()) kind = static_cast<ColliderKind>(source.choice(collider_kind_names));
        if (!model && kind != ColliderKind::none)
            source.warn("a group has no model to fit a collider to; set it on the children");
        if (!model || !document_.status()) return {};
        kind = options_.collider.value_or(kind);
        const auto shape = model->collider(kind, options_.progress);
        if (!shape) source.reject(shape.error().message);
        return {kind, shape.value_or(nullptr)};
    }

    const JsonDocument& document_;
    const Path& folder_;
    const LoadOptions& options_;
    LoadedScene loaded_;
    std::map<std::pair<std::string, ImportOptions>, AssetPtr> assets_;
    std::unordered_map<std::string, ColliderPtr> colliders_;
};

std::string model_reference(const Asset& asset, const Path& folder) {
    return asset.is_built_in() ? asset.name() : reference_to(asset.source().path, folder);
}

/// Without its children.
Json object_json(const Object& object, const Path& folder) {
    const Transform& transform = object.transform;
    Json::Members members{{"name", object.name}};
    if (object.model) {
        members.emplace_back("model", model_reference(*object.model, folder));
        const ImportOptions& import = object.model->source().options;
        if (import != ImportOptions{})
            members.emplace_back("import",
                                 Json::object({{"scale", import.scale}, {"up", std::string(1, name_of(import.up))}}));
    }
    if (transform.position != Vec3(0)) members.emplace_back("position", transform.position);
    if (transform.rotation != no_rotation) members.emplace_back("rotation", transform.rotation);
    if (transform.scale != Vec3(1)) members.emplace_back("scale", transform.scale);
    if (object.layer != 0) members.emplace_back("layer", object.layer);
    if (object.color) members.emplace_back("color", *object.color);
    if (object.hidden) members.emplace_back("hidden", true);
    if (!object.collider.kind && object.collider.shape) {
        members.emplace_back("collider", Json::object({{"parts", parts_json(object.collider.shape->parts())}}));
    } else if (object.model) {
        members.emplace_back("collider", object.collider.description());
    }
    if (object.body != BodySettings{}) members.emplace_back("body", body_json(object.body));
    if (!object.measurements.empty()) members.emplace_back("measurements", measurements_json(object.measurements));
    return Json::object(members, object.unknown_fields);
}

/// Straight into the file's text. A large scene would take several times the memory as nested values.
void append_objects(std::string& text, const Scene& scene, ObjectId parent, const Path& folder,
                    const std::string& new_line) {
    const std::string inner = new_line + "  ";
    text += '[';
    for (const ObjectId id : scene.children(parent)) {
        text.append(text.back() == '[' ? "" : ",")
            .append(inner)
            .append(replace_all(object_json(scene[id], folder).text(), "\n", inner));
        if (!scene.has_children(id) && scene[id].model) continue;
        text.back() = ',';
        append_objects(text += " \"children\": ", scene, id, folder, inner);
        text += '}';
    }
    text.append(text.back() == '[' ? "" : new_line) += ']';
}

}  // namespace

Result<LoadedScene> parse_scene(std::string_view text, const Path& folder, const LoadOptions& options) {
    HITLAB_TRY(document, JsonDocument::parse(text));
    return SceneReader(document, folder, options).read();
}

Result<LoadedScene> load_target(const Path& path, const LoadOptions& options) {
    const ProfileScope scope("Load");
    if (is_model_file(path)) {
        HITLAB_TRY(asset, load_asset(path, options.import, options.progress));
        const ColliderKind kind = options.collider.value_or(ColliderKind::mesh);
        HITLAB_TRY(shape, asset->collider(kind, options.progress));
        LoadedScene loaded;
        loaded.scene.add({.name = asset->name(), .model = asset, .collider = {kind, shape}});
        add_model_warnings(*asset, loaded.warnings);
        return loaded;
    }
    HITLAB_TRY(text, read_text(path));
    if (extension_of(path) != ".json" && !trim(text).starts_with('{')) {
        return fail("{}: neither a scene (.json) nor a model ({})", path.string(),
                    join({model_extensions.begin(), model_extensions.end()}, " "));
    }
    auto loaded = parse_scene(text, path.parent_path(), options);
    if (text.size() > 4'000'000) release_free_memory();
    if (!loaded) return fail_in(path.string(), loaded.error());
    for (std::string& warning : loaded->warnings) warning = fmt::format("{}: {}", path.filename().string(), warning);
    return loaded;
}

Result<LoadedScene> load_targets(std::span<const Path> paths, const LoadOptions& options) {
    if (paths.empty()) return LoadedScene{};
    HITLAB_TRY(all, load_target(paths[0], options));
    for (const Path& path : paths.subspan(1)) {
        HITLAB_TRY(next, load_target(path, options));
        for (auto& [id, object] : copies_of(next.scene, next.scene.children(no_object), all.scene.next_id()))
            all.scene.replace(id, std::move(object));
        all.warnings.insert(all.warnings.end(), next.warnings.begin(), next.warnings.end());
    }
    return std::move(all);
}

std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder) {
    Json::Members members{{"format", "hitlab-scene"}, {"version", scene_file_version}};
    if (camera) {
        members.emplace_back(
            "camera",
            Json::object({{"position", camera->position}, {"target", camera->target}, {"fov", camera->field_of_view}}));
    }
    std::ranges::move(notes_json(scene.notes), std::back_inserter(members));

    if (scene.notes.hud) std::ranges::move(hud_json(*scene.notes.hud, folder), std::back_inserter(members));
    std::string text = Json::document(members, scene.notes.unknown_fields).text();
    text.reserve(text.size() + 300 * scene.size());
    text.resize(text.rfind('\n'));
    text += ",\n  \"objects\": ";
    append_objects(text, scene, no_object, folder, "\n  ");
    text += "\n}\n";
    return text;
}

Result<> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path) {
    return write_file(path, scene_text(scene, camera, full_path(path).parent_path()));
}

}  // namespace hitlab
