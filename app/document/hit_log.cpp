#include "app/document/hit_log.hpp"

#include "core/io/csv.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {

Result<> HitLog::copy_to(const Path& path) {
    std::error_code error;
    const bool has_rows = file_size(path, error) > 0 && !error;
    path_ = path;
    file_.open(path, std::ios::app | std::ios::binary);
    if (!has_rows) file_ << hit_csv_header << std::flush;
    if (!file_) return fail("{}: cannot write the hit log: {}", path.string(), std::generic_category().message(errno));
    return {};
}

Result<> HitLog::close_if_input(std::span<const Path> inputs) {
    if (!OutputGuard(inputs).is_input(path_)) return {};
    file_.close();
    return fail("{}: no hits are logged, as the scene reads that file", std::exchange(path_, {}).string());
}

Result<> HitLog::add(const Scene& scene, std::string_view query, const TimedQuery& result) {
    constexpr std::size_t max_rows = 10'000;
    const Row miss{clicks_++, std::string(query), {}, {}, {}, result.seconds};
    std::vector<Row> rows;
    std::string csv;
    for (const Hit& hit : result.hits) {
        const Object& object = scene[hit.object];
        const std::vector<Part>& parts = object.collider.shape->parts();
        std::string collider = parts.size() > 1 ? fmt::format("{}, part {}", type_name(parts[hit.part]), hit.part)
                                                : object.collider.description();
        if (hit.triangle != no_triangle) collider += fmt::format(", triangle {}", hit.triangle);
        rows.push_back({miss.click, miss.query, hit, object.name, collider, result.seconds,
                        object.collider.shape->parts()[hit.part].name, rows.size()});
        csv += hit_csv_row(miss.click, object.name, hit);
    }
    if (rows.empty()) rows.push_back(miss);
    rows_.insert(rows_.begin(), rows.begin(), rows.end());
    rows_.resize(std::min(rows_.size(), max_rows));

    if (file_.is_open() && !(file_ << csv << std::flush)) {
        file_.clear();
        return fail("{}: cannot write the hit log: {}", path_.string(), std::generic_category().message(errno));
    }
    return {};
}

}  // namespace hitlab
