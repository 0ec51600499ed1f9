#include "core/dynamics/engine.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

class EnginePeer : public Peer {
public:
    EnginePeer(const PhysicsEngine& engine, const Scene& scene, double radius, bool all_hits)
        : world_(engine.make_queries(collider_instances(scene))), radius_(radius), all_hits_(all_hits) {}

    [[nodiscard]] std::size_t cast(std::span<const Ray> rays) const override {
        std::size_t hits = 0;
        for (const Ray& ray : rays)
            hits += all_hits_ ? world_->count_all(ray)
                              : static_cast<std::size_t>(world_->sphere_cast(ray, radius_).has_value());
        return hits;
    }

private:
    std::unique_ptr<EngineQueries> world_;
    double radius_;
    bool all_hits_;
};

}  // namespace

std::unique_ptr<Peer> engine_peer(std::string_view name, const Scene& scene, double radius, bool all_hits) {
    const Result<const PhysicsEngine*> engine = find_physics_engine(name);
    return engine ? std::make_unique<EnginePeer>(**engine, scene, radius, all_hits) : nullptr;
}

}  // namespace hitlab::bench
