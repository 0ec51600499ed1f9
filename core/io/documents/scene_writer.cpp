#include <set>
#include <unordered_set>

#include "core/base/text.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/documents/scene_limits.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"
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
    return Json::object({{"attachments", Json::array(choice.attachments)},
                         {"skipped_bones", Json::array(choice.skipped_bones)},
                         {"skipped_clips", Json::array(choice.skipped_clips)}});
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
    ObjectWriter(const Scene& scene, const Path& folder, std::string& text)
        : scene_(scene), folder_(folder), text_(text) {}

    void append_children(ObjectId parent, const std::string& new_line) {
        const std::string inner = new_line + "  ";
        text_ += '[';
        for (const ObjectId id : scene_.children(parent)) {
            text_.append(text_.back() == '[' ? "" : ",")
                .append(inner)
                .append(replace_all(object_json(id).text(), "\n", inner));
            if (!scene_.has_children(id) && (scene_[id].model || scene_[id].node)) continue;
            text_.back() = ',';
            text_ += " \"children\": ";
            append_children(id, inner);
            text_ += '}';
        }
        text_.append(text_.back() == '[' ? "" : new_line) += ']';
    }

private:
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
            if (import != ImportOptions{})
                members.emplace_back(
                    "import", Json::object({{"scale", import.scale}, {"up", std::string(1, name_of(import.up))}}));
        }
        const std::optional<std::string_view> key = node_key_of(object);
        if (key && !key->empty()) members.emplace_back("node", *key);
        if (!key || !key->empty()) return;
        members.emplace_back("split", true);
        if (const auto removed = removed_nodes(id); !removed.empty())
            members.emplace_back("removed", Json::array(removed));
    }

    /// Leaves out the children. For a node, only the user's edits are written, so that the rest follows its file.
    [[nodiscard]] Json object_json(ObjectId id) const {
        const Object& object = scene_[id];
        const bool is_node = !node_key_of(object).value_or("").empty();
        const NodeEdits own = is_node ? edits_of(scene_, id) : NodeEdits{true,
                                                                         true,
                                                                         object.model || object.collider.shape,
                                                                         object.body != BodyDef{},
                                                                         true,
                                                                         object.layer != 0};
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
            members.emplace_back("collider", Json::object({{"parts", parts_json(*object.collider.shape)}}));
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
        return Json::object(members, object.unknown_fields);
    }

    const Scene& scene_;
    const Path& folder_;
    std::string& text_;
};

}  // namespace

std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder) {
    Json::Members members{{"format", "hitlab-scene"}, {"version", version_needed(scene)}};
    // Without a camera, opening frames the whole scene.
    if (camera && is_storable(*camera)) {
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
    ObjectWriter(scene, folder, text).append_children(no_object, "\n  ");
    text += "\n}\n";
    return text;
}

Result<> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path) {
    if (const Result<> within = check_scene(scene); !within)
        return fail("{}: it is not saved, as it could not be opened again: {}", path.string(), within.error().message);
    return OutputGuard(inputs_of(scene))
        .write(path, scene_text(scene, camera, full_path(path).parent_path()), OutputGuard::Content::scene);
}

}  // namespace hitlab
