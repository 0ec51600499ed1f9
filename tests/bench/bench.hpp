#pragma once

#include <functional>

#include "core/io/documents/scene_file.hpp"

namespace hitlab::bench {

struct Folders {
    Path workloads;  ///< Written by workloads.py. Its subfolders 1, 2 and so on are for further runs.
    Path data;       ///< Holds models/ and reference/.
};

/// Returns the value, or throws the error.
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
    /// Divides each value by the value of `other` from the same round.
    [[nodiscard]] Sample over(const Sample& other) const;
    [[nodiscard]] Sample times(double factor) const;
    /// Formats the median and the range, as in "1.21 (1.17 to 1.30)".
    [[nodiscard]] std::string with_range(int decimals = 2) const;
};

/// Returns each contestant's seconds in each round. They are interleaved, so that noise affects all of them equally.
/// Each runs once to warm the caches, and is timed on its second run.
std::vector<Sample> race_turns(const std::vector<std::function<void()>>& contestants, int rounds = 9);
/// Returns the medians of race_turns().
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds = 9);

/// Throws unless a peer counted as many hits as we did, to within `share` of the queries.
void check_hits(std::string_view what, std::size_t ours, std::size_t theirs, std::size_t queries, double share);

/// Casts the rays one at a time, without back-face culling. Returns the number of hits.
std::size_t cast_each(const World& world, std::span<const Ray> rays, double radius = 0);

/// Returns the peak resident memory of the process while `work` runs, or 0 on systems other than Linux.
std::size_t peak_bytes(const std::function<void()>& work);

/// Runs the real program on a scene, in a process of its own, and prints a table row for frames_header.
void frames_row(const Folders& folders, std::string_view what, const Path& target, int frames);
inline constexpr std::string_view frames_header =
    "| Scene | Frames a second | Draw calls | Triangles | Own CPU time | Peak memory |\n|---|--:|--:|--:|--:|--:|\n";

/// Another engine with the same colliders. A pass returns its number of hits, to show that it did the same work.
class Peer {
public:
    Peer() = default;
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    virtual ~Peer() = default;

    /// Casts the rays one at a time, with a full hit record and without back-face culling.
    [[nodiscard]] virtual std::size_t cast(std::span<const Ray> rays) const = 0;
};

/// Embree in its watertight mode, on one thread. Spheres and capsules are its own primitives, a box is six quads, and
/// meshes and hulls are instanced triangles.
class Embree : public Peer {
public:
    struct Packets {
        bool are_coherent = false, stop_at_any = false;
    };

    /// Rebuilds the BVHs on the existing device.
    virtual void rebuild() = 0;
    /// Casts packets of eight rays.
    [[nodiscard]] virtual std::size_t cast_packets(std::span<const Ray> rays, const Packets& kind) const = 0;
    /// Casts streams of 256 rays. Embree 4 has no streams, so it casts packets.
    [[nodiscard]] virtual std::size_t cast_streams(std::span<const Ray> rays) const = 0;
};

/// `scene` must outlive the peer.
std::unique_ptr<Embree> embree_peer(const Scene& scene);
/// Returns a peer for one of physics_engines(), or null if this build lacks that engine.
std::unique_ptr<Peer> engine_peer(std::string_view name, const Scene& scene, double radius = 0, bool all_hits = false);

// Each benchmark prints Markdown.
void rays(const Folders& folders);
void camera_rays(const Folders& folders);
void queries(const Folders& folders);
void shapes(const Folders& folders);
void sight(const Folders& folders);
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
