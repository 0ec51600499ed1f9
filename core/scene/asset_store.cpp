#include "core/scene/asset_store.hpp"

#include <set>
#include <unordered_set>

#include "core/base/text.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {
namespace {

/// Whether an object has edits that its file could not restore.
bool has_own_work(const Object& object, const NodeEdits& edits) {
    return edits.name || edits.place || edits.collider || edits.motion || edits.physics || edits.layer ||
           object.hidden || object.color || !object.measurements.empty() || !object.unknown_fields.empty() ||
           object.animation != Animation{} || object.hitboxes_for;
}

/// Updates the objects of one file's nodes to a new version of the file.
class NodeUpdate {
public:
    /// `next_id` is the id for the next object that is added.
    NodeUpdate(const Scene& scene, const SplitModel& file, ObjectId& next_id)
        : scene_(scene), file_(file), next_id_(next_id), gone_(std::make_shared<SplitModel>(file.source())) {}

    /// `ids` are the objects of the file's nodes, parents first.
    void run(std::span<const ObjectId> ids, AssetUpdate& update) {
        for (const ObjectId id : ids) {
            if (const std::string_view key = *node_key_of(scene_[id]); is_path(key))
                named_by_path_.insert(file_.find(key));
        }
        for (const ObjectId id : ids) take_over(id);
        for (const ObjectId id : ids) {
            if (scene_[id].node && scene_[id].node->is_root()) arrange_below(id);
        }
        std::vector<std::string> kept = drop_idle_orphans();
        if (!kept.empty()) update.reports.push_back(report_of(std::move(kept)));
        for (auto& [id, object] : objects_) update.changes.emplace_back(id, std::move(object));
    }

private:
    struct Member {
        const FileNode* node = nullptr;
        ObjectId id = no_object;
        bool follows = false;
    };

    [[nodiscard]] const Object& current(ObjectId id) const {
        const auto found = objects_.find(id);
        return found == objects_.end() ? scene_[id] : *found->second;
    }

    static bool is_path(std::string_view key) { return key.find('/') != std::string_view::npos; }

    /// A key that is a plain name follows its node to another parent, unless another object already names that node by
    /// path.
    [[nodiscard]] bool is_anothers(const FileNode& node, ObjectId id, std::string_view key) const {
        if (is_path(key) || !named_by_path_.contains(&node)) return false;
        const ObjectId parent = scene_[id].parent;
        const auto parents_key = parent == no_object ? std::nullopt : node_key_of(scene_[parent]);
        return parents_key && file_.find(*parents_key) != node.parent;
    }

    void take_over(ObjectId id) {
        const NodeEdits edits = edits_of(scene_, id);
        const std::string_view key = *node_key_of(scene_[id]);
        Object& object = objects_[id].emplace(scene_[id]);
        const FileNode* node = file_.find(key);
        follower_.follow(object, file_of(object)->options, file_.source().options,
                         node && node->model ? node->model->rig().get() : nullptr);
        if (!node || is_anothers(*node, id, key)) return make_orphan(id, key, edits);

        if (!node->is_root()) {
            const Affine change = import_change(file_of(object)->options, file_.source().options);
            if (change != Affine{})
                object.transform = Transform::from(change * object.transform.affine() * change.inverse());
        }
        if (object.node) object.node = file_.share(*node);
        object.model = node->model;
        if (!edits.name) object.name = node->name;
        const std::optional<BodyType> type = edits.motion ? object.body.type : node->body.type;
        if (object.node && !edits.physics) object.body = node->body;
        object.body.type = type;
        if (object.node && !edits.layer) object.layer = node->layer;
        if (!edits.collider) object.collider = node->collider;
        if (const std::optional<ColliderKind> kind = object.collider.kind)
            object.collider.shape = node->model ? node->model->collider(*kind).value_or(nullptr) : nullptr;
        if (const ObjectId root = object.node ? root_above(scene_, id) : no_object; root != no_object)
            members_[root].push_back({node, id, !edits.place});
    }

    void make_orphan(ObjectId id, std::string_view key, const NodeEdits& edits) {
        Object& object = *objects_[id];
        object.model = nullptr;
        if (!edits.collider) object.collider = {};
        if (object.collider.kind) object.collider.shape = nullptr;
        object.node = gone_->add_gone(std::string(key), object, edits);
        orphans_.push_back(id);
    }

