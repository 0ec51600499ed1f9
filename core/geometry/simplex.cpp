#include "core/geometry/convex.hpp"

// Each function finds the closest point to the origin on one feature of a simplex. It takes that point's direction from
// cross products and not from the barycentric weights, so the direction stays accurate however near the point is.

namespace hitlab {
namespace {

using SimplexCorners = std::array<Vec3, 4>;

struct NearestSpan {
    Vec3 point{infinity};
    std::array<double, 4> weights{};

    void keep_nearer(const NearestSpan& other) {
        if (length_squared(other.point) < length_squared(point)) *this = other;
    }
};

NearestSpan nearest_of(const SimplexCorners& corners, int i) {
    NearestSpan nearest{corners[i]};
    nearest.weights[i] = 1;
    return nearest;
}

NearestSpan nearest_of(const SimplexCorners& corners, int i, int j) {
    const Vec3 edge = corners[j] - corners[i];
    const double past_i = -dot(corners[i], edge);
    const double before_j = dot(corners[j], edge);
    if (past_i <= 0) return nearest_of(corners, i);
    if (before_j <= 0) return nearest_of(corners, j);
    const double per_length = 1 / (past_i + before_j);
    NearestSpan nearest{cross(edge, cross(corners[i], edge)) * per_length};
    nearest.weights[i] = before_j * per_length;
    nearest.weights[j] = past_i * per_length;
    return nearest;
}

NearestSpan nearest_of(const SimplexCorners& corners, int i, int j, int k) {
    const Vec3 &a = corners[i], &b = corners[j], &c = corners[k];
    const Vec3 ab = b - a, bc = c - b, ca = a - c;
    // Use the shortest edge, so that a needle's normal keeps its precision.
    const Vec3 sizes(length_squared(ab), length_squared(bc), length_squared(ca));
    const Vec3 normal = sizes.z >= std::max(sizes.x, sizes.y) ? cross(ab, bc) : cross(ca, sizes.x < sizes.y ? ab : -bc);
    const Vec3 shares(dot(normal, cross(b, bc)), dot(normal, cross(c, ca)), dot(normal, cross(a, ab)));
    NearestSpan nearest;
    if (min_component(shares) > 0) {
        const double per_area = 1 / (shares.x + shares.y + shares.z);
        nearest.point = normal * (dot(normal, a) / length_squared(normal));
        nearest.weights[i] = shares.x * per_area;
        nearest.weights[j] = shares.y * per_area;
        nearest.weights[k] = shares.z * per_area;
        return nearest;
    }
    if (shares.x <= 0) nearest = nearest_of(corners, j, k);
    if (shares.y <= 0) nearest.keep_nearer(nearest_of(corners, k, i));
    if (shares.z <= 0) nearest.keep_nearer(nearest_of(corners, i, j));
    return nearest;
}

NearestSpan nearest_of(const SimplexCorners& corners) {
    // The face opposite each corner, all wound the same way.
    constexpr std::array<std::array<int, 3>, 4> faces{{{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};
    std::array<double, 4> shares{};
    double volume = 0;
    double noise = 0;
    for (int opposite = 0; opposite < 4; ++opposite) {
        const auto [i, j, k] = faces[opposite];
        const Vec3 u = corners[j] - corners[i], v = corners[k] - corners[i];
        shares[opposite] = dot(corners[i], cross(u, v));
        volume += shares[opposite];
        noise += max_magnitude(corners[i]) * max_magnitude(u) * max_magnitude(v);
    }
    // In a flat tetrahedron the signs are noise, and any face may be the nearest.
    const bool is_flat = std::abs(volume) <= 0x1p-48 * noise;
    NearestSpan nearest;
    for (int opposite = 0; opposite < 4; ++opposite) {
        const auto [i, j, k] = faces[opposite];
        if (is_flat || shares[opposite] * volume <= 0) nearest.keep_nearer(nearest_of(corners, i, j, k));
    }
    if (nearest.point.x < infinity) return nearest;
    for (double& share : shares) share /= volume;
    return {Vec3(0), shares};
}

}  // namespace

bool Simplex::add(const Difference::Point& point) {
    if (size_ == 4) return false;
    for (int i = 0; i < size_; ++i) {
        if (points_[i].move == point.move) return false;
    }
    points_[size_++] = point;
    return true;
}

Vec3 Simplex::approach(const Vec3& target) {
    SimplexCorners corners;
    for (int i = 0; i < size_; ++i) corners[i] = points_[i].move - target;
    NearestSpan nearest;
    switch (size_) {
        case 1: nearest = nearest_of(corners, 0); break;
        case 2: nearest = nearest_of(corners, 0, 1); break;
        case 3: nearest = nearest_of(corners, 0, 1, 2); break;
        default: nearest = nearest_of(corners);
    }
    int kept = 0;
    for (int i = 0; i < size_; ++i) {
        points_[kept] = points_[i];
        weights_[kept] = nearest.weights[i];
        kept += static_cast<int>(nearest.weights[i] > 0);
    }
    size_ = kept;
    return -nearest.point;
}

Vec3 Simplex::on_stationary() const {
    Vec3 point = points_[0].on_stationary;
    for (int i = 1; i < size_; ++i) point += (points_[i].on_stationary - points_[0].on_stationary) * weights_[i];
    return point;
}

}  // namespace hitlab
