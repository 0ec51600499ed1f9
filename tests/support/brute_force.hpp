#pragma once

#include "tests/support/support.hpp"

// Answers to queries that share no formula with the engine: every piece is tried, and contact is found by searching
// along the line for where a distance function crosses the radius.

namespace hitlab::test {

/// A convex solid, or one triangle, in world space.
struct Piece {
    std::vector<Corners> faces;  ///< None for a round piece.
    Capsule round;
    bool is_solid = true;
    Sphere around;

    static double to_segment(const Vec3& p, const Vec3& a, const Vec3& b) {
        if (dot(p - a, b - a) <= 0) return distance(p, a);
        if (dot(p - b, a - b) <= 0) return distance(p, b);
        return length(cross(p - a, b - a)) / distance(a, b);
    }

    static double to_triangle(const Vec3& p, const Corners& t) {
        const Vec3 local = inverse(Mat3(t[1] - t[0], t[2] - t[0], normalize(area_normal(t)))) * (p - t[0]);
        if (local.x >= 0 && local.y >= 0 && local.x + local.y <= 1) return std::abs(local.z);
        return std::min({to_segment(p, t[0], t[1]), to_segment(p, t[1], t[2]), to_segment(p, t[2], t[0])});
    }

    /// Negative inside. It is convex.
    [[nodiscard]] double gap(const Vec3& p) const {
        if (faces.empty()) return to_segment(p, round.a, round.b) - round.radius;
        double nearest = infinity;
        bool inside = is_solid;
        for (const Corners& face : faces) {
            nearest = std::min(nearest, to_triangle(p, face));
            inside = inside && dot(area_normal(face), p - face[0]) < 0;
        }
        return inside ? -nearest : nearest;
    }

    /// Infinite for a miss. The ray has a unit direction.
    [[nodiscard]] double cast(const Ray& ray, double radius, const QueryOptions& options) const {
        const double middle = dot(around.center - ray.origin, ray.direction);
        const double reach = around.radius + radius;
        if (distance(ray.at(middle), around.center) > reach || middle < -reach) return infinity;
        if (!is_solid && !options.backfaces && dot(area_normal(faces[0]), ray.direction) >= 0) return infinity;
        if (gap(ray.origin) < radius) return options.inside == StartInside::report ? 0 : infinity;
        if (!is_solid && radius == 0) {
            const Corners& t = faces[0];
            const Vec3 uvt = inverse(Mat3(t[1] - t[0], t[2] - t[0], -ray.direction)) * (ray.origin - t[0]);
            return min_component(uvt) >= 0 && uvt.x + uvt.y <= 1 ? uvt.z : infinity;
        }
        const double start = std::max(0.0, middle - reach);
        double low = start;
        double high = middle + reach;
        for (int i = 0; i < 45 && gap(ray.at(high)) >= radius; ++i) {
            const double third = (high - low) / 3;
            gap(ray.at(low + third)) < gap(ray.at(high - third)) ? high -= third : low += third;
        }
        if (gap(ray.at(high)) >= radius) return infinity;
        low = start;
        for (int i = 0; i < 50; ++i) (gap(ray.at((low + high) / 2)) < radius ? high : low) = (low + high) / 2;
        return high;
    }
};

/// A capsule must lie along Y.
inline std::vector<Piece> pieces_of(const Collider& collider, const Transform& transform) {
    const Affine affine = transform.affine();
    const Vec3 scale = abs(transform.scale);
    std::vector<Piece> pieces;
    for (const Shape& part : collider.parts()) {
        if (const auto* sphere = std::get_if<Sphere>(&part)) {
            pieces.push_back(
                {.round = {affine(sphere->center), affine(sphere->center), sphere->radius * max_component(scale)}});
        } else if (const auto* capsule = std::get_if<Capsule>(&part)) {
            const double radius = capsule->radius * std::max(scale.x, scale.z);
            const double height = (distance(capsule->a, capsule->b) + 2 * capsule->radius) * scale.y;
            const Vec3 half = transform.rotation * Vec3(0, std::max(0.0, height / 2 - radius), 0);
            const Vec3 center = affine((capsule->a + capsule->b) / 2.0);
            pieces.push_back({.round = {center - half, center + half, radius}});
        } else {
            Mesh mesh;
            mesh.append(surface_mesh(part), affine);
            const bool is_solid = !std::holds_alternative<MeshShape>(part);
            for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
                if (i == 0 || !is_solid) pieces.push_back({.is_solid = is_solid});
                pieces.back().faces.push_back(mesh.corners(i));
            }
        }
    }
    for (Piece& piece : pieces) {
        Aabb box = piece.faces.empty() ? bounds(piece.round) : Aabb{};
        for (const Corners& face : piece.faces) box.grow(Aabb::of(face));
        piece.around = {box.center(), box.diagonal() * 0.51};
    }
    return pieces;
}

}  // namespace hitlab::test
