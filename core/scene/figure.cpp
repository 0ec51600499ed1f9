#include "core/scene/figure.hpp"

#include "core/base/text.hpp"

namespace hitlab {
namespace {

Result<> about_model_of(const Object& object, const Result<>& check) {
    if (check) return {};
    if (!object.model) return fail("{}: {}", object.name, check.error().message);
    const AssetSource& source = object.model->source();
    return fail_in(source.path.empty() ? source.name : path_text(source.path.filename()), check.error());
}

/// Whether an object is one node of a split file. Such a node has no skeleton, even if the file has.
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

ColliderPtr posed_surface(const Object& object) {
    if (!object.model) return nullptr;
    return rig_of(object) ? object.model->surface_at(clip_time(object)) : object.model->surface();
}

ColliderPtr posed_collider(const Object& object) {
    const ColliderPtr& collider = object.collider.shape;
    const ClipTime at = clip_time(object);
    if (!collider || at.clip < 0) return collider;
    if (collider == object.model->surface()) return object.model->surface_at(at);
    return collider->has_bones() ? carried(*collider, rig_of(object)->motions_of(*collider).pose(at)) : collider;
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

}  // namespace hitlab
