#include "core/ops/batch/summary.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/io/csv.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/joins.hpp"

namespace hitlab::ops {
namespace {

constexpr std::array<std::string_view, 4> status_names{"fitted", "unchanged", "failed", "exported"};
/// A sheet of twelve by twelve tiles is about 2,800 pixels wide. Beyond that, the best models are left out.
constexpr std::size_t max_sheet_tiles = 144;

std::string check_cells(const BatchRow& row, const ModelReview& review) {
    if (!review.card || !review.problem.empty()) return ",,,,,,,,,,,,,,";
    const ContactReport& contact = review.card->contact;
    std::string cells = fmt::format(",{},{},{},{},{}", review.card->passes(), contact.max_gap, contact.gap,
                                    contact.bulge, contact.uncovered);
    const auto cell = [](const std::optional<bool>& passed) { return passed ? fmt::format(",{}", *passed) : ","; };
    for (const std::optional<bool>& passed :
         {contact.stands, contact.top, contact.openings, std::optional(!contact.crooked),
          std::optional(row.is_accepted), contact.floors, contact.tiles, contact.passage, contact.rolls})
        cells += cell(passed);
    return cells;
}

}  // namespace

void BatchSummary::add(const BatchRow& row, ModelReview review) {
    review.asset.reset();
    if (row.status == BatchRow::Status::failed) review.problem = row.problem;
    // Models with checks are not sorted by agreement, so those that pass stay in name order.
    const auto badness = [](const ModelReview& each) {
        return std::pair(each.rank(), each.card || !each.problem.empty() ? 0 : each.fit.result.score.agreement);
    };
    const auto place = std::ranges::upper_bound(reviews_, badness(review), {}, badness) - reviews_.begin();
    rows_.insert(rows_.begin() + place, row);
    reviews_.insert(reviews_.begin() + place, std::move(review));
    if (reviews_.size() > max_sheet_tiles) reviews_[std::max<std::size_t>(place, max_sheet_tiles)].picture.reset();
}

void BatchSummary::check_joins(std::span<BatchRow> rows) {
    ops::check_joins(reviews_);
    for (std::size_t i = 0; i < reviews_.size(); ++i) {
        if (!reviews_[i].alone) continue;
        BatchRow& row = *std::ranges::find(rows, rows_[i].model, &BatchRow::model);
        if (!row.is_accepted && row.status != BatchRow::Status::failed)
            row.problem = reviews_[i].card.value().contact.faults();
        // It moves up among those that fall short.
        ModelReview review = std::move(reviews_[i]);
        reviews_.erase(reviews_.begin() + static_cast<std::ptrdiff_t>(i));
        rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(i));
        add(row, std::move(review));
    }
}

std::string BatchSummary::csv(bool with_checks) const {
    std::string text = "model,status,kind,parts,agreement,phantom,leak,seconds,output,problem";
    text +=
        with_checks
            ? ",passes,max_gap,gap,bulge,uncovered,stands,top,openings,straight,accepted,floors,tiles,passage,rolls\n"
            : "\n";
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const BatchRow& row = rows_[i];
        const std::string figures =
            row.status == BatchRow::Status::failed
                ? ",,,,,,"
                : fmt::format("{},{},{},{},{},{:.3f},{}", row.kind, row.parts, row.score.agreement, row.score.phantom,
                              row.score.leak, row.seconds, csv_text(with_slashes(row.output)));
        text += fmt::format("{},{},{},{}{}\n", csv_text(row.model.generic_string()),
                            status_names[static_cast<std::size_t>(row.status)], figures, csv_text(row.problem),
                            with_checks ? check_cells(row, reviews_[i]) : "");
    }
    return text;
}

Image BatchSummary::sheet(std::string_view title) const {
    std::vector<SheetTile> tiles;
    std::set<ShapeType> types;
    for (const ModelReview& review : std::span(reviews_).first(std::min(reviews_.size(), max_sheet_tiles))) {
        tiles.push_back(review.tile());
        if (review.fit.is_accepted) tiles.back().verdict += "; accepted";
        if (!review.doubts.empty()) tiles.back().verdict += "; " + lower_case(review.doubt_label());
        if (!review.problem.empty()) continue;
        for (const Shape& part : review.fit.result.collider->parts()) types.insert(type_of(part));
    }
    std::string heading = fmt::format("{} · {}", title, review_summary(reviews_));
    if (tiles.size() < reviews_.size()) heading += fmt::format(" · the worst {} are shown", tiles.size());
    return paint_sheet(heading, tiles, std::vector(types.begin(), types.end()));
}

}  // namespace hitlab::ops
