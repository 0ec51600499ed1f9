#include "app/document/models.hpp"

#include "core/asset/rig.hpp"
#include "core/base/platform.hpp"
#include "core/base/text.hpp"
#include "core/io/models/clip_files.hpp"
#include "core/io/models/model_file.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// What the scene uses from a file, so that a job can prepare all of it.
struct Needs {
    bool whole = false, split = false;
    /// The collider kinds in use, each with its node's key, or with no key for the whole model.
    std::set<std::pair<std::optional<std::string>, ColliderKind>> colliders;

    static Needs of(const Document& document, const AssetSource& file) {
        const AssetStore::Version known = document.assets().find(file);
        Needs needs{known.whole != nullptr, known.split != nullptr};
        const Scene& scene = document.scene();
        for (ObjectId id = 0; id < scene.next_id(); ++id) {
            const AssetSource* own = file_of(scene[id]);
            if (!own || !own->is_same_file(file)) continue;
            const std::optional<std::string> key(node_key_of(scene[id]));
            (key ? needs.split : needs.whole) = true;
            const ColliderKind kind = scene[id].collider.kind.value_or(ColliderKind::mesh);
            if (kind != ColliderKind::mesh) needs.colliders.emplace(key, kind);
        }
        return needs;
    }
};

Result<AssetStore::Version> load_version(const Path& path, const ImportOptions& options, const Needs& needs,
                                         Progress& progress) {
    AssetStore::Version version;
    if (needs.whole) {
        HITLAB_TRY(whole, load_asset(path, options, &progress, Textures::on_demand));
        prepare_for_display(*whole);
        version.whole = whole;
    }
    if (needs.split) {
        HITLAB_TRY(split, load_split_model(path, options, &progress));
        for (const AssetPtr& mesh : split->meshes()) prepare_for_display(*mesh);
        version.split = split;
    }
    for (const auto& [key, kind] : needs.colliders) {
        const FileNode* node = key ? version.split->find(*key) : nullptr;
        const AssetPtr model = node ? node->model : key ? nullptr : version.whole;
        if (model) HITLAB_CHECK(model->collider(kind, &progress));
    }
    return version;
}

}  // namespace

void Models::remember() {
    if (std::exchange(generation_, document_.generation()) != document_.generation()) watched_.clear();
    notices_.warn(document_.take_versions_in_use());
    std::vector<AssetPtr> in_use = document_.scene().assets();
    std::erase_if(in_use, [](const AssetPtr& asset) { return asset->is_built_in() || asset->source().is_missing; });
    std::set<Path> files;
    for (const AssetPtr& asset : in_use) files.insert(asset->source().path);
    // Models of closed scenes stay available, unless they are large or are nodes of a split file.
    std::erase_if(prefabs_, [&](const AssetPtr& asset) {
        const AssetSource& source = asset->source();
        return files.contains(source.path) || !source.node.empty() || asset->model().mesh.triangles.size() > 200'000;
    });
    prefabs_.insert(prefabs_.end(), in_use.begin(), in_use.end());
}

void Models::reimport(const AssetSource& file, const ImportOptions& options) {
    replace(file, file.path, options, "Change import settings");
}

void Models::add_clips(const AssetSource& file, std::span<const Path> clips) {
    ImportOptions options = file.options;
    for (const Path& path : clips) {
        if (std::ranges::count(options.clips, full_path(path)) == 0) options.clips.push_back(full_path(path));
    }
    replace(file, file.path, options, "Add clips");
}

void Models::offer_clips(const AssetPtr& character, const std::vector<Path>& paths,
                         const std::function<void()>& otherwise) {
    jobs_.start_another("Looking for clips", [=, this](Progress& progress) -> Result<Jobs::Finish> {
        if (!are_clips_for(*character->rig(), paths, &progress)) return otherwise;
        return [=, this] { add_clips(character->source(), paths); };
    });
}

void Models::relink(const AssetSource& file, const Path& path) {
    replace(file, path, file.options, "Relink model");
}

