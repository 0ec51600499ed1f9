#include "app/tools/hitboxes/views.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {

std::vector<Object> CrowdView::members(const Context& context, const FitSubject& subject,
                                       const Physique& physique) const {
    const int clip = subject.pose.value_or(ClipTime{}).clip;
    return crowd_of(context.scene()[subject.id], subject.to_world,
                    {count_, mixes_clips_ || clip < 0 ? physique.clips() : std::vector{clip}});
}

void CrowdView::panel(Context& context, Animator& animator, const FitSubject& subject,
                      const std::shared_ptr<const Physique>& physique) {
    if (!physique || physique->clips().empty() || !ui::section("Crowd")) return;
    ui::slider("Count", count_, 1, CrowdOptions::max_count, {}, true);
    ui::toggle("Mix all ticked clips", mixes_clips_,
               "Otherwise all play this character's clip, each from a different time.");
    if (ui::button("Spawn##crowd", "Copies that play out of step, in place of all that was spawned before.",
                   ui::Emphasis::plain, -0.5F)) {
        std::vector<Object> crowd = members(context, subject, *physique);
        context.edits.clear_spawned();
        context.edits.spawn(std::move(crowd));
        animator.set_playing(true);
        return;
    }
    ImGui::SameLine();
    const bool has_hitboxes = subject.collider && subject.collider->has_bones();
    if (ui::button("Compare costs",
                   "Time shots at such a crowd: at these hitboxes, at one capsule each, and at the skinned mesh.",
                   ui::enabled_if(has_hitboxes), -0.5F)) {
        context.jobs.start(
            "Timing the crowd",
            [this, physique, crowd = members(context, subject, *physique)](Progress& progress) -> Result<Jobs::Finish> {
                HITLAB_TRY(costs, crowd_costs(*physique, crowd, &progress));
                return [this, costs, measured = std::pair(crowd[0].collider.shape, static_cast<int>(crowd.size()))] {
                    costs_ = costs;
                    measured_ = measured;
                };
            });
    }
    if (measured_ == std::pair(subject.collider, count_)) costs_table();
}

void CrowdView::costs_table() const {
    const float height = 4 * (ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y) + ui::px(2);
    if (!costs_ || !ui::begin_table("costs", {{"", 0}, {" A shot", 46}, {" Posing", 50}, {" Agree", 36}}, height))
        return;
    for (const CrowdCost& cost : *costs_) {
        ImGui::TableNextRow();
        ui::cell(cost.name);
        ui::cell_right(format_seconds(cost.shot_seconds));
        ui::cell_right(cost.frame_seconds > 0 ? format_seconds(cost.frame_seconds) : "none");
        ui::tooltip("All members, in each frame, on one core.");
        ui::cell_right(fmt::format("{:.0f}%", 100 * cost.agreement));
    }
    ImGui::EndTable();
}

}  // namespace hitlab
