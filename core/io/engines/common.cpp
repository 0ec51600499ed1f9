#include "core/io/engines/common.hpp"

#include <fstream>

namespace hitlab::writers {

Transform pose_of(const Shape& part, int capsule_axis) {
    assert(capsule_axis == 1 || capsule_axis == 2);
    // This is the shortest rotation. Both shapes are symmetric end for end, so it never exceeds 90 degrees.
    const auto along = [&](const Vec3& a, const Vec3& b) {
        const Vec3 from = Mat3(1)[capsule_axis];
        Vec3 to = normalize_or(b - a, from);
        if (dot(from, to) < 0) to = -to;
        return Transform{(a + b) / 2.0, normalize(Quat(1 + dot(from, to), cross(from, to)))};
    };
    return match(
        part, [](const Sphere& sphere) { return Transform{sphere.center}; },
        [&](const Capsule& capsule) { return along(capsule.a, capsule.b); },
        [&](const Cylinder& cylinder) { return along(cylinder.a, cylinder.b); },
        [](const Box& box) {
            return Transform{box.center, box.rotation()};
        },
        [](const Faceted auto&) { return Transform{}; });
}

// The yaw is computed after removing the roll, so the angles are still right in gimbal lock, where the pitch is 90
// degrees and the roll is only noise.
Vec3 roll_pitch_yaw(const Quat& rotation) {
    const Mat3 m = mat3_cast(rotation);
    const double roll = std::atan2(m[1].z, m[2].z);
    const Vec3 y = m[1] * std::cos(roll) - m[2] * std::sin(roll);
    return {roll, std::atan2(-m[0].z, std::hypot(m[1].z, m[2].z)), std::atan2(-y.x, y.y)};
}

std::string spaced(const Vec3& v) {
    return fmt::format("{} {} {}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::string content_hash(std::string_view bytes) {
    std::uint32_t hash = 0x811c9dc5;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x01000193;
    return fmt::format("{:08x}", hash);
}

std::string binary_stl(const Mesh& mesh) {
    std::string bytes = fmt::format("{:80}", "hitlab") + word_bytes(mesh.triangles.size());
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Corners t = mesh.corners(i);
        for (const glm::vec3 v : {normalize_or(area_normal(t), Vec3(0)), t[0], t[1], t[2]}) bytes += value_bytes(v);
        bytes.append(2, '\0');
    }
    return bytes;
}

Path full_folder(const Path& folder) {
    return full_path(folder / "x").parent_path();
}

Path nearest_containing(const Path& folder, const Path& entry) {
    std::error_code ignored;
    for (Path at = full_folder(folder);; at = at.parent_path()) {
        if (exists(at / entry, ignored)) return at;
        if (!at.has_relative_path()) return {};
    }
}

bool is_foreign_file(const Path& path) {
    if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
    // Each of our STL, GLB and FBX files has the word "hitlab" within this many bytes.
    std::string start(256, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start.find("hitlab") == std::string::npos;
}

}  // namespace hitlab::writers
