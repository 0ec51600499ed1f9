#include "app/document/godot_link.hpp"

#include <unordered_set>

#include "core/base/platform.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/process.hpp"
#include "core/ops/addon.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {

Path own_program() {
    return program_folder() / (std::string("hitlab") + program_extension);
}

Path GodotLink::project() const {
    for (const AssetSource* file : files_of(document_.scene())) {
        if (is_godot_scene(file->path)) return godot::project_above(file->path.parent_path());
    }
    return {};
}

void GodotLink::install_addon(const Path& project) {
    const Result<ops::AddonReport> report = ops::run(ops::AddonRequest{project, own_program()});
    if (!notices_.succeeded(report)) return;
    notices_.tell(Notice::Level::info, fmt::format("The add-on is in {}. If Godot has that project open, reload it.",
                                                   path_text(report->folder)));
}

const std::vector<ObjectId>& GodotLink::changed_nodes() {
    const std::pair now(document_.generation(), document_.object_changes());
    if (std::exchange(changed_for_, now) == now) return changed_;
    const Scene& scene = document_.scene();
    std::vector<ObjectId> ids;
    std::unordered_set<const FileNode*> seen;
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        const FileNodePtr& node = scene[id].node;
        if (!node || !node->file->game || node->is_root() || node->is_gone ||
            (!ids.empty() && node->file != scene[ids[0]].node->file))
            continue;
        // A duplicate of a node is not in the file, and comes after it.
        const bool is_changed = scene[id].collider.shape != node->collider.shape;
        if (seen.insert(node.get()).second && is_changed) ids.push_back(id);
    }
    return changed_ = std::move(ids);
}

void GodotLink::ask_to_write_back() {
    const ObjectChanges objects = states_of(document_.scene(), changed_nodes());
    if (objects.empty()) return;
    jobs_.start("Comparing with the Godot scene", [this, objects](Progress& progress) -> Result<Jobs::Finish> {
        const AssetSource& source = *file_of(*objects[0].second);
        std::vector<NodeColliderChange> changes;
        for (const auto& [id, object] : objects) {
            ColliderPtr collider = object->collider.shape;
            if (collider && !source.options.has_frame_of({}))
                collider = transformed(*collider, import_change(source.options, {}));
            changes.push_back({object->node->name, collider});
        }
        HITLAB_TRY(before, read_bytes(source.path));
        HITLAB_TRY(after, with_new_colliders(source.path, changes, &progress));
        return [this, plan = Plan{source, objects, before, after}] { question = plan; };
    });
}

void GodotLink::write_back(const Plan& plan) {
    const Path& path = plan.source.path;
    if (read_bytes(path) != plan.before)
        return notices_.tell(
            Notice::Level::error,
            fmt::format("{} was saved meanwhile, so nothing is written. Try again.", path_text(path.filename())));
    if (!notices_.succeeded(OutputGuard().write({plan.after.file}))) return;
    notices_.tell(Notice::Level::info, fmt::format("Wrote {}. Godot offers to reload it.", path_text(path.filename())));
    jobs_.start("Reading back " + path_text(path.filename()), [this, plan](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(file, load_split_model(plan.source.path, plan.source.options, &progress));
        for (const AssetPtr& mesh : file->meshes()) prepare_for_display(*mesh);
        return [this, plan, file] { take_written(plan, file); };
    });
}

void GodotLink::take_written(const Plan& plan, const SplitModelPtr& file) {
    ObjectChanges changes;
    for (const auto& [id, written] : plan.objects) {
        if (!document_.scene().contains(id) || !document_.scene()[id].node ||
            document_.scene()[id].collider != written->collider)
            continue;
        Object& object = *changes.emplace_back(id, document_.scene()[id]).second;
        object.collider = object.node->collider;
    }
    document_.end_gesture();
    document_.edit("Write back", std::move(changes));
    document_.end_gesture();
    notices_.warn(document_.take_version(plan.source, {.split = file}));
    // All that was changed is in the Godot scene now, so there is nothing left to save.
    if (document_.path().empty() && is_unedited_file(document_.scene())) document_.mark_saved({}, document_.state());
}

}  // namespace hitlab
