#include <unordered_map>

#include "core/asset/bone_rests.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/documents/scene_limits.hpp"
#include "core/io/documents/stored_names.hpp"
#include "core/io/json_annotations.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/asset_store.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {
namespace {

BodyDef read_body(const JsonView& source) {
    static constexpr std::array<std::string_view, 5> motions{"static", "moving", "trigger", "fixed", "automatic"};
    static constexpr std::array<std::optional<BodyType>, 5> types{BodyType::fixed, BodyType::moving, BodyType::trigger,
                                                                  BodyType::fixed, std::nullopt};
    const auto number = [&](std::string_view key, double low, double high) {
        return source[key] ? std::optional(source[key].number({}, low, high)) : std::nullopt;
    };
    BodyDef body{types[source["motion"].choice(motions, 4)],
                 number("mass", 1e-6, 1e9),
                 number("density", 1e-3, 1e6),
                 {number("friction", 0, 10), number("bounciness", 0, 1)}};
    // Stored scenes spell out the defaults, which must not turn into a material of their own in an export.
    if (body.material == SurfaceMaterial{SurfaceMaterial::default_friction, SurfaceMaterial::default_restitution})
        body.material = {};
    return body;
}

Transform read_transform(const JsonView& source) {
    const JsonView scale = source["scale"];
    return {source["position"].vec3(Vec3(0)), source["rotation"].rotation(),
            scale.is_number() ? Vec3(scale.number()) : scale.vec3(Vec3(1))};
}

Animation read_animation(const JsonView& source) {
    return {source["clip"].string(), source["start"].number(0, -1e9, 1e9)};
}

SkinSelection read_skin_selection(const JsonView& source) {
    const auto names = [&](std::string_view field) {
        std::vector<std::string> list;
        for (const JsonView& name : source[field].items()) list.push_back(name.string());
        return list;
    };
    return {names("attachments"), names("skipped_bones"), names("skipped_clips"), names("skipped_meshes")};
}

/// The nodes of split models are first read as if their files were missing, with only their keys and edits. They are
/// then matched with their files in the same way as after a change on disk.
class SceneReader {
public:
    SceneReader(const JsonDocument& document, const Path& folder, const LoadOptions& options)
        : document_(document), folder_(folder), options_(options) {}

    /// `text` is the one that the document was parsed from.
    Result<LoadedScene> read(std::string_view text) {
        const JsonView root = document_.root();
        check_format(root, "hitlab-scene", scene_file_version);
        // Version 1 kept fields that it did not know, so a file of it may have these names with another meaning.
        knows_nodes_ = root["version"].number(scene_file_version) > 1;
        knows_clip_files_ = root["version"].number(scene_file_version) > 2;
        if (knows_nodes_)
            object_fields_.insert(object_fields_.end(), {"split", "removed", "node", "last_seen", "animation"});
        std::vector<std::string_view> fields{"format", "version", "camera", "objects"};
        fields.insert(fields.end(), scene_note_fields.begin(), scene_note_fields.end());
        fields.insert(fields.end(), hud_fields.begin(), hud_fields.end());
        root.check_members(fields);
        if (!root["objects"]) root["objects"].reject("missing; a scene needs a list of objects");
        loaded_.scene.notes = read_notes(root);
        loaded_.scene.notes.hud = read_hud(root, folder_);
        if (root["camera"]) loaded_.scene.camera = read_camera(root["camera"]);
        read_objects(root["objects"], no_object, {}, 1, nullptr);
        HITLAB_CHECK(document_.status());
        document_.warn_of_unread_members();
        if (const std::string marked = document_.marked_text(text); !marked.empty()) {
            loaded_.scene.notes.unknown_fields = annotations_of_root(marked, "objects");
            take_annotations(JsonLevel::of(marked).entries.at(0), "objects", no_object);
        }
        HITLAB_CHECK(match_files());
        loaded_.warnings.insert(loaded_.warnings.end(), document_.warnings().begin(), document_.warnings().end());
        return std::move(loaded_);
    }

private:
    static Camera read_camera(const JsonView& source) {
        const Camera camera{source["position"].vec3(Camera().position), source["target"].vec3(Vec3(0)),
                            source["fov"].number(60, 1, 170), source["orthographic"].boolean(false)};
        if (!(camera.focus_distance() > 1e-12)) source.reject("the camera's position and target are the same");
        return camera;
    }

