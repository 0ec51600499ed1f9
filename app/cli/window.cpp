#include "app/cli/shared_options.hpp"
#include "app/shell/application.hpp"
#include "app/system/desktop.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::cli {
namespace {

class WindowCommand : public Command {
public:
    void declare(Options& options) override {
        options.paths("TARGET", start_.targets, "Scenes or models to open, or a folder to review (default a sample)");
        options.path("--hit-log", start_.hit_log, "Append each click's hits to this CSV file");
        options.optional(size_, [&](glm::ivec2& size) -> auto& { return options.size(size); }).help +=
            " (default 1280x720, times the scale)";
        options.number("--scale", window_.scale, 0.5, 4,
                       "The scale of the interface; 2 is 200% (default the display's)");
        options.integer("--frames", frames_, 1, 1'000'000,
                        "Draw this many frames while orbiting, print their cost, and exit");
        declare_target_options(options, start_.load);
        options.ignored({"--hit-log"}, "with --frames", [this] { return frames_ > 0; });
    }

    Result<> run() override {
        // With a hit log, models are not split, so that objects have the same names as in `cast`.
        start_.load.splits_trees = start_.hit_log.empty();
        window_.size = size_.value_or(window_.size);
        if (frames_ > 0) return run_frames();
        window_.size_follows_scale = !size_;
        // Fail on a missing file before the window opens, so that a script does not hang.
        for (const Path& target : start_.targets) {
            if (std::error_code error; !exists(target, error))
                return fail("{}: cannot open it: No such file or directory", target.string());
        }
        if (!start_.hit_log.empty()) HITLAB_CHECK(check_hit_log());
        auto window = Window::open(window_);
        if (!window) return fail("{}\nThese commands need no display: {}", window.error().message, other_commands());
        desktop::leave_console();
        return run_workbench(**window, start_);
    }

private:
    static std::string other_commands() {
        std::vector<std::string> names;
        for (const CommandInfo& command : all_commands()) names.emplace_back(command.name);
        return join({names.begin() + 1, names.end()}, ", ");
    }

    /// Checks that the hit log is not an input. A scene's models are not known yet, so the window checks again after
    /// loading.
    [[nodiscard]] Result<> check_hit_log() const {
        const Path& log = start_.hit_log;
        HITLAB_CHECK(OutputGuard(start_.targets).check(log));
        if (is_model_file(log)) return fail("{}: the hit log is a CSV file, and would corrupt a model", log.string());
        return {};
    }

    Result<> run_frames() {
        HITLAB_TRY(loaded,
                   load_targets(start_.targets.empty() ? std::vector{first_sample()} : start_.targets, start_.load));
        warn(loaded.warnings);
        HITLAB_TRY(cost, measure_frames(std::move(loaded.scene), window_, frames_));
        print_json({{"fps", cost.fps},
                    {"draw_calls", cost.draw_calls},
                    {"triangles", cost.triangles},
                    {"cpu_ms", cost.cpu_seconds * 1e3},
                    {"renderer", cost.renderer}});
        return {};
    }

    StartOptions start_;
    WindowOptions window_;
    std::optional<glm::ivec2> size_;
    int frames_ = 0;
};

}  // namespace

CommandPtr window_command() {
    return std::make_unique<WindowCommand>();
}

}  // namespace hitlab::cli
