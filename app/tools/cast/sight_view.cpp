#include "app/tools/cast/sight_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr const char* sight_job = "Looking round";
constexpr const char* exposure_job = "Shooting from everywhere";
/// So many findings are labelled in the viewport.
constexpr std::size_t max_labelled_cover = 4;

struct CoverLook {
    const char* name;
    const char* meaning;
    Color color;
};
/// In the order of Cover.
constexpr std::array<CoverLook, 4> cover_looks{
    {{"In cover", "A player there is neither seen nor shot.", rgb(0x27406e)},
     {"Seen and shot", "A player there is seen, and can be shot.", rgb(0xff5a4f)},
     {"False cover", "A player there is wholly hidden by what is drawn, but can be shot.", rgb(0xffe14a)},
     {"Invisible cover", "A player there is seen, but cannot be shot at any point that is seen.", rgb(0x3fe8f0)}}};

const CoverLook& look_of(Cover cover) {
    return cover_looks[static_cast<std::size_t>(cover)];
}

std::string square_metres(double area) {
    return (area < 10 ? fmt::format("{:.2g}", area) : with_commas(static_cast<std::size_t>(std::lround(area)))) + " m²";
}

std::string blame_of(const CoverFinding& finding, const Scene& scene) {
    const ObjectId object = finding.objects[0];
    return fmt::format(
        "{} {}", scene.contains(object) ? scene[object].name : "It",
        finding.kind == Cover::false_one ? "hides, but lets the shot through" : "stops the shot, but does not hide");
}

}  // namespace

SightView::Summing SightView::Summing::of(const PlayerFloorPtr& floor, const Exposure& exposure) {
    const ShareBands bands{std::max(0.05, std::ceil(20.0 * std::ranges::max(exposure.shares)) / 20)};
    return {floor, exposure, bands,
            floor->sheet.tinted([&](std::uint32_t spot) { return bands.color_of(exposure.shares[spot]); })};
}

void SightView::reset(Context& context) {
    floor_.reset(context);
    context.jobs.abandon(sight_job);
    context.jobs.abandon(exposure_job);
    *this = {};
}

void SightView::keep_up_to_date(Context& context, const QueryOptions& shots) {
    options_.layers = shots.layers;
    options_.backfaces = shots.backfaces;
    floor_.keep_up_to_date(context, start_ ? start_ : context.document.notes().walk.start);
    const PlayerFloorPtr floor = floor_.current();
    if (floor && !feet_) feet_ = floor->room.reach().places()[0].stance.feet;
    const bool is_off_the_floor = feet_ && (floor ? !floor->room.spot_at(*feet_) : !floor_.doubt().empty());
    if (is_off_the_floor && !handles_.is_held() && std::exchange(start_, feet_) != feet_)
        return floor_.keep_up_to_date(context, start_);
    if (!floor || !feet_) return;

    sighting_.ask(context.jobs, sight_job, Question(floor, *feet_, options_), mode == Mode::sight, [&] {
        return [floor, feet = *feet_, options = options_](Progress& /*progress*/) -> Result<Sighting> {
            Sighting found{floor, sight_from(floor->colliders, floor->surfaces, floor->room, feet, options)};
            found.tint = floor->sheet.tinted([&](std::uint32_t spot) { return look_of(found.map.cover[spot]).color; });
            return found;
        };
    });
    summing_.ask(context.jobs, exposure_job, std::pair(floor, options_), mode == Mode::exposure, [&] {
        summed_so_far_ = {};
        return [floor, options = options_, so_far = summed_so_far_](Progress& progress) -> Result<Summing> {
            HITLAB_TRY(exposure, exposure_of(floor->colliders, floor->room, options, &progress,
                                             [&](const Exposure& part) { so_far.set(Summing::of(floor, part)); }));
            return Summing::of(floor, exposure);
        };
    });
}

std::shared_ptr<const SightView::Summing> SightView::summing() const {
    if (summing_.current()) return summing_.current();
    return summed_so_far_.get() ? summed_so_far_.get() : summing_.latest();
}

