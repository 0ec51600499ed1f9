#include "app/document/readings.hpp"

namespace hitlab {
namespace {

constexpr const char* measuring_job = "Measuring";

}  // namespace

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
    // One at a time. A drag's next place is taken up when its last one is done, which makes the preview live.
    const auto stale = std::ranges::find(entries_, false, &Entry::is_current);
    if (stale != entries_.end() && !jobs.find(measuring_job)) start_job(jobs, stale - entries_.begin());
}

void Readings::list_measurements(const Stage& stage) {
    std::vector<Entry> entries;
    std::vector<Question> questions;
    for (const auto& [place, measurement, other_end] : measurements_of(stage)) {
        const auto [id, index] = place;
        Entry& entry = entries.emplace_back(Entry{id, index, measurement, {}, {}, true, other_end});
        Question& question = questions.emplace_back(
            Question{{stage.surface_of(id), stage.world_transform(id), measurement.weld}, measurement});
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

void Readings::start_job(Jobs& jobs, std::size_t entry) {
    const Question question = questions_[entry];
    const auto known = question.source == surface_source_ ? surface_ : nullptr;
    jobs.start(measuring_job,
               [this, question, known, object = entries_[entry].object,
                index = entries_[entry].index](Progress& progress) -> Result<Jobs::Finish> {
                   std::shared_ptr<const Surface> surface = known;
                   Result<Reading> reading;
                   if (!surface) {
                       Mesh mesh;
                       mesh.append(*as_mesh(question.source.triangles->parts()[0]), question.source.transform);
                       auto built = Surface::of(mesh, question.source.weld);
                       built ? void(surface = std::make_shared<Surface>(*std::move(built)))
                             : void(reading = tl::unexpected(built.error()));
                   }
                   std::vector<PlaneSweep> sweeps;
                   if (surface) reading = take_reading(*surface, question.measurement, &progress);
                   if (surface && question.sweep)
                       sweeps = sweep_legs(*surface, question.measurement, *question.sweep).value_or(sweeps);
                   return [=, this] {
                       surface_source_ = question.source;
                       surface_ = surface;
                       const Entry* found = find(object, index);
                       if (!found || found->is_current) return;
                       const auto at = static_cast<std::size_t>(found - entries_.data());
                       entries_[at] = {object, index, found->measurement, reading, sweeps, questions_[at] == question};
                   };
               });
}

}  // namespace hitlab
