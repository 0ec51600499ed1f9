#include "core/io/documents/throw_preview.hpp"

#include <variant>

#include "core/io/csv.hpp"

namespace hitlab {
namespace {

struct PreviewSetting {
    const char* csharp_name;
    const char* gdscript_name;
    std::variant<bool, std::int64_t, double, Vec3> value;
};

/// As a float, without a minus sign on zero.
std::string float_text(double value) {
    return fmt::format("{}", static_cast<float>(value + 0.0));
}

std::string csharp_number(double value) {
    return std::isinf(static_cast<float>(value)) ? "float.PositiveInfinity" : float_text(value) + "f";
}

std::string gdscript_number(double value) {
    return std::isinf(static_cast<float>(value)) ? "INF" : float_text(value);
}

std::string preview_literal(const PreviewSetting& setting, PreviewLanguage language) {
    const bool is_csharp = language == PreviewLanguage::csharp;
    const auto number = is_csharp ? csharp_number : gdscript_number;
    // Unity's layer mask is signed.
    const auto integer = [&](std::int64_t value) {
        return std::to_string(is_csharp ? static_cast<std::int32_t>(value) : value);
    };
    const auto vector = [&](const Vec3& v) {
        return fmt::format("{}Vector3({}, {}, {})", is_csharp ? "new " : "", number(is_csharp ? -v.x : v.x),
                           number(v.y), number(v.z));
    };
    return std::visit(Overloaded{[](bool value) { return fmt::format("{}", value); }, integer,
                                 [&](double value) { return number(value); }, vector},
                      setting.value);
}

}  // namespace

bool has_preview(PreviewLanguage language, ThrowPhysics physics) {
    return physics != (language == PreviewLanguage::csharp ? ThrowPhysics::godot : ThrowPhysics::unity);
}

std::string throw_preview(PreviewLanguage language, const ThrowSetup& setup, const RibbonOptions& ribbon) {
    const bool is_csharp = language == PreviewLanguage::csharp;
    const ThrowOptions& options = setup.options;
    // Godot has no layer Ignore Raycast.
    const LayerMask layers = !is_csharp && options.layers == default_layers ? all_layers : options.layers;
    // A mirror reverses the sense of a spin.
    const Vec3 spin = is_csharp ? -options.spin : options.spin;
    std::string script(preview_asset(is_csharp ? "ThrowPreview.cs" : "throw_preview.gd"));
    for (const PreviewSetting& setting : std::initializer_list<PreviewSetting>{
             {"start", "start", setup.from},
             {"startVelocity", "start_velocity", setup.velocity()},
             {"gravity", "gravity", options.gravity},
             {"wind", "wind", options.wind},
             {"drag", "drag", options.drag},
             {"step", "step", options.step},
             {"maxPoints", "max_points", std::int64_t{options.points}},
             {"stride", "stride", std::int64_t{options.stride}},
             {"fuse", "fuse", options.fuse},
             {"radius", "radius", options.radius},
             {"layers", "collision_layers", std::int64_t{layers}},
             {"bounces", "bounces", std::int64_t{options.bounces}},
             {"bounciness", "bounciness", options.restitution},
             {"friction", "friction", options.friction},
             {"isRigidBall", "is_rigid_ball", options.physics != ThrowPhysics::simple},
             {"startSpin", "start_spin", spin},
             {"spinDrag", "spin_drag", options.spin_drag},
             {nullptr, "has_jolt", options.has_jolt},
             {"ribbonWidth", "ribbon_width", ribbon.width},
             {"ribbonUp", "ribbon_up", ribbon.up},
             {"facesCamera", "faces_camera", ribbon.eye.has_value()}}) {
        if (is_csharp && !setting.csharp_name) continue;
        // The settings come first in each script, a line for each: "TYPE name = VALUE;" or "var name: TYPE = VALUE".
        const std::size_t name = script.find(is_csharp ? fmt::format(" {} = ", setting.csharp_name)
                                                       : fmt::format("var {}: ", setting.gdscript_name));
        assert(name != std::string::npos);
        const std::size_t value = script.find("= ", name) + 2;
        script.replace(value, script.find_first_of(";\r\n", value) - value, preview_literal(setting, language));
    }
    return script;
}

std::string ribbon_obj(const Ribbon& ribbon) {
    std::string text = "o ribbon\n";
    for (const Vec3& v : ribbon.mesh.vertices) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    for (const Vec2& uv : ribbon.uvs) text += fmt::format("vt {} {}\n", uv.x, uv.y);
    for (const auto& [a, b, c] : ribbon.mesh.triangles)
        text += fmt::format("f {0}/{0} {1}/{1} {2}/{2}\n", a + 1, b + 1, c + 1);
    return text;
}

std::string flight_csv(const Flight& flight) {
    assert(flight.times.size() >= flight.points.size());
    std::string text = "time,x,y,z\n";
    for (std::size_t i = 0; i < flight.points.size(); ++i)
        text += fmt::format("{},{}\n", flight.times[i], csv_vector(flight.points[i]));
    return text;
}

}  // namespace hitlab
