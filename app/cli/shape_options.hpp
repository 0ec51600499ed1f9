#pragma once

#include "app/cli/command.hpp"

namespace hitlab::cli {

class ShapeOptions {
public:
    void declare(Options& options);
    /// Fails if a dimension is missing or does not apply to the shape.
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] bool is_sphere() const { return kind_ == Kind::sphere; }
    void apply_to(QueryRequest& request) const;

private:
    enum class Kind : std::uint8_t { sphere, capsule, box };

    Kind kind_ = Kind::sphere;
    std::optional<double> radius_, height_;
    std::optional<Vec3> size_;
    std::optional<Quat> rotation_;
};

}  // namespace hitlab::cli