bool SightView::input(Context& context) {
    const Pointer& pointer = context.pointer;
    const CharacterController controller(context.stage().colliders(), context.document.notes().walk.player);
    const std::optional<Hit> seen = pointer.over ? context.surface_under_pointer() : std::nullopt;
    std::vector<Vec3> grips;
    if (feet_ && mode == Mode::sight) grips = {*feet_, in_posture(controller.player(), options_.own).center(*feet_)};
    const bool is_dragged = handles_.update(context.view, pointer, grips).has_value();
    hovered_ = seen && !handles_.hot() ? std::optional(seen->point) : std::nullopt;
    if (!seen || !(is_dragged || (pointer.clicked && !handles_.hot()))) return handles_.is_held();

    // A click on a wall means the floor in front of it.
    const Vec3 aside =
        controller.is_walkable(seen->normal) ? Vec3(0) : normalize_or(horizontal_part(seen->normal), Vec3(0));
    const Result<CharacterPose> pose = controller.crouched().drop_at(
        seen->point + aside * controller.player().radius, [&](ObjectId id) { return context.scene()[id].name; });
    if (is_dragged ? pose.has_value() : context.notices.succeeded(pose)) {
        feet_ = pose->feet;
        selected_.reset();
        mode = Mode::sight;
    }
    return handles_.is_held();
}

std::string SightView::hint() const {
    return mode == Mode::sight ? "Drag the player, or click the floor. Point at the floor to try a second player there."
                               : "Click the floor to see from where a player there can be shot.";
}

void SightView::edit_postures() {
    for (const auto& [label, stance] : {std::pair("Shooter", &options_.own), {"Target", &options_.other}}) {
        ui::row_label(label);
        const bool is_own = stance == &options_.own;
        ui::choice(*stance, {{is_own ? "Stands" : "Standing"}, {is_own ? "Crouches" : "Crouched"}});
    }
}

void SightView::describe() {
    const std::shared_ptr<const Sighting> sighting = mode == Mode::sight ? sighting_.latest() : nullptr;
    const std::shared_ptr<const Summing> summed = mode == Mode::exposure ? summing() : nullptr;
    if (!floor_.doubt().empty()) ui::note(floor_.doubt(), palette::warning);
    if (sighting) {
        const StandingRoom& room = sighting->floor->room;
        ui::heading(fmt::format("Of {} within reach", square_metres(room.area_of(room.spots().size()))));
        for (const Cover cover : {Cover::none, Cover::full, Cover::false_one, Cover::invisible}) {
            ui::swatch(look_of(cover).color);
            ui::figure(look_of(cover).name, square_metres(room.area_of(std::ranges::count(sighting->map.cover, cover))),
                       look_of(cover).meaning);
        }
    }
    if (!summed) return;
    ui::heading(fmt::format("Open to {:.0f}% of the floor, on average", 100 * summed->exposure.mean));
    ui::note("The share of the floor that can shoot a place:");
    summed->bands.legend();
    for (std::size_t i = 0; const Exposure::Line& line : summed->exposure.longest) {
        const bool is_pressed =
            ui::selectable(fmt::format("Line of fire {}: {}", ++i, format_metres(distance(line.from, line.to))), false);
        ui::tooltip("Stand at its end.");
        if (!is_pressed) continue;
        feet_ = line.from - eyes_of(in_posture(summed->floor->room.player(), options_.own), Vec3(0));
        mode = Mode::sight;
    }
}

bool SightView::has_findings() const {
    return mode == Mode::sight && sighting_.latest();
}

void SightView::list_findings(Context& context) {
    if (!has_findings()) return;
    const std::shared_ptr<const Sighting> sighting = sighting_.latest();
    const std::vector<CoverFinding>& findings = sighting->map.findings;
    if (findings.empty())
        return ui::note("From here, whatever hides a player also stops a shot, and nothing else does.");
    if (!ui::begin_table("cover", {{"Finding", 150}, {" Area", 70}, {"To blame", 0}})) return;
    ui::visible_rows(findings.size(), [&](std::size_t row) {
        const CoverFinding& finding = findings[row];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ui::swatch(look_of(finding.kind).color);
        if (ui::selectable(title_of(finding.kind), selected_ == finding.point, ImGuiSelectableFlags_SpanAllColumns)) {
            selected_ = finding.point;
            if (context.scene().contains(finding.objects[0])) context.document.select({finding.objects[0]});
            context.viewpoint.frame(Aabb::of(std::array{finding.shot.origin, finding.point})
                                        .inflated(sighting->floor->room.player().height));
        }
        ui::tooltip(look_of(finding.kind).meaning);
        ui::cell_right(square_metres(finding.area));
        ui::cell(blame_of(finding, context.scene()));
    });
    ImGui::EndTable();
}

