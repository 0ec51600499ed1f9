#include "app/document/readings.hpp"

namespace hitlab {

const Readings::Entry* Readings::find(ObjectId object, std::size_t index) const {
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.object == object && entry.index == index; });
    return found == entries_.end() ? nullptr : &*found;
}

void Readings::update(const Document& document, Jobs& jobs, const std::optional<SweepOptions>& sweep) {
    const std::pair now(document.generation(), document.revision());
    if (now.first != listed_for_.first) *this = {};
    if (now != listed_for_ || sweep != sweep_) {
        listed_for_ = now;
        sweep_ = sweep;
        list_measurements(document.stage());
    }
    take_answer();
    const auto stale = std::ranges::find(entries_, false, &Entry::is_current);
    if (stale == entries_.end()) return;
    const Question& question = questions_[stale - entries_.begin()];
    answer_.ask(jobs, "Measuring", question, true, [&] {
        const bool has_surface = answer_.latest() && answer_.answered()->source == question.source;
        return [question, surface = has_surface ? answer_.latest()->surface : nullptr](Progress& progress) {
            return measure(question, surface, progress);
        };
    });
}

void Readings::list_measurements(const Stage& stage) {
    std::vector<Entry> entries;
    std::vector<Question> questions;
    for (const auto& [place, measurement, other_end] : measurements_of(stage)) {
        const auto [id, index] = place;
        Entry& entry = entries.emplace_back(Entry{id, index, measurement, {}, {}, true, other_end});
        Question& question = questions.emplace_back(
            Question{place, {stage.surface_of(id), stage.world_transform(id), measurement.weld}, measurement});
        question.measurement.name.clear();
        if (measurement.kind == Measurement::Kind::path) question.sweep = sweep_;
        if (measurement.points.size() < measurement.points_needed()) continue;
        if (measurement.kind == Measurement::Kind::ruler) {
            entry.reading = straight_reading(measurement.points);
            continue;
        }
        entry.is_current = false;
        if (const Entry* old = find(id, index); old && old->measurement.kind == measurement.kind) {
            entry.reading = old->reading;
            entry.sweeps = old->sweeps;
            entry.is_current = old->is_current && questions_[old - entries_.data()] == question;
        }
    }
    entries_ = std::move(entries);
    questions_ = std::move(questions);
}

// An out-of-date answer is shown too, which gives a live preview during a drag.
void Readings::take_answer() {
    const std::optional<Question>& question = answer_.answered();
    const Entry* found = question ? find(question->place.object, question->place.index) : nullptr;
    if (!found || found->is_current || found->measurement.kind != question->measurement.kind) return;
    Entry& entry = entries_[found - entries_.data()];
    entry.reading = answer_.latest()->reading;
    entry.sweeps = answer_.latest()->sweeps;
    entry.is_current = questions_[found - entries_.data()] == question;
}

Readings::Answer Readings::measure(const Question& question, std::shared_ptr<const Surface> surface,
                                   Progress& progress) {
    if (!surface) {
        Mesh mesh;
        mesh.append(*as_mesh(question.source.triangles->parts()[0]), question.source.transform);
        Result<Surface> built = Surface::of(mesh, question.source.weld);
        if (!built) return {tl::unexpected(built.error())};
        surface = std::make_shared<Surface>(*std::move(built));
    }
    Answer answer{take_reading(*surface, question.measurement, &progress), {}, surface};
    if (question.sweep)
        answer.sweeps = sweep_legs(*surface, question.measurement, *question.sweep).value_or(answer.sweeps);
    return answer;
}

}  // namespace hitlab
