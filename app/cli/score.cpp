#include "app/cli/score.hpp"

#include "core/base/timing.hpp"
#include "core/convert/collider_import.hpp"
#include "core/fit/score.hpp"

namespace hitlab::cli {
namespace {

class ScoreCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "score"; }
    [[nodiscard]] const char* summary() const override { return "Grade a collider against its model"; }

    void declare(Options& options) override {
        options.path("MODEL", model_, "A model file").required();
        options.path("COLLIDER", collider_,
                     "A collider file, an OBJ of convex groups, or a model with UCX_ meshes (default MODEL's own)");
        declare_max_gap(options, max_gap_);
        options.length("--tolerance", settings_.tolerance,
                       "How far apart two hits may be and agree (default 2% of the diagonal)");
        options.number("--min-agreement", least_, 0, 1, "Exit with 1 below this");
        options.import(import_);
    }

    Result<> run() override {
        // The collider comes first, since its file may say how the model is to be read.
        ColliderPtr collider;
        if (!collider_.empty()) {
            HITLAB_TRY(file, open_collider(collider_, import_));
            warn(file.warnings);
            collider = file.collider;
            import_ = *file.import;
        }
        HITLAB_TRY(asset, load_asset(model_, import_, nullptr, Textures::on_demand));
        warn(asset->model().warnings);
        if (import_.scale == 1) warn_of_millimetres(model_, asset->surface()->bounds());
        if (!collider) {
            const auto shapes = embedded_shapes(asset->model());
            if (!shapes) return fail("{}: {}; name a collider to score", model_.string(), shapes.error().message);
            collider = make_collider(*shapes);
        }
        if (collider->has_bones())
            warn(
                {"this grades the hitboxes at rest, against the whole model; hitboxes --prove grades them over its "
                 "clips"});
        const Stopwatch clock;
        const Score score = Scorer(asset->surface(), settings_).score(collider);
        const ContactReport report = check_contact(asset->surface(), collider, max_gap_);
        print_with_checks({{"parts", collider->parts().size()},
                           {"agreement", score.agreement},
                           {"phantom", score.phantom},
                           {"leak", score.leak},
                           {"seconds", clock.seconds()},
                           {"worst_gap", report.gap}},
                          report);
        if (score.agreement < least_)
            return fail("{}: the agreement of {:.4f} is below {}", model_.string(), score.agreement, least_);
        return {};
    }

private:
    Path model_, collider_;
    ImportOptions import_;
    ScoreOptions settings_;
    double least_ = 0, max_gap_ = 0;
};

}  // namespace

void declare_max_gap(Options& options, double& max_gap) {
    options.length("--max-gap", max_gap,
                   "For contact: ignore detail under this, as in 0.5mm (default 7.5% of the diagonal, at most 0.3 m)");
}

void print_with_checks(Json::Members figures, const ContactReport& report) {
    figures.insert(figures.end(), {{"gap", report.gap},
                                   {"bulge", report.bulge},
                                   {"uncovered", report.uncovered},
                                   {"max_gap", report.max_gap},
                                   {"stands", report.stands},
                                   {"top", report.top},
                                   {"openings", report.openings},
                                   {"crooked", report.crooked},
                                   {"passes", report.passes()}});
    print_json(figures);
}

void warn_of_millimetres(const Path& model, const Aabb& bounds) {
    if (!looks_like_millimetres(bounds)) return;
    warn(
        {fmt::format("{} is {:.0f} units across, and looks as if it were in millimetres; if so, add --unit mm, since "
                     "gaps are in metres",
                     model.string(), bounds.diagonal())});
}

CommandPtr score_command() {
    return std::make_unique<ScoreCommand>();
}

}  // namespace hitlab::cli
