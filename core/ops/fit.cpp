#include "core/ops/fit.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/score.hpp"

namespace hitlab::ops {
namespace {

bool is_for_contact(const FitSettings& settings) {
    return settings.options.purpose == FitPurpose::contact;
}

bool has_an_option_for_shots(const Options& table) {
    return std::ranges::any_of(std::array{"--triangles", "--target", "--max-leak", "--tolerance"},
                               [&](const char* name) { return table.is_given(name); });
}

FitPurpose inherited_purpose(const FitOptions& stored, const Options& table) {
    if (has_an_option_for_shots(table)) return FitPurpose::shots;
    // A kind that replaces another keeps its purpose.
    if (table.is_given("--kind")) return stored.kind == ColliderKind::primitives ? FitPurpose::shots : stored.purpose;
    return table.is_given("--shapes") ? FitPurpose::contact : stored.purpose;
}

bool searches(const FitSettings& settings) {
    const ColliderKind kind = settings.options.kind;
    if (kind == ColliderKind::mesh || kind == ColliderKind::simplified) return false;
    return is_searched(kind) || is_for_contact(settings);
}

bool limits_hulls(const FitSettings& settings) {
    const ColliderKind kind = settings.options.kind;
    if (settings.goal.any_kind || kind == ColliderKind::hulls) return true;
    return is_for_contact(settings) && (kind == ColliderKind::primitives || kind == ColliderKind::hull);
}

FitOptions options_to_fit_with(const FitRequest& request, const Asset& model) {
    FitOptions options = request.settings.options;
    if (is_for_contact(request.settings)) options.max_gap = request.settings.gap_for(model);
    const bool has_open_shapes =
        is_for_contact(request.settings) && options.kind == ColliderKind::primitives && options.shapes.empty();
    if (!has_open_shapes) return options;
    options.shapes.assign(default_contact_shapes.begin(), default_contact_shapes.end());
    const ExportFormat* const format = request.to.format;
    const BodyType body = request.settings.body.value_or(request.to.options.body.type.value_or(BodyType::fixed));
    const bool takes_meshes =
        !format || (format->has_bodies && !format->needs_solids && format->meshes != ExportFormat::Meshes::never);
    if (format && !format->has_cylinders) std::erase(options.shapes, ShapeType::cylinder);
    if (!takes_meshes || body != BodyType::fixed) std::erase(options.shapes, ShapeType::mesh);
    return options;
}

std::string fit_shortfall(const FitRequest& request, const FitResult& result) {
    if (result.meets_goal) return "";
    const std::string best = request.output.empty() ? "this is" : request.output.string() + " has";
    if (!is_for_contact(request.settings))
        return request.model.about(fmt::format(
            "the goal is out of reach within the limits, so {} the best that was found. Allow more parts or triangles.",
            best));
    return request.model.about(fmt::format("the checks are out of reach, so {} the best that was found. {} {}", best,
                                           result.contact.value().faults(), result.remedy));
}

Result<FitReport> fit_model(const FitRequest& request, Progress* progress) {
    FitReport report;
    const FitSettings& settings = request.settings;
    HITLAB_TRY(asset, request.model.load(settings.import, report));
    if (!request.output.empty())
        HITLAB_CHECK(OutputGuard(inputs_of(asset->model(), request.model.path)).check(request.output));

    HITLAB_TRY(surface, request.model.about(
                            surface_to_fit(*asset, settings.leave_out, settings.options.purpose, &report.warnings)));
    HITLAB_TRY(result, request.model.about(fit_to_goal(surface, options_to_fit_with(request, *asset), settings.goal,
                                                       {progress, request.preview})));
    report.result = result;
    report.shortfall = fit_shortfall(request, result);
    if (progress && progress->cancelled()) return report;
    if (request.checks_contact && !result.contact) {
        HITLAB_TRY(checks, request.model.about(settings.check_contact_of(*asset, result.collider)));
        report.result.contact = checks;
    }
    if (request.output.empty()) return report;
    HITLAB_TRY(
        written,
        run(ExportRequest{
            .collider = result.collider, .model = {.asset = asset}, .output = request.output, .to = request.to}));
    report.warn(written.warnings);
    return report;
}

}  // namespace

void FitSettings::declare(Options& table) {
    std::vector<std::string_view> kinds(collider_kind_names.begin(), collider_kind_names.end());
    kinds.emplace_back("auto");
    table.choice("--for", options.purpose, fit_purpose_names,
                 "What the collider is for (default contact, or shots with --kind or an option for shots)");
    declare_max_gap(table, options.max_gap);
    table.shapes(
        options.shapes,
        "For contact: what parts may be (default all of box,hull,capsule,sphere,cylinder,mesh that the engine of --to "
        "and the body can have)",
        true);
    declare_player(table, options.player);
    declare_leave_out(table, leave_out);
    table.one_of("--kind", kinds, "For shots: what to fit (default primitives)", [this](std::size_t index) {
        goal.any_kind = index == collider_kind_names.size();
        options.kind = goal.any_kind ? ColliderKind::primitives : static_cast<ColliderKind>(index);
        return Result<>();
    });
    table.integer("--parts", options.parts, 1, FitOptions::max_parts, "The maximum number of parts");
    table.integer("--vertices,--hull-vertices", options.hull_vertices, FitOptions::min_hull_vertices,
                  FitOptions::max_hull_vertices, "The maximum number of vertices of each hull");
    table.integer("--triangles", options.triangles, 1, FitOptions::max_triangles,
                  "For shots: the maximum number of triangles of `simplified`");
    table.flag("--enclose", options.enclose, "Leave no point of the model outside");
    table.flag("--symmetric", options.symmetric, "Mirror the parts, for a symmetric model");
    table.number("--target", goal.agreement, 0, 1, "For shots: use the fewest parts that reach this agreement");
    table.number("--max-leak", goal.max_leak, 0, 1, "For shots: the largest share of rays that may hit late or never");
    declare_tolerance(table, options.tolerance);
    table.number("--effort", options.effort, above_zero, FitOptions::max_effort,
                 "Scales the time that the search takes");
    table.import(import);

    table.on_finish([this, &table] {
        if (table.is_given("--for")) return;
        const bool is_for_shots = table.is_given("--kind") || has_an_option_for_shots(table);
        options.purpose = is_for_shots ? FitPurpose::shots : FitPurpose::contact;
    });
    table.ignored({"--max-gap"}, "on a fit for shots, only on its checks; to fit within it, add --for contact",
                  [this] { return !is_for_contact(*this); });
    table.ignored({"--triangles"}, "without --kind simplified or auto",
                  [this] { return !goal.any_kind && options.kind != ColliderKind::simplified; });
    table.ignored({"--symmetric", "--effort"}, "on this kind, which is found without a search",
                  [this] { return !searches(*this); });
    table.ignored({"--vertices"}, "on this kind; for one hull with few vertices, use --kind hulls --parts 1",
                  [this] { return !limits_hulls(*this); });
}

Result<> FitSettings::check() const {
    if (!options.shapes.empty() && options.kind != ColliderKind::primitives)
        return fail("give --shapes or --kind, not both");
    if (!is_for_contact(*this) && !options.shapes.empty())
        return fail("--shapes needs --for contact; for shots, use --kind");
    if (is_for_contact(*this) && (goal.agreement || goal.max_leak))
        return fail("--target and --max-leak are for shots; for contact, the goal is --max-gap");
    return options.player.check();
}

FitSettings FitSettings::applicable() const {
    FitSettings settings = *this;
    if (!is_for_contact(*this) || options.kind != ColliderKind::primitives) settings.options.shapes.clear();
    if (is_for_contact(*this)) settings.goal = {};
    return settings;
}

void FitSettings::inherit(const FitSettings& stored, const Options& table) {
    const auto take = [&](const char* name, auto& value, const auto& earlier) {
        if (!table.is_given(name)) value = earlier;
    };
    take("--for", options.purpose, inherited_purpose(stored.options, table));
    FitSettings kept = stored;
    kept.options.purpose = options.purpose;
    // A kind that was chosen for shots would limit the shapes of a fit for contact.
    if (table.is_given("--shapes") || (is_for_contact(*this) && !is_for_contact(stored)))
        kept.options.kind = ColliderKind::primitives;
    if (table.is_given("--kind")) kept.options.shapes.clear();
    kept = kept.applicable();

    take("--unit", import.scale, kept.import.scale);
    take("--up", import.up, kept.import.up);
    take("--max-gap", options.max_gap, kept.options.max_gap);
    take("--shapes", options.shapes, kept.options.shapes);
    take("--kind", options.kind, kept.options.kind);
    take("--kind", goal.any_kind, kept.goal.any_kind);
    take("--parts", options.parts, kept.options.parts);
    take("--vertices", options.hull_vertices, kept.options.hull_vertices);
    take("--triangles", options.triangles, kept.options.triangles);
    take("--enclose", options.enclose, kept.options.enclose);
    take("--symmetric", options.symmetric, kept.options.symmetric);
    take("--target", goal.agreement, kept.goal.agreement);
    take("--max-leak", goal.max_leak, kept.goal.max_leak);
    take("--tolerance", options.tolerance, kept.options.tolerance);
    take("--effort", options.effort, kept.options.effort);
    take("--player-radius", options.player.radius, kept.options.player.radius);
    take("--player-height", options.player.height, kept.options.player.height);
    take("--player-step", options.player.step, kept.options.player.step);
    take("--player-slope", options.player.slope, kept.options.player.slope);
    take("--leave-out", leave_out, kept.leave_out);
    options.leak_weight = kept.options.leak_weight;
}

std::vector<std::string> FitSettings::spelled() const {
    const FitSettings defaults;
    std::vector<std::string> words;
    const auto add = [&](const char* name, const auto& value, const auto& usual) {
        if (value != usual) words.push_back(fmt::format("{} {}", name, value));
    };
    std::vector<std::string> shapes;
    for (const ShapeType type : options.shapes) shapes.emplace_back(shape_type_names[static_cast<std::size_t>(type)]);
    if (!is_for_contact(*this)) words.emplace_back("--for shots");
    add("--kind", goal.any_kind ? "auto" : name_of(options.kind), name_of(defaults.options.kind));
    add("--shapes", join(shapes, ","), "");
    add("--max-gap", options.max_gap, defaults.options.max_gap);
    add("--parts", options.parts, defaults.options.parts);
    add("--vertices", options.hull_vertices, defaults.options.hull_vertices);
    add("--triangles", options.triangles, defaults.options.triangles);
    if (options.enclose) words.emplace_back("--enclose");
    if (options.symmetric) words.emplace_back("--symmetric");
    if (goal.agreement) words.push_back(fmt::format("--target {}", *goal.agreement));
    if (goal.max_leak) words.push_back(fmt::format("--max-leak {}", *goal.max_leak));
    add("--tolerance", options.tolerance, defaults.options.tolerance);
    add("--effort", options.effort, defaults.options.effort);
    add("--player-radius", options.player.radius, defaults.options.player.radius);
    add("--player-height", options.player.height, defaults.options.player.height);
    add("--player-step", options.player.step, defaults.options.player.step);
    add("--player-slope", options.player.slope, defaults.options.player.slope);
    add("--leave-out", join(leave_out, ","), "");
    const auto* const unit = std::ranges::find(length_units, import.scale, &LengthUnit::metres);
    add("--unit", unit == length_units.end() ? fmt::format("{}", import.scale) : std::string(unit->name), "m");
    add("--up", name_of(import.up), name_of(defaults.import.up));
    return words;
}

double FitSettings::gap_for(const Asset& model) const {
    return options.max_gap > 0 ? options.max_gap : quick_gap_for(model);
}

Result<ContactReport> FitSettings::check_contact_of(const Asset& model, const ColliderPtr& collider) const {
    HITLAB_TRY(surface, surface_to_fit(model, leave_out, FitPurpose::contact));
    return check_contact(surface, collider, gap_for(model), options.player);
}

bool FitSettings::operator==(const FitSettings& other) const {
    const auto fields = [](const FitOptions& o) {
        return std::tie(o.purpose, o.kind, o.parts, o.hull_vertices, o.triangles, o.enclose, o.symmetric, o.effort,
                        o.max_gap, o.shapes, o.tolerance, o.leak_weight, o.player);
    };
    return import == other.import && fields(options) == fields(other.options) && goal == other.goal &&
           leave_out == other.leave_out && body == other.body;
}

void FitRequest::declare(Options& table) {
    table.path("MODEL", model.path, "A model, or with --out-dir a folder of them").required();
    table.path("-o,--output", output, "The collider file to write, or a file of the format that its extension names");
    settings.declare(table);
    table.threads(threads);
    to.declare(table);
    table.on_finish([this] {
        if (!to.format) to.format = format_for(output);
    });
}

Result<> FitRequest::check() const {
    HITLAB_CHECK(check_ranges(*this));
    HITLAB_CHECK(settings.check());
    HITLAB_CHECK(to.check_extension(output));
    return to.check();
}

Json FitReport::to_json() const {
    Json::Members members{{"parts", result.collider->parts().size()}};
    add_score(members, result.score);
    members.insert(members.end(), {{"seconds", result.seconds}, {"kind", name_of(result.kind)}});
    if (result.contact) add_checks(members, *result.contact);
    return Json::object(members);
}

Result<FitReport> run(const FitRequest& request, Progress* progress) {
    return check_and_run(request, [&] { return fit_model(request, progress); });
}

}  // namespace hitlab::ops