    [[nodiscard]] ImportOptions read_import_options(const JsonView& source) const {
        constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
        ImportOptions import{source["scale"].number(1, 1e-15, limits::coordinate),
                             static_cast<UpAxis>(source["up"].choice(axes, 1))};
        if (!knows_clip_files_) return import;
        for (const JsonView& file : source["clips"].items())
            import.clips.push_back(full_path(resolve_reference(folder_, file.string())));
        import.may_lack_clips = !import.clips.empty();
        import.keeps_figures = source["keeps_figures"].boolean(false);
        return import;
    }

    /// `listed` receives the nodes that name no model of their own.
    void read_objects(const JsonView& list, ObjectId parent, const Affine& above, int depth, SplitModel* listed) {
        for (const JsonView& source : list.items()) {
            if (depth > limits::hierarchy_depth)
                source.reject(
                    fmt::format("nested too deep: the limit is {} levels of objects", limits::hierarchy_depth));
            if (loaded_.scene.size() >= limits::objects)
                list.reject(fmt::format("more objects than the limit of {}", with_commas(limits::objects)));
            if (options_.progress && options_.progress->cancelled()) list.reject("cancelled");
            if (!document_.status()) return;
            const bool is_split = knows_nodes_ && (source["split"].boolean(false) || source["node"]);
            SplitModel* own_listed = is_split && source["model"] ? list_split_model(source) : listed;
            Object object = read_object(source, is_split);
            if (is_split) link_to_node(source, own_listed, object);
            object.parent = parent;
            const Affine world = above * object.transform.affine();
            if (const Result<> within = check_place(object, world); !within) source.reject(within.error().message);
            const ObjectId id = loaded_.scene.add(std::move(object));
            if (is_split && !source["node"] && source["collider"].is_string())
                kinds_for_nodes_.emplace_back(
                    id, static_cast<ColliderKind>(source["collider"].choice(collider_kind_names)));
            read_objects(source["children"], id, world, depth + 1, own_listed);
        }
    }

    /// Gives the children of `parent` their annotations, from its entry in the marked text.
    void take_annotations(const JsonEntry& entry, std::string_view list_key, ObjectId parent) {
        if (!entry.has_inner) return;
        const JsonLevel members = JsonLevel::of(entry.value);
        const JsonEntry* list = members.find(list_key);
        if (!list || !list->has_inner) return;
        const std::vector<JsonEntry> items = JsonLevel::of(list->value).entries;
        const std::vector<ObjectId> ids = loaded_.scene.children(parent);
        assert(items.size() == ids.size());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (!items[i].is_annotated()) continue;
            Object object = loaded_.scene[ids[i]];
            object.unknown_fields = annotations_of(items[i], "children");
            loaded_.scene.replace(ids[i], std::move(object));
            take_annotations(items[i], "children", ids[i]);
        }
    }

    Object read_object(const JsonView& source, bool is_split) {
        Object object{.transform = read_transform(source)};
        source.check_members(object_fields_);
        object.hidden = source["hidden"].boolean(false);
        for (const JsonView& measurement : source["measurements"].items())
            object.measurements.push_back(read_measurement(measurement));
        for (const JsonView& end : source["ruler_ends"].items()) object.measurements.push_back(read_ruler_end(end));
        if (source["color"]) object.color = source["color"].color(white);
        if (source["model"] && !is_split) object.model = read_model_reference(source);
        if (!source["model"] && !is_split && !source["children"] && !source["collider"].is_object())
            source["model"].reject("missing; only a group with children may leave it out");
        const JsonView name = source["name"];
        object.name = name.is_number() ? name.text() : name.string(object.model ? object.model->name() : "group");
        const JsonView collider = source["collider"];
        const OwnColliders own = object.model && !collider ? object.model->own() : OwnColliders{};
        object.layer = source["layer"].integer(own.layer, 0, layer_count - 1);
        object.body = source["body"] ? read_body(source["body"]) : own.body;
        if (!is_split || !collider.is_string()) {
            object.collider = read_collider(collider, object.model);
        } else if (source["node"]) {
            object.collider = {static_cast<ColliderKind>(collider.choice(collider_kind_names))};
        }
        if (knows_nodes_ && source["animation"]) object.animation = read_animation(source["animation"]);
        if (source["hitboxes_for"])
            object.hitboxes_for = std::make_shared<SkinSelection>(read_skin_selection(source["hitboxes_for"]));
        if (!is_split) {
            stored_names_.migrate_rig_names(object);
            if (const Rig* rig = rig_of(object); rig && !object.collider.kind) {
                ColliderPtr& moved = on_rigs_[{object.collider.shape, rig}];
                object.collider.shape = moved = moved ? moved : moved_with_bones(object.collider.shape, rig);
            }
            check_against_rig(source, object);
        }
        return object;
    }

