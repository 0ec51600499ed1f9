#include "app/cli/shared_options.hpp"

#include <map>
#include <set>

#include "core/asset/bone_rests.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/split.hpp"

namespace hitlab::cli {

void ClipOptions::declare(Options& options, ImportOptions& import, const char* time_option) {
    options.clips(import);
    time_option_ = time_option;
    options.add("--clip", "NAME", "Pose the models with this animation clip",
                [this](const std::string& text) -> Result<> {
                    if (text.empty()) return fail("the name of the clip is empty");
                    clip_ = text;
                    return {};
                });
    options.optional(seconds_, [&](double& seconds) -> auto& {
        return options.number(time_option, seconds, 0, 1e9, "With --clip: the time in the clip, in seconds");
    });
}

Result<> ClipOptions::check() const {
    return seconds_ && !clip_ ? fail("{} needs --clip", time_option_) : Result<>();
}

Result<> ClipOptions::apply_to(Scene& scene) const {
    if (!clip_) return {};
    Result<> why_not = fail("there is no model to play the clip \"{}\"", excerpt(*clip_));
    bool is_played = false, has_rig = false;
    std::set<std::string> warnings;
    for (const ObjectId id : scene.all()) {
        Object object = scene[id];
        if (!object.model) continue;
        object.animation = {*clip_};
        const Rig* rig = rig_of(object);
        if (const Result<> plays = check_clip(object); !plays) {
            // Prefer a character's error to that of a static model, which never has clips.
            if (!has_rig) why_not = plays;
            if (rig) warnings.insert(plays.error().message);
            has_rig = has_rig || rig;
            continue;
        }
        const double length = rig->seconds_of(clip_time(object).clip);
        object.animation.start = std::min(seconds_.value_or(0), length);
        // A clip's length is a float, so a typed time may exceed it slightly.
        if (seconds_.value_or(0) > length + 1e-3)
            warnings.insert(
                fmt::format("the clip \"{}\" ends after {:.4g} s, so its last pose is taken", excerpt(*clip_), length));
        scene.replace(id, std::move(object));
        is_played = true;
    }
    if (!is_played) return why_not;
    warn({warnings.begin(), warnings.end()});
    return {};
}

Result<Scene> ClipOptions::load_posed(const Path& target, const LoadOptions& options) const {
    HITLAB_TRY(scene, load_scene(target, options));
    HITLAB_CHECK(apply_to(scene));
    return std::move(scene);
}

void ColliderOptions::declare(Options& options, LoadOptions& load) {
    options.optional(load.collider, [&](ColliderKind& kind) -> auto& {
        return options.choice("--collider", kind, collider_kind_names, "Give every object this collider");
    });
    options.path("--collider-file", path_, "Give every object that has a model the collider in this file");
}

Result<> ColliderOptions::check(const LoadOptions& load) const {
    return load.collider && !path_.empty() ? fail("choose one of --collider and --collider-file") : Result<>();
}

Result<Scene> ColliderOptions::load(const Path& target, LoadOptions load) const {
    if (path_.empty()) return load_scene(target, load);
    HITLAB_TRY(file, open_collider(path_, load.import));
    warn(file.warnings);
    if (is_model_file(target)) load.import = *file.import;
    load.collider = ColliderKind::none;
    HITLAB_TRY(scene, load_scene(target, load));
    std::map<std::pair<ImportOptions, const Rig*>, ColliderPtr> by_model;
    for (auto& [id, object] : states_of(scene, scene.all())) {
        if (!object->model) continue;
        const ImportOptions& import = object->model->source().options;
        ColliderPtr& collider = by_model[{import, rig_of(*object)}];
        if (!collider) {
            HITLAB_TRY(moved, import.has_frame_of(*file.import) ? file : open_collider_for(path_, import));
            collider = moved_with_bones(moved.collider, rig_of(*object));
        }
        object->collider = {std::nullopt, collider};
        // Characters must have the collider's bones. Props in a scene take the parts in their rest pose.
        const Result<> has_bones = rig_of(*object) || is_model_file(target) ? check_bones(*object) : Result<>();
        if (!has_bones) return fail("{} does not fit {}", path_.string(), has_bones.error().message);
        scene.replace(id, std::move(object));
    }
    return std::move(scene);
}

void ShapeOptions::declare(Options& options) {
    static constexpr std::array<std::string_view, 3> names{"sphere", "capsule", "box"};
    options.choice("--shape", kind_, names, "The shape to sweep or test, centred on the ray");
    options.optional(radius_, [&](double& radius) -> auto& {
        return options.length_or_zero("--radius", radius,
                                      "The radius of the sphere or capsule; a sphere of radius 0 is a ray");
    });
    options.optional(height_, [&](double& height) -> auto& {
        return options.length_or_zero("--height", height, "The capsule's height along its Y axis, including the caps");
    });
    options.optional(size_,
                     [&](Vec3& size) -> auto& { return options.vector("--size", size, "The full size of the box"); });
    options.optional(rotation_, [&](Quat& rotation) -> auto& {
        return options.rotation("--rotation", rotation, "The rotation of the capsule or box");
    });
}

Result<> ShapeOptions::check() const {
    if (kind_ != Kind::capsule && height_) return fail("--height is for --shape capsule");
    if (kind_ != Kind::box && size_) return fail("--size is for --shape box");
    if (kind_ == Kind::sphere && rotation_) return fail("--rotation is for --shape capsule or --shape box");
    if (kind_ == Kind::capsule) {
        if (!radius_ || !height_) return fail("--shape capsule needs --radius and --height");
        if (*height_ < 2 * *radius_)
            return fail("--height includes the caps, so it must be at least twice --radius, and is {}", *height_);
    }
    if (kind_ == Kind::box) {
        if (!size_) return fail("--shape box needs --size");
        if (radius_) return fail("a box has no --radius");
        if (min_component(*size_) < 0) return fail("--size must not be negative");
    }
    return {};
}

void ShapeOptions::apply_to(QueryRequest& request) const {
    const Quat rotation = rotation_.value_or(no_rotation);
    switch (kind_) {
        case Kind::sphere: request.radius = radius_.value_or(0); break;
        case Kind::capsule: request.shape = QueryShape::capsule(*radius_, *height_, rotation); break;
        case Kind::box: request.shape = QueryShape::box(*size_, rotation); break;
    }
}

}  // namespace hitlab::cli
