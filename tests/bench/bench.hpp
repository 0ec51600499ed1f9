#pragma once

#include <functional>

#include "core/io/documents/scene_file.hpp"

namespace hitlab::bench {

struct Folders {
    Path workloads;  ///< As workloads.py writes them.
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

/// The best seconds of each contestant. They take turns, so that a busy moment of the machine hits all alike. Each
/// runs twice in its turn and is timed the second time, so that none finds the caches full of another's data.
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds = 9);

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

/// In its watertight mode and on one thread, with native spheres and capsules, boxes as quads and instanced meshes.
std::unique_ptr<Peer> embree_peer(const Scene& scene);
std::unique_ptr<Peer> bullet_peer(const Scene& scene, double radius, bool all_hits);

// Each prints Markdown.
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