    void check_against_rig(const JsonView& source, const Object& object) {
        if (const Result<> plays = check_clip(object); !plays && !options_.keeps_missing_models)
            source["animation"]["clip"].reject(plays.error().message);
        for (std::string& warning : rig_warnings(object)) {
            if (std::ranges::count(loaded_.warnings, warning) == 0) loaded_.warnings.push_back(std::move(warning));
        }
    }

    /// Returns nothing after an error.
    std::optional<Path> model_path(const JsonView& model) {
        const std::string reference = model.string();
        if (document_.status() && is_model_file(reference)) return resolve_reference(folder_, reference);
        model.reject(fmt::format("\"{}\" is neither a model file ({}) nor a built-in shape ({})", excerpt(reference),
                                 join({model_file_extensions.begin(), model_file_extensions.end()}, " "),
                                 join({built_in_names.begin(), built_in_names.end()}, ", ")));
        return std::nullopt;
    }

    void add_warnings(const AssetSource& file, const std::vector<std::string>& warnings) {
        for (const std::string& warning : warnings)
            loaded_.warnings.push_back(fmt::format("{}: {}", file.path.filename().string(), warning));
    }

    void fail_or_warn(const JsonView& model, const Error& error) const {
        if (!options_.keeps_missing_models) return model.reject(error.message);
        model.warn(error.message + "; a placeholder stands in, which the Inspector can relink");
    }

    AssetPtr read_model_reference(const JsonView& source) {
        const std::string reference = source["model"].string();
        if (AssetPtr built_in = built_in_asset(lower_case(trim(reference)))) {
            if (source["import"] && !std::exchange(has_warned_of_import_, true))
                source["import"].warn("a built-in shape is not imported, so this is ignored; use scale and rotation");
            return built_in;
        }
        const ImportOptions import = read_import_options(source["import"]);
        AssetPtr& asset = assets_[{reference, import}];
        const std::optional<Path> path = asset ? std::nullopt : model_path(source["model"]);
        if (!path) return asset;
        const Result<AssetPtr> loaded = load_asset(*path, import, options_.progress, options_.textures);
        if (!loaded) fail_or_warn(source["model"], loaded.error());
        asset = loaded ? *loaded : missing_asset(full_path(*path), import);
        add_warnings(asset->source(), asset->model().warnings);
        return asset;
    }

    /// Loads the model on first use, and returns a list for the nodes that the scene names. Returns null after an
    /// error.
    SplitModel* list_split_model(const JsonView& source) {
        const ImportOptions import = read_import_options(source["import"]);
        const std::string reference = source["model"].string();
        std::shared_ptr<SplitModel>& loose = loose_nodes_[{reference, import}];
        if (!loose) {
            if (built_in_asset(lower_case(trim(reference)))) source["model"].reject("a built-in shape has no nodes");
            const std::optional<Path> path = model_path(source["model"]);
            if (!path) return nullptr;
            loose = std::make_shared<SplitModel>(missing_asset(full_path(*path), import)->source());
            if (const Result<> loaded = load_split(loose->source()); !loaded)
                fail_or_warn(source["model"], loaded.error());
        }
        // Each root has its own list, which also records the nodes that were removed from it.
        return source["node"] ? loose.get() : roots_.emplace_back(std::make_shared<SplitModel>(loose->source())).get();
    }

    Result<> load_split(const AssetSource& file) {
        if (store_.find(file).split) return {};
        HITLAB_TRY(split, load_split_model(file.path, file.options, options_.progress, options_.textures));
        store_.put(file, {.split = split});
        add_warnings(file, split->warnings);
        return {};
    }

    void link_to_node(const JsonView& source, SplitModel* listed, Object& object) {
        if (!listed || (!source["node"] && !source["model"]))
            return source["model"].reject("missing; only a node below a split model may leave it out");
        const auto current_key = [&](const JsonView& stored) {
            std::string key = stored.string();
            if (is_ascii(key)) return key;
            const SplitModelPtr file = store_.find(listed->source()).split;
            return file ? stored_names_.node_key(key, *file) : key;
        };
        if (!source["node"]) {
            if (!source["name"]) object.name = listed->source().name;
            for (const JsonView& key : source["removed"].items())
                listed->add({.key = current_key(key), .is_gone = true});
            object.node = listed->share(listed->nodes().front());
            return;
        }
        const std::string key = current_key(source["node"]);
        if (key.empty()) source["node"].reject("expected the name of a node");
        const NodeEdits edits{bool(source["name"]),
                              source["position"] || source["rotation"] || source["scale"],
                              bool(source["collider"]),
                              bool(source["body"]["motion"]),
                              object.body != BodyDef{object.body.type},
                              bool(source["layer"])};
        if (!edits.name) object.name = key.substr(key.rfind('/') + 1);
        if (!edits.place) object.transform = read_transform(source["last_seen"]);
        object.node = listed->add_gone(key, object, edits);
    }

