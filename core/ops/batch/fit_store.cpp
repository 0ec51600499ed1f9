#include "core/ops/batch/fit_store.hpp"

#include <chrono>
#include <set>

#include "core/base/limits.hpp"
#include "core/base/platform.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/model_list.hpp"
#include "core/ops/batch/output_folder.hpp"

namespace hitlab::ops {
namespace {

Path fits_folder(const Path& folder) {
    return folder / store_folder_name / "fits";
}

Path fit_path(const Path& folder, const Path& model) {
    return (fits_folder(folder) / model) += ".json";
}

Path export_options_path(const Path& folder, const ExportFormat& format) {
    return folder / store_folder_name / fmt::format("to_{}.json", format.name);
}

bool is_in_store(const Path& path) {
    std::error_code ignored;
    return exists(path, ignored);
}

Path settings_path(const Path& folder) {
    return folder / store_folder_name / "settings.json";
}

Json settings_json(const FitSettings& settings) {
    const auto& [import, options, goal, leave_out, body] = settings;
    std::vector<std::string_view> shapes;
    for (const ShapeType type : options.shapes) shapes.push_back(shape_type_names[static_cast<std::size_t>(type)]);
    Json::Members members{{"scale", import.scale},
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
                          {"any_kind", goal.any_kind}};
    if (const PlayerCapsule& player = options.player; player != PlayerCapsule())
        members.emplace_back("player", Json::object({{"radius", player.radius},
                                                     {"height", player.height},
                                                     {"step", player.step},
                                                     {"slope", player.slope}}));
    if (!leave_out.empty()) members.emplace_back("leave_out", Json::array(leave_out));
    if (body) members.emplace_back("body", body_type_names[static_cast<std::size_t>(*body)]);
    return Json::object(members);
}

FitSettings read_fit_settings(const JsonView& json) {
    FitSettings settings;
    auto& [import, options, goal, leave_out, body] = settings;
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
    if (const JsonView player = json["player"])
        options.player = {player["radius"].number({}, above_zero), player["height"].number({}, above_zero),
                          player["step"].number({}, 0), player["slope"].number({}, 0, PlayerCapsule::steepest)};
    for (const JsonView& name : json["leave_out"].items()) leave_out.push_back(name.string());
    if (json["body"]) body = static_cast<BodyType>(json["body"].choice(body_type_names));
    return settings;
}

FitSettings parse_stored_settings(const JsonView& root) {
    check_format(root, "hitlab-fit-settings", 1);
    return read_fit_settings(root["settings"]);
}

Json export_options_json(const ExportOptions& options) {
    const BodyDef& body = options.body;
    return Json::document({{"format", "hitlab-export-options"},
                           {"version", 1},
                           {"name", options.name},
                           {"body", body.type ? body_type_names[static_cast<std::size_t>(*body.type)] : Json()},
                           {"mass", body.mass},
                           {"density", body.density},
                           {"friction", body.material.friction},
                           {"bounciness", body.material.restitution},
                           {"layer", options.layer},
                           {"unit_scale", options.scale},
                           {"up_axis", options.up ? up_axis_names[static_cast<std::size_t>(*options.up)] : Json()},
                           {"visual", options.with_visual},
                           {"importer", options.with_importer},
                           {"mesh_library", options.is_library_item}});
}

ExportOptions parse_export_options(const JsonView& root) {
    check_format(root, "hitlab-export-options", 1);
    const auto number = [&](const char* key, double low, double high) {
        return root[key] ? std::optional(root[key].number({}, low, high)) : std::nullopt;
    };
    ExportOptions options;
    BodyDef& body = options.body;
    options.name = root["name"].string("");
    if (root["body"]) body.type = static_cast<BodyType>(root["body"].choice(body_type_names));
    body.mass = number("mass", above_zero, limits::coordinate);
    body.density = number("density", above_zero, limits::coordinate);
    body.material.friction = number("friction", 0, limits::coordinate);
    body.material.restitution = number("bounciness", 0, 1);
    if (root["layer"]) options.layer = root["layer"].integer({}, 0, layer_count - 1);
    options.scale = root["unit_scale"].number(1, above_zero, limits::coordinate);
    if (root["up_axis"]) options.up = static_cast<UpAxis>(root["up_axis"].choice(up_axis_names));
    options.with_visual = root["visual"].boolean(false);
    options.is_library_item = root["mesh_library"].boolean(false);
    options.with_importer = root["importer"].boolean(false);
    return options;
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
    fit.result.collider = root["parts"] || fit.is_by_hand ? read_parts(root["parts"]) : make_collider({});
    if (root["parts"]) fit.collider_text = fmt::format("{{\"parts\": {}}}", root["parts"].text());
    return fit;
}

/// Reads a stored file, and warns of each unknown field.
template <class T>
Result<T> read_stored(const Path& path, T (*parse)(const JsonView&), std::vector<std::string>& warnings) {
    HITLAB_TRY(text, read_text(path));
    const Result<JsonDocument> document = JsonDocument::parse(text);
    if (!document) {
        const bool has_conflict = text.starts_with("<<<<<<<") || text.find("\n<<<<<<<") != std::string::npos;
        return fail("{}: {}", path.string(), has_conflict ? "it has a merge conflict" : document.error().message);
    }
    T stored = parse(document->root());
    if (const Result<> valid = document->status(); !valid) return fail_in(path.string(), valid.error());
    document->warn_of_unread_members();
    for (const std::string& warning : document->warnings())
        warnings.push_back(fmt::format("{}: {}", path.string(), warning));
    return stored;
}

/// Backs up a file that is damaged or has unknown fields.
template <class T>
Result<> back_up_if_invalid(const Path& path, T (*parse)(const JsonView&)) {
    std::vector<std::string> warnings;
    if (is_in_store(path) && (!read_stored(path, parse, warnings) || !warnings.empty()))
        HITLAB_CHECK(keep_as_backup(path));
    return {};
}

Result<> remove_from_store(const Path& path) {
    std::error_code error;
    remove(path, error);
    return error ? fail("{}: cannot remove it: {}", path.string(), error.message()) : Result<>();
}

template <class T>
Result<> discard_if_damaged(const Path& path, T (*parse)(const JsonView&)) {
    std::vector<std::string> warnings;
    if (!is_in_store(path) || read_stored(path, parse, warnings)) return {};
    HITLAB_CHECK(keep_as_backup(path));
    return remove_from_store(path);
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

bool FitStore::is_in_use() const {
    return std::ranges::any_of(folders_, [](const Path& folder) {
        return is_in_store(settings_path(folder)) || is_in_store(fits_folder(folder));
    });
}

Result<StoredFit> FitStore::read(const Path& model, const FitSettings& defaults,
                                 std::vector<std::string>& warnings) const {
    const auto worth = [&](const StoredFit& fit) { return std::pair(fit.chosen_at, fit.settings == defaults); };
    StoredFit best;
    for (const Path& folder : folders_) {
        const Path path = fit_path(folder, model);
        if (!is_in_store(path)) continue;
        const Result<StoredFit> fit = read_stored(path, parse_stored_fit, warnings);
        if (!fit)
            return fail(
                "{}. That stored fit may hold parts that were placed by hand, so nothing replaces it. Repair "
                "it, or delete it to have the model fitted again",
                fit.error().message);
        if (!best.has_collider() || worth(*fit) > worth(best)) best = *fit;
    }
    return best;
}

std::vector<StoreEntry> FitStore::read_all(const FitSettings& defaults) const {
    std::set<Path> models;
    for (const Path& folder : folders_) {
        FileList list = files_below(fits_folder(folder), [](const Path&) { return false; }).value_or(FileList());
        for (Path& file : list.files) {
            if (file.extension() == ".json") models.insert(file.replace_extension());
        }
    }
    std::vector<StoreEntry> entries;
    entries.reserve(models.size());
    std::vector<std::string> reported_with_each_model;
    for (const Path& model : models) entries.push_back({model, read(model, defaults, reported_with_each_model)});
    return entries;
}

bool FitStore::mentions(const Path& model, std::string_view text) const {
    return std::ranges::any_of(folders_, [&](const Path& folder) {
        return read_text(fit_path(folder, model)).value_or("").find(text) != std::string::npos;
    });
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

Result<> FitStore::move(const MovedFit& moved, const Path& model) const {
    const Path path = fit_path(folders_[0], model);
    std::vector<std::string> warnings;
    if (const auto there = read_stored(path, parse_stored_fit, warnings); there && there->is_by_hand)
        HITLAB_CHECK(keep_as_backup(path));
    HITLAB_CHECK(write(model, moved.fit));
    // Where letter case does not count, both names may be one file.
    const Path old_path = fit_path(folders_[0], moved.from);
    return moved.is_name_free && !same_file(old_path, path) ? remove_from_store(old_path) : Result<>();
}

Result<> FitStore::discard_damaged(const Path& model) const {
    for (const Path& folder : folders_) HITLAB_CHECK(discard_if_damaged(fit_path(folder, model), parse_stored_fit));
    return {};
}

Result<FitSettings> FitStore::read_settings(std::vector<std::string>& warnings) const {
    std::vector<Path> paths;
    for (const Path& folder : folders_) {
        if (is_in_store(settings_path(folder))) paths.push_back(settings_path(folder));
    }
    // The newest file holds, and of equally new ones the first.
    std::ranges::stable_sort(paths, std::greater(), modified_time);
    FitSettings newest;
    for (const Path& path : paths) {
        HITLAB_TRY(settings, read_stored(path, parse_stored_settings, warnings));
        if (path == paths.front()) newest = settings;
    }
    return newest;
}

Result<> FitStore::write_settings(const FitSettings& settings) const {
    HITLAB_CHECK(back_up_if_invalid(settings_path(folders_[0]), parse_stored_settings));
    return write_into_store(
        settings_path(folders_[0]),
        Json::document({{"format", "hitlab-fit-settings"}, {"version", 1}, {"settings", settings_json(settings)}}));
}

Result<> FitStore::discard_damaged_settings() const {
    for (const Path& folder : folders_) HITLAB_CHECK(discard_if_damaged(settings_path(folder), parse_stored_settings));
    return {};
}

Result<> FitStore::check_is_writable() const {
    const Path probe = folders_[0] / store_folder_name / "probe.tmp";
    HITLAB_CHECK(write_into_store(probe, {}));
    return remove_from_store(probe);
}

Result<ExportOptions> FitStore::read_export_options(const ExportFormat& format,
                                                    std::vector<std::string>& warnings) const {
    for (const Path& folder : folders_) {
        const Path path = export_options_path(folder, format);
        if (is_in_store(path)) return read_stored(path, parse_export_options, warnings);
    }
    return ExportOptions();
}

Result<> FitStore::write_export_options(const ExportFormat& format, const ExportOptions& options) const {
    const Path path = export_options_path(folders_[0], format);
    HITLAB_CHECK(back_up_if_invalid(path, parse_export_options));
    return write_into_store(path, export_options_json(options));
}

}  // namespace hitlab::ops
