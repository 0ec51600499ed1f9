#pragma once

#include <memory>
#include <optional>

#include "app/document/jobs.hpp"

namespace hitlab {

/// What to do with a running job whose question is out of date.
enum class WhenOutdated : std::uint8_t {
    restart,  ///< It is abandoned for the new question.
    finish,   ///< It runs to its end first. During a drag, answers then follow as fast as they can.
};

/// Keeps the answer to a changing question up to date in the background. A Question holds all that the answer depends
/// on, and can be compared. Each is worked on only once, also if its job fails or is cancelled.
template <class Question, class Answer, WhenOutdated Policy = WhenOutdated::restart>
class BackgroundAnswer {
public:
    /// Call it every frame. `label` names the job. `make_work` is called on the main thread if a job is due, and
    /// returns what runs in the background: a function from Progress& to Result<Answer>.
    void ask(Jobs& jobs, const char* label, const std::optional<Question>& question, bool may_start,
             const auto& make_work) {
        asked_ = question;
        if (!question || question == started_ || !may_start) return;
        if (Policy == WhenOutdated::finish && jobs.find(label)) return;
        started_ = question;
        jobs.start(label, [this, question, work = make_work()](Progress& progress) -> Result<Jobs::Finish> {
            Result<Answer> answer = work(progress);
            HITLAB_CHECK(answer);
            return [this, question, found = std::make_shared<const Answer>(*std::move(answer))] {
                if (question != started_) return;
                answered_ = question;
                answer_ = found;
            };
        });
    }

    /// Returns the answer to the question that was last asked, or null.
    [[nodiscard]] std::shared_ptr<const Answer> current() const { return asked_ == answered_ ? answer_ : nullptr; }
    /// Returns the last answer that came, which may be out of date, or null.
    [[nodiscard]] const std::shared_ptr<const Answer>& latest() const { return answer_; }
    /// The question that latest() answers.
    [[nodiscard]] const std::optional<Question>& answered() const { return answered_; }

private:
    std::optional<Question> asked_, started_, answered_;
    std::shared_ptr<const Answer> answer_;
};

}  // namespace hitlab
