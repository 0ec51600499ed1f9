#include "core/query/world.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

bool scales_uniformly(const Mat3& linear) {
    const Mat3 gram = transpose(linear) * linear;
    const Vec3 differences(gram[1][1] - gram[0][0], gram[2][2] - gram[0][0], 0);
    return std::max(max_magnitude(differences), max_magnitude({gram[0][1], gram[0][2], gram[1][2]})) <
           1e-13 * gram[0][0];
}

}  // namespace

World::World(std::span<const Instance> instances)
    : slots_(instances.size()), layers_(instances.size()), owners_(instances.size()) {
    const ProfileScope scope("Build world");
    std::vector<Aabb> boxes(instances.size());
    for (ObjectId id = 0; id < instances.size(); ++id) assign(id, instances[id]);
    parallel_for(instances.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (auto id = static_cast<ObjectId>(begin); id < end; ++id) boxes[id] = place(id, instances[id].transform);
    });
    tree_ = DynamicBvh(boxes);
}

World::World(ColliderPtr collider) {
    set(0, {std::move(collider)});
}

void World::set(ObjectId id, const Instance& instance) {
    assert(id != no_object);
    if (id >= slots_.size()) {
        slots_.resize(id + 1);
        layers_.resize(id + 1);
        owners_.resize(id + 1);
    }
    assign(id, instance);
    move(id, instance.transform);
}

void World::move(ObjectId id, const Affine& transform) {
    assert(id < slots_.size());
    tree_.set(id, place(id, transform));
}

void World::move_parts(ObjectId id, std::span<const Affine> motions, const Vec3& offset) {
    assert(id < slots_.size() && owners_[id].collider);
    assert(motions.size() == owners_[id].collider->parts().size());
    auto& [collider, parts, material] = owners_[id];
    if (parts.use_count() != 1) parts = std::make_shared<PartTree>(collider->parts(), Affine{});
    parts->carry(collider->parts(), motions);
    slots_[id].placed = PlacedCompound{{Mat3(1), offset}, parts.get(), 1};
    const Bvh& bvh = parts->bvh;
    const Aabb box = bvh.nodes[0].bounds().to_aabb(bvh.origin + offset);
    tree_.set(id, box.empty() || !is_finite(offset) ? Aabb{} : box.inflated(bvh.reach * 0x1p-23));
}

void World::assign(ObjectId id, const Instance& instance) {
    assert(instance.layer >= 0 && instance.layer < layer_count);
    layers_[id] = 1U << instance.layer | instance.more_layers;
    owners_[id] = {instance.collider, nullptr, instance.material};
}

Aabb World::place(ObjectId id, const Affine& transform) {
    Owner& owner = owners_[id];
    PlacedCollider& placed = slots_[id].placed;
    placed = {};
    if (!owner.collider || owner.collider->bounds().empty()) return {};
    if (!std::isnormal(determinant(transform.linear)) || !is_finite(transform.offset)) return {};

    const PartTree* parts = owner.collider->part_tree();
    if (!parts) {
        const auto [part, box] = hitlab::place(owner.collider->parts()[0], transform);
        std::visit([&](const auto& shape) { placed = shape; }, part);
        return box;
    }
    Affine rest = transform;
    if (!scales_uniformly(transform.linear)) {
        owner.own_tree = std::make_shared<PartTree>(owner.collider->parts(), Affine{transform.linear});
        parts = owner.own_tree.get();
        rest.linear = Mat3(1);
    }
    placed = PlacedCompound{LocalSpace::of(rest), parts, 1 / length(rest.linear[0])};
    return parts->bvh.bounds_under(rest, 2);
}

}  // namespace hitlab
