#pragma once

#include <deque>
#include <map>

#include "core/base/math.hpp"
#include "core/io/files.hpp"
#include "core/io/xml_source.hpp"

namespace hitlab::mjcf {

/// An MJCF with its includes in place, whose attributes are read as MuJoCo's compiler reads them: through the default
/// classes, and in the units that <compiler> sets. An error names the file and the line.
class Document {
public:
    /// `path` is where `text` came from. The files that it includes are read from beside it.
    static Result<Document> parse(const std::string& text, const Path& path);

    /// The whole model as one file.
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] XmlSource& xml() { return xml_; }
    [[nodiscard]] pugi::xml_node root() const { return xml_.root(); }
    [[nodiscard]] std::vector<Path> included_files() const;
    /// Returns the elements of one kind in all sections of one kind, such as each <mesh> of each <asset>.
    [[nodiscard]] std::vector<pugi::xml_node> all(const char* section, const char* tag) const;
    /// Returns the last value that a <compiler> gives a setting, or else an empty attribute.
    [[nodiscard]] pugi::xml_attribute setting(const char* name) const;
    /// Returns the folder that "meshdir" or "texturedir" stands for.
    [[nodiscard]] Path folder_of(const char* setting_name) const;
    /// Returns the file of an asset. As in MuJoCo, one that is not in its folder is looked for beside the included file
    /// that names it.
    [[nodiscard]] Path file_of(pugi::xml_node asset, const char* attribute = "file") const;

    [[nodiscard]] tl::unexpected<Error> fail_at(pugi::xml_node element, std::string_view cause) const;

    /// Returns the element and those in its default class and that class's ancestors, the most general first.
    [[nodiscard]] std::vector<pugi::xml_node> layers(pugi::xml_node element) const;
    /// Returns the attribute of the last layer that has it.
    [[nodiscard]] pugi::xml_attribute attribute(pugi::xml_node element, const char* name) const;
    /// Overwrites the start of `values` with what each layer gives.
    [[nodiscard]] Result<> numbers(pugi::xml_node element, const char* name, std::span<double> values) const;
    [[nodiscard]] Result<double> number(pugi::xml_node element, const char* name, double fallback) const;
    [[nodiscard]] Result<Vec3> vector(pugi::xml_node element, const char* name, const Vec3& fallback) const;
    /// Returns all of the numbers in an attribute of the element itself.
    [[nodiscard]] Result<std::vector<double>> list(pugi::xml_node element, const char* name) const;
    /// Returns the radians of one unit of angle.
    [[nodiscard]] double angle_unit() const;
    /// Returns the position and orientation that an element gives, in whichever way.
    [[nodiscard]] Result<Transform> pose(pugi::xml_node element) const;
    /// Returns the transform of the <frame>s around an element, into its body.
    [[nodiscard]] Result<Transform> frames_around(pugi::xml_node element) const;

private:
    struct SourceFile {
        Path path;
        XmlSource xml;
    };
    struct Origin {
        const SourceFile* file;
        pugi::xml_node element;
    };

    Result<std::string> expand(const std::string& text, const Path& path, std::vector<Path>& including);
    Result<std::string> included_by(const Origin& include, std::vector<Path>& including);
    Result<> read_classes();
    [[nodiscard]] Result<Quat> orientation(pugi::xml_node element) const;
    [[nodiscard]] tl::unexpected<Error> fail_from(const Origin& origin, std::string_view cause) const;

    /// The main file comes first.
    std::deque<SourceFile> files_;
    /// Where each element below the root came from: in the order of the document, and by the element.
    std::vector<Origin> listed_origins_;
    std::map<pugi::xml_node, Origin> origins_;
    std::string text_;
    XmlSource xml_;
    /// The <default> elements of each class. Only "main" can have several.
    std::map<std::string, std::vector<pugi::xml_node>, std::less<>> classes_;
};

inline bool is_a(pugi::xml_node element, std::string_view tag) {
    return element.name() == tag;
}

/// Returns the elements with a tag in a <body> or a <worldbody>, also within its <frame>s.
std::vector<pugi::xml_node> members_of(pugi::xml_node body, std::string_view tag);

/// Returns the rotation by which MuJoCo turns Z into a direction.
Quat turn_from_z(const Vec3& direction);

/// The attributes that say where a <geom> is and what shape it has.
inline constexpr std::array<const char*, 12> geometry_attributes{
    "type", "size", "pos", "quat", "axisangle", "euler", "xyaxes", "zaxis", "fromto", "mesh", "hfield", "fitscale"};

}  // namespace hitlab::mjcf
