
#include "core/mesh/adjacency.hpp"
#include "core/mesh/shapes.hpp"
#include "core/view/draw/render_mesh.hpp"

namespace hitlab {
namespace {

class WireBuilder {
public:
    WireBuilder(RenderMesh& lines, Color color) : lines_(lines), color_(color) {}

    void add_shape(const Shape& shape) {
        match(
            shape,
            [&](const Sphere& sphere) {
                add_capsule({sphere.center, sphere.center, sphere.radius});
            },
            [&](const Capsule& capsule) { add_capsule(capsule); },
            [&](const Cylinder& cylinder) { add_tube(cylinder.a, cylinder.b, cylinder.radius); },
            [&](const Box& box) { edges(box_mesh(box), false); }, [&](const Hull& hull) { edges(hull.mesh(), false); },
            [&](const MeshShape& surface) { edges(surface.mesh(), true); });
    }

private:
    /// Adds a circle at each end and four lines between them. Returns the tube's axes, scaled by the radius.
    Mat3 add_tube(const Vec3& a, const Vec3& b, double radius) {
        const Mat3 basis = basis_around(normalize_or(b - a, {0, 1, 0})) * radius;
        for (const double sign : {1.0, -1.0}) {
            half_circle(a, basis[0], basis[1] * sign);
            half_circle(b, basis[0], basis[1] * sign);
            for (int i = 0; i < 2; ++i) {
                lines_.indices.push_back(add(a + basis[i] * sign));
                lines_.indices.push_back(add(b + basis[i] * sign));
            }
        }
        return basis;
    }

    void add_capsule(const Capsule& capsule) {
        const Mat3 basis = add_tube(capsule.a, capsule.b, capsule.radius);
        for (int i = 0; i < 2; ++i) {
            half_circle(capsule.a, basis[i], -basis[2]);
            half_circle(capsule.b, basis[i], basis[2]);
        }
    }

    std::uint32_t add(const Vec3& point) {
        lines_.vertices.push_back({.position = point - lines_.bounds.center, .color = color_});
        return static_cast<std::uint32_t>(lines_.vertices.size() - 1);
    }

    void half_circle(const Vec3& center, const Vec3& from, const Vec3& through) {
        constexpr int steps = 24;
        for (int i = 0; i <= steps; ++i) {
            const std::uint32_t index =
                add(center + from * std::cos(pi * i / steps) + through * std::sin(pi * i / steps));
            if (i > 0) lines_.indices.insert(lines_.indices.end(), {index - 1, index});
        }
    }

    void edges(const Mesh& mesh, bool flat_ones_too) {
        const auto base = static_cast<std::uint32_t>(lines_.vertices.size());
        for (const Vec3& vertex : mesh.vertices) add(vertex);
        const Adjacency adjacency(mesh);
        const auto normal = [&](std::uint32_t side) {
            return normalize_or(area_normal(mesh.corners(side / 3)), Vec3(0));
        };
        for (std::uint32_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
            const std::uint32_t other = adjacency.across(side);
            if (other < side || (!flat_ones_too && dot(normal(side), normal(other)) > 1 - 1e-8)) continue;
            lines_.indices.insert(lines_.indices.end(),
                                  {base + vertex_at(mesh, side), base + vertex_at(mesh, Adjacency::next(side))});
        }
    }

    RenderMesh& lines_;
    Color color_;
};

}  // namespace

RenderMeshPtr make_wireframe(std::span<const Shape> shapes, std::span<const Color> colors, std::string name) {
    assert(shapes.size() == colors.size());
    Aabb all;
    for (const Shape& shape : shapes) all.grow(bounds(shape));
    auto lines = std::make_shared<RenderMesh>(
        RenderMesh{std::move(name), {all.empty() ? Vec3(0) : all.center(), all.diagonal() / 2}, true});
    for (std::size_t i = 0; i < shapes.size(); ++i) WireBuilder(*lines, colors[i]).add_shape(shapes[i]);
    lines->sections.push_back({0, static_cast<std::uint32_t>(lines->indices.size())});
    return lines;
}

RenderMeshPtr dashed_lines(const RenderMesh& wireframe) {
    assert(wireframe.is_lines);
    auto dashes = std::make_shared<RenderMesh>(RenderMesh{wireframe.name, wireframe.bounds, true});
    const double period = wireframe.bounds.radius / 8;
    for (std::size_t i = 0; i < wireframe.indices.size(); i += 2) {
        const MeshVertex& from = wireframe.vertices[wireframe.indices[i]];
        const glm::vec3 along = wireframe.vertices[wireframe.indices[i + 1]].position - from.position;
        // No line is longer than the diameter, which is 16 periods. A short line becomes one dash.
        const double periods = std::round(length(Vec3(along)) / period);
        const int count = periods > 1 ? static_cast<int>(std::min(periods, 16.0)) : 1;
        for (int dash = 0; dash < count; ++dash) {
            for (const double end : {0.2, 0.8}) {
                dashes->indices.push_back(static_cast<std::uint32_t>(dashes->vertices.size()));
                dashes->vertices.emplace_back(from).position += along * static_cast<float>((dash + end) / count);
            }
        }
    }
    dashes->sections.push_back({0, static_cast<std::uint32_t>(dashes->indices.size())});
    return dashes;
}

RenderMeshPtr make_shells(std::span<const Shape> shapes, std::span<const Color> colors, std::string name) {
    assert(shapes.size() == colors.size());
    Model model;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        model.mesh.append(surface_mesh(shapes[i], shapes.size() > 100 ? 12 : 32));
        model.colors.resize(model.mesh.vertices.size(), colors[i]);
    }
    model.end_run(-1, -1);
    return make_render_mesh(model, std::move(name));
}

}  // namespace hitlab
