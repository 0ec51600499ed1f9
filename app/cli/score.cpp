#include "core/fit/score.hpp"
#include "app/cli/command.hpp"
#include "core/base/limits.hpp"
#include "core/base/timing.hpp"
#include "core/convert/collider_import.hpp"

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
        options.number("--tolerance", settings_.tolerance, above_zero, limits::coordinate,
                       "How far apart two hits may be and agree (default 2% of the diagonal)");
        options.number("--min-agreement", least_, 0, 1, "Exit with 1 below this");
        options.import(import_);
    }

    Result<> run() override {
        HITLAB_TRY(asset, load_asset(model_, import_));
        warn(asset->model().warnings);
        const Result<ColliderPtr> collider =
            collider_.empty() ? embedded_shapes(asset->model()).map(make_collider) : load_collider(collider_, import_);
        if (!collider)
            return collider_.empty()
                       ? fail("{}: {}; name a collider to score", model_.string(), collider.error().message)
                       : tl::unexpected(collider.error());
        const Stopwatch clock;
        std::vector<Flaw> flaws;
        const Score score = Scorer(asset->surface(), settings_).score(*collider, &flaws);
        print_json({{"parts", (*collider)->parts().size()},
                    {"agreement", score.agreement},
                    {"phantom", score.phantom},
                    {"leak", score.leak},
                    {"seconds", clock.seconds()},
                    {"worst_gap", flaws.empty() ? 0 : std::ranges::max(flaws, {}, &Flaw::gap).gap}});
        if (score.agreement < least_)
            return fail("{}: the agreement of {:.4f} is below {}", model_.string(), score.agreement, least_);
        return {};
    }

private:
    Path model_, collider_;
    ImportOptions import_;
    ScoreOptions settings_;
    double least_ = 0;
};

}  // namespace

CommandPtr score_command() {
    return std::make_unique<ScoreCommand>();
}

}  // namespace hitlab::cli
