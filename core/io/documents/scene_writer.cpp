#include <set>
#include <unordered_set>

#include "core/asset/bone_rests.hpp"
#include "core/base/text.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/documents/scene_limits.hpp"
#include "core/io/json_annotations.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"
#include "core/scene/asset_store.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

Json body_json(const BodyDef& body, bool with_motion) {
    static constexpr std::array<std::string_view, 3> motions{"fixed", "moving", "trigger"};
    Json::Members members;
    if (with_motion)
        members.emplace_back("motion", body.type ? motions[static_cast<std::size_t>(*body.type)] : "automatic");
    for (const auto& [key, value] : {std::pair{"mass", body.mass},
                                     {"density", body.density},
                                     {"bounciness", body.material.restitution},
                                     {"friction", body.material.friction}}) {
        if (value) members.emplace_back(key, *value);
    }
    return Json::object(members);
}

Json skin_selection_json(const SkinSelection& choice) {
    Json::Members members{{"attachments", Json::array(choice.attachments)},
                          {"skipped_bones", Json::array(choice.skipped_bones)},
                          {"skipped_clips", Json::array(choice.skipped_clips)}};
    if (!choice.skipped_meshes.empty()) members.emplace_back("skipped_meshes", Json::array(choice.skipped_meshes));
    return Json::object(members);
}

Json import_json(const ImportOptions& import, const Path& folder) {
    Json::Members members{{"scale", import.scale}, {"up", std::string(1, name_of(import.up))}};
    std::vector<std::string> clips;
    for (const Path& file : import.clips) clips.push_back(reference_to(file, folder));
    if (!clips.empty()) members.emplace_back("clips", Json::array(clips));
    if (import.keeps_figures) members.emplace_back("keeps_figures", true);
    return Json::object(members);
}

/// The object's collider must have a shape.
Json placed_parts_json(const Object& object) {
    return Json::object({{"parts", parts_json(*with_bone_rests(object.collider.shape, rig_of(object)))}});
}

/// Returns an object's members that are lists of objects, or hold one.
Json lists_json(const Object& object) {
    const auto& [kind, shape] = object.collider;
    Json::Members members{
        {"collider", !kind && shape && !object.has_own_colliders() ? placed_parts_json(object) : Json()}};
    add_measurements(object.measurements, members);
    return Json::object(members);
}

Json::Members notes_and_hud_json(const SceneNotes& notes, const Path& folder) {
    Json::Members members = notes_json(notes);
    if (notes.hud) std::ranges::move(hud_json(*notes.hud, folder), std::back_inserter(members));
    return members;
}

/// Returns the body and the layer that an object has if the scene names none.
OwnColliders usual_of(const Object& object) {
    return object.has_own_colliders() ? object.model->own() : OwnColliders{};
}

/// Returns what is written of an object that is no node. A model's own colliders are not, so that they follow its file.
NodeEdits stated_of(const Object& object) {
    const OwnColliders usual = usual_of(object);
    return {.name = true,
            .place = true,
            .collider = (object.model || object.collider.shape) && !object.has_own_colliders(),
            .motion = object.body != usual.body,
            .physics = true,
            .layer = object.layer != usual.layer};
}

/// Returns the members that differ from the identity.
Json::Members transform_json(const Transform& transform) {
    Json::Members members;
    if (transform.position != Vec3(0)) members.emplace_back("position", transform.position);
    if (transform.rotation != no_rotation) members.emplace_back("rotation", transform.rotation);
    if (transform.scale != Vec3(1)) members.emplace_back("scale", transform.scale);
    return members;
}

int version_needed(const Scene& scene) {
    const auto plays_more = [](const AssetSource* file) {
        return !file->options.clips.empty() || file->options.keeps_figures;
    };
    if (std::ranges::any_of(files_of(scene), plays_more)) return 3;
    std::unordered_set<const Collider*> seen;
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        if (node_key_of(scene[id]) || !scene[id].animation.clip.empty()) return 2;
        const auto& [kind, shape] = scene[id].collider;
        if (!kind && shape && seen.insert(shape.get()).second && version_needed(*shape) > 1) return 2;
    }
    return 1;
}

/// Writes objects straight into the file's text. As nested values, a large scene would take several times the memory.
class ObjectWriter {
public:
    ObjectWriter(const Scene& scene, const Path& folder, int version, std::vector<std::string>& lost)
        : scene_(scene), folder_(folder), version_(version), lost_(lost) {}

