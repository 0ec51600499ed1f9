#include "core/base/math.hpp"

#include <array>

namespace hitlab {

Affine Transform::affine() const {
    const double thinnest = 1e-9 * max_magnitude(scale);
    Affine result{mat3_cast(rotation), position};
    for (int axis = 0; axis < 3; ++axis)
        result.linear[axis] *= std::abs(scale[axis]) < thinnest ? thinnest : scale[axis];
    return result;
}

Transform Transform::from(const Affine& affine) {
    const Mat3& m = affine.linear;
    Vec3 size = column_lengths(m);
    if (min_component(size) == 0) return {affine.offset, no_rotation, size};
    if (determinant(m) < 0) size.x = -size.x;
    const Vec3 x = m[0] / size.x;
    const Vec3 y = normalize_or(m[1] - x * dot(m[1], x), basis_around(x)[0]);
    return {affine.offset, normalize(quat_cast(Mat3(x, y, cross(x, y)))), size};
}

Aabb Aabb::of(std::span<const Vec3> points) {
    Aabb box;
    for (const Vec3& point : points) box.grow(point);
    return box;
}

// Cyclic Jacobi rotations; a 3 x 3 matrix converges to rounding error in a handful of sweeps.
Mat3 principal_axes(Mat3 symmetric) {
    Mat3 axes(1);
    for (int step = 0; step < 24; ++step) {
        const int p = step % 3;
        const int q = (p + 1) % 3;
        if (std::abs(symmetric[p][q]) <= 1e-17 * std::abs(symmetric[p][p] - symmetric[q][q])) continue;
        const double angle = 0.5 * std::atan(2 * symmetric[p][q] / (symmetric[p][p] - symmetric[q][q]));
        Mat3 turn(1);
        turn[p][p] = turn[q][q] = std::cos(angle);
        turn[p][q] = std::sin(angle);
        turn[q][p] = -turn[p][q];
        symmetric = transpose(turn) * symmetric * turn;
        axes = axes * turn;
    }
    std::array order{0, 1, 2};
    std::ranges::stable_sort(order, [&](int a, int b) { return symmetric[a][a] > symmetric[b][b]; });
    return {axes[order[0]], axes[order[1]], cross(axes[order[0]], axes[order[1]])};
}

}  // namespace hitlab
