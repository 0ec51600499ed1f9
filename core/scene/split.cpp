#include "core/scene/split.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

int levels_above(const Scene& scene, ObjectId id) {
    int levels = 0;
    for (id = scene[id].parent; id != no_object; id = scene[id].parent) ++levels;
    return levels;
}

int levels_of(const SplitModel& file) {
    std::unordered_map<const FileNode*, int> levels{{nullptr, 0}};
    int max_level = 0;
    for (const FileNode& node : file.nodes()) max_level = std::max(max_level, levels[&node] = levels[node.parent] + 1);
    return max_level;
}

bool physics_differ(const BodyDef& a, const BodyDef& b) {
    return a.mass != b.mass || a.density != b.density || a.material != b.material;
}

}  // namespace

SplitModel::SplitModel(AssetSource source) : source_(std::move(source)) {
    add({.name = source_.name, .is_gone = source_.is_missing});
}

FileNode& SplitModel::add(FileNode node) {
    assert(by_key_.empty());
    node.file = this;
    return nodes_.emplace_back(std::move(node));
}

FileNodePtr SplitModel::add_gone(std::string key, const Object& object, const NodeEdits& edits) {
    return share(add({.key = std::move(key),
                      .name = object.name,
                      .transform = object.transform,
                      .collider = object.collider,
                      .layer = object.layer,
                      .body = object.body,
                      .is_gone = true,
                      .kept_edits = edits}));
}

const FileNode* SplitModel::find(std::string_view key) const {
    std::call_once(indexed_, [&] {
        for (const FileNode& node : nodes_) by_key_.try_emplace(node.key, &node);
        // A name that used to be unique finds the first node that has it now.
        for (const FileNode& node : nodes_) {
            if (!node.is_gone && !node.is_root()) by_key_.try_emplace(node.name, &node);
        }
    });
    if (const auto found = by_key_.find(key); found != by_key_.end()) return found->second;

    // A name that has become unique matches only under the same parent. Elsewhere it is another node of that name.
    const std::size_t slash = key.rfind('/');
    if (slash == std::string_view::npos) return nullptr;
    const auto namesake = by_key_.find(key.substr(slash + 1));
    if (namesake == by_key_.end() || namesake->second->key != namesake->first) return nullptr;
    const FileNode* parent = namesake->second->parent;
    return parent && parent->key == key.substr(0, slash) ? namesake->second : nullptr;
}

Object object_of(const FileNode& node) {
    return {.name = node.name,
            .transform = node.transform,
            .model = node.model,
            .collider = node.collider,
            .layer = node.layer,
            .body = node.body,
            .node = node.file->share(node)};
}

ObjectChanges objects_of(const SplitModel& file, ObjectId first_id) {
    ObjectChanges changes;
    changes.reserve(file.nodes().size());
    std::unordered_map<const FileNode*, ObjectId> parents{{nullptr, no_object}};
    for (const FileNode& node : file.nodes()) {
        const auto id = static_cast<ObjectId>(first_id + changes.size());
        Object& object = *changes.emplace_back(id, object_of(node)).second;
        object.parent = parents.at(node.parent);
        parents.emplace(&node, id);
    }
    return changes;
}

SceneNotes with_game_setup(SceneNotes notes, const SplitModel& file, const SplitModel* earlier) {
    if (!file.game) return notes;
    const SceneNotes before = earlier ? with_game_setup({}, *earlier) : SceneNotes();
    if (notes.layer_names == before.layer_names) notes.layer_names = file.game->layer_names;
    if (!file.game->player) return notes;
    const GameSetup::Player& given = *file.game->player;
    const Conversion import = file.source().options.conversion();
    PlayerCapsule player{.radius = given.radius * import.scale,
                         .height = given.height * import.scale,
                         .slope = std::clamp(given.slope, 0.0, PlayerCapsule::steepest),
                         .layers = given.layers,
                         .gravity = 9.8,
                         .steps_up = false};
    player.step = std::min(player.step, player.height / 2);
    if (!player.check()) return notes;
    if (notes.walk.player == before.walk.player) notes.walk.player = player;
    if (notes.walk.start == before.walk.start) notes.walk.start = import.affine()(given.feet);
    return notes;
}

bool has_godot_scene(const Scene& scene) {
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        if (const AssetSource* file = file_of(scene[id]); file && file->dependencies) return true;
    }
    return false;
}

ThrowOptions default_throw_options(const Scene& scene, std::optional<ThrowPhysics> physics) {
    ThrowOptions options = ThrowOptions{.layers = default_layers_of(scene)}.under(
        physics.value_or(has_godot_scene(scene) ? ThrowPhysics::godot : ThrowPhysics::simple));
    for (ObjectId id = 0; id < scene.next_id() && options.physics == ThrowPhysics::godot; ++id) {
        if (!scene[id].node || !scene[id].node->file->game) continue;
        const GameSetup::Physics& project = scene[id].node->file->game->physics;
        options.gravity = project.gravity;
        options.step = project.step;
        options.drag = project.linear_damping;
        options.spin_drag = project.angular_damping;
        options.has_jolt = project.has_jolt;
        break;
    }
    return options;
}

Result<> replace_file_colliders(ObjectChanges& nodes, ColliderKind kind, Progress* progress) {
    for (auto& [id, object] : nodes) {
        if (kind == ColliderKind::mesh && !object->model) object->collider = {};
    }
    return fit_colliders(nodes, kind, progress);
}

