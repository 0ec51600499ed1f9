#include "app/shell/panels.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/trace_file.hpp"

namespace hitlab {
namespace {

constexpr std::size_t kept_frames = 240;

}  // namespace

void ProfilerPanel::add_frame(ProfiledFrame frame, std::span<const GpuPass> passes) {
    if (paused_) return;
    // The GPU reports only durations, so its passes are laid end to end from where the drawing was submitted.
    const auto submitted = std::ranges::find(frame, std::string_view("OpenGL"), &ProfileEvent::name);
    double start = submitted == frame.end() ? 0 : submitted->start;
    for (const GpuPass& pass : passes)
        frame.push_back({pass.name, gpu_thread, 0, std::exchange(start, start + pass.seconds), pass.seconds});
    if (frames_.size() == kept_frames) frames_.erase(frames_.begin());
    frames_.push_back(std::move(frame));
}

void ProfilerPanel::draw_frames() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(1.0F, ImGui::GetContentRegionAvail().x), ImGui::GetFrameHeight());
    ImGui::InvisibleButton("frames", size);
    ui::expose("Frames");
    ui::tooltip("The time of each frame. Click one to pause and see it alone.");
    if (frames_.empty()) return;
    const float step = size.x / static_cast<float>(std::max<std::size_t>(frames_.size(), 60));
    if (ImGui::IsItemActive()) {
        paused_ = true;
        picked_ = std::min(frames_.size() - 1,
                           static_cast<std::size_t>(std::max(0.0F, (ImGui::GetMousePos().x - corner.x) / step)));
        summarized_at_ = -infinity;
    }
    std::vector<double> seconds;
    for (const ProfiledFrame& frame : frames_) seconds.push_back(total_seconds(frame, "Frame"));
    const double top = std::clamp(std::ranges::max(seconds), 1 / 60.0, 0.2);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ui::packed(ui::field_color), ui::px(2));
    for (std::size_t i = 0; i < seconds.size(); ++i) {
        const float x = corner.x + step * static_cast<float>(i);
        const float share = picked_ == i ? 1 : static_cast<float>(std::clamp(seconds[i] / top, 0.04, 1.0));
        list.AddRectFilled({x, corner.y + size.y * (1 - share)}, {x + step, corner.y + size.y},
                           ui::packed(picked_ == i ? palette::selection : palette::accent));
    }
}

void ProfilerPanel::draw_tree() const {
    const std::string title = picked_ ? fmt::format("Scopes of frame {}", *picked_ + 1)
                                      : fmt::format("Scopes of {}", counted(frames_.size(), "frame"));
    if (!ui::begin_table("scopes", {{title.c_str(), 0},
                                    {" Calls", 52},
                                    {" Median", 64},
                                    {" 99th pct.", 64},
                                    {" Maximum", 64},
                                    {" Total", 64}}))
        return;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const ScopeSummary& row = rows_[i];
        if (i == 0 || rows_[i - 1].thread != row.thread) {
            ImGui::TableNextRow();
            ui::cell(thread_name(row.thread), palette::accent);
        }
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ui::px(12 * (row.depth + 1)));
        ui::text(row.name);
        ui::cell_right(with_commas(row.calls), palette::muted);
        for (const double seconds : {row.median, row.percentile_99, row.maximum, row.total})
            ui::cell_right(format_seconds(seconds));
    }
    ImGui::EndTable();
}

void ProfilerPanel::draw(Context& context) {
    if (ui::button(paused_ ? "Resume##profiler" : "Pause##profiler", "Stop adding frames.",
                   paused_ ? ui::Emphasis::chosen : ui::Emphasis::plain, ui::px(66))) {
        paused_ = !paused_;
        picked_.reset();
        summarized_at_ = -infinity;
    }
    ImGui::SameLine();
    if (ui::button("Export trace…", "For Perfetto or chrome://tracing."))
        context.export_text("Export trace", "trace.json", trace_text(frames_));
    ImGui::SameLine();
    draw_frames();
    if (summarized_at_ == -infinity || (!paused_ && context.time > summarized_at_ + 0.5)) {
        summarized_at_ = context.time;
        rows_ = summarize(picked_ ? std::span(frames_).subspan(*picked_, 1) : frames_);
    }
    draw_tree();
}

}  // namespace hitlab
