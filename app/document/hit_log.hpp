#pragma once

#include <deque>
#include <fstream>

#include "core/io/files.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// Records what each click hit, for the panel and for --hit-log.
class HitLog {
public:
    struct Row {
        std::size_t click = 0;
        std::string query;
        std::optional<Hit> hit;  ///< Nothing for a miss.
        std::string object, collider;
        double seconds = 0;
        /// The name of the part that was hit, if it has one.
        std::string part;
        /// The hit's place among those of its click, from 0.
        std::size_t rank = 0;
    };

    /// Also appends all later hits to this file, in the CSV format of `hitlab cast`.
    Result<> copy_to(const Path& path);
    [[nodiscard]] const Path& file() const { return path_; }
    /// Closes the file and fails if it is one of `inputs`.
    Result<> close_if_input(std::span<const Path> inputs);
    Result<> add(const Scene& scene, std::string_view query, const TimedQuery& result);
    void clear() {
        rows_.clear();
        last_query.reset();
    }

    /// Returns the rows, newest click first.
    [[nodiscard]] const std::deque<Row>& rows() const { return rows_; }

    /// The latest cast, logged or not, for the timings.
    std::optional<TimedQuery> last_query;

private:
    std::deque<Row> rows_;
    std::size_t clicks_ = 0;
    Path path_;
    std::ofstream file_;
};

}  // namespace hitlab
