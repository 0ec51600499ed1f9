// Places a body's shapes as Godot's two physics engines do. Neither supports every scale, but real scenes have them
// all. Godot Physics casts rays at the stretched shape. Jolt drops any shear, and evens out a scale that a shape cannot
// take.

#include "core/io/models/godot/description.hpp"

namespace hitlab::godot {
namespace {

/// A scene's file has six digits, and each edit rounds again.
constexpr double file_noise = 1e-4;

struct Decomposed {
    Mat3 rotation;
    Vec3 scale;

    /// Uses Gram-Schmidt from X on, and gives a mirror three negative scales, as Godot does.
    static Decomposed of(Mat3 m) {
        m[1] -= m[0] * (dot(m[0], m[1]) / length_squared(m[0]));
        m[2] -= m[0] * (dot(m[0], m[2]) / length_squared(m[0]));
        m[2] -= m[1] * (dot(m[1], m[2]) / length_squared(m[1]));
        const Vec3 scale = column_lengths(m) * std::copysign(1.0, determinant(m));
        return {m * scaling(1.0 / scale), scale};
    }
    [[nodiscard]] Mat3 linear() const { return rotation * scaling(scale); }
};

bool is_even(const Vec3& scale) {
    return max_component(scale) - min_component(scale) <= file_noise * max_magnitude(scale);
}

bool is_diagonal(const Mat3& m) {
    return max_magnitude({m[0][1], m[0][2], m[1][2]}) + max_magnitude({m[1][0], m[2][0], m[2][1]}) <=
           file_noise * max_component(column_lengths(m));
}

Vec3 evened(const Vec3& scale) {
    return Vec3((scale.x + scale.y + scale.z) / 3);
}

/// Returns the nearest scale that keeps a round shape round.
Vec3 scale_for(const Shape& shape, const Vec3& scale) {
    const double across = (scale.x + scale.z) / 2;
    if (type_of(shape) == ShapeType::cylinder) return {across, scale.y, across};
    return type_of(shape) == ShapeType::sphere || type_of(shape) == ShapeType::capsule ? evened(scale) : scale;
}

bool is_near(const Vec3& a, const Vec3& b) {
    return max_magnitude(a - b) <= file_noise * max_magnitude(a);
}

Affine shape_place_in_jolt(const Shape& shape, const Affine& place) {
    const auto [rotation, scale] = Decomposed::of(place.linear);
    return {rotation * scaling(scale_for(shape, scale)), place.offset};
}

Affine body_place_in_jolt(const Description& scene, const Node& body) {
    Decomposed place = Decomposed::of(body.world.linear);
    const bool is_single = body.shapes.size() == 1 && body.shapes[0].places.size() == 1;
    for (const Use& use : body.shapes) {
        for (const Affine& each : is_even(place.scale) ? std::span<const Affine>() : use.places) {
            const Mat3 turn = Decomposed::of(each.linear).rotation;
            const Mat3 seen = transpose(turn) * scaling(place.scale) * turn;
            const Vec3 own(seen[0][0], seen[1][1], seen[2][2]), valid = scale_for(*scene.shapes[use.index], own);
            if (is_diagonal(seen) && is_near(own, valid)) continue;
            const Mat3 back = turn * scaling(valid) * transpose(turn);
            place.scale =
                is_single && is_diagonal(seen) ? Vec3(back[0][0], back[1][1], back[2][2]) : evened(place.scale);
        }
    }
    return {place.linear(), body.world.offset};
}

bool is_invertible(const Affine& affine) {
    return std::isnormal(determinant(affine.linear)) && is_finite(affine.offset);
}

Shape stretched(const Shape& shape, const Affine& affine) {
    if (type_of(shape) == ShapeType::hull || type_of(shape) == ShapeType::mesh) return transformed(shape, affine);
    const Affine plain = without_noise(affine);
    const Decomposed parts = Decomposed::of(plain.linear);
    if (type_of(shape) == ShapeType::box) return transformed(shape, plain);
    const Vec3 round = scale_for(shape, parts.scale);
    if (is_diagonal(transpose(parts.rotation) * plain.linear) && is_near(parts.scale, round))
        return transformed(shape, {parts.rotation * scaling(round), plain.offset});
    // With this many sides, the hull is within a ten-thousandth of the radius, as much outside as inside.
    const int sides = type_of(shape) == ShapeType::cylinder ? 256 : 192;
    const double outward = type_of(shape) == ShapeType::cylinder ? 1 : 1 + square(pi / sides) * 2 / 3;
    Mesh mesh;
    mesh.append(surface_mesh(shape, sides),
                affine * Affine{scaling({outward, type_of(shape) == ShapeType::sphere ? outward : 1, outward})});
    const Result<Hull> hull = Hull::around(mesh.vertices);
    return hull ? Shape(*hull) : transformed(shape, affine);
}

}  // namespace

Affine without_noise(const Affine& affine) {
    if (!is_invertible(affine)) return affine;
    Decomposed parts = Decomposed::of(affine.linear);
    if (!is_diagonal(scaling(1.0 / parts.scale) * transpose(parts.rotation) * affine.linear)) return affine;
    // A level may be a kilometre wide, so its size is rounded far less.
    constexpr double float_noise = 2e-6;
    if (max_component(parts.scale) - min_component(parts.scale) < float_noise * max_magnitude(parts.scale))
        parts.scale = std::abs(parts.scale.x - 1) < float_noise ? Vec3(1) : evened(parts.scale);
    return {parts.linear(), affine.offset};
}

bool is_similarity(const Mat3& linear) {
    return is_diagonal(transpose(linear) * linear) && is_even(column_lengths(linear));
}

bool stretches_with_body(const Shape& shape) {
    const auto* box = std::get_if<Box>(&shape);
    if (!box) return type_of(shape) == ShapeType::hull || type_of(shape) == ShapeType::mesh;
    const Mat3 uneven = scaling({1, 2, 3});
    return is_diagonal(transpose(box->axes) * uneven * box->axes);
}

Shape ShapePlacer::placed(int shape, const Affine& affine) {
    const Shape& original = *scene_.shapes[shape];
    if (affine == Affine{}) return original;
    const std::pair key(shape, std::bit_cast<std::array<double, 12>>(affine));
    const auto found = known_.find(key);
    return found != known_.end() ? found->second : known_.emplace(key, stretched(original, affine)).first->second;
}

BodyShapes ShapePlacer::of(const Node& body) {
    BodyShapes result{body.world};
    if (body.shapes.empty() || !is_invertible(body.world)) return result;
    const Affine rigid{Decomposed::of(body.world.linear).rotation, body.world.offset};
    const Affine actual = scene_.has_jolt                  ? body_place_in_jolt(scene_, body)
                          : body.kind == Node::Kind::rigid ? rigid
                                                           : body.world;
    const bool has_round_parts = std::ranges::any_of(
        body.shapes, [&](const Use& use) { return !stretches_with_body(*scene_.shapes[use.index]); });
    const Mat3 difference = inverse(body.world.linear) * actual.linear;
    const bool is_as_given =
        is_diagonal(difference) && is_near(Vec3(1), {difference[0][0], difference[1][1], difference[2][2]});
    const bool keeps_frame = is_as_given && (is_similarity(body.world.linear) || !has_round_parts);
    if (!keeps_frame) result.frame = rigid;
    const Affine outer = keeps_frame ? Affine{} : Affine{transpose(rigid.linear) * actual.linear};

    for (const Use& use : body.shapes) {
        const Shape& shape = *scene_.shapes[use.index];
        const std::string name = use.source.substr(use.source.rfind('/') + 1);
        Mesh cells;
        for (const Affine& given : use.places) {
            if (!is_invertible(given)) continue;
            const Affine place = outer * (scene_.has_jolt ? shape_place_in_jolt(shape, given) : given);
            if (as_mesh(shape) && use.places.size() > 1) {
                cells.append(*as_mesh(shape), place);
            } else {
                result.parts.push_back({placed(use.index, place), name});
            }
        }
        if (!cells.triangles.empty()) result.parts.push_back({MeshShape(std::move(cells)), name});
        result.sources.resize(result.parts.size(), &use);
    }
    return result;
}

}  // namespace hitlab::godot
