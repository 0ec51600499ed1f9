#include "core/fit/hitboxes/hitboxes.hpp"

#include "app/cli/command.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/convert/collider_import.hpp"
#include "core/fit/hitboxes/proof.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::cli {
namespace {

/// Each of `lists` is a name, or several with commas between them. A name with a comma in it is found if it is alone.
std::vector<std::string> names_in(const std::vector<std::string>& lists,
                                  const std::function<bool(const std::string&)>& is_known) {
    std::vector<std::string> names;
    for (const std::string& list : lists) {
        for (const std::string_view name : is_known(list) ? std::vector<std::string_view>{list} : split(list, ','))
            names.emplace_back(is_known(std::string(name)) ? name : trim(name));
    }
    return names;
}

Json clip_json(const Rig& rig, int clip) {
    return clip < 0 ? Json() : Json(rig.clip_names()[clip]);
}

Json::Members score_members(const Score& score) {
    return {{"agreement", score.agreement}, {"phantom", score.phantom}, {"leak", score.leak}};
}

Json frame_json(const Rig& rig, const FrameScore& frame) {
    Json::Members members = score_members(frame.score);
    members.insert(members.begin(), {{"clip", clip_json(rig, frame.at.clip)}, {"time", frame.at.seconds}});
    return Json::object(members);
}

Json clips_json(const Rig& rig, const HitboxScore& proof) {
    std::vector<Json> rows;
    for (const auto& [score, worst] : proof.clips) {
        Json::Members members = score_members(score);
        members.insert(members.begin(), {"name", clip_json(rig, worst.at.clip)});
        members.emplace_back("worst", Json::object({{"time", worst.at.seconds}, {"agreement", worst.score.agreement}}));
        rows.push_back(Json::object(members));
    }
    return Json::array(rows);
}

class HitboxesCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "hitboxes"; }
    [[nodiscard]] const char* summary() const override {
        return "Fit hitboxes to a character's bones, and prove them over its clips";
    }

    void declare(Options& options) override {
        const auto list = [&](const char* name, std::vector<std::string>& lists, const char* help) {
            options.add(name, "NAME,...", help, [&lists](const std::string& text) {
                lists.push_back(text);
                return Result<>();
            });
        };
        options.path("MODEL", model_, "A skinned glTF, FBX or DAE").required();
        options.path("-o,--output", output_, "The collider file to write");
        options.path("--prove", proved_, "Fit nothing, and prove the hitboxes in this collider file");
        options.integer("--parts", settings_.parts, 1, HitboxOptions::max_parts, "At most this many");
        options.shapes(settings_.shapes, "Of capsule, box and sphere (default all)");
        options.flag("--no-mirror", is_lopsided_, "Fit left and right each for itself");
        options.number("--effort", settings_.effort, above_zero, 100, "Scales the time that the search takes");
        options.flag("--attachments", takes_all_attachments_, "Also cover all rigid meshes, such as weapons");
        list("--attach", choice_.attachments, "Also cover these rigid meshes, such as a helmet");
        list("--skip-bones", choice_.skipped_bones, "Leave out these bones, those below them, and their skin");
        list("--skip-clips", choice_.skipped_clips, "Leave out these clips");
        options.number("--min-agreement", least_, 0, 1, "Exit with 1 if the worst frame is below this");
        options.integer("--threads", threads_, 1, 4096, "How many to use (default all)");
        options.import(import_);
        options.ignored({"--parts", "--shapes", "--no-mirror", "--effort"}, "with --prove",
                        [this] { return !proved_.empty(); });
        options.ignored({"--attach"}, "with --attachments", [this] { return takes_all_attachments_; });
    }

    [[nodiscard]] Result<> check() const override {
        if (output_.empty() == proved_.empty())
            return fail("give -o FILE to fit hitboxes, or --prove FILE to prove some");
        if (std::ranges::any_of(settings_.shapes, [](ShapeType shape) { return shape > ShapeType::box; }))
            return fail("--shapes: a hitbox is a capsule, a box or a sphere");
        return {};
    }

    Result<> run() override {
        settings_.mirrors = !is_lopsided_;
        Result<> done;
        with_threads(threads_, [&] { done = fit_and_prove(); });
        return done;
    }

private:
    Result<> fit_and_prove() {
        // The collider comes first, since its file may say how the model is to be read.
        HITLAB_TRY(given, proved_.empty() ? ColliderFile{.import = import_} : open_collider(proved_, import_));
        warn(given.warnings);
        HITLAB_TRY(asset, load_asset(model_, given.import.value_or(import_), nullptr, Textures::on_demand));
        for (const std::string& warning : asset->model().warnings)
            warn({fmt::format("{}: {}", model_.string(), warning)});
        const OutputGuard guard(inputs_of(asset->model(), model_));
        if (!output_.empty()) HITLAB_CHECK(guard.check(output_));

        const Stopwatch clock;
        HITLAB_TRY(physique, about_model(Physique::of(asset->rig(), asset->rig() ? chosen(*asset->rig()) : choice_)));
        HITLAB_TRY(collider, given.collider
                                 ? given.collider
                                 : about_model(fit_hitboxes(physique, settings_, TerminalProgress("Fitting").get())));
        if (!output_.empty()) HITLAB_CHECK(guard.write(output_, collider_file_text(*collider, import_)));
        HITLAB_TRY(proof, about_model(prove_hitboxes(physique, *collider, TerminalProgress("Proving").get())));

        Json::Members figures = score_members(proof.score);
        figures.insert(figures.begin(), {"parts", collider->parts().size()});
        figures.insert(figures.end(), {{"seconds", clock.seconds()},
                                       {"worst", frame_json(physique.rig(), proof.worst)},
                                       {"attachments_left_out", Json::array(left_out(physique.rig()))},
                                       {"clips", clips_json(physique.rig(), proof)}});
        print_json(figures);
        if (proof.worst.score.agreement >= least_) return {};
        return fail("{}: the worst frame's agreement of {:.4f} is below {}", model_.string(),
                    proof.worst.score.agreement, least_);
    }

    template <class T>
    [[nodiscard]] Result<T> about_model(Result<T> result) const {
        if (!result) return fail_in(model_.string(), result.error());
        return result;
    }

    [[nodiscard]] SkinSelection chosen(const Rig& rig) const {
        const auto is_node = [&](const std::string& name) { return rig.find_bone(name).has_value(); };
        const auto is_clip = [&](const std::string& name) { return rig.find_clip(name).has_value(); };
        return {takes_all_attachments_ ? attachments_of(rig) : names_in(choice_.attachments, is_node),
                names_in(choice_.skipped_bones, is_node), names_in(choice_.skipped_clips, is_clip)};
    }

    [[nodiscard]] std::vector<std::string> left_out(const Rig& rig) const {
        std::vector<std::string> names = attachments_of(rig);
        const std::vector<std::string> taken = chosen(rig).attachments;
        std::erase_if(names, [&](const std::string& name) { return std::ranges::count(taken, name) > 0; });
        return names;
    }

    Path model_, output_, proved_;
    ImportOptions import_;
    HitboxOptions settings_;
    /// As it was typed, with commas.
    SkinSelection choice_;
    double least_ = 0;
    int threads_ = 0;
    bool takes_all_attachments_ = false, is_lopsided_ = false;
};

}  // namespace

CommandPtr hitboxes_command() {
    return std::make_unique<HitboxesCommand>();
}

}  // namespace hitlab::cli
