#pragma once

#include <map>

#include "core/scene/figure.hpp"
#include "core/scene/stage.hpp"
#include "core/view/draw/draw_list.hpp"

namespace hitlab {

inline constexpr std::size_t max_painted_colliders = 1500;

/// Collects instances into one draw item for each mesh and state.
class InstanceGroups {
public:
    explicit InstanceGroups(DrawItem prototype) : prototype_(std::move(prototype)) {}

    /// submit() passes `source` to its callback to make the instance.
    void add(const RenderMeshPtr& mesh, Cull cull, float distance, std::uint32_t source) {
        Group*& recent =
            recent_[(std::hash<const void*>()(mesh.get()) / 16 + static_cast<std::size_t>(cull)) % recent_.size()];
        if (!recent || recent->mesh != mesh || recent->cull != cull) {
            const auto [entry, is_new] = groups_.try_emplace({mesh.get(), cull}, Group{mesh, cull, distance});
            recent = &entry->second;
            if (is_new) order_.push_back(recent);
        }
        recent->nearest = std::min(recent->nearest, distance);
        recent->sources.push_back(source);
        ++count_;
    }

    /// Instances are made only here, in their final places, since a large scene has megabytes of them. For a skinned
    /// mesh, `make_instance` also adds the bones to the list.
    template <class MakeInstance>
    void submit(DrawList& list, const MakeInstance& make_instance) const {
        // The extra room is for the colliders' instances, which follow those of the models.
        if (list.instances.size() + count_ > list.instances.capacity())
            list.instances.reserve(list.instances.size() + count_ + 3 * max_painted_colliders);
        for (const Group* group : order_) {
            DrawItem& item = list.items.emplace_back(prototype_);
            item.name += group->mesh->name;
            item.mesh = group->mesh;
            item.distance = group->nearest;
            item.state.cull = group->cull;
            item.first = static_cast<std::uint32_t>(list.instances.size());
            item.first_bone = group->mesh->bone_count > 0 ? static_cast<std::uint32_t>(list.bones.size()) : 0;
            item.count = static_cast<std::uint32_t>(group->sources.size());
            for (const std::uint32_t source : group->sources) list.instances.push_back(make_instance(source));
        }
    }

    /// Submits sources that are object ids. Objects have their own colours unless `color` is given.
    void submit_objects(DrawList& list, const Stage& stage, std::optional<Color> color = {}) const {
        submit(list, [&](ObjectId id) {
            const Stage::Placement& placed = stage.placements()[id];
            if (placed.figure) list.add_bones(placed.figure->skin, placed.figure->bounds.center());
            return MeshInstance::at(placed.linear, placed.bounds.center - list.view.eye(),
                                    color.value_or(placed.color));
        });
    }

private:
    struct Group {
        RenderMeshPtr mesh;
        Cull cull;
        float nearest;
        std::vector<std::uint32_t> sources;
    };

    DrawItem prototype_;
    std::map<std::pair<const RenderMesh*, Cull>, Group> groups_;
    std::vector<const Group*> order_;
    std::array<Group*, 61> recent_{};
    std::size_t count_ = 0;
};

}  // namespace hitlab
