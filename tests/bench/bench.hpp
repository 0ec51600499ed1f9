#pragma once

#include <functional>

#include "core/io/documents/scene_file.hpp"

namespace hitlab::bench {

struct Folders {
    Path workloads;  ///< As workloads.py writes them. Its folders 1, 2 and so on hold those of further runs.
    Path data;       ///< With models/ and reference/.
};

/// A benchmark has no use for an input that it cannot read.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

struct Workload {
    Scene scene;
    World world;
    std::vector<Ray> rays;

    static Workload load(const Folders& folders, const std::string& name);
};

/// Repeated measurements of one thing.
struct Sample {
    std::vector<double> values;

    [[nodiscard]] double median() const;
    /// Each value over the one of `other` that was measured beside it.
    [[nodiscard]] Sample over(const Sample& other) const;
    [[nodiscard]] Sample times(double factor) const;
    /// "1.21 (1.17 to 1.30)": the median and the range.
    [[nodiscard]] std::string with_range(int decimals = 2) const;
};

/// The seconds of each contestant in each round. They take turns, so that a busy moment of the machine hits all alike.
/// Each runs twice in its turn and is timed the second time, so that none finds the caches full of another's data.
std::vector<Sample> race_turns(const std::vector<std::function<void()>>& contestants, int rounds = 9);
/// The medians of the same.
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds = 9);

/// Throws unless a peer counted as many hits as we did, to within this share of the queries.
void check_hits(std::string_view what, std::size_t ours, std::size_t theirs, std::size_t queries, double share);

/// One query a call, with two-sided triangles. Returns the number of hits.
std::size_t cast_each(const World& world, std::span<const Ray> rays, double radius = 0);

/// The most memory that the process holds while `work` runs, as Linux counts it; 0 elsewhere.
std::size_t peak_bytes(const std::function<void()>& work);

/// Runs the real program on a scene, in a process of its own, and prints a row of the table below this header.
void frames_row(std::string_view what, const Path& target, int frames);
inline constexpr std::string_view frames_header =
    "| Scene | Frames a second | Draw calls | Triangles | Own CPU time | Peak memory |\n|---|--:|--:|--:|--:|--:|\n";

/// Another engine with the same colliders. A pass returns its number of hits, to show that it did the same work.
class Peer {
public:
    Peer() = default;
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    virtual ~Peer() = default;

    /// One query a call, with a full hit record and two-sided triangles.
    [[nodiscard]] virtual std::size_t cast(std::span<const Ray> rays) const = 0;
};

/// In its watertight mode and on one thread. Spheres and capsules are its own, a box is six quads, and meshes and hulls
/// are instanced triangles.
class Embree : public Peer {
public:
    /// Builds its trees anew, on the device that it has.
    virtual void rebuild() = 0;
    /// Eight rays a call.
    [[nodiscard]] virtual std::size_t cast_packets(std::span<const Ray> rays) const = 0;
    /// 256 rays a call. Embree 4 has no streams, and takes packets.
    [[nodiscard]] virtual std::size_t cast_streams(std::span<const Ray> rays) const = 0;
};

/// `scene` must outlive it.
std::unique_ptr<Embree> embree_peer(const Scene& scene);
/// One of physics_engines(), or null if this build lacks it.
std::unique_ptr<Peer> engine_peer(std::string_view name, const Scene& scene, double radius = 0, bool all_hits = false);

// Each prints Markdown.
void rays(const Folders& folders);
void queries(const Folders& folders);
void shapes(const Folders& folders);
void walking(const Folders& folders);
void characters(const Folders& folders);
void scaling(const Folders& folders);
void fitting(const Folders& folders);
void throwing(const Folders& folders);
void measuring(const Folders& folders);
void growth(const Folders& folders);
void loading(const Folders& folders);
void reading(const Folders& folders);
void big_scenes(const Folders& folders);
void batching(const Folders& folders);
void profiling(const Folders& folders);

}  // namespace hitlab::bench
