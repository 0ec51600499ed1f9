#include "app/shell/panels.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr std::size_t graph_frames = 90;
constexpr glm::ivec2 view_ray_grid(32, 24);
constexpr std::size_t object_ray_count = 512;

void append(std::deque<float>& history, double seconds) {
    history.push_back(static_cast<float>(seconds));
    if (history.size() > graph_frames) history.pop_front();
}

/// Returns the median of the last few frames, so that a frame which compiled a shader does not distort it.
double typical(const std::deque<float>& history) {
    if (history.empty()) return 0;
    std::vector<float> last(history.end() - std::min<std::ptrdiff_t>(std::ssize(history), 7), history.end());
    std::ranges::sort(last);
    return last[(last.size() - 1) / 2];
}

/// Returns "60 → 99 ns". The first unit is given only if it differs.
std::string before_and_after(double before, double after) {
    std::string first = format_seconds(before);
    const std::string second = format_seconds(after), unit = second.substr(second.rfind(' '));
    if (first.ends_with(unit)) first.resize(first.size() - unit.size());
    return fmt::format("{} → {}", first, second);
}

double ray_seconds(const World& world, std::span<const Ray> rays) {
    return seconds_per_query(world, {.options = {all_layers}}, rays, 0.002);
}

}  // namespace

double own_cpu_seconds(const std::vector<ProfileEvent>& events) {
    return total_seconds(events, "Frame") - total_seconds(events, "OpenGL") - total_seconds(events, "Present");
}

void TimingsPanel::add_frame(const std::vector<ProfileEvent>& events, const std::vector<GpuPass>& passes) {
    double gpu_seconds = 0;
    for (const GpuPass& pass : passes) gpu_seconds += pass.seconds;
    append(frame_seconds_, total_seconds(events, "Frame"));
    append(cpu_seconds_, own_cpu_seconds(events));
    if (!passes.empty()) append(gpu_seconds_, gpu_seconds);
}

void TimingsPanel::measure(Context& context) {
    const ObjectId active = context.document.active();
    const Subject subject{context.view, context.document.generation(), context.document.revision(), active};
    // Measuring takes a few milliseconds, so it waits until the view and the scene stop changing.
    const bool is_still = std::exchange(seen_, subject) == subject && !ImGui::IsAnyMouseDown();
    if (subject == measured_) return;
    if (!is_still) return context.redraw_in(0.05);
    measured_ = subject;

    const ProfileScope scope("Time ray batches");
    const SwapRecord* swap = context.edits.current_swap();
    const std::vector<Ray> view_rays = context.view.rays(view_ray_grid);
    view_cost_ = {ray_seconds(context.stage().colliders(), view_rays)};
    if (swap && swap->world_before) view_cost_.before = ray_seconds(*swap->world_before, view_rays);

    std::vector<std::optional<Hit>> hits(view_rays.size());
    batch_cost_ = {best_seconds([&] { cast_batch(context.stage().colliders(), view_rays, 0, hits, {all_layers}); }) /
                   static_cast<double>(hits.size())};

    object_cost_ = {};
    if (active == no_object || !context.scene()[active].model) return;
    const Object& object = context.scene()[active];
    const std::vector<Ray> rays = rays_at(object.model->bounds(), object_ray_count);
    object_cost_.now = ray_seconds(World(object.collider.shape), rays);
    if (swap && swap->object == active && swap->before != object.collider)
        object_cost_.before = ray_seconds(World(swap->before.shape), rays);
}

void TimingsPanel::count_objects(const Document& document) {
    const std::pair now(document.generation(), document.object_changes());
    const Scene& scene = document.scene();
    if (std::exchange(counted_for_, now) == now) return;
    objects_ = scene.size();
    for (const ObjectId top : scene.children(no_object)) {
        if (scene[top].node && scene[top].node->is_root()) --objects_;
    }
}

void TimingsPanel::draw_graph() const {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ui::px(22));
    ImGui::Dummy(size);
    ui::tooltip("The latest frames. The line is 60 frames a second. Nothing is drawn while nothing changes.");
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ui::packed(rgb(0xffffff, 14)), ui::px(2));
    const float top = std::clamp(frame_seconds_.empty() ? 0 : std::ranges::max(frame_seconds_), 1 / 30.0F, 0.2F);
    const float step = size.x / graph_frames;
    float x = corner.x + size.x - step * static_cast<float>(frame_seconds_.size());
    const auto height_of = [&](float seconds) { return corner.y + size.y * (1 - std::min(seconds / top, 1.0F)); };
    for (const float seconds : frame_seconds_) {
        draw.AddRectFilled({x, height_of(seconds)}, {x + step, corner.y + size.y},
                           ui::packed(faded(palette::accent, 0.8)));
        x += step;
    }
    draw.AddLine({corner.x, height_of(1 / 60.0F)}, {corner.x + size.x, height_of(1 / 60.0F)},
                 ui::packed(faded(white, 0.35)));
}

void TimingsPanel::draw(Context& context, const RenderStats& stats, const Playback& playback, const HitLog& hit_log) {
    measure(context);
    ui::figure("Drawing a frame", format_seconds(typical(frame_seconds_)), context.renderer.device_name());
    draw_graph();
    ui::figure("CPU / GPU", fmt::format("{:.1f} / {:.1f} ms", typical(cpu_seconds_) * 1e3, typical(gpu_seconds_) * 1e3),
               "hitlab's own work in a frame, and the graphics card's.");
    count_objects(context.document);
    ui::figure(counted(objects_, "object"), counted(stats.draw_calls, "draw call"));
    ui::figure("Triangles", with_commas(stats.triangles), "As drawn, with shadows and levels of detail.");

    if (playback.simulation()) {
        ImGui::Separator();
        ui::figure("Physics step", format_seconds(playback.step_seconds()),
                   "Bullet's time for one step of 1/120 s: the median of the latest.");
        ui::figure(fmt::format("{:.2f} s, {} awake", playback.simulation()->time(),
                               with_commas(playback.simulation()->awake())),
                   counted(playback.contacts().size(), "contact"));
    }
    if (const std::optional<TimedQuery>& query = hit_log.last_query) {
        ImGui::Separator();
        ui::figure("Your last cast", format_seconds(query->seconds),
                   "One query is too short for the clock, so it is repeated, and its data is then in the cache.");
        ui::figure(counted(query->stats.node_visits, "node"), counted(query->stats.shape_tests, "shape test"),
                   "Tree nodes visited, of eight boxes each, and primitives or triangles tested.");
    }
    ImGui::Separator();
    ui::text("Time for one raycast", palette::muted);
    const auto show = [](const char* label, const RayCost& cost, std::string_view tip) {
        if (!cost.now) return;
        ui::figure(label, cost.before ? before_and_after(*cost.before, *cost.now) : format_seconds(*cost.now), tip);
    };
    show("into this view", view_cost_, "The mean of 768 rays spread over the view. After a swap: before → after.");
    show("on all cores", batch_cost_, "The same rays in one call, shared among all cores.");
    show("at the selection", object_cost_,
         "The mean of 512 rays from all sides at the selected object alone. After a swap: before → after.");
}

}  // namespace hitlab
