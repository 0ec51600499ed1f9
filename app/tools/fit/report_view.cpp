#include "app/tools/fit/report_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab {
namespace {

/// This is half as many lines as the command uses, for a standard error of 0.2% in half the time.
constexpr std::size_t graded_lines = 50'000;
constexpr double camera_move_seconds = 0.45;
/// A dropped copy waits this long before it falls, so that the user can spot it.
constexpr double drop_pause_seconds = 0.3;

/// Returns the direction nearest to `wanted` from which `place` is not occluded, or `wanted` if there is none.
Vec3 clear_direction(const World& surfaces, const Vec3& place, const Vec3& wanted, double reach) {
    std::vector<Vec3> directions = even_directions(200);
    // The camera's right vector is undefined straight above and below.
    std::erase_if(directions, [](const Vec3& direction) { return std::abs(direction.y) > 0.9; });
    directions.push_back(wanted);
    std::ranges::stable_sort(directions, std::greater(), [&](const Vec3& direction) { return dot(direction, wanted); });
    // Use a sphere cast, so that a view that grazes an edge does not count. It starts clear of the surface at `place`.
    const double radius = 0.02 * reach;
    for (const Vec3& direction : directions) {
        if (!any_hit(surfaces, {place + direction * (3 * radius), direction, reach}, radius,
                     {all_layers, true, StartInside::report}))
            return direction;
    }
    return wanted;
}

/// Pushes a tighter item spacing for the card's rows. The caller pops it.
void begin_card_lines() {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(6), ui::px(4)});
}

/// Draws a check mark at the start of a line, or leaves space for one.
void put_mark(std::optional<CheckVerdict> mark) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetTextLineHeight();
    if (mark) draw_check_mark(*mark, {corner.x, corner.y}, side);
    ImGui::Dummy({side, side});
    ImGui::SameLine(0, ui::px(5));
}

/// Returns whether the row was clicked.
bool draw_card_row(const CardRow& row, bool is_explained) {
    const bool fails = row.verdict == CheckVerdict::failed;
    const ImVec2 start = ImGui::GetCursorPos();
    ImGui::PushID(row.name.data(), row.name.data() + row.name.size());
    const bool clicked = row.place && ImGui::Selectable("##check");
    ImGui::PopID();
    if (row.place) ui::expose(fmt::format("check {}", row.name));
    ImGui::SetCursorPos(start);
    ImGui::BeginGroup();
    put_mark(row.verdict);
    ui::text(row.name, fails ? palette::text : palette::muted);
    ImGui::SameLine();
    const Color plain = row.verdict == CheckVerdict::passed ? palette::text : palette::muted;
    ui::text_right(ui::shortened(row.value, ImGui::GetContentRegionAvail().x), fails ? ops::failure_color : plain);
    ImGui::EndGroup();
    if (!is_explained) ui::tooltip(row.sentence + (row.place ? " Click to see where." : ""));
    if (is_explained) {
        put_mark(std::nullopt);
        ui::note(row.sentence);
    }
    return clicked;
}

}  // namespace

void ReportView::update(Context& context, const FitSubject& subject, const Fitter& fitter) {
    const Question question{subject.model,          subject.collider,         subject.scale(),
                            fitter.options.max_gap, fitter.options.tolerance, context.scene().notes.walk.player,
                            fitter.leave_out};
    grades_.ask(context.jobs, "Checking", question, subject.model && !subject.has_own_mesh(), [&] {
        // Scoring is too quick to be worth cancelling.
        return [request = request_for(question)](Progress& /*progress*/) { return ops::run(request); };
    });
    if (std::exchange(focus_object_, subject.id) != subject.id && !wants_camera_move_) focus_.clear();
    if (subject.has_own_mesh()) wants_camera_move_ = false;
    if (wants_camera_move_ && grades_.current()) {
        wants_camera_move_ = false;
        if (const CardRow* row = focused_row(subject)) begin_camera_move(context, subject, *row);
    }
    move_camera(context);
    if (drop_ && drop_->subject != subject) drop_.reset();
    if (drop_ && context.time < drop_->started + drop_->test.seconds()) context.keep_moving();
}

ops::ScoreRequest ReportView::request_for(const Question& question) const {
    const std::optional<Question>& last = grades_.answered();
    const bool can_reuse_grader = last && last->model == question.model && last->scale == question.scale &&
                                  last->max_gap == question.max_gap && last->player == question.player &&
                                  last->leave_out == question.leave_out;
    return {.model = {.asset = question.model},
            .collider = question.collider ? question.collider : make_collider({}),
            .options = {question.tolerance, graded_lines},
            .max_gap = question.max_gap,
            .player = question.player,
            .leave_out = question.leave_out,
            .scale = question.scale,
            .grader = can_reuse_grader ? grades_.latest()->grader : nullptr};
}

