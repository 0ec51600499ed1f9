#include "app/document/models.hpp"

#include <set>

#include "core/io/models/model_file.hpp"

namespace hitlab {

void Models::remember() {
    for (const AssetPtr& asset : document_.scene().assets()) {
        if (asset->is_built_in() || asset->source().is_missing) continue;
        std::erase_if(prefabs_, [&](const AssetPtr& known) { return known->source().path == asset->source().path; });
        prefabs_.push_back(asset);
    }
    // Models of scenes that were closed stay on offer, unless they are large.
    std::erase_if(prefabs_, [](const AssetPtr& asset) {
        return asset.use_count() == 1 && asset->model().mesh.triangles.size() > 200'000;
    });
}

void Models::reimport(const AssetPtr& asset, const ImportOptions& options) {
    replace_asset(asset, asset->source().path, options, "Change import settings");
}

void Models::relink(const AssetPtr& asset, const Path& path) {
    replace_asset(asset, path, asset->source().options, "Relink model");
}

void Models::replace_asset(const AssetPtr& old, const Path& path, const ImportOptions& options,
                           const std::string& label) {
    const bool is_edit = !label.empty();
    const auto users = [this, old] {
        std::vector<ObjectId> ids = document_.scene().all();
        std::erase_if(ids, [&](ObjectId id) { return document_.scene()[id].model != old; });
        return ids;
    };
    std::set<ColliderKind> kinds;
    for (const ObjectId id : users()) kinds.insert(document_.scene()[id].collider.kind.value_or(ColliderKind::none));

    jobs_.start(fmt::format("Reloading {}", old->name()), [=, this](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(asset, load_asset(path, options, &progress));
        asset->prepare_for_display();
        for (const ColliderKind kind : kinds) HITLAB_CHECK(asset->collider(kind, &progress));
        return [=, this] {
            ObjectChanges changes = with_model(document_.scene(), users(), asset);
            is_edit ? document_.edit(label, std::move(changes)) : document_.refresh(std::move(changes));
            is_edit ? viewpoint_.frame_selection(document_)
                    : notices_.tell(Notice::Level::info, fmt::format("Reloaded {}", asset->name()));
            remember();
            notices_.warn(asset->model().warnings);
        };
    });
}

bool Models::reload_changed() {
    bool any = false;
    std::set<Path> due;
    for (const AssetPtr& asset : document_.scene().assets()) {
        const AssetSource& source = asset->source();
        std::error_code error;
        const auto modified = last_write_time(source.path, error);
        if (error || modified == source.modified) continue;
        auto& [seen, tried] = watched_[source.path];
        if (std::exchange(seen, modified) != modified) {
            tried = false;
        } else if (!std::exchange(tried, true) || due.contains(source.path)) {
            due.insert(source.path);
            replace_asset(asset, source.path, source.options, "");
            any = true;
        }
    }
    return any;
}

}  // namespace hitlab
