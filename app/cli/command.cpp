#include "app/cli/command.hpp"

#include <fmt/core.h>
#include <cstdio>

#include "app/system/desktop.hpp"

#include "core/io/models/model_file.hpp"

namespace hitlab::cli {

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "hitlab: warning: {}\n", warning);
}

Result<Scene> load_scene(const Path& target, const LoadOptions& options) {
    HITLAB_TRY(loaded, load_target(target, options));
    warn(loaded.warnings);
    return std::move(loaded.scene);
}

std::vector<ops::Doubt> warn_of_doubts(const Path& target, const Scene& scene, bool is_unit_known) {
    std::vector<ops::Doubt> doubts =
        is_model_file(target) && !is_godot_scene(target) ? ops::doubts_about(scene) : std::vector<ops::Doubt>();
    std::erase_if(doubts,
                  [&](const ops::Doubt& doubt) { return is_unit_known && doubt.kind == ops::Doubt::Kind::unit; });
    for (const ops::Doubt& doubt : doubts) warn({fmt::format("{}: {}", target.string(), doubt.with_options())});
    return doubts;
}

CommandPtr window_command();
CommandPtr info_command();
CommandPtr cast_command();
CommandPtr throw_command();
CommandPtr aim_command();
CommandPtr walk_command();
CommandPtr check_command();
CommandPtr sight_command();
CommandPtr measure_command();
CommandPtr girth_command();
CommandPtr fit_command();
CommandPtr score_command();
CommandPtr compare_command();
CommandPtr hitboxes_command();
CommandPtr export_command();
CommandPtr addon_command();
CommandPtr robot_command();
CommandPtr screenshot_command();
CommandPtr draw_calls_command();
CommandPtr experiment_command();

std::span<const CommandInfo> all_commands() {
    static constexpr std::array<CommandInfo, 20> commands{{
        {"", window_command, "hitlab, a workbench for hit detection. Without a command, it opens the window."},
        {"info", info_command, "Print a model's size, area, volume, faults, nodes, bones and clips"},
        {"cast", cast_command, "Cast rays, spheres, capsules or boxes from a CSV file, and print the hits"},
        {"throw", throw_command, "Throw a sphere, and print its path and its contacts"},
        {"aim", aim_command, "Find the arcs through a point, or the throws that end at a place"},
        {"walk", walk_command, "Find a character controller's path to a point, or what blocks it"},
        {"check", check_command, "Find a level's cracks, narrow openings, falls, ghosts, invisible walls and snags"},
        {"sight", sight_command, "Find where a player sees and can shoot another, and cover that is not what it seems"},
        {"measure", measure_command, "Find the shortest path (geodesic) between two points on a model's surface"},
        {"girth", girth_command, "Measure the loop in which a plane cuts a model"},
        {"fit", fit_command, "Fit a collider to a model, or to each model in a folder"},
        {"score", score_command, "Grade a collider against its model"},
        {"compare", compare_command, "Fit every kind of collider, and compare their accuracy and cost"},
        {"hitboxes", hitboxes_command, "Fit hitboxes to a character's bones, and score them over its clips"},
        {"export", export_command, "Write a collider or a scene for Unity, Godot, Unreal, glTF, MuJoCo, ROS or OBJ"},
        {"addon", addon_command, "Install the add-on that gives a Godot project's models their colliders on import"},
        {"robot", robot_command,
         "Give a robot's links new collision geometry, and find the link pairs to ignore in self-collision"},
        {"screenshot", screenshot_command, "Save a picture of a scene or a model, without a display"},
        {"draw-calls", draw_calls_command, "List one frame's draw calls, and why each was not batched"},
        {"experiment", experiment_command, "Test a rule of thumb about collider cost; without a name, list them"},
    }};
    return commands;
}

TerminalProgress::TerminalProgress(const char* label) {
    if (!desktop::is_terminal(stderr)) return;
    painter_ = std::jthread([this, label](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
            const std::scoped_lock lock(mutex_);
            fmt::print(stderr, "\r{} [{:<30}] {:3.0f}%", label,
                       std::string(static_cast<std::size_t>(30 * progress_.fraction()), '#'),
                       100 * progress_.fraction());
        }
        fmt::print(stderr, "\r{:60}\r", "");
        // Move the cursor up over the extra lines, and erase them.
        if (lines_ > 0) fmt::print(stderr, "\x1b[{}A\x1b[J", lines_);
    });
}

void TerminalProgress::show(std::string_view line) {
    if (!painter_.joinable()) return;
    const std::scoped_lock lock(mutex_);
    fmt::print(stderr, "\r{:60}\n", line);
    ++lines_;
}

}  // namespace hitlab::cli
