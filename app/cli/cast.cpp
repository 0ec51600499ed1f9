#include <iostream>
#include <sstream>
#include <tuple>

#include "app/cli/shared_options.hpp"
#include "core/base/parallel.hpp"
#include "core/base/timing.hpp"
#include "core/io/csv.hpp"
#include "core/io/documents/ray_file.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/split.hpp"

namespace hitlab::cli {
namespace {

Result<std::vector<Ray>> read_rays(const Path& path) {
    const bool is_piped = path == "-";
    std::ostringstream piped;
    if (is_piped) piped << std::cin.rdbuf();
    HITLAB_TRY(text, is_piped ? decode_text(std::move(piped).str()) : read_text(path));
    const std::string name = is_piped ? "standard input" : path.string();
    std::vector<std::string> warnings;
    auto rays = parse_rays(text, warnings);
    if (!rays) return fail_in(name, rays.error());
    for (const std::string& warning : warnings) warn({fmt::format("{}: {}", name, warning)});
    return rays;
}

/// Times a rebuild of every BVH in the scene. Loading builds them too, but mixed in with reading and fitting.
double build_seconds(const Scene& scene) {
    std::vector<const Collider*> colliders;
    for (const ObjectId id : scene.all()) colliders.push_back(scene[id].collider.shape.get());
    std::ranges::sort(colliders);
    colliders.erase(std::unique(colliders.begin(), colliders.end()), colliders.end());
    std::erase(colliders, nullptr);
    const auto build = [&] {
        for (const Collider* collider : colliders) {
            for (const Shape& part : collider->parts()) {
                if (const Mesh* mesh = as_mesh(part)) std::ignore = TriangleTree({std::shared_ptr<void>(), mesh});
            }
        }
        std::ignore = collider_world(scene);
    };
    return best_seconds(build, 0.1);
}

class CastCommand : public Command {
public:
    void declare(Options& options) override {
        options.path("TARGET", target_, "A scene or a model").required();
        options
            .path("--rays", rays_path_,
                  "CSV of ox,oy,oz,dx,dy,dz[,max], or with the header ax,ay,az,bx,by,bz; - for standard input")
            .required();
        options.flag("--all", all_, "Print the nearest hit on every object, not only the first hit");
        options.flag("--any", any_, "Print any hit, not necessarily the nearest, as for line of sight");
        options.flag("--overlap", overlap_, "Print the objects that the shape overlaps at each ray's origin");
        options.flag("--penetration", penetration_,
                     "Like --overlap, with the penetration depth as distance and its direction as normal");
        options.flag("--closest", closest_, "Print the closest point to each ray's origin, within its max distance");
        shape_.declare(options);
        options.flag("--backfaces", request_.options.backfaces, "Also hit back faces (no back-face culling)");
        options.flag("--from-inside", from_inside_, "Report a solid that a ray starts in, at distance 0");
        options.layers(request_.options.layers);
        options.on_finish([this, &options] { has_layers_ = options.is_given("--layers"); });
        colliders_.declare(options, load_);
        options.flag("--with-part", with_part_,
                     "Add a last column with the name of the part that was hit, or its index");
        clip_.declare(options, load_.import);
        declare_target_options(options, load_);
        options.flag("--time", time_, "Print timings instead of hits");
        options.flag("--batch", batch_, "With --time: time the batch call");
        options.integer("--threads", threads_, 1, 4096, "The number of threads for the batch call (default all)");
        options.ignored({"--batch"}, "without --time", [this] { return !time_; });
        options.ignored({"--with-part"}, "with --time", [this] { return time_; });
        options.ignored({"--radius"}, "with --closest", [this] { return closest_; });
        options.ignored({"--backfaces", "--from-inside"}, "with --overlap, --penetration or --closest",
                        [this] { return overlap_ || penetration_ || closest_; });
    }

    [[nodiscard]] Result<> check() const override {
        if (std::ranges::count(std::array{all_, any_, overlap_ || penetration_, closest_}, true) > 1)
            return fail("choose one of --all, --any, --overlap, --penetration and --closest");
        if (closest_ && !shape_.is_sphere()) return fail("--closest is from a point, and takes no --shape");
        HITLAB_CHECK(shape_.check());
        HITLAB_CHECK(clip_.check());
        return colliders_.check(load_);
    }

    Result<> run() override {
        request_.kind = all_           ? QueryKind::all
                        : any_         ? QueryKind::any
                        : penetration_ ? QueryKind::penetration
                        : overlap_     ? QueryKind::overlap
                        : closest_     ? QueryKind::closest
                                       : QueryKind::first;
        shape_.apply_to(request_);
        request_.options.inside = from_inside_ ? StartInside::report : StartInside::skip;
        HITLAB_TRY(rays, read_rays(rays_path_));
        HITLAB_TRY(scene, colliders_.load(target_, load_));
        HITLAB_CHECK(clip_.apply_to(scene));
        if (!has_layers_) request_.options.layers = default_layers_of(scene);
        const World world = collider_world(scene);
        with_threads(threads_, [&] { time_ ? print_timings(scene, world, rays) : print_hits(scene, world, rays); });
        return {};
    }

private:
    /// Appends the part's name or index to a CSV line, if --with-part is set.
    [[nodiscard]] std::string with_part(std::string line, std::string_view name, std::uint32_t index = 0) const {
        if (with_part_) line.insert(line.size() - 1, "," + (name.empty() ? std::to_string(index) : csv_text(name)));
        return line;
    }

    void print_hits(const Scene& scene, const World& world, std::span<const Ray> rays) const {
        print(with_part(std::string(hit_csv_header), "part"));
        for_each_hit(world, request_, rays, [&](const RayHit& found) {
            const auto& [ray, hit] = found;
            const Object& object = scene[hit.object];
            print(
                with_part(hit_csv_row(ray, object.name, hit), object.collider.shape->parts()[hit.part].name, hit.part));
        });
    }

    void print_timings(const Scene& scene, const World& world, std::span<const Ray> rays) const {
        constexpr double budget = 0.5;
        std::vector<std::optional<Hit>> firsts(rays.size());
        std::vector<std::uint8_t> blocked(rays.size());
        const auto batch = [&] {
            if (request_.kind == QueryKind::any && !request_.shape && request_.radius == 0)
                return any_hit_batch(world, rays, blocked, request_.options);
            if (request_.kind == QueryKind::first && !request_.shape)
                return cast_batch(world, rays, request_.radius, firsts, request_.options);
            std::ignore = count_hits(world, request_, rays);
        };
        const bool batched = (batch_ || threads_ > 1) && !rays.empty();
        const double seconds = batched ? best_seconds(batch, budget) / static_cast<double>(rays.size())
                                       : seconds_per_query(world, request_, rays, budget);
        print_json({{"queries", rays.size()},
                    {"hits", count_hits(world, request_, rays)},
                    {"ns_per_query", seconds * 1e9},
                    {"build_ms", build_seconds(scene) * 1e3}});
    }

    Path target_, rays_path_;
    ColliderOptions colliders_;
    LoadOptions load_;
    ShapeOptions shape_;
    ClipOptions clip_;
    QueryRequest request_;
    bool all_ = false, any_ = false, overlap_ = false, penetration_ = false, closest_ = false, from_inside_ = false,
         time_ = false, batch_ = false, with_part_ = false, has_layers_ = false;
    int threads_ = 0;
};

}  // namespace

CommandPtr cast_command() {
    return std::make_unique<CastCommand>();
}

}  // namespace hitlab::cli
