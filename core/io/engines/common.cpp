#include "core/io/engines/common.hpp"

#include "core/base/text.hpp"

namespace hitlab::exporters {

std::string part_name(const Shape& part, std::size_t index) {
    return fmt::format("{}_{}", type_name(part), index);
}

Transform pose_of(const Shape& part, int capsule_axis) {
    // The shortest turn. Both shapes are the same end for end, so it is never more than a quarter.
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

// The yaw is found from what the roll leaves, so the three still give the right rotation where the pitch is a quarter
// turn and the roll is only noise.
Vec3 roll_pitch_yaw(const Quat& rotation) {
    const Mat3 m = mat3_cast(rotation);
    const double roll = std::atan2(m[1].z, m[2].z);
    const Vec3 y = m[1] * std::cos(roll) - m[2] * std::sin(roll);
    return {roll, std::atan2(-m[0].z, std::hypot(m[1].z, m[2].z)), std::atan2(-y.x, y.y)};
}

std::string xml_text(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const char32_t character = take_character(text);
        const bool is_allowed = character >= U' ' && character != 0xFFFE && character != 0xFFFF;
        append_utf8(result, is_allowed ? character : 0xFFFD);
    }
    for (const auto& [from, to] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
        result = replace_all(std::move(result), from, to);
    return result;
}

std::string spaced(const Vec3& v) {
    return fmt::format("{} {} {}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

}  // namespace hitlab::exporters