Result<ObjectChanges> split_object(const Scene& scene, ObjectId id, const SplitModel& file) {
    const Object& whole = scene[id];
    assert(whole.model && !whole.node);
    if (scene.size() + file.nodes().size() > limits::objects)
        return fail("a scene holds at most {} objects", with_commas(limits::objects));
    if (levels_above(scene, id) + levels_of(file) > limits::hierarchy_depth)
        return fail("its nodes would be nested more than {} deep", limits::hierarchy_depth);

    ObjectChanges changes = objects_of(file, scene.next_id());
    const std::optional<ColliderKind> kind = whole.collider.kind;
    if (kind && kind != ColliderKind::mesh) HITLAB_CHECK(fit_colliders(changes, *kind));
    const OwnColliders& own = whole.model->own();
    for (auto& [node_id, object] : changes) {
        if (whole.layer != own.layer) object->layer = whole.layer;
        object->color = whole.color;
        if (whole.body != own.body && whole.body != BodyDef{}) object->body = whole.body;
    }
    // Parts that were placed by hand stay with the root, in whose coordinates they are.
    auto& [root_id, root] = changes.front();
    const FileNodePtr node = root->node;
    root = whole;
    root->model = nullptr;
    root->node = node;
    if (kind || whole.has_own_colliders()) root->collider = {};
    if (whole.body == own.body) root->body = {};
    if (whole.layer == own.layer) root->layer = 0;

    const ObjectId parent = root_id;
    for (const ObjectId child : scene.children(id)) changes.emplace_back(child, scene[child]).second->parent = parent;
    changes.emplace_back(id, std::nullopt);
    return changes;
}

ObjectChanges joined_object(const Scene& scene, ObjectId root, const AssetPtr& whole) {
    assert(whole);
    assert(scene[root].node && scene[root].node->is_root());
    const auto belongs = [&](ObjectId id) { return id == root || (scene[id].node && root_above(scene, id) == root); };
    const Affine into_root = scene.world_transform(root).inverse();
    Object joined = scene[root];
    joined.node = nullptr;
    joined.model = whole;
    if (!joined.collider.shape) joined.collider = ObjectCollider::of(*whole);
    if (joined.body == BodyDef{}) joined.body = whole->own().body;
    if (joined.layer == 0) joined.layer = whole->own().layer;

    ObjectChanges changes{{scene.next_id(), std::move(joined)}};
    for (const ObjectId id : scene.subtrees(std::array{root})) {
        if (belongs(id)) {
            changes.emplace_back(id, std::nullopt);
        } else if (belongs(scene[id].parent)) {
            // Objects that the user has put among the nodes keep their world transforms.
            Object& guest = *changes.emplace_back(id, scene[id]).second;
            if (guest.parent != root) guest.transform = Transform::from(into_root * scene.world_transform(id));
            guest.parent = scene.next_id();
        }
    }
    return changes;
}

ObjectId root_above(const Scene& scene, ObjectId id) {
    const AssetSource* file = file_of(scene[id]);
    if (!file || (scene[id].node && scene[id].node->is_root())) return no_object;
    for (id = scene[id].parent; id != no_object; id = scene[id].parent) {
        const FileNodePtr& node = scene[id].node;
        if (node && node->is_root() && node->file->source().is_same_file(*file)) break;
    }
    return id;
}

const AssetSource* file_of(const Object& object) {
    if (object.node) return &object.node->file->source();
    return object.model && !object.model->is_built_in() ? &object.model->source() : nullptr;
}

std::optional<std::string_view> node_key_of(const Object& object) {
    if (object.node) return object.node->key;
    if (object.model && !object.model->source().node.empty()) return object.model->source().node;
    return std::nullopt;
}

NodeEdits edits_of(const Scene& scene, ObjectId id) {
    const Object& object = scene[id];
    assert(node_key_of(object));
    if (!object.node || object.node->is_root())
        return {true, true, true, true, physics_differ(object.body, {}), object.layer != 0};
    const FileNode& node = *object.node;
    const FileNode* above = object.parent == no_object ? nullptr : scene[object.parent].node.get();
    const bool has_moved =
        !above || (node.parent && node.parent->key != above->key) || root_above(scene, id) == no_object;
    return {node.kept_edits.name || object.name != node.name,
            node.kept_edits.place || object.transform != node.transform || has_moved,
            node.kept_edits.collider || object.collider != node.collider,
            node.kept_edits.motion || object.body.type != node.body.type,
            node.kept_edits.physics || physics_differ(object.body, node.body),
            node.kept_edits.layer || object.layer != node.layer};
}

Object reverted(const Scene& scene, ObjectId id) {
    Object object = scene[id];
    assert(object.node && object.node->parent);
    const FileNode& node = *object.node;
    object.name = node.name;
    object.collider = node.collider;
    object.body.type = node.body.type;
    const std::vector<ObjectId> below = scene.subtrees(std::array{id});
    const ObjectId root = root_above(scene, id);
    for (const ObjectId other : root == no_object ? scene.all() : scene.subtrees(std::array{root})) {
        if (scene[other].node.get() != node.parent || std::ranges::count(below, other) > 0) continue;
        object.transform = node.transform;
        object.parent = other;
        if (other == scene[id].parent) break;
    }
    return object;
}

}  // namespace hitlab
