#pragma once

#include "core/fit/contact/checks.hpp"

namespace hitlab {

/// One check of a collider, as a row of a table.
struct CardRow {
    std::string_view name;
    CheckVerdict verdict = CheckVerdict::not_applicable;
    /// A few words, such as "3.2 cm, within 7.5 cm".
    std::string value;
    std::string sentence;
    /// The position to show, in the model's coordinates.
    std::optional<Vec3> place;
};

/// The contact checks of a collider, formatted for display.
struct ReportCard {
    /// Its lengths are world metres.
    ContactReport contact;
    /// The rows are in the order of the report's checks.
    std::vector<CardRow> rows;

    /// Makes a card from the report on a model that was scaled by `scale`.
    static ReportCard of(ContactReport report, const Vec3& scale = Vec3(1));

    [[nodiscard]] bool passes() const { return contact.passes(); }
    [[nodiscard]] std::vector<CardRow> failures() const;
    /// Returns a summary such as "Passes every check" or "Fails: gap, top".
    [[nodiscard]] std::string verdict() const;
};

/// Grades the colliders of a model at its world scale. It analyses the model once.
class CardGrader {
public:
    /// A `max_gap` of 0 selects the default for that size.
    CardGrader(const ColliderPtr& model, double max_gap, const Vec3& scale, const PlayerCapsule& player = {});

    /// `collider` is in the model's coordinates, and may be null.
    [[nodiscard]] ReportCard grade(const ColliderPtr& collider) const;

private:
    Vec3 scale_;
    ContactChecker checker_;
};

/// Returns a text such as "2 boxes, 1 hull", or "1,200 triangles" for a single mesh. `collider` may be null.
std::string describe_parts(const ColliderPtr& collider);

}  // namespace hitlab
