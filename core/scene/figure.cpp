#include "core/scene/figure.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

Result<> about_model_of(const Object& object, const Result<>& check) {
    if (check) return {};
    if (!object.model) return fail("{}: {}", object.name, check.error().message);
    const AssetSource& source = object.model->source();
    return fail_in(source.path.empty() ? source.name : path_text(source.path.filename()), check.error());
}

/// Whether an object is one node of a split file. Unless it is a whole figure, it has no skeleton.
bool is_split_off(const Object& object) {
    return object.node || (object.model && !object.model->source().node.empty());
}

bool has_missing_model(const Object& object) {
    return object.model && object.model->source().is_missing;
}

}  // namespace

const Rig* rig_of(const Object& object) {
    return object.model ? object.model->rig().get() : nullptr;
}

ClipTime clip_time(const Object& object, double time) {
    const Rig* rig = object.animation.clip.empty() ? nullptr : rig_of(object);
    const int clip = rig ? rig->find_clip(object.animation.clip).value_or(-1) : -1;
    if (clip < 0) return {};
    return {clip, looped(object.animation.start + time, rig->seconds_of(clip))};
}

std::vector<Affine> nodes_of(const Rig& rig, const Figure* figure) {
    return figure && !figure->nodes.empty() ? figure->nodes : rig.nodes_at(figure ? figure->at : ClipTime{});
}

ColliderPtr posed_surface(const Object& object) {
    if (!object.model) return nullptr;
    return rig_of(object) ? object.model->surface_at(clip_time(object)) : object.model->surface();
}

ColliderPtr posed_collider(const Object& object) {
    return posed_collider(object, clip_time(object));
}

ColliderPtr posed_collider(const Object& object, const ClipTime& at) {
    const ColliderPtr& collider = object.collider.shape;
    if (!collider || at.clip < 0) return collider;
    if (collider == object.model->surface()) return object.model->surface_at(at);
    const auto follow_bones = [&](const ColliderPtr& rigid) {
        return rigid->has_bones() ? carried(*rigid, rig_of(object)->motions_of(*rigid).pose(at)) : rigid;
    };
    if (!has_drawn_part(object)) return follow_bones(collider);
    const ColliderPtr& rigid = object.model->own().parts;
    std::vector<Part> parts = rigid ? follow_bones(rigid)->parts() : std::vector<Part>();
    parts.push_back({object.model->own_mesh_at(at)});
    return make_named_collider(std::move(parts));
}

bool has_drawn_part(const Object& object) {
    return object.has_own_colliders() && !object.model->own().mesh_nodes.empty();
}

Result<> check_clip(const Object& object) {
    const std::string& clip = object.animation.clip;
    if (clip.empty() || has_missing_model(object)) return {};
    if (const Rig* rig = rig_of(object)) return about_model_of(object, rig->find_clip(clip).map([](int /*index*/) {}));
    if (is_split_off(object)) return about_model_of(object, fail("split into its nodes, it plays no clip"));
    return about_model_of(object, fail("it has no skin and no clips, and so none called \"{}\"", excerpt(clip)));
}

Result<> check_bones(const Object& object) {
    const ColliderPtr& collider = object.collider.shape;
    if (!collider || !collider->has_bones() || has_missing_model(object)) return {};
    if (const Rig* rig = rig_of(object)) return about_model_of(object, rig->check_bones(*collider));
    if (is_split_off(object)) return about_model_of(object, fail("split into its nodes, it has no bones"));
    const std::string& bone = std::ranges::find_if_not(collider->parts(), &std::string::empty, &Part::bone)->bone;
    return about_model_of(object, fail("it has no skin, and so no bone \"{}\"", excerpt(bone)));
}

std::vector<std::string> rig_warnings(const Object& object) {
    std::vector<std::string> warnings;
    if (const Result<> found = check_clip(object); !found)
        warnings.push_back(found.error().message + ". It stands at rest until that clip is back.");
    if (const Result<> found = check_bones(object); !found)
        warnings.push_back(found.error().message + ". Hitboxes on a missing bone are kept, and do not move.");
    return warnings;
}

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