std::optional<std::uint32_t> SightView::hovered_spot(const PlayerFloor& floor) const {
    return hovered_ ? floor.room.spot_at(*hovered_) : std::nullopt;
}

void SightView::draw_sight(Sketch& sketch, const Sighting& sighting) const {
    draw_floor_tint(sketch, sighting.tint, faded(white, 0.6));
    const PlayerCapsule other = in_posture(sighting.floor->room.player(), options_.other);
    const std::vector<CoverFinding>& findings = sighting.map.findings;
    if (const auto finding = std::ranges::find(findings, selected_, &CoverFinding::point); finding != findings.end()) {
        const Color color = look_of(finding->kind).color;
        sketch.shape(other.shape(), other.center(finding->point), faded(color, 0.5));
        sketch.line(finding->shot.origin, finding->meeting, {palette::hit, 2.5, Occlusion::on_top});
        if (finding->kind == Cover::false_one)
            sketch.line(finding->meeting, finding->shot.at(1), {palette::hit, 2.5, Occlusion::on_top});
        if (finding->kind == Cover::invisible)
            sketch.dashes(finding->meeting, finding->shot.at(1), {white, 2, Occlusion::on_top});
        sketch.cross_mark(finding->meeting, color, 13);
        sketch.label(finding->meeting,
                     finding->kind == Cover::false_one ? "The shot goes through" : "The shot stops here", color, 14);
    }
    if (const std::optional<std::uint32_t> spot = hovered_spot(*sighting.floor)) {
        const Vec3& feet = sighting.floor->room.spots()[*spot].feet;
        const CoverLook& look = look_of(sighting.map.cover[*spot]);
        sketch.shape(other.shape(), other.center(feet), faded(white, 0.35));
        sketch.dashes(sighting.map.eyes, eyes_of(other, feet), {white, 1.5});
        sketch.label(eyes_of(other, feet), look.name);
    }
    for (const CoverFinding& finding : std::span(findings).first(std::min(findings.size(), max_labelled_cover))) {
        if (finding.severity == Severity::warning && !selected_ && !handles_.is_held())
            sketch.label(finding.point, title_of(finding.kind), look_of(finding.kind).color);
    }
}

void SightView::draw_exposure(Sketch& sketch, const Summing& summed) const {
    draw_floor_tint(sketch, summed.tint, faded(white, 0.75));
    if (const std::optional<std::uint32_t> spot = hovered_spot(*summed.floor))
        sketch.label(*hovered_, fmt::format("Open to {:.0f}% of the floor", 100 * summed.exposure.shares[*spot]));
    for (const auto& [from, to] : summed.exposure.longest) {
        sketch.line(from, to, {white, 2});
        for (const Vec3& end : {from, to}) sketch.dot(end, {white, 7});
        sketch.label_path(std::array{from, mix(from, to, 0.5), to}, format_metres(distance(from, to)), white);
    }
}

void SightView::draw(const Context& context, Sketch& sketch) const {
    if (mode == Mode::exposure) {
        if (const std::shared_ptr<const Summing> summed = summing()) draw_exposure(sketch, *summed);
        return;
    }
    if (sighting_.latest() && (floor_.current() || floor_.doubt().empty())) draw_sight(sketch, *sighting_.latest());
    if (!feet_) return;
    const PlayerCapsule player = in_posture(context.document.notes().walk.player, options_.own);
    sketch.shape(player.shape(), player.center(*feet_), rgb(0xf2f4f8));
    sketch.marker(player.center(*feet_), handles_.hot() ? palette::warning : palette::accent, 12);
}

}  // namespace hitlab
