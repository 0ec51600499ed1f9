#pragma once

#include "core/base/progress.hpp"
#include "core/experiment/report.hpp"
#include "core/query/world.hpp"

namespace hitlab {

inline constexpr std::string_view our_engine = "hitlab", bullet_engine = "Bullet";
inline constexpr std::array<std::string_view, 2> both_engines{our_engine, bullet_engine};

/// Times variants against each other. Each is warmed up, and then all take turns in rounds, in an order that is
/// shuffled anew, so that a busy moment of the machine or a neighbour's leftovers in the cache hit all alike.
class Contest {
public:
    struct Entry {
        Timings timings;
        std::function<void()> pass;
        /// How many of what is timed one pass does.
        std::size_t items = 1;
        /// Runs before each timed pass, off the clock.
        std::function<void()> before;
        /// Otherwise a short pass is repeated until the clock can time it.
        bool runs_once = false;
    };

    enum class Hits : std::uint8_t { nearest, all };

    void add(Entry entry) { entries_.push_back(std::move(entry)); }
    /// The same rays at the same instances, on our engine and on Bullet. Triangles count from both sides in both.
    void add_rays(const std::string& variant, std::span<const Instance> instances, const std::vector<Ray>& rays,
                  Hits hits);

    /// The progress that it reports runs from `from` to `to`. It fails if it is cancelled.
    Result<std::vector<Timings>> run(int rounds, Progress* progress = nullptr, double from = 0, double to = 1);

private:
    std::vector<Entry> entries_;
};

}  // namespace hitlab
