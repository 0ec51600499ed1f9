#include "core/ops/batch/joins.hpp"

#include "core/base/text.hpp"

namespace hitlab::ops {
namespace {

/// In metres. Floors and sides that differ by no more than this meet.
constexpr double max_step = 0.01;

double error_of(const TileEdge::Sample& sample) {
    return std::abs(sample.collider_height - sample.point.y);
}

/// Returns the highest step that `own` is to blame for when the two sides touch, and its place.
std::pair<double, Vec3> step_between(const TileEdge& own, const TileEdge& other) {
    std::pair<double, Vec3> worst(0, Vec3(0));
    if (std::abs(own.length - other.length) > max_step) return worst;
    for (std::size_t i = 0; i < own.samples.size(); ++i) {
        // The two run in opposite directions.
        const auto &here = own.samples[i], &there = other.samples[own.samples.size() - 1 - i];
        if (!here || !there) continue;
        const double in_the_models = std::abs(here->point.y - there->point.y);
        if (in_the_models > max_step) return {0, Vec3(0)};
        const double step = std::abs(here->collider_height - there->collider_height) - in_the_models;
        if (step > worst.first && error_of(*here) >= error_of(*there)) worst = {step, here->point};
    }
    return worst;
}

std::optional<ContactCheck> worst_join_of(const ModelReview& tile, std::span<const ModelReview> kit) {
    std::optional<ContactCheck> failure;
    double highest = max_step;
    for (const TileEdge& edge : tile.card.value().contact.edges) {
        const auto is_off = [](const auto& sample) { return sample && error_of(*sample) > max_step / 2; };
        if (std::ranges::none_of(edge.samples, is_off)) continue;
        for (const ModelReview& other : kit) {
            for (const TileEdge& theirs :
                 other.card ? std::span(other.card->contact.edges) : std::span<const TileEdge>()) {
                const auto [step, place] = step_between(edge, theirs);
                if (step <= highest) continue;
                highest = step;
                const std::string name = &other == &tile ? "its own other side" : path_text(other.model.filename());
                failure = {"tiles", CheckVerdict::failed,
                           fmt::format("Its floor meets that of {} with a step of {}.", name, format_metres(step)),
                           place};
            }
        }
    }
    return failure;
}

}  // namespace

void check_joins(std::span<ModelReview> kit) {
    for (ModelReview& tile : kit) {
        if (!tile.card || tile.card->contact.edges.empty()) continue;
        const std::optional<ContactCheck> failure = worst_join_of(tile, kit);
        if (!failure && !tile.alone) continue;
        ContactReport report = std::exchange(tile.alone, std::nullopt).value_or(tile.card->contact);
        if (failure && report.tiles == true) {
            tile.alone = report;
            *std::ranges::find(report.checks, "tiles", &ContactCheck::name) = *failure;
            report.tiles = false;
        }
        tile.card = ReportCard::of(std::move(report));
    }
}

}  // namespace hitlab::ops
