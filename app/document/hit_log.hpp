#pragma once

#include <deque>
#include <fstream>

#include "core/io/files.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// What each click hit, for the panel and for --hit-log.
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
    };

    /// From now on hits are also appended to this file, in the CSV of `hitlab cast`.
    Result<> copy_to(const Path& path);
    [[nodiscard]] const Path& file() const { return path_; }
    /// Ends that, with an error, if the file turns out to be one of these.
    Result<> keep_off(std::span<const Path> inputs);
    Result<> add(const Scene& scene, std::string_view query, const TimedQuery& result);
    void clear() {
        rows_.clear();
        last_query.reset();
    }

    /// The newest click first.
    [[nodiscard]] const std::deque<Row>& rows() const { return rows_; }

    /// The latest cast, logged or not, for the timing overlay.
    std::optional<TimedQuery> last_query;

private:
    std::deque<Row> rows_;
    std::size_t clicks_ = 0;
    Path path_;
    std::ofstream file_;
};

}  // namespace hitlab
