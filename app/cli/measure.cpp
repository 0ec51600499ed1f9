#include "app/cli/shared_options.hpp"
#include "core/base/limits.hpp"
#include "core/base/timing.hpp"
#include "core/measure/geodesic.hpp"
#include "core/measure/girth.hpp"
#include "core/measure/reading.hpp"
#include "core/scene/figure.hpp"

namespace hitlab::cli {
namespace {

class SurfaceCommand : public Command {
protected:
    void declare_model(Options& options) {
        options.path("MODEL", model_, "A model, or a scene whose models count as one surface").required();
        options.number("--weld", weld_, 0, limits::coordinate,
                       "Weld vertices within this distance, such as those of a garment's panels");
        declare_target_options(options, load_);
    }

    [[nodiscard]] Result<> check() const override { return clip_.check(); }

    Result<Surface> load_surface() {
        load_.collider = ColliderKind::none;
        HITLAB_TRY(scene, clip_.load_posed(model_, load_));
        Mesh mesh;
        for (const ObjectId id : scene.all()) {
            if (scene[id].model && scene.is_shown(id))
                mesh.append(*as_mesh(posed_surface(scene[id])->parts()[0]), scene.world_transform(id));
        }
        return Surface::of(mesh, weld_);
    }

    Path model_;
    LoadOptions load_;
    ClipOptions clip_;
    double weld_ = 0;
};

class MeasureCommand : public SurfaceCommand {
public:
    void declare(Options& options) override {
        static constexpr std::array<std::string_view, 2> methods{"exact", "sweep"};
        declare_model(options);
        options.vector("--from", from_, "The start, which snaps to the nearest point of the surface").required();
        options.vector("--to", to_, "The end, which snaps to the nearest point of the surface").required();
        options.choice("--method", sweeps_, methods, "The exact path (default), or the plane sweep that games use");
        options.integer("--samples", sweep_.samples, 3, 2000, "The plane sweep's number of samples along the chord");
        options.number("--step", sweep_.degrees, 0.1, 360, "The plane sweep's step, in degrees");
        options.ignored({"--samples", "--step"}, "without --method sweep", [this] { return !sweeps_; });
        clip_.declare(options, load_.import);
    }

    Result<> run() override {
        HITLAB_TRY(surface, load_surface());
        const Stopwatch clock;
        const SurfacePoint from = surface.snap(from_);
        const SurfacePoint to = surface.snap(to_);
        const Result<SurfacePath> path =
            sweeps_ ? plane_sweep(surface, from.position, to.position, sweep_).map([](const PlaneSweep& sweep) {
                return SurfacePath{sweep.shortest().length, sweep.shortest().points};
            })
                    : shortest_path(surface, from, to);
        const double milliseconds = clock.milliseconds();
        if (!path) {
            const bool are_apart = !sweeps_ && surface.piece_of(from) != surface.piece_of(to);
            return fail("{}: {}. The straight distance is {}{}", model_.string(), path.error().message,
                        distance(from.position, to.position),
                        are_apart ? "; --weld LENGTH joins pieces that nearly touch" : "");
        }
        if (path->follows_border) warn({"the path runs along a border; a hole in the model makes it longer"});
        print_json({{"length", path->length},
                    {"straight", distance(from.position, to.position)},
                    {"path", Json::array(path->points)},
                    {"ms", milliseconds},
                    {"follows_border", path->follows_border}});
        return {};
    }

private:
    Vec3 from_{0}, to_{0};
    bool sweeps_ = false;
    SweepOptions sweep_;
};

class GirthCommand : public SurfaceCommand {
public:
    void declare(Options& options) override {
        declare_model(options);
        options.vector("--at", at_, "A point of the plane; the loop nearest to it is measured").required();
        options.vector("--normal", normal_, "The plane's normal");
        clip_.declare(options, load_.import, "--clip-at");
    }

    Result<> run() override {
        HITLAB_TRY(surface, load_surface());
        const Result<Girth> loop = girth(surface, at_, normal_);
        if (!loop) return fail_in(model_.string(), loop.error());
        std::vector<Json> gaps;
        for (const auto& [from, to] : loop->gaps)
            gaps.push_back(Json::object({{"from", from}, {"to", to}, {"length", distance(from, to)}}));
        print_json({{"length", loop->length},
                    {"tape", loop->tape},
                    {"gaps", Json::array(gaps)},
                    {"path", Json::array(loop->path)}});
        return {};
    }

private:
    Vec3 at_{0}, normal_{0, 1, 0};
};

}  // namespace

CommandPtr measure_command() {
    return std::make_unique<MeasureCommand>();
}
CommandPtr girth_command() {
    return std::make_unique<GirthCommand>();
}

}  // namespace hitlab::cli