    /// Adds the new nodes below a root, and moves the objects that follow the file to their new places.
    void arrange_below(ObjectId root) {
        std::unordered_map<const FileNode*, std::vector<Member>> present;
        for (const Member& member : members_[root]) present[member.node].push_back(member);
        // A node that the earlier version had, and that has no object, was deleted by the user.
        std::unordered_set<const FileNode*> known;
        for (const FileNode& earlier : scene_[root].node->file->nodes()) known.insert(file_.find(earlier.key));

        std::unordered_map<const FileNode*, ObjectId> ids{{&file_.nodes().front(), root}};
        for (const FileNode& node : file_.nodes()) {
            const auto parent = ids.find(node.parent);
            const auto members = present.find(&node);
            if (members != present.end()) {
                for (const Member& member : members->second) {
                    if (member.follows) place(member.id, parent == ids.end() ? no_object : parent->second, node);
                }
                ids.emplace(&node, members->second.front().id);
            } else if (parent != ids.end() && !known.contains(&node)) {
                Object& added = objects_[next_id_].emplace(object_of(node));
                added.parent = parent->second;
                if (scene_[root].layer != 0) added.layer = scene_[root].layer;
                added.color = scene_[root].color;
                ids.emplace(&node, next_id_++);
            }
        }
    }

    /// `parent` is the first object of the node's parent, if that has any.
    void place(ObjectId id, ObjectId parent, const FileNode& node) {
        // An object below a copy of its parent stays with that copy.
        if (const ObjectId present = current(id).parent; current(present).node.get() == node.parent) parent = present;
        if (parent == no_object) return;
        // The user may have put that parent below it.
        for (ObjectId above = parent; above != no_object; above = current(above).parent) {
            if (above == id) return;
        }
        objects_[id]->parent = parent;
        objects_[id]->transform = node.transform;
    }

    /// Removes orphans without edits or children. Returns the keys of those that are kept for their edits.
    std::vector<std::string> drop_idle_orphans() {
        std::vector<std::string> kept;
        // Children first, so that a group that has lost all its nodes goes with them.
        std::ranges::reverse(orphans_);
        for (const ObjectId id : orphans_) {
            const Object& object = *objects_[id];
            const auto stays_below = [&](ObjectId child) {
                const auto changed = objects_.find(child);
                return changed == objects_.end() || (changed->second && changed->second->parent == id);
            };
            if (has_own_work(object, object.node->kept_edits)) {
                kept.push_back(object.node->key);
            } else if (std::ranges::none_of(scene_.children(id), stays_below)) {
                objects_[id].reset();
            }
        }
        return kept;
    }

    [[nodiscard]] std::string report_of(std::vector<std::string> keys) const {
        std::ranges::sort(keys);
        keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
        constexpr std::size_t max_named = 5;
        const std::size_t count = keys.size();
        keys.resize(std::min(count, max_named));
        const std::string more = count > max_named ? fmt::format(" and {} more", with_commas(count - max_named)) : "";
        return fmt::format("{} no longer has the {} {}{}. Your edits are kept, and apply again when {} back.",
                           path_text(file_.source().path.filename()), count == 1 ? "node" : "nodes", join(keys, ", "),
                           more, count == 1 ? "it comes" : "they come");
    }