const ops::ScoreReport* ReportView::grades(const FitSubject& subject) const {
    const bool is_of_subject = subject.model && grades_.answered() && grades_.answered()->model == subject.model;
    return is_of_subject && !subject.has_own_mesh() ? grades_.latest().get() : nullptr;
}

const CardRow* ReportView::focused_row(const FitSubject& subject) const {
    const ops::ScoreReport* report = grades(subject);
    if (!report) return nullptr;
    const auto found = std::ranges::find(report->card.rows, focus_, &CardRow::name);
    return found != report->card.rows.end() && found->place ? &*found : nullptr;
}

void ReportView::begin_camera_move(const Context& context, const FitSubject& subject, const CardRow& row) {
    // This distance is near enough to see the fault, and far enough to see where on the model it is.
    const double reach = 1.35 * subject.scaled_bounds().diagonal();
    const Camera& from = context.camera();
    Camera to = from;
    to.target = subject.to_world(row.place.value_or(Vec3(0)));
    // Look from slightly above, between the camera's direction and the side of the model that the fault is on.
    const auto level = [](const Vec3& v) { return normalize_or({v.x, 0, v.z}, Vec3(0)); };
    const Vec3 outward = to.target - subject.to_world(subject.model->bounds().center());
    const Vec3 wanted = normalize(level(level(outward) + 0.9 * level(from.axes()[2])) + Vec3(0.01, 0.4, 0));
    to.position = to.target + clear_direction(context.stage().surfaces(), to.target, wanted, reach) * reach;
    if (reach > 0) move_ = {from, to, from, context.time};
    drop_.reset();
}

void ReportView::move_camera(Context& context) {
    if (move_ && context.camera() != move_->last) move_.reset();
    if (!move_) return;
    const double share = glm::smoothstep(0.0, camera_move_seconds, context.time - move_->started);
    // The camera orbits its target, so that it does not pass through the model.
    const Mat3 axes = mat3_cast(slerp(quat_cast(move_->from.axes()), quat_cast(move_->to.axes()), share));
    Camera& camera = context.camera();
    camera.target = mix(move_->from.target, move_->to.target, share);
    camera.position =
        camera.target + axes[2] * std::lerp(move_->from.focus_distance(), move_->to.focus_distance(), share);
    move_->last = camera;
    context.keep_moving();
    if (share >= 1) move_.reset();
}

bool ReportView::clear() {
    const bool had_any = drop_ || !focus_.empty();
    drop_.reset();
    focus_.clear();
    return had_any;
}

void ReportView::panel(Context& context, const FitSubject& subject, bool brief) {
    ImGui::Separator();
    if (subject.has_own_mesh()) {
        ui::strong("Its own " + describe_parts(subject.collider));
        return ui::note(
            "That is exact, but hollow, and engines move no body that has it. Fit gives it a few solid parts.");
    }
    const ops::ScoreReport* report = grades(subject);
    if (!report) return ui::strong("Checking…", palette::muted);
    draw_card_verdict(report->card);
    if (const std::optional<CardRow> row = draw_card_rows(report->card, brief, focus_)) {
        look_at(row->name);
        context.redraw_in(0);
    }
    if (!brief) draw_card_figures(report->collider, report->score);
}

void ReportView::drop_button(Context& context, const FitSubject& subject, float width) {
    if (drop_) {
        if (ui::button("Put back", "Esc", ui::Emphasis::chosen, width)) drop_.reset();
        return;
    }
    const bool can_drop = subject.collider && !subject.collider->parts().empty();
    if (!ui::button("Drop test", "Let it fall onto level ground, and see whether it stands. The scene does not change.",
                    ui::enabled_if(can_drop), width))
        return;
    context.jobs.start("Dropping", [this, &context, subject](Progress& /*progress*/) -> Result<Jobs::Finish> {
        const DropTest test = DropTest::run(*subject.model->surface(), {subject.collider, subject.to_world});
        return [this, &context, subject, test] {
            focus_.clear();
            drop_ = {test, subject, context.time + drop_pause_seconds};
            // All of the fall should be in view.
            Aabb seen = subject.model->bounds().transformed(test.poses.front());
            seen.grow(subject.model->bounds().transformed(test.poses.back()));
            Camera to = context.camera();
            to.frame(seen.inflated(0.08 * seen.diagonal()), context.viewpoint.aspect);
            // In a level, a wall may stand in the way. The model itself does not count.
            World others = context.stage().surfaces();
            others.remove(subject.id);
            to.position =
                to.target + clear_direction(others, to.target, to.axes()[2], to.focus_distance()) * to.focus_distance();
            move_ = {context.camera(), to, context.camera(), context.time};
        };
    });
}