void Models::replace(const AssetSource& old, const Path& path, const ImportOptions& options, const std::string& label) {
    const auto work = [=, this, needs = Needs::of(document_, old)](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(version, load_version(path, options, needs, progress));
        return [=, this] { take(old, version, label); };
    };
    jobs_.start(fmt::format("Reloading {}", path_text(old.path.filename())), work,
                fmt::format("{} {} {} {}", label, old.options.scale, name_of(old.options.up), old.path.string()));
}

void Models::take(const AssetSource& old, const AssetStore::Version& version, const std::string& label) {
    if (!version.whole && !version.split) return;
    if (label.empty()) {
        notices_.tell(Notice::Level::info, fmt::format("Reloaded {}", path_text(old.path.filename())));
        notices_.warn(document_.take_version(old, version));
    } else {
        AssetStore replacement;
        replacement.put(old, version);
        AssetUpdate update = replacement.update(document_.scene());
        if (!document_.edit(label, std::move(update.changes))) return;
        const ImportOptions& options = (version.whole ? version.whole->source() : version.split->source()).options;
        if (options.clips == old.options.clips) viewpoint_.frame_selection(document_);
        if (const Rig* rig = version.whole ? version.whole->rig().get() : nullptr;
            rig && options.clips != old.options.clips)
            notices_.tell(Notice::Level::info, fmt::format("{} has {} now.", version.whole->name(),
                                                           counted(rig->clip_names().size(), "clip")));
        notices_.warn(update.reports);
    }
    remember();
    notices_.warn(version.split ? version.split->warnings : version.whole->model().warnings);
}

void Models::split(ObjectId id) {
    assert(document_.scene()[id].model);
    const Object object = document_.scene()[id];
    jobs_.start_another(
        fmt::format("Splitting {}", object.name), [=, this](Progress& progress) -> Result<Jobs::Finish> {
            const AssetSource& file = object.model->source();
            HITLAB_TRY(version, load_version(file.path, file.options, {.split = true}, progress));
            for (const AssetPtr& mesh : version.split->meshes())
                HITLAB_CHECK(mesh->collider(object.collider.kind.value_or(ColliderKind::mesh), &progress));
            return [=, this] {
                const Scene& scene = document_.scene();
                if (!scene.contains(id) || scene[id].model != object.model) return;
                Result<ObjectChanges> changes = split_object(scene, id, *version.split);
                if (!changes)
                    return notices_.tell(Notice::Level::error,
                                         fmt::format("Cannot split {}: {}", object.name, changes.error().message));
                const ObjectId root = scene.next_id();
                if (!document_.edit("Split", *std::move(changes))) return;
                document_.select({root});
                remember();
            };
        });
}

void Models::join(ObjectId root) {
    assert(document_.scene()[root].node);
    const Object object = document_.scene()[root];
    jobs_.start_another(fmt::format("Joining {}", object.name), [=, this](Progress& progress) -> Result<Jobs::Finish> {
        const AssetSource& file = *file_of(object);
        HITLAB_TRY(version, load_version(file.path, file.options, {.whole = true}, progress));
        return [=, this] {
            const Scene& scene = document_.scene();
            if (!scene.contains(root) || scene[root].node != object.node) return;
            const ObjectId whole = scene.next_id();
            if (!document_.edit("Join", joined_object(scene, root, version.whole))) return;
            document_.select({whole});
            remember();
        };
    });
}

bool Models::reload_changed() {
    std::map<Path, bool> has_settled;
    std::map<std::pair<Path, const void*>, FileTime> times;
    bool any = false;
    for (const AssetSource* file : files_of(document_.scene())) {
        // All meshes of a Godot scene have the same list of dependencies, which may be long.
        const auto [entry, is_new] = times.try_emplace({file->path, file->dependencies.get()});
        if (is_new) entry->second = file->modified_on_disk();
        const FileTime modified = entry->second;
        if (modified == FileTime::min() || modified == file->modified) continue;
        Watch& watch = watched_[file->path];
        // Every mesh of a file reaches this line, but only the first can tell whether the file changed since the last
        // call.
        const bool is_settled = has_settled.try_emplace(file->path, watch.seen == modified).first->second;
        if (!is_settled) watch = {modified};
        if (!is_settled || !watch.tried.emplace(file->options, file->modified).second) continue;
        replace(*file, file->path, file->options, "");
        any = true;
    }
    return any;
}

}  // namespace hitlab
