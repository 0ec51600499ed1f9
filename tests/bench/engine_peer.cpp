#include "core/dynamics/bullet_queries.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

class BulletPeer : public Peer {
public:
    BulletPeer(const Scene& scene, double radius, bool all_hits)
        : world_(collider_instances(scene)), radius_(radius), all_hits_(all_hits) {}

    [[nodiscard]] std::size_t cast(std::span<const Ray> rays) const override {
        std::size_t hits = 0;
        for (const Ray& ray : rays)
            hits += all_hits_ ? world_.count_all(ray)
                              : static_cast<std::size_t>(world_.sphere_cast(ray, radius_).has_value());
        return hits;
    }

private:
    BulletQueries world_;
    double radius_;
    bool all_hits_;
};

}  // namespace

std::unique_ptr<Peer> bullet_peer(const Scene& scene, double radius, bool all_hits) {
    return std::make_unique<BulletPeer>(scene, radius, all_hits);
}

}  // namespace hitlab::bench
