#include "app/document/folder_review.hpp"

#include <numeric>

#include "core/base/text.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/joins.hpp"
#include "core/ops/batch/output_folder.hpp"

namespace hitlab {
namespace {

constexpr const char* export_all_job = "Exporting all";
/// This is more thumbnails than a large screen shows. At 200% scale they take about 100 MB.
constexpr std::size_t max_held_pictures = 256;

}  // namespace

Result<FolderReview::Opened> FolderReview::open(const Path& folder, const ImportOptions& import,
                                                const Path& spare_folder) {
    const Path given = real_path(folder);
    const Path models = ops::OutputFolder::holds_only_output(given) ? ops::OutputFolder(given).models() : given;
    HITLAB_TRY(list, ops::models_below(models, {}));

    std::vector<Path> stores{given};
    if (models != given) stores.push_back(models);
    const Path spare = spare_folder / ops::fingerprint(given.generic_string());
    if (!spare_folder.empty()) stores.push_back(spare);
    if (const Result<> written = ops::FitStore(stores).check_is_writable(); !written) {
        if (spare_folder.empty()) return tl::unexpected(written.error());
        std::ranges::rotate(stores, stores.end() - 1);
        HITLAB_CHECK(ops::FitStore(stores).check_is_writable());
        list.warnings.push_back(fmt::format(
            "{} cannot be written to, so choices are kept in {}. Export all puts them where a batch finds them.",
            given.string(), spare.string()));
    }

    // Settings are stored only when the user changes them, since a batch takes them for a choice.
    const ops::FitStore store(stores);
    const Result<ops::FitSettings> stored = store.read_settings(list.warnings);
    ops::FitSettings defaults = stored.value_or(ops::FitSettings());
    const ImportOptions usual;
    if (import.scale != usual.scale) defaults.import.scale = import.scale;
    if (import.up != usual.up) defaults.import.up = import.up;
    if (stored && defaults != *stored) HITLAB_CHECK(store.write_settings(defaults));
    return Opened{models,
                  list,
                  store,
                  defaults,
                  stored ? "" : stored.error().message,
                  ops::choices_among(store.read_all(defaults))};
}

FolderReview::FolderReview(Opened opened, Jobs& jobs, Notices& notices, const glm::ivec2& picture_points, double scale)
    : jobs_(jobs),
      notices_(notices),
      folder_(std::move(opened.models)),
      store_(std::move(opened.store)),
      options_{opened.defaults, true, picture_points, scale},
      settings_problem_(std::move(opened.settings_problem)),
      order_(opened.list.files.size()),
      is_due_(opened.list.files.size(), true) {
    options_.choices = std::move(opened.choices);
    for (const Path& model : opened.list.files) models_.push_back({model});
    std::iota(order_.begin(), order_.end(), 0);
    queue_.assign(order_.begin(), order_.end());
    notices_.warn(opened.list.warnings);
    update();
}

FolderReview::~FolderReview() {
    for (const std::size_t index : queue_) jobs_.abandon(job_label(index));
}

std::string FolderReview::job_label(std::size_t index) const {
    return fmt::format("Fitting {} of {}", with_commas(index + 1), with_commas(models_.size()));
}

const ops::FitSettings& FolderReview::settings_of(std::size_t index) const {
    return models_[index].fit.is_chosen() ? models_[index].fit.settings : options_.defaults;
}

void FolderReview::update() {
    if (!settings_problem_.empty()) return;
    while (!queue_.empty() && !is_due_[queue_.front()]) queue_.pop_front();
    if (!queue_.empty() && !is_paused && !jobs_.find(job_label(queue_.front()))) start(queue_.front());
}

void FolderReview::start(std::size_t index) {
    const auto work = [this, index, folder = folder_, model = models_[index].model, store = store_,
                       options = options_](Progress& progress) -> Result<Jobs::Finish> {
        ops::ModelReview review = ops::review_model(folder, model, store, options, &progress);
        review.asset.reset();
        if (progress.cancelled()) return [this] { is_paused = true; };
        return [this, index, review] { finish(index, review); };
    };
    jobs_.start(job_label(index), work);
}

void FolderReview::finish(std::size_t index, ops::ModelReview review) {
    if (review.moved && notices_.succeeded(store_.move(*review.moved, review.model)))
        notices_.tell(Notice::Level::info, fmt::format("{} keeps the choice that was made for {}",
                                                       path_text(review.model), path_text(review.moved->from)));
    if (review.is_new) notices_.succeeded(store_.write(review.model, review.fit));
    models_[index] = std::move(review);
    is_due_[index] = false;
    std::erase(pictured_, index);
    pictured_.push_back(index);
    if (pictured_.size() > max_held_pictures) {
        models_[pictured_.front()].picture.reset();
        pictured_.pop_front();
    }
    ops::check_joins(models_);
    sort();
    update();
}

void FolderReview::sort() {
    std::ranges::sort(order_, {}, [&](std::size_t index) { return std::pair(models_[index].rank(), index); });
}

void FolderReview::want_picture(std::size_t index) {
    if (is_due_[index] || models_[index].picture || !models_[index].problem.empty()) return;
    is_due_[index] = true;
    queue_.insert(queue_.begin() + (queue_.empty() ? 0 : 1), index);
}

void FolderReview::retry_settings(bool discards) {
    if (discards && !notices_.succeeded(store_.discard_damaged_settings())) return;
    std::vector<std::string> warnings;
    const Result<ops::FitSettings> stored = store_.read_settings(warnings);
    notices_.warn(warnings);
    settings_problem_ = stored ? "" : stored.error().message;
    if (stored) options_.defaults = *stored;
    update();
}

void FolderReview::retry(std::size_t index, bool discards) {
    if (discards && !notices_.succeeded(store_.discard_damaged(models_[index].damaged))) return;
    options_.choices = ops::choices_among(store_.read_all(options_.defaults));
    is_due_[index] = true;
    queue_.push_back(index);
    start(index);
}

void FolderReview::set_defaults(const ops::FitSettings& settings) {
    if (!settings_problem_.empty()) return;
    if (settings == options_.defaults || !notices_.succeeded(store_.write_settings(settings))) return;
    options_.defaults = settings;
    for (const std::size_t index : order_) {
        if (is_due_[index]) jobs_.abandon(job_label(index));
        if (is_due_[index] || models_[index].fit.is_chosen()) continue;
        is_due_[index] = true;
        queue_.push_back(index);
    }
    is_paused = false;
    update();
}

bool FolderReview::choose(std::size_t index, ops::StoredFit fit) {
    assert(index < models_.size());
    fit.mark_chosen_now();
    if (!notices_.succeeded(store_.write(models_[index].model, fit))) return false;
    models_[index].fit = std::move(fit);
    return true;
}

void FolderReview::choose_and_review(std::size_t index, ops::StoredFit fit) {
    if (!choose(index, std::move(fit))) return;
    is_due_[index] = true;
    queue_.push_back(index);
    start(index);
}

void FolderReview::choose_each(std::span<const std::size_t> indices,
                               const std::function<ops::StoredFit(std::size_t)>& fit_for) {
    Earlier earlier;
    for (const std::size_t index : indices) {
        // A waiting model's stored fit has not been read yet, so undo could not restore it.
        if (models_[index].is_waiting() || !models_[index].damaged.empty()) continue;
        const ops::StoredFit before = models_[index].fit;
        if (!choose(index, fit_for(index))) break;
        earlier.emplace_back(index, before);
        jobs_.abandon(job_label(index));
        is_due_[index] = true;
        queue_.push_back(index);
    }
    if (earlier.empty()) return;
    start(earlier.front().first);
    history_.push_back(std::move(earlier));
}

void FolderReview::change(std::span<const std::size_t> indices, const std::function<void(ops::FitSettings&)>& edit) {
    choose_each(indices, [&](std::size_t index) {
        const ops::StoredFit& before = models_[index].fit;
        ops::StoredFit fit{.settings = settings_of(index), .result = before.result, .has_own_settings = true};
        if (before.is_by_hand) fit = before;
        edit(fit.settings);
        return fit;
    });
}

void FolderReview::refit(std::span<const std::size_t> indices, const std::optional<ops::FitSettings>& settings) {
    if (std::ranges::any_of(indices, [&](std::size_t index) { return models_[index].fit.is_by_hand; }))
        notices_.tell(Notice::Level::warning, "The edited collider is replaced. Undo brings it back.");
    choose_each(indices, [&](std::size_t index) {
        return ops::StoredFit{.settings = settings.value_or(options_.defaults),
                              .result = models_[index].fit.result,
                              .has_own_settings = settings.has_value()};
    });
}

void FolderReview::keep(std::size_t index, const ColliderPtr& collider, const ops::FitSettings& settings,
                        bool is_accepted) {
    ops::StoredFit fit{.settings = settings, .is_by_hand = true, .is_accepted = is_accepted};
    if (!notices_.succeeded(fit.set_collider(collider ? *collider : *make_collider({})))) return;
    history_.push_back({{index, models_[index].fit}});
    choose_and_review(index, std::move(fit));
}

bool FolderReview::can_accept(std::size_t index) const {
    return !is_due_[index] && models_[index].problem.empty();
}

void FolderReview::set_accepted(std::span<const std::size_t> indices, bool is_accepted) {
    Earlier earlier;
    for (const std::size_t index : indices) {
        ops::StoredFit fit = models_[index].fit;
        if (!can_accept(index) || fit.is_accepted == is_accepted) continue;
        earlier.emplace_back(index, fit);
        fit.is_accepted = is_accepted;
        if (is_accepted) fit.geometry = models_[index].geometry;
        // A model that is no longer accepted uses the folder's settings again, which may have changed.
        if (!fit.is_chosen() && fit.settings != options_.defaults) {
            choose_and_review(index, fit);
        } else if (!choose(index, fit)) {
            break;
        }
    }
    if (!earlier.empty()) history_.push_back(std::move(earlier));
}

std::size_t FolderReview::undo() {
    assert(can_undo());
    const Earlier earlier = std::move(history_.back());
    history_.pop_back();
    for (const auto& [index, fit] : earlier) {
        jobs_.abandon(job_label(index));
        if (!choose(index, fit)) break;
        is_due_[index] = true;
        queue_.push_back(index);
    }
    const std::size_t first = earlier.front().first;
    if (is_due_[first]) start(first);
    return first;
}

void FolderReview::export_all(const Path& out_folder, const ops::ExportSettings& to) {
    if (!settings_problem_.empty()) return notices_.tell(Notice::Level::warning, settings_problem_);
    const ops::BatchRequest request{.folder = folder_,
                                    .out_folder = out_folder,
                                    .settings = options_.defaults.applicable(),
                                    .to = to,
                                    .stores = store_.folders()};
    const auto tell = [&notices = notices_, out_folder](const ops::BatchReport& batch) {
        std::vector<std::string> warnings = batch.warnings;
        if (!batch.removed.empty())
            warnings.push_back(
                fmt::format("Removed {} of models that are gone", counted(batch.removed.size(), "collider")));
        std::size_t written = 0;
        for (const ops::BatchRow& row : batch.rows) {
            if (row.status != ops::BatchRow::Status::failed) ++written;
            if (row.status == ops::BatchRow::Status::failed)
                warnings.insert(warnings.begin(),
                                fmt::format("{} is not exported: {}", row.model.string(), row.problem));
            if (row.status != ops::BatchRow::Status::failed && !row.problem.empty())
                warnings.insert(warnings.begin(),
                                fmt::format("{} is exported, but falls short: {}", row.model.string(), row.problem));
            for (const std::string& warning : row.warnings)
                warnings.push_back(fmt::format("{}: {}", row.model.string(), warning));
        }
        notices.tell(Notice::Level::info,
                     fmt::format("Exported {} to {}", counted(written, "collider"), path_text(out_folder.filename())));
        notices.warn(warnings);
    };
    jobs_.start(export_all_job, [request, tell](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(batch, ops::run(request, &progress));
        return [tell, batch] { tell(batch); };
    });
}

bool FolderReview::is_exporting() const {
    return jobs_.find(export_all_job) != nullptr;
}

}  // namespace hitlab
