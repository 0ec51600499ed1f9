#include <thread>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/reading.hpp"
#include "core/query/shape_query.hpp"
#include "python/native/bridge.hpp"

namespace hitlab::python {
namespace {

struct NamedWorld {
    World world;
    /// The objects' names, by id.
    std::vector<std::string> names;
};

/// `matrices` holds the top three rows of each object's matrix.
NamedWorld world_from(const std::vector<ColliderHandle>& colliders, const py::buffer& matrices,
                      const std::vector<int>& layers) {
    const ArrayView<const std::array<double, 12>> rows(matrices);
    if (rows.size() != colliders.size() || layers.size() != colliders.size())
        throw py::value_error("each object needs a matrix and a layer");
    std::vector<Instance> instances;
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        const auto column = [&](std::size_t k) { return Vec3(rows[i][k], rows[i][4 + k], rows[i][8 + k]); };
        for (std::size_t k = 0; k < 4; ++k) or_raise(check_coordinate(column(k)));
        if (layers[i] < 0 || layers[i] >= layer_count)
            raise(fail("a layer must be from 0 to {}, and is {}", layer_count - 1, layers[i]).value());
        instances.push_back({colliders[i].collider, {Mat3(column(0), column(1), column(2)), column(3)}, layers[i]});
    }
    return {released(0, [&](Progress& /*progress*/) -> Result<World> { return World(instances); })};
}

NamedWorld load_world(const std::string& path, bool splits) {
    std::vector<std::string> warnings;
    NamedWorld loaded = released(0, [&](Progress& progress) -> Result<NamedWorld> {
        HITLAB_TRY(target,
                   load_target(path, {.progress = &progress, .split = splits, .textures = Textures::on_demand}));
        warnings = std::move(target.warnings);
        NamedWorld named{collider_world(target.scene)};
        for (ObjectId id = 0; id < target.scene.next_id(); ++id) named.names.push_back(target.scene[id].name);
        return named;
    });
    warn(warnings);
    return loaded;
}

/// The record of a miss. Its object and part read as -1.
const Hit miss = [] {
    Hit hit;
    hit.distance = infinity;
    hit.point = hit.normal = Vec3(std::numeric_limits<double>::quiet_NaN());
    hit.object = hit.part = ~0U;
    return hit;
}();

/// The arrays of one call. An input with one row is broadcast to every ray.
struct Batch {
    ArrayView<const Vec3> origins, directions;
    ArrayView<const double> limits;
    ArrayView<double> distances;
    ArrayView<Vec3> points, normals;
    ArrayView<std::int32_t> objects, parts;

    [[nodiscard]] std::size_t size() const { return distances.size(); }

    [[nodiscard]] bool has_matching_sizes() const {
        const auto fits = [&](std::size_t rows) { return rows == 1 || rows == size(); };
        return fits(origins.size()) && fits(directions.size()) && fits(limits.size()) && points.size() == size() &&
               normals.size() == size() && objects.size() == size() && parts.size() == size();
    }

    /// Loads ray `i`, and returns whether it is finite. It fills `ray` in place, because a copy stalls store
    /// forwarding.
    bool load(std::size_t i, Ray& ray) const {
        const Vec3& origin = origins[std::min(i, origins.size() - 1)];
        const Vec3& direction = directions[std::min(i, directions.size() - 1)];
        ray.origin = origin;
        ray.direction = direction;
        ray.max_distance = limits[std::min(i, limits.size() - 1)];
        return is_finite(origin + direction);
    }

    void store(std::size_t i, const std::optional<Hit>& hit) const {
        // Indexing avoids a branch, which would be mispredicted for every other ray.
        const std::array<const Hit*, 2> records{&miss, hit ? &*hit : nullptr};
        const Hit& found = *records[hit.has_value() ? 1 : 0];
        distances[i] = found.distance;
        points[i] = found.point;
        normals[i] = found.normal;
        objects[i] = static_cast<std::int32_t>(found.object);
        parts[i] = static_cast<std::int32_t>(found.part);
    }
};

/// Rays and hits are copied in blocks of this size, which is faster than copying between single casts.
constexpr std::size_t block = 2048;

/// Casts the rays in [from, to), in tasks of about `grain` rays. Returns false if a ray is not finite. That is checked
/// here, because a separate pass would add a tenth to the time.
bool cast_rays(const World& world, const Batch& batch, std::size_t from, std::size_t to, std::size_t grain,
               const QueryShape& shape, const QueryOptions& options) {
    const bool is_sphere = shape.half == Vec3(0);
    std::atomic<bool> is_valid = true;
    parallel_for(to - from, grain, [&](std::size_t begin, std::size_t end) {
        std::vector<Ray> rays(std::min(block, end - begin));
        std::vector<std::optional<Hit>> hits(rays.size());
        for (std::size_t first = from + begin; first < from + end; first += block) {
            const std::size_t count = std::min(block, from + end - first);
            for (std::size_t i = 0; i < count; ++i) {
                if (!batch.load(first + i, rays[i])) is_valid.store(false, std::memory_order_relaxed);
            }
            if (is_sphere) {
                cast_batch(world, std::span(rays).first(count), shape.radius, std::span(hits).first(count), options);
            } else {
                for (std::size_t i = 0; i < count; ++i) hits[i] = shape_cast(world, rays[i], shape, options);
            }
            for (std::size_t i = 0; i < count; ++i) batch.store(first + i, hits[i]);
        }
    });
    return is_valid;
}

/// `arrays` are the members of a Batch. `shape` is a box's half extents, a convex radius and a quaternion.
bool cast(const NamedWorld& named, const std::array<py::buffer, 8>& arrays, const std::array<double, 8>& shape,
          LayerMask layers, bool backfaces, bool from_inside, int threads) {
    const Batch batch{ArrayView<const Vec3>(arrays[0]),   ArrayView<const Vec3>(arrays[1]),
                      ArrayView<const double>(arrays[2]), ArrayView<double>(arrays[3]),
                      ArrayView<Vec3>(arrays[4]),         ArrayView<Vec3>(arrays[5]),
                      ArrayView<std::int32_t>(arrays[6]), ArrayView<std::int32_t>(arrays[7])};
    if (!batch.has_matching_sizes()) throw py::value_error("the arrays differ in length");
    const QueryShape swept{
        {shape[0], shape[1], shape[2]}, shape[3], mat3_cast(normalize(Quat(shape[7], shape[4], shape[5], shape[6])))};
    const QueryOptions options{layers, backfaces, from_inside ? StartInside::report : StartInside::skip};
    // Ctrl-C is checked between slices. They start small, because one sweep can take milliseconds, and grow until they
    // take `slice_seconds`. A worker thread would start with cold caches.
    constexpr double slice_seconds = 0.025;
    static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    std::size_t per_core = 32;
    bool is_valid = true;
    for (std::size_t from = 0, to = 0; from < batch.size(); from = to) {
        to = std::min(from + per_core * cores, batch.size());
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        const py::gil_scoped_release unlocked;
        const Stopwatch watch;
        with_threads(threads, [&] {
            is_valid &= cast_rays(named.world, batch, from, to, std::min(per_core, block), swept, options);
        });
        if (watch.seconds() < slice_seconds) per_core *= 4;
    }
    return is_valid;
}

}  // namespace

void bind_world(py::module_& module) {
    py::class_<NamedWorld>(module, "World")
        .def_static("of", world_from)
        .def_static("load", load_world)
        .def_readonly("names", &NamedWorld::names)
        .def("cast", cast);
}

}  // namespace hitlab::python
