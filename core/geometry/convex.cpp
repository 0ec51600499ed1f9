#include "core/geometry/convex.hpp"

namespace hitlab {
namespace {

double sign_or_zero(double x) {
    return static_cast<double>(static_cast<int>(x > 0) - static_cast<int>(x < 0));
}

}  // namespace

Convex::Convex(const Capsule& capsule)
    : map_{Mat3(Vec3(0), (capsule.b - capsule.a) * 0.5, Vec3(0)), (capsule.a + capsule.b) * 0.5},
      radius_(capsule.radius) {}

Convex::Convex(const Box& box) : Convex(QueryShape{box.half, 0, box.axes}, box.center) {}

Convex::Convex(const Corners& triangle)
    : map_{Mat3(triangle[1] - triangle[0], triangle[2] - triangle[0], Vec3(0)), triangle[0]}, core_(Core::triangle) {}

Convex::Convex(const QueryShape& shape, const Vec3& center)
    : map_{Mat3(shape.axes[0] * shape.half.x, shape.axes[1] * shape.half.y, shape.axes[2] * shape.half.z), center},
      radius_(shape.radius) {}

Convex::Convex(const Cylinder& cylinder, const Affine& map) : core_(Core::cylinder) {
    const Vec3 arm = (cylinder.b - cylinder.a) * 0.5;
    const Mat3 basis = basis_around(normalize(arm));
    map_ = map * Affine{Mat3(basis[0] * cylinder.radius, basis[1] * cylinder.radius, arm), cylinder.a + arm};
}

Convex::Convex(const HullRows& hull, const Affine& map, std::size_t facing)
    : map_(map), core_(Core::hull), facing_(static_cast<std::uint32_t>(facing)), hull_(&hull) {
    assert(facing < hull.face_count());
}

Vec3 Convex::support(const Vec3& direction) const {
    const Vec3 local = direction * map_.linear;
    switch (core_) {
        case Core::cube: return map_({sign_or_zero(local.x), sign_or_zero(local.y), sign_or_zero(local.z)});
        case Core::triangle:
            if (std::max(local.x, local.y) <= 0) return map_.offset;
            return map_.offset + (local.x >= local.y ? map_.linear[0] : map_.linear[1]);
        case Core::cylinder:
            return map_(normalize_or({local.x, local.y, 0}, Vec3(0)) + Vec3(0, 0, sign_or_zero(local.z)));
        case Core::hull: break;
    }
    return map_(hull_->farthest(local));
}

Sphere Convex::ball() const {
    const Aabb unit = hull_ ? hull_->bounds() : Aabb{Vec3(core_ == Core::triangle ? 0 : -1), Vec3(1)};
    const Aabb box = unit.transformed(map_);
    return {box.center(), length(box.size()) / 2 + radius_};
}

std::optional<Corners> Convex::facing() const {
    if (!hull_) return std::nullopt;
    const Corners face = hull_->face(facing_);
    return Corners{map_(face[0]), map_(face[1]), map_(face[2])};
}

void Convex::add_faces_to(std::vector<Corners>& faces) const {
    const bool is_mirrored = determinant(map_.linear) < 0;
    for (std::size_t i = 0; hull_ && i < hull_->face_count(); ++i) {
        const Corners face = hull_->face(i);
        faces.push_back({map_(face[0]), map_(face[is_mirrored ? 2 : 1]), map_(face[is_mirrored ? 1 : 2])});
    }
}

Convex Convex::moved(const Vec3& offset) const {
    Convex copy = *this;
    copy.map_.offset += offset;
    return copy;
}

}  // namespace hitlab
