#pragma once

#include "app/cli/command.hpp"

namespace hitlab::cli {

/// --shape and its sizes, for a query.
class ShapeOptions {
public:
    void declare(Options& options);
    /// Sizes that are missing, or that the shape has no use for, are bad usage.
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
