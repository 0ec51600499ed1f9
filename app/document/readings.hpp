#pragma once

#include "app/document/background_answer.hpp"
#include "app/document/document.hpp"
#include "core/measure/reading.hpp"
#include "core/view/pick/rulers.hpp"

namespace hitlab {

/// The values of a scene's measurements, kept up to date in the background.
class Readings {
public:
    struct Entry {
        ObjectId object = no_object;
        std::size_t index = 0;    ///< The index in its object's measurements.
        Measurement measurement;  ///< In world space.
        /// While a change is being measured, these keep their previous values.
        std::optional<Result<Reading>> reading;
        std::vector<PlaneSweep> sweeps;
        bool is_current = false;
        std::optional<MeasurementPlace> other_end;  ///< A ruler's other end.

        /// Returns where the measurement is stored in the scene.
        [[nodiscard]] std::vector<MeasurementPlace> places() const {
            if (other_end) return {{object, index}, *other_end};
            return {{object, index}};
        }
    };

    /// Call it every frame. With `sweep`, paths also get plane sweeps.
    void update(const Document& document, Jobs& jobs, const std::optional<SweepOptions>& sweep);

    /// Returns the measurements of the visible objects.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] const Entry* find(ObjectId object, std::size_t index) const;

private:
    struct Source {
        ColliderPtr triangles;
        Affine transform;
        double weld = 0;

        bool operator==(const Source&) const = default;
    };
    /// Everything that a reading depends on.
    struct Question {
        MeasurementPlace place;
        Source source;
        Measurement measurement;
        std::optional<SweepOptions> sweep;

        bool operator==(const Question&) const = default;
    };
    struct Answer {
        Result<Reading> reading;
        std::vector<PlaneSweep> sweeps;
        /// The surface is cached, because dragging a point measures it repeatedly.
        std::shared_ptr<const Surface> surface;
    };

    void list_measurements(const Stage& stage);
    void take_answer();
    static Answer measure(const Question& question, std::shared_ptr<const Surface> surface, Progress& progress);

    std::vector<Entry> entries_;
    std::vector<Question> questions_;  ///< One for each entry.
    std::optional<SweepOptions> sweep_;
    std::pair<std::uint64_t, std::uint64_t> listed_for_{~std::uint64_t{0}, 0};
    /// Measures the first entry that is out of date.
    BackgroundAnswer<Question, Answer, WhenOutdated::finish> answer_;
};

}  // namespace hitlab
