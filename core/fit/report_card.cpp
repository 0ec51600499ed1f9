#include "core/fit/report_card.hpp"

#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// A check's title, and a short text for each CheckVerdict.
struct CheckWords {
    std::string_view check, title;
    std::array<const char*, 3> values;
};

constexpr std::array<CheckWords, 9> check_words{{
    {"gap", "Gap", {"", "no collider", ""}},
    {"stands", "Stands", {"as the model does", "not as the model does", "nor does the model"}},
    {"top", "Top", {"level with the model's", "too high or too low", "the model has none"}},
    {"openings", "Openings", {"stay open", "closed or narrowed", "the model has none"}},
    {"floors", "Floors", {"at the model's height", "too high, too low or uneven", "the model has none"}},
    {"tiles", "Tiles", {"ends at its four sides", "would not join", "the model is none"}},
    {"passage", "Passage", {"the player gets through", "the player is stopped", "the model has none"}},
    {"rolls", "Rolls", {"as the model does", "out of round", "nor does the model"}},
    {"crooked", "Crooked", {"none of its boxes", "one of its boxes", ""}},
}};

ColliderPtr at_scale(const ColliderPtr& collider, const Vec3& scale) {
    return !collider || scale == Vec3(1) ? collider : transformed(*collider, Affine{scaling(scale)});
}

}  // namespace

ReportCard ReportCard::of(ContactReport report, const Vec3& scale) {
    ReportCard card{std::move(report)};
    const ContactReport& contact = card.contact;
    const bool has_collider = std::isfinite(contact.gap);
    for (const ContactCheck& check : contact.checks) {
        const auto* const words = std::ranges::find(check_words, check.name, &CheckWords::check);
        assert(words != check_words.end());
        CardRow row{words->title, check.verdict, words->values[static_cast<std::size_t>(check.verdict)],
                    check.sentence};
        const bool is_gap = check.name == "gap";
        if (is_gap && has_collider) {
            row.value =
                fmt::format("{}, {} {}", format_metres(contact.gap),
                            check.verdict == CheckVerdict::passed ? "within" : "over", format_metres(contact.max_gap));
        }
        if (!has_collider) row.value = check.verdict == CheckVerdict::failed ? "no collider" : "";
        // The position of the widest gap is shown even if the check passes.
        if (has_collider && (check.verdict == CheckVerdict::failed || (is_gap && contact.gap > 0)))
            row.place = check.place / scale;
        card.rows.push_back(std::move(row));
    }
    return card;
}

std::vector<CardRow> ReportCard::failures() const {
    std::vector<CardRow> failed = rows;
    std::erase_if(failed, [](const CardRow& row) { return row.verdict != CheckVerdict::failed; });
    return failed;
}

std::string ReportCard::verdict() const {
    if (!std::isfinite(contact.gap)) return "No collider";
    std::vector<std::string> names;
    for (const CardRow& row : failures()) names.push_back(lower_case(row.name));
    return names.empty() ? "Passes every check" : "Fails: " + join(names, ", ");
}

CardGrader::CardGrader(const ColliderPtr& model, double max_gap, const Vec3& scale, const PlayerCapsule& player)
    : scale_(scale), checker_(at_scale(model, scale), max_gap, Footing::floor, player) {}

ReportCard CardGrader::grade(const ColliderPtr& collider) const {
    return ReportCard::of(checker_.check(at_scale(collider, scale_)), scale_);
}

std::string describe_parts(const ColliderPtr& collider) {
    if (!collider || collider->parts().empty()) return "none";
    const std::vector<Part>& parts = collider->parts();
    if (const Mesh* mesh = as_mesh(parts[0]); mesh && parts.size() == 1)
        return counted(mesh->triangles.size(), "triangle");
    std::vector<std::pair<std::size_t, std::string_view>> counts;
    for (std::size_t type = 0; type < shape_type_names.size(); ++type)
        counts.emplace_back(std::ranges::count(parts, static_cast<ShapeType>(type), type_of), shape_type_names[type]);
    std::ranges::stable_sort(counts, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<std::string> words;
    for (const auto& [count, name] : counts) {
        const char* plural = name == "box" || name == "mesh" ? "es" : "s";
        if (count > 0) words.push_back(fmt::format("{} {}{}", with_commas(count), name, count == 1 ? "" : plural));
    }
    return join(words, ", ");
}

}  // namespace hitlab
