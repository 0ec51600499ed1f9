#include "core/ops/batch/fit_store.hpp"

#include <chrono>

#include "core/base/limits.hpp"
#include "core/base/platform.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/output_folder.hpp"

namespace hitlab::ops {
namespace {

Path fit_path(const Path& folder, const Path& model) {
    return (folder / store_folder_name / "fits" / model) += ".json";
}

Path settings_path(const Path& folder) {
    return folder / store_folder_name / "settings.json";
}

Json settings_json(const FitSettings& settings) {
    const auto& [import, options, goal] = settings;
    std::vector<std::string_view> shapes;
    for (const ShapeType type : options.shapes) shapes.push_back(shape_type_names[static_cast<std::size_t>(type)]);
    return Json::object({{"scale", import.scale},
                         {"up", up_axis_names[static_cast<std::size_t>(import.up)]},
                         {"for", fit_purpose_names[static_cast<std::size_t>(options.purpose)]},
                         {"max_gap", options.max_gap},
                         {"shapes", Json::array(shapes)},
                         {"kind", name_of(options.kind)},
                         {"parts", options.parts},
                         {"hull_vertices", options.hull_vertices},
                         {"triangles", options.triangles},
                         {"enclose", options.enclose},
                         {"symmetric", options.symmetric},
                         {"tolerance", options.tolerance},
                         {"leak_weight", options.leak_weight},
                         {"effort", options.effort},
                         {"target", goal.agreement},
                         {"max_leak", goal.max_leak},
                         {"any_kind", goal.any_kind}});
}

FitSettings read_fit_settings(const JsonView& json) {
    FitSettings settings;
    auto& [import, options, goal] = settings;
    import = {json["scale"].number(1, 1e-15, limits::coordinate),
              static_cast<UpAxis>(json["up"].choice(up_axis_names, 1))};
    options.purpose = static_cast<FitPurpose>(json["for"].choice(fit_purpose_names));
    options.max_gap = json["max_gap"].number(0, 0);
    options.shapes.clear();
    for (const JsonView& shape : json["shapes"].items())
        options.shapes.push_back(static_cast<ShapeType>(shape.choice(shape_type_names)));
    options.kind = static_cast<ColliderKind>(json["kind"].choice(collider_kind_names));
    options.parts = json["parts"].integer(options.parts, 1, FitOptions::max_parts);
    options.hull_vertices = json["hull_vertices"].integer(options.hull_vertices, FitOptions::min_hull_vertices,
                                                          FitOptions::max_hull_vertices);
    options.triangles = json["triangles"].integer(options.triangles, 1, FitOptions::max_triangles);
    options.enclose = json["enclose"].boolean(false);
    options.symmetric = json["symmetric"].boolean(false);
    options.tolerance = json["tolerance"].number(0, 0);
    options.leak_weight = json["leak_weight"].number(0, 0);
    options.effort = json["effort"].number(1, above_zero, FitOptions::max_effort);
    if (json["target"]) goal.agreement = json["target"].number({}, 0, 1);
    if (json["max_leak"]) goal.max_leak = json["max_leak"].number({}, 0, 1);
    goal.any_kind = json["any_kind"].boolean(false);
    return settings;
}

FitSettings parse_stored_settings(const JsonView& root) {
    check_format(root, "hitlab-fit-settings", 1);
    return read_fit_settings(root["settings"]);
}

StoredFit parse_stored_fit(const JsonView& root) {
    check_format(root, "hitlab-fit", 1);
    StoredFit fit{read_fit_settings(root["settings"]), root["geometry"].string("")};
    const Vec3 score = root["score"].vec3(Vec3(0));
    fit.result.kind = static_cast<ColliderKind>(root["kind"].choice(collider_kind_names));
    fit.result.score = {score.x, score.y, score.z};
    fit.result.seconds = root["seconds"].number(0);
    fit.result.meets_goal = root["meets_goal"].boolean(true);
    fit.has_own_settings = root["own_settings"].boolean(false);
    fit.is_by_hand = root["by_hand"].boolean(false);
    fit.is_accepted = root["accepted"].boolean(false);
    fit.chosen_at = root["chosen_at"].number(0);
    fit.result.collider = root["parts"] ? read_parts(root["parts"]) : make_collider({});
    if (root["parts"]) fit.collider_text = fmt::format("{{\"parts\": {}}}", root["parts"].text());
    return fit;
}

/// Reads a stored file. Warns and returns nothing if it is invalid, and warns of each unknown field.
template <class T>
std::optional<T> read_stored(const Path& path, T (*parse)(const JsonView&), std::vector<std::string>& warnings) {
    const auto document = read_text(path).and_then(JsonDocument::parse);
    std::optional<T> stored;
    if (document) stored = parse(document->root());
    if (const Result<> valid = document.and_then(&JsonDocument::status); !valid) {
        warnings.push_back(fmt::format("{} is ignored: {}", path.string(), valid.error().message));
        return std::nullopt;
    }
    document->warn_of_unread_members();
    for (const std::string& warning : document->warnings())
        warnings.push_back(fmt::format("{}: {}", path.string(), warning));
    return stored;
}

/// Backs up a file that does not parse cleanly, because it may have a merge conflict or come from a later hitlab.
template <class T>
Result<> back_up_if_invalid(const Path& path, T (*parse)(const JsonView&)) {
    std::vector<std::string> warnings;
    if (std::error_code ignored; exists(path, ignored)) read_stored(path, parse, warnings);
    if (!warnings.empty()) HITLAB_CHECK(keep_as_backup(path));
    return {};
}

Result<> write_into_store(const Path& path, const Json& json) {
    std::error_code ignored;
    create_directories(path.parent_path(), ignored);
    return write_file(path, json.text() + "\n");
}

}  // namespace

void StoredFit::mark_chosen_now() {
    chosen_at = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Result<> StoredFit::set_collider(const Collider& collider) {
    const std::string text = Json::object({{"parts", parts_json(collider)}}).text();
    HITLAB_TRY(read_back, parse_collider(text));
    result.collider = read_back;
    collider_text = text;
    return {};
}

FitStore::FitStore(const std::vector<Path>& folders) {
    assert(!folders.empty());
    for (const Path& folder : folders) {
        const auto is_same = [&](const Path& other) { return same_file(folder, other); };
        if (std::ranges::none_of(folders_, is_same)) folders_.push_back(folder);
    }
}

std::optional<StoredFit> FitStore::read(const Path& model, const FitSettings& defaults,
                                        std::vector<std::string>& warnings) const {
    const auto worth = [&](const StoredFit& fit) { return std::pair(fit.chosen_at, fit.settings == defaults); };
    std::optional<StoredFit> best;
    for (const Path& folder : folders_) {
        const Path path = fit_path(folder, model);
        if (std::error_code ignored; !exists(path, ignored)) continue;
        const std::optional<StoredFit> fit = read_stored(path, parse_stored_fit, warnings);
        if (fit && (!best || worth(*fit) > worth(*best))) best = *fit;
    }
    return best;
}

Result<> FitStore::write(const Path& model, const StoredFit& fit) const {
    const Path path = fit_path(folders_[0], model);
    HITLAB_CHECK(back_up_if_invalid(path, parse_stored_fit));
    const Score& score = fit.result.score;
    return write_into_store(path, Json::document({{"format", "hitlab-fit"},
                                                  {"version", 1},
                                                  {"accepted", fit.is_accepted},
                                                  {"own_settings", fit.has_own_settings},
                                                  {"by_hand", fit.is_by_hand},
                                                  {"chosen_at", fit.chosen_at},
                                                  {"settings", settings_json(fit.settings)},
                                                  {"geometry", fit.geometry},
                                                  {"kind", name_of(fit.result.kind)},
                                                  {"score", Vec3(score.agreement, score.phantom, score.leak)},
                                                  {"seconds", fit.result.seconds},
                                                  {"meets_goal", fit.result.meets_goal}},
                                                 fit.collider_text));
}

std::optional<FitSettings> FitStore::read_settings(std::vector<std::string>& warnings) const {
    // Use the newest file, because a read-only folder may have older settings.
    std::vector<Path> paths;
    for (const Path& folder : folders_) paths.push_back(settings_path(folder));
    const Path latest = std::ranges::max(paths, {}, modified_time);
    if (std::error_code ignored; !exists(latest, ignored)) return std::nullopt;
    return read_stored(latest, parse_stored_settings, warnings);
}

Result<> FitStore::write_settings(const FitSettings& settings) const {
    HITLAB_CHECK(back_up_if_invalid(settings_path(folders_[0]), parse_stored_settings));
    return write_into_store(
        settings_path(folders_[0]),
        Json::document({{"format", "hitlab-fit-settings"}, {"version", 1}, {"settings", settings_json(settings)}}));
}

}  // namespace hitlab::ops
