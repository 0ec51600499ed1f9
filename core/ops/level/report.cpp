#include "core/ops/level/report.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/engines/gltf/gltf.hpp"
#include "core/io/engines/xml.hpp"
#include "core/io/image_file.hpp"
#include "core/ops/level/triage.hpp"
#include "core/view/paint/findings.hpp"
#include "core/view/pick/chase.hpp"
#include "core/walk/overlay.hpp"

namespace hitlab::ops {
namespace {

using writers::add_element;
using writers::add_text_element;

constexpr std::size_t max_measured_places = 1'000'000;
constexpr glm::ivec2 report_picture_size{420, 280};
constexpr std::string_view report_style = R"(
body { background: #171b23; color: #e6e9ef; font: 15px/1.45 system-ui, sans-serif; margin: 2rem; }
h1, h2 { font-weight: 600; margin: 1.4rem 0 .4rem; }
p { color: #98a1b2; margin: .2rem 0; overflow-wrap: anywhere; }
div { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(340px, 1fr)); margin-top: .8rem; }
figure { background: #222834; border-radius: 8px; margin: 0; overflow: hidden; }
figcaption { padding: .6rem .9rem .8rem; }
img { display: block; width: 100%; }
.error { color: #ff6f71; } .warning { color: #ffcf4a; } .note { color: #8fb8ee; }
)";

std::string player_text(const PlayerCapsule& player) {
    std::string text = fmt::format("The player is {} wide and {} tall, and climbs steps of {} and slopes of {:g}°.",
                                   format_metres(2 * player.radius), format_metres(player.height),
                                   format_metres(player.highest_step()), player.slope);
    if (player.jump > 0)
        text += fmt::format(" It jumps {} high at {:g} m/s.", format_metres(player.jump), player.speed);
    if (player.crouch > 0) text += fmt::format(" It crouches to {}.", format_metres(player.crouch));
    return text;
}

std::string point_text(const Vec3& point) {
    return fmt::format("{:.2f}, {:.2f}, {:.2f}", point.x, point.y, point.z);
}

void add_figure(pugi::xml_node grid, const LevelFinding& finding, const Scene& scene, std::size_t number,
                const std::string& picture) {
    const pugi::xml_node figure = add_element(grid, "figure", {{"id", std::to_string(number)}});
    add_element(figure, "img", {{"src", picture}, {"alt", describe(finding)}});
    const pugi::xml_node caption = add_element(figure, "figcaption");
    add_text_element(caption, "strong", fmt::format("{}. {}", number, describe(finding)));
    const std::string_view severity = severity_names[static_cast<std::size_t>(finding.severity)];
    add_element(caption, "span", {{"class", severity}}).text() = std::string(severity).c_str();
    add_text_element(caption, "p", "On " + object_names(finding, scene));
    const Way& way = finding.witness.way;
    add_text_element(
        caption, "p",
        fmt::format("At {}, after {} from the start{}", point_text(finding.point), format_metres(way.length()),
                    way.jumps.empty() ? "" : " with " + counted(way.jumps.size(), "jump")));
}

}  // namespace

std::string level_report(std::string_view title, const Scene& scene, const LevelCheck& check) {
    const std::vector<LevelFinding>& findings = check.findings();
    std::vector<std::string> pictures(findings.size());
    parallel_each(findings.size(), [&](std::size_t i) {
        if (is_ignored(findings[i], scene)) return;
        const View view(view_of(findings[i], check.player(), check.surfaces(), {}), report_picture_size);
        pictures[i] = writers::data_uri("image/png", png_bytes(paint_finding(findings[i], check, view)));
    });

    pugi::xml_document page;
    page.append_child(pugi::node_doctype).set_value("html");
    const pugi::xml_node html = add_element(page, "html", {{"lang", "en"}});
    const pugi::xml_node head = add_element(html, "head"), body = add_element(html, "body");
    add_element(head, "meta", {{"charset", "utf-8"}});
    const std::string heading = fmt::format("Level check of {}", title);
    add_text_element(head, "title", heading);
    add_text_element(head, "style", report_style);
    add_text_element(body, "h1", heading);
    add_text_element(body, "strong", FindingCounts::of(findings, scene).text());
    add_text_element(body, "p",
                     fmt::format("{} From {}, it reaches {} m².", player_text(check.player()),
                                 point_text(check.reach().places()[0].stance.feet),
                                 with_commas(static_cast<std::size_t>(std::lround(check.reach().area())))));
    const double missed =
        unreached_overlay(check.surfaces(), check.player(), check.reach(), max_measured_places).area();
    if (missed >= 1)
        add_text_element(
            body, "p",
            fmt::format(
                "Another {} m² nearby look walkable, but are never reached, and so were not checked. Roofs count too.",
                with_commas(static_cast<std::size_t>(missed))));
    add_text_element(body, "p",
                     "In the pictures, dots mark the fault, the white line is the player's way there, and the red one "
                     "shows the fault.");
    std::size_t number = 0;
    for (const FindingGroup& group :
         listed(findings, scene, {.shows_ignored = false, .grouping = FindingFilter::Grouping::kind})) {
        add_text_element(body, "h2", fmt::format("{} ({})", group.title, group.findings.size()));
        add_text_element(body, "p", meaning_of(findings[group.findings[0]].kind));
        const pugi::xml_node grid = add_element(body, "div");
        for (const std::size_t i : group.findings) add_figure(grid, findings[i], scene, ++number, pictures[i]);
    }
    return writers::print_xml(page);
}

}  // namespace hitlab::ops
