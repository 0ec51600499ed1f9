#include "core/scene/particles.hpp"

#include "core/base/random.hpp"

namespace hitlab {

std::vector<Spark> sparks_at(const Particles& particles, double time, std::uint64_t seed) {
    std::vector<Spark> sparks;
    for (int i = 0; i < particles.count; ++i) {
        const double lives =
            time / particles.lifetime + (particles.loops ? static_cast<double>(i) / particles.count : 0);
        if (!particles.loops && !(lives >= 0 && lives < 1)) break;
        const double spent = lives - std::floor(lives);
        Random random((seed << 40) + (static_cast<std::uint64_t>(std::abs(lives)) << 16) + i);
        const Vec3 direction = random.direction();
        const double flown = particles.speed * random.uniform(0.3, 1) * particles.lifetime * spent * (1 - spent / 2);
        const Vec3 fall(0, -particles.gravity * square(spent * particles.lifetime) / 2, 0);
        sparks.push_back(
            {{direction * (particles.start_radius + flown) + fall, particles.size * random.uniform(0.25, 0.5)},
             particles.loops ? std::sin(pi * spent) : 1 - square(spent)});
    }
    return sparks;
}

}  // namespace hitlab