    const Scene& scene_;
    const SplitModel& file_;
    ObjectId& next_id_;
    /// Holds the nodes that are gone.
    std::shared_ptr<SplitModel> gone_;
    std::map<ObjectId, std::optional<Object>> objects_;
    /// Keyed by root.
    std::unordered_map<ObjectId, std::vector<Member>> members_;
    std::vector<ObjectId> orphans_;
    ModelFollower follower_;
    std::unordered_set<const FileNode*> named_by_path_;
};

void take_whole_model(const Scene& scene, std::span<const ObjectId> ids, const AssetPtr& model, AssetUpdate& update) {
    for (auto& [id, object] : with_model(scene, ids, model)) {
        for (std::string& warning : rig_warnings(object.value())) {
            if (std::ranges::count(update.reports, warning) == 0) update.reports.push_back(std::move(warning));
        }
        update.changes.emplace_back(id, std::move(object));
    }
}

/// Adds an object to the list of its file's version. Files stay in the order of their first objects, so that the ids of
/// new objects do not depend on addresses.
template <class Version>
void list_under(std::vector<std::pair<Version, std::vector<ObjectId>>>& lists, const Version& version, ObjectId id) {
    if (!version) return;
    auto list = std::ranges::find(lists, version, &std::pair<Version, std::vector<ObjectId>>::first);
    if (list == lists.end()) list = lists.insert(list, {version, {}});
    list->second.push_back(id);
}

bool is_same_version(const AssetSource& a, const AssetSource& b) {
    return a.is_same_file(b) && a.modified == b.modified && a.is_missing == b.is_missing;
}

}  // namespace

void AssetStore::put(const AssetSource& named, const Version& version) {
    Version& stored = versions_[{named.path, named.options}];
    if (version.whole) stored.whole = version.whole;
    if (version.split) stored.split = version.split;
}

void AssetStore::gather(const Scene& scene) {
    const auto take_if_newer = [](auto& stored, const auto& found) {
        if (!stored || stored->source().modified < found->source().modified) stored = found;
    };
    const AssetSource* last = nullptr;
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        const Object& object = scene[id];
        const AssetSource* file = file_of(object);
        if (!file || std::exchange(last, file) == file || file->is_missing) continue;
        Version& stored = versions_[{file->path, file->options}];
        if (object.node && !object.node->is_gone) take_if_newer(stored.split, object.node->file->shared_from_this());
        if (!node_key_of(object)) take_if_newer(stored.whole, object.model);
    }
}

AssetStore::Version AssetStore::find(const AssetSource& named) const {
    const auto found = versions_.find({named.path, named.options});
    return found == versions_.end() ? Version() : found->second;
}

AssetUpdate AssetStore::update(const Scene& scene) const {
    // Looking a path up is slow, and thousands of objects share each source.
    std::unordered_map<const AssetSource*, Version> current;
    for (const AssetSource* file : files_of(scene)) {
        Version version = find(*file);
        if (version.whole && is_same_version(version.whole->source(), *file)) version.whole = nullptr;
        if (version.split && is_same_version(version.split->source(), *file)) version.split = nullptr;
        if (version.whole || version.split) current.emplace(file, std::move(version));
    }
    if (current.empty()) return {};

    std::vector<std::pair<AssetPtr, std::vector<ObjectId>>> stale_models;
    std::vector<std::pair<SplitModelPtr, std::vector<ObjectId>>> stale_nodes;
    AssetUpdate update;
    for (const ObjectId id : scene.all()) {
        const auto found = current.find(file_of(scene[id]));
        if (found == current.end()) continue;
        const auto& [whole, split] = found->second;
        node_key_of(scene[id]) ? list_under(stale_nodes, split, id) : list_under(stale_models, whole, id);
    }
    for (const auto& [model, ids] : stale_models) take_whole_model(scene, ids, model, update);
    ObjectId next_id = scene.next_id();
    for (const auto& [file, ids] : stale_nodes) NodeUpdate(scene, *file, next_id).run(ids, update);
    return update;
}

bool is_unedited_file(const Scene& scene) {
    const std::vector<ObjectId> ids = scene.all();
    if (ids.empty() || !scene[ids[0]].node) return false;
    const SplitModel& file = *scene[ids[0]].node->file;
    return scene[ids[0]] == object_of(file.nodes()[0]) && ids.size() == file.nodes().size() &&
           scene.notes == with_game_setup({}, file) && std::all_of(ids.begin() + 1, ids.end(), [&](ObjectId id) {
               return scene[id].node && scene[id].node->file == &file && !has_own_work(scene[id], edits_of(scene, id));
           });
}

std::vector<const AssetSource*> files_of(const Scene& scene) {
    std::vector<const AssetSource*> files;
    std::unordered_set<const AssetSource*> seen{nullptr};
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        if (const AssetSource* file = file_of(scene[id]); seen.insert(file).second) files.push_back(file);
    }
    return files;
}

}  // namespace hitlab
