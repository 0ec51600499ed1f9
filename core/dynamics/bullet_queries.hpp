#pragma once

#include "core/dynamics/engine.hpp"

namespace hitlab {

class BulletQueries final : public EngineQueries {
public:
    explicit BulletQueries(std::span<const Instance> instances);
    ~BulletQueries() override;
    BulletQueries(const BulletQueries&) = delete;
    BulletQueries& operator=(const BulletQueries&) = delete;

    [[nodiscard]] std::optional<Hit> shape_cast(const Ray& ray, const QueryShape& shape) const override;
    [[nodiscard]] std::size_t count_all(const Ray& ray) const override;

private:
    [[nodiscard]] std::optional<Hit> first_hit(const Ray& ray) const override;

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hitlab
