#pragma once

#include "app/document/background_answer.hpp"
#include "app/document/drop_test.hpp"
#include "app/tools/fit/subject.hpp"
#include "core/ops/score.hpp"

namespace hitlab {

/// Keeps the report card of the subject's collider up to date, shows where a check fails, and drops the collider.
class ReportView {
public:
    /// Call it every frame. `max_gap` is in the world's metres, and `tolerance` the score's.
    void update(Context& context, const FitSubject& subject, double max_gap, double tolerance);
    /// `brief` leaves out all but the verdict and what fails.
    void panel(Context& context, const FitSubject& subject, bool brief);
    void drop_button(Context& context, const FitSubject& subject, float width);
    void draw(Sketch& sketch, const FitSubject& subject) const;

    /// Flies to the place of a check, and marks it; as soon as there is a card, if there is none yet.
    void look_at(std::string_view check) {
        focus_ = check;
        wants_flight_ = true;
    }
    /// Takes away the mark and the dropped copy. False if there was neither.
    bool clear();
    /// Null until the subject has been graded. They may be those of its collider a moment ago.
    [[nodiscard]] const ops::ScoreReport* grades(const FitSubject& subject) const;
    /// Where the subject is shown: where it stands, unless it is being dropped.
    [[nodiscard]] Affine pose(const Context& context, const FitSubject& subject) const;
    [[nodiscard]] bool is_dropping() const { return drop_.has_value(); }
    /// While it is being dropped, what has become of it so far.
    [[nodiscard]] std::string drop_verdict(const Context& context) const;

private:
    /// All that the grades depend on.
    struct Question {
        AssetPtr model;
        ColliderPtr collider;
        Vec3 scale{1};
        double max_gap = 0, tolerance = 0;

        bool operator==(const Question&) const = default;
    };
    struct CameraMove {
        Camera from, to;
        /// Where it last put the camera. If that is elsewhere, the user has taken over.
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
    void begin_flight(const Context& context, const FitSubject& subject, const CardRow& row);
    void move_camera(Context& context);
    void draw_ground(Sketch& sketch) const;

    BackgroundAnswer<Question, ops::ScoreReport, WhenOutdated::finish> grades_;
    std::string focus_;
    ObjectId focus_object_ = no_object;
    bool wants_flight_ = false;
    std::optional<CameraMove> move_;
    std::optional<Drop> drop_;
};

}  // namespace hitlab