    /// Returns `root` with the scene's objects in its gap.
    std::string write(std::string_view root) && {
        // Enough for most objects.
        constexpr std::size_t bytes_per_object = 300;
        text_.reserve(root.size() + bytes_per_object * scene_.size());
        append(root, no_object);
        text_ += '\n';
        return std::move(text_);
    }

private:
    /// Appends the text of an object, with its children in its gap.
    void append(std::string_view object, ObjectId id) {
        const std::size_t gap = object.find(gap_mark);
        text_ += object.substr(0, gap);
        if (gap == std::string_view::npos) return;
        const std::size_t line = text_.rfind('\n') + 1;
        const std::string new_line = "\n" + std::string(text_.find_first_not_of(' ', line) - line, ' ');
        const std::string inner = new_line + "  ";
        const std::vector<ObjectId> children = scene_.children(id);
        for (const ObjectId child : children) {
            const std::string& annotations = scene_[child].unknown_fields;
            const Json defaults = annotations.empty() ? Json() : defaults_of(scene_[child]);
            text_ += inner;
            append(annotated(object_json(child).text(), annotations, {defaults.text(), inner, child != children.back()},
                             lost_),
                   child);
        }
        const std::string_view rest = object.substr(gap + 1);
        text_.append(children.empty() || rest.starts_with('\n') ? "" : new_line).append(rest);
    }

    /// Returns the meaning of the members that object_json() may leave out. Those of a node follow its file.
    [[nodiscard]] Json defaults_of(const Object& object) const {
        const bool is_node = !node_key_of(object).value_or("").empty();
        const OwnColliders usual = usual_of(object);
        Json::Members members{{"hidden", false}, {"body", body_json(usual.body, usual.body.type.has_value())}};
        for (const char* list : {"measurements", "ruler_ends", "children"}) members.emplace_back(list, Json::list({}));
        if (!is_node) {
            members.insert(members.end(),
                           {{"position", Vec3(0)}, {"rotation", no_rotation}, {"scale", 1}, {"layer", usual.layer}});
            if (file_of(object)) members.emplace_back("import", import_json({}, folder_));
        }
        // A file of version 1 may have had these as unknown fields.
        if (version_ > 1) {
            for (const char* key : {"split", "node", "animation"}) members.emplace_back(key, Json());
        }
        return Json::object(members);
    }

    /// Returns the keys of a root's nodes that the user has deleted. Reading adds all other nodes that are not listed.
    [[nodiscard]] std::set<std::string_view> removed_nodes(ObjectId root) const {
        std::unordered_set<std::string_view> present{""};
        for (const ObjectId id : scene_.subtrees(std::array{root})) {
            if (scene_[id].node && root_above(scene_, id) == root) present.insert(scene_[id].node->key);
        }
        std::set<std::string_view> removed;
        for (const FileNode& node : scene_[root].node->file->nodes()) {
            if (!present.contains(node.key)) removed.insert(node.key);
        }
        return removed;
    }

    void add_origin(ObjectId id, Json::Members& members) const {
        const Object& object = scene_[id];
        const AssetSource* file = file_of(object);
        const bool is_implied = object.node && scene_[id].parent != no_object && scene_[object.parent].node &&
                                root_above(scene_, id) != no_object &&
                                file_of(scene_[object.parent])->is_same_file(*file);
        if (object.model && !file) members.emplace_back("model", object.model->name());
        if (file && !is_implied) {
            members.emplace_back("model", reference_to(file->path, folder_));
            const ImportOptions& import = file->options;
            if (import != ImportOptions{}) members.emplace_back("import", import_json(import, folder_));
        }
        const std::optional<std::string_view> key = node_key_of(object);
        if (key && !key->empty()) members.emplace_back("node", *key);
        if (!key || !key->empty()) return;
        members.emplace_back("split", true);
        if (const auto removed = removed_nodes(id); !removed.empty())
            members.emplace_back("removed", Json::array(removed));
    }

