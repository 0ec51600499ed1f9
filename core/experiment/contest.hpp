#pragma once

#include "core/base/progress.hpp"
#include "core/experiment/report.hpp"
#include "core/query/world.hpp"

namespace hitlab {

inline constexpr std::string_view our_engine = "hitlab", bullet_engine = "Bullet";
inline constexpr std::array<std::string_view, 2> both_engines{our_engine, bullet_engine};

/// A benchmark of variants against each other. Each is warmed up, and then all run in rounds in a freshly shuffled
/// order, so that machine load and cache effects affect them equally.
class Benchmark {
public:
    struct Entry {
        Timings timings;
        std::function<void()> pass;
        /// The number of timed operations in one pass.
        std::size_t items = 1;
        /// Runs before each timed pass, and is not timed.
        std::function<void()> before;
        /// If false, a short pass is repeated until it is long enough to time.
        bool runs_once = false;
    };

    enum class Hits : std::uint8_t { nearest, all };

    void add(Entry entry) { entries_.push_back(std::move(entry)); }
    /// Adds the same raycasts against the same instances for hitlab and for Bullet, both without back-face culling.
    void add_rays(const std::string& variant, std::span<const Instance> instances, const std::vector<Ray>& rays,
                  Hits hits);

    /// Reports progress from `from` to `to`. Fails if it is cancelled.
    Result<std::vector<Timings>> run(int rounds, Progress* progress = nullptr, double from = 0, double to = 1);

private:
    std::vector<Entry> entries_;
};

}  // namespace hitlab
