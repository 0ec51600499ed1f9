#pragma once

#include "app/experiments/experiments.hpp"
#include "app/shell/menus.hpp"
#include "app/shell/window.hpp"

namespace hitlab {

/// Runs the experiments in the background, and shows what each last found.
class ExperimentsPanel {
public:
    explicit ExperimentsPanel(Playback& playback) : playback_(playback) {}

    void draw(Context& context, Window& window, Menus& menus);

private:
    enum class Page : std::uint8_t { chart, findings, table };

    void draw_buttons(Context& context, Window& window, Menus& menus);
    void draw_report(const Report& report) const;
    void run(Context& context, Window& window);

    Playback& playback_;
    std::size_t chosen_ = 0;
    Page page_ = Page::chart;
    std::array<std::optional<Report>, all_experiments.size()> reports_;
};

}  // namespace hitlab
