#pragma once

#include "app/document/background_answer.hpp"
#include "app/document/drop_test.hpp"
#include "app/document/fitter.hpp"
#include "app/tools/fit/subject.hpp"
#include "core/ops/batch/review.hpp"
#include "core/ops/score.hpp"

namespace hitlab {

/// Keeps the report card of the subject's collider up to date, shows where a check fails, and drops the collider.
class ReportView {
public:
    /// Call it every frame. The collider is graded with the fitter's gap, tolerance and names to leave out.
    void update(Context& context, const FitSubject& subject, const Fitter& fitter);
    /// `brief` leaves out all but the verdict and what fails.
    void panel(Context& context, const FitSubject& subject, bool brief);
    void drop_button(Context& context, const FitSubject& subject, float width);
    void draw(Sketch& sketch, const FitSubject& subject) const;

    /// Moves the camera to the location of a check and marks it, as soon as the card is ready.
    void look_at(std::string_view check) {
        focus_ = check;
        wants_camera_move_ = true;
    }
    /// Removes the mark and the dropped copy. Returns whether there was either.
    bool clear();
    /// Returns null until the subject has been graded. The report may be for its previous collider.
    [[nodiscard]] const ops::ScoreReport* grades(const FitSubject& subject) const;
    /// Returns the transform to draw the subject with, which differs from its own during a drop test.
    [[nodiscard]] Affine pose(const Context& context, const FitSubject& subject) const;
    [[nodiscard]] bool is_dropping() const { return drop_.has_value(); }
    [[nodiscard]] std::string drop_verdict(const Context& context) const;

private:
    /// Everything that the grades depend on.
    struct Question {
        AssetPtr model;
        ColliderPtr collider;
        Vec3 scale{1};
        double max_gap = 0, tolerance = 0;
        PlayerCapsule player;
        std::vector<std::string> leave_out;

        bool operator==(const Question&) const = default;
    };
    struct CameraMove {
        Camera from, to;
        /// The camera as this move last set it. If the camera differs, the user has taken over.
        Camera last;
        double started = 0;
    };
    struct Drop {
        DropTest test;
        FitSubject subject;
        double started = 0;
    };

    [[nodiscard]] ops::ScoreRequest request_for(const Question& question) const;
    [[nodiscard]] const CardRow* focused_row(const FitSubject& subject) const;
    void begin_camera_move(const Context& context, const FitSubject& subject, const CardRow& row);
    void move_camera(Context& context);
    void draw_ground(Sketch& sketch) const;

    BackgroundAnswer<Question, ops::ScoreReport, WhenOutdated::finish> grades_;
    std::string focus_;
    ObjectId focus_object_ = no_object;
    bool wants_camera_move_ = false;
    std::optional<CameraMove> move_;
    std::optional<Drop> drop_;
};

/// Draws a tick, a cross or a dash in a square, so that colour is not the only signal.
void draw_check_mark(CheckVerdict mark, const glm::vec2& corner, float side);

void draw_card_verdict(const ReportCard& card);
/// Draws a row for each check that applies, or for each failure. The failure named `explained`, or else the first, also
/// shows its explanation. Returns the row that was clicked.
std::optional<CardRow> draw_card_rows(const ReportCard& card, bool only_failures, std::string_view explained = {});
/// Draws the rows below the checks: the parts and the shot agreement.
void draw_card_figures(const ColliderPtr& collider, const Score& score);

}  // namespace hitlab
