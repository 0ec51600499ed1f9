#pragma once

#include "core/base/math.hpp"
#include "core/io/models/robot_file.hpp"
#include "core/io/xml_source.hpp"

namespace hitlab::urdf {

/// Reads the attributes of a URDF's elements. An error names the line.
class Fields {
public:
    Fields(const XmlSource& xml, std::vector<std::string>& warnings) : xml_(xml), warnings_(warnings) {}

    [[nodiscard]] tl::unexpected<Error> fail_at(pugi::xml_node element, std::string_view cause) const;
    void warn_at(pugi::xml_node element, std::string_view cause) const;

    /// Fails if the attribute is absent or empty.
    [[nodiscard]] Result<std::string> text(pugi::xml_node element, const char* attribute) const;
    // Without a fallback, an absent attribute is an error. With one, the element may be absent too.
    [[nodiscard]] Result<double> number(pugi::xml_node element, const char* attribute,
                                        std::optional<double> fallback = {}) const;
    [[nodiscard]] Result<Vec3> vector(pugi::xml_node element, const char* attribute,
                                      std::optional<Vec3> fallback = {}) const;
    [[nodiscard]] Result<> numbers(pugi::xml_node element, const char* attribute, std::span<double> values) const;
    /// Reads the <origin> element of `owner`.
    [[nodiscard]] Result<Transform> origin(pugi::xml_node owner) const;

private:
    const XmlSource& xml_;
    std::vector<std::string>& warnings_;
    mutable bool has_seen_comma_ = false;
};

/// Reads the links and joints, and returns the <link> element of each of the robot's links.
Result<std::vector<pugi::xml_node>> read_structure(const Fields& fields, pugi::xml_node root, Robot& robot);

/// Adds visuals, materials and collision geometry to a robot's links. `elements` holds the <link> of each.
Result<> read_geometry(const Fields& fields, std::span<const pugi::xml_node> elements, const RobotImport& import,
                       Progress* progress, Robot& robot);

/// Adds the group states of the robot's SRDF as its named poses. An SRDF that cannot be read gives a warning.
void read_named_poses(const Path& given_srdf, Robot& robot);

/// Returns the first element that only xacro understands, if there is one.
pugi::xml_node first_macro(pugi::xml_node root);

/// Returns what the program xacro makes of a file, or nothing if it is not installed.
Result<std::optional<std::string>> expand_xacro(const Path& path, const RobotImport& import, Progress* progress);

}  // namespace hitlab::urdf
