#include "core/io/models/urdf/urdf.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::urdf {

tl::unexpected<Error> Fields::fail_at(pugi::xml_node element, std::string_view cause) const {
    return fail("line {}: {}", xml_.line_of(element), cause);
}

void Fields::warn_at(pugi::xml_node element, std::string_view cause) const {
    warnings_.push_back(fail_at(element, cause).value().message);
}

Result<std::string> Fields::text(pugi::xml_node element, const char* attribute) const {
    std::string value = element.attribute(attribute).value();
    if (trim(value).empty()) return fail_at(element, fmt::format("<{}> has no {}", excerpt(element.name()), attribute));
    if (value.find("${") != std::string::npos || value.find("$(") != std::string::npos)
        return fail_at(element, fmt::format("{}=\"{}\": {}", attribute, excerpt(value), xacro_advice));
    return value;
}

Result<> Fields::numbers(pugi::xml_node element, const char* attribute, std::span<double> values) const {
    HITLAB_TRY(written, text(element, attribute));
    const auto refuse = [&] {
        return fail_at(element, fmt::format("the {} of <{}> must be {}, and is \"{}\"", attribute, element.name(),
                                            counted(values.size(), "finite number"), excerpt(written)));
    };
    WordReader words(written);
    for (double& value : values) {
        value = words.number().value_or(infinity);
        if (!std::isfinite(value)) return refuse();
    }
    if (!words.word().empty()) return refuse();
    if (written.find(',') != std::string::npos && !std::exchange(has_seen_comma_, true))
        warn_at(element,
                fmt::format("a comma, as in \"{}\", is read as a decimal point; ROS refuses it", excerpt(written)));
    return {};
}

Result<double> Fields::number(pugi::xml_node element, const char* attribute, std::optional<double> fallback) const {
    if (fallback && !element.attribute(attribute)) return *fallback;
    double value = 0;
    HITLAB_CHECK(numbers(element, attribute, {&value, 1}));
    return value;
}

Result<Vec3> Fields::vector(pugi::xml_node element, const char* attribute, std::optional<Vec3> fallback) const {
    if (fallback && !element.attribute(attribute)) return *fallback;
    std::array<double, 3> xyz{};
    HITLAB_CHECK(numbers(element, attribute, xyz));
    const Vec3 value(xyz[0], xyz[1], xyz[2]);
    if (max_magnitude(value) > limits::coordinate)
        return fail_at(element,
                       fmt::format("the {} of <{}> is beyond {:g}", attribute, element.name(), limits::coordinate));
    return value;
}

Result<Transform> Fields::origin(pugi::xml_node owner) const {
    const pugi::xml_node element = owner.child("origin");
    HITLAB_TRY(position, vector(element, "xyz", Vec3(0)));
    if (element.attribute("quat_xyzw")) {
        std::array<double, 4> xyzw{};
        HITLAB_CHECK(numbers(element, "quat_xyzw", xyzw));
        const Quat rotation(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
        if (!std::isnormal(length(rotation))) return fail_at(element, "the quat_xyzw of <origin> is no rotation");
        return Transform{position, normalize(rotation)};
    }
    HITLAB_TRY(rpy, vector(element, "rpy", Vec3(0)));
    return Transform{
        position, angleAxis(rpy.z, Vec3(0, 0, 1)) * angleAxis(rpy.y, Vec3(0, 1, 0)) * angleAxis(rpy.x, Vec3(1, 0, 0))};
}

}  // namespace hitlab::urdf
