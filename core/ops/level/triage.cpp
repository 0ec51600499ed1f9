#include "core/ops/level/triage.hpp"

#include "core/base/text.hpp"

namespace hitlab::ops {
namespace {

std::string first_name(const LevelFinding& finding, const Scene& scene) {
    return scene.contains(finding.objects[0]) ? scene[finding.objects[0]].name : "";
}

bool passes(const LevelFinding& finding, const Scene& scene, const FindingFilter& filter) {
    if (is_ignored(finding, scene) ? !filter.shows_ignored
                                   : !filter.severities[static_cast<std::size_t>(finding.severity)])
        return false;
    std::string text = describe(finding);
    for (const ObjectId id : finding.objects) text += " " + (scene.contains(id) ? scene[id].name : "");
    return std::ranges::all_of(split(filter.search, ' '),
                               [&](std::string_view word) { return matches(text, fmt::format("*{}*", word)); });
}

}  // namespace

bool covers(const IgnoreRule& rule, ObjectId id, const Scene& scene) {
    if (!scene.contains(id) ||
        (rule.layer && scene[id].layer != *rule.layer && !(scene[id].more_layers() >> *rule.layer & 1)))
        return false;
    // The objects of a Godot scene are named by their paths.
    const auto is_named = [&](const std::string& name) {
        return matches(name, rule.name) || matches(name, "*/" + rule.name);
    };
    while (id != no_object && !is_named(scene[id].name)) id = scene[id].parent;
    return id != no_object;
}

bool is_ruled_out(const LevelFinding& finding, const Scene& scene) {
    const auto is_covered = [&](ObjectId id) {
        return std::ranges::any_of(scene.notes.walk.rules, [&](const IgnoreRule& rule) {
            return rule.kind.value_or(finding.kind) == finding.kind && covers(rule, id, scene);
        });
    };
    // A gap lies between its two objects. In any other finding, each object has the fault itself.
    const bool is_a_gap =
        (finding.kind == FindingKind::crack || finding.kind == FindingKind::narrow) && finding.objects.size() <= 2;
    return is_a_gap ? std::ranges::any_of(finding.objects, is_covered)
                    : std::ranges::all_of(finding.objects, is_covered);
}

bool is_ignored(const LevelFinding& finding, const Scene& scene) {
    const WalkSetup& setup = scene.notes.walk;
    return is_ruled_out(finding, scene) || std::ranges::any_of(setup.ignored, [&](const IgnoredFinding& mark) {
               return finding.lies_at(mark, setup.player);
           });
}

void set_ignored(WalkSetup& setup, const LevelFinding& finding, bool is_ignored) {
    std::erase_if(setup.ignored, [&](const IgnoredFinding& mark) {
        return finding.lies_at(mark, setup.player) && (!is_ignored || mark.point == finding.point);
    });
    if (is_ignored) setup.ignored.push_back({finding.kind, finding.point});
}

Result<IgnoreRule> parse_rule(std::string_view text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string kind = lower_case(trim(text.substr(0, colon)));
    IgnoreRule rule;
    if (const auto* const found = std::ranges::find(finding_kind_names, kind); found != finding_kind_names.end())
        rule.kind = static_cast<FindingKind>(found - finding_kind_names.begin());
    else if (kind != "all")
        return fail("\"{}\" is none of {}, all", excerpt(kind),
                    join({finding_kind_names.begin(), finding_kind_names.end()}, ", "));
    if (colon == text.size()) return rule;
    constexpr std::string_view layer_prefix = "layer=";
    const std::string_view condition = text.substr(colon + 1);
    if (!condition.starts_with(layer_prefix)) {
        rule.name = condition;
        return rule;
    }
    const double layer = parse_number(condition.substr(layer_prefix.size())).value_or(-1);
    if (!(layer >= 0 && layer < layer_count && layer == std::floor(layer)))
        return fail("a layer is a number from 0 to {}, and found \"{}\"", layer_count - 1, excerpt(condition));
    rule.layer = static_cast<int>(layer);
    return rule;
}

std::string describe(const IgnoreRule& rule, const SceneNotes& notes) {
    std::string text = "Every " + (rule.kind ? lower_case(title_of(*rule.kind)) : "finding");
    if (rule.name != "*") text += " on " + rule.name;
    if (!rule.layer) return text;
    const bool is_named = *rule.layer < std::ssize(notes.layer_names) && !notes.layer_names[*rule.layer].empty();
    return text + " in layer " + (is_named ? notes.layer_names[*rule.layer] : std::to_string(*rule.layer));
}

std::string object_names(const LevelFinding& finding, const Scene& scene) {
    constexpr std::size_t max_named = 3;
    std::vector<std::string> names;
    for (const ObjectId id : finding.objects) {
        if (scene.contains(id) && names.size() < max_named) names.push_back(scene[id].name);
    }
    const std::size_t more = finding.objects.size() - std::min(finding.objects.size(), max_named);
    return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

FindingCounts FindingCounts::of(std::span<const LevelFinding> findings, const Scene& scene) {
    FindingCounts counts;
    for (const LevelFinding& finding : findings)
        ++(is_ignored(finding, scene) ? counts.ignored : counts.open[static_cast<std::size_t>(finding.severity)]);
    return counts;
}

std::string FindingCounts::text() const {
    std::vector<std::string> parts;
    for (std::size_t severity = 0; severity < open.size(); ++severity) {
        if (open[severity] > 0) parts.push_back(counted(open[severity], severity_names[severity]));
    }
    if (parts.empty()) parts.emplace_back("Nothing is wrong");
    if (ignored > 0) parts.push_back(with_commas(ignored) + " ignored");
    return join(parts, ", ");
}

std::vector<FindingGroup> listed(std::span<const LevelFinding> findings, const Scene& scene,
                                 const FindingFilter& filter) {
    using Order = FindingFilter::Order;
    using Grouping = FindingFilter::Grouping;
    std::vector<std::tuple<std::string, double, std::size_t>> shown;
    for (std::size_t i = 0; i < findings.size(); ++i) {
        const LevelFinding& finding = findings[i];
        if (!passes(finding, scene, filter)) continue;
        // Sizes of different kinds cannot be compared.
        const std::string name = filter.order == Order::name
                                     ? lower_case(first_name(finding, scene))
                                     : std::string(filter.order == Order::size ? title_of(finding.kind) : "");
        const double rank = filter.order == Order::size  ? -finding.size
                            : filter.order == Order::way ? finding.witness.way.length()
                                                         : 0;
        shown.emplace_back(name, rank, i);
    }
    std::ranges::sort(shown);
    std::vector<FindingGroup> groups;
    std::map<std::string, std::size_t> by_title;
    for (const auto& [name, rank, i] : shown) {
        std::string title;
        if (filter.grouping == Grouping::kind) title = title_of(findings[i].kind);
        if (filter.grouping == Grouping::object) title = first_name(findings[i], scene);
        const auto [known, is_new] = by_title.try_emplace(title, groups.size());
        if (is_new) groups.push_back({title});
        groups[known->second].findings.push_back(i);
    }
    return groups;
}

}  // namespace hitlab::ops
