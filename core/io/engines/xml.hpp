#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "core/base/math.hpp"

// Shorthands for building XML with pugixml.

namespace hitlab::writers {

/// The value of an attribute or a text node. Its constructors are implicit, so that attributes can be a braced list.
struct XmlValue {
    /// Control characters and noncharacters, which XML cannot hold even when escaped, become U+FFFD.
    XmlValue(std::string_view value);
    XmlValue(const std::string& value) : XmlValue(std::string_view(value)) {}
    XmlValue(const char* value) : XmlValue(std::string_view(value)) {}
    /// Uses the fewest digits that round-trip.
    XmlValue(double value);
    XmlValue(const Vec3& value);

    std::string text;
};

struct XmlAttribute {
    const char* name;
    XmlValue value;
};
using XmlAttributes = std::vector<XmlAttribute>;

void add_attributes(pugi::xml_node element, const XmlAttributes& attributes);
/// Appends a child element, and returns it.
pugi::xml_node add_element(pugi::xml_node parent, const char* tag, const XmlAttributes& attributes = {});
/// Appends a child element that contains only text.
void add_text_element(pugi::xml_node parent, const char* tag, const XmlValue& value);
/// Appends an XML declaration that names UTF-8.
void add_declaration(pugi::xml_document& document);

/// Serialises a document or an element. Every line ends with a line feed.
std::string print_xml(pugi::xml_node node, const char* indent = "  ");
/// Serialises it as XmlSource's edits take it: indented by tabs, and without the last line feed.
std::string print_xml_edit(pugi::xml_node node);

}  // namespace hitlab::writers
