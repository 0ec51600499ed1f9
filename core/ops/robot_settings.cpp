#include "core/ops/robot_settings.hpp"

#include "core/fit/fit.hpp"
#include "core/io/json.hpp"

namespace hitlab::ops {
namespace {

constexpr std::string_view robot_settings_format = "hitlab-robot";

void declare_rule(Options& table, LinkRule& rule) {
    table.length("--max-gap", rule.max_gap,
                 "How far a collider may be from its link, as in 2mm, whatever parts that takes");
    table.integer("--parts", rule.parts, 1, FitOptions::max_parts, "The maximum number of parts of each link");
    table.shapes(rule.shapes, "What parts may be (default by the preset)");
    table.integer("--vertices", rule.vertices, LinkRule::min_vertices, LinkRule::max_vertices,
                  "The maximum number of a hull's vertices (default by the preset)");
}

/// Reads "PATTERN:gap=1mm,parts=4,shapes=box+hull,vertices=32", or "PATTERN:keep" or "PATTERN:fit".
Result<PatternRule> parse_pattern_rule(const std::string& text) {
    const std::size_t mark = text.rfind(':');
    if (mark == 0 || mark == std::string::npos)
        return fail("expected a pattern and its settings, as in *finger*:gap=1mm,parts=4, and found \"{}\"",
                    excerpt(text));
    PatternRule read{text.substr(0, mark)};
    Options table;
    declare_rule(table, read.rule);
    for (const std::string& item : listed_names(text.substr(mark + 1))) {
        const std::string key(trim(item.substr(0, item.find('='))));
        if (item == "keep" || item == "fit") {
            read.rule.keeps = item == "keep";
        } else if (key == item || (key != "gap" && key != "parts" && key != "shapes" && key != "vertices")) {
            return fail("\"{}\" is none of keep, fit, gap=L, parts=N, shapes=A+B and vertices=N", excerpt(item));
        } else if (const Result<> set = table.set(key == "gap" ? "--max-gap" : "--" + key,
                                                  replace_all(item.substr(item.find('=') + 1), "+", ","));
                   !set) {
            return fail_in(key, set.error());
        }
    }
    return read;
}

/// Sets options from the members of their names, so that a file accepts and refuses what the command line does.
void set_from_members(const JsonView& object, Options& table, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        const JsonView value = object[key];
        if (!value) continue;
        std::vector<std::string> words;
        for (const JsonView& item : value.is_string() || value.is_number() ? std::vector{value} : value.items())
            words.push_back(item.is_number() ? item.text() : item.string());
        if (const Result<> set = table.set("--" + replace_all(key, "_", "-"), join(words, ",")); !set)
            value.reject(set.error().message);
    }
}

Json::Members rule_members(const LinkRule& rule) {
    Json::Members members;
    if (rule.keeps) members.emplace_back("keep", *rule.keeps);
    if (rule.max_gap > 0) members.emplace_back("max_gap", rule.max_gap);
    if (rule.parts) members.emplace_back("parts", *rule.parts);
    std::vector<std::string_view> shapes;
    for (const ShapeType type : rule.shapes) shapes.push_back(shape_type_names[static_cast<std::size_t>(type)]);
    if (!shapes.empty()) members.emplace_back("shapes", Json::array(shapes));
    if (rule.vertices) members.emplace_back("vertices", *rule.vertices);
    return members;
}

}  // namespace

void declare_robot_settings(Options& table, RobotFitOptions& settings) {
    table.optional(settings.preset, [&](RobotPreset& value) -> auto& {
        return table.choice("--preset", value, robot_preset_names,
                            "What the parts are for; unless given, mujoco for MJCF and OpenUSD, and else planning");
    });
    declare_rule(table, settings.all);
    table.integer("--total-parts", settings.total_parts, 1, RobotFitOptions::max_total_parts,
                  "Spend this many parts on the whole robot, where they end the most false alarms");
    table.length_or_zero("--padding", settings.padding, "How far every fitted part reaches beyond its link");
    table
        .add("--keep-links", "GLOB,GLOB", "These links keep their own collision geometry",
             [&settings](const std::string& text) {
                 for (const std::string& pattern : listed_names(text))
                     settings.rules.push_back({pattern, {.keeps = true}});
                 return Result<>();
             })
        .repeats = true;
    table
        .add("--link", "GLOB:SETTING,...",
             "For these links: fit, keep, gap=L, parts=N, shapes=A+B or vertices=N; may be repeated",
             [&settings](const std::string& text) {
                 return parse_pattern_rule(text).map(
                     [&](PatternRule rule) { settings.rules.push_back(std::move(rule)); });
             })
        .repeats = true;
}

Result<RobotFitOptions> read_robot_settings(const Path& path, std::vector<std::string>& warnings) {
    HITLAB_TRY(text, read_text(path));
    const Result<JsonDocument> document = JsonDocument::parse(text);
    if (!document) return fail_in(path_text(path), document.error());
    const JsonView root = document->root();
    check_format(root, robot_settings_format, 1);
    RobotFitOptions settings;
    Options table;
    declare_robot_settings(table, settings);
    set_from_members(root, table, {"preset", "total_parts", "padding", "max_gap", "parts", "shapes", "vertices"});
    for (const JsonView& item : root["links"].items()) {
        PatternRule read{item["match"].string()};
        if (item["keep"]) read.rule.keeps = item["keep"].boolean(false);
        Options own;
        declare_rule(own, read.rule);
        set_from_members(item, own, {"max_gap", "parts", "shapes", "vertices"});
        settings.rules.push_back(std::move(read));
    }
    if (const Result<> status = document->status(); !status) return fail_in(path_text(path), status.error());
    document->warn_of_unread_members();
    for (const std::string& warning : document->warnings())
        warnings.push_back(fmt::format("{}: {}", path_text(path), warning));
    return settings;
}

std::string robot_settings_text(const RobotFitOptions& settings) {
    Json::Members members{{"format", robot_settings_format}, {"version", 1}};
    if (settings.preset) members.emplace_back("preset", robot_preset_names[static_cast<std::size_t>(*settings.preset)]);
    if (settings.total_parts) members.emplace_back("total_parts", *settings.total_parts);
    if (settings.padding > 0) members.emplace_back("padding", settings.padding);
    std::ranges::copy(rule_members(settings.all), std::back_inserter(members));
    std::vector<Json> links;
    for (const auto& [pattern, rule] : settings.rules) {
        Json::Members own = rule_members(rule);
        own.insert(own.begin(), {"match", pattern});
        links.push_back(Json::object(own));
    }
    members.emplace_back("links", Json::list(links));
    return Json::document(members).text() + "\n";
}

RobotFitOptions overridden(RobotFitOptions stored, const RobotFitOptions& given) {
    stored.all = stored.all.with(given.all);
    stored.rules.insert(stored.rules.end(), given.rules.begin(), given.rules.end());
    if (given.preset) stored.preset = given.preset;
    if (given.total_parts) stored.total_parts = given.total_parts;
    if (given.padding > 0) stored.padding = given.padding;
    stored.poses = given.poses;
    return stored;
}

}  // namespace hitlab::ops