    /// Leaves a gap for the children. For a node, only the user's edits are written, so that the rest follows its file.
    [[nodiscard]] Json object_json(ObjectId id) const {
        const Object& object = scene_[id];
        const bool is_node = !node_key_of(object).value_or("").empty();
        const NodeEdits own = is_node ? edits_of(scene_, id) : stated_of(object);
        Json::Members members;
        if (own.name) members.emplace_back("name", object.name);
        add_origin(id, members);
        const std::size_t plain_size = members.size() - static_cast<std::size_t>(own.name);

        const Json::Members place = transform_json(object.transform);
        if (own.place) members.insert(members.end(), place.begin(), place.end());
        if (own.place && is_node && place.empty()) members.emplace_back("position", Vec3(0));
        if (own.layer) members.emplace_back("layer", object.layer);
        if (object.color) members.emplace_back("color", *object.color);
        if (object.hidden) members.emplace_back("hidden", true);
        if (own.collider && !object.collider.kind && object.collider.shape) {
            members.emplace_back("collider", placed_parts_json(object));
        } else if (own.collider) {
            members.emplace_back("collider", object.collider.description());
        }
        if (own.motion || (is_node && own.physics))
            members.emplace_back("body", body_json(own.physics ? object.body : BodyDef{object.body.type}, own.motion));
        if (const auto& [clip, start] = object.animation; !clip.empty())
            members.emplace_back("animation", Json::object({{"clip", clip}, {"start", start}}));
        if (object.hitboxes_for) members.emplace_back("hitboxes_for", skin_selection_json(*object.hitboxes_for));
        add_measurements(object.measurements, members);
        // If the node is removed from its file, the orphaned object stays at this transform.
        const bool may_be_kept = members.size() > plain_size || scene_.has_children(id);
        if (is_node && !own.place && may_be_kept && !place.empty())
            members.emplace_back("last_seen", Json::object(place));
        if (scene_.has_children(id) || !(object.model || object.node)) members.emplace_back("children", Json::gap());
        return Json::object(members);
    }

    const Scene& scene_;
    const Path& folder_;
    int version_;
    std::vector<std::string>& lost_;
    std::string text_;
};

}  // namespace

std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder,
                       std::vector<std::string>& lost) {
    const int version = version_needed(scene);
    Json::Members members{{"format", "hitlab-scene"}, {"version", version}};
    // Without a camera, opening frames the whole scene.
    if (camera && is_storable(*camera)) {
        Json::Members lens{{"position", camera->position}, {"target", camera->target}, {"fov", camera->field_of_view}};
        if (camera->is_orthographic) lens.emplace_back("orthographic", true);
        members.emplace_back("camera", Json::object(lens));
    }
    std::ranges::move(notes_and_hud_json(scene.notes, folder), std::back_inserter(members));
    members.emplace_back("objects", Json::gap());
    const std::string root = annotated(Json::document(members).text(), scene.notes.unknown_fields,
                                       {Json::object(default_notes_json()).text()}, lost);
    return ObjectWriter(scene, folder, version, lost).write(root);
}

std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder) {
    std::vector<std::string> lost;
    return scene_text(scene, camera, folder, lost);
}

Result<std::string> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path,
                               std::vector<std::string> lost) {
    if (const Result<> within = check_scene(scene); !within)
        return fail("{}: it is not saved, as it could not be opened again: {}", path.string(), within.error().message);
    const OutputGuard guard(inputs_of(scene));
    HITLAB_CHECK(guard.check(path, OutputGuard::Content::scene));
    std::string text = scene_text(scene, camera, full_path(path).parent_path(), lost);
    HITLAB_TRY(backup, back_up_if_lossy(path, text, lost));
    HITLAB_CHECK(guard.write(path, std::move(text), OutputGuard::Content::scene));
    return backup;
}

Result<> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path) {
    return save_scene(scene, camera, path, {}).map([](const std::string& /*backup*/) {});
}

void carry_annotations(const Object& before, Object& after) {
    if (!may_annotate_items(after.unknown_fields) || after.unknown_fields != before.unknown_fields) return;
    if (after.collider != before.collider || after.measurements != before.measurements)
        follow_edit(after.unknown_fields, lists_json(before).text(), lists_json(after).text());
}

void carry_annotations(const SceneNotes& before, SceneNotes& after) {
    if (!may_annotate_items(after.unknown_fields) || after.unknown_fields != before.unknown_fields) return;
    const auto text_of = [](const SceneNotes& notes) {
        Json::Members members = notes_and_hud_json(notes, {});
        for (auto& member : default_notes_json()) {
            if (std::ranges::count(members, member.first, &Json::Members::value_type::first) == 0)
                members.push_back(std::move(member));
        }
        return Json::object(members).text();
    };
    follow_edit(after.unknown_fields, text_of(before), text_of(after));
}

}  // namespace hitlab
