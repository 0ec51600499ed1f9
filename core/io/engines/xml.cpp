#include "core/io/engines/xml.hpp"

#include <sstream>

#include "core/base/text.hpp"
#include "core/io/engines/common.hpp"

namespace hitlab::writers {

XmlValue::XmlValue(std::string_view value) {
    while (!value.empty()) {
        const char32_t character = take_character(value);
        const bool is_allowed = character >= U' ' && character != 0xFFFE && character != 0xFFFF;
        append_utf8(text, is_allowed ? character : 0xFFFD);
    }
}

XmlValue::XmlValue(double value) : text(fmt::format("{}", value)) {}

XmlValue::XmlValue(const Vec3& value) : text(spaced(value)) {}

void add_attributes(pugi::xml_node element, const XmlAttributes& attributes) {
    for (const auto& [name, value] : attributes) {
        assert(!element.attribute(name));
        element.append_attribute(name) = value.text.c_str();
    }
}

pugi::xml_node add_element(pugi::xml_node parent, const char* tag, const XmlAttributes& attributes) {
    assert(parent);
    const pugi::xml_node element = parent.append_child(tag);
    add_attributes(element, attributes);
    return element;
}

void add_text_element(pugi::xml_node parent, const char* tag, const XmlValue& value) {
    add_element(parent, tag).text() = value.text.c_str();
}

void add_declaration(pugi::xml_document& document) {
    add_attributes(document.append_child(pugi::node_declaration), {{"version", "1.0"}, {"encoding", "UTF-8"}});
}

std::string print_xml(pugi::xml_node node, const char* indent) {
    std::ostringstream stream;
    node.print(stream, indent, pugi::format_indent, pugi::encoding_utf8);
    // By convention URDF and MJCF have no space there. No value contains a line feed, so none can match.
    return replace_all(std::move(stream).str(), " />\n", "/>\n");
}

std::string print_xml_edit(pugi::xml_node node) {
    std::string lines = print_xml(node, "\t");
    assert(lines.ends_with('\n'));
    lines.pop_back();
    return lines;
}

}  // namespace hitlab::writers
