#include "app/cli/clip_options.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/scene/figure.hpp"

namespace hitlab::cli {

void ClipOptions::declare(Options& options, const char* time_option) {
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

}  // namespace hitlab::cli
