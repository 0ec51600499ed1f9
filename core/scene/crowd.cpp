#include "core/scene/crowd.hpp"

#include <cassert>

#include "core/base/random.hpp"

namespace hitlab {

std::vector<Object> crowd_of(const Object& character, const Affine& place, const CrowdOptions& options) {
    assert(rig_of(character) && !options.clips.empty());
    const Rig& rig = *rig_of(character);
    const double spacing = 0.8 * max_component(character.model->bounds().transformed(place).size());
    const int columns = static_cast<int>(std::ceil(std::sqrt(options.count)));
    Random random(options.seed);
    std::vector<Object> members;
    for (int i = 0; i < options.count; ++i) {
        const int row = i / columns;
        const Vec3 cell(i % columns - (columns - 1) / 2.0, 0, -1.5 - row);
        Transform transform = Transform::from(place);
        transform.position += (cell + random.in_box({{-0.15, 0, -0.15}, {0.15, 0, 0.15}})) * spacing;
        transform.rotation = angleAxis(random.uniform(-pi, pi), Vec3(0, 1, 0)) * transform.rotation;
        const int clip = options.clips[random.index(options.clips.size())];
        members.push_back({.name = fmt::format("{}[{}]", character.name, i),
                           .transform = transform,
                           .model = character.model,
                           .collider = character.collider,
                           .layer = character.layer,
                           .color = character.color,
                           .body = character.body,
                           .animation = {rig.clip_names()[clip], random.uniform() * rig.seconds_of(clip)},
                           .hitboxes_for = character.hitboxes_for});
    }
    return members;
}

PosedCrowd::PosedCrowd(std::span<const Object> members)
    : poser_(rig_of(members.front())->motions_of(*members.front().collider.shape)), motions_(poser_.size()) {
    std::vector<Instance> instances;
    for (const Object& member : members) {
        assert(member.model == members[0].model && member.collider == members[0].collider);
        const int clip = clip_time(member).clip;
        members_.push_back({member.transform.affine(), clip, member.animation.start, rig_of(member)->seconds_of(clip)});
        instances.push_back({member.collider.shape, members_.back().place, member.layer});
    }
    world_ = World(instances);
    pose(0);
}

void PosedCrowd::pose(double time) {
    for (ObjectId id = 0; id < members_.size(); ++id) {
        const Member& member = members_[id];
        poser_.pose({member.clip, looped(member.start + time, member.length)}, motions_, member.place.linear);
        world_.move_parts(id, motions_, member.place.offset);
    }
}

}  // namespace hitlab
