#pragma once

#include "core/io/engines/export_scene.hpp"
#include "core/io/engines/names.hpp"

// Writes OpenUSD as text, with the schemas of UsdPhysics.

namespace hitlab::writers {

Result<std::string> write_usd(const ExportScene& scene, Exported& exported);

// The writers of a collider and of a robot share these.

struct UsdPrim {
    std::string type, name;
    std::vector<std::string> schemas;
    /// Each is a line, such as "double radius = 2".
    std::vector<std::string> properties;
    std::vector<UsdPrim> children;

    template <class... Args>
    void set(fmt::format_string<Args...> format, Args&&... args) {
        properties.push_back(fmt::format(format, std::forward<Args>(args)...));
    }
    void set_pose(const Transform& pose);
    void set_mass(const MassProperties& mass);
};

/// Returns a name of only the letters, digits and underscores that a prim may have.
std::string usd_name(std::string_view name);
/// These return "(x, y, z)" and "(w, x, y, z)".
std::string usd_value(const Vec3& v);
std::string usd_value(const Quat& q);

/// Returns a part as a collider that is not drawn.
UsdPrim usd_collider(std::string name, const Shape& part);
/// Returns a mesh that is only drawn.
UsdPrim usd_visual(std::string name, const Model& model, std::span<const Material> materials);

/// Returns the text of a stage in metres and kilograms, whose default prim is `root`.
std::string usd_file(const UsdPrim& root, char up_axis);

}  // namespace hitlab::writers
