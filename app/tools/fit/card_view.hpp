#pragma once

#include "core/ops/batch/review.hpp"

namespace hitlab {

/// Draws a tick, a cross or a dash in a square, so that colour is not the only signal.
void draw_check_mark(CheckVerdict mark, const glm::vec2& corner, float side);

void draw_card_verdict(const ReportCard& card);
/// Draws a row for each check, or for each failure. The failure named `explained`, or else the first, also shows its
/// explanation. Returns the row that was clicked.
std::optional<CardRow> draw_card_rows(const ReportCard& card, bool only_failures, std::string_view explained = {});
/// Draws the rows below the checks: the parts and the shot agreement.
void draw_card_figures(const ColliderPtr& collider, const Score& score);

/// Warns that a model of this size is probably in millimetres. Returns whether the user pressed the fix.
bool offer_millimetres(double longest_side, float button_width = -1);

}  // namespace hitlab
