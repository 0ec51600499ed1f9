#pragma once

#include "core/fit/contact/checks.hpp"

namespace hitlab {

/// One check of a collider, in words for a table.
struct CardRow {
    std::string_view name;
    CheckVerdict verdict = CheckVerdict::not_applicable;
    /// A few words, such as "3.2 cm, within 7.5 cm".
    std::string value;
    std::string sentence;
    /// Where to look, in the model's own coordinates.
    std::optional<Vec3> place;
};

/// The contact checks of any collider, as they are shown.
struct ReportCard {
    /// In the world's metres.
    ContactReport contact;
    /// In the order of the report's checks.
    std::vector<CardRow> rows;

    /// From the report on a model that was stretched by `scale`.
    static ReportCard of(ContactReport report, const Vec3& scale = Vec3(1));

    [[nodiscard]] bool passes() const { return contact.passes(); }
    [[nodiscard]] std::vector<CardRow> failures() const;
    /// "Passes every check", or "Fails: gap, top".
    [[nodiscard]] std::string verdict() const;
};

/// Grades the colliders of a model at the size that it has in the world. It studies the model once.
class CardGrader {
public:
    /// A `max_gap` of 0 is the default for that size.
    CardGrader(const ColliderPtr& model, double max_gap, const Vec3& scale);

    /// `collider` is in the model's coordinates, and may be null.
    [[nodiscard]] ReportCard grade(const ColliderPtr& collider) const;

private:
    Vec3 scale_;
    ContactChecker checker_;
};

/// "2 boxes, 1 hull", or for a lone mesh "1,200 triangles". `collider` may be null.
std::string describe_parts(const ColliderPtr& collider);

}  // namespace hitlab