Affine ReportView::pose(const Context& context, const FitSubject& subject) const {
    return drop_ ? drop_->test.pose_at(context.time - drop_->started) : subject.to_world;
}

std::string ReportView::drop_verdict(const Context& context) const {
    return drop_ && context.time >= drop_->started + drop_->test.seconds() ? drop_->test.verdict() : "Falling…";
}

void ReportView::draw_ground(Sketch& sketch) const {
    static const RenderMeshPtr disc = make_render_mesh(cylinder_mesh({{0, -0.02, 0}, Vec3(0), 1}, 96), "ground");
    Vec3 center = drop_->subject.to_world(drop_->subject.model->bounds().center());
    const double radius = 1.1 * drop_->subject.scaled_bounds().diagonal();
    // Raise the disc slightly above the grid to avoid z-fighting.
    center.y = drop_->test.ground + 0.001 * radius;
    sketch.list().add({.name = "Ground", .mesh = disc}, {Mat3(radius), center}, rgb(0x59637a));
}

void ReportView::draw(Sketch& sketch, const FitSubject& subject) const {
    if (drop_) return draw_ground(sketch);
    const CardRow* row = focused_row(subject);
    if (!row) return;
    const Vec3 place = subject.to_world(row->place.value_or(Vec3(0)));
    const Color color = row->verdict == CheckVerdict::failed ? palette::hit : palette::good;
    const double point = sketch.view().point_size_at(place);
    sketch.circle(place, sketch.view().axes()[2], 20 * point, {palette::ink, 5, Occlusion::on_top});
    sketch.circle(place, sketch.view().axes()[2], 20 * point, {color, 2.5, Occlusion::on_top});
    sketch.marker(place, color, 7);
    sketch.label(place, fmt::format("{}: {}", row->name, row->value), palette::text, 26);
}

void draw_check_mark(CheckVerdict mark, const glm::vec2& corner, float side) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return ImVec2(corner.x + x * side, corner.y + y * side); };
    const auto stroke = [&](std::initializer_list<ImVec2> points, Color color) {
        list.AddPolyline(points.begin(), static_cast<int>(points.size()), ui::packed(color), 0, side / 8);
    };
    if (mark == CheckVerdict::not_applicable) return stroke({at(0.3F, 0.5F), at(0.7F, 0.5F)}, palette::muted);
    const bool passes = mark == CheckVerdict::passed;
    list.AddCircleFilled(at(0.5F, 0.5F), 0.47F * side, ui::packed(passes ? palette::good : ops::failure_color));
    if (passes) return stroke({at(0.27F, 0.52F), at(0.44F, 0.68F), at(0.73F, 0.34F)}, palette::ink);
    stroke({at(0.31F, 0.31F), at(0.69F, 0.69F)}, palette::ink);
    stroke({at(0.69F, 0.31F), at(0.31F, 0.69F)}, palette::ink);
}

void draw_card_verdict(const ReportCard& card) {
    ui::strong(card.verdict(), card.failures().empty() ? palette::good : ops::failure_color);
}

std::optional<CardRow> draw_card_rows(const ReportCard& card, bool only_failures, std::string_view explained) {
    const std::vector<CardRow> failures = card.failures();
    if (!failures.empty() && std::ranges::count(failures, explained, &CardRow::name) == 0) explained = failures[0].name;
    std::optional<CardRow> clicked;
    begin_card_lines();
    for (const CardRow& row : only_failures ? failures : card.rows) {
        if (row.verdict == CheckVerdict::not_applicable) continue;
        const bool is_explained = !only_failures && row.verdict == CheckVerdict::failed && row.name == explained;
        if (draw_card_row(row, is_explained)) clicked = row;
    }
    ImGui::PopStyleVar();
    return clicked;
}

void draw_card_figures(const ColliderPtr& collider, const Score& score) {
    begin_card_lines();
    put_mark(std::nullopt);
    const std::string parts = describe_parts(collider);
    ui::figure("Parts", ui::shortened(parts, ImGui::GetContentRegionAvail().x - ui::px(44)), parts);
    put_mark(std::nullopt);
    ui::figure("Shots that agree", fmt::format("{:.1f}%", 100 * score.agreement),
               fmt::format("Of random lines that hit the model or the collider, the share that hit both at nearly the "
                           "same place. {:.1f}% hit the collider early, and {:.1f}% late or never.",
                           100 * score.phantom, 100 * score.leak));
    ImGui::PopStyleVar();
}

}  // namespace hitlab
