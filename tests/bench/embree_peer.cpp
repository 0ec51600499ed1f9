#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

RTCRayHit query_of(const Ray& ray) {
    const glm::vec3 o(ray.origin);
    const glm::vec3 d(ray.direction);
    RTCRayHit query{{o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, static_cast<float>(ray.max_distance), ~0U, 0, 0}, {}};
    query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    return query;
}

#if RTC_VERSION_MAJOR >= 4
void intersect(RTCScene scene, RTCRayHit& query) {
    rtcIntersect1(scene, &query);
}
void intersect(RTCScene scene, const int* valid, RTCRayHit8& packet, const Embree::Packets& kind) {
    const auto with = [&](auto arguments, const auto& init, const auto& cast, auto* rays) {
        init(&arguments);
        if (kind.are_coherent) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
        cast(valid, scene, rays, &arguments);
    };
    if (kind.stop_at_any) return with(RTCOccludedArguments(), rtcInitOccludedArguments, rtcOccluded8, &packet.ray);
    with(RTCIntersectArguments(), rtcInitIntersectArguments, rtcIntersect8, &packet);
}
#else
RTCIntersectContext new_context() {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    return context;
}
void intersect(RTCScene scene, RTCRayHit& query) {
    RTCIntersectContext context = new_context();
    rtcIntersect1(scene, &context, &query);
}
void intersect(RTCScene scene, const int* valid, RTCRayHit8& packet, const Embree::Packets& kind) {
    RTCIntersectContext context = new_context();
    if (kind.are_coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    if (kind.stop_at_any) return rtcOccluded8(valid, scene, &context, &packet.ray);
    rtcIntersect8(valid, scene, &context, &packet);
}
#endif

class EmbreePeer final : public Embree {
public:
    explicit EmbreePeer(const Scene& scene) : scene_(scene) { build(); }

    ~EmbreePeer() override {
        release();
        rtcReleaseDevice(device_);
    }

    void rebuild() override {
        release();
        build();
    }

    [[nodiscard]] std::size_t cast(std::span<const Ray> rays) const override {
        std::size_t hits = 0;
        for (const Ray& ray : rays) {
            RTCRayHit query = query_of(ray);
            intersect(top_, query);
            hits += static_cast<std::size_t>(query.hit.geomID != RTC_INVALID_GEOMETRY_ID);
        }
        return hits;
    }

    [[nodiscard]] std::size_t cast_packets(std::span<const Ray> rays, const Packets& kind) const override {
        std::size_t hits = 0;
        for (std::size_t first = 0; first < rays.size(); first += 8) {
            alignas(32) std::array<int, 8> valid{};
            RTCRayHit8 packet{};
            const std::size_t count = std::min(valid.size(), rays.size() - first);
            for (std::size_t i = 0; i < count; ++i) {
                const RTCRay ray = query_of(rays[first + i]).ray;
                valid[i] = -1;
                packet.ray.org_x[i] = ray.org_x;
                packet.ray.org_y[i] = ray.org_y;
                packet.ray.org_z[i] = ray.org_z;
                packet.ray.dir_x[i] = ray.dir_x;
                packet.ray.dir_y[i] = ray.dir_y;
                packet.ray.dir_z[i] = ray.dir_z;
                packet.ray.tfar[i] = ray.tfar;
                packet.ray.mask[i] = ray.mask;
                packet.hit.geomID[i] = packet.hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
            }
            intersect(top_, valid.data(), packet, kind);
            for (std::size_t i = 0; i < count; ++i)
                hits += kind.stop_at_any ? packet.ray.tfar[i] < 0 : packet.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID;
        }
        return hits;
    }

    [[nodiscard]] std::size_t cast_streams(std::span<const Ray> rays) const override {
#if RTC_VERSION_MAJOR >= 4
        return cast_packets(rays, {});
#else
        std::size_t hits = 0;
        std::vector<RTCRayHit> stream;
        for (std::size_t first = 0; first < rays.size(); first += stream.size()) {
            stream.clear();
            for (const Ray& ray : rays.subspan(first, std::min<std::size_t>(256, rays.size() - first)))
                stream.push_back(query_of(ray));
            RTCIntersectContext context = new_context();
            rtcIntersect1M(top_, &context, stream.data(), static_cast<unsigned>(stream.size()), sizeof(RTCRayHit));
            for (const RTCRayHit& query : stream)
                hits += static_cast<std::size_t>(query.hit.geomID != RTC_INVALID_GEOMETRY_ID);
        }
        return hits;
#endif
    }

private:
    void build() {
        top_ = new_scene();
        std::vector<glm::vec4> balls, capsule_ends;
        std::vector<glm::vec3> box_corners;
        std::vector<std::uint32_t> capsule_starts;
        std::vector<glm::uvec4> quads;
        for (const ObjectId id : scene_.all()) {
            const Shape& shape = scene_[id].collider.shape->parts().at(0);
            const Affine transform = scene_.world_transform(id);
            const auto* hull = std::get_if<Hull>(&shape);
            if (const Mesh* mesh = hull ? &hull->mesh() : as_mesh(shape)) {
                if (scene_.size() == 1) {
                    add_mesh(top_, *mesh);
                } else {
                    add_instance(*mesh, transform);
                }
                continue;
            }
            const Shape placed = transformed(shape, transform);
            if (const auto* sphere = std::get_if<Sphere>(&placed)) balls.emplace_back(sphere->center, sphere->radius);
            if (const auto* capsule = std::get_if<Capsule>(&placed)) {
                capsule_starts.push_back(static_cast<std::uint32_t>(capsule_ends.size()));
                capsule_ends.insert(capsule_ends.end(), {{capsule->a, capsule->radius}, {capsule->b, capsule->radius}});
            }
            if (const auto* box = std::get_if<Box>(&placed)) {
                for (const glm::uvec4 quad :
                     {glm::uvec4(0, 4, 6, 2), {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}})
                    quads.push_back(quad + static_cast<unsigned>(box_corners.size()));
                for (int i = 0; i < 8; ++i) box_corners.emplace_back(box->corner(i));
            }
        }
        add(top_, RTC_GEOMETRY_TYPE_SPHERE_POINT, balls, std::vector<std::uint32_t>(), RTC_FORMAT_UINT);
        add(top_, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE, capsule_ends, capsule_starts, RTC_FORMAT_UINT);
        add(top_, RTC_GEOMETRY_TYPE_QUAD, box_corners, quads, RTC_FORMAT_UINT4);
        rtcCommitScene(top_);
    }

    void release() {
        rtcReleaseScene(top_);
        for (const auto& [mesh, scene] : std::exchange(prototypes_, {})) rtcReleaseScene(scene);
    }

    [[nodiscard]] RTCDevice device() const { return device_; }

    [[nodiscard]] RTCScene new_scene() const {
        RTCScene scene = rtcNewScene(device());
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
        return scene;
    }

    static void attach(RTCScene scene, RTCGeometry geometry) {
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }

    template <class Vertex, class Index>
    void add(RTCScene scene, RTCGeometryType type, const std::vector<Vertex>& vertices,
             const std::vector<Index>& indices, RTCFormat index_format) {
        if (vertices.empty()) return;
        RTCGeometry geometry = rtcNewGeometry(device(), type);
        const RTCFormat format = Vertex::length() == 4 ? RTC_FORMAT_FLOAT4 : RTC_FORMAT_FLOAT3;
        std::ranges::copy(vertices, static_cast<Vertex*>(rtcSetNewGeometryBuffer(
                                        geometry, RTC_BUFFER_TYPE_VERTEX, 0, format, sizeof(Vertex), vertices.size())));
        if (!indices.empty())
            std::ranges::copy(
                indices, static_cast<Index*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, index_format,
                                                                     sizeof(Index), indices.size())));
        attach(scene, geometry);
    }

    void add_mesh(RTCScene scene, const Mesh& mesh) {
        add(scene, RTC_GEOMETRY_TYPE_TRIANGLE, std::vector<glm::vec3>(mesh.vertices.begin(), mesh.vertices.end()),
            mesh.triangles, RTC_FORMAT_UINT3);
    }

    void add_instance(const Mesh& mesh, const Affine& transform) {
        RTCScene& prototype = prototypes_[&mesh];
        if (!prototype) {
            prototype = new_scene();
            add_mesh(prototype, mesh);
            rtcCommitScene(prototype);
        }
        const glm::mat4x3 matrix(transform.linear[0], transform.linear[1], transform.linear[2], transform.offset);
        RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, prototype);
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &matrix);
        attach(top_, geometry);
    }

    /// While the device exists, it limits all of TBB to one thread, including our own loops.
    RTCDevice device_ = rtcNewDevice("threads=1");
    const Scene& scene_;
    RTCScene top_ = nullptr;
    std::map<const Mesh*, RTCScene> prototypes_;
};

}  // namespace

std::unique_ptr<Embree> embree_peer(const Scene& scene) {
    return std::make_unique<EmbreePeer>(scene);
}

}  // namespace hitlab::bench
