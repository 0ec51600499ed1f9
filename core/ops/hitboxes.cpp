#include "core/ops/hitboxes.hpp"

#include "core/asset/bone_rests.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/convert/collider_import.hpp"
#include "core/fit/hand/part_set.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/system.hpp"
#include "core/ops/score.hpp"

namespace hitlab::ops {
namespace {

/// Splits each of `lists` at its commas, unless it is a known name as it stands.
std::vector<std::string> names_in(const std::vector<std::string>& lists,
                                  const std::function<bool(const std::string&)>& is_known) {
    std::vector<std::string> names;
    for (const std::string& list : lists) {
        for (const std::string_view name : is_known(list) ? std::vector<std::string_view>{list} : split(list, ','))
            names.emplace_back(is_known(std::string(name)) ? name : trim(name));
    }
    return names;
}

SkinSelection selection_on(const Rig& rig, const HitboxRequest& request) {
    const auto is_node = [&](const std::string& name) { return rig.find_bone(name).has_value(); };
    const auto is_clip = [&](const std::string& name) { return rig.find_clip(name).has_value(); };
    const SkinSelection& asked = request.selection;
    return {request.takes_all_attachments ? attachments_of(rig) : names_in(asked.attachments, is_node),
            names_in(asked.skipped_bones, is_node), names_in(asked.skipped_clips, is_clip),
            names_in(asked.skipped_meshes, is_node)};
}

/// A locked hitbox on a bone that the fit leaves bare takes a part from the budget, so the fit may have to run again.
Result<ColliderPtr> fit_unlocked(const Physique& physique, const HitboxRequest& request, Progress* progress) {
    for (HitboxOptions options = request.options; options.parts > 0;) {
        HITLAB_TRY(fitted, fit_hitboxes(physique, options, progress));
        if (request.locked.empty()) return fitted;
        const std::vector<Part> parts = with_locked_hitboxes(request.locked, fitted->parts());
        if (std::ssize(parts) <= request.options.parts) return collider_of(parts);
        options.parts -= static_cast<int>(parts.size()) - request.options.parts;
    }
    return collider_of(request.locked);
}

Result<HitboxReport> fit_and_score(const HitboxRequest& request, Progress* progress) {
    HitboxReport report;
    const ModelInput& model = request.model;
    // The collider comes first, since its file may say how the model is to be read.
    HITLAB_TRY(given, request.collider_file.empty() ? ColliderFile{.import = request.import}
                                                    : open_collider(request.collider_file, request.import));
    report.warn(given.warnings);
    HITLAB_TRY(asset, model.load(given.import.value(), report));
    const OutputGuard guard(inputs_of(asset->model(), model.path));
    if (!request.output.empty()) HITLAB_CHECK(guard.check(request.output));

    const Stopwatch clock;
    report.rig = asset->rig();
    if (!report.rig) return fail("{}", model.about(lack_of_bones(asset->model().groups)));
    const SkinSelection selection = selection_on(*report.rig, request);
    HITLAB_TRY(physique, model.about(Physique::of(report.rig, selection)));
    HITLAB_TRY(collider, given.collider ? moved_with_bones(given.collider, report.rig.get())
                                        : model.about(fit_unlocked(physique, request, progress)));
    report.collider = collider;
    report.attachments_left_out = physique.left_out();
    if (!request.output.empty()) HITLAB_CHECK(guard.write(request.output, collider_file_text(*collider, *asset)));
    if (!request.scores) return report;

    HITLAB_TRY(score, model.about(prove_hitboxes(physique, *collider, progress)));
    report.score = score;
    report.seconds = clock.seconds();
    if (const double worst = score.worst.score.agreement; worst < request.min_agreement)
        report.shortfall =
            model.about(fmt::format("the worst frame's agreement of {:.4f} is below {}", worst, request.min_agreement));
    return report;
}

}  // namespace

void HitboxRequest::declare(Options& table) {
    const auto list = [&](const char* name, std::vector<std::string>& lists, const char* help) {
        table.add(name, "NAME,...", help, [&lists](const std::string& text) {
            lists.push_back(text);
            return Result<>();
        });
    };
    table.path("MODEL", model.path, "An animated glTF, FBX or DAE").required();
    table.path("-o,--output", output, "The collider file to write");
    table.path("--prove", collider_file, "Fit nothing, and score the hitboxes in this collider file");
    table.integer("--parts", options.parts, 1, HitboxOptions::max_parts, "The maximum number of hitboxes");
    table.shapes(options.shapes, "Any of capsule, box and sphere (default all)");
    table.add("--no-mirror", "", "Fit left and right separately", [this](const std::string& /*text*/) {
        options.mirrors = false;
        return Result<>();
    });
    table.number("--effort", options.effort, above_zero, 100, "Scales the time that the search takes");
    table.length_or_zero("--head-margin", options.head_margin,
                         "Grow a humanoid's head by this on every side, as in 2cm");
    table.flag("--attachments", takes_all_attachments, "Also cover all that it carries, such as weapons");
    list("--attach", selection.attachments, "Also cover these rigid meshes, such as a helmet");
    list("--leave-out", selection.skipped_meshes, "Leave out these rigid meshes of its body");
    list("--skip-bones", selection.skipped_bones, "Leave out these bones, those below them, and their skin");
    list("--skip-clips", selection.skipped_clips, "Leave out these clips");
    table.number("--min-agreement", min_agreement, 0, 1, "Exit with 1 if the worst frame is below this agreement");
    table.threads(threads);
    table.import(import);
    table.clips(import);
    table.ignored({"--parts", "--shapes", "--no-mirror", "--effort", "--head-margin"}, "with --prove",
                  [this] { return !collider_file.empty(); });
    table.ignored({"--attach"}, "with --attachments", [this] { return takes_all_attachments; });
}

Result<> HitboxRequest::check() const {
    if (std::ranges::any_of(options.shapes, [](ShapeType shape) { return shape > ShapeType::box; }))
        return fail("--shapes: a hitbox is a capsule, a box or a sphere");
    // An output that is the model itself gets the guard's graver message.
    const std::string extension = extension_of(output);
    if (!extension.empty() && extension != ".json" && !same_file(output, model.path))
        return fail(
            "{}: hitboxes go into a collider file, whose name must end in .json; hitlab export then writes "
            "them for an engine",
            output.string());
    return check_ranges(*this);
}

Json HitboxReport::to_json() const {
    const auto clip_of = [&](const FrameScore& frame) {
        return frame.at.clip < 0 ? Json() : Json(rig->clip_names()[frame.at.clip]);
    };
    const auto add = [&](Json::Members& members, const Score& figures) {
        add_score(members, figures);
        members.emplace_back("right_zone", has_zones(*collider) ? Json(1 - figures.wrong_zone) : Json());
    };
    Json::Members worst_frame{{"clip", clip_of(score.worst)}, {"time", score.worst.at.seconds}};
    add(worst_frame, score.worst.score);
    std::vector<Json> clips;
    for (const auto& [mean, worst] : score.clips) {
        Json::Members clip{{"name", clip_of(worst)}};
        add(clip, mean);
        clip.emplace_back("worst", Json::object({{"time", worst.at.seconds}, {"agreement", worst.score.agreement}}));
        clips.push_back(Json::object(clip));
    }
    Json::Members members{{"parts", collider->parts().size()}};
    add(members, score.score);
    members.insert(members.end(), {{"seconds", seconds},
                                   {"worst", Json::object(worst_frame)},
                                   {"attachments_left_out", Json::array(attachments_left_out)},
                                   {"clips", Json::array(clips)}});
    return Json::object(members);
}

Result<HitboxReport> run(const HitboxRequest& request, Progress* progress) {
    return check_and_run(request, [&] { return fit_and_score(request, progress); });
}

}  // namespace hitlab::ops
