#pragma once

#include "core/ops/batch/review.hpp"

namespace hitlab {

/// A tick, a cross or a dash, in a square of this side, so that colour is not the only signal.
void draw_check_mark(CheckVerdict mark, const glm::vec2& corner, float side);

/// The card's verdict, with a mark before it.
void draw_card_verdict(const ReportCard& card);
/// A line for each check, or for each that fails. The one named `explained` gets its sentence too, or else the first
/// that fails. Returns the row that was clicked.
std::optional<CardRow> draw_card_rows(const ReportCard& card, bool only_failures, std::string_view explained = {});
/// The lines that follow those: the parts, and how many shots agree.
void draw_card_figures(const ColliderPtr& collider, const Score& score);

/// Says that a model of this size looks as if it were in millimetres. True if the mend was asked for.
bool offer_millimetres(double longest_side, float button_width = -1);

}  // namespace hitlab
