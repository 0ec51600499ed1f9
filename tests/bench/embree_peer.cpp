#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

class EmbreePeer : public Peer {
public:
    explicit EmbreePeer(const Scene& scene) : top_(new_scene()) {
        std::vector<glm::vec4> balls, capsule_ends;
        std::vector<glm::vec3> box_corners;
        std::vector<std::uint32_t> capsule_starts;
        std::vector<glm::uvec4> quads;
        for (const ObjectId id : scene.all()) {
            const Shape& shape = scene[id].collider.shape->parts().at(0);
            const Affine transform = scene.world_transform(id);
            if (const auto* mesh = std::get_if<MeshShape>(&shape)) {
                scene.size() == 1 ? add_mesh(top_, mesh->mesh()) : add_instance(mesh->mesh(), transform);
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

    ~EmbreePeer() override {
        rtcReleaseScene(top_);
        for (const auto& [mesh, scene] : prototypes_) rtcReleaseScene(scene);
        rtcReleaseDevice(device_);
    }

    [[nodiscard]] std::size_t cast(std::span<const Ray> rays) const override {
        std::size_t hits = 0;
        for (const Ray& ray : rays) {
            const glm::vec3 o(ray.origin);
            const glm::vec3 d(ray.direction);
            RTCRayHit query{{o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, static_cast<float>(ray.max_distance), ~0U, 0, 0}, {}};
            query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
            rtcIntersect1(top_, &query);
#else
            RTCIntersectContext context;
            rtcInitIntersectContext(&context);
            rtcIntersect1(top_, &context, &query);
#endif
            hits += static_cast<std::size_t>(query.hit.geomID != RTC_INVALID_GEOMETRY_ID);
        }
        return hits;
    }

private:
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

    /// While it lives, it holds all of TBB to one thread, ours too.
    RTCDevice device_ = rtcNewDevice("threads=1");
    RTCScene top_;
    std::map<const Mesh*, RTCScene> prototypes_;
};

}  // namespace

std::unique_ptr<Peer> embree_peer(const Scene& scene) {
    return std::make_unique<EmbreePeer>(scene);
}

}  // namespace hitlab::bench
