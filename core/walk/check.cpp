#include "core/walk/check.hpp"

#include "core/base/text.hpp"
#include "core/walk/check/inspection.hpp"

namespace hitlab {
namespace {

struct KindWords {
    std::string_view title, measure, meaning;
};

/// These are in the order of FindingKind. A kind without a measure has an area.
constexpr std::array<KindWords, finding_kind_names.size()> kind_words{{
    {"Crack", "wide", "A slit or a hole that is too narrow for the player, but that shots and light pass through."},
    {"Narrow opening", "wide", "An opening that is too narrow for the player, and that has no short way round it."},
    {"Fall", "long", "An edge that the player can walk or jump off, with nothing below."},
    {"Ghost", "from a collider", "A visible surface that the player walks through, with no collider nearby."},
    {"Invisible wall", "from sight", "A collider that stops the player where nothing can be seen."},
    {"Snag", "high", "A collider's lip, higher than the step, where the visible floor has none."},
    {"Trap", "", "A place that the player gets into, and from which it has no way back to the start."},
    {"Flipped face", "",
     "A floor or a wall that stops the player only with the backs of its triangles, which engines skip."},
}};

}  // namespace

bool LevelFinding::lies_at(const IgnoredFinding& mark, const PlayerCapsule& player) const {
    return mark.kind == kind && std::ranges::any_of(spots, [&](const Vec3& spot) {
               return distance(spot, mark.point) <= 2 * player.radius;
           });
}

Result<std::vector<LevelFinding>> check_level(const CharacterController& controller, const World& surfaces, Reach reach,
                                              Progress* progress) {
    reach.find_returns(controller, progress);
    Inspection inspection;
    HITLAB_CHECK(inspection.update({controller, surfaces, reach}, {}, true, progress));
    return inspection.findings();
}

std::string_view title_of(FindingKind kind) {
    return kind_words[static_cast<std::size_t>(kind)].title;
}

std::string_view meaning_of(FindingKind kind) {
    return kind_words[static_cast<std::size_t>(kind)].meaning;
}

std::string describe(const LevelFinding& finding) {
    const KindWords& words = kind_words[static_cast<std::size_t>(finding.kind)];
    if (words.measure.empty())
        return fmt::format("{}, {:.{}f} m²", words.title, finding.size, finding.size < 10 ? 1 : 0);
    return fmt::format("{}, {} {}", words.title, format_metres(finding.size), words.measure);
}

}  // namespace hitlab