    void apply(ObjectChanges&& changes) {
        for (auto& [id, object] : changes) loaded_.scene.replace(id, std::move(object));
    }

    Result<> match_files() {
        Scene& scene = loaded_.scene;
        const ObjectId first_unlisted = scene.next_id();
        AssetUpdate update = store_.update(scene);
        apply(std::move(update.changes));
        loaded_.warnings.insert(loaded_.warnings.end(), update.reports.begin(), update.reports.end());
        for (const auto& [root, kind] : kinds_for_nodes_) {
            std::vector<ObjectId> unlisted = scene.subtrees(std::array{root});
            std::erase_if(unlisted, [&](ObjectId id) { return id < first_unlisted; });
            HITLAB_CHECK(give_colliders(unlisted, kind));
        }
        if (options_.split) HITLAB_CHECK(split_whole_models());
        if (!options_.collider) return {};
        std::vector<ObjectId> nodes = scene.all();
        std::erase_if(nodes, [&](ObjectId id) { return !scene[id].node; });
        return give_colliders(nodes, *options_.collider);
    }

    Result<> give_colliders(std::span<const ObjectId> ids, ColliderKind kind) {
        ObjectChanges changes = states_of(loaded_.scene, ids);
        return replace_file_colliders(changes, kind, options_.progress).map([&] { apply(std::move(changes)); });
    }

    Result<> split_whole_models() {
        const Scene& scene = loaded_.scene;
        for (const ObjectId id : scene.all()) {
            const Object& object = scene[id];
            const AssetSource* file = object.node ? nullptr : file_of(object);
            if (!file || file->is_missing || !(object.collider.kind || object.has_own_colliders())) continue;
            if (!object.measurements.empty() || !object.animation.clip.empty()) continue;
            if (object.model->model().groups.empty() && !is_tree_file(file->path)) continue;
            HITLAB_CHECK(load_split(*file));
            HITLAB_TRY(changes, split_object(scene, id, *store_.find(*file).split));
            apply(std::move(changes));
        }
        return {};
    }

    ObjectCollider read_collider(const JsonView& source, const AssetPtr& model) {
        if (source && !source.is_string() && !(model && options_.collider)) {
            // Objects that spell out the same parts share one collider.
            const auto [known, is_new] = colliders_.try_emplace(source.text(), source, nullptr);
            auto& [first, shape] = known->second;
            if (is_new) shape = read_parts(source["parts"]);
            if (!is_new) source.mark_read_like(first);
            return {std::nullopt, shape};
        }
        if (!source && model && !options_.collider) return ObjectCollider::of(*model);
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
    std::unordered_map<std::string, std::pair<JsonView, ColliderPtr>> colliders_;
    std::map<std::pair<ColliderPtr, const Rig*>, ColliderPtr> on_rigs_;
    std::vector<std::string_view> object_fields_{"name",  "model",        "import",   "position",   "rotation",
                                                 "scale", "layer",        "collider", "color",      "hidden",
                                                 "body",  "measurements", "children", "ruler_ends", "hitboxes_for"};
    bool knows_nodes_ = true, knows_clip_files_ = true;
    bool has_warned_of_import_ = false;
    AssetStore store_;
    StoredNames stored_names_;
    std::map<std::pair<std::string, ImportOptions>, std::shared_ptr<SplitModel>> loose_nodes_;
    std::vector<std::shared_ptr<SplitModel>> roots_;
    /// A root's collider kind applies to those of its nodes that the scene does not list.
    std::vector<std::pair<ObjectId, ColliderKind>> kinds_for_nodes_;
};

}  // namespace

Result<LoadedScene> parse_scene(std::string_view text, const Path& folder, const LoadOptions& options) {
    // An object takes at least three characters.
    if (text.size() > 3 * limits::objects && count_listed_objects(text) > limits::objects)
        return fail("objects: more objects than the limit of {}", with_commas(limits::objects));
    HITLAB_TRY(document, JsonDocument::parse(text));
    return SceneReader(document, folder, options).read(text);
}

}  // namespace hitlab
